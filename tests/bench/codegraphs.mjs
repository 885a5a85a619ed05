// A cold index beside the two npm packages called codegraph.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

import { installed, installedFromConda } from './install.mjs';
import { duration, megabytes, timeProgram } from './measure.mjs';

const PEERS = [
  { name: '@optave/codegraph', version: '3.11.2', command: 'build' },
  { name: '@colbymchenry/codegraph', version: '1.6.1', command: 'init' },
];

const OFFLINE = {
  DO_NOT_TRACK: '1',
  CODEGRAPH_TELEMETRY: '0',
  CODEGRAPH_NO_UPDATE_CHECK: '1',
  CODEGRAPH_NO_DOWNLOAD: '1',
  NO_UPDATE_CHECK: '1',
};

// Version 13 of better-sqlite3 comes compiled, so that no install script has to run.
function install({ name, version }, PATH) {
  const prefix = installed(`${name}-${version}`, 'package-lock.json', (folder) => {
    const manifest = { dependencies: { [name]: version }, overrides: { 'better-sqlite3': '13' } };
    fs.mkdirSync(folder, { recursive: true });
    fs.writeFileSync(path.join(folder, 'package.json'), JSON.stringify(manifest));
    execFileSync('npm', ['install', '--ignore-scripts', '--no-audit', '--no-fund'], {
      cwd: folder,
      env: { ...process.env, PATH },
      stdio: ['ignore', 'ignore', 'inherit'],
    });
  });
  return path.join(prefix, 'node_modules/.bin/codegraph');
}

function bytesIn(folder) {
  const files = fs.readdirSync(folder, { recursive: true });
  return files.reduce((sum, file) => sum + fs.lstatSync(path.join(folder, file)).size, 0);
}

/** `seconds` is what tandem's cold index took. They write into the tree, so each gets a copy. */
export async function measureCodegraphs(subject, { seconds }, report) {
  const PATH = `${installedFromConda('nodejs=24')}:${process.env.PATH}`;
  const times = [];
  for (const [i, peer] of PEERS.entries()) {
    const program = install(peer, PATH);
    const { root } = subject.copy(`peer${i}`);
    const HOME = fs.mkdtempSync(path.join(subject.home.base, 'peer-home-'));
    const env = { HOME, PATH, ...OFFLINE };
    times.push(await timeProgram(program, [peer.command, root], { cwd: root, env }));
    const stored = megabytes(bytesIn(path.join(root, '.codegraph')));
    report.figure(peer.name, `${duration(times[i])}, ${stored} on disk`);
  }
  const faster = ['codegraph', Math.min(...times)];
  subject.compare(report, 'cold index', seconds, faster, { [subject.name]: 1 / 8 });
}
