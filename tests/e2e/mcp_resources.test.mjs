// Resources, their subscriptions, and prompts.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { key, modern } from '../support/modern.mjs';
import { def, workspace } from '../support/workspace.mjs';

const FILES = { 'src/a b.py': def('first'), 'src/c.py': def('second') };
const BROKEN = 'def (\n';
const ofFile = (path, part, scheme = 'tandem') =>
  `${scheme}://file/${encodeURIComponent(path)}/${part}`;
const WATCHED = ofFile('src/c.py', 'diagnostics');
const ALL = 'tandem://diagnostics';

async function read(client, uri) {
  const [content] = (await client.ask('resources/read', { uri })).contents;
  assert.deepEqual([content.uri, content.mimeType], [uri, 'application/json']);
  return JSON.parse(content.text);
}

const isUpdate = ({ method }) => method === 'notifications/resources/updated';
const errorsIn = async (client, uri) => (await read(client, uri)).data.diagnostics.length;

/** Reads `uri` each time that it is said to have changed, until it has errors or has none. */
async function follow(client, uri, hasErrors) {
  for (;;) {
    const update = await client.next((message) => isUpdate(message) && message.params.uri === uri);
    if ((await errorsIn(client, uri)) > 0 === hasErrors) return update;
  }
}

test('each resource reads through its tool', async (t) => {
  const ws = workspace(t, { ...FILES, '.tandem.toml': 'approval.edits = "deny"' });
  const client = ws.rawAgent();
  const data = async (uri) => (await read(client, uri)).data;
  assert.equal((await data('tandem://project/map')).languages.python, 2);
  assert.equal((await data('tandem://project/index-status')).root, ws.root);
  const { settings, sources } = await data('tandem://config/effective');
  assert.deepEqual([settings['approval.edits'], settings['shell.max']], ['deny', 8]);
  assert.equal(sources.at(-1), ws.path('.tandem.toml'));
  const [{ symbolId }] = (await data(ofFile('src/a b.py', 'skeleton'))).symbols;
  assert.match((await data(`tandem://symbol/${encodeURIComponent(symbolId)}`)).content, /first/);
  assert.equal((await data('tandem://file/src/c.py/skeleton')).file, 'src/c.py');
});

test('what is no resource, or lies outside the root, is not found', async (t) => {
  const ws = workspace(t, { ...FILES, '../outside.py': def('f') });
  const client = ws.rawAgent();
  for (const uri of [
    'test://nothing',
    'tandem://file/skeleton',
    'tandem://symbol/%',
    ofFile('missing.py', 'skeleton'),
    ofFile('missing.py', 'diagnostics'),
    ofFile('../outside.py', 'skeleton'),
  ]) {
    const { code, data } = (await client.request('resources/read', { uri })).error;
    assert.deepEqual([code, data], [-32002, { uri }]);
    assert.equal((await client.request('resources/read', modern({ uri }))).error.code, -32602);
  }
  assert.equal((await client.request('resources/read')).error.code, -32602);
  assert.equal((await client.request('resources/subscribe', { uri: 'a://b' })).error.code, -32002);
});

test('prompts go by both names, and keep what the user wrote as data', async (t) => {
  const ws = workspace(t);
  const names = ['explore_before_edit', 'review_symbol', 'find_related_tests'];
  for (const [set, prefix] of [
    ['native', ''],
    ['codebone', 'codebone_'],
  ]) {
    const { prompts } = await ws.rawAgent(['--tools', set]).ask('prompts/list');
    assert.deepEqual(
      prompts.map(({ name }) => name),
      names.map((name) => prefix + name),
    );
  }
  const client = ws.rawAgent();
  const { messages } = await client.ask('prompts/get', {
    name: 'codebone_explore_before_edit',
    arguments: { goal: 'fix "{0}"' },
  });
  assert.deepEqual([messages.length, messages[0].role], [1, 'user']);
  const wanted = 'codebone_context with {"goal":"fix \\"{0}\\"","budget":"8000"}';
  assert.ok(messages[0].content.text.includes(wanted));
  for (const name of [names[0], 'unknown']) {
    assert.equal((await client.request('prompts/get', { name })).error.code, -32602);
  }
});

test('paths are completed', async (t) => {
  const client = workspace(t, FILES).rawAgent();
  const complete = (ref, name, value) =>
    client.request('completion/complete', { ref, argument: { name, value } });
  const values = async (...args) => (await complete(...args)).result.completion.values;
  const template = { type: 'ref/resource', uri: 'tandem://file/{path}/skeleton' };
  const prompt = { type: 'ref/prompt', name: 'review_symbol' };
  assert.deepEqual(await values(template, 'path', 's'), ['src/']);
  assert.deepEqual(await values(prompt, 'path', 'src/a'), ['src/a b.py']);
  assert.deepEqual(await values(prompt, 'path', '../'), []);
  assert.deepEqual(await values(prompt, 'symbol', 's'), []);
  assert.equal((await complete({ ...prompt, name: 'no' }, 'path', '')).error.code, -32602);
});

test('a subscriber hears of changes on disk and in an editor, until it unsubscribes', async (t) => {
  const ws = workspace(t, FILES);
  const client = ws.rawAgent();
  for (const uri of [WATCHED, ALL]) await client.ask('resources/subscribe', { uri });
  assert.equal(await errorsIn(client, WATCHED), 0);
  ws.write({ 'src/c.py': BROKEN });
  await follow(client, WATCHED, true);
  await follow(client, ALL, true);
  const editor = await ws.editor();
  await editor.type('src/c.py', BROKEN, def('mended'));
  await follow(client, WATCHED, false);

  await client.ask('resources/unsubscribe', { uri: WATCHED });
  client.inbox.length = 0;
  await editor.kill();
  await follow(client, ALL, true);
  assert.ok(client.inbox.every(({ params }) => params.uri === ALL));
});

test('a change that leaves a resource as it was is no news', async (t) => {
  const ws = workspace(t, FILES);
  const client = ws.rawAgent();
  const other = ofFile('src/a b.py', 'diagnostics');
  for (const uri of [WATCHED, other]) await client.ask('resources/subscribe', { uri });
  ws.write({ 'src/a b.py': BROKEN });
  await client.next(({ params }) => params.uri === other);
  for (const broken of [true, false, true]) {
    ws.write({ 'src/c.py': broken ? BROKEN : '' });
    await follow(client, WATCHED, broken);
  }
  // One more is due if the first check came before the write.
  assert.ok(client.inbox.filter(({ params }) => params.uri === other).length <= 1);
});

test('a stream is acknowledged and tagged, outlives the daemon, and can be ended', async (t) => {
  const ws = workspace(t, FILES);
  const client = ws.rawAgent();
  const tagOf = ({ params }) => params._meta[key('subscriptionId')];
  const listen = async (uri) => {
    const notifications = { toolsListChanged: true, resourceSubscriptions: [uri, 'a://b'] };
    const id = client.start('subscriptions/listen', modern({ notifications }));
    const first = await client.next((message) => tagOf(message) === id);
    assert.equal(first.method, 'notifications/subscriptions/acknowledged');
    assert.deepEqual(first.params.notifications, { resourceSubscriptions: [uri] });
    return id;
  };
  const [ofOne, ofAll] = [await listen(WATCHED), await listen(ALL)];
  await ws.killDaemon();
  await follow(client, WATCHED, false);
  ws.write({ 'src/c.py': BROKEN });
  assert.equal(tagOf(await follow(client, WATCHED, true)), ofOne);
  await follow(client, ALL, true);

  client.notify('notifications/cancelled', { requestId: ofOne });
  assert.equal((await client.request('subscriptions/listen', modern())).error.code, -32602);
  client.inbox.length = 0;
  ws.write({ 'src/c.py': '' });
  assert.equal(tagOf(await follow(client, ALL, false)), ofAll);
  assert.ok(client.inbox.every((message) => tagOf(message) === ofAll));
  client.child.stdin.end();
  assert.equal(await client.exitStatus(), 0);
});

test("a subscriber hears of a server's verdict, when another file breaks its own", async (t) => {
  const files = { 'a.py': def('f'), 'b.py': 'from a import f\n\nf()\n' };
  const ws = workspace(t, files).withServers();
  const client = ws.rawAgent();
  const uri = ofFile('b.py', 'diagnostics');
  await client.ask('resources/subscribe', { uri });
  assert.equal(await errorsIn(client, uri), 0);
  ws.write({ 'a.py': def('g') });
  await follow(client, uri, true);
});

test("codebone's resources are listed under its tools, and hold its payloads", async (t) => {
  const client = workspace(t, FILES).rawAgent(['--tools', 'codebone']);
  const { resources } = await client.ask('resources/list');
  assert.deepEqual(
    resources.map(({ uri }) => uri.replace('codebone://', '')),
    [
      'project/map',
      'project/index-status',
      'config/effective',
      'file/{encodedPath}/skeleton',
      'symbol/{encodedSymbolId}',
    ],
  );
  const map = await read(client, 'codebone://project/map');
  assert.deepEqual([map.schemaVersion, map.languages.python], ['codebone.v1', 2]);
  const { exists, manifest } = await read(client, 'codebone://project/index-status');
  assert.deepEqual([exists, manifest.files], [true, 2]);
  assert.deepEqual((await read(client, 'codebone://config/effective')).ignore, []);
  const { symbols } = await read(client, ofFile('src/a b.py', 'skeleton', 'codebone'));
  const uri = `codebone://symbol/${encodeURIComponent(symbols[0].symbolId)}`;
  assert.match((await read(client, uri)).content, /def first/);
  const missing = { uri: ofFile('missing.py', 'skeleton', 'codebone') };
  assert.equal((await client.request('resources/read', missing)).error.code, -32002);
});
