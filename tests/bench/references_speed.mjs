// The time to find the references to a name that few files use, beside one run of ripgrep.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

import { duration, median, percentile, seeded, shuffled, timeProgram, timed } from './measure.mjs';
import { askReferences } from './references.mjs';
import { sourceFiles } from './references_corpora.mjs';

// In ctags' words. Go's constants stand in for macros.
const KINDS = {
  c: ['function', 'macro', 'struct', 'member'],
  go: ['func', 'const', 'struct', 'member'],
};
// Most names are in very few files, so each of these ranges of file counts gets its own draw.
const RANGES = [
  [2, 4],
  [5, 9],
  [10, 24],
  [25, 49],
];
const NAMES_PER_KIND_AND_RANGE = 6;
const TAGGED_FILES = 3000;
const CANDIDATES_PER_KIND = 1000;
const CANDIDATES_PER_KIND_AND_FILE = 3;
const RIPGREP_RUNS = 7;

const output = (home, cwd, program, args, input) =>
  execFileSync(program, args, { cwd, env: home.env, input, encoding: 'utf8', maxBuffer: 2 ** 30 });

function candidates(home, root, language, random) {
  const files = shuffled(sourceFiles(root, language), random).slice(0, TAGGED_FILES);
  const flags = ['-x', '--sort=no', '--_xformat=%N %K %n %F', '-L', '-'];
  const tags = output(home, root, 'ctags-universal', flags, files.join('\n'));
  const drawn = new Map();
  const draw = (key, most) => drawn.set(key, (drawn.get(key) ?? 0) + 1).get(key) <= most;
  return shuffled([...tags.matchAll(/^(\w+) (\w+) (\d+) (.+)$/gm)], random)
    .map(([, name, kind, line, file]) => ({ name, kind, file, line: Number(line) }))
    .filter(
      ({ name, kind, file }) =>
        KINDS[language].includes(kind) &&
        draw(`${kind} in ${file}`, CANDIDATES_PER_KIND_AND_FILE) &&
        draw(`name ${name}`, 1) &&
        draw(kind, CANDIDATES_PER_KIND),
    );
}

/** How many files hold each name as a word. A grep for so many words takes far longer. */
function fileCounts(home, root, names) {
  const counts = new Map(names.map((name) => [name, 0]));
  const listing = output(home, root, 'rg', ['--files', '--null', '--no-ignore', '.']);
  for (const file of listing.split('\0').slice(0, -1)) {
    const words = fs.readFileSync(path.join(root, file), 'latin1').match(/\w+/g) ?? [];
    for (const name of new Set(words.filter((word) => counts.has(word)))) {
      counts.set(name, counts.get(name) + 1);
    }
  }
  return counts;
}

function rareNames(home, root, language) {
  const random = seeded(2);
  const tags = candidates(home, root, language, random);
  const counts = fileCounts(
    home,
    root,
    tags.map(({ name }) => name),
  );
  const chosen = KINDS[language].flatMap((kind) =>
    RANGES.flatMap(([least, most]) =>
      tags
        .map((tag) => ({ ...tag, files: counts.get(tag.name) }))
        .filter((tag) => tag.kind === kind && tag.files >= least && tag.files <= most)
        .slice(0, NAMES_PER_KIND_AND_RANGE),
    ),
  );
  return shuffled(chosen, random);
}

export async function measureRareReferences(home, { name: corpusName, root }, language, report) {
  const symbols = rareNames(home, root, language);
  const greps = [];
  for (const { name } of symbols.slice(0, RIPGREP_RUNS)) {
    greps.push(
      await timeProgram('rg', ['-nw', '--no-ignore', name, '.'], { cwd: root, env: home.env }),
    );
  }
  const grep = median(greps);

  // A new daemon, asked once for each name, has no earlier answer to draw on.
  home.json(['--root', root, 'daemon', 'stop']);
  home.json(['--root', root, 'index']);
  const agent = await home.agent(['--root', root, 'mcp']);
  const answers = [];
  for (const symbol of symbols) {
    const { seconds, value } = await timed(() => askReferences(agent, symbol));
    if (!value.error) answers.push({ ...symbol, seconds, found: value.matches.length });
  }
  await agent.close();
  if (answers.length === 0) throw new Error('tandem resolved none of the names');

  const times = (some) => some.map(({ seconds }) => seconds);
  const describe = (seconds) => `${duration(seconds)}, ${(seconds / grep).toFixed(2)} times rg`;
  const summary = (some) =>
    `median ${describe(median(times(some)))}; 95th percentile ${describe(percentile(times(some), 0.95))}`;
  const found = answers.reduce((total, answer) => total + answer.found, 0);
  report.figure(
    'names in under 50 files',
    `${answers.length} of ${symbols.length} resolved, ${found} references; rg -nw ${duration(grep)}`,
  );
  report.figure('their references', summary(answers));
  for (const [least, most] of RANGES) {
    const inRange = answers.filter(({ files }) => files >= least && files <= most);
    if (inRange.length > 0)
      report.figure(`  ${inRange.length} in ${least} to ${most} files`, summary(inRange));
  }
  if (corpusName === 'linux') {
    report.target('95% of them faster than rg', percentile(times(answers), 0.95) < grep);
  }
}
