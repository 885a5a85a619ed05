// A folder under measurement, and what every benchmark of speed does to one.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';

import { Agent } from '../support/agent.mjs';
import { tandem } from '../support/home.mjs';
import { timeProgram, timed } from './measure.mjs';

export class Subject {
  constructor(home, { name, root }) {
    this.home = home;
    this.name = name;
    this.root = root;
  }

  /** Reads every file, so that all who follow find them in the page cache. */
  warmPageCache() {
    spawnSync('rg', ['-uuu', '-c', 'warm the cache', '.'], { cwd: this.root, stdio: 'ignore' });
  }

  json(...args) {
    return this.home.json(['--root', this.root, ...args]);
  }

  /** Returns the daemon's process id. */
  start() {
    return this.json('daemon', 'start').pid;
  }

  /** Returns the folder of the index. */
  stop() {
    return this.json('daemon', 'stop').indexPath;
  }

  forgetIndex() {
    fs.rmSync(this.stop(), { recursive: true, force: true });
  }

  async agent() {
    return new Agent(await this.home.agent(['--root', this.root, 'mcp']));
  }

  /** Runs a command, which starts the daemon if need be. Returns its seconds and its output. */
  async timeCommand(...args) {
    const { seconds, value } = await timed(() =>
      spawnSync(tandem, ['--root', this.root, ...args, '--json'], { env: this.home.env }),
    );
    if (value.status !== 0) throw new Error(`tandem ${args[0]}: ${value.stdout}${value.stderr}`);
    return { seconds, ...JSON.parse(value.stdout) };
  }

  timeProgram(program, args) {
    return timeProgram(program, args, { cwd: this.root, env: this.home.env });
  }

  timeRipgrep(word) {
    return this.timeProgram('rg', ['-nw', '--no-ignore', word, '.']);
  }

  /** Waits for a complete index, and tells what it holds. */
  size() {
    const { files, sourceFiles, symbols, skippedTotal } = this.json('index').data;
    return `${files} files, ${sourceFiles} parsed, ${skippedTotal} skipped, ${symbols} symbols`;
  }

  /** Reports two times. `targets` has the greatest ratio allowed, by the name of the corpus. */
  compare(report, label, ours, [peer, theirs], targets) {
    report.comparison({ label, code: this.name, ours, peer, theirs, most: targets[this.name] });
  }

  /** A copy in the temporary home, which may be written to. */
  copy(name, folder = name) {
    const root = `${this.home.base}/${folder}`;
    fs.cpSync(this.root, root, { recursive: true, verbatimSymlinks: true });
    return new Subject(this.home, { name, root });
  }
}
