// Streamable HTTP in the revisions that start with `initialize`.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';

import { replacing } from '../support/agent.mjs';
import { notice, rpc, toolCall } from '../support/http_server.mjs';
import { REVISIONS } from '../support/modern.mjs';
import { until, untilExited } from '../support/wait.mjs';
import { workspace } from '../support/workspace.mjs';

const EDIT = toolCall('apply_diff', replacing('a.txt', 'one', 'two'));
const textOf = ({ last }) => last.result.content[0].text;
const pending = (ws) => ws.json(['approve', '--list']).pending;
const untilPending = (ws, count) => until(`${count} questions`, () => pending(ws).length === count);

function asking(t) {
  const ws = workspace(t, { 'a.txt': 'one\n' });
  ws.configure('[approval]\nedits = "ask"\n');
  return ws;
}

test('a session lasts from initialize to DELETE', async (t) => {
  const server = await workspace(t).http();
  const [session, other] = [await server.session(), await server.session()];
  assert.match(session['mcp-session-id'], /^[0-9a-f]{64}$/);
  assert.notDeepEqual(session, other);
  const pong = await server.post(rpc('ping', {}, 'a'), session);
  assert.deepEqual(
    [pong.headers['content-type'], pong.last],
    ['application/json', { jsonrpc: '2.0', id: 'a', result: {} }],
  );
  const told = await server.post(notice('notifications/unheard-of'), session);
  assert.deepEqual([told.status, told.text], [202, '']);
  const unknown = await server.post(rpc('nothing'), session);
  assert.deepEqual([unknown.status, unknown.last.error.code], [200, -32601]);

  const listener = await server.listen(session);
  assert.equal(listener.headers['content-type'], 'text/event-stream');
  const status = async (method, headers) =>
    (await server.post(method === 'POST' ? rpc('ping') : undefined, headers, { method })).status;
  assert.deepEqual([await status('GET'), await status('DELETE')], [405, 405]);
  assert.equal(await status('DELETE', { ...session, 'mcp-protocol-version': 'x' }), 400);
  assert.equal(await status('DELETE', session), 200);
  await listener.done();
  for (const method of ['POST', 'GET', 'DELETE']) assert.equal(await status(method, session), 404);
  assert.deepEqual([await status('POST', other), server.children().length], [200, 1]);
});

test('each session is an author, and outlives the daemon', async (t) => {
  const ws = workspace(t, { 'a.txt': 'one\n' });
  const server = await ws.http();
  const [ann, bob] = [await server.session({ name: 'ann' }), await server.session({ name: 'bob' })];
  await server.post(EDIT, ann);
  assert.match(ws.run(['history']).stdout, /ann/);
  await ws.killDaemon();
  assert.equal((await server.post(toolCall('undo', {}), bob)).last.result.isError, true);
  assert.equal(ws.read('a.txt'), 'two\n');
  await server.post(toolCall('undo', {}), ann);
  assert.equal(ws.read('a.txt'), 'one\n');
});

test('requests with no session are served, even with the same id at once', async (t) => {
  const names = Array.from({ length: 20 }, (_, i) => `file${i}`);
  const ws = workspace(t, Object.fromEntries(names.map((name) => [name, `in ${name}.\n`])));
  const server = await ws.http();
  const replies = await Promise.all(names.map((path) => server.post(toolCall('read', { path }))));
  replies.forEach((reply, i) => {
    assert.ok(reply.text.startsWith('event: message\ndata: {'));
    assert.ok(reply.last.id === 1 && textOf(reply).includes(`in file${i}.`), reply.text);
  });
  const plain = await server.post(rpc('ping'), { accept: '*/*' });
  assert.deepEqual(JSON.parse(plain.text).result, {});
  assert.equal(server.children().length, 1);
});

test('batches are for 2025-03-26 alone', async (t) => {
  const server = await workspace(t).http();
  const old = await server.session({ protocolVersion: '2025-03-26' });
  const batch = [rpc('ping', {}, 1), notice('notifications/initialized'), rpc('nothing', {}, '1')];
  for (const headers of [old, { accept: 'application/json' }]) {
    const responses = JSON.parse((await server.post(batch, headers)).text);
    assert.deepEqual(responses.find(({ id }) => id === 1).result, {});
    assert.equal(responses.find(({ id }) => id === '1').error.code, -32601);
  }
  assert.equal((await server.post([batch[1]], old)).status, 202);
  for (const wrong of [[rpc('initialize', {})], [batch[0], 7], Array(101).fill(batch[0])]) {
    assert.equal((await server.post(wrong, old)).status, 400);
  }
  assert.equal((await server.post(batch, await server.session())).status, 400);
  assert.equal((await server.post(batch, { 'mcp-protocol-version': '2025-06-18' })).status, 400);
});

test("a question comes on its call's stream, and is answered by a POST", async (t) => {
  const ws = asking(t);
  const server = await ws.http();
  const capabilities = { elicitation: {} };
  const [session, other] = [await server.session({ capabilities }), await server.session()];
  const listener = await server.listen(session);
  const edit = server.start(EDIT, session);
  const { id, params } = await edit.message('elicitation/create');
  assert.match(params.message, /\+two/);
  assert.equal(edit.headers['x-accel-buffering'], 'no');

  const answer = (action) => ({ jsonrpc: '2.0', id, result: { action } });
  await server.post(answer('decline'), other);
  await server.post(toolCall('files', {}), other);
  assert.equal((await server.post(answer('accept'), session)).status, 202);
  assert.ok(!(await edit.done()).last.result.isError, edit.text);
  assert.deepEqual([ws.read('a.txt'), listener.messages], ['two\n', []]);
});

test('what belongs to no request waits for the GET stream', async (t) => {
  const ws = workspace(t, { 'a.py': 'x = 1\n' });
  const server = await ws.http();
  const session = await server.session();
  const uri = 'tandem://file/a.py/diagnostics';
  await server.post(rpc('resources/subscribe', { uri }), session);
  await server.post(toolCall('apply_diff', replacing('a.py', 'x = 1', 'x = (')), session);
  const listener = await server.listen(session);
  assert.equal((await listener.message('notifications/resources/updated')).params.uri, uri);
});

test('a dropped connection cancels nothing, but a notification does', async (t) => {
  const ws = asking(t);
  const server = await ws.http();
  const session = await server.session();
  const cancelled = server.start({ ...EDIT, id: 'x' }, session);
  await untilPending(ws, 1);
  await server.post(notice('notifications/cancelled', { requestId: 'x' }), session);
  assert.deepEqual((await cancelled.done()).messages, []);
  await untilPending(ws, 0);

  const dropped = server.start(EDIT, session);
  await untilPending(ws, 1);
  dropped.drop();
  await server.post(toolCall('files', {}), session);
  ws.json(['approve', '--yes']);
  await until('the edit', () => ws.read('a.txt') === 'two\n');
});

test('a long call has keep-alives, and progress under its own token', async (t) => {
  const ws = workspace(t);
  const server = await ws.http();
  const command = 'echo working; until test -e go; do sleep 0.1; done';
  const request = toolCall('shell', { command, timeoutMs: 100_000 });
  request.params._meta = { progressToken: 'mine' };
  const call = server.start(request, await server.session());
  assert.equal((await call.message('notifications/progress')).params.progressToken, 'mine');
  await until('a keep-alive', () => /^:$/m.test(call.text));
  fs.writeFileSync(ws.path('go'), '');
  assert.match(textOf(await call.done()), /working/);
});

test('a bridge that dies fails its calls and ends its session alone', async (t) => {
  const ws = asking(t);
  const server = await ws.http();
  const session = await server.session();
  const [bridge] = server.children();
  const other = await server.session();
  const edit = server.start(EDIT, session);
  await untilPending(ws, 1);
  process.kill(bridge, 'SIGKILL');
  assert.equal((await edit.done()).last.error.code, -32603);
  await untilExited(bridge);
  assert.equal((await server.post(rpc('ping'), session)).status, 404);
  assert.equal((await server.post(rpc('ping'), other)).status, 200);
});

test('the longest idle session gives way, and none that listens', async (t) => {
  const server = await workspace(t).http();
  const ping = async (session) => (await server.post(rpc('ping'), session)).status;
  const sessions = [];
  while (sessions.length < 64) sessions.push(await server.session());
  const listener = await server.listen(sessions[0]);
  await ping(sessions[1]);
  sessions.push(await server.session());
  assert.equal(await ping(sessions.splice(2, 1)[0]), 404);
  assert.equal(server.children().length, 64);

  for (const session of sessions.slice(1)) assert.equal((await server.listen(session)).status, 200);
  assert.equal(await ping({}), 503);
  listener.drop();
  await until('room', async () => (await ping({})) === 200);
  assert.equal(await ping(sessions[0]), 404);
});

test('an idle session expires with its bridge, and none that listens', async (t) => {
  const server = await workspace(t).http('--idle-seconds', '1');
  const ping = async (session) => (await server.post(rpc('ping'), session)).status;
  const listening = await until('a listener', async () => {
    const session = await server.session();
    return (await server.listen(session)).status === 200 && session;
  });
  const idle = await server.session();
  await until('its bridge to end', () => server.children().length === 1);
  assert.deepEqual([await ping(idle), await ping(listening)], [404, 200]);
});

test('a log level set without a session holds for no other request', async (t) => {
  const server = await workspace(t).http();
  const set = async (level) => (await server.post(rpc('logging/setLevel', { level }))).last;
  assert.deepEqual((await set('debug')).result, {});
  assert.equal((await set('loud')).error.code, -32602);
  const { messages } = await server.post(toolCall('files'));
  assert.deepEqual(
    messages.map(({ id }) => id),
    [1],
  );
});

test('an unknown version is told those of both eras', async (t) => {
  const server = await workspace(t).http();
  const { last } = await server.post(rpc('ping'), { 'mcp-protocol-version': 'x' });
  assert.deepEqual(last.error.data, { supported: REVISIONS, requested: 'x' });
});
