// How daemons and bridges start and end.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { test } from 'node:test';

import { replacing } from '../support/agent.mjs';
import { tandem } from '../support/home.mjs';
import { until, untilExited, whileFrozen } from '../support/wait.mjs';
import { def, workspace } from '../support/workspace.mjs';

const call = (name, args) => ['tools/call', { name, arguments: { ...args, format: 'json' } }];

test('ten clients that start at once, beside a dead socket, get one daemon', async (t) => {
  const ws = workspace(t);
  await ws.killDaemon(ws.json(['daemon', 'start']).pid);
  const clients = Array.from({ length: 10 }, () => ws.rawAgent());
  await Promise.all(clients.map((client) => client.ask(...call('workspace'))));
  assert.equal(ws.status().clients, 10);
  assert.equal(ws.json(['daemon', 'log']).log.match(/ serves /g).length, 2);
});

test('daemon status, list, log and stop start nothing', (t) => {
  const ws = workspace(t);
  ws.home.empty();
  for (const command of ['status', 'list', 'log', 'stop']) ws.json(['daemon', command]);
  const { running, pid, root } = ws.status();
  assert.deepEqual({ running, pid, root }, { running: false, pid: null, root: ws.root });
  assert.deepEqual(fs.readdirSync(ws.home.path), []);
});

test('an idle daemon exits, and one with a client does not', async (t) => {
  const busy = workspace(t);
  busy.configure('[daemon]\nidleSeconds = 1\n');
  const agent = await busy.agent();
  await agent.data('workspace');
  const { pid } = busy.status();
  await untilExited(busy.at('../idle').json(['daemon', 'start']).pid);
  assert.equal(busy.status().pid, pid);
  await agent.client.close();
  await untilExited(pid);
});

test('a daemon without clients exits when its root is removed', async (t) => {
  const ws = workspace(t)
    .at('doomed')
    .write({ 'a.py': def('f') });
  ws.json(['index']);
  const { pid } = ws.status();
  fs.rmSync(ws.root, { recursive: true });
  await untilExited(pid);
});

test('a newer program retires an idle daemon, and an older one never does', async (t) => {
  const ws = workspace(t);
  const newer = ws.path('../newer');
  fs.copyFileSync(tandem, newer);
  const later = fs.statSync(tandem).mtimeMs / 1000 + 60;
  fs.utimesSync(newer, later, later);
  const startNewer = () => {
    const options = { cwd: ws.root, env: ws.home.env, encoding: 'utf8' };
    const { stdout, stderr } = spawnSync(newer, ['daemon', 'start', '--json'], options);
    return { pid: JSON.parse(stdout).pid, stderr };
  };

  const editor = await ws.editor();
  const old = ws.status().pid;
  const whileBusy = startNewer();
  assert.equal(whileBusy.pid, old);
  assert.match(whileBusy.stderr, /a newer tandem/);

  await editor.kill();
  await until('it to be idle', () => ws.status().clients === 0);
  const { pid } = startNewer();
  assert.notEqual(pid, old);
  assert.equal(ws.json(['daemon', 'start']).pid, pid);
  assert.equal(startNewer().pid, pid);
});

test('changed settings take effect at the next command', async (t) => {
  const ws = workspace(t, { 'a.py': def('f') });
  assert.equal(ws.json(['index']).data.symbols, 1);
  await until('it to be idle', () => ws.status().clients === 0);
  ws.write({ '.tandem.toml': 'index.maxFileBytes = 5\n' });
  assert.equal(ws.json(['index']).data.symbols, 0);
});

test('changed settings that must wait say what for', async (t) => {
  const ws = workspace(t);
  ws.json(['shell', 'true']);
  await until('it to be idle', () => ws.status().clients === 0);
  ws.write({ '.tandem.toml': 'index.maxFileBytes = 5\n' });
  assert.match(ws.run(['files']).stderr, /settings have changed.*it has open shells/);
  await ws.agent();
  await until('the agent to attach', () => /others are using it/.test(ws.run(['files']).stderr));
});

test('bad settings are named by file and line', (t) => {
  const ws = workspace(t);
  for (const toml of ['\n[daemon', '[daemon]\nidleSeconds = "soon"']) {
    ws.configure(toml);
    const { status, stdout } = ws.run(['map', '--json']);
    assert.equal(status, 1);
    assert.equal(JSON.parse(stdout).errorCode, 'CONFIG_INVALID');
    assert.match(JSON.parse(stdout).error, /config\.toml:2/);
  }
});

test('an agent is told of bad settings, and works once they are mended', async (t) => {
  const ws = workspace(t, { '.tandem.toml': 'index.poll = 7' });
  const agent = await ws.agent();
  assert.match(await agent.refused('CONFIG_INVALID', 'map'), /\.tandem\.toml:1/);
  ws.write({ '.tandem.toml': '' });
  assert.equal((await agent.data('map')).root, ws.root);
});

test('an editor that was turned away is not waited for', async (t) => {
  const ws = workspace(t, { '.tandem.toml': 'index.poll = 7' });
  await assert.rejects(ws.editor(), /\.tandem\.toml:1/);
  ws.write({ '.tandem.toml': '' });
  assert.equal(ws.json(['map']).complete, true);
  assert.doesNotMatch(ws.json(['daemon', 'log']).log, /reconnected/);
});

test("unknown settings, and those that are not a project's to make, are warnings", (t) => {
  const ws = workspace(t, { '.tandem.toml': 'index.pol = true\nhistory.maxDays = 1\n' });
  const warnings = ws.json(['workspace']).warnings.join('\n');
  assert.match(warnings, /did you mean index\.poll/);
  assert.match(warnings, /history\.maxDays is ignored/);
});

test('a bridge answers what it was asked, and exits at the end of its input', async (t) => {
  const ws = workspace(t);
  const client = ws.rawAgent();
  const id = client.start(...call('workspace'));
  client.child.stdin.end();
  assert.equal((await client.response(id)).result.isError, false);
  assert.equal(await client.exitStatus(), 0);
  assert.equal(ws.status().running, true);
});

test('when the daemon dies, a read is repeated and an edit never is', async (t) => {
  const ws = workspace(t, { 'a.py': def('f') });
  const client = ws.rawAgent();
  await client.ask(...call('workspace'));
  const { pid } = ws.status();
  const [edit, read] = await whileFrozen(pid, async () => {
    const ids = [
      client.start(...call('apply_diff', replacing('a.py', 'pass', 'return'))),
      client.start(...call('read', { path: 'a.py' })),
    ];
    await client.untilForwarded();
    await ws.killDaemon(pid);
    return Promise.all(ids.map(async (id) => (await client.response(id)).result));
  });
  assert.equal(read.isError, false);
  assert.equal(edit.structuredContent.errorCode, 'UNAVAILABLE');
  assert.match(edit.structuredContent.error, /history/);
  assert.deepEqual(ws.json(['history']).data.transactions, []);
  assert.equal(ws.read('a.py'), def('f'));
});

test('an edit that is under way when the daemon is stopped gets its reply', async (t) => {
  const ws = workspace(t);
  const agent = await ws.agent();
  await agent.data('workspace');
  const { pid } = ws.status();
  const diffs = Array.from({ length: 100 }, (_, i) => ({
    filePath: `new/${i}.txt`,
    search: '',
    replace: 'x',
  }));
  const edit = agent.data('apply_diff', { diffs });
  await until('the edit to begin', () => fs.existsSync(ws.path('new')));
  process.kill(pid, 'SIGTERM');
  assert.equal((await edit).files.length, 100);
});

test('a client that stops reading hurts only itself', async (t) => {
  const ws = workspace(t, { 'big.txt': `${'x'.repeat(999)}\n`.repeat(100), 'a.py': def('f') });
  const [stuck, agent] = [ws.rawAgent(), await ws.agent()];
  stuck.child.stdout.pause();
  const read = call('read', { path: 'big.txt', budget: 1e6 });
  const ids = Array.from({ length: 100 }, () => stuck.start(...read));
  await until('its replies to back up', () => stuck.child.stdout.readableLength > 0);
  await agent.edit('a.py', 'f(', 'g(');
  assert.deepEqual(await agent.definitions('g'), ['a.py:1']);

  stuck.child.stdout.resume();
  for (const id of ids) assert.equal((await stuck.response(id)).result.isError, false);
});

test('clients that vanish in the middle of their queries use up no readers of the index', async (t) => {
  const ws = workspace(t, { 'a.py': def('f') });
  ws.json(['index']);
  const { pid } = ws.status();
  // Together, more than LMDB has slots for.
  for (let i = 0; i < 40; i++) {
    const client = ws.rawAgent();
    for (let j = 0; j < 40; j++) client.start(...call('symbols', { query: 'f' }));
    for (let j = 0; j < 30; j++) assert.equal((await client.next()).result.isError, false);
    await client.kill();
  }
  await until('them to go', () => ws.status().clients === 0);
  ws.write({ 'a.py': def('g') });
  const { data, warnings } = ws.json(['index']);
  assert.deepEqual([data.symbols, warnings, ws.status().pid], [1, [], pid]);
  assert.doesNotMatch(ws.json(['daemon', 'log']).log, /MDB_|error/);
});
