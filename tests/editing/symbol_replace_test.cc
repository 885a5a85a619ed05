#include "tests/editing/symbol_edits.h"

namespace tandem::editing {
namespace {

using enum ErrorCode;

TEST(SymbolReplace, KeepsEachKindOfPrefixThatTheTextLacks) {
  const SourceFile file = {"a.ts", "/** Old. */\n@a.b({ c: 1 })\nexport default class A {}\n"};
  EXPECT_EQ(file.Replace("A", "class B {}"),
            "/** Old. */\n@a.b({ c: 1 })\nexport default class B {}\n");
  EXPECT_EQ(file.Replace("A", "// New.\nclass A {}"),
            "// New.\n@a.b({ c: 1 })\nexport default class A {}\n");
  EXPECT_EQ(file.Replace("A", "@d\nclass A {}\n"), "/** Old. */\n@d\nexport default class A {}\n");
  EXPECT_EQ(file.Replace("A", "export class A {}"),
            "/** Old. */\n@a.b({ c: 1 })\nexport class A {}\n");
  EXPECT_EQ(file.Replace("A", file.text), file.text);
  EXPECT_EQ(file.Try("A", "class A {}").value().note,
            "kept the comment above it, `@a.b({ c: 1 })`, `export default`");
  EXPECT_THAT(file.Try("A", "const A = 1;"), Fails(kConflict, "default export"));
  EXPECT_THAT(file.Try("A", "@d"), Fails(kInvalidInput, "no definition"));
}

TEST(SymbolReplace, KnowsThePrefixesOfEachLanguage) {
  struct Case {
    std::string path, prefix, before, after;
  };
  for (const auto& [path, prefix, before, after] : std::vector<Case>{
           {"a.c", "/* Doc. */\n__attribute__((cold))\n", "int f(void) {}", "long f(void) {}"},
           {"a.cc",
            "// Doc.\ntemplate <class T, int N = (1 > 2)>\n  requires A<T> && "
            "b::C<T>\n[[nodiscard]] ",
            "T f() {}", "T* f() {}"},
           {"a.cc", "// Doc.\nextern \"C\" ", "int f() {\n}", "long f() {\n}"},
           {"a.py", "# Doc.\n@a(\n    1)  # why\n@b\n", "def f():\n    'Doc.'",
            "async def f(): ..."},
           {"a.js", "// Doc.\nexport ", "const f = () => {};", "function f() {}"},
           {"a.ts", "// Doc.\nexport ", "declare function f(): void;", "declare function f(): 1;"},
           {"a.tsx", "/** Doc. */\nexport default ", "function f() {\n  return <a>it's</a>;\n}",
            "function f() {}"},
           {"a.go", "// Doc.\n//go:noinline\n", "func f() {}", "func f(a int) {}"},
           {"a.rs", "/// Doc.\n#[a]\n/// More.\n#[b(c)]\n", "pub fn f() {}", "fn f() {}"},
       }) {
    const SourceFile file = {path, prefix + before + "\n"};
    EXPECT_EQ(file.Replace("f", after), prefix + after + "\n");
    EXPECT_EQ(file.Replace("f", prefix + after), prefix + after + "\n");
    EXPECT_EQ(file.Delete("f"), "");
  }
  EXPECT_EQ((SourceFile{"a.go", "// Old.\n//go:embed a\nvar f string\n"}.Replace(
                "f", "// New.\nvar f []byte")),
            "// New.\n//go:embed a\nvar f []byte\n");
}

TEST(SymbolReplace, LeavesWhatItKeepsWithTheSymbolRatherThanAHelper) {
  EXPECT_EQ((SourceFile{"a.py", "# Doc.\n@cache\ndef f(): ...\n"}.Replace(
                "f", "@other\ndef helper():\n    def f(): ...\n\ndef f(): helper()")),
            "@other\ndef helper():\n    def f(): ...\n\n# Doc.\n@cache\ndef f(): helper()\n");
}

TEST(SymbolReplace, TellsTheCommentsThatEndAPythonBodyFromTheNextOnesDoc) {
  const SourceFile file = {"a.py", "def f():\n    a()  # one\n    # two\ndef g(): ...\n"};
  EXPECT_EQ(file.Replace("f", "def f(): ..."), "def f(): ...\ndef g(): ...\n");
  EXPECT_EQ(file.Replace("g", "# Doc.\ndef g():\n    b()"),
            "def f():\n    a()  # one\n    # two\n# Doc.\ndef g():\n    b()\n");
}

TEST(SymbolReplace, NeitherDoublesNorLosesATerminator) {
  struct Case {
    std::string path, before, code, after;
  };
  for (const auto& [path, before, code, after] : std::vector<Case>{
           {"a.cc", "struct a {};", "class a {}", "class a {};"},
           {"a.cc", "struct a {};", "class a {};", "class a {};"},
           {"a.cc", "int a();", "int a() {}", "int a() {}"},
           {"a.c", "int a;  // old", "long a", "long a;  // old"},
           {"a.c", "int a;  // old", "long a  // new", "long a;  // new"},
           {"a.c", "enum { a, b };", "a = 1,", "enum { a = 1, b };"},
           {"a.c", "#define a 1;", "#define a 2", "#define a 2"},
           {"a.rs", "struct a;", "struct a { b: u8 }", "struct a { b: u8 }"},
           {"a.rs", "const a: T = X;", "const a: T = T {}", "const a: T = T {};"},
           {"a.rs", "struct S {\n  a: u8,\n}", "a: i8", "struct S {\n  a: i8,\n}"},
           {"a.ts", "class C {\n  a = 1;\n}", "a = {}", "class C {\n  a = {};\n}"},
           {"a.ts", "class C {\n  a = 1;\n}", "a = 2;", "class C {\n  a = 2;\n}"},
           {"a.js", "const o = {\n  a() {},\n};", "a(b) {}", "const o = {\n  a(b) {},\n};"},
       }) {
    EXPECT_EQ((SourceFile{path, before}.Replace("a", code)), after);
  }
}

TEST(SymbolReplace, TreatsOverloadsAsOneSymbol) {
  const std::string signatures = "function f(a: 1): 1;\nfunction f(a: 2): 2;\n";
  const SourceFile file = {"a.ts", signatures + "function f(a) {}\n"};
  EXPECT_EQ(file.Replace("f", "function f(b) {}", 1), signatures + "function f(b) {}\n");
  EXPECT_EQ(file.Try("f", "function f(b) {}").value().note, "kept its declarations on lines 1, 2");
  EXPECT_EQ(file.Replace("f", "function f(): 3;\nfunction f() {}"),
            "function f(): 3;\nfunction f() {}\n");
  EXPECT_EQ(file.Replace("f", "function f(): 3;", 2),
            "function f(a: 1): 1;\nfunction f(): 3;\nfunction f(a) {}\n");
  EXPECT_THAT(file.Try("f", "function f(): 3;"), Fails(kConflict, "no body"));
  EXPECT_EQ(file.Before("f", "let a;"), "let a;\n\n" + file.text);
  EXPECT_EQ(file.Delete("f"), "");
}

TEST(SymbolReplace, ExportsAllOfTheOverloadsThatItIsGiven) {
  const SourceFile file = {"a.ts", "export function f(a: 1): 1;\nexport function f(a) {}\n"};
  EXPECT_EQ(file.Replace("f", "function f(): 2;\n/** B. */\nfunction f() {}"),
            "export function f(): 2;\n/** B. */\nexport function f() {}\n");
}

TEST(SymbolReplace, MeansTheBodyRatherThanItsPrototypeUnlessTheLineSaysOtherwise) {
  const SourceFile file = {"a.c", "int f(void);\nint f(void) {}\n"};
  EXPECT_EQ(file.Replace("f", "long f(void) {}"), "int f(void);\nlong f(void) {}\n");
  EXPECT_EQ(file.Try("f", "long f(void) {}").value().note, "kept its declaration on line 1");
  EXPECT_EQ(file.Replace("f", "long f(void);", 1), "long f(void);\nint f(void) {}\n");
  EXPECT_THAT(file.Try("f", "long f(void);"), Fails(kConflict, "no body"));
  EXPECT_THAT(file.Try("f", "long f(void) {}", 1), Fails(kConflict, "body on line 2"));
}

TEST(SymbolIndent, ShiftsExactlyOnceHoweverTheTextWasWritten) {
  const SourceFile python = {"a.py", "class A:\n    @a\n    def f(self):\n        pass\n"};
  for (const std::string code :
       {"def f():\n    x = (\n        1\n    )\n\n    y",
        "\tdef f():\n\t\tx = (\n\t\t\t1\n\t\t)\n\n\t\ty",
        "    def f():\n        x = (\n            1\n        )\n\n        y\n",
        "def f():\n        x = (\n            1\n        )\n\n        y",
        "@a\n    def f():\n        x = (\n            1\n        )\n\n        y"}) {
    EXPECT_EQ(
        python.Replace("f", code),
        "class A:\n    @a\n    def f():\n        x = (\n            1\n        )\n\n        y\n");
  }
  const SourceFile tabs = {"a.js", "class A {\r\n\tf() {\r\n\t\ta();\r\n\t}\r\n}\r\n"};
  for (const std::string code :
       {"f() {\n  if (a)\n    b();\n}", "f() {\n\t\tif (a)\n\t\t\tb();\n\t}",
        "    f() {\r\n        if (a)\r\n            b();\r\n    }\r\n"}) {
    EXPECT_EQ(tabs.Replace("f", code),
              "class A {\r\n\tf() {\r\n\t\tif (a)\r\n\t\t\tb();\r\n\t}\r\n}\r\n");
  }
}

TEST(SymbolIndent, LeavesStringsAndDirectivesAlone) {
  EXPECT_EQ((SourceFile{"a.py", "class A:\n  def f(): ...\n"}.Replace(
                "f", "def f():\n  f'''\n a{1}\n\tb\n'''")),
            "class A:\n  def f():\n    f'''\n a{1}\n\tb\n'''\n");
  EXPECT_EQ((SourceFile{"a.tsx", "class A {\n  f() {}\n}"}.Replace(
                "f", "f() {\n  g(`\n a${1}\n`, <p>\n    b\n  </p>);\n}")),
            "class A {\n  f() {\n    g(`\n a${1}\n`, <p>\n      b\n    </p>);\n  }\n}");
  EXPECT_EQ((SourceFile{"a.cc", "struct A {\n  void f() {}\n};"}.Replace(
                "f", "void f() {\n#if B\n  g(R\"(\n a)\");\n#endif\n}")),
            "struct A {\n  void f() {\n#if B\n    g(R\"(\n a)\");\n#endif\n  }\n};");
  EXPECT_EQ(
      (SourceFile{"a.go", "func f() {\n\tg()\n}"}.Replace("f", "func f() {\n    g(`\n    a`)\n}")),
      "func f() {\n\tg(`\n    a`)\n}");
}

}  // namespace
}  // namespace tandem::editing
