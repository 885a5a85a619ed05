// What a command costs in a warm shell, and what a flood of output does.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

import { Agent } from '../support/agent.mjs';
import {
  duration,
  median,
  megabytes,
  memoryOf,
  percentile,
  timeProgram,
  timed,
} from './measure.mjs';

const ROUNDS = 300;
const LINE = 'x'.repeat(98);
const FLOOD = `yes ${LINE} | head -c 1000000000`;

async function measureTrue(agent, report) {
  const ours = [];
  const spawned = [];
  for (let i = 0; i < ROUNDS; i += 1) {
    ours.push((await timed(() => agent.text('shell', { command: 'true' }))).seconds);
    // Timed by a shell, so that what it costs Node to spawn does not count.
    if (i % 30 !== 0) continue;
    const loop =
      'a=$EPOCHREALTIME; for i in {1..30}; do bash -c true; done; echo $a $EPOCHREALTIME';
    const [from, to] = spawnSync('bash', ['-c', loop], {
      encoding: 'utf8',
      env: { PATH: process.env.PATH },
    }).stdout.split(' ');
    spawned.push((to - from) / 30);
  }
  const ratio = median(ours) / median(spawned);
  report.figure(
    'true',
    `${duration(median(ours))}, ${ratio.toFixed(2)} times bash -c true (${duration(median(spawned))})`,
  );
  report.target('at most twice as long as spawning bash', ratio <= 2);
}

async function measureFlood(home, root, agent, report) {
  const typescript = path.join(home.base, 'typescript');
  const script = await timeProgram('script', ['-qec', FLOOD, typescript], {
    stdio: 'ignore',
    env: home.env,
  });
  fs.rmSync(typescript);

  const other = new Agent(await home.agent(['mcp'], { cwd: root, name: 'other' }));
  const ask = async () => (await timed(() => other.text('symbols', { query: 'f' }))).seconds;
  const idle = [];
  for (let i = 0; i < ROUNDS; i += 1) idle.push(await ask());

  const { pid } = home.json(['--root', root, 'daemon', 'status']);
  const before = memoryOf(pid, 'VmRSS');
  fs.writeFileSync(`/proc/${pid}/clear_refs`, '5');
  const run = () =>
    agent.client.callTool(
      { name: 'shell', arguments: { command: FLOOD, timeoutMs: 600_000 } },
      undefined,
      { timeout: 600_000 },
    );
  const { seconds, value } = await timed(run);
  if (!value.content[0].text.includes('exit 0')) throw new Error(value.content[0].text);
  const added = memoryOf(pid, 'VmHWM') - before;
  report.figure(
    '1 GB of output',
    `${duration(seconds)}, against ${duration(script)} under script; ${megabytes(added)} more memory`,
  );
  report.target('at least half as fast as under script', seconds <= 2 * script);
  report.target('under 20 MB more memory', added < 20e6);

  await agent.text('shell', { command: `yes ${LINE}`, background: true });
  const busy = [];
  for (let i = 0; i < 10 * ROUNDS; i += 1) busy.push(await ask());
  await agent.text('shell_close', { shellId: 'shell-1' });
  const show = (times) => `${duration(median(times))}; ${duration(percentile(times, 0.95))}`;
  report.figure(
    "another client's query",
    `${show(busy)} in a flood, ${show(idle)} without (median; 95%)`,
  );
  report.target('the median is within 5 times its idle figure', median(busy) <= 5 * median(idle));
}

export async function measureShells(home, report) {
  report.section('Shells');
  const root = path.join(home.base, 'project');
  fs.mkdirSync(root);
  fs.writeFileSync(path.join(root, 'a.py'), 'def f():\n    pass\n');
  const agent = new Agent(await home.agent(['mcp'], { cwd: root }));
  await measureTrue(agent, report);
  await measureFlood(home, root, agent, report);
}
