// count_tokens, alone and against a stand-in for Anthropic's API on the loopback interface.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import { test } from 'node:test';

import { until } from '../support/wait.mjs';
import { workspace } from '../support/workspace.mjs';

const KEY = 'made-up-key-1234';
const ASK = { text: 'hello', model: 'some-model' };

const failure = (status, type, message, headers) => (response) =>
  response
    .writeHead(status, headers)
    .end(JSON.stringify({ type: 'error', error: { type, message } }));
const silence = () => {};

/**
 * A workspace whose clients are all pointed at a mock. That answers as `script` says, and after
 * that with a token for each character.
 */
async function mocked(t, files) {
  const api = { requests: [], script: [] };
  const server = http.createServer(async (request, response) => {
    const chunks = [];
    for await (const chunk of request) chunks.push(chunk);
    const body = JSON.parse(Buffer.concat(chunks));
    const text = body.messages[0].content;
    const seen = { url: request.url, headers: request.headers, body, text, open: true };
    response.on('close', () => (seen.open = false));
    api.requests.push(seen);
    if (api.script.length > 0) api.script.shift()(response);
    else response.end(JSON.stringify({ input_tokens: text.length }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close().closeAllConnections());
  const ws = workspace(t, files);
  ws.home.env.ANTHROPIC_BASE_URL = `http://127.0.0.1:${server.address().port}/base/`;
  const agentWith = (key) => {
    ws.home.env.ANTHROPIC_API_KEY = key;
    return ws.agent();
  };
  return { api, ws, agentWith };
}

test('text, files, ranges and unsaved text are estimated, and nothing is sent', async (t) => {
  const { api, ws, agentWith } = await mocked(t, { 'a.txt': 'one\r\ntwo two\r\nthree 😀\r\n' });
  const agent = await agentWith(KEY);
  const count = (args) => agent.data('count_tokens', { filepath: 'a.txt', ...args });
  assert.equal(
    await agent.text('count_tokens', { text: 'hello world' }),
    '2 tokens, 11 characters (a local estimate)',
  );
  assert.equal((await agent.data('count_tokens', { text: '' })).tokenCount, 0);
  assert.equal((await count()).characterCount, ws.read('a.txt').length);
  assert.equal((await count({ endLine: 2 })).characterCount, 'one\r\ntwo two'.length);
  const lineRanges = [{ startLine: 1, endLine: 1, description: 'head' }, { startLine: 3 }];
  const { method, tokenCount, ranges } = await count({ lineRanges });
  assert.deepEqual([method, tokenCount], ['estimate', 3]);
  assert.deepEqual(ranges, [
    { startLine: 1, endLine: 1, tokenCount: 1, characterCount: 3, description: 'head' },
    { startLine: 3, endLine: 3, tokenCount: 2, characterCount: 8 },
  ]);
  await (await ws.editor()).type('a.txt', ws.read('a.txt'), 'typed');
  const { characterCount, unsaved } = await count();
  assert.deepEqual([characterCount, unsaved], [5, true]);
  assert.deepEqual(api.requests, []);
});

test('wrong arguments and files are refused before anything is sent', async (t) => {
  const files = { 'a.txt': 'one\n', '.aiignore': 'b.txt', 'b.txt': 'x', blob: '\0', huge: 'x' };
  const { api, ws, agentWith } = await mocked(t, files);
  fs.truncateSync(ws.path('huge'), 513 << 20);
  const agent = await agentWith(KEY);
  const filepath = 'a.txt';
  for (const [code, args, message] of [
    ['INVALID_INPUT', {}, /either text or filepath/],
    ['INVALID_INPUT', { text: 'x', filepath }, /either text or filepath/],
    ['INVALID_INPUT', { text: 'x', startLine: 1 }, /need filepath/],
    ['INVALID_INPUT', { filepath, startLine: 2, endLine: 1 }, /before startLine/],
    ['INVALID_INPUT', { filepath, startLine: 1, lineRanges: [{}] }, /either lineRanges/],
    ['INVALID_INPUT', { filepath, startLine: 2 }, /has 1 line, so there is no line 2/],
    ['PERMISSION_DENIED', { filepath: 'b.txt' }, /aiignore/],
    ['UNSUPPORTED_FORMAT', { filepath: 'blob' }, /binary/],
    ['LIMIT_EXCEEDED', { filepath: 'huge' }, /512 MiB/],
  ]) {
    assert.match(await agent.refused(code, 'count_tokens', { ...args, model: 'm' }), message);
  }
  assert.deepEqual(api.requests, []);
});

test('a large file and a large range are counted whole', async (t) => {
  const line = 'the quick brown fox jumps över the lazy dog\n';
  const files = { 'large.txt': line.repeat(110_000), 'huge.txt': line.repeat(1_600_000) };
  const { api, agentWith } = await mocked(t, files);
  const agent = await agentWith(KEY);
  const count = (args) => agent.data('count_tokens', args);
  const perLine = (await count({ text: line.repeat(1000) })).tokenCount / 1000;
  const huge = await count({ filepath: 'huge.txt' });
  assert.equal(huge.characterCount, files['huge.txt'].length);
  assert.ok(Math.abs(huge.tokenCount / 1_600_000 / perLine - 1) < 0.02, `${huge.tokenCount}`);
  const range = await count({ filepath: 'huge.txt', startLine: 1_500_001 });
  assert.equal(range.characterCount, line.length * 100_000 - 1);

  const sent = await count({ filepath: 'large.txt', model: 'm' });
  assert.equal(sent.tokenCount, files['large.txt'].length);
  assert.equal(api.requests.length, 2);
  assert.ok(api.requests.map(({ text }) => text).join('') === files['large.txt']);
});

test("the API is asked with the caller's key, never the daemon's", async (t) => {
  const { api, agentWith } = await mocked(t, { 'a.txt': 'one\ntwo\nthree\n' });
  await (await agentWith('key-of-the-daemon')).data('workspace');
  const keyless = await (await agentWith('')).envelope('count_tokens', ASK);
  assert.equal(keyless.data.method, 'estimate');
  assert.match(keyless.warnings[0], /no API key/);

  const agent = await agentWith(KEY);
  const { tokenCount, method, model } = await agent.data('count_tokens', ASK);
  assert.deepEqual([tokenCount, method, model], [5, 'api', ASK.model]);
  const [{ url, headers, body }] = api.requests;
  assert.equal(url, '/base/v1/messages/count_tokens');
  assert.deepEqual([headers['x-api-key'], headers['anthropic-version']], [KEY, '2023-06-01']);
  assert.deepEqual(body, { model, messages: [{ role: 'user', content: 'hello' }] });

  const lineRanges = [{ startLine: 1, endLine: 2 }, { startLine: 3 }];
  const operations = [
    { op: 'files' },
    { op: 'count_tokens', filepath: 'a.txt', lineRanges, model },
  ];
  assert.equal((await agent.data('batch', { operations })).results[1].data.tokenCount, 12);
  assert.deepEqual(
    api.requests.map(({ text }) => text),
    ['hello', 'one\ntwo', 'three'],
  );
});

test("the user's settings can turn the API on and name a key, and a project's cannot", async (t) => {
  const { api, ws, agentWith } = await mocked(t, { key: `\ufeff${KEY}\r\n` });
  const settings = `[tokens]\nuseApi = true\nmodel = "set"\napiKeyFile = "${ws.path('key')}"\n`;
  const methodFor = async (key, args) => {
    const agent = await agentWith(key);
    const { method } = await agent.data('count_tokens', args);
    await agent.client.close();
    ws.stopDaemon();
    return method;
  };
  ws.write({ '.tandem.toml': settings });
  assert.equal(await methodFor(KEY, { text: 'x' }), 'estimate');
  assert.equal(await methodFor('', ASK), 'estimate');
  ws.configure(settings);
  assert.equal(await methodFor('', { text: 'x' }), 'api');
  assert.deepEqual(
    api.requests.map(({ headers, body }) => [headers['x-api-key'], body.model]),
    [[KEY, 'set']],
  );
});

test('passing failures are tried again, and others are explained without the key', async (t) => {
  const { api, ws, agentWith } = await mocked(t);
  ws.configure('[daemon]\nlogLevel = "debug"\n');
  const agent = await agentWith(KEY);
  const soon = { 'retry-after': '0' };
  const overloaded = failure(529, 'overloaded_error', 'busy', soon);
  api.script = [
    failure(429, 'rate_limit_error', 'slow down', soon),
    (response) => response.destroy(),
  ];
  assert.equal((await agent.data('count_tokens', ASK)).tokenCount, 5);

  for (const [code, message, ...script] of [
    ['UNAVAILABLE', /529: overloaded_error: busy/, overloaded, overloaded, overloaded],
    ['PERMISSION_DENIED', /bad \[key\]; check/, failure(401, 'authentication_error', `bad ${KEY}`)],
    ['INVALID_INPUT', /model's name/, failure(404, 'not_found_error', 'model')],
    ['LIMIT_EXCEEDED', /in 90 s/, failure(429, 'rate_limit_error', '', { 'retry-after': '90' })],
    ['UNAVAILABLE', /500/, failure(500, 'api_error', '', { 'x-should-retry': 'false' })],
    ['UNAVAILABLE', /307/, failure(307, '', '', { location: '/elsewhere' })],
    ['UNAVAILABLE', /without a count/, (response) => response.end('<html>')],
  ]) {
    Object.assign(api, { requests: [], script: [...script] });
    assert.match(await agent.refused(code, 'count_tokens', ASK), message);
    assert.equal(api.requests.length, script.length, `${message}`);
  }
  const twoLines = await agentWith(`${KEY}\r\nx-other: 1`);
  assert.ok(!(await twoLines.refused('CONFIG_INVALID', 'count_tokens', ASK)).includes(KEY));
  const log = ws.run(['daemon', 'log']).stdout;
  assert.ok(log.includes('answered 401') && !log.includes(KEY));
});

test('a silent API times out', async (t) => {
  const { api, ws, agentWith } = await mocked(t);
  ws.configure('[tokens]\ntimeoutMs = 50\n');
  api.script = Array(3).fill(silence);
  const agent = await agentWith(KEY);
  assert.match(await agent.refused('TIMEOUT', 'count_tokens', ASK), /did not answer/);
});

test('calls that wait for the API hold up no query, and hang up when cancelled', async (t) => {
  const { api, ws, agentWith } = await mocked(t, { 'a.txt': 'here' });
  ws.configure('[tokens]\ntimeoutMs = 600000\n');
  api.script = Array(40).fill(silence);
  const agent = await agentWith(KEY);
  const cancellers = api.script.map(() => new AbortController());
  const calls = cancellers.map(({ signal }) =>
    agent.client.callTool({ name: 'count_tokens', arguments: ASK }, undefined, { signal }),
  );
  await until('a request', () => api.requests.length > 0);
  assert.equal((await agent.data('grep', { pattern: 'here' })).total, 1);
  assert.equal((await agent.data('count_tokens', { text: 'x' })).tokenCount, 1);
  assert.ok(api.requests.every(({ open }) => open));
  for (const canceller of cancellers) canceller.abort();
  assert.ok((await Promise.allSettled(calls)).every(({ status }) => status === 'rejected'));
  await until('the connections to close', () => api.requests.every(({ open }) => !open));
});
