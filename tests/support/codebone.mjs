// A small project, and calls of codebone's tools that check the envelope.
import assert from 'node:assert/strict';

import { repository } from './workspace.mjs';

export const project = {
  'package.json': '{"name": "shop", "version": "1.0.0"}\n',
  'src/index.ts': "import { createSdkServer } from './mcp-server.js';\n\ncreateSdkServer('.');\n",
  'src/mcp-server.ts': `import { Server } from './core/server.js';
import path from 'node:path';

export const NAME = 'größe 🛒';

export function createSdkServer(projectRoot: string): Server {
  const token = path.resolve(projectRoot);
  return new Server(token);
}
`,
  'src/core/server.ts': `export class Server {
  constructor(readonly root: string) {}

  /** Lists the MCP tools. */
  listTools(): string[] {
    return this.hidden();
  }

  private hidden(): string[] {
    return [];
  }
}
`,
  'src/core/secure.ts': `import { Server } from './server.js';

export class SecureServer extends Server {
  listTools(): string[] {
    return ['none'];
  }
}
`,
  'tests/mcp-server.test.ts': `import { createSdkServer } from '../src/mcp-server.js';

const make = createSdkServer;
`,
  'tool.py': 'def run():\n    pass\n',
};

const common = ['warnings', 'truncated', 'tokenEstimate', 'tokenEstimator'];

export class Codebone {
  constructor(ws, agent) {
    this.ws = ws;
    this.agent = agent;
  }

  /** The data and the text of a call that succeeds. */
  async both(tool, args) {
    const { isError, content, structuredContent } = await this.agent.call(`codebone_${tool}`, args);
    assert.ok(!isError, content[0].text);
    assert.deepEqual(
      content.map(({ type }) => type),
      ['text'],
    );
    const { data } = structuredContent;
    assert.equal(structuredContent.schemaVersion, 'codebone.v1');
    assert.equal(data.schemaVersion, 'codebone.v1');
    assert.deepEqual(
      common.map((key) => typeof data[key]),
      ['object', 'boolean', 'number', 'string'],
    );
    for (const key of common) assert.deepEqual(structuredContent[key], data[key]);
    return { data, text: content[0].text };
  }

  async data(tool, args) {
    return (await this.both(tool, args)).data;
  }

  /** Checks that the call fails with `errorCode`, and returns the envelope. */
  async refused(errorCode, tool, args) {
    const { isError, content, structuredContent } = await this.agent.call(`codebone_${tool}`, args);
    assert.equal(isError, true, content[0].text);
    const message = content[0].text;
    assertHolds(structuredContent, {
      schemaVersion: 'codebone.v1',
      error: message,
      message,
      errorCode,
    });
    return structuredContent;
  }

  /** The files that define `query`. */
  async definers(query, args) {
    const { matches } = await this.data('symbols', { query, kind: 'definition', ...args });
    return matches.map(({ file }) => file);
  }
}

export async function codebone(t, files = project) {
  const ws = repository(t, files);
  return new Codebone(ws, await ws.agent({ args: ['--tools', 'codebone'] }));
}

/** `object` has at least these values. */
export function assertHolds(object, expected) {
  assert.deepEqual(
    Object.fromEntries(Object.keys(expected).map((key) => [key, object[key]])),
    expected,
  );
}

/** `object` has each of the fields that `names` lists, with spaces between. */
export function assertFields(object, names) {
  assert.deepEqual(
    names.split(' ').filter((name) => (object[name] ?? null) === null),
    [],
  );
}
