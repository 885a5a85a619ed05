// Real interactive programs, driven through `shell` and `shell_input`.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { test } from 'node:test';

import { repository, workspace } from '../support/workspace.mjs';

const timeoutMs = 50_000;

/** Starts `command`, and returns its first reply and a function that sends it input. */
async function drive(ws, command) {
  const agent = await ws.agent();
  const replies = [];
  const call = async (tool, args) => {
    replies.push(await agent.data(tool, { shellId: 'a', timeoutMs, ...args }));
    return replies.at(-1);
  };
  const first = await call('shell', { command });
  return { first, replies, send: (args) => call('shell_input', args) };
}

const filesUnder = (folder) =>
  fs.readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const file = path.join(folder, entry.name);
    return entry.isDirectory() ? filesUnder(file) : entry.isFile() ? [file] : [];
  });

test('a Python REPL gives each answer with its question and the next prompt', async (t) => {
  const { first, send } = await drive(workspace(t), 'python3 -q');
  assert.deepEqual([first.status, first.output], ['waiting-for-input', '>>>']);
  const sum = await send({ input: '1+1' });
  assert.deepEqual([sum.status, sum.output], ['waiting-for-input', '>>> 1+1\n2\n>>>']);
  assert.equal((await send({ keys: ['Up', 'Enter'] })).output, '>>> 1+1\n2\n>>>');
  assert.match((await send({ keys: ['C-c'], waitFor: 'Interrupt' })).output, /KeyboardInterrupt/);
  const last = await send({ input: 'exit(3)' });
  assert.deepEqual([last.status, last.exitCode], ['exited', 3]);
});

for (const [name, command] of Object.entries({
  getpass: `python3 -c 'import getpass; print(len(getpass.getpass()))'`,
  'read -s': 'read -rsp "Password: " word; echo; echo ${#word}',
})) {
  test(`a password given to ${name} is in no reply and no file`, async (t) => {
    const password = 'made-up-hunter2';
    const ws = workspace(t);
    const { first, send, replies } = await drive(ws, command);
    assert.deepEqual([first.status, first.output], ['waiting-for-input', 'Password:']);
    const last = await send({ input: password });
    assert.deepEqual([last.exitCode, last.output.trim()], [0, `${password.length}`]);
    assert.ok(!JSON.stringify(replies).includes(password));
    ws.stopDaemon();
    const files = filesUnder(ws.home.path);
    assert.ok(files.includes(last.logFile));
    for (const file of files) assert.ok(!fs.readFileSync(file).includes(password), file);
  });
}

test('git add -p stages the hunk that is chosen', async (t) => {
  const middle = 'same\n'.repeat(20);
  const ws = repository(t, { 'a.txt': `one\n${middle}two\n` });
  ws.write({ 'a.txt': `ONE\n${middle}TWO\n` });
  const { first, send } = await drive(ws, 'git add -p');
  assert.equal(first.status, 'waiting-for-input');
  assert.match(first.output, /\n-one\n\+ONE\n[^]*Stage this hunk.*\?$/);
  assert.match((await send({ input: 'n' })).output, /\n-two\n\+TWO\n[^]*Stage this hunk.*\?$/);
  assert.equal((await send({ input: 'y' })).exitCode, 0);
  assert.equal(ws.git('show', ':a.txt'), `one\n${middle}TWO\n`);
});

test('a menu is shown whole after each arrow key', async (t) => {
  const library = JSON.stringify(createRequire(import.meta.url).resolve('prompts'));
  const ws = workspace(t, {
    'menu.cjs': `
      const choices = ['red', 'green', 'blue'].map((title) => ({ title, value: title }));
      require(${library})({ type: 'select', name: 'colour', message: 'Colour', choices })
        .then(({ colour }) => console.log('chose', colour));`,
  });
  const { first, send } = await drive(ws, `'${process.execPath}' menu.cjs`);
  assert.equal(first.status, 'waiting-for-input');
  assert.match(first.output, /^\? Colour.*\n❯ +red\n +green\n +blue\n?$/);
  const moved = await send({ keys: ['Down'] });
  assert.match(moved.output, /^\? Colour.*\n +red\n❯ +green\n +blue\n?$/);
  const last = await send({ keys: ['Down', 'Enter'] });
  assert.equal(last.exitCode, 0);
  assert.match(last.output, /^✔ Colour › blue\nchose blue\n?$/);
});

test('a full-screen editor is shown as its screen, and leaves nothing behind', async (t) => {
  const ws = workspace(t, { 'a.txt': 'first\nsecond\n' });
  const { first, send } = await drive(ws, 'echo before; nvim --clean -n a.txt; echo after');
  const opened = /second/.test(first.output) ? first : await send({ waitFor: 'second' });
  assert.match(opened.output, /^first\nsecond\n~\n/);
  await send({ keys: ['Down', 'A'], waitFor: 'INSERT' });
  const typed = await send({ input: ' line', includeNewline: false, waitFor: 'second line' });
  assert.match(typed.output, /^first\nsecond line\n~\n[^]*-- INSERT --/);
  await send({ keys: ['Esc'], waitFor: String.raw`All\s*\z` });
  let last = await send({ input: ':wq', waitFor: 'after' });
  if (last.status !== 'exited') last = { ...(await send({})), output: last.output };
  assert.deepEqual([last.exitCode, last.output.trim()], [0, 'before\nafter']);
  assert.equal(ws.read('a.txt'), 'first\nsecond line\n');
});
