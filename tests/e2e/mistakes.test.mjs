// The slips of someone who is used to other tools. Each reply names the way out.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { replacing } from '../support/agent.mjs';
import { def, repository, workspace } from '../support/workspace.mjs';

const files = { 'src/pets.py': def('speak'), 'tests/test_pets.py': '' };
const guesses = (text) => [...text.matchAll(/did you mean (.*?)\?/g)].map((match) => match[1]);

test("another tool's word for an argument is answered with tandem's", async (t) => {
  const ws = workspace(t, files);
  const agent = await ws.agent();
  for (const [tool, args, meant] of [
    ['read', { file_path: 'src/pets.py', limit: 2 }, ['path', 'lines']],
    ['read', { name: 'speak' }, ['symbol']],
    ['symbols', { name: 'speak' }, ['query']],
    ['skeleton', { file: 'src' }, ['path']],
    ['grep', { query: 'a', include: '*.py', '-i': true }, ['pattern', 'glob', 'ignoreCase']],
    ['files', { pattern: '*.py' }, ['glob']],
    ['context', { query: 'pets' }, ['goal']],
    ['shell', { cmd: 'ls', workdir: 'src' }, ['command', 'cwd']],
    ['shell_input', { id: 'a', text: 'y' }, ['shellId', 'input']],
    ['rename', { oldName: 'speak', newName: 'talk' }, ['symbol']],
    ['apply_diff', { path: 'a', old_string: 'a', preview: true }, ['filePath', 'diffs', 'dryRun']],
    ['apply_diff', { filePath: 'a', diffs: [{ old: 'a', new: 'b' }] }, ['search', 'replace']],
  ]) {
    const { text } = (await agent.call(tool, args)).content[0];
    assert.deepEqual(guesses(text), meant, text);
  }
  assert.equal(ws.read('src/pets.py'), files['src/pets.py']);
});

test('a misnamed dryRun writes nothing', async (t) => {
  const ws = workspace(t, { 'a.txt': 'one\n' });
  const agent = await ws.agent();
  const edit = (extra) => agent.text('apply_diff', { ...replacing('a.txt', 'one', '1'), ...extra });
  for (const extra of [{ dryrun: true }, { preview: 'true' }, { dry: 1 }]) {
    assert.match(await edit(extra), /^Dry run[^]*nothing was written; did you mean dryRun\?/);
    assert.equal(ws.read('a.txt'), 'one\n');
  }
  assert.match(await edit({ preview: false }), /preview is unknown and was ignored/);
  await agent.text('undo', { dryrun: true });
  assert.equal(ws.read('a.txt'), '1\n');
});

test('the known arguments are listed once, as the schema has them', async (t) => {
  const agent = await workspace(t, files).agent();
  const { warnings } = await agent.envelope('read', { path: 'src/pets.py', kiwi: 1, mango: 2 });
  assert.deepEqual(warnings, [
    'the argument kiwi is unknown and was ignored; the known ones are path, lines, symbol, ' +
      'symbolId, line, context, budget, format',
    'the argument mango is unknown and was ignored',
  ]);
});

test('arguments of the wrong shape are shown the right one', async (t) => {
  const agent = await workspace(t, files).agent();
  const filePath = 'src/pets.py';
  for (const [tool, args, message] of [
    ['read', { path: filePath, lines: [1, 2] }, /must be a string, not \[1,2\]: .* 10:40/],
    ['read', { path: 'src' }, /src is a folder, not a file; files lists it/],
    ['apply_diff', { filePath }, /diffs, as in \[\{"search": "old text", "replace"/],
    ['apply_diff', { ...replacing(filePath, 'a', 'b'), patch: '@@' }, /not both/],
    ['apply_diff', { filePath, diffs: [{ startLine: 1, replace: '' }] }, /text of those lines/],
  ]) {
    assert.match(await agent.refused('INVALID_INPUT', tool, args), message);
  }
  const operations = [{ tool: 'read', args: { symbol: 'speak' } }];
  assert.equal((await agent.data('batch', { operations })).results[0].data.file, filePath);
});

test("another program's name for a tool is answered with tandem's", async (t) => {
  const agent = await workspace(t).agent();
  const tools = { Edit: 'apply_diff', bash: 'shell', search: 'grep', Glob: 'files' };
  for (const [said, meant] of Object.entries(tools))
    await assert.rejects(agent.call(said), new RegExp(`did you mean ${meant}\\?`));
});

test('a path that does not exist is answered with what was meant', async (t) => {
  const agent = await workspace(t, files).agent();
  for (const [tool, args, advice] of [
    ['read', { path: 'src/pets.py:1-2' }, /just src\/pets\.py, and the range goes in lines/],
    ['diagnostics', { path: 'src/pets.py:1:5' }, /the path is just src\/pets\.py$/],
    ['read', { path: 'src/pets' }, /did you mean src\/pets\.py\?$/],
    ['files', { path: 'test' }, /did you mean tests\?$/],
    ['shell', { command: 'ls', cwd: 'lib/src' }, /did you mean src\?$/],
    ['grep', { pattern: 'a', path: '*.py' }, /pass that as glob$/],
    ['skeleton', { path: 'src/*.py' }, /files finds paths by glob$/],
    ['impact', { path: 'speak' }, /for the definition of speak, pass it as symbol$/],
    ['impact', { path: 'whistle' }, /^whistle does not exist$/],
    ['apply_diff', replacing('pets.py', 'pass', 'return'), /did you mean src\/pets\.py\?$/],
  ]) {
    assert.match(await agent.refused('PATH_NOT_FOUND', tool, args), advice);
  }
});

test('a wrong command line is answered with what the command takes', (t) => {
  const ws = workspace(t);
  for (const [line, advice] of [
    ['status', /did you mean workspace\?/],
    ['search x', /did you mean grep\?/],
    ['redo', /did you mean undo --redo\?/],
    ['shell ls -la', /unexpected -la; if it is part of an argument, quote all of that/],
    ['stop', /did you mean daemon\?/],
    ['version', /did you mean --version\?/],
    ['banana', /unexpected banana; see tandem --help/],
    ['symbols --name x', /did you mean --query\?/],
    ['grep x --ignoreCase', /did you mean --ignore-case\?/],
    ['map --jsno', /did you mean --json\?/],
    ['context retry failed uploads', /unexpected failed; .* only GOAL, so quote what has spaces/],
    ['shell -- ls src', /unexpected src; .* only COMMAND/],
    ['rename a b', /rename takes only flags; see tandem rename --help/],
    ['daemon start now', /see tandem daemon start --help/],
    ['daemon', /Usage: tandem daemon/],
  ]) {
    const { status, stderr } = ws.run(line.split(' '));
    assert.equal(status, 2, line);
    assert.match(stderr, advice);
  }
  assert.equal(ws.run(['help']).stdout, ws.run(['--help']).stdout);
  assert.match(ws.run(['help', 'read']).stdout, /Usage: tandem read/);
});

test("grep takes grep's short flags", (t) => {
  const ws = workspace(t, { 'a.txt': 'before\nA.B\naxb\na.bc\n' });
  const long = ws.json(['grep', 'a.b', '--ignore-case', '--word', '--literal', '--context', '1']);
  assert.equal(long.data.total, 1);
  assert.deepEqual(ws.json(['grep', '-iwF', '-C1', 'a.b']), long);
});

test('shell says that it passes on no piped input, while the command waits', (t) => {
  const { stderr } = workspace(t).run(['shell', 'read -t 2'], { input: 'text\n' });
  assert.match(stderr, /^tandem: standard input is not passed on[^\n]*\n$/);
});

test('a command that missed unsaved text says how to have it saved', async (t) => {
  const ws = workspace(t, { 'a.txt': 'saved\n' });
  const [editor, agent] = [await ws.editor(), await ws.agent()];
  await editor.type('a.txt', 'saved\n', 'typed\n');
  assert.match(await agent.text('shell', { command: 'true' }), /a\.txt; shell with save has/);
});

test('a patch that is a path, is in colour or is missing is said to be that', (t) => {
  const ws = repository(t, { 'a.txt': 'one\n' }).write({ 'a.txt': 'two\n' });
  ws.write({ 'my fix.patch': ws.git('diff') });
  for (const [patch, input, cause] of [
    ['my fix.patch', '', /--patch - < 'my fix.patch'/],
    ['-', ws.git('diff', '--color=always'), /colour codes/],
    ['-', '', /standard input holds no patch/],
  ]) {
    assert.match(ws.run(['apply-diff', '--patch', patch], { input }).stderr, cause);
  }
});

test('help on a command that does not exist names the nearest', (t) => {
  const { status, stderr } = workspace(t).run(['help', 'symbls']);
  assert.deepEqual([status, guesses(stderr)], [2, ['symbols']]);
});
