#include "index/files/glob.h"

#include <gtest/gtest.h>

#include <string>

namespace tandem {
namespace {

using Texts = std::initializer_list<std::string_view>;

void ExpectGlob(std::string_view pattern, Texts matching, Texts others) {
  for (const auto path : matching)
    EXPECT_TRUE(MatchesGlob(pattern, path)) << pattern << " " << path;
  for (const auto path : others) EXPECT_FALSE(MatchesGlob(pattern, path)) << pattern << " " << path;
}

TEST(Glob, MatchesTheWholePath) {
  ExpectGlob("", {""}, {"a"});
  ExpectGlob("src/a.c", {"src/a.c"}, {"src/a.cc", "x/src/a.c", "src/A.c", ""});
}

TEST(Glob, WildcardsStopAtSlashes) {
  ExpectGlob("*.c", {"a.c", ".c", "a.c.c"}, {"d/a.c", "a.cc"});
  ExpectGlob("*/*", {"a/b"}, {"a", "a/b/c"});
  ExpectGlob("a?b", {"a.b"}, {"a/b", "ab"});
  ExpectGlob("a[!x]b", {"a.b"}, {"a/b"});
  ExpectGlob("a**b", {"ab", "axyb"}, {"a/b"});
}

TEST(Glob, TwoStarsBetweenSlashesCrossFolders) {
  ExpectGlob("**", {"a", "a/b/c"}, {});
  ExpectGlob("**/t", {"t", "a/t", "t/t/t"}, {"at", "t/a"});
  ExpectGlob("a/**", {"a/b", "a/b/c"}, {"a", "ab/c"});
  ExpectGlob("a/**/b", {"a/b", "a/x/y/b", "a/b/b"}, {"a/xb", "ab"});
  ExpectGlob("**/a*/b/**/*.c", {"a/b/x.c", "a1/a2/b/b/y/x.c"}, {"a/x/b/x.c", "a/b/x.c/y"});
}

TEST(Glob, Sets) {
  ExpectGlob("[a-cx]", {"a", "b", "x"}, {"d", "-", "B"});
  ExpectGlob("[^a-c]", {"d"}, {"b", ""});
  ExpectGlob("[]-]", {"]", "-"}, {"a"});
  ExpectGlob("[a\\]]", {"a", "]"}, {"\\"});
  ExpectGlob("[[:digit:][:upper:]_]", {"7", "Q", "_"}, {"q", ":"});
  ExpectGlob("[[:x]", {"[", ":", "x"}, {"]"});
  ExpectGlob("[\x80-\xff]", {"\xe9"}, {"e"});
}

TEST(Glob, ABackslashMakesALiteral) { ExpectGlob("\\*\\[a\\\\", {"*[a\\"}, {"x[a\\"}); }

TEST(Glob, MalformedPatternsMatchNothing) {
  for (const auto* pattern : {"[", "[a", "[!", "[]", "[a-", "a\\", "[a\\", "[![:nope:]]"}) {
    ExpectGlob(pattern, {}, {pattern, "a", "b"});
  }
}

TEST(Glob, CanIgnoreCase) {
  EXPECT_TRUE(MatchesGlob("Make[a-f]ile*", "mAKEFILE.am", LetterCase::kIgnored));
  EXPECT_FALSE(MatchesGlob("[!a]", "A", LetterCase::kIgnored));
  EXPECT_FALSE(MatchesGlob("@", "`", LetterCase::kIgnored));
}

// Plain backtracking would not finish either of these.
TEST(Glob, SurvivesPathologicalPatterns) {
  std::string stars;
  std::string folders;
  std::string deep;
  for (int i = 0; i < 100; ++i) {
    stars += "*a";
    folders += "**/*a*/";
    deep += "aaaa/aaaa/aaaa/";
  }
  ExpectGlob(stars + "b", {std::string(4000, 'a') + "b"}, {std::string(4000, 'a')});
  ExpectGlob(folders + "b", {deep + "b"}, {deep + "c"});
}

}  // namespace
}  // namespace tandem
