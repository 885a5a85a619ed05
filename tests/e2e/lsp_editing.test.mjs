// Rename, the history's commands, several folders, and the companion mode.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { range } from '../support/lsp_client.mjs';
import { until } from '../support/wait.mjs';
import { def, workspace } from '../support/workspace.mjs';

const SHOP = {
  'cart.py': 'class Cart:\n    def total(self): ...\n    def empty(self): ...\n',
  'till.py': 'from cart import Cart\n\nCart().total()\n\ndef guess(x):\n    x.total()\n',
};

test('a rename is an edit for the editor to apply, and says what it left', async (t) => {
  const ws = workspace(t, SHOP);
  const editor = await ws.editor({
    capabilities: {
      workspace: { workspaceEdit: { documentChanges: true } },
      textDocument: { rename: { prepareSupport: true } },
    },
  });
  assert.deepEqual(editor.capabilities.renameProvider, { prepareProvider: true });
  const typed = `# é\n${SHOP['till.py']}`;
  await editor.type('till.py', SHOP['till.py'], typed);
  const at = (method, marked, params) => editor.at(method, 'till.py', typed, marked, params);
  assert.deepEqual(await at('prepareRename', ').to^tal'), {
    range: range(3, 7, 12),
    placeholder: 'total',
  });
  assert.equal(await at('prepareRename', '^from'), null);

  const change = (file, version, range) => ({
    textDocument: { uri: editor.uri(file), version },
    edits: [{ range, newText: 'sum' }],
  });
  assert.deepEqual((await at('rename', ').^total', { newName: 'sum' })).documentChanges, [
    change('cart.py', null, range(1, 8, 13)),
    change('till.py', editor.version, range(3, 7, 12)),
  ]);
  const { params } = await editor.next(({ method }) => method === 'window/showMessage');
  assert.match(params.message, /1 possible use of total alone: till\.py:7/);
  assert.equal(ws.read('cart.py'), SHOP['cart.py']);
  assert.deepEqual((await editor.command('tandem.history')).transactions, []);

  await assert.rejects(at('rename', ').^total', { newName: 'empty' }), /empty/);
  await assert.rejects(at('rename', ').^total', { newName: '1 x' }), /identifier/);
  await assert.rejects(at('rename', '^from', { newName: 'x' }), /no name/);
});

test("a person at the editor reads the history, and undoes an agent's edit", async (t) => {
  const ws = workspace(t, { 'a.py': def('one'), 'b.py': def('two') });
  const [editor, agent] = [await ws.editor(), await ws.agent()];
  await agent.edit('a.py', 'one', 'first');
  await agent.edit('b.py', 'two', 'second');
  const listed = async (...args) =>
    (await editor.command('tandem.history', ...args)).transactions.map((each) => each.transaction);
  assert.deepEqual(await listed(), [2, 1]);
  assert.deepEqual(await listed({ path: editor.uri('a.py') }), [1]);
  assert.match((await editor.command('tandem.history', { transaction: 1 })).diff, /\+def first/);

  assert.equal((await editor.command('tandem.undo')).files[0].file, 'b.py');
  assert.equal(ws.read('b.py'), def('two'));
  await editor.command('tandem.redo');
  await editor.command('tandem.undo', { transaction: 1 });
  assert.deepEqual([ws.read('a.py'), ws.read('b.py')], [def('one'), def('second')]);

  await assert.rejects(editor.command('tandem.undo', { transaction: 99 }), /99/);
  await assert.rejects(editor.command('tandem.undo', 1), /takes one optional object/);
  await assert.rejects(editor.command('tandem.nothing'), /unknown command/);
});

test('with several folders, each request and command goes to the right one', async (t) => {
  const text = (name) => `${def(name)}def caller():\n    ${name}()\n`;
  const ws = workspace(t, { 'a/m.py': text('in_a'), 'b/m.py': text('in_b') });
  const editor = ws.rawEditor();
  await editor.initialize({
    workspaceFolders: ['a', 'b'].map((name) => ({ name, uri: editor.uri(name) })),
  });
  for (const folder of ['a', 'b']) {
    const [name, file] = [`in_${folder}`, `${folder}/m.py`];
    const at = (method, params) => editor.at(method, file, text(name), '    in_^', params);
    const [item] = await at('prepareCallHierarchy');
    const [{ from }] = await editor.ask('callHierarchy/incomingCalls', { item });
    assert.deepEqual([from.name, from.uri], ['caller', editor.uri(file)]);
    assert.equal((await at('declaration'))[0].uri, editor.uri(file));
    assert.equal((await at('documentHighlight')).length, 2);
    assert.equal((await at('completion')).items[0].label, name);
    assert.equal((await editor.about('foldingRange', file)).length, 2);
    const { changes } = await at('rename', { newName: 'other' });
    assert.deepEqual(Object.keys(changes), [editor.uri(file)]);
    await (await ws.at(folder).agent()).edit('m.py', 'caller', 'edited');
  }

  await editor.command('tandem.undo', { path: ws.path('b') });
  assert.deepEqual([/edited/.test(ws.read('a/m.py')), ws.read('b/m.py')], [true, text('in_b')]);
  await editor.type('b/new.py', '', 'x = = 1\n');
  assert.equal((await editor.diagnostics('b/new.py')).length, 1);
  await editor.command('tandem.redo');
  assert.match(ws.read('b/m.py'), /edited/);
  await assert.rejects(editor.command('tandem.undo', { path: ws.root }), /none of the editor's/);
  assert.match(ws.read('a/m.py'), /edited/);
});

test('a companion gets sync, edits and commands, and nothing that would be doubled', async (t) => {
  const ws = workspace(t, { 'a.py': def('saved') });
  const editor = await ws.editor({
    initializationOptions: { companion: true },
    capabilities: { workspace: { applyEdit: true }, window: { workDoneProgress: true } },
  });
  assert.deepEqual(Object.keys(editor.capabilities).sort(), [
    'executeCommandProvider',
    'positionEncoding',
    'textDocumentSync',
    'workspace',
  ]);
  await assert.rejects(editor.about('documentSymbol', 'a.py'), /documentSymbol/);
  const broken = `${def('typed')}x = = 1\n`;
  await editor.type('a.py', def('saved'), broken);
  const agent = await ws.agent();
  assert.deepEqual(await agent.definitions('typed'), ['a.py:1']);

  const edited = agent.edit('a.py', 'typed', 'edited');
  const { id, method } = await editor.next();
  assert.equal(method, 'workspace/applyEdit');
  await editor.change('a.py', { text: broken.replace('typed', 'edited') });
  editor.send({ jsonrpc: '2.0', id, result: { applied: true } });
  assert.equal((await edited).files[0].target, 'buffer');
  await editor.close('a.py');
  assert.equal((await editor.command('tandem.history')).transactions.length, 1);
  assert.deepEqual(editor.inbox, []);
});

test('Neovim completes, renames across files, and undoes an edit in its buffer', async (t) => {
  const ws = workspace(t, SHOP);
  const neovim = await ws.neovim();
  await neovim.open('till.py');
  await neovim.type('GoCart().emp <Esc>');
  await neovim.lua(`
    local params = vim.lsp.util.make_position_params()
    local _, response = next(vim.lsp.buf_request_sync(0, 'textDocument/completion', params, 60000))
    vim.lsp.util.apply_text_edits({ response.result.items[1].textEdit }, vim.fn.bufnr(), 'utf-16')`);
  assert.equal((await neovim.lines()).at(-1), 'Cart().empty ');

  await neovim.type('3G$2h');
  assert.equal((await neovim.atCursor('documentHighlight')).length, 2);
  await neovim.lua("vim.lsp.buf.rename('sum')");
  await until('the rename', async () => (await neovim.lines())[2] === 'Cart().sum()');
  const cart = await neovim.lua("return vim.fn.getbufline('cart.py', 2)");
  assert.deepEqual(cart, ['    def sum(self): ...']);

  await neovim.type('gg');
  await (await ws.agent()).edit('till.py', 'guess', 'hunch');
  assert.equal((await neovim.lines())[4], 'def hunch(x):');
  await neovim.lua("vim.lsp.buf.execute_command({ command = 'tandem.undo' })");
  await until('the undo', async () => (await neovim.lines())[4] === 'def guess(x):');
});

test("Neovim lists a function's callers", async (t) => {
  const neovim = await workspace(t, SHOP).neovim();
  await neovim.open('cart.py');
  await neovim.type('2Gww');
  await neovim.lua('vim.lsp.buf.incoming_calls()');
  const listed = await until('the list', async () => {
    const list = await neovim.lua('return vim.fn.getqflist()');
    return list.length > 0 && list.map(({ lnum, text }) => `${lnum} ${text}`);
  });
  assert.deepEqual(listed, ['3 till.py', '6 guess']);
});
