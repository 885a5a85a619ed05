// The texts that files have had between a request and its reply. An answer about a file is right if
// it is right for one of them. So it must show every write that had ended before it was asked for,
// and may show any that was under way.
import assert from 'node:assert/strict';
import { inspect, isDeepStrictEqual } from 'node:util';

import { textOf } from './source.mjs';

const show = (value) => inspect(value, { depth: null, breakLength: 100 });

export class Window {
  /** How many comparisons with the model it has made. */
  checks = 0;
  #model;
  /** For each file that was written meanwhile: `{values, torn, held, readsDisk}`. */
  #seen = new Map();

  constructor(model) {
    this.#model = model;
    for (const file of model.files.values()) if (!file.idle || file.losingBuffer) this.see(file);
    model.windows.add(this);
  }

  /** Call it as the reply comes, and check before the model next changes. */
  close() {
    this.#model.windows.delete(this);
  }

  see(file) {
    if (!this.#seen.has(file)) this.#seen.set(file, { values: file.slots.map(() => new Set()) });
    const seen = this.#seen.get(file);
    // A query that began before a file had unsaved text goes on reading it from the disk.
    seen.readsDisk ||= file.holder === null || file.losingBuffer || file.text === file.diskText;
    for (const [i, slot] of file.slots.entries()) {
      const values = [...slot.candidates, ...(seen.readsDisk ? slot.candidatesOnDisk : [])];
      for (const value of values) seen.values[i].add(value);
    }
    seen.torn ||= file.torn && seen.readsDisk;
    seen.held ||= file.holder !== null;
  }

  wasTorn(file) {
    return this.#seen.get(file)?.torn ?? false;
  }

  wasHeld(file) {
    return this.#seen.get(file)?.held ?? file.holder !== null;
  }

  valuesOf(slot) {
    return [...(this.#seen.get(slot.file)?.values[slot.file.slots.indexOf(slot)] ?? [slot.value])];
  }

  textsOf(file) {
    if (!this.#seen.has(file)) return [file.text];
    const combinations = file.slots.reduce(
      (heads, slot) => heads.flatMap((head) => this.valuesOf(slot).map((last) => [...head, last])),
      [[]],
    );
    return [...combinations.map(textOf), ...(this.wasTorn(file) ? ['', null] : [])];
  }

  /** Checks that `answer` is what `expected` makes of a text of the file; null if it is missing. */
  expect(path, answer, expected) {
    ++this.checks;
    const file = this.#model.files.get(path);
    const texts = file ? this.textsOf(file) : [null];
    if (texts.some((text) => isDeepStrictEqual(expected(text), answer))) return;
    const right = new Set(texts.map((text) => show(expected(text))));
    assert.fail(
      `wrong answer about ${path}:\n${show(answer)}\nThe model allows:\n${[...right].join('\nor ')}`,
    );
  }

  /** The same for every file, given a list of matches, of which `describe` keeps what matters. */
  expectMatches(matches, describe, expected) {
    const byPath = new Map([...this.#model.files.keys()].map((path) => [path, []]));
    for (const match of [...matches].sort((a, b) => a.line - b.line)) {
      byPath.set(match.file, [...(byPath.get(match.file) ?? []), describe(match)]);
    }
    for (const [path, answer] of byPath) this.expect(path, answer, expected);
  }
}
