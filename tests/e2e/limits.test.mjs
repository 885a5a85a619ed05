// Past a limit comes a refusal that names it, and costs next to nothing. What work just below a
// limit costs is measured by `./dev bench limits`.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { test } from 'node:test';

import { replacing } from '../support/agent.mjs';
import { rpc } from '../support/http_server.mjs';
import { until } from '../support/wait.mjs';
import { def, workspace } from '../support/workspace.mjs';

const MIB = 1 << 20;
const CPU_SECONDS = 5;
const times = (count, item) => Array.from({ length: count }, (_, i) => item(i));

/** From now on the process dies if it computes for long, and gets only `room` more bytes. */
function cap(pid, room) {
  // A sanitizer's own needs would drown the program's.
  if (process.env.TANDEM_SANITIZED) return;
  const used = /^VmData:\s*(\d+)/m.exec(fs.readFileSync(`/proc/${pid}/status`, 'utf8'))[1] * 1024;
  execFileSync('prlimit', [`--pid=${pid}`, `--data=${used + room}`, `--cpu=${CPU_SECONDS}`]);
}

/** Runs `body` beside a daemon with no room to load a large file, which must live through it. */
function capped(name, body, { settings = '', room = 32 * MIB } = {}) {
  test(name, async (t) => {
    const ws = workspace(t, { 'a.py': def('f') });
    ws.configure(settings);
    const agent = await ws.agent();
    await agent.data('index');
    const { pid } = ws.status();
    cap(pid, room);
    const refuses = async (limit, tool, args) =>
      assert.match(await agent.refused('LIMIT_EXCEEDED', tool, args), limit);
    await body({ ws, agent, refuses });
    assert.deepEqual(await agent.definitions('f'), ['a.py:1']);
    assert.equal(ws.status().pid, pid);
  });
}

/** It begins as text, and the rest is a hole. */
function writeLarge(ws, file, size) {
  ws.write({ [`../${file}`]: 'x = 1\n'.repeat(20_000) });
  fs.truncateSync(ws.path(`../${file}`), size);
  fs.renameSync(ws.path(`../${file}`), ws.path(file));
}

capped(
  'a file over 4 MiB is not parsed',
  async ({ ws, agent, refuses }) => {
    const source = (size) => def('large').padEnd(size, '#');
    ws.write({ 'at.py': source(4 * MIB), 'over.py': source(4 * MIB + 1) });
    writeLarge(ws, 'huge.py', 1024 * MIB);
    for (const path of ['over.py', 'huge.py']) await refuses(/4 MiB/, 'skeleton', { path });
    assert.deepEqual(await agent.definitions('large'), ['at.py:1']);
    assert.equal((await agent.data('grep', { pattern: 'large', path: 'over.py' })).total, 1);
  },
  { room: 64 * MIB },
);

capped('a file over 64 MiB is not edited', async ({ ws, refuses }) => {
  writeLarge(ws, 'large.txt', 64 * MIB + 1);
  for (const section of [{ search: 'x', replace: 'y' }, { delete: true }, { moveTo: 'other' }]) {
    await refuses(/64 MiB/, 'apply_diff', { filePath: 'large.txt', diffs: [section] });
  }
});

capped('a small edit cannot blow a file up past 64 MiB', async ({ ws, refuses }) => {
  ws.write({ 'small.txt': 'x\n'.repeat(5000) });
  const diffs = [{ search: 'x', replace: 'y'.repeat(MIB), replaceAll: true }];
  await refuses(/64 MiB/, 'apply_diff', { filePath: 'small.txt', diffs });
});

capped(
  'nor can many, each of which stays below that',
  async ({ ws, refuses }) => {
    ws.write({ 'small.txt': times(100, (i) => `<${i}>\n`.repeat(1000)).join('') });
    const diffs = times(100, (i) => ({
      search: `<${i}>`,
      replace: 'y'.repeat(40_000),
      replaceAll: true,
    }));
    await refuses(/64 MiB/, 'apply_diff', { filePath: 'small.txt', diffs });
  },
  { room: 256 * MIB },
);

capped(
  'the files of one edit may come to 512 MiB',
  async ({ ws, refuses }) => {
    const names = times(100, (i) => `${i}.txt`);
    for (const name of names) writeLarge(ws, name, 16 * MIB);
    const diffs = names.map((name) => ({ filePath: name, moveTo: `moved/${name}` }));
    await refuses(/512 MiB/, 'apply_diff', { diffs });
    assert.ok(!fs.existsSync(ws.path('moved')));
  },
  { room: 640 * MIB },
);

capped('a file over 512 MiB is neither read nor counted', async ({ ws, refuses }) => {
  writeLarge(ws, 'large.txt', 512 * MIB + 1);
  await refuses(/512 MiB/, 'read', { path: 'large.txt', lines: '1:2' });
  await refuses(/512 MiB/, 'count_tokens', { filepath: 'large.txt' });
});

capped('a call takes 1,000 sections, as a list or as a patch', async ({ ws, agent, refuses }) => {
  const text = times(1001, (i) => `line ${i}.\n`).join('');
  ws.write({ 'b.txt': text });
  const hunk = (i) => `@@ -${i + 1} +${i + 1} @@\n-line ${i}.\n+row ${i}.\n`;
  for (const edit of [
    (count) => ({ diffs: times(count, (i) => ({ search: `line ${i}.`, replace: `row ${i}.` })) }),
    (count) => ({ patch: `--- a/b.txt\n+++ b/b.txt\n${times(count, hunk).join('')}` }),
  ]) {
    await refuses(/1,?000/, 'apply_diff', { filePath: 'b.txt', ...edit(1001) });
    assert.equal(ws.read('b.txt'), text);
    await agent.data('apply_diff', { filePath: 'b.txt', ...edit(1000) });
    assert.deepEqual(ws.read('b.txt').match(/line.*/g), ['line 1000.']);
    await agent.data('undo');
  }
});

capped('a count takes 100 ranges', async ({ agent, refuses }) => {
  const ranges = (count) => ({
    filepath: 'a.py',
    lineRanges: times(count, () => ({ startLine: 1, endLine: 1 })),
  });
  await refuses(/100 ranges/, 'count_tokens', ranges(101));
  await agent.data('count_tokens', ranges(100));
});

capped('grep takes a pattern of 64 KiB and 1,000 lines of context', async ({ agent, refuses }) => {
  await refuses(/64 KiB/, 'grep', { pattern: 'x'.repeat((64 << 10) + 1) });
  assert.equal((await agent.data('grep', { pattern: 'x'.repeat(64 << 10) })).total, 0);
  await refuses(/1000 lines/, 'grep', { pattern: 'def', context: 1001 });
  assert.equal((await agent.data('grep', { pattern: 'def', context: 1000 })).total, 1);
});

capped('a batch takes 100 operations', async ({ agent, refuses }) => {
  const reads = (count) => ({ operations: times(count, () => ({ op: 'read', path: 'a.py' })) });
  await refuses(/100/, 'batch', reads(101));
  const { results } = await agent.data('batch', { ...reads(100), budget: 1e6 });
  assert.equal(results.filter(({ success }) => success).length, 100);
});

test('a file so long that it is parsed in pieces has the outline of its parts', (t) => {
  const PARTS = {
    c: (name) => `int ${name}_a;\nstruct ${name} { int x; };\n`,
    cc: (name) => `template <class T>\nstatic T\n${name}(T a);\n`,
    py: (name) => `${name}_a = 1\n@wrap\nclass ${name}:\n    x = 1\n`,
    ts: (name) => `export const ${name}_a = 1;\nexport class ${name} { x = 1; }\n`,
  };
  const COUNT = 1500;
  const ws = workspace(t);
  for (const [extension, part] of Object.entries(PARTS)) {
    const outline = (count) => {
      const path = `${count}.${extension}`;
      ws.write({ [path]: times(count, (i) => part(`${'N'.repeat(400)}${i}`)).join('') });
      return ws.json(['skeleton', path]).data.symbols;
    };
    const shapeOf = (symbols, lines) =>
      symbols.map(({ kind, startLine, endLine, children = [] }) => [
        kind,
        startLine + lines,
        endLine + lines,
        children.length,
      ]);
    const [one, height] = [outline(1), part('').split('\n').length - 1];
    assert.ok(one.length > 0);
    assert.deepEqual(
      shapeOf(outline(COUNT), 0),
      times(COUNT, (i) => shapeOf(one, i * height)).flat(),
    );
  }
});

test('eight shells may be busy, and a ninth is refused', async (t) => {
  const agent = await workspace(t).agent();
  const busy = (i) => ({ command: 'cat', shellId: `s${i}`, background: true });
  await Promise.all(times(8, (i) => agent.data('shell', busy(i))));
  assert.match(await agent.refused('LIMIT_EXCEEDED', 'shell', busy(8)), /\b8\b.*shell\.max/s);
  await agent.data('shell_close', { shellId: 's0' });
  await agent.data('shell', busy(8));
});

capped(
  'the history gives up its oldest edits for room',
  async ({ ws, agent }) => {
    for (const i of times(6, (i) => i)) {
      await agent.data(
        'apply_diff',
        replacing(`${i}.txt`, '', times(4000, (n) => `${i} ${n}\n`).join('')),
      );
    }
    const { transactions } = await agent.data('history');
    assert.deepEqual(
      transactions.map(({ transaction }) => transaction),
      [6, 5, 4],
    );
    await agent.refused('TRANSACTION_NOT_FOUND', 'undo', { transaction: 1 });
    await agent.data('undo');
    assert.ok(!fs.existsSync(ws.path('5.txt')));
  },
  { settings: 'history.maxBytes = 100000\n' },
);

const TOO_MUCH = [
  [/64 MiB/, () => `"${'x'.repeat(64 * MIB)}"`],
  [/128/, () => '['.repeat(MIB)],
  [/keys than the limit of 10000/, () => `{${times(10_001, (i) => `"${i}":0`)}}`],
  [/values than the limit of 2000000/, () => `[${'{},'.repeat(10 * MIB)}0]`],
];

for (const protocol of ['rawAgent', 'rawEditor']) {
  test(`a message that is too large, deep or wide is refused (${protocol})`, async (t) => {
    const client = workspace(t)[protocol]();
    await client.untilForwarded();
    // A line's length is known only once it has been read.
    cap(client.child.pid, 256 * MIB);
    for (const [limit, text] of TOO_MUCH) {
      client.write(client.frame(text()));
      assert.match((await client.response(null)).error.message, limit);
    }
  });
}

test('a chunked body that never ends is cut off', async (t) => {
  const server = await workspace(t).http();
  cap(server.child.pid, 256 * MIB);
  const chunk = Buffer.alloc(MIB, ' ');
  const endless = server.start(chunk, {}, { more: true });
  let sent = 0;
  await until('it to be cut off', () => {
    for (; endless.request.writableLength < 8 * MIB && !endless.error; ++sent)
      endless.request.write(chunk);
    assert.ok(sent < 200);
    return endless.error;
  });
  assert.deepEqual((await server.post(rpc('ping'))).last.result, {});
});
