// Language servers that are missing or misbehave, their life cycle, and their settings.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';

import { until, untilExited } from '../support/wait.mjs';
import { def, repository, workspace } from '../support/workspace.mjs';

const script = fileURLToPath(new URL('../support/faulty_server.mjs', import.meta.url));

function serverTable(ws) {
  const command = JSON.stringify([process.execPath, script, ws.path('../pids')]);
  return `[languageServers.faulty]\ncommand = ${command}\nextensions = [".lua"]\n`;
}

function withFaulty(t, files, general = '') {
  const ws = workspace(t, files);
  return ws.withServers(`${general}\n${serverTable(ws)}`);
}

/** For each start, the server's process and its stray child. */
function starts(ws) {
  const text = fs.existsSync(ws.path('../pids')) ? ws.read('../pids') : '';
  return text
    .split('\n')
    .filter(Boolean)
    .map((line) => line.split(' ').map(Number));
}

async function check(agent, path, waitMs = 50_000) {
  const { data, warnings, complete } = await agent.envelope('diagnostics', { path, waitMs });
  const messages = data.diagnostics.map(({ message }) => message);
  return { status: data.checked[0].status, messages, notes: warnings.join('\n'), complete };
}

test('any server can be added by settings, with an environment and settings', async (t) => {
  const ws = workspace(t, { 'a.lua': '-- bad\n' });
  ws.withServers(`${serverTable(ws)}env = { SUFFIX = "!" }\nsettings = { word = "luck" }\n`);
  const agent = await ws.agent();
  await agent.data('symbols', { query: 'bad' });
  assert.deepEqual(starts(ws), []);
  const { status, messages } = await check(agent, 'a.lua');
  assert.deepEqual([status, messages], ['final', ['bad luck!']]);
});

test('a missing server leaves the syntax check, and says how to get it', async (t) => {
  const ws = workspace(t, { 'a.py': 'def f(:\n' }).withServers();
  ws.home.env.PATH = '/nowhere';
  const { status, messages, notes } = await check(await ws.agent(), 'a.py');
  assert.deepEqual([status, messages.length], ['syntax-only', 1]);
  assert.match(notes, /pyright is not installed: npm install -g pyright/);
  assert.match(
    ws.run(['doctor']).stdout,
    /warn pyright: .*npm install.*\n.*\nok +gopls: .*go install/,
  );
});

for (const [fault, note] of [
  ['crash', /faulty exited with status 3 \(Error: out of luck\)/],
  ['nonsense', /faulty sent nonsense/],
  ['hang', /faulty gave no answer for 3 s/],
]) {
  test(`a server's ${fault} costs only its own results, and it is started again`, async (t) => {
    const files = { 'a.lua': `-- ${fault}\nif\n`, 'b.c': 'int a = b;\n' };
    const ws = withFaulty(t, files, fault === 'hang' ? 'timeoutSeconds = 3' : '');
    const agent = await ws.agent();
    const failed = await check(agent, 'a.lua');
    assert.deepEqual([failed.status, failed.messages.length], ['syntax-only', 1]);
    assert.match(failed.notes, note);
    await Promise.all(starts(ws).flat().map(untilExited));
    if (fault !== 'hang') assert.equal((await check(agent, 'b.c')).status, 'final');

    ws.write({ 'a.lua': '-- bad\n' });
    assert.deepEqual((await check(agent, 'a.lua')).messages, ['bad word']);
  });
}

test('a server that keeps crashing is not started for each request', async (t) => {
  const ws = withFaulty(t, { 'a.lua': '-- crash\n' });
  const agent = await ws.agent();
  await until('it to back off', async () =>
    /tried again in \d+ s/.test((await check(agent, 'a.lua')).notes),
  );
  assert.equal((await agent.data('workspace')).languageServers[0].state, 'failed');
  assert.equal(ws.run(['diagnostics', '--all', '--fail-on', 'error']).status, 1);
});

test('a flood on standard error is passed over', async (t) => {
  const agent = await withFaulty(t, { 'a.lua': '-- flood bad\n' }).agent();
  assert.deepEqual((await check(agent, 'a.lua')).messages, ['bad word']);
});

test('silence is pending, never clean, and holds up no edit', async (t) => {
  const ws = workspace(t, { 'a.lua': '-- bad\n' });
  ws.configure(`[languageServers]\neditWaitMs = 100\n${serverTable(ws)}`);
  const agent = await ws.agent();
  assert.deepEqual((await check(agent, 'a.lua')).messages, ['bad word']);
  const { diagnostics } = await agent.edit('a.lua', '-- bad', '-- hang\nif');
  assert.deepEqual([diagnostics.status, diagnostics.introduced[0].source], ['pending', 'tandem']);

  ws.write({ 'a.lua': '-- hang\n' });
  const { status, messages, complete } = await check(agent, 'a.lua', 100);
  assert.deepEqual([status, messages, complete], ['pending', [], false]);
  const command = ws.run(['diagnostics', '--all', '--fail-on', 'error', '--wait-ms', '100']);
  assert.equal(command.status, 1);
  assert.match(command.stdout, /^1 file pending: faulty has not finished/);
});

test('an edit that waits for a server is still answered when the daemon stops', async (t) => {
  const ws = withFaulty(t, { 'a.lua': '-- fine\n' });
  const reply = (await ws.agent()).edit('a.lua', 'fine', 'hang');
  await until('the server', () => starts(ws).length > 0);
  ws.stopDaemon();
  const { transaction, diagnostics } = await reply;
  assert.deepEqual([transaction, diagnostics.status], [1, 'pending']);
});

for (const [end, stop] of [
  ['the daemon stops', (ws) => ws.stopDaemon()],
  ['the daemon is killed', (ws) => ws.killDaemon()],
  ['it has been idle', () => {}],
]) {
  test(`a server and all that it started end when ${end}`, async (t) => {
    const ws = withFaulty(t, { 'a.lua': '' }, end.includes('idle') ? 'idleSeconds = 1' : '');
    const agent = await ws.agent();
    assert.equal((await check(agent, 'a.lua')).status, 'final');
    await stop(ws);
    await Promise.all(starts(ws).flat().map(untilExited));
    assert.equal((await check(agent, 'a.lua')).status, 'final');
    assert.equal(starts(ws).length, 2);
  });
}

test("a project's settings start nothing and loosen nothing until it is trusted", async (t) => {
  const ws = workspace(t, { 'a.lua': '-- bad\n', 'a.txt': 'a' });
  ws.write({ '.tandem.toml': `[approval]\nedits = "auto"\n${serverTable(ws)}` }).commit();
  ws.configure('[approval]\nedits = "deny"\n[languageServers]\n');
  const agent = await ws.agent();
  const edit = { filePath: 'a.txt', diffs: [{ search: 'a', replace: 'aa' }] };
  assert.equal((await check(agent, 'a.lua')).status, 'syntax-only');
  assert.match(await agent.text('workspace'), /faulty\.command is ignored until `tandem trust`/);
  await agent.refused('REJECTED', 'apply_diff', edit);

  const declined = ws.run(['trust'], { input: 'n\n' });
  assert.deepEqual([declined.status, starts(ws)], [1, []]);
  assert.match(declined.stdout, /faulty_server\.mjs/);
  assert.equal(ws.run(['trust'], { input: 'y\n' }).status, 0);
  assert.equal((await check(agent, 'a.lua')).status, 'final');
  await agent.data('apply_diff', edit);

  ws.git('worktree', 'add', '../second');
  assert.equal((await check(await ws.at('../second').agent(), 'a.lua')).status, 'final');

  ws.write({ '.tandem.toml': `${ws.read('.tandem.toml')}# changed\n` });
  assert.equal((await check(agent, 'a.lua')).status, 'syntax-only');
  await Promise.all(starts(ws)[0].map(untilExited));
  ws.json(['trust', '--yes']);
  ws.json(['trust', '--revoke']);
  assert.equal((await check(agent, 'a.lua')).status, 'syntax-only');
});

test('a folder that claims to be a worktree does not share its trust', (t) => {
  const trusted = repository(t, { 'a.py': def('f') }).withServers();
  trusted.json(['trust', '--yes']);
  trusted.git('worktree', 'add', '../real');
  const claims = {
    pointer: { '.git': `gitdir: ${trusted.path('.git')}\n` },
    borrowed: { '.git': `gitdir: ${trusted.path('.git/worktrees/real')}\n` },
    common: { '.git/HEAD': 'ref: refs/heads/main\n', '.git/commondir': trusted.path('.git') },
  };
  for (const [name, files] of Object.entries(claims)) {
    assert.match(trusted.at(`../${name}`).write(files).run(['doctor']).stdout, /trust: none/, name);
  }
  assert.doesNotMatch(trusted.at('../real').run(['doctor']).stdout, /trust: none/);
});

test("a server among the project's own programs is not found until it is trusted", async (t) => {
  const ws = workspace(t, { 'a.go': 'package a\n' }).withServers();
  ws.write({ 'bin/gopls': `#!/bin/sh\n: > ${ws.path('ran')}\n` });
  fs.chmodSync(ws.path('bin/gopls'), 0o755);
  ws.home.env.PATH = `${ws.path('bin')}:bin`;
  const agent = await ws.agent();
  assert.match((await check(agent, 'a.go')).notes, /gopls is not installed/);
  ws.json(['trust', '--yes']);
  assert.match((await check(agent, 'a.go')).notes, /gopls exited with status 0/);
  assert.ok(fs.existsSync(ws.path('ran')));
});

test('a wrong setting of a server is named with its line', (t) => {
  const ws = workspace(t);
  ws.configure('[languageServers.clangd]\ncommand = "clangd"\n');
  assert.match(
    ws.run(['workspace']).stderr,
    /config\.toml:2: languageServers\.clangd\.command must be a list/,
  );
});

test('CI fails when the settings name a server that is not there', (t) => {
  const ws = workspace(t, { 'a.c': 'int a;\n' });
  ws.withServers('[languageServers.clangd]\ncommand = ["clangd-none"]\n');
  const { status, stdout } = ws.run(['diagnostics', '--all', '--fail-on', 'error']);
  assert.equal(status, 1);
  assert.match(stdout, /clangd-none was not found/);
});
