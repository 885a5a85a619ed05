#include "tests/index/syntax/fixture.h"

namespace tandem {
namespace {

using testing::ElementsAre;
using Parameters = std::vector<Parameter>;

TEST(Python, FindsDecoratedDefinitions) {
  ExpectOutline("deco.py", R"(
    from functools import lru_cache
    from dataclasses import dataclass

    @lru_cache(
        maxsize=8,
    )
    def «lookup: function»(k):
        return k

    @dataclass
    class «Tank: class»:
        @property
        def «level: method of Tank»(self):
            return 0

        @level.setter
        def «level: method of Tank»(self, v):
            pass

        @staticmethod
        async def «refill: method of Tank»():
            pass

    @typing.overload
    def «parse: declared function»(v: int) -> int: ...
    def «parse: function»(v): return v
  )");
}

TEST(Python, FindsNestedDefinitionsAtAnyDepth) {
  ExpectOutline("nested.py", R"(
    def «outer: function»():
        local = """
    def not_code(): pass
    """
        for item in local:
            try:
                class «Inner: class of outer»:
                    «size: property of outer.Inner» = 1
                    def «run: method of outer.Inner»(self):
                        self.state = lambda: f"{self.size:{'>'}9}"
                        def «deepest: function of outer.Inner.run»(): pass
            except Error:
                pass
    if WINDOWS:
        def «spawn: function»(): pass
    else:
        def «spawn: function»():
            "A docstring that is long, and is joined to another."""
    def «last: function»(): pass
  )");
}

TEST(Python, FindsAssignmentsInModulesAndClasses) {
  ExpectOutline("values.py", R"(
    «LIMIT: constant» = 10
    «low: variable», («high: variable», *«rest: variable») = «both: variable» = bounds(key=1)
    «name: variable»: str
    table["key"] = settings.debug = True
    LIMIT += 1
    type «Pair: type»[T] = tuple[T, T]
    class «Point: class»:
        «x: property of Point»: int = 0; «y: property of Point» = 0
  )");
}

TEST(Python, ReadsNamesAndStringsBeyondAscii) {
  ExpectOutline("uni.py", R"(
    def «first: function»():
        return "🚀 → 日本"

    def «größe: function»():
        pass

    class «Last: class»:
        pass
  )");
}

TEST(Python, KeepsWhatSurroundsAnError) {
  ExpectOutlineOfBroken("broken.py", R"(
    def «before: function»():
        return 1

    def «half_typed: function»():
        x = = 3

    def «after: function»():
        return 2
  )");
  ExpectOutlineOfBroken("typing.py", R"(
    class «Shop: class»:
        def «heading: method of Shop»(self, item,

        def «bare: method of Shop»

        def «call: method of Shop»(self):
            total = sum(price(item

        def «docstring: method of Shop»(self):
            """Not yet

        def «after: method of Shop»(self):
            """Done."""
  )");
}

TEST(Python, ListsImports) {
  EXPECT_THAT(ImportsOf("a.py", R"(
    from __future__ import annotations
    import os.path, numpy as np
    from ..pkg import (a, b as c)
    from . import *
    def late():
        import json
  )"),
              ElementsAre("__future__: annotations", "os.path", "numpy as np", "..pkg: a",
                          "..pkg: b as c", ".: *", "json"));
}

TEST(Python, TakesAnUnderscoreToMeanPrivate) {
  EXPECT_THAT(AccessOf("a.py", R"(
    def _helper(): pass
    class A:
        def __init__(self): pass
        def _step(self): pass
  )"),
              ElementsAre("private _helper", "exported A", "public __init__", "private _step"));
}

TEST(Python, DescribesDefinitions) {
  constexpr std::string_view kSource = R"(
    @cache
    async def fetch(
        url: str,  # Absolute.
        *, retries: dict[str, int] = {}, **options,
    ) -> bytes | None:
        """Fetches a page.

        Retries:
            twice.
        """
        return None
        # Not a part of it.

    #: Seconds.
    TIMEOUT: int = 30
    NAMES = [
        "a",
    ]
  )";
  const Described fetch = Describe("a.py", kSource, "fetch");
  EXPECT_EQ(
      fetch.signature,
      "async def fetch(url: str, *, retries: dict[str, int] = {}, **options) -> bytes | None");
  EXPECT_EQ(fetch.doc, "Fetches a page.\n\nRetries:\n    twice.");
  EXPECT_EQ(fetch.type, "bytes | None");
  EXPECT_EQ(fetch.parameters,
            (Parameters{{"url", "str"}, {"retries", "dict[str, int]"}, {"**options"}}));
  EXPECT_THAT(fetch.extent,
              testing::AllOf(testing::StartsWith("@cache"), testing::EndsWith("return None")));
  EXPECT_EQ(Describe("a.py", kSource, "TIMEOUT").signature, "TIMEOUT: int = 30");
  EXPECT_EQ(Describe("a.py", kSource, "TIMEOUT").doc, "Seconds.");
  EXPECT_EQ(Describe("a.py", kSource, "NAMES").signature, "NAMES");
}

TEST(Python, FindsTheAttributesThatInitAssigns) {
  ExpectOutline("tank.py", R"(
    class «Tank: class»:
        «size: property of Tank» = 0
        def «__init__: method of Tank»(self, other):
            """A tank."""
            self.size = self.level = self.«a: property of Tank» = self.read
            self.a = 2; self.«b: property of Tank»: list[int] = []
            if other: self.«c: property of Tank», (d, *self.«e: property of Tank») = other
            other.f = other.self.g = self.h.i = table[self.j] = f"{self.k=}"
            self.count += 1
            call(self.m, key=lambda n=self.o, p=1: 0)
            def «inner: function of Tank.__init__»(self):
                self.q = 1
            self.«r: property of Tank» = 1
        def «level: method of Tank»(self):
            self.late = 1
    class «Pipe: class»:
        def «__init__: method of Pipe»(this): this.«a: property of Pipe» = 1
    def «__init__: function»(self):
        self.a = 1
  )");
  const Described size = Describe("a.py", R"(
    class A:
        def __init__(self):
            #: In litres.
            self.size: int = 1
  )",
                                  "size");
  EXPECT_EQ(size.signature, "self.size: int = 1");
  EXPECT_EQ(size.type, "int");
  EXPECT_EQ(size.doc, "In litres.");
}

}  // namespace
}  // namespace tandem
