// Syntax errors against a file's baseline.
#include "index/diagnostics/syntax_check.h"

#include <gmock/gmock.h>

#include <random>

#include "index/diagnostics/mistakes.h"
#include "tests/index/model/live_model.h"

namespace tandem {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Optional;

// Valid, given the right macros, although the first line looks wrong.
constexpr std::string_view kOdd = "int all[] = {SOME_ITEMS MORE_ITEMS};\n";
constexpr std::string_view kSound = "int f() {\n  int a = 1;\n  return a;\n}\n";
constexpr std::string_view kBroken = "int f() {\n  int a = 1\n  return a;\n}\n";

std::string Odd(std::string_view rest) { return fmt::format("{}{}", kOdd, rest); }

// Each as "LINE: MESSAGE".
std::vector<std::string> Listed(const SyntaxVerdict& verdict) {
  EXPECT_EQ(verdict.doubt, std::nullopt);
  std::vector<std::string> lines;
  lines.reserve(verdict.errors.size());
  for (const Diagnostic& error : verdict.errors)
    lines.push_back(fmt::format("{}: {}", error.range.start.line + 1, error.message));
  return lines;
}

SyntaxVerdict VerdictOn(LiveModel& live, const std::string& path) {
  const std::unique_ptr<Snapshot> snapshot = live.Take();
  return CheckSyntax(*snapshot, snapshot->Load(path).value(), Cancellation()).value();
}

std::vector<std::string> ErrorsIn(LiveModel& live, const std::string& path) {
  return Listed(VerdictOn(live, path));
}

SyntaxChange Compare(LiveModel& live, const std::string& path, std::string before,
                     std::string after) {
  return CompareSyntax(*live.Take(), std::make_shared<Document>(path, std::move(before)),
                       std::make_shared<Document>(path, std::move(after)), Cancellation())
      .value();
}

TEST(Baseline, IsTheTextWhenFirstIndexed) {
  const TempFolder folder;
  folder.Write("a.c", Odd(kSound));
  LiveModel live(folder);
  live.AwaitIndex();
  folder.Write("a.c", "\n" + Odd(kBroken));
  live.AwaitIndex();
  EXPECT_THAT(ErrorsIn(live, "a.c"), ElementsAre(R"(4: missing ";")"));
  folder.Write("a.c", "\n\n" + Odd(kBroken));
  EXPECT_THAT(ErrorsIn(live, "a.c"), ElementsAre(R"(5: missing ";")"));
  folder.Write("a.c", "\n" + Odd(kSound));
  EXPECT_THAT(ErrorsIn(live, "a.c"), IsEmpty());
}

TEST(Baseline, IsTheCommittedTextInGit) {
  const TempFolder folder;
  folder.Write("in/a.c", Odd(kSound));
  folder.Run("git init -q; git add .; git commit -qm first");
  folder.Write("in/a.c", Odd(kBroken));
  LiveModel live(folder);
  EXPECT_THAT(ErrorsIn(live, "in/a.c"), ElementsAre(R"(3: missing ";")"));
}

TEST(Baseline, HoldsForUnsavedTextAndAfterItIsSaved) {
  const TempFolder folder;
  folder.Write("a.c", Odd(kSound));
  LiveModel(folder).AwaitIndex();
  LiveModel live(folder);
  live.Open("a.c", Odd(kSound));
  live.Type("a.c", Odd(kBroken));
  EXPECT_THAT(ErrorsIn(live, "a.c"), ElementsAre(R"(3: missing ";")"));
  folder.Write("a.c", Odd(kBroken));
  live.Saved("a.c");
  live.AwaitIndex();
  EXPECT_THAT(ErrorsIn(live, "a.c"), ElementsAre(R"(3: missing ";")"));
}

TEST(Baseline, WhenLostLeavesTheLikelyErrorsOrADoubt) {
  const TempFolder folder;
  folder.Write("a.c", Odd(kSound));
  folder.Write("b.c", Odd(kSound));
  LiveModel(folder).AwaitIndex();
  folder.Write("a.c", Odd(kBroken));
  folder.Write("b.c", std::string(kOdd));
  LiveModel live(folder);
  live.AwaitIndex();
  EXPECT_THAT(ErrorsIn(live, "a.c"), ElementsAre(R"(3: missing ";")"));
  EXPECT_THAT(VerdictOn(live, "b.c").doubt, Optional(HasSubstr("no earlier text")));
}

TEST(Baseline, ExcusesValidCodeAndNothingThatIsProven) {
  const TempFolder folder;
  folder.Write("odd.c", std::string(kOdd));
  folder.Write("odd.go", "package a\nvar x = new(5)\n");
  folder.Write("odd.ts", "interface A<in out T> {\n  (a: T): T\n  <B>(b: B): B\n}\n");
  folder.Write("regex.js", "if (a) /[(']/.test(b);\nfunction f() {}\n/[{]/.test(c);\n");
  folder.Write("open.c", "void f() {\n  g();\n");
  folder.Write("both.go", "package a\nvar x = new(5)\nvar y = = 1\n");
  folder.Write("merged.ts", "<<<<<<< HEAD\nf();\n=======\ng();\n>>>>>>> other\n");
  LiveModel live(folder);
  for (const char* path : {"odd.c", "odd.go", "odd.ts", "regex.js"})
    EXPECT_THAT(ErrorsIn(live, path), IsEmpty()) << path;
  EXPECT_THAT(ErrorsIn(live, "open.c"), ElementsAre(R"(1: missing "}" to close this "{")"));
  EXPECT_THAT(ErrorsIn(live, "both.go"), ElementsAre(R"(3: unexpected "=")"));
  EXPECT_THAT(ErrorsIn(live, "merged.ts"), ElementsAre("1: unresolved merge conflict"));
}

TEST(CompareSyntax, TellsNewErrorsFromMovedAndMendedOnes) {
  const TempFolder folder;
  LiveModel live(folder);
  EXPECT_THAT(Listed(Compare(live, "a.c", Odd(kSound), Odd(kBroken)).introduced),
              ElementsAre(R"(3: missing ";")"));
  const SyntaxChange moved = Compare(live, "a.c", Odd(kBroken), "\n" + Odd(kBroken));
  EXPECT_THAT(Listed(moved.introduced), IsEmpty());
  EXPECT_EQ(moved.resolved, 0);
  EXPECT_EQ(Compare(live, "a.c", Odd(kBroken), Odd(kSound)).resolved, 1);
  EXPECT_EQ(Compare(live, "a.c", Odd(kSound), std::string(kSound)).resolved, 0);

  const SyntaxChange closed = Compare(live, "b.c", Odd("void f() {\n"), Odd("void f() {}\n"));
  EXPECT_THAT(Listed(closed.introduced), IsEmpty());
  EXPECT_EQ(closed.resolved, 1);

  const SyntaxChange swapped = Compare(live, "a.py", "a = = 1\nb = 2\n", "a = 1\nb = = 2\n");
  EXPECT_THAT(Listed(swapped.introduced), ElementsAre(R"(2: unexpected "=")"));
  EXPECT_EQ(swapped.resolved, 1);
}

TEST(CompareSyntax, LeavesTheErrorOfACreatedFileReported) {
  const TempFolder folder;
  LiveModel live(folder);
  folder.Write("a.c", std::string(kBroken));
  live.AwaitIndex();
  EXPECT_THAT(Listed(Compare(live, "a.c", "", std::string(kBroken)).introduced),
              ElementsAre(R"(2: missing ";")"));
  EXPECT_THAT(ErrorsIn(live, "a.c"), ElementsAre(R"(2: missing ";")"));
}

// A class or function large enough to be cut up, and then small ones.
std::string LargeText(std::string_view head, std::string_view member, std::string_view tail) {
  std::string text;
  for (const int members : {150, 2, 3}) {
    text += head;
    for (int i = 0; i < members; ++i) text += fmt::format(fmt::runtime(member), i);
    text += tail;
  }
  return text;
}

TEST(Mistakes, AfterEditsAreThoseFromScratchAndAgreeWithAWholeParse) {
  const TempFolder folder;
  LiveModel live(folder);
  const auto found_by = [](LiveModel& model, const Document& document) {
    std::vector<std::string> lines;
    const MistakesPtr mistakes = MistakesIn(*model.Take(), document, false, Cancellation()).value();
    for (const syntax::Mistake& mistake : *mistakes)
      lines.push_back(
          fmt::format("{}-{} {}", mistake.range.begin, mistake.range.end, mistake.message));
    return lines;
  };
  std::mt19937 random(1);
  for (const auto& [path, sound] : std::vector<std::pair<std::string, std::string>>{
           {"a.py",
            LargeText("class A:\n", "    @d\n    def f{0}(a):\n        return g(a, {0})\n", "\n")},
           {"a.go", LargeText("func f() {\n", "\tif a > {0} {{\n\t\tg(a, \"{0}\")\n\t}}\n", "}\n")},
           {"a.ts",
            LargeText("export class A {\n", "  f{0}(a: T) {{\n    g(a, {0})\n  }}\n", "}\n")},
           {"a.java",
            LargeText("class A {\n", "  int f{0}() {{\n    return g({0});\n  }}\n", "}\n")}}) {
    EXPECT_THAT(found_by(live, Document(path, sound)), IsEmpty()) << path;
    std::string text;
    for (int round = 0; round < 30; ++round) {
      if (round % 3 == 0) text = sound;
      constexpr std::string_view kTyped = "x,=(}\"\n ";
      text.replace(random() % text.size(), random() % 3, 1, kTyped[random() % kTyped.size()]);
      const Document document(path, text);
      LiveModel fresh(folder, {}, "fresh");
      const std::vector<std::string> found = found_by(live, document);
      ASSERT_EQ(found, found_by(fresh, document)) << text;
      const bool is_rejected =
          !live.Take()->TreeOf(document, Cancellation()).value()->Errors(text).empty();
      ASSERT_TRUE(!is_rejected || !found.empty()) << text;
    }
  }
}

}  // namespace
}  // namespace tandem
