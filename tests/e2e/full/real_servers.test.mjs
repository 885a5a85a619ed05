// gopls and rust-analyzer.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';

import { serverCases } from '../../support/server_cases.mjs';
import { workspace } from '../../support/workspace.mjs';

serverCases('gopls', {
  server: 'gopls',
  files: {
    'go.mod': 'module example.com/shape\n\ngo 1.21\n',
    'shape.go': 'package shape\n\nfunc area(width int) int {\n\treturn width * width\n}\n',
    'use.go': 'package shape\n\nfunc Use() int {\n\treturn area(2)\n}\n',
  },
  library: 'shape.go',
  firstLine: 'package shape',
  caller: 'use.go',
  callLine: 4,
  breakBody: ['width * width', 'width * height'],
  brokenLine: 4,
  addParameter: ['width int', 'width, depth int'],
});

const crate = {
  'Cargo.toml': '[package]\nname = "shape"\nversion = "0.1.0"\nedition = "2021"\n',
  'src/shape.rs': 'pub fn area(width: i32) -> i32 {\n    width * width\n}\n',
  'src/lib.rs': 'mod shape;\npub fn run() -> i32 {\n    shape::area(2)\n}\n',
};

serverCases('rust-analyzer', {
  server: 'rust-analyzer',
  files: crate,
  library: 'src/shape.rs',
  firstLine: 'pub fn area',
  caller: 'src/lib.rs',
  callLine: 3,
  breakBody: ['width * width', 'width * height'],
  brokenLine: 2,
  addParameter: ['width: i32', 'width: i32, _depth: i32'],
});

test('a build script runs only once the project is trusted', async (t) => {
  const ws = workspace(t, crate).withServers();
  const mark = ws.path('../ran');
  ws.write({ 'build.rs': `fn main() { std::fs::write(${JSON.stringify(mark)}, "").unwrap(); }\n` });
  const status = () => ws.json(['diagnostics', 'src/lib.rs']).data.checked[0].status;
  assert.deepEqual([status(), fs.existsSync(mark)], ['final', false]);

  ws.write({ '.cargo/config.toml': '' }).stopDaemon();
  assert.equal(status(), 'syntax-only');
  assert.match(ws.run(['doctor']).stdout, /warn rust-analyzer: .*tandem trust.*\.cargo/);

  ws.json(['trust', '--yes']);
  assert.deepEqual([status(), fs.existsSync(mark)], ['final', true]);
  assert.ok(!fs.existsSync(ws.path('target')));
});
