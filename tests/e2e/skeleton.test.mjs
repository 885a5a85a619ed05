// The modes, filters and budget of `skeleton`.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';

import { def, many, repository, workspace } from '../support/workspace.mjs';

const SERVICE = `from aiohttp import web
LIMIT = 5
routes = web.RouteTableDef()

class User(Base):
    __tablename__ = "users"

class Service:
    def __init__(self):
        self.pool = None
    def rpc_ping(self): ...
    def definition(self): ...
    def _hidden(self): ...

@routes.get("/users/{id}")
async def show(request):
    return request.app["db"]

async def on_startup(app):
    app["db"] = connect()
    app.router.add_post("/users", create)

def _helper(): ...
`;

const flat = (symbols) => symbols.flatMap((symbol) => [symbol, ...flat(symbol.children)]);

async function names(agent, args) {
  const data = await agent.data('skeleton', args);
  return (data.skeletons ?? [data]).flatMap(({ symbols }) => flat(symbols)).map(({ name }) => name);
}

async function files(agent, args) {
  return (await agent.data('skeleton', { path: '.', ...args })).skeletons.map(({ file }) => file);
}

test('each mode shows its own symbols, in a file and in a folder', async (t) => {
  const agent = await workspace(t, { 'app.py': SERVICE, 'other.py': 'X = 1\n' }).agent();
  const modes = {
    public_api:
      'users,User,Service,rpc_ping,definition,GET /users/{id},show,db,on_startup,db,POST /users',
    rpc_api: 'Service,rpc_ping,GET /users/{id},POST /users',
    lifecycle: 'Service,__init__,on_startup',
    app_dependencies: 'db,db',
    public_methods: 'User,Service,rpc_ping,definition,show,on_startup',
  };
  for (const [mode, expected] of Object.entries(modes)) {
    for (const path of ['app.py', '.']) {
      assert.equal((await names(agent, { path, mode })).join(), expected, mode);
    }
    assert.deepEqual(await files(agent, { mode }), ['app.py'], mode);
  }
  assert.deepEqual(
    await names(agent, { path: '.', mode: 'summary' }),
    await names(agent, { path: '.' }),
  );
  assert.match(
    await agent.text('skeleton', { path: '.', mode: 'summary' }),
    /^app\.py \(23 lines\): LIMIT, .* Service \{__init__ \{pool\}, rpc_ping, .*\nother\.py \(1 line\): X$/,
  );
});

test('each filter leaves out what it names, and nothing else', async (t) => {
  const ws = workspace(t, { 'app.py': SERVICE });
  const agent = await ws.agent();
  const all = await names(agent, { path: 'app.py' });
  for (const [filter, expected] of [
    [{ includeImports: false }, 'web'],
    [{ noImports: true }, 'web'],
    [{ includeRoutes: false }, 'GET /users/{id},POST /users'],
    [{ includePrivate: false }, '_hidden,_helper'],
    [{ symbolsOnly: true }, 'web,LIMIT,routes,__tablename__,pool'],
  ]) {
    const kept = await names(agent, { path: 'app.py', ...filter });
    assert.equal(all.filter((name) => !kept.includes(name)).join(), expected);
  }
  assert.doesNotMatch(ws.run(['skeleton', 'app.py', '--no-imports']).stdout, /imports:/);
  const { signatures } = await agent.data('skeleton', { path: 'app.py', signatures: true });
  assert.deepEqual(
    signatures.find(({ name }) => name === 'show'),
    {
      name: 'show',
      kind: 'function',
      signature: 'async def show(request)',
      range: { startLine: 15, endLine: 17 },
    },
  );
});

test('a route, a table and a dependency can be read by id, even after they move', async (t) => {
  const ws = workspace(t, { 'app.py': SERVICE });
  const agent = await ws.agent();
  const { symbols } = await agent.data('skeleton', { path: 'app.py' });
  const marks = symbols.filter(({ source }) => source);
  ws.write({ 'app.py': `\n${SERVICE}` });
  const read = [];
  for (const { kind, source, symbolId } of marks) {
    const { startLine, endLine } = await agent.data('read', { symbolId });
    read.push(`${kind} ${source} ${startLine}-${endLine}`);
  }
  assert.deepEqual(read, [
    'import aiohttp 2-2',
    'table User 6-7',
    'route show 16-18',
    'dependency show 18-18',
    'dependency on_startup 21-21',
    'route create 22-22',
  ]);
  assert.match(await agent.text('read', { path: 'app.py', symbol: 'POST /users' }), /add_post/);
  ws.write({ 'app.py': def('show') });
  await agent.refused('SYMBOL_NOT_FOUND', 'read', { symbolId: marks[2].symbolId });
});

test('changedOnly shows the files that differ from git, unsaved ones too', async (t) => {
  const ws = repository(
    t,
    many(5, (i) => [`f${i}.py`, def(`f${i}`)]),
  );
  const [agent, editor] = [await ws.agent(), await ws.editor()];
  assert.match(await agent.text('skeleton', { path: '.', changedOnly: true }), /has not changed/);
  ws.write({ 'f0.py': def('edited'), 'new.py': def('added') });
  fs.rmSync(ws.path('f1.py'));
  await editor.type('f2.py', def('f2'), def('typed'));
  assert.deepEqual(await files(agent, { changedOnly: true }), ['f0.py', 'f2.py', 'new.py']);
  assert.match(await agent.text('skeleton', { path: '.', changedOnly: true }), /deleted: f1\.py/);
  assert.deepEqual(await names(agent, { path: 'f3.py', changedOnly: true }), []);
  await agent.refused('INVALID_INPUT', 'skeleton', { path: '.', changedOnly: true, base: 'nope' });
  const outside = await workspace(t, { 'a.py': '' }).agent();
  assert.match(
    await outside.refused('INVALID_INPUT', 'skeleton', { path: '.', changedOnly: true }),
    /not in a git repository/,
  );
});

test('code that mentions tokens and passwords is shown as it is written', async (t) => {
  const text = 'function f(token: string) {\n  const password = next();\n}\nconst api_key = "k";\n';
  const agent = await workspace(t, { 'a.ts': text }).agent();
  assert.match(await agent.text('skeleton', { path: 'a.ts' }), /f\(token: string\)\n4 .* = "k"/);
  assert.match(await agent.text('read', { symbol: 'f' }), /const password = next\(\);/);
});

test('a symbol is read from a file of any size', async (t) => {
  const text = Array.from({ length: 5000 }, (_, i) => def(`function_${i}`)).join('');
  const agent = await workspace(t, { 'big.py': text }).agent();
  const { startLine, content } = await agent.data('read', { symbol: 'function_4999' });
  assert.equal(startLine, 9999);
  assert.match(content, /def function_4999/);
});

test('signatures are whole, and methods are shown', async (t) => {
  const agent = await workspace(t, {
    'a.ts': 'function f({a}: P): void {}\nfunction g(\n  a: A,\n  b: B,\n) {}\n',
    'a.py': 'class A:\n    def __init__(self, x): ...\n',
    'a.go': 'package a\ntype S struct{}\nfunc (s *S) Start() {}\nfunc (s *S) halt() {}\n',
  }).agent();
  const text = await agent.text('skeleton', { path: '.' });
  for (const signature of ['f({a}: P): void', 'g(a: A, b: B)', 'def __init__(self, x)']) {
    assert.ok(text.includes(signature), text);
  }
  assert.deepEqual(await names(agent, { path: 'a.go', publicOnly: true }), ['S', 'Start']);
});

const module = (i) =>
  `import os\nclass Class${i}:\n    def method(self, first_argument: int, second: str): ...\n`;

test('a budget takes signatures, then members, and only then files', async (t) => {
  const agent = await workspace(
    t,
    many(20, (i) => [`m${i}.py`, module(i)]),
  ).agent();
  const stages = new Set();
  for (let budget = 1200; budget >= 100; budget -= 25) {
    const text = await agent.text('skeleton', { path: '.', budget });
    const count = (word) => text.split(word).length - 1;
    const [classes, methods, signatures] = ['Class', 'def method', 'second: str)'].map(count);
    assert.ok((methods === 20 || signatures === 0) && (classes === 20 || methods === 0), text);
    assert.equal(count('first_argument'), signatures);
    stages.add(/note: (\d+ )?(\w+)/.exec(text)?.[2] ?? 'nothing');
  }
  assert.deepEqual([...stages], ['nothing', 'imports', 'full', 'members', 'more']);
});

test('pages of a folder hold its product code first, and each file once', async (t) => {
  const agent = await workspace(t, {
    ...many(12, (i) => [`a/tests/t${i}.py`, module(i)]),
    ...many(12, (i) => [`z/m${i}.py`, module(i)]),
  }).agent();
  for (const limit of [{ budget: 700 }, { maxFiles: 5 }, { maxFiles: 5, mode: 'public_methods' }]) {
    const seen = [];
    for (let offset = 0; offset !== undefined;) {
      const page = await agent.envelope('skeleton', { path: '.', offset, ...limit });
      assert.ok(page.tokenEstimate <= (limit.budget ?? Infinity));
      seen.push(...page.data.skeletons.map(({ file }) => file));
      offset = /offset=(\d+)/.exec(page.warnings.join())?.[1];
      assert.equal(page.data.hasMore, offset !== undefined);
    }
    assert.deepEqual([seen.length, new Set(seen).size], [24, 24]);
    assert.ok(seen.slice(0, 10).every((file) => file.startsWith('z/')));
  }
});

test('pages of a file reach each symbol, however small the budget', async (t) => {
  const methods = Array.from({ length: 9 }, (_, i) => `    def rpc_${i}(self): ...\n`);
  const agent = await workspace(t, { 'a.py': `class A:\n${methods.join('')}` }).agent();
  const pages = [];
  for (let offset = '0'; offset; offset = /offset=(\d+)/.exec(pages.at(-1))?.[1]) {
    pages.push(await agent.text('skeleton', { path: 'a.py', mode: 'rpc_api', offset, budget: 1 }));
    assert.ok(pages.length <= 10);
  }
  assert.equal(pages.join().match(/rpc_\d/g).length, 9);
});

test('a cut spares methods before type variables, and says where the members go on', async (t) => {
  const methods = Array.from({ length: 30 }, (_, i) => `    def step_${i}(self): ...\n`);
  const text = `T = TypeVar("T")\n_cache = {}\nclass A:\n${methods.join('')}class Z: ...\n`;
  const agent = await workspace(t, { 'a.py': text }).agent();
  const page = await agent.text('skeleton', { path: 'a.py', budget: 120 });
  assert.match(page, /lines\)\n3-33 class A\n 4 def step_0[^]*class Z[^]*members from there on/);
});

test('Starlette has routes, and a path that is only handed on is none', async (t) => {
  const agent = await workspace(t, {
    'app.py': `routes = [
    Mount("/api", routes=[Route("/a", endpoint=a, methods=["PUT"])]),
    Route("/b", b),
    WebSocketRoute("/c", c),
]
`,
    'base.py': `def add(self, path, handler):
    self.router.add_route(path, handler)
@mock.patch("/tmp/x")
def check(): ...
`,
  }).agent();
  assert.deepEqual(await names(agent, { path: '.', mode: 'rpc_api' }), [
    'PUT /api/a',
    'GET /b',
    'WEBSOCKET /c',
  ]);
  assert.match(
    await agent.text('skeleton', { path: 'base.py', mode: 'rpc_api' }),
    /Nothing here that rpc_api shows/,
  );
});

test("a script's tests are shown by title, hold their locals, and can be read", async (t) => {
  const agent = await workspace(t, {
    'a.test.js': `describe('pool', () => {
  it.each([1])('grows', () => {
    const make = () => 1;
  });
});
test.serial('ends', () => /x/.test('x', 1));
`,
  }).agent();
  const { symbols } = await agent.data('skeleton', { path: 'a.test.js' });
  const tree = (list) => list.map(({ name, children }) => [name, ...tree(children)]);
  assert.deepEqual(tree(symbols), [['describe: pool', ['it: grows', ['make']]], ['test: ends']]);
  const { startLine, endLine } = await agent.data('read', {
    symbolId: symbols[0].children[0].symbolId,
  });
  assert.deepEqual([startLine, endLine], [2, 4]);
});
