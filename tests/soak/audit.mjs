// With nothing under way, the model has one text for each file, and everything must agree with it.
import assert from 'node:assert/strict';
import fs from 'node:fs';

import { grep } from './queries.mjs';

function filesOnDisk(ws, folder = '') {
  return fs.readdirSync(ws.path(folder), { withFileTypes: true }).flatMap((entry) => {
    const file = folder + entry.name;
    if (file === '.git') return [];
    return entry.isDirectory() ? filesOnDisk(ws, `${file}/`) : [file];
  });
}

/** The history must list each transaction that an agent was told of, and no other, as made. */
async function auditHistory(model, auditor) {
  const told = model.transactions.splice(0).sort((a, b) => b - a);
  if (told.length === 0) return;
  const { transactions } = await auditor.data('history', { limit: 2 * told.length + 100 });
  const made = transactions
    .filter(({ transaction, state }) => transaction >= told.at(-1) && state !== 'rolled-back')
    .map(({ transaction }) => transaction);
  assert.deepEqual(made, told, 'the history has other transactions than the model');
}

export async function audit({ ws, project: { model }, auditor, tally }) {
  model.forgetMissingFiles();
  const files = [...model.files.values()];
  const paths = [...model.files.keys()].sort();
  assert.deepEqual(filesOnDisk(ws).sort(), paths, 'the disk has other files than the model');
  for (const file of files) {
    const mustHold = (place, text, expected) => {
      assert.ok(
        text === expected,
        `lost edit: ${place} has ${file.path} as\n${text}\nbut it should be\n${expected}`,
      );
      tally.checked(1);
    };
    mustHold('the disk', ws.read(file.path), file.diskText);
    if (file.holder) mustHold(file.holder.name, file.holder.textOf(file), file.text);
  }

  await auditor.ask(grep('^(def|NOTE) '));
  const { entries } = await auditor.data('files', { recursive: true, limit: 1e6 });
  const listed = entries.filter(({ type }) => type === 'file').map(({ path }) => path);
  assert.deepEqual(listed.sort(), paths, 'tandem lists other files than the model');
  const { editors } = await auditor.data('workspace', { brief: true });
  assert.deepEqual(
    editors.flatMap(({ name, dirty }) => dirty.map((path) => `${name}: ${path}`)).sort(),
    files.flatMap(({ holder, path }) => (holder ? [`${holder.name}: ${path}`] : [])).sort(),
  );
  await auditHistory(model, auditor);
  tally.checked(4);
}
