// JSON, YAML, TOML and Markdown: outlined and checked on request, but never taken for code.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { workspace } from '../support/workspace.mjs';

const PACKAGE = `{
  "name": "shop",
  "author": { "name": "A", "url": "u" },
  "scripts": {
    "build": "tsc",
    "test:unit": "node --test"
  }
}
`;

const FILES = {
  'package.json': PACKAGE,
  'conf/ci.yml': 'jobs:\n  # Compiles.\n  build:\n    run: |\n      make\n  lint: true\n',
  'conf/tool.toml': '[tool.lint]\nline-length = 100\n\n[build]\njobs = 2\n',
  'README.md': '# Shop\n\n## 1. Set-up: build\n\nRun it (now.\n\n## Usage\n\nUse it.\n',
  'main.js': 'function build() {}\nbuild();\n',
};

test('a key or a heading is found in the file that is named', async (t) => {
  const ws = workspace(t, FILES);
  const agent = await ws.agent();
  for (const [path, symbol, lines] of [
    ['package.json', 'scripts.build', [5, 5]],
    ['package.json', 'scripts.test:unit', [6, 6]],
    ['package.json', 'name', [2, 2]],
    ['conf/ci.yml', 'build', [2, 5]],
    ['conf/tool.toml', 'tool.lint.line-length', [2, 2]],
    ['README.md', '1. Set-up: build', [3, 5]],
    ['README.md', '## Usage', [7, 9]],
  ]) {
    const { startLine, endLine } = await agent.data('read', { path, symbol });
    assert.deepEqual([startLine, endLine], lines, symbol);
    for (const asked of [{ query: symbol }, { symbol }]) {
      const { matches } = await agent.data('symbols', { path, ...asked });
      assert.deepEqual(
        matches.map(({ file }) => file),
        [path],
        symbol,
      );
      assert.equal((await agent.data('read', { symbolId: matches[0].symbolId })).endLine, endLine);
    }
  }
  await agent.refused('SYMBOL_NOT_FOUND', 'read', { path: 'README.md', symbol: 'build' });
  const editor = await ws.editor();
  const [shop] = await editor.about('documentSymbol', 'README.md');
  assert.equal(shop.name, 'Shop');
});

test('data is not code', async (t) => {
  const ws = workspace(t, { ...FILES, 'huge.json': `[${'1,'.repeat(3 << 20)}1]` });
  const agent = await ws.agent();
  for (const stage of ['workspace', 'index']) {
    await agent.data(stage);
    const { data, warnings } = await agent.envelope('symbols', { query: 'build' });
    assert.deepEqual(
      [data.matches.map(({ file }) => file), warnings],
      [['main.js', 'main.js'], []],
    );
    await agent.refused('SYMBOL_NOT_FOUND', 'read', { symbol: 'scripts' });
  }
  assert.equal((await agent.data('workspace')).index.symbols, 1);
  const outlined = async (path) =>
    (await agent.data('skeleton', { path })).skeletons.map(({ file }) => file);
  assert.deepEqual(await outlined('.'), ['main.js']);
  assert.deepEqual(await outlined('conf'), ['conf/ci.yml', 'conf/tool.toml']);
});

test('an edit by key keeps commas, indentation and blank lines right', async (t) => {
  const ws = workspace(t);
  const agent = await ws.agent();
  const json = 'package.json';
  for (const [filePath, symbol, position, replace, before, after] of [
    [json, 'scripts.build', 'replace', '"build": "x",', '"tsc"', '"x"'],
    [json, 'scripts.build', 'before', '"a": 1', '"build"', '"a": 1,\n    "build"'],
    [json, 'scripts.build', 'after', '"a": 1', '"tsc",', '"tsc",\n    "a": 1,'],
    [json, 'test:unit', 'after', '"a": [\n  1\n]', 'test"', 'test",\n    "a": [\n      1\n    ]'],
    [json, 'test:unit', 'replace', '', ',\n    "test:unit": "node --test"', ''],
    [json, 'author.name', 'replace', '', '"name": "A", ', ''],
    [json, 'url', 'after', '"a": 1', '"u"', '"u", "a": 1'],
    ['conf/ci.yml', 'run', 'replace', 'run: |\n  ninja', 'make', 'ninja'],
    ['conf/ci.yml', 'build', 'replace', '', / {2}# Comp[^]*make\n/, ''],
    ['conf/tool.toml', 'tool.lint', 'after', '[a]\nb = 1', '[build]', '[a]\nb = 1\n\n[build]'],
    [
      'README.md',
      'Usage',
      'replace',
      '## Use\n\n    code\n',
      /## Usage[^]*/,
      '## Use\n\n    code\n',
    ],
    ['README.md', 'Usage', 'replace', '', /\n## Usage[^]*/, ''],
  ]) {
    ws.write(FILES);
    await agent.data('apply_diff', { filePath, diffs: [{ symbol, position, replace }] });
    assert.equal(ws.read(filePath), FILES[filePath].replace(before, after));
  }
  ws.write({ [json]: PACKAGE.replaceAll('\n', '\r\n') });
  const edit = (replace, position) => ({
    filePath: json,
    diffs: [{ symbol: 'scripts.build', position, replace }],
  });
  await agent.data('apply_diff', edit('"a": 1', 'after'));
  assert.match(ws.read(json), /"tsc",\r\n {4}"a": 1,\r\n/);
  assert.match((await agent.call('apply_diff', edit('"x"', 'replace'))).content[0].text, /no key/);
});

test('diagnostics finds broken data, and spares comments and templates', async (t) => {
  const agent = await workspace(t, {
    ...FILES,
    'tsconfig.json': '{\n  // Why.\n  "a": 1,\n}\n',
    'A.JSONC': '{\n  // Why.\n  "a": 1\n}\n',
    'chart/a.yaml': '{{- if .A }}\na: 1\n{{- else }}\n- b\n{{- end }}\n',
    'log.jsonl': '{}\n{}\n',
    'bad.json': '{\n  "a": 1,\n}\n',
    'bad.toml': 'a = 1\na = 2\n',
    'bad.yaml': 'a: 1\nb: [2\n',
  }).agent();
  const { diagnostics, checked } = await agent.data('diagnostics');
  assert.deepEqual(
    diagnostics.map(({ file, line }) => `${file}:${line}`),
    ['bad.json:2', 'bad.toml:2', 'bad.yaml:2'],
  );
  assert.match(checked.find(({ file }) => file === 'chart/a.yaml').reason, /templates/);
  assert.match(await agent.text('diagnostics', { path: 'README.md' }), /No problems/);
});
