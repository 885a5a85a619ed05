// Which daemon a client gets, and where that keeps its files.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';

import { replacing } from '../support/agent.mjs';
import { def, repository, workspace } from '../support/workspace.mjs';

test('the root is the work tree around a folder, unless --root names another', (t) => {
  const ws = repository(t, { 'src/.tandem.toml': '' });
  assert.equal(ws.at('src/deep').status().root, ws.root);
  assert.equal(ws.json(['--root', 'src', 'daemon', 'status']).root, ws.path('src'));
});

test('outside git, the root is the nearest folder with .tandem.toml, or else this one', (t) => {
  const ws = workspace(t, { 'marked/.tandem.toml': '' });
  assert.equal(ws.at('marked/deep').status().root, ws.path('marked'));
  assert.equal(ws.at('plain/deep').status().root, ws.path('plain/deep'));
});

test('CLAUDE_PROJECT_DIR stands in for the working directory', async (t) => {
  const ws = repository(t, { 'src/a.py': '' });
  ws.home.env.CLAUDE_PROJECT_DIR = ws.path('src');
  const agent = await ws.at('../elsewhere').agent();
  assert.equal((await agent.data('workspace')).root, ws.root);
});

test('a submodule belongs to its superproject', async (t) => {
  const ws = repository(t);
  const library = ws.at('../library').write({ 'a.py': def('in_library') });
  ws.git('submodule', 'add', library.commit().root, 'vendor/library');
  const agent = await ws.at('vendor/library').agent();
  assert.deepEqual(await agent.definitions('in_library'), ['vendor/library/a.py:1']);
});

test('a linked worktree is its own root, to which absolute paths and their undo go', async (t) => {
  const ws = repository(t, { 'a.py': def('shared') });
  ws.git('worktree', 'add', '.wt/x');
  const linked = ws.at('.wt/x').write({ 'b.py': def('only_here') });
  assert.deepEqual(await (await linked.agent()).definitions('only_here'), ['b.py:1']);

  const agent = await ws.agent();
  assert.deepEqual(await agent.definitions('only_here'), []);
  await agent.edit('a.py', 'shared', 'in_main');
  const { root, transaction } = await agent.edit(linked.path('a.py'), 'shared', 'in_linked');
  assert.equal(root, linked.root);
  assert.match((await agent.data('history', { transaction })).diff, /in_linked/);

  assert.equal((await agent.data('undo')).root, linked.root);
  assert.deepEqual([ws.read('a.py'), linked.read('a.py')], [def('in_main'), def('shared')]);
  assert.equal((await agent.data('undo')).root, ws.root);
  assert.equal((await agent.data('undo', { redo: true })).root, ws.root);
  assert.equal((await agent.data('undo', { redo: true })).root, linked.root);
});

test("a new worktree starts from its sibling's index, and answers for its own files", async (t) => {
  const ws = repository(t, { 'gone.py': def('gone'), 'other.py': def('old') });
  const contents = (each) => each.json(['index', '--details']).data.details.files;
  contents(ws);
  ws.write({ 'a.py': def('shared') }).commit();
  const inMain = contents(ws).find((file) => file.path === 'a.py');

  ws.git('worktree', 'add', '../linked');
  const linked = ws.at('../linked').write({ 'other.py': def('new') });
  linked.git('rm', 'gone.py');
  const agent = await linked.agent();
  const found = await Promise.all(
    ['shared', 'new', 'old', 'gone'].map((n) => agent.definitions(n)),
  );
  assert.deepEqual(found, [['a.py:1'], ['other.py:1'], [], []]);
  // An index of its own would have numbered this text first.
  assert.ok(inMain.content >= 3);
  assert.equal(contents(linked).find((file) => file.path === 'a.py').content, inMain.content);
});

test('the home folder and / need --root', async (t) => {
  const ws = workspace(t);
  ws.home.empty();
  for (const cwd of [ws.home.path, '/']) {
    const { status, stderr } = ws.run(['daemon', 'status'], { cwd });
    assert.equal(status, 1);
    assert.match(stderr, /--root/);
  }
  const home = ws.at(ws.home.path).write({ 'a.py': '' });
  const { data } = home.json(['--root', '.', 'files', '--recursive']);
  assert.deepEqual(
    data.entries.filter(({ type }) => type === 'file'),
    [{ path: 'a.py', type: 'file' }],
  );
});

test('an agent started in the home folder connects, and is told why tools fail', async (t) => {
  const ws = workspace(t);
  const agent = await ws.at(ws.home.path).agent();
  assert.ok((await agent.client.listTools()).tools.length > 0);
  assert.match(await agent.refused('INVALID_INPUT', 'map'), /--root/);
});

test('a root behind a symbolic link works under both spellings', async (t) => {
  const ws = workspace(t, { 'src/a.py': def('f'), 'src/b.py': 'f()\n' });
  fs.symlinkSync(ws.root, ws.path('../link'));
  const link = ws.at('../link');
  const agent = await ws.at('../elsewhere').agent({ args: ['--root', link.root] });
  for (const path of ['src/a.py', ws.path('src/a.py'), link.path('src/a.py')]) {
    assert.equal((await agent.data('read', { path })).file, 'src/a.py');
  }
  const editor = await link.editor();
  const found = await editor.about('definition', 'src/b.py', {
    position: { line: 0, character: 0 },
  });
  assert.equal(found[0].uri, editor.uri(link.path('src/a.py')));
  assert.equal(ws.json(['daemon', 'list']).daemons.length, 1);
});

test('two workspaces and a TANDEM_HOME, each 200 bytes deep, work side by side', async (t) => {
  const deep = workspace(t).at('d'.repeat(200));
  deep.home.env.TANDEM_HOME = deep.path('tandem');
  const folders = ['one', 'two'].map((name) => deep.at(name).write({ [`${name}.py`]: def('f') }));
  const agents = await Promise.all(folders.map((folder) => folder.agent()));
  assert.deepEqual(await agents[0].definitions('f'), ['one.py:1']);
  assert.deepEqual(await agents[1].definitions('f'), ['two.py:1']);
  assert.equal(deep.json(['daemon', 'list']).daemons.length, 2);
});

test('TANDEM_HOME holds the settings, the index and the journal', (t) => {
  const ws = workspace(t, { 'a.py': def('f') });
  ws.home.empty();
  const own = ws.at('../own').write({ 'config.toml': 'index.maxFileBytes = 5' });
  ws.home.env.TANDEM_HOME = own.root;
  assert.equal(ws.json(['index']).data.skipped[0].path, 'a.py');
  const { indexPath, journalPath } = ws.status();
  assert.ok(indexPath.startsWith(own.root) && journalPath.startsWith(own.root));
  assert.deepEqual(fs.readdirSync(ws.home.path), []);
});

test('a scrubbed environment finds the same daemon', (t) => {
  const ws = workspace(t);
  const other = ws.at('../other').root;
  const env = { ...ws.home.env, TMPDIR: other, XDG_RUNTIME_DIR: other, XDG_STATE_HOME: other };
  assert.equal(ws.json(['daemon', 'start'], { env }).pid, ws.status().pid);
});

test('nothing is written in the workspace but what was asked for', async (t) => {
  const ws = workspace(t, { 'a.py': def('f') });
  const agent = await ws.agent();
  await agent.data('index');
  await agent.data('apply_diff', { ...replacing('dry/b.py', '', 'x'), dryRun: true });
  await agent.edit('new/deep/b.py', '', def('g'));
  await agent.data('undo');
  await agent.edit('a.py', 'pass', 'return');
  ws.stopDaemon();
  assert.deepEqual(fs.readdirSync(ws.root), ['a.py']);
});
