// What an editor can ask about a place in a document.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { position, range } from '../support/lsp_client.mjs';
import { workspace } from '../support/workspace.mjs';

const FILES = {
  'shape.ts': 'export interface Shape {\n  area(): number;\n}\n',
  'square.ts': `import { Shape } from './shape';
export class Square implements Shape {
  area() { return 4; }
}
export class Farm { area() { return 9; } }
`,
  'sum.h': 'int sum(int a, int b);\n',
  'sum.c': '#include "sum.h"\nint sum(int a, int b) { return a + b; }\n',
  'main.c': `#include "sum.h"
static int twice(int n) { return sum(n, n); }
int main(void) {
  int n = sum(1, 2);
  n += twice(n);
  return sum(n, 0);
}
`,
  'shop.py': `class Cart:
    def total(self, rate):
        cost = price(rate)
        cost = cost * rate
        return cost

def price(rate):
    return rate

def pay(cart: Cart, other):
    cart.total(price(1))

def guess(other):
    other.total(2)

pay(Cart(), None)
`,
};

async function open(t, files = FILES) {
  const editor = await workspace(t, files).editor();
  const at = (method, file, marked) => editor.at(method, file, files[file], marked);
  const where = ({ uri, range }) => `${uri.split('/').at(-1)}:${range.start.line + 1}`;
  return { editor, at, places: async (...args) => (await at(...args)).map(where) };
}

test('declaration leads to a prototype or an interface, and implementation back', async (t) => {
  const { places } = await open(t);
  assert.deepEqual(await places('declaration', 'main.c', '^sum(1'), ['sum.h:1']);
  assert.deepEqual(await places('definition', 'main.c', '^sum(1'), ['sum.c:2']);
  assert.deepEqual(await places('declaration', 'main.c', '^twice(n)'), ['main.c:2']);
  assert.deepEqual(await places('declaration', 'square.ts', '^area'), ['shape.ts:2']);
  assert.deepEqual(await places('implementation', 'sum.h', '^sum'), ['sum.c:2']);
  assert.deepEqual(await places('implementation', 'shape.ts', '^Shape'), ['square.ts:2']);
  assert.deepEqual(await places('implementation', 'shape.ts', '^area'), ['square.ts:3']);
  assert.deepEqual(await places('implementation', 'shop.py', 'def ^price'), []);
});

test('highlights tell reads, writes and guesses apart, and keep to one scope', async (t) => {
  const { at } = await open(t);
  const shown = async (...args) =>
    (await at('documentHighlight', ...args)).map(
      ({ range, kind }) => `${range.start.line + 1} ${['', 'text', 'read', 'write'][kind]}`,
    );
  assert.deepEqual(await shown('shop.py', 'return ^cost'), [
    '3 write',
    '4 write',
    '4 read',
    '5 read',
  ]);
  assert.deepEqual(await shown('shop.py', 'self, ^rate'), ['2 write', '3 read', '4 read']);
  assert.deepEqual(await shown('shop.py', 'def ^total'), ['2 write', '11 read', '14 text']);
  assert.deepEqual(await shown('main.c', 'sum(^n, 0'), ['4 write', '5 write', '5 read', '6 read']);
  assert.deepEqual(await shown('main.c', '^sum(1'), ['2 read', '4 read', '6 read']);
});

test('the call hierarchy goes both ways, labels guesses, and outlives typing', async (t) => {
  const { editor, at } = await open(t);
  const calls = async (way, item) =>
    (await editor.ask(`callHierarchy/${way}Calls`, { item }))?.map(({ from, to, fromRanges }) => {
      const { name, detail } = from ?? to;
      const lines = fromRanges.map(({ start }) => start.line + 1);
      return `${name}${detail.startsWith('(possible)') ? '?' : ''} ${lines}`;
    });
  const item = async (...args) => (await at('prepareCallHierarchy', ...args))[0];

  const total = await item('shop.py', 'cart.^total');
  assert.deepEqual([total.name, total.selectionRange], ['Cart.total', range(1, 8, 13)]);
  assert.deepEqual(await calls('incoming', total), ['pay 11', 'guess? 14']);
  assert.deepEqual(await calls('incoming', { ...total, data: undefined }), ['pay 11', 'guess? 14']);
  const pay = await item('shop.py', 'def ^pay');
  assert.deepEqual(await calls('outgoing', pay), ['Cart.total 11', 'price 11']);
  assert.deepEqual(await calls('incoming', pay), ['shop.py 16']);
  assert.deepEqual(await calls('outgoing', await item('shop.py', '^guess')), ['Cart.total? 14']);
  assert.deepEqual(await calls('incoming', await item('shop.py', '^Cart')), ['shop.py 16']);
  assert.deepEqual(await at('prepareCallHierarchy', 'shop.py', 'return ^cost'), []);

  assert.deepEqual(await calls('incoming', await item('sum.h', '^sum')), ['twice 2', 'main 4,6']);
  const main = await item('main.c', '^main');
  assert.deepEqual(await calls('outgoing', main), ['sum 4,6', 'twice 5']);
  const [{ to }] = await editor.ask('callHierarchy/outgoingCalls', { item: main });
  assert.equal(to.uri, editor.uri('sum.c'));

  await editor.type('shop.py', FILES['shop.py'], `\n\n${FILES['shop.py']}`);
  assert.deepEqual(await calls('outgoing', total), ['price 5']);
});

const FOLDED = {
  'a.py': `import os
import sys

# Two lines
# of comment.
def f(a,
      b):
    if a:
        text = """
flush left
"""
        return text

    return b
`,
  'a.cc': `namespace n {
/* A
   comment. */
int f()
{
#if A
  for (;;) {
    g();
  }
#else
  g();
#endif
  return 0;
}
}
`,
  'a.md': '# One\ntext\n## Two\ntext\n\n# Three\n',
  'a.json': '{\n  "a": [\n    1\n  ]\n}\n',
};

test('folds cover definitions, blocks, comments, imports and conditionals', async (t) => {
  const ws = workspace(t, FOLDED);
  const folds = async (editor, file) =>
    (await editor.about('foldingRange', file)).map(({ startLine, endLine, kind = '' }) =>
      `${startLine + 1}-${endLine + 1} ${kind}`.trim(),
    );
  const editor = await ws.editor();
  const python = ['1-2 imports', '4-5 comment', '6-14', '8-12', '9-11'];
  assert.deepEqual(await folds(editor, 'a.py'), python);
  const cpp = ['1-14', '2-3 comment', '4-13', '5-13', '6-9', '7-8', '10-11'];
  assert.deepEqual(await folds(editor, 'a.cc'), cpp);
  assert.deepEqual(await folds(editor, 'a.md'), ['1-4', '3-4']);
  assert.deepEqual(await folds(editor, 'a.json'), ['1-4', '2-3']);
  const capabilities = { textDocument: { foldingRange: { rangeLimit: 2 } } };
  assert.deepEqual(await folds(await ws.editor({ capabilities }), 'a.py'), ['6-14', '8-12']);
});

test('a selection grows from the name at the cursor to the whole text', async (t) => {
  const text = 'x = f(one + 2)  # a note\n';
  const files = {
    'a.py': text,
    'empty.py': '',
    'deep.py': `${'('.repeat(500)}a${')'.repeat(500)}`,
  };
  const { editor } = await open(t, files);
  const grow = async (file, ...columns) => {
    const positions = columns.map((column) => position(0, column));
    return (await editor.about('selectionRange', file, { positions })).map((selection) => {
      const pieces = [];
      for (let each = selection; each; each = each.parent) {
        const { start, end } = each.range;
        pieces.push(files[file].slice(start.character, end.line ? undefined : end.character));
      }
      return pieces;
    });
  };
  assert.deepEqual(await grow('a.py', 9, 21), [
    ['one', 'one + 2', '(one + 2)', 'f(one + 2)', 'x = f(one + 2)', text],
    ['note', '# a note', text],
  ]);
  assert.deepEqual(await grow('empty.py', 5), [['']]);
  const [deep] = await grow('deep.py', 500);
  assert.deepEqual([deep[0], deep.at(-1), deep.length], ['a', files['deep.py'], 64]);
});

test('where there is no name or no language, every answer is empty', async (t) => {
  const { editor } = await open(t, {
    ...FILES,
    'a.txt': 'words',
    'a.md': '# A\n',
    'a.yml': 'a: 1',
  });
  for (const file of ['shop.py', 'a.txt', 'a.md', 'a.yml', 'missing.py', '../outside.py']) {
    const params = { position: position(999, 0), positions: [position(999, 0)] };
    for (const method of ['declaration', 'implementation', 'prepareCallHierarchy']) {
      assert.deepEqual((await editor.about(method, file, params)) ?? [], [], `${method} ${file}`);
    }
    for (const method of ['documentHighlight', 'completion', 'selectionRange', 'foldingRange']) {
      await assert.doesNotReject(editor.about(method, file, params));
    }
  }
  for (const method of ['callHierarchy/incomingCalls', 'textDocument/selectionRange']) {
    const textDocument = { uri: editor.uri('shop.py') };
    assert.equal((await editor.request(method, { textDocument })).error.code, -32602);
  }
});
