#include "index/syntax/outline.h"

#include <re2/re2.h>

#include <filesystem>
#include <random>

#include "index/syntax/syntax_tree.h"
#include "protocol/base/file.h"
#include "tests/index/syntax/fixture.h"
#include "tests/support/status_matchers.h"

namespace tandem {
namespace {

using namespace std::string_view_literals;
using testing::ElementsAre;

std::string Repeat(std::string_view text, int times) {
  std::string repeated;
  for (int i = 0; i < times; ++i) repeated += text;
  return repeated;
}

std::vector<std::string> NamesIn(Language language, std::string_view text,
                                 ParseDepth depth = ParseDepth::kSkimmed) {
  std::vector<std::string> names;
  for (const Definition& definition : OutlineOf(language, text, depth).definitions) {
    names.emplace_back(definition.name.In(text));
  }
  return names;
}

TEST(Language, IsToldByTheExtension) {
  EXPECT_EQ(LanguageOfPath("src/a.test.tsx"), Language::kTsx);
  EXPECT_EQ(LanguageOfPath("a.mjs"), Language::kJavaScript);
  EXPECT_EQ(LanguageOfPath("a.hpp"), Language::kCpp);
  EXPECT_EQ(NameOf(Language::kTsx), "typescript");
  for (const char* path : {"Makefile", "a.cx", "a.go/README", "a.", "a.c .h x"}) {
    EXPECT_EQ(LanguageOfPath(path), Language::kNone) << path;
  }
}

TEST(Language, IsToldByAnExtensionInCapitals) {
  EXPECT_EQ(LanguageOfPath("FOO.PY"), Language::kPython);
  EXPECT_EQ(LanguageOfPath("src/MAIN.CPP"), Language::kCpp);
  EXPECT_EQ(LanguageOfPath("Read.Md"), Language::kMarkdown);
  EXPECT_EQ(LanguageOfPath("a.C"), Language::kCpp);
  EXPECT_EQ(LanguageOfPath("a.H"), Language::kCpp);
  EXPECT_EQ(LanguageOfPath("A.c"), Language::kC);
  EXPECT_EQ(LanguageOfPath("A.TXT"), Language::kNone);
}

TEST(Language, OfAHeaderIsToldByItsCode) {
  for (const char* text : {"class A {};", "namespace a {}", "template <int> void f();",
                           "std::string f();", "struct A : public B {};"}) {
    EXPECT_EQ(LanguageOf("a.h", text), Language::kCpp) << text;
  }
  for (const char* text : {"/* class A */", "struct class *template;", "int class;",
                           R"(void f() { asm("" ::: "memory"); })"}) {
    EXPECT_EQ(LanguageOf("a.h", text), Language::kC) << text;
  }
}

TEST(Outline, OfNothingIsEmpty) {
  EXPECT_EQ(OutlineOf(Language::kNone, "def f(): pass"), Outline());
  for (const Language language : AllLanguages()) EXPECT_EQ(OutlineOf(language, ""), Outline());
}

TEST(Outline, TakesANoBreakSpaceForABlank) {
  for (const Language language : {Language::kC, Language::kCpp}) {
    EXPECT_THAT(
        NamesIn(language, "#define\u00a0MOST 1\nint\u00a0size;\nvoid\u00a0run\u00a0() {}\n"),
        ElementsAre("MOST", "size", "run"));
  }
  EXPECT_THAT(NamesIn(Language::kLua, "local\u00a0size = 1\nfunction\u00a0run() end\n"),
              ElementsAre("size", "run"));
}

TEST(Outline, SurvivesStrayBytesAndOldLineBreaks) {
  EXPECT_THAT(NamesIn(Language::kC, "/* \xff\xfe */ int a;\0 char* b = \"\xe9\0\"; int c;"sv),
              ElementsAre("a", "b", "c"));
  EXPECT_THAT(NamesIn(Language::kPython, "# \xe9\0\ndef a(): pass\rdef b(): pass\r"sv),
              ElementsAre("a", "b"));
}

TEST(Outline, SurvivesDeepTrees) {
  constexpr int kDepth = 50'000;
  const std::string sum = "1" + Repeat("+1", kDepth);
  const std::string nest = Repeat("(", kDepth) + "1" + Repeat(")", kDepth);
  const std::string chain = "a" + Repeat(".b()", 200);
  for (const auto& [language, pattern] : std::vector<std::pair<Language, std::string_view>>{
           {Language::kC, "int n = {0};\nint last(void) {{ return {0}; }}"},
           {Language::kPython, "n = {0}\ndef last(): pass"},
           {Language::kTypeScript, "const n = {0};\nfunction last() {{}}"},
           {Language::kGo, "var n = {0}\nfunc last() {{}}"},
           {Language::kRust, "const n: u8 = {0};\nfn last() {{}}"}}) {
    for (const std::string& value : {sum, nest, chain}) {
      const std::string text = fmt::format(fmt::runtime(pattern), value);
      EXPECT_THAT(NamesIn(language, text), ElementsAre("n", "last")) << pattern;
    }
    const std::string text = fmt::format(fmt::runtime(pattern), sum);
    EXPECT_THAT(NamesIn(language, text, ParseDepth::kFull), ElementsAre("n", "last")) << pattern;
  }
}

// The grammars' scanners keep their state in a buffer of 1,024 bytes.
TEST(Outline, SurvivesWhatOverfillsAScanner) {
  for (const auto& [language, pattern] : std::vector<std::pair<Language, std::string_view>>{
           {Language::kRuby, "def first; end\nputs <<{0}\n{1}{0}\n"},
           {Language::kPhp, "<?php function first() {{}}\necho <<<{0}\n{1}{0};\n"},
           {Language::kBash, "first() {{ :; }}\ncat <<{0}\n{1}{0}\n"}}) {
    for (const int size : {255, 256, 1015, 1016, 1017, 1018, 1019, 1020, 1021, 5000}) {
      const std::string text = fmt::format(fmt::runtime(pattern), Repeat("a", size), "1\n");
      EXPECT_THAT(NamesIn(language, text), ElementsAre("first")) << pattern << size;
    }
    const std::string text = fmt::format(fmt::runtime(pattern), "END_", Repeat("a line\n", 20'000));
    EXPECT_THAT(NamesIn(language, text), ElementsAre("first")) << pattern;
  }
  EXPECT_THAT(
      NamesIn(Language::kRuby, "def first; end\n" + Repeat("\"#{", 300) + Repeat("}\"", 300)),
      ElementsAre("first"));
  EXPECT_THAT(NamesIn(Language::kBash, "first() { :; }\n" + Repeat("cat <<A\n$(", 300)),
              ElementsAre("first"));
}

TEST(Outline, BoundsHowDeeplyDefinitionsNest) {
  const std::string text = Repeat("mod a {", 20'000) + Repeat("}", 20'000) + "fn last() {}";
  const std::vector<std::string> names = NamesIn(Language::kRust, text);
  EXPECT_EQ(names.size(), 257);
  EXPECT_EQ(names.back(), "last");
}

TEST(Outline, KeepsALongNameWholeAndCutsItsSignature) {
  const std::string name(600, 'n');
  const Described function = Describe("a.py", "def " + name + "(): pass", name);
  EXPECT_THAT(function.signature,
              testing::AllOf(testing::EndsWith("n…"), testing::SizeIs(testing::Lt(500))));
}

TEST(Outline, StopsWhenToldAndThenStartsAfresh) {
  const std::string text = Repeat("func f() { g(1, 2) }\n", 100'000);
  const Cancellation cancelled;
  cancelled.Cancel();
  EXPECT_THAT(ExtractOutline(Language::kGo, text, cancelled),
              Fails(ErrorCode::kCancelled, "cancelled"));
  EXPECT_THAT(
      SyntaxTree::Parse(Language::kGo, text, Cancellation().Within(std::chrono::milliseconds(20))),
      Fails(ErrorCode::kTimeout, "time"));
  EXPECT_THAT(
      ExtractOutline(Language::kGo, text, Cancellation().Within(std::chrono::milliseconds(1))),
      Fails(ErrorCode::kTimeout, "time"));
  EXPECT_THAT(NamesIn(Language::kGo, "func next() {}"), ElementsAre("next"));
}

TEST(Outline, OfAnyJumbleOfTokensIsWellFormed) {
  constexpr auto kPieces = std::to_array<std::string_view>(
      {"(",      ")",         "[",         "]",         "{",       "}",          "<",
       ">",      "\"",        "'",         "`",         "${",      "f\"",        "/",
       "/*",     "#",         "@",         "\\",        "::",      ":",          ";",
       ",",      "=",         "=>",        "*",         "!",       "~",          ".",
       "\n",     "\n  ",      "a ",        "API ",      "int ",    "class ",     "struct ",
       "enum ",  "template ", "operator ", "def ",      "fn ",     "func ",      "function ",
       "const ", "type ",     "use ",      "import ",   "export ", "namespace ", "requires ",
       "macro ", "\n#if A\n", "\n#else\n", "\n#define "});
  std::mt19937 random(1);
  for (int round = 0; round < 300; ++round) {
    std::string text;
    for (size_t length = random() % 30; length > 0; --length)
      text += kPieces[random() % kPieces.size()];
    for (const Language language : AllLanguages()) {
      SCOPED_TRACE(fmt::format("{}: {}", NameOf(language), text));
      ExpectWellFormed(OutlineOf(language, text), text);
    }
  }
}

TEST(Outline, IsTheSameSkimmedOrNotForOurOwnSources) {
  int files = 0;
  for (const char* folder : {"index", "protocol"}) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
      if (LanguageOfPath(entry.path().native()) == Language::kNone) continue;
      SCOPED_TRACE(entry.path());
      std::string text = ReadFile(entry.path(), 1 << 22).value().bytes;
      // A declaration as a macro's argument is not C++ to the grammar, and misleads the full parse.
      RE2::GlobalReplace(&text, R"(ASSIGN_OR_RETURN\([^,(]*,)", "ASSIGN_OR_RETURN(x,");
      ExpectConsistent(LanguageOf(entry.path().native(), text), text);
      ++files;
    }
  }
  EXPECT_GT(files, 50);
}

}  // namespace
}  // namespace tandem
