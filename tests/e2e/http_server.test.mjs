// `tandem http` as a program: its port, token, guards and end, and clients that misbehave.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';

import { rpc, stateless, toolCall } from '../support/http_server.mjs';
import { until, untilExited } from '../support/wait.mjs';
import { workspace } from '../support/workspace.mjs';

const MIB = 2 ** 20;
const CREATE = toolCall('shell', { command: 'touch made' });
const tokenFile = (server) => /kept in (.*)/.exec(server.stderr)[1];
const head = (server, more) =>
  'POST /mcp HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n' +
  `Authorization: Bearer ${server.token}\r\n${more}\r\n\r\n`;
const procFile = (server, name) => fs.readFileSync(`/proc/${server.child.pid}/${name}`, 'utf8');
const descriptors = (server) => fs.readdirSync(`/proc/${server.child.pid}/fd`).length;

test('it prints its URL, listens on loopback alone, and names a port that is in use', async (t) => {
  const ws = workspace(t);
  const server = await ws.http();
  assert.match(server.stdout, /^http:\/\/127\.0\.0\.1:\d+\/mcp\n$/);
  const port = Number(server.url.port).toString(16).toUpperCase().padStart(4, '0');
  assert.match(procFile(server, 'net/tcp'), new RegExp(` 0100007F:${port} 00000000:0000 0A `));

  const second = ws.run(['http', '--port', server.url.port]);
  assert.deepEqual([second.status, second.stdout], [1, '']);
  assert.match(second.stderr, /port \d+ is in use.*--port/);
  for (const wrong of ['65536', '-1', 'x'])
    assert.equal(ws.run(['http', '--port', wrong]).status, 2);
});

test('other commands do not load the HTTP library', (t) => {
  const ws = workspace(t);
  const { stderr } = ws.run(['--version'], { env: { ...ws.home.env, LD_DEBUG: 'files' } });
  assert.match(stderr, /libc\.so/);
  assert.doesNotMatch(stderr, /microhttpd|gnutls/);
});

test('the token is private, lasts, and is of one workspace', async (t) => {
  const ws = workspace(t);
  const [first, twin] = await Promise.all([ws.http(), ws.http()]);
  const file = tokenFile(first);
  assert.match(first.token, /^[0-9a-f]{64}$/);
  assert.equal(twin.token, first.token);
  assert.ok(file.startsWith(`${ws.home.path}/.local/state/tandem/`), file);
  assert.equal(fs.statSync(file).mode & 0o777, 0o600);
  assert.notEqual((await ws.at('../other').http()).token, first.token);

  fs.chmodSync(file, 0o644);
  assert.equal((await ws.http()).token, first.token);
  assert.equal(fs.statSync(file).mode & 0o777, 0o600);
  fs.writeFileSync(file, '\n');
  assert.match(ws.run(['http', '--port', '0']).stderr, /http-token must hold.*delete it/);
});

test('a wrong token, origin, host or form runs nothing', async (t) => {
  const ws = workspace(t);
  const server = await ws.http();
  const { token } = server;
  const wrongTokens = [undefined, 'Bearer', `Basic ${token}`, token, `Bearer ${token}${token}`];
  for (const authorization of [...wrongTokens, `Bearer ${token.slice(0, -1)}`]) {
    const { status, headers } = await server.post(CREATE, { authorization });
    assert.equal(status, 401, authorization);
    assert.match(headers['www-authenticate'], /^Bearer /);
  }
  for (const [status, headers, options] of [
    [403, { origin: 'http://site.test' }],
    [403, { origin: 'http://localhost.site.test' }],
    [403, { origin: 'http://localhost:80@site.test' }],
    [403, { origin: 'null' }],
    [403, { origin: '' }],
    [403, { origin: ['http://localhost', 'http://site.test'] }],
    [403, { host: 'site.test' }],
    [403, { host: `127.0.0.1.site.test:${server.url.port}` }],
    [415, { 'content-type': 'text/plain' }],
    [415, { 'content-type': undefined }],
    [406, { accept: 'text/html' }],
    [400, { 'mcp-protocol-version': '1999-01-01' }],
    [404, { 'mcp-session-id': 'made-up' }],
    [404, {}, { path: '/other' }],
    [405, {}, { method: 'PUT' }],
  ]) {
    const response = await server.post(CREATE, headers, options);
    assert.equal(response.status, status, JSON.stringify([headers, options]));
    assert.ok(response.last.error.message);
  }
  assert.deepEqual([server.children(), ws.status().running], [[], false]);

  const local = {
    origin: 'http://localhost:5173',
    host: '[::1]:1',
    authorization: `bearer ${token}`,
  };
  assert.equal((await server.post(CREATE, local)).status, 200);
  assert.ok(fs.existsSync(ws.path('made')));
});

test('--no-auth needs no token, but still refuses web pages', async (t) => {
  const server = await workspace(t).http('--no-auth');
  assert.deepEqual((await server.post(rpc('ping'))).last.result, {});
  assert.equal((await server.post(rpc('ping'), { origin: 'https://site.test' })).status, 403);
});

test('--tools, --read-only and --no-shell hold in both eras', async (t) => {
  const ws = workspace(t);
  for (const flags of [['--read-only'], ['--no-shell'], ['--tools', 'codebone', '--no-shell']]) {
    const server = await ws.http(...flags);
    const { tools } = await (await ws.agent({ args: flags })).client.listTools();
    const session = await server.session();
    for (const form of [(message) => [message], (message) => [message, session], stateless]) {
      const { result } = (await server.post(...form(rpc('tools/list')))).last;
      assert.deepEqual(
        result.tools.map(({ name }) => name),
        tools.map(({ name }) => name),
      );
      assert.equal((await server.post(...form(CREATE))).last.result.isError, true);
    }
  }
  assert.ok(!fs.existsSync(ws.path('made')));
});

test('an oversized body gets 413, and is not kept', async (t) => {
  const server = await workspace(t).http();
  const body = Buffer.alloc(64 * MIB + 1, ' ');
  const promised = await server.connect(head(server, `Content-Length: ${body.length}`));
  await until('the refusal', () => promised.heard.startsWith('HTTP/1.1 413'));
  const sent = await server.post(body);
  assert.deepEqual(
    [sent.status, sent.last.error.message],
    [413, 'a request may be at most 64 MiB'],
  );
  // A sanitizer's own needs would drown the program's.
  if (!process.env.TANDEM_SANITIZED) {
    assert.ok(/VmHWM:\s*(\d+)/.exec(procFile(server, 'status'))[1] * 1024 < 32 * MIB);
  }

  assert.equal((await server.post(body, { 'transfer-encoding': 'chunked' })).status, 413);
  body.write(JSON.stringify(rpc('ping')));
  assert.deepEqual((await server.post(body.subarray(0, -1))).last.result, {});
});

test('a body that is no message gets 400', async (t) => {
  const server = await workspace(t).http();
  for (const [body, code] of [
    ['', -32700],
    ['{"jsonrpc":', -32700],
    ['['.repeat(1e5), -32700],
    [Buffer.from('"\xff"', 'latin1'), -32700],
    ['7', -32600],
    ['null', -32600],
    ['[]', -32600],
    [rpc('ping', {}, null), -32600],
    [{ jsonrpc: '2.0', id: 1, result: {} }, -32600],
  ]) {
    const { status, last } = await server.post(body);
    assert.deepEqual([status, last.error.code], [400, code], String(body).slice(0, 20));
  }
  assert.deepEqual(server.children(), []);
});

test('clients that stall or vanish hold up nobody, and leave nothing behind', async (t) => {
  const ws = workspace(t, { 'big.txt': 'a line of text\n'.repeat(2e5) });
  const server = await ws.http();
  await server.post(rpc('ping'));
  const before = descriptors(server);

  const create = JSON.stringify(CREATE);
  const read = JSON.stringify(toolCall('read', { path: 'big.txt', maxTokens: 1e6 }));
  const stalled = await Promise.all(
    [
      '',
      'POST /mcp HT',
      'not HTTP\r\n\r\n',
      head(server, `Content-Length: ${create.length + 1}`) + create,
      `${head(server, 'Transfer-Encoding: chunked')}${create.length.toString(16)}\r\n${create}\r\n`,
      (head(server, `Content-Length: ${read.length}`) + read).repeat(5),
    ].flatMap((bytes) =>
      Array.from({ length: 5 }, async () => (await server.connect(bytes)).pause()),
    ),
  );
  assert.deepEqual((await server.post(rpc('ping'))).last.result, {});
  for (const socket of stalled) socket.destroy();
  await until('the connections to close', () => descriptors(server) <= before);
  assert.deepEqual((await server.post(rpc('ping'))).last.result, {});
  assert.ok(!fs.existsSync(ws.path('made')));
});

test('one connection serves one request after another', async (t) => {
  const server = await workspace(t).http();
  const bodies = [1, 2, 3].map((id) => JSON.stringify(rpc('ping', {}, id)));
  const socket = await server.connect(
    bodies.map((body) => head(server, `Content-Length: ${body.length}`) + body).join(''),
  );
  await until('three responses', () => /"id":1[^]*"id":2[^]*"id":3/.test(socket.heard));
  assert.equal(socket.heard.match(/HTTP\/1.1 200/g).length, 3);
});

for (const signal of ['SIGINT', 'SIGTERM', 'SIGKILL']) {
  test(`${signal} leaves no bridge and a free port, and the daemon stays`, async (t) => {
    const ws = workspace(t);
    const server = await ws.http();
    const session = await server.session();
    const listener = await server.listen(session);
    server.start(toolCall('shell', { command: 'touch started; sleep 1000' }), session);
    await server.post(...stateless(rpc('tools/list')));
    await until('the command to start', () => fs.existsSync(ws.path('started')));
    const [children, { pid }] = [server.children(), ws.status()];
    assert.equal(children.length, 2);

    assert.equal(await server.kill(signal), signal === 'SIGKILL' ? null : 0);
    await Promise.all([listener.done(), ...children.map(untilExited)]);
    assert.equal(ws.status().pid, pid);
    assert.equal((await ws.http('--port', server.url.port)).url.port, server.url.port);
  });
}
