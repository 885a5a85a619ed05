// `tandem proxy`, between this test and a loopback upstream, with a made-up key.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import http from 'node:http';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';

import { tandem } from '../support/home.mjs';
import { inTime, until } from '../support/wait.mjs';
import { workspace } from '../support/workspace.mjs';

const KEY = 'made-up-key';
const bodyOf = async (stream) => Buffer.concat(await stream.toArray());

async function start(t, respond, env) {
  const seen = [];
  const upstream = http.createServer(async (request, response) => {
    const { method, url, headers } = request;
    seen.push({ method, url, headers, body: (await bodyOf(request)).toString() });
    respond(response);
  });
  await once(upstream.listen(0, '127.0.0.1'), 'listening');
  const args = [
    'proxy',
    '--port',
    '0',
    '--upstream',
    `http://127.0.0.1:${upstream.address().port}/base/`,
  ];
  const child = spawn(tandem, args, { env: { ...workspace(t).home.env, ...env } });
  const said = { text: '' };
  for (const stream of [child.stdout, child.stderr])
    stream.on('data', (bytes) => (said.text += bytes));
  t.after(() => {
    child.kill();
    upstream.close().closeAllConnections();
  });
  const [url] = await until('its address', () => /http:\/\/127\.0\.0\.1:\d+/.exec(said.text));
  async function send(target, body, { method = 'POST', headers } = {}) {
    const request = http.request(url + target, {
      method,
      headers: { 'x-api-key': KEY, ...headers },
    });
    return (await inTime('a response', once(request.end(body), 'response')))[0];
  }
  return { send, seen, said, upstream };
}

test('it fills a missing display, and changes no other byte', async (t) => {
  const { send, seen } = await start(t, (response) => response.end());
  const passed = async (body, target = '/v1/messages?beta=true') => {
    await bodyOf(await send(target, body));
    return seen.at(-1).body;
  };
  const before =
    '{"messages": [{"thinking": {"a": "\\"thinking\\":{"}}], "n": 1.50e30, "thinking" : {';
  for (const type of ['adaptive', 'enabled']) {
    assert.equal(
      await passed(`${before} "type": "${type}"}}`),
      `${before}"display":"summarized", "type": "${type}"}}`,
    );
  }
  for (const body of [
    '{"thinking": {"type": "disabled"}}',
    '{"thinking": {"type": "enabled", "display": "omitted"}}',
    '{"thinking": "enabled"}',
    '{"thinking": {"type": "enabled"}',
    '',
  ]) {
    assert.equal(await passed(body), body);
  }
  const unset = await passed('{"thinking":{"type":"enabled","display":null}}');
  assert.equal(JSON.parse(unset).thinking.display, 'summarized');
  const thinks = '{"thinking":{"type":"enabled"}}';
  assert.equal(await passed(thinks, '/v1/messages/count_tokens'), thinks);
});

test('CC_THINKING_DISPLAY chooses the value', async (t) => {
  const { send, seen } = await start(t, (response) => response.end(), {
    CC_THINKING_DISPLAY: 'omitted',
  });
  await bodyOf(await send('/v1/messages', '{"thinking":{"type":"adaptive"}}'));
  assert.equal(JSON.parse(seen[0].body).thinking.display, 'omitted');
});

test('methods, queries, headers, statuses and encoded bodies pass through, unlogged', async (t) => {
  const packed = gzipSync('secret answer');
  const { send, seen, said } = await start(t, (response) => {
    response.writeHead(429, {
      'content-encoding': 'gzip',
      'retry-after': '3',
      'set-cookie': ['a=1', 'b=2'],
    });
    response.end(packed);
  });
  const headers = { 'anthropic-beta': 'one,two', 'accept-encoding': 'gzip' };
  const response = await send('/v1/models?a=%20&b', undefined, { method: 'GET', headers });
  assert.deepEqual(await bodyOf(response), packed);
  assert.deepEqual(
    [response.statusCode, response.headers['retry-after'], response.headers['set-cookie']],
    [429, '3', ['a=1', 'b=2']],
  );
  const { host, ...others } = seen[0].headers;
  assert.deepEqual(
    [seen[0].method, seen[0].url, others],
    ['GET', '/base/v1/models?a=%20&b', { 'x-api-key': KEY, ...headers }],
  );
  assert.match(host, /^127\.0\.0\.1:/);
  assert.equal((await send('/v1/models', undefined, { method: 'HEAD' })).statusCode, 429);
  assert.doesNotMatch(said.text, /made-up|secret|one,two/);
  assert.equal(
    (await send('/v1/models', '', { headers: { origin: 'https://example.com' } })).statusCode,
    403,
  );
});

test('a stream is not buffered, and a failure in it does not look like its end', async (t) => {
  let open;
  const { send, said } = await start(t, (response) => (open = response).write('data: 1\n\n'));
  const response = await send('/v1/messages', '{}');
  assert.equal(`${(await once(response, 'data'))[0]}`, 'data: 1\n\n');
  open.destroy();
  await assert.rejects(bodyOf(response), /aborted/);
  await until('a message', () => said.text.includes('failed in mid-stream'));

  const dropped = await send('/v1/messages', '{}');
  const ended = once(open, 'close');
  dropped.destroy();
  await inTime('the upstream to be let go', ended);
});

test('an upstream that is not there gives 502', async (t) => {
  const { send, upstream } = await start(t);
  await once(upstream.close(), 'close');
  const response = await send('/v1/messages', '{}');
  assert.equal(response.statusCode, 502);
  assert.match(JSON.parse(await bodyOf(response)).error.message, /upstream failed/);
});
