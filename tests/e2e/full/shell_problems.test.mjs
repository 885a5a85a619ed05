// The failures of go and cargo, tied to files and symbols.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { places, problemsOf } from '../../support/problems.mjs';
import { workspace } from '../../support/workspace.mjs';

const goTest = (name, body) =>
  `package ${name}\n\nimport "testing"\n\nfunc TestIt(t *testing.T) {\n\t${body}\n}\n`;

test('go build, vet and test', async (t) => {
  const ws = workspace(t, {
    'go.mod': 'module example.com/m\n\ngo 1.21\n',
    'bad/b.go': 'package bad\n\nfunc Broken() int {\n\treturn nope\n}\n',
    'it_test.go': goTest('m', 't.Log("fine")'),
    'one/it_test.go': goTest('one', 't.Error("wrong")'),
    'two/it_test.go': goTest('two', 'At(nil)'),
    'two/at.go': 'package two\n\nfunc At(a []int) int {\n\treturn a[3]\n}\n',
  });
  const agent = await ws.withServers().agent();
  for (const command of ['go build ./bad', 'go vet ./bad']) {
    const problems = await problemsOf(agent, command);
    assert.deepEqual([places(problems), problems[0].column], [['bad/b.go:4 Broken'], 8]);
  }
  for (const flags of ['', '-v']) {
    const problems = await problemsOf(agent, `go test ${flags} . ./one ./two`);
    assert.deepEqual(places(problems), ['one/it_test.go:6 TestIt', 'two/at.go:4 At']);
    assert.equal(problems[0].message, 'wrong');
    assert.match(problems[1].message, /index out of range/);
  }
});

test('cargo build and test', async (t) => {
  const line = '    let _s = "😀"; "four"';
  const ws = workspace(t, {
    'Cargo.toml': '[package]\nname = "shape"\nversion = "0.1.0"\nedition = "2021"\n',
    'src/lib.rs': `pub fn area() -> i32 {\n${line}\n}\n`,
  });
  const agent = await ws.withServers().agent();
  const errors = await problemsOf(agent, 'cargo build --offline');
  assert.deepEqual(places(errors), ['src/lib.rs:2 area']);
  assert.deepEqual([errors[0].source, errors[0].column], ['rustc', line.indexOf('"four"')]);
  assert.match(errors[0].message, /^E0308: mismatched types: expected `i32`/);

  ws.write({ 'src/lib.rs': '#[test]\nfn adds() {\n    assert_eq!(1 + 1, 3);\n}\n' });
  const panics = await problemsOf(agent, 'cargo test --offline --lib');
  assert.deepEqual(places(panics), ['src/lib.rs:3 adds']);
  assert.match(panics[0].message, /left: 2 right: 3/);
});
