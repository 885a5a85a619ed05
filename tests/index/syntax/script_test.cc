#include "tests/index/syntax/fixture.h"

namespace tandem {
namespace {

using testing::ElementsAre;
using Parameters = std::vector<Parameter>;

TEST(TypeScript, FindsFunctionValuesAndTypes) {
  ExpectOutline("api.ts", R"(
    import { fetchRaw } from "./raw";
    export const «load: function» = async (id: string): Promise<string> => fetchRaw(id);
    export const «same: function» = <T>(v: T) => v;
    const «left: function» = () => 1, «right: function» = function () { return 2; };
    export type «Id: type» = string | number;
    export interface «Store: interface» { «size: property of Store»: number }
    export const enum «Dir: enum» { «Up: enum_member of Dir», «Down: enum_member of Dir» = 2 }
    export const «N: constant» = 5, «doubled: constant» = items.map((x) => x * 2);
    let { «a: variable», b: [«c: variable» = 1], ...«others: variable» } = source;
    type «Options: type» = Base & { «depth: property of Options»?: { unnamed: 1 } };
  )");
}

TEST(TypeScript, FindsOverloadsAndNamespaces) {
  ExpectOutline("over.ts", R"(
    export function «parse: declared function»(v: string): number;
    export function «parse: declared function»(v: number): number;
    export function «parse: function»(v: unknown): number { return Number(v); }
    export namespace «Geo: namespace» {
      export function* «points: function of Geo»() { yield 1; }
    }
    namespace A.«B: namespace of A» { const «depth: constant of A.B» = 2; }
    export default class «Main: class» {}
    export { helper } from "./helper";
  )");
}

TEST(TypeScript, FindsDeclarationsWithoutBodies) {
  ExpectOutline("lib.d.ts", R"(
    declare function «greet: declared function»(name: string): void;
    export declare const «VERSION: constant»: import("./types").Version<1>;
    declare module "«events: namespace»" { export class «Emitter: class of events» { «on: declared method of events.Emitter»(): this; } }
    declare global { interface «Window: interface» { «open: method of Window»(url: string): void } }
    export interface «Queue: interface»<in out A> {
      (self: A): A
      <B>(self: A, other: B): B
      «take: method of Queue»(): A
    }
  )");
}

TEST(TypeScript, FindsTheMembersOfClasses) {
  ExpectOutline("counter.ts", R"(
    @Injectable({ scope: "root" })
    export abstract class «Counter: class»<T> extends mixin(Base) {
      static «zero: property of Counter» = 0;
      «onClick: method of Counter» = (e: Event): void => { const local = 1; };
      «constructor: method of Counter»(private readonly «step: property of Counter»: number, plain: T) { super(); }
      @Log() «#bump: method of Counter»(): { by: number } { return { by: 1 }; }
      get «value: method of Counter»() { return 0; }
      abstract «reset: method of Counter»(): void;
      *«[Symbol.iterator]: method of Counter»() {}
    }
  )");
}

TEST(TypeScript, ReadsAnAngleBracketAsACast) {
  ExpectOutline("cast.ts", R"(
    export function «toCount: function»(v: unknown) {
      return <number>v;
    }
    export function «afterCast: function»() { return 1; }
    export class «AlsoAfter: class» {}
  )");
}

TEST(TypeScript, KeepsWhatSurroundsAHalfTypedFunction) {
  ExpectOutlineOfBroken("typing.ts", R"(
    export function «heading: function»(item: string,

    export const «arrow: function» = (a: number

    class «Shop: class» {
      «open: method of Shop»(at: Date

      «total: method of Shop»() {
        if (ready) {
          sum(this.

      «close: method of Shop»() {}
    }

    export const «pending: constant» =

    export function «after: function»() {}
  )");
}

TEST(TypeScript, ListsImportsAndReexports) {
  EXPECT_THAT(ImportsOf("a.ts", R"(
    import "./setup";
    import main, { a, type B as C } from "./m";
    import * as path from "node:path";
    import fs = require("fs");
    export { d as e } from "./d";
    export * from "./all";
    async function late() { const { f } = await import("./f"); }
  )"),
              ElementsAre("./setup", "./m as main", "./m: a", "./m: B as C", "node:path as path",
                          "fs as fs", "export ./d: d as e", "export ./all", "./f: f"));
}

TEST(TypeScript, KnowsWhatIsVisible) {
  EXPECT_THAT(AccessOf("a.ts", R"(
    export { later };
    export class A { a = 1; protected b() {} private c = 1; #d = 1; }
    function later() {}
    function local() {}
  )"),
              ElementsAre("exported A", "public a", "protected b", "private c", "private #d",
                          "exported later", "public local"));
}

TEST(TypeScript, DescribesDefinitions) {
  constexpr std::string_view kSource = R"(
    /** Draws a box. */
    export function draw(
      { width, height }: Size,
      done?: (error: Error, n: number) => void,
      ...rest: Map<string, number>[]
    ): Promise<void> {}
    export const half = (n: number): number => n / 2;
    class A {
      // Runs once.
      @Once({ eager: true })
      async start() {}
    }
  )";
  const Described draw = Describe("a.ts", kSource, "draw");
  EXPECT_EQ(draw.signature,
            "export function draw({ width, height }: Size, done?: (error: Error, n: number) => "
            "void, ...rest: Map<string, number>[]): Promise<void>");
  EXPECT_EQ(draw.doc, "Draws a box.");
  EXPECT_EQ(draw.type, "Promise<void>");
  EXPECT_EQ(draw.parameters, (Parameters{{"{ width, height }", "Size"},
                                         {"done", "(error: Error, n: number) => void"},
                                         {"...rest", "Map<string, number>[]"}}));
  EXPECT_EQ(Describe("a.ts", kSource, "half").extent,
            "export const half = (n: number): number => n / 2;");
  EXPECT_EQ(Describe("a.ts", kSource, "half").signature,
            "export const half = (n: number): number =>");
  const Described start = Describe("a.ts", kSource, "start");
  EXPECT_EQ(start.signature, "async start()");
  EXPECT_EQ(start.doc, "Runs once.");
  EXPECT_THAT(start.extent, testing::StartsWith("@Once"));
}

TEST(Tsx, FindsWrappedComponents) {
  ExpectOutline("Chip.tsx", R"(
    import { forwardRef, memo } from "react";
    type «ChipProps: type» = { «label: property of ChipProps»: string };
    export const «Chip: function» = forwardRef<HTMLSpanElement, ChipProps>((p, ref) => (
      <span ref={ref}>{p.label}</span>
    ));
    export const «Row: function» = memo(() => <Chip label="a" />);
    const «first: function» = <T,>(items: T[]) => <p title="Row">Don't (ever // Row</p>;
    const «Title: constant» = styled.h1`color: ${(p) => p.color};`;
  )");
}

TEST(Tsx, FindsHandlersInsideComponents) {
  ExpectOutline("Form.tsx", R"(
    import { Field } from "./Field";
    export default function «Form: function»() {
      const [text, setText] = useState("");
      const «handleReset: function of Form» = () => {};
      const «handleSave: function of Form» = useCallback(async () => {}, []);
      return <Field onBlur={() => handleReset()} />;
    }
  )");
}

TEST(JavaScript, FindsCommonJsExportsAndPrototypeMethods) {
  ExpectOutline("queue.cjs", R"(
    const { join } = require("path");
    function «Queue: function»() { this.«peek: method of Queue» = () => 1; this.size = 0; }
    Queue.prototype.«enqueue: method of Queue» = function (v) { return v; };
    Queue.«of: method of Queue» = function () {};
    Stack.prototype = { «pop: method of Stack»() {} };
    Object.assign(Stack.prototype, { «push: method of Stack»() {} });
    exports.«makeQueue: function» = () => new Queue();
    module.exports.«dropQueue: function» = function () { return join("a", "b"); };
    exports.«LIMIT: variable» = 8;
    exports.Queue = Queue;
    module.exports = { «drain: function»() {}, Queue };
    Object.defineProperty(exports, "size", { get: function () {} });
  )");
}

// Like every ExpectOutline, these also compare each range with that of a full parse.
TEST(TypeScript, IsNotChangedBySkimmingItsTypes) {
  for (const char* path : {"types.ts", "types.tsx"}) {
    ExpectOutline(path, R"(
      export const «map: constant»: {
        <A, B>(f: (a: A) => B): (self: Box<A>) => Box<B>
      } = dual<(a: 1) => 2, { m(): void }>(2, <A,>(self: A): self is B<A> => self)
      const «curried: function» = <A,>() => <B extends A = A>(b: B): (A | B) => b
      const «named: constant»: <P extends string>(p: P) => `${P}s` = plural
      const «Field: function» = forwardRef<Ref, { a: () => void }>((props, ref) => null)
      type «Pick: type»<T> = T extends { a: infer U extends string } ? { b: U } : keyof T[]
      type «Both: type» = Base<{ hidden: 1 }> & { «shown: property of Both»?: new () => Both }
      type «Later: type» = <T>(t: T) => `${T} and a tail that is too long for any signature to show it whole`
      interface «Box: interface»<in out A> extends Base<A>, Other<-1> {
        «value: property of Box»: A
        [key: string]: unknown
        «maybe: method of Box»?<B>(b: B): asserts b is A
        «either: property of Box»:
          | { left: A }
          | typeof none
      }
    )");
  }
}

TEST(TypeScript, DoesNotTakeAValueForAType) {
  ExpectOutline("values.ts", R"(
    use(ok ? f(a) : { «first: function»() {} })
    use(ok ? (a): T => a : { «second: function»() {} })
    use(ok ? a as Map<K, V> : { «third: function»() {} })
    const «pick: constant» = ok
      ? f(a)
      : { «fourth: method of pick»() {} }
    use(ok ? await
      load() : { «broken: function»() {} })
    const «low: constant» = x < min, «high: constant» = x > (max - 1)
    switch (a) { case f(a): { function «fifth: function»() {} } }
    use({ «key: property»: { «sixth: method of key»() {} } }, a < b, c > d)
  )");
}

TEST(TypeScript, KeepsTheBodyAfterAMissingReturnType) {
  const std::string text = R"(export function total(items: Item[]): {
  const add = (a: number, b: number) => a + b
  function helper() {}
  return 1
})";
  const Outline outline = OutlineOf(Language::kTypeScript, text);
  EXPECT_TRUE(std::ranges::any_of(outline.definitions, [&](const Definition& definition) {
    return definition.name.In(text) == "helper";
  }));
}

TEST(TypeScript, KeepsTheStatementsThatDefineSomething) {
  ExpectOutline("body.ts", R"(
    function «outer: function»(): Result {
      const a = 1
      if (a)
        return a
      else if (b)
        for (const c of d) { function «inner: function of outer»() {} }
      if (function «tested: function of outer»() {})
        throw a
      do
        if (a) break
      while (b)
      const «local: function of outer» = () => a
      const e = [a] as
        const
      return { «method: method of outer»() {} }
    }
  )");
}

TEST(JavaScript, TellsMethodsFromCallbacks) {
  ExpectOutline("tools.js", R"(
    const «tools: constant» = {
      «grind: method of tools»() { return 1; },
      «polish: method of tools»: function () { return 2; },
      «buff: method of tools»: () => 3,
      grit: 80,
    };
    describe("tools", function () {
      if (tools) { setTimeout(() => {}, 1); }
      const local = request({ onDone: () => {} });
      function «helper: function»() {}
    });
    function «makeTool: function»() { return { «use: method of makeTool»() {} }; }
    export default defineComponent({ «methods: property»: { «save: method of methods»() {} } });
    const «Tool: class» = class { «#uses: property of Tool» = 0; };
  )");
}

TEST(JavaScript, IsNotMisledByWhatLooksLikeCode) {
  ExpectOutline("tricky.js", R"(
    #!/usr/bin/env node
    function «a: function»(s) { return /[}"'/]a/.test(s) ? s.length / 2 : "}"; }
    function «b: function»(s) { if (s) /{/.exec(s); return `} a ${`${b({})}`}`; }
    function «$c: function»() {}
  )");
}

TEST(JavaScript, KeepsWhatSurroundsAHalfTypedFunction) {
  ExpectOutlineOfBroken("typing.js", R"(
    class «Shop: class» {
      async «open: method of Shop»(at)

      «close: method of Shop»() {}
    }
    function «heading: function»(a, b)

    exports.«start: function» = function (

    function «after: function»() {}
  )");
}

TEST(JavaScript, ListsRequires) {
  EXPECT_THAT(ImportsOf("a.js", R"(
    require("./setup");
    const fs = require("fs"), { a, b: c } = require("./m");
    const Emitter = require("events").EventEmitter;
    const computed = require(name);
  )"),
              ElementsAre("./setup", "fs as fs", "./m: a", "./m: b as c",
                          "events: EventEmitter as Emitter"));
}

TEST(JavaScript, KnowsWhatCommonJsExports) {
  EXPECT_THAT(AccessOf("a.js", R"(
    function a() {}
    function b() {}
    module.exports = { a, c() {} };
  )"),
              ElementsAre("exported a", "public b", "exported c"));
}

TEST(JavaScript, NamesTheObjectsOnTheWayToAMethod) {
  ExpectOutline("api.js", R"(
    const «api: constant» = {
      «n: property of api»: { «deep: method of api.n»() {}, data: { size: 1 } },
      plain: { data: { size: 1 } },
      «a: property of api»: { «b: property of api.a»: { «deeper: method of api.a.b»: () => 1 } },
    };
  )");
}

TEST(JavaScript, KnowsWhatAListExports) {
  constexpr std::string_view kSource = R"(
    const o = {}, p = 1, q = 2;
    export { o as oo, p };
  )";
  for (const char* path : {"a.js", "a.ts"}) {
    EXPECT_THAT(AccessOf(path, kSource), ElementsAre("exported o", "exported p", "public q"));
    EXPECT_THAT(ImportsOf(path, kSource), ElementsAre("export : o as oo"));
  }
}

}  // namespace
}  // namespace tandem
