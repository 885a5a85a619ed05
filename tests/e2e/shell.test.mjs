// Commands, their status and their output, in each kind of shell.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import fs from 'node:fs';
import { test } from 'node:test';

import { tandem } from '../support/home.mjs';
import { until, untilExited } from '../support/wait.mjs';
import { def, repository, workspace } from '../support/workspace.mjs';

/** An agent, and a function that runs a command and returns its status and output. */
async function start(t, program, files) {
  const ws = workspace(t, files);
  if (program) ws.configure(`[shell]\nprogram = "${program}"\n`);
  const agent = await ws.agent();
  const run = async (command, args) => {
    const { status, exitCode, output } = await agent.data('shell', { command, ...args });
    return [status === 'exited' ? exitCode : status, output.trimEnd()];
  };
  return { ws, agent, run };
}

for (const program of ['bash', 'zsh', 'dash']) {
  test(`${program}: the folder, variables, functions and last status persist`, async (t) => {
    const { agent, run } = await start(t, program, { 'a b/c.txt': '' });
    assert.deepEqual(await run('cd "a b"; n=5; twice() { echo "$1$1"; }; (exit 7)'), [7, '']);
    assert.deepEqual(await run('echo $?; twice $n; ls'), [0, '7\n55\nc.txt']);
    assert.equal((await agent.data('shell', { command: 'true' })).cwd, 'a b');
    assert.equal((await agent.data('shell', { command: 'true', cwd: '.' })).cwd, '.');
  });

  test(`${program}: a command means what it would in a script`, async (t) => {
    const { run } = await start(t, program);
    assert.deepEqual(await run("cat <<'END'\n\t$a `b` !c\nEND"), [0, '\t$a `b` !c']);
    assert.deepEqual(await run(`printf '%s\\n' "a!b" ' !=' | { cat; } # note`), [0, 'a!b\n !=']);
    assert.deepEqual(await run(`printf %s '${'x'.repeat(6000)}' | wc -c`), [0, '6000']);
    const [status, complaint] = await run('echo "open');
    assert.ok(status > 0 && /EOF|unmatched|Unterminated/.test(complaint), complaint);
    assert.deepEqual(await run('printf ok'), [0, 'ok']);
    assert.deepEqual(await run('exec 3>&- 4>&- 9>&-; echo closed'), [0, 'closed']);
  });

  test(`${program}: prompt hooks, signals and interrupts leave the status right`, async (t) => {
    const { agent, run } = await start(t, program);
    await run(
      'PROMPT_COMMAND="echo noise"; PS1=x; precmd() { echo noise; }; precmd_functions=; kept=1',
    );
    assert.deepEqual(await run('(exit 7)'), [7, '']);
    assert.equal((await run("sh -c 'kill -TERM $$'"))[0], 143);
    assert.equal((await run('cat; echo never'))[0], 'waiting-for-input');
    const { exitCode, output } = await agent.data('shell_input', {
      shellId: 'shell-1',
      keys: ['C-c'],
    });
    assert.equal(exitCode, 130);
    assert.doesNotMatch(output, /never/);
    assert.deepEqual(await run('set -e; true'), [0, '']);
    assert.deepEqual(await run('false'), [1, '']);
    assert.deepEqual(await run('echo $kept'), [0, '1']);
  });

  test(`${program}: waiting for input is told from the process, not from words`, async (t) => {
    const { agent, run } = await start(t, program);
    assert.deepEqual(await run('read name; echo "hello $name"'), ['waiting-for-input', '']);
    const answered = await agent.data('shell_input', { shellId: 'shell-1', input: 'you' });
    assert.deepEqual([answered.exitCode, answered.output.trimEnd()], [0, 'you\nhello you']);
    const asking = 'echo "Continue? [y/n]"; sleep 600 | cat';
    assert.equal((await run(asking, { timeoutMs: 500 }))[0], 'running');
  });
}

test('a shell that dies says so, and its id then gives a new one', async (t) => {
  const { agent } = await start(t);
  for (const [command, status] of [
    ['exit 3', 3],
    ['set -e; false; echo never', 1],
    ['kill -9 $$', 137],
  ]) {
    const { data, warnings } = await agent.envelope('shell', {
      command: `v=1; ${command}`,
      shellId: 'w',
    });
    assert.deepEqual([data.status, data.exitCode], ['exited', status]);
    assert.doesNotMatch(data.output, /never/);
    assert.match(warnings.join(), new RegExp(`itself exited with status ${status}.*variables`));
  }
  const refusal = await agent.refused('SHELL_NOT_FOUND', 'shell_input', {
    shellId: 'w',
    input: 'x',
  });
  assert.match(refusal, /exited with status 137/);
  assert.match(
    await agent.text('shell', { command: 'echo "[$v]"', shellId: 'w' }),
    /^\[\]\n.*\n.*new shell/,
  );
});

test('pagers and editors are off', async (t) => {
  const ws = repository(t, { 'a.txt': 'line\n'.repeat(200) });
  Object.assign(ws.home.env, { PAGER: 'less', EDITOR: 'nvim', MINE: 'from the caller' });
  const agent = await ws.agent();
  const run = (command) => agent.data('shell', { command });
  assert.equal((await run('git log -p')).exitCode, 0);
  assert.equal(
    (await run('git -c user.name=T -c user.email=t@example.com commit --allow-empty')).exitCode,
    1,
  );
  assert.match((await run('echo $MINE')).output, /^from the caller/);
});

test('a background job holds up nothing, and its output can be waited for', async (t) => {
  const { ws, agent, run } = await start(t);
  const job = '(until [ -e go ]; do sleep 0.02; done; echo listening; sleep 600) & echo up';
  assert.deepEqual(await run(job), [0, 'up']);
  const waited = agent.data('shell_input', {
    shellId: 'shell-1',
    waitFor: '^listen',
    timeoutMs: 50_000,
  });
  ws.write({ go: '' });
  assert.match((await waited).output, /listening/);
});

test('a command that runs on keeps its shell busy, and closing ends all of it', async (t) => {
  const { ws, agent, run } = await start(t);
  const stubborn = `sh -c 'trap "" TERM HUP; echo $$ >> pids; exec sleep 600'`;
  const command = `(setsid ${stubborn} &); echo partial; ${stubborn} | cat`;
  assert.equal((await run(command, { background: true }))[0], 'running');
  const polled = await agent.data('shell_input', { shellId: 'shell-1', waitFor: 'partial' });
  assert.deepEqual([polled.status, polled.exitCode], ['running', null]);
  assert.match(
    await agent.refused('SHELL_BUSY', 'shell', { command: 'true', shellId: 'shell-1' }),
    /setsid/,
  );
  assert.equal((await agent.data('shell', { command: 'true' })).shellId, 'shell-2');

  const pids = await until(
    'both to start',
    () => fs.existsSync(ws.path('pids')) && /^(\d+)\n(\d+)\n/.exec(ws.read('pids')),
  );
  const { logFile, remaining } = await agent.data('shell_close', { shellId: 'shell-1' });
  for (const pid of pids.slice(1)) assert.ok(!fs.existsSync(`/proc/${pid}`));
  assert.deepEqual(
    remaining.map(({ shellId }) => shellId),
    ['shell-2'],
  );
  assert.match(fs.readFileSync(logFile, 'utf8'), /partial\r\n/);
  assert.match(
    await agent.refused('SHELL_NOT_FOUND', 'shell_close', { shellId: 'shell-1' }),
    /open: shell-2/,
  );
});

for (const end of ['stopDaemon', 'killDaemon']) {
  test(`${end} ends every process of a shell`, async (t) => {
    const { ws, run } = await start(t);
    const [, pid] = await run(
      "nohup setsid sh -c 'echo $$ > pid; exec sleep 600' >/dev/null 2>&1 & until [ -s pid ]; do :; done; cat pid",
    );
    await ws[end]();
    await untilExited(Number(pid));
  });
}

test('the end of a background command is kept for whoever asks', async (t) => {
  const { agent, run } = await start(t);
  await run('echo done; exit_with() { return $1; }; exit_with 4', { background: true });
  await until('it to end', async () => (await agent.data('workspace')).shells[0].status === 'idle');
  const { data, warnings } = await agent.envelope('shell_input', {
    shellId: 'shell-1',
    input: 'hunter2',
  });
  assert.deepEqual([data.exitCode, data.output.trimEnd()], [4, 'done']);
  assert.match(warnings.join(), /nothing was typed/);
  assert.doesNotMatch(fs.readFileSync(data.logFile, 'utf8'), /hunter2/);
});

test('shells outlast a client, and each client has its own', async (t) => {
  const ws = workspace(t);
  const first = await ws.agent({ name: 'one' });
  await first.data('shell', { command: 'mine=1' });
  assert.equal(
    (await (await ws.agent({ name: 'two' })).data('shell', { command: 'true' })).shellId,
    'shell-2',
  );
  await first.client.close();
  const again = await (await ws.agent({ name: 'one' })).data('shell', { command: 'echo $mine' });
  assert.deepEqual([again.shellId, again.output.trimEnd()], ['shell-1', '1']);
});

test('a ninth shell is refused, and an idle one closes', async (t) => {
  const { ws, agent } = await start(t);
  for (let i = 0; i < 8; i += 1) await agent.data('shell', { command: 'true', shellId: `s${i}` });
  assert.match(
    await agent.refused('LIMIT_EXCEEDED', 'shell', { command: 'true', shellId: 'more' }),
    /8 shells.*s0 \(idle\)/,
  );
  await agent.data('shell_close', { shellId: 's0' });
  ws.configure('[shell]\nidleSeconds = 1\n');
  await agent.data('shell', { command: 'true', shellId: 'brief' });
  await until('it to close', async () => (await agent.data('workspace')).shells.length === 7);
  assert.match(
    await agent.text('shell', { command: 'true', shellId: 'brief' }),
    /closed after 1 s idle/,
  );
});

test('output is as a person would see it, with both ends within the budget', async (t) => {
  const { agent, run } = await start(t);
  assert.deepEqual(await run("printf '\\033[32m1%%\\r50%%\\rdone\\033[K\\033[0m\\n'"), [0, 'done']);
  const { data, truncated } = await agent.envelope('shell', {
    command: 'seq 2000000; echo FAILED; false',
  });
  const [, last, omitted, next] = /(\d+)\n\[\.\.\. (\d+) lines.*\n(\d+)\n/
    .exec(data.output)
    .map(Number);
  assert.deepEqual([truncated, data.exitCode, last + omitted + 1], [true, 1, next]);
  assert.match(data.output, /^1\n2\n[^]*\nFAILED\n?$/);
  assert.ok(data.output.length < 8000);

  for (let budget = 150; budget < 180; budget += 1) {
    const { output } = await agent.data('shell', { command: 'seq 1000', budget });
    const [, before, gone, after] = /(\d+)\n\[\.\.\. (\d+) lines.*\n(\d+)\n/
      .exec(output)
      .map(Number);
    assert.equal(before + gone + 1, after, output);
  }

  const silent = await agent.text('shell', { command: 'echo secret', silenceOutput: true });
  assert.equal(silent, `[shell-1: exit 0; output in ${data.logFile}]`);
});

test('binary output, and a cut anywhere in a character, are valid text', async (t) => {
  const { agent, run } = await start(t);
  assert.equal((await run("printf '\\377\\000\\033'; head -c 100000 /bin/sh"))[0], 0);
  for (let budget = 150; budget < 160; budget += 1) {
    const command = `printf '${'x'.repeat(budget % 4)}${'😀'.repeat(3000)}'`;
    const { output } = await agent.data('shell', { command, budget });
    assert.match(output, /^x*(😀)+\n\[\.\.\. .* omitted \.\.\.\]\n(😀)+\n?$/u);
  }
});

test('a long line of input gets through whole', async (t) => {
  const { agent, run } = await start(t);
  await run('head -n 1 | wc -c');
  const { output } = await agent.data('shell_input', {
    shellId: 'shell-1',
    input: 'y'.repeat(9000),
  });
  assert.match(output, /\b9001\n?$/);
});

test('what a command wrote is in the next answer, and unsaved text is warned of', async (t) => {
  const { ws, agent } = await start(t, undefined, { 'a.py': def('saved') });
  await agent.data('shell', { command: `printf '${def('made')}' > b.py` });
  assert.deepEqual(await agent.definitions('made'), ['b.py:1']);
  await (await ws.editor()).type('a.py', def('saved'), def('typed'));
  assert.match(
    await agent.text('shell', { command: 'cat a.py' }),
    /saved[^]*unsaved text of a\.py/,
  );
});

test('bad arguments are refused before anything runs', async (t) => {
  const { agent, run } = await start(t, undefined, { 'a.txt': '', '$(touch x)/a': '' });
  await agent.refused('PATH_OUTSIDE_ROOT', 'shell', { command: 'true', cwd: '..' });
  await agent.refused('INVALID_INPUT', 'shell', { command: 'true', cwd: 'a.txt' });
  await agent.refused('INVALID_INPUT', 'shell', { command: ' ' });
  assert.deepEqual(await run('ls', { cwd: '$(touch x)', shellId: '../$(x)' }), [0, 'a']);
  const input = (args) =>
    agent.refused('INVALID_INPUT', 'shell_input', { shellId: '../$(x)', ...args });
  assert.match(await input({ keys: ['Dwon'] }), /Down/);
  assert.match(await input({ waitFor: '(' }), /missing \)/);
  assert.match(await input({ keys: ['Up', 'Enter'] }), /no command is running/);
});

test('the command waits, prints only the output, and exits with its status', (t) => {
  const ws = workspace(t);
  const { status, stdout, stderr } = ws.run(['shell', 'sleep 0.2; echo out; (exit 42)']);
  assert.deepEqual([status, stdout, stderr], [42, 'out\n', '']);
  assert.deepEqual([ws.run(['shell', 'true']).status, ws.run(['shell', 'true']).stdout], [0, '']);
});

test('after 600 shells, descriptors and children are as they were', async (t) => {
  const { ws, agent } = await start(t);
  const { pid } = ws.status();
  const children = () =>
    fs.readdirSync('/proc').filter((name) => {
      try {
        return (
          fs.readFileSync(`/proc/${name}/stat`, 'utf8').split(') ')[1].split(' ')[1] === `${pid}`
        );
      } catch {
        return false;
      }
    });
  const counts = () => ['fd', 'task'].map((name) => fs.readdirSync(`/proc/${pid}/${name}`).length);
  ws.json(['index']);
  await agent.data('workspace');
  const before = counts();
  for (let i = 0; i < 600; i += 1) {
    const ways = [
      { command: 'true' },
      { command: 'sleep 600', timeoutMs: 0 },
      { command: 'exit 1' },
    ];
    await agent.data('shell', { ...ways[i % 3], shellId: 'cycle' });
    await agent.data('shell_close', { shellId: 'cycle' });
  }
  assert.deepEqual(children(), []);
  await until('the counts to be back', () => counts().every((count, i) => count <= before[i]));
});

test('calls side by side leave the next one in the first shell', async (t) => {
  const { ws, agent, run } = await start(t);
  await run('mine=1');
  await run('until [ -e go ]; do sleep 0.02; done', { background: true });
  assert.match(await agent.text('shell', { command: 'true' }), /shell-1 is busy, so this is a new/);
  ws.write({ go: '' });
  await agent.data('shell_input', { shellId: 'shell-1', timeoutMs: 50_000 });
  await run('true', { shellId: 'shell-2' });
  assert.deepEqual(await run('echo $mine'), [0, '1']);
});

test('the idle shells that other clients have left give way', async (t) => {
  const ws = workspace(t);
  ws.configure('[shell]\nmax = 2\n');
  for (const [name, command] of Object.entries({ a: 'sleep 600 &', b: 'true', c: 'true' })) {
    await (await ws.agent({ name })).data('shell', { command });
  }
  const ids = ws.json(['workspace']).data.shells.map(({ shellId }) => shellId);
  assert.deepEqual(ids, ['shell-1', 'shell-3']);
});

test('neither a key that was read nor strict mode reaches the next command', async (t) => {
  const { agent, run } = await start(t);
  await run('set -euo pipefail; read -n 1 key');
  await agent.data('shell_input', { shellId: 'shell-1', input: 'y', includeNewline: false });
  const input = 'yes $unset_name$key | head -n 1';
  const { exitCode, output } = await agent.data('shell_input', { shellId: 'shell-1', input });
  assert.deepEqual([exitCode, output.trimEnd()], [0, 'y']);
});

test('waitFor passes over the echo of its own input', async (t) => {
  const { agent, run } = await start(t);
  await run('read -p "ready " word; sleep 0.3; echo "$word again"; read word');
  const args = { shellId: 'shell-1', input: 'done', waitFor: 'done|ready', timeoutMs: 50_000 };
  assert.match((await agent.data('shell_input', args)).output, /done again/);
});

test('what a job wrote between two commands is told with the second', async (t) => {
  const { ws, agent, run } = await start(t);
  await run('(until [ -e go ]; do sleep 0.02; done; echo CRASH; : > wrote; sleep 600) &');
  ws.write({ go: '' });
  await until('the job to write', () => fs.existsSync(ws.path('wrote')));
  const { data, warnings } = await agent.envelope('shell', { command: 'echo next' });
  assert.deepEqual(
    [data.output.trimEnd(), warnings],
    ['next', ['before this command, background jobs wrote: CRASH']],
  );
});

test('typing into a shell that has died gives its last output', async (t) => {
  const { agent, run } = await start(t);
  await run('echo FAILED; exit 3', { background: true });
  await until('it to die', async () => (await agent.data('workspace')).shells.length === 0);
  const { exitCode, output } = await agent.data('shell_input', { shellId: 'shell-1', input: 'y' });
  assert.deepEqual([exitCode, output.split('\n')[0]], [3, 'FAILED']);
});

test('the command outlasts a prompt, and is interrupted with its client', async (t) => {
  const ws = workspace(t);
  assert.equal(ws.run(['shell', 'read -t 0.5 line; echo over']).stdout, 'over\n');
  const client = spawn(tandem, ['shell', ': > begun; cat'], { cwd: ws.root, env: ws.home.env });
  await until('it to begin', () => fs.existsSync(ws.path('begun')));
  client.kill('SIGINT');
  await until('it to end', () => ws.json(['workspace']).data.shells[0].status === 'idle');
});
