// Every answer reflects the writes that came before it, on disk or in an editor.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { setImmediate as nextTurn } from 'node:timers/promises';

import { replacing } from '../support/agent.mjs';
import { until, whileFrozen } from '../support/wait.mjs';
import { def, many, repository, workspace } from '../support/workspace.mjs';

test('each of 300 outside writes is visible to the very next query', async (t) => {
  const ws = repository(t, { 'a.py': def('v000') });
  const agent = await ws.agent();
  const name = (i) => `v${String(i).padStart(3, '0')}`;
  for (let i = 1; i <= 300; i++) {
    // In place with the same size, by a rename as editors save, and in a folder just made.
    const file = i % 3 === 2 ? `new/${i}/b.py` : 'a.py';
    ws.write({ [i % 3 === 1 ? 'a.tmp' : file]: def(name(i)) });
    if (i % 3 === 1) fs.renameSync(ws.path('a.tmp'), ws.path(file));
    assert.deepEqual(await agent.definitions(name(i)), [`${file}:1`]);
  }
  assert.deepEqual(await agent.definitions(name(298)), []);
});

test('a file that is saved in the middle of a search still shows its uses', async (t) => {
  const caller = (blankLines) => `from lib import used\n${'\n'.repeat(blankLines)}used()\n`;
  const ws = workspace(t, { 'lib.py': def('used'), ...many(20, (i) => [`f${i}.py`, caller(i)]) });
  const agent = await ws.agent();
  const query = { symbol: 'used', kind: 'reference', includeImports: false };
  for (let saves = 0, searches = 0; searches < 30; ++searches) {
    let answered = false;
    const reply = agent.envelope('symbols', query).finally(() => (answered = true));
    while (!answered) {
      ws.write({ '../saved': caller(++saves % 100) });
      fs.renameSync(ws.path('../saved'), ws.path('f0.py'));
      await nextTurn();
    }
    const { data, warnings } = await reply;
    assert.deepEqual([data.matches.length, data.total, warnings], [20, 20, []]);
  }
});

for (const [size, padding, mayBePartial] of [
  ['small', '', false],
  ['large', `${'#'.repeat(99)}\n`.repeat(4000), true],
]) {
  test(`grep's total fits its matches, or it says why not, as ${size} files are saved`, async (t) => {
    const text = (hits) => padding + 'needle\n'.repeat(hits);
    const ws = workspace(t, { ...many(20, (i) => [`f${i}.txt`, text(1)]), 'last.txt': text(1) });
    const agent = await ws.agent();
    for (let saves = 0, searches = 0; searches < 30; ++searches) {
      let answered = false;
      const reply = agent.envelope('grep', { pattern: 'needle' }).finally(() => (answered = true));
      while (!answered) {
        ws.write({ '../saved': text(++saves % 5) });
        fs.renameSync(ws.path('../saved'), ws.path('last.txt'));
        await nextTurn();
      }
      const { data, warnings } = await reply;
      const saysWhy = mayBePartial && /last.txt changed during the search/.test(warnings.join());
      if (!saysWhy) assert.equal(data.matches.length, data.total);
    }
  });
}

test('unsaved text stays visible to a query that is under way as it is saved', async (t) => {
  const files = many(60, (i) => [`f${i}.py`, def(`f${i}`)]);
  const ws = workspace(t, { ...files, 'last.py': def('v') });
  const [editor, agent] = [await ws.editor(), await ws.agent()];
  // Comparing these with the disk takes the daemon a moment, in which the save can fall.
  for (const [file, text] of Object.entries(files)) await editor.open(file, text);
  await editor.open('last.py', def('v'));
  for (let i = 0; i < 100; ++i) {
    await editor.change('last.py', { text: def(`v${i}`) });
    ws.write({ '../saved': def(`v${i}`) });
    const found = agent.definitions(`v${i}`);
    for (let turn = 0; turn < 4 * i; ++turn) await nextTurn();
    fs.renameSync(ws.path('../saved'), ws.path('last.py'));
    assert.deepEqual(await found, ['last.py:1']);
    await editor.saved('last.py');
  }
});

test('300 writes at once are all visible to the very next query', async (t) => {
  const ws = repository(t);
  const agent = await ws.agent();
  ws.write(many(300, (i) => [`d${i % 7}/f${i}.py`, def('everywhere')]));
  assert.equal((await agent.definitions('everywhere')).length, 300);
});

test('a folder is followed as it is moved, written to and moved away', async (t) => {
  const ws = repository(t, { 'old/deep/a.py': def('mover') });
  const agent = await ws.agent();
  await agent.data('index');
  fs.renameSync(ws.path('old'), ws.path('new'));
  assert.deepEqual(await agent.definitions('mover'), ['new/deep/a.py:1']);
  ws.write({ 'new/deep/a.py': `\n${def('mover')}` });
  assert.deepEqual(await agent.definitions('mover'), ['new/deep/a.py:2']);
  fs.renameSync(ws.path('new'), ws.path('../elsewhere'));
  assert.deepEqual(await agent.definitions('mover'), []);
});

for (const state of ['running', 'stopped', 'polling']) {
  test(`a branch switch is visible to the very next query, with the daemon ${state}`, async (t) => {
    const ws = repository(t, { 'a.py': def('old_fn') });
    if (state === 'polling') ws.configure('index.poll = true');
    ws.git('switch', '-c', 'renamed');
    ws.write({ 'a.py': def('new_fn'), 'more/b.py': def('new_fn') }).commit();
    const agent = await ws.agent();
    for (const [branch, oldOnes, newOnes] of [
      ['main', ['a.py:1'], []],
      ['renamed', [], ['a.py:1', 'more/b.py:1']],
    ]) {
      await agent.data('index');
      if (state === 'stopped') ws.stopDaemon();
      ws.git('switch', branch);
      assert.deepEqual(await agent.definitions('new_fn'), newOnes);
      assert.deepEqual(await agent.definitions('old_fn'), oldOnes);
    }
  });
}

test('files lists what git lists, as the ignore rules change', async (t) => {
  const ws = repository(t, {
    '.gitignore': '/out\n*.log\n!keep.log\n',
    'web/.gitignore': 'gen/\n',
    ...many(2, (i) => [`src/out/${i} é.c`, '']),
    ...Object.fromEntries(
      ['out/a.c', 'web/gen/a.js', 'gen/a.js', 'a.log', 'keep.log', 'node_modules/a.js'].map(
        (file) => [file, ''],
      ),
    ),
  });
  const agent = await ws.agent();
  for (const change of [
    () => ws.write({ 'untracked.py': '', 'fresh/b.log': '', 'fresh/c.txt': '' }),
    () => ws.git('add', '--force', 'out/a.c'),
    () => ws.write({ 'web/.gitignore': '' }),
    () => ws.write({ '.git/info/exclude': 'untracked.py\n' }),
    () => ws.write({ '.gitignore': 'fresh/\n' }),
    () => ws.git('rm', '-r', '--force', 'src'),
  ]) {
    change();
    const listed = ws.git('ls-files', '-z', '-co', '--exclude-standard').split('\0').slice(0, -1);
    assert.deepEqual(await agent.files(), listed.sort(), String(change));
  }
});

test('a clean buffer never hides the disk, nor blocks an edit', async (t) => {
  const ws = workspace(t, { 'a.py': def('first') });
  const [editor, agent] = [await ws.editor(), await ws.agent()];
  await editor.open('a.py', def('first'));
  ws.write({ 'a.py': def('second') });
  assert.deepEqual(await agent.definitions('first'), []);
  await agent.edit('a.py', 'second', 'third');
  assert.deepEqual(await agent.definitions('third'), ['a.py:1']);
  const { editors } = await agent.data('workspace');
  assert.deepEqual(editors, [{ name: 'editor', open: ['a.py'], dirty: [] }]);
});

test('a clean buffer that the disk has left behind stays clean across a restart', async (t) => {
  const ws = workspace(t, { 'a.py': def('first') });
  const [editor, agent] = [await ws.editor(), await ws.agent()];
  await editor.open('a.py', def('first'));
  await agent.edit('a.py', 'first', 'second');
  // Without the index, only the bridge knows that the disk once had that text.
  await agent.data('index', { clear: true });
  await ws.killDaemon();
  assert.deepEqual(await agent.definitions('second'), ['a.py:1']);
  await agent.data('undo');
  assert.equal(ws.read('a.py'), def('first'));
});

test('a write under unsaved text is a conflict, across a restart, until it is saved', async (t) => {
  const ws = workspace(t, { 'a.py': def('first') });
  const [editor, agent] = [await ws.editor(), await ws.agent()];
  const warnings = async () => (await agent.envelope('read', { symbol: 'typed' })).warnings;
  await editor.type('a.py', def('first'), def('typed'));
  assert.deepEqual(await warnings(), []);

  ws.write({ 'a.py': def('outside') });
  assert.match(await agent.text('skeleton', { path: 'a.py' }), /typed[^]*conflict: a\.py/);
  await ws.killDaemon();
  assert.match((await warnings()).join(), /conflict: a\.py/);

  ws.write({ 'a.py': def('typed') });
  await editor.saved('a.py');
  assert.deepEqual(await warnings(), []);
});

test('a buffer ends when it is closed, and dies with its editor', async (t) => {
  const ws = workspace(t, { 'a.py': def('saved') });
  const [editor, agent] = [await ws.editor(), await ws.agent()];
  await editor.type('a.py', def('saved'), def('typed'));
  await editor.type('never_saved.py', '', def('typed'));
  assert.deepEqual(await agent.definitions('typed'), ['a.py:1', 'never_saved.py:1']);
  await editor.close('never_saved.py');
  assert.deepEqual(await agent.definitions('typed'), ['a.py:1']);

  await editor.kill();
  await until('the editor to go', async () => (await agent.data('workspace')).editors.length === 0);
  assert.deepEqual(await agent.definitions('typed'), []);
  assert.deepEqual(await agent.definitions('saved'), ['a.py:1']);
});

test('each of two editors sees its own text, and agents the one changed last', async (t) => {
  const ws = workspace(t, { 'a.py': def('saved') });
  const [left, right] = [await ws.editor({ name: 'left' }), await ws.editor({ name: 'right' })];
  const agent = await ws.agent();
  const shown = async () => (await agent.data('skeleton', { path: 'a.py' })).symbols[0].name;
  await left.type('a.py', def('saved'), def('in_left'));
  await right.open('a.py', def('saved'));
  assert.equal(await shown(), 'in_left');
  await right.change('a.py', { text: def('in_right') });
  assert.equal(await shown(), 'in_right');
  assert.equal((await left.about('documentSymbol', 'a.py'))[0].name, 'in_left');
  await right.close('a.py');
  assert.equal(await shown(), 'in_left');
});

test('answers say so while an editor has yet to rejoin a new daemon', async (t) => {
  const ws = workspace(t, { 'a.py': def('saved') });
  const [editor, agent] = [await ws.editor(), await ws.agent()];
  await editor.type('a.py', def('saved'), def('typed'));
  await whileFrozen(editor.child.pid, async () => {
    await ws.killDaemon();
    const { complete, warnings } = await agent.envelope('read', { path: 'a.py' });
    assert.equal(complete, false);
    assert.match(warnings.join(), /editor has not reconnected/);
  });
  await until('it to rejoin', async () => (await agent.envelope('files')).complete);
  await agent.refused('UNSAVED_CHANGES', 'apply_diff', replacing('a.py', 'typed', 'x'));
});

test('diagnostics are those of the current text, and unchecked is not clean', async (t) => {
  const ws = workspace(t, { 'a.py': 'def f(:\n', 'b.js': '// @flow\nlet a: number;\n' });
  const agent = await ws.agent();
  const broken = await agent.data('diagnostics');
  assert.deepEqual(new Set(broken.diagnostics.map(({ file }) => file)), new Set(['a.py']));
  assert.deepEqual(
    broken.checked.map(({ status }) => status),
    ['syntax-only', 'unchecked'],
  );
  ws.write({ 'a.py': def('f') });
  assert.deepEqual((await agent.data('diagnostics')).diagnostics, []);
});
