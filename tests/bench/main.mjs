// `./dev bench [NAME...]`, as `./dev help` and docs/performance.md describe it.
// Exits with 1 if a target is missed.
import fs from 'node:fs';
import os from 'node:os';

import { Home, checkout } from '../support/home.mjs';
import { measureChanges } from './changes.mjs';
import { chart } from './chart.mjs';
import { measureCodegraphs } from './codegraphs.mjs';
import { measureContext } from './context.mjs';
import { measureContextSpeed } from './context_speed.mjs';
import { corpus, corpusNames } from './corpora.mjs';
import { measureMissingSearch, measureReplay } from './editing.mjs';
import { measureFirstAnswers, measureQueriesWhileIndexing } from './first_answers.mjs';
import { measureForwarding } from './forwarding.mjs';
import { measureGrep } from './grep.mjs';
import { measureIndexing } from './indexing.mjs';
import { measureLauncher } from './launcher.mjs';
import { measureLimits } from './limits.mjs';
import { Report } from './measure.mjs';
import { chooseComparisons, compareOutlines } from './outlines.mjs';
import { measureIdling, measureQueries, measureRipgrep } from './queries.mjs';
import { measurePythonRecall } from './recall.mjs';
import { measureReferences } from './references.mjs';
import { chooseCodeBases } from './references_corpora.mjs';
import { measureRareReferences } from './references_speed.mjs';
import { measureScaling } from './scaling.mjs';
import { measureShells } from './shells.mjs';
import { measureStartup } from './startup.mjs';
import { Subject } from './subject.mjs';
import { measureSyntax } from './syntax.mjs';
import { measureTokens } from './tokens.mjs';

// Each gives the measurements that need a home of their own.
const one = (measure) => () => [(home) => measure(home, report)];
const benchmarks = {
  ...Object.fromEntries(
    corpusNames.map((name) => [name, one((home) => measureCorpus(home, name))]),
  ),
  changes: one(measureChanges),
  scaling: one(measureScaling),
  grep: one(measureGrep),
  tokens: one(measureTokens),
  edits: one(measureEdits),
  context: one((home) => measureContext(home, clone, report)),
  syntax: one((home) => measureSyntax(home, clone, report, show)),
  forwarding: one(measureForwarding),
  startup: one(measureStartup),
  shells: one(measureShells),
  launcher: one(measureLauncher),
  limits: one(measureLimits),
  references: () =>
    codeBases.map((fetch) => (home) => measureReferences(home, fetch(), report, show)),
  outlines: () => comparisons.map((pair) => (home) => compareOutlines(home, pair, report, show)),
};
const names = Object.keys(benchmarks);
const asked = process.argv.slice(2);
const wordsAfter = (name) => (asked.includes(name) ? asked.splice(asked.indexOf(name) + 1) : []);
const referenceWords = wordsAfter('references');
const outlineWords = wordsAfter('outlines');
const takesClone =
  ['edits', 'context', 'syntax'].includes(asked.at(-2)) && !names.includes(asked.at(-1));
const clone = takesClone ? asked.pop() : checkout;
const unknown = asked.find((name) => !names.includes(name));
if (unknown !== undefined) {
  console.error(`unknown benchmark ${unknown}; choose from ${names.join(', ')} [CLONE]`);
  process.exit(2);
}

let codeBases;
let comparisons;
try {
  codeBases = chooseCodeBases(referenceWords);
  comparisons = chooseComparisons(outlineWords);
} catch (error) {
  console.error(error.message);
  process.exit(2);
}

const report = new Report();
const show = Number(process.env.TANDEM_BENCH_SHOW ?? 0);

async function measureCorpus(home, name) {
  const code = corpus(name);
  report.section(`${name} ${code.version}`);
  const subject = new Subject(home, code);
  const cold = await measureIndexing(subject, report);
  if (name === 'django' || name === 'effect') await measureCodegraphs(subject, cold, report);
  const known = { ...cold, grep: await measureRipgrep(subject, cold.functions) };
  await measureFirstAnswers(subject, known, report);
  if (name === 'linux') await measureQueriesWhileIndexing(subject, known, report);
  await measureQueries(subject, known, report);
  if (name === 'django') await measurePythonRecall(home, code, report);
  if (name === 'go') await measureRareReferences(home, code, 'go', report);
  if (name === 'linux') await measureRareReferences(home, code, 'c', report);
  if (name === 'linux') await measureContextSpeed(home, code, report);
  if (name === 'linux') await measureIdling(subject, report);
}

async function measureEdits(home) {
  await measureReplay(home, clone, report);
  await measureMissingSearch(home, report);
}

async function inNewHome(measure) {
  const home = new Home();
  try {
    await measure(home);
  } finally {
    await home.remove();
  }
}

console.log(`${os.availableParallelism()} cores, ${os.cpus()[0].model}`);
for (const name of asked.length > 0 ? asked : names) {
  for (const measure of benchmarks[name]()) await inNewHome(measure);
}
if (process.env.TANDEM_BENCH_CHART) {
  fs.writeFileSync(process.env.TANDEM_BENCH_CHART, chart(report.comparisons));
}
process.exitCode = report.missed.length > 0 ? 1 : 0;
