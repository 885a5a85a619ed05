// Edits to files with unsaved text go to the editor, and the disk is left alone.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';

import { replacing } from '../support/agent.mjs';
import { workspace } from '../support/workspace.mjs';

const acrossFiles = {
  diffs: [
    { filePath: 'typed.txt', search: 'one', replace: 'ONE' },
    { filePath: 'new/made.txt', search: '', replace: 'made\n' },
    { filePath: 'disk.txt', search: 'disk', replace: 'DISK' },
  ],
};

async function typingInNeovim(t, saved = 'one\ntwo\n') {
  const ws = workspace(t, { 'typed.txt': saved, 'disk.txt': 'disk\n' });
  const neovim = await ws.neovim();
  await neovim.open('typed.txt');
  await neovim.type('Gothree é🚀<Esc>');
  return { ws, neovim, agent: await ws.agent() };
}

async function typingInEditor(t) {
  const ws = workspace(t, { 'typed.txt': 'one\n', 'disk.txt': 'disk\n' });
  const editor = await ws.editor({ capabilities: { workspace: { applyEdit: true } } });
  await editor.type('typed.txt', 'one\n', 'one\ntwo\n');
  const nextEdit = () => editor.next(({ method }) => method === 'workspace/applyEdit');
  return { ws, editor, nextEdit, agent: await ws.agent() };
}

async function assertRolledBack(ws, agent) {
  assert.deepEqual(fs.readdirSync(ws.root).sort(), ['disk.txt', 'typed.txt']);
  assert.equal(ws.read('disk.txt'), 'disk\n');
  assert.equal((await agent.data('history')).transactions[0].state, 'rolled-back');
}

test('one transaction edits a Neovim buffer and the disk, and undo takes back both', async (t) => {
  const { ws, neovim, agent } = await typingInNeovim(t);
  const { data, warnings } = await agent.envelope('apply_diff', acrossFiles);
  assert.deepEqual(
    data.files.map(({ target }) => target),
    ['disk', 'disk', 'buffer'],
  );
  assert.match(warnings.join(), /the disk still has the old text/);
  assert.deepEqual(await neovim.lines(), ['ONE', 'two', 'three é🚀']);
  assert.deepEqual([ws.read('typed.txt'), ws.read('disk.txt')], ['one\ntwo\n', 'DISK\n']);
  assert.match((await agent.data('history', { transaction: 1 })).diff, /-one\n\+ONE/);

  await neovim.type('Gofour<Esc>');
  await agent.data('undo');
  assert.deepEqual(await neovim.lines(), ['one', 'two', 'three é🚀', 'four']);
  assert.equal(ws.read('disk.txt'), 'disk\n');
});

for (const [endings, saved] of Object.entries({
  LF: 'one\ntwo\n',
  CRLF: 'one\r\ntwo\r\n',
  none: 'one\ntwo',
})) {
  test(`Neovim takes edits at each end of a buffer whose final line ending is ${endings}`, async (t) => {
    const { neovim, agent } = await typingInNeovim(t, saved);
    const steps = [
      [{ search: '🚀', replace: '🚀!\nfour' }, ['one', 'two', 'three é🚀!', 'four']],
      [{ search: '', replace: 'zero', startLine: 1 }, ['zero', 'one', 'two', 'three é🚀!', 'four']],
      [{ search: '', replace: '', startLine: 3, endLine: -1 }, ['zero', 'one']],
      [{ search: '', replace: 'last', startLine: 3 }, ['zero', 'one', 'last']],
      [{ search: '', replace: '', startLine: 1, endLine: -1 }, ['']],
    ];
    for (const [section, lines] of steps) {
      await agent.data('apply_diff', { filePath: 'typed.txt', diffs: [section] });
      assert.deepEqual(await neovim.lines(), lines);
    }
  });
}

test('an edit made in a buffer is undone on disk once the user has saved', async (t) => {
  const { ws, neovim, agent } = await typingInNeovim(t);
  await agent.edit('typed.txt', 'one', 'ONE');
  await neovim.type(':write<CR>');
  await agent.data('undo');
  assert.equal(ws.read('typed.txt'), 'one\ntwo\nthree é🚀\n');
});

test('edits to one buffer that come at once all land', async (t) => {
  const { neovim, agent } = await typingInNeovim(t, 'a0\na1\na2\na3\na4\n');
  await Promise.all([0, 1, 2, 3, 4].map((i) => agent.edit('typed.txt', `a${i}`, `b${i}`)));
  assert.deepEqual(await neovim.lines(), ['b0', 'b1', 'b2', 'b3', 'b4', 'three é🚀']);
});

test('Neovim is not believed when it skips an edit and says that it applied it', async (t) => {
  const { ws, neovim, agent } = await typingInNeovim(t);
  await neovim.ask('type_before_next_edit', { line: 'typed meanwhile' });
  assert.match(await agent.refused('CONFLICT', 'apply_diff', acrossFiles), /typed meanwhile/);
  assert.deepEqual(await neovim.lines(), ['typed meanwhile', 'one', 'two', 'three é🚀']);
  await assertRolledBack(ws, agent);
});

test('a transaction is rolled back if the editor declines', async (t) => {
  const { ws, editor, nextEdit, agent } = await typingInEditor(t);
  const refusal = agent.refused('REJECTED', 'apply_diff', acrossFiles);
  const { id, params } = await nextEdit();
  assert.equal(params.edit.documentChanges[0].textDocument.version, 2);
  editor.send({ jsonrpc: '2.0', id, result: { applied: false, failureReason: 'busy' } });
  assert.match(await refusal, /declined: busy/);
  await assertRolledBack(ws, agent);
});

test('a transaction is rolled back if the editor dies, and reads go on meanwhile', async (t) => {
  const { ws, editor, nextEdit, agent } = await typingInEditor(t);
  const refusal = agent.refused('CONFLICT', 'apply_diff', acrossFiles);
  await nextEdit();
  assert.equal((await agent.data('read', { path: 'disk.txt' })).content, '   1 | disk');
  await editor.kill();
  assert.match(await refusal, /has gone/);
  await assertRolledBack(ws, agent);
});

test('the buffer is put back if the disk changes under the other half', async (t) => {
  const { ws, editor, nextEdit, agent } = await typingInEditor(t);
  const refusal = agent.refused('CONFLICT', 'apply_diff', acrossFiles);
  await nextEdit();
  ws.write({ 'disk.txt': 'saved by someone\n' });
  await editor.change('typed.txt', { text: 'ONE\ntwo\n' });
  const { params } = await nextEdit();
  assert.equal(params.edit.documentChanges[0].edits[0].newText, 'one\n');
  await editor.change('typed.txt', { text: 'one\ntwo\n' });
  assert.match(await refusal, /disk.txt has changed/);
  assert.equal(ws.read('disk.txt'), 'saved by someone\n');
});

test('an edit that lands after it was given up is taken back', async (t) => {
  const { editor, nextEdit, agent } = await typingInEditor(t);
  const refusal = agent.refused('CONFLICT', 'apply_diff', acrossFiles);
  editor.send({ jsonrpc: '2.0', id: (await nextEdit()).id, result: { applied: true } });
  await refusal;
  await editor.change('typed.txt', { text: 'ONE\ntwo\n' });
  assert.equal((await nextEdit()).params.edit.documentChanges[0].edits[0].newText, 'one\n');
});

test('an edit on disk is not undone in a buffer that never saw it', async (t) => {
  const { ws, editor, agent } = await typingInEditor(t);
  ws.write({ 'disk.txt': 'disk\n\n' });
  await editor.open('disk.txt', 'disk\n\n');
  await agent.edit('disk.txt', 'disk', 'DISK');
  await editor.change('disk.txt', { text: 'disk\n\ntyped\n' });
  await agent.refused('UNSAVED_CHANGES', 'undo');
});

test('a file with unsaved text is neither deleted nor moved', async (t) => {
  const { agent } = await typingInEditor(t);
  for (const section of [{ delete: true }, { moveTo: 'moved.txt' }]) {
    await agent.refused('UNSAVED_CHANGES', 'apply_diff', {
      filePath: 'typed.txt',
      diffs: [section],
    });
  }
});

test('a file that is open but clean is edited on disk', async (t) => {
  const { ws, editor, agent } = await typingInEditor(t);
  await editor.open('disk.txt', 'disk\n');
  await agent.data('apply_diff', replacing('disk.txt', 'disk', 'DISK'));
  assert.equal(ws.read('disk.txt'), 'DISK\n');
});
