// Renaming by the index alone. In a fixture, «a» becomes the new name, «a|b» becomes b, and ‹a›
// stays but is listed as unresolved.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { def, many, repository, workspace } from '../support/workspace.mjs';

const CHANGE = /«([^|»]*)(?:\|([^»]*))?»/g;
const mapValues = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value)]));
const before = (text) => text.replace(CHANGE, '$1').replace(/[‹›]/g, '');
const after = (text, name) => text.replace(CHANGE, (_, a, b) => b ?? name).replace(/[‹›]/g, '');

function renames(title, args, files) {
  test(title, async (t) => {
    const ws = workspace(t, mapValues(files, before));
    const call = { newName: 'fresh', ...args };
    const { unresolved } = await (await ws.agent()).data('rename', call);
    const left = [];
    for (const [file, text] of Object.entries(files).sort()) {
      assert.equal(ws.read(file), after(text, call.newName));
      text.split('\n').forEach((line, i) => line.includes('‹') && left.push(`${file}:${i + 1}`));
    }
    assert.deepEqual(
      unresolved.map(({ file, line }) => `${file}:${line}`),
      left,
    );
  });
}

renames(
  'a function changes with its imports and __all__, and an alias stays',
  { symbol: 'load' },
  {
    'pkg/io.py': 'def «load»():\n    """load it"""\n',
    'pkg/__init__.py': 'from .io import «load»\n__all__ = ["«load»"]\n',
    'a.py': 'from pkg import «load» as get\nimport pkg\nget()\npkg.«load»()  # load\n',
    'b.py': 'import json\njson.load(0)\npatch("pkg.io.‹load›")\n',
  },
);

renames(
  'a method changes with all that it overrides or is overridden by',
  { symbol: 'Cat.speak' },
  {
    'a.py': `class Pet:
    def «speak»(self): ...
class Cat(Pet):
    def «speak»(self): super().«speak»()
class Dog(Pet):
    def «speak»(self): ...
class Radio:
    def speak(self): ...
def f(dog: Dog, radio: Radio, thing):
    dog.«speak»()
    radio.speak()
    thing.‹speak›()
`,
  },
);

renames(
  'a parameter changes with its keyword arguments, and in overrides',
  { symbol: 'size', path: 'a.py', line: 2 },
  {
    'a.py': `class A:
    def grow(self, «size»):
        «size» = «size» + 1
        return dict(size=«size»)
class B(A):
    def grow(self, «size»): return «size»
`,
    'b.py': 'from a import B\nsize = 1\nB().grow(«size»=size)\nunknown.grow(‹size›=2)\n',
  },
);

const FIELDS = `@dataclass
class A:
    «size»: int
class B(A):
    def __init__(self, size):
        self.«size» = size
A(«size»=1).«size»
B(size=1)
`;
renames('a field is a keyword only without __init__', { symbol: 'A.size' }, { 'a.py': FIELDS });

renames(
  "a constructor's parameter changes in calls of the class",
  { symbol: 'size', path: 'a.py', line: 2 },
  {
    'a.py': 'class A:\n    def __init__(self, «size»):\n        self.size = «size»\nA(«size»=1)\n',
  },
);

renames(
  'a variable in a shorthand keeps the key',
  { path: 'a.ts', line: 2, column: 10 },
  {
    'a.ts': `function f(o: { x: number }) {
  const { «x|x: fresh» = 1 } = o;
  return { «x|x: fresh», y: «x» };
}
const x = f({ x: 1 }).x;
`,
  },
);

renames(
  'a property in a shorthand keeps the variable',
  { symbol: 'Point.x' },
  {
    'a.ts': `export interface Point { «x»: number }
export class Dot implements Point { «x» = 0 }
export function f(p: Point): Point {
  const { «x|fresh: x» } = p;
  return p.«x» ? { «x|fresh: x» } : { «x»: p['‹x›'] };
}
const other = { x: 1 };
`,
  },
);

renames(
  'overload signatures, re-exports and namespace imports follow',
  { symbol: 'parse' },
  {
    'a.ts':
      'export function «parse»(a: string): 1;\nexport function «parse»(a: 2): 1;\n' +
      'export function «parse»(a: unknown) { return 1; }\n',
    'index.ts': "export { «parse», «parse» as read } from './a';\n",
    'b.ts':
      "import { «parse», read } from './index';\nimport * as all from './a';\n" +
      '«parse»(2); read(2); all.«parse»(2);\n{ const { «parse|fresh: parse» } = all; }\n',
  },
);

renames(
  'CommonJS exports follow, and the key of another literal stays',
  { symbol: 'run' },
  {
    'a.js':
      'function «run»() {}\nconst api = { «run|run: fresh» };\napi.run();\nmodule.exports = { «run» };\n',
    'b.js': "const { «run» } = require('./a');\n«run»();\nrequire('./a').«run»();\n",
  },
);

const RUST = (field, variable) => `struct P { ${field('x')}: i32 }
fn f(${variable('x')}: i32) -> Vec<P> {
    let p = P { «x|${field('fresh: x', 'x: fresh')}» };
    { let P { ${field('«ref x|fresh: ref x»', 'ref x')} } = p; }
    vec![p]
}
`;
const marked = (text, otherwise) => (otherwise ? text : `«${text}»`);
const plain = (text, otherwise) => otherwise ?? text;
renames('a Rust field', { symbol: 'P.x' }, { 'src/lib.rs': RUST(marked, plain) });
renames(
  'a Rust parameter',
  { symbol: 'x', path: 'src/lib.rs', line: 2 },
  { 'src/lib.rs': RUST(plain, marked) },
);

renames(
  'a Rust variable in macros',
  { symbol: 'x', path: 'src/lib.rs', line: 3 },
  {
    'src/lib.rs': `struct P { x: i32 }
fn f() {
    let «x» = 1;
    println!("{«x»} {«x»:?} {{x}} x");
    vec![P { «x|x: fresh» }];
}
fn g(x: i32) { println!("{x}"); }
`,
  },
);

renames(
  "a trait's method changes in every impl",
  { symbol: 'A.go' },
  {
    'src/lib.rs': `trait T { fn «go»(&self); }
struct A; struct B; struct C;
impl T for A { fn «go»(&self) {} }
impl T for B { fn «go»(&self) {} }
impl C { fn go(&self) {} }
fn f(b: B, c: C) { b.«go»(); c.go(); }
`,
  },
);

renames(
  'a C++ class changes with its constructors, destructor and members outside it',
  { symbol: 'Box', newName: 'Crate' },
  {
    'box.h':
      'class «Box» {\n public:\n  «Box»();\n  «Box»(const «Box»& b) {}\n  ~«Box»();\n  int Size();\n};\n',
    'box.cc':
      '#include "box.h"\n«Box»::«Box»() {}\n«Box»::~«Box»() {}\n' +
      'int «Box»::Size() { return «Box»().Size(); }\n',
    'use.cc': '#include "box.h"\nclass «Box»;\nstruct Big : «Box» { Big() : «Box»() {} };\n',
  },
);

renames(
  'a virtual method changes in its declarations, bodies and overrides',
  { symbol: 'B::Run' },
  {
    'a.h': 'struct A { virtual void «Run»(); };\nstruct B : A { void «Run»() override; };\n',
    'a.cc': '#include "a.h"\nvoid A::«Run»() {}\nvoid B::«Run»() { A::«Run»(); }\n',
  },
);

renames(
  'one Java overload changes, in anonymous classes too',
  { symbol: 'put', path: 'A.java', line: 2 },
  {
    'A.java': `class A {
  void «put»(int a) {}
  void put(String a) {}
  void f() { «put»(1); put(""); new A() { @Override void «put»(int a) {} }; }
}
`,
  },
);

renames(
  'a Java field is not the type whose constructor it holds',
  { symbol: 'URL' },
  { 'A.java': 'import java.net.URL;\nclass A { Maker «URL» = URL::new; }\n' },
);

renames(
  'a partial C# class changes in all its parts',
  { symbol: 'Box', path: 'A.cs', line: 2, newName: 'Crate' },
  {
    'A.cs': 'partial class «Box» {\n  public «Box»() {}\n  ~«Box»() {}\n}\n',
    'B.cs': 'partial class «Box» { static «Box» Make() => new «Box»(); }\n',
  },
);

renames(
  'a Go method changes with the interface that it satisfies',
  { symbol: 'File.read' },
  {
    'go.mod': 'module m\n',
    'a.go': `package m
type Reader interface { «read»() int }
type File struct{}
func (File) «read»() int { return 0 }
func f(r Reader) { r.«read»() }
`,
  },
);

renames(
  'an embedded Go type changes as a field too',
  { symbol: 'Base', path: 'a.go', line: 2, newName: 'Root' },
  {
    'go.mod': 'module m\n',
    'a.go':
      'package m\ntype «Base» struct{}\ntype A struct{ «Base» }\nvar a = A{«Base»: «Base»{}}\nvar b = a.«Base»\n',
  },
);

renames(
  'a private name keeps its mark',
  { symbol: '#n', newName: '#count' },
  { 'a.js': 'class A { «#n» = 0; get() { return this.«#n»; } }\n' },
);
renames(
  'a Ruby method may end with a question mark',
  { symbol: 'open?', newName: 'ajar?' },
  { 'a.rb': 'class Door\n  def «open?» = true\n  def shut? = !«open?»\nend\n' },
);
renames(
  'a Ruby attribute changes with its instance variable',
  { symbol: 'width', path: 'a.rb', line: 2 },
  {
    'a.rb': 'class Door\n  attr_accessor :«width»\n  def area = «width» * @«width»\nend\n',
    'b.rb': 'class Gate < Door\n  def wide = @‹width›\nend\n',
  },
);
renames(
  'a Ruby keyword without a value is spelt out',
  { symbol: 'depth', path: 'a.rb', line: 1 },
  {
    'a.rb':
      'def dig(«depth»:)\n  { «depth:|depth: fresh» }\nend\ndepth = 1\ndig(«depth:|fresh: depth»)\n',
  },
);
renames(
  'a Python class changes in quoted annotations',
  { symbol: 'Node' },
  { 'a.py': 'class «Node»:\n    def f(self, a: "list[«Node»]",\n b: Literal["‹Node›"]): ...\n' },
);
renames(
  'a Kotlin property changes in named arguments, and its Java getter is listed',
  { symbol: 'P.size' },
  {
    'a.kt': 'data class P(val «size»: Int)\nfun f(p: P) = P(«size» = p.«size»)\n',
    'B.java': 'class B { int f(P p) { return p.‹getSize›(); } }\n',
  },
);
renames(
  'a PHP parameter may be given with its dollar',
  { symbol: 'a', path: 'a.php', line: 2, newName: '$b' },
  { 'a.php': '<?php\nfunction f($«a|b») { return "$«a|b»" . $«a|b»; }\nf(«a|b»: 1);\n' },
);

test('a public Java class takes its file along, and undo brings it back', async (t) => {
  const ws = repository(t, {
    'Box.java': 'public class Box { Box() {} }\n',
    'Use.java': 'class Use { Box box = new Box(); }\n',
  });
  const agent = await ws.agent();
  await agent.data('rename', { symbol: 'Box', newName: 'Crate' });
  assert.equal(ws.read('Crate.java'), 'public class Crate { Crate() {} }\n');
  assert.equal(ws.read('Use.java'), 'class Use { Crate box = new Crate(); }\n');
  assert.match(ws.git('status', '--porcelain'), /D Box.java/);
  await agent.data('undo');
  assert.equal(ws.git('status', '--porcelain'), '');
});

test('a name that is none, or that collides, is refused and nothing changes', async (t) => {
  const ws = repository(t, {
    'a.py': `${def('load')}${def('save')}def f(items):
    total = 0
    count = 1
    return len(items) + total, lambda step: step + count
class Base:
    def __init__(self): ...
    def old(self): ...
class Heir(Base):
    def new(self): ...
`,
    'b.py': 'from a import load, save as keep\nimport os\ndef g(data):\n    load()\nkeep()\n',
    'go.mod': 'module m\n',
    'p/a.go': 'package p\nfunc One() {}\n',
    'p/b.go': 'package p\nfunc Two() {}\n',
    'main.go': 'package main\nimport "m/p"\nfunc main() { p.One() }\n',
    'Job.java': 'class Job extends lib.Task { @Override void start() {} }\n',
    'c.tsx': 'function View() { return <i />; }\nconst v = <View />;\n',
    'src/lib.rs': 'struct S;\nimpl std::str::FromStr for S { type Err = (); }\n',
    'd.json': '{"key": 1}\n',
  });
  const agent = await ws.agent();
  const local = (symbol, line) => ({ symbol, path: 'a.py', line });
  for (const [target, newName, code, message] of [
    ...['', '1a', 'a b', 'a.b', 'a-b', '$a', 'a?', '😀', 'a\nb'].map((name) => [
      'load',
      name,
      'INVALID_INPUT',
      /identifier|required/,
    ]),
    ['load', 'lambda', 'INVALID_INPUT', /reserved in Python/],
    ['load', 'load', 'INVALID_INPUT', /its name already/],
    ['__init__', 'start', 'INVALID_INPUT', /Python prescribes/],
    [{ symbol: 'key', path: 'd.json' }, 'k', 'INVALID_INPUT', /apply_diff/],
    ['View', 'view', 'INVALID_INPUT', /JSX/],
    [{ symbol: 'keep', path: 'b.py', line: 5 }, 'k', 'AMBIGUOUS_SYMBOL', /another name for save/],
    ['load', 'save', 'CONFLICT', /same scope, at a.py:3/],
    ['load', 'os', 'CONFLICT', /b.py:2/],
    ['load', 'data', 'CONFLICT', /use at b.py:4 .* b.py:3/],
    [local('total', 6), 'len', 'CONFLICT', /hide .* a.py:8/],
    [local('count', 7), 'step', 'CONFLICT', /use at a.py:8/],
    ['Base.old', 'new', 'CONFLICT', /a.py:13/],
    ['Heir.new', 'old', 'CONFLICT', /a.py:11/],
    ['One', 'Two', 'CONFLICT', /p\/b.go:2/],
    ['One', 'one', 'CONFLICT', /another package/],
    ['Err', 'Wrong', 'CONFLICT', /implements/],
    ['Job.start', 'begin', 'CONFLICT', /overrides/],
  ]) {
    const args = { ...(typeof target === 'string' ? { symbol: target } : target), newName };
    const { structuredContent } = await agent.call('rename', { ...args, format: 'json' });
    assert.equal(structuredContent.errorCode, code, JSON.stringify([args, structuredContent]));
    assert.match(structuredContent.error, message);
  }
  assert.equal(ws.git('status', '--porcelain'), '');
  await agent.data('rename', { symbol: 'load', newName: 'total' });
});

test('one transaction keeps each encoding, and a dry run writes nothing', async (t) => {
  const files = (name) => ({
    'a.py': Buffer.from(`\ufeffdef ${name}():\r\n    pass\r\n`),
    'b.py': Buffer.from(`from a import ${name}\n"é"; ${name}()\n`, 'latin1'),
    'c.py': Buffer.from(`\ufefffrom a import ${name}\n"😀"; ${name}()\n`, 'utf16le'),
  });
  const ws = repository(t, files('load'));
  const agent = await ws.agent();
  const { diff } = await agent.data('rename', { symbol: 'load', newName: 'größe', dryRun: true });
  assert.match(diff, /^\+from a import größe$/m);
  assert.equal((await agent.call('rename', { symbol: 'load', newName: '读' })).isError, true);
  assert.equal(ws.git('status', '--porcelain'), '');

  const { data } = ws.json(['rename', '--symbol', 'load', '--new-name', 'größe']);
  assert.deepEqual([data.renamed, data.source, data.transaction], [5, 'ast', 1]);
  for (const [file, bytes] of Object.entries(files('größe')))
    assert.deepEqual(ws.bytes(file), bytes);
  ws.json(['undo']);
  assert.equal(ws.git('status', '--porcelain'), '');
});

test('what is left is counted in full, and templates are warned of', async (t) => {
  const ws = workspace(t, {
    ...many(200, (i) => [`u${i}.py`, 'def f(x):\n    x.speak()\n']),
    'a.py': 'class A:\n    def speak(self): ...\n',
    'page.jinja': '{{ a.speak() }}\n',
  });
  const agent = await ws.agent();
  await agent.data('index');
  const text = await agent.text('rename', { symbol: 'speak', newName: 'talk', budget: 300 });
  assert.match(text, /200 possible uses to check:\nu0.py:2:7 in f: x.speak\(\)/);
  assert.match(text, /not shown: \d+ more possible uses/);
  assert.match(text, /page.jinja/);
});
