// A cold index beside Universal Ctags, and warm queries beside ripgrep, on one corpus.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import readline from 'node:readline';

import { tandem } from '../support/home.mjs';
import {
  duration,
  median,
  megabytes,
  memoryOf,
  percentile,
  seeded,
  timeProgram,
  timed,
} from './measure.mjs';

const QUERIES = 300;
const RIPGREP_RUNS = 7;

// Names to ask for are drawn from what ctags found, so that tandem does not choose its own questions.
async function runCtags(home, corpus, rounds) {
  const tags = path.join(home.base, 'tags');
  const times = [];
  for (let round = 0; round < rounds; round++) {
    fs.rmSync(tags, { force: true });
    times.push(
      await timeProgram('ctags-universal', ['-R', '-f', tags], { cwd: corpus.root, env: home.env }),
    );
  }
  const random = seeded(1);
  const names = [];
  let count = 0;
  let functions = 0;
  for await (const line of readline.createInterface({ input: fs.createReadStream(tags) })) {
    count += line.startsWith('!_') ? 0 : 1;
    const name = /^(\w+)\t[^\t]+\.(?:c|go|py|ts)\t.*;"\tf(?:\t|$)/.exec(line)?.[1];
    if (name === undefined) continue;
    const slot = ++functions <= QUERIES ? functions - 1 : Math.floor(random() * functions);
    if (slot < QUERIES) names[slot] = name;
  }
  fs.rmSync(tags);
  return { seconds: median(times), count, names };
}

// From the spawn of the first client, with no daemon and no index, to a complete index.
async function indexCold(home, inRoot) {
  const { indexPath } = home.json([...inRoot, 'daemon', 'stop']);
  fs.rmSync(indexPath, { recursive: true, force: true });
  let pid;
  let privateBytes = 0;
  const { seconds, value: status } = await timed(async () => {
    pid = home.json([...inRoot, 'daemon', 'start']).pid;
    const sampler = setInterval(
      () => (privateBytes = Math.max(privateBytes, memoryOf(pid, 'RssAnon'))),
      20,
    );
    const [code] = await once(
      spawn(tandem, [...inRoot, 'index'], { env: home.env, stdio: 'ignore' }),
      'exit',
    );
    clearInterval(sampler);
    return code;
  });
  if (status !== 0) throw new Error('tandem index failed');
  const diskBytes = fs.statSync(path.join(indexPath, 'data.mdb')).size;
  return { seconds, privateBytes, peakBytes: memoryOf(pid, 'VmHWM'), diskBytes };
}

async function timeQueries(agent, queries) {
  const times = [];
  let found = 0;
  for (const query of queries) {
    const { seconds, value } = await timed(() =>
      agent.callTool({ name: 'symbols', arguments: query }),
    );
    if (value.isError) throw new Error(value.content[0].text);
    found += /^\d+ match/.test(value.content[0].text) ? 1 : 0;
    times.push(seconds);
  }
  return { median: median(times), p95: percentile(times, 0.95), found };
}

export async function measureIndexing(home, corpus, report) {
  const inRoot = ['--root', corpus.root];
  const rounds = corpus.name === 'linux' ? 1 : 3;
  const ripgrep = (name) =>
    timeProgram('rg', ['-nw', '--no-ignore', name, '.'], { cwd: corpus.root, env: home.env });
  // Reads every file, so that all who follow find them in the page cache.
  spawnSync('rg', ['-uuu', '-c', 'warm the cache', '.'], { cwd: corpus.root, stdio: 'ignore' });

  const ctags = await runCtags(home, corpus, rounds);
  const runs = [];
  for (let round = 0; round < rounds; round++) runs.push(await indexCold(home, inRoot));
  const cold = runs.find((run) => run.seconds === median(runs.map(({ seconds }) => seconds)));
  const { files, sourceFiles, symbols, skippedTotal } = home.json([...inRoot, 'index']).data;
  const indexRatio = cold.seconds / ctags.seconds;
  report.figure(
    'indexed',
    `${files} files, ${sourceFiles} parsed, ${skippedTotal} skipped, ${symbols} symbols`,
  );
  report.figure('ctags -R', `${duration(ctags.seconds)}, ${ctags.count} tags`);
  report.figure('cold index', `${duration(cold.seconds)}, ${indexRatio.toFixed(2)} times ctags`);
  report.figure(
    'peak memory',
    `${megabytes(cold.peakBytes)} resident, ${megabytes(cold.privateBytes)} private`,
  );
  report.figure('index on disk', megabytes(cold.diskBytes));

  const greps = [];
  for (const name of ctags.names.slice(0, RIPGREP_RUNS)) greps.push(await ripgrep(name));
  const grep = median(greps);
  const agent = await home.agent([...inRoot, 'mcp']);
  const exact = await timeQueries(
    agent,
    ctags.names.map((query) => ({ query, kind: 'definition' })),
  );
  const uses = await timeQueries(
    agent,
    ctags.names.slice(0, 60).map((query) => ({ query })),
  );
  const fuzzy = await timeQueries(
    agent,
    ctags.names.slice(0, 40).map((name) => ({ query: name.slice(0, -1) || name, fuzzy: true })),
  );
  await agent.close();
  const describe = (times) =>
    `median ${duration(times.median)}, 95th percentile ${duration(times.p95)}; ` +
    `${(grep / times.median).toFixed(0)} times faster than rg`;
  report.figure('rg -nw', duration(grep));
  report.figure(
    'definition through MCP',
    `${describe(exact)}; ${exact.found} of ${ctags.names.length} found`,
  );
  report.figure('definition and uses', describe(uses));
  report.figure('fuzzy', describe(fuzzy));

  home.json([...inRoot, 'daemon', 'stop']);
  const restart = await timeProgram(
    tandem,
    [...inRoot, 'symbols', ctags.names[0], '--kind', 'definition'],
    { env: home.env },
  );
  report.figure('restart to first answer', duration(restart));

  if (corpus.name === 'go') {
    report.target('a cold index within 4 times ctags', indexRatio <= 4);
    report.target('a definition 20 times faster than rg', grep / exact.median >= 20);
  }
  if (corpus.name === 'linux') report.target('indexed in under 1.5 GB', cold.peakBytes < 1.5e9);
}
