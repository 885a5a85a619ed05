#include "tests/index/resolve/fixture.h"

namespace tandem {
namespace {

TEST(ScriptReferences, FollowEveryFormOfImport) {
  ExpectReferences(R"(
    //- tsconfig.json
    { "compilerOptions": { "paths": { "@lib/*": ["./lib/*"] } } }
    //- lib/sum.ts
    export function ^sum() {}
    export default [[sum]];
    //- lib/index.ts
    export * from "./sum.js";
    export { [[sum]] as [[add]] } from "./sum.js";
    //- other.ts
    export function sum() {}
    //- app.ts
    import [[total]] from "./lib/sum";
    import * as lib from "./lib";
    import { [[add]] } from "@lib/index";
    import { sum } from "./other";
    [[total]](); lib.[[sum]](); lib.[[add]](); sum();
    const callback = [[add]]; // sum
    const text = `sum ${lib.[[sum]]()}`;
    const copy = { ...lib };
    copy.[[sum]]();
  )");
}

TEST(ScriptReferences, FollowCommonJs) {
  ExpectReferences(R"(
    //- sum.js
    function ^sum() {}
    module.exports = { [[sum]] };
    //- a.js
    const { [[sum]] } = require("./sum");
    const whole = require("./sum");
    [[sum]](); whole.[[sum]]();
    function f(sum) { sum(); }
  )");
  ExpectReferences(R"(
    //- router.js
    module.exports = Router;
    function Router() {}
    Router.prototype.^handle = function () { this.[[handle]](); };
    //- a.js
    var Made = require("./router");
    new Made().[[handle]]();
    ({ handle() {} }).handle();
  )");
}

TEST(ScriptReferences, FollowRenamedAndWholeCommonJsExports) {
  ExpectReferences(R"(
    //- run.js
    module.exports = function ^run() {};
    //- more.js
    const [[any]] = require("./run");
    module.exports = { [[other]]: [[any]] };
    //- a.js
    require("./more").[[other]]();
  )");
}

TEST(ScriptReferences, OfAFunctionThatIsHandedOnArePossible) {
  ExpectReferences(R"(
    //- hook.ts
    export function useThing() {
      const ^reset = () => {};
      return { [[reset]] };
    }
    //- a.ts
    import { useThing } from "./hook";
    const { [?reset?] } = useThing();
    [?reset?]();
    function f(reset: () => void) { reset(); }
  )");
  ExpectReferences(R"(
    //- row.tsx
    import { memo } from "react";
    function ^Row() {}
    export default memo([[Row]]);
    //- a.tsx
    import [?Line?] from "./row";
    const page = <[?Line?] />;
  )");
}

TEST(ScriptReferences, ArePossibleThroughALostImportOrTheGlobalObject) {
  ExpectReferences(R"(
    //- a.js
    function ^track() {}
    //- b.js
    import { [?track?] as [?log?] } from "./missing";
    [?log?](); window.[?track?]();
  )");
}

TEST(ScriptReferences, TellATypeFromAValueOfItsName) {
  ExpectReferences(R"(
    //- a.ts
    export interface Shape {}
    export function ^Shape(size: number): Shape;
    export function Shape(size: any): Shape { return [[Shape]](1); }
    type Maker = typeof [[Shape]];
    let made: Shape;
  )");
}

TEST(ScriptReferences, FollowDeclaredAndInferredTypes) {
  ExpectReferences(R"(
    //- a.ts
    class Cat { ^speak() {} }
    class Dog { speak() {} }
    class Box<T = Cat> { constructor(readonly item: T) {} }
    declare function load(): Promise<Cat | undefined>;
    async function f(cats: Cat[], dogs: Map<string, Dog>, box: Box, thing: any) {
      cats.filter(Boolean).forEach((cat) => cat.[[speak]]());
      for (const [name, dog] of dogs) dog.speak();
      (await load())?.[[speak]]();
      box.item.[[speak]]();
      new Box(new Dog()).item.speak();
      const { [[speak]] } = cats[0];
      thing.[?speak?]();
      if (thing instanceof Dog) thing.speak();
      return 1 - cats[0]!.[[speak]]();
    }
  )");
}

TEST(ScriptReferences, AreNotDroppedForATypeArgumentThatWasNotInferred) {
  ExpectReferences(R"(
    //- a.ts
    class Cat { ^name = "" }
    interface Maker<T> { make(): T }
    declare function maker<T extends { name: string }>(setUp: (made: T) => void): Maker<T>;
    const cats: Maker<Cat> = maker((cat) => cat.[[name]]);
    maker((pet) => pet.[?name?]);
  )");
}

TEST(ScriptReferences, FollowTagsAndGuards) {
  ExpectReferences(R"(
    //- a.ts
    interface Circle { kind: "circle"; ^size: number }
    interface Square { kind: "square"; size: number }
    declare function isSquare(shape: unknown): shape is Square;
    declare function isSized(shape: unknown): shape is { size: number };
    function f(shape: Circle | Square, circle: Circle) {
      if (shape.kind === "square") shape.size; else shape.[[size]];
      switch (shape.kind) { case "circle": return shape.[[size]]; case "square": return shape.size; }
      if (isSquare(shape)) shape.size;
      if (isSized(circle)) circle.[[size]];
      f({ kind: "square", size: 1 }, { kind: "circle", [[size]]: 1 });
    }
  )");
}

TEST(ScriptReferences, IncludeUsesOfWhatAMethodImplementsButNotOfItsSiblings) {
  ExpectReferences(R"(
    //- a.ts
    interface Pet { speak(): void }
    class Cat implements Pet { ^speak() {} }
    class Dog implements Pet { speak() {} }
    class Radio { speak() {} }
    function f(pet: Pet, dog: Dog, radio: Radio) {
      pet.[[speak]](); dog.[?speak?](); radio.speak();
    }
  )");
}

TEST(ScriptReferences, IncludeComponentsAndTheirProps) {
  ExpectReferences(R"(
    //- a.tsx
    interface Props { ^title: string }
    const Row = ({ [[title]] }: Props) => <b title="x">title</b>;
    const page = <Row [[title]]="x" />;
  )");
}

TEST(ScriptReferences, AreResolvedAroundABreak) {
  ExpectReferences(R"(
    //- a.ts
    class Cat { ^speak() {} }
    const broken = { a: , : => };
    export function f(cat: Cat) { cat.[[speak]](); }
  )");
}

}  // namespace
}  // namespace tandem
