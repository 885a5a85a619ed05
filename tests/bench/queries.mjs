// Queries to a complete index beside ripgrep, and what the daemon costs once they have ended.
import fs from 'node:fs';
import { setTimeout } from 'node:timers/promises';

import {
  describeTimes,
  median,
  megabytes,
  memoryOf,
  percentile,
  repeat,
  timed,
} from './measure.mjs';

const RIPGREP_RUNS = 7;
const QUERIES_WITH_USES = 60;
const SETTLING_MS = 8000;
const IDLE_MS = 10_000;

const wordsOf = (name) => name.split(/_+|(?<=[a-z])(?=[A-Z])/).filter(Boolean);

// The ways in which people shorten a name. They take turns.
const SHORTENINGS = [
  (name) => name.slice(0, -1),
  (name) => name.slice(0, Math.ceil(name.length / 2)),
  (name) => name.slice(0, 3),
  (name) => wordsOf(name).slice(1).join('_'),
  (name) => wordsOf(name).reduce((short, word) => short + word.slice(0, 3), ''),
  (name) => name.replace(/(?<=.)[aeiou_]/g, ''),
];

async function timeQueries(agent, queries) {
  const times = [];
  let found = 0;
  for (const query of queries) {
    const { seconds, value: text } = await timed(() => agent.text('symbols', query));
    found += /^\d+ match/.test(text) ? 1 : 0;
    times.push(seconds);
  }
  // Not all, since a few shortened names are too far off.
  if (found < 0.9 * queries.length) throw new Error(`only ${found} of ${queries.length} found`);
  return { times, text: `${describeTimes(times)}; ${found} of ${queries.length} found` };
}

/** The median time of one search by ripgrep. */
export async function measureRipgrep(subject, functions) {
  return median(await repeat(RIPGREP_RUNS, (i) => subject.timeRipgrep(functions[i].name)));
}

export async function measureQueries(subject, { functions, grep }, report) {
  const agent = await subject.agent();
  const ask = async (label, sample, argumentsFor) => {
    const { times, text } = await timeQueries(
      agent,
      sample.map(({ name }, i) => argumentsFor(name, i)),
    );
    report.figure(label, text);
    return times;
  };
  const exact = await ask('definition through MCP', functions, (query) => ({
    query,
    kind: 'definition',
  }));
  await ask('definition and uses', functions.slice(0, QUERIES_WITH_USES), (query) => ({ query }));
  const fuzzy = await ask('fuzzy', functions, (name, i) => ({
    query: SHORTENINGS[i % SHORTENINGS.length](name) || name,
    fuzzy: true,
  }));
  await agent.client.close();

  const rg = ['rg', grep];
  subject.compare(report, 'definition, median', median(exact), rg, { go: 1 / 50, linux: 1 / 300 });
  subject.compare(report, 'fuzzy, 95th percentile', percentile(fuzzy, 0.95), rg, { linux: 1 / 10 });
}

function cpuNanoseconds(pid) {
  return fs
    .readdirSync(`/proc/${pid}/task`)
    .map((task) => parseInt(fs.readFileSync(`/proc/${pid}/task/${task}/schedstat`, 'utf8')))
    .reduce((sum, each) => sum + each);
}

/** For a daemon that has done its share of work, with an agent still attached. */
export async function measureIdling(subject, report) {
  await subject.agent();
  const pid = subject.start();
  await setTimeout(SETTLING_MS);
  const before = cpuNanoseconds(pid);
  await setTimeout(IDLE_MS);
  const used = cpuNanoseconds(pid) - before;
  const memory = memoryOf(pid, 'RssAnon');
  report.figure('idle', `${used} ns of CPU in ${IDLE_MS / 1000} s, ${megabytes(memory)} private`);
  report.target('no CPU use when idle', used === 0);
  report.target('under 150 MB when idle', memory < 150e6);
}
