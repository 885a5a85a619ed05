#include "index/rank/ranking.h"

#include "tests/index/model/live_model.h"

namespace tandem::rank {
namespace {

using testing::ElementsAre;

// A ranking must be the same from the files themselves as from the store.
class Ranked : public testing::TestWithParam<bool> {
 protected:
  void Given(const std::map<std::string, std::string>& files) {
    for (const auto& [path, text] : files) folder_.Write(path, text);
    if (GetParam()) live_.AwaitIndex();
  }

  Ranking Rank(const Goal& goal) {
    return live_.Ask([&](Search& search) {
      ModuleFinder modules(search);
      request_.files = search.snapshot().Files("");
      return RankFiles(search, modules, goal, request_);
    });
  }

  std::vector<std::string> Files(const std::string& goal) {
    std::vector<std::string> paths;
    for (const RankedFile& file : Rank(Goal(goal)).sources) paths.push_back(file.path());
    return paths;
  }

  // Of the best file.
  std::vector<std::string> Passages(const std::string& text, const Emphasis& emphasis = {}) {
    const Goal goal(text);
    const Ranking ranking = Rank(goal);
    const RankedFile& file = ranking.sources.at(0);
    std::vector<std::string> names;
    for (const Passage& passage : RankPassages(goal, ranking.weights, file, file.hits, emphasis)) {
      names.push_back(passage.symbol ? passage.symbol->QualifiedName()
                                     : fmt::format("line {}", passage.lines.first + 1));
    }
    return names;
  }

  TempFolder folder_;
  LiveModel live_{folder_};
  Request request_;
};

TEST_P(Ranked, ByNamesPathsCommentsAndBodies) {
  Given({{"a.py", "def rotateLogs(): pass\n"},
         {"billing/b.py", "def f(): pass\n"},
         {"c.py", "# Throttles the callers.\ndef g(): pass\n"},
         {"d.py", "def h(): return compute_checksum()\n"},
         {"test_a.py", "def test_rotate_logs(): pass\n"}});
  EXPECT_THAT(Files("log rotation"), ElementsAre("a.py"));
  EXPECT_THAT(Files("billing"), ElementsAre("billing/b.py"));
  EXPECT_THAT(Files("throttling"), ElementsAre("c.py"));
  EXPECT_THAT(Files("checksums"), ElementsAre("d.py"));
  EXPECT_THAT(Files("zebra"), ElementsAre());
}

TEST_P(Ranked, WithTheDefinerAheadOfManyUsers) {
  std::map<std::string, std::string> files = {{"z.py", "def load_user(key): return key\n"}};
  for (int i = 0; i < 60; ++i) {
    files[fmt::format("m{}.py", i)] = fmt::format("def f{}(): load_user(load_user(1))\n", i);
  }
  Given(files);
  EXPECT_EQ(Files("load_user").at(0), "z.py");
}

TEST_P(Ranked, WithWordsThatStandTogetherFirst) {
  const std::string gap(30, '\n');
  Given({{"a.py", "# expired" + gap + "# token\n"}, {"b.py", "# token expired\n" + gap}});
  EXPECT_THAT(Files("expired token"), ElementsAre("b.py", "a.py"));
}

TEST_P(Ranked, WithWhatTheBestFileImportsAheadOfItsLike) {
  Given({{"quota.py", "import z\ndef quota(): pass\n"},
         {"a.py", "# quota\n"},
         {"z.py", "# quota\n"}});
  EXPECT_THAT(Files("quota"), ElementsAre("quota.py", "z.py", "a.py"));
}

TEST_P(Ranked, WithChangedAndOpenFilesAheadOfTheirLike) {
  Given({{"a.py", "# quota\n"}, {"b.py", "# quota\n"}, {"c.py", "# quota\n"}});
  request_.changed = {"c.py"};
  EXPECT_EQ(Files("quota").at(0), "c.py");
  request_ = {.open = {"b.py"}};
  EXPECT_EQ(Files("quota").at(0), "b.py");
}

TEST_P(Ranked, ByUnsavedText) {
  Given({{"a.py", "def quota(): pass\n"}, {"b.py", "def other(): pass\n"}});
  live_.Open("b.py", "def other(): pass\n");
  live_.Type("b.py", "def quota(): pass\n");
  live_.Open("a.py", "def quota(): pass\n");
  live_.Type("a.py", "def gone(): pass\n");
  EXPECT_THAT(Files("quota"), ElementsAre("b.py"));
}

TEST_P(Ranked, DownToTheDefinitionsThatMatter) {
  Given({{"a.py", R"(import retry
def first(): pass
class Client:
    def send(self):
        def again(): self.retry()
    def retry_upload(self): pass
    def close(self): pass
print("no retry")
)"}});
  EXPECT_THAT(Passages("retry uploads"),
              ElementsAre("Client.retry_upload", "Client.send", "line 8"));
  EXPECT_THAT(Passages("uploads", {.changed = {{6, 6}}}),
              testing::UnorderedElementsAre("Client.retry_upload", "Client.close"));
}

INSTANTIATE_TEST_SUITE_P(Stored, Ranked, testing::Bool());

}  // namespace
}  // namespace tandem::rank
