#include "index/grep/grep.h"

#include <re2/re2.h>

#include <random>

#include "protocol/base/encoding.h"
#include "protocol/base/strings.h"
#include "protocol/base/utf8.h"
#include "tests/index/model/live_model.h"

namespace tandem {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

GrepHits HitsOf(Search& search, const std::string& text, LinePattern::Options options,
                const GrepRequest& request) {
  const StatusOr<LinePattern> pattern = LinePattern::Compile(text, options);
  EXPECT_TRUE(pattern.ok()) << pattern.status();
  return pattern.ok() ? *Grep(search, *pattern, request, Cancellation()) : GrepHits();
}

class GrepTest : public ::testing::Test {
 protected:
  LiveModel& Indexed() {
    live_.emplace(folder_).AwaitIndex();
    return *live_;
  }

  GrepHits Run(const std::string& text, LinePattern::Options options = {},
               const GrepRequest& request = {}) {
    return live_->Ask([&](Search& search) { return HitsOf(search, text, options, request); });
  }

  // "path:line:column" for each hit.
  std::vector<std::string> Places(const std::string& text, LinePattern::Options options = {}) {
    std::vector<std::string> places;
    for (const GrepHit& hit : Run(text, options).page) {
      places.push_back(fmt::format("{}:{}:{}", hit.path, hit.line + 1, hit.column));
    }
    return places;
  }

  TempFolder folder_;
  std::optional<LiveModel> live_;
};

TEST_F(GrepTest, AnchorsHoldAtEveryKindOfLineBreak) {
  folder_.Write("a.txt", "one\r\none two\rtwo one\n\none");
  Indexed();
  for (const char* pattern : {"^one$", R"(\Aone\z)", "(?-m)^one$"}) {
    EXPECT_THAT(Places(pattern), ElementsAre("a.txt:1:0", "a.txt:5:0")) << pattern;
  }
  EXPECT_THAT(Places("^$"), ElementsAre("a.txt:4:0"));
  EXPECT_THAT(Places(R"(one\s+one)"), IsEmpty());
  EXPECT_EQ(Run("x*").total, 5);
}

TEST_F(GrepTest, AWordEndsWhereLettersOfAnyScriptDo) {
  folder_.Write("a.txt", "cat_x cat\ncaté\n“cat”\ncats\nf(-cat)\n");
  Indexed();
  for (const char* pattern : {"cat", "c.t", R"(\Qcat)", "ca|cat"}) {
    EXPECT_THAT(Places(pattern, {.word = true}), ElementsAre("a.txt:1:6", "a.txt:3:1", "a.txt:5:3"))
        << pattern;
  }
  EXPECT_THAT(Places("-cat", {.literal = true, .word = true}), ElementsAre("a.txt:5:2"));
}

TEST_F(GrepTest, ReadsOnlyTheFilesThatHoldWhatAMatchNeeds) {
  for (int i = 0; i < 20; ++i) folder_.Write(fmt::format("{}.txt", i), fmt::format("hay {}\n", i));
  folder_.Write("found.txt", "my_Needle_point(0x1f) 縫い針\n");
  Indexed();
  const std::pair<const char*, LinePattern::Options> queries[] = {
      {"my_Needle_point", {.word = true}}, {"eedle_p", {}},
      {"NEEDLE", {.ignore_case = true}},   {R"((Needle|Pin)_\w+\(\d)", {}},
      {"point(0x1f)", {.literal = true}},  {"縫い針", {}}};
  for (const auto& [pattern, options] : queries) {
    const GrepHits hits = Run(pattern, options);
    EXPECT_EQ(hits.total, 1) << pattern;
    EXPECT_EQ(hits.files_read, 1) << pattern;
  }
}

TEST_F(GrepTest, AStreamedFileIsSearchedAcrossItsChunks) {
  // Lines of 17 and 28 bytes, so that the ends of chunks fall in many places in them.
  std::string text;
  constexpr uint64_t kLines = 400'000;
  for (uint64_t i = 0; i < kLines; ++i) text += fmt::format("é😀 {:07}.\r\n", i);
  folder_.Write("8.txt", text);
  folder_.Write("16.txt", *Encode(text, {Charset::kUtf16Be, true}));
  Indexed();
  EXPECT_EQ(Run(R"(^é😀 \d{7}\.$)", {}, {.limit = 1}).total, 2 * kLines);
  EXPECT_EQ(Run("^$").total, 0);
  const GrepHits hits = Run("0399998", {}, {.context = 2});
  ASSERT_EQ(hits.page.size(), 2);
  for (const GrepHit& hit : hits.page) {
    EXPECT_EQ(std::pair(hit.line, hit.column), std::pair(kLines - 2, uint64_t{4}));
    EXPECT_THAT(hit.before, ElementsAre("é😀 0399996.", "é😀 0399997."));
    EXPECT_THAT(hit.after, ElementsAre("é😀 0399999."));
  }
}

TEST_F(GrepTest, SaysSoWhenTimeRunsOut) {
  folder_.Write("a.txt", "needle\n");
  const std::unique_ptr<Snapshot> snapshot = Indexed().Take();
  Search search(*snapshot, Cancellation().Within({}), std::nullopt);
  EXPECT_EQ(HitsOf(search, "needle", {}, {}).total, 0);
  EXPECT_TRUE(search.ran_out_of_time());
}

// Texts and patterns made of what the word index treats specially.
class Generator {
 public:
  size_t Below(size_t bound) { return random_() % bound; }

  std::string Line() {
    static const std::vector<std::string> kParts = {"alpha",
                                                    "Beta",
                                                    "GAMMA",
                                                    "task",
                                                    "kiss",
                                                    "dead",
                                                    "beef",
                                                    "call",
                                                    "_",
                                                    "0x",
                                                    "7",
                                                    "42",
                                                    "3d",
                                                    "é",
                                                    "É",
                                                    "ß",
                                                    "\u212a",
                                                    "\u017f",
                                                    "İ",
                                                    "針",
                                                    "😀",
                                                    " ",
                                                    " ",
                                                    " ",
                                                    ".",
                                                    "(",
                                                    "-",
                                                    "::",
                                                    std::string(198, 'q'),
                                                    std::string(210, '9')};
    std::string line;
    for (size_t count = 1 + Below(7); count > 0; --count) line += kParts[Below(kParts.size())];
    return line;
  }

  std::string PartOf(std::string_view line) {
    const size_t start = CharacterStart(line, Below(line.size()));
    const size_t end = CharacterStart(line, start + 4 + Below(12));
    return std::string(line.substr(start, end - start));
  }

  std::string Expression(const std::vector<std::string>& lines) {
    const auto part = [&] { return RE2::QuoteMeta(PartOf(lines[Below(lines.size())])); };
    constexpr const char* kForms[] = {
        "{}|{}",      "{}.*{}",          "(?:{})?{}", R"(\b{}\w*(?:{})*)",
        "(?i:{})|{}", "{}[a-c]?(?:{}|)", "^{}|{}$",   "(?:{}|{})+"};
    const char* form = kForms[Below(std::size(kForms))];
    const std::string first = part();
    return fmt::format(fmt::runtime(form), first, part());
  }

 private:
  std::mt19937 random_{4};
};

TEST_F(GrepTest, NarrowingNeverChangesTheResult) {
  Generator generator;
  std::vector<std::string> lines;
  for (int file = 0; file < 60; ++file) {
    lines.push_back(generator.Line());
    lines.push_back(generator.Line());
    folder_.Write(fmt::format("{}.txt", file), Join(std::span(lines).last(2), "\n"));
  }
  LiveModel& live = Indexed();
  live.Open("0.txt", folder_.Read("0.txt"));
  live.Type("0.txt", lines.emplace_back(generator.Line()));

  int narrowed_with_hits = 0;
  for (int round = 0; round < 1200; ++round) {
    const LinePattern::Options options{round % 2 == 0, round % 3 == 0, round % 7 == 0};
    std::string pattern = options.literal ? generator.PartOf(lines[generator.Below(lines.size())])
                                          : generator.Expression(lines);
    if (options.ignore_case && options.literal) pattern = ToLower(pattern);
    const GrepHits narrowed = Run(pattern, options);
    ASSERT_EQ(narrowed.page, Run(pattern, options, {.use_index = false}).page) << pattern;
    narrowed_with_hits += narrowed.total > 0 && narrowed.files_read < narrowed.files_in_scope;
  }
  EXPECT_GT(narrowed_with_hits, 400);
}

}  // namespace
}  // namespace tandem
