// Odd files get a clear error or are listed as skipped, and the daemon carries on.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { test } from 'node:test';

import { replacing } from '../support/agent.mjs';
import { def, workspace } from '../support/workspace.mjs';

/** Runs `body`, and checks that one daemon lived through it, which a bridge would hide. */
function survives(name, files, body) {
  test(name, async (t) => {
    const ws = workspace(t, { ...files, 'plain.py': def('plain') });
    const { pid } = ws.json(['daemon', 'start']);
    const agent = await ws.agent();
    await body(agent, ws);
    assert.deepEqual(await agent.definitions('plain'), ['plain.py:1']);
    assert.equal(ws.status().pid, pid);
  });
}

const skipped = async (agent) => (await agent.data('index')).skipped.map(({ path }) => path);

survives('a path outside the root is refused', {}, async (agent, ws) => {
  const other = ws.at('../project2').write({ 'f.py': def('outside') });
  fs.symlinkSync('../project2', ws.path('link'));
  for (const path of ['link/f.py', 'link/new.py', '../project2/f.py', other.path('f.py'), '..']) {
    for (const tool of ['read', 'skeleton', 'files', 'map', 'diagnostics', 'history']) {
      await agent.refused('PATH_OUTSIDE_ROOT', tool, { path });
    }
    await agent.refused('PATH_OUTSIDE_ROOT', 'grep', { pattern: 'outside', path });
    await agent.refused('PATH_OUTSIDE_ROOT', 'count_tokens', { filepath: path });
    await agent.refused('PATH_OUTSIDE_ROOT', 'apply_diff', replacing(path, '', 'x'));
  }
  const symbolId = 'link/f.py#function:outside@1:0-2:8:00000000';
  assert.equal((await agent.call('read', { symbolId })).isError, true);
  assert.deepEqual(await agent.definitions('outside'), []);
  assert.deepEqual(fs.readdirSync(other.root), ['f.py']);
});

survives('a FIFO is never opened', {}, async (agent, ws) => {
  execFileSync('mkfifo', [ws.path('pipe.py'), ws.path('.gitignore'), ws.path('package.json')]);
  for (const tool of ['read', 'skeleton', 'diagnostics']) {
    await agent.refused('UNSUPPORTED_FORMAT', tool, { path: 'pipe.py' });
  }
  await agent.refused('UNSUPPORTED_FORMAT', 'apply_diff', replacing('pipe.py', '', 'x'));
  assert.equal((await agent.data('workspace')).index.symbols, 1);
});

survives('a binary is skipped', { 'blob.py': '\0\x01\0\0\x02\0\x07' }, async (agent) => {
  assert.deepEqual(await skipped(agent), ['blob.py']);
  assert.match(await agent.refused('UNSUPPORTED_FORMAT', 'read', { path: 'blob.py' }), /binary/);
  await agent.refused('UNSUPPORTED_FORMAT', 'apply_diff', replacing('blob.py', '\x07', 'x'));
});

survives('looping links are not followed', { 'a/f.py': def('once') }, async (agent, ws) => {
  fs.symlinkSync('..', ws.path('a/up'));
  fs.symlinkSync('self.py', ws.path('self.py'));
  assert.deepEqual(await agent.definitions('once'), ['a/f.py:1']);
  assert.equal((await agent.data('read', { path: 'a/up/a/f.py' })).file, 'a/f.py');
  const { isError, content } = await agent.call('read', { path: 'self.py' });
  assert.ok(isError);
  assert.match(content[0].text, /link/);
});

survives(
  'a 50,000-deep expression does not hide what follows it',
  {
    'sum.c': `int n = 1${'+1'.repeat(50_000)};\nint last(void) { return n; }\n`,
    'nest.js': `const n = ${'('.repeat(50_000)}1${')'.repeat(50_000)};\nfunction last() {}\n`,
  },
  async (agent) => {
    assert.deepEqual(await agent.definitions('last'), ['nest.js:2', 'sum.c:2']);
    assert.equal((await agent.data('symbols', { query: 'n', kind: 'reference' })).total, 1);
    assert.deepEqual((await agent.data('diagnostics', { path: 'nest.js' })).diagnostics, []);
  },
);

survives('600-byte names and a 700-byte path are found and distinct', {}, async (agent, ws) => {
  const stem = 'n'.repeat(599);
  const file = `${`${'d'.repeat(174)}/`.repeat(4)}f.py`;
  ws.write({ [file]: def(`${stem}a`) + def(`${stem}b`) });
  await agent.data('index');
  assert.deepEqual(await agent.definitions(`${stem}a`), [`${file}:1`]);
  assert.deepEqual(await agent.definitions(`${stem}b`), [`${file}:3`]);
  await agent.edit(file, `${stem}b`, 'short');
  for (const path of [stem, 'a\0b']) {
    assert.equal((await agent.call('read', { path })).isError, true);
    assert.equal((await agent.call('apply_diff', replacing(path, '', 'x'))).isError, true);
  }
});

survives(
  'a 5 MB line is skipped, says so, and is read in pieces',
  { 'bundle.js': 'var a=1;'.repeat(650_000) },
  async (agent) => {
    assert.deepEqual(await skipped(agent), ['bundle.js']);
    assert.match(await agent.text('symbols', { query: 'a' }), /skipped bundle\.js/);
    assert.match(await agent.refused('LIMIT_EXCEEDED', 'skeleton', { path: 'bundle.js' }), /4 MiB/);
    const { truncated, warnings } = await agent.envelope('read', { path: 'bundle.js' });
    assert.equal(truncated, true);
    assert.match(warnings.join(), /offset=\d+/);
  },
);
