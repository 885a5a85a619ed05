// What work just below each limit costs, against the same work at a quarter of the size.
import fs from 'node:fs';
import path from 'node:path';

import { Agent, replacing } from '../support/agent.mjs';
import { duration, megabytes, memoryOf, timed } from './measure.mjs';

const MIB = 1 << 20;
// Between linear work, at 4, and quadratic, at 16.
const MOST_GROWTH = 8;
// Below these, a figure is noise.
const LEAST = { seconds: 0.05, bytes: 16e6 };

const times = (count, item) => Array.from({ length: count }, (_, i) => item(i));
const LINE = 'The quick brown fox jumps over the lazy dog, and does so again.\n';

/** As many of the numbered items as fit into `size`, after `head`. */
function source(size, item, head = '') {
  const items = [head];
  for (let i = 0, left = size - head.length; (left -= item(i).length) >= 0; i += 1)
    items.push(item(i));
  return items.join('');
}

const parsing = (name, file, item, head) => ({
  name,
  limit: 4 * MIB,
  files: (size) => ({ [file]: source(size, item, head) }),
  call: () => ['index', {}],
});
const prose = (size) => ({ 'a.txt': Buffer.alloc(size, LINE).fill('last\n', size - 5) });

const JOBS = [
  {
    name: 'a message of 64 MiB',
    limit: 64 * MIB - 1024,
    call: (size) => ['count_tokens', { text: ''.padEnd(size, 'some words ') }],
  },
  parsing(
    '4 MiB of functions',
    'a.c',
    (i) => `int f${i}(int a) {\n  if (a > ${i}) return a - 1;\n  return f${i}(a + 1) * 2;\n}\n`,
  ),
  parsing('4 MiB of `int a;`', 'a.c', (i) => `int a${i};\n`),
  parsing('4 MiB of `a = 1`', 'a.py', (i) => `a${i} = 1\n`),
  {
    name: 'an edit in 64 MiB',
    limit: 64 * MIB,
    files: prose,
    call: () => ['apply_diff', replacing('a.txt', 'last', 'end')],
  },
  {
    name: '1,000 sections',
    limit: 1000,
    files: (count) => ({ 'a.txt': times(count, (i) => `line ${i}.\n${LINE.repeat(10)}`).join('') }),
    call: (count) => [
      'apply_diff',
      { filePath: 'a.txt', diffs: times(count, (i) => ({ search: `line ${i}.`, replace: 'row' })) },
    ],
  },
  {
    name: 'a batch of 100',
    limit: 100,
    files: () => prose(MIB),
    call: (count) => [
      'batch',
      { operations: times(count, () => ({ op: 'grep', pattern: 'last' })) },
    ],
  },
  {
    name: 'a line of 512 MiB',
    limit: 512 * MIB,
    files: prose,
    call: (size) => ['read', { path: 'a.txt', lines: `${size / LINE.length}` }],
  },
  {
    name: 'a count of 512 MiB',
    limit: 512 * MIB,
    files: prose,
    call: () => ['count_tokens', { filepath: 'a.txt' }],
  },
  {
    name: "a shell's log of 256 MiB",
    limit: 256 * MIB,
    call: (size) => [
      'shell',
      { command: `yes ${'x'.repeat(98)} | head -c ${size}`, timeoutMs: 55_000 },
    ],
  },
];

/** The time and the added peak of memory in a new daemon, from when the files appear. */
async function costOf(home, job, size) {
  const root = fs.mkdtempSync(path.join(home.base, 'project-'));
  const files = Object.entries(job.files?.(size) ?? {});
  for (const [name, bytes] of files) fs.writeFileSync(path.join(home.base, name), bytes);
  const call = job.call(size);
  const agent = new Agent(await home.agent(['mcp'], { cwd: root }));
  await agent.data('index');
  const { pid } = home.json(['--root', root, 'daemon', 'status']);
  const before = memoryOf(pid, 'VmHWM');
  const { seconds } = await timed(() => {
    for (const [name] of files) fs.renameSync(path.join(home.base, name), path.join(root, name));
    return agent.text(...call);
  });
  const bytes = memoryOf(pid, 'VmHWM') - before;
  await agent.client.close();
  home.json(['--root', root, 'daemon', 'stop']);
  fs.rmSync(root, { recursive: true });
  return { seconds, bytes };
}

export async function measureLimits(home, report) {
  report.section('At each limit: time and added memory, and how they grow from a quarter of it');
  const growths = [];
  for (const job of JOBS) {
    const quarter = await costOf(home, job, job.limit / 4);
    const whole = await costOf(home, job, job.limit);
    const [time, memory] = ['seconds', 'bytes'].map(
      (of) => Math.max(whole[of], LEAST[of]) / Math.max(quarter[of], LEAST[of]),
    );
    growths.push(time, memory);
    report.figure(
      job.name,
      `${duration(whole.seconds)} (${time.toFixed(1)} times), ${megabytes(whole.bytes)} (${memory.toFixed(1)} times)`,
    );
  }
  report.target(
    `four times the work costs at most ${MOST_GROWTH} times as much`,
    Math.max(...growths) <= MOST_GROWTH,
  );
}
