// vscode-mcp-server's shell tools. Only harmless commands are ever run.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';

import { until } from '../support/wait.mjs';
import { workspace } from '../support/workspace.mjs';

const FOLDER = '.vscode-mcp-output';
const label = (text, name) => text.match(new RegExp(`^\\*\\*${name}:\\*\\* (.*)$`, 'm'))?.[1];
const outputIn = (text) => text.match(/\*\*Output:\*\*\n([^]*)\n\n---\n/)[1];
const numbers = (first, last) =>
  Array.from({ length: last - first + 1 }, (_, i) => `${first + i}\n`).join('');

async function start(t, files) {
  const ws = workspace(t, files);
  const agent = await ws.agent({ args: ['--tools', 'vscode'] });
  const run = (command, args) => agent.text('execute_shell_command_code', { command, ...args });
  const send = (input, args) =>
    agent.text('send_input_to_shell', { shellId: 'shell-1', input, ...args });
  const poll = (pattern) =>
    until(`${pattern}`, async () => (await send('', { includeNewline: false })).match(pattern));
  return { ws, agent, run, send, poll };
}

test('a command reports its labels and its exit code, and writes no file', async (t) => {
  const { ws, agent, run } = await start(t, { 'lib/a.txt': '' });
  assert.equal(
    await agent.text('list_active_shells'),
    '**Active Shells**\n\nNo active shells found.',
  );
  assert.equal(
    await run('echo Order confirmed', { cwd: 'lib' }),
    `**Command Execution Results**

**Command:** echo Order confirmed
**Shell:** shell-1 (shell-1)
**Shell Type:** Bash
**Status:** Completed
**Exit Code:** 0
**Working Directory Before:** ${ws.root}
**Working Directory After:** ${ws.root}/lib
**Interactive Mode:** No
**Background Mode:** No
**Silence Output:** No

**Output:**
Order confirmed

---
**Active Shells (1/8):**
- shell-1 (Bash): idle ← current`,
  );
  const failed = await run('ls; false');
  assert.deepEqual(
    [label(failed, 'Status'), label(failed, 'Exit Code'), outputIn(failed)],
    ['Failed', '1', 'a.txt'],
  );
  assert.equal(outputIn(await run('seq 30', { interactive: true })), numbers(11, 30).trimEnd());
  assert.doesNotMatch(await agent.text('close_shell', { shellId: 'shell-1' }), /Output file/);
  assert.deepEqual(fs.readdirSync(ws.root), ['lib']);
});

test('a command that runs on keeps its shell busy, and is not interrupted', async (t) => {
  const { ws, agent, run, poll } = await start(t, { 'lib/a.txt': '' });
  const waiting = 'until [ -e go ]; do sleep 0.05; done; echo "went on"';
  assert.equal(label(await run(waiting, { interactive: true }), 'Status'), 'Timed out');
  assert.match(
    await agent.text('list_active_shells'),
    /^\*\*Active Shells \(1\/8 max\)\*\*\n\n\*\*shell-1\*\* \(shell-1\) \[Bash\]\n {2}- Shell Type: Bash\n {2}- Status: busy\n {2}- Current Directory: \/.*\n {2}- Running Command: until .*\n {2}- Created: \d+ minutes ago\n {2}- Last Used: \d+ minutes ago$/,
  );
  assert.equal(label(await run('true'), 'Shell'), 'shell-2 (shell-2)');
  ws.write({ go: '' });
  await poll(/^went on$/m);

  const started = await run(waiting, { shellId: 'shell-1', cwd: 'lib', background: true });
  assert.match(started, /^\*\*Background Command Started\*\*\n/);
  assert.deepEqual(
    [label(started, 'Working Directory'), label(started, 'Status')],
    [`${ws.root}/lib`, 'Running in background'],
  );
  ws.write({ 'lib/go': '' });
  await until(
    'idle shells',
    async () => !(await agent.text('list_active_shells')).includes('busy'),
  );
});

test('a name is one shell, and never collides with a numbered one', async (t) => {
  const { agent, run } = await start(t);
  await run('x=kept', { shellId: 'build' });
  assert.equal(outputIn(await run('echo $x', { shellId: 'build' })), 'kept');
  for (const shellId of ['build', 'shell-1']) await run('read line', { shellId });
  assert.equal(label(await run('true'), 'Shell'), 'shell-2 (shell-2)');
  const { isError, content } = await agent.call('close_shell', { shellId: 'other' });
  assert.ok(isError);
  assert.match(content[0].text, /build.*shell-1.*shell-2/s);
});

test('input is typed, the scrollback is saved, and the file outlives the shell', async (t) => {
  const { ws, agent, run, send, poll } = await start(t);
  const asked = await run('seq 30; read -p "Name: " n; echo "Hi $n"; read more');
  assert.equal(label(asked, 'Status'), 'Waiting for input (interactive prompt detected)');
  assert.doesNotMatch(
    await send('A', { includeNewline: false, captureOutput: false }),
    /Saved|Terminal/,
  );
  assert.ok(!fs.existsSync(ws.path(FOLDER)));
  const sent = await send('da');
  assert.match(
    sent,
    /^\*\*Input Sent to Shell\*\*\n\n\*\*Shell:\*\* shell-1 \(shell-1\)\n\*\*Input:\*\* da\n\*\*Include Newline:\*\* Yes\n\*\*Capture Output:\*\* Yes\n/,
  );
  const file = `${FOLDER}/shell-1-output.txt`;
  assert.equal(label(sent, 'Full Output Saved To'), `<workspace_root>/${file}`);
  const [, last] = await poll(/\(Last 20 Lines\):\*\*\n```\n([^]*\nHi Ada)\n```$/);
  assert.equal(last, `${numbers(13, 30)}Name: Ada\nHi Ada`);

  const closed = await agent.text('close_shell', { shellId: 'shell-1' });
  assert.match(closed, /^\*\*Shell Closed Successfully\*\*\n/);
  assert.deepEqual(
    ['Closed Shell', 'Status at Close', 'Current Directory', 'Remaining Active Shells'].map(
      (name) => label(closed, name),
    ),
    ['shell-1 (shell-1)', 'waiting-for-input', ws.root, '0'],
  );
  assert.match(label(closed, 'Running Command'), /^seq 30/);
  assert.ok(closed.endsWith(`Output file preserved at <workspace_root>/${file}*`));
  assert.ok(ws.read(file).includes(`${numbers(1, 30)}Name: Ada\nHi Ada`));
});

test('long output keeps both ends, and all of it is saved out of the sight of git', async (t) => {
  const { ws, run } = await start(t);
  ws.commit();
  const file = `${FOLDER}/shell-1-output.txt`;
  const cut = outputIn(await run('seq 30000'));
  assert.match(
    cut,
    /^1\n2\n[^]*omitted[^]*\n30000\n\n\*\*\[OUTPUT TRUNCATED\]\*\*\nFull output saved to file: <workspace_root>\/\.vscode-mcp-output\/shell-1-output.txt$/,
  );
  assert.ok(cut.length < 100_300);
  assert.equal(ws.read(file), numbers(1, 30_000));
  await run('seq 900000');
  assert.ok(ws.read(file).endsWith(numbers(1, 900_000)));
  assert.equal(
    outputIn(await run('echo quiet', { silenceOutput: true })),
    `Command completed, full output saved to file <workspace_root>/${file}`,
  );
  assert.equal(ws.read(file), 'quiet\n');
  assert.equal(ws.git('status', '--porcelain'), '');
});

test('saved output follows no link, and an odd id stays in the folder', async (t) => {
  const { ws, run } = await start(t, { 'mine/kept.txt': 'kept' });
  const save = (shellId) => run('echo out', { shellId, silenceOutput: true });
  fs.symlinkSync('mine', ws.path(FOLDER));
  assert.match(await save('a'), /saved to file \/.*\.log\n[^]*note: the output was not saved/);
  fs.unlinkSync(ws.path(FOLDER));
  fs.mkdirSync(ws.path(FOLDER));
  for (const name of ['a-output.txt', '.gitignore'])
    fs.symlinkSync('../mine/kept.txt', ws.path(`${FOLDER}/${name}`));
  await save('a');
  await save('../mine/b');
  assert.equal(ws.read(`${FOLDER}/a-output.txt`), 'out\n');
  assert.equal(ws.read(`${FOLDER}/%2E%2E%2Fmine%2Fb-output.txt`), 'out\n');
  assert.deepEqual(
    [fs.readdirSync(ws.path('mine')), ws.read('mine/kept.txt')],
    [['kept.txt'], 'kept'],
  );
});

test('destructive commands wait side by side, whether run or typed', async (t) => {
  const { ws, agent, run } = await start(t, { 'scrap/a.txt': '' });
  await run('true');
  const calls = [
    agent.call('execute_shell_command_code', { command: 'rm -fr scrap' }),
    agent.call('send_input_to_shell', { shellId: 'shell-1', input: 'rm -fr scrap' }),
  ];
  const pending = () => ws.json(['approve', '--list']).pending;
  await until('two questions', () => pending().length === 2);
  for (const { id } of pending()) ws.json(['approve', `${id}`, '--no']);
  const [ran, typed] = await Promise.all(calls);
  assert.ok(ran.isError && typed.isError && fs.existsSync(ws.path('scrap')));
  assert.match(ran.content[0].text, /^\*\*SAFETY WARNING\*\*: Command cancelled/);

  const approved = run('rm -fr scrap && echo once >>count');
  await until('a question', () => pending()[0]);
  ws.json(['approve', '--yes']);
  assert.equal(label(await approved, 'Exit Code'), '0');
  assert.equal(ws.read('count'), 'once\n');
});

test('a relative cwd starts where the shell is, and stays within the root', async (t) => {
  const { ws, agent, run } = await start(t, { 'src/core/a.txt': '', 'core/b.txt': '' });
  for (const shellId of [undefined, 'named']) {
    const go = async (cwd) => outputIn(await run('pwd', { cwd, shellId }));
    assert.equal(await go('src'), `${ws.root}/src`);
    assert.equal(await go('core'), `${ws.root}/src/core`);
    assert.equal(await go('..'), `${ws.root}/src`);
    const args = { command: 'pwd', cwd: '../..', shellId };
    const { isError, content } = await agent.call('execute_shell_command_code', args);
    assert.ok(isError && /outside/.test(content[0].text), content[0].text);
    assert.equal(await go('..'), ws.root);
    assert.equal(await go(`${ws.root}/src`), `${ws.root}/src`);
  }
  assert.equal((await agent.data('shell', { command: 'true', cwd: 'core' })).cwd, 'core');
});
