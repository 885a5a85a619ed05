// What a soak has done.

const count = (counts, key) => (counts[key] = (counts[key] ?? 0) + 1);

export class Tally {
  /** Steps by kind, and transactions by how they ended. */
  steps = {};
  outcomes = {};
  /** Comparisons of a file's text, or of an answer about it, with the model. */
  checks = 0;

  step(kind) {
    count(this.steps, kind);
  }

  outcome(kind) {
    count(this.outcomes, kind);
  }

  checked(number) {
    this.checks += number;
  }
}
