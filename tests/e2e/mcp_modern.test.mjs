// The stateless revision on the wire.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { replacing } from '../support/agent.mjs';
import { REVISIONS, key, modern } from '../support/modern.mjs';
import { until } from '../support/wait.mjs';
import { def, repository, workspace } from '../support/workspace.mjs';

const EDIT = { name: 'apply_diff', arguments: replacing('a.py', 'pass', 'return') };
const EDITED = 'def f():\n    return\n';
const ELICITS = { capabilities: { elicitation: {} } };

const textOf = ({ content }) => content[0].text;

/** The request again, with the user's answer to the question in `asked`. */
const retry = (asked, action, call = EDIT, options = ELICITS) =>
  modern(
    {
      ...call,
      requestState: asked.requestState,
      inputResponses: { [Object.keys(asked.inputRequests)[0]]: { action } },
    },
    options,
  );

async function askedAboutEdit(t, settings = '') {
  const ws = workspace(t, { 'a.py': def('f') });
  ws.configure(`approval.edits = "ask"\n${settings}`);
  const client = ws.rawAgent();
  const asked = await client.ask('tools/call', modern(EDIT, ELICITS));
  return { ws, client, asked };
}

test('results name their type and the server, and lists say how long they keep', async (t) => {
  const client = workspace(t).rawAgent();
  assert.deepEqual((await client.ask('server/discover', modern())).supportedVersions, REVISIONS);
  for (const [method, params, cacheable] of [
    ['server/discover', {}, true],
    ['tools/list', {}, true],
    ['prompts/list', {}, true],
    ['resources/list', {}, true],
    ['resources/templates/list', {}, true],
    ['resources/read', { uri: 'tandem://project/map' }, true],
    ['prompts/get', { name: 'review_symbol' }, false],
    ['tools/call', { name: 'files' }, false],
  ]) {
    const { resultType, ttlMs, cacheScope, _meta } = await client.ask(method, modern(params));
    assert.deepEqual([resultType, _meta[key('serverInfo')].name], ['complete', 'tandem']);
    assert.deepEqual([ttlMs >= 0, cacheScope], cacheable ? [true, 'private'] : [false, undefined]);
  }
  assert.deepEqual(Object.keys(await client.ask('tools/list')), ['tools']);
});

test('a request with wrong _meta or a removed method is refused, and runs nothing', async (t) => {
  const ws = workspace(t, { 'a.py': def('f') });
  const client = ws.rawAgent();
  const errorWith = async (meta) =>
    (await client.request('tools/call', modern(EDIT, { meta }))).error;
  assert.equal((await client.request('server/discover')).error.code, -32602);
  for (const [name, value] of [
    ['protocolVersion', undefined],
    ['protocolVersion', 7],
    ['clientCapabilities', undefined],
    ['clientCapabilities', []],
    ['logLevel', 'loud'],
  ]) {
    assert.equal((await errorWith({ [key(name)]: value })).code, -32602, name);
  }
  const { code, data } = await errorWith({ [key('protocolVersion')]: '2099-01-01' });
  assert.deepEqual([code, data], [-32022, { supported: REVISIONS, requested: '2099-01-01' }]);
  for (const method of ['initialize', 'ping', 'logging/setLevel', 'resources/subscribe', 'no']) {
    assert.equal((await client.request(method, modern())).error.code, -32601, method);
  }
  assert.equal(ws.read('a.py'), def('f'));
});

test('clients that share a connection have their own names and their own undo', async (t) => {
  const ws = workspace(t, { 'a.py': def('f'), 'b.py': def('g') });
  const client = ws.rawAgent();
  await client.ask('initialize', { clientInfo: { name: 'legacy' } });
  await client.ask('tools/call', modern(EDIT, { name: 'ann' }));
  const other = { ...EDIT, arguments: replacing('b.py', 'g', 'h') };
  await client.ask('tools/call', modern(other, { name: 'bob' }));
  const authors = ws.json(['history']).data.transactions.map(({ author }) => author);
  assert.deepEqual(authors, ['bob', 'ann']);
  await client.ask('tools/call', modern({ name: 'undo' }, { name: 'ann' }));
  assert.deepEqual([ws.read('a.py'), ws.read('b.py')], [def('f'), def('h')]);
});

test('only a request that names a level is logged', async (t) => {
  const client = workspace(t).rawAgent();
  const call = { name: 'files', arguments: { recursiv: true } };
  await client.ask('logging/setLevel', { level: 'debug' });
  await client.ask('tools/call', modern(call));
  assert.deepEqual(client.inbox, []);
  await client.ask('tools/call', modern(call, { meta: { [key('logLevel')]: 'warning' } }));
  assert.deepEqual(
    client.inbox.map(({ method, params }) => [method, params.level]),
    [['notifications/message', 'warning']],
  );
});

test('a question is answered by a second request, on any connection, and once', async (t) => {
  const { ws, client, asked } = await askedAboutEdit(t);
  assert.equal(asked.resultType, 'input_required');
  const [{ method, params }] = Object.values(asked.inputRequests);
  assert.equal(method, 'elicitation/create');
  assert.match(params.message, /modern wants to edit a\.py.*\+ {4}return/s);
  await client.kill();
  assert.equal(ws.read('a.py'), def('f'));

  const next = ws.rawAgent();
  assert.equal((await next.ask('tools/call', retry(asked, 'accept'))).isError, false);
  assert.equal(ws.read('a.py'), EDITED);
  ws.write({ 'a.py': def('f') });
  assert.equal((await next.request('tools/call', retry(asked, 'accept'))).error.code, -32602);
  assert.equal(ws.read('a.py'), def('f'));
});

test('a made-up or borrowed state runs nothing, and spares the real one', async (t) => {
  const { ws, client, asked } = await askedAboutEdit(t);
  for (const params of [
    retry({ ...asked, requestState: 'made-up' }, 'accept'),
    retry({ ...asked, requestState: 7 }, 'accept'),
    retry(asked, 'accept', { ...EDIT, arguments: replacing('a.py', 'pass', 'raise') }),
    retry(asked, 'accept', { ...EDIT, name: 'rename' }),
    retry(asked, 'accept', EDIT, { ...ELICITS, name: 'another' }),
  ]) {
    assert.match((await client.request('tools/call', params)).error.message, /nothing was run/);
  }
  const unasked = retry({ ...asked, requestState: undefined }, 'accept');
  assert.equal((await client.ask('tools/call', unasked)).resultType, 'input_required');
  assert.match(textOf(await client.ask('tools/call', retry(asked, 'decline'))), /rejected/);
  assert.equal(ws.read('a.py'), def('f'));
});

test('a missing answer is asked for again, and so is one for an edit that has changed', async (t) => {
  const { ws, client, asked } = await askedAboutEdit(t);
  const again = await client.ask('tools/call', retry(asked, undefined));
  assert.notEqual(again.requestState, asked.requestState);
  ws.write({ 'a.py': def('g') });
  const changed = await client.ask('tools/call', retry(again, 'accept'));
  assert.deepEqual([changed.resultType, ws.read('a.py')], ['input_required', def('g')]);
  await client.ask('tools/call', retry(changed, 'accept'));
  assert.match(ws.read('a.py'), /g\(\):\n {4}return/);
});

test('`tandem approve` can answer meanwhile, and the first answer wins', async (t) => {
  const { ws, client, asked } = await askedAboutEdit(t);
  ws.run(['approve'], { input: 'y\n' });
  await until('the edit', () => ws.read('a.py') === EDITED);
  assert.equal((await client.ask('tools/call', retry(asked, 'decline'))).isError, false);
  assert.equal(ws.json(['history']).data.transactions.length, 1);
});

test('a yes that comes too late, or after the daemon has gone, runs nothing', async (t) => {
  const { ws, client, asked } = await askedAboutEdit(t, 'approval.editTimeoutSeconds = 1');
  await until('the time-out', () => ws.json(['approve']).pending.length === 0);
  assert.match(textOf(await client.ask('tools/call', retry(asked, 'accept'))), /nobody approved/);
  const second = await client.ask('tools/call', modern(EDIT, ELICITS));
  ws.stopDaemon();
  assert.equal((await client.request('tools/call', retry(second, 'accept'))).error.code, -32602);
  assert.equal(ws.read('a.py'), def('f'));
});

test('an editor that can show the question goes first', async (t) => {
  const ws = workspace(t, { 'a.py': def('f') });
  ws.configure('approval.edits = "ask"');
  const editor = await ws.editor({ capabilities: { window: { showMessage: {} } } });
  const reply = ws.rawAgent().ask('tools/call', modern(EDIT, ELICITS));
  const { id, params } = await editor.next(({ method }) => method === 'window/showMessageRequest');
  editor.send({ jsonrpc: '2.0', id, result: params.actions[0] });
  assert.deepEqual([(await reply).resultType, ws.read('a.py')], ['complete', EDITED]);
});

test('a client that cannot elicit waits with progress, and cancelling withdraws', async (t) => {
  const ws = workspace(t, { 'a.py': def('f') });
  ws.configure('approval.edits = "ask"');
  const client = ws.rawAgent();
  await client.ask('initialize', ELICITS);
  const requestId = client.start('tools/call', modern(EDIT, { meta: { progressToken: 'p' } }));
  assert.match((await client.next()).params.message, /Waiting for approval/);
  client.notify('notifications/cancelled', { requestId });
  await until('the withdrawal', () => ws.json(['approve']).pending.length === 0);
  assert.ok(client.inbox.every(({ method }) => method === 'notifications/progress'));
});

test('edits, undo and shells follow a client into another worktree', async (t) => {
  const ws = repository(t, { 'a.py': def('f') });
  ws.git('worktree', 'add', '../other');
  const other = ws.at('../other');
  for (const [own, away] of [
    [ws, other],
    [other, ws],
  ]) {
    const client = own.rawAgent();
    const data = async (name, args) => {
      const call = modern({ name, arguments: { ...args, format: 'json' } });
      return (await client.ask('tools/call', call)).structuredContent.data;
    };
    await data('apply_diff', replacing(away.path('a.py'), 'pass', 'return'));
    assert.deepEqual([own.read('a.py'), away.read('a.py')], [def('f'), EDITED]);
    assert.equal((await data('undo')).root, away.root);

    const shells = [
      [own, await data('shell', { command: 'true' })],
      [away, await data('shell', { command: 'true', cwd: away.root })],
      [away, await data('shell', { command: 'true', cwd: away.root, shellId: 'named' })],
    ];
    for (const [{ root }, { shellId }] of shells) {
      assert.equal((await data('shell', { command: 'pwd', shellId })).output.trim(), root);
      assert.equal((await data('shell_close', { shellId })).shellId, shellId);
    }
  }
});
