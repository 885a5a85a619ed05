// Completion from the index.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { range } from '../support/lsp_client.mjs';
import { def, workspace } from '../support/workspace.mjs';

/** Types `marked` into `file`, and completes at its `^`. */
async function completer(t, files) {
  const ws = workspace(t, files);
  ws.json(['index']);
  const editor = await ws.editor();
  return async (file, marked, params) => {
    const text = marked.replace('^', '');
    await editor.open(file, text);
    const list = await editor.at('completion', file, text, marked, params);
    await editor.close(file);
    return { ...list, labels: list.items.map(({ label }) => label) };
  };
}

const LIBRARY = {
  'pets.py': `class Pet:
    def feed(self):
        """Fills the bowl."""
class Cat(Pet):
    def __init__(self):
        self.lives = 9
    def purr(self): ...
class Dog:
    def fetch(self): ...
def count_pets(): ...
`,
  'pets.ts': 'export class Cat { lives = 9; purr() {} }\nexport function countScript() {}\n',
  'pets.h': 'namespace zoo {\nstruct Cat { int lives; void purr(); };\nint count();\n}\n',
  'go.mod': 'module zoo\n',
  'pets/cat.go': 'package pets\ntype Cat struct { Lives int }\n',
  'pets/purr.go': 'package pets\nfunc (c *Cat) Purr() {}\nfunc Count() int { return 0 }\n',
  'Cat.cs': 'class Cat { public int lives; public void purr() {} }\n',
  'cat.php': '<?php\nclass Cat { public $lives; function purr() {} }\n',
  'cat.rb': 'class Cat\n  def purr; end\nend\n',
  'cat.swift': 'struct Cat { var lives = 9\n  func purr() {} }\n',
  'cat.lua': 'local M = {}\nfunction M.purr() end\nreturn M\n',
  'Cat.java': 'class Cat { int lives; void purr() {} }\n',
};

test("after a dot come the receiver's members, inherited ones too", async (t) => {
  const complete = await completer(t, LIBRARY);
  const go = 'package main\nimport "zoo/pets"\nfunc f(cat *pets.Cat) {\n';
  for (const [file, marked, expected] of [
    ['a.py', 'from pets import Cat\nCat().^\n', 'feed lives purr'],
    ['a.py', 'from pets import Cat\ndef f(cat: Cat):\n    cat.f^\n', 'feed'],
    ['a.py', 'import pets\npets.^\n', 'Cat Dog Pet count_pets'],
    ['a.ts', "import { Cat } from './pets';\nfunction f(cat: Cat) {\n  cat.^\n}\n", 'lives purr'],
    ['a.cc', '#include "pets.h"\nvoid f(zoo::Cat* cat) {\n  cat->^\n}\n', 'lives purr'],
    ['a.cc', '#include "pets.h"\nvoid f() {\n  zoo::^\n}\n', 'Cat count'],
    ['a.go', `${go}\tcat.^\n}\n`, 'Lives Purr'],
    ['a.go', `${go}\tpets.^\n}\n`, 'Cat Count'],
    ['A.java', 'class A { void f(Cat cat) {\n  cat.^\n} }\n', 'lives purr'],
    ['A.cs', 'class A { void f(Cat cat) {\n  cat.^\n} }\n', 'lives purr'],
    ['a.kt', 'class C(val n: Int) { fun go() {} }\nfun f(c: C) {\n  c.^\n}\n', 'go n'],
    ['a.swift', 'func f(cat: Cat) {\n  cat.^\n}\n', 'lives purr'],
    ['a.php', '<?php\nfunction f(Cat $cat) {\n  $cat->^\n}\n', 'lives purr'],
    ['a.rb', 'Cat.new.^\n', 'purr'],
    ['a.lua', 'local cat = require("cat")\ncat.^\n', 'purr'],
    ['a.rs', 'struct C { n: u8 }\nimpl C { fn go(&self) {} }\nfn f(c: C) {\n  c.^\n}\n', 'go n'],
  ]) {
    assert.equal((await complete(file, marked)).labels.join(' '), expected, marked);
  }
  const [feed] = (await complete('a.py', 'from pets import Cat\nCat().fe^ed\n')).items;
  assert.deepEqual([feed.kind, feed.documentation], [2, 'Fills the bowl.']);
  assert.deepEqual(feed.textEdit, { range: range(1, 6, 8), newText: 'feed' });
});

test("a bare name is a local, the file's or the workspace's, in that order", async (t) => {
  const complete = await completer(t, LIBRARY);
  const { labels, isIncomplete } = await complete(
    'a.py',
    'def counter(): ...\ndef f(count):\n    return cou^\n',
  );
  assert.deepEqual([labels, isIncomplete], [['count', 'counter', 'count_pets'], false]);
  const unknown = await complete('a.py', 'def f(pet):\n    pet.fe^\n');
  assert.deepEqual(unknown.labels, ['feed', 'fetch']);
});

test('nothing is offered in a comment, a string or a number, or after a mere `>`', async (t) => {
  const complete = await completer(t, LIBRARY);
  for (const marked of ['# cou^\n', 'x = "cou^"\n', 'x = 1^\n']) {
    assert.deepEqual((await complete('a.py', marked)).labels, [], marked);
  }
  const context = { triggerKind: 2, triggerCharacter: '>' };
  assert.deepEqual((await complete('a.py', 'x = 1\nx >^\n', { context })).labels, []);
});

test('a long list is cut, and marked as incomplete', async (t) => {
  const many = Array.from({ length: 300 }, (_, i) => def(`item_${i}`)).join('');
  const complete = await completer(t, { 'many.py': many });
  for (const marked of ['item^\n', `${many}item^\n`]) {
    const { labels, isIncomplete } = await complete('a.py', marked);
    assert.ok(isIncomplete && labels.length >= 100 && labels.length <= 200, `${labels.length}`);
  }
  assert.equal((await complete('a.py', 'item_299^\n')).labels[0], 'item_299');
});
