// What agents ask. Each query is `{tool, args, check(window, reply)}`, where the reply is the JSON
// envelope, a failure, or one result of a batch.
import assert from 'node:assert/strict';

import {
  HELPERS,
  SYNTAX_ERROR,
  functionsIn,
  lineNumbers,
  linesMatching,
  nameIn,
  valuesIn,
} from './source.mjs';

const ALL = { limit: 100_000, budget: 10_000_000 };

function dataOf({ data, error, complete, truncated }) {
  assert.equal(error, undefined);
  assert.ok(complete && !truncated, 'the answer is not whole');
  return data;
}

/** Null if there is no such file. */
const unlessMissing = (reply, describe) =>
  reply.errorCode === 'PATH_NOT_FOUND' ? null : describe(dataOf(reply));

/** A name that is in use, or one that this agent has lately replaced or been refused. */
function pickName({ project, dice, lastNames }) {
  if (lastNames.length > 0 && dice.chance(0.4)) return dice.pick(lastNames);
  return nameIn(project.pickFunction(dice).value);
}

export function grep(pattern, args = {}) {
  const regex = new RegExp(pattern, 'm');
  return {
    tool: 'grep',
    args: { pattern, ...args, ...ALL },
    check: (window, reply) =>
      window.expectMatches(
        dataOf(reply).matches,
        ({ line, text }) => ({ line, text: text.trim() }),
        (text) => linesMatching(text, regex).map((hit) => ({ ...hit, text: hit.text.trim() })),
      ),
  };
}

export const read = (path) => ({
  tool: 'read',
  args: { path, as: 'raw' },
  check: (window, reply) =>
    window.expect(
      path,
      unlessMissing(reply, ({ content }) => content),
      (text) => text,
    ),
});

export const references = (helper) => ({
  tool: 'symbols',
  args: { symbol: helper, path: 'core.py', kind: 'reference', includeImports: false, ...ALL },
  check(window, reply) {
    const call = new RegExp(`x = ${helper}\\(`);
    window.expectMatches(
      dataOf(reply).matches,
      ({ line, column, confidence }) => [line, column, confidence],
      (text) => lineNumbers(text, call).map((line) => [line, '    x = '.length, 'high']),
    );
  },
});

function expectDefinitions(window, matches, name) {
  const definition = new RegExp(`def ${name}\\(`);
  window.expectMatches(
    matches,
    ({ line }) => line,
    (text) => lineNumbers(text, definition),
  );
}

const defines = (name, line) => (text) =>
  functionsIn(text).some((found) => found[0] === name && found[1] === line);

export const QUERIES = {
  symbols(agent) {
    const name = pickName(agent);
    return {
      tool: 'symbols',
      args: { query: name, kind: 'definition' },
      check: (window, reply) => expectDefinitions(window, dataOf(reply).matches, name),
    };
  },

  references: ({ dice }) => references(dice.pick(HELPERS)),

  fuzzy(agent) {
    const name = pickName(agent);
    return {
      tool: 'symbols',
      args: { query: name.replaceAll('_', ''), fuzzy: true, ...ALL },
      check(window, { data: { matches }, complete }) {
        for (const { file, name, line } of matches) window.expect(file, true, defines(name, line));
        // It may say that the index is behind, and then miss names.
        const named = matches.filter((match) => match.name === name);
        if (complete) expectDefinitions(window, named, name);
      },
    };
  },

  grep(agent) {
    const { project, dice } = agent;
    const note = () => nameIn(project.pickModule(dice).slots[0].value);
    const name = dice.chance(0.5) ? pickName(agent) : note();
    return dice.chance(0.5) ? grep(name, { word: true }) : grep(`_${name.split('_')[2]}\\b`);
  },

  read: ({ project, dice }) => read(project.pickModule(dice).path),

  'read a symbol'({ project, dice }) {
    const { file, value } = project.pickFunction(dice);
    const isIt = (other) => other.startsWith(`def ${nameIn(value)}(`);
    return {
      tool: 'read',
      args: { path: file.path, symbol: nameIn(value) },
      check(window, reply) {
        const found = !['SYMBOL_NOT_FOUND', 'PATH_NOT_FOUND'].includes(reply.errorCode);
        const shown = found ? `${dataOf(reply).content.replace(/^ *\d+ \| /gm, '')}\n` : undefined;
        window.expect(file.path, shown, (text) => valuesIn(text ?? '').find(isIt));
      },
    };
  },

  skeleton({ project, dice }) {
    const { path } = project.pickModule(dice);
    const functions = ({ symbols }) =>
      symbols.filter(({ kind }) => kind === 'function').map(({ name, line }) => [name, line]);
    return {
      tool: 'skeleton',
      args: { path },
      check: (window, reply) =>
        window.expect(path, unlessMissing(reply, functions), (text) =>
          text === null ? null : functionsIn(text),
        ),
    };
  },

  map: () => ({
    tool: 'map',
    args: { budget: 4000 },
    check(window, { data: { keySymbols } }) {
      assert.ok(keySymbols.some(({ name }) => HELPERS.includes(name)));
      for (const { file, name, line } of keySymbols) window.expect(file, true, defines(name, line));
    },
  }),

  context({ project, dice }) {
    const { file, value } = project.pickFunction(dice);
    const goal = nameIn(value);
    return {
      tool: 'context',
      args: { goal },
      check(window, { data: { items }, complete }) {
        const bodies = items.filter(
          ({ type, kind }) => type === 'symbol_body' && kind === 'function',
        );
        for (const { path, content } of bodies) {
          window.expect(path, true, (text) => text?.includes(content));
        }
        if (complete && !bodies.some(({ name }) => name === goal)) {
          window.expect(file.path, false, (text) => (text ?? '').includes(goal));
        }
      },
    };
  },

  impact({ dice }) {
    const helper = dice.pick(HELPERS);
    return {
      tool: 'impact',
      args: { symbol: helper, path: 'core.py', depth: 1, ...ALL },
      check(window, reply) {
        const calls = dataOf(reply).references.filter(({ enclosing }) => enclosing);
        window.expectMatches(
          calls.map(({ path, line }) => ({ file: path, line })),
          ({ line }) => line,
          (text) => lineNumbers(text, new RegExp(`x = ${helper}\\(`)),
        );
      },
    };
  },

  diagnostics({ project, dice }) {
    const { path } = project.pickModule(dice);
    return {
      tool: 'diagnostics',
      args: { path },
      check(window, reply) {
        const lines = reply.errorCode === 'PATH_NOT_FOUND' ? [] : dataOf(reply).diagnostics;
        window.expect(path, [...new Set(lines.map(({ line }) => line))], (text) =>
          lineNumbers(text, new RegExp(SYNTAX_ERROR)),
        );
      },
    };
  },

  /** Other queries, between reads of the twins, which one snapshot must show alike. */
  batch(agent) {
    const { project, dice } = agent;
    const kinds = ['symbols', 'grep', 'read', 'skeleton', 'references'];
    const [left, right] = project.twins.map(({ path }) => read(path));
    const parts = [left, ...[0, 1, 2].map(() => QUERIES[dice.pick(kinds)](agent)), right];
    return {
      tool: 'batch',
      args: { operations: parts.map(({ tool, args }) => ({ op: tool, ...args })), budget: 1e8 },
      check(window, reply) {
        const { results } = dataOf(reply);
        parts.forEach(({ check }, i) => check(window, results[i]));
        if (project.twins.some((file) => window.wasTorn(file))) return;
        assert.equal(results[0].data.content, results.at(-1).data.content, 'half of an edit');
      },
    };
  },
};
