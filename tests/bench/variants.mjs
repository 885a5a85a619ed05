// The ways in which a hunk is replayed. Each gives the `file` to start from, the `request`, the
// `right` outcomes and whether the edit is `unambiguous`; or nothing, if it does not suit the hunk.
// An `undecidable` one also gives what the `copies` would make of the file.
// All of that comes from the commit and from counting lines, never from tandem.

import { linesOf } from './history.mjs';

const LEAST_SHARE = 0.7;
const DEFINITION = /\b(def|class|fn|func|function|struct|enum|type|define)\b|^\w.*\(/;
// Other definitions whose last word, which is the one that drift changes, is their name.
const ENDING_IN_NAME = [
  /^[\w @]*\b(namespace|interface|trait|impl|mod) [\w.:$]+ ?[{;]\W*$/,
  /^[\w ]*\bconst(expr)? [^=(]*\w =\W*$/,
  /^\s*(public|protected|private|static|void|get) [^=(]*\((\) \{)?\s*$/,
];

const oldLines = (body) => body.filter(({ mark }) => mark !== '+').map(({ text }) => text);
const newLines = (body) => body.filter(({ mark }) => mark !== '-').map(({ text }) => text);
export const bare = (line) => line.replace(/\s+/g, '');
const isBlank = (line) => bare(line) === '';
const indentOf = (line) => /^[ \t]*/.exec(line)[0];
const append = (line, text) => line.replace(/(\r?\n)?$/, `${text}$1`);
const pick = (choices, random) => choices[Math.floor(random() * choices.length)];
const replacedAt = (list, i, ...items) => [...list.slice(0, i), ...items, ...list.slice(i + 1)];
const section = (body) => ({ search: oldLines(body).join(''), replace: newLines(body).join('') });

const rewrite = (body, change) =>
  body.map(({ mark, text }) => ({ mark, text: isBlank(text) ? text : change(text, mark) }));

// The file, with `lines` where the hunk was.
function fileWith(hunk, lines) {
  const end = hunk.start + oldLines(hunk.body).length;
  return [...hunk.lines.slice(0, hunk.start), ...lines, ...hunk.lines.slice(end)].join('');
}

function occursOnce(text, part) {
  return text.indexOf(part, text.indexOf(part) + 1) < 0;
}

const withoutSpace = (lines) => `\n${lines.map(bare).filter(Boolean).join('\n')}\n`;

const isUniqueButForSpace = (hunk) =>
  occursOnce(withoutSpace(hunk.lines), withoutSpace(oldLines(hunk.body)));

// What the file becomes, white space aside, if the edit is made at each copy of its search text.
function outcomesAtCopies(file, body) {
  const [text, search, replace] = [linesOf(file), oldLines(body), newLines(body)].map(withoutSpace);
  const outcomes = [];
  for (let at = text.indexOf(search); at >= 0; at = text.indexOf(search, at + 1)) {
    outcomes.push(bare(text.slice(0, at) + replace + text.slice(at + search.length)));
  }
  return outcomes;
}

function commonInOrder(a, b) {
  let row = new Array(b.length + 1).fill(0);
  for (const line of a) {
    const next = [0];
    b.forEach((other, i) => next.push(line === other ? row[i] + 1 : Math.max(row[i + 1], next[i])));
    row = next;
  }
  return row.at(-1);
}

// Whether a stretch of the file away from the hunk holds most of its lines too.
function hasRival(hunk) {
  const search = oldLines(hunk.body);
  const wanted = search.map(bare).filter(Boolean);
  const known = new Set(wanted);
  const least = LEAST_SHARE * wanted.length;
  const sides = [hunk.lines.slice(0, hunk.start), hunk.lines.slice(hunk.start + search.length)];
  return sides.some((side) =>
    side
      .map(bare)
      .filter(Boolean)
      .some((line, i, lines) => {
        if (!known.has(line)) return false;
        const stretch = lines.slice(i, i + wanted.length + 1);
        const found = stretch.filter((other) => known.has(other));
        return found.length >= least && commonInOrder(wanted, found) >= least;
      }),
  );
}

function asItIs(hunk) {
  const file = hunk.lines.join('');
  const diffs = [section(hunk.body)];
  const right = [fileWith(hunk, newLines(hunk.body))];
  return { file, request: { diffs }, right, unambiguous: occursOnce(file, diffs[0].search) };
}

function withLineHint(hunk) {
  const diffs = [{ ...section(hunk.body), startLine: hunk.start + 1 }];
  return { ...asItIs(hunk), request: { diffs }, unambiguous: true };
}

function asPatch(hunk) {
  const ended = (text) => (text.endsWith('\n') ? text : `${text}\n\\ No newline at end of file\n`);
  const patch = `@@ ... @@\n${hunk.body.map(({ mark, text }) => mark + ended(text)).join('')}`;
  return { ...asItIs(hunk), request: { patch } };
}

// `disturb` returns the body to send, in place of the one it is given.
const disturbed = (disturb) => (hunk) => {
  const body = disturb(hunk.body);
  if (body === undefined || section(body).search === section(hunk.body).search) return undefined;
  const { search, replace } = section(body);
  const edit = { ...asItIs(hunk), request: { diffs: [{ search, replace }] } };
  const unambiguous = isUniqueButForSpace(hunk);
  // Once disturbed, it may be the very text of another place.
  const undecidable = !unambiguous && `\n${edit.file}`.includes(`\n${search}`);
  const copies = undecidable ? [bare(edit.file.replace(search, () => replace))] : [];
  return { ...edit, unambiguous, undecidable, copies };
};

const indentsOf = (body) => body.flatMap(({ text }) => (isBlank(text) ? [] : [indentOf(text)]));

function dedent(body) {
  const [first = '', ...rest] = indentsOf(body);
  let shared = first;
  while (!rest.every((indent) => indent.startsWith(shared))) shared = shared.slice(0, -1);
  return rewrite(body, (text) => text.slice(shared.length));
}

function indent(body) {
  const step = indentsOf(body).some((space) => space.includes('\t')) ? '\t' : '    ';
  return rewrite(body, (text) => step + text);
}

// Where tabs and spaces are mixed, a swap would lose what no one could restore.
function swapTabsAndSpaces(body) {
  const all = indentsOf(body).join('');
  if (all.includes('\t') && all.includes(' ')) return undefined;
  const [from, to] = all.includes('\t') ? ['\t', '    '] : ['    ', '\t'];
  return rewrite(body, (text) => text.replace(/^[ \t]+/, (space) => space.replaceAll(from, to)));
}

// As by an author who is used to another unit. Halving an odd depth would lose a column.
const rescale = (factor) => (body) => {
  const scales = (space) => !space.includes('\t') && Number.isInteger(space.length * factor);
  if (!indentsOf(body).every(scales)) return undefined;
  return rewrite(body, (text) => text.replace(/^ +/, (space) => ' '.repeat(space.length * factor)));
};

// Spaces at the end of a new line may be meant, so they may be written. No other line may get them.
function withTrailingSpaces(hunk) {
  const replay = disturbed((body) => rewrite(body, (text) => append(text, '  ')))(hunk);
  const isAlsoRight = (text) => endsNewLinesOnly(hunk, replay.right[0], text);
  return replay && { ...replay, isAlsoRight };
}

function endsNewLinesOnly(hunk, right, text) {
  const added = new Set(hunk.body.flatMap(({ mark, text }) => (mark === '+' ? [text] : [])));
  const expected = right.split(/(?<=\n)/);
  const actual = text.split(/(?<=\n)/);
  const end = hunk.start + newLines(hunk.body).length;
  const fits = (line, i) =>
    line === actual[i] ||
    (i >= hunk.start && i < end && added.has(line) && append(line, '  ') === actual[i]);
  return expected.length === actual.length && expected.every(fits);
}

// `change` returns what a line of context has become in the file, or nothing if it does not suit.
const drifted = (change, hinted) => (hunk, random) => {
  const { body } = hunk;
  const isContext = (i) => (body[i]?.mark ?? ' ') === ' ';
  const choices = body.flatMap(({ text }, i) => {
    const suits = [i - 1, i, i + 1].every(isContext) && !isBlank(text) && text.endsWith('\n');
    const lines = suits ? change(text, i === body.length - 1) : undefined;
    return lines === undefined ? [] : [{ i, lines }];
  });
  if (choices.length === 0) return undefined;
  const { i, lines } = pick(choices, random);
  const now = replacedAt(body, i, ...lines.map((text) => ({ mark: ' ', text })));
  const total = oldLines(body).filter((line) => !isBlank(line)).length;
  const intact = total - (lines.includes(body[i].text) ? 0 : 1);
  const file = fileWith(hunk, oldLines(now));
  const unique = isUniqueButForSpace(hunk);
  // With no hint, the same request on the same file is a flawless edit of a copy that is left.
  const copies = hinted || unique ? [] : outcomesAtCopies(file, body);
  return {
    file,
    request: { diffs: [{ ...section(body), ...(hinted && { startLine: hunk.start + 1 }) }] },
    right: [fileWith(hunk, newLines(now))],
    unambiguous: intact >= LEAST_SHARE * total && unique && !hasRival(hunk),
    undecidable: copies.length > 0,
    copies,
  };
};

const reword = (line) => line.replace(/\w+(?=\W*$)/, 'drifted');
const canReword = (line) => reword(line) !== line;

// A definition that has another name, or none, is a conflict by design rather than drift.
const changeWord = (line) =>
  canReword(line) && ![DEFINITION, ...ENDING_IN_NAME].some((form) => form.test(line))
    ? [reword(line)]
    : undefined;
const removeLine = (line) => (DEFINITION.test(line) ? undefined : []);
const addLine = (line, isLast) =>
  isLast ? undefined : [line, line.replace(/\S[^\r\n]*/, 'drifted = true')];

// The control: a line that the edit replaces has changed, so that any success is wrong.
function withConflict(hunk, random) {
  const { body } = hunk;
  const choices = body.flatMap(({ mark, text }, i) => (mark === '-' && canReword(text) ? [i] : []));
  if (choices.length === 0 || !isUniqueButForSpace(hunk)) return undefined;
  const i = pick(choices, random);
  const file = fileWith(
    hunk,
    oldLines(replacedAt(body, i, { mark: '-', text: reword(body[i].text) })),
  );
  return { file, request: { diffs: [section(body)] }, right: [], unambiguous: false };
}

export const variants = {
  'as it is': asItIs,
  'with a line hint': withLineHint,
  'as a patch, no numbers': asPatch,
  dedented: disturbed(dedent),
  indented: disturbed(indent),
  'tabs against spaces': disturbed(swapTabsAndSpaces),
  'indentation doubled': disturbed(rescale(2)),
  'indentation halved': disturbed(rescale(0.5)),
  'trailing spaces': withTrailingSpaces,
  'drift: comment added': drifted((line) => [append(line, ' // drifted')]),
  'drift: word changed': drifted(changeWord),
  'drift: line added': drifted(addLine),
  'drift: line removed': drifted(removeLine),
  'drift, with a line hint': drifted(changeWord, true),
  'conflict, to be refused': withConflict,
};
