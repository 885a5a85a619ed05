// A cold index beside Universal Ctags.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import readline from 'node:readline';

import { tandem } from '../support/home.mjs';
import { median, megabytes, memoryOf, repeat, seeded, timed } from './measure.mjs';

const SAMPLED_FUNCTIONS = 300;

// Names to ask for are drawn from what ctags found, so that tandem does not choose its own questions.
async function readTags(tags) {
  const random = seeded(1);
  const sample = [];
  let count = 0;
  let functions = 0;
  for await (const line of readline.createInterface({ input: fs.createReadStream(tags) })) {
    count += line.startsWith('!_') ? 0 : 1;
    const match = /^(\w+)\t([^\t]+\.(?:c|go|py|ts))\t.*;"\tf(?:\t|$)/.exec(line);
    if (match === null) continue;
    const slot =
      ++functions <= SAMPLED_FUNCTIONS ? functions - 1 : Math.floor(random() * functions);
    if (slot < SAMPLED_FUNCTIONS) sample[slot] = { name: match[1], file: match[2] };
  }
  return { count, sample };
}

async function runCtags(subject, rounds) {
  const tags = path.join(subject.home.base, 'tags');
  const times = await repeat(rounds, () => {
    fs.rmSync(tags, { force: true });
    return subject.timeProgram('ctags-universal', ['-R', '-f', tags]);
  });
  const found = await readTags(tags);
  fs.rmSync(tags);
  return { seconds: median(times), ...found };
}

// From the spawn of the first client, with no daemon and no index, to a complete index.
async function indexCold(subject) {
  subject.forgetIndex();
  let pid;
  let privateBytes = 0;
  const { seconds, value: status } = await timed(async () => {
    pid = subject.start();
    const sample = () => (privateBytes = Math.max(privateBytes, memoryOf(pid, 'RssAnon')));
    const sampler = setInterval(sample, 20);
    const options = { env: subject.home.env, stdio: 'ignore' };
    const [code] = await once(spawn(tandem, ['--root', subject.root, 'index'], options), 'exit');
    clearInterval(sampler);
    return code;
  });
  if (status !== 0) throw new Error('tandem index failed');
  const diskBytes = fs.statSync(path.join(subject.stop(), 'data.mdb')).size;
  return { seconds, privateBytes, diskBytes };
}

// Less than the whole folder, which also holds test data and translations.
function sourceBytes(root) {
  return fs
    .readdirSync(root, { recursive: true })
    .filter((file) => /\.(?:[ch]|go|py|ts)$/.test(file))
    .map((file) => fs.lstatSync(path.join(root, file)))
    .reduce((sum, entry) => sum + (entry.isFile() ? entry.size : 0), 0);
}

/** Leaves a complete index. Returns its seconds, and a sample of the functions that ctags found. */
export async function measureIndexing(subject, report) {
  const isLinux = subject.name === 'linux';
  subject.warmPageCache();
  const ctags = await runCtags(subject, isLinux ? 1 : 5);
  const runs = await repeat(isLinux ? 1 : 5, () => indexCold(subject));
  const seconds = median(runs.map((run) => run.seconds));
  const memory = Math.max(...runs.map((run) => run.privateBytes));
  const disk = Math.max(...runs.map((run) => run.diskBytes));
  const source = sourceBytes(subject.root);
  report.figure('indexed', subject.size());
  report.figure('ctags -R', `${ctags.count} tags`);
  subject.compare(report, 'cold index', seconds, ['ctags', ctags.seconds], { go: 1.5, linux: 1 });
  report.figure('peak private memory', megabytes(memory));
  report.figure('index on disk', `${megabytes(disk)}, for ${megabytes(source)} of source`);

  if (subject.name === 'go') {
    report.target('indexed in under 250 MB of memory', memory < 250e6);
    report.target("an index under half the source's size", disk < source / 2);
  }
  if (isLinux) {
    report.target('indexed in under 1 GB of memory', memory < 1e9);
    report.target('an index under 600 MB', disk < 600e6);
  }
  return { seconds, functions: ctags.sample };
}
