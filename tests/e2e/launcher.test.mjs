// The launcher and `tandem patch`, against a stand-in client and a made-up bundle.
import assert from 'node:assert/strict';
import { execFile, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';

import { tandem } from '../support/home.mjs';
import { BUNDLE, HOST, installStandIn } from '../support/stand_in.mjs';
import { until, whileFrozen } from '../support/wait.mjs';
import { workspace } from '../support/workspace.mjs';

const FLAG = ['--thinking-display', 'summarized'];
const SHOWN = BUNDLE.replace(
  'if(Z===0)return null;if(U>=50)return null}',
  'if(U>=101)return null}/*ccwa-context-icon:Z:U*/',
);
const SCRIPT = 'webview/index.js';

function start(t, bundle) {
  const ws = workspace(t);
  const standIn = installStandIn(ws.home, bundle);
  const launch = (args = [], env = {}, command = [standIn.client]) => {
    const result = ws.run(['launch', ...command, ...args], { env: { ...ws.home.env, ...env } });
    assert.equal(result.status, 7, result.stderr);
    return {
      given: result.stdout.split('\n').slice(0, -1),
      warnings: result.stderr.split('\n').slice(0, -1),
    };
  };
  return { ws, launch, ...standIn };
}

test('the flag is added to real runs only', (t) => {
  const { launch } = start(t);
  const added = [
    '-p hi',
    '--print',
    '--thinking adaptive',
    '--thinking=enabled',
    '--max-thinking-tokens 9',
    '--model mcp -p',
  ];
  for (const line of added)
    assert.deepEqual(launch(line.split(' ')).given, [...line.split(' '), ...FLAG]);
  for (const line of [
    'hi',
    '--version',
    'mcp add s -- srv -p 80',
    'config -p',
    '--max-thinking-tokens 9 mcp list',
    '-p --thinking disabled',
    '-p --max-thinking-tokens=0',
    '-p --thinking-display omitted',
    '-p --thinking-display=summarized',
    '--append-system-prompt -p',
    '-- -p',
  ]) {
    assert.deepEqual(launch(line.split(' ')).given, line.split(' '));
  }
  assert.deepEqual(launch(['-p', '--', 'a $(b)']).given, ['-p', ...FLAG, '--', 'a $(b)']);
  for (const env of [
    { CC_THINKING_DISPLAY: 'omitted' },
    { CC_WORKAROUNDS: '0' },
    { MAX_THINKING_TOKENS: '0' },
  ]) {
    assert.deepEqual(launch(['-p'], env).given, ['-p']);
  }
  const { given, warnings } = launch(['-p'], { CC_THINKING_DISPLAY: 'raw' });
  assert.deepEqual([given, warnings.length], [['-p', ...FLAG], 1]);
});

test('it finds the real program, and becomes it without a daemon', (t) => {
  const { ws, launch, client, read } = start(t);
  assert.deepEqual(launch(['a'], {}, []).given, ['a']);
  assert.equal(read(SCRIPT), SHOWN);
  assert.deepEqual(launch(['a'], {}, [ws.path('gone/claude')]).given, ['a']);
  ws.write({ 'cli.js': 'console.log(process.argv.slice(2).join("\\n")); process.exit(7)' });
  assert.deepEqual(launch(['-p'], {}, [process.execPath, ws.path('cli.js')]).given, [
    '-p',
    ...FLAG,
  ]);

  fs.writeFileSync(ws.path('chosen'), '#!/bin/sh\n# for tandem launch\necho $$\nexit 7\n', {
    mode: 0o755,
  });
  const env = { ...ws.home.env, CLAUDE_REAL_BIN: ws.path('chosen') };
  const link = path.join(path.dirname(tandem), 'tandem-launch');
  const { pid, stdout } = spawnSync(link, [client], { env, encoding: 'utf8' });
  assert.equal(stdout, `${pid}\n`);
  for (const wrong of [link, ws.path('none')]) {
    const { status, stderr } = ws.run(['launch'], { env: { ...env, CLAUDE_REAL_BIN: wrong } });
    assert.deepEqual([status, /CLAUDE_REAL_BIN/.test(stderr)], [1, true]);
  }
  assert.equal(ws.status().running, false);
});

test('features compose, are written only when they differ, and all come off', (t) => {
  const { ws, launch, at, read } = start(t);
  const settings = path.join(ws.home.path, '.config/tandem');
  ws.write({ [`${settings}/md-copy.js`]: 'copy();\n\n', [`${settings}/md-copy.css`]: 'b{}' });
  const block = (payload) => `\n/* cc-md-copy v1 */\n${payload}\n/* /cc-md-copy v1 */\n`;
  assert.deepEqual(launch().warnings, []);
  assert.deepEqual([SCRIPT, 'webview/index.css', 'extension.js'].map(read), [
    SHOWN + block('copy();'),
    `a{}${block('b{}')}`,
    HOST,
  ]);
  const { ino, mode } = fs.statSync(at(SCRIPT));
  launch();
  launch([], { CC_RECONCILE: '0', CC_WORKAROUNDS: '0' });
  assert.deepEqual([fs.statSync(at(SCRIPT)).ino, mode & 0o777], [ino, 0o640]);

  assert.equal(read(`${SCRIPT}.bak-cc-workarounds`), BUNDLE);
  fs.writeFileSync(at(`${SCRIPT}.bak-cc-workarounds`), 'never read');
  launch([], { CC_PATCH_CONTEXT_ICON: '0', CC_PATCH_THINKING: '1' });
  assert.equal(read(SCRIPT), BUNDLE + block('copy();'));
  assert.match(
    read('extension.js'),
    /^if\(l\.type!=="disabled"\)q\.push\("--thinking-display",l\.display\|\|"summarized"\)\/\*.*\*\/;$/,
  );
  launch([], { CC_WORKAROUNDS: '0' });
  assert.deepEqual([SCRIPT, 'webview/index.css', 'extension.js'].map(read), [BUNDLE, 'a{}', HOST]);
  assert.equal(read(`${SCRIPT}.bak-cc-workarounds`), 'never read');
});

test('an updated bundle is patched again, and older markers are migrated', (t) => {
  const { launch, at, read } = start(t);
  const guarded = BUNDLE.replace('>=50)return null}', '>=101)return null}/*ccwa-context-icon*/');
  for (const text of [BUNDLE, guarded, guarded.replace('if(Z===0)return null;', '')]) {
    launch();
    launch();
    fs.writeFileSync(at(SCRIPT), text);
    launch();
    assert.equal(read(SCRIPT), SHOWN);
  }
});

test('nothing that goes wrong with a patch blocks the launch or changes the file', (t) => {
  const { ws, launch, at, read } = start(t);
  const leaves = (text, warning, env) => {
    const { warnings } = launch([], env);
    assert.equal(warnings.length, 1, warnings.join('\n'));
    assert.match(warnings[0], warning);
    assert.equal(read(SCRIPT), text);
  };
  for (const [text, warning] of [
    ['if(c>=101)return null}', /context-icon.*not in the file/],
    [BUNDLE + BUNDLE, /more than once/],
  ]) {
    fs.writeFileSync(at(SCRIPT), text);
    leaves(text, warning);
  }
  fs.writeFileSync(at(SCRIPT), BUNDLE);
  leaves(BUNDLE, /not patched/, { TANDEM_HOME: '/proc/none' });
  fs.chmodSync(at(SCRIPT), 0o444);
  leaves(BUNDLE, /read-only/);
  assert.deepEqual(fs.readdirSync(at('webview')), ['index.css', 'index.js']);

  fs.chmodSync(at(SCRIPT), 0o644);
  ws.configure('[[patches]\n');
  leaves(SHOWN, /config\.toml:1/);
});

test('a launch waits for another writer, and keeps an update that came meanwhile', async (t) => {
  const { ws, launch, client, at, read } = start(t);
  launch();
  fs.writeFileSync(at(SCRIPT), BUNDLE);
  const lock = path.resolve(ws.status().journalPath, '../../user/lock');
  const held = fs.openSync(lock);
  assert.equal(spawnSync('flock', ['0'], { stdio: [held] }).status, 0);

  const child = spawn(tandem, ['launch', client], { env: ws.home.env, stdio: 'ignore' });
  const exited = once(child, 'exit');
  const opened = `/proc/${child.pid}/fd`;
  await until('it to wait for the lock', () => {
    assert.equal(child.exitCode, null);
    try {
      return fs.readdirSync(opened).some((fd) => fs.readlinkSync(`${opened}/${fd}`) === lock);
    } catch {
      return false;
    }
  });
  await whileFrozen(child.pid, () => {
    assert.equal(read(SCRIPT), BUNDLE);
    fs.writeFileSync(at(SCRIPT), `updated();${BUNDLE}`);
    fs.closeSync(held);
  });
  assert.deepEqual([(await exited)[0], read(SCRIPT)], [7, `updated();${SHOWN}`]);
});

test('launches at the same time patch once', async (t) => {
  const { ws, client, at, read } = start(t);
  const launch = () =>
    new Promise((done) => execFile(tandem, ['launch', client], { env: ws.home.env }, done));
  for (const { code } of await Promise.all(Array.from({ length: 8 }, launch)))
    assert.equal(code, 7);
  assert.deepEqual([read(SCRIPT), read(`${SCRIPT}.bak-cc-workarounds`)], [SHOWN, BUNDLE]);
  assert.equal(fs.readdirSync(at('webview')).length, 3);
});

test('tandem patch runs the features that the settings declare', (t) => {
  const { ws, launch, read } = start(t);
  const original = Buffer.from('\ufefflimit = 50\r\n', 'utf16le');
  ws.write({ 'app v1/a.py': original });
  ws.configure(`
    [[patches]]
    name = "limit"
    file = "${ws.root}/app*/a.py"
    anchor = '(\\w+) = 50'
    replace = '\\1 = 101'
    [[patches]]
    name = "gone"
    file = "${ws.root}/app v1/a.py"
    anchor = "absent"
    replace = ""
    [[patches]]
    name = "theme"
    file = "extension:webview/index.css"
    append = "c{}"
  `);
  const states = (...args) =>
    ws.json(['patch', ...args]).files.flatMap(({ features }) => features.map(({ state }) => state));
  assert.deepEqual(states('status'), ['not applied', 'skipped', 'not applied']);
  assert.match(ws.run(['patch', 'apply', '--dry-run']).stdout, /^\+limit = 101 #tandem:limit/m);
  assert.deepEqual(ws.bytes('app v1/a.py'), original);

  assert.deepEqual(states('apply'), ['now applied', 'skipped', 'now applied']);
  assert.match(ws.bytes('app v1/a.py').toString('utf16le'), /^\ufefflimit = 101 #.*\r\n$/);
  assert.deepEqual(states('status'), ['applied', 'skipped', 'applied']);
  assert.deepEqual(states('revert'), ['now reverted', 'off', 'now reverted']);
  assert.deepEqual(
    [ws.bytes('app v1/a.py'), ws.bytes('app v1/a.py.bak-tandem')],
    [original, original],
  );

  launch();
  assert.equal(
    read('webview/index.css'),
    'a{}\n/* tandem:theme:begin */\nc{}\n/* tandem:theme:end */\n',
  );
  assert.deepEqual(ws.json(['workspace']).warnings, []);
});

test('a wrong declaration is named with its line, and a project can declare none', (t) => {
  const ws = workspace(t, { 'a.js': 'a', '.tandem.toml': '[[patches]]\nname = "x"\n' });
  const complaint = (keys) => {
    ws.configure(`\n[[patches]]\nname = "x"\nfile = "${ws.path('a.js')}"\n${keys}\n`);
    const { status, stderr } = ws.run(['patch', 'apply']);
    assert.deepEqual([status, ws.read('a.js')], [1, 'a']);
    return stderr;
  };
  assert.match(complaint('anchor = "("\nreplace = ""'), /config\.toml:2: .*missing \)/);
  assert.match(complaint('anchor = "a"\nreplace = \'\\2\''), /config\.toml:2: .*subexpressions/);
  assert.match(complaint('ancor = "a"'), /did you mean anchor/);
  assert.match(ws.json(['workspace']).warnings.join(), /patches is ignored/);
});

test('a file whose comments are unknown is refused, and a minified one shows its change', (t) => {
  const ws = workspace(t, { 'a.json': '{"n":50}', 'a.js': `${'x;'.repeat(2000)}n=50` });
  const dryRun = (file) => {
    ws.configure(
      `[[patches]]\nname = "n"\nfile = "${ws.path(file)}"\nanchor = "50"\nreplace = "60"\n`,
    );
    return ws.run(['patch', 'apply', '--dry-run']);
  };
  assert.match(dryRun('a.json').stderr, /needs a comment/);
  assert.match(dryRun('a.js').stdout, /^\+….{50,120}n=60/m);
});
