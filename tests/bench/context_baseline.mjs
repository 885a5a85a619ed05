// What `context` is measured against: Okapi BM25 over whole files. It shares no code with tandem.

const K1 = 1.2;
const B = 0.75;
const STOP_WORDS = new Set(
  `a add an and are as at be by chore do feat fix for from if in into is it not of on or that the
  this to use when with`.split(/\s+/),
);

const stem = (word) =>
  word.length <= 3
    ? word
    : word
        .replace(/ies$/, 'y')
        .replace(/([^s])s$/, '$1')
        .replace(/(...)(?:ing|ed|ion|er)$/, '$1')
        .replace(/(...)e$/, '$1')
        .replace(/(..)(.)\2$/, '$1$2');

// Identifiers count by their parts, and also whole if they have several.
function countWords(text) {
  const identifiers = new Map();
  for (const [name] of text.matchAll(/[A-Za-z_]\w*/g)) increase(identifiers, name, 1);
  const counts = new Map();
  for (const [name, count] of identifiers) {
    const parts = name.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g) ?? [];
    if (parts.length > 1) parts.push(parts.join(''));
    for (const part of parts) increase(counts, part.toLowerCase(), count);
  }
  return counts;
}

function increase(counts, key, amount) {
  counts.set(key, (counts.get(key) ?? 0) + amount);
}

function bagsOf(text) {
  const plain = countWords(text);
  const stemmed = new Map();
  let length = 0;
  for (const [word, count] of plain) {
    increase(stemmed, stem(word), count);
    length += count;
  }
  return { plain, stemmed, length };
}

/** The benchmark takes whichever of these does best on a repository. */
export const variants = [
  { name: 'plain', stemmed: false, pathWeight: 1 },
  { name: 'stemmed', stemmed: true, pathWeight: 1 },
  { name: 'plain, paths × 8', stemmed: false, pathWeight: 8 },
  { name: 'stemmed, paths × 8', stemmed: true, pathWeight: 8 },
];

export class Baseline {
  #files = new Map();

  set(path, text) {
    this.#files.set(path, { path, inPath: bagsOf(path), inText: bagsOf(text) });
  }

  delete(path) {
    this.#files.delete(path);
  }

  /** Every path, best first. */
  rank(goal, { stemmed, pathWeight }) {
    const files = [...this.#files.values()];
    const words = [...countWords(goal).keys()];
    const terms = stemmed ? words.filter((word) => !STOP_WORDS.has(word)).map(stem) : words;
    const bag = stemmed ? 'stemmed' : 'plain';
    const lengths = files.map(({ inPath, inText }) => inText.length + pathWeight * inPath.length);
    const mean = lengths.reduce((sum, length) => sum + length, 0) / files.length;
    const scored = files.map(({ path }) => ({ path, score: 0 }));
    for (const term of new Set(terms)) {
      const counts = files.map(
        ({ inPath, inText }) =>
          (inText[bag].get(term) ?? 0) + pathWeight * (inPath[bag].get(term) ?? 0),
      );
      const holders = counts.filter((count) => count > 0).length;
      const rarity = Math.log(1 + (files.length - holders + 0.5) / (holders + 0.5));
      counts.forEach((count, i) => {
        scored[i].score += (rarity * count) / (count + K1 * (1 - B + (B * lengths[i]) / mean));
      });
    }
    scored.sort((a, b) => b.score - a.score || (a.path < b.path ? -1 : 1));
    return scored.map(({ path }) => path);
  }
}
