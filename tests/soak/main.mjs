// ./dev soak: runs the soak for a time, prints its figures, and exits with 1 on any fault.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';

import { workspace } from '../support/workspace.mjs';
import { GAUGES, LEAST_JUDGED_SECONDS, inParts, stillGrowing } from './resources.mjs';
import { Soak } from './soak.mjs';

const USAGE = 'Usage: ./dev soak [--minutes 20] [--seed 1] [--rest-ms 150]';
const DEFAULTS = { minutes: '20', seed: '1', 'rest-ms': '150' };
const ROWS = 10;

function readOptions() {
  try {
    const options = Object.fromEntries(
      Object.entries(DEFAULTS).map(([name, value]) => [name, { type: 'string', default: value }]),
    );
    const numbers = Object.entries(parseArgs({ options }).values).map(([name, text]) => {
      if (!/^\d+(\.\d+)?$/.test(text)) throw new Error(`--${name} takes a number, not "${text}"`);
      return [name, Number(text)];
    });
    return Object.fromEntries(numbers);
  } catch (error) {
    console.error(`${error.message}\n${USAGE}`);
    process.exit(2);
  }
}

const printRow = (cells) => console.log(cells.map((cell) => cell.padStart(12)).join(''));

function printSample(sample) {
  const gauges = Object.entries(GAUGES).map(([name, { show }]) => show(sample[name]));
  printRow([(sample.seconds / 60).toFixed(1), ...gauges]);
}

function printCounts(title, counts) {
  const total = Object.values(counts).reduce((sum, count) => sum + count, 0);
  console.log(`\n${title}: ${total}`);
  for (const kind of Object.keys(counts).sort()) {
    console.log(`  ${kind.padEnd(30)}${String(counts[kind]).padStart(8)}`);
  }
  return total;
}

function printFigures({ tally, samples, seconds }) {
  const steps = printCounts('Steps', tally.steps);
  printCounts('Transactions', tally.outcomes);
  console.log(`\n${samples.length} rounds, ${(steps / seconds).toFixed(0)} steps a second`);
  console.log(`${tally.checks} comparisons with the model`);
}

/** Prints the medians of the daemon's resources for each tenth of the time. */
async function run(soak, seconds) {
  await soak.start();
  printRow(['minutes', ...Object.keys(GAUGES)]);
  for (let row = 1; row <= ROWS; ++row) {
    const first = soak.samples.length;
    while (soak.seconds < (seconds * row) / ROWS) await soak.round();
    if (soak.samples.length > first) printSample(inParts(soak.samples.slice(first), 1)[0]);
  }
  printFigures(soak);
  await soak.finish();
  if (seconds < LEAST_JUDGED_SECONDS) {
    return console.log('No fault. The run was too short to judge whether resources level off.');
  }
  const growing = stillGrowing(soak.samples);
  if (growing.length > 0) throw new Error(`in the second half, ${growing.join(', and ')}`);
  console.log('No fault, and resources levelled off.');
}

/** Copies the workspace, the log, the index and the journal, and returns where they are. */
function keepEvidence(ws) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'tandem-soak-'));
  const filter = (file) => {
    const stats = fs.lstatSync(file, { throwIfNoEntry: false });
    return Boolean(stats?.isFile() || stats?.isDirectory());
  };
  fs.cpSync(ws.home.base, folder, { recursive: true, filter });
  return folder;
}

const { minutes, seed, 'rest-ms': restMs } = readOptions();
let cleanUp;
const ws = workspace({ after: (action) => (cleanUp = action) });
const interrupted = new Promise((resolve) => {
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => resolve(130));
});
const soak = new Soak(ws, { seed, restMs });
try {
  process.exitCode = await Promise.race([run(soak, minutes * 60), interrupted]);
} catch (error) {
  process.exitCode = 1;
  console.error(`\nFAULT in round ${soak.samples.length + 1}, met by ${error.client ?? 'a check'}`);
  console.error(error.stack);
  if (error.call) console.error(JSON.stringify(error.call).slice(0, 8000));
  console.error(`\nAgain: ./dev soak --minutes ${minutes} --seed ${seed} --rest-ms ${restMs}`);
  console.error(
    "The seed fixes each client's dice but not their timing: a race may take some runs.",
  );
  console.error(`The workspace, log and journal are kept in ${keepEvidence(ws)}`);
} finally {
  await cleanUp();
}
process.exit();
