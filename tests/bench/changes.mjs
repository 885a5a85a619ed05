// How soon the index follows the disk: after one write, after a branch switch, in a new worktree.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';

import { corpus } from './corpora.mjs';
import { median, repeat, timed } from './measure.mjs';
import { fullParseSeconds } from './parse_time.mjs';
import { Subject } from './subject.mjs';

const WRITES = 31;
const ROUNDS = 5;

// Each has about 1,000 lines.
const WRITTEN_FILES = [
  ['c', 'linux', 'kernel/softirq.c', (name) => `int ${name}(void) { return 1; }`],
  ['go', 'go', 'net/http/client.go', (name) => `func ${name}() {}`],
  ['python', 'django', 'forms/widgets.py', (name) => `def ${name}(): pass`],
  ['typescript', 'effect', 'internal/cause.ts', (name) => `export function ${name}() {}`],
];

async function measureWrites(subject, report) {
  const agent = await subject.agent();
  for (const [language, source, file, define] of WRITTEN_FILES) {
    const text = fs.readFileSync(path.join(corpus(source).root, file), 'utf8');
    const target = path.join(subject.root, `written${path.extname(file)}`);
    const times = await repeat(WRITES, async (round) => {
      await agent.data('index');
      const name = `written_${language}_${round}`;
      const { seconds, value: found } = await timed(() => {
        fs.writeFileSync(target, `${text}\n${define(name)}\n`);
        return agent.definitions(name);
      });
      if (found.length !== 1) throw new Error(`${name} was written but not found`);
      return seconds;
    });
    fs.rmSync(target);
    const parse = fullParseSeconds(subject.home, language, text);
    const label = `write to ${text.split('\n').length} lines (${path.extname(file)})`;
    const comparison = { label, ours: median(times), peer: 'a parse', theirs: parse, most: 2 };
    report.comparison({ ...comparison, code: language });
  }
  await agent.client.close();
}

function git(subject, ...args) {
  const settings = ['user.name=bench', 'user.email=bench@example.invalid', 'gc.auto=0'];
  execFileSync('git', [...settings.flatMap((setting) => ['-c', setting]), ...args], {
    cwd: subject.root,
    env: subject.home.env,
    stdio: 'ignore',
  });
}

// The other branch has a different text in every file that is not binary.
function makeBranches(subject) {
  git(subject, 'init', '-b', 'first');
  git(subject, 'add', '--all', '--force');
  git(subject, 'commit', '-m', 'first');
  git(subject, 'switch', '-c', 'second');
  for (const file of fs.readdirSync(subject.root, { recursive: true })) {
    const absolute = path.join(subject.root, file);
    if (file.startsWith('.git/') || !fs.lstatSync(absolute).isFile()) continue;
    if (!fs.readFileSync(absolute).includes(0)) fs.appendFileSync(absolute, '\n');
  }
  git(subject, 'commit', '--all', '-m', 'second');
}

// The daemon is suspended while git works, so that it has all of its work still to do.
async function timeSwitch(subject, agent, branch) {
  const pid = subject.start();
  process.kill(pid, 'SIGSTOP');
  try {
    git(subject, 'switch', branch);
    execFileSync('sync');
  } finally {
    process.kill(pid, 'SIGCONT');
  }
  return (await timed(() => agent.data('index'))).seconds;
}

async function timeNewWorktree(subject) {
  const sibling = new Subject(subject.home, {
    name: subject.name,
    root: `${subject.root}-sibling`,
  });
  git(subject, 'worktree', 'add', '--detach', sibling.root);
  execFileSync('sync');
  const { seconds } = await sibling.timeCommand('index');
  if (sibling.size() !== subject.size()) throw new Error(`the worktree has ${sibling.size()}`);
  sibling.forgetIndex();
  git(subject, 'worktree', 'remove', '--force', sibling.root);
  return seconds;
}

export async function measureChanges(home, report) {
  const subject = new Subject(home, corpus('go')).copy('go');
  makeBranches(subject);
  execFileSync('sync');
  // A file that was written just now is read twice, which would flatter the others.
  await setTimeout(2000);
  const cold = median(
    await repeat(ROUNDS, async () => {
      subject.forgetIndex();
      return (await subject.timeCommand('index')).seconds;
    }),
  );
  report.section(`changes to Go's library: ${subject.size()}`);

  const worktree = median(await repeat(ROUNDS, () => timeNewWorktree(subject)));
  subject.compare(report, 'a second worktree', worktree, ['cold', cold], { go: 1 / 5 });

  const agent = await subject.agent();
  await timeSwitch(subject, agent, 'first');
  const back = median(
    await repeat(ROUNDS, (i) => timeSwitch(subject, agent, ['second', 'first'][i % 2])),
  );
  subject.compare(report, 'a branch seen before', back, ['cold', cold], { go: 1 / 5 });

  await measureWrites(subject, report);
}
