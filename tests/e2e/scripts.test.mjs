// Scripts that only a `#!` line gives away, and names that hold punctuation.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { def, many, workspace } from '../support/workspace.mjs';

const python = (name) => `#!/usr/bin/env python3\n${def(name)}`;

test('scripts without an extension are visible to the very next query', async (t) => {
  const ws = workspace(t);
  const agent = await ws.agent();
  ws.write(many(300, (i) => [`bin/tool${i}`, python('everywhere')]));
  assert.equal((await agent.definitions('everywhere')).length, 300);
  await agent.data('index');
  ws.write({ 'bin/tool0': def('everywhere'), 'bin/tool1': '#!/bin/sh\n\neverywhere() { :; }\n' });
  const found = await agent.definitions('everywhere');
  assert.equal(found.length, 299);
  assert.ok(found.includes('bin/tool1:3'));
});

test('a script is known by its unsaved first line', async (t) => {
  const ws = workspace(t, { deploy: def('saved') });
  const [editor, agent] = [await ws.editor(), await ws.agent()];
  await editor.type('deploy', def('saved'), python('typed'));
  assert.deepEqual(await agent.definitions('typed'), ['deploy:2']);
});

test('names with punctuation are found whole, and only in code', async (t) => {
  const ws = workspace(t, {
    'door.rb': 'class Door\n  def open?; end\n  def open; end\n  def <=>(other); end\nend\n',
    Rakefile: '# open?\nputs "open?"\nputs "#{Door.new.open?}"\nDoor.new.open\na <=> b\n',
    'lib.sh': 'my-func() { :; }\nlog::info() { :; }\npkg.add() { :; }\n',
    'run.sh': 'cat <<A\nmy-func log::info\nA\nmy-func\nlog::info func info\npkg.add\n',
  });
  const agent = await ws.agent();
  const check = async () => {
    for (const [query, definition, use] of [
      ['open?', 'door.rb:2', 'Rakefile:3'],
      ['Door.open', 'door.rb:3', 'Rakefile:4'],
      ['<=>', 'door.rb:4', 'Rakefile:5'],
      ['my-func', 'lib.sh:1', 'run.sh:4'],
      ['log::info', 'lib.sh:2', 'run.sh:5'],
      ['pkg.add', 'lib.sh:3', 'run.sh:6'],
    ]) {
      const { matches } = await agent.data('symbols', { query });
      const places = matches.map(({ file, line }) => `${file}:${line}`);
      assert.deepEqual(places, [definition, use], query);
    }
  };
  await check();
  await agent.data('index');
  await check();
});

test('scripts without an extension are modules of their own', async (t) => {
  const ws = workspace(t, {
    'bin/one': '#!/usr/bin/env python3\n@overload\ndef parse(a: int): ...\n',
    'bin/two': python('parse'),
  });
  const agent = await ws.agent();
  const refusal = await agent.refused('AMBIGUOUS_SYMBOL', 'read', { symbol: 'parse' });
  assert.match(refusal, /^bin\/one:3 /m);
  assert.match(refusal, /^bin\/two:2 /m);
});
