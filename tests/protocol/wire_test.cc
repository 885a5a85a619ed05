#include <nlohmann/json.hpp>

#include "protocol/framing.h"
#include "protocol/lsp.h"
#include "protocol/version.h"
#include "tests/support/status_matchers.h"

namespace tandem {
namespace {

using testing::ElementsAre;

// The same must come out however the stream is cut.
std::vector<std::string> Messages(Framer::Style style, std::string_view stream) {
  std::vector<std::string> first;
  for (size_t step = 1; step <= stream.size(); ++step) {
    Framer framer(style, 8);
    std::vector<std::string> messages;
    for (size_t at = 0; at < stream.size(); at += step) {
      framer.Feed(stream.substr(at, step));
      while (const auto message = framer.Next()) {
        messages.push_back(message->value_or(std::string(NameOf(CodeOf(message->status())))));
      }
    }
    if (step == 1) first = messages;
    EXPECT_EQ(messages, first) << "in pieces of " << step;
  }
  return first;
}

TEST(Framer, PassesOverAnOversizedLine) {
  EXPECT_THAT(Messages(Framer::Style::kLines, "a\r\n\n0123456789abcdef\nb\n"),
              ElementsAre("a", "LIMIT_EXCEEDED", "b"));
}

TEST(Framer, CountsWhiteSpaceTowardsTheLimit) {
  EXPECT_THAT(Messages(Framer::Style::kLines, "   a    \n    b    \n         \nc\n"),
              ElementsAre("a", "LIMIT_EXCEEDED", "LIMIT_EXCEEDED", "c"));
}

TEST(Framer, FindsItsFeetAfterBadHeaders) {
  EXPECT_THAT(Messages(Framer::Style::kHeaders,
                       "Content-Length: 1\r\nContent-Type: x\r\n\r\na"
                       "Content-Length: many\r\n\r\n{}"
                       "content-length:2\r\n\r\né"
                       "Content-Length: 9\r\n\r\n123456789"
                       "Content-Length: 1\r\n\r\nb"),
              ElementsAre("a", "INVALID_INPUT", "é", "LIMIT_EXCEEDED", "b"));
}

TEST(Json, NestsUpToItsLimit) {
  const auto nested = [](size_t depth) {
    return std::string(depth, '[') + R"("\"[[")" + std::string(depth, ']');
  };
  EXPECT_OK(ParseJson(nested(128)));
  EXPECT_THAT(ParseJson(nested(129)), Fails(ErrorCode::kLimitExceeded, "128"));
}

TEST(Json, RepairsBrokenTextOnlyWhenAsked) {
  const std::string text = "\"\\ud83d\\ude80 \\ud83d \\\\ud83d \xff\"";
  EXPECT_THAT(ParseJson(text), Fails(ErrorCode::kInvalidInput, "malformed JSON"));
  EXPECT_EQ(ParseJson(text, BrokenText::kRepair).value(), "🚀 \ufffd \\ud83d ?");
}

TEST(Uri, HasOnePathWhateverItsSpelling) {
  for (const char* uri : {"file:///c%2B%2B/a%20b%231%25.c", "file:///c%2b+/a b%231%.c",
                          "file://localhost/c++/a%20b%231%25.c"}) {
    EXPECT_EQ(lsp::PathOfUri(uri), "/c++/a b#1%.c") << uri;
  }
  EXPECT_EQ(lsp::PathOfUri(lsp::UriOfPath("/é?%41\n")), "/é?%41\n");
  EXPECT_EQ(lsp::PathOfUri("untitled:1"), std::nullopt);
  EXPECT_EQ(lsp::PathOfUri("file://elsewhere/a"), std::nullopt);
}

TEST(Uri, HidesNoHostOrNulInAnEscape) {
  EXPECT_EQ(lsp::PathOfUri("file:///%2Felsewhere/a"), std::nullopt);
  EXPECT_EQ(lsp::PathOfUri("file:///a%00/b"), std::nullopt);
}

Json Change(int line, int column, int end_line, int end_column, std::string_view text) {
  return {{"range",
           {{"start", {{"line", line}, {"character", column}}},
            {"end", {{"line", end_line}, {"character", end_column}}}}},
          {"text", text}};
}

TEST(Changes, ApplyInTurnInEitherUnit) {
  const auto apply = [](ColumnUnit unit, int column) {
    return lsp::ApplyChanges(
        "/*🚀*/int q;\r\n", {Change(0, 0, 0, 0, "\n"), Change(1, column, 1, column + 1, "z")}, unit);
  };
  EXPECT_EQ(apply(ColumnUnit::kUtf16, 10).value(), "\n/*🚀*/int z;\r\n");
  EXPECT_EQ(apply(ColumnUnit::kUtf8, 12).value(), "\n/*🚀*/int z;\r\n");
}

TEST(Changes, RefuseARangeThatCannotBeMeant) {
  for (const Json& change : {Change(9, 0, 9, 0, "x"), Change(0, 2, 0, 1, "x")}) {
    EXPECT_THAT(lsp::ApplyChanges("abc\n", Json::array({change}), ColumnUnit::kUtf16),
                Fails(ErrorCode::kInvalidInput, "does not fit"));
  }
}

TEST(Build, ComparesVersionsByNumberAndThenByAge) {
  EXPECT_TRUE((Build{"0.10.0", 1}.IsNewerThan({"0.9.0", 2})));
  EXPECT_TRUE((Build{"0.9.0", 2}.IsNewerThan({"0.9.0", 1})));
  EXPECT_FALSE((Build{"0.9.0", 1}.IsNewerThan({"0.9.0", 1})));
}

}  // namespace
}  // namespace tandem
