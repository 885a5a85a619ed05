// The example calls of codebone's own reference, and each field of its results.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';

import { assertFields, assertHolds, codebone, project } from '../support/codebone.mjs';
import { def } from '../support/workspace.mjs';

const file = 'src/mcp-server.ts';
const signature = /^(export )?function createSdkServer\(projectRoot: string\): Server$/;

async function idOf(cb, query) {
  return (await cb.data('symbols', { query, kind: 'definition' })).matches[0].symbolId;
}

test('the nine tools are listed with their defaults', async (t) => {
  const { tools } = await (await codebone(t)).agent.client.listTools();
  const schemas = Object.fromEntries(tools.map(({ name, inputSchema }) => [name, inputSchema]));
  assert.deepEqual(
    Object.keys(schemas),
    'map skeleton symbols read context impact batch index doctor'
      .split(' ')
      .map((name) => `codebone_${name}`),
  );
  assertFields(
    schemas.codebone_map.properties,
    'path budget limit offset ignore maxFiles maxFileBytes timeoutMs',
  );
  assert.deepEqual(schemas.codebone_context.required, ['goal']);
  assert.equal(schemas.codebone_read.properties.maxBytes.default, 65536);
});

test('map', async (t) => {
  const cb = await codebone(t);
  const { data, text } = await cb.both('map', { path: '.', budget: 1200 });
  assertHolds(data, {
    languages: { python: 1, typescript: 5 },
    files: { indexed: 6, ignored: 0, unsupported: 1 },
    entrypoints: ['src/index.ts', file],
    limit: 100,
    offset: 0,
    total: 4,
    hasMore: false,
    warnings: [],
    truncated: false,
  });
  assertHolds(
    data.topDirectories.find(({ path }) => path === 'src/core'),
    { files: 2, symbols: 7 },
  );
  assertHolds(data.graph, { imports: 5, resolvedImports: 4, exports: 5 });
  assert.deepEqual(data.graph.hotFiles[0], { path: file, imports: 1, importedBy: 2 });
  assert.deepEqual(data.suggestedReads[0], { command: 'skeleton', path: 'src/index.ts' });
  assertHolds(data.suggestedReads.at(-1), { command: 'context', budget: 4800 });
  assertFields(data.suggestedNextReads[0], 'tool args reason priority');
  for (const { tool, args } of data.suggestedNextReads) await cb.agent.text(tool, args);
  assert.ok(
    text.startsWith(`Project: .
Languages: typescript 5, python 1
Files: 6 indexed, 0 ignored, 1 unsupported
Graph: 5 imports (4 resolved), 5 exports

Entrypoints:
  src/index.ts
  ${file}

Suggested first reads:
  codebone skeleton src/index.ts
`),
    text,
  );

  const first = await cb.data('map', { limit: 3 });
  const second = await cb.data('map', { limit: 3, offset: 3 });
  assert.deepEqual([first.hasMore, first.truncated, second.hasMore], [true, true, false]);
  assert.deepEqual([...first.topDirectories, ...second.topDirectories], data.topDirectories);
});

test('skeleton of a file', async (t) => {
  const cb = await codebone(t);
  const { data, text } = await cb.both('skeleton', {
    path: file,
    budget: 12000,
    includeImports: true,
  });
  assertHolds(data, { file, language: 'typescript', totalLines: 9, warnings: [] });
  assert.deepEqual(
    data.symbols.map(({ kind, name, source }) => [kind, source ?? name]),
    [
      ['import', './core/server.js'],
      ['import', 'node:path'],
      ['constant', 'NAME'],
      ['function', 'createSdkServer'],
    ],
  );
  const symbol = data.symbols.at(-1);
  assertHolds(symbol, {
    symbolId: `${file}#function:createSdkServer@6:${symbol.startColumn}-9:1:${symbol.contentHash}`,
    qualifiedName: 'createSdkServer',
    exported: true,
    confidence: 'high',
    parameters: [{ name: 'projectRoot', type: 'string' }],
    returnType: 'Server',
    visibility: 'public',
    language: 'typescript',
    file,
    startLine: 6,
    endLine: 9,
    endColumn: 1,
  });
  assert.match(symbol.contentHash, /^[0-9a-f]{8}$/);
  assert.match(symbol.signature, signature);
  assert.match(
    project[file].slice(symbol.startByte, symbol.endByte),
    /^(export )?function [^]*\n}$/,
  );
  assert.match(
    text,
    /^src\/mcp-server.ts \(9 lines, ~\d+ tokens hidden\)\n[^]*\n6\.\.9 {2}FUNCTION /,
  );

  const { signatures } = await cb.data('skeleton', { path: file, signatures: true });
  assertHolds(signatures.at(-1), {
    name: 'createSdkServer',
    kind: 'function',
    signature: symbol.signature,
    range: { startLine: 6, endLine: 9 },
  });
});

test('skeleton of a folder', async (t) => {
  const cb = await codebone(t);
  const { data, text } = await cb.both('skeleton', {
    path: 'src/core',
    mode: 'summary',
    maxFiles: 10,
    budget: 4000,
  });
  assertHolds(data, { files: 2, mode: 'summary', truncated: false });
  assertHolds(data.skeletons[1], {
    schemaVersion: 'codebone.v1',
    file: 'src/core/server.ts',
    language: 'typescript',
    totalLines: 12,
  });
  assert.equal(data.skeletons[1].symbols[0].name, 'Server');
  assert.deepEqual(text.split('\n').slice(0, 6), [
    '═══ src/core/secure.ts (7 lines) ═══',
    '   3  CLASS      SecureServer',
    '   4    METHOD   listTools',
    '',
    '═══ src/core/server.ts (12 lines) ═══',
    '   1  CLASS      Server',
  ]);

  const cut = await cb.both('skeleton', { path: 'src/core', maxFiles: 1 });
  assertHolds(cut.data, { files: 1, mode: 'full', truncated: true });
  assertFields(cut.data.omitted[0], 'path reason');
  assert.match(cut.data.warnings[0], /^TRUNCATED:1 more file/);
  assert.match(cut.text, /^═══ src\/core\/secure.ts \(7 lines, ~\d+ tokens hidden\) ═══\n/);
  assert.match(cut.text, /\n {2}4\.\.6 {2}METHOD listTools/);
});

test('symbols', async (t) => {
  const cb = await codebone(t);
  const query = 'createSdkServer';
  const data = await cb.data('symbols', { query, path: '.', kind: 'definition', limit: 5 });
  assertHolds(data, { query, limit: 5, offset: 0, total: 1, hasMore: false });
  assertHolds(data.matches[0], {
    kind: 'definition',
    exported: true,
    file,
    line: 6,
    column: 16,
    symbolKind: 'function',
    confidence: 'high',
  });
  assert.match(data.matches[0].symbolId, /^src\/mcp-server.ts#function:createSdkServer@6:/);
  assert.match(data.matches[0].signature, signature);
  assert.match(data.matches[0].context, /function createSdkServer\(/);

  const all = await cb.both('symbols', { query });
  assert.deepEqual(
    all.text.split('\n').map((row) => row.split('  ')[0]),
    [
      'IMPORT src/index.ts:1',
      'REFERENCE src/index.ts:3',
      `DEFINITION ${file}:6`,
      'IMPORT tests/mcp-server.test.ts:1',
      'REFERENCE tests/mcp-server.test.ts:3',
    ],
  );
  assertFields(
    all.data.matches[0],
    'symbolId exported column symbolKind signature context confidence',
  );
  assert.deepEqual(all.data.matches[1], {
    kind: 'reference',
    file: 'src/index.ts',
    line: 3,
    column: 0,
    context: "createSdkServer('.');",
    confidence: 'high',
    symbolKind: 'reference',
    source: 'ast',
  });
});

test('read', async (t) => {
  const cb = await codebone(t);
  const { data, text } = await cb.both('read', {
    path: file,
    lines: '7:8',
    context: 0,
    maxBytes: 65536,
  });
  const content =
    '   7 |   const token = path.resolve(projectRoot);\n   8 |   return new Server(token);';
  assertHolds(data, {
    file,
    label: `${file}:7..8`,
    startLine: 7,
    endLine: 8,
    content,
    text: content,
  });
  assert.equal(text, `${file}:7..8\n${content}`);

  const symbolId = await idOf(cb, 'createSdkServer');
  assertHolds(await cb.data('read', { path: file, symbolId, context: 2 }), {
    symbolId,
    label: `${file}:6..9 - function createSdkServer`,
    startLine: 4,
    endLine: 9,
    warnings: [],
  });
  assertHolds(await cb.data('read', { path: file, lines: '2:2', context: 1, symbolId }), {
    label: `${file}:2..2`,
    startLine: 1,
    endLine: 3,
  });
  assertHolds(await cb.data('read', { path: file, symbolId, symbol: 'NAME' }), { symbolId });
  assertHolds(await cb.data('read', { path: file }), { label: `${file}:1..9` });
  assertHolds(await cb.data('read', { path: file, lines: '8:99' }), {
    label: `${file}:8..9`,
    warnings: ['line_range_clamped:file_has_9_lines'],
  });
});

test('context as an overview', async (t) => {
  const cb = await codebone(t);
  const goal = 'understand MCP tools';
  const { data, text } = await cb.both('context', {
    goal,
    path: '.',
    mode: 'overview',
    budget: 8000,
    includeTests: true,
  });
  assertHolds(data, { goal, mode: 'overview', budget: 8000, omitted: [] });
  assert.ok(data.usedTokens > 0 && data.usedTokens < data.tokenEstimate);
  assertHolds(data.items[0], { type: 'overview_summary', path: '.', score: 1 });
  assert.equal(text.trimEnd(), data.items[0].content.trimEnd());
  assert.match(data.items[0].content, /src\/mcp-server.ts/);
  assertFields(data.nextReads[0], 'command path');
  assertHolds(data.testRelations[0], {
    test: 'tests/mcp-server.test.ts',
    source: file,
    reason: 'import',
  });
  const { architecture } = data;
  assertFields(
    architecture,
    'routes rpc dependencies tables serviceEdges testRelations changed layers',
  );
  assert.deepEqual(architecture.entrypoints, ['src/index.ts', file]);
  assert.ok(architecture.files.includes(file));
  assertHolds(
    architecture.hotFiles.find(({ path }) => path === file),
    { imports: 2, importedBy: 2 },
  );
  assert.ok(architecture.exports.some(({ name }) => name === 'createSdkServer'));
});

test('context in full, and in its other modes', async (t) => {
  const cb = await codebone(t);
  const args = { goal: 'list the tools', goals: ['server'], symbols: ['Server.listTools'] };
  const { data, text } = await cb.both('context', args);
  assertHolds(data, {
    mode: 'full',
    budget: 8000,
    goals: ['list the tools', 'server'],
    requestedSymbols: args.symbols,
    root: fs.realpathSync(cb.ws.root),
    architecture: undefined,
  });
  const body = data.items.find(({ type }) => type === 'symbol_body');
  assertFields(body, 'path score reason content symbolId');
  assert.ok(text.includes(body.content));
  assert.match(text, /^Context pack: \d+ tokens, \d+ included\n\n1\. src\/core\/server.ts \w+ \(/);
  assert.match(text, /\nNext reads:/);
  assertHolds(data.files[0], {
    path: 'src/core/server.ts',
    language: 'typescript',
    confidence: 'high',
  });
  assertFields(data.files[0], 'reason tokenEstimate');
  assertFields(data.files[0].symbols[0], 'id name kind range reason snippet docs');
  assertHolds(data.strategy, {
    selectedFiles: data.files.length,
    selectedSymbols: data.files.flatMap(({ symbols }) => symbols).length,
    fallbackUsed: false,
    ignoredFiles: 0,
    parseErrors: 0,
  });
  assert.ok(data.strategy.queryTerms.includes('tools'));
  assertFields(data, 'nextReads suggestedNextReads testRelations omitted');
  for (const mode of ['edit_prep', 'composition', 'architecture', 'test_impact']) {
    assert.equal(
      (await cb.data('context', { goal: 'server', mode })).items[0].type,
      `${mode}_summary`,
    );
  }
});

test('impact', async (t) => {
  const cb = await codebone(t);
  const { data, text } = await cb.both('impact', { path: file, symbol: 'createSdkServer' });
  const id = await idOf(cb, 'createSdkServer');
  assert.deepEqual(data.target, {
    path: file,
    symbol: { id, name: 'createSdkServer', kind: 'function', range: { startLine: 6, endLine: 9 } },
  });
  assert.deepEqual(data.imports, [
    { path: file, specifier: './core/server.js', resolvedPath: 'src/core/server.ts' },
    { path: file, specifier: 'node:path' },
  ]);
  assertHolds(data.importedBy[0], {
    path: 'src/index.ts',
    reason: 'imports it',
    confidence: 'high',
  });
  assert.deepEqual(data.references[0], {
    path: 'src/index.ts',
    symbolName: 'createSdkServer',
    line: 3,
    reason: 'used at the top level',
    confidence: 'high',
  });
  assert.deepEqual(data.likelyTests, [
    { path: 'tests/mcp-server.test.ts', reason: 'uses createSdkServer', confidence: 'high' },
  ]);
  assertHolds(data.suggestedNextReads[0], {
    tool: 'codebone_read',
    args: { path: file, symbolId: id },
    priority: 1,
  });
  assert.match(text, /\nReferences:\n {2}src\/index.ts:3 /);

  assert.deepEqual(await cb.data('impact', { path: file, symbolId: id }), data);
  assertHolds(await cb.data('impact', { path: file, lines: '7:8' }), {
    target: { path: file, lines: '7:8' },
    references: data.references,
  });
  assertHolds(await cb.data('impact', { path: file, lines: '4:4' }), { references: [] });
  const { related } = await cb.data('impact', { path: 'src/core/server.ts' });
  assertHolds(related[0], {
    path: 'src/core/secure.ts',
    symbol: 'SecureServer',
    relationship: 'extends',
    reason: 'SecureServer extends Server',
    confidence: 'high',
  });
});

test('batch', async (t) => {
  const cb = await codebone(t);
  const search = { query: 'createSdkServer', kind: 'definition', limit: 5 };
  const { data, text } = await cb.both('batch', {
    operations: [
      { op: 'map', path: '.', budget: 1200 },
      { tool: 'codebone_symbols', ...search },
      { name: 'codebone_test_impact', goal: 'server' },
      { op: 'index', clear: true },
      { op: 'doctor' },
      { op: 'impact', path: file },
      ...Array(5).fill({ op: 'skeleton', path: file }),
      { op: 'read', path: 'missing.ts' },
      { op: 'shell', command: 'true' },
      { op: 'batch', operations: [] },
      { op: 'symbols' },
    ],
  });
  assert.match(text, /^{\n {2}"schemaVersion": "codebone.v1",\n {2}"results": \[\n/);
  assert.deepEqual(JSON.parse(text), data);
  const { results } = data;
  assertHolds(results[0], {
    schemaVersion: 'codebone.v1',
    op: 'map',
    path: '.',
    success: true,
    data: await cb.data('map'),
  });
  assertHolds(results[1], {
    op: 'symbols',
    path: undefined,
    data: await cb.data('symbols', search),
  });
  assert.equal(results[2].data.mode, 'test_impact');
  assert.equal(results[3].data.files, 6);
  assert.deepEqual(
    results.map(({ success, errorCode }) => success || errorCode),
    [...Array(11).fill(true), 'PATH_NOT_FOUND', 'UNKNOWN_TOOL', 'INVALID_INPUT', 'INVALID_INPUT'],
  );
  assertHolds(results[11], {
    error: 'missing.ts does not exist',
    errorDetails: {},
    structuredError: await cb.refused('PATH_NOT_FOUND', 'read', { path: 'missing.ts' }),
  });
  assert.ok([data, ...results].every(({ elapsedMs }) => Number.isInteger(elapsedMs)));
});

test('index', async (t) => {
  const cb = await codebone(t);
  const { data, text } = await cb.both('index', { path: '.', clear: false });
  assert.equal(
    text,
    `Indexing complete
  Scanned 6 files
  Found 11 symbols
  Reused 0 shards, updated 6, deleted 0
  Index saved to ${data.indexPath}

Languages: python (1), typescript (5)`,
  );
  assertHolds(data, {
    files: 6,
    symbols: 11,
    languages: { python: 1, typescript: 5 },
    incremental: { reused: 0, updated: 6, deleted: 0 },
    indexPath: cb.ws.status().indexPath,
  });
  assert.ok(path.basename(data.indexPath).startsWith(data.rootHash) && data.rootHash.length === 12);
  assert.equal(new Date(data.createdAt).toISOString(), data.createdAt);
  const meta = data.fileMeta.find(({ relativePath }) => relativePath === file);
  const { size, mtimeNs } = fs.statSync(cb.ws.path(file), { bigint: true });
  assertHolds(meta, { size: Number(size), mtimeMs: Number(mtimeNs / 1000000n) });
  assert.match(meta.hash, /^[0-9a-f]{16}$/);
  assertFields(data.dictionaries, 'byName byPath byQualifiedName imports exports trigrams');
  for (const place of [meta.shard, ...Object.values(data.dictionaries)]) {
    assert.ok(fs.existsSync(path.join(data.indexPath, place.split('#')[0])));
  }

  cb.ws.write({ 'new.py': def('fresh') });
  fs.rmSync(cb.ws.path('tool.py'));
  assertHolds(await cb.data('index'), { incremental: { reused: 5, updated: 1, deleted: 1 } });
  assertHolds(await cb.data('index', { path: 'src/core', clear: true }), {
    files: 2,
    incremental: { reused: 0, updated: 2, deleted: 0 },
  });
  assert.deepEqual([await cb.definers('fresh'), await cb.definers('run')], [['new.py'], []]);
  assert.ok(!fs.existsSync(cb.ws.path('.codebone')));
});

test('doctor', async (t) => {
  const cb = await codebone(t, { ...project, 'blob.py': '\0\0\0' });
  const { indexPath } = await cb.data('index');
  const { data, text } = await cb.both('doctor', {});
  assert.deepEqual(text.split('\n').slice(1, 10), [
    'Status: WARN',
    'Languages: python 1 tree-sitter, typescript 5 tree-sitter',
    'Symbols: 11',
    'Skipped: 1 files',
    'Parse errors: 0 (0%)',
    'Read errors: 0',
    'Test files: 1',
    'Config: defaults',
    'Cache: enabled',
  ]);
  assertHolds(data, {
    status: 'WARN',
    version: cb.ws.status().version,
    node: 'none',
    indexDirectory: 'ok',
    mcpStdioGuard: 'ok',
    networkAccess: 'disabled',
    languages: {
      python: { files: 1, support: 'tree-sitter' },
      typescript: { files: 5, support: 'tree-sitter' },
    },
    symbols: 11,
    skipped: { binary: 1 },
    parseErrors: 0,
    readErrors: 0,
    parseErrorRate: 0,
    testFiles: 1,
    configSource: 'defaults',
    cache: { enabled: true, path: indexPath, state: 'ready', files: 6 },
    limits: { maxFileBytes: 4194304, parseTimeoutMs: 20000, timeoutMs: 20000 },
  });
  assertHolds(data.grammars, {
    mode: 'tree-sitter-native',
    loaded: data.grammars.gold.length,
    fallback: 0,
    missing: 0,
    missingLanguages: [],
  });
  for (const name of ['typescript', 'python', 'go', 'rust'])
    assert.ok(data.grammars.gold.includes(name));
  assert.match(data.warnings[0], /blob.py/);
});

test('its resources are answered by these tools', async (t) => {
  const cb = await codebone(t, { ...project, '.codebone.json': '{"ignore": ["tool.py"]}' });
  const read = async (uri) =>
    JSON.parse((await cb.agent.client.readResource({ uri: `codebone://${uri}` })).contents[0].text);
  const status = await read('project/index-status');
  assertHolds(status, { schemaVersion: 'codebone.v1', exists: true, warnings: [] });
  assert.equal(status.manifest.files, 5);
  assert.deepEqual(await read('project/map'), await cb.data('map'));
  assert.equal((await read(`file/${encodeURIComponent(file)}/skeleton`)).totalLines, 9);
  const id = await idOf(cb, 'createSdkServer');
  assert.equal((await read(`symbol/${encodeURIComponent(id)}`)).startLine, 6);
  assertHolds(await read('config/effective'), {
    schemaVersion: 'codebone.v1',
    ignore: ['tool.py'],
    maxFileBytes: 4194304,
  });
});
