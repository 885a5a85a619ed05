#include "index/binding/bind.h"

#include <gmock/gmock.h>

#include <string>

namespace tandem::binding {
namespace {

void ExpectBinds(Language language, const std::string& text) {
  EXPECT_TRUE(Bind(language, text, {}, Cancellation()).ok()) << text;
}

// Binders stop at a depth of 600.
TEST(Bind, SurvivesAFirstDeclarationAtTheDeepestLevel) {
  for (size_t depth = 595; depth <= 600; ++depth) {
    const auto nested = [&](char opener, const char* inside, char closer) {
      return std::string(depth, opener) + inside + std::string(depth, closer) + '\n';
    };
    ExpectBinds(Language::kJavaScript, nested('{', "let a = 1;", '}'));
    ExpectBinds(Language::kJavaScript, nested('(', "a => 1", ')'));
    ExpectBinds(Language::kKotlin, "val a = " + nested('(', "when (val b = 1) { else -> b }", ')'));
  }
}

TEST(Bind, SurvivesAParameterPropertyWithoutAName) {
  ExpectBinds(Language::kTypeScript, "const Cat = function (private {}) {}\n");
}

}  // namespace
}  // namespace tandem::binding
