// What the files should hold, told of each write as it starts and as it ends.
//
// Agents race freely. Each of their edits swaps a slot's value for another, so the transactions of
// a slot, taken in order, must form a chain: a broken link is a lost edit. Anyone else first claims
// the file, which keeps agents' edits off it but not their queries.
import assert from 'node:assert/strict';

import { until } from '../support/wait.mjs';
import { textOf } from './source.mjs';

class Slot {
  /** Its value in the editor that has unsaved text of the file. */
  buffer = undefined;
  /** What another program is writing to the disk. */
  incoming = undefined;
  /** Changes, `{slot, from, to}`, that are under way. */
  pending = new Set();
  /** Changes that were made while others were under way, in the order of their transactions. */
  landed = [];

  constructor(file, disk) {
    this.file = file;
    this.disk = disk;
  }

  /** What agents see, by the writes that have ended. */
  get value() {
    return this.landed.length > 0 ? this.landed.at(-1).to : (this.buffer ?? this.disk);
  }

  /** All that they may see at this moment. */
  get candidates() {
    return [this.value, ...[...this.pending].map(({ to }) => to)];
  }

  /** The same for those who see no unsaved text of its file. */
  get candidatesOnDisk() {
    const last = this.landed.findLast(({ target }) => target === 'disk');
    return [last ? last.to : this.disk, ...(this.incoming === undefined ? [] : [this.incoming])];
  }

  /** Checks the chain, once every link of it is known. */
  settle() {
    if (this.pending.size > 0) return;
    for (const { from, to, target, transaction, reverts } of this.landed.splice(0)) {
      const held = this[target];
      // An undo finds nothing to do where a branch switch or a discarded buffer has done it.
      assert.ok(
        held === from || (reverts && held === to),
        `lost edit: in the ${target} of ${this.file.path}, transaction ${transaction} replaced\n` +
          `${from}\nbut the writes before it had left\n${held}`,
      );
      this[target] = to;
    }
  }
}

export class File {
  /** The editor that has unsaved text of it. */
  holder = null;
  claimed = false;
  /** Another program is writing it, so it may be empty or missing for a moment. */
  torn = false;
  /** Its holder has been killed, and the daemon may not know yet. */
  losingBuffer = false;

  constructor(path, values) {
    this.path = path;
    this.slots = values.map((value) => new Slot(this, value));
  }

  get diskText() {
    return textOf(this.slots.map(({ disk }) => disk));
  }

  get text() {
    return textOf(this.slots.map(({ value }) => value));
  }

  get idle() {
    return !this.torn && this.slots.every(({ pending }) => pending.size === 0);
  }
}

export class Model {
  /** By path. */
  files = new Map();
  /** The `Window`s of the requests that are under way. */
  windows = new Set();
  /** The numbers of the transactions that were made since the last audit. */
  transactions = [];
  #allClaimed = false;

  /** Makes a change to the model of `files`, and shows each open window both sides of it. */
  #update(files, change) {
    const show = () => this.windows.forEach((window) => files.forEach((file) => window.see(file)));
    for (const file of files) this.files.set(file.path, file);
    show();
    change();
    show();
  }

  isFree(file) {
    return !this.#allClaimed && !file.claimed;
  }

  start(changes) {
    this.#update(filesOf(changes), () => {
      for (const change of changes) change.slot.pending.add(change);
    });
  }

  /** `targets` maps each path that the transaction wrote to "disk" or "buffer". */
  finish(changes, { transaction, targets } = {}) {
    if (transaction) this.transactions.push(transaction);
    this.#update(filesOf(changes), () => {
      for (const change of changes) {
        const { slot } = change;
        slot.pending.delete(change);
        if (targets) {
          const target = targets.get(slot.file.path) ?? targetOf(slot.file);
          slot.landed.push({ ...change, transaction, target });
          slot.landed.sort((a, b) => a.transaction - b.transaction);
        }
        slot.settle();
      }
    });
  }

  /** Runs `body` once agents' edits of a free file have ended, and lets no other start. */
  async claim(file, body) {
    file.claimed = true;
    await until(`the edits of ${file.path} to end`, () => file.idle);
    await body();
    file.claimed = false;
  }

  async claimAll(body) {
    this.#allClaimed = true;
    const isQuiet = (file) => file.idle && !file.claimed;
    await until('all writes to end', () => [...this.files.values()].every(isQuiet));
    await body();
    this.#allClaimed = false;
  }

  /** While `write` runs, another program gives claimed files new values: a map, by file. */
  async overwrite(valuesByFile, write) {
    const files = [...valuesByFile.keys()];
    const changes = files.flatMap((file) =>
      file.slots.map((slot, i) => ({ slot, to: valuesByFile.get(file)[i] })),
    );
    this.#update(files, () => {
      for (const file of files) file.torn = true;
      for (const { slot, to } of changes) slot.incoming = to;
    });
    await write();
    this.#update(files, () => {
      for (const file of files) file.torn = false;
      for (const { slot, to } of changes) Object.assign(slot, { disk: to, incoming: undefined });
    });
  }

  /** From now on, `editor` has unsaved text of the claimed file. */
  hold(file, editor) {
    this.#update([file], () => {
      file.holder = editor;
      for (const slot of file.slots) slot.buffer = slot.disk;
    });
  }

  /** While `send` runs, the holder gives a slot that no agent edits a new value. */
  async type(slot, to, send) {
    const change = { slot, from: slot.value, to };
    this.start([change]);
    await send();
    this.finish([change], { targets: new Map() });
  }

  /** Once `leave` has ended, the files have no unsaved text. */
  async release(files, leave) {
    this.#update(files, () => files.forEach((file) => (file.losingBuffer = true)));
    await leave();
    this.#update(files, () => {
      for (const file of files) {
        Object.assign(file, { holder: null, losingBuffer: false });
        for (const slot of file.slots) slot.buffer = undefined;
      }
    });
  }

  /** Only while nothing is under way. A file that is written again comes back. */
  forgetMissingFiles() {
    for (const [path, file] of this.files) if (file.text === null) this.files.delete(path);
  }
}

export const filesOf = (changes) => [...new Set(changes.map(({ slot }) => slot.file))];

export const targetOf = (file) => (file.holder ? 'buffer' : 'disk');
