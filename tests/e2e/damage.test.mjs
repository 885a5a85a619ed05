// The index is a cache, and is rebuilt. The journal is the user's data, and is never thrown away.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';

import { replacing } from '../support/agent.mjs';
import { def, many, workspace } from '../support/workspace.mjs';

const FILES = many(50, (i) => [`f${i}.py`, def(`fn_${i}`)]);
const dataIn = (folder) => path.join(folder, 'data.mdb');

function overwrite(file, from) {
  const junk = Buffer.alloc(fs.statSync(file).size - from, 0xa5);
  const descriptor = fs.openSync(file, 'r+');
  fs.writeSync(descriptor, junk, 0, junk.length, from);
  fs.closeSync(descriptor);
}

const DAMAGE = {
  truncated: (file) => fs.truncateSync(file, 8192),
  emptied: (file) => fs.truncateSync(file, 0),
  overwritten: (file) => overwrite(file, 0),
  'overwritten past its header': (file) => overwrite(file, 8192),
  removed: (file) => fs.rmSync(path.dirname(file), { recursive: true }),
};

for (const state of ['stopped', 'running']) {
  for (const how of Object.keys(DAMAGE)) {
    test(`an index ${how} with the daemon ${state} is rebuilt, and undo works`, async (t) => {
      const ws = workspace(t, FILES);
      const agent = await ws.agent();
      await agent.edit('f0.py', 'fn_0', 'edited');
      const { indexPath } = await agent.data('index');
      if (state === 'stopped') ws.stopDaemon();
      const { pid } = ws.status();
      DAMAGE[how](dataIn(indexPath));

      assert.deepEqual(await agent.definitions('fn_7'), ['f7.py:1']);
      await agent.data('undo');
      assert.deepEqual(await agent.definitions('fn_0'), ['f0.py:1']);
      assert.equal((await agent.data('index')).symbols, 50);
      // A bridge would hide a crash.
      if (state === 'running') assert.equal(ws.status().pid, pid);
    });
  }
}

test('a damaged journal refuses edits and is kept, while reads go on', async (t) => {
  const ws = workspace(t, FILES);
  const agent = await ws.agent();
  await agent.edit('f0.py', 'fn_0', 'edited');
  ws.stopDaemon();
  const journal = dataIn(ws.status().journalPath);
  overwrite(journal, 0);
  const damaged = fs.readFileSync(journal);

  await agent.refused('JOURNAL_UNAVAILABLE', 'apply_diff', replacing('f1.py', 'fn_1', 'x'));
  await agent.refused('JOURNAL_UNAVAILABLE', 'undo');
  assert.deepEqual(await agent.definitions('fn_1'), ['f1.py:1']);
  const doctor = ws.run(['doctor']);
  assert.equal(doctor.status, 1);
  assert.match(doctor.stdout, /^fail journal/m);
  assert.deepEqual(fs.readFileSync(journal), damaged);
});

for (const how of ['truncated', 'emptied', 'overwritten', 'overwritten past its header']) {
  test(`a journal ${how} under the daemon is kept, and the way out works`, async (t) => {
    const ws = workspace(t, FILES);
    const agent = await ws.agent();
    await agent.edit('f0.py', 'fn_0', 'edited');
    const { pid, journalPath } = ws.status();
    DAMAGE[how](dataIn(journalPath));
    const damaged = fs.readFileSync(dataIn(journalPath));
    const refusal = () =>
      agent.refused('JOURNAL_UNAVAILABLE', 'apply_diff', replacing('f1.py', 'fn_1', 'x'));

    assert.match(await refusal(), /another program.*`tandem daemon stop`/);
    await agent.refused('JOURNAL_UNAVAILABLE', 'history');
    assert.deepEqual(await agent.definitions('fn_1'), ['f1.py:1']);
    assert.equal(ws.status().pid, pid);
    ws.stopDaemon();
    assert.match(await refusal(), /move it aside.*`tandem daemon stop`/);
    fs.renameSync(journalPath, `${journalPath}-aside`);
    ws.stopDaemon();
    await agent.edit('f1.py', 'fn_1', 'x');
    assert.deepEqual(fs.readFileSync(dataIn(`${journalPath}-aside`)), damaged);
  });
}

test('without a cache that can be written, queries and edits work, and index fails', async (t) => {
  const ws = workspace(t, FILES);
  // A file in the folder's place stops even root.
  ws.write({ [path.join(ws.home.path, '.cache')]: '' });
  const agent = await ws.agent();
  assert.deepEqual(await agent.definitions('fn_7'), ['f7.py:1']);
  await agent.edit('f7.py', 'fn_7', 'edited');
  assert.deepEqual(await agent.definitions('edited'), ['f7.py:1']);
  assert.match(ws.json(['workspace']).warnings.join(), /cannot be stored/);
  assert.match(ws.run(['index']).stderr, /remove the cause.*`tandem index --clear`/);
  assert.equal(ws.run(['index']).status, 1);
  fs.rmSync(path.join(ws.home.path, '.cache'));
  assert.equal(ws.json(['index', '--clear']).data.symbols, 50);
});
