// What an editor's plugin can opt in to: reviews, saving and events.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { replacing } from '../support/agent.mjs';
import { until } from '../support/wait.mjs';
import { def, many, workspace } from '../support/workspace.mjs';

const EDIT = { ...replacing('a.txt', 'one', 'ONE'), description: 'Shout' };
const ASK = { edits: 'ask', shell: 'ask' };

async function start(t, initializationOptions, files = {}) {
  const ws = workspace(t, { 'a.txt': 'one\n', 'b.txt': 'two\n', ...files });
  const capabilities = { workspace: { applyEdit: true } };
  const editor = await ws.editor({ capabilities, initializationOptions });
  return { ws, editor, agent: await ws.agent({ name: 'scribe' }) };
}

const next = (editor, name) => editor.next(({ method }) => method === name);
const respond = (editor, { id }, result) => editor.send({ jsonrpc: '2.0', id, result });
const warnings = async (call) => (await call).warnings.join('\n');

/** Has `save: true` edit a.txt while it is unsaved. The reply is left to be awaited. */
async function editUnsaved(editor, agent) {
  await editor.type('a.txt', 'one\n', 'one\ntyped\n');
  const reply = agent.envelope('apply_diff', { ...EDIT, save: true });
  const request = await next(editor, 'workspace/applyEdit');
  await editor.change('a.txt', { text: 'ONE\ntyped\n' });
  respond(editor, request, { applied: true });
  return { reply };
}

test('a review has the texts of each file, and only `approved` lands it', async (t) => {
  const { ws, editor, agent } = await start(
    t,
    { features: { review: true }, approval: ASK },
    {
      'wide.txt': Buffer.from('\ufeffcafé\n', 'utf16le'),
      'image.bin': Buffer.from([0, 1, 2, 0, 0, 255]),
      'huge.txt': `top\n${'filler\n'.repeat(200_000)}`,
    },
  );
  for (const result of [{ approved: false }, null, { approved: 'yes' }]) {
    const refusal = agent.refused('REJECTED', 'apply_diff', EDIT);
    respond(editor, await next(editor, 'tandem/review'), result);
    await refusal;
  }
  assert.equal(ws.read('a.txt'), 'one\n');

  const edit = agent.data('apply_diff', {
    description: 'Many',
    diffs: [
      { filePath: 'wide.txt', search: 'café', replace: 'thé' },
      { filePath: 'new.txt', search: '', replace: 'new\n' },
      { filePath: 'b.txt', delete: true },
      { filePath: 'image.bin', delete: true },
      { filePath: 'huge.txt', search: 'top', replace: 'TOP' },
    ],
  });
  const review = await next(editor, 'tandem/review');
  const { id, kind, author, description, summary, detail, files } = review.params;
  assert.deepEqual([id, kind, author, description], [review.id, 'edit', 'scribe', 'Many']);
  assert.match(summary, /^scribe wants to edit/);
  assert.match(detail, /-top\n\+TOP/);
  const file = (path, texts) => ({ uri: editor.uri(path), path, ...texts });
  assert.deepEqual(
    files.sort((a, b) => a.path.localeCompare(b.path)),
    [
      file('b.txt', { before: 'two\n', after: null }),
      file('huge.txt'),
      file('image.bin'),
      file('new.txt', { before: null, after: 'new\n' }),
      file('wide.txt', { before: 'café\n', after: 'thé\n' }),
    ],
  );
  respond(editor, review, { approved: true });
  await edit;
  assert.equal(ws.read('new.txt'), 'new\n');
  assert.ok(!editor.inbox.some(({ method }) => method?.startsWith('window/showM')));
});

test('the verdict on a command can follow a deferred answer', async (t) => {
  const { editor, agent } = await start(t, { features: { review: true }, approval: ASK });
  const run = agent.data('shell', { command: 'cat a.txt' });
  const review = await next(editor, 'tandem/review');
  const { id, kind, detail, files } = review.params;
  assert.deepEqual([kind, detail, files], ['command', 'cat a.txt\n', []]);
  respond(editor, review, { deferred: true });
  editor.notify('tandem/reviewed', { id: 'another', approved: false });
  editor.notify('tandem/reviewed', { id, approved: true });
  assert.match((await run).output, /^one/);
});

test('a review is withdrawn when it is answered elsewhere, or its daemon dies', async (t) => {
  const { ws, editor, agent } = await start(t, { features: { review: true }, approval: ASK });
  for (const end of [() => ws.run(['approve'], { input: 'n\n' }), () => ws.killDaemon()]) {
    const call = agent.call('apply_diff', EDIT).catch(() => ({ isError: true }));
    const { id } = await next(editor, 'tandem/review');
    await end();
    assert.deepEqual((await next(editor, '$/cancelRequest')).params, { id });
    assert.ok((await call).isError);
  }
});

test('tandem/configure changes the approval, in parts, and outlives the daemon', async (t) => {
  const { ws, editor, agent } = await start(t, { features: { review: true }, approval: ASK });
  for (const approval of [{ edits: 'auto' }, { shell: 'auto' }, { edits: 'ask' }, { edits: 7 }]) {
    editor.notify('tandem/configure', { approval });
  }
  const { params } = await next(editor, 'window/showMessage');
  assert.match(params.message, /ignores approval\.edits = 7/);
  for (const restart of [false, true]) {
    if (restart) await ws.killDaemon();
    assert.equal(
      (await (restart ? await ws.agent() : agent).data('shell', { command: 'true' })).exitCode,
      0,
    );
    const refusal = agent.refused('REJECTED', 'apply_diff', EDIT);
    respond(editor, await next(editor, 'tandem/review'), { approved: false });
    await refusal;
  }
});

test('save on apply_diff saves what was edited, even if the editor reformats it', async (t) => {
  const { ws, editor, agent } = await start(t, { features: { save: true } });
  await editor.type('b.txt', 'two\n', 'other\n');
  const { reply } = await editUnsaved(editor, agent);
  const request = await next(editor, 'tandem/save');
  assert.deepEqual(request.params, { uris: [editor.uri('a.txt')] });
  // The wait holds up no other edit.
  await agent.edit('c.txt', '', 'three\n');
  await editor.change('a.txt', { text: 'formatted\n' });
  ws.write({ 'a.txt': 'formatted\n' });
  respond(editor, request, null);
  assert.equal(await warnings(reply), 'editor saved a.txt');
});

for (const [what, act, said] of [
  [
    'only says that it has saved',
    async (editor, request) => {
      await editor.saved('a.txt');
      respond(editor, request, { saved: true });
    },
    /did not save a.txt; ask/,
  ],
  ['goes', (editor) => editor.kill(), /did not save a.txt; ask/],
  ['never answers', () => {}, /did not save a.txt within 10 s/],
]) {
  test(`nothing counts as saved if the editor ${what}`, async (t) => {
    const { editor, agent } = await start(t, { features: { save: true } });
    const { reply } = await editUnsaved(editor, agent);
    await act(editor, await next(editor, 'tandem/save'));
    assert.match(await warnings(reply), said);
    assert.match(await warnings(reply), /the disk still has the old text/);
  });
}

test('an editor that has not opted in is sent none of this, and cannot save', async (t) => {
  const { editor, agent } = await start(t);
  const { reply } = await editUnsaved(editor, agent);
  assert.match(await warnings(reply), /editor cannot be asked to save/);
  const run = agent.envelope('shell', { command: 'true', save: true });
  assert.match(await warnings(run), /cannot be asked to save[^]*unsaved text of a.txt/);
  await editor.close('a.txt');
  assert.ok(!editor.inbox.some(({ method }) => method?.startsWith('tandem/')));
});

test('save on shell comes after approval, and spares conflicts and hidden files', async (t) => {
  const { ws, editor, agent } = await start(
    t,
    { features: { save: true, review: true }, approval: ASK },
    { '.aiignore': 'secret.txt\n', 'secret.txt': 'old\n', 'clean.txt': 'clean\n' },
  );
  await editor.type('a.txt', 'one\n', 'typed\n');
  await editor.type('b.txt', 'two\n', 'mine\n');
  await editor.type('secret.txt', 'old\n', 'new\n');
  await editor.open('clean.txt', 'clean\n');
  ws.write({ 'b.txt': 'theirs\n' });
  const run = agent.envelope('shell', { command: 'cat a.txt', save: true });
  const first = await editor.next(({ method }) => method?.startsWith('tandem/'));
  assert.equal(first.method, 'tandem/review');
  respond(editor, first, { approved: true });
  const request = await next(editor, 'tandem/save');
  assert.deepEqual(request.params.uris, [editor.uri('a.txt')]);
  ws.write({ 'a.txt': 'typed\n' });
  await editor.saved('a.txt');
  respond(editor, request, null);
  assert.match((await run).data.output, /^typed/);
  assert.match(
    await warnings(run),
    /b.txt has changed on disk too.*\neditor saved a.txt\n.*unsaved text of b.txt$/,
  );
});

test('events tell of the index, of each transaction, and of shells', async (t) => {
  const { ws, editor, agent } = await start(t, { features: { events: true } });
  const { root } = ws;
  const status = (wanted) =>
    editor.next(({ method, params }) => method === 'tandem/status' && params.state === wanted);
  assert.deepEqual((await status('ready')).params, { root, state: 'ready', percent: 100 });

  await agent.data('apply_diff', EDIT);
  await agent.data('undo');
  const files = [{ uri: editor.uri('a.txt'), target: 'disk' }];
  for (const [transaction, description] of [
    [1, 'Shout'],
    [2, 'undo of 1'],
  ]) {
    const { params } = await next(editor, 'tandem/edited');
    assert.deepEqual(params, { root, transaction, author: 'scribe', description, files });
  }

  const shells = async () => (await next(editor, 'tandem/shells')).params.shells;
  assert.deepEqual(await shells(), []);
  await agent.data('shell', { command: 'cat', shellId: 'one', background: true });
  assert.deepEqual(
    (await shells()).map(({ shellId, command, cwd }) => [shellId, command, cwd]),
    [['one', 'cat', '.']],
  );
  await agent.data('shell_close', { shellId: 'one' });
  assert.deepEqual(await shells(), []);
  await agent.data('shell', { command: 'true', shellId: 'two' });
  assert.equal((await shells()).length, 1);
  await agent.data('shell', { command: 'exit', shellId: 'two' });
  assert.deepEqual(await shells(), []);
});

test('a large workspace is building before it is ready', async (t) => {
  const files = many(3000, (i) => [`m${i}.py`, def(`f${i}`).repeat(20)]);
  const { editor } = await start(t, { features: { events: true } }, files);
  const seen = [];
  await until('the index', async () => {
    seen.push((await next(editor, 'tandem/status')).params);
    return seen.at(-1).state === 'ready';
  });
  assert.equal(seen[0].state, 'building');
  assert.ok(seen.slice(0, -1).every(({ percent }) => percent < 100));
});
