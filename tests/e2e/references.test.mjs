// References as clients see them. tests/index/resolve/ has each language's cases.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { workspace } from '../support/workspace.mjs';

const JOBS = {
  'jobs.ts': [
    'export class Build { run() {} }',
    'export class Deploy { run() {} }',
    'export function start() {}',
  ].join('\n'),
  'main.ts': [
    'import { Build, Deploy, start } from "./jobs.js";',
    'function main(a: Build, b: Deploy, c: any) {',
    '  c.run();',
    '  a.run();',
    '  b.run();',
    '  start();',
    '  const later = start; // start',
    '}',
  ].join('\n'),
};

async function references(agent, args) {
  const { matches } = await agent.data('symbols', { ...args, kind: 'reference' });
  return matches.map((m) => [m.line, m.confidence, m.enclosing, m.target].join(' ').trim());
}

test('values count as well as calls, and receivers tell methods apart', async (t) => {
  const agent = await workspace(t, JOBS).agent();
  const ask = (args) => references(agent, args);
  assert.deepEqual(await ask({ symbol: 'start' }), ['1 high', '6 high main', '7 high main']);
  assert.deepEqual(await ask({ query: 'Build.run' }), ['4 high main', '3 low main']);
  assert.deepEqual(await ask({ symbol: 'run', path: 'main.ts', line: 5 }), [
    '5 high main',
    '3 low main',
  ]);
  assert.deepEqual(await ask({ query: 'run' }), [
    '4 high main Build.run',
    '5 high main Deploy.run',
    '3 low main',
  ]);
  assert.deepEqual(await ask({ query: 'Build.run', offset: 1 }), ['3 low main']);
});

test('a type that changes in another file changes the answer at once', async (t) => {
  const ws = workspace(t, {
    ...JOBS,
    'main.ts': 'import { next } from "./next";\nnext().run();\n',
    'next.ts': 'import * as jobs from "./jobs";\nexport const next = () => new jobs.Build();\n',
  });
  const agent = await ws.agent();
  assert.deepEqual(await references(agent, { symbol: 'Build.run' }), ['2 high']);
  ws.write({ 'next.ts': ws.read('next.ts').replace('Build', 'Deploy') });
  assert.deepEqual(await references(agent, { symbol: 'Build.run' }), []);
});

test('a member can be named by a type that inherits it', async (t) => {
  const heir = 'import { Build } from "./jobs";\nclass Nightly extends Build {}\n';
  const agent = await workspace(t, { ...JOBS, 'nightly.ts': heir }).agent();
  assert.deepEqual(await references(agent, { symbol: 'Nightly.run' }), [
    '4 high main',
    '3 low main',
  ]);
});

test('a name in a file that is not parsed is owned up to', async (t) => {
  const files = { ...JOBS, 'page.vue': '<script>start()</script>', 'notes.txt': 'start' };
  const agent = await workspace(t, files).agent();
  await agent.data('index');
  for (const tool of ['symbols', 'impact']) {
    assert.match(await agent.text(tool, { symbol: 'start' }), /in 1 file .* such as page.vue/);
  }
});

test('code of any depth is resolved or left possible', async (t) => {
  const depth = 20_000;
  const agent = await workspace(t, {
    'a.py': `class A:\n    def go(self): return self\nA()${'.go()'.repeat(depth)}\n`,
    'b.ts': `export function dig(x) {}\n${'dig(['.repeat(depth)}${'])'.repeat(depth)}\n`,
  }).agent();
  for (const symbol of ['go', 'dig']) {
    const { total } = await agent.data('symbols', { symbol, kind: 'reference', limit: 1 });
    assert.equal(total, depth);
  }
});
