// The command line.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';

import { replacing } from '../support/agent.mjs';
import { checkout } from '../support/home.mjs';
import { def, many, repository, workspace } from '../support/workspace.mjs';

test('wrong usage exits with 2, says why, and starts no daemon', (t) => {
  const ws = workspace(t);
  for (const [args, message] of [
    [[], /Usage/],
    [['simbols'], /did you mean symbols/],
    [['files', '--recursiv'], /did you mean --recursive/],
    [['files', '--limit', 'many'], /limit must be a whole number/],
    [['skeleton'], /path is required/],
    [['call', 'simbols', '{}'], /did you mean symbols/],
    [['call', 'map', '{'], /malformed JSON/],
    [['daemon'], /Usage/],
  ]) {
    const { status, stdout, stderr } = ws.run(args);
    assert.deepEqual([status, stdout], [2, ''], args.join(' '));
    assert.match(stderr, message);
  }
  assert.equal(JSON.parse(ws.run(['skeleton', '--json']).stdout).errorCode, 'INVALID_INPUT');
  assert.equal(ws.status().running, false);
});

test('success exits with 0 and failure with 1, each on its own stream', (t) => {
  const ws = workspace(t, { 'a.py': def('f') });
  for (const args of [['--help'], ['--version'], ['symbols', 'nothing'], ['doctor'], ['map']]) {
    const { status, stdout, stderr } = ws.run(args);
    assert.deepEqual([status, stderr], [0, ''], args.join(' '));
    assert.ok(stdout.endsWith('\n') && !stdout.includes('\x1b'));
  }
  for (const args of [['read', 'missing.py'], ['undo'], ['--root', 'missing', 'map']]) {
    const text = ws.run(args);
    assert.deepEqual([text.status, text.stdout], [1, ''], args.join(' '));
    assert.match(text.stderr, /^tandem: /);
    const json = ws.run([...args, '--json']);
    assert.equal(json.status, 1);
    assert.deepEqual(Object.keys(JSON.parse(json.stdout)), ['schemaVersion', 'error', 'errorCode']);
  }
});

test('--json prints what an agent gets', async (t) => {
  const ws = workspace(t, { 'a.py': `${def('f')}f()\n` });
  assert.deepEqual(
    ws.json(['symbols', 'f', '--kind', 'reference']),
    await (await ws.agent()).envelope('symbols', { query: 'f', kind: 'reference' }),
  );
});

test('an answer is complete, and has no default budget', (t) => {
  const ws = workspace(t, {
    ...many(300, (i) => [`f${i}.py`, def(`fn_${i}`)]),
    'long.txt': 'some words\n'.repeat(20_000),
  });
  const { complete, data } = ws.json(['symbols', 'fn', '--fuzzy']);
  assert.deepEqual([complete, data.total], [true, 300]);
  assert.match(ws.run(['read', 'long.txt']).stdout, /20000 \| some words\n$/);
});

test("call takes arguments from stdin, and undo steps back through everyone's edits", async (t) => {
  const ws = workspace(t, { 'a.txt': 'one\n' });
  ws.json(['call', 'apply_diff', '-'], { input: JSON.stringify(replacing('a.txt', 'one', 'twø')) });
  await (await ws.agent()).edit('a.txt', 'twø', 'three');
  ws.json(['undo']);
  assert.equal(ws.read('a.txt'), 'twø\n');
  ws.json(['undo']);
  assert.equal(ws.read('a.txt'), 'one\n');
});

test('paths are taken from the working directory, and printed from the root', (t) => {
  const src = repository(t, { 'a.py': 'top\n', 'src/a.py': 'inner\n' }).at('src');
  const read = (file) => src.json(['read', file]).data.file;
  assert.deepEqual(['a.py', '../a.py', 'src/a.py'].map(read), ['src/a.py', 'a.py', 'src/a.py']);
  src.json(['apply-diff', 'new.py', '--diffs', '[{"search": "", "replace": "x"}]']);
  assert.equal(src.read('new.py'), 'x');
});

test('index --clear builds a new index, and keeps the history', (t) => {
  const ws = workspace(t, { 'a.py': def('f') });
  ws.json(['call', 'apply_diff', JSON.stringify(replacing('b.py', '', def('g')))]);
  const before = ws.json(['index']).data;
  const oldIndex = fs.openSync(path.join(before.indexPath, 'data.mdb'));
  t.after(() => fs.closeSync(oldIndex));
  assert.deepEqual([before.state, before.symbols], ['ready', 2]);
  assert.deepEqual(ws.json(['index', '--clear']).data, before);
  assert.equal(fs.fstatSync(oldIndex).nlink, 0);
  assert.equal(ws.json(['history']).data.transactions.length, 1);
});

test('docs/tools.md is what `tandem reference` prints', (t) => {
  const page = fs.readFileSync(path.join(checkout, 'docs/tools.md'), 'utf8');
  assert.equal(page, workspace(t).run(['reference']).stdout);
});
