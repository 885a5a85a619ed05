// Real editors, started on nothing but the config that `tandem setup` wrote.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { test } from 'node:test';

import { AWKWARD_FOLDER, machine } from '../../support/setup.mjs';
import { until, untilExited } from '../../support/wait.mjs';
import { def } from '../../support/workspace.mjs';

const { TANDEM_NVIM_BIN, TANDEM_HELIX_BIN } = process.env;
assert.ok(TANDEM_NVIM_BIN && TANDEM_HELIX_BIN, 'run this with ./dev test --full');
const helix = path.join(TANDEM_HELIX_BIN, 'hx');

function setUp(t, ...args) {
  const m = machine(t, { files: { 'a.py': def('saved') } });
  m.installIn(AWKWARD_FOLDER);
  m.setup(...args);
  return m;
}

/** Starts the editor on a.py, presses `opening` and then `typing`, and asks an agent. */
async function assertShares({ project }, command, { opening = [], typing }) {
  const options = { cwd: project.root, env: project.home.env, encoding: 'utf8' };
  const tmux = (...args) => execFileSync('tmux', ['-S', project.path('../tmux'), ...args], options);
  const pid = tmux('new-session', '-dPF', '#{pane_pid}', ...command, 'a.py');
  const screen = () => tmux('capture-pane', '-p');
  try {
    await until('the file to be shown', () => screen().includes('def saved'));
    if (opening.length > 0) tmux('send-keys', ...opening);
    await until('the editor to start the daemon', () => project.status().running);
    const agent = await project.agent();
    const isOpen = async () => (await agent.data('workspace')).editors[0]?.open.includes('a.py');
    await until('the file to be open', isOpen);
    tmux('send-keys', ...typing);
    const read = () => agent.data('read', { path: 'a.py' });
    await until('the typed text', async () => (await read()).content.includes('typed'));
    assert.equal((await read()).unsaved, true);
    assert.equal(project.read('a.py'), def('saved'));
  } catch (error) {
    throw new Error(`${error.message}\n${screen()}`, { cause: error });
  } finally {
    tmux('kill-server');
    await untilExited(Number(pid));
  }
}

for (const neovim of ['nvim', path.join(TANDEM_NVIM_BIN, 'nvim')]) {
  test(`unsaved text in ${neovim} reaches an agent`, (t) =>
    assertShares(setUp(t, 'neovim'), [neovim, '-n'], { typing: ['ityped'] }));
}

for (const scope of [[], ['--user']]) {
  test(`unsaved text in Helix reaches an agent ${scope}`, (t) =>
    assertShares(setUp(t, 'helix', ...scope), [helix], { typing: ['ityped'] }));
}

test('Helix keeps the servers that it had, whoever chose them', (t) => {
  const list = (name, servers) => `[[language]]\nname = "${name}"\nlanguage-servers = ${servers}\n`;
  const m = machine(t, {
    files: {
      '.helix/languages.toml': list('c', '[{ name = "ruff", only-features = ["format"] }, "ty"]'),
    },
  });
  m.home.write({ '.config/helix/languages.toml': list('go', '["clangd"]') });
  const serversOf = (language) => {
    const options = { cwd: m.project.root, env: m.env, encoding: 'utf8' };
    const health = execFileSync(helix, ['--health', language], options);
    return [...health.split('debug adapter')[0].matchAll(/^ .* ([\w-]+): /gm)].map(
      ([, name]) => name,
    );
  };
  m.setup('helix');
  const names = [...m.project.read('.helix/languages.toml').matchAll(/^name = "(.*)"/gm)];
  const after = names.map(([, name]) => serversOf(name));
  assert.deepEqual(after[0], ['ruff', 'ty', 'tandem']);
  m.setup('helix', '--revert');
  assert.deepEqual(
    after,
    names.map(([, name]) => [...serversOf(name), 'tandem']),
  );
});

test('unsaved text in Emacs reaches an agent through Eglot', (t) =>
  assertShares(setUp(t, 'emacs'), ['emacs', '-nw', '--no-splash'], {
    opening: ['M-x', 'tandem-eglot', 'Enter'],
    typing: ['typed'],
  }));

test('unsaved text in Emacs reaches an agent through lsp-mode', (t) => {
  const start = "(progn (setq lsp-auto-guess-root t) (add-hook 'python-mode-hook #'lsp))";
  return assertShares(setUp(t, 'emacs'), ['emacs', '-nw', '--no-splash', '--eval', start], {
    typing: ['typed'],
  });
});
