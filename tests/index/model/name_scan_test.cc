#include "index/query/name_scan.h"

#include <random>
#include <set>

#include "index/query/fuzzy.h"
#include "protocol/base/strings.h"
#include "tests/index/model/live_model.h"

namespace tandem {
namespace {

using testing::ElementsAre;

std::vector<std::string> BestFirst(std::string_view pattern, std::vector<std::string> names) {
  FuzzyScorer score(pattern);
  std::erase_if(names, [&](const std::string& name) { return !score(name); });
  std::ranges::sort(names, {}, [&](const std::string& name) { return *score(name); });
  return names;
}

TEST(FuzzyScorer, RanksEachKindOfFit) {
  EXPECT_THAT(
      BestFirst("open", {"oxpxen", "OldPENding", "of_pen", "reopen", "re_open", "opened", "OPEN",
                         "open", "nope", "oxxxxxxxxxxpxxxxxxxxxxexxxxxxxxxxn"}),
      ElementsAre("open", "OPEN", "opened", "re_open", "reopen", "of_pen", "OldPENding", "oxpxen"));
}

TEST(FuzzyScorer, TakesPatternsLongerThanAMachineWord) {
  const std::string pattern = std::string(70, 'a') + 'z';
  EXPECT_THAT(BestFirst(pattern, {std::string(80, 'a'), "x_" + pattern, pattern + "s", pattern}),
              ElementsAre(pattern, pattern + "s", "x_" + pattern));
}

// The scan passes over names by their letters, carries state from one name to the next, and
// stops early on those that cannot place. None of that may change its result.
class StoredNames : public testing::Test {
 protected:
  StoredNames() {
    for (int file = 0; file < 3; ++file) {
      std::string text;
      for (int i = 0; i < 2000; ++i)
        text += fmt::format("def {}(): 0\n", *names_.insert(Name(6)).first);
      folder_.Write(fmt::format("f{}.py", file), text);
      live_.AwaitIndex();
    }
  }

  std::string Name(size_t most_parts) {
    constexpr std::array kParts = {"get", "Get", "_",   "URL", "url", "a",
                                   "B",   "x2",  "set", "te",  "é"};
    std::string name;
    for (size_t i = random_() % most_parts + 1; i > 0; --i)
      name += kParts[random_() % kParts.size()];
    return name;
  }

  template <class Scorer>
  void ExpectSameAsScoringEach(const std::string& pattern, size_t count) {
    std::vector<std::pair<uint32_t, std::string>> expected;
    Scorer scorer(pattern);
    for (const std::string& name : names_) {
      if (const std::optional<uint32_t> score = scorer(name)) expected.emplace_back(*score, name);
    }
    std::ranges::sort(expected);
    expected.resize(std::min(expected.size(), count));
    std::vector<std::pair<uint32_t, std::string>> found;
    for (const ScoredName& name : BestStoredNames(*live_.Take(), Scorer(pattern), count)) {
      found.emplace_back(name.score, name.name);
    }
    EXPECT_EQ(found, expected) << pattern;
  }

  std::mt19937 random_{1};
  std::set<std::string> names_;
  TempFolder folder_;
  LiveModel live_{folder_};
};

TEST_F(StoredNames, AreRankedAsIfEachWereScored) {
  for (int round = 0; round < 100; ++round) {
    std::string pattern = Name(3);
    if (round % 2 == 0 && pattern.size() > 1) pattern.erase(random_() % pattern.size(), 1);
    const size_t count = round % 3 == 0 ? 5000 : 7;
    ExpectSameAsScoringEach<FuzzyScorer>(pattern, count);
    ExpectSameAsScoringEach<NearScorer>(pattern, count);
  }
}

TEST(FuzzySearch, CountsAllNamesakesAndShowsTheFirst) {
  const TempFolder folder;
  for (int i = 10; i < 30; ++i) {
    folder.Write(fmt::format("{}/f{}.py", i < 20 ? "tests" : "view", i),
                 fmt::format("def run(): {}\ndef runs(): 0\n", i));
  }
  LiveModel live(folder);
  live.AwaitIndex();
  const FuzzyMatches matches =
      live.Ask([](Search& s) { return FindDefinitionsFuzzily(s, "run", "", 1, false); });
  EXPECT_THAT(LiveModel::Places(matches.symbols), ElementsAre("view/f20.py:1", "view/f21.py:1"));
  EXPECT_EQ(matches.total, 40);
  EXPECT_TRUE(matches.total_is_exact);
}

TEST(FuzzySearch, LooksPastNamesThatAreGone) {
  const TempFolder folder;
  std::string many;
  for (int i = 0; i < 21'000; ++i) many += fmt::format("#define item{}\n", i);
  folder.Write("many.h", many);
  folder.Write("one.py", "def the_last_item_of_all(): 0\n");
  LiveModel live(folder);
  live.AwaitIndex();
  const auto search = [&] {
    return live.Ask([](Search& s) { return FindDefinitionsFuzzily(s, "item", "", 10, false); });
  };
  EXPECT_FALSE(search().total_is_exact);
  folder.Write("many.h", "");
  live.AwaitIndex();
  EXPECT_THAT(LiveModel::Places(search().symbols), ElementsAre("one.py:1"));
  EXPECT_EQ(search().total, 1);
  EXPECT_THAT(live.Ask([](Search& s) { return NearNames(s, "item", ""); }),
              ElementsAre("the_last_item_of_all"));
}

}  // namespace
}  // namespace tandem
