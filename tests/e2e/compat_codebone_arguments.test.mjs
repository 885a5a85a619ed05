// The effect of each argument of codebone's tools, their failures, and codebone's own faults.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';

import { assertFields, assertHolds, codebone, project } from '../support/codebone.mjs';
import { def, many } from '../support/workspace.mjs';

const namesIn = (symbols = []) =>
  symbols.flatMap(({ name, children }) => [name, ...namesIn(children)]);

test('every failure is in the envelope', async (t) => {
  const cb = await codebone(t, {
    ...project,
    'two.py': 'class A:\n  def go(s): pass\nclass B:\n  def go(s): pass\n',
  });
  cb.ws.at('../outside').write({ 'x.ts': 'export const secret = 1;\n' });
  fs.symlinkSync(cb.ws.path('../outside'), cb.ws.path('link'));
  const unknown = await cb.refused('UNKNOWN_TOOL', 'unknown');
  assert.equal(unknown.error, 'Unknown tool: codebone_unknown');
  for (const [code, tool, args] of [
    ['INVALID_INPUT', 'skeleton', {}],
    ['INVALID_INPUT', 'symbols', { query: ' ' }],
    ['INVALID_INPUT', 'symbols', { query: 'x', limit: 'many' }],
    ['INVALID_INPUT', 'read', { path: 'tool.py', lines: '9:10' }],
    ['INVALID_INPUT', 'read', { path: 'tool.py', symbolId: 'nonsense' }],
    ['INVALID_INPUT', 'context', { goal: '' }],
    ['INVALID_INPUT', 'impact', { path: 'tool.py', symbol: 'run', lines: '1:1' }],
    ['INVALID_INPUT', 'impact', { path: 'tool.py', lines: '9:10' }],
    ['INVALID_INPUT', 'impact', { path: 'tool.py', lines: 'a:b' }],
    ['INVALID_INPUT', 'batch', { operations: [1] }],
    ['LIMIT_EXCEEDED', 'batch', { operations: Array(101).fill({ op: 'map' }) }],
    ['LIMIT_EXCEEDED', 'map', { ignore: 'x'.repeat(20_000) }],
    ['PATH_NOT_FOUND', 'index', { path: 'missing' }],
    ['PATH_OUTSIDE_ROOT', 'read', { path: 'link/x.ts' }],
  ]) {
    await cb.refused(code, tool, args);
  }
  const { data } = await cb.refused('AMBIGUOUS_SYMBOL', 'read', { path: 'two.py', symbol: 'go' });
  assert.deepEqual(
    data.candidates.map(({ name, line }) => [name, line]),
    [
      ['A.go', 2],
      ['B.go', 4],
    ],
  );
  assertHolds(await cb.data('read', { path: 'two.py', symbolId: data.candidates[1].id }), {
    startLine: 4,
  });
  const missing = await cb.refused('SYMBOL_NOT_FOUND', 'read', { path: 'tool.py', symbol: 'rnu' });
  assert.deepEqual(missing.data.nearNames, ['run']);
});

test('arguments are coerced and clamped, and odd ones are accepted', async (t) => {
  const cb = await codebone(t);
  const walk = { maxFiles: 1, maxFileBytes: 1, timeoutMs: 1 };
  assertHolds(await cb.data('symbols', { query: 'Server', limit: '5000', ...walk }), {
    limit: 1000,
    warnings: [],
  });
  assertHolds(await cb.data('context', { goal: 'server', mode: 'new', budget: 1e6, ...walk }), {
    mode: 'full',
    budget: 50000,
  });
  assertHolds(await cb.data('skeleton', { path: 'src', mode: 'new', maxFileBytes: 1 }), {
    mode: 'full',
    files: 4,
  });
  assert.match(
    (await cb.data('map', { limt: 1 })).warnings[0],
    /^UNKNOWN_ARGUMENT:.*did you mean limit/,
  );
});

test('ignore holds for one call, even in a batch', async (t) => {
  const cb = await codebone(t, {
    'a/x.py': def('same'),
    'b/x.py': def('same'),
    'c/d/y.py': def('same'),
  });
  for (const stage of ['cold', 'indexed']) {
    assert.deepEqual(await cb.definers('same', { ignore: 'a/**, d' }), ['b/x.py'], stage);
    assert.deepEqual(
      await cb.definers('sam', { ignore: ['./{a,b}'], fuzzy: true }),
      ['c/d/y.py'],
      stage,
    );
    await cb.data('index');
  }
  const { results } = await cb.data('batch', {
    operations: [
      { op: 'map', ignore: ['x.py'] },
      { op: 'map' },
      { op: 'context', goal: 'same', ignore: 'x.py' },
    ],
  });
  assert.deepEqual([results[0].data.files.indexed, results[1].data.files.indexed], [1, 3]);
  assert.deepEqual(
    results[2].data.files.map(({ path }) => path),
    ['c/d/y.py'],
  );
});

test("skeleton's filters", async (t) => {
  const cb = await codebone(t, {
    'b.py': def('other'),
    'app.py': `import os
LIMIT = 5
class Api:
    def __init__(self): pass
    def rpc_ping(self): pass
    def _inner(self): pass
@app.get("/health")
def health(): pass
`,
  });
  const names = async (args) =>
    namesIn((await cb.data('skeleton', { path: 'app.py', ...args })).symbols);
  const usual = ['os', 'LIMIT', 'Api', '__init__', 'rpc_ping', 'GET /health', 'health'];
  const without = (...gone) => usual.filter((name) => !gone.includes(name));
  assert.deepEqual(await names(), usual);
  assert.ok((await names({ includePrivate: true })).includes('_inner'));
  assert.deepEqual(await names({ includeImports: false }), without('os'));
  assert.deepEqual(await names({ noImports: true }), without('os'));
  assert.deepEqual(await names({ publicOnly: true }), without('os'));
  assert.deepEqual(await names({ symbolsOnly: true }), without('os', 'LIMIT'));
  assert.deepEqual(await names({ includeRoutes: false }), without('GET /health'));
  assert.deepEqual(await names({ mode: 'rpc_api' }), ['Api', 'rpc_ping', 'GET /health']);
  cb.ws.write({ 'b.py': def('changed') });
  const { skeletons } = await cb.data('skeleton', { path: '.', changedOnly: true });
  assert.deepEqual(
    skeletons.map(({ file }) => file),
    ['b.py'],
  );
});

test("symbols' kinds and pages", async (t) => {
  const cb = await codebone(t);
  const kinds = async (args) =>
    (await cb.data('symbols', { query: 'createSdkServer', ...args })).matches.map(
      ({ kind }) => kind,
    );
  assert.deepEqual(await kinds({ kind: 'reference' }), ['reference', 'reference']);
  assert.deepEqual(await kinds({ kind: 'import', fuzzy: true }), ['import', 'import']);
  assert.deepEqual(await kinds({ kind: 'export' }), ['definition']);
  assert.deepEqual(await kinds({ includeImports: false }), [
    'reference',
    'definition',
    'reference',
  ]);
  assert.deepEqual(await kinds({ path: 'tests' }), ['import', 'reference']);
  assert.deepEqual(await kinds({ query: 'sdkserver' }), []);
  assert.deepEqual(await kinds({ query: 'sdkserver', exact: false }), ['definition']);
  assertHolds(await cb.data('symbols', { query: 'createSdkServer', limit: 2, offset: 2 }), {
    total: 5,
    offset: 2,
    hasMore: true,
  });
});

test('context leaves out mocks, settings and migrations unless asked', async (t) => {
  const files = {
    includeMocks: 'mocks/a.py',
    includeConfig: 'config/a.py',
    includeMigrations: 'migrations/a.py',
  };
  const cb = await codebone(
    t,
    Object.fromEntries(Object.values(files).map((path) => [path, def('invoice')])),
  );
  const paths = async (args) =>
    (await cb.data('context', { goal: 'invoice', ...args })).files.map(({ path }) => path);
  assert.deepEqual(await paths(), []);
  for (const [flag, path] of Object.entries(files))
    assert.deepEqual(await paths({ [flag]: true }), [path]);
  cb.ws.write({ 'bill.py': def('invoice'), 'tests/test_bill.py': def('test_invoice') }).commit();
  cb.ws.write({ 'late.py': def('late_invoice') });
  assert.deepEqual(await paths({ changedOnly: true }), ['late.py']);
  assert.deepEqual(await paths({ testsOnly: true }), ['tests/test_bill.py']);
  assert.deepEqual((await paths({ productionOnly: true })).sort(), ['bill.py', 'late.py']);
});

test('a budget bounds the JSON that is sent', async (t) => {
  const body = (i) =>
    Array.from(
      { length: 40 },
      (_, j) => `def invoice_${i}_${j}(a, b):\n    return total(a, b)\n`,
    ).join('');
  const cb = await codebone(t, {
    'sums.py': def('total'),
    ...many(40, (i) => [`m${i}.py`, `from sums import total\n${body(i)}`]),
  });
  await cb.data('index');
  for (const budget of [1000, 3000]) {
    for (const [tool, args] of [
      ['impact', { path: 'sums.py' }],
      ['context', { goal: 'invoice total' }],
      ['context', { goal: 'invoice', mode: 'edit_prep' }],
    ]) {
      const data = await cb.data(tool, { ...args, budget });
      const { tokenCount } = await cb.agent.data('count_tokens', { text: JSON.stringify(data) });
      assert.ok(
        tokenCount <= budget + 2 && tokenCount > budget / 2,
        `${tool}: ${tokenCount} of ${budget}`,
      );
    }
  }
});

test("a skeleton's budget bounds its text, at four bytes for a token", async (t) => {
  const functions = (count) => Array.from({ length: count }, (_, i) => def(`f${i}`)).join('');
  const methods = functions(300).replaceAll(/^(?=.)/gm, '    ');
  const cb = await codebone(t, {
    ...many(10, (i) => [`core/m${i}.py`, functions(10)]),
    'long.py': functions(1000),
    'wide.py': `class Wide:\n${methods}${def('after')}`,
  });
  const example = { path: 'core', mode: 'summary', maxFiles: 10, budget: 4000 };
  const { skeletons, truncated } = await cb.data('skeleton', example);
  assert.deepEqual(
    [skeletons.map(({ symbols }) => symbols.length), truncated],
    [Array(10).fill(10), false],
  );
  assert.equal((await cb.data('skeleton', { path: 'long.py' })).symbols.length, 1000);

  const cut = async (args) => {
    const { data, text } = await cb.both('skeleton', { ...args, budget: 400 });
    const bytes = Buffer.byteLength(text.split('\nwarning: ')[0]);
    assert.ok(data.truncated && bytes <= 1600 && bytes > 1200, text);
    return data;
  };
  const { files } = await cut({ path: 'core' });
  const next = await cb.data('skeleton', { path: 'core', offset: files });
  assert.deepEqual([next.skeletons[0].file, next.files], [`core/m${files}.py`, 10 - files]);
  const long = await cut({ path: 'long.py', signatures: true });
  assert.equal(long.signatures.length, long.symbols.length);
  const { symbols, warnings } = await cut({ path: 'wide.py' });
  assert.equal(symbols[1].name, 'after');
  const startLine = Number(warnings[0].match(/startLine=(\d+)/)[1]);
  const later = await cut({ path: 'wide.py', startLine });
  assert.equal(later.symbols[0].children[0].name, `f${symbols[0].children.length}`);
  const tiny = await cb.data('skeleton', { path: 'long.py', budget: 5 });
  assert.match(tiny.warnings[0], /^BUDGET_TOO_SMALL:/);
});

test('fuzzy says that it finds no uses, and an import is found once', async (t) => {
  const cb = await codebone(t, { 'a.ts': "import fs from 'fs';\nimport { open } from 'fs';\n" });
  for (const kind of ['import', 'reference']) {
    const { warnings } = await cb.data('symbols', { query: 'ope', kind, fuzzy: true });
    assert.match(warnings.join(), /NOTE:fuzzy finds only definitions/);
  }
  const { matches } = await cb.agent.data('symbols', { query: 'fs' });
  assert.deepEqual(
    matches.map(({ line, column }) => `${line}:${column}`),
    ['1:7', '2:22'],
  );
});

test('--no-cache is accepted', async (t) => {
  const agent = await (await codebone(t)).ws.agent({ args: ['--no-cache'] });
  assert.match(await agent.text('codebone_map'), /^Project: /);
});

test('maxBytes bounds the reply and not the file, and the text is cut by lines', async (t) => {
  const cb = await codebone(t, { 'big.py': `${'value = 12345\n'.repeat(9999)}${def('last')}` });
  assertHolds(await cb.data('read', { path: 'big.py', symbol: 'last' }), {
    startLine: 10000,
    truncated: false,
  });
  const few = await cb.data('read', { path: 'big.py', maxBytes: 30 });
  assertHolds(few, { endLine: 2, truncated: true });
  assert.ok(few.warnings.includes('file_too_large_prefix:file_has_10001_lines'));
  const { data, text } = await cb.both('read', { path: 'big.py' });
  assert.equal(data.endLine, 4681);
  assert.match(text, /\| value = 12345\n\[truncated\]\n/);
});

test('a stale id finds its own symbol among namesakes', async (t) => {
  const source =
    'struct A;\nstruct B;\nimpl A {\n    fn new() -> A { A }\n}\nimpl B {\n    fn new() -> B { B }\n}\n';
  const cb = await codebone(t, { 'a.rs': source });
  const { symbolId } = (await cb.data('symbols', { query: 'new', kind: 'definition' })).matches[1];
  cb.ws.write({ 'a.rs': `// Moved.\n${source}` });
  assertHolds(await cb.data('read', { path: 'a.rs', symbolId }), {
    startLine: 8,
    warnings: ['symbol_id_recovered'],
  });
  assertFields((await cb.data('impact', { path: 'a.rs', symbolId })).target.symbol, 'id name');
});

test("skeleton's maxFiles has the default that its schema gives", async (t) => {
  const cb = await codebone(
    t,
    many(60, (i) => [`m/f${i}.py`, def('f')]),
  );
  const { tools } = await cb.agent.client.listTools();
  const { inputSchema } = tools.find(({ name }) => name === 'codebone_skeleton');
  const { files } = await cb.data('skeleton', { path: 'm' });
  assert.deepEqual([inputSchema.properties.maxFiles.default, files], [50, 50]);
});
