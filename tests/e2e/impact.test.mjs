// What a change would affect.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { test } from 'node:test';

import { def, repository, workspace } from '../support/workspace.mjs';

const SHOP = {
  'shop/__init__.py': '',
  'shop/prices.py': 'def tax(net):\n    return net\n\ndef unused():\n    pass\n',
  'shop/cart.py': 'from .prices import tax\n\ndef total():\n    return tax(1)\n',
  'shop/views.py': 'from shop import cart\n\ndef show():\n    return cart.total()\n',
  'shop/other.py': 'def tax():\n    pass\n\ndef pay():\n    tax()\n',
  'tests/test_pages.py': 'from shop.views import show\n\ndef test_show():\n    show()\n',
  'tests/test_paying.py': 'from shop.other import pay\n\ndef test_pay():\n    pay()\n',
};
const TAX = { symbol: 'tax', path: 'shop/prices.py' };

const uses = ({ references }) => references.map((use) => `${use.depth} ${use.enclosing}`);
const paths = (list) => list.map(({ path }) => path);

test('callers go to a depth, and tests are found beyond it', async (t) => {
  const agent = await workspace(t, SHOP).agent();
  const near = await agent.data('impact', { ...TAX, depth: 1 });
  assert.deepEqual(uses(near), ['1 total']);
  assert.deepEqual(paths(near.importedBy), ['shop/cart.py']);
  assert.deepEqual(near.likelyTests, [
    { path: 'tests/test_pages.py', reason: 'uses show, at depth 3', confidence: 'high' },
  ]);
  assert.equal(near.testCommand, 'pytest tests/test_pages.py');
  const far = await agent.data('impact', { ...TAX, depth: 3 });
  assert.deepEqual(uses(far), ['1 total', '2 show', '3 test_show']);
});

test('what no reference leads to is tested through its importers or its type', async (t) => {
  const agent = await workspace(t, {
    'src/retry.ts': 'function wait() {}\nsetInterval(wait);\n',
    'src/index.ts': 'import "./retry";\n',
    'test/main.ts': 'import "../src/index";\n',
    'app.py': 'class App:\n    def __call__(self): self.route()\n    def route(self): pass\n',
    'test_serving.py': 'from app import App\nApp()()\n',
    'test_idle.py': 'import app\n',
  }).agent();
  const tests = async (symbol) => paths((await agent.data('impact', { symbol })).likelyTests);
  assert.deepEqual(await tests('wait'), ['test/main.ts']);
  assert.deepEqual(await tests('route'), ['test_serving.py']);
});

test('a symbol has no uses only if none of its name is unresolved', async (t) => {
  const ws = workspace(t, SHOP);
  const agent = await ws.agent();
  assert.match(await agent.text('impact', { symbol: 'unused' }), /No uses in code/);
  ws.write({ 'plugin.py': 'def run(module):\n    module.unused()\n' });
  assert.match(await agent.text('impact', { symbol: 'unused' }), /low\):\nplugin.py:2 in run/);
});

test('a file is affected from outside itself', async (t) => {
  const agent = await workspace(t, SHOP).agent();
  const data = await agent.data('impact', { path: 'shop/other.py' });
  assert.deepEqual(uses(data), ['1 test_pay']);
  assert.equal(data.testCommand, 'pytest tests/test_paying.py');
});

test('a change is read from git and from unsaved text', async (t) => {
  const ws = repository(t, SHOP);
  const agent = await ws.agent();
  const changed = (more) => agent.data('impact', { changed: true, depth: 1, ...more });
  const names = ({ symbols }) => symbols.map(({ name, removed }) => (removed ? `-${name}` : name));
  assert.deepEqual(names(await changed()), []);

  ws.write({ 'shop/prices.py': SHOP['shop/prices.py'].replace('return net', 'return 2 * net') });
  assert.deepEqual(names(await changed()), ['tax']);
  assert.deepEqual(uses(await changed()), ['1 total']);
  ws.commit();
  assert.deepEqual(names(await changed({ base: 'HEAD~1' })), ['tax']);

  const editor = await ws.editor();
  const renamed = SHOP['shop/cart.py'].replace('def total', 'def sum_up');
  await editor.type('shop/cart.py', SHOP['shop/cart.py'], renamed);
  assert.deepEqual(names(await changed()), ['-total', 'sum_up']);
  assert.match(
    await agent.text('impact', { changed: true }),
    /Still naming what was removed:\nshop\/views.py:4 in show/,
  );
  assert.deepEqual(paths((await changed()).likelyTests), ['tests/test_pages.py']);
  ws.write({ 'tests/conftest.py': 'import shop\n' });
  assert.equal((await changed()).likelyTests.length, 2);
});

test('a change is placed alike whatever breaks the lines', async (t) => {
  for (const lineBreak of ['\n', '\r\n', '\r']) {
    const text = (value) =>
      `${def('a')}\ndef b():\n    return ${value}\n`.replaceAll('\n', lineBreak);
    const ws = repository(t, { 'a.py': text(1) }).write({ 'a.py': text(2) });
    const { symbols } = await (await ws.agent()).data('impact', { changed: true });
    assert.deepEqual(
      symbols.map(({ name }) => name),
      ['b'],
    );
  }
});

test('overrides and implementations are listed', async (t) => {
  const agent = await workspace(t, {
    'a.ts':
      'export interface Pet { speak(): void }\nexport class Cat implements Pet { speak() {} }\n',
    'b.ts': 'import { Cat } from "./a";\nclass Kitten extends Cat { speak() {} }\n',
    'go.mod': 'module pets\n',
    'a.go':
      'package pets\ntype Sink interface{ Put(int) }\ntype File struct{}\ntype Odd struct{}\n' +
      'func (File) Put(int) {}\nfunc (Odd) Put() {}\n',
  }).agent();
  const related = async (symbol) =>
    (await agent.data('impact', { symbol })).related.map((r) => `${r.symbol} ${r.relationship}`);
  assert.deepEqual(await related('Pet'), ['Cat implements', 'Kitten implements']);
  assert.deepEqual(await related('Cat.speak'), [
    'Pet.speak implemented_by',
    'Kitten.speak overrides',
  ]);
  assert.deepEqual(await related('Sink'), ['File implements']);
  assert.deepEqual(await related('Sink.Put'), ['File.Put implements']);
});

for (const [command, files] of Object.entries({
  '(cd ./api && go test ./store)': {
    'api/go.mod': 'module api\n',
    'api/store/a.go': 'package store\nfunc probe() {}\n',
    'api/store/a_test.go': 'package store\nfunc TestIt() { probe() }\n',
  },
  'cargo test --test flow': {
    'Cargo.toml': '[package]\nname = "shop"\n',
    'src/lib.rs': 'pub fn probe() {}\n',
    'tests/flow.rs': '#[test]\nfn it() { shop::probe(); }\n',
  },
  'CI=1 npm test -- a.test.ts': {
    'package.json': '{ "scripts": { "test": "tsc && vitest" } }',
    'a.ts': 'export function probe() {}\n',
    'a.test.ts': 'import { probe } from "./a";\ntest("it", () => probe());\n',
  },
  "ctest --test-dir build --output-on-failure -R '^ring_test$'": {
    'CMakeLists.txt': 'add_test(NAME ring_test COMMAND ring_test)\n',
    'ring.c': 'void probe(void) {}\n',
    'ring_test.c': 'int main(void) { probe(); }\n',
  },
})) {
  test(`the tests are run by ${command}`, async (t) => {
    const agent = await workspace(t, files).agent();
    assert.equal((await agent.data('impact', { symbol: 'probe' })).testCommand, command);
  });
}

test("a test's path stays text in the command", async (t) => {
  const odd = ["-x/test_it's $(touch run) `touch run`.py", 'test_a\nb;touch run.py'];
  const ws = workspace(t, {
    'lib.py': 'def probe():\n    pass\n',
    ...Object.fromEntries(odd.map((path) => [path, 'from lib import probe\nprobe()\n'])),
  });
  const { testCommand } = await (await ws.agent()).data('impact', { symbol: 'probe' });
  const printed = execFileSync('sh', ['-c', `pytest() { printf '%s\\0' "$@"; }; ${testCommand}`], {
    cwd: ws.root,
    env: ws.home.env,
    encoding: 'utf8',
  });
  assert.deepEqual(printed.split('\0'), [`./${odd[0]}`, odd[1], '']);
  assert.ok(!fs.existsSync(ws.path('run')));
  assert.match(ws.run(['impact', '--symbol', 'probe']).stdout, /^Run \(escaped here/m);

  fs.copyFileSync(ws.path(odd[1]), Buffer.from(ws.path('test_caf\xe9.py'), 'latin1'));
  assert.equal(ws.json(['impact', '--symbol', 'probe']).data.testCommand, 'pytest');
});

test('a request that names nothing, or several things, says so', async (t) => {
  const agent = await workspace(t, SHOP).agent();
  assert.match(await agent.refused('INVALID_INPUT', 'impact', {}), /symbol, symbolId, path/);
  assert.match(await agent.refused('AMBIGUOUS_SYMBOL', 'impact', { symbol: 'tax' }), /other.py/);
  assert.match(await agent.refused('SYMBOL_NOT_FOUND', 'impact', { symbol: 'totl' }), /total/);
  assert.match(await agent.refused('INVALID_INPUT', 'impact', { changed: true }), /git/);
});
