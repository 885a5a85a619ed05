// What `./dev` makes from a clone works once that clone is gone.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';

import { checkout } from '../../support/home.mjs';
import { def, repository } from '../../support/workspace.mjs';

const SHIPPED = [
  'bin/tandem-launch',
  'share/man/man1/tandem.1',
  'share/bash-completion/completions/tandem',
  'share/zsh/vendor-completions/_tandem',
  'share/fish/vendor_completions.d/tandem.fish',
  'share/tandem/neovim/lua/tandem/init.lua',
  'share/tandem/tandem.vsix',
  'share/doc/tandem/licenses/tree-sitter',
];

test('the install, the .deb and the tarball do the main job without their checkout', (t) => {
  const ws = repository(t, { 'a.py': def('first') });
  const at = (name) => path.join(ws.home.base, name);
  const run = (program, args, options) =>
    execFileSync(program, args, { encoding: 'utf8', stdio: 'pipe', ...options });
  run('git', ['clone', pathToFileURL(checkout).href, at('clone')]);
  run('./dev', ['install', at('prefix')], { cwd: at('clone') });
  run('./dev', ['package'], { cwd: at('clone') });
  const made = (suffix) =>
    at(`clone/build/${fs.readdirSync(at('clone/build')).find((name) => name.endsWith(suffix))}`);
  assert.match(
    run('dpkg-deb', ['-f', made('.deb'), 'Depends']),
    /libcurl4.*libmicrohttpd.*liblmdb/,
  );
  run('apt-get', ['install', '--simulate', made('.deb')]);
  run('dpkg-deb', ['-x', made('.deb'), at('deb')]);
  fs.mkdirSync(at('tarball'));
  run('tar', ['xzf', made('.tar.gz'), '--strip-components=1', '-C', at('tarball')]);
  fs.rmSync(at('clone'), { recursive: true });

  for (const prefix of ['prefix', 'deb/usr', 'tarball'].map(at)) {
    for (const file of SHIPPED)
      assert.ok(fs.existsSync(path.join(prefix, file)), `${prefix}/${file}`);
    const installed = (...args) =>
      run(`${prefix}/bin/tandem`, args, { cwd: ws.root, env: ws.home.env });
    installed('rename', '--symbol', 'first', '--new-name', 'second');
    assert.match(installed('symbols', 'second'), /a\.py:1 function second/);
    assert.match(installed('shell', 'cat a.py'), /^def second/);
    installed('undo');
    assert.equal(ws.read('a.py'), def('first'));
    installed('daemon', 'stop');
  }
});
