// LSP on the wire.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { position, range } from '../support/lsp_client.mjs';
import { whileFrozen } from '../support/wait.mjs';
import { def, workspace } from '../support/workspace.mjs';

const SHOP = {
  'cart.py': 'class Cart:\n    def total(self):\n        """Adds it up."""\n',
  'till.py': 'from cart import Cart\n\nCart().total()  # total\n',
};
// Takes long enough to parse that a request about it can be interrupted.
const SLOW = { 'slow.py': 'def f(a):\n    return [a, (a, a)]\n'.repeat(20_000) };
const slowRequest = (editor) => [
  'textDocument/references',
  { textDocument: { uri: editor.uri('slow.py') }, position: position(0, 6) },
];
const names = (symbols) => symbols.map(({ name }) => name);

for (const [encoding, offered, column] of [
  ['utf-16', undefined, 10],
  ['utf-8', ['utf-8', 'utf-16'], 12],
]) {
  test(`changes apply in sequence, with columns in ${encoding}`, async (t) => {
    const text = '/*🚀*/int q;\r\nint r;\n';
    const ws = workspace(t, { 'a.c': text });
    const editor = await ws.editor({ capabilities: { general: { positionEncodings: offered } } });
    assert.equal(editor.capabilities.positionEncoding, encoding);
    await editor.open('a.c', text);
    await editor.change(
      'a.c',
      { range: range(0, column, column + 1), text: 'ab' },
      { range: range(0, column + 1, column + 1), text: '_' },
      { range: range(1, 4, 999), text: 's;' },
    );
    const check = async () => {
      const found = await editor.ask('workspace/symbol', { query: 'a_b' });
      assert.deepEqual(found[0].location.range, range(0, column, column + 3));
      const { content } = ws.json(['read', 'a.c']).data;
      assert.equal(content, '   1 | /*🚀*/int a_b;\n   2 | int s;');
    };
    await check();
    await ws.killDaemon();
    await check();
  });
}

test('two editors at once each have columns in their own unit', async (t) => {
  const ws = workspace(t, { 'a.c': '/*🚀*/int q;\n' });
  const editors = [
    await ws.editor(),
    await ws.editor({ capabilities: { general: { positionEncodings: ['utf-8'] } } }),
  ];
  const found = await Promise.all(
    editors.map((each) => each.ask('workspace/symbol', { query: 'q' })),
  );
  assert.deepEqual(
    found.map(([{ location }]) => location.range),
    [range(0, 10, 11), range(0, 12, 13)],
  );
});

test('a change that does not fit is reported, and the disk is believed again', async (t) => {
  const ws = workspace(t, { 'a.py': def('saved') });
  const editor = await ws.editor();
  await editor.type('a.py', def('saved'), def('typed'));
  await editor.change('a.py', { range: range(99, 0, 1), text: '' });
  const { params } = await editor.next(({ method }) => method === 'window/showMessage');
  assert.match(params.message, /lost track of a\.py/);
  assert.deepEqual(names(await editor.about('documentSymbol', 'a.py')), ['saved']);
});

test("every spelling of a URI is one document, answered in the editor's own", async (t) => {
  const ws = workspace(t, { 'c++/a b#1%é.c': 'int saved;\n' });
  const editor = await ws.editor();
  const spellings = ['c%2B%2B/a%20b%231%25%C3%A9.c', 'c%2b%2b/a%20b%231%25%c3%a9.c'];
  const uris = [...spellings, 'c++/a%20b%231%25é.c'].map((rest) => `${editor.uri('.')}/${rest}`);
  for (const [i, uri] of uris.entries()) {
    const another = uris[(i + 1) % uris.length];
    await editor.open(uri, 'int saved;\n');
    await editor.change(another, { range: range(0, 4, 9), text: 'typed' });
    const [symbol] = await editor.about('documentSymbol', another);
    assert.deepEqual([symbol.name, symbol.location.uri], ['typed', uri]);
    await ws.killDaemon();
    assert.deepEqual(names(await editor.about('documentSymbol', uri)), ['typed']);
    await editor.close(another);
    await ws.killDaemon();
    assert.deepEqual(names(await editor.about('documentSymbol', uri)), ['saved']);
  }
});

test('document symbols are a tree or a list, as the editor prefers', async (t) => {
  const ws = workspace(t, SHOP);
  const documentSymbol = { hierarchicalDocumentSymbolSupport: true };
  const modern = await ws.editor({ capabilities: { textDocument: { documentSymbol } } });
  const [cart] = await modern.about('documentSymbol', 'cart.py');
  assert.deepEqual([cart.name, cart.kind, names(cart.children)], ['Cart', 5, ['total']]);
  assert.deepEqual(cart.selectionRange, range(0, 6, 10));
  const flat = await (await ws.editor()).about('documentSymbol', 'cart.py');
  assert.deepEqual([names(flat), flat[1].containerName], [['Cart', 'total'], 'Cart']);
});

test('a use leads to its definition, its references and its documentation', async (t) => {
  const editor = await workspace(t, SHOP).editor();
  const atUse = (method, params) =>
    editor.about(method, 'till.py', { position: position(2, 8), ...params });
  const definition = { uri: editor.uri('cart.py'), range: range(1, 8, 13) };
  const use = { uri: editor.uri('till.py'), range: range(2, 7, 12) };
  assert.deepEqual(await atUse('definition'), [definition]);
  assert.deepEqual(await atUse('references', { context: { includeDeclaration: false } }), [use]);
  assert.deepEqual(await atUse('references', { context: { includeDeclaration: true } }), [
    definition,
    use,
  ]);
  assert.match((await atUse('hover')).contents.value, /def total\(self\)[^]*Adds it up\./);
  assert.deepEqual(names(await editor.ask('workspace/symbol', { query: 'ttl' })), ['total']);
  assert.ok(Array.isArray(await editor.ask('workspace/symbol', { query: '' })));
});

test('where there is nothing to show, the answer is empty and not an error', async (t) => {
  const editor = await workspace(t, { ...SHOP, 'a.txt': 'words', 'a.bin': '\0\0' }).editor();
  for (const [file, line] of [
    ['till.py', 1],
    ['till.py', 999],
    ['a.txt', 0],
    ['a.bin', 0],
    ['missing.py', 0],
    ['../outside.py', 0],
    ['untitled:Untitled-1', 0],
  ]) {
    for (const method of ['definition', 'references', 'hover']) {
      const result = await editor.about(method, file, { position: position(line, 0) });
      assert.deepEqual(result ?? [], [], `${method} in ${file}:${line}`);
    }
  }
});

test('syntax errors are published as they come and go', async (t) => {
  const editor = await workspace(t, { 'a.py': def('f') }).editor();
  await editor.type('a.py', def('f'), `${def('f')}x = = 1\n`);
  const [error] = await editor.diagnostics('a.py');
  assert.deepEqual([error.range.start.line, error.severity], [2, 1]);
  await editor.change('a.py', { range: range(2, 2, 4), text: '' });
  assert.deepEqual(await editor.diagnostics('a.py'), []);
});

test('indexing is shown as one begin, reports and one end', async (t) => {
  const editor = await workspace(t, SHOP).editor({
    capabilities: { window: { workDoneProgress: true } },
  });
  const create = await editor.next();
  assert.equal(create.method, 'window/workDoneProgress/create');
  editor.send({ jsonrpc: '2.0', id: create.id, result: null });
  const kinds = [];
  while (kinds.at(-1) !== 'end') {
    const { params } = await editor.next();
    assert.equal(params.token, create.params.token);
    kinds.push(params.value.kind);
  }
  assert.match(kinds.join(' '), /^begin (report )*end$/);
});

test('a cancelled request is answered as such', async (t) => {
  const ws = workspace(t, SLOW);
  const editor = await ws.editor();
  const id = await whileFrozen(ws.status().pid, async () => {
    const id = editor.start(...slowRequest(editor));
    editor.notify('$/cancelRequest', { id });
    await editor.untilForwarded();
    return id;
  });
  assert.equal((await editor.response(id)).error.code, -32800);
});

test('a request that a stopping daemon drops is answered by the next', async (t) => {
  const ws = workspace(t, SLOW);
  const editor = await ws.editor();
  const id = editor.start(...slowRequest(editor));
  await editor.untilForwarded();
  ws.stopDaemon();
  assert.equal((await editor.response(id)).error, undefined);
});

test('bad framing, bad JSON and bad requests get errors, and the session goes on', async (t) => {
  const editor = await workspace(t, SHOP).editor();
  for (const bytes of ['Content-Length: x\r\n\r\n', 'Other: 1\r\n\r\n', editor.frame('{"id":')]) {
    editor.write(bytes);
    assert.equal((await editor.response(null)).error.code, -32700, bytes);
  }
  assert.equal((await editor.request('$/unknown')).error.code, -32601);
  assert.equal((await editor.request('textDocument/hover', {})).error.code, -32602);
  editor.notify('textDocument/didOpen', 7);
  editor.notify('textDocument/didChange', { textDocument: { uri: editor.uri('cart.py') } });

  const request = { jsonrpc: '2.0', id: 'é', method: 'workspace/symbol', params: { query: 'ttl' } };
  const indented = JSON.stringify(request, null, 2);
  const frame = `Content-Type: application/json\r\n${editor.frame(indented)}`;
  for (const byte of Buffer.from(frame)) editor.write(Buffer.of(byte));
  assert.deepEqual(names((await editor.response('é')).result), ['total']);
});

test('before initialize, requests are refused and notifications dropped', async (t) => {
  const editor = workspace(t, { 'a.py': def('saved') }).rawEditor();
  const textDocument = { uri: editor.uri('a.py'), version: 1, text: def('early') };
  editor.notify('textDocument/didOpen', { textDocument });
  assert.equal((await editor.request('workspace/symbol', { query: '' })).error.code, -32002);
  await editor.initialize();
  assert.deepEqual(names(await editor.about('documentSymbol', 'a.py')), ['saved']);
  assert.equal((await editor.request('initialize', {})).error.code, -32600);
});

test('the exit status is 0 only after shutdown', async (t) => {
  const ws = workspace(t);
  const [polite, abrupt] = [await ws.editor(), await ws.editor()];
  assert.equal(await polite.ask('shutdown'), null);
  assert.equal((await polite.request('workspace/symbol', { query: '' })).error.code, -32600);
  for (const editor of [polite, abrupt]) editor.notify('exit');
  assert.deepEqual([await polite.exitStatus(), await abrupt.exitStatus()], [0, 1]);
});

test("the bridge ends with the editor's process", async (t) => {
  const ws = workspace(t);
  const standIn = ws.rawAgent();
  const editor = await ws.editor({ processId: standIn.child.pid });
  await standIn.kill();
  assert.equal(await editor.exitStatus(), 1);
});

test('each workspace folder has its own daemon, as folders come and go', async (t) => {
  const ws = workspace(t, { 'a/a.py': def('in_a'), 'b/b.py': def('in_b'), 'c/c.py': def('in_c') });
  const editor = ws.rawEditor();
  const folder = (name) => ({ name, uri: editor.uri(name) });
  const found = async () => names(await editor.ask('workspace/symbol', { query: 'in' })).sort();
  await editor.initialize({ workspaceFolders: [folder('a'), folder('b')] });
  await editor.type('b/b.py', def('in_b'), def('in_buffer'));
  assert.deepEqual(await found(), ['in_a', 'in_buffer']);
  assert.equal(ws.at('b').json(['symbols', 'in_buffer']).data.total, 1);
  assert.equal(ws.at('a').json(['symbols', 'in_buffer']).data.total, 0);

  await editor.type('c/c.py', def('in_c'), def('in_late_folder'));
  const event = { added: [folder('c')], removed: [folder('a')] };
  editor.notify('workspace/didChangeWorkspaceFolders', { event });
  assert.deepEqual(await found(), ['in_buffer', 'in_late_folder']);
});
