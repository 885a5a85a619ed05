// Replies that would be taken for more than they are, unless they said so.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { replacing } from '../support/agent.mjs';
import { range } from '../support/lsp_client.mjs';
import { def, many, repository, workspace } from '../support/workspace.mjs';

test('an ignored folder is said to be ignored, not empty', async (t) => {
  const agent = await repository(t, { '.gitignore': 'gen/\n', 'gen/g.py': def('made') }).agent();
  const asked = [
    ['symbols', { query: 'made' }],
    ['skeleton'],
    ['diagnostics'],
    ['map'],
    ['files', { glob: '*.py' }],
  ];
  for (const [tool, args] of asked) {
    assert.match(await agent.text(tool, { ...args, path: 'gen' }), /gen is ignored/, tool);
  }
});

test('a definition reached from a use by name alone is marked low', async (t) => {
  const files = {
    'k.py': 'class K:\n    def get(self): ...\n',
    'use.py': 'def f(thing): thing.get(1)\n',
  };
  const agent = await workspace(t, files).agent();
  const target = { symbol: 'get', path: 'use.py', line: 1 };
  const { matches } = await agent.data('symbols', { ...target, kind: 'definition' });
  assert.deepEqual(
    matches.map(({ file, confidence }) => [file, confidence]),
    [['k.py', 'low']],
  );
  assert.match(await agent.text('read', target), /by name \(confidence low\)/);
});

test('a newcomer cannot undo for one of several namesakes that have left', async (t) => {
  const project = workspace(t, { 'a.txt': 'a', 'b.txt': 'b' });
  const [first, second] = [await project.agent(), await project.agent()];
  await first.edit('a.txt', 'a', 'A');
  await second.edit('b.txt', 'b', 'B');
  await first.client.close();
  await second.client.close();
  await (await project.agent()).refused('TRANSACTION_NOT_FOUND', 'undo');
});

test('an argument in snake case is obeyed', async (t) => {
  const project = workspace(t, { 'a.txt': 'a\nb\nc\n' });
  const agent = await project.agent();
  await agent.data('apply_diff', { ...replacing('a.txt', 'a', 'A'), dry_run: true });
  assert.equal(project.read('a.txt'), 'a\nb\nc\n');
  assert.equal(
    (await agent.data('read', { path: 'a.txt', start_line: 2, end_line: 2 })).content,
    '   2 | b',
  );
});

test('a call with half a surrogate pair is refused under its own id', async (t) => {
  const agent = await workspace(t).agent();
  await assert.rejects(agent.call('symbols', { query: '\ud800' }), /surrogate/);
});

test('a budget that is passed bounds the JSON that is sent', async (t) => {
  const agent = await workspace(
    t,
    many(200, (i) => [`f${i}.py`, def('same')]),
  ).agent();
  for (const [tool, args] of [['diagnostics'], ['symbols', { query: 'same' }], ['files']]) {
    const { tokenEstimate, truncated } = await agent.envelope(tool, { ...args, budget: 400 });
    assert.ok(truncated && tokenEstimate <= 400, `${tool}: ${tokenEstimate}`);
  }
});

test('a skeleton that is cut says where to go on', async (t) => {
  const text = Array.from({ length: 100 }, (_, i) => def(`f${i}`)).join('');
  const agent = await workspace(t, { 'a.py': text }).agent();
  const first = await agent.text('skeleton', { path: 'a.py', budget: 600 });
  const rest = await agent.text('skeleton', {
    path: 'a.py',
    startLine: /startLine=(\d+)/.exec(first)[1],
  });
  assert.equal((first + rest).match(/def f\d+/g).length, 100);
});

test('a buffer that was dropped is seen again once its whole text is sent', async (t) => {
  const project = workspace(t, { 'a.py': def('saved') });
  const [editor, agent] = [await project.editor(), await project.agent()];
  await editor.open('a.py', def('saved'));
  await editor.change('a.py', { range: range(0, 5, 1), text: '' });
  await editor.change('a.py', { text: def('typed') });
  assert.deepEqual(await agent.definitions('typed'), ['a.py:1']);
});

test('a fuzzy search says so while the index lacks most files, and an exact one is whole', async (t) => {
  const ws = workspace(
    t,
    many(1100, (i) => [`f${i}.py`, def(`target_${i}`)]),
  );
  // With a file in the place of its folder, the index never catches up.
  ws.at(ws.home.path).write({ '.cache': '' });
  const agent = await ws.agent();
  const fuzzy = await agent.envelope('symbols', { query: 'trgt', fuzzy: true });
  assert.equal(fuzzy.complete, false);
  assert.match(fuzzy.warnings.join(), /incomplete.*index/i);
  const exact = await agent.envelope('symbols', { query: 'target_1099' });
  assert.deepEqual([exact.complete, exact.data.total], [true, 1]);
});
