#include "index/diagnostics/diagnostic_diff.h"

#include <gmock/gmock.h>

namespace tandem {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

// Each `!` is a problem, whose message is the letter after it.
std::vector<Diagnostic> ProblemsIn(const Document& document) {
  std::vector<Diagnostic> problems;
  const std::string& text = document.text();
  for (uint32_t at = 0; at < text.size(); ++at) {
    if (text[at] == '!')
      problems.push_back({.range = document.lines().RangeOf({at, at}), .message = {text[at + 1]}});
  }
  return problems;
}

// "+a@3" for a problem that is new on line 3, and "-a" for one that is resolved.
std::vector<std::string> Changes(const std::vector<std::pair<std::string, std::string>>& texts) {
  std::vector<DiagnosedRewrite> files;
  for (const auto& [old_text, new_text] : texts) {
    const auto before = std::make_shared<Document>("a", old_text);
    const auto after = std::make_shared<Document>("a", new_text);
    files.push_back({{before, after}, ProblemsIn(*before), ProblemsIn(*after)});
  }
  CancelOut(files);
  std::vector<std::string> changes;
  for (const DiagnosedRewrite& file : files) {
    for (const Diagnostic& old : file.found_before) changes.push_back('-' + old.message);
    for (const Diagnostic& now : file.found_after)
      changes.push_back(fmt::format("+{}@{}", now.message, now.range.start.line + 1));
  }
  return changes;
}

TEST(DiagnosticDiff, AProblemThatMovedIsNotNew) {
  EXPECT_THAT(Changes({{"!a\n", "x\ny\n!a\n"}}), IsEmpty());
  EXPECT_THAT(Changes({{"f !a\n1\n2\n3\n", "1\n2\n3\n    f !a\n"}}), IsEmpty());
  EXPECT_THAT(Changes({{"f !a\n1\n", "1\n"}, {"2\n", "2\nf !a\n"}}), IsEmpty());
}

TEST(DiagnosticDiff, ARewrittenLineKeepsItsOldProblem) {
  EXPECT_THAT(Changes({{"1\nf(!a)\n2\n", "1\ng(x, !a, !b)\n2\n"}}), ElementsAre("+b@2"));
}

TEST(DiagnosticDiff, ACopyOfAnOldProblemIsNewWhereItWasAdded) {
  EXPECT_THAT(Changes({{"1\n2\n!a\n", "!a\n1\n2\n!a\n"}}), ElementsAre("+a@1"));
  EXPECT_THAT(Changes({{"!a\n1\n2\n", "!a\n1\n2\n!a\n"}}), ElementsAre("+a@4"));
}

TEST(DiagnosticDiff, MendingOneDoesNotExcuseItsLikeElsewhere) {
  EXPECT_THAT(Changes({{"f !a\n1\n2\ng\n", "f\n1\n2\ng !a\n"}}), ElementsAre("-a", "+a@4"));
}

}  // namespace
}  // namespace tandem
