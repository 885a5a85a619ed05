// The machine fails around a running daemon: it says why, loses nothing, and recovers.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import readline from 'node:readline';
import { test } from 'node:test';

import { replacing } from '../support/agent.mjs';
import { faultsOf } from '../support/faults.mjs';
import { until, untilExited, whileFrozen } from '../support/wait.mjs';
import { def, many, workspace } from '../support/workspace.mjs';

const NO_SPACE = /No space left on device/;
const stateOf = (ws) => path.dirname(ws.status().journalPath);
const warningsOf = async (agent) => (await agent.envelope('workspace')).warnings.join('\n');

/** Runs `body` beside a daemon that has indexed two files, and checks that it lives through it. */
function survives(name, body) {
  test(name, async (t) => {
    const ws = workspace(t, { 'a.py': def('first'), 'lib/b.py': def('second') });
    const faults = faultsOf(ws);
    const agent = await ws.agent();
    await agent.data('index');
    const status = ws.status();
    await body({ ws, agent, faults, status });
    assert.equal(ws.status().pid, status.pid);
  });
}

for (const place of ['workspace', 'journal']) {
  survives(`an edit on a full disk under the ${place} leaves no trace`, async (scene) => {
    const { ws, agent, faults, status } = scene;
    const diffs = [
      { filePath: 'a.py', search: 'first', replace: 'edited' },
      { filePath: 'new/c.txt', search: '', replace: 'a line\n'.repeat(20_000) },
    ];
    await faults.during('full', place === 'journal' ? status.journalPath : ws.root, async () => {
      const message = await agent.refused('IO_ERROR', 'apply_diff', { diffs });
      assert.match(message, /No space left on device.*nothing was changed/);
      assert.deepEqual(fs.readdirSync(ws.root).sort(), ['a.py', 'lib']);
      assert.deepEqual(await agent.definitions('first'), ['a.py:1']);
    });
    await agent.data('apply_diff', { diffs });
    await agent.data('undo');
    assert.equal(ws.read('a.py'), def('first'));
  });
}

survives('with a full disk under the index, answers are still fresh', async (scene) => {
  const { ws, agent, faults, status } = scene;
  const names = (file) => Array.from({ length: 200 }, (_, i) => def(`fn_${file}_${i}`)).join('');
  await faults.during('full', status.indexPath, async () => {
    ws.write(many(50, (i) => [`f${i}.py`, names(i)]));
    assert.match(await agent.refused('IO_ERROR', 'index'), NO_SPACE);
    assert.match(await warningsOf(agent), /index cannot be stored/);
    await agent.edit('f7.py', 'fn_7_0', 'edited');
    assert.deepEqual(await agent.definitions('edited'), ['f7.py:1']);
    assert.deepEqual(await agent.definitions('fn_7_0'), []);
  });
  await until('it to be stored', async () => (await warningsOf(agent)) === '');
  assert.equal((await agent.data('index')).symbols, 2 + 50 * 200);
});

survives('with a full disk under its log, a command runs and says so', async (scene) => {
  const { ws, agent, faults } = scene;
  await faults.during('full', path.join(stateOf(ws), 'shells'), async () => {
    const { data, warnings } = await agent.envelope('shell', { command: 'echo one' });
    assert.deepEqual([data.exitCode, data.output.trim()], [0, 'one']);
    assert.match(warnings.join(), NO_SPACE);
  });
  const { logFile } = await agent.data('shell', { command: 'echo two' });
  assert.match(fs.readFileSync(logFile, 'utf8'), /^two\r?$/m);
});

test('a daemon that first starts on a full disk reads, and tells the way out', async (t) => {
  const ws = workspace(t, { 'a.py': def('first') });
  const agent = await faultsOf(ws).during('full', ws.home.path, async () => {
    const agent = await ws.agent();
    assert.deepEqual(await agent.definitions('first'), ['a.py:1']);
    const edit = replacing('a.py', 'first', 'edited');
    assert.match(
      await agent.refused('JOURNAL_UNAVAILABLE', 'apply_diff', edit),
      /No space left on device.*`tandem daemon stop`/,
    );
    assert.match(await warningsOf(agent), /No space left on device.*`tandem index --clear`/);
    assert.match(await agent.refused('IO_ERROR', 'shell', { command: 'true' }), NO_SPACE);
    return agent;
  });
  assert.equal(ws.json(['index', '--clear']).data.symbols, 1);
  ws.stopDaemon();
  await agent.edit('a.py', 'first', 'edited');
});

survives('out of watches, it polls and says so until some come free', async (scene) => {
  const { ws, agent, faults } = scene;
  await faults.during('unwatchable', ws.path('new'), async () => {
    for (const name of ['one', 'two', 'three']) {
      ws.write({ 'new/deep/c.py': def(name) });
      assert.deepEqual(await agent.definitions(name), ['new/deep/c.py:1']);
    }
    assert.match(await warningsOf(agent), /polling.*raise fs\.inotify\.max_user_watches/);
  });
  assert.equal(await warningsOf(agent), '');
});

survives('a write whose event is lost to a full queue is seen', async ({ ws, agent, status }) => {
  const room = Number(fs.readFileSync('/proc/sys/fs/inotify/max_queued_events', 'utf8'));
  await whileFrozen(status.pid, () => {
    // Two files in turn, since equal events in a row are merged.
    const files = ['x', 'y'].map((name) => fs.openSync(ws.path(name), 'w'));
    for (let i = 0; i <= room; ++i) fs.writeSync(files[i % 2], 'z');
    files.forEach((file) => fs.closeSync(file));
    fs.rmSync(ws.path('a.py'));
    ws.write({ 'lib/b.py': def('first') });
  });
  assert.deepEqual(await agent.definitions('first'), ['lib/b.py:1']);
});

survives('what changed while it was out of descriptors is seen afterwards', async (scene) => {
  const { ws, agent, status } = scene;
  const prlimit = (...args) =>
    execFileSync('prlimit', [`--pid=${status.pid}`, ...args], { encoding: 'utf8' });
  const usual = prlimit('--nofile', '--raw', '--noheadings', '--output=SOFT').trim();
  prlimit('--nofile=3:');
  try {
    ws.write({ 'a.py': def('changed'), 'new/c.py': def('changed') });
    assert.match(await agent.text('symbols', { query: 'changed' }), /Too many open files/);
    await agent.refused('IO_ERROR', 'apply_diff', replacing('lib/b.py', 'second', 'edited'));
    await agent.refused('IO_ERROR', 'index');
  } finally {
    prlimit(`--nofile=${usual}:`);
  }
  assert.deepEqual(await agent.definitions('changed'), ['a.py:1', 'new/c.py:1']);
  await until('it to be stored', async () => (await warningsOf(agent)) === '');
  assert.equal((await agent.data('index')).symbols, 3);
});

survives('an editor that stops reading holds up no agent', async ({ ws, agent }) => {
  const editor = await ws.editor();
  ws.write({ 'many.py': Array.from({ length: 2000 }, (_, i) => def(`f${i}`)).join('') });
  editor.child.stdout.pause();
  const textDocument = { uri: editor.uri('many.py') };
  const ids = Array.from({ length: 10 }, () =>
    editor.start('textDocument/documentSymbol', { textDocument }),
  );
  await until('its replies to back up', () => editor.child.stdout.readableLength > 0);
  await agent.edit('a.py', 'first', 'edited');
  assert.deepEqual(await agent.definitions('edited'), ['a.py:1']);
  editor.child.stdout.resume();
  for (const id of ids) assert.equal((await editor.response(id)).result.length, 2000);
});

for (const how of ['moved', 'deleted']) {
  survives(`a root that is ${how} is said to be, and served once it is back`, async (scene) => {
    const { ws, agent } = scene;
    const aside = `${ws.root}-aside`;
    await agent.edit('a.py', 'first', 'edited');
    if (how === 'moved') {
      fs.renameSync(ws.root, aside);
    } else {
      fs.cpSync(ws.root, aside, { recursive: true });
      fs.rmSync(ws.root, { recursive: true });
    }
    assert.match(await warningsOf(agent), /deleted or moved/);
    for (const [tool, args] of [
      ['symbols', { query: 'edited' }],
      ['read', { path: 'a.py' }],
      ['apply_diff', replacing('a.py', 'edited', 'again')],
      ['apply_diff', replacing('new/c.py', '', 'x')],
      ['undo', {}],
      ['shell', { command: 'true' }],
    ]) {
      const { isError, content } = await agent.call(tool, args);
      assert.ok(isError, tool);
      assert.match(content[0].text, /deleted or moved/);
    }
    assert.ok(!fs.existsSync(ws.root));

    fs.renameSync(aside, ws.root);
    await agent.data('undo');
    assert.deepEqual(await agent.definitions('first'), ['a.py:1']);
  });
}

for (const what of ['socket', 'state folder']) {
  test(`a daemon whose ${what} is removed gives way to one that all clients share`, async (t) => {
    const ws = workspace(t, { 'a.py': def('first') });
    await (await ws.editor()).type('a.py', def('first'), def('unsaved'));
    const { pid } = ws.status();
    fs.rmSync(path.join(stateOf(ws), what === 'socket' ? what : ''), { recursive: true });
    const next = ws.json(['daemon', 'start']).pid;
    await untilExited(pid);
    const agent = await ws.agent();
    await until('the editor', async () => (await agent.definitions('unsaved')).length === 1);
    assert.equal(ws.status().pid, next);
  });
}

survives('a client of another protocol is told what to do', async ({ ws }) => {
  const greet = async (hello) => {
    const socket = net.connect(path.join(stateOf(ws), 'socket'));
    socket.write(`${JSON.stringify(hello)}\n`);
    const [line] = await once(readline.createInterface(socket), 'line');
    socket.destroy();
    return JSON.parse(line);
  };
  for (const hello of [
    { tandem: 0, version: '0.0.1', purpose: 'mcp' },
    { tandem: 99, version: '99.0.0', purpose: 'mcp' },
  ]) {
    const { verdict, message } = await greet(hello);
    assert.equal(verdict, 'refused');
    assert.match(message, new RegExp(`${hello.version} cannot talk.*\`tandem daemon stop\``));
  }
  assert.equal((await greet({ tandem: 99, purpose: 'status' })).pid, ws.status().pid);
});

test("a later daemon's refusal reaches the agent, which carries on once that has gone", async (t) => {
  const ws = workspace(t, { 'a.py': def('first') });
  const welcome = { tandem: 99, version: '99.0.0', verdict: 'refused', message: 'too old' };
  fs.mkdirSync(stateOf(ws), { recursive: true });
  const socket = path.join(stateOf(ws), 'socket');
  const later = net.createServer((peer) => peer.resume().end(`${JSON.stringify(welcome)}\n`));
  await once(later.listen(socket), 'listening');
  let agent;
  try {
    agent = await ws.agent();
    assert.equal(await agent.refused('UNSUPPORTED_FORMAT', 'map'), 'too old');
  } finally {
    await once(later.close(), 'close');
  }
  assert.deepEqual(await agent.definitions('first'), ['a.py:1']);
});
