// clangd, pyright and both kinds of TypeScript server. full/ has gopls and rust-analyzer.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';

import { replacing } from '../support/agent.mjs';
import { checkout } from '../support/home.mjs';
import { serverCases } from '../support/server_cases.mjs';
import { until } from '../support/wait.mjs';
import { many, repository, workspace } from '../support/workspace.mjs';

const packages = path.join(checkout, 'tests/node_modules');

serverCases('clangd', {
  server: 'clangd',
  files: {
    'shape.h': '#pragma once\nstatic inline int area(int width) {\n  return width * width;\n}\n',
    'main.c': '#include "shape.h"\nint main(void) {\n  return area(2);\n}\n',
  },
  library: 'shape.h',
  firstLine: '#pragma once',
  caller: 'main.c',
  callLine: 3,
  breakBody: ['width * width', 'width * height'],
  brokenLine: 3,
  addParameter: ['int width)', 'int width, int depth)'],
});

const python = {
  server: 'pyright',
  files: {
    'shape.py': 'def area(width: int) -> int:\n    return width * width\n',
    'main.py': 'from shape import area\n\n\ndef main():\n    return area(2)\n',
  },
  library: 'shape.py',
  firstLine: 'def area',
  caller: 'main.py',
  callLine: 5,
  breakBody: ['width * width', 'width * height'],
  brokenLine: 2,
  addParameter: ['width: int', 'width: int, depth: int'],
};
serverCases('pyright', python);

const typescript = {
  server: 'typescript',
  files: {
    'tsconfig.json': '{"compilerOptions": {"strict": true, "lib": ["es5"], "types": []}}',
    'shape.ts': 'export function area(width: number): number {\n  return width * width;\n}\n',
    'main.ts': "import { area } from './shape';\nexport function main() {\n  return area(2);\n}\n",
  },
  library: 'shape.ts',
  firstLine: 'export function area',
  caller: 'main.ts',
  callLine: 3,
  breakBody: ['width * width', 'width * height'],
  brokenLine: 2,
  addParameter: ['width: number', 'width: number, depth: number'],
};
serverCases('typescript-language-server', typescript);
serverCases('TypeScript 7', {
  ...typescript,
  prepare(ws) {
    const { env } = ws.home;
    const others = env.PATH.split(':').filter((folder) => !folder.startsWith(packages));
    env.PATH = [path.join(packages, 'typescript-7/bin'), ...others].join(':');
  },
});

test('clangd sees a header change that keeps its size and its second', async (t) => {
  const ws = workspace(t, { 'a.h': 'int one;\n', 'a.cc': '#include "a.h"\nint two = one;\n' });
  const agent = await ws.withServers().agent();
  for (const name of ['one', 'uno', 'one', 'een']) {
    ws.write({ 'a.h': `int ${name};\n` });
    const { total } = await agent.data('diagnostics', { path: 'a.cc', waitMs: 50_000 });
    assert.equal(total, name === 'one' ? 0 : 1, name);
  }
});

test('clangd checks and renames in files whose extensions are in capitals', async (t) => {
  const ws = workspace(t, {
    'UTIL.H': 'int add(int a);\n',
    'UTIL.C': '#include "UTIL.H"\nint add(int a) { return a; }\n',
    'MAIN.CPP': '#include "UTIL.H"\nint main() { return add(1); }\n',
    'BAD.CPP': 'int bad() { return nope; }\n',
  });
  const agent = await ws.withServers().agent();
  assert.equal((await agent.data('diagnostics', { path: 'BAD.CPP', waitMs: 50_000 })).total, 1);
  await agent.data('rename', { symbol: 'add', newName: 'plus' });
  for (const file of ['UTIL.H', 'UTIL.C', 'MAIN.CPP']) assert.match(ws.read(file), /plus\(/);
});

test('deleting or moving a file reports the imports that it broke', async (t) => {
  const agent = await workspace(t, python.files).withServers().agent();
  await agent.data('diagnostics', { path: 'main.py', waitMs: 50_000 });
  for (const section of [{ delete: true }, { moveTo: 'figure.py' }]) {
    const { diagnostics } = await agent.data('apply_diff', {
      filePath: 'shape.py',
      diffs: [section],
    });
    assert.deepEqual(
      diagnostics.introduced.map(({ file, line }) => [file, line]),
      [['main.py', 1]],
    );
    assert.equal((await agent.data('undo')).diagnostics.resolved, 1);
  }
});

test('the reply shows a new problem as text, and not an old one beside it', async (t) => {
  const agent = await workspace(t, { 'a.py': 'print(old)\nprint(1)\n' }).withServers().agent();
  const diffs = [{ search: 'print(1)', replace: 'print(old, "é😀", new)' }];
  const text = await agent.text('apply_diff', { filePath: 'a.py', diffs });
  assert.deepEqual(text.split('\n').slice(2), [
    '2 new problems in 1 file, checked by pyright:',
    'a.py:2:7 error: "old" is not defined',
    'a.py:2:19 error: "new" is not defined',
  ]);
});

test('a server settles the references that we could only guess at', async (t) => {
  const agent = await workspace(t, {
    'pets.py': 'class Cat:\n    def speak(self): ...\nclass Dog:\n    def speak(self): ...\n',
    'use.py':
      'from pets import Cat, Dog\ndef same(thing): return thing\n' +
      'same(Cat()).speak()\nsame(Dog()).speak()\n' +
      'def anyone(pet):\n    pet.speak()\n',
  })
    .withServers()
    .agent();
  const uses = async () => {
    const { matches } = await agent.data('symbols', { symbol: 'Cat.speak', kind: 'reference' });
    return matches.map(({ line, confidence, source }) => `${line} ${confidence} ${source}`);
  };
  assert.deepEqual(await uses(), ['3 low ast', '4 low ast', '6 low ast']);
  await agent.data('diagnostics', { path: 'use.py', waitMs: 50_000 });
  await until('the server to answer in time', async () => (await uses()).length === 2);
  assert.deepEqual(await uses(), ['3 high server', '6 low ast']);
});

test('the workspace has changed files checked afresh, and all has every file checked', async (t) => {
  const ws = repository(t, { 'old.py': 'print(gone)\n', 'new.py': '', 'notes.txt': '' });
  ws.withServers().write({ 'new.py': 'print(missing)\n' });
  const agent = await ws.agent();
  const ask = async (args) => {
    const { diagnostics, checked } = await agent.data('diagnostics', { waitMs: 50_000, ...args });
    return [diagnostics.map(({ file }) => file), checked.map(({ status }) => status)];
  };
  assert.deepEqual(await ask(), [['new.py'], ['final', 'syntax-only']]);
  const everything = [
    ['new.py', 'old.py'],
    ['final', 'final'],
  ];
  assert.deepEqual(await ask({ all: true }), everything);
  assert.deepEqual(await ask(), everything);
});

test('--fail-on gives the exit status, and the findings go to standard output', (t) => {
  const ws = workspace(t, { 'a.py': 'print(gone)\n', 'b.py': '1 == 2\n' }).withServers();
  const run = (severity) => ws.run(['diagnostics', '--all', '--fail-on', severity]);
  assert.equal(run('error').status, 1);
  assert.match(run('error').stdout, /^a\.py:1:7 error/);
  ws.write({ 'a.py': '' });
  assert.deepEqual([run('error').status, run('warning').status], [0, 1]);
});

test('each project of a monorepo has a pyright of its own, shared by all clients', async (t) => {
  const ws = workspace(t, {
    'lax/pyrightconfig.json': '{"reportUndefinedVariable": false}',
    'lax/a.py': 'print(gone)\n',
    'strict/pyproject.toml': '',
    'strict/a.py': 'print(gone)\n',
  }).withServers();
  const [one, other] = [await ws.agent(), await ws.agent()];
  const files = async (agent) =>
    (await agent.data('diagnostics', { all: true })).diagnostics.map(({ file }) => file);
  assert.deepEqual(await files(one), ['strict/a.py']);
  const { languageServers } = await one.data('workspace');
  assert.deepEqual(
    languageServers.map(({ folder, state }) => `${folder} ${state}`),
    ['lax running', 'strict running'],
  );
  assert.deepEqual(await files(other), ['strict/a.py']);
  assert.deepEqual((await other.data('workspace')).languageServers, languageServers);

  ws.write({ 'lax/pyrightconfig.json': '{}' });
  assert.deepEqual(await files(one), ['lax/a.py', 'strict/a.py']);
});

test("the project's own TypeScript runs only while the project is trusted", async (t) => {
  const ws = workspace(t, typescript.files).withServers();
  const real = path.join(packages, 'typescript');
  ws.write({
    'node_modules/typescript/package.json': fs.readFileSync(path.join(real, 'package.json')),
    'node_modules/typescript/lib/tsserver.js':
      `require('fs').writeFileSync(${JSON.stringify(ws.path('ran'))}, '');\n` +
      `require(${JSON.stringify(path.join(real, 'lib/tsserver.js'))});\n`,
  });
  const agent = await ws.agent();
  const ranOwn = async () => {
    fs.rmSync(ws.path('ran'), { force: true });
    const { checked } = await agent.data('diagnostics', { path: 'main.ts', waitMs: 50_000 });
    assert.equal(checked[0].status, 'final');
    return fs.existsSync(ws.path('ran'));
  };
  assert.equal(await ranOwn(), false);
  ws.json(['trust', '--yes']);
  assert.equal(await ranOwn(), true);
  ws.write({ '.tandem.toml': '# changed\n' });
  assert.equal(await ranOwn(), false);
});

const placesOf = ({ introduced }) => introduced.map(({ file, line }) => `${file}:${line}`);

test('a change in one project is seen by the server of another that uses it', async (t) => {
  const agent = await workspace(t, {
    'lib/pyproject.toml': '',
    'lib/shape.py': python.files['shape.py'],
    'app/pyproject.toml': '[tool.pyright]\nextraPaths = ["../lib"]\n',
    'app/main.py': python.files['main.py'],
  })
    .withServers()
    .agent();
  const { diagnostics } = await agent.edit('lib/shape.py', ...python.addParameter);
  assert.deepEqual(placesOf(diagnostics), ['app/main.py:5']);
});

test("no limit on clangd's errors hides a new one or uncovers an old one", async (t) => {
  const lines = Array.from({ length: 25 }, (_, i) => `int v${i} = u${i}_;\n`);
  const files = { 'a.c': lines.join(''), 'compile_flags.txt': '-std=c11\n' };
  const agent = await workspace(t, files).withServers().agent();
  const mended = (await agent.edit('a.c', 'u0_', '0')).diagnostics;
  assert.deepEqual([mended.introduced, mended.resolved], [[], 1]);
  assert.deepEqual(placesOf((await agent.edit('a.c', 'u24_', 'zzzzzzzz')).diagnostics), ['a.c:25']);
});

test('the headers of a C project are C, and what it includes is checked through it', async (t) => {
  const agent = await workspace(t, {
    'a.h': 'struct node { int class; int new; };\n',
    'a.inc': 'int twice(int n);\n',
    'a.c': '#include "a.inc"\nint four(void) { return twice(2); }\n',
  })
    .withServers()
    .agent();
  assert.equal((await agent.data('diagnostics', { path: 'a.h', waitMs: 50_000 })).total, 0);
  const { diagnostics } = await agent.edit('a.inc', 'int n', 'int n, int m');
  assert.deepEqual(placesOf(diagnostics), ['a.c:2']);
});

test('dependents that an edit leaves unchecked are counted, and checked next', async (t) => {
  const user = (i) => [`use${i}.py`, 'from lib import get\nprint(get() + 1)\n'];
  const ws = repository(t, { 'lib.py': 'def get():\n    return 1\n', ...many(10, user) });
  const agent = await ws.withServers().agent();
  const { data, warnings } = await agent.envelope('apply_diff', replacing('lib.py', '1', '"1"'));
  assert.equal(data.diagnostics.introduced.length, 8);
  assert.match(warnings.join(), /2 more files that may use what changed/);
  assert.equal((await agent.data('diagnostics', { waitMs: 50_000 })).total, 10);
});

test('an old problem whose wording changes is not new', async (t) => {
  const text = 'const o = { a: 1 };\nexport const z = o.zz;\n';
  const agent = await workspace(t, { 'a.ts': text }).withServers().agent();
  const { diagnostics } = await agent.edit('a.ts', 'a: 1', 'a: 1, b: 2');
  assert.deepEqual(
    [diagnostics.status, diagnostics.introduced, diagnostics.resolved],
    ['final', [], 0],
  );
});
