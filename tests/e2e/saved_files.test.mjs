// Files as people save them give what clean ones give, or a message that names the cause.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';

import { SAVED_FORMS, savedAs } from '../support/saved_forms.mjs';
import { machine } from '../support/setup.mjs';
import { def, repository, workspace } from '../support/workspace.mjs';

const NFD = (text) => text.normalize('NFD');
const IGNORE_FILES = ['.aiignore', '.tandemignore', '.codeboneignore'];

// Each defines `greet` on its second line, and uses it once.
const SOURCES = {
  'a.c':
    '// Café.\nstatic int greet(int n) { return n; }\n#define TWICE(n) \\\n  (2 * n)\nint main(void) {\n  return greet(1);\n}\n',
  'a.cc':
    '// Café.\nstatic int greet() { return 1; }\nstruct Box {\n  int size() { return greet(); }\n};\n',
  'A.cs':
    'class A { // Café.\n  static int greet() => 1;\n#if DEBUG\n  int Run() => greet();\n#endif\n}\n',
  'A.java':
    'class A { // Café.\n  static int greet() { return 1; }\n  int run() { return greet(); }\n}\n',
  'a.go':
    'package a // Café.\nfunc greet() int { return 1 }\nconst (\n\tLow = iota\n)\nfunc Run() int { return greet() }\n',
  'k/a.kt': '// Café.\nprivate fun greet() = 1\nfun run() = greet()\n',
  'a.lua': '-- Café.\nlocal function greet() return 1 end\nreturn greet()\n',
  'a.php': '<?php // Café.\nfunction greet() { return <<<END\n  a\n  END;\n}\ngreet();\n',
  'a.py':
    '# Café.\ndef greet(a, \\\n          b):\n    """Says "thé".\n\n    Twice."""\ngreet(1, 2)\n',
  'a.rb': '# Café.\ndef greet\n  <<~END\n    def no\n  END\nend\ngreet\n',
  'a.rs': '/// Café.\nfn greet() {}\npub fn run() { greet() }\n',
  'a.swift': '/// Café.\nfunc greet() {}\nfunc run() { greet() }\n',
  'src/a.ts': '/** Café. */\nexport function greet() {}\ngreet();\n',
  'bin/run': '#!/bin/sh\ngreet() { echo café; }\ngreet\n',
};
const PROJECT = {
  ...SOURCES,
  'README.md': '# Café\n\nThe café greets its guests.\n\nMenu\n----\n',
  'a.yaml': 'café:\n  size: 1\n',
  'a.toml': '[menu]\nname = "café"\n',
  'broken.py': 'name = "café"\nx = (\n',
  'go.mod': 'module example.com/cafe\n',
  'package.json': '{\n  "description": "Café",\n  "scripts": { "test": "jest" }\n}\n',
  'tsconfig.json': '{ "compilerOptions": { "paths": { "@café/*": ["./src/*"] } } }\n',
  'a.test.ts': 'import { greet as hello } from "@café/a";\ntest("it", () => hello());\n',
};

async function repliesAbout(t, files) {
  const ws = workspace(t, files);
  const agent = await ws.agent();
  await agent.data('index');
  const replies = [];
  for (const [tool, args] of [
    ['workspace'],
    ['map'],
    ['skeleton', { path: '.' }],
    ['symbols', { query: 'greet' }],
    ['grep', { pattern: 'afé\\W*$' }],
    ['impact', { path: 'src/a.ts' }],
    ['diagnostics', { all: true }],
    ...['README.md', 'a.yaml', 'a.toml'].map((path) => ['skeleton', { path }]),
    ...Object.keys(SOURCES).flatMap((path) => [
      ['read', { symbol: 'greet', path }],
      ['hover', { symbol: 'greet', path }],
    ]),
  ]) {
    replies.push((await agent.text(tool, { ...args, budget: 1e5 })).replaceAll(ws.root, ''));
  }
  return replies;
}

test('a project in every language gets the same replies, however it was saved', async (t) => {
  const clean = await repliesAbout(t, PROJECT);
  for (const fact of ['Project: example.com/cafe', 'npm test -- a.test.ts', 'broken.py:2:']) {
    assert.ok(clean.join().includes(fact), fact);
  }
  for (const [form, save] of Object.entries(SAVED_FORMS)) {
    await t.test(form, async (t) =>
      assert.deepEqual(await repliesAbout(t, savedAs(save, PROJECT)), clean),
    );
  }
});

for (const [spacing, save] of Object.entries({
  'trailing blanks': (text) => text.replace(/(?<!\\|END)\n/g, ' \t\n'),
  'tabs for spaces': (text) => text.replace(/ +/g, '\t'),
  'doubled spaces': (text) => text.replaceAll(' ', '  '),
  'no final newline': (text) => text.trimEnd(),
  'mixed line endings': (text) => text.replace(/\n(.*\n)/g, '\r\n$1'),
})) {
  test(`source with ${spacing} has the same definitions and uses`, async (t) => {
    const agent = await workspace(t, savedAs(save, SOURCES)).agent();
    const files = Object.keys(SOURCES).sort();
    assert.deepEqual(await agent.definitions('greet'), files.map((file) => `${file}:2`).sort());
    const { matches } = await agent.data('symbols', { query: 'greet', kind: 'reference' });
    assert.deepEqual(matches.map(({ file }) => file).sort(), files);
  });
}

test('a no-break space parts names, and is named where it is a mistake', async (t) => {
  const valid = {
    'src/a.ts': SOURCES['src/a.ts'].replace('\ngreet', '\n greet'),
    'A.cs': SOURCES['A.cs'],
  };
  const files = { ...valid, 'a.py': 'x = 1\n', 'a.go': 'package a\nfunc f() {}\n' };
  const save = (text) => text.replace(/ (?=greet|f\(|1\n)/g, '\u00a0');
  const agent = await workspace(t, savedAs(save, files)).agent();
  assert.deepEqual(await agent.definitions('greet'), ['A.cs:2', 'src/a.ts:2']);
  assert.equal((await agent.data('symbols', { query: 'greet', kind: 'reference' })).total, 2);
  const { diagnostics } = await agent.data('diagnostics', { all: true });
  assert.deepEqual(
    diagnostics.map(({ file, message }) => [file, message.endsWith('has a no-break space')]),
    [
      ['a.go', true],
      ['a.py', true],
    ],
  );
});

for (const [form, save] of Object.entries(SAVED_FORMS)) {
  const text = 'def greet():\n    return "café"\n';
  const edited = text.replace('café', 'thé');

  test(`a file with ${form} keeps it through an edit and its undo`, async (t) => {
    const ws = workspace(t, { 'a.py': save(text) });
    const agent = await ws.agent();
    await (await ws.editor()).open('a.py', text);
    await agent.edit('a.py', 'café', 'thé');
    assert.deepEqual(ws.bytes('a.py'), save(edited));
    await agent.data('undo');
    assert.deepEqual(ws.bytes('a.py'), save(text));
  });

  test(`a patch with ${form} applies to a clean file, and to one saved alike`, (t) => {
    const ws = workspace(t);
    const patch =
      '--- a/é 1.py\n+++ b/é 1.py\n@@ -2 +2 @@\n-    return "café"\n+    return "thé"\n';
    for (const saveFile of [Buffer.from, save]) {
      ws.write({ 'é 1.py': saveFile(text) });
      ws.json(['apply-diff', '--patch', '-'], { input: save(patch) });
      assert.deepEqual(ws.bytes('é 1.py'), saveFile(edited));
    }
  });

  test(`ignore files and settings with ${form} hold`, async (t) => {
    const rules = {
      ...Object.fromEntries(IGNORE_FILES.map((name, i) => [name, `é ${i}.py\n# Café\n.*\n`])),
      '.gitignore': 'built.py\n',
      '.tandem.toml': '[index]\nignore = ["é 3.py"]\n',
    };
    const files = ['kept.py', 'built.py', ...[0, 1, 2, 3, 4].map((i) => `é ${i}.py`)];
    const ws = repository(t).write(savedAs(save, rules));
    for (const file of files) ws.write({ [file]: '' });
    const settings = 'index.ignore = ["é 4.py"]\nlanguageServers.enabled = false\n';
    ws.at(ws.home.path).write({ '.config/tandem/config.toml': save(settings) });
    const agent = await ws.agent();
    assert.deepEqual(await agent.files(), ['kept.py']);
    await agent.refused('PERMISSION_DENIED', 'read', { path: 'é 0.py' });

    fs.rmSync(ws.path('.tandem.toml'));
    ws.write({ '.codebonerc.json': save('{\n  "exclude": ["é 3.py", "kept.py"]\n}\n') });
    assert.deepEqual(await agent.files(), []);
  });

  test(`clients' configs with ${form} gain what clean ones do, and keep it`, (t) => {
    const configs = {
      '.vscode/mcp.json': '{\n  // Café\n  "servers" :\t{ }\n}\n',
      '.codex/config.toml': '  name\t=  "café" \n',
    };
    const inherited = '[[language]]\nname = "c"\nlanguage-servers = ["café"]\n';
    const m = machine(t, { files: configs });
    m.setup('vscode', 'codex');
    const clean = Object.keys(configs).map((file) => [file, m.project.read(file)]);
    m.setup('vscode', 'codex', '--revert');

    m.project.write(savedAs(save, configs));
    m.home.write({ '.config/helix/languages.toml': save(inherited) });
    const before = m.contents();
    m.setup('vscode', 'codex', 'helix');
    for (const [file, text] of clean) assert.deepEqual(m.project.bytes(file), save(text));
    assert.match(m.project.read('.helix/languages.toml'), /\["café", "tandem"\]/);
    m.setup('vscode', 'codex', 'helix', '--revert');
    assert.deepEqual(m.contents(), before);
  });
}

test("git's patch of files in several encodings applies, and says how to pass it", (t) => {
  const texts = (word) => ({
    'utf8.txt': `${word}\n`,
    ...Object.fromEntries(
      ['Latin-1', 'CRLF', 'a BOM'].map((form) => [form, SAVED_FORMS[form](`${word}\né\n`)]),
    ),
  });
  const ws = repository(t, texts('café')).write(texts('thé')).commit();
  ws.git('show', `--output=${ws.path('../patch')}`);
  ws.git('checkout', 'HEAD~');
  const { stderr } = ws.sh('"$0" apply-diff --patch "$(cat ../patch)"');
  assert.match(stderr, /--patch is not valid UTF-8; .* --patch -/);
  ws.json(['apply-diff', '--patch', '-'], { input: ws.bytes('../patch') });
  assert.equal(ws.git('diff', 'main'), '');
});

test('a file in UTF-32 is said to be that', async (t) => {
  const little = Buffer.from(new Uint32Array([0xfeff, 0x61, 0x0a]).buffer);
  const ws = workspace(t, { 'le.py': little, 'be.py': Buffer.from(little).swap32() });
  const agent = await ws.agent();
  for (const path of ['le.py', 'be.py']) {
    for (const tool of ['read', 'skeleton']) {
      assert.match(await agent.refused('UNSUPPORTED_FORMAT', tool, { path }), /UTF-32/);
    }
  }
});

test("white space around a pattern is overlooked, but for git's own rules", async (t) => {
  const ws = repository(t).write({ a: '', b: '', c: '', d: '', ' e': '' });
  const agent = await ws.agent();
  for (const name of [...IGNORE_FILES, '.gitignore']) {
    ws.write({ [name]: '.*\n  a\nb\t\n\t# c\n e\n' });
    const gits = ws.git('ls-files', '-o', '--exclude-standard').trim().split('\n');
    assert.deepEqual(await agent.files(), name === '.gitignore' ? gits : ['c', 'd'], name);
    fs.rmSync(ws.path(name));
  }
});

test('settings that a word processor has spoiled are named by file and line', (t) => {
  const ws = workspace(t);
  for (const line of ['ignore = [“a”]', 'poll = true;', 'ignore = ["src\\gen"]']) {
    ws.write({ '.tandem.toml': `[index]\n${line}\n` });
    assert.match(ws.run(['files']).stderr, /\.tandem\.toml:2: .+/, line);
  }
});

test('a manifest may write its accents as escapes', async (t) => {
  const ws = workspace(t, { 'é/a.c': '#include <twin.h>\n', 'ü/twin.h': '', 'o/twin.h': '' });
  const command = (file, folder) => ({
    directory: ws.root,
    file,
    arguments: ['cc', `-I${folder}`],
  });
  ws.write({
    'compile_commands.json': JSON.stringify([command('é/a.c', 'ü'), command('z.c', 'o')])
      .replace('é', '\\u00e9')
      .replace('ü', '\\u00fc'),
    'go.mod': 'module\t"example.com/a" // Ours.\n',
  });
  const agent = await ws.agent();
  const { importedBy } = await agent.data('impact', { path: 'ü/twin.h' });
  assert.deepEqual(importedBy, [{ path: 'é/a.c', line: 1 }]);
  assert.equal((await agent.data('workspace')).project.name, 'example.com/a');
});

test('a root and a home with accents and spaces serve agents, editors and shells', async (t) => {
  const ws = workspace(t).at(NFD('Mes données/café 100%'));
  ws.home.env.TANDEM_HOME = ws.at('../état privé').root;
  ws.at('../état privé').write({ 'config.toml': 'languageServers.enabled = false\n' });
  ws.write({ 'été 1/a b.py': def('saved') }).commit();
  const [agent, editor] = [await ws.agent(), await ws.editor()];
  await agent.edit(ws.path('été 1/a b.py'), 'saved', 'edited');
  const { output, cwd } = await agent.data('shell', { command: 'cat *.py', cwd: 'été 1' });
  assert.deepEqual([output, cwd], [def('edited'), 'été 1']);
  await editor.type('été 1/a b.py', def('edited'), def('typed'));
  assert.deepEqual(await agent.definitions('typed'), ['été 1/a b.py:1']);
});

test('accents match whether they are stored composed or not', async (t) => {
  const ws = workspace(t, {
    [NFD('été/thé.py')]: def('mac'),
    'où.py': def('linux'),
    [NFD('clé.txt')]: 'hidden\n',
    'privé/a.txt': 'hidden\n',
    '.aiignore': `clé.txt\n${NFD('privé')}/\n`,
  });
  const agent = await ws.agent();
  assert.equal((await agent.data('read', { path: NFD('où.py') })).file, 'où.py');
  assert.equal((await agent.data('grep', { pattern: 'def', glob: '**/thé.*' })).total, 1);
  await agent.edit('été/thé.py', 'mac', 'edited');
  await agent.edit('été/new.py', '', def('edited'));
  assert.deepEqual(await agent.definitions('edited'), ['été/new.py:1', 'été/thé.py:1'].map(NFD));
  assert.equal((await agent.data('grep', { pattern: 'hidden' })).total, 0);
  for (const path of ['clé.txt', 'privé/a.txt'].flatMap((path) => [path, NFD(path)])) {
    await agent.refused('PERMISSION_DENIED', 'read', { path });
  }

  // Where both exist, each is itself.
  ws.write({ [NFD('où.py')]: def('twin') });
  assert.match(await agent.text('read', { path: 'où.py' }), /linux/);
  assert.match(await agent.text('read', { path: NFD('où.py') }), /twin/);
});

test('a name that is not UTF-8 can be passed back as any reply shows it', async (t) => {
  const ws = repository(t);
  const latin1 = (name) => Buffer.from(ws.path(name), 'latin1');
  fs.writeFileSync(latin1('café.py'), def('old'));
  const agent = await ws.commit().agent();
  assert.equal(await agent.text('files').then((text) => text.split('\n').at(-1)), 'caf\\xe9.py');
  const [{ file, symbolId }] = (await agent.data('symbols', { query: 'old' })).matches;
  assert.match(await agent.text('read', { symbolId }), /def old/);
  assert.match(ws.sh('"$0" read caf*').stdout, /def old/);
  await agent.edit('caf\\xe9.py', 'old', 'newer');
  const { transaction } = await agent.edit(file, 'newer', 'newest');
  assert.equal(fs.readFileSync(latin1('café.py'), 'utf8'), def('newest'));

  ws.write({ '../patch': (await agent.data('history', { transaction })).diff });
  ws.git('apply', '--reverse', '../patch');
  ws.stopDaemon();
  await agent.data('undo', { transaction: 1 });
  assert.equal(ws.git('status', '--porcelain'), '');

  // U+FFFD could now stand for either.
  fs.writeFileSync(latin1('cafè.py'), '');
  await agent.refused('PATH_NOT_FOUND', 'read', { path: file });
});
