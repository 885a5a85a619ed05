// A seeded sample of a code base's definitions, and their references, by a language server alone.
import fs from 'node:fs';
import path from 'node:path';

import { Home } from '../support/home.mjs';
import { seeded, shuffled } from './measure.mjs';
import { clangd, gopls, pyright } from './references_lsp.mjs';
import { Source } from './references_source.mjs';
import { tsserver } from './references_tsserver.mjs';

const ORACLES = { python: pyright, typescript: tsserver, go: gopls, c: clangd, cpp: clangd };
// Raise this when the sample or the rules change, so that cached truths are computed again.
const RULES = 1;
const SEED = 1;
export const QUOTAS = { function: 45, method: 45, type: 30, variable: 15, field: 15 };
const SAMPLE_SIZE = Object.values(QUOTAS).reduce((sum, quota) => sum + quota);
const TEST_FILE = /(?:^|\/)(?:tests?|__tests__|benchmarks)\/|[._](?:test|spec)\.|(?:^|\/)test_/;
// The language calls or reads these without naming them.
const IMPLICIT = /^(?:__\w+__|_|main)$/;
// clangd lists these among a file's symbols. The first is an import, and the second defines nothing.
const USING_DECLARATION = /^\s*using\s+[\w:]+;/;
const FORWARD_DECLARATION = /^\s*(?:class|struct|union)\s+\w+;/;

export const keyOf = ({ file, line, column }) => `${file}:${line}:${column}`;

function isAskable(symbol, source) {
  const { name, kind, file } = symbol;
  if (!Object.hasOwn(QUOTAS, kind) || TEST_FILE.test(file) || IMPLICIT.test(name)) return false;
  if (FORWARD_DECLARATION.test(source.line(symbol))) return false;
  // The name of an embedded field is a use of a type, too.
  const isEmbedded = source.language === 'go' && /^\s*(?:$|\/\/|[`;}])/.test(source.after(symbol));
  return source.word(symbol) === name && !(isEmbedded && kind === 'field');
}

// Where a kind runs short of its quota, the others fill in, in proportion.
function sample(symbols) {
  const drawn = {};
  return shuffled(symbols, seeded(SEED))
    .map((symbol) => {
      drawn[symbol.kind] = (drawn[symbol.kind] ?? 0) + 1;
      return { symbol, turn: drawn[symbol.kind] / QUOTAS[symbol.kind] };
    })
    .sort((a, b) => a.turn - b.turn)
    .slice(0, SAMPLE_SIZE)
    .map(({ symbol }) => symbol)
    .sort((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1));
}

// pyright finds only the uses that are spelled alike, so it is asked about each alias too.
async function placesOf(symbol, server, source) {
  const places = new Map();
  const loaded = new Set(server.files);
  const asked = [symbol];
  for (const name of asked) {
    for (const place of await server.references(name)) {
      if (!loaded.has(place.file) || places.has(keyOf(place))) continue;
      places.set(keyOf(place), place);
      const [, as, alias] = /^(\s+as\s+)(\w+)/.exec(source.after(place)) ?? [];
      const imports = /^\s*(?:from\s.*\simport\s.*|\w+\s+as\s+\w+,?\s*)$/.test(source.line(place));
      if (source.language !== 'python' || !alias || !imports) continue;
      const aliasPlace = { ...place, column: place.column + source.word(place).length + as.length };
      places.set(keyOf(aliasPlace), aliasPlace);
      if (alias !== source.word(place)) asked.push(aliasPlace);
    }
  }
  return [...places.values()];
}

/**
 * `use` is a true reference, and so is `indirect`, a use that the server itself resolves to a
 * relative: an interface's method, or an override. A `definition` is none. The rest count for
 * neither side.
 */
async function roleOf(place, symbol, { server, source, definitions }) {
  const role = source.role(place);
  if (role !== 'use') return role;
  const defined = definitions.get(keyOf(place))?.kind;
  if (defined === 'variable' || defined === 'field') {
    if (symbol.kind !== 'type') return 'variable';
  } else if (defined) {
    return 'definition';
  }
  if (server.inactiveLines) return source.word(place) === symbol.name ? 'use' : 'expansion';
  if (symbol.kind !== 'method' && symbol.kind !== 'field') return 'use';
  const targets = await server.definitions(place);
  const isOwn = (target) => target.file === symbol.file && target.line === symbol.line;
  return targets.length > 0 && !targets.some(isOwn) ? 'indirect' : 'use';
}

async function askServer(code, server) {
  const source = new Source(code);
  const definitions = new Map();
  const unseenLines = {};
  for (const file of server.files) {
    for (const symbol of await server.symbols(file)) {
      if (!USING_DECLARATION.test(source.line(symbol))) definitions.set(keyOf(symbol), symbol);
    }
    const inactive = await server.inactiveLines?.(file);
    unseenLines[file] = inactive ? [...inactive, ...source.macroLines(file)] : [];
  }
  const symbols = [];
  for (const symbol of sample([...definitions.values()].filter((it) => isAskable(it, source)))) {
    const places = [];
    for (const place of await placesOf(symbol, server, source)) {
      places.push({ ...place, role: await roleOf(place, symbol, { server, source, definitions }) });
    }
    symbols.push({ ...symbol, places });
    if (symbols.length % 25 === 0) console.error(`  ${symbols.length} symbols`);
  }
  return { unseenLines, symbols };
}

/** `unseenLines` has an entry for each file that the server loaded. */
export async function truthOf(code) {
  const oracle = ORACLES[code.language];
  const server = oracle.version();
  const name = [code.name, code.version, code.language, server, `seed${SEED}`, `rules${RULES}`];
  const folder = path.join(process.env.TANDEM_DEV_CACHE, 'references');
  const file = path.join(folder, `${name.join('_').replace(/[^\w.-]/g, '-')}.json`);
  if (!fs.existsSync(file)) {
    console.error(`asking ${server} about ${code.name}`);
    const home = new Home();
    let running;
    try {
      running = await oracle.start(code, home);
      const truth = await askServer(code, running);
      fs.mkdirSync(folder, { recursive: true });
      fs.writeFileSync(`${file}.${process.pid}`, JSON.stringify(truth));
      fs.renameSync(`${file}.${process.pid}`, file);
    } finally {
      await running?.kill();
      fs.rmSync(home.base, { recursive: true, force: true });
    }
  }
  return { server, ...JSON.parse(fs.readFileSync(file, 'utf8')) };
}
