// A temporary HOME and a scrubbed environment in which to run the real program.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';

export const checkout = fileURLToPath(new URL('../..', import.meta.url));
export const tandem = path.resolve(process.env.TANDEM_BINARY ?? `${checkout}/build/tandem`);

export class Home {
  #agents = [];

  constructor() {
    this.base = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'tandem-')));
    this.path = path.join(this.base, 'home');
    fs.mkdirSync(this.path);
    this.env = { HOME: this.path, PATH: process.env.PATH, LANG: 'C.UTF-8' };
    this.configure('');
  }

  /** Writes the user's settings. Language servers are off, unless these speak of them. */
  configure(toml) {
    const file = path.join(this.path, '.config/tandem/config.toml');
    const servers = toml.includes('[languageServers')
      ? ''
      : '\n[languageServers]\nenabled = false\n';
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, toml + servers);
  }

  /** Leaves it as a new user's is. */
  empty() {
    fs.rmSync(path.join(this.path, '.config'), { recursive: true });
  }

  /** Runs `tandem ...args` to its end, and returns its status, stdout and stderr. */
  run(args, options = {}) {
    return spawnSync(tandem, args, {
      env: this.env,
      encoding: 'utf8',
      maxBuffer: 2 ** 30,
      ...options,
    });
  }

  /** The same with --json. Throws if the command fails. */
  json(args, options) {
    const { status, stdout, stderr } = this.run([...args, '--json'], options);
    if (status !== 0) throw new Error(`tandem ${args.join(' ')} failed: ${stdout}${stderr}`);
    return JSON.parse(stdout);
  }

  /** The official SDK's client, connected to `tandem ...args`. */
  async agent(args, { name = 'agent', cwd, capabilities } = {}) {
    const client = new Client({ name, version: '1.0.0' }, { capabilities });
    this.#agents.push(client);
    await client.connect(new StdioClientTransport({ command: tandem, args, env: this.env, cwd }));
    // The handshake does not wait for the daemon, but this does.
    await client.ping();
    return client;
  }

  /** Closes its agents, stops its daemons and removes its files. */
  async remove() {
    await Promise.all(this.#agents.map((client) => client.close()));
    for (const { root } of this.json(['daemon', 'list']).daemons) {
      this.run(['--root', root, 'daemon', 'stop']);
    }
    // A daemon that was still starting may write here until it finds its root gone.
    fs.rmSync(this.base, { recursive: true, force: true, maxRetries: 10 });
  }
}
