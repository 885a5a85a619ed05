// Seeded choices.
import { seeded } from '../bench/measure.mjs';

export class Dice {
  #next;

  constructor(seed) {
    // Multiplied, since neighbouring seeds would start alike.
    this.#next = seeded(Math.imul(seed, 0x9e3779b1));
  }

  below(limit) {
    return Math.floor(this.#next() * limit);
  }

  chance(probability) {
    return this.#next() < probability;
  }

  pick(items) {
    return items[this.below(items.length)];
  }

  /** A key of `weights`, in proportion to its value. */
  weighted(weights) {
    return this.pick(Object.entries(weights).flatMap(([key, weight]) => Array(weight).fill(key)));
  }

  /** Dice for one client, whose throws then do not depend on the others' timing. */
  fork() {
    return new Dice(this.below(2 ** 31));
  }
}
