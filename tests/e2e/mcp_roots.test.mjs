// The root, where only the client knows it.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';

import { repository, workspace } from '../support/workspace.mjs';

async function connect(ws, args) {
  const client = ws.rawAgent(args);
  await client.ask('initialize', { capabilities: { roots: { listChanged: true } } });
  client.notify('notifications/initialized');
  return client;
}

async function listRoots(client, ...folders) {
  const { id } = await client.next(({ method }) => method === 'roots/list');
  const roots = folders.map((folder) => ({ uri: pathToFileURL(folder).href }));
  client.send({ jsonrpc: '2.0', id, result: { roots } });
}

async function rootOf(client) {
  const call = { name: 'workspace', arguments: { format: 'json' } };
  const { data, error } = (await client.ask('tools/call', call)).structuredContent;
  return data?.root ?? error;
}

test('outside a project, calls wait for the roots of the client, and follow them', async (t) => {
  const ws = repository(t, { 'sub folder/a.py': '' });
  const next = ws.at('../next');
  const client = await connect(ws.at(ws.home.path));
  const early = rootOf(client);
  await listRoots(client, ws.path('missing'), ws.home.path, ws.path('sub folder'));
  assert.equal(await early, ws.root);

  client.notify('notifications/roots/list_changed');
  await listRoots(client, next.root);
  assert.equal(await rootOf(client), next.root);
  client.notify('notifications/roots/list_changed');
  await listRoots(client);
  assert.match(await rootOf(client), /--root/);
});

test('a plain folder is neither indexed nor served if the client names another', async (t) => {
  const ws = workspace(t);
  const client = await connect(ws.at('../install'));
  await client.ask('tools/list');
  await listRoots(client, ws.root);
  assert.equal(await rootOf(client), ws.root);
  assert.equal(ws.json(['daemon', 'list']).daemons.length, 1);
});

test('a client that fails to list its roots, or never answers, gets the folder', async (t) => {
  const ws = workspace(t);
  const [failing, silent] = [await connect(ws), await connect(ws)];
  const { id } = await failing.next();
  failing.send({ jsonrpc: '2.0', id, error: { code: -32603, message: 'no' } });
  assert.deepEqual([await rootOf(failing), await rootOf(silent)], [ws.root, ws.root]);
});

test('a project, --root and CLAUDE_PROJECT_DIR need no roots', async (t) => {
  const ws = repository(t);
  const plain = ws.at('../plain');
  const clients = [await connect(ws), await connect(plain, ['--root', plain.root])];
  ws.home.env.CLAUDE_PROJECT_DIR = plain.root;
  clients.push(await connect(plain));
  assert.deepEqual(await Promise.all(clients.map(rootOf)), [ws.root, plain.root, plain.root]);
  assert.deepEqual(
    clients.flatMap(({ inbox }) => inbox),
    [],
  );
});
