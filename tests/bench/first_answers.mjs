// Answers from a daemon that has only just started: with an index, without one, and while it indexes.
import { setTimeout } from 'node:timers/promises';

import { describeTimes, median, percentile, repeat, timed } from './measure.mjs';

const STARTS = 7;
const PAUSE_MS = 20;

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
  const afterEach = (prepare) =>
    repeat(STARTS, (i) => {
      prepare();
      return timeFirstAnswer(subject, functions[i]);
    });
  const restart = median(await afterEach(() => subject.stop()));
  subject.compare(report, 'restart to first answer', restart, ['rg', grep], { linux: 1 });
  const cold = median(await afterEach(() => subject.forgetIndex()));
  subject.compare(report, 'first answer, no index', cold, ['rg', grep], { linux: 5 });
  subject.size();
}

// An agent pauses between queries. Without that, the queries would hold up the index.
async function timeWhile(agent, goOn, queries) {
  const times = queries.map(() => []);
  for (let round = 0; goOn(round); round++) {
    for (const [i, { tool, argumentsFor }] of queries.entries()) {
      await setTimeout(PAUSE_MS);
      times[i].push((await timed(() => agent.text(tool, argumentsFor(round)))).seconds);
    }
  }
  return times;
}

/** Asks about the files that are indexed first, until the index is complete. */
export async function measureQueriesWhileIndexing(subject, { functions }, report) {
  const early = functions.toSorted((a, b) => (a.file < b.file ? -1 : 1)).slice(0, 15);
  const definition = (round) => ({ query: early[round % early.length].name, kind: 'definition' });
  const path = (round) => early[round % early.length].file;
  const skeleton = (round) => ({ path: path(round) });
  const scoped = (round) => ({ ...definition(round), path: path(round) });
  const queries = [
    { label: 'skeleton', tool: 'skeleton', argumentsFor: skeleton, most: 5 },
    { label: 'definition in a file', tool: 'symbols', argumentsFor: scoped, most: 5 },
    // It has no target, since it must also read the files that are not indexed yet.
    { label: 'definition anywhere', tool: 'symbols', argumentsFor: definition },
  ];

  subject.forgetIndex();
  const agent = await subject.agent();
  for (const round of early.keys()) await agent.text('skeleton', skeleton(round));
  let isComplete = false;
  const indexing = agent.data('index').finally(() => (isComplete = true));
  const busy = await timeWhile(agent, () => !isComplete, queries);
  await indexing;
  const idle = await timeWhile(agent, (round) => round < busy[0].length, queries);
  await agent.client.close();
  for (const [i, { label, most }] of queries.entries()) {
    report.figure(`${label}, idle`, describeTimes(idle[i]));
    report.figure('  while indexing', `${describeTimes(busy[i])}; ${busy[i].length} queries`);
    const [ours, theirs] = [busy[i], idle[i]].map((times) => percentile(times, 0.95));
    subject.compare(report, `${label} while indexing`, ours, ['idle', theirs], { linux: most });
  }
}
