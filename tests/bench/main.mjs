// `./dev bench [CORPUS...]`. Exits with 1 if a target is missed.
import os from 'node:os';

import { Home } from '../support/home.mjs';
import { corpus, corpusNames } from './corpora.mjs';
import { measureIndexing } from './indexing.mjs';
import { Report } from './measure.mjs';
import { measurePythonRecall } from './recall.mjs';

const asked = process.argv.slice(2);
const unknown = asked.find((name) => !corpusNames.includes(name));
if (unknown !== undefined) {
  console.error(`unknown benchmark ${unknown}; choose from ${corpusNames.join(', ')}`);
  process.exit(2);
}

const report = new Report();
console.log(`${os.availableParallelism()} cores, ${os.cpus()[0].model}`);
for (const name of asked.length > 0 ? asked : corpusNames) {
  const code = corpus(name);
  const home = new Home();
  report.section(`${name} ${code.version}`);
  try {
    await measureIndexing(home, code, report);
    if (name === 'django') await measurePythonRecall(home, code, report);
  } finally {
    await home.remove();
  }
}
process.exitCode = report.missed.length > 0 ? 1 : 0;
