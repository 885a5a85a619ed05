// The soak's repository, and the person who switches its branches.
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';

import { File, Model } from './model.mjs';
import { CORE, newFunction, newNote } from './source.mjs';

const FUNCTIONS_IN_MODULE = 5;
const HOT_MODULES = 6;
const BRANCHES = ['main', 'feature', 'release'];

export class Project {
  model = new Model();
  #ws;
  #branch = BRANCHES[0];
  /** What each branch's last commit holds: the values on disk, by file. */
  #commits = new Map();

  constructor(ws, dice, moduleCount) {
    this.#ws = ws;
    const newValues = () => [
      newNote(dice),
      ...Array.from({ length: FUNCTIONS_IN_MODULE }, () => newFunction(dice)),
    ];
    this.modules = Array.from(
      { length: moduleCount },
      (_, i) => new File(`part ${i % 8}/módulo_${i}.py`, newValues()),
    );
    const twinValues = newValues();
    /** Two files with one text, which are only ever edited together, and on disk. */
    this.twins = ['left', 'right'].map((folder) => new File(`${folder}/twin.py`, twinValues));
    const core = new File('core.py', []);
    Object.defineProperties(core, { text: { value: CORE }, diskText: { value: CORE } });
    for (const file of [core, ...this.modules, ...this.twins]) {
      this.model.files.set(file.path, file);
      ws.write({ [file.path]: file.diskText });
    }
    ws.commit().git('config', 'gc.auto', '0');
    for (const branch of BRANCHES) this.#commits.set(branch, this.#disk());
    for (const branch of BRANCHES.slice(1)) ws.git('branch', branch);
  }

  /** Half of all work goes to a few modules, so that clients collide. */
  pickModule(dice) {
    return dice.pick(dice.chance(0.5) ? this.modules.slice(0, HOT_MODULES) : this.modules);
  }

  /** The slot of one function. */
  pickFunction(dice, file = this.pickModule(dice)) {
    return dice.pick(file.slots.slice(1));
  }

  #disk() {
    const files = [...this.model.files.values()];
    return new Map(files.map((file) => [file, file.slots.map(({ disk }) => disk)]));
  }

  /** Commits everything and checks out another branch. Queries go on, and unsaved text stays. */
  switchBranch(dice) {
    return this.model.claimAll(async () => {
      const leaving = this.#disk();
      this.#ws.commit();
      this.#commits.set(this.#branch, leaving);
      this.#branch = dice.pick(BRANCHES.filter((branch) => branch !== this.#branch));
      const coming = this.#commits.get(this.#branch);
      const changed = [...new Set([...leaving.keys(), ...coming.keys()])]
        .map((file) => [file, coming.get(file) ?? [null]])
        .filter(([file, values]) => file.slots.some(({ disk }, i) => disk !== values[i]));
      await this.model.overwrite(new Map(changed), () =>
        promisify(execFile)('git', ['checkout', '--quiet', this.#branch], {
          cwd: this.#ws.root,
          env: { ...this.#ws.home.env, GIT_CONFIG_NOSYSTEM: '1' },
        }),
      );
    });
  }
}
