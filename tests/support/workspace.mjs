// A folder of files in a temporary home, and clients of its daemon, all removed when a test ends.
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

import { Agent } from './agent.mjs';
import { Home, checkout, tandem } from './home.mjs';
import { HttpServer } from './http_server.mjs';
import { LineClient } from './line_client.mjs';
import { LspClient } from './lsp_client.mjs';
import { Neovim } from './neovim.mjs';
import { untilExited } from './wait.mjs';

// Debian's rust-analyzer must come before rustup's, which does not work with a temporary HOME.
const serverFolders = [
  path.join(checkout, 'tests/node_modules/.bin'),
  path.dirname(process.execPath),
  ...(process.env.TANDEM_GO_BIN ? [process.env.TANDEM_GO_BIN, '/usr/bin'] : []),
];

/** A Python function of two lines. */
export const def = (name) => `def ${name}():\n    pass\n`;

/** `count` files, from a function that returns the path and text of each. */
export const many = (count, file) =>
  Object.fromEntries(Array.from({ length: count }, (_, i) => file(i)));

/** A workspace for the test `t`. `files` maps paths to contents. */
export function workspace(t, files = {}) {
  const home = new Home();
  const children = [];
  t.after(async () => {
    await Promise.all(children.map((child) => child.kill()));
    await home.remove();
  });
  return new Workspace(home, children, path.join(home.base, 'project')).write(files);
}

/** The same, with the files committed to git on the branch `main`. */
export const repository = (t, files) => workspace(t, files).commit();

class Workspace {
  #children;

  constructor(home, children, root) {
    this.home = home;
    this.root = root;
    this.#children = children;
    fs.mkdirSync(root, { recursive: true });
  }

  /** Another folder, relative to this one, with the same home. Its clients start there. */
  at(folder) {
    return new Workspace(this.home, this.#children, this.path(folder));
  }

  path(file) {
    return path.resolve(this.root, file);
  }

  write(files) {
    for (const [file, content] of Object.entries(files)) {
      fs.mkdirSync(path.dirname(this.path(file)), { recursive: true });
      fs.writeFileSync(this.path(file), content);
    }
    return this;
  }

  bytes(file) {
    return fs.readFileSync(this.path(file));
  }

  read(file) {
    return this.bytes(file).toString();
  }

  /** Writes the user's settings. */
  configure(toml) {
    this.home.configure(toml);
  }

  /** Turns real language servers on. An edit waits for them however slow the machine is. */
  withServers(toml = '') {
    this.home.env.PATH = [...serverFolders, process.env.PATH].join(':');
    this.configure(`[languageServers]\neditWaitMs = 50000\n${toml}`);
    return this;
  }

  git(...args) {
    const settings = ['user.name=Test', 'user.email=t@example.com', 'protocol.file.allow=always'];
    return execFileSync('git', [...settings.flatMap((setting) => ['-c', setting]), ...args], {
      cwd: this.root,
      env: { ...this.home.env, GIT_CONFIG_NOSYSTEM: '1' },
      encoding: 'utf8',
      stdio: 'pipe',
    });
  }

  commit() {
    if (!fs.existsSync(this.path('.git'))) this.git('init', '-b', 'main');
    this.git('add', '-A');
    this.git('commit', '--allow-empty', '-m', 'Change');
    return this;
  }

  run(args, options) {
    return this.home.run(args, { cwd: this.root, timeout: 60_000, ...options });
  }

  /** Runs a script of `sh`, in which `$0` is tandem. */
  sh(script, env) {
    const options = { cwd: this.root, env: { ...this.home.env, ...env }, encoding: 'utf8' };
    return spawnSync('sh', ['-c', script, tandem], options);
  }

  json(args, options) {
    return this.home.json(args, { cwd: this.root, timeout: 60_000, ...options });
  }

  status() {
    return this.json(['daemon', 'status']);
  }

  stopDaemon() {
    this.json(['daemon', 'stop']);
  }

  async killDaemon(pid = this.status().pid) {
    process.kill(pid, 'SIGKILL');
    await untilExited(pid);
  }

  async agent({ args = [], ...options } = {}) {
    return new Agent(await this.home.agent(['mcp', ...args], { ...options, cwd: this.root }));
  }

  #start(Client, ...command) {
    this.#children.push(new Client(...command, { cwd: this.root, env: this.home.env }));
    return this.#children.at(-1);
  }

  /** `tandem mcp`, before `initialize`. */
  rawAgent(args = []) {
    return this.#start(LineClient, tandem, ['mcp', ...args]);
  }

  /** `tandem http`, on a free port. */
  http(...args) {
    return this.#start(HttpServer, args).ready();
  }

  /** `tandem lsp`, before `initialize`. */
  rawEditor() {
    return this.#start(LspClient, tandem, ['lsp']);
  }

  async editor(params) {
    const editor = this.rawEditor();
    await editor.initialize(params);
    return editor;
  }

  /** Neovim, before it has attached. */
  rawNeovim(program = 'nvim') {
    return this.#start(Neovim, program);
  }

  async neovim() {
    const neovim = this.rawNeovim();
    await neovim.attach();
    return neovim;
  }
}
