// How soon an agent has its tools, and what each further agent costs.
import fs from 'node:fs';
import path from 'node:path';

import { tandem } from '../support/home.mjs';
import { LineClient } from '../support/line_client.mjs';
import { until } from '../support/wait.mjs';
import { corpus } from './corpora.mjs';
import { duration, median, megabytes, memoryOf, timed } from './measure.mjs';
import { installedFromNpm } from './install.mjs';

const RIVAL = ['@modelcontextprotocol/server-filesystem', '2026.8.31'];
const RUNS = 15;
const CLIENTS = 20;

/** Its own memory, and its share of the pages that other processes map too. */
function shareOf(pid) {
  const totals = fs.readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8');
  return Number(/^Pss:\s*(\d+)/m.exec(totals)[1]) * 1024;
}

async function start(home, command, args) {
  const client = new LineClient(command, args, { env: home.env });
  await client.ask('initialize', {
    protocolVersion: '2025-11-25',
    capabilities: {},
    clientInfo: { name: 'bench', version: '1' },
  });
  client.notify('notifications/initialized');
  const { tools } = await client.ask('tools/list');
  if (tools.length === 0) throw new Error(`${command} lists no tools`);
  return client;
}

async function timeStart(home, command, args) {
  const { seconds, value: client } = await timed(() => start(home, command, args));
  // So that the daemon has started before it is stopped.
  await client.ask('ping');
  await client.kill();
  return seconds;
}

async function measureSpawn(home, report) {
  const { root, version } = corpus('linux');
  const rival = [path.join(installedFromNpm(...RIVAL), 'dist/index.js'), root];
  const times = [[], []];
  for (let run = 0; run < RUNS; ++run) {
    times[0].push(await timeStart(home, process.execPath, rival));
    // A home of its own each time, so there is neither a daemon nor an index.
    const cold = { ...home.env, TANDEM_HOME: path.join(home.base, `cold-${run}`) };
    times[1].push(await timeStart({ env: cold }, tandem, ['--root', root, 'mcp']));
    home.json(['--root', root, 'daemon', 'stop'], { env: cold });
  }
  const [theirs, ours] = times.map(median);
  report.figure('server-filesystem', `${duration(theirs)} (${RIVAL[1]})`);
  report.figure('tandem', `${duration(ours)} on Linux ${version}, with no daemon and no index`);
  report.target(`10 times faster (${(theirs / ours).toFixed(0)})`, theirs >= 10 * ours);
}

async function measureFurtherClients(home, report) {
  const { root } = corpus('django');
  home.json(['--root', root, 'index']);
  const status = () => home.json(['--root', root, 'daemon', 'status']);
  const clients = [];
  const add = async () => {
    clients.push(await start(home, tandem, ['--root', root, 'mcp']));
    await clients.at(-1).ask('tools/call', { name: 'symbols', arguments: { query: 'QuerySet' } });
  };
  try {
    await add();
    const before = memoryOf(status().pid, 'VmRSS');
    for (let i = 0; i < CLIENTS; ++i) await add();
    await until('the clients', () => status().clients === clients.length);
    const inDaemon = Math.max(0, memoryOf(status().pid, 'VmRSS') - before) / CLIENTS;
    const pids = clients.map(({ child }) => child.pid);
    const share = median(pids.map(shareOf));
    const resident = median(pids.map((pid) => memoryOf(pid, 'VmRSS')));
    report.figure(
      'a further client',
      `${megabytes(share)} (${megabytes(resident)} resident, counting shared code in full), ` +
        `and ${megabytes(inDaemon)} in the daemon`,
    );
    report.target('under 10 MB', share + inDaemon < 10e6);
  } finally {
    await Promise.all(clients.map((client) => client.kill()));
  }
}

export async function measureStartup(home, report) {
  report.section('From spawn to tools/list');
  await measureSpawn(home, report);
  await measureFurtherClients(home, report);
}
