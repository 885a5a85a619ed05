import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';

import { replacing } from '../support/agent.mjs';
import { repository } from '../support/workspace.mjs';

async function withLog(t, bytes) {
  const ws = repository(t, { 'sub/a.txt': 'a\n' });
  const agent = await ws.agent();
  const log = path.join(path.dirname(ws.status().logPath), 'shells/one.log');
  ws.write({ [log]: bytes });
  return { ws, agent, log };
}

test('read and grep show a log as a person saw it, with the same line numbers', async (t) => {
  const raw = [
    '\0\xff',
    '\x1b[32m1%\r50%\rdone\x1b[K\x1b[0m',
    'x'.repeat(6000),
    '\x1b[31mFAI\x1b[1mLED\x1b[m\there',
    '\x1b[?1049hkilled in full screen',
    'last',
  ];
  const { ws, agent, log } = await withLog(t, Buffer.from(raw.join('\r\n'), 'latin1'));
  const whole = await agent.data('read', { path: log });
  assert.equal(whole.file, log);
  assert.deepEqual(whole.content.replace(/^ *\d+ \| /gm, '').split('\n'), [
    '\ufffd',
    'done',
    'x'.repeat(6000),
    'FAILED\there',
    'killed in full screen',
    'last',
  ]);
  const search = { path: log, pattern: '^FAILED|50%' };
  const found = await agent.data('grep', search);
  assert.deepEqual(
    found.matches.map(({ file, line, text }) => [file, line, text]),
    [[log, 4, 'FAILED\there']],
  );

  const operations = [
    { op: 'read', path: log },
    { op: 'grep', ...search },
  ];
  const { results } = await agent.data('batch', { operations });
  assert.deepEqual([results[0].data, results[1].data], [whole, found]);
  assert.match(ws.at('sub').run(['read', log, '--lines', '2']).stdout, /2\W+done\n/);
  assert.match(ws.at('sub').run(['grep', 'FAILED', '--path', log]).stdout, /4\W+FAILED/);
});

test('a long log is paged, and its line numbers hold as it grows', async (t) => {
  const lines = Array.from({ length: 500_000 }, (_, i) => `\x1b[1mline ${i + 1}\x1b[m\r\n`);
  const { agent, log } = await withLog(t, lines.join(''));
  const search = { path: log, pattern: '00000$', offset: 2, limit: 1, context: 1 };
  for (const totalLines of [500_000, 500_001]) {
    const { total, matches } = await agent.data('grep', search);
    assert.equal(total, 5);
    assert.deepEqual(
      matches.map(({ line, before, after }) => [line, before, after]),
      [[300_000, ['line 299999'], ['line 300001']]],
    );
    const read = await agent.data('read', { path: log, lines: '300000' });
    assert.deepEqual([read.content, read.totalLines], ['300000 | line 300000', totalLines]);
    fs.appendFileSync(log, 'more\r\n');
  }
});

test('nothing but a log can be read there, and no other tool can reach one', async (t) => {
  const { ws, agent, log } = await withLog(t, 'text\n');
  const folder = path.dirname(log);
  const others = ['notes.txt', 'deep/a.log', '../a.log', '../shells2/a.log'];
  for (const name of others) ws.write({ [`${folder}/${name}`]: 'text\n' });
  fs.symlinkSync(`${folder}/notes.txt`, `${folder}/link.log`);
  execFileSync('mkfifo', [`${folder}/pipe.log`]);
  for (const name of [...others, 'link.log', 'pipe.log', '']) {
    await agent.refused('PATH_OUTSIDE_ROOT', 'read', { path: `${folder}/${name}` });
    await agent.refused('PATH_OUTSIDE_ROOT', 'grep', { path: `${folder}/${name}`, pattern: 't' });
  }
  await agent.refused('PATH_NOT_FOUND', 'read', { path: `${folder}/gone.log` });
  await agent.refused('PATH_OUTSIDE_ROOT', 'skeleton', { path: log });
  await agent.refused('PATH_OUTSIDE_ROOT', 'apply_diff', replacing(log, 'text', 'other'));
  assert.equal(ws.read(log), 'text\n');
});
