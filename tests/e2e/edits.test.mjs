// The forms of apply_diff as an agent sends them, and what must survive an edit.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { test } from 'node:test';

import { replacing } from '../support/agent.mjs';
import { tandem } from '../support/home.mjs';
import { untilExited } from '../support/wait.mjs';
import { def, repository, workspace } from '../support/workspace.mjs';

const modeOf = (ws, file) => fs.statSync(ws.path(file)).mode & 0o777;

test('one call creates, deletes, moves and edits, and undo and redo take it back and forth', async (t) => {
  const ws = workspace(t, {
    'old.sh': 'echo old\n',
    'gone.bin': '\0\x01',
    'a.py': `@cache\n${def('f')}x = x + x\n`,
  });
  fs.chmodSync(ws.path('old.sh'), 0o755);
  const agent = await ws.commit().agent();
  const { sections } = await agent.data('apply_diff', {
    diffs: [
      { filePath: 'old.sh', moveTo: 'bin/new.sh' },
      { filePath: 'old.sh', search: 'old', replace: 'new' },
      { filePath: 'gone.bin', delete: true },
      { filePath: 'b.py', search: '', replace: def('g') },
      { symbol: 'f', replace: 'def f():\n    return 1' },
      { filePath: 'a.py', search: 'x', replace: 'y', replaceAll: true },
    ],
  });
  assert.deepEqual(
    sections.map(({ strategy }) => strategy),
    ['move', 'exact', 'delete', 'create', 'symbol', 'exact'],
  );
  assert.equal(ws.read('a.py'), '@cache\ndef f():\n    return 1\ny = y + y\n');
  assert.deepEqual([ws.read('bin/new.sh'), modeOf(ws, 'bin/new.sh')], ['echo new\n', 0o755]);
  const changed = ws.git('status', '--porcelain');

  await agent.data('undo');
  assert.equal(ws.git('status', '--porcelain'), '');
  assert.ok(!fs.existsSync(ws.path('bin')));
  await agent.data('undo', { redo: true });
  assert.equal(ws.git('status', '--porcelain'), changed);
});

test('undoing a move takes later changes back with the file', async (t) => {
  const ws = workspace(t, { 'a.txt': 'one\n' });
  const agent = await ws.agent();
  await agent.data('apply_diff', { filePath: 'a.txt', diffs: [{ moveTo: 'b.txt' }] });
  ws.write({ 'b.txt': 'one\ntwo\n' });
  await agent.data('undo');
  assert.deepEqual(fs.readdirSync(ws.root), ['a.txt']);
  assert.equal(ws.read('a.txt'), 'one\ntwo\n');
});

test("git's own diff applies as a patch", async (t) => {
  const ws = repository(t, {
    'a b.txt': '1\n2\n3',
    'gone.txt': 'x\n',
    'moved.py': def('a') + def('b') + def('c'),
  });
  ws.git('rm', 'gone.txt');
  ws.git('mv', 'moved.py', 'there.py');
  ws.write({ 'a b.txt': '1\ntwo\n3\n', 'new/é.txt': 'new\n' }).commit();
  const patch = ws.git('show', '--format=');
  ws.git('checkout', 'HEAD~');
  await (await ws.agent()).data('apply_diff', { patch });
  ws.git('add', '-A');
  assert.equal(ws.git('diff', '--cached', 'main'), '');
});

test('partialSuccess gives a true account of each section', async (t) => {
  const ws = workspace(t, { 'a.txt': '\tone\nsame\nsame\n' });
  const agent = await ws.agent();
  const diffs = [
    { search: 'absent', replace: 'x' },
    { search: '    one\n', replace: '    ONE\n' },
    { search: 'same', replace: 'x' },
  ];
  assert.match(
    await agent.refused('NO_MATCH', 'apply_diff', { filePath: 'a.txt', diffs }),
    /section 1/,
  );
  const partial = { filePath: 'a.txt', diffs, partialSuccess: true };
  assert.match(
    await agent.text('apply_diff', { ...partial, dryRun: true }),
    /Only 1 of 3 sections applied. Not applied: 1, 3/,
  );
  const { sections } = await agent.data('apply_diff', partial);
  assert.deepEqual(
    sections.map(({ applied, strategy }) => applied && strategy),
    [false, 'normalized', false],
  );
  assert.equal(ws.read('a.txt'), '\tONE\nsame\nsame\n');
  await agent.refused('NO_MATCH', 'apply_diff', { ...partial, diffs: [diffs[0]] });

  const outside = { filePath: '../out.txt', search: '', replace: 'x' };
  const mixed = await agent.data('apply_diff', {
    ...partial,
    diffs: [outside, { search: 'ONE', replace: '1' }],
  });
  assert.deepEqual(
    mixed.sections.map(({ applied }) => applied),
    [false, true],
  );
});

test('a partial edit does without a read-only file, and tells its transaction', async (t) => {
  const ws = repository(t, { 'a.txt': 'a\n', 'locked.txt': 'a\n' });
  fs.chmodSync(ws.path('locked.txt'), 0o444);
  const client = await ws.home.agent(['--root', ws.root, 'mcp']);
  const diffs = ['a.txt', 'locked.txt'].map((filePath) => ({
    filePath,
    search: 'a',
    replace: 'b',
  }));
  const apply = (args) =>
    client.callTool({ name: 'apply_diff', arguments: { diffs, partialSuccess: true, ...args } });
  assert.equal((await apply({ dryRun: true }))._meta, undefined);
  const result = await apply();
  assert.match(result.content[0].text, /2.*locked.txt is read-only/);
  assert.deepEqual(result._meta, { 'tandem/transaction': 1 });
  assert.equal(fs.readFileSync(ws.path('a.txt'), 'utf8'), 'b\n');
});

test('a section that may not be applied is named, and nothing is left behind', async (t) => {
  const ws = repository(t, { 'a.txt': 'a\n', 'locked.txt': 'a\n' });
  fs.symlinkSync('a.txt', ws.path('link.txt'));
  fs.chmodSync(ws.path('locked.txt'), 0o444);
  const agent = await ws.commit().agent();
  const fine = { filePath: 'new/made.txt', search: '', replace: 'x' };
  for (const [code, section, cause] of [
    [
      'PATH_OUTSIDE_ROOT',
      { filePath: '../out.txt', search: '', replace: 'x' },
      /section 2.*outside/,
    ],
    ['PATH_OUTSIDE_ROOT', { filePath: 'a.txt', moveTo: '../out.txt' }, /section 2.*outside/],
    [
      'PERMISSION_DENIED',
      { filePath: '.git/hooks/x', search: '', replace: 'x' },
      /section 2.*\.git/,
    ],
    [
      'PERMISSION_DENIED',
      { filePath: 'locked.txt', search: 'a', replace: 'x' },
      /section 2.*read-only/,
    ],
    ['UNSUPPORTED_FORMAT', { filePath: 'link.txt', delete: true }, /section 2.*symbolic link/],
    ['INVALID_INPUT', { filePath: 'a.txt', moveTo: 'folder/' }, /section 2.*names a folder/],
    [
      'INVALID_INPUT',
      { filePath: 'a.txt', delete: true, startLine: 1, endLine: 1 },
      /section 2.*whole file/,
    ],
    ['INVALID_INPUT', { filePath: 'a.txt', search: 'a' }, /section 2.*replace is required/],
    ['INVALID_INPUT', { filePath: 'a.txt', search: 'a', delete: true }, /section 2.*whole file/],
  ]) {
    assert.match(await agent.refused(code, 'apply_diff', { diffs: [fine, section] }), cause);
    assert.equal(ws.git('status', '--porcelain'), '');
    assert.ok(!fs.existsSync(ws.path('new')));
  }
});

test('a symbol is found only in a file within index.maxFileBytes', async (t) => {
  const padding = '# padding\n'.repeat(200);
  const ws = workspace(t, { 'small.py': def('f'), 'large.py': padding + def('f') });
  ws.configure('index.maxFileBytes = 1000');
  const agent = await ws.agent();
  const edit = (filePath) => ({ filePath, diffs: [{ symbol: 'f', replace: def('g') }] });
  await agent.data('apply_diff', edit('small.py'));
  assert.match(
    await agent.refused('LIMIT_EXCEEDED', 'apply_diff', edit('large.py')),
    /section 1.*index\.maxFileBytes/,
  );
  await agent.edit('large.py', 'def f', 'def h');
  assert.deepEqual([ws.read('small.py'), ws.read('large.py')], [def('g'), padding + def('h')]);
});

test('without a path, startLine chooses among the namesakes of one file only', async (t) => {
  const overloads = 'void f(int) {}\nvoid f(char) {}\n';
  const ws = workspace(t, { 'a.cc': overloads, 'b.py': def('g'), 'c.py': def('g') });
  const agent = await ws.agent();
  const edit = (symbol, startLine) => ({ diffs: [{ symbol, startLine, replace: '' }] });
  assert.match(await agent.refused('AMBIGUOUS_SYMBOL', 'apply_diff', edit('f')), /startLine/);
  assert.match(await agent.refused('AMBIGUOUS_SYMBOL', 'apply_diff', edit('g', 1)), /c\.py/);
  await agent.data('apply_diff', edit('f', 2));
  assert.equal(ws.read('a.cc'), 'void f(int) {}\n');
});

test('twenty edits at once to one file all land, half of them through a link', async (t) => {
  const numbers = Array.from({ length: 20 }, (_, i) => i);
  const ws = workspace(t, { 'real.txt': numbers.map((i) => `<${i}>\n`).join('') });
  fs.symlinkSync('real.txt', ws.path('soft.txt'));
  const agents = [await ws.agent(), await ws.agent()];
  await Promise.all(
    numbers.map((i) => agents[i % 2].edit(i < 10 ? 'real.txt' : 'soft.txt', `<${i}>`, `[${i}]`)),
  );
  assert.equal(ws.read('real.txt'), numbers.map((i) => `[${i}]\n`).join(''));
  assert.ok(fs.lstatSync(ws.path('soft.txt')).isSymbolicLink());
});

test('a write that fails leaves the old bytes, no temporary and a living daemon', async (t) => {
  const ws = workspace(t, { 'a.txt': 'small\n' });
  spawnSync('sh', ['-c', 'ulimit -f 2048 && exec "$0" daemon start', tandem], {
    cwd: ws.root,
    env: ws.home.env,
  });
  const { pid } = ws.status();
  const agent = await ws.agent();
  const result = await agent.call(
    'apply_diff',
    replacing('a.txt', 'small', 'large '.repeat(400_000)),
  );
  assert.ok(result.isError);
  assert.match(result.content[0].text, /section 1/);
  assert.deepEqual([fs.readdirSync(ws.root), ws.read('a.txt')], [['a.txt'], 'small\n']);
  await agent.edit('a.txt', 'small', 'fine');
  assert.equal(ws.status().pid, pid);
});

test('200 kills of the daemon leave each transaction whole, and lose none that was acknowledged', async (t) => {
  const files = ['a.txt', 'deep/b.txt', 'z.txt'];
  const ws = workspace(t, Object.fromEntries(files.map((file) => [file, 'version 0;\n'])));
  const agent = await ws.agent();
  let version = 0;
  let interrupted = 0;
  for (let round = 0; round < 200; round++) {
    const { pid } = ws.status();
    // The kill comes with one of the changes that a commit makes to the folder.
    let events = round % 7;
    const watcher = fs.watch(ws.root, () => events-- === 0 && process.kill(pid, 'SIGKILL'));
    while (events >= 0) {
      const section = { search: `version ${version};`, replace: `version ${version + 1};` };
      const { isError, content } = await agent.call('apply_diff', {
        diffs: files.map((filePath) => ({ filePath, ...section })),
      });
      if (isError) assert.match(content[0].text, /daemon stopped/);
      else version++;
    }
    watcher.close();
    await untilExited(pid);

    const [{ state }] = (await agent.data('history', { limit: 1 })).transactions;
    interrupted += state === 'rolled-back' ? 1 : 0;
    const found = Number(/\d+/.exec(ws.read('a.txt')));
    assert.ok(found === version || found === version + 1, `${found} after ${version}`);
    version = found;
    for (const file of files) assert.equal(ws.read(file), `version ${version};\n`);
    assert.deepEqual(
      fs.readdirSync(ws.root, { recursive: true }).sort(),
      ['deep', ...files].sort(),
    );
  }
  assert.ok(interrupted > 0, 'no kill came during a commit');
});
