// The failures of real compilers and test runners, tied to files and symbols.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { checkout } from '../support/home.mjs';
import { places, problemsOf } from '../support/problems.mjs';
import { workspace } from '../support/workspace.mjs';

const broken = (name) => `int ${name}(void) {\n  return nope;\n}\n`;

test('gcc: errors come first, once each, with columns in UTF-16', async (t) => {
  const line = '\tchar *s = "é😀日"; return *s + nope;';
  const source = `void idle(void) {\n  int unused;\n}\nint sum(void) {\n${line}\n}\n`;
  const agent = await workspace(t, { 'src/a.c': source }).agent();
  const problems = await problemsOf(agent, 'gcc -Wall -fsyntax-only src/a.c ./src/a.c');
  assert.deepEqual(places(problems), ['src/a.c:5 sum', 'src/a.c:2 idle']);
  const [error, warning] = problems;
  assert.deepEqual([error.source, error.column], ['cc', line.indexOf('nope')]);
  assert.match(error.message, /nope.*undeclared/);
  assert.match(`${error.severity} ${warning.severity}`, /^error warning$/i);
});

test('the linker names a line', async (t) => {
  const source = 'int gone(void);\nint main(void) {\n  return gone();\n}\n';
  const agent = await workspace(t, { 'main.c': source }).agent();
  assert.deepEqual(places(await problemsOf(agent, 'gcc -g main.c')), ['main.c:3 main']);
});

test('a path is found from where the compiler ran', async (t) => {
  const agent = await workspace(t, {
    'a.c': broken('top'),
    'lib/a.c': broken('inner'),
    'lib/Makefile': 'all:\n\tgcc -c a.c\n',
    'deep/er/only.c': broken('only'),
    'one/twin.c': broken('one'),
    'two/twin.c': broken('two'),
  }).agent();
  const found = async (command) => places(await problemsOf(agent, command));
  assert.deepEqual(await found('make -C lib'), ['lib/a.c:2 inner']);
  assert.deepEqual(await found('(cd deep/er && gcc -c only.c)'), ['deep/er/only.c:2 only']);
  assert.deepEqual(await found('(cd one && gcc -c twin.c)'), []);
  assert.deepEqual(await found('cd lib && gcc -c a.c'), ['lib/a.c:2 inner']);
});

test('files outside the workspace or hidden from agents are left out', async (t) => {
  const agent = await workspace(t, {
    '.aiignore': 'secret.c\n',
    'secret.c': broken('secret'),
    'a.c': broken('inside'),
    '../other/a.c': broken('outside'),
  }).agent();
  const found = async (command) => places(await problemsOf(agent, command));
  assert.deepEqual(await found('gcc -c secret.c ../other/a.c a.c'), ['a.c:2 inside']);
  assert.deepEqual(await found('grep -Hn nope a.c'), []);
  assert.deepEqual(await found('cd ../other && gcc -c a.c'), []);
});

test('there are at most 100', async (t) => {
  const source = Array.from({ length: 150 }, (_, i) => `int v${i} = nope${i};\n`).join('');
  const agent = await workspace(t, { 'a.c': source }).agent();
  const problems = await problemsOf(agent, 'gcc -c a.c', { budget: 50_000 });
  assert.deepEqual([problems.length, problems[0].line], [100, 1]);
});

test('tsc, pretty and plain', async (t) => {
  const source = 'class Box {\n  size(): number {\n    return "big";\n  }\n}\n';
  const agent = await workspace(t, { 'a.ts': source }).agent();
  for (const pretty of [true, false]) {
    const tsc = `'${process.execPath}' '${checkout}/tests/node_modules/typescript/bin/tsc'`;
    const problems = await problemsOf(agent, `${tsc} --noEmit --lib es5 --pretty ${pretty} a.ts`);
    assert.deepEqual(places(problems), ['a.ts:3 Box.size']);
    assert.deepEqual([problems[0].source, problems[0].column], ['tsc', 4]);
    assert.match(problems[0].message, /^TS2322: Type 'string'/);
  }
});

test('pytest, in each style', async (t) => {
  const ws = workspace(t, {
    'conftest.py': '',
    'calc.py': 'def div(a, b):\n    return a / b\n',
    'tests/test_calc.py':
      'from calc import div\n\ndef test_half():\n    assert div(4, 2) == 3\n\n' +
      'class TestZero:\n    def test_div(self):\n        div(1, 0)\n',
  });
  const agent = await ws.agent();
  for (const style of ['auto', 'short', 'line', 'native']) {
    const problems = await problemsOf(agent, `pytest-3 --tb=${style}`);
    assert.deepEqual(places(problems), ['tests/test_calc.py:4 test_half', 'calc.py:2 div'], style);
    assert.match(problems[0].message, /assert 2\.0 == 3$/);
    assert.equal(problems[1].message, 'ZeroDivisionError: division by zero');
  }
  assert.deepEqual(places(await problemsOf(agent, 'pytest-3 --tb=no')), [
    'tests/test_calc.py:3 test_half',
    'tests/test_calc.py:7 TestZero.test_div',
  ]);

  ws.write({
    'more/test_a.py': 'import json\n\ndef test_parse():\n    json.loads("{")\n',
    'more/test_b.py': '\ndef test_needs(missing):\n    pass\n',
    'bad/test_c.py': '\nimport nope\n',
    'bad/test_d.py': '\n\nx = = 1\n',
  });
  assert.deepEqual(places(await problemsOf(agent, 'pytest-3 more')), [
    'more/test_b.py:2 test_needs',
    'more/test_a.py:4 test_parse',
  ]);
  const collecting = await problemsOf(agent, 'pytest-3 bad');
  assert.deepEqual(
    collecting.map(({ file, line }) => `${file}:${line}`),
    ['bad/test_c.py:2', 'bad/test_d.py:3'],
  );
});

test("Node's stack gives the innermost frame that is not a dependency's", async (t) => {
  const agent = await workspace(t, {
    'node_modules/dep/index.js': 'module.exports = () => { throw new TypeError("no"); };\n',
    'a.js': 'function start() {\n  require("dep")();\n}\nstart();\n',
  }).agent();
  const problems = await problemsOf(agent, `'${process.execPath}' a.js`);
  assert.deepEqual([places(problems), problems[0].message], [['a.js:2 start'], 'TypeError: no']);
});
