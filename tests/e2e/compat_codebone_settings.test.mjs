// The project's patterns, from .tandem.toml or else from codebone's settings.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';

import { assertHolds, codebone } from '../support/codebone.mjs';
import { def, workspace } from '../support/workspace.mjs';

const sources = { 'a/x.py': def('same'), 'b/x.py': def('same'), 'c/deep/x.py': def('same') };
const ignoring = (folder) => JSON.stringify({ ignore: [`${folder}/**`] });

test('the first file that has settings holds, as the files change', async (t) => {
  const cb = await codebone(t, {
    ...sources,
    'package.json': '{}',
    '.codebone.json': ignoring('a'),
  });
  const expect = async (configSource, files) => {
    assert.deepEqual(await cb.definers('same'), files);
    assertHolds(await cb.data('doctor'), { configSource });
  };
  await expect('.codebone.json', ['b/x.py', 'c/deep/x.py']);
  cb.ws.write({ 'package.json': `{"codebone": ${ignoring('b')}}` });
  await expect('package.json', ['a/x.py', 'c/deep/x.py']);
  cb.ws.write({ '.codebonerc.json': '\uFEFF{"exclude": ["deep"], "maxFiles": 1}' });
  await expect('.codebonerc.json', ['a/x.py', 'b/x.py']);
  cb.ws.write({
    '.codebonerc.json': Buffer.from('\uFEFF{"include": ["{a,c}/**/*.py"]}', 'utf16le'),
  });
  await expect('.codebonerc.json', ['a/x.py', 'c/deep/x.py']);
  cb.ws.write({ 'b/new.py': def('same') });
  await expect('.codebonerc.json', ['a/x.py', 'c/deep/x.py']);
  assertHolds(await cb.data('read', { path: 'b/x.py' }), { endLine: 2 });
  cb.ws.write({ '.tandem.toml': '[index]\ninclude = ["b", "c"]\nignore = ["new.py"]\n' });
  await expect('.tandem.toml', ['b/x.py', 'c/deep/x.py']);
  for (const file of ['.tandem.toml', '.codebonerc.json', 'package.json', '.codebone.json'])
    fs.rmSync(cb.ws.path(file));
  await expect('defaults', ['a/x.py', 'b/new.py', 'b/x.py', 'c/deep/x.py']);
});

for (const [file, settings] of Object.entries({
  '.codebonerc.json': '{"entrypoints": ["lib/boot.*"], "testPatterns": ["checks/**", "!spec"]}',
  '.tandem.toml':
    '[project]\nentryPoints = ["lib/boot.*"]\ntestPatterns = ["checks/**", "!spec"]\n',
})) {
  test(`${file} declares entry points and tests`, async (t) => {
    const use = "import { boot } from '../lib/boot.js';\nboot();\n";
    const cb = await codebone(t, {
      'lib/boot.js': 'export function boot() {}\n',
      'checks/up.js': use,
      'spec/v1.js': use,
    });
    const seen = async () => [
      (await cb.data('map')).entrypoints,
      (await cb.data('context', { goal: 'boot', mode: 'overview' })).architecture.entrypoints,
      (await cb.data('impact', { path: 'lib/boot.js' })).likelyTests.map(({ path }) => path),
    ];
    assert.deepEqual(await seen(), [[], [], ['spec/v1.js']]);
    cb.ws.write({ [file]: settings });
    assert.deepEqual(await seen(), [['lib/boot.js'], ['lib/boot.js'], ['checks/up.js']]);
    assertHolds((await cb.data('doctor')).config, {
      entrypoints: ['lib/boot.*'],
      testPatterns: ['checks/**', '!spec'],
    });
  });
}

test('an unknown key is a warning, and a file that breaks leaves the earlier settings', async (t) => {
  const cb = await codebone(t, {
    ...sources,
    '.codebonerc.json': '{"ignore": ["a"], "exlude": []}',
  });
  assert.match(
    (await cb.data('doctor')).warnings[0],
    /^CONFIG_UNKNOWN_KEY:.*did you mean exclude\?/,
  );
  cb.ws.write({ '.codebonerc.json': '{"ignore": "b"}' });
  const { total, warnings } = await cb.data('symbols', { query: 'same', path: '.' });
  assert.equal(total, 2);
  assert.match(
    warnings[0],
    /^CONFIG_INVALID:.*\.codebonerc\.json: ignore must be a list of strings/,
  );
  cb.ws.write({ '.codebonerc.json': '{}' });
  assertHolds(await cb.data('symbols', { query: 'same' }), { total: 3, warnings: [] });
});

test('wrong settings are an error that names the file, but a broken package.json is not', (t) => {
  for (const [file, text, message] of [
    ['.codebonerc.json', '{"ignore": [1]}', /\.codebonerc\.json: ignore must be a list of strings/],
    ['.codebone.json', '{"ignore": ', /\.codebone\.json: /],
    [
      'package.json',
      '{"codebone": []}',
      /package\.json: codebone's settings must be a JSON object/,
    ],
    [
      '.tandem.toml',
      '[index]\nignore = "a"',
      /\.tandem\.toml:2: index\.ignore must be a list of strings/,
    ],
  ]) {
    const { stdout } = workspace(t, { [file]: text }).run(['call', 'codebone_map', '{}', '--json']);
    assertHolds(JSON.parse(stdout), { schemaVersion: 'codebone.v1', errorCode: 'CONFIG_INVALID' });
    assert.match(JSON.parse(stdout).error, message);
  }
  const ws = workspace(t, {
    ...sources,
    'package.json': '{"devDependencies": {"codebone": ',
    '.codebone.json': ignoring('a'),
  });
  assert.equal(ws.json(['call', 'codebone_map', '{}']).data.files.indexed, 2);
});
