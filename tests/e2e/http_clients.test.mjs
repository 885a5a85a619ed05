// The official clients over HTTP, in each era that they speak.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import * as second from '@modelcontextprotocol/client';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { ElicitRequestSchema } from '@modelcontextprotocol/sdk/types.js';

import { Agent } from '../support/agent.mjs';
import { PROJECT, callEveryTool } from '../support/every_tool.mjs';
import { MODERN } from '../support/modern.mjs';
import { workspace } from '../support/workspace.mjs';

const first = { Client, StreamableHTTPClientTransport };

for (const [name, sdk, mode, revision] of [
  ['first', first, undefined, '2025-11-25'],
  ['second, legacy', second, 'legacy', '2025-11-25'],
  ['second, probing', second, 'auto', MODERN],
  ['second, pinned', second, { pin: MODERN }, MODERN],
]) {
  async function connect(t, ws, capabilities) {
    const server = await ws.http();
    const options = { capabilities, versionNegotiation: { mode } };
    const client = new sdk.Client({ name, version: '1' }, options);
    const transport = new sdk.StreamableHTTPClientTransport(server.url, {
      requestInit: { headers: server.authorization },
    });
    t.after(() => client.close());
    await client.connect(transport);
    assert.equal(transport.protocolVersion, revision);
    return client;
  }

  test(`${name}: every tool`, async (t) => {
    const ws = workspace(t, PROJECT);
    await callEveryTool(await connect(t, ws), ws);
    assert.equal(ws.json(['history']).data.transactions[0].author, name);
  });

  test(`${name}: its user is asked`, async (t) => {
    const ws = workspace(t, PROJECT);
    ws.configure('approval.edits = "ask"');
    const client = await connect(t, ws, { elicitation: {} });
    client.setRequestHandler(
      sdk === first ? ElicitRequestSchema : 'elicitation/create',
      ({ params }) =>
        params.message.includes('max(') ? { action: 'accept', content: {} } : { action: 'decline' },
    );
    const agent = new Agent(client);
    await assert.rejects(agent.edit('prices.py', 'sum(', 'min('), /REJECTED/);
    await agent.edit('prices.py', 'sum(', 'max(');
    assert.match(ws.read('prices.py'), /max\(/);
  });
}
