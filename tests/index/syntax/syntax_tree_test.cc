#include "index/syntax/syntax_tree.h"

#include "tests/index/syntax/fixture.h"

namespace tandem {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

std::shared_ptr<const SyntaxTree> Parse(Language language, std::string_view text) {
  return SyntaxTree::Parse(language, text, Cancellation()).value();
}

// `name` is code exactly where a § stands before it, for the parser and the lexer alike.
void ExpectFound(Language language, std::string_view name, std::string_view marked) {
  std::string text = Dedent(marked);
  const std::vector<uint32_t> expected = TakeMarks(text);
  SCOPED_TRACE(text);
  const auto tree = Parse(language, text);
  // Otherwise the tree would defer to the lexer.
  ASSERT_THAT(tree->Errors(text), IsEmpty());
  EXPECT_EQ(tree->FindName(text, name), expected);
  EXPECT_EQ(FindNameLexically(language, text, name), expected);
}

// Each as "LINE: MESSAGE".
std::vector<std::string> ErrorsIn(Language language, std::string_view text) {
  EXPECT_FALSE(WhySyntaxErrorsAreDoubted(language, text)) << text;
  const LineIndex lines(text);
  std::vector<std::string> errors;
  for (const SyntaxError& error : Parse(language, text)->Errors(text)) {
    errors.push_back(fmt::format("{}: {}", lines.LineOf(error.range.begin) + 1, error.message));
  }
  return errors;
}

TEST(FindName, FindsCodeAndNotCommentsOrStrings) {
  ExpectFound(Language::kCpp, "n", R"-(
    #include <n>
    #define TWICE(§n) f(#§n, "n", §n)
    int §n = nn + n_ + 'n';  // n
    auto s = R"(" n)" "\n" /* n */;
  )-");
  ExpectFound(Language::kPython, "r", R"(
    §r = r'r' + f"r {§r!r:>{§r}} {{r}}"  # r
    a.§r("""
    r""")
  )");
  ExpectFound(Language::kTsx, "n", R"(
    const §n = `n ${§n}` + /n/.source + §n / §n + $n;
    const e = <§n a="n" data-n={§n}>it's n {/* n */}</§n>;
  )");
  ExpectFound(Language::kGo, "n", "var §n = `n\n\\` + \"n\" + x.§n + 'n' // n\n");
  ExpectFound(Language::kRust, "n", R"(
    /// n
    fn §n<'a>(c: &'a u8) { m!(§n, 'n', r#"" n"#); /* /* */ n */ }
  )");
}

TEST(FindName, FindsNamesThatAreNotWords) {
  ExpectFound(Language::kJavaScript, "#n", "class A { §#n; n() { this.§#n; } }");
  ExpectFound(Language::kJavaScript, "n", "class A { #n; §n() { this.#n; } }");
  ExpectFound(Language::kCpp, "~A", "struct A { §~A(); }; A::§~A() {} // ~A");
}

TEST(FindName, FindsRawNamesAndNotTheirKeywords) {
  ExpectFound(Language::kRust, "match",
              "fn r#§match() { match r#§match() { _ => m!(r#§match) } } // r#match");
  ExpectFound(Language::kRust, "n", "fn §n() { r#§n(); }");
}

TEST(FindName, WalksADeepTreeOnce) {
  std::string text = "x = n";
  for (int i = 0; i < 50'000; ++i) text += "+n";
  EXPECT_EQ(Parse(Language::kPython, text)->FindName(text, "n").size(), 50'001);
}

TEST(FindName, NeedsAParserWhereAStringIsLeftOpen) {
  constexpr std::string_view kText = "a = 'open\nn = 1\n";
  EXPECT_EQ(FindNameLexically(Language::kPython, kText, "n"), std::nullopt);
}

TEST(NameAt, IsTheNameThatHoldsOrEndsAtTheOffset) {
  const auto name_at = [](Language language, std::string text) {
    const size_t offset = text.find('|');
    text.erase(offset, 1);
    return std::string(Parse(language, text)->NameAt(text, offset).value_or(ByteRange()).In(text));
  };
  EXPECT_EQ(name_at(Language::kPython, "a.|size(1)"), "size");
  EXPECT_EQ(name_at(Language::kPython, "a.si|ze(1)"), "size");
  EXPECT_EQ(name_at(Language::kPython, "a.size|"), "size");
  EXPECT_EQ(name_at(Language::kJavaScript, "class A { |#n }"), "#n");
  EXPECT_EQ(name_at(Language::kRust, "fn r#ma|tch() {}"), "match");
  EXPECT_EQ(name_at(Language::kC, "#define A (si|ze + 1)\n"), "size");
  for (const char* text : {"a = 'si|ze'", "# si|ze", "pa|ss", "a = 1|0", "a = | b"}) {
    EXPECT_EQ(name_at(Language::kPython, text), "") << text;
  }
}

TEST(SyntaxTree, GrowsWithItsText) {
  EXPECT_GT(Parse(Language::kPython, "a = [1, 2, 3]")->memory_bytes(),
            Parse(Language::kPython, "a")->memory_bytes());
}

TEST(Errors, NameEachMistakeOnce) {
  EXPECT_THAT(ErrorsIn(Language::kPython, "def f():\n    return 1"), IsEmpty());
  EXPECT_THAT(ErrorsIn(Language::kPython, "a = 1\nx = = 3\nb = 2\ny = = 4\n"),
              ElementsAre(R"(2: unexpected "=")", R"(4: unexpected "=")"));
  EXPECT_THAT(ErrorsIn(Language::kPython, "def f():\n    g(1,\n\ndef h():\n    pass\n"),
              ElementsAre(R"-(2: missing ")" to close this "(")-"));
  EXPECT_THAT(ErrorsIn(Language::kPython, "a = 1\nif a\n    b = 2\n"),
              ElementsAre(R"(2: missing ":")"));
  EXPECT_THAT(ErrorsIn(Language::kGo, "package a\nfunc f() {\n\tif x {\n\t\tg()\n}\nfunc h() {}\n"),
              ElementsAre(R"(3: missing "}" to close this "{")"));
  EXPECT_THAT(ErrorsIn(Language::kJavaScript, "f(1);\ng(2));\n"),
              ElementsAre(R"-(2: unexpected ")")-"));
  EXPECT_THAT(ErrorsIn(Language::kJavaScript, "f(1);\ng('open);\n"),
              ElementsAre("2: unterminated string"));
  EXPECT_THAT(ErrorsIn(Language::kRust, "fn f() {\n    let a = 1\n    let b = 2;\n}\n"),
              ElementsAre(R"(2: missing ";")"));
}

TEST(Errors, IncludePythonsIndentation) {
  for (const auto& [text, error] : std::vector<std::pair<std::string_view, std::string>>{
           {"def f():\nreturn 1", "2: expected an indented block"},
           {"def f():\nx = 1\n    y = 2\n", "2: expected an indented block"},
           {"def f():\n", "1: expected an indented block"},
           {"if a:\n    # Later.\nb = 1\n", "3: expected an indented block"},
           {"  x = 1\n", "1: unexpected indent"},
           {"def f():\n    x=1\n      y=2", "3: unexpected indent"},
           {"def f():\n    a=1\n  b=2\n    c=3",
            "3: unindent does not match any outer indentation level"},
           {"if a:\n\tb\n        c\n", "3: inconsistent use of tabs and spaces in indentation"},
           {"async def f()\n    pass\n", R"(1: missing ":")"}}) {
    EXPECT_THAT(ErrorsIn(Language::kPython, text), ElementsAre(error)) << text;
  }
  for (const char* text :
       {"", "if a: b\nc\n", "if a:\r\n\tb\r\n  # c \\\r\n\td\r\n", "a = 1 + \\\n    2\n",
        "a = {1:\n  2}\n", "if a:\n  \"\"\"\nb:\n\"\"\"\n\fc\n", "a = f\"\"\"{\n  b}\n  \"\"\"\n",
        "if a:\n  b\n  \\\n c\n"}) {
    EXPECT_THAT(ErrorsIn(Language::kPython, text), IsEmpty()) << text;
  }
}

TEST(Errors, AreDoubtedWithAReason) {
  EXPECT_EQ(WhySyntaxErrorsAreDoubted(Language::kGo, "var a = 1"), std::nullopt);
  EXPECT_EQ(WhySyntaxErrorsAreDoubted(Language::kCpp, "int a;"),
            "the C++ grammar reports errors in valid code");
  EXPECT_EQ(WhySyntaxErrorsAreDoubted(Language::kGo, "const ( C0 = iota; C1 )"),
            "the Go grammar misreads a construct in this file");
  EXPECT_EQ(WhySyntaxErrorsAreDoubted(Language::kJavaScript, "// @flow\nf();"),
            "the JavaScript grammar does not know Flow");
}

TEST(Errors, AreTrustedBesideAnOddConstructThatTheGrammarAccepts) {
  EXPECT_THAT(ErrorsIn(Language::kGo, "const ( a = 1; b; )\nvar c = = 1\n"),
              ElementsAre(R"(2: unexpected "=")"));
  EXPECT_THAT(ErrorsIn(Language::kRust, "m!(box, safe fn);\nfn f() { 1 + ; }\n"),
              testing::SizeIs(1));
}

TEST(Errors, AreFew) {
  std::string text;
  for (int i = 0; i < 500; ++i) text += "x = = 3\n";
  EXPECT_EQ(ErrorsIn(Language::kPython, text).size(), 20);
}

TEST(Errors, AreNeverTrustedWhereTheGrammarIsOftenWrong) {
  for (const Language language :
       {Language::kNone, Language::kC, Language::kCpp, Language::kTypeScript, Language::kTsx}) {
    EXPECT_TRUE(WhySyntaxErrorsAreDoubted(language, "int a;"));
  }
}

// Once a newer grammar accepts one of these, its exception should go.
TEST(Errors, AreNotTrustedInValidCodeThatTheGrammarRejects) {
  for (const auto& [language, text] : std::vector<std::pair<Language, std::string_view>>{
           {Language::kPython, "class A[T = int]: pass"},
           {Language::kPython, "f'{x:=^10}'"},
           {Language::kPython, "x = *[1], 2"},
           {Language::kPython, "def f():\n    return (a +\n  b)"},
           {Language::kGo, "var x = new(5)"},
           {Language::kGo, "const ( a = 1; b )"},
           {Language::kJavaScript, "// @flow\nlet a: number = 1;"},
           {Language::kJavaScript, "{% load static %}\nf();"},
           {Language::kJavaScript, "function f(a: number) {}"},
           {Language::kJavaScript, "import a from 'a' assert { type: 'json' };"},
           {Language::kJavaScript, "e = <a href='?a=1&b=2' />;"},
           {Language::kJavaScript, "e = <a class='b' />;"},
           {Language::kJavaScript, "f = () => {}\n[...a].map(f)"},
           {Language::kJavaScript, "let a\n[a, b] = f()"},
           {Language::kRust, "fn f() { g(&raw); }"},
           {Language::kRust, "fn f() { try!(g()); }"},
           {Language::kRust, "unsafe extern \"C\" { pub safe fn f(); }"},
           {Language::kRust, "fn f() { let S { #[cfg(a)] b, .. } = c; }"},
           {Language::kRust, "extern \"C\" { pub type Opaque; }"},
           {Language::kRust, "impl const A for B {}"}}) {
    EXPECT_FALSE(Parse(language, text)->Errors(text).empty()) << text;
    EXPECT_TRUE(WhySyntaxErrorsAreDoubted(language, text)) << text;
  }
}

TEST(SyntaxErrors, AreFoundWithoutALexer) {
  EXPECT_THAT(ErrorsIn(Language::kRuby, "def a\n  b(1, 2\nend\n"),
              ElementsAre(R"m(2: missing ")" to close this "(")m"));
  EXPECT_THAT(ErrorsIn(Language::kRuby, "class A\n  def b\nend\n"),
              ElementsAre("3: unexpected end of file"));
  EXPECT_THAT(ErrorsIn(Language::kRuby, "a = \"one\nb = \"two\"\n"),
              ElementsAre("1: unterminated string"));
  EXPECT_THAT(ErrorsIn(Language::kPhp, "<p>(</p>\n<?php\n$a = 1\n$b = 2;\n"),
              ElementsAre(R"(4: unexpected "$")"));
  EXPECT_THAT(ErrorsIn(Language::kLua, "local a = 1\nlocal b = = 2\n"),
              ElementsAre(R"(2: unexpected "=")"));
  EXPECT_THAT(ErrorsIn(Language::kRuby, "a = %w[( b]\nputs <<A\n  )\nA\n"), IsEmpty());
}

TEST(SyntaxErrors, AreDoubtedWhereAScriptingGrammarFallsShort) {
  for (const auto& [language, text] : std::vector<std::pair<Language, std::string_view>>{
           {Language::kRuby, "a = :$;"},
           {Language::kRuby, "def a() = puts \"x\""},
           {Language::kRuby, "->(a; b) {}"},
           {Language::kRuby, "a = 1\na /2"},
           {Language::kRuby, "a ?b :c"},
           {Language::kPhp, "<?php __halt_compiler(); ]] x"},
           {Language::kPhp, "<?php function readonly($a) {}"},
           {Language::kPhp, "<?php (void) f();"},
           {Language::kPhp, "<?php $a = clone($b, ['a' => 1]);"},
           {Language::kPhp, "<?php use A\\{B, C,};"},
           {Language::kPhp, "<?php class A { function __construct(final public int $a) {} }"},
           {Language::kLua, "global a"},
           {Language::kLua, "function f(...rest) end"},
           {Language::kBash, "echo"}}) {
    EXPECT_TRUE(WhySyntaxErrorsAreDoubted(language, text)) << text;
  }
}

}  // namespace
}  // namespace tandem
