// Who is asked about commands, and who may answer. Only harmless ones are ever run.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { test } from 'node:test';

import { tandem } from '../support/home.mjs';
import { until } from '../support/wait.mjs';
import { workspace } from '../support/workspace.mjs';

const REMOVAL = 'rm -r scrap';
const start = (t) => workspace(t, { 'scrap/a.txt': '' });
const question = (ws) => until('a question', () => ws.json(['approve', '--list']).pending[0]);

test('a destructive command waits for a yes, and a no runs nothing', async (t) => {
  const ws = start(t);
  const agent = await ws.agent();
  assert.equal((await agent.data('shell', { command: `echo ${REMOVAL}` })).exitCode, 0);
  const refused = agent.refused('REJECTED', 'shell', { command: REMOVAL });
  const { kind, summary } = await question(ws);
  assert.equal(kind, 'command');
  assert.match(summary, /^agent wants to run `rm -r scrap`: .*recursive/);
  ws.json(['approve', '--no']);
  await refused;
  assert.ok(fs.existsSync(ws.path('scrap')));

  const approved = agent.data('shell', { command: REMOVAL });
  await question(ws);
  ws.json(['approve', '--yes']);
  assert.deepEqual([(await approved).exitCode, fs.existsSync(ws.path('scrap'))], [0, false]);
});

test('typing is no way around it', async (t) => {
  const ws = start(t);
  ws.configure('[approval]\nshellTimeoutSeconds = 1\n');
  const agent = await ws.agent();
  const type = (args) => ({ shellId: 's', ...args });
  await agent.data('shell', type({ command: 'true' }));
  assert.match((await agent.data('shell_input', type({ input: 'echo typed' }))).output, /^typed/);
  await agent.refused('REJECTED', 'shell_input', type({ input: REMOVAL }));
  await agent.data('shell_input', type({ input: 'rm -', includeNewline: false }));
  await agent.refused('REJECTED', 'shell_input', type({ input: 'r scrap', keys: ['Enter'] }));

  await agent.data('shell', type({ command: 'sh' }));
  await agent.refused('REJECTED', 'shell_input', type({ input: REMOVAL }));
  await agent.data('shell_input', type({ input: 'rm \\' }));
  await agent.refused('REJECTED', 'shell_input', type({ input: '-r scrap' }));
  await agent.data('shell_input', type({ keys: ['C-c'] }));
  await agent.data('shell_input', type({ input: 'exit' }));

  // What a command leaves unread is not run after it.
  const waits = 'until [ -e ../go ]; do sleep 0.02; done';
  await agent.data('shell', type({ command: waits, background: true }));
  const unread = { input: 'touch unread\n', includeNewline: false, timeoutMs: 0 };
  await agent.data('shell_input', type(unread));
  ws.write({ '../go': '' });
  await agent.data('shell_input', type({ timeoutMs: 50_000 }));
  await agent.data('shell', type({ command: 'true' }));
  assert.deepEqual(fs.readdirSync(ws.root), ['scrap']);
});

test('the policies ask, deny and auto', async (t) => {
  const ws = start(t);
  const agent = await ws.agent();
  ws.configure('[approval]\nshell = "ask"\nshellTimeoutSeconds = 1\n');
  assert.match(await agent.refused('REJECTED', 'shell', { command: 'true' }), /within 1 s/);
  ws.configure('[approval]\nshell = "deny"\n');
  ws.write({ '.tandem.toml': '[approval]\nshell = "auto"\n' });
  assert.match(await agent.refused('REJECTED', 'shell', { command: 'true' }), /"deny"/);
  ws.configure('[approval]\nshell = "auto"\n');
  assert.equal((await agent.data('shell', { command: REMOVAL })).exitCode, 0);
});

test('a process in a shell can neither approve nor trust, even once it has left it', async (t) => {
  const ws = start(t);
  const agent = await ws.agent();
  const refused = agent.refused('REJECTED', 'shell', { command: REMOVAL });
  await question(ws);
  const detached = `(setsid sh -c '${tandem} approve --yes; echo $? > status' &)`;
  const command = `${tandem} trust --yes; ${detached}; until [ -s status ]; do :; done`;
  const { output } = await agent.data('shell', { command });
  assert.equal(output.match(/for a person/g).length, 2, output);
  assert.equal(ws.read('status'), '1\n');
  ws.json(['approve', '--no']);
  await refused;
});

for (const flag of ['--no-shell', '--read-only']) {
  test(`${flag} hides and refuses the shells`, async (t) => {
    const agent = await start(t).agent({ args: [flag] });
    const { tools } = await agent.client.listTools();
    assert.deepEqual(
      tools.filter(({ name }) => name.startsWith('shell')),
      [],
    );
    assert.match(
      await agent.refused('PERMISSION_DENIED', 'shell', { command: 'true' }),
      new RegExp(flag),
    );
  });
}

test('a person watches, types unasked, and detaches, under tmux', async (t) => {
  const ws = start(t);
  const agent = await ws.agent();
  const options = { env: ws.home.env, cwd: ws.root, encoding: 'utf8' };
  const tmux = (...args) =>
    execFileSync('tmux', ['-S', ws.path('../tmux'), '-f', '/dev/null', ...args], options);
  const shows = (pattern) =>
    until(`the pane to show ${pattern}`, () => pattern.test(tmux('capture-pane', '-p')));
  const run = (command) => agent.data('shell', { command, shellId: 'ours' });
  const state = async () => (await agent.data('workspace')).shells[0].status;

  await run('read -p "Name: " name; echo "hello $name"');
  tmux('new-session', '-d', '-x', '90', '-y', '30', `${tandem} attach ours; sleep 600`);
  try {
    await shows(/Name:/);
    tmux('send-keys', 'Ada', 'Enter');
    await shows(/hello Ada\n.*[$#]/);
    assert.match((await agent.data('shell_input', { shellId: 'ours' })).output, /hello Ada/);

    tmux('send-keys', `${REMOVAL}; mine=theirs; cat`, 'Enter');
    await until('the removal', () => !fs.existsSync(ws.path('scrap')));
    assert.match(
      await agent.refused('SHELL_BUSY', 'shell', { command: 'true', shellId: 'ours' }),
      /person/,
    );
    tmux('send-keys', 'C-d');
    await until('the prompt', async () => (await state()) === 'idle');

    tmux('send-keys', 'half typed');
    await shows(/half typed/);
    assert.equal((await run('echo $mine; stty size')).output.trimEnd(), 'theirs\n30 90');
    await shows(/\$ echo \$mine; stty size\ntheirs/);
    assert.equal((await run('seq 3000000')).exitCode, 0);
    await shows(/3000000/);

    tmux('send-keys', 'C-]');
    await shows(/Detached/);
    assert.equal((await run('echo $mine')).output.trimEnd(), 'theirs');
    tmux('respawn-pane', '-k', `${tandem} attach`);
    await shows(/\$ echo \$mine\ntheirs\n/);
  } finally {
    tmux('kill-server');
  }
});
