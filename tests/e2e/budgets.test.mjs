// Estimates and budgets, against a real tokenizer.
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';

import { replacing } from '../support/agent.mjs';
import { checkout } from '../support/home.mjs';
import { trueTokens } from '../support/tokenizer.mjs';
import { many, repository, workspace } from '../support/workspace.mjs';

const repeat = (count, piece) => Array.from({ length: count }, (_, i) => piece(i)).join('');

function assertClose(estimate, text, label, most = 1.1) {
  const ratio = estimate / trueTokens(text);
  assert.ok(ratio >= 1 && ratio <= most, `${label}: ${ratio.toFixed(3)} times the true count`);
}

test("the estimate is up to 10% high on each of this project's sources", async (t) => {
  const agent = await workspace(t).agent();
  const folders = ['docs', 'editing', 'index/syntax', 'protocol/api', 'server', 'tests/e2e'];
  const files = folders.flatMap((folder) =>
    fs
      .readdirSync(path.join(checkout, folder))
      .filter((name) => name.includes('.'))
      .map((name) => path.join(folder, name)),
  );
  assert.ok(files.length > 100);
  for (const file of [...files, 'dev', 'CMakeLists.txt', 'tests/package-lock.json']) {
    const text = fs.readFileSync(path.join(checkout, file), 'utf8');
    assertClose((await agent.data('count_tokens', { text })).tokenCount, text, file);
  }
});

test('the estimate is sane on text that is not code', async (t) => {
  const agent = await workspace(t).agent();
  const digest = (form) => (i) => createHash('sha512').update(`${i}`).digest(form);
  for (const text of [
    '索引は、保存されていない編集も含めて、常に最新の状態です。',
    '守护进程为编辑器和代理提供同一个工作区模型。',
    'Каждая правка применяется целиком или не применяется вовсе.',
    '모든 편집은 되돌릴 수 있습니다.',
    'हर बदलाव को वापस लिया जा सकता है।',
    'Done ✅ 🎉🚀 👩‍💻 🇳🇿 → next',
    repeat(20, digest('base64')),
    repeat(20, digest('hex')),
    repeat(50, (i) => `function f${i}(a,b){return a&&b?a[${i}]:void 0}`),
    `${' '.repeat(1000)}${'='.repeat(1000)}${'\n'.repeat(1000)}`,
  ]) {
    const long = `${text}\n`.repeat(10);
    const { tokenCount } = await agent.data('count_tokens', { text: long });
    assertClose(tokenCount, long, text.slice(0, 20), 1.2);
  }
});

const LONG = repeat(300, (i) => `def handle_0x${i}ZqK(größe):\n    return common("${i}§")\n\n`);

/** Arguments that give each tool much to say. A tool that needs none need not be listed. */
const CALLS = {
  skeleton: [{ path: 'long.py' }, { path: '.' }],
  symbols: [{ query: 'common' }, { query: 'handle', fuzzy: true }],
  read: [{ path: 'long.py' }, { path: 'minified.js' }],
  context: [{ goal: 'change how common handles größe' }],
  impact: [{ symbol: 'common' }, { path: 'lib.py' }, { changed: true }],
  grep: [{ pattern: 'common' }, { pattern: '150§', context: 400 }],
  files: [{ recursive: true }],
  batch: [
    { operations: [{ op: 'map' }, { op: 'read', path: 'long.py' }, { op: 'files' }] },
    { operations: Array(100).fill({ op: 'grep', pattern: 'common' }) },
  ],
  apply_diff: [{ ...replacing('new.py', '', LONG), dryRun: true }],
  rename: [{ symbol: 'common', newName: 'shared', dryRun: true }],
  history: [{}, { transaction: 1 }],
  undo: [{ dryRun: true }],
  shell: [{ command: 'cat long.py' }, { command: 'cat minified.js' }],
  shell_input: [{ shellId: 'shell-1', input: 'cat long.py' }],
};

// In JSON, their budgets bound just these fields.
const BOUNDED = {
  read: ({ content }) => content,
  shell: ({ output }) => output,
  shell_input: ({ output }) => output,
  context: ({ items }) => items.map(({ content }) => content).join('\n'),
};

test('every listed tool keeps to its budget, in text and in JSON', async (t) => {
  const user = (i) => `from lib import common\n\ndef test_${i}():\n    common(${i})\nx = = 1\n`;
  const ws = repository(t, {
    ...many(80, (i) => [`pkg${i}/${i % 2 ? 'main' : 'test_it'}.py`, user(i)]),
    'lib.py': 'def common(x):\n    return x\n',
    'long.py': `from lib import common\n${LONG}`,
    'minified.js': repeat(3000, (i) => `v${i}="😀";`),
  });
  const agent = await ws.agent();
  await agent.edit('copy.py', '', LONG);
  await agent.data('index');
  const { tools } = await agent.client.listTools();
  const budgeted = tools.filter(({ inputSchema }) => 'budget' in inputSchema.properties);
  assert.ok(budgeted.length >= 10);

  const overruns = [];
  for (const { name } of budgeted) {
    for (const args of CALLS[name] ?? [{}]) {
      for (const budget of [300, 700, 2000]) {
        const text = await agent.text(name, { ...args, budget });
        const json = await agent.text(name, { ...args, budget, format: 'json' });
        const { data, tokenEstimate } = JSON.parse(json);
        const label = `${name} ${JSON.stringify(args).slice(0, 50)} at ${budget}`;
        assertClose(tokenEstimate, json, label);
        for (const [form, sent] of Object.entries({ text, json: BOUNDED[name]?.(data) ?? json })) {
          if (trueTokens(sent) > budget) overruns.push(`${label}: ${trueTokens(sent)} in ${form}`);
        }
      }
    }
  }
  assert.deepEqual(overruns, []);
});
