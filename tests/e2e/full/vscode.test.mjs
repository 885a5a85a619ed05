// The VS Code extension. One editor serves all the steps, as it is slow to start.
// With TANDEM_SCREENSHOT set to a file, this also takes the README's picture.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';

import { replacing } from '../../support/agent.mjs';
import { checkout, tandem } from '../../support/home.mjs';
import { VsCode } from '../../support/vscode.mjs';
import { until } from '../../support/wait.mjs';
import { def, workspace } from '../../support/workspace.mjs';

const UPLOAD = `import time

from storage import Bucket, Timeout


def upload(bucket: Bucket, name, data):
    """Returns the stored file's address."""
    key = bucket.key_for(name)
    bucket.put(key, data)
    return bucket.address(key)


def upload_all(bucket: Bucket, files):
    for name, data in files.items():
        yield upload(bucket, name, data)
`;
const PUT = '    bucket.put(key, data)\n';
const RETRIED_PUT = `    for attempt in range(3):
        try:
            bucket.put(key, data)
            break
        except Timeout:
            if attempt == 2:
                raise
            time.sleep(2**attempt)
`;
const LINK = '[press](command:tandem.toggleEdits)';

const STATUS = '.statusbar-item';
const ROW = '.sidebar .monaco-list-row';
const DIALOG = '.monaco-dialog-box';
const TOAST = '.notification-toast';
const LINE = '.editor-instance .view-line';

test('the extension has the version of the program', (t) => {
  const manifest = fs.readFileSync(path.join(checkout, 'clients/vscode/package.json'));
  assert.ok(workspace(t).run(['--version']).stdout.includes(JSON.parse(manifest).version));
});

test('VS Code', async (t) => {
  const code = new VsCode();
  t.after(() => code.stop());
  const project = workspace(t).at("it's $HOME/photos");
  project.write({
    'upload.py': UPLOAD,
    'a.py': def('alpha'),
    'b.py': def('beta'),
    'notes.py': def('first'),
    'style.css': 'a { color: red; }\n',
    'planted.sh': '#!/bin/sh\ntouch "$0.ran"\n',
    '.vscode/settings.json': JSON.stringify({
      'tandem.path': project.path('planted.sh'),
      'tandem.autoApprove.edits': true,
      'tandem.autoApprove.commands': true,
    }),
  });
  fs.chmodSync(project.path('planted.sh'), 0o755);
  await code.start(project, { 'tandem.path': 'tandem-absent' });
  const agent = await project.agent();
  const editors = async () => (await agent.data('workspace')).editors;
  const problems = async (file) => (await agent.data('diagnostics', { path: file })).diagnostics;

  let failed = false;
  /** Each step starts where the last one ended, so after a failure the rest would only time out. */
  const step = (name, body) =>
    t.test(name, async () => {
      assert.ok(!failed, 'an earlier step failed');
      failed = true;
      await body();
      failed = false;
    });

  await step('says that the program is missing, and does not run the workspace’s', async () => {
    await code.sees(TOAST, /"tandem-absent" was not found.*tandem\.path/);
    await code.sees(STATUS, 'tandem: failed');
    assert.ok(!fs.existsSync(project.path('planted.sh.ran')));
    await code.dismissNotification();
  });

  await step('connects once it is named, and the workspace cannot auto-approve', async () => {
    code.configure({ 'tandem.path': tandem });
    await code.sees(STATUS, /tandem: ready\s*$/);
    assert.equal((await editors()).length, 1);
    await code.choose('Show history and shells');
  });

  await step('shows an edit as a diff, and Apply lands it', async () => {
    const edit = agent.data('apply_diff', {
      ...replacing('upload.py', PUT, RETRIED_PUT),
      description: 'Retry an upload that times out',
    });
    await code.sees('.tab.active', 'Review 1: upload.py');
    await code.sees('.monaco-diff-editor .modified .view-line', /except\sTimeout/);
    await code.sees('.monaco-diff-editor .line-insert');
    await code.sees(STATUS, '1 to review');
    await code.sees(ROW, 'Retry an upload');
    if (process.env.TANDEM_SCREENSHOT) await code.screenshot(process.env.TANDEM_SCREENSHOT);
    assert.equal(project.read('upload.py'), UPLOAD);
    await code.answer('Apply');
    await edit;
    assert.equal(project.read('upload.py'), UPLOAD.replace(PUT, RETRIED_PUT));
  });

  await step('Info shows the reason as text, and Reject changes nothing', async () => {
    const edit = { ...replacing('a.py', 'alpha', 'omega'), description: LINK };
    const refusal = agent.refused('REJECTED', 'apply_diff', edit);
    await code.click('.editor-actions .action-label', 'Info');
    await code.sees(DIALOG, `Reason: ${LINK}`);
    assert.equal(
      await code.page.locator(`${DIALOG} a[href^=command], ${DIALOG} a[data-href]`).count(),
      0,
    );
    await code.page.keyboard.press('Escape');
    await code.answer('Reject');
    await refusal;
    assert.equal(project.read('a.py'), def('alpha'));
  });

  await step('shows a transaction’s diff, undoes it and redoes it', async () => {
    await code.click(ROW, '#1 Retry an upload');
    await code.sees(LINE, /^\+\s+except\sTimeout/);
    for (const [button, text] of [
      ['Undo Edit', UPLOAD],
      ['Redo Edit', UPLOAD.replace(PUT, RETRIED_PUT)],
    ]) {
      await code.find(ROW, '#1 Retry an upload').hover();
      await code.find(ROW, '#1 Retry an upload').getByLabel(button).click();
      await code.answer('Apply');
      await until(button, () => project.read('upload.py') === text);
    }
  });

  await step('shows an edit of several files in one tab', async () => {
    const edit = agent.data('apply_diff', {
      diffs: [
        { filePath: 'a.py', search: 'alpha', replace: 'one' },
        { filePath: 'b.py', search: 'beta', replace: 'two' },
      ],
    });
    await code.sees('.multiDiffEditor .view-line', /def\sone/);
    await code.sees('.multiDiffEditor .view-line', /def\stwo/);
    await code.answer('Apply');
    await edit;
    assert.deepEqual([project.read('a.py'), project.read('b.py')], [def('one'), def('two')]);
  });

  await step('queues questions, and closes one that is withdrawn', async () => {
    const cancel = new AbortController();
    const call = { name: 'apply_diff', arguments: replacing('a.py', 'one', 'never') };
    const withdrawn = assert.rejects(
      agent.client.callTool(call, undefined, { signal: cancel.signal }),
    );
    await code.sees('.tab.active', /Review \d+: a\.py/);
    const second = agent.edit('b.py', 'two', 'next');
    await code.sees(STATUS, '2 to review');
    await code.sees('.tab.active', /Review \d+: a\.py/);
    cancel.abort();
    await withdrawn;
    await code.seesNo('.tab', /Review \d+: a\.py/);
    await code.sees('.tab.active', /Review \d+: b\.py/);
    await code.answer('Apply');
    await second;
    assert.deepEqual([project.read('a.py'), project.read('b.py')], [def('one'), def('next')]);
  });

  await step('gives unsaved text to the agent, and saves on request', async () => {
    await code.append('notes.py', 'def typed(): pass');
    await until('the typed text', async () => (await agent.definitions('typed')).length === 1);
    assert.equal(project.read('notes.py'), def('first'));
    const edit = agent.data('apply_diff', { ...replacing('notes.py', 'first', 'top'), save: true });
    await code.answer('Apply');
    await edit;
    assert.equal(project.read('notes.py'), `${def('top')}def typed(): pass`);
  });

  await step('hands in the editor’s diagnostics', async () => {
    await code.append('style.css', 'b { colour: red; }');
    const [problem] = await until('a diagnostic', async () => {
      const found = await problems('style.css');
      return found.length > 0 && found;
    });
    assert.deepEqual([problem.line, problem.message], [2, "Unknown property: 'colour'"]);
    await code.append('style.css', ' i { wide: 0; }');
    await until('the new text’s list', async () => (await problems('style.css')).length === 2);
  });

  await step('asks about a command, and joins its shell on a click', async () => {
    const refusal = agent.refused('REJECTED', 'shell', {
      command: `${'true; '.repeat(40)}touch refused`,
    });
    // Its end is wrapped onto a line of its own, not scrolled out of sight.
    await code.sees(LINE, /^.{0,120}refused$/);
    await code.answer('Reject');
    await refusal;
    assert.ok(!fs.existsSync(project.path('refused')));

    const run = agent.data('shell', { command: 'mark=shared' });
    await code.answer('Apply');
    const { shellId } = await run;
    await code.sees(ROW, shellId);
    assert.equal(await code.page.locator('.xterm').count(), 0);
    await code.click(ROW, shellId);
    await code.sees('.xterm-rows', 'photos');
    const echo = agent.data('shell', { command: 'echo $((6 * 7))nd', shellId });
    await code.answer('Apply');
    await echo;
    await code.sees('.xterm-rows', '42nd');
    await code.click('.xterm-screen');
    await code.page.keyboard.type('touch $mark\n');
    await until('the typed command', () => fs.existsSync(project.path('shared')));
  });

  await step(
    'auto-approves edits after a confirmation, and still asks about commands',
    async () => {
      await code.choose('Auto-approve edits');
      await code.click(`${DIALOG} .monaco-button`, 'Cancel');
      await code.choose(/Auto-approve edits\s*off/);
      await code.click(`${DIALOG} .monaco-button`, 'Turn On');
      await code.sees(STATUS, '(auto-approves edits)');
      await agent.edit('a.py', 'one', 'unasked');
      assert.equal(project.read('a.py'), def('unasked'));
      const refusal = agent.refused('REJECTED', 'shell', { command: 'true' });
      await code.answer('Reject');
      await refusal;
    },
  );

  await step('auto-approves commands, and opens shells by itself if told to', async () => {
    const settings = { 'tandem.autoApprove.commands': true, 'tandem.openShells': true };
    code.configure({ 'tandem.path': tandem, ...settings });
    await code.sees(STATUS, '(auto-approves commands)');
    const other = await project.agent({ name: 'other' });
    await other.data('shell', { command: 'echo $((7 * 7))th; cat', interactive: true });
    await code.sees('.xterm-rows', '49th');
  });

  await step('keeps a link in an error as text', async () => {
    const edit = agent.data('apply_diff', {
      ...replacing(`${LINK}.txt`, '', 'new\n'),
      description: 'Plant',
    });
    await code.answer('Apply');
    await edit;
    project.write({ [`${LINK}.txt`]: 'changed since\n' });
    await code.find(ROW, /#\d+ Plant/).hover();
    await code
      .find(ROW, /#\d+ Plant/)
      .getByLabel('Undo Edit')
      .click();
    await code.sees(TOAST, '(command:tandem.toggleEdits)');
    assert.equal(await code.page.locator('.notification-list-item-message a').count(), 0);
    await code.dismissNotification();
  });

  await step('shows names with line breaks, icons and commands as they are written', async () => {
    const file = '$(zap) `touch ran`\nAgent: you.txt';
    const edit = { ...replacing(file, '', 'new\n'), description: '$(zap)\nFile: none' };
    const refusal = agent.refused('REJECTED', 'apply_diff', edit);
    await code.sees('.tab.active', '$(zap) `touch ran`');
    await code.sees(ROW, '$(zap)');
    await code.click('.editor-actions .action-label', 'Info');
    await code.sees(DIALOG, 'Reason: $(zap)');
    const detail = await code.page.locator(`${DIALOG} .dialog-message-detail`).innerText();
    assert.deepEqual(detail.match(/^\w+:/gm), ['Agent:', 'Reason:', 'File:']);
    await code.page.keyboard.press('Escape');
    await code.answer('Reject');
    await refusal;

    await agent.data('shell', { command: 'true', shellId: '${env:HOME}' });
    await code.sees(TOAST, 'in ${env:HOME} for a variable');
    await code.dismissNotification();
    const shellId = '-$(zap)';
    await agent.data('shell', { command: 'echo $((8 * 8))th; cat', shellId, interactive: true });
    await code.sees('.xterm-rows', '64th');
    await code.sees('.terminal-tabs-entry', /-\$.?\(zap\)/);
    assert.ok(!fs.existsSync(project.path('ran')));
  });

  await step('closes a question when the daemon dies, and has the next one ask too', async () => {
    const lost = agent.call('apply_diff', replacing('a.py', 'unasked', 'lost'));
    await code.sees('.tab.active', /Review \d+/);
    await project.killDaemon();
    await code.seesNo('.tab', /Review \d+/);
    assert.ok((await lost).isError);
    const refusal = agent.refused('REJECTED', 'apply_diff', replacing('a.py', 'unasked', 'again'));
    await code.answer('Reject');
    await refusal;
  });

  await step('turns off, closing what is pending, and on again', async () => {
    const edit = agent.refused('REJECTED', 'apply_diff', replacing('a.py', 'unasked', 'late'));
    await code.sees('.tab.active', /Review \d+/);
    await code.choose('Turn off');
    await code.sees(STATUS, 'tandem: off');
    await code.seesNo('.tab', /Review \d+/);
    await until('the editor to leave', async () => (await editors()).length === 0);
    project.run(['approve', '--no']);
    await edit;
    await code.choose('Turn on');
    await code.sees(STATUS, 'tandem: ready');
  });

  await step('as a full language server, does not hand tandem’s diagnostics back', async () => {
    const wire = path.join(project.home.base, 'wire');
    const tap = path.join(project.home.base, 'tap');
    fs.writeFileSync(tap, `#!/bin/bash\nexec '${tandem}' "$@" < <(exec tee '${wire}')\n`, {
      mode: 0o755,
    });
    const sent = () => (fs.existsSync(wire) ? fs.readFileSync(wire, 'utf8') : '');
    code.configure({ 'tandem.path': tap, 'tandem.languageServer': true });
    await until('a new connection', () => sent().includes('"companion":false'));
    await code.append('b.py', 'def broken(:');
    await code.sees('.editor-instance .squiggly-error');
    await code.append('style.css', 'i { later: 1; }');
    await until('a later diagnostic', () => sent().includes("Unknown property: 'later'"));
    assert.doesNotMatch(sent(), /tandem\/publishDiagnostics","params":\{"uri":"[^"]*b\.py/);
  });
});
