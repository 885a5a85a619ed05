// A call of every native tool, for any MCP client on any transport.
import assert from 'node:assert/strict';

import { Agent, replacing } from './agent.mjs';

/** The workspace that `callEveryTool` needs. */
export const PROJECT = {
  'prices.py': 'def total(prices):\n    return sum(prices)\n',
  'main.py': 'from prices import total\n\nprint(total([1, 2]))\n',
  'broken.py': 'def (\n',
};

// In this order, as the later ones build on the earlier.
const CALLS = {
  workspace: (ws) => [{}, ({ root }) => assert.equal(root, ws.root)],
  index: () => [{}, ({ files }) => assert.equal(files, 3)],
  doctor: () => [{}, ({ checks }) => assert.ok(checks.length > 0)],
  map: () => [{}, ({ languages }) => assert.equal(languages.python, 3)],
  skeleton: () => [{ path: 'prices.py' }, ({ symbols }) => assert.equal(symbols[0].name, 'total')],
  symbols: () => [
    { query: 'total', kind: 'definition' },
    ({ matches }) => assert.equal(matches[0].file, 'prices.py'),
  ],
  read: () => [{ symbol: 'total' }, ({ content }) => assert.match(content, /sum\(prices\)/)],
  hover: () => [{ symbol: 'total' }, (data) => assert.match(JSON.stringify(data), /def total/)],
  context: () => [
    { goal: 'total of prices' },
    ({ items }) => assert.equal(items[0].path, 'prices.py'),
  ],
  impact: () => [
    { symbol: 'total' },
    ({ references }) => assert.match(JSON.stringify(references), /main\.py/),
  ],
  grep: () => [{ pattern: 'sum' }, ({ matches }) => assert.equal(matches[0].line, 2)],
  files: () => [{}, ({ total }) => assert.equal(total, 3)],
  diagnostics: () => [
    { path: 'broken.py' },
    ({ diagnostics }) => assert.equal(diagnostics[0].severity, 'error'),
  ],
  count_tokens: () => [{ text: 'hello' }, ({ characterCount }) => assert.equal(characterCount, 5)],
  batch: () => [
    { operations: [{ op: 'files' }] },
    ({ results }) => assert.equal(results[0].data.total, 3),
  ],
  apply_diff: (ws) => [
    replacing('prices.py', 'sum(', 'max('),
    () => assert.match(ws.read('prices.py'), /max\(prices\)/),
  ],
  rename: (ws) => [
    { symbol: 'total', newName: 'dearest' },
    () => assert.match(ws.read('main.py'), /print\(dearest/),
  ],
  history: () => [{}, ({ transactions }) => assert.equal(transactions.length, 2)],
  undo: (ws) => [{}, () => assert.equal(ws.read('main.py'), PROJECT['main.py'])],
  shell: () => [
    { command: 'read -p "Name? " name; echo "hi $name"', shellId: 'talk' },
    ({ status }) => assert.equal(status, 'waiting-for-input'),
  ],
  shell_input: () => [
    { shellId: 'talk', input: 'Ada', waitFor: 'hi Ada' },
    ({ output }) => assert.match(output, /hi Ada/),
  ],
  shell_close: () => [{ shellId: 'talk' }, ({ remaining }) => assert.deepEqual(remaining, [])],
};

/** `client` is either official one, connected to the workspace `ws` of PROJECT. */
export async function callEveryTool(client, ws) {
  const { tools } = await client.listTools();
  assert.deepEqual(
    tools.filter(({ name }) => !(name in CALLS)),
    [],
  );
  const agent = new Agent(client);
  for (const [name, describe] of Object.entries(CALLS)) {
    const [args, check] = describe(ws);
    check(await agent.data(name, args));
  }
}
