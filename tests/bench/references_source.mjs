// What stands at a place in a source file, found without tandem.
import fs from 'node:fs';
import path from 'node:path';

import { loadTypeScript } from './references_tsserver.mjs';

const QUOTED = String.raw`"(?:\\[^]|[^"\\\n])*"|'(?:\\[^]|[^'\\\n])*'`;
const TRIPLE_QUOTED = String.raw`"""(?:\\[^]|[^\\])*?"""|'''(?:\\[^]|[^\\])*?'''`;
const C_COMMENT = String.raw`//.*|/\*[^]*?\*/`;
const C_PROSE = new RegExp(String.raw`${C_COMMENT}|\bR"(\w*)\([^]*?\)\1"|${QUOTED}`, 'g');
const PROSE = {
  python: new RegExp(String.raw`#.*|(?:\b[rR]?[fF][rR]?)?(?:${TRIPLE_QUOTED}|${QUOTED})`, 'g'),
  go: new RegExp(`${C_COMMENT}|\`[^\`]*\`|${QUOTED}`, 'g'),
  c: C_PROSE,
  cpp: C_PROSE,
};

const blank = (text) => text.replace(/[^\n]/g, ' ');

// What is between an f-string's braces is code.
const blankProse = (prose) =>
  /^r?f/i.test(prose)
    ? prose.replace(/\{\{|(\{[^{}]*\})|[^]/g, (text, code) => code ?? blank(text))
    : blank(prose);

const wordAt = (line, column) => /^[#\p{ID_Continue}$]*/u.exec(line.slice(column))[0];

/** Says of a place: `use`, `definition`, `variable` or `alias` (which it declares), or `prose`. */
function lexedRoles(text, language) {
  const lines = text.replace(PROSE[language], blankProse).split('\n');
  return ({ line, column }) => {
    if (wordAt(lines[line - 1], column) === '') return 'prose';
    const before = lines[line - 1].slice(0, column);
    if (language !== 'python') return 'use';
    if (/\b(?:def|class)\s+$/.test(before)) return 'definition';
    return /\bas\s+$/.test(before) ? 'alias' : 'use';
  };
}

// Regular expressions and templates are beyond a short lexer, so this asks TypeScript's parser.
function parsedRoles(text, file) {
  const ts = loadTypeScript();
  const source = ts.createSourceFile(file, text, ts.ScriptTarget.Latest, true);
  const roleOf = (name) => {
    const { parent } = name;
    if (parent.name !== name) return 'use';
    if (ts.isImportOrExportSpecifier(parent) && parent.propertyName) return 'alias';
    const defines = [ts.isFunctionLike, ts.isClassLike, ts.isInterfaceDeclaration];
    defines.push(ts.isTypeAliasDeclaration, ts.isEnumDeclaration, ts.isModuleDeclaration);
    if (defines.some((is) => is(parent))) return 'definition';
    const declares = [ts.isVariableDeclaration, ts.isParameter, ts.isEnumMember];
    declares.push(ts.isPropertyDeclaration, ts.isPropertySignature);
    return declares.some((is) => is(parent)) ? 'variable' : 'use';
  };
  const roles = new Map();
  const nodes = [source];
  for (const node of nodes) {
    ts.forEachChild(node, (child) => void nodes.push(child));
    if (!ts.isMemberName(node)) continue;
    const { line, character } = source.getLineAndCharacterOfPosition(node.getStart());
    roles.set(`${line + 1}:${character}`, roleOf(node));
  }
  return ({ line, column }) => roles.get(`${line}:${column}`) ?? 'prose';
}

export class Source {
  #files = new Map();

  constructor({ root, language }) {
    this.root = root;
    this.language = language;
  }

  #read(file) {
    if (!this.#files.has(file)) {
      const text = fs.readFileSync(path.join(this.root, file), 'utf8');
      this.#files.set(file, { text, lines: text.split('\n') });
    }
    return this.#files.get(file);
  }

  line({ file, line }) {
    return this.#read(file).lines[line - 1] ?? '';
  }

  word(place) {
    return wordAt(this.line(place), place.column);
  }

  /** The rest of the line, after the word. */
  after(place) {
    return this.line(place).slice(place.column + this.word(place).length);
  }

  role(place) {
    const entry = this.#read(place.file);
    entry.roleAt ??=
      this.language === 'typescript'
        ? parsedRoles(entry.text, place.file)
        : lexedRoles(entry.text, this.language);
    return entry.roleAt(place);
  }

  /** The lines of a C file's #define directives. */
  macroLines(file) {
    let continues = false;
    return this.#read(file).lines.flatMap((text, index) => {
      const inMacro = continues || /^\s*#\s*define\b/.test(text);
      continues = inMacro && /\\\s*$/.test(text);
      return inMacro ? [index + 1] : [];
    });
  }
}
