#include "editing/symbols/lookup.h"
#include "index/query/symbol_id.h"
#include "tests/editing/symbol_edits.h"

namespace tandem::editing {
namespace {

using enum ErrorCode;
using testing::HasSubstr;

SourceFile Pets() {
  return {
      "pets.py",
      "class Cat:\n    def speak(self): ...\nclass Dog:\n    @loud\n    def speak(self): ...\n"};
}

TEST(SymbolLookup, ListsNamesakesUnlessAQualifierOrALineChooses) {
  EXPECT_THAT(Pets().Try("speak"), Fails(kAmbiguousSymbol, "line 2: Cat.speak: def speak(self)"));
  EXPECT_THAT(Pets().Try("speak", "", 3), Fails(kAmbiguousSymbol, "line 5: Dog.speak"));
  for (const std::string& edited : {Pets().Replace("Dog::speak", "def bark(): ..."),
                                    Pets().Replace("speak", "def bark(): ...", 4),
                                    Pets().Replace("pets.Dog.speak", "def bark(): ...", 2)}) {
    EXPECT_THAT(edited, testing::EndsWith("class Dog:\n    @loud\n    def bark(): ...\n"));
  }
}

TEST(SymbolLookup, OffersNearNames) {
  EXPECT_THAT(Pets().Try("spaek"),
              Fails(kSymbolNotFound, "Cat.speak (line 2), Dog.speak (line 5)"));
  EXPECT_THAT(Pets().Try("Cow.speak"), Fails(kSymbolNotFound, "did you mean Cat.speak"));
  EXPECT_THAT(Pets().Try("unheard"), Fails(kSymbolNotFound, "skeleton"));
}

TEST(SymbolLookup, KnowsAnIdAfterItsSymbolHasMoved) {
  const std::string id =
      SymbolIdOf({OutlineText("a.cc", "void f(int) {}\nvoid f(char) {}\n").value(), 1});
  EXPECT_EQ((SourceFile{"a.cc", "void f(char) {}\nvoid f(int) {}\n"}.Delete(id)),
            "void f(int) {}\n");
  EXPECT_THAT((SourceFile{"a.cc", "void f(int) {}\n"}.Try(id)), Fails(kAmbiguousSymbol, "line 1"));
  EXPECT_THAT((SourceFile{"b.cc", "void f(char) {}\n"}.Try(id)), Fails(kInvalidInput, "of a.cc"));
}

TEST(Symbols, NeighboursAreDeletedTogether) {
  const SourceFile file{"a.py",
                        "def a(): ...\n\n\ndef b(): ...\n\n\ndef c(): ...\n\n\ndef d(): ...\n"};
  const auto without = [&](std::string_view names) {
    std::vector<Section> sections;
    for (const char name : names) sections.push_back(file.On({name}, ""));
    return PlanEdit(sections, [&](const std::string&) { return Image(file.text); });
  };
  for (const auto& [names, rest] : {std::pair{"dc", "def a(): ...\n\n\ndef b(): ...\n"},
                                    {"bcd", "def a(): ...\n"},
                                    {"ab", "def c(): ...\n\n\ndef d(): ...\n"},
                                    {"bc", "def a(): ...\n\n\ndef d(): ...\n"},
                                    {"abcd", ""}}) {
    EXPECT_EQ(without(names).value().changes.files.at(0).after, rest) << names;
  }
  EXPECT_THAT(without("dd"), Fails(kConflict, "overlap"));
}

TEST(SymbolLookup, RefusesWhatItCannotParse) {
  EXPECT_THAT((SourceFile{"a.txt", "def f(): ..."}.Try("f")), Fails(kUnsupportedFormat, "search"));
  EXPECT_THAT(
      AnchorToSymbol({.path = "a.py", .symbol = "f", .max_parsed_bytes = 8}, "def f(): ..."),
      Fails(kLimitExceeded, "up to 8 B"));
  EXPECT_THAT((SourceFile{"a.c", "void f() {\n  if (x) {\n}\nvoid g() {}\n"}.Try("f")),
              Fails(kConflict, "unsure"));
  EXPECT_THAT(
      (SourceFile{"a.c", "#if A\nint f(int a) {\n#else\nint f() {\n#endif\n}\n"}.Try("f", "", 2)),
      Fails(kConflict, "unsure"));
}

TEST(SymbolInsert, GoesOutsideAllThatBelongsToTheSymbol) {
  const SourceFile file = {"a.py", "a = 1\n\n\n# Doc.\n@cache\ndef f():\n    pass  # end\n"};
  EXPECT_EQ(file.Before("f", "b = 2"),
            "a = 1\n\n\nb = 2\n\n\n# Doc.\n@cache\ndef f():\n    pass  # end\n");
  EXPECT_EQ(file.After("f", "b = 2\n"), file.text + "\n\nb = 2\n");
  EXPECT_EQ(file.After("f", "\nb = 2\n"), file.text + "\nb = 2\n");
  EXPECT_THAT(file.After("f", ""), HasSubstr("no text to insert"));
  EXPECT_EQ((SourceFile{"a.py", "#!/bin/python\ndef f(): ...\n"}.Before("f", "import a\n\n")),
            "#!/bin/python\nimport a\n\ndef f(): ...\n");
}

TEST(SymbolInsert, IsSpacedAndEndedAsItsNeighboursAre) {
  EXPECT_EQ((SourceFile{"a.h", "int a();\r\nint b();"}.After("a", "int c();")),
            "int a();\r\nint c();\r\nint b();");
  EXPECT_EQ((SourceFile{"a.h", "int a();\r\n\r\nint b();"}.After("b", "int c();\n")),
            "int a();\r\n\r\nint b();\r\n\r\nint c();");
  const SourceFile list = {"a.c", "enum E {\n  A,\n  B  // last\n};\n"};
  EXPECT_EQ(list.Before("B", "X"), "enum E {\n  A,\n  X,\n  B  // last\n};\n");
  EXPECT_EQ(list.After("B", "X"), "enum E {\n  A,\n  B,  // last\n  X\n};\n");
  EXPECT_EQ((SourceFile{"a.js", "const o = {\n  f() {}\n};\n"}.After("f", "g() {}")),
            "const o = {\n  f() {},\n  g() {}\n};\n");
}

TEST(SymbolDelete, TakesThePreambleAndOneGap) {
  const SourceFile file = {"a.rs",
                           "impl A {\n    fn a() {}\n\n    /// Doc.\n    #[inline]\n"
                           "    fn b() {} // end\n\n    fn c() {}\n}\n"};
  EXPECT_EQ(file.Delete("b"), "impl A {\n    fn a() {}\n\n    fn c() {}\n}\n");
  EXPECT_THAT(file.Delete("a"), testing::StartsWith("impl A {\n    /// Doc."));
  EXPECT_THAT(file.Delete("c"), testing::EndsWith("// end\n}\n"));
  EXPECT_EQ((SourceFile{"a.py", "a = 1\nb = 2\n\nc = 3\n"}.Delete("b")), "a = 1\n\nc = 3\n");
  EXPECT_EQ((SourceFile{"a.py", "a = 1\r\n\r\n\r\nb = 2\r\n"}.Delete("b")), "a = 1\r\n");
  EXPECT_EQ((SourceFile{"a.c", "// Copyright A\n#define A \\\n  1\nint b;\n"}.Delete("A")),
            "// Copyright A\nint b;\n");
  EXPECT_EQ((SourceFile{"a.rs", "//! Crate.\n/// Doc.\nstruct A;\n"}.Delete("A")), "//! Crate.\n");
}

TEST(SymbolDelete, TakesAMacroOutOfWhatItIsWrittenIn) {
  EXPECT_EQ((SourceFile{"a.cc", "namespace n {\n#define A 1\n}\n"}.Delete("A")),
            "namespace n {\n}\n");
}

TEST(SymbolSiblings, AreNeverDamaged) {
  for (const SourceFile& file : std::vector<SourceFile>{
           {"a.js", "const a = 1,\n  b = 2;\n"},
           {"a.js", "const b = 1,\n  a = 2;\n"},
           {"a.js", "const { a, b } = c;\n"},
           {"a.c", "int a, b;\n"},
           {"a.c", "typedef struct b {\n  int x;\n} a;\n"},
           {"a.py", "a = b = 1\n"},
           {"a.go", "package p\nvar a, b = 1, 2\n"},
           {"a.go", "package p\nconst (\n\ta = iota\n\tb\n)\n"},
       }) {
    EXPECT_THAT(file.Try("a"), Fails(kConflict, "use search")) << file.text;
    EXPECT_THAT(file.Try("a", "a = 3"), Fails(kConflict, "use search")) << file.text;
  }
  EXPECT_EQ(
      (SourceFile{"a.c", "typedef struct b {} a;\n"}.Replace("a", "typedef struct b { int x; } a")),
      "typedef struct b { int x; } a;\n");
}

TEST(SymbolSiblings, OnOneLineAllowOnlyAPlainReplacement) {
  const SourceFile file = {"a.py", "a = 1; b = 2\n"};
  EXPECT_EQ(file.Replace("a", "a = 3"), "a = 3; b = 2\n");
  EXPECT_THAT(file.Replace("a", "a = 3  # three"), HasSubstr("a shares line 1"));
  EXPECT_THAT(file.Replace("b", "a = 1; b = 3"), HasSubstr("b shares line 1"));
  EXPECT_THAT(file.Delete("b"), HasSubstr("b shares line 1"));
  EXPECT_THAT(file.After("a", "c = 3"), HasSubstr("a shares line 1"));
}

TEST(SymbolSiblings, InAGoGroupTakeNoKeyword) {
  const SourceFile file = {"a.go", "package p\n\nvar (\n\ta = 1\n\tb = 2\n)\n"};
  EXPECT_EQ(file.Replace("a", "a = 3"), "package p\n\nvar (\n\ta = 3\n\tb = 2\n)\n");
  EXPECT_EQ(file.Delete("b"), "package p\n\nvar (\n\ta = 1\n)\n");
  EXPECT_THAT(file.Replace("a", "var a = 3"), HasSubstr("leave out `var`"));
  EXPECT_THAT(file.After("b", "func f() {}"), HasSubstr("one of a group"));
}

}  // namespace
}  // namespace tandem::editing
