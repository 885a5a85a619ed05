// Agents and editors at work on one daemon, in rounds. In a round all of them take their steps at
// once, while the branch is switched under them. An audit follows each.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { setTimeout as pause } from 'node:timers/promises';

import { until } from '../support/wait.mjs';
import { SoakAgent } from './agent.mjs';
import { audit } from './audit.mjs';
import { Dice } from './dice.mjs';
import { SoakEditor } from './editor.mjs';
import { Project } from './project.mjs';
import { measure } from './resources.mjs';
import { Tally } from './tally.mjs';

const AGENTS = 16;
const EDITORS = 4;
// A shell for each agent and a few that the dead leave behind, and a history that fills up early.
const SETTINGS = `[shell]\nmax = ${AGENTS + 4}\n[history]\nmaxBytes = ${8 << 20}\n`;

export class Soak {
  tally = new Tally();
  /** The daemon's resources after each round. */
  samples = [];
  #dice;
  #options;
  #clients;
  #started;
  #alone;

  /** `steps` is for each client in a round, and `restMs` the mean pause after one. */
  constructor(ws, { seed, modules = 200, steps = 25, restMs = 0 }) {
    this.ws = ws;
    this.#dice = new Dice(seed);
    this.#options = { steps, restMs };
    ws.configure(SETTINGS);
    this.project = new Project(ws, this.#dice, modules);
    const clients = (Client, name, length) =>
      Array.from({ length }, (_, i) => new Client(`${name}-${i}`, this.#dice.fork(), this));
    [this.auditor] = clients(SoakAgent, 'auditor', 1);
    this.#clients = [
      ...clients(SoakAgent, 'agent', AGENTS),
      ...clients(SoakEditor, 'editor', EDITORS),
    ];
  }

  get seconds() {
    return (performance.now() - this.#started) / 1000;
  }

  async start() {
    await this.auditor.connect();
    await this.auditor.data('index');
    this.daemon = this.ws.status();
    this.#alone = measure(this.daemon);
    await Promise.all(this.#clients.map((client) => client.connect()));
    this.#started = performance.now();
    return this;
  }

  async round() {
    const { steps, restMs } = this.#options;
    const switcher = this.#dice.pick(this.#clients);
    const switchAt = this.#dice.below(steps);
    let failed = false;
    const work = async (client) => {
      for (let step = 0; step < steps && !failed; ++step) {
        if (client === switcher && step === switchAt) {
          await this.project.switchBranch(this.#dice);
          this.tally.step('branch switch');
        }
        const kind = await client.step();
        if (kind) this.tally.step(kind);
        if (restMs > 0) await pause(client.dice.below(2 * restMs));
      }
    };
    await Promise.all(
      this.#clients.map((client) =>
        work(client).catch((error) => {
          failed = true;
          throw Object.assign(error, { client: client.name });
        }),
      ),
    );
    await audit(this);
    // Bridges would hide a crash, by starting another daemon. This throws if ours has gone.
    this.samples.push({ seconds: this.seconds, ...measure(this.daemon) });
  }

  /** When all have left, the daemon must hold no more than before they came, and have no worries. */
  async finish() {
    const { model } = this.project;
    await model.release([...model.files.values()], () =>
      Promise.all(this.#clients.map((client) => client.leave())),
    );
    for (const { shellId } of (await this.auditor.data('workspace', { brief: true })).shells) {
      await this.auditor.data('shell_close', { shellId });
    }
    // To look up a suppression, TSan starts a symbolizer and keeps its two pipes.
    const spare = { descriptors: process.env.TANDEM_SANITIZED ? 2 : 0, threads: 0 };
    for (const gauge of ['descriptors', 'threads']) {
      const before = this.#alone[gauge] + spare[gauge];
      await until(`the daemon to go back to ${before} ${gauge}`, () => {
        return measure(this.daemon)[gauge] <= before;
      });
    }
    assert.doesNotMatch(fs.readFileSync(this.daemon.logPath, 'utf8'), /^\S+ error /m);
    await audit(this);
    // What it has stored must serve the next daemon as well.
    await this.auditor.leave();
    await this.ws.killDaemon(this.daemon.pid);
    await this.auditor.connect();
    await audit(this);
  }
}
