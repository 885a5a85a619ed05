// A project whose PATH holds only stand-ins, so that `tandem setup` never meets a real client.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

import { checkout, tandem } from './home.mjs';
import { repository } from './workspace.mjs';

/** `programs` are scripts that only leave the file `ran` in the home folder. */
export function machine(t, { files = {}, programs = [] } = {}) {
  const project = repository(t, files);
  const home = project.at(project.home.path);
  const bin = project.at('../bin');
  for (const name of programs) {
    fs.writeFileSync(bin.path(name), '#!/bin/sh\n: >"$HOME/ran"\n', { mode: 0o755 });
  }
  const self = {
    project,
    home,
    bin,
    program: fs.realpathSync(tandem),
    env: { ...project.home.env, PATH: bin.root },

    run(args, options) {
      const { env, program } = self;
      const all = { cwd: project.root, env, encoding: 'utf8', timeout: 60_000, ...options };
      return spawnSync(program, ['setup', ...args], all);
    },

    /** Runs it with --yes, checks that it succeeds, and returns its output. */
    setup(...args) {
      const { status, stdout, stderr } = self.run([...args, '--yes']);
      assert.equal(status, 0, stdout + stderr);
      return stdout;
    },

    /** From now on, runs a copy that is installed under a folder of that name. */
    installIn(name) {
      const prefix = project.at(path.join('..', name));
      self.program = prefix.at('bin').path('tandem');
      fs.copyFileSync(tandem, self.program);
      const plugin = prefix.path('share/tandem/neovim');
      fs.cpSync(path.join(checkout, 'clients/neovim'), plugin, { recursive: true });
      return prefix;
    },

    /** Every file and folder of the project and the home, but for tandem's own state. */
    contents: () => ({ project: contentsOf(project.root), home: contentsOf(home.root) }),
  };
  return self;
}

function contentsOf(folder) {
  const entries = fs.readdirSync(folder, { withFileTypes: true });
  return Object.fromEntries(
    entries
      .filter(({ name }) => name !== '.git' && name !== '.local')
      .map((entry) => {
        const file = path.join(folder, entry.name);
        if (entry.isSymbolicLink()) return [entry.name, `-> ${fs.readlinkSync(file)}`];
        if (entry.isDirectory()) return [entry.name, contentsOf(file)];
        return [entry.name, fs.readFileSync(file, 'latin1')];
      }),
  );
}

export const AWKWARD_FOLDER = `it's a "pré\\fix", [too]`;
