// With approval.edits = "ask", nothing changes until a person says yes.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';

import { ElicitRequestSchema } from '@modelcontextprotocol/sdk/types.js';

import { replacing } from '../support/agent.mjs';
import { until } from '../support/wait.mjs';
import { workspace } from '../support/workspace.mjs';

const TEXT = 'one\ntwo\nthree\nfour\nfive\nsix\nseven\neight\nnine\n';
const EDIT = { ...replacing('a.txt', 'five', 'FIVE'), description: 'Shout' };
const SHOWS_ALL = { window: { showMessage: {}, showDocument: { support: true } } };

function asking(t, settings = '') {
  const ws = workspace(t, { 'a.txt': TEXT });
  ws.configure(`[approval]\nedits = "ask"\n${settings}`);
  return ws;
}

const pending = (ws) => ws.json(['approve']).pending;
const untilPending = (ws, after = 0) =>
  until('a question', () => pending(ws).find(({ id }) => id > after));
const question = (editor) => editor.next(({ method }) => method === 'window/showMessageRequest');
const answer = (editor, { id }, title) =>
  editor.send({ jsonrpc: '2.0', id, result: title && { title } });

async function elicitingAgent(ws, respond) {
  const agent = await ws.agent({ capabilities: { elicitation: {} } });
  agent.client.setRequestHandler(ElicitRequestSchema, respond);
  return agent;
}

test('tandem approve shows the diff and asks', async (t) => {
  const ws = asking(t);
  const agent = await ws.agent({ name: 'scribe' });
  const refusal = agent.refused('REJECTED', 'apply_diff', EDIT);
  await untilPending(ws);
  assert.match(
    ws.run(['approve'], { input: 'n\n' }).stdout,
    /scribe wants to edit a.txt \+1 -1: Shout[^]*-five\n\+FIVE/,
  );
  await refusal;
  assert.equal(ws.read('a.txt'), TEXT);
  assert.deepEqual((await agent.data('history')).transactions, []);

  const edit = agent.data('apply_diff', EDIT);
  await untilPending(ws);
  ws.run(['approve'], { input: 'y\n' });
  await edit;
  assert.match(ws.read('a.txt'), /FIVE/);
  assert.match(ws.run(['approve']).stdout, /Nothing is waiting/);
});

test('an editor is asked first, with the diff opened', async (t) => {
  const ws = asking(t);
  const editor = await ws.editor({ capabilities: SHOWS_ALL });
  const agent = await elicitingAgent(ws, () => ({ action: 'decline' }));
  const edit = agent.data('apply_diff', { ...EDIT, description: '[go](command:x)\n\x1b[2J' });
  const { params } = await editor.next(({ method }) => method === 'window/showDocument');
  assert.match(fs.readFileSync(fileURLToPath(params.uri), 'utf8'), /\+FIVE/);
  const asked = await question(editor);
  assert.ok(asked.params.message.endsWith('[go] (command:x)\\n\\x1b[2J'), asked.params.message);
  answer(editor, asked, asked.params.actions[0].title);
  await edit;
  assert.ok(!fs.existsSync(fileURLToPath(params.uri)));

  for (const title of ['Reject', null]) {
    const refusal = agent.refused('REJECTED', 'undo');
    answer(editor, await question(editor), title);
    await refusal;
  }
  assert.match(ws.read('a.txt'), /FIVE/);
});

test('Neovim can answer', async (t) => {
  const ws = asking(t);
  const neovim = await ws.neovim();
  await neovim.ask('choose', { number: 1 });
  await (await ws.agent()).data('apply_diff', EDIT);
  assert.match(ws.read('a.txt'), /FIVE/);
});

test('the agent is asked if no editor can show the question', async (t) => {
  const ws = asking(t);
  const [refusing, dying] = [
    await ws.editor({ capabilities: SHOWS_ALL }),
    await ws.editor({ capabilities: SHOWS_ALL }),
  ];
  const messages = [];
  const agent = await elicitingAgent(ws, ({ params }) => ({
    action: messages.push(params.message) === 1 ? 'accept' : 'decline',
    content: {},
  }));
  const edit = agent.data('apply_diff', EDIT);
  await question(dying);
  await dying.kill();
  refusing.send({
    jsonrpc: '2.0',
    id: (await question(refusing)).id,
    error: { code: -32601, message: 'no' },
  });
  await edit;
  assert.match(messages[0], /\+FIVE/);

  await refusing.kill();
  await agent.refused('REJECTED', 'undo');
});

test('the first answer wins, and the editor is told', async (t) => {
  const ws = asking(t);
  const editor = await ws.editor({ capabilities: SHOWS_ALL });
  const agent = await ws.agent();
  const refusal = agent.refused('REJECTED', 'apply_diff', EDIT);
  const asked = await question(editor);
  ws.json(['approve', '--no']);
  await refusal;
  assert.equal(
    (await editor.next(({ method }) => method === '$/cancelRequest')).params.id,
    asked.id,
  );
  answer(editor, asked, 'Apply');
  await editor.about('documentSymbol', 'a.txt');
  assert.equal(ws.read('a.txt'), TEXT);
});

test('an edit approved late keeps what was written meanwhile', async (t) => {
  const ws = asking(t);
  const edit = (await ws.agent()).data('apply_diff', EDIT);
  await untilPending(ws);
  ws.write({ 'a.txt': `zero\n${TEXT}` });
  ws.json(['approve', '--yes']);
  await edit;
  assert.equal(ws.read('a.txt'), `zero\n${TEXT.replace('five', 'FIVE')}`);
});

test('an edit approved late keeps what was typed meanwhile', async (t) => {
  const ws = asking(t);
  const edit = (await ws.agent()).data('apply_diff', EDIT);
  await untilPending(ws);
  const neovim = await ws.neovim();
  await neovim.open('a.txt');
  await neovim.type('Ozero<Esc>');
  ws.json(['approve', '--yes']);
  await edit;
  assert.equal(`${(await neovim.lines()).join('\n')}\n`, `zero\n${TEXT.replace('five', 'FIVE')}`);
  assert.equal(ws.read('a.txt'), TEXT);
});

test('an edit whose diff has changed is asked about again, or fails', async (t) => {
  const ws = asking(t);
  const refusal = (await ws.agent()).refused('NO_MATCH', 'apply_diff', EDIT);
  const { id } = await untilPending(ws);
  ws.write({ 'a.txt': TEXT.replace('five', 'five and more') });
  ws.json(['approve', '--yes', `${id}`]);
  assert.match((await untilPending(ws, id)).detail, /\+FIVE and more/);
  ws.write({ 'a.txt': 'gone\n' });
  ws.json(['approve', '--yes']);
  await refusal;
  assert.equal(ws.read('a.txt'), 'gone\n');
});

test('progress keeps the call alive, and cancelling or leaving withdraws the question', async (t) => {
  const ws = asking(t);
  const agent = await ws.agent();
  const stop = new AbortController();
  const seen = [];
  const onprogress = ({ progress }) => seen.push(progress) === 2 && stop.abort();
  await assert.rejects(
    agent.client.callTool({ name: 'apply_diff', arguments: EDIT }, undefined, {
      onprogress,
      signal: stop.signal,
    }),
  );
  assert.ok(seen[1] > seen[0]);
  await until('it to be withdrawn', () => pending(ws).length === 0);

  const leaving = ws.rawAgent();
  leaving.start('tools/call', { name: 'apply_diff', arguments: EDIT });
  const { id } = await untilPending(ws);
  assert.equal(
    (await leaving.request('tandem/approvals/answer', { id, approve: true })).error.code,
    -32601,
  );
  await leaving.kill();
  await until('it to be withdrawn', () => pending(ws).length === 0);
  assert.equal(ws.read('a.txt'), TEXT);
});

test('silence is a no', async (t) => {
  const agent = await asking(t, 'editTimeoutSeconds = 1').agent();
  assert.match(await agent.refused('REJECTED', 'apply_diff', EDIT), /nobody approved/);
});

test('a project can tighten the policy but not loosen it, and a dry run needs no approval', async (t) => {
  for (const [user, project] of [
    ['auto', 'deny'],
    ['deny', 'auto'],
  ]) {
    const ws = workspace(t, { 'a.txt': TEXT, '.tandem.toml': `approval.edits = "${project}"` });
    ws.configure(`approval.edits = "${user}"`);
    const agent = await ws.agent();
    assert.match(await agent.refused('REJECTED', 'apply_diff', EDIT), /deny/);
    assert.match((await agent.data('apply_diff', { ...EDIT, dryRun: true })).diff, /\+FIVE/);
  }
});

test('an editor can have edits asked about', async (t) => {
  const ws = workspace(t, { 'a.txt': TEXT });
  const editor = await ws.editor({ initializationOptions: { approval: { edits: 'ask' } } });
  const refusal = (await ws.agent()).refused('REJECTED', 'apply_diff', EDIT);
  answer(editor, await question(editor), 'Reject');
  await refusal;
});
