// The `context` tool, as an agent meets it.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { def, many, repository, workspace } from '../support/workspace.mjs';

const RETRY = `def retry_upload(blob):
    """Sends it again after a pause."""
    return save_blob(blob)`;

const SHOP = {
  'shop/__init__.py': '',
  'shop/server.py': `import flask
from shop.uploads import retry_upload

app = flask.Flask(__name__)

@app.post("/uploads")
def receive():
    return retry_upload(b"")

def setup_logging():
    pass

if __name__ == "__main__":
    app.run()
`,
  'shop/uploads.py': `from shop.db.blobs import save_blob

def unrelated_first():
    return 1

${RETRY}
`,
  'shop/db/blobs.py': 'class Shelf:\n    pass\n\ndef save_blob(data):\n    pass\n',
  'tests/test_uploads.py': `from shop.uploads import retry_upload

def test_retry():
    assert retry_upload(b"") is None
`,
};

const pathsOf = ({ items }) => [...new Set(items.map(({ path }) => path))];
const bodiesOf = ({ items }) => items.filter(({ type }) => type === 'symbol_body');

test('a pack leads with the whole body that matters, not the first in its file', async (t) => {
  const agent = await workspace(t, SHOP).agent();
  const pack = await agent.data('context', { goal: 'retrying uploads' });
  const [best] = pack.items;
  assert.deepEqual(
    [best.type, best.path, best.content, best.reason],
    ['symbol_body', 'shop/uploads.py', RETRY, 'name has retrying, uploads'],
  );
  assert.equal((await agent.data('read', { symbolId: best.symbolId })).startLine, best.startLine);
  assert.ok(!bodiesOf(pack).some(({ name }) => name === 'unrelated_first'));
  assert.match(pack.items[1].content, /^3-4 def unrelated_first/);
  const used = pack.items.find(({ path }) => path === 'shop/db/blobs.py');
  assert.match(used.content, /^4-5 def save_blob/);
  assert.deepEqual(pack.testRelations[0], {
    test: 'tests/test_uploads.py',
    source: 'shop/uploads.py',
    reason: 'import',
  });
  const scores = pack.items.map(({ score }) => score);
  assert.deepEqual(
    scores,
    [...scores].sort((a, b) => b - a),
  );
  assert.equal(pathsOf(await agent.data('context', { goal: 'server' }))[0], 'shop/server.py');
});

test('a budget bounds what is sent, and takes whole items by rank', async (t) => {
  const text = (i) => `def handle_${i}():\n    return "${'quota '.repeat(i + 1)}"\n`;
  const files = many(30, (i) => [`f${String(i).padStart(2, '0')}.py`, text(i)]);
  const agent = await workspace(t, files).agent();
  const whole = await agent.data('context', { goal: 'quota', budget: 50_000 });
  for (const budget of [400, 1000]) {
    const { data, tokenEstimate, truncated } = await agent.envelope('context', {
      goal: 'quota',
      budget,
    });
    assert.ok(truncated && tokenEstimate <= budget && data.usedTokens < tokenEstimate);
    assert.equal(data.items[0].path, 'f29.py');
    assert.deepEqual(pathsOf(data), pathsOf(whole).slice(0, pathsOf(data).length));
    for (const { path, content } of bodiesOf(data)) assert.equal(`${content}\n`, files[path]);
    assert.match(data.omitted[0].reason, /over the budget/);
    assert.ok(data.nextReads.length > 0);
  }
});

test('a definition that is too long is an excerpt, with the way to the rest', async (t) => {
  const filler = '    step = step + 1\n'.repeat(400);
  const text = `def run(step):\n${filler}    check_quota(step)\n${filler}`;
  const agent = await workspace(t, { 'a.py': text }).agent();
  const { data, truncated } = await agent.envelope('context', { goal: 'quota' });
  assert.equal(data.items[0].type, 'excerpt');
  assert.match(data.items[0].content, /^@@ 1\ndef run\(step\):\n@@ 398\n[^]*check_quota/);
  assert.ok(truncated);
  assert.equal(data.nextReads[0].lines, '1:802');
});

test('each mode answers its own question', async (t) => {
  const agent = await workspace(t, SHOP).agent();
  const expected = {
    overview: [/Layer persistence:\n shop\/db\/blobs.py: .*save_blob/, /1 route/],
    edit_prep: [/Likely to change:\n shop\/uploads.py: retry_upload/, /shop\/server.py:8 receive/],
    composition: [/Entry points:\n shop\/server.py/, /setup_logging 10/, /server.py: flask/],
    architecture: [/uploads.py: shop\/db\/blobs.py/, /class Shelf/, /POST \/uploads: receive/],
    test_impact: [/No test found for:\n shop\/server.py/],
  };
  for (const [mode, patterns] of Object.entries(expected)) {
    const { items } = await agent.data('context', { goal: 'retry uploads', mode });
    assert.equal(items[0].type, `${mode}_summary`);
    for (const pattern of patterns) assert.match(items[0].content, pattern);
  }
  const tests = await agent.data('context', { goal: 'retry uploads', mode: 'test_impact' });
  assert.deepEqual(
    bodiesOf(tests).map(({ name }) => name),
    ['test_retry'],
  );
});

test('a survey needs no particular goal', async (t) => {
  const agent = await workspace(t, { ...SHOP, 'project.py': '' }).agent();
  const pack = await agent.data('context', { goal: 'understand the project', mode: 'overview' });
  assert.deepEqual(pack.terms, []);
  assert.deepEqual(pack.architecture.layers.persistence, ['shop/db/blobs.py']);
});

test('the modes serve other languages too', async (t) => {
  const agent = await workspace(t, {
    'go.mod': 'module example.com/m\n',
    'main.go':
      'package main\n\nimport "example.com/m/store"\n\nfunc main() { store.StartCache() }\n',
    'store/cache.go': 'package store\n\ntype Cache struct{}\n\nfunc StartCache() {}\n',
    'store/cache_test.go': 'package store\n\nfunc TestCache() { StartCache() }\n',
  }).agent();
  for (const [mode, pattern] of Object.entries({
    overview: /Layer persistence:\n store\/cache.go: Cache/,
    edit_prep: /Used at:[^]* main.go:5 main: StartCache/,
    composition: /store\/cache.go: StartCache 5[^]*func main/,
    architecture: / main.go: store\/\n[^]*Cache struct/,
    test_impact: /store\/cache_test.go for store\/cache.go \(name_proximity\)/,
  })) {
    assert.match(await agent.text('context', { goal: 'cache', mode }), pattern);
  }
});

test('what is changed in git or unsaved comes first, or alone', async (t) => {
  const ws = repository(
    t,
    many(4, (i) => [`f${i}.py`, def('quota') + def('other')]),
  );
  const agent = await ws.agent();
  const changedOnly = { goal: 'quota', changedOnly: true };
  assert.match(await agent.text('context', changedOnly), /No source file has changed/);
  ws.write({ 'f2.py': `${def('quota')}def other():\n    return 2\n` });
  assert.equal(pathsOf(await agent.data('context', { goal: 'quota' }))[0], 'f2.py');
  const review = await agent.data('context', { goal: 'review', changedOnly: true });
  assert.deepEqual(
    bodiesOf(review).map(({ name, reason }) => [name, reason]),
    [['other', 'changed']],
  );

  await (await ws.editor()).type('f3.py', ws.read('f3.py'), def('quota_typed'));
  const pack = await agent.data('context', changedOnly);
  assert.deepEqual(pathsOf(pack).sort(), ['f2.py', 'f3.py']);
  assert.ok(bodiesOf(pack).find(({ name }) => name === 'quota_typed').unsaved);
});

test('filters choose the files', async (t) => {
  const paths = ['a.py', 'config/b.py', 'migrations/c.py', 'mocks/d.py', 'tests/test_e.py'];
  const files = Object.fromEntries(paths.map((path) => [path, def('quota')]));
  const agent = await workspace(t, { ...files, 'z.py': def('zebra') }).agent();
  const missing = async (args) => {
    const shown = pathsOf(await agent.data('context', { goal: 'quota', ...args }));
    return paths.filter((path) => !shown.includes(path));
  };
  assert.deepEqual(await missing({}), []);
  assert.deepEqual(await missing({ includeTests: false }), ['tests/test_e.py']);
  assert.deepEqual(await missing({ includeConfig: false }), ['config/b.py']);
  assert.deepEqual(await missing({ includeMigrations: false }), ['migrations/c.py']);
  assert.deepEqual(await missing({ includeMocks: false }), ['mocks/d.py']);
  assert.deepEqual(await missing({ productionOnly: true }), paths.slice(3));
  assert.deepEqual(await missing({ testsOnly: true }), paths.slice(0, 4));
  assert.deepEqual(await missing({ path: 'a.py' }), paths.slice(1));
  for (const args of [{ symbols: ['zebra'] }, { goals: ['zebras'] }]) {
    assert.equal((await agent.data('context', { goal: 'quota', ...args })).items[0].name, 'zebra');
  }
});

test('a goal that leads nowhere says why', async (t) => {
  const agent = await workspace(t, SHOP).agent();
  const { data, warnings } = await agent.envelope('context', { goal: 'shefl' });
  assert.deepEqual(data.items, []);
  assert.match(warnings.join(), /shefl \(near names: Shelf/);
  assert.match(await agent.refused('INVALID_INPUT', 'context', { goal: ' ?! ' }), /no words/);
  await agent.refused('PATH_NOT_FOUND', 'context', { goal: 'shelf', path: 'shops' });
  assert.match(
    await agent.refused('INVALID_INPUT', 'context', { goal: 'shelf', changedOnly: true }),
    /git/,
  );
});

test('a number in the goal is looked for, alone or in a name', async (t) => {
  const check = (code) => `def check(status):\n    return status == ${code}\n`;
  const agent = await workspace(t, {
    'a.py': check(4130),
    'b.py': check(413),
    'c.py': 'class Http404:\n    pass\n',
    'd.py': check('1.413'),
  }).agent();
  await agent.data('index');
  const pack = (goal) => agent.data('context', { goal });
  assert.equal((await pack('status is 413')).items[0].path, 'b.py');
  assert.deepEqual(pathsOf(await pack('413')), ['b.py']);
  assert.deepEqual(pathsOf(await pack('fix 404')), ['c.py']);
  assert.deepEqual((await pack('status in 3.100 (#413), 2 times')).terms, ['status', 'times']);
});

test('the best function is whole if it can be, and else shows its rarest word', async (t) => {
  const steps = '    session.cookie = sign(session.cookie)\n'.repeat(40);
  const text = `def respond(session):\n${steps}    # It was cleared.\n    return 1\n`;
  const agent = await workspace(t, { 'a.py': text }).agent();
  const goal = 'session cookie cleared';
  assert.ok((await agent.text('context', { goal, budget: 1200 })).includes(text));
  assert.match(await agent.text('context', { goal, budget: 400 }), /@@ \d+\n[^]*It was cleared/);
});

test('test_impact follows importers, shows the tests by title, and says how to run them', async (t) => {
  const agent = await workspace(t, {
    'package.json': '{"scripts": {"test": "node --test"}}',
    'src/pause.js': 'export function backoff() {}\n',
    'src/index.js': "export * from './pause.js';\n",
    'test/api.test.js': `import * as api from '../src/index.js';
const withDelay = (delay) => delay;
test('it starts', () => {});
test('the delay grows', () => {
  const delayed = () => api;

  delayed();
});
`,
  }).agent();
  const pack = await agent.data('context', { goal: 'backoff delay', mode: 'test_impact' });
  assert.deepEqual(pack.testRelations[0], {
    test: 'test/api.test.js',
    source: 'src/pause.js',
    reason: 'indirect_import',
  });
  assert.match(pack.items[0].content, /\nRun: .*test\/api\.test\.js/);
  assert.doesNotMatch(pack.items[0].content, /No test found/);
  assert.deepEqual(
    pack.items.slice(1).map(({ startLine, endLine }) => [startLine, endLine]),
    [[4, 8]],
  );
});

test('summaries list a line once, and no step that only has the name of one', async (t) => {
  const agent = await workspace(t, {
    'main.py': `${def('quota')}def use():\n    return quota() + quota()\n`,
    'hooks.py': def('clone_init_options') + def('init_options'),
  }).agent();
  const edit = await agent.data('context', { goal: 'quota', mode: 'edit_prep' });
  assert.equal(edit.architecture.uses.length, 1);
  const start = await agent.data('context', { goal: 'options', mode: 'composition' });
  assert.deepEqual(start.architecture.lifecycle[0].details, ['init_options 3']);
});

test('a folder of documents is said to hold no source', async (t) => {
  const agent = await workspace(t, { 'docs/a.md': '# Quota\n' }).agent();
  assert.match(await agent.text('context', { goal: 'quota', path: 'docs' }), /No source files/);
});

test('a body is taken from deep in a large file, and the command keeps to its --budget', (t) => {
  const others = Array.from({ length: 3000 }, (_, i) => def(`quota_${i}`)).join('');
  const ws = workspace(t, { 'big.py': `${others}${RETRY}\n` });
  assert.equal(ws.json(['context', 'retry upload']).data.items[0].content, RETRY);
  const sizeWith = (...flags) => ws.json(['context', 'quota', ...flags]).tokenEstimate;
  assert.ok(sizeWith('--budget', '500') <= 500 && sizeWith() > 500);
});
