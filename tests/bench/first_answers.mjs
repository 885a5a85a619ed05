// Answers from a daemon that has only just started: with an index, without one, and while it indexes.
import { setTimeout } from 'node:timers/promises';

import { describeTimes, median, percentile, repeat, timed } from './measure.mjs';

const STARTS = 7;
const LEAST_PAUSE_MS = 20;

// Each is used in thousands of files.
const COMMON_IN_LINUX = [
  { name: 'kmalloc', file: 'include/linux/slab.h' },
  { name: 'mutex_lock', file: 'kernel/locking/mutex.c' },
  { name: 'printk', file: 'include/linux/printk.h' },
  { name: 'schedule', file: 'kernel/sched/core.c' },
];

async function timeFirstAnswer(subject, { name, file }) {
  const query = ['symbols', name, '--kind', 'definition', '--limit', '10000'];
  const { seconds, data } = await subject.timeCommand(...query);
  if (!data.matches.some((match) => match.file === file)) {
    throw new Error(`the first answer lacks ${name} in ${file}`);
  }
  return seconds;
}

/** The index must be complete, and is afterwards. */
export async function measureFirstAnswers(subject, { functions, grep }, report) {
  const afterEach = (prepare, sample) =>
    repeat(sample.length, (i) => {
      prepare();
      return timeFirstAnswer(subject, sample[i]);
    });
  const sample = functions.slice(0, STARTS);
  const restart = median(await afterEach(() => subject.stop(), sample));
  subject.compare(report, 'restart to first answer', restart, ['rg', grep], { linux: 1 });
  const cold = median(await afterEach(() => subject.forgetIndex(), sample));
  subject.compare(report, 'first answer, no index', cold, ['rg', grep], { linux: 5 });
  if (subject.name === 'linux') {
    const slowest = Math.max(...(await afterEach(() => subject.forgetIndex(), COMMON_IN_LINUX)));
    subject.compare(report, 'the same for a common name', slowest, ['rg', grep], { linux: 5 });
  }
  subject.size();
}

// An agent spends most of its time elsewhere. Without pauses, the queries would hold up the index.
async function timeWhile(goOn, queries) {
  const times = queries.map(() => []);
  for (let round = 0; goOn(round); round++) {
    for (const [i, { ask }] of queries.entries()) {
      const { seconds } = await timed(() => ask(round));
      times[i].push(seconds);
      await setTimeout(Math.max(LEAST_PAUSE_MS, 2000 * seconds));
    }
  }
  return times;
}

// From a cold start to a complete index, and then as often again.
async function compareWithIdle(subject, agent, queries, report) {
  subject.forgetIndex();
  await agent.text('workspace', { brief: true });
  let isComplete = false;
  const indexing = agent.client
    .callTool({ name: 'index', arguments: {} }, undefined, { timeout: 600_000 })
    .finally(() => (isComplete = true));
  const busy = await timeWhile(() => !isComplete, queries);
  await indexing;
  const idle = await timeWhile((round) => round < Math.min(busy[0].length, 200), queries);
  for (const [i, { label, most }] of queries.entries()) {
    report.figure(`${label}, idle`, describeTimes(idle[i]));
    report.figure('  while indexing', `${describeTimes(busy[i])}; ${busy[i].length} queries`);
    const [ours, theirs] = [busy[i], idle[i]].map((times) => percentile(times, 0.95));
    subject.compare(report, `${label} while indexing`, ours, ['idle', theirs], { linux: most });
  }
}

/** Asks about the files that are indexed first. */
export async function measureQueriesWhileIndexing(subject, { functions }, report) {
  const early = functions.toSorted((a, b) => (a.file < b.file ? -1 : 1)).slice(0, 15);
  const path = (round) => early[round % early.length].file;
  const agent = await subject.agent();
  const define = (round, path) =>
    agent.text('symbols', { query: early[round % early.length].name, kind: 'definition', path });
  const inFiles = [
    { label: 'skeleton', ask: (round) => agent.text('skeleton', { path: path(round) }), most: 5 },
    { label: 'definition in a file', ask: (round) => define(round, path(round)), most: 5 },
  ];
  await compareWithIdle(subject, agent, inFiles, report);
  // This has no target, since it must also read the files that are not indexed yet.
  await compareWithIdle(subject, agent, [{ label: 'definition anywhere', ask: define }], report);
  await agent.client.close();
}
