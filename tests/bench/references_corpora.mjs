// The code bases on which references are scored, and the project files that their packages lack.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';

import { corpus } from './corpora.mjs';

const SUFFIXES = {
  python: /\.pyi?$/,
  typescript: /\.[cm]?[jt]sx?$/,
  go: /\.go$/,
  c: /\.[ch]$/,
  cpp: /\.(?:cc|cpp|cxx|h|hh|hpp|hxx)$/,
};

const PROJECT_FILES = {
  python: '.',
  typescript: 'tsconfig.json',
  go: 'go.mod',
  c: 'compile_commands.json',
  cpp: 'compile_commands.json',
};

const languages = Object.keys(SUFFIXES);

/** The sorted paths of a language's files, without hidden folders, dependencies and symlinks. */
export function sourceFiles(root, language) {
  const files = [];
  const folders = [''];
  for (const folder of folders) {
    for (const entry of fs.readdirSync(path.join(root, folder), { withFileTypes: true })) {
      if (/^\.|^node_modules$/.test(entry.name)) continue;
      const file = path.join(folder, entry.name);
      if (entry.isDirectory()) folders.push(file);
      if (entry.isFile() && SUFFIXES[language].test(file)) files.push(file);
    }
  }
  return files.sort();
}

function write(folder, name, text) {
  const file = path.join(folder, name);
  if (!fs.existsSync(file) || fs.readFileSync(file, 'utf8') !== text) fs.writeFileSync(file, text);
}

// Each `prepare` takes the folder of the code, and returns the workspace's root.
const python = { language: 'python', prepare: path.dirname };

const typescript = (paths) => ({
  language: 'typescript',
  prepare(code) {
    const compilerOptions = {
      strict: true,
      target: 'esnext',
      module: 'preserve',
      allowImportingTsExtensions: true,
      noEmit: true,
      paths,
    };
    const config = { compilerOptions, include: [path.basename(code)] };
    write(path.dirname(code), 'tsconfig.json', JSON.stringify(config, null, 2));
    return path.dirname(code);
  },
});

// Offline, go loads no module that requires a missing one, but it bears missing imports.
const go = {
  language: 'go',
  prepare(code) {
    const [module] = /^module .*/m.exec(fs.readFileSync(path.join(code, 'go.mod'), 'utf8'));
    write(code, 'go.mod', `${module}\n\ngo 1.19\n`);
    return code;
  },
};

const compiled = (language, units, flags) => ({
  language,
  prepare(code) {
    const compiler = language === 'c' ? ['gcc'] : ['g++', '-std=c++17'];
    const commands = sourceFiles(code, language)
      .filter((file) => units.test(file))
      .map((file) => ({ directory: code, file, arguments: [...compiler, ...flags, '-c', file] }));
    write(code, 'compile_commands.json', JSON.stringify(commands, null, 2));
    return code;
  },
});

const heldOut = (codeBase) => ({ ...codeBase, heldOut: true });

const codeBases = {
  rich: python,
  django: python,
  networkx: python,
  sphinx: heldOut(python),
  tornado: heldOut(python),
  rxjs: typescript(),
  zod: typescript({ zod: ['./zod/index.ts'], 'zod/*': ['./zod/*/index.ts'] }),
  effect: typescript({ 'effect/*': ['./effect/*.ts'] }),
  mobx: heldOut(typescript()),
  'query-core': heldOut(typescript()),
  goldmark: go,
  starlark: go,
  goleveldb: go,
  cty: heldOut(go),
  dns: heldOut(go),
  'tree-sitter': compiled('c', /^src\/(?!lib\.c)\w+\.c$/, ['-Iinclude', '-Isrc']),
  bluez: heldOut(compiled('c', /(?<!-glib|-ell|shell|tester)\.c$/, ['-I.', '-Ilib'])),
  leveldb: compiled('cpp', /^(?:db|table|util|helpers)\/(?!.*win).*\.cc$/, [
    '-I.',
    '-Iinclude',
    '-DLEVELDB_PLATFORM_POSIX',
    '-DOS_LINUX',
  ]),
  googletest: heldOut(
    compiled('cpp', /^google\w+\/(?:src|samples)\/(?!.*-all).*\.cc$/, [
      '-Igoogletest',
      '-Igoogletest/include',
      '-Igooglemock/include',
    ]),
  ),
};

export function namedCodeBase(name) {
  const { root, version } = corpus(name);
  const { language, prepare, heldOut } = codeBases[name];
  return { name, version, language, heldOut, root: prepare(root) };
}

/** A folder is taken as it is, and its version is a digest of its source files. */
function folderCodeBase(folder, language) {
  const root = fs.realpathSync(folder);
  const digest = createHash('sha256');
  for (const file of sourceFiles(root, language)) {
    digest.update(`${file}\0`).update(fs.readFileSync(path.join(root, file)));
  }
  return { name: path.basename(root), version: digest.digest('hex').slice(0, 12), language, root };
}

/**
 * Reads `[NAME | LANGUAGE | LANGUAGE:FOLDER | all]...` as a list of functions that each fetch a code
 * base. A held-out one is chosen only by its name, or by `all`.
 */
export function chooseCodeBases(words) {
  const names = Object.keys(codeBases);
  const named = (name) => () => namedCodeBase(name);
  const forTuning = names.filter((name) => !codeBases[name].heldOut);
  if (words.length === 0) return forTuning.map(named);
  return words.flatMap((word) => {
    if (word === 'all') return names.map(named);
    if (names.includes(word)) return [named(word)];
    const [, language, folder] = /^([^:]*)(?::(.*))?$/s.exec(word);
    if (!languages.includes(language)) {
      throw new Error(
        `unknown code base ${word}; choose from ${names.join(', ')}, all, LANGUAGE or ` +
          `LANGUAGE:FOLDER, where LANGUAGE is one of ${languages.join(', ')}`,
      );
    }
    if (folder === undefined) {
      return forTuning.filter((name) => codeBases[name].language === language).map(named);
    }
    const needed = path.join(folder, PROJECT_FILES[language]);
    if (!fs.existsSync(needed)) throw new Error(`${word} needs ${needed}, which does not exist`);
    return [() => folderCodeBase(folder, language)];
  });
}
