// The main job, with real clients, on a copy of tandem's own sources.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';

import { checkout } from '../support/home.mjs';
import { until } from '../support/wait.mjs';
import { workspace } from '../support/workspace.mjs';

const TYPED_IN = 'tests/support/wait.mjs';
const EDITED = 'server/main.cc';

async function openOwnSources(t) {
  const ws = workspace(t);
  for (const folder of ['clients', 'protocol', 'server', 'tests/support']) {
    fs.cpSync(path.join(checkout, folder), ws.path(folder), { recursive: true });
  }
  const neovim = await ws.commit().neovim();
  await neovim.open(TYPED_IN);
  return { ws, neovim };
}

for (const [how, end] of [
  ['is stopped', (ws) => ws.stopDaemon()],
  ['is killed', (ws) => ws.killDaemon()],
]) {
  test(`an agent sees what Neovim has not saved, and undoes after the daemon ${how}`, async (t) => {
    const { ws, neovim } = await openOwnSources(t);
    const agent = await ws.agent();
    const original = ws.bytes(EDITED);

    await neovim.type('ggOfunction typedJustNow() {<CR>  return "é🚀";<CR>}<Esc>');
    assert.deepEqual(await agent.definitions('typedJustNow'), [`${TYPED_IN}:1`]);
    const read = await agent.data('read', { symbol: 'typedJustNow' });
    assert.equal(
      read.content,
      '   1 | function typedJustNow() {\n   2 |   return "é🚀";\n   3 | }',
    );
    assert.equal(read.unsaved, true);

    await agent.edit(EDITED, 'int main(', 'void AddedByAgent() {}\nint main(');
    assert.equal((await agent.definitions('AddedByAgent')).length, 1);
    assert.equal(ws.git('status', '--porcelain'), ` M ${EDITED}\n`);

    const { pid } = ws.status();
    await end(ws);
    assert.deepEqual(await agent.definitions('typedJustNow'), [`${TYPED_IN}:1`]);
    assert.notEqual(ws.status().pid, pid);

    await agent.data('undo');
    assert.deepEqual(ws.bytes(EDITED), original);
    assert.equal(ws.git('status', '--porcelain'), '');

    await neovim.type('2Gf;i + "more"<Esc>');
    assert.match(await agent.text('read', { symbol: 'typedJustNow' }), /"é🚀" \+ "more";/);
    await neovim.type(':write<CR>');
    await agent.edit(TYPED_IN, 'typedJustNow', 'saved');
    assert.match(ws.read(TYPED_IN), /^function saved\(\)/);
  });
}

test('Neovim gets symbols, definitions, hovers and syntax errors', async (t) => {
  const { ws, neovim } = await openOwnSources(t);
  const symbols = await neovim.atCursor('documentSymbol');
  assert.ok(symbols.some(({ name }) => name === 'untilExited'));

  await neovim.type('ggOconst broken = ;<Esc>');
  await until('the error to show', async () => (await neovim.diagnostics()).length > 0);
  assert.deepEqual(await neovim.diagnostics(), [{ line: 1, source: 'tandem' }]);
  await neovim.type('dd');
  await until('the error to go', async () => (await neovim.diagnostics()).length === 0);

  await neovim.open(EDITED);
  await neovim.type('/RunCommandLine<CR>');
  const [definition] = await neovim.atCursor('definition');
  assert.equal(definition.uri, pathToFileURL(ws.path('clients/cli/command_line.cc')).href);
  assert.match((await neovim.atCursor('hover')).contents.value, /int RunCommandLine\(int argc/);
});
