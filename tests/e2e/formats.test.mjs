// What a release has stored, every later one can use; what a later one stored is left unharmed.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { gunzipSync } from 'node:zlib';

import { replacing } from '../support/agent.mjs';
import { checkout } from '../support/home.mjs';
import { machine } from '../support/setup.mjs';
import { ORIGINALS, PATCHES, placesOf } from './formats/scene.mjs';

const FORMATS = path.join(checkout, 'tests/e2e/formats');

/** A machine as `formats/record.mjs` left it. */
function restore(t, version) {
  const m = machine(t);
  const ws = m.project;
  const places = placesOf(ws);
  ws.configure(PATCHES);
  const recorded = (name) => fs.readFileSync(path.join(FORMATS, version, name));
  for (const [name, text] of Object.entries(JSON.parse(recorded('files.json')))) {
    const [place, ...rest] = name.split('/');
    ws.write({
      [path.join(places[place], ...rest)]: text.gzip
        ? gunzipSync(recorded(text.gzip))
        : text.replaceAll('$BASE', ws.home.base),
    });
  }
  return { m, ws, places };
}

const isTrusted = (ws) => /trust: this project's/.test(ws.run(['doctor']).stdout);

test("a workspace's journal is looked for where it always was", (t) => {
  const { journalPath } = machine(t).project.json(['--root', '/usr', 'daemon', 'status']);
  assert.match(journalPath, /\/home\/\.local\/state\/tandem\/f390e89570c6a27c\/journal$/);
});

for (const version of fs.readdirSync(FORMATS).filter((name) => /^\d+$/.test(name))) {
  test(`a journal of format ${version} is recovered, listed, undone and added to`, (t) => {
    const { ws } = restore(t, version);
    const temporaries = () => fs.readdirSync(ws.root).filter((name) => name.includes('tandem-'));
    assert.deepEqual([ws.read('d.txt'), temporaries().length], ['half\n', 1]);
    const { transactions } = ws.json(['history']).data;
    assert.deepEqual([ws.read('d.txt'), temporaries().length], ['whole\n', 0]);
    assert.deepEqual(
      transactions.map(
        (one) => `${one.transaction} ${one.author} ${one.state}: ${one.description}`,
      ),
      [
        '5 Ann rolled-back: Crash',
        '4 Ann committed: undo of 3',
        '3 Ann undone: Regret',
        '2 Ann committed: Move, add and delete',
        '1 Ann committed: Change',
      ],
    );
    assert.match(ws.json(['history', '--transaction', '1']).data.diff, /^\+première\r$/m);

    ws.json(['undo', '--redo', '--transaction', '3']);
    assert.equal(ws.read('a.txt'), 'première\r\nregretted\r\n');
    for (let i = 0; i < 3; ++i) ws.json(['undo']);
    for (const file of ['a.txt', 'b.txt', 'c.txt']) assert.equal(ws.read(file), ORIGINALS[file]);
    assert.ok(!fs.existsSync(ws.path('moved')) && !fs.existsSync(ws.path('new.txt')));
  });

  test(`trust, patches and set-up of format ${version} hold, and can be taken back`, (t) => {
    const { m, ws } = restore(t, version);
    assert.ok(isTrusted(ws));
    ws.json(['trust', '--revoke']);
    assert.ok(!isTrusted(ws));

    assert.match(ws.read('tool.js'), /6e4.*more\(\)/s);
    ws.json(['patch', 'revert']);
    assert.equal(ws.read('tool.js'), ORIGINALS['tool.js']);

    assert.match(ws.read('.mcp.json'), /mcpServers/);
    m.setup('claude', '--revert');
    assert.equal(ws.read('.mcp.json'), ORIGINALS['.mcp.json']);
  });
}

/** Gives a journal of format 1 the version 127, and returns its bytes. Each has a checksum. */
function makeNewer(ws, file) {
  const bytes = ws.bytes(file).toString('latin1');
  ws.write({
    [file]: Buffer.from(
      bytes.replaceAll('version\x01\x57\xb3\x40\xe5', 'version\x7f\xb4\x14\x31\xaa'),
      'latin1',
    ),
  });
  return ws.bytes(file);
}

test('a newer journal is refused and left as it is, while reads go on', async (t) => {
  const { ws, places } = restore(t, '1');
  const files = [`${places.journal}/data.mdb`, `${places.user}/journal/data.mdb`];
  const stored = files.map((file) => makeNewer(ws, file));
  const refusal = /format 127, from a newer tandem.*upgrade/;
  const agent = await ws.agent();
  const edit = replacing('e.txt', 'whole', 'x');
  assert.match(await agent.refused('JOURNAL_UNAVAILABLE', 'apply_diff', edit), refusal);
  assert.match(await agent.text('read', { path: 'd.txt' }), /half/);
  assert.match(ws.run(['patch', 'revert']).stderr, refusal);
  ws.stopDaemon();
  assert.deepEqual(
    files.map((file) => ws.bytes(file)),
    stored,
  );
});

test('newer records of trust and set-up are refused and left as they are', (t) => {
  const { m, ws, places } = restore(t, '1');
  const record = `${places.user}/setup.json`;
  const newer = {
    [`${places.trust}/../version`]: '127\n',
    [record]: JSON.stringify({ ...JSON.parse(ws.read(record)), version: 127 }),
  };
  ws.write(newer);
  assert.ok(!isTrusted(ws));
  for (const flag of ['--yes', '--revoke'])
    assert.match(ws.run(['trust', flag]).stderr, /newer tandem/);
  assert.match(m.run(['claude', '--revert', '--yes']).stderr, /a later tandem wrote it/);
  for (const [file, text] of Object.entries(newer)) assert.equal(ws.read(file), text);
  assert.equal(fs.readdirSync(places.trust).length, 1);
});
