// What the plugin in clients/neovim does, for any version of Neovim.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { isDeepStrictEqual } from 'node:util';

import { replacing } from './agent.mjs';
import { checkout, tandem } from './home.mjs';
import { until } from './wait.mjs';
import { def, workspace } from './workspace.mjs';

const EDIT = { ...replacing('a.txt', 'one', 'ONE'), description: 'Shout' };
const MODELINE = 'vim: set tabstop=3 :';

const quoted = (value) => `vim.fn.json_decode([==[${JSON.stringify(value)}]==])`;

class User {
  constructor(neovim) {
    this.neovim = neovim;
  }

  get = (expression) => this.neovim.lua(`return ${expression}`);
  run = (command) => this.neovim.lua(`vim.cmd(${quoted(command)})`);
  press = (keys) =>
    this.get(
      `vim.api.nvim_feedkeys(vim.api.nvim_replace_termcodes(${quoted(keys)}, true, false, true), 'tx', false)`,
    );

  /** The text of each window, in all tab pages. */
  windows() {
    return this.get(`vim.tbl_map(function(window)
      return table.concat(vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(window), 0, -1, true), '\\n')
    end, vim.api.nvim_list_wins())`);
  }

  sees(pattern) {
    return until(pattern, async () => (await this.windows()).find((text) => pattern.test(text)));
  }

  seesOnly(...texts) {
    return until(texts, async () => isDeepStrictEqual(await this.windows(), texts));
  }

  isTold(pattern) {
    return until(pattern, async () => (await this.get('told')).some((text) => pattern.test(text)));
  }
}

export function testPlugin(program) {
  /** Runs `body` with a.txt open, and checks that Neovim had nothing to complain of. */
  function check(name, options, body) {
    test(name, async (t) => {
      const ws = workspace(t, { 'a.txt': 'one\ntwo\n', 'b.py': def('f') });
      const user = new User(ws.rawNeovim(program));
      await user.neovim.lua(`
        told = {}
        vim.notify = function(message) table.insert(told, message) end
        vim.o.modeline = true
        vim.opt.runtimepath:append(${quoted(path.join(checkout, 'clients/neovim'))})
        vim.cmd('edit a.txt')
        require('tandem').setup(${quoted({ cmd: [tandem, 'lsp'], ...options })})`);
      if (!options.cmd) {
        await until(
          'the daemon',
          async () => (await user.get('require("tandem").status()')) === 'tandem',
        );
      }
      await body({ ws, user, agent: await ws.agent({ name: 'scribe' }) });
      const messages = await user.get(`vim.fn.execute('messages') .. table.concat(told, '\\n')`);
      assert.doesNotMatch(messages, /deprecated|traceback|Error|\bE\d+:/);
    });
  }

  const agentSees = (agent, file, text) =>
    until(text, async () =>
      (await agent.call('read', { path: file })).content[0].text.includes(text),
    );

  check('agents see what is typed in any file of the project', {}, async ({ ws, user, agent }) => {
    for (const file of ['a.txt', 'b.py', 'new']) {
      await user.run(`hide edit ${file}`);
      await user.press('Otyped<Esc>');
      await agentSees(agent, file, 'typed');
    }
    for (const command of [`edit ${ws.home.path}/notes`, 'edit .git/COMMIT_EDITMSG', 'help']) {
      await user.run(`hide ${command}`);
      assert.equal(await user.get('require("tandem").status()'), '');
    }
  });

  check(
    'an edited file is reloaded, shown or hidden, and stays attached',
    {},
    async ({ user, agent }) => {
      await user.run('hide edit b.py | hide edit a.txt');
      await user.run('2');
      await agent.edit('b.py', 'pass', 'return 1');
      await agent.edit('a.txt', 'one', MODELINE);
      await user.seesOnly(`${MODELINE}\ntwo`);
      assert.deepEqual(await user.get('{ vim.bo.tabstop, vim.bo.modified, vim.fn.line(".") }'), [
        8,
        false,
        2,
      ]);
      assert.deepEqual(await user.get('vim.fn.getbufline("b.py", 2)'), ['    return 1']);
      for (const file of ['a.txt', 'b.py']) {
        await user.get(
          `vim.api.nvim_buf_set_lines(vim.fn.bufnr('${file}'), 0, 0, true, { 'typed' })`,
        );
        await agentSees(agent, file, 'typed');
      }
    },
  );

  check('a renamed buffer leaves nothing behind', {}, async ({ user, agent }) => {
    const isGone = (file, text) =>
      until(
        `${text} to go`,
        async () => !(await agent.text('read', { path: file })).includes(text),
      );
    await user.press('Otyped<Esc>');
    await agentSees(agent, 'a.txt', 'typed');
    await user.run('saveas c.txt');
    await isGone('a.txt', 'typed');
    await user.press('Omore<Esc>');
    await agentSees(agent, 'c.txt', 'more');
    await agent.edit('c.txt', 'two', 'TWO');
    await user.seesOnly('more\ntyped\none\nTWO');
    await user.run('bdelete!');
    await isGone('c.txt', 'more');
  });

  check('a reload keeps other language servers attached', {}, async ({ user, agent }) => {
    const other = await user.get(
      `(vim.lsp.start or vim.lsp.start_client)(${quoted({ name: 'other', cmd: [tandem, 'lsp'] })})`,
    );
    await user.get(`vim.lsp.buf_attach_client(0, ${other})`);
    await until('the handshake', () => user.get(`vim.lsp.get_client_by_id(${other}).initialized`));
    await agent.data('apply_diff', EDIT);
    await user.seesOnly('ONE\ntwo');
    assert.equal(await user.get(`vim.lsp.buf_is_attached(0, ${other})`), true);
  });

  check('unsaved text is never reloaded over', {}, async ({ ws, user, agent }) => {
    // No event is handled meanwhile, so the user types between the edit and the news of it.
    const edit = [tandem, 'call', 'apply_diff', JSON.stringify(EDIT)];
    await user.neovim.lua(`
      os.execute(table.concat(vim.tbl_map(vim.fn.shellescape, ${quoted(edit)}), ' ') .. ' >/dev/null')
      vim.fn.setline(2, 'mine')`);
    await user.isTold(/changed a.txt on disk, under your unsaved text/);
    assert.equal(ws.read('a.txt'), 'ONE\ntwo\n');
    await user.seesOnly('one\nmine');

    await user.run('hide edit b.py');
    await agent.data('apply_diff', { diffs: [{ filePath: 'b.py', delete: true }] });
    await user.isTold(/scribe moved or deleted b.py/);
    await user.sees(/def f/);
  });

  check(
    'a review leaves the cursor alone, and is applied or rejected',
    { review: true },
    async ({ ws, user, agent }) => {
      const refusal = agent.refused('REJECTED', 'apply_diff', {
        ...EDIT,
        description: `\n|q! ${MODELINE}`,
      });
      await user.sees(/scribe wants to edit a.txt[^]*-one\n\+ONE/);
      assert.deepEqual(await user.get('{ vim.fn.expand("%"), require("tandem").status() }'), [
        'a.txt',
        'tandem: 1 to review',
      ]);
      await user.run('only');
      await user.run('Tandem review');
      assert.deepEqual(await user.get('{ vim.bo.tabstop, vim.bo.modifiable }'), [8, false]);
      await user.press('gR');
      await refusal;
      await user.seesOnly('one\ntwo');

      const edit = agent.data('apply_diff', EDIT);
      await user.sees(/\+ONE/);
      await user.run('Tandem compare');
      assert.deepEqual((await user.windows()).slice(2), ['one\ntwo', 'ONE\ntwo']);
      assert.equal(await user.get('vim.wo.diff'), true);
      await user.press('gA');
      await edit;
      await user.seesOnly('ONE\ntwo');

      await user.run('Tandem review off');
      await user.run('Tandem history');
      await user.sees(/Shout/);
      await agent.edit('a.txt', 'two', 'TWO');
      assert.equal(ws.read('a.txt'), 'ONE\nTWO\n');
    },
  );

  check(
    'a path is only text, in a review, a comparison, a reload and the history',
    { review: true },
    async ({ ws, user, agent }) => {
      const file = `|!touch ran #%{1}\`touch ran\`$(touch ran)\n2 \x1b[2J.txt`;
      ws.write({ [file]: 'one\n' });
      await user.get(`vim.fn.bufload(vim.fn.bufadd(${quoted(file)}))`);
      const text = `${MODELINE} \x1b[2J`;
      const edit = agent.data('apply_diff', { ...replacing(file, 'one', text), description: file });
      const [summary, keys] = (await user.sees(/wants to edit/)).split('\n');
      assert.match(summary, /\\n2 \\x1b\[2J\.txt \+1 -1: \|!touch/);
      assert.match(keys, /^# gA applies/);
      await user.run('Tandem compare');
      assert.deepEqual((await user.windows()).slice(2), ['one', text]);
      assert.equal(await user.get('vim.bo.tabstop'), 8);
      await user.press('gA');
      await edit;
      await until('the reload', async () =>
        isDeepStrictEqual(await user.get(`vim.fn.getbufline(vim.fn.bufadd(${quoted(file)}), 1)`), [
          text,
        ]),
      );
      await user.run('Tandem history');
      assert.match(await user.sees(/scribe/), /^1 .*touch ran.*\n# <CR> shows.*$/);
      assert.ok(!fs.existsSync(ws.path('ran')));
    },
  );

  check(
    'of two reviews, one must be chosen, and a withdrawn one closes',
    { review: true, review_commands: true },
    async ({ ws, user, agent }) => {
      const run = agent.data('shell', { command: 'cat a.txt' });
      await user.sees(/gA runs.*\ncat a.txt$/);
      const refusal = agent.refused('REJECTED', 'apply_diff', EDIT);
      await user.sees(/\+ONE/);
      await user.run('Tandem apply');
      await user.isTold(/several are waiting/);
      await user.run('Tandem review');
      await user.run('Tandem apply');
      assert.match((await run).output, /^one/);
      ws.run(['approve'], { input: 'n\n' });
      await refusal;
      await user.seesOnly('one\ntwo');
    },
  );

  check(
    'history lists and shows edits, which can be undone and redone',
    {},
    async ({ user, agent }) => {
      await agent.data('apply_diff', { ...EDIT, description: 'Shout\n2 loud' });
      await agent.edit('b.py', 'pass', 'return');
      await user.run('Tandem history');
      assert.match(
        await user.sees(/scribe/),
        /^2 .*b.py \+1 -1\n1 .*scribe +a.txt \+1 -1: Shout 2 loud\n#/,
      );
      await user.press('j<CR>');
      await user.sees(/-one\n\+ONE/);
      await user.press('q');
      await user.run('Tandem undo 1');
      await user.sees(/^one\ntwo$/);
      await user.run('Tandem redo');
      await user.sees(/^ONE\ntwo$/);
      for (const [words, complaint] of [
        ['undo 99', /99/],
        ['undo x', /takes a transaction's number/],
        ['dance', /use one of apply, attach/],
      ]) {
        await user.run(`Tandem ${words}`);
        await user.isTold(complaint);
      }
    },
  );

  check('an agent has buffers saved', {}, async ({ ws, user, agent }) => {
    await user.press('Otyped<Esc>');
    await agentSees(agent, 'a.txt', 'typed');
    const { warnings } = await agent.envelope('apply_diff', { ...EDIT, save: true });
    assert.deepEqual(warnings, ['Neovim saved a.txt']);
    assert.equal(ws.read('a.txt'), 'typed\nONE\ntwo\n');

    await user.run('hide edit b.py');
    await user.press('O# note<Esc>');
    await user.run('hide edit a.txt');
    await agentSees(agent, 'b.py', 'note');
    const run = await agent.envelope('shell', { command: 'cat b.py', save: true });
    assert.match(run.data.output, /^# note/);
    assert.deepEqual(run.warnings, ['Neovim saved b.py']);
  });

  check("other sources' diagnostics reach agents, and go again", {}, async ({ user, agent }) => {
    await user.get(`vim.fn.setline(1, 'é😀 bad')`);
    const set = (list) =>
      user.get(`vim.diagnostic.set(vim.api.nvim_create_namespace('lint'), 0, ${list})`);
    const listed = () => agent.text('diagnostics', { path: 'a.txt' });
    await set(`{ { lnum = 0, col = 7, message = 'not good', source = 'lint' } }`);
    await until('the diagnostic', async () => /not good/.test(await listed()));
    assert.match(await listed(), /1:5\b/);
    await set('{}');
    await until('it to go', async () => !/not good/.test(await listed()));
  });

  check('a shell is joined in a terminal, whatever its name', {}, async ({ ws, user, agent }) => {
    await user.run('Tandem attach');
    await user.isTold(/no shell is open/);
    const shellId = '-x $(touch made)';
    await agent.data('shell', { command: 'x=7', shellId });
    await until('the shell', async () =>
      (await user.get('vim.fn.getcompletion("Tandem attach ", "cmdline")')).includes(shellId),
    );
    await user.run('Tandem attach');
    await user.sees(/project [#$]/);
    await user.get(`vim.fn.chansend(vim.bo.channel, 'echo $((x * 1111))\\r')`);
    await user.sees(/7777/);
    assert.ok(!fs.existsSync(ws.path('made')));
  });

  check('without companion it is a language server too', { companion: false }, async ({ user }) => {
    await user.run('edit b.py');
    await user.press('Odef (<Esc>');
    await until('a syntax error', () => user.get('#vim.diagnostic.get(0) > 0'));
  });

  check('there is a health check and a help page', {}, async ({ user }) => {
    await user.run('checkhealth tandem');
    await user.sees(/OK:? attached to .*project, whose index is ready/);
    await user.run('help tandem-review');
    await user.sees(/:Tandem apply/);
  });

  check(
    'a missing program and bad options are named',
    { cmd: ['no-such-tandem'] },
    async ({ user }) => {
      await user.isTold(/no-such-tandem was not found/);
      await user.get('require("tandem").setup({ reveiw = true })');
      await user.isTold(/there is no option reveiw/);
      await user.get('require("tandem").setup({ cmd = "tandem lsp" })');
      await user.isTold(/cmd must be a table/);
      await user.run('checkhealth tandem');
      await user.sees(/ERROR:? no-such-tandem was not found/);
    },
  );
}
