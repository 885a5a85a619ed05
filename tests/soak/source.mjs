// The text of the soak's Python files. A file is a fixed frame around slots: a note, which people
// type in, and functions, which agents edit. Every line of a slot holds a name that is never made
// again, so an edit matches just the text that it was made for, and any old text shows.

export const HELPERS = Array.from({ length: 24 }, (_, i) => `helper_${i}`);
export const CORE = HELPERS.map((name) => `def ${name}(x, label):\n    return x\n`).join('\n');

const VERBS = ['parse', 'render', 'merge', 'fetch', 'store', 'check', 'split', 'count'];
const NOUNS = ['order', 'ticket', 'parcel', 'route', 'invoice', 'stock', 'depot', 'label'];

let serial = 0;

export const newName = (dice) => `${dice.pick(VERBS)}_${dice.pick(NOUNS)}_k${++serial}z`;

/** Its length varies, so that what follows it moves. */
export function newFunction(dice) {
  const name = newName(dice);
  const call = (i) => `    x = ${dice.pick(HELPERS)}(${name}(x - ${i}), 'é🚀')\n`;
  const calls = Array.from({ length: dice.below(6) }, (_, i) => call(i));
  return `def ${name}(x):\n${calls.join('')}    return ${name}(x)\n`;
}

export const SYNTAX_ERROR = '= =';

export function newNote(dice, { broken = false } = {}) {
  const name = newName(dice);
  const comments = Array.from({ length: dice.below(3) }, (_, i) => `# ${name} 🚀 ${i}\n`);
  return `${comments.join('')}NOTE ${broken ? SYNTAX_ERROR : '='} '${name}'\n`;
}

export const nameIn = (value) => /\w+_k\d+z/.exec(value)[0];

const HEAD = `from core import ${HELPERS.join(', ')}\n`;
const SLOT = /^SLOT_\d+ = None\n/gm;

/** Null, for a file that does not exist, if its slots are. */
export const textOf = (values) =>
  values.includes(null)
    ? null
    : HEAD + values.map((value, i) => `SLOT_${i} = None\n${value}`).join('');

export const valuesIn = (text) => text.split(SLOT).slice(1);

/** What the simplest grep would say: `{line, text}` for each line that matches. */
export function linesMatching(text, pattern) {
  if (!pattern.test(text ?? '')) return [];
  return text
    .split('\n')
    .map((text, i) => ({ line: i + 1, text }))
    .filter(({ text }) => pattern.test(text));
}

export const lineNumbers = (text, pattern) => linesMatching(text, pattern).map(({ line }) => line);

/** `[name, line]` for each function. */
export const functionsIn = (text) =>
  linesMatching(text, /^def /m).map(({ line, text }) => [/^def (\w+)/.exec(text)[1], line]);
