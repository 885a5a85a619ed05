import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { test } from 'node:test';

import { def, many, repository, workspace } from '../support/workspace.mjs';

const PETS = `import sound

class Cat:
    def speak(self):
        sound.play("miaow")
        sound.stop()
`;

async function places(agent, args) {
  const { matches } = await agent.data('grep', args);
  return matches.map(({ file, line }) => `${file}:${line}`);
}

test('hits are grouped by file, product code first, each with its symbol', async (t) => {
  const files = { 'pets.py': PETS, 'a_test.py': 'sound\n', 'notes.txt': 'no sound here\n' };
  const agent = await workspace(t, files).agent();
  assert.equal(
    await agent.text('grep', { pattern: 'sound' }),
    `5 matches in 3 files
pets.py
1: import sound
5 in Cat.speak: sound.play("miaow")
6 in Cat.speak: sound.stop()
notes.txt
1: no sound here
a_test.py
1: sound`,
  );
  assert.deepEqual((await agent.data('grep', { pattern: 'MIAOW', ignoreCase: true })).matches, [
    { file: 'pets.py', line: 5, column: 20, text: PETS.split('\n')[4], enclosing: 'Cat.speak' },
  ]);
});

test('neighbouring hits share their context', async (t) => {
  const agent = await workspace(t, { 'a.txt': 'a\nx\nb\nx\nx\nc\nd\ne\nx' }).agent();
  const text = await agent.text('grep', { pattern: 'x', context: 1 });
  assert.equal(text.split('a.txt\n')[1], '1- a\n2: x\n3- b\n4: x\n5: x\n6- c\n8- e\n9: x');
  const [, { before, after }] = (await agent.data('grep', { pattern: 'x', context: 2 })).matches;
  assert.deepEqual([before.join(), after.join()], ['x,b', 'x,c']);
});

test('unsaved text and the latest write are searched, and what they replace is not', async (t) => {
  const ws = workspace(t, { 'a.py': def('saved'), 'b.py': def('saved') });
  const agent = await ws.agent();
  await agent.data('index');
  await (await ws.editor()).type('a.py', def('saved'), `\n${def('fresh')}`);
  ws.write({ 'b.py': def('fresh') });
  for (const word of [true, false]) {
    assert.deepEqual(await places(agent, { pattern: 'fresh', word }), ['a.py:2', 'b.py:1']);
    assert.deepEqual(await places(agent, { pattern: 'saved', word }), []);
  }
});

test('text of every encoding and size is searched, and a long line is clipped', async (t) => {
  const ws = workspace(t, {
    'binary.dat': '\0café',
    'large.log': `${'filler\n'.repeat(800_000)}café\n`,
    'latin.txt': Buffer.from('café\n', 'latin1'),
    'minified.js': `${'é'.repeat(5000)}café${'😀'.repeat(5000)}`,
    'wide.txt': Buffer.from('\ufeff\r\ncafé\r\n', 'utf16le'),
  });
  const agent = await ws.agent();
  await agent.data('index');
  const { matches } = await agent.data('grep', { pattern: 'café' });
  assert.deepEqual(
    matches.map(({ file, line }) => `${file}:${line}`),
    ['minified.js:1', 'large.log:800001', 'latin.txt:1', 'wide.txt:2'],
  );
  assert.match(matches[0].text, /^…é{20,50}café😀{20,50}…$/u);
  assert.equal(matches[0].column, 5000);
  await agent.refused('UNSUPPORTED_FORMAT', 'grep', { pattern: 'c', path: 'binary.dat' });
});

test('ignored files are searched only when named, and hidden ones never', async (t) => {
  const ws = repository(t, {
    '.aiignore': '*.key\n',
    'pkg/.gitignore': 'out/\n',
    'pkg/out/deep/b.txt': 'needle',
    'pkg/out/c.key': 'needle',
    'a.key': 'needle',
    'a.txt': 'needle',
  });
  ws.at('../other').write({ 'd.txt': 'needle' });
  fs.symlinkSync(ws.path('../other'), ws.path('pkg/out/link'));
  fs.symlinkSync('a.key', ws.path('alias.txt'));
  execFileSync('mkfifo', [ws.path('pkg/out/pipe')]);
  const agent = await ws.agent();
  await (await ws.editor()).type('a.key', 'needle', 'needle needle');
  const pattern = 'needle';
  assert.deepEqual(await places(agent, { pattern }), ['a.txt:1']);
  for (const path of ['pkg/out', 'pkg/out/deep/b.txt']) {
    assert.deepEqual(await places(agent, { pattern, path }), ['pkg/out/deep/b.txt:1']);
  }
  for (const path of ['a.key', 'alias.txt', 'pkg/out/c.key']) {
    await agent.refused('PERMISSION_DENIED', 'grep', { pattern, path });
  }
  await agent.refused('PATH_OUTSIDE_ROOT', 'grep', { pattern, path: 'pkg/out/link/d.txt' });
});

test('a glob chooses files, or leaves them out', async (t) => {
  const agent = await workspace(t, { 'a.c': 'x', 'b/b.h': 'x', 'c.py': 'x' }).agent();
  assert.deepEqual(await places(agent, { pattern: 'x', glob: '*.{c,h}' }), ['a.c:1', 'b/b.h:1']);
  assert.deepEqual(await places(agent, { pattern: 'x', glob: '!*.{c,h}' }), ['c.py:1']);
  assert.match(await agent.text('grep', { pattern: 'x', glob: '*.go' }), /no text file matches/);
});

test('pages add up to the whole, and reach the last of two million hits', async (t) => {
  const files = many(5, (i) => [`few/${i}.txt`, 'hit\nmiss\nhit\n']);
  const agent = await workspace(t, { ...files, 'many.txt': 'z\n'.repeat(2e6) }).agent();
  const paged = [];
  for (let page = { hasMore: true }; page.hasMore; paged.push(...page.matches)) {
    page = await agent.data('grep', { pattern: 'hit', limit: 3, offset: paged.length });
  }
  assert.equal(paged.length, 10);
  assert.deepEqual(paged, (await agent.data('grep', { pattern: 'hit' })).matches);
  const { total, matches } = await agent.data('grep', { pattern: 'z', offset: 2e6 - 1 });
  assert.deepEqual([total, matches.map(({ line }) => line)], [2e6, [2e6]]);
});

test('no hits bring near names, and a bad pattern its reason', async (t) => {
  const ws = workspace(t, { 'pets.py': PETS });
  const agent = await ws.agent();
  assert.match(await agent.text('grep', { pattern: 'spaek' }), /No matches.*Near names: speak/);
  assert.match(await agent.text('grep', { pattern: 'play\\|stop' }), /write a\|b/);
  assert.match(await agent.text('grep', { pattern: 'speak(self)' }), /does match; pass literal/);
  for (const [pattern, reason] of [
    ['play(', /missing \): play\(; pass literal/],
    ['(?<=a)b', /not valid RE2: .*\(\?</],
    ['a)(b', /not valid RE2/],
    ['a\nb', /line break/],
    ['', /empty/],
  ]) {
    assert.match(await agent.refused('INVALID_INPUT', 'grep', { pattern, word: true }), reason);
  }
  assert.equal(ws.json(['grep', '--literal', 'play(', 'pets.py']).data.total, 1);
});

test('one long line does not pass the budget, and a bad glob gets no near names', async (t) => {
  const files = { 'a.svg': `413 ${'1.5,2 '.repeat(200)}\n`, 'pets.py': PETS };
  const agent = await workspace(t, files).agent();
  const { tokenEstimate, data } = await agent.envelope('grep', { pattern: '413', budget: 120 });
  assert.ok(tokenEstimate <= 120 && data.matches[0].text.startsWith('413'));
  assert.deepEqual((await agent.data('grep', { pattern: 'speak', glob: '*.rs' })).nearNames, []);
});
