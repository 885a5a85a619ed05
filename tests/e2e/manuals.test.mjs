// The manual page and the completions, in the programs that read them.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { test } from 'node:test';

import { workspace } from '../support/workspace.mjs';

function run(ws, program, ...args) {
  const { status, stdout, stderr } = spawnSync(program, args, {
    cwd: ws.root,
    env: ws.home.env,
    encoding: 'utf8',
  });
  assert.deepEqual([status, stderr], [0, '']);
  return stdout;
}

const COMPLETERS = {
  bash: (words) =>
    `. ./script; COMP_WORDS=(${words}); COMP_CWORD=$((\${#COMP_WORDS[@]} - 1)); _tandem; printf '%s\\n' "\${COMPREPLY[@]}"`,
  zsh: (words) =>
    'compdef() { :; }; _describe() { print -l -- ${(M)${offers%%:*}:#$PREFIX*}; }; . ./script; ' +
    `words=(${words}); CURRENT=$#words; PREFIX=$words[-1]; f() { eval "$functions[_tandem]"; }; f`,
  fish: (words) => `source script; complete -C '${words}' | cut -f 1`,
};

for (const [shell, complete] of Object.entries(COMPLETERS)) {
  test(`${shell} completes commands and their flags`, (t) => {
    const ws = workspace(t);
    ws.write({ script: ws.run(['completion', shell]).stdout });
    const offers = (words) => run(ws, shell, '-c', complete(words)).trim().split('\n').sort();
    assert.deepEqual(offers('tandem sym'), ['symbols']);
    assert.deepEqual(offers('tandem --root . daemon sta'), ['start', 'status']);
    assert.deepEqual(offers('tandem diagnostics src --fai'), ['--fail-on']);
  });
}

test('the manual page is sound, and has every command', (t) => {
  const ws = workspace(t);
  ws.write({ 'tandem.1': ws.run(['man']).stdout });
  const page = run(ws, 'groff', '-man', '-ww', '-Tascii', '-P-cbou', 'tandem.1');
  for (const text of ['tandem apply-diff', 'tandem daemon stop', '--fail-on VALUE'])
    assert.ok(page.includes(text), text);
});
