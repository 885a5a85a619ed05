// Compares tandem's outlines with the tags of Universal Ctags, on a sample of real code.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

import { corpus } from './corpora.mjs';
import { seeded, shuffled } from './measure.mjs';

const SAMPLE_SIZE = 300;
const MAX_FILE_BYTES = 200_000;

// `ctags` is its name for the language. `apart` are the kinds of tag that tandem does not take
// for definitions, and `options` turn on the kinds that it does.
const languages = {
  c: { corpus: 'linux', files: /\.[ch]$/, ctags: 'C', options: ['--kinds-C=+px'] },
  cpp: {
    corpus: 'googletest',
    files: /\.(h|hh|hpp|cc|cpp|cxx)$/,
    ctags: 'C++',
    options: ['--kinds-C++=+px'],
  },
  go: {
    corpus: 'go',
    files: /\.go$/,
    ctags: 'Go',
    apart: ['package', 'packageName', 'anonMember'],
  },
  rust: { corpus: 'rust', files: /\.rs$/, ctags: 'Rust' },
  java: { corpus: 'jdk', files: /\.java$/, ctags: 'Java', apart: ['package'] },
  csharp: { corpus: 'react-native-windows', files: /\.cs$/, ctags: 'C#' },
  kotlin: { corpus: 'expo-modules-core', files: /\.kts?$/, ctags: 'Kotlin', apart: ['package'] },
  python: { corpus: 'django', files: /\.py$/, ctags: 'Python', apart: ['unknown', 'namespace'] },
  typescript: { corpus: 'rxjs', files: /\.ts$/, ctags: 'TypeScript' },
  javascript: { corpus: 'eslint', files: /\.[cm]?js$/, ctags: 'JavaScript' },
  ruby: { corpus: 'activerecord', files: /\.rb$/, ctags: 'Ruby' },
  php: { corpus: 'symfony-console', files: /\.php$/, ctags: 'PHP', apart: ['alias'] },
  lua: { corpus: 'luarocks', files: /\.lua$/, ctags: 'Lua' },
  bash: { corpus: 'dracut', files: /\.sh$/, ctags: 'Sh', apart: ['heredoc'] },
};

/** Each word is a language or a folder, in which every language is compared. */
export function chooseComparisons(words) {
  const all = Object.keys(languages);
  return (words.length > 0 ? words : all).flatMap((word) => {
    if (all.includes(word)) return [{ name: word, fetch: () => corpus(languages[word].corpus) }];
    if (!fs.statSync(word, { throwIfNoEntry: false })?.isDirectory()) {
      throw new Error(`${word} is neither a folder nor one of ${all.join(', ')}`);
    }
    const folder = { name: word, root: path.resolve(word), version: '' };
    return all.map((name) => ({ name, fetch: () => folder }));
  });
}

function filesUnder(root, pattern) {
  const files = [];
  for (const folders = ['.']; folders.length > 0;) {
    const folder = folders.pop();
    for (const entry of fs.readdirSync(path.join(root, folder), { withFileTypes: true })) {
      const file = path.join(folder, entry.name);
      if (entry.isDirectory() && !entry.name.startsWith('.')) folders.push(file);
      if (entry.isFile() && pattern.test(file)) files.push(file);
    }
  }
  return files.sort();
}

// A copy, so that the daemon does not index the rest.
function copySample(from, pattern, to) {
  const sample = [];
  for (const file of shuffled(filesUnder(from, pattern), seeded(1))) {
    if (sample.length === SAMPLE_SIZE) break;
    if (fs.statSync(path.join(from, file)).size > MAX_FILE_BYTES) continue;
    fs.cpSync(path.join(from, file), path.join(to, file));
    sample.push(file);
  }
  return sample;
}

function tagsByFile({ ctags, options = [], apart = [] }, root, files) {
  const output = execFileSync(
    'ctags-universal',
    ['--options=NONE', '--quiet', '--output-format=json', '--fields=NFnK', '--sort=no']
      .concat(`--language-force=${ctags}`, options, ['-f', '-'])
      .concat(files.map((file) => `./${file}`)),
    { cwd: root, encoding: 'utf8', maxBuffer: 2 ** 30, stdio: ['ignore', 'pipe', 'ignore'] },
  );
  const tags = new Map(files.map((file) => [file, []]));
  for (const line of output.split('\n').filter(Boolean)) {
    const tag = JSON.parse(line);
    const isNameless = /^(__anon|<)/.test(tag.name) || tag.name === '_';
    if (!isNameless && !apart.includes(tag.kind)) tags.get(path.normalize(tag.path))?.push(tag);
  }
  return tags;
}

const flatten = (symbols, parent) =>
  symbols.flatMap((symbol) => [{ ...symbol, parent }, ...flatten(symbol.children, symbol)]);

async function symbolsOf(agent, file) {
  const reply = await agent.callTool({
    name: 'skeleton',
    arguments: { path: file, includeImports: false, format: 'json' },
  });
  if (reply.isError) throw new Error(`${file}: ${reply.content[0].text}`);
  return flatten(reply.structuredContent.data.symbols);
}

// The two write operators, quoted names and qualified names in their own ways.
const plain = (name) =>
  name
    .replace(/[\s`@$]|^r#/g, '')
    .replace(/^(\w+)\(.*/, '$1')
    .split(/[.:\\]/)
    .at(-1);

/** Pairs them by name and line, or else by name within the definition's lines. */
function differences(tags, symbols) {
  const unpaired = new Set(symbols);
  const byName = new Map(symbols.map(({ name }) => [plain(name), []]));
  for (const symbol of symbols) byName.get(plain(symbol.name)).push(symbol);
  const lacks = (fits) => (tag) =>
    !unpaired.delete(
      byName.get(plain(tag.name))?.find((symbol) => unpaired.has(symbol) && fits(symbol, tag)),
    );
  const onlyTags = tags
    .filter(lacks((symbol, tag) => symbol.line === tag.line))
    .filter(lacks((symbol, tag) => symbol.startLine <= tag.line && tag.line <= symbol.endLine));
  return { onlyTags, onlySymbols: [...unpaired] };
}

const isFunction = (symbol) => symbol?.kind === 'function' || symbol?.kind === 'method';

function printKinds(report, label, places, show) {
  const kinds = [...new Set(places.map(({ kind }) => kind))]
    .map((kind) => ({ kind, all: places.filter((place) => place.kind === kind) }))
    .sort((a, b) => b.all.length - a.all.length);
  report.figure(label, kinds.map(({ kind, all }) => `${all.length} ${kind}`).join(', ') || 'none');
  for (const { kind, all } of kinds) {
    for (const { file, line, name, text } of shuffled(all, seeded(1)).slice(0, show)) {
      console.log(`    ${kind} ${name}  ${file}:${line}  ${text.trim().slice(0, 100)}`);
    }
  }
}

/** Prints `show` examples of each kind of difference. */
export async function compareOutlines(home, { name, fetch }, report, show) {
  const code = fetch();
  const root = path.join(home.base, 'sample');
  const files = copySample(code.root, languages[name].files, root);
  if (files.length === 0) return;
  const agent = await home.agent(['--root', root, 'mcp']);
  const missed = [];
  const added = [];
  let total = 0;
  for (const [file, tags] of tagsByFile(languages[name], root, files)) {
    const symbols = await symbolsOf(agent, file);
    const lines = fs.readFileSync(path.join(root, file), 'utf8').split('\n');
    const place = ({ kind, name, line }, isLocal) => ({
      kind: isLocal ? `local ${kind}` : kind,
      ...{ file, name, line, text: lines[line - 1] ?? '' },
    });
    const isInBody = ({ line }) =>
      symbols.some((symbol) => isFunction(symbol) && symbol.line < line && line <= symbol.endLine);
    const { onlyTags, onlySymbols } = differences(tags, symbols);
    total += tags.length;
    missed.push(...onlyTags.map((tag) => place(tag, isInBody(tag))));
    added.push(...onlySymbols.map((symbol) => place(symbol, isFunction(symbol.parent))));
  }
  const found = total - missed.length;
  report.section(`${name} outlines: ${code.name} ${code.version}, ${files.length} files`);
  report.figure(
    'found of the tags',
    `${found} of ${total}, ${((100 * found) / total).toFixed(1)}%`,
  );
  printKinds(report, 'only in Ctags', missed, show);
  printKinds(report, 'only in tandem', added, show);
}
