// What the map tells a stranger.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { def, many, workspace } from '../support/workspace.mjs';

async function mapOf(t, files, args) {
  const agent = await workspace(t, files).agent();
  await agent.data('index');
  return { agent, map: await agent.data('map', args) };
}

const names = (map) => map.keySymbols.map(({ name }) => name);
const methods = (count) =>
  Array.from({ length: count }, (_, i) => `    def step_${i}(self): return ${i}\n`).join('');

const SHOP = {
  'pyproject.toml': `[project]
name = "shop"
description = "Sells things over the counter."
scripts = { till = "shop.front:run" }
`,
  'src/shop/__init__.py': 'from .engine import Engine\n',
  'src/shop/front.py': 'from shop import Engine\ndef run(): Engine()\n',
  'src/shop/engine.py': `class Engine:\n    """Runs a sale. And more."""\n${methods(30)}`,
  'src/shop/idle.py': `class Idle:\n${methods(30)}`,
  'src/shop/text.py': def('trim'),
  'src/shop/made.py': `# Generated. DO NOT EDIT.\nclass Made:\n${methods(60)}`,
  'vendor/lent.py': `class Lent:\n${methods(60)}`,
  'tests/rig.py': `class Rig:\n${methods(60)}`,
  ...many(12, (i) => [
    `src/shop/part${i}.py`,
    `from . import text
from .made import Made
from vendor.lent import Lent
from tests.rig import Rig
from .idle import *
${i % 2 ? 'import shop' : ''}
# Idle, only in a comment.
def part${i}(): return text.trim(Made, Lent, Rig${i % 2 ? ', shop.Engine' : ''})
`,
  ]),
};

test('key symbols are the central ones, not helpers, tests or borrowed code', async (t) => {
  const { agent, map } = await mapOf(t, SHOP);
  assert.deepEqual(names(map).slice(0, 2), ['Engine', 'trim']);
  assert.ok(!names(map).some((name) => ['Made', 'Lent', 'Rig'].includes(name)));
  assert.equal(map.keySymbols.find(({ name }) => name === 'Idle').usedBy, 0);
  const { symbolId, ...engine } = map.keySymbols[0];
  assert.deepEqual(engine, {
    name: 'Engine',
    kind: 'class',
    file: 'src/shop/engine.py',
    line: 1,
    usedBy: 8,
    signature: 'class Engine',
    summary: 'Runs a sale.',
  });
  assert.match(await agent.text('read', { symbolId }), /class Engine/);
  assert.equal(map.about, 'Sells things over the counter.');
  assert.deepEqual(map.entrypoints, ['src/shop/front.py', 'src/shop/__init__.py']);
  assert.deepEqual(names(await agent.data('map', { path: 'tests' })), ['Rig']);
});

test('in C, a typedef or a global variable stands for its struct', async (t) => {
  const { map } = await mapOf(t, {
    'core.h': `struct object { int a; };
typedef struct object obj;
struct state { int b; };
extern struct state server;
struct idle { int c; };
`,
    'a.c': '#include "core.h"\nstatic void f(obj *o, int idle) { server.b = idle; }\n',
  });
  const used = map.keySymbols.filter(({ usedBy }) => usedBy > 0).map(({ name }) => name);
  assert.deepEqual(used.sort(), ['object', 'state']);
});

test('the parts of a partial class are one symbol', async (t) => {
  const { map } = await mapOf(t, {
    'Writer.Async.cs': 'public partial class Writer { void A() {} void B() {} }',
    'Writer.cs': 'public partial class Writer {}',
    'Use.cs': 'class Use { Writer w; }',
  });
  const [{ name, file, usedBy }] = map.keySymbols;
  assert.deepEqual([name, file], ['Writer', 'Writer.cs']);
  assert.ok(usedBy > 0);
});

test('a budget takes detail before it takes items', async (t) => {
  const { agent } = await mapOf(t, SHOP);
  let last = await agent.data('map', { budget: 500 });
  let sawBareSymbols = false;
  for (let budget = 500; budget > 50; budget -= 25) {
    const map = await agent.data('map', { budget });
    const isBare = map.keySymbols.every(({ signature }) => signature === undefined);
    assert.deepEqual(names(map), names(last).slice(0, map.keySymbols.length));
    assert.ok(isBare || map.keySymbols.length === 10);
    sawBareSymbols ||= isBare && map.keySymbols.length > 0;
    last = map;
  }
  assert.ok(sawBareSymbols);
  assert.match(await agent.text('map'), /engine\.py:1 class Engine - Runs a sale\.\n/);
  assert.match(await agent.text('map', { budget: 180 }), /class Engine\n[^]*detail left out/);
});

test('the graph counts the imports that resolve, in any language', async (t) => {
  const { map } = await mapOf(t, {
    'a.ts': 'export const x = 1;\nexport default x;\n',
    'b.ts': 'import { x } from "./a.js";\nimport "left-pad";\n',
    'c.ts': 'import a from "./a";\n',
    'go.mod': 'module example.com/m\n',
    'p/p.go': 'package p\n',
    'm.go': 'package m\nimport "example.com/m/p"\n',
    'src/lib.rs': 'mod r;\nuse crate::r::R;\n',
    'src/r.rs': 'struct R;\n',
    'h.h': '',
    'h.c': '#include "h.h"\n',
  });
  const { hotFiles, ...counts } = map.graph;
  assert.deepEqual(counts, { imports: 6, resolvedImports: 5, exports: 1 });
  assert.deepEqual(hotFiles[0], { path: 'a.ts', imports: 0, importedBy: 2 });
  assert.equal(map.suggestedReads.at(-1).budget, 4800);
});

test('entry points are found in every language, and not in tests or examples', async (t) => {
  const programs = {
    'c/run.c': 'int main(void) { return 0; }\n',
    'cpp/run.cc': 'int main() {}\n',
    'py/run.py': 'x = 1\nif __name__ == "__main__":\n    pass\n',
    'ts/src/tool.ts': '',
    'js/serve.js': '',
    'cmd/tool/tool.go': 'package main\nfunc main() {}\n',
    'rs/begin.rs': 'fn main() {}\n',
    'jv/src/main/java/com/example/Run.java': 'class Run { public static void main(String[] a) {} }',
    'kt/Run.kt': 'fun main() {}\n',
    'cs/Run.cs': 'class Run { static void Main() {} }\n',
    'sw/Run.swift': 'import Foundation\n@main\nstruct Run {}\n',
    'rb/run.rb': 'x = 1\nif __FILE__ == $0\nend\n',
    'public/index.php': '<?php\n',
    'main.lua': '',
    'bin/run': '#!/bin/bash\necho\n',
  };
  const { agent, map } = await mapOf(t, {
    ...programs,
    'ts/package.json': '{"bin": {"tool": "dist/tool.js"}}',
    'js/package.json': '{"scripts": {"start": "node serve.js"}}',
    'gen.go': '//go:build ignore\npackage main\nfunc main() {}\n',
    'Plain.java': 'class Plain { void main() {} }',
    'src/deep/er/index.ts': '',
    'hash.c': 'int hash;\n#ifdef HASH_TEST\nint main() {}\n#endif\n',
    'tests/t.c': 'int main() {}\n',
    'examples/hello/main.go': 'package main\nfunc main() {}\n',
    'scripts/release.c': 'int main() {}\n',
  });
  assert.deepEqual([...map.entrypoints].sort(), Object.keys(programs).sort());
  assert.match(await agent.text('map'), /ts\/src\/tool\.ts \(command tool\)/);
});

test("a README's first prose says what the project is", async (t) => {
  const { map } = await mapOf(t, {
    'README.fr.md': 'Ceci est une traduction du texte.',
    'README.md': `<h1 align="center"><img src="a.png"></h1>

[![build is passing on main](b.svg)](ci) [Read all of our docs](docs)

> Version 2 has been out since May.

**Kite** is a small [parser](https://example.com) for flight
logs of any size at all. It has many options.
`,
  });
  assert.equal(map.about, 'Kite is a small parser for flight logs of any size at all.');
  assert.deepEqual(map.suggestedReads, [{ command: 'read', path: 'README.md' }]);
});

test('folders that only wrap another are passed through', async (t) => {
  const under = 'src/main/java/org/kite';
  const { map } = await mapOf(t, {
    [`${under}/io/A.java`]: 'class A { int a; }',
    [`${under}/io/deep/B.java`]: 'class B {}',
    [`${under}/net/C.java`]: 'class C {}',
    'pom.xml': '',
  });
  assert.deepEqual(map.topDirectories, [
    { path: `${under}/io`, files: 2, symbols: 3 },
    { path: `${under}/net`, files: 1, symbols: 1 },
    { path: '/', files: 1, symbols: 0 },
  ]);
});

test('a large workspace is ranked from a sample, and the reply says so', async (t) => {
  const { agent, map } = await mapOf(t, {
    'core.py': `class Core:\n${methods(5)}`,
    ...many(1500, (i) => [`f${i}.py`, `from core import Core\nCore(${i})\n`]),
  });
  assert.deepEqual([names(map), map.graph.imports, map.graph.sample.files], [['Core'], 1500, 1200]);
  assert.equal(map.graph.resolvedImports, map.graph.sample.imports);
  assert.match(await agent.text('map'), /a sample of 1200 files/);
});

test('a shallow main.c comes before the programs deep in a tree', async (t) => {
  const main = 'int main(void) { return 0; }\n';
  const { map } = await mapOf(t, {
    'init/main.c': 'void start(void) {}\nvoid mount(void) {}\n',
    'fs/main.c': 'void load(void) {}\n',
    'arch/one/boot/main.c': main,
    'arch/one/tools/relocate.c': main,
    'lib/gen_table.c': main,
  });
  assert.deepEqual(map.entrypoints, ['init/main.c', 'fs/main.c', 'arch/one/boot/main.c']);
});

test('a summary loses its subject only before a verb that can stand alone', async (t) => {
  const { map } = await mapOf(t, {
    'a.py': `class Options:
    """Options are the same as elsewhere."""
class Pool:
    """Pool keeps the open files."""
`,
  });
  assert.deepEqual(map.keySymbols.map(({ summary }) => summary).sort(), [
    'Options are the same as elsewhere.',
    'keeps the open files.',
  ]);
});
