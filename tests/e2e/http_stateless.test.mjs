// Streamable HTTP in the revision that has no sessions.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';

import { replacing } from '../support/agent.mjs';
import { notice, rpc, stateless, toolCall } from '../support/http_server.mjs';
import { MODERN, key } from '../support/modern.mjs';
import { until } from '../support/wait.mjs';
import { workspace } from '../support/workspace.mjs';

const VERSION = key('protocolVersion');
const CAPABILITIES = key('clientCapabilities');
const SUBSCRIPTION = key('subscriptionId');
const EDIT = toolCall('apply_diff', replacing('a.txt', 'one', 'two'));
const base64 = (text) => `=?base64?${Buffer.from(text).toString('base64')}?=`;

test('headers must say what the body does, and errors have their statuses', async (t) => {
  const ws = workspace(t);
  const server = await ws.http();
  const create = toolCall('shell', { command: 'touch made' }, 'id');
  for (const [status, code, changed, meta, message = create] of [
    [400, -32020, { 'mcp-protocol-version': undefined }],
    [400, -32020, { 'mcp-protocol-version': '2025-11-25' }],
    [400, -32020, { 'mcp-method': undefined }],
    [400, -32020, { 'mcp-method': 'Tools/Call' }],
    [400, -32020, { 'mcp-name': undefined }],
    [400, -32020, { 'mcp-name': 'read' }],
    [400, -32020, { 'mcp-name': ['shell', 'read'] }],
    [400, -32020, { 'mcp-name': base64('read') }],
    [400, -32020, { 'mcp-name': '=?base64?c2hlbGw?=' }],
    [400, -32020, { 'mcp-name': '=?base64?=' }],
    [400, -32602, {}, { [VERSION]: undefined }],
    [400, -32602, {}, { [CAPABILITIES]: undefined }],
    [400, -32602, {}, { [VERSION]: undefined, [CAPABILITIES]: undefined }],
    [400, -32022, { 'mcp-protocol-version': '2099-01-01' }, { [VERSION]: '2099-01-01' }],
    [404, -32601, {}, {}, rpc('initialize', {}, 'id')],
    [404, -32601, {}, {}, rpc('nothing', {}, 'id')],
    [200, -32602, {}, {}, toolCall('nothing', {}, 'id')],
  ]) {
    const [body, headers] = stateless(message, { meta });
    const response = await server.post(body, { ...headers, ...changed });
    assert.deepEqual(
      [response.status, response.last.error?.code, response.last.id],
      [status, code, 'id'],
      response.text,
    );
  }
  assert.ok(!fs.existsSync(ws.path('made')));

  const [body, headers] = stateless(create);
  const served = await server.post(body, {
    ...headers,
    'mcp-name': base64('shell'),
    'mcp-session-id': 'ignored',
  });
  assert.equal(served.last.result.resultType, 'complete');
  assert.ok(fs.existsSync(ws.path('made')) && !served.headers['mcp-session-id']);

  const version = { 'mcp-protocol-version': MODERN };
  assert.equal((await server.post(notice('notifications/unheard-of'), version)).status, 202);
  assert.equal((await server.post([body], version)).status, 400);
  for (const method of ['GET', 'DELETE']) {
    assert.equal((await server.post(undefined, version, { method })).status, 405);
  }
});

test('a client is known by its name, and undoes its own edits', async (t) => {
  const ws = workspace(t, { 'a.txt': 'one\n' });
  const server = await ws.http();
  await server.post(...stateless(EDIT, { name: '--ann' }));
  assert.match(ws.run(['history']).stdout, /--ann/);
  await server.post(...stateless(toolCall('undo', {}), { name: 'bob' }));
  assert.equal(ws.read('a.txt'), 'two\n');
  await server.post(...stateless(toolCall('undo', {}), { name: '--ann' }));
  assert.equal(ws.read('a.txt'), 'one\n');
});

test('closing a stream cancels its request, and no other of the same id', async (t) => {
  const ws = workspace(t, { 'a.txt': 'one\n', 'b.txt': 'one\n' });
  ws.configure('[approval]\nedits = "ask"\n');
  const server = await ws.http();
  const untilPending = (count) =>
    until(`${count} questions`, () => ws.json(['approve', '--list']).pending.length === count);
  const dropped = server.start(...stateless(EDIT));
  const kept = server.start(...stateless(toolCall('apply_diff', replacing('b.txt', 'one', 'two'))));
  await untilPending(2);
  await server.post(notice('notifications/cancelled', { requestId: 1 }), stateless(EDIT)[1]);
  dropped.drop();
  await untilPending(1);
  ws.json(['approve', '--yes']);
  assert.equal((await kept.done()).last.id, 1);
  assert.deepEqual([ws.read('a.txt'), ws.read('b.txt')], ['one\n', 'two\n']);
});

test('a question takes a second request, whose state is good once', async (t) => {
  const ws = workspace(t, { 'a.txt': 'one\n' });
  ws.configure('[approval]\nedits = "ask"\n');
  const server = await ws.http();
  const call = async (more) => {
    const request = { ...EDIT, params: { ...EDIT.params, ...more } };
    const meta = { [CAPABILITIES]: { elicitation: {} } };
    return (await server.post(...stateless(request, { meta }))).last;
  };
  const { inputRequests, requestState } = (await call()).result;
  const inputResponses = { [Object.keys(inputRequests)[0]]: { action: 'accept', content: {} } };
  assert.ok((await call({ inputResponses, requestState: `${requestState}0` })).error);
  assert.equal(ws.read('a.txt'), 'one\n');
  await call({ inputResponses, requestState });
  assert.equal(ws.read('a.txt'), 'two\n');
  ws.write({ 'a.txt': 'one\n' });
  assert.ok((await call({ inputResponses, requestState })).error);
  assert.equal(ws.read('a.txt'), 'one\n');
});

test('each subscription hears of its own resources, under its own id', async (t) => {
  const ws = workspace(t, { 'a.py': 'x = 1\n', 'b.py': 'x = 1\n' });
  const server = await ws.http();
  const uri = (file) => `tandem://file/${file}/diagnostics`;
  const listen = (file) => {
    const notifications = { resourceSubscriptions: [uri(file)] };
    return server.start(...stateless(rpc('subscriptions/listen', { notifications }, 'same')));
  };
  const streams = { 'a.py': listen('a.py'), 'b.py': listen('b.py') };
  for (const stream of Object.values(streams)) {
    await stream.message('notifications/subscriptions/acknowledged');
  }
  for (const [file, stream] of Object.entries(streams)) {
    await server.post(...stateless(toolCall('apply_diff', replacing(file, 'x = 1', 'x = ('))));
    await stream.message('notifications/resources/updated');
    assert.ok(stream.messages.every(({ params }) => params._meta[SUBSCRIPTION] === 'same'));
    assert.ok(stream.messages.slice(1).every(({ params }) => params.uri === uri(file)));
    stream.drop();
  }
});

test('a log message goes to the request that it is about', async (t) => {
  const server = await workspace(t).http();
  const meta = { [key('logLevel')]: 'debug' };
  const replies = await Promise.all(
    ['files', 'history', 'workspace'].map((tool, i) =>
      server.post(...stateless(toolCall(tool, {}, tool), { meta: i < 2 ? meta : {} })),
    ),
  );
  assert.equal(replies.pop().messages.length, 1);
  for (const { messages, last } of replies) {
    const logs = messages.slice(0, -1);
    assert.ok(logs.length > 0);
    for (const { params } of logs) {
      assert.ok(params.data.includes(last.id), params.data);
      assert.equal(params._meta['tandem/requestId'], last.id);
    }
  }
});
