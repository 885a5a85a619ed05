// MCP on the wire.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { replacing } from '../support/agent.mjs';
import { modern } from '../support/modern.mjs';
import { until, whileFrozen } from '../support/wait.mjs';
import { def, many, workspace } from '../support/workspace.mjs';

const READERS = [
  'workspace',
  'map',
  'skeleton',
  'symbols',
  'read',
  'context',
  'impact',
  'grep',
  'files',
  'diagnostics',
  'count_tokens',
  'batch',
];
const ping = (id) => ({ jsonrpc: '2.0', id, method: 'ping' });

async function connect(ws, protocolVersion = '2025-11-25') {
  const client = ws.rawAgent();
  const clientInfo = { name: 'raw', version: '1' };
  const result = await client.ask('initialize', { protocolVersion, capabilities: {}, clientInfo });
  client.notify('notifications/initialized');
  return Object.assign(client, { revision: result.protocolVersion });
}

test('each revision is echoed, and an unknown one gets the newest', async (t) => {
  const ws = workspace(t);
  for (const revision of ['2024-11-05', '2025-03-26', '2025-06-18', '2025-11-25']) {
    const client = await connect(ws, revision);
    assert.equal(client.revision, revision);
    const { tools } = await client.ask('tools/list');
    assert.equal('annotations' in tools[0], revision !== '2024-11-05');
    assert.equal((await client.ask('tools/call', { name: 'workspace' })).isError, false);
  }
  assert.equal((await connect(ws, '2099-01-01')).revision, '2025-11-25');
});

test('tools are listed in order, with schemas that every client accepts', async (t) => {
  const keywords = ['type', 'properties', 'required', 'items', 'enum', 'default', 'description'];
  const check = (schema) => {
    for (const keyword of Object.keys(schema)) assert.ok(keywords.includes(keyword), keyword);
    assert.ok(['object', 'array', 'string', 'integer', 'boolean'].includes(schema.type));
    for (const name of schema.required ?? []) assert.ok(name in schema.properties);
    if (schema.type === 'array') check(schema.items);
    if (schema.type === 'object') Object.values(schema.properties).forEach(check);
  };
  const { tools } = await (await workspace(t).agent()).client.listTools();
  assert.deepEqual(
    tools.map(({ name }) => name),
    [...READERS, 'apply_diff', 'rename', 'history', 'undo', 'shell', 'shell_input', 'shell_close'],
  );
  const bytes = Buffer.byteLength(JSON.stringify({ tools }));
  assert.ok(bytes <= 14_000, `the list has ${bytes} bytes`);
  for (const { name, title, inputSchema, outputSchema, annotations } of tools) {
    assert.equal(title.toLowerCase().replace(' ', '_'), name);
    assert.equal(Object.keys(annotations).filter((key) => key.endsWith('Hint')).length, 4);
    check(inputSchema);
    assert.equal(outputSchema, undefined);
    assert.equal(annotations.readOnlyHint, [...READERS, 'history'].includes(name));
  }
});

test('numbers, booleans and arrays are accepted as strings', async (t) => {
  const ws = workspace(t, { 'a.py': def('f'), 'b/c.py': '' });
  const agent = await ws.agent();
  const { entries, total } = await agent.data('files', { recursive: 'true', limit: '1' });
  assert.deepEqual([entries.length, total], [1, 3]);
  const diffs = JSON.stringify([{ originalContent: 'pass', newContent: 'return' }]);
  await agent.data('apply_diff', { filePath: 'a.py', diffs, dryRun: 'false' });
  assert.match(ws.read('a.py'), /return/);
});

test('an unknown argument is a warning, and a wrong one an error that names it', async (t) => {
  const agent = await workspace(t).agent();
  assert.match(await agent.text('files', { recursiv: true }), /did you mean recursive\?/);
  for (const [tool, args, message] of [
    ['files', { limit: 'many' }, /limit must be a whole number/],
    ['files', { offset: -1 }, /offset must be at least 0/],
    ['symbols', { query: 'f', kind: 'nice' }, /kind must be one of all, definition/],
    ['skeleton', { paht: 'a.py' }, /path is required.*did you mean path\?/],
    ['read', { path: 'a.py', lines: '9:3' }, /lines must be FIRST:LAST/],
    [
      'apply_diff',
      { filePath: 'a.py', diffs: [{ search: 'x' }] },
      /section 1: the argument replace/,
    ],
  ]) {
    assert.match(await agent.refused('INVALID_INPUT', tool, args), message);
  }
});

test('a bad message gets its JSON-RPC error, and the next one its answer', async (t) => {
  const client = await connect(workspace(t));
  const request = (method, params) => JSON.stringify({ jsonrpc: '2.0', id: 'x', method, params });
  for (const [line, code, id] of [
    ['{"jsonrpc": "2.0", "id": 1,', -32700, null],
    [Buffer.from('"\xff"', 'latin1'), -32700, null],
    ['42', -32600, null],
    ['{"id": 7}', -32600, 7],
    [JSON.stringify(ping(null)), -32600, null],
    [request('no/such'), -32601, 'x'],
    [request('tools/call'), -32602, 'x'],
    [request('tools/call', { name: 'simbols' }), -32602, 'x'],
    [request('tools/list', { cursor: 'next' }), -32602, 'x'],
  ]) {
    client.write(line);
    client.write('\n');
    const response = await client.next();
    assert.deepEqual([response.error.code, response.id], [code, id], String(line));
  }
  client.notify('no/such');
  client.send(ping(0));
  assert.deepEqual(await client.next(), { jsonrpc: '2.0', id: 0, result: {} });
});

test('batches are answered in the revisions that have them', async (t) => {
  const ws = workspace(t);
  const batch = [ping('a'), { jsonrpc: '2.0', method: 'no/such' }, ping('b'), 7];
  const [older, newer] = [await connect(ws, '2025-03-26'), await connect(ws, '2025-06-18')];
  older.send(batch);
  assert.deepEqual(new Set((await older.next()).map(({ id }) => id)), new Set(['a', 'b', null]));
  older.send([]);
  assert.equal((await older.next()).error.code, -32600);
  newer.send(batch);
  assert.equal((await newer.next()).error.code, -32600);
});

test('a message over 64 MiB or 128 deep is refused by naming the limit', async (t) => {
  const client = await connect(workspace(t));
  client.write(`"${'x'.repeat(64 << 20)}"\n`);
  assert.match((await client.next()).error.message, /64 MiB/);
  const nested = (depth) => (depth === 0 ? 0 : { a: nested(depth - 1) });
  client.start('ping', nested(128));
  assert.match((await client.next()).error.message, /128/);
  assert.deepEqual(await client.ask('ping', nested(127)), {});
});

test('a cancelled call gets no response', async (t) => {
  const ws = workspace(t, { 'a.py': def('f') });
  const client = await connect(ws);
  await client.ask('tools/call', { name: 'workspace' });
  await whileFrozen(ws.status().pid, async () => {
    const requestId = client.start('tools/call', { name: 'index' });
    client.notify('notifications/cancelled', { requestId });
    client.notify('notifications/cancelled', { requestId: 'unknown' });
    await client.untilForwarded();
  });
  await client.ask('tools/call', { name: 'index' });
  client.child.stdin.end();
  assert.equal(await client.exitStatus(), 0);
  assert.deepEqual(client.inbox, []);
});

test('a call that waits for the index reports rising progress, if asked to', async (t) => {
  const files = many(200, (i) => [`f${i}.py`, def(`f${i}`).repeat(50)]);
  const client = await connect(workspace(t, files));
  const index = { name: 'index', arguments: { clear: true } };
  await client.ask('tools/call', index);
  assert.deepEqual(client.inbox, []);
  await client.ask('tools/call', { ...index, _meta: { progressToken: 'p' } });
  assert.ok(client.inbox.length > 0);
  client.inbox.reduce((last, { params }) => {
    assert.ok(params.progressToken === 'p' && params.progress > last);
    return params.progress;
  }, -1);
});

test('--read-only hides and refuses the tools that change files', async (t) => {
  const ws = workspace(t, { 'a.py': def('f') });
  const agent = await ws.agent({ args: ['--read-only'] });
  const { tools } = await agent.client.listTools();
  assert.deepEqual(
    tools.map(({ name }) => name),
    [...READERS, 'history'],
  );
  await agent.refused('PERMISSION_DENIED', 'apply_diff', replacing('a.py', 'pass', 'return'));
  await agent.refused('PERMISSION_DENIED', 'undo');
  assert.equal(ws.read('a.py'), def('f'));
});

test('the instructions are short, and name only tools that are listed', async (t) => {
  const ws = workspace(t);
  const offered = async (...args) => {
    const client = ws.rawAgent(args);
    const { instructions } = await client.ask('initialize');
    return [instructions, (await client.ask('tools/list')).tools.map(({ name }) => name)];
  };
  const [native] = await offered();
  for (const name of ['context', 'impact', 'diagnostics', 'rename', 'shell_input']) {
    assert.ok(native.includes(name), name);
  }
  const sets = ['codebone', 'vscode', 'all'].map((set) => ['--tools', set]);
  for (const args of [[], ['--no-shell'], ['--read-only'], ...sets]) {
    const [instructions, names] = await offered(...args);
    assert.ok(Buffer.byteLength(instructions) < 2000);
    for (const name of instructions.match(/\w+_\w+/g) ?? []) assert.ok(names.includes(name), name);
  }
});

test('the handshake and the lists start the daemon, but never wait for it', async (t) => {
  const ws = workspace(t);
  for (const [method, params] of [['server/discover', modern()], ['initialize']]) {
    ws.stopDaemon();
    await ws.rawAgent().ask(method, params);
    await until('the daemon', () => ws.status().running);
  }
  const client = await whileFrozen(ws.status().pid, async () => {
    const client = await connect(ws);
    await client.ask('server/discover', modern());
    await client.ask('logging/setLevel', { level: 'info' });
    for (const list of ['tools', 'prompts', 'resources']) {
      assert.ok((await client.ask(`${list}/list`))[list].length > 0);
    }
    return client;
  });
  assert.equal((await client.ask('tools/call', { name: 'files' })).isError, false);
  assert.equal(client.stderr, '');
});

test('the log starts at the level that is set, which outlives the daemon', async (t) => {
  const ws = workspace(t);
  const client = await connect(ws);
  const logOf = async (call) => {
    await client.ask('tools/call', call);
    return client.inbox.splice(0).map(({ params }) => `${params.level} ${params.data}`);
  };
  const failing = { name: 'read', arguments: { path: 'missing.py' } };
  assert.deepEqual(await logOf(failing), []);
  assert.equal((await client.request('logging/setLevel', { level: 'loud' })).error.code, -32602);
  await client.ask('logging/setLevel', { level: 'error' });
  assert.deepEqual(await logOf({ name: 'files' }), []);
  await ws.killDaemon();
  assert.match((await logOf(failing)).join(), /^error read: .*missing\.py/);
  await client.ask('logging/setLevel', { level: 'debug' });
  assert.match((await logOf({ name: 'files' })).join(), /^debug files: took/);
});

test('a ping is answered while an edit searches a large file for text that is not there', async (t) => {
  const line = (i) => `  value_${i} = compute(${i}, limit);\n`;
  const lines = (count, text) => Array.from({ length: count }, (_, i) => text(i)).join('');
  const ws = workspace(t, { 'a.txt': lines(60_000, line) });
  const client = await connect(ws);
  await client.ask('ping');
  const edit = replacing(
    'a.txt',
    lines(50, (i) => line(-i - 1)),
    'x',
  );
  const ids = await whileFrozen(ws.status().pid, async () => {
    const ids = [
      client.start('tools/call', { name: 'apply_diff', arguments: edit }),
      client.start('ping'),
    ];
    await client.untilForwarded();
    return ids;
  });
  const [first, second] = [await client.next(), await client.next()];
  assert.deepEqual([second.id, first.id, second.result.isError], [...ids, true]);
});
