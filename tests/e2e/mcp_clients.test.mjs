// The official clients, in each era that they speak.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';

import { Agent } from '../support/agent.mjs';
import { PROJECT, callEveryTool } from '../support/every_tool.mjs';
import { tandem } from '../support/home.mjs';
import { MODERN } from '../support/modern.mjs';
import { workspace } from '../support/workspace.mjs';

async function withSecondClient(ws, options, use) {
  const client = new Client({ name: 'second', version: '1' }, options);
  const { env } = ws.home;
  await client.connect(
    new StdioClientTransport({ command: tandem, args: ['mcp'], env, cwd: ws.root }),
  );
  try {
    await use(client);
  } finally {
    await client.close();
  }
}

test('the first client calls every tool', async (t) => {
  const ws = workspace(t, PROJECT);
  await callEveryTool((await ws.agent()).client, ws);
});

for (const [mode, revision] of [
  ['legacy', '2025-11-25'],
  ['auto', MODERN],
  [{ pin: MODERN }, MODERN],
]) {
  const options = { versionNegotiation: { mode } };
  const named = `the second client, in the mode ${JSON.stringify(mode)},`;

  test(`${named} calls every tool`, async (t) => {
    const ws = workspace(t, PROJECT);
    await withSecondClient(ws, options, async (client) => {
      assert.equal(client.getNegotiatedProtocolVersion(), revision);
      await callEveryTool(client, ws);
      assert.equal(ws.json(['history']).data.transactions[0].author, 'second');
    });
  });

  test(`${named} asks its user, and reads resources and prompts`, async (t) => {
    const ws = workspace(t, PROJECT);
    ws.configure('approval.edits = "ask"');
    await withSecondClient(
      ws,
      { ...options, capabilities: { elicitation: {} } },
      async (client) => {
        client.setRequestHandler('elicitation/create', ({ params }) =>
          params.message.includes('max(')
            ? { action: 'accept', content: {} }
            : { action: 'decline' },
        );
        const agent = new Agent(client);
        await assert.rejects(agent.edit('prices.py', 'sum(', 'min('), /REJECTED/);
        await agent.edit('prices.py', 'sum(', 'max(');
        assert.match(ws.read('prices.py'), /max\(/);

        for (const { uri } of (await client.listResources()).resources) {
          const { contents } = await client.readResource({ uri });
          assert.equal(JSON.parse(contents[0].text).schemaVersion, 'tandem.v1');
        }
        assert.equal((await client.listResourceTemplates()).resourceTemplates.length, 3);
        for (const { name } of (await client.listPrompts()).prompts) {
          const { messages } = await client.getPrompt({ name, arguments: { goal: 'totals' } });
          assert.match(messages[0].content.text, /impact/);
        }
      },
    );
  });

  test(`${named} can undo its edit after it is started again`, async (t) => {
    const ws = workspace(t, PROJECT);
    await withSecondClient(ws, options, (c) => new Agent(c).edit('prices.py', 'sum(', 'max('));
    await withSecondClient(ws, options, (c) => new Agent(c).data('undo'));
    assert.equal(ws.read('prices.py'), PROJECT['prices.py']);
  });
}
