// Nobody else gets in: no other user, and no project that has not been trusted.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';

import { faultsOf } from '../support/faults.mjs';
import { def, workspace } from '../support/workspace.mjs';

// Nothing here may owe its privacy to the umask.
process.umask(0);

const modeOf = (file) => fs.lstatSync(file).mode & 0o777;
const below = (folder) => [
  folder,
  ...fs.readdirSync(folder, { recursive: true }).map((name) => path.join(folder, name)),
];

function foldersOf(ws) {
  const { indexPath, journalPath } = ws.status();
  const state = path.dirname(journalPath);
  return { index: indexPath, caches: path.dirname(indexPath), state, states: path.dirname(state) };
}

/** Has tandem write each kind of file that it keeps. */
async function useEverything(ws) {
  const agent = await ws.agent();
  await agent.edit('a.py', 'secret', 'edited');
  await agent.data('index');
  await agent.data('shell', { command: 'echo secret' });
  await ws.http();
  ws.json(['trust', '--yes']);
}

for (const [where, name] of [
  ['HOME', undefined],
  ['a TANDEM_HOME too long for a socket', 'h'.repeat(120)],
]) {
  test(`all that tandem keeps in ${where} is private, whatever the umask`, async (t) => {
    const ws = workspace(t, { 'a.py': def('secret') });
    if (name) {
      ws.home.env.TANDEM_HOME = path.join(ws.home.base, name);
      ws.write({ [`../${name}/config.toml`]: 'languageServers.enabled = false' });
    }
    await useEverything(ws);
    const { caches, states } = foldersOf(ws);
    const kept = [...below(caches), ...below(states)];
    const kinds = ['/socket', '/lock', '/journal/data.mdb', '/log', '.log', '/http-token'];
    assert.deepEqual(
      kinds.filter((kind) => !kept.some((file) => file.endsWith(kind))),
      [],
    );
    assert.deepEqual(
      kept.filter((file) => (modeOf(file) & 0o077) !== 0),
      [],
    );
  });
}

test('folders that were left open are closed', async (t) => {
  const ws = workspace(t, { 'a.py': def('secret') });
  const { state, ...others } = foldersOf(ws);
  const folders = [state, `${state}/journal`, `${state}/shells`, ...Object.values(others)];
  for (const folder of folders) fs.mkdirSync(folder, { recursive: true, mode: 0o777 });
  await useEverything(ws);
  assert.deepEqual(
    folders.filter((folder) => modeOf(folder) !== 0o700),
    [],
  );
});

test("another user's settings, state or token is refused by name", async (t) => {
  const ws = workspace(t);
  const faults = faultsOf(ws);
  await (await ws.http()).kill();
  const { state, states } = foldersOf(ws);
  const settings = path.join(ws.home.path, '.config/tandem/config.toml');
  // As /tmp is.
  for (const folder of [ws.home.base, path.dirname(states)]) fs.chmodSync(folder, 0o1777);
  for (const [place, command] of [
    [ws.home.path, ['map']],
    [settings, ['map']],
    [settings, ['patch', 'status']],
    [states, ['map']],
    [states, ['trust', '--yes']],
    [state, ['map']],
    [`${state}/http-token`, ['http', '--port', '0']],
  ]) {
    const { status, stderr } = await faults.during('foreign', place, () => ws.run(command));
    assert.equal(status, 1, command.join(' '));
    assert.ok(/(\S+) belongs to another user/.exec(stderr)?.[1].startsWith(place), stderr);
  }
  assert.equal(ws.status().running, false);
});

test("another user's settings are read where only you could have put them", async (t) => {
  const ws = workspace(t, { 'a.py': def('f') });
  ws.configure('index.maxFileBytes = 5\n');
  const folder = path.join(ws.home.path, '.config/tandem');
  fs.chmodSync(folder, 0o755);
  const index = () => ws.json(['index']).data;
  const { skipped } = await faultsOf(ws).during('foreign', `${folder}/config.toml`, index);
  assert.equal(skipped.length, 1);
});

test("another user's index folder is replaced, and never used", async (t) => {
  const ws = workspace(t, { 'a.py': def('secret') });
  const faults = faultsOf(ws);
  const { indexPath } = ws.json(['index']).data;
  ws.stopDaemon();
  ws.write({ [`${indexPath}/theirs`]: '' });
  const { data } = await faults.during('foreign', indexPath, () => ws.json(['index']));
  assert.equal(data.symbols, 1);
  assert.ok(!fs.existsSync(`${indexPath}/theirs`));
});

test("another user's trust is not yours", async (t) => {
  const ws = workspace(t);
  const faults = faultsOf(ws);
  const isTrusted = () => {
    ws.stopDaemon();
    return !ws.run(['doctor']).stdout.includes('trust: none');
  };
  ws.json(['trust', '--yes']);
  assert.ok(isTrusted());
  const { state, states } = foldersOf(ws);
  for (const place of below(path.join(states, 'trust', path.basename(state)))) {
    assert.ok(!(await faults.during('foreign', place, isTrusted)), place);
  }
});

test('daemon and client each refuse another user at the other end of the socket', async (t) => {
  const ws = workspace(t, { 'a.py': def('secret') });
  const faults = faultsOf(ws);
  const { pid } = ws.json(['daemon', 'start']);
  const read = () => ws.run(['read', 'a.py']);

  const atDaemon = await faults.during('stranger', '/', () => ws.run(['daemon', 'status']));
  assert.match(atDaemon.stdout, /not running/);
  assert.match(ws.json(['daemon', 'log']).log, /refused a connection from another user/);
  const atClient = await faults.during('stranger', ws.root, read);
  assert.deepEqual([atClient.status, atClient.stdout], [1, '']);
  assert.match(atClient.stderr, /socket belongs to another user/);
  assert.match(read().stdout, /secret/);
  assert.equal(ws.status().pid, pid);
});

test('nothing that an untrusted project names is run', async (t) => {
  const ws = workspace(t).withServers();
  const ran = ws.path('../ran');
  const program = ws.path('bin/program');
  const script = `#!/bin/sh\necho "$0" >> ${ran}\nexec sh "$@"\n`;
  const python = `open(${JSON.stringify(ran)}, "a").write(__file__)\n`;
  const programs = ['bin/program', 'bin/python3', 'bin/clangd', '.venv/bin/python', 'python3'];
  ws.write({
    'a.c': 'int a;\n',
    'a.py': def('f'),
    'a.ts': 'export const a = 1;\n',
    '.tandem.toml': `shell.program = "${program}"
      languageServers.clangd.command = ["${program}"]
      languageServers.pyright.settings.python.pythonPath = "${program}"
      languageServers.typescript.env.PATH = "${ws.path('bin')}"`,
    'compile_commands.json': JSON.stringify([
      { directory: ws.root, file: 'a.c', command: `${program} -c a.c` },
    ]),
    '.clangd': `CompileFlags: {Compiler: ${program}}\n`,
    'pyrightconfig.json': JSON.stringify({ venvPath: '.', venv: '.venv' }),
    'json.py': python,
    'sitecustomize.py': python,
    'tsconfig.json': JSON.stringify({ compilerOptions: { plugins: [{ name: 'plugin' }] } }),
    'node_modules/plugin/index.js': `require('fs').appendFileSync('${ran}', __filename);\n`,
    ...Object.fromEntries(programs.map((name) => [name, script])),
  }).commit();
  for (const name of programs) fs.chmodSync(ws.path(name), 0o755);
  for (const key of ['core.fsmonitor', 'diff.external']) ws.git('config', key, program);
  ws.home.env.PATH = `${ws.path('bin')}:.:${ws.home.env.PATH}`;

  const agent = await ws.agent();
  for (const file of ['a.c', 'a.py', 'a.ts']) {
    const { checked } = await agent.data('diagnostics', { path: file, waitMs: 50_000 });
    assert.equal(checked[0].status, 'final', file);
  }
  await agent.data('impact', { changed: true });
  await agent.data('shell', { command: 'true' });
  assert.equal(fs.existsSync(ran) && fs.readFileSync(ran, 'utf8'), false);

  ws.json(['trust', '--yes']);
  await agent.call('shell', { command: 'true', shellId: 'trusted' });
  assert.equal(fs.readFileSync(ran, 'utf8'), `${program}\n`);
});
