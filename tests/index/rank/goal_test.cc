#include "index/rank/goal.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

namespace tandem::rank {
namespace {

using testing::ElementsAre;

std::string Matched(const std::string& goal_text, std::string_view identifier) {
  const Goal goal(goal_text);
  return goal.Describe(goal.MatchIdentifier(identifier).terms);
}

TEST(Identifiers, SplitIntoParts) {
  EXPECT_THAT(PartsOf("parseURL"), ElementsAre("parse", "url"));
  EXPECT_THAT(PartsOf("__HTTPServer_v2"), ElementsAre("http", "server", "v2"));
  EXPECT_THAT(PartsOf("knownURLs"), ElementsAre("known", "urls"));
  EXPECT_THAT(PartsOf("utf8Decode"), ElementsAre("utf8", "decode"));
}

TEST(Stems, AreSharedByTheFormsOfAWord) {
  for (const auto& forms :
       std::vector<std::vector<std::string>>{{"parse", "parser", "parsing", "parsed", "parses"},
                                             {"entry", "entries"},
                                             {"validate", "validation", "validator", "valid"},
                                             {"map", "mapping", "mapped"},
                                             {"class", "classes"}}) {
    for (const std::string& form : forms) EXPECT_EQ(Stem(form), Stem(forms.front())) << form;
  }
}

TEST(Goal, MatchesEverySpellingOfAName) {
  for (const char* name : {"parseURL", "parse_url", "URL_PARSER", "UrlsParsed"}) {
    EXPECT_EQ(Matched("parsing urls", name), "parsing, urls") << name;
  }
  EXPECT_EQ(Matched("parseURL", "try_parse_url"), "parseURL");
  EXPECT_EQ(Matched("reverseproxy", "NewReverseProxy"), "reverseproxy");
  EXPECT_EQ(Matched("reverse proxy", "reverseproxy"), "reverse proxy");
  EXPECT_EQ(Matched("http", "HTTP2Client"), "http");
  EXPECT_EQ(Matched("retries", "max_retry"), "retries");
}

TEST(Goal, MatchesNoPieceOfAPart) {
  for (const char* name : {"curl", "urlish", "sparse", "parsec"}) {
    EXPECT_EQ(Matched("parse url", name), "") << name;
  }
}

TEST(Goal, KnowsAWholeNameFromAPartOfOne) {
  const Goal goal("parse_url");
  EXPECT_EQ(goal.Describe(goal.MatchIdentifier("ParseURL").whole), "parse_url");
  EXPECT_EQ(goal.MatchIdentifier("parse_url_list").whole, 0);
  EXPECT_EQ(goal.MatchIdentifier("try_parse_url").whole, 0);
}

TEST(Goal, DropsStopWordsOnlyIfOthersRemain) {
  EXPECT_EQ(Matched("fix the server", "the_server_fix"), "server");
  EXPECT_EQ(Matched("update", "update_all"), "update");
}

TEST(Goal, TakesItsTopicFromBeforeAColon) {
  for (const char* text : {"cache: drop entries", "fix(cache): drop entries"}) {
    const Goal goal(text);
    EXPECT_EQ(goal.Describe(goal.topic()), "cache") << text;
  }
  EXPECT_EQ(Goal("it says this: drop entries").topic(), 0);
}

TEST(Goal, AdmitsToHavingTooManyWords) {
  std::string text;
  for (size_t i = 0; i <= kMostTerms; ++i) text += fmt::format("word{} ", i);
  EXPECT_TRUE(Goal(text).overflowed());
  EXPECT_EQ(Matched(text, "word63"), "word63");
  EXPECT_FALSE(Goal(text.substr(0, text.size() * 3 / 4)).overflowed());
}

}  // namespace
}  // namespace tandem::rank
