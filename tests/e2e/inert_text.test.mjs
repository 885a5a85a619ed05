// Paths, names and descriptions are never run or obeyed, and never pose as a line of a reply.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { test } from 'node:test';

import { replacing } from '../support/agent.mjs';
import { machine } from '../support/setup.mjs';
import { until } from '../support/wait.mjs';
import { def, workspace } from '../support/workspace.mjs';

const COMMANDS = `it's "$(touch ran)" \`touch ran\``;
const CONTROLS = '\x1b]0;title\x07\x1b[2J\x9b\u202e';
const ODD = `-${COMMANDS} %s{0}\nFORGED${CONTROLS}`;
const LIBRARY = `${ODD}/main.py`;

const FILES = {
  [LIBRARY]: `${def('probe')}${def('twin')}if __name__ == "__main__":\n    probe()\n`,
  [`${ODD}/test_main.py`]: `from main import probe\n${def('twin')}def test_it():\n    probe()\n`,
  [`${ODD}/broken.py`]: 'x = (\n',
  [`${ODD}/blob.py`]: '\0\0\0\x01',
  [`${ODD}/app.py`]:
    'import main\napp = Flask()\n@app.route("/probe")\ndef view(x):\n    x.probe()\n',
  [`${ODD}/page.vue`]: 'probe',
};

function assertInert(text, what) {
  assert.doesNotMatch(text, /^FORGED|[^\P{Cc}\n\t]|\u202e/mu, `${what}: ${JSON.stringify(text)}`);
}

const assertNothingRan = (ws) =>
  assert.equal(spawnSync('find', [ws.home.base, '-name', 'ran']).stdout.toString(), '');

/** What `tandem ...args` writes to a terminal. */
function onTerminal(ws, ...args) {
  const words = ['"$0"', ...args.map((_, i) => `"$A${i}"`)].join(' ');
  const env = { ...Object.fromEntries(args.map((arg, i) => [`A${i}`, arg])), NO_COLOR: '1' };
  const script = `TANDEM=$0 SHELL=/bin/sh script -qc '${words.replace('$0', '$TANDEM')}' /dev/null`;
  return ws.sh(script, env).stdout.replaceAll('\r\n', '\n').replaceAll('\r\x1b[K', '');
}

test('no reply or failure of any tool lets a path or a name add a line or an escape', async (t) => {
  const ws = workspace(t).at(ODD).write(FILES).commit();
  ws.configure('daemon.logLevel = "debug"\n');
  ws.write({ '.tandem.toml': `${JSON.stringify(ODD)} = 1\n`, [`${ODD}/new.py`]: 'probe()\n' });
  const agent = await ws.agent({ name: ODD, args: ['--tools', 'all'] });
  await (await ws.editor({ name: ODD })).type(`${ODD}/typed.py`, '', def('typed'));
  await agent.data('index');
  const modes = ['full', 'overview', 'edit_prep', 'composition', 'architecture', 'test_impact'];
  const path = LIBRARY;
  const shared = [
    ['map', {}],
    ['skeleton', { path: '.' }],
    ['skeleton', { path: '.', mode: 'summary', budget: 30 }],
    ['symbols', { query: 'probe' }],
    ['symbols', { query: ODD }],
    ['read', { path, symbol: 'probe' }],
    ['impact', { path, symbol: 'probe' }],
    ['impact', { path }],
    ...modes.flatMap((mode) =>
      [8000, 300].map((budget) => ['context', { goal: `probe ${ODD}`, mode, budget }]),
    ),
    ['batch', { operations: [{ op: 'read', path }, { op: ODD }] }],
    ['index', {}],
    ['doctor', {}],
  ];
  const succeeding = [
    ...shared,
    ...shared.map(([tool, args]) => [`codebone_${tool}`, args]),
    ['workspace', { [ODD]: 1 }],
    ['files', { recursive: true }],
    ['grep', { pattern: 'probe' }],
    ['hover', { symbol: 'twin' }],
    ['impact', { changed: true }],
    ['diagnostics', { path: ODD }],
    ['count_tokens', { filepath: path, lineRanges: [{ startLine: 1, description: ODD }] }],
    ['rename', { symbol: 'probe', newName: 'other', dryRun: true }],
    ['apply_diff', { ...replacing(path, 'def twin(', 'def twin(('), description: ODD }],
    ['history', { transaction: 1 }],
    ['undo', {}],
    ['apply_diff', { diffs: [{ filePath: path, moveTo: `${path}.moved` }], dryRun: true }],
    [
      'apply_diff',
      {
        partialSuccess: true,
        diffs: [
          { filePath: path, search: ODD, replace: '' },
          { filePath: `${path}.new`, search: '', replace: '' },
        ],
      },
    ],
    ['shell', { command: 'true', cwd: ODD, shellId: COMMANDS }],
    ['execute_shell_command_code', { command: `: '${CONTROLS}'`, shellId: COMMANDS }],
    ['list_active_shells', {}],
    ['close_shell', { shellId: COMMANDS }],
    ['get_workspace_context', {}],
    ['list_files_code', { path: '.', recursive: true }],
    ['read_file_code', { path, startLine: 1, endLine: 2 }],
    ['create_file_code', { path: `${path}.made`, content: 'a' }],
    [
      'replace_lines_code',
      { path: `${path}.made`, startLine: 1, endLine: 1, originalCode: 'a', content: 'b' },
    ],
    ['get_diagnostics_code', { path: ODD }],
    ['search_symbols_code', { query: 'probe' }],
    ['get_symbol_definition_code', { path, line: 1, symbol: 'probe' }],
    ['get_symbol_definition_code', { path, line: 1, symbol: ODD }],
  ];
  const failing = [
    ...['..', `${ODD}/blob.py`].map((file) => ['read', { path: `${file}/${ODD}` }]),
    ...['blob.py', 'mian.py', ''].map((file) => ['read', { path: `${ODD}/${file}` }]),
    ['read', { symbol: ODD }],
    ['read', { symbol: 'twin' }],
    ['read', { symbolId: ODD }],
    ['read', { path, lines: ODD }],
    ['read', { path, lines: '99:100' }],
    ['codebone_read', { path: `${ODD}.none` }],
    ['skeleton', { path: `${ODD}/page.vue` }],
    ['impact', { changed: true, base: ODD }],
    ['rename', { symbol: 'probe', newName: ODD }],
    ['rename', { symbol: 'probe', newName: 'twin' }],
    ['apply_diff', replacing(path, 'pass', '')],
    ['apply_diff', replacing(path, 'def prob():\n    return 1', '')],
    ['apply_diff', { filePath: path, diffs: [{ symbol: ODD, replace: '' }] }],
    ['apply_diff', { diffs: [{ symbol: 'twin', replace: '' }] }],
    ['apply_diff', { filePath: path, diffs: [{ moveTo: `${ODD}/app.py` }] }],
    ['apply_diff', replacing(`${ODD}/typed.py`, 'typed', 'x')],
    ['shell_close', { shellId: ODD }],
    ['create_file_code', { path, content: '' }],
  ];
  // Only under `--tools all` does apply_diff answer in vscode-mcp-server's words.
  const native = await ws.agent({ name: ODD });
  for (const call of [...succeeding, ...failing]) {
    const { isError = false, content } = await native.call(...call);
    assert.equal(isError, failing.includes(call), `${call[0]}: ${content[0].text}`);
    // JSON has escapes of its own.
    if (!/^[[{]\n/.test(content[0].text)) assertInert(content[0].text, call[0]);
  }
  for (const search of ['pass', 'def twin']) {
    const edit = { ...replacing(path, search, 'def pair'), description: ODD };
    assertInert((await agent.call('apply_diff', edit)).content[0].text, search);
  }

  const log = fs.readFileSync(ws.status().logPath, 'utf8');
  assert.match(log, /\\nFORGED/);
  assertInert(log, 'the log');
  for (const command of ['daemon status', 'daemon list', 'trust --yes', 'trust --revoke']) {
    const { stdout, stderr } = ws.run(command.split(' '));
    assert.match(stdout, /FORGED/);
    assertInert(stdout + stderr, command);
  }
  assertNothingRan(ws);
});

test('a name that spans lines in its file takes one line in a reply', async (t) => {
  const agent = await workspace(t, {
    'a.md': 'probe\nFORGED\n======\n',
    'a.yaml': '? "probe\nFORGED"\n: 1\n',
    'a.json': '{"probe\\nFORGED": 1}',
    'a.cc': 'struct A {\n  operator unsigned\nFORGED() { return probe(); }\n};\n',
    'a.test.js':
      'test(`probe\nFORGED`, () => probe());\nclass A { [a +\nFORGED]() { probe(); } }\n',
    'a.py': 'app = Flask()\n@app.route("""/probe\nFORGED""")\ndef view():\n    probe()\n',
  }).agent();
  for (const [tool, args] of [
    ...(await agent.files()).flatMap((path) =>
      ['full', 'summary'].map((mode) => ['skeleton', { path, mode }]),
    ),
    ['symbols', { query: 'probe' }],
    ['symbols', { query: 'FORGED', fuzzy: true }],
    ['grep', { pattern: 'probe' }],
    ['map', {}],
  ]) {
    assertInert(await agent.text(tool, args), tool);
  }
});

test('a terminal is shown the escape codes of a file, and a pipe gets its bytes', (t) => {
  const text = `def probe(a="${CONTROLS}"):\n    """${CONTROLS}"""\n`;
  const ws = workspace(t, { 'a.py': text });
  const diffs = JSON.stringify([{ search: 'probe', replace: 'other' }]);
  for (const args of [
    ['read', 'a.py'],
    ['skeleton', 'a.py'],
    ['grep', 'probe'],
    ['hover', '--symbol', 'probe'],
    ['context', 'probe'],
    ['apply-diff', 'a.py', '--diffs', diffs, '--dry-run'],
    ['read', CONTROLS],
    [`--${CONTROLS}`],
  ]) {
    const shown = onTerminal(ws, ...args);
    assert.match(shown, /\\x1b\]0;title\\x07/, args[0]);
    assertInert(shown, args[0]);
  }
  assert.ok(ws.run(['read', 'a.py', '--as', 'raw']).stdout.includes(text.trimEnd()));
});

test('whoever approves reads all of a command or an edit, even through a pipe', async (t) => {
  const ws = workspace(t);
  ws.configure('[approval]\nedits = "ask"\nshell = "ask"\n');
  const agent = await ws.agent({ name: ODD });
  for (const [tool, args] of [
    ['shell', { command: `touch ran #\r${CONTROLS}ls` }],
    ['apply_diff', { ...replacing(ODD, '', `touch ran #\r${CONTROLS}\n`), description: ODD }],
  ]) {
    const refusal = agent.refused('REJECTED', tool, args);
    await until('the question', () => ws.json(['approve', '--list']).pending[0]);
    const { stdout } = ws.run(['approve', '--no']);
    assert.match(stdout, /^\+?touch ran #\\r\\x1b/m);
    assertInert(stdout, tool);
    await refusal;
  }
  assertNothingRan(ws);
});

test('a suggested command passes its path on as one word', async (t) => {
  const folder = `-${COMMANDS}`;
  const ws = workspace(t, { [`${folder}/main.py`]: def('probe') + FILES[LIBRARY] });
  const text = await (await ws.agent()).text('codebone_map');
  const [command] = /codebone skeleton .*/.exec(text);
  const { stdout } = ws.sh(`codebone() { printf '%s|' "$@"; }; ${command}`);
  assert.equal(stdout, `skeleton|./${folder}/main.py|`);
  assertNothingRan(ws);
});

for (const [runner, command] of Object.entries({
  jest: "npm test -- 'app/\\[id\\]/\\(a\\).test.js'",
  mocha: "npm test -- 'app/[id]/(a).test.js'",
  'node --test': 'npm test',
})) {
  test(`${runner} is given no path that it would take for a pattern`, async (t) => {
    const agent = await workspace(t, {
      'package.json': JSON.stringify({ scripts: { test: runner } }),
      'a.js': 'export function probe() {}\n',
      'app/[id]/(a).test.js': 'import { probe } from "../../a.js";\ntest("it", () => probe());\n',
    }).agent();
    assert.equal((await agent.data('impact', { symbol: 'probe' })).testCommand, command);
  });
}

test("a doc comment keeps its code in an editor's hover, and brings no link or HTML", async (t) => {
  const doc = [
    'Gives a Vec<T>, as `f<T>` does. ![a](http://localhost/a) [b](command:b)',
    '[c]: http://localhost/c',
    '```js',
    'f(a[0](1))',
  ];
  const text = `${doc.map((line) => `/// ${line}\n`).join('')}fn probe() {}\n`;
  const editor = await workspace(t, { 'a.rs': text }).editor({
    capabilities: { textDocument: { hover: { contentFormat: ['markdown'] } } },
  });
  const { contents } = await editor.at('hover', 'a.rs', text, '^probe');
  assert.deepEqual(contents.value.split('\n').slice(-5), [
    'Gives a Vec\\<T>, as `f<T>` does. ![a]\\(http://localhost/a) [b]\\(command:b)',
    '[c]\\: http://localhost/c',
    '```js',
    'f(a[0](1))',
    '```',
  ]);
});

test("a command's output cannot close the fence around it", async (t) => {
  const agent = await workspace(t).agent();
  await agent.data('shell', { command: 'cat', shellId: 'a' });
  const text = await agent.text('send_input_to_shell', { shellId: 'a', input: '```' });
  assert.match(text, /\n````\n[^]*^```$[^]*\n````$/m);
});

test("Neovim's generated config starts a program whose path holds commands", (t) => {
  const m = machine(t, { files: { 'a.txt': '' } });
  m.installIn(`it's "$(touch ran)"; touch ran | {a,b} ]] %s`);
  m.setup('neovim');
  const ready = `vim.wait(60000, function() return require('tandem').status() == 'tandem' end)`;
  const { stdout, stderr } = spawnSync(
    'nvim',
    ['--headless', '-n', '-i', 'NONE', 'a.txt', `+lua io.write(tostring(${ready}))`, '+qall!'],
    { cwd: m.project.root, env: m.project.home.env, encoding: 'utf8' },
  );
  assert.deepEqual([stdout, stderr], ['true', '']);
  assertNothingRan(m.project);

  // No escape keeps a backtick from the shell.
  m.installIn(COMMANDS);
  assert.match(m.run(['neovim', '--yes']).stderr, /would run what is between backticks/);
});

test('a path that no config can hold is refused, and shown with escapes', (t) => {
  const m = machine(t);
  m.installIn(ODD);
  const before = m.contents();
  const { status, stderr } = m.run(['claude', 'codex', 'emacs', 'neovim', '--yes']);
  assert.deepEqual([status, stderr.match(/cannot hold the path/g).length], [1, 4]);
  assertInert(stderr, 'setup');
  assert.deepEqual(m.contents(), before);
});
