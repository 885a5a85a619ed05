#include <filesystem>
#include <random>

#include "index/query/census.h"
#include "index/query/fuzzy.h"
#include "index/query/uses.h"
#include "tests/index/model/live_model.h"

namespace tandem {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

std::string Def(std::string_view name) { return fmt::format("def {}(): pass\n", name); }

// All that the store knows of the workspace, once it is complete.
std::vector<std::string> Dump(LiveModel& live, const std::vector<std::string>& names) {
  live.AwaitIndex();
  std::vector<std::string> lines;
  const std::unique_ptr<Snapshot> snapshot = live.Take();
  const std::vector<SnapshotFile> files = snapshot->Files("");
  snapshot->WithStore([&](const StoreReader& store) {
    for (const SnapshotFile& file : files) {
      const std::optional<Outline> outline = store.OutlineOf(file.content);
      lines.push_back(fmt::format("{} {} {} {}", file.path, static_cast<int>(file.skip),
                                  store.Content(file.content).value_or(ContentRecord()).key,
                                  outline ? EncodeOutline(*outline) : "no outline"));
    }
    const auto add = [&](const std::string& label, ContentId content) {
      for (const std::string& path : store.PathsOf(content)) lines.push_back(label + path);
    };
    for (const std::string& name : names) {
      for (const TermHit& hit : store.Definers(name))
        add(fmt::format("{} defined {} times in ", name, hit.count), hit.content);
      for (const ContentId content : store.Mentioners(name)) add(name + " mentioned in ", content);
    }
  });
  std::sort(lines.begin(), lines.end());
  return lines;
}

TEST(Model, EqualsAFreshIndexAfterRandomChanges) {
  std::vector<std::string> names;
  names.reserve(30);
  for (int i = 0; i < 30; ++i) names.push_back(fmt::format("name{}", i));
  for (unsigned seed = 1; seed <= 4; ++seed) {
    std::mt19937 random(seed);
    const auto name = [&] { return names[random() % names.size()]; };
    const auto folder_name = [&] { return fmt::format("d{}", random() % 4); };
    const auto file_name = [&] {
      return fmt::format("{}/f{}.{}", folder_name(), random() % 6,
                         random() % 5 == 0 ? "txt" : "py");
    };
    const TempFolder folder;
    folder.Run("git init -q");
    auto live = std::make_unique<LiveModel>(folder);
    for (int step = 0; step < 300; ++step) {
      std::error_code ignored;
      const unsigned dice = random() % 100;
      if (dice < 55) {
        folder.Write(file_name(), Def(name()) + fmt::format("# {}\n", name()) + Def(name()));
      } else if (dice < 60) {
        folder.Write(file_name(), std::string("\0\1\2", 3));
      } else if (dice < 70) {
        std::filesystem::remove(folder.PathOf(file_name()), ignored);
      } else if (dice < 80) {
        std::filesystem::rename(folder.PathOf(file_name()), folder.PathOf(file_name()), ignored);
      } else if (dice < 85) {
        const std::string to = folder.PathOf(folder_name());
        std::filesystem::remove_all(to, ignored);
        std::filesystem::rename(folder.PathOf(folder_name()), to, ignored);
      } else if (dice < 88) {
        folder.Write(".gitignore", folder_name() + "/f1*\n");
      } else if (dice < 91) {
        live.reset();
        folder.Write(file_name(), Def(name()));
        live = std::make_unique<LiveModel>(folder);
      } else {
        dice < 94 ? live->AwaitIndex() : void(live->Find(name()));
      }
    }
    LiveModel fresh(folder, {}, "fresh index");
    const std::vector<std::string> expected = Dump(fresh, names);
    EXPECT_GT(expected.size(), 20);
    EXPECT_EQ(Dump(*live, names), expected) << "seed " << seed;
  }
}

TEST(Model, ShowsEachWriteToTheVeryNextQuery) {
  const TempFolder folder;
  LiveModel live(folder);
  for (int i = 100; i < 400; ++i) {
    // Of one size and within one tick of the clock, so that only the event can tell.
    folder.Write("a.py", Def(fmt::format("f{}", i)));
    ASSERT_THAT(live.Find(fmt::format("f{}", i)), ElementsAre("a.py:1"));
    ASSERT_THAT(live.Find(fmt::format("f{}", i - 1)), IsEmpty());
  }
}

TEST(Model, AnswersByExactNameBeforeAnythingIsIndexed) {
  const TempFolder folder;
  folder.Write("a.py", Def("target"));
  folder.Write("b.py", "target()\n");
  LiveModel live(folder, {.index_threads = 0});
  EXPECT_THAT(live.Find("target"), ElementsAre("a.py:1"));
  EXPECT_EQ(live.Ask([](Search& search) {
    ModuleFinder modules(search);
    return FindUses(search, modules, {.written = "target", .filter = {.references = true}}, 0, 9)
        .total;
  }),
            1);
  EXPECT_FALSE(live.Take()->progress().complete());
}

TEST(Model, SaysThatAFuzzySearchIsPartialWhileFarBehind) {
  const TempFolder folder;
  for (int i = 0; i < 1100; ++i) folder.Write(fmt::format("f{}.py", i), Def("target"));
  LiveModel live(folder, {.index_threads = 0});
  const std::unique_ptr<Snapshot> snapshot = live.Take();
  Search search(*snapshot, Cancellation(), std::chrono::seconds(1));
  FindDefinitionsFuzzily(search, "trgt", "", 10, false);
  EXPECT_TRUE(search.lacks_outlines());
}

TEST(Model, ResumesBetweenWordsAndOutlines) {
  const TempFolder folder;
  folder.Write("a.py", Def("target"));
  {
    const std::shared_ptr<Store> store =
        Store::Open({.folder = folder.home() + "/index", .settings = ParseLimits().Describe()})
            .value();
    const std::vector<ChangePtr> changes = {std::make_shared<Change>(Change{.file = {"a.py"}})};
    Parser parser({});
    const WordBatch batch =
        ReadWords(folder.root(), changes, *store, parser, Cancellation()).value();
    FileRecord file = batch.files[0].value();
    file.stamp_trusted = true;
    ASSERT_OK(store->Write([&](StoreWriter& writer) {
      writer.AddContents(batch.contents, batch.words);
      writer.PutFile(file);
    }));
  }
  {
    LiveModel stalled(folder, {.index_threads = 0});
    EXPECT_EQ(stalled.Take()->progress().files_to_read, 0);
    EXPECT_EQ(stalled.Take()->progress().files_to_parse, 1);
    EXPECT_THAT(stalled.Find("target"), ElementsAre("a.py:1"));
  }
  LiveModel live(folder);
  EXPECT_THAT(Dump(live, {"target"}), testing::Contains("target defined 1 times in a.py"));
}

TEST(Model, ReusesWhatItKnowsOfATextThatComesBack) {
  const TempFolder folder;
  LiveModel live(folder);
  const auto content_after = [&](const std::string& script) {
    folder.Run(script);
    live.AwaitIndex();
    return live.Take()->Files("").at(0).content;
  };
  const ContentId first = content_after("echo 'x = 1' > a.py");
  EXPECT_NE(content_after("echo 'y = 2' > a.py"), first);
  EXPECT_EQ(content_after("rm a.py; echo 'x = 1' > b.py"), first);
}

TEST(Model, CatchesUpWithAWriteThatNoEventTold) {
  const TempFolder folder;
  folder.Write("a.py", Def("before"));
  folder.Run("ln a.py \"$HOME/outside\"");
  LiveModel live(folder);
  live.AwaitIndex();
  folder.Run("echo 'def after(): pass' > \"$HOME/outside\"");
  EXPECT_THAT(live.Find("before"), IsEmpty());
  EXPECT_THAT(live.Find("after"), ElementsAre("a.py:1"));
}

TEST(Model, AnswersWithoutAStore) {
  const TempFolder folder;
  folder.Write("a.py", Def("target"));
  folder.Run("touch \"$HOME/file\"");
  LiveModel live(folder, {}, "file/index");
  EXPECT_THAT(live.Find("target"), ElementsAre("a.py:1"));
  EXPECT_FALSE(live.Take()->progress().failure.ok());
}

TEST(Model, ListsWhatItSkipsWithTheReason) {
  const TempFolder folder;
  std::string slow;
  for (int i = 0; i < 60'000; ++i) slow += fmt::format("def f{}(a): pass\n", i);
  folder.Write("slow.py", slow);
  folder.Write("large.js", std::string(3 << 20, ';'));
  folder.Write("binary.c", std::string("\0\1\2", 3));
  folder.Run("ln -s . loop");
  LiveModel live(folder, {.limits = {2 << 20, std::chrono::milliseconds(1)}});
  live.AwaitIndex();
  std::vector<std::string> skipped;
  for (const CountedFile& file :
       live.Ask([](Search& search) { return TakeCensus(search, "").files; })) {
    skipped.push_back(file.path + ": " + DescribeSkip(file.skip, live.Take()->limits()));
  }
  EXPECT_THAT(skipped, ElementsAre("binary.c: binary", "large.js: larger than 2 MiB",
                                   "loop: a symbolic link, not followed",
                                   "slow.py: not parsed within 1 ms"));
  EXPECT_EQ(live.Take()->SkippedSources("").size(), 3);
}

TEST(Snapshot, SeesNoneOfAnEditMadeAfterIt) {
  const TempFolder folder;
  folder.Write("a.py", "old a");
  LiveModel live(folder);
  const std::unique_ptr<Snapshot> earlier = live.Take();
  live.model().Publish({{"a.py", "old a"}, {"b.py", std::nullopt}}, [&] {
    folder.Write("a.py", "new a");
    folder.Write("b.py", "new b");
  });
  live.model().Publish({{"a.py", "new a"}}, [&] { folder.Write("a.py", "newest a"); });
  EXPECT_EQ(earlier->Load("a.py").value()->text(), "old a");
  EXPECT_THAT(earlier->Load("b.py"), Fails(ErrorCode::kPathNotFound, "b.py"));
  EXPECT_EQ(live.Take()->Load("a.py").value()->text(), "newest a");
}

class Buffers : public testing::Test {
 protected:
  void SetUp() override {
    folder_.Write("a.py", Def("saved"));
    live_.Open("a.py", Def("saved"));
  }

  std::string Seen(std::optional<EditorId> editor = std::nullopt) {
    const std::unique_ptr<Snapshot> snapshot = live_.Take(editor);
    const JudgedBuffer* shown = snapshot->BufferAt("a.py");
    return snapshot->Load("a.py").value()->text() +
           (shown != nullptr && shown->conflict ? "conflict" : "");
  }

  TempFolder folder_;
  LiveModel live_{folder_};
};

TEST_F(Buffers, UnsavedTextHidesAllThatTheStoreHasForTheFile) {
  live_.AwaitIndex();
  live_.Type("a.py", Def("typed"));
  EXPECT_THAT(live_.Find("typed"), ElementsAre("a.py:1"));
  EXPECT_THAT(live_.Find("saved"), IsEmpty());
}

TEST_F(Buffers, ACleanOneNeverHidesNewerTextOnDisk) {
  folder_.Write("a.py", Def("pulled"));
  EXPECT_EQ(Seen(), Def("pulled"));
  EXPECT_EQ(Seen(1), Def("saved"));
  folder_.Write("a.py", Def("pulled_again"));
  // The editor reloads the first of the two late.
  live_.Type("a.py", Def("pulled"));
  EXPECT_EQ(Seen(), Def("pulled_again"));
}

TEST_F(Buffers, GoingBackToAnOlderTextOfTheDiskIsAChange) {
  folder_.Write("a.py", Def("pulled"));
  live_.Type("a.py", Def("pulled"));
  live_.Type("a.py", Def("saved"));
  EXPECT_EQ(Seen(), Def("saved"));
}

TEST_F(Buffers, AWriteUnderUnsavedTextIsAConflictUntilItIsSaved) {
  live_.Type("a.py", Def("typed"));
  folder_.Write("a.py", Def("pulled"));
  EXPECT_EQ(Seen(), Def("typed") + "conflict");
  live_.Saved("a.py");
  folder_.Write("a.py", Def("formatted"));
  EXPECT_EQ(Seen(), Def("formatted"));
}

TEST_F(Buffers, LineEndingsAndAByteOrderMarkAreNoChange) {
  folder_.Write("b.py", "\xef\xbb\xbfx = 1\r\ny = 2");
  live_.Open("b.py", "x = 1\ny = 2\n");
  EXPECT_EQ(live_.Take()->BufferAt("b.py"), nullptr);
}

TEST_F(Buffers, AgentsSeeTheOneChangedLastAndEditorsTheirOwn) {
  live_.Open("a.py", Def("saved"), 2);
  live_.Type("a.py", Def("second"), 2);
  live_.Type("a.py", Def("first"), 1);
  EXPECT_EQ(Seen(), Def("first"));
  EXPECT_EQ(Seen(2), Def("second"));
  EXPECT_EQ(Seen(3), Def("saved"));
}

TEST_F(Buffers, ANewFileIsSearchedUnlessItIsIgnored) {
  folder_.Write(".tandemignore", "generated/\n");
  live_.Open("new/b.py", Def("fresh"));
  live_.Open("generated/c.py", Def("fresh"));
  EXPECT_THAT(live_.Find("fresh"), ElementsAre("new/b.py:1"));
}

}  // namespace
}  // namespace tandem
