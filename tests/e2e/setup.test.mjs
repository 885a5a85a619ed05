// `tandem setup`, against stand-ins for the clients.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';

import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';

import { AWKWARD_FOLDER, machine } from '../support/setup.mjs';

const under = (key) => (text) => {
  const { command, args = [] } = JSON.parse(text)[key].tandem;
  return [command, args].flat();
};
const inToml = (text) => {
  const [, command, args] = text.match(/\[mcp_servers\.tandem\]\ncommand = (.*)\nargs = (.*)/);
  return [JSON.parse(command), ...JSON.parse(args)];
};

// The program, the project's config, the user's, and the MCP command in one.
const CLIENTS = {
  claude: ['claude', '.mcp.json', '.claude.json', under('mcpServers')],
  codex: ['codex', '.codex/config.toml', '.codex/config.toml', inToml],
  gemini: ['gemini', '.gemini/settings.json', '.gemini/settings.json', under('mcpServers')],
  cursor: ['cursor', '.cursor/mcp.json', '.cursor/mcp.json', under('mcpServers')],
  vscode: ['code', '.vscode/mcp.json', '.config/Code/User/mcp.json', under('servers')],
  zed: ['zed', '.zed/settings.json', '.config/zed/settings.json', under('context_servers')],
  opencode: ['opencode', 'opencode.json', '.config/opencode/opencode.json', under('mcp')],
  neovim: ['nvim', null, '.config/nvim/plugin/tandem.lua'],
  helix: ['hx', '.helix/languages.toml', '.config/helix/languages.toml'],
  emacs: ['emacs', null, '.emacs.d/init.el'],
};
const programs = Object.values(CLIENTS).map(([program]) => program);
const claudeCommand = ({ project }) => under('mcpServers')(project.read('.mcp.json'));
const statesOf = ({ stdout }) =>
  Object.fromEntries(JSON.parse(stdout).clients.map(({ name, state }) => [name, state]));

async function toolsOf({ project, env }, [command, ...args]) {
  const client = new Client({ name: 'agent', version: '1.0.0' });
  await client.connect(new StdioClientTransport({ command, args, env, cwd: project.root }));
  try {
    return (await client.listTools()).tools.map(({ name }) => name);
  } finally {
    await client.close();
  }
}

/** Checks that it fails with that message, and changes nothing. */
function assertRefused(m, args, message) {
  const before = m.contents();
  const { status, stderr } = m.run([...args, '--yes']);
  assert.match(stderr, message);
  assert.equal(status, 1);
  assert.deepEqual(m.contents(), before);
}

for (const scope of [[], ['--user']]) {
  test(`every client is set up, serves MCP, and is reverted ${scope}`, async (t) => {
    const m = machine(t, { programs });
    m.installIn(AWKWARD_FOLDER);
    const before = m.contents();
    m.setup(...scope);
    const after = m.contents();
    assert.match(m.setup(...scope), /Nothing was changed/);
    assert.deepEqual(m.contents(), after);
    if (scope.length > 0) assert.deepEqual(after.project, before.project);
    assert.ok(!('ran' in after.home) && !('AGENTS.md' in after.project));
    for (const [name, [, inProject, ofUser, commandIn]] of Object.entries(CLIENTS)) {
      const text = inProject && !scope.length ? m.project.read(inProject) : m.home.read(ofUser);
      assert.ok(text.includes(JSON.stringify(m.program)), name);
      if (commandIn) assert.ok((await toolsOf(m, commandIn(text))).includes('shell'), name);
    }
    m.project.stopDaemon();
    fs.rmSync(m.home.path('.cache'), { recursive: true });
    m.setup('--revert', ...scope);
    assert.deepEqual(m.contents(), before);
  });
}

test('clients are found by program or by folder, and the launcher never', (t) => {
  const m = machine(t);
  assertRefused(m, [], /found no client installed; name one of claude, /);
  m.bin.write({ codex: 'not executable' });
  m.home.write({ '.gemini/a': '', 'xdg/zed/a': '', '.vscode-server/a': '' });
  m.env.XDG_CONFIG_HOME = m.home.path('xdg');
  const found = statesOf(m.run(['--dry-run', '--json']));
  assert.deepEqual(found, { gemini: 'pending', vscode: 'pending', zed: 'pending' });
  const { status, stderr } = m.run(['cluade']);
  assert.deepEqual([status, stderr], [2, 'tandem: cluade is not a client; did you mean claude?\n']);
});

test('it shows the diff and what the shell allows, and writes only after a yes', (t) => {
  const m = machine(t, { programs: ['claude', 'nvim'] });
  const before = m.contents();
  for (const [args, input, expected] of [
    [[], '', 1],
    [[], 'n\n', 1],
    [['--dry-run', '--yes'], 'y\n', 0],
  ]) {
    const { status, stdout } = m.run(args, { input });
    assert.equal(status, expected);
    assert.match(stdout, /^\+ {4}"tandem": \{$.*no project config.*all your rights.*--no-shell/ms);
  }
  assert.equal(m.run(['--json'], { input: 'y\n' }).status, 1);
  assert.deepEqual(m.contents(), before);
  assert.ok(!fs.existsSync(m.home.path('.local')));
  assert.equal(m.run([], { input: 'y\n' }).status, 0);
  assert.deepEqual(Object.keys(m.contents().project), ['.mcp.json']);
});

test('the block in AGENTS.md takes a yes of its own, or --agents-md', (t) => {
  const m = machine(t, { files: { 'AGENTS.md': '# Rules' }, programs: ['claude'] });
  const before = m.contents();
  assert.equal(m.run([], { input: 'y\ny\n' }).status, 0);
  const text = m.project.read('AGENTS.md');
  assert.match(text, /^# Rules\n<!-- >>> tandem setup >>> -->\n.*`apply_diff`/s);
  m.setup('--revert');
  assert.deepEqual(m.contents(), before);
  m.setup('--agents-md');
  m.project.write({ 'AGENTS.md': `${m.project.read('AGENTS.md')}\nMore.\n` });
  m.setup('--agents-md');
  assert.equal(m.project.read('AGENTS.md'), `${text}\nMore.\n`);
});

test('--no-shell holds until --shell', async (t) => {
  const m = machine(t, { programs: ['claude', 'codex'] });
  const commands = () => [claudeCommand(m), inToml(m.project.read('.codex/config.toml'))];
  const before = m.contents();
  m.setup();
  const withShell = m.contents();
  assert.doesNotMatch(m.setup('--no-shell'), /all your rights/);
  m.setup();
  assert.deepEqual(commands(), Array(2).fill([m.program, 'mcp', '--no-shell']));
  m.setup('--shell');
  assert.deepEqual(m.contents(), withShell);
  m.setup('--revert');
  assert.deepEqual(m.contents(), before);
  m.setup('--no-shell');
  assert.ok(!(await toolsOf(m, claudeCommand(m))).includes('shell'));
});

test("a project's config says `tandem` only if PATH leads to this program", (t) => {
  const m = machine(t, { programs: ['tandem'] });
  m.setup('claude');
  assert.deepEqual(claudeCommand(m), [m.program, 'mcp']);
  fs.rmSync(m.bin.path('tandem'));
  fs.symlinkSync(m.program, m.bin.path('tandem'));
  m.setup('claude');
  assert.deepEqual(claudeCommand(m), ['tandem', 'mcp']);
  m.setup('claude', '--user');
  assert.deepEqual(under('mcpServers')(m.home.read('.claude.json')), [m.program, 'mcp']);
});

test('awkward files keep their text, and get their bytes back', (t) => {
  const m = machine(t);
  const utf16 = (text) => Buffer.from(`\ufeff${text}`, 'utf16le');
  for (const [json, toml] of [
    ['', ''],
    ['{}', 'a = 1'],
    ['// nothing yet', '# nothing yet'],
    ['{\r\n\t"a": 1\r\n}\r\n', 'a = 1\r\n[b]\r\n\tc = 2\r\n'],
    ['{\n  /* é */ "servers": {\n    "b": {}, // b\n  },\n}', '[mcp_servers.b] # é\nc = 1\n\n\n'],
    ['{"servers":{"b":{"args":["tandem"]}},"inputs":[]}', 'mcp_servers.b.c = "tandem"\n'],
    ['\ufeff{\n    "a": 1\n}\n', '\ufeffa = 1\n'],
    [utf16('{\r\n  "é": 1\r\n}'), utf16('a = "é"\r\n')],
  ]) {
    const files = { '.vscode/mcp.json': json, '.codex/config.toml': toml };
    m.project.write(files);
    const before = m.contents();
    m.setup('vscode', 'codex');
    for (const [file, content] of Object.entries(files)) {
      const encoding = Buffer.isBuffer(content) ? 'utf16le' : 'utf8';
      const [old, text] = [content, m.project.bytes(file)].map((each) => each.toString(encoding));
      assert.match(text, /"mcp"/);
      assert.ok(
        [...old].reduce((at, c) => at && text.indexOf(c, at - 1) + 1, 1),
        text,
      );
      if (old.includes('\r\n')) assert.doesNotMatch(text, /[^\r]\n/);
    }
    assert.match(m.setup('vscode', 'codex'), /Nothing was changed/);
    m.setup('vscode', 'codex', '--revert');
    assert.deepEqual(m.contents(), before);
  }
});

test('a revert leaves what was added since, even by a client that rewrote the file', (t) => {
  const m = machine(t, { programs: ['cursor', 'codex', 'gemini'] });
  m.setup();
  const { type, command, args } = JSON.parse(m.project.read('.cursor/mcp.json')).mcpServers.tandem;
  const table = '[projects."/p"]\ntrust_level = "trusted"\n';
  m.project.write({
    '.cursor/mcp.json': JSON.stringify({ mcpServers: { tandem: { args, command, type }, b: {} } }),
    '.codex/config.toml': m.project.read('.codex/config.toml').replace('# <<<', `${table}$&`),
    '.gemini/notes': 'mine',
  });
  assert.match(m.setup(), /Nothing was changed/);
  m.setup('--revert');
  assert.deepEqual(m.contents().project, {
    '.cursor': { 'mcp.json': '{"mcpServers":{"b":{}}}' },
    '.codex': { 'config.toml': table },
    '.gemini': { notes: 'mine' },
  });
});

test('without its record, a revert removes just the member, and says so', (t) => {
  const m = machine(t);
  const record = '.local/state/tandem/user/setup.json';
  m.setup('claude');
  m.home.write({ [record]: '{"version": 2}' });
  assertRefused(m, ['claude', '--revert'], /setup.json: a later tandem wrote it/);
  m.home.write({ [record]: '{"vers' });
  assert.match(m.setup('claude', '--revert'), /no record of this entry/);
  assert.equal(m.project.read('.mcp.json'), '{\n  "mcpServers": {}\n}\n');
});

test("an entry that is somebody else's, or was edited, is left alone", (t) => {
  const m = machine(t);
  m.setup('gemini', 'helix');
  const edited = (file) => ({ [file]: m.project.read(file).replace(/"(mcp|lsp)"/, '$&, "-x"') });
  m.project.write({
    '.mcp.json': '{"mcpServers": {"tandem": {"command": "mine"}}}',
    '.codex/config.toml': '[mcp_servers.tandem]\ncommand = "mine"\n',
    ...edited('.gemini/settings.json'),
    ...edited('.helix/languages.toml'),
  });
  for (const args of [[], ['--revert']]) {
    for (const name of ['claude', 'codex']) assertRefused(m, [name, ...args], /was not written by/);
    for (const name of ['gemini', 'helix']) assertRefused(m, [name, ...args], /was edited after/);
  }
});

test('a config that cannot be changed is named, and the others are still set up', (t) => {
  const m = machine(t, {
    files: {
      '.mcp.json': '{\n  "a": 1\n  "b": 2\n}',
      '.codex/config.toml': 'a = 1\nb =\n',
      '.helix/languages.toml': 'language = [{ name = "c" }]\n',
      '.gemini/settings.json': '{"mcpServers": []}',
      '.cursor/mcp.json': '{}',
      '.vscode/mcp.json': '\0\0\0\x01',
    },
  });
  fs.chmodSync(m.project.path('.cursor/mcp.json'), 0o444);
  fs.symlinkSync(m.home.root, m.project.path('.zed'));
  const messages = {
    claude: /claude: .*\.mcp\.json: line 3 does not parse: expected a comma/,
    codex: /config\.toml: line 2 does not parse/,
    helix: /languages\.toml: it has an inline table or array/,
    gemini: /"mcpServers" is not an object/,
    cursor: /mcp\.json is read-only/,
    vscode: /not a text file/,
    zed: /settings\.json leads out of the project/,
  };
  for (const [name, message] of Object.entries(messages)) assertRefused(m, [name], message);
  const result = m.run([...Object.keys(messages), 'opencode', '--yes', '--json']);
  const { opencode, ...others } = statesOf(result);
  assert.deepEqual([result.status, opencode], [1, 'written']);
  assert.deepEqual(Object.values(others), Array(7).fill('failed'));
});

test("a user's config may be a link, and keeps its mode", (t) => {
  const m = machine(t);
  m.home.write({ 'dotfiles/claude.json': '{}' });
  fs.chmodSync(m.home.path('dotfiles/claude.json'), 0o600);
  fs.symlinkSync('dotfiles/claude.json', m.home.path('.claude.json'));
  assert.match(m.run(['claude', '--yes'], { cwd: m.home.root }).stderr, /or with --user/);
  assert.equal(m.run(['claude', '--user', '--yes'], { cwd: m.home.root }).status, 0);
  assert.match(m.home.read('dotfiles/claude.json'), /"tandem"/);
  assert.equal(fs.statSync(m.home.path('.claude.json')).mode & 0o777, 0o600);
});

test('a path that the client would expand is refused', (t) => {
  const m = machine(t);
  m.installIn('$HOME');
  assertRefused(m, ['gemini'], /would take the \$ in .* for a variable/);
});

test('the file and the form that a client already uses are the ones written', (t) => {
  const m = machine(t, { files: { 'opencode.jsonc': '{"mcp": {"servers": {}}}' } });
  m.home.write({ '.emacs': '(setq a 1)\n', '.emacs.d/init.el': '' });
  m.env.CODEX_HOME = m.home.path('elsewhere');
  m.setup('opencode', 'emacs');
  m.setup('codex', '--user');
  assert.equal(JSON.parse(m.project.read('opencode.jsonc')).mcp.servers.tandem.type, 'local');
  assert.match(m.home.read('.emacs'), /tandem-command/);
  assert.match(m.home.read('elsewhere/config.toml'), /mcp_servers\.tandem/);
});

test('the launcher becomes the process wrapper, and takes its patches with it', (t) => {
  const m = machine(t);
  m.installIn('prefix');
  const settings = ['.config/Code/User/settings.json', '.vscode-server/data/Machine/settings.json'];
  const wrappers = () =>
    settings.map((file) => JSON.parse(m.home.read(file))['claudeCode.claudeProcessWrapper']);
  const bundle = '.vscode-server/extensions/anthropic.claude-code-0.0.0/extension.js';
  m.home.write({ [settings[0]]: '{"claudeCode.claudeProcessWrapper": "/mine"}', [bundle]: 'a();' });
  assertRefused(m, ['launcher'], /claudeProcessWrapper was not written by tandem setup/);

  m.home.write({ [settings[0]]: '{\n    "a": 1\n}' });
  m.project.configure(
    '[[patches]]\nname = "p"\nfile = "extension:extension.js"\nappend = "b();"\n',
  );
  const before = m.contents();
  m.setup('launcher');
  const link = m.home.path('.local/state/tandem/user/tandem-launch');
  assert.deepEqual(wrappers(), [link, link]);
  assert.equal(fs.realpathSync(link), m.program);
  m.project.json(['patch', 'apply']);
  assert.match(m.home.read(bundle), /b\(\);/);
  fs.rmSync(m.home.path(`${bundle}.bak-cc-workarounds`));
  m.setup('launcher', '--revert');
  assert.deepEqual(m.contents(), before);
  assert.ok(!fs.existsSync(link));

  fs.symlinkSync('tandem', `${m.program}-launch`);
  m.setup('launcher');
  assert.deepEqual(wrappers(), Array(2).fill(`${m.program}-launch`));
});

test('without its record, a block that was added to is still left alone', (t) => {
  const m = machine(t);
  m.setup('codex');
  const file = '.codex/config.toml';
  m.project.write({ [file]: m.project.read(file).replace(/^args = .*/m, '$&\nenv = { A = "1" }') });
  fs.rmSync(m.home.path('.local/state/tandem/user/setup.json'));
  for (const args of [[], ['--revert']]) assertRefused(m, ['codex', ...args], /was edited after/);
});
