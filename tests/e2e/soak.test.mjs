// A short run of ./dev soak, and proof that its checks can fail.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { audit } from '../soak/audit.mjs';
import { File, Model } from '../soak/model.mjs';
import { read } from '../soak/queries.mjs';
import { GAUGES, stillGrowing } from '../soak/resources.mjs';
import { Soak } from '../soak/soak.mjs';
import { Window } from '../soak/window.mjs';
import { workspace } from '../support/workspace.mjs';

const ROUNDS = 12;

test('16 agents and 4 editors get no wrong answer and lose no edit', async (t) => {
  const soak = await new Soak(workspace(t), { seed: 1, modules: 40 }).start();
  for (let round = 0; round < ROUNDS; ++round) await soak.round();
  await soak.finish();

  const { steps, outcomes } = soak.tally;
  for (const kind of ['edit', 'undo', 'shell that writes', 'disconnect', 'editor: save']) {
    assert.ok(steps[kind] > 0, `there was no ${kind}`);
  }
  assert.ok(outcomes['made, to disk'] > 0 && outcomes['made, to buffer'] > 0);
});

test('the soak fails on a lost edit and on a stale answer', async (t) => {
  const ws = workspace(t);
  const soak = new Soak(ws, { seed: 1, modules: 1 });
  await soak.auditor.connect();
  await audit(soak);

  const [file] = soak.project.modules;
  const slot = file.slots[1];
  const change = { slot, from: slot.value, to: 'def never_written(x):\n    pass\n' };
  const pretend = (transaction) => {
    soak.project.model.start([change]);
    soak.project.model.finish([change], { transaction, targets: new Map() });
  };
  pretend(1);
  await assert.rejects(soak.auditor.ask(read(file.path)), /wrong answer about/);
  await assert.rejects(audit(soak), /lost edit: the disk has/);
  assert.throws(() => pretend(2), /lost edit: .* transaction 2 replaced/);
});

test('a write under unsaved text may show only to a query that began before that text', async () => {
  const model = new Model();
  const file = new File('a.py', ['saved\n']);
  model.files.set(file.path, file);
  const early = new Window(model);
  model.hold(file, 'an editor');
  await model.type(file.slots[0], 'typed\n', () => {});
  const late = new Window(model);
  await model.overwrite(new Map([[file, ['written\n']]]), () => {});

  early.expect(file.path, file.diskText, (text) => text);
  assert.deepEqual(late.textsOf(file), [file.text]);
});

test('the soak tells a resource that levels off from one that leaks', () => {
  for (const [name, { slack }] of Object.entries(GAUGES)) {
    const run = (valueAt) =>
      Array.from({ length: 100 }, (_, seconds) => ({ seconds, [name]: valueAt(seconds) * slack }));
    assert.deepEqual(stillGrowing(run((time) => Math.min(time, 50) + (time % 5))), []);
    assert.match(stillGrowing(run((time) => time / 10)).join(), new RegExp(`^${name} grew`));
  }
});
