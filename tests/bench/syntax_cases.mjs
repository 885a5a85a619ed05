// The code on which syntax errors are scored, and the mistakes that are seeded in it.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

import { corpus, run } from './corpora.mjs';
import { seeded, shuffled } from './measure.mjs';
import { installedFromConda } from './install.mjs';
import { loadTypeScript } from './references_tsserver.mjs';
import { seedKinds, seedMistake } from './syntax_seeds.mjs';

const LARGEST_SEEDED = 60_000;

/** The files under `root` whose paths from there match, sorted. */
function filesUnder(root, pattern, folder = '') {
  return fs
    .readdirSync(path.join(root, folder), { withFileTypes: true })
    .filter(({ name }) => name !== 'testdata')
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .flatMap((entry) => {
      const file = path.join(folder, entry.name);
      if (entry.isDirectory()) return filesUnder(root, pattern, file);
      return entry.isFile() && pattern.test(file) ? [file] : [];
    });
}

const fails = (program, args) => (input) => {
  const { status, error } = spawnSync(program, args, {
    input,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  if (error) throw error;
  return status !== 0;
};

function goOracle() {
  return fails(path.join(installedFromConda('go-nocgo=1.26'), 'gofmt'), ['-e']);
}

function pythonOracle() {
  const python = run('python3', ['-c', 'import sys; print(sys.executable)']);
  return fails(python, ['-ISc', 'import sys; compile(sys.stdin.buffer.read(), "", "exec")']);
}

function typeScriptOracle() {
  const ts = loadTypeScript();
  return (text) =>
    ts.createSourceFile('a.ts', text, ts.ScriptTarget.Latest).parseDiagnostics.length > 0;
}

/** An `oracle` gives a function that tells whether a text is broken. */
export const codeBases = [
  {
    name: 'Linux kernel/',
    language: 'c',
    pattern: /\.[ch]$/,
    root: () => path.join(corpus('linux').root, 'kernel'),
  },
  { name: 'abseil', language: 'cpp', pattern: /\.h$/, root: () => '/usr/include/absl' },
  {
    name: 'Django',
    language: 'python',
    pattern: /\.py$/,
    root: () => corpus('django').root,
    oracle: pythonOracle,
  },
  {
    name: "Go's library",
    language: 'go',
    pattern: /\.go$/,
    root: () => corpus('go').root,
    oracle: goOracle,
  },
  {
    name: 'effect',
    language: 'typescript',
    pattern: /\.ts$/,
    root: () => corpus('effect').root,
    oracle: typeScriptOracle,
  },
];

export const sourcesOf = ({ root, pattern }) => filesUnder(root(), pattern);

/** Up to `count` mistakes of each kind, each as a `file`'s text `before` and `after` it. */
export function* seededCases(code, count, seed) {
  const random = seeded(seed);
  const root = code.root();
  const isBroken = code.oracle?.();
  const files = sourcesOf(code).filter(
    (file) => fs.statSync(path.join(root, file)).size < LARGEST_SEEDED,
  );
  for (const kind of seedKinds) {
    let found = 0;
    for (const file of shuffled(files, random).slice(0, 8 * count)) {
      const before = fs.readFileSync(path.join(root, file), 'utf8');
      const after = seedMistake(kind, code.language, before, random);
      if (after === undefined || (isBroken && (!isBroken(after) || isBroken(before)))) continue;
      yield { kind, file, before, after };
      if (++found === count) break;
    }
  }
}

/** The newest commits that modify C or C++, each as the `file`s' texts `before` and `after` it. */
export function* realCommits(history, count) {
  let found = 0;
  for (const { id, parent, subject, modified } of history.commits(4 * count)) {
    const files = modified.filter((file) => /\.(c|cc|cpp|cxx|h|hh|hpp)$/.test(file));
    const [old, now] = [parent, id].map((commit) =>
      history.blobs(files.map((file) => `${commit}:${file}`)),
    );
    const edits = files
      .map((file, i) => ({ file, before: old[i].toString(), after: now[i].toString() }))
      .filter(({ before, after }) => before !== '' && after !== '' && before !== after);
    if (edits.length === 0) continue;
    yield { id, subject, edits };
    if (++found === count) return;
  }
}
