// The index, `map` and `context` on one copy of Go's library, and on ten.
import fs from 'node:fs';
import path from 'node:path';

import { corpus } from './corpora.mjs';
import { duration, median, repeat, timed } from './measure.mjs';
import { Subject } from './subject.mjs';

const ROUNDS = 3;
const GOALS = [
  'close idle connections when the server shuts down',
  'how does the garbage collector scan a stack',
  'return an error if the certificate has expired',
];

// Equal texts are indexed once, so each copy's get an ending of their own.
function makeCopies(home, count) {
  const original = new Subject(home, corpus('go'));
  for (let i = 0; i < count; i++) {
    const { root } = original.copy('go', `times${count}/copy${i}`);
    for (const file of fs.readdirSync(root, { recursive: true })) {
      const absolute = path.join(root, file);
      if (fs.lstatSync(absolute).isFile()) fs.appendFileSync(absolute, '\n'.repeat(i));
    }
  }
  return new Subject(home, { name: 'go', root: path.join(home.base, `times${count}`) });
}

// Each round has a new daemon, so that nothing is remembered from the round before.
async function timeRound(subject) {
  subject.forgetIndex();
  const { seconds: index } = await subject.timeCommand('index');
  const agent = await subject.agent();
  const time = async (tool, args) => (await timed(() => agent.text(tool, args))).seconds;
  const map = await time('map');
  const context = median(await repeat(GOALS.length, (i) => time('context', { goal: GOALS[i] })));
  await agent.client.close();
  return { index, map, context };
}

export async function measureScaling(home, report) {
  const subjects = [makeCopies(home, 1), makeCopies(home, 10)];
  const rounds = await repeat(ROUNDS, () => repeat(2, (i) => timeRound(subjects[i])));
  report.section('ten times the files');
  report.figure('one copy', subjects[0].size());
  report.figure('ten copies', subjects[1].size());
  for (const work of ['index', 'map', 'context']) {
    const [one, ten] = [0, 1].map((i) => median(rounds.map((round) => round[i][work])));
    report.figure(work, `${duration(one)}, then ${duration(ten)}: ${(ten / one).toFixed(1)} times`);
    report.target(`${work} in at most 12 times the time`, ten <= 12 * one);
  }
}
