// vscode-mcp-server's tools, but for those of its shells.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import { test } from 'node:test';

import { replacing } from '../support/agent.mjs';
import { until } from '../support/wait.mjs';
import { workspace } from '../support/workspace.mjs';

const THEIRS = `list_files_code read_file_code count_tokens apply_diff create_file_code
  replace_lines_code execute_shell_command_code send_input_to_shell list_active_shells close_shell
  get_workspace_context get_diagnostics_code search_symbols_code get_symbol_definition_code`.split(
  /\s+/,
);

const agentOf = (ws, tools, ...args) => ws.agent({ args: ['--tools', tools, ...args] });
const listed = async (agent) => (await agent.client.listTools()).tools.map(({ name }) => name);
const framed = (body) => `**File Contents:**\n${body}\n**End Of File Contents.**\n\n`;
const details = (text) =>
  Object.fromEntries([...text.matchAll(/^- (\w+): (.*)$/gm)].map((match) => match.slice(1)));

async function failure(agent, name, args) {
  const { isError, content } = await agent.call(name, args);
  assert.ok(isError, content[0].text);
  return content[0].text;
}

async function start(t, files) {
  const ws = workspace(t, files);
  return { ws, agent: await agentOf(ws, 'all') };
}

test('--tools chooses what is listed, and every name can be called anyway', async (t) => {
  const ws = workspace(t, { 'a.txt': 'a\n' });
  assert.deepEqual(await listed(await agentOf(ws, 'vscode')), THEIRS);
  const native = await ws.agent();
  const all = await listed(await agentOf(ws, 'all'));
  assert.equal(new Set(all).size, all.length);
  for (const name of [...THEIRS, ...(await listed(native))]) assert.ok(all.includes(name), name);
  assert.ok(!(await listed(native)).includes('read_file_code'));
  assert.equal(await native.text('read_file_code', { path: 'a.txt' }), framed('a\n'));
  assert.match(
    ws.run(['call', 'read_file_code', '{"path": "a.txt"}']).stdout,
    /Contents:\*\*\na\n/,
  );
  const { results } = await native.data('batch', { operations: [{ op: 'list_active_shells' }] });
  assert.match(results[0].error, /call list_active_shells by itself/);
});

test('--read-only and --no-shell hide and refuse these names too', async (t) => {
  const ws = workspace(t);
  const reader = await agentOf(ws, 'vscode', '--read-only');
  assert.ok(
    !(await listed(reader)).some((name) => /^(apply|create|replace|execute|send|close)/.test(name)),
  );
  assert.match(
    await failure(reader, 'create_file_code', { path: 'a', content: '' }),
    /--read-only/,
  );
  const editor = await agentOf(ws, 'vscode', '--no-shell');
  assert.match(
    await failure(editor, 'execute_shell_command_code', { command: ': >a' }),
    /--no-shell/,
  );
  assert.deepEqual(fs.readdirSync(ws.root), []);
});

test('list_files_code lists the disk from the folder, ignored files too', async (t) => {
  const { ws, agent } = await start(t, {
    '.aiignore': 'key\n',
    'src/key': '',
    'src/z.py': '',
    'src/node_modules/m.js': '',
  });
  fs.mkdirSync(ws.path('src/empty'));
  fs.symlinkSync('..', ws.path('src/up'));
  const expected = [
    { path: 'empty', type: 'directory' },
    { path: 'node_modules', type: 'directory' },
    { path: 'node_modules/m.js', type: 'file' },
    { path: 'up', type: 'file' },
    { path: 'z.py', type: 'file' },
  ];
  assert.equal(
    await agent.text('list_files_code', { path: './src/', recursive: true }),
    JSON.stringify(expected, null, 2),
  );
  assert.deepEqual(JSON.parse(await agent.text('list_files_code', { path: '.' })), [
    { path: '.aiignore', type: 'file' },
    { path: 'src', type: 'directory' },
  ]);
  assert.match(await failure(agent, 'list_files_code', { path: '..' }), /outside/);
  assert.match(await failure(agent, 'list_files_code', { path: 'src/z.py' }), /not a folder/);
  assert.match(
    await failure(agent, 'read_file_code', { path: 'src/key', encoding: '' }),
    /aiignore/,
  );
});

test('read_file_code cuts a range at 99,000 characters and says how to go on', async (t) => {
  // The first 2,617 come to exactly 99,000 UTF-16 units.
  const lines = Array.from({ length: 4490 }, (_, i) =>
    `${i + 1} 😀`.padEnd(i < 2172 ? 37 : 36, 'é'),
  );
  assert.equal(lines.slice(0, 2617).join('\n').length, 99_000);
  lines[4489] += 'x'.repeat(50_000);
  const { ws, agent } = await start(t, {
    'long.md': lines.join('\n'),
    'wide.txt': 'x'.repeat(99_001),
  });
  const again = "PLEASE USE 'read_file_code' TOOL AGAIN WITH 'startLine': 2618, 'endLine':";
  const read = (args) => agent.text('read_file_code', { path: 'long.md', ...args });
  assert.equal(
    await read({ startLine: 1, endLine: 4500 }),
    `${framed(lines.slice(0, 2617).join('\n'))}**Tool Result Details:**
- outputToLine: 2617
- outputTruncated: true
- linesLeftToEndLine: 1883
- linesLeftToEOF: 1873
- linesInFile: 4490
- WARNING! FILE CONTENTS OUTPUT > 99000 CHARACTERS, OUTPUT TRUNCATED! ${again} 4500
- WARNING! 1873 LINES LEFT TO EOF, IF FULL/COMPLETE FILE CONTENTS IS NEEDED IN CONTEXT, ${again} 4490
`,
  );
  assert.ok(
    (await read({ startLine: 0, endLine: 100 })).startsWith(framed(lines.slice(0, 100).join('\n'))),
  );
  const whole = ws.read('long.md');
  assert.match(
    await failure(agent, 'read_file_code', { path: 'long.md' }),
    new RegExp(`limit \\(${whole.length} vs 200000 allowed\\)`),
  );
  assert.equal(await read({ maxCharacters: whole.length }), framed(whole));
  assert.match(
    await failure(agent, 'read_file_code', { path: 'wide.txt', startLine: 1 }),
    /line 1 alone/,
  );
});

test('read_file_code counts only real lines, keeps endings, and reads bytes', async (t) => {
  const bytes = Buffer.from([0, 255, 1, 0, 128]);
  const { agent } = await start(t, { 'a.txt': 'a\r\nb\r\n', 'b.bin': bytes, empty: '' });
  for (const endLine of [2, 10, -1]) {
    const text = await agent.text('read_file_code', { path: 'a.txt', startLine: 1, endLine });
    assert.ok(text.startsWith(framed('a\r\nb')) && !/WARNING|note/.test(text), text);
    assert.deepEqual(details(text), {
      outputToLine: '2',
      outputTruncated: 'false',
      linesLeftToEndLine: '0',
      linesLeftToEOF: '0',
      linesInFile: '2',
    });
  }
  assert.equal(await agent.text('read_file_code', { path: 'empty' }), framed(''));
  assert.equal(
    await agent.text('read_file_code', { path: 'b.bin', encoding: '' }),
    framed(`Binary file, base64 encoded: ${bytes.toString('base64')}`),
  );
  for (const [args, message] of [
    [{ path: 'b.bin' }, /binary.*"encoding": ""/],
    [{ path: 'b.bin', encoding: '', maxCharacters: 4 }, /over/],
    [{ path: 'a.txt', maxCharacters: 5 }, /6 vs 5/],
    [{ path: 'a.txt', startLine: 3 }, /has 2 lines/],
    [{ path: 'a.txt', startLine: 2, endLine: 1 }, /in order/],
    [{}, /path is required/],
  ])
    assert.match(await failure(agent, 'read_file_code', args), message);
});

test('reading and editing both see unsaved text', async (t) => {
  const { ws, agent } = await start(t, { 'a.txt': 'saved\n' });
  const editor = await ws.editor({ capabilities: { workspace: { applyEdit: true } } });
  await editor.type('a.txt', 'saved\n', 'typed\n');
  assert.equal(
    await agent.text('read_file_code', { path: 'a.txt' }),
    `${framed('typed\n')}note: this is the editor's unsaved text`,
  );
  assert.match(
    await agent.text('apply_diff', { ...replacing('a.txt', 'typed', 'x'), dryRun: true }),
    /^-typed$/m,
  );
  assert.match(await agent.text('get_workspace_context'), /\*\*Unsaved Files:\*\*\n- a.txt\n/);
});

test('count_tokens gives the breakdown, from the API only under --tools vscode', async (t) => {
  const sent = [];
  const server = http.createServer(async (request, response) => {
    const chunks = [];
    for await (const chunk of request) chunks.push(chunk);
    sent.push(JSON.parse(Buffer.concat(chunks)).messages[0].content);
    response.end(JSON.stringify({ input_tokens: sent.at(-1).split('\n').length }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close().closeAllConnections());
  const filepath = 'src/tools/file-tools.ts';
  const ws = workspace(t, {
    [filepath]: `${'/'.repeat(299)}\n`.repeat(900),
    'big.txt': 'a\n'.repeat(9 << 20),
  });
  ws.home.env.ANTHROPIC_BASE_URL = `http://127.0.0.1:${server.address().port}`;
  const keyless = await agentOf(ws, 'vscode');
  ws.home.env.ANTHROPIC_API_KEY = 'made-up-key';
  for (const agent of [keyless, await agentOf(ws, 'all')]) {
    assert.deepEqual(details(await agent.text('count_tokens', { text: 'hello world' })), {
      tokenCount: '2',
      characterCount: '11',
      model: 'none (a local estimate)',
      source: 'direct_text',
    });
  }
  assert.match(
    details(await keyless.text('count_tokens', { filepath: 'big.txt', endLine: 1 }))
      .fileSizeWarning,
    /18 MiB/,
  );
  assert.deepEqual(sent, []);

  const agent = await agentOf(ws, 'vscode');
  const lineRanges = [
    { startLine: 1, endLine: 50, description: 'head' },
    { startLine: 400, endLine: 500, description: 'middle' },
    { startLine: 800, endLine: 850 },
  ];
  assert.equal(
    await agent.text('count_tokens', { filepath, lineRanges }),
    `**Token Counting Results:**

**Tool Result Details:**
- tokenCount: 202
- characterCount: 60597
- model: claude-sonnet-4-5-20250929
- source: file_multiple_ranges
- filepath: ${filepath}
- rangeCount: 3

**Range Breakdown:**
- Range 1 (lines 1-50): 50 tokens, 14999 characters
  Description: head
- Range 2 (lines 400-500): 101 tokens, 30299 characters
  Description: middle
- Range 3 (lines 800-850): 51 tokens, 15299 characters
`,
  );
  assert.equal(sent.length, 3);
  // Neither a long file nor a long range is cut.
  const whole = details(await agent.text('count_tokens', { filepath }));
  assert.deepEqual([whole.source, whole.characterCount], ['file', '270000']);
  const range = details(await agent.text('count_tokens', { filepath, startLine: 2 }));
  assert.deepEqual(
    [range.source, range.linesProcessed, range.tokenCount],
    ['file_lines', '2-900', '899'],
  );
  assert.equal((await agent.data('count_tokens', { text: 'a' })).method, 'api');
  await agent.refused('INVALID_INPUT', 'count_tokens', { text: 'a', filepath });
});

test('apply_diff has that wording, and says what was left out and what broke', async (t) => {
  const { ws, agent } = await start(t, { 'a.txt': 'a\nb\nc\n', 'b.py': 'x = 1\n' });
  const section = (startLine, endLine, search, replace) => ({
    startLine,
    endLine,
    search,
    replace,
  });
  const apply = (diffs, more) => ({ filePath: 'a.txt', diffs, ...more });
  const aliased = { startLine: 0, endLine: 0, originalContent: 'a', newContent: 'A' };
  assert.equal(
    await agent.text(
      'apply_diff',
      apply([section(3, 3, 'c', 'C'), aliased], { description: 'Shout' }),
    ),
    `Successfully applied 2 diff sections to a.txt - Shout\nTransaction 1 in ${ws.root}`,
  );
  assert.equal(ws.read('a.txt'), 'A\nb\nC\n');
  const missing = section(1, 1, 'zzzzzz', 'X');
  assert.match(
    await failure(agent, 'apply_diff', apply([missing])),
    /^Error: Validation failed for a.txt\n/,
  );
  assert.match(
    await failure(
      agent,
      'apply_diff',
      apply([section(1, 2, 'A\nb', 'X'), section(2, -1, '', 'Y')]),
    ),
    /^Error: Validation failed for a.txt\n\nConflicts: .*overlap/,
  );
  assert.match(
    await agent.text(
      'apply_diff',
      apply([missing, section(2, 2, 'b', 'B')], { partialSuccess: true }),
    ),
    /^Successfully applied 1 diff section to a.txt\nSection 1 was not applied: /,
  );
  await agent.text('apply_diff', apply([section(0, -1, '', 'all\n')]));
  assert.equal(ws.read('a.txt'), 'all\n');
  await agent.text('apply_diff', apply([section(1, 1, '', 'new\n')], { filePath: 'd/new.txt' }));
  assert.equal(ws.read('d/new.txt'), 'new\n');
  assert.match(
    await agent.text('apply_diff', replacing('b.py', '1', '(1')),
    /\n1 new problem:\nb.py:1:\d+ error: /,
  );
  assert.equal((await agent.edit('a.txt', 'all', 'json')).transaction, 6);
  await agent.refused('NO_MATCH', 'apply_diff', apply([missing]));
  assert.match(
    await (await ws.agent()).text('apply_diff', replacing('a.txt', 'json', 'x')),
    /^Transaction 7/,
  );
});

test('apply_diff changes what it names and nothing else, or fails and leaves no trace', async (t) => {
  const { ws, agent } = await start(t);
  const REFUSED = undefined;
  const apply = (filePath, sections, more) =>
    agent.call('apply_diff', {
      filePath,
      diffs: sections.map(([startLine, endLine, search, replace]) => ({
        startLine,
        endLine,
        search,
        replace,
      })),
      ...more,
    });
  const twice = 'def a():\n    return value\ndef b():\n    return value\n';
  // A `before` of null goes on from the row above.
  for (const [before, sections, after, more] of [
    ['a\nb\nc', [[1, 1, 'a', 'x\ny']], 'x\ny\nb\nc'],
    [null, [[4, 4, 'c', 'C']], 'x\ny\nb\nC'],
    [null, [[2, 2, 'y', 'Y']], 'x\nY\nb\nC'],
    ['n = a * qty + tax;', [[1, 1, 'n = a * qty', 'n = a']], 'n = a + tax;'],
    ['int limit_a = 10;', [[1, 1, 'int limit_b = 20;', 'int limit_b = 30;']], REFUSED],
    [twice, [[4, 4, 'return value', 'return 2']], twice.replace(/value\n$/, '2\n')],
    [
      '        call(a, b);\ncall(a, c);',
      [[1, 1, 'call(a, b);', 'f();']],
      '        f();\ncall(a, c);',
    ],
    ['a\nb\nc\n', [[2, 2, '', 'X']], 'a\nX\nb\nc\n'],
    ['a\nb', [[1, 1, 'zzzzzz', 'X']], REFUSED, { partialSuccess: true }],
    ['    a\r\nb\n', [[1, 1, '    a', '    a\ntop()']], '    a\r\ntop()\r\nb\n'],
    ['x\ny\nx', [[2, 2, 'x', 'z']], REFUSED],
    ['    a\n\n    b\n', [[1, 3, '  a\n\n  b', '  a\n\n  c']], '    a\n\n    c\n'],
  ]) {
    if (before !== null) ws.write({ f: before });
    const { isError, content } = await apply('f', sections, more);
    assert.deepEqual(
      [!!isError, ws.read('f')],
      [after === REFUSED, after ?? before],
      content[0].text,
    );
  }
  assert.ok((await apply('new/f', [[1, 1, 'absent', 'x']])).isError);
  assert.deepEqual(fs.readdirSync(ws.root), ['f']);
  await apply('g', [
    [1, 1, '', 'a\n'],
    [2, 2, '', 'b\n'],
  ]);
  assert.equal(ws.read('g'), 'a\nb\n');
});

test('create_file_code and replace_lines_code are edits like any other', async (t) => {
  const { ws, agent } = await start(t, { 'a.txt': 'x\r\n\r\nax\r\nx\r\n\r\nx' });
  const create = (content, more) => ({ path: 'd/n.py', content, ...more });
  assert.match(
    await agent.text('create_file_code', create('')),
    /^File d\/n.py created successfully\n/,
  );
  assert.match(await failure(agent, 'create_file_code', create('b')), /already exists/);
  assert.match(
    await agent.text('create_file_code', create('b', { ignoreIfExists: true })),
    /left alone/,
  );
  assert.equal(ws.read('d/n.py'), '');
  for (const content of ['c = 1\nd = 2\n', 'e = 3\n', '']) {
    await agent.text('create_file_code', create(content, { overwrite: true }));
    assert.equal(ws.read('d/n.py'), content);
  }

  const before = ws.read('a.txt');
  const replace = (startLine, endLine, originalCode, content) => ({
    path: 'a.txt',
    startLine,
    endLine,
    originalCode,
    content,
  });
  for (const [args, after] of [
    [replace(4, 4, 'x', 'y'), 'x\r\n\r\nax\r\ny\r\n\r\nx'],
    [replace(1, 1, 'x', 'x\nx'), 'x\r\nx\r\n\r\nax\r\nx\r\n\r\nx'],
    [replace(5, 5, '', 'y'), 'x\r\n\r\nax\r\nx\r\ny\r\nx'],
    [replace(6, 6, 'x', 'y'), 'x\r\n\r\nax\r\nx\r\n\r\ny'],
    [replace(2, 3, '\nax', 'y\nz'), 'x\r\ny\r\nz\r\nx\r\n\r\nx'],
  ]) {
    assert.match(
      await agent.text('replace_lines_code', args),
      /^Lines \d-\d in file a.txt replaced successfully\n/,
    );
    assert.equal(ws.read('a.txt'), after);
    await agent.text('undo');
  }
  assert.match(
    await failure(agent, 'replace_lines_code', replace(3, 3, 'x', 'y')),
    /which is:\nax$/,
  );
  assert.match(await failure(agent, 'replace_lines_code', replace(6, 7, 'x', 'y')), /has 6 lines/);
  assert.equal(ws.read('a.txt'), before);
});

test('under --tools vscode an edit asks first, unless your settings say otherwise', async (t) => {
  const ws = workspace(t, { '.tandem.toml': '[approval]\nedits = "auto"\n' });
  const agent = await agentOf(ws, 'vscode');
  const { contents } = await agent.client.readResource({ uri: 'tandem://config/effective' });
  assert.match(contents[0].text, /"approval.edits": ?"ask"/);
  const answer = async (flag) => {
    await until('a question', () => ws.json(['approve', '--list']).pending[0]);
    assert.ok(!fs.existsSync(ws.path('a.py')));
    ws.json(['approve', flag]);
  };
  const refused = failure(agent, 'apply_diff', replacing('a.py', '', 'a = 1\n'));
  await answer('--no');
  await refused;
  const approved = agent.text('create_file_code', { path: 'a.py', content: 'a = 1\n' });
  await answer('--yes');
  assert.match(await approved, /created successfully\nTransaction 1 /);
  ws.configure('[approval]\nedits = "auto"\n');
  assert.match(await agent.text('apply_diff', replacing('a.py', '1', '2')), /^Successfully/);
});

test('an edit that waits for a language server is made once, and reports as usual', async (t) => {
  const ws = workspace(t, { 'a.c': 'int a = 1;\n' }).withServers();
  const agent = await agentOf(ws, 'all');
  const line = {
    path: 'a.c',
    startLine: 1,
    endLine: 1,
    originalCode: 'int a = 1;',
    content: 'int a = b;',
  };
  assert.match(
    await agent.text('replace_lines_code', line),
    /^Lines 1-1 .*\nTransaction 1 .*\n1 new problem:\na.c:1:9 error: .*'b'/,
  );
  assert.equal((await agent.data('history')).transactions.length, 1);
  assert.match(
    await agent.text('get_diagnostics_code', { path: 'a.c' }),
    /^Found 1 issue\(s\):\n\nError: a.c:1:9\n {2}.*'b'.*\n {2}Source: clang\n\n/,
  );
  assert.match(
    await agent.text('get_symbol_definition_code', { path: 'a.c', line: 1, symbol: 'a' }),
    /int a[^]*Defined at a.c:1\n/,
  );
});

test('get_diagnostics_code counts from 1, and admits what it has not checked', async (t) => {
  const { agent } = await start(t, { 'bad.py': 'x = 1\ny = (\n', 'good.py': 'x = 1\n' });
  const check = (args) => agent.text('get_diagnostics_code', args);
  const [{ line, column, message }] = (await agent.data('diagnostics', { path: 'bad.py' }))
    .diagnostics;
  assert.deepEqual(
    JSON.parse(await check({ path: 'bad.py', format: 'json', includeSource: false })),
    [{ file: 'bad.py', line, column: column + 1, severity: 'Error', message }],
  );
  assert.equal(await check({ path: 'bad.py', format: 'json', severities: [1, 3] }), '[]');
  assert.equal(
    await check({ path: 'good.py' }),
    'No issues found.\nnote: 1 file checked for syntax only',
  );
  assert.match(await failure(agent, 'get_diagnostics_code', { path: 'none.py' }), /does not exist/);
});

test('a line from search_symbols_code is one for get_symbol_definition_code', async (t) => {
  const { agent } = await start(t, {
    'a.py':
      'def valid(x):\n    pass\ndef id():\n    """Who."""\nvalid(id)\nclass Box:\n    def validate(self): print(1)\n',
  });
  const search = (args) => agent.text('search_symbols_code', args);
  assert.equal(
    await search({ query: 'valid' }),
    'Found 2 symbols matching query "valid":\n\nvalid (Function)\nLocation: a.py:1:4\n\nvalidate (Method) in Box\nLocation: a.py:7:8\n\n',
  );
  assert.match(
    await search({ query: 'valid', maxResults: 1 }),
    /^Found 2 .* \(showing first 1\):\n\n.*\n.*\n\n$/,
  );
  assert.equal(await search({ query: 'zzz' }), 'No symbols found matching query "zzz".');
  const define = (line, symbol) =>
    agent.text('get_symbol_definition_code', { path: 'a.py', line, symbol });
  assert.match(
    await define(7, 'validate'),
    /^Definition information for symbol "validate" at a.py:7:8:/,
  );
  assert.equal(
    await define(5, 'id'),
    'Definition information for symbol "id" at a.py:5:6:\n\nCode context: `valid(id)`\n\n```\ndef id()\n```\nWho.\nDefined at a.py:3\n\nSymbol range: [5:6] to [5:8]\n\n',
  );
  assert.equal(await define(1, 'id'), 'Symbol "id" not found on line 1 in file: a.py');
  assert.match(await define(7, 'print'), /^No definition information found for symbol "print"/);
  assert.match(
    await failure(agent, 'get_symbol_definition_code', { path: 'a.py', line: 9, symbol: 'x' }),
    /has 7 lines/,
  );
});

test('get_workspace_context names the root and the project', async (t) => {
  const { ws, agent } = await start(t, { 'package.json': '{"name": "demo", "version": "1.2.3"}' });
  const [text, time] = (await agent.text('get_workspace_context')).split('*Generated at: ');
  assert.equal(
    text,
    `**Workspace Context**

**Current Working Directory:** ${ws.root}

**VS Code Workspace Folders:**
- project: ${ws.root}

**Project Information:**
- Name: demo
- Version: 1.2.3

**Active Shells:** 0 shells
- No active shells

`,
  );
  assert.equal(`${new Date(time.slice(0, -1)).toISOString()}*`, time);
});

test('with endLine -1, a start past the end appends, and a blank search is empty', async (t) => {
  const { ws, agent } = await start(t, { 'a.txt': 'one\ntwo\n', 'b.txt': 'one' });
  const edit = async (filePath, section) => {
    await agent.text('apply_diff', { filePath, diffs: [{ endLine: -1, ...section }] });
    return fs.readFileSync(ws.path(filePath), 'utf8');
  };
  const past = { startLine: 99, search: '', replace: 'end' };
  assert.equal(await edit('a.txt', past), 'one\ntwo\nend\n');
  assert.equal(await edit('b.txt', past), 'one\nend');
  assert.equal(await edit('new.txt', past), 'end');
  assert.equal(await edit('a.txt', { startLine: 2, search: ' \n', replace: '2' }), 'one\n2\n');
  assert.equal(
    await edit('a.txt', { startLine: 1, originalContent: '\t', newContent: '1' }),
    '1\n',
  );
});

test('count_tokens refuses an empty list of ranges', async (t) => {
  const { agent } = await start(t, { 'a.txt': 'a\n' });
  const args = { filepath: 'a.txt', lineRanges: [] };
  assert.match(await failure(agent, 'count_tokens', args), /lineRanges is empty/);
});
