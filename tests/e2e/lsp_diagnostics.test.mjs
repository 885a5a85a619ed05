// Diagnostics to and from an editor, and what language servers add to its answers.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { range } from '../support/lsp_client.mjs';
import { until } from '../support/wait.mjs';
import { def, workspace } from '../support/workspace.mjs';

const PULLS = {
  textDocument: { diagnostic: {} },
  workspace: { diagnostics: { refreshSupport: true } },
};
const BROKEN = `${def('f')}x = = 1\n`;
const lines = (diagnostics) => diagnostics.map(({ range }) => range.start.line);

test('an editor that pulls is pushed nothing, and is told when to pull again', async (t) => {
  const ws = workspace(t, { 'a.py': def('f'), 'a.txt': 'words' });
  const editor = await ws.editor({ capabilities: PULLS });
  assert.equal(editor.capabilities.diagnosticProvider.interFileDependencies, true);
  await editor.type('a.py', def('f'), BROKEN);
  const { kind, items, resultId } = await editor.about('diagnostic', 'a.py');
  assert.deepEqual([kind, lines(items)], ['full', [2]]);
  const again = () => editor.about('diagnostic', 'a.py', { previousResultId: resultId });
  assert.deepEqual(await again(), { kind: 'unchanged', resultId });
  await editor.change('a.py', { text: def('f') });
  assert.deepEqual((await again()).items, []);
  for (const file of ['a.txt', 'missing.py', '../outside.py']) {
    assert.deepEqual((await editor.about('diagnostic', file)).items, [], file);
  }

  ws.write({ 'b.py': def('g') });
  assert.equal((await editor.next()).method, 'workspace/diagnostic/refresh');
  await editor.close('a.py');
  assert.ok(editor.inbox.every(({ method }) => method === 'workspace/diagnostic/refresh'));

  const pushed = await ws.editor();
  assert.equal(pushed.capabilities.diagnosticProvider, undefined);
  await assert.rejects(pushed.about('diagnostic', 'a.py'));
});

test("a clean buffer's diagnostics are of its text, not of the disk's newer one", async (t) => {
  const ws = workspace(t, { 'a.py': def('f') });
  const editor = await ws.editor({ capabilities: PULLS });
  await editor.open('a.py', def('f'));
  ws.write({ 'a.py': BROKEN });
  assert.deepEqual((await editor.about('diagnostic', 'a.py')).items, []);
  assert.equal(ws.json(['diagnostics', 'a.py']).data.diagnostics.length, 1);
});

test('closing a document, or losing track of it, clears its diagnostics', async (t) => {
  const editor = await workspace(t, { 'a.py': def('f') }).editor();
  for (const end of [
    () => editor.change('a.py', { range: range(99, 0, 1), text: '' }),
    () => editor.close('a.py'),
  ]) {
    await editor.open('a.py', BROKEN);
    assert.deepEqual(lines(await editor.published('a.py')), [2]);
    await end();
    assert.deepEqual(await editor.published('a.py'), []);
  }
});

test("an editor's own diagnostics reach agents, for as long as the text lasts", async (t) => {
  const ws = workspace(t, { 'a/a.py': def('f'), 'b/b.py': def('g'), 'b/shut.py': def('h') });
  const editor = ws.rawEditor();
  await editor.initialize({
    initializationOptions: { companion: true },
    workspaceFolders: ['a', 'b'].map((name) => ({ name, uri: editor.uri(name) })),
  });
  const agent = await ws.at('b').agent();
  const hand = (file, messages, version) => {
    const diagnostics = messages.map((message) => ({ range: range(0, 4, 5), message }));
    editor.notify('tandem/publishDiagnostics', { uri: editor.uri(file), version, diagnostics });
  };
  const seen = async (path) => {
    await editor.command('tandem.history', { path: ws.path('b') });
    const { diagnostics } = await agent.data('diagnostics', { path });
    return diagnostics.map(({ message }) => message);
  };

  await editor.open('b/b.py', def('g'));
  hand('b/b.py', ['unused'], editor.version);
  hand('b/b.py', ['stale'], editor.version - 1);
  editor.notify('tandem/publishDiagnostics', { uri: editor.uri('b/b.py'), diagnostics: 7 });
  assert.deepEqual(await seen('b.py'), ['unused']);
  await ws.at('b').killDaemon();
  assert.deepEqual(await seen('b.py'), ['unused']);
  await editor.change('b/b.py', { text: def('typed') });
  assert.deepEqual(await seen('b.py'), []);
  hand('b/b.py', Object.keys(Array(500).fill()));
  assert.equal((await seen('b.py')).length, 200);
  await editor.close('b/b.py');
  assert.deepEqual(await seen('b.py'), []);

  hand('b/shut.py', ['closed']);
  assert.deepEqual(await seen('shut.py'), ['closed']);
  hand('b/shut.py', []);
  assert.deepEqual(await seen('shut.py'), []);
});

const C = {
  'sum.h': 'int sum(int a, int b);\nstruct pair { int left; int right; };\n',
  'main.c': '#include "sum.h"\nint main(void) {\n  int n = 1;\n  return sum(n, 2);\n}\n',
};

test('the same diagnostic reaches Neovim and an agent from one unsaved keystroke', async (t) => {
  const ws = workspace(t, C).withServers();
  const [neovim, agent] = [await ws.neovim(), await ws.agent()];
  await neovim.open('main.c');
  await neovim.type('4Gf(lrm');
  const shown = await until('a diagnostic', () => neovim.lua('return vim.diagnostic.get(0)[1]'));
  assert.match(shown.message, /undeclared identifier 'm'/);
  const { diagnostics } = await agent.data('diagnostics', { path: 'main.c', waitMs: 60_000 });
  assert.deepEqual(
    diagnostics.map(({ line, column, message }) => [line, column, message]),
    [[shown.lnum + 1, shown.col, shown.message]],
  );
  assert.equal(ws.read('main.c'), C['main.c']);
});

test('a change to one file brings new diagnostics for the others that are open', async (t) => {
  const ws = workspace(t, C).withServers();
  const editor = await ws.editor();
  await editor.open('main.c', C['main.c']);
  assert.deepEqual(await editor.published('main.c'), []);
  const narrowed = C['sum.h'].replace(', int b', '');
  for (const [change, expected] of [
    [() => ws.write({ 'sum.h': narrowed }), [3]],
    [() => editor.type('sum.h', narrowed, C['sum.h']), []],
    [() => editor.close('sum.h'), [3]],
  ]) {
    await change();
    assert.deepEqual(lines(await editor.published('main.c')), expected, `${change}`);
  }
});

test("a server's error does not flicker while the person types", async (t) => {
  const editor = await workspace(t, C).withServers().editor();
  let text = C['main.c'].replace('(n, 2)', '(m, 2)');
  await editor.open('main.c', text);
  assert.deepEqual(lines(await editor.published('main.c')), [3]);
  for (const line of [4, 5, 6]) {
    text = `\n${text}`;
    await editor.change('main.c', { text });
    assert.deepEqual(lines(await editor.published('main.c')), [line]);
  }
});

test("a running server's completions, hover and places are passed on", async (t) => {
  const text = `#include <stdio.h>
#include "sum.h"
int f(struct pair p) { /*é*/ return p.le; }
int g(void) { return puts(""); }
`;
  const ws = workspace(t, { ...C, 'f.c': text }).withServers();
  const editor = await ws.editor({ capabilities: { general: { positionEncodings: ['utf-8'] } } });
  await editor.open('f.c', text);
  await editor.published('f.c');
  const at = (method, marked) => editor.at(method, 'f.c', text, marked);
  for (const method of ['definition', 'declaration']) {
    const [{ uri }] = await until(method, () => at(method, '^puts'));
    assert.match(uri, /^file:\/\/\/usr\/include\/.*stdio\.h$/);
  }
  assert.match((await until('hover', () => at('hover', '^puts'))).contents.value, /int puts\(/);
  await until('puts', async () =>
    (await at('completion', 'put^s')).items.some(({ textEdit }) => textEdit.newText === 'putchar'),
  );
  const { items } = await editor.about('completion', 'f.c', { position: range(2, 41, 41).start });
  assert.deepEqual(items[0].textEdit, { range: range(2, 39, 41), newText: 'left' });
});
