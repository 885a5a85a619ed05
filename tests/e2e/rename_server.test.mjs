// Renaming by real language servers, and what is done about one that misbehaves.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';

import { range } from '../support/lsp_client.mjs';
import { def, repository } from '../support/workspace.mjs';

const rename = (ws, symbol, name) => ws.json(['rename', '--symbol', symbol, '--new-name', name]);
const places = ({ unresolved }) => unresolved.map(({ file, line }) => `${file}:${line}`);

// Each has a use that takes a type checker to find, after a character of two UTF-16 units.
for (const [server, symbol, files] of [
  [
    'pyright',
    'Cat.speak',
    (name) => ({
      'a.py': `class Cat:\n    def ${name}(self): ...\n`,
      'b.py': `import copy\nfrom a import Cat\n"😀"; copy.copy(Cat()).${name}()\n`,
    }),
  ],
  [
    'TypeScript',
    'Cat.speak',
    (name) => ({
      'tsconfig.json': '{"compilerOptions": {"lib": ["es2022", "dom"]}}',
      'a.ts': `export class Cat { ${name}() {} }\n`,
      'b.ts': `import { Cat } from './a';\n'😀'; structuredClone(new Cat()).${name}();\n`,
    }),
  ],
  [
    'clangd',
    'Cat::speak',
    (name) => ({
      'a.h': `struct Cat { void ${name}(); };\nstruct Dog { void speak(); };\n`,
      'a.cc': `#include "a.h"\nvoid Cat::${name}() {}\n`,
      'b.cc': `#include "a.h"\nvoid f(decltype(Cat())* c) { /*😀*/ c->${name}(); Dog().speak(); }\n`,
    }),
  ],
]) {
  test(`${server} renames across files, in one transaction`, (t) => {
    const ws = repository(t, files('speak')).withServers();
    const { data } = rename(ws, symbol, 'talk');
    assert.equal(data.source, 'server');
    for (const [file, text] of Object.entries(files('talk'))) assert.equal(ws.read(file), text);
    assert.deepEqual(data.unresolved, []);
    ws.json(['undo']);
    assert.equal(ws.git('status', '--porcelain'), '');
  });
}

test('a possible use that the server left is listed', (t) => {
  const ws = repository(t, {
    'a.py': 'class Cat:\n    def speak(self): ...\ndef f(x):\n    x.speak()\n',
  }).withServers();
  const { data } = rename(ws, 'speak', 'talk');
  assert.deepEqual([data.source, places(data)], ['server', ['a.py:4']]);
});

test('the index renames what clangd cannot', (t) => {
  const ws = repository(t, { 'a.cc': 'namespace in { int x; }\nint y = in::x;\n' }).withServers();
  const { data, warnings } = rename(ws, 'in', 'out');
  assert.equal(ws.read('a.cc'), 'namespace out { int x; }\nint y = out::x;\n');
  assert.equal(data.source, 'ast');
  assert.match(warnings.join(), /not by clangd/);
});

const SOURCE = `${def('load')}load()\n`;
const edit = (line, from, to) => ({ range: range(line, from, to), newText: 'read' });
const changing = (edits, uri = 'ROOT/a.py') => ({ result: { changes: { [uri]: edits } } });

function answering(t, answer) {
  const script = fileURLToPath(new URL('../support/renaming_server.mjs', import.meta.url));
  const command = JSON.stringify([process.execPath, script, JSON.stringify(answer)]);
  return repository(t, { 'a.py': SOURCE }).withServers(
    `[languageServers.pyright]\ncommand = ${command}\n`,
  );
}

test('a proven use that the server left is listed', (t) => {
  const { data } = rename(answering(t, changing([edit(0, 4, 8)])), 'load', 'read');
  assert.deepEqual([data.source, places(data)], ['server', ['a.py:3']]);
});

for (const [fault, answer] of Object.entries({
  dies: null,
  'finds nothing': { result: null },
  'sends nonsense': changing(7),
  'edits other text': changing([edit(0, 0, 3)]),
  'edits past the end': changing([edit(9, 0, 4)]),
  'edits one place twice': changing([edit(0, 4, 8), edit(0, 0, 8)]),
})) {
  test(`the index renames, and says so, if the server ${fault}`, (t) => {
    const ws = answering(t, answer);
    const { data, warnings } = rename(ws, 'load', 'read');
    assert.deepEqual([data.source, ws.read('a.py')], ['ast', SOURCE.replaceAll('load', 'read')]);
    assert.match(warnings.join(), /renamed by the index, not by pyright/);
  });
}

for (const [fault, code, message, answer] of [
  ['refuses', 'CONFLICT', /would shadow/, { error: { code: -32803, message: 'would shadow' } }],
  [
    'edits outside the root',
    'PATH_OUTSIDE_ROOT',
    /would also edit/,
    changing([edit(0, 4, 8)], 'ROOT/../other.py'),
  ],
  [
    'moves a file',
    'UNSUPPORTED_FORMAT',
    /moveTo/,
    { result: { documentChanges: [{ kind: 'rename', oldUri: 'ROOT/a.py', newUri: 'ROOT/b.py' }] } },
  ],
]) {
  test(`nothing changes if the server ${fault}`, async (t) => {
    const ws = answering(t, answer);
    const agent = await ws.agent();
    assert.match(await agent.refused(code, 'rename', { symbol: 'load', newName: 'read' }), message);
    assert.equal(ws.git('status', '--porcelain'), '');
  });
}
