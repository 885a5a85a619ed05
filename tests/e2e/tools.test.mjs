// What the tools return to an agent.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { replacing } from '../support/agent.mjs';
import { def, many, repository, workspace } from '../support/workspace.mjs';

const PETS = `class Cat:
    def speak(self, loud: bool) -> str:
        """Miaows."""

class Dog:
    def speak(self): ...
`;

/** A workspace in which every tool has much to say, and the arguments that make it. */
async function crowded(t) {
  const long = Array.from({ length: 200 }, (_, i) => def(`fn_${i}`)).join('');
  const files = many(60, (i) => [`folder${i}/a.py`, `${def('common')}x = = 1\n`]);
  const agent = await workspace(t, { ...files, 'long.py': long }).agent();
  await agent.data('index');
  await agent.edit('copy.py', '', long);
  const calls = {
    map: {},
    skeleton: { path: 'long.py' },
    symbols: { query: 'common' },
    read: { path: 'long.py' },
    files: { recursive: true },
    diagnostics: {},
    hover: { symbol: 'common' },
    apply_diff: { ...replacing('new.py', '', long), dryRun: true },
    history: { transaction: 1 },
    undo: { dryRun: true },
  };
  return { agent, calls };
}

test('every tool answers with text alone, or with the envelope twice', async (t) => {
  const { agent, calls } = await crowded(t);
  for (const [tool, args] of Object.entries({ ...calls, workspace: {}, index: {}, doctor: {} })) {
    assert.equal((await agent.call(tool, args)).structuredContent, undefined, tool);
    const { structuredContent, content } = await agent.call(tool, { ...args, format: 'json' });
    assert.deepEqual(JSON.parse(content[0].text), structuredContent, tool);
    const { data, tokenEstimate, ...rest } = structuredContent;
    const whole = { schemaVersion: 'tandem.v1', warnings: [], truncated: false, complete: true };
    if (tool !== 'hover') assert.deepEqual(rest, whole, tool);
    assert.ok(Object.keys(data).length > 0 && tokenEstimate > 0, tool);
  }
});

test('every tool keeps to its budget, and says what it left out', async (t) => {
  const { agent, calls } = await crowded(t);
  for (const [tool, args] of Object.entries(calls)) {
    const text = await agent.text(tool, { ...args, budget: 150 });
    assert.ok(text.length < 150 * 5, `${tool}: ${text}`);
    assert.match(text, /\nnote: .*(not shown|left out|offset)/, tool);
    assert.equal((await agent.envelope(tool, { ...args, budget: 150 })).truncated, true, tool);
    assert.ok(await agent.text(tool, { ...args, budget: 1 }), tool);
  }
});

test('the default budget cuts a read, whose note leads on to the rest', async (t) => {
  const lines = Array.from({ length: 3000 }, (_, i) => `this is line ${i + 1}`);
  const agent = await workspace(t, { 'a.txt': lines.join('\n') }).agent();
  const pages = [];
  for (let rest = '1:3000'; rest; rest = /lines=(\S+)/.exec(pages.at(-1))?.[1]) {
    pages.push(await agent.text('read', { path: 'a.txt', lines: rest }));
  }
  assert.ok(pages.length > 1);
  assert.deepEqual(pages.join().match(/this is line \d+/g), lines);
});

test('pages of symbols add up to the whole', async (t) => {
  const files = many(5, (i) => [`f${i}.py`, `${def('common')}common()\n`]);
  const agent = await workspace(t, files).agent();
  const paged = [];
  for (let page = { hasMore: true }; page.hasMore; paged.push(...page.matches)) {
    page = await agent.data('symbols', { query: 'common', limit: 3, offset: paged.length });
  }
  assert.deepEqual(paged, (await agent.data('symbols', { query: 'common' })).matches);
  assert.deepEqual(
    paged.map(({ kind, confidence }) => `${kind} ${confidence}`),
    [...Array(5).fill('definition high'), ...Array(5).fill('reference high')],
  );
});

test('a target names one symbol, and is never guessed', async (t) => {
  const agent = await workspace(t, { 'pets.py': PETS }).agent();
  const candidates = await agent.refused('AMBIGUOUS_SYMBOL', 'read', { symbol: 'speak' });
  assert.match(candidates, /Cat\.speak[^]*Dog\.speak/);
  for (const target of [
    { symbol: 'Dog.speak' },
    { symbol: 'Dog::speak' },
    { symbol: 'speak', path: 'pets.py', line: 6 },
  ]) {
    assert.equal((await agent.data('read', target)).startLine, 6);
  }
  assert.match(await agent.refused('SYMBOL_NOT_FOUND', 'read', { symbol: 'spaek' }), /speak/);
  assert.match(await agent.refused('PATH_NOT_FOUND', 'read', { path: 'pet.py' }), /pets\.py/);
  const { matches, nearNames } = await agent.data('symbols', { query: 'spaek' });
  assert.deepEqual([matches, nearNames], [[], ['speak']]);
  assert.equal((await agent.data('symbols', { query: 'spk', fuzzy: true })).total, 2);
});

test('a symbolId outlives a move, but not its symbol', async (t) => {
  const ws = workspace(t, { 'pets.py': PETS });
  const agent = await ws.agent();
  const [speak] = (await agent.data('skeleton', { path: 'pets.py' })).symbols[0].children;
  assert.deepEqual([speak.doc, speak.returnType], ['Miaows.', 'str']);
  const { symbolId } = speak;
  assert.match(symbolId, /^pets\.py#method:Cat\.speak@\d+:\d+-\d+:\d+:\w+$/);
  ws.write({ 'pets.py': `\n\n${PETS}` });
  assert.equal((await agent.data('read', { symbolId })).startLine, 4);
  ws.write({ 'pets.py': PETS.slice(PETS.indexOf('class Dog')) });
  await agent.refused('SYMBOL_NOT_FOUND', 'read', { symbolId });
});

test('an edit lands whole or not at all', async (t) => {
  const ws = workspace(t, { 'a.py': def('f'), 'pets.py': PETS });
  const agent = await ws.agent();
  const edit = (search) => ({
    filePath: 'a.py',
    diffs: [
      { search: 'pass', replace: 'return' },
      { filePath: 'pets.py', search, replace: 'Fox' },
    ],
  });
  await agent.refused('NO_MATCH', 'apply_diff', edit('Cow'));
  await agent.refused('AMBIGUOUS_MATCH', 'apply_diff', edit('speak'));
  const { diff } = await agent.data('apply_diff', { ...edit('Dog'), dryRun: true });
  assert.equal(ws.read('a.py'), def('f'));
  const { transaction } = await agent.data('apply_diff', edit('Dog'));
  assert.equal(ws.read('pets.py'), PETS.replace('Dog', 'Fox'));
  assert.equal((await agent.data('history', { transaction })).diff, diff);
});

test('the history names each author by --name, or else as the client names itself', async (t) => {
  const ws = workspace(t);
  await (await ws.agent({ name: 'own name' })).edit('a.txt', '', 'a');
  await (await ws.agent({ args: ['--name', 'reviewer'] })).edit('b.txt', '', 'b');
  assert.deepEqual(
    ws.json(['history']).data.transactions.map(({ author }) => author),
    ['reviewer', 'own name'],
  );
});

for (const other of ['other', 'agent']) {
  test(`undo steps back through an agent's own edits, beside one named ${other}`, async (t) => {
    const ws = workspace(t, { 'a.txt': 'one\n', 'b.txt': 'one\n' });
    const [mine, theirs] = [await ws.agent({ name: 'agent' }), await ws.agent({ name: other })];
    await mine.edit('a.txt', 'one', 'two');
    await mine.edit('a.txt', 'two', 'three');
    await theirs.edit('b.txt', 'one', 'theirs');
    await ws.killDaemon();
    await theirs.data('workspace');
    await mine.data('undo');
    await mine.data('undo');
    await mine.refused('TRANSACTION_NOT_FOUND', 'undo');
    assert.deepEqual([ws.read('a.txt'), ws.read('b.txt')], ['one\n', 'theirs\n']);
    await mine.data('undo', { redo: true });
    assert.equal(ws.read('a.txt'), 'two\n');
  });
}

test('an agent that is started again can undo its edits', async (t) => {
  const ws = workspace(t, { 'a.txt': 'one\n' });
  const first = await ws.agent();
  await first.edit('a.txt', 'one', 'two');
  await first.client.close();
  await (await ws.agent()).data('undo');
  assert.equal(ws.read('a.txt'), 'one\n');
});

test('.aiignore hides a file from agents, unsaved or not; .gitignore does not', async (t) => {
  const ws = repository(t, {
    '.aiignore': 'private/\n',
    '.gitignore': 'built.py\n',
    'private/keys.py': def('hidden'),
    'built.py': def('built'),
  });
  const [agent, editor] = [await ws.agent(), await ws.editor()];
  await editor.type('private/keys.py', def('hidden'), def('hidden') + def('typed'));
  assert.equal((await editor.about('documentSymbol', 'private/keys.py')).length, 2);

  for (const tool of ['read', 'skeleton', 'diagnostics']) {
    await agent.refused('PERMISSION_DENIED', tool, { path: 'private/keys.py' });
  }
  await agent.refused('PERMISSION_DENIED', 'apply_diff', replacing('private/keys.py', 'x', 'y'));
  for (const name of ['hidden', 'typed', 'built']) {
    assert.deepEqual(await agent.definitions(name), []);
  }
  for (const [tool, args] of [
    ['workspace'],
    ['map'],
    ['files', { recursive: true }],
    ['skeleton', { path: '.' }],
    ['diagnostics'],
    ['symbols', { query: 'hdn', fuzzy: true }],
  ]) {
    assert.doesNotMatch(JSON.stringify(await agent.data(tool, args)), /private\/|hidden/, tool);
  }
  assert.match(await agent.text('read', { path: 'built.py' }), /def built/);
});

test("text that is not ASCII above a symbol leaves its id's hash alone", async (t) => {
  const ws = workspace(t, { 'a.py': `# plain\n${def('f')}` });
  const agent = await ws.agent();
  const id = async () => (await agent.data('read', { symbol: 'f' })).symbolId;
  const before = await id();
  ws.write({ 'a.py': `# größe 😀\n${def('f')}` });
  assert.equal(await id(), before);
});

test('a macro among the members of a class does not take them over', async (t) => {
  const text = 'namespace a {\nstruct B {\n  int c;\n#define D 1\n  int e;\n};\n}\n#define F 2\n';
  const agent = await workspace(t, { 'a.cc': text }).agent();
  const tree = (symbols) =>
    symbols.map(({ name, children }) => (children.length ? { [name]: tree(children) } : name));
  const { symbols } = await agent.data('skeleton', { path: 'a.cc' });
  assert.deepEqual(tree(symbols), [{ a: [{ B: ['c', 'D', 'e'] }] }, 'F']);
});
