import assert from 'node:assert/strict';
import { test } from 'node:test';

import { replacing } from '../support/agent.mjs';
import { def, repository, workspace } from '../support/workspace.mjs';

const numbered = (count) => Array.from({ length: count }, (_, i) => `line ${i + 1}\n`).join('');

test('each operation succeeds or fails by itself, as it would alone', async (t) => {
  const ws = workspace(t, { 'a.py': def('f') });
  const agent = await ws.agent();
  const operations = [
    { op: 'read', path: 'a.py' },
    { op: 'read', path: 'missing.py' },
    { op: 'raed' },
    { op: 'symbols', limit: 'many' },
    { op: 'apply_diff', ...replacing('a.py', 'pass', 'return') },
    { op: 'batch', operations: [] },
    { path: 'a.py' },
    { tool: 'grep', arguments: { pattern: 'pass', wrod: true } },
  ];
  const { results } = await agent.data('batch', { operations });
  assert.deepEqual(results[0].data, await agent.data('read', { path: 'a.py' }));
  assert.deepEqual(
    results.map(({ success, errorCode }) => success || errorCode),
    [true, 'PATH_NOT_FOUND', 'UNKNOWN_TOOL', ...Array(4).fill('INVALID_INPUT'), true],
  );
  assert.ok(results.every(({ elapsedMs }) => elapsedMs >= 0));
  assert.match(results[7].warnings[0], /did you mean word/);
  assert.equal(ws.read('a.py'), def('f'));
  assert.match(
    await agent.text('batch', { operations }),
    /^\[1\] read\na\.py:1-2[^]*\n\[3\] raed failed\nunknown tool raed; did you mean read\?\n/,
  );
});

test('every read-only tool can be in a batch, and a hundred operations but no more', async (t) => {
  const agent = await workspace(t).agent();
  const { tools } = await agent.client.listTools();
  for (const { name, annotations } of tools.filter(({ name }) => name !== 'batch')) {
    const [{ error = '' }] = (await agent.data('batch', { operations: [{ op: name }] })).results;
    assert.equal(/cannot be in a batch/.test(error), !annotations.readOnlyHint, name);
  }
  const operations = Array(100).fill({ op: 'files' });
  assert.equal((await agent.data('batch', { operations })).results.length, 100);
  await agent.refused('LIMIT_EXCEEDED', 'batch', { operations: [...operations, { op: 'files' }] });
  await agent.refused('INVALID_INPUT', 'batch', { operations: [] });
});

test('all operations see one snapshot, while edits land', async (t) => {
  const ws = workspace(t, { 'a.txt': 'v0\n', 'b.txt': 'v0\n' });
  const [reader, writer] = [await ws.agent(), await ws.agent()];
  let writing = true;
  const written = (async () => {
    for (let v = 0; v < 30; v++) {
      const edit = (filePath) => ({ filePath, search: `v${v}`, replace: `v${v + 1}` });
      await writer.data('apply_diff', { diffs: [edit('a.txt'), edit('b.txt')] });
    }
  })().finally(() => (writing = false));
  const operations = Array.from({ length: 100 }, (_, i) => ({
    op: 'read',
    path: i % 2 ? 'a.txt' : 'b.txt',
  }));
  while (writing) {
    const { results } = await reader.data('batch', { operations });
    assert.equal(new Set(results.map(({ data }) => data.content)).size, 1);
  }
  await written;
});

test('long results share evenly what short ones leave of the budget', async (t) => {
  const agent = await workspace(t, { 'long.txt': numbered(2000), 'short.txt': 'short' }).agent();
  const [long, short] = ['long.txt', 'short.txt'].map((path) => ({ op: 'read', path }));
  const operations = [long, short, short, short, short, long];
  const { data, truncated, tokenEstimate } = await agent.envelope('batch', {
    operations,
    budget: 3000,
  });
  assert.ok(truncated && tokenEstimate > 2500 && tokenEstimate <= 3000, `${tokenEstimate}`);
  assert.deepEqual(
    data.results.map((result) => result.truncated),
    operations.map((operation) => operation === long),
  );
  const ratio = data.results[0].data.endLine / data.results[5].data.endLine;
  assert.ok(ratio > 0.9 && ratio < 1.1, `${ratio}`);
  const text = await agent.text('batch', { operations: Array(100).fill(long), budget: 300 });
  assert.match(text, /note: operations \d+ to 100 are not shown/);
});

test('with index in it, a batch answers from the complete index', async (t) => {
  const ws = workspace(t, { 'a.py': def('f') });
  const operations = [{ op: 'workspace' }, { op: 'index', clear: true }];
  const { data, complete } = ws.json(['batch', JSON.stringify(operations)]);
  assert.ok(complete && data.results[1].success);
  assert.deepEqual(
    [data.results[0].data.index.state, data.results[0].data.index.symbols],
    ['ready', 1],
  );
});

test('a batch goes to the worktree in which its first path lies', async (t) => {
  const ws = repository(t, { 'a.txt': 'main' });
  ws.git('worktree', 'add', '../linked');
  const path = ws.at('../linked').write({ 'a.txt': 'linked' }).path('a.txt');
  const agent = await ws.agent();
  assert.match(await agent.text('batch', { operations: [{ op: 'read', path }] }), /1 \| linked/);
});
