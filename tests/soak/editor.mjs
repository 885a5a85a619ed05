// One person at an editor, who opens, types, saves, discards and crashes at random.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';

import { until } from '../support/wait.mjs';
import { Buffers, CAPABILITIES } from './buffers.mjs';
import { SYNTAX_ERROR, functionsIn, lineNumbers, newNote } from './source.mjs';

const WEIGHTS = { open: 8, type: 40, outline: 16, diagnostics: 4, save: 8, close: 6, crash: 1 };
const MOST_OPEN = 5;
const FUNCTION_KIND = 12;

export class SoakEditor {
  #soak;
  #model;
  #buffers;

  constructor(name, dice, soak) {
    Object.assign(this, { name, dice });
    this.#soak = soak;
    this.#model = soak.project.model;
  }

  async connect() {
    const client = await this.#soak.ws.editor({ name: this.name, capabilities: CAPABILITIES });
    this.#buffers = new Buffers(client);
  }

  leave() {
    return this.#buffers.client.kill();
  }

  textOf(file) {
    return this.#buffers.open.get(file.path).text;
  }

  /** Returns the kind of step that it took, or nothing if that was not possible just now. */
  async step() {
    const open = [...this.#buffers.open.keys()].map((path) => this.#model.files.get(path));
    const kind = open.length === 0 ? 'open' : this.dice.weighted(WEIGHTS);
    const file = this.dice.pick(open);
    const taken = await {
      open: () => open.length < MOST_OPEN && this.#open(),
      type: () => this.#type(file),
      outline: () => this.#outline(file),
      diagnostics: () => this.#awaitDiagnostics(file),
      save: () => this.#save(file),
      close: () => this.#close(file),
      crash: () => this.#crash(open.filter(({ holder }) => holder === this)),
    }[kind]();
    return taken === false ? undefined : `editor: ${kind}`;
  }

  #claim(file, body) {
    return this.#model.isFree(file) && this.#model.claim(file, body);
  }

  /** The buffer is then left to go out of date, and must not hide what agents write. */
  #open() {
    const file = this.#soak.project.pickModule(this.dice);
    if (this.#buffers.open.has(file.path)) return false;
    return this.#claim(file, () => this.#buffers.load(file.path, file.diskText));
  }

  #type(file) {
    const [note] = file.slots;
    const to = newNote(this.dice, { broken: this.dice.chance(0.2) });
    const type = () =>
      this.#model.type(note, to, () => this.#buffers.replace(file.path, note.value, to));
    // This races with the agents' edits of the buffer.
    if (file.holder === this) return type();
    if (file.holder) return false;
    return this.#claim(file, async () => {
      await this.#buffers.replace(file.path, this.textOf(file), file.diskText);
      this.#model.hold(file, this);
      await type();
    });
  }

  async #outline(file) {
    const expected = functionsIn(this.textOf(file));
    const symbols = await this.#buffers.client.about('documentSymbol', file.path);
    const functions = symbols.filter(({ kind }) => kind === FUNCTION_KIND);
    assert.deepEqual(
      functions.map(({ name, range }) => [name, range.start.line + 1]),
      expected,
    );
    this.#soak.tally.checked(1);
  }

  /** They must come unasked, and be about the text of their version. */
  async #awaitDiagnostics({ path }) {
    const { text, diagnostics } = await until(`the diagnostics of ${path}`, () => {
      const buffer = this.#buffers.open.get(path);
      return buffer.diagnostics && buffer;
    });
    const lines = new Set(diagnostics.map(({ range }) => range.start.line + 1));
    assert.deepEqual([...lines], lineNumbers(text, new RegExp(SYNTAX_ERROR)), text);
    this.#soak.tally.checked(1);
  }

  /** By a rename, over whatever the disk has by now. */
  #save(file) {
    if (file.holder !== this) return false;
    return this.#claim(file, async () => {
      const { ws } = this.#soak;
      const temporary = path.join(ws.home.base, this.name);
      await this.#model.overwrite(new Map([[file, file.slots.map(({ value }) => value)]]), () => {
        fs.writeFileSync(temporary, this.textOf(file));
        fs.renameSync(temporary, ws.path(file.path));
      });
      await this.#model.release([file], () => this.#buffers.client.saved(file.path));
    });
  }

  #close(file) {
    const close = () => this.#buffers.close(file.path);
    if (file.holder !== this) return close();
    return this.#claim(file, () => this.#model.release([file], close));
  }

  /** It dies first, with any edits to its buffers still under way. */
  async #crash(held) {
    if (!held.every((file) => this.#model.isFree(file))) return false;
    const isListed = async () => {
      const { editors } = await this.#soak.auditor.data('workspace', { brief: true });
      return editors.some(({ name }) => name === this.name);
    };
    for (const file of held) file.claimed = true;
    await this.#model.release(held, async () => {
      await this.leave();
      await until(`the daemon to drop ${this.name}`, async () => !(await isListed()));
      await until('the edits of its buffers to end', () => held.every(({ idle }) => idle));
    });
    for (const file of held) file.claimed = false;
    await this.connect();
  }
}
