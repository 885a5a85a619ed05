#include <atomic>
#include <filesystem>
#include <thread>

#include "editing/diff.h"
#include "tests/editing/workspace.h"

namespace tandem::editing {
namespace {

using enum ErrorCode;
using testing::ElementsAre;
using testing::IsEmpty;

std::vector<uint64_t> Numbers(Workspace& work, const HistoryQuery& query = {}) {
  const std::vector<Record> records = work.journal().History(query).value();
  std::vector<uint64_t> numbers(records.size());
  std::ranges::transform(records, numbers.begin(), &Record::number);
  return numbers;
}

TEST(History, SaysWhoDidWhatAndWhen) {
  Workspace work;
  work.options.now_ms = [] { return 1'700'000'000'000; };
  ASSERT_OK(work.Edit({{"f", "", "a\nb\n"}}, "agent"));
  ASSERT_OK(work.Undo());
  ASSERT_OK(work.Reopen());
  const std::vector<Record> records = work.journal().History({}).value();
  ASSERT_EQ(records.size(), 2);
  EXPECT_EQ(records[0].state, State::kCommitted);
  EXPECT_EQ(records[0].lineage.kind, Kind::kUndo);
  EXPECT_EQ(records[0].lineage.edit, 1);
  EXPECT_EQ(records[1].state, State::kUndone);
  EXPECT_EQ(records[1].time_ms, 1'700'000'000'000);
  EXPECT_THAT(records[1].by, testing::FieldsAre("name of agent", "agent", "why"));
  EXPECT_EQ(records[1].files.at(0).lines.added, 2);
  ASSERT_OK(work.Redo());
  EXPECT_EQ(work.journal().History({})->back().state, State::kCommitted);
  EXPECT_EQ(work.journal().Find(1)->state, State::kCommitted);
  EXPECT_EQ(work.journal().Find(2)->state, State::kUndone);
}

TEST(History, FiltersByFileOrFolder) {
  Workspace work;
  for (const char* path : {"src/a", "src2/a", "src/deep/b", "top"}) {
    ASSERT_OK(work.Edit({{path, "", "x"}}));
  }
  EXPECT_THAT(Numbers(work, {.limit = 2}), ElementsAre(4, 3));
  EXPECT_THAT(Numbers(work, {.path = "src"}), ElementsAre(3, 1));
  EXPECT_THAT(Numbers(work, {.path = "src/a", .limit = 1}), ElementsAre(1));
  EXPECT_THAT(Numbers(work, {.path = "sr"}), IsEmpty());
}

TEST(History, CanBeReadWhileEditsAreCommitted) {
  Workspace work;
  ASSERT_OK(work.Edit({{"f", "", "0"}}));
  std::atomic<bool> done = false;
  std::thread reader([&, &journal = work.journal()] {
    while (!done) {
      const StatusOr<std::vector<Record>> latest = journal.History({.limit = 1});
      ASSERT_OK(latest);
      const uint64_t number = latest->front().number;
      ASSERT_EQ(journal.FilesOf(number).value().at(0).after, std::to_string(number - 1));
    }
  });
  for (int i = 0; i < 30; ++i) {
    EXPECT_OK(work.Edit({{"f", std::to_string(i), std::to_string(i + 1)}}));
  }
  done = true;
  reader.join();
}

TEST(History, IsPrunedByAgeWithoutReusingANumber) {
  constexpr int64_t kDayMs = 86'400'000;
  int64_t now = 0;
  Workspace work;
  work.options.now_ms = [&] { return now; };
  work.Write("f", "0");
  ASSERT_OK(work.Edit({{"f", "0", "1"}}));
  now = 20 * kDayMs;
  ASSERT_OK(work.Edit({{"f", "1", "2"}}));
  now = 31 * kDayMs;
  ASSERT_OK(work.Undo());
  EXPECT_THAT(Numbers(work), ElementsAre(3, 2));
  EXPECT_THAT(work.Undo({.transaction = 1}), Fails(kTransactionNotFound, "pruned"));
  EXPECT_EQ(work.journal().FilesOf(2).value().at(0).before, "1");
  now = 99 * kDayMs;
  ASSERT_OK(work.Reopen());
  EXPECT_THAT(Numbers(work), IsEmpty());
  EXPECT_EQ(work.Edit({{"f", "1", "2"}}).value(), 4);
}

TEST(History, IsPrunedBySizeButKeepsTheLatest) {
  Workspace work;
  work.options.max_bytes = 350'000;
  for (unsigned i = 1; i <= 30; ++i) {
    ASSERT_OK(work.Commit({{work.ChangeTo("f", RandomText(100'000, i))}}));
  }
  EXPECT_THAT(Numbers(work), ElementsAre(30, 29));
  EXPECT_LT(std::filesystem::file_size(work.options.folder + "/data.mdb"), 1'500'000);
  ASSERT_OK(work.Commit({{work.ChangeTo("f", RandomText(400'000, 0))}}));
  EXPECT_THAT(Numbers(work), ElementsAre(31));
  ASSERT_OK(work.Undo());
  EXPECT_TRUE(work.Read("f") == RandomText(100'000, 30));
}

TEST(History, StoresSmallEditsOfALargeFileCompactly) {
  Workspace work;
  work.options.max_bytes = 3 << 20;
  work.Write("f", RandomText(2 << 20, 0));
  for (int i = 1; i <= 10; ++i) ASSERT_OK(work.Edit({{"f", "", "inserted", i * 1000}}));
  EXPECT_EQ(Numbers(work).size(), 10);
}

TEST(Diff, ShowsDecodedText) {
  const std::vector<FileChange> files = {{"wide", Utf16("a\nb\n"), Utf16("a\né")},
                                         {"old", "caf\xe9\n", {}},
                                         {"blob", {}, std::string(3, '\0')}};
  EXPECT_EQ(UnifiedDiff(files).value(), R"(diff --git a/wide b/wide
--- a/wide
+++ b/wide
@@ -1,2 +1,2 @@
 a
-b
+é
\ No newline at end of file
diff --git a/old b/old
deleted file mode 100644
--- a/old
+++ /dev/null
@@ -1 +0,0 @@
-café
diff --git a/blob b/blob
new file mode 100644
Binary files /dev/null and b/blob differ
)");
}

TEST(Diff, OfATransactionIsAcceptedByGitApply) {
  const std::vector<FileChange> files = {
      {"src/crlf", "a\r\nb\r\n", "a\r\nB\r\n"},
      {"mark", "\uFEFFa\n", "\uFEFFb\n"},
      {"unended", "a\nb", "A\nb"},
      {"ended", "a", "a\n"},
      {"with space é", "a\n", "b\n"},
      {"quote\"tab\t", "a\n", "b\n"},
      {"far", "a\n" + RandomText(2000, 1) + "\nz\n", "A\n" + RandomText(2000, 1) + "\nZ\n"},
      {"emptied", "a\n", ""},
      {"new/file", {}, "a\n"},
      {"new empty", {}, ""},
      {"deleted", "a\n", {}},
      {"deleted empty", "", {}}};
  Workspace work;
  const Workspace copy;
  for (const FileChange& file : files) {
    if (!file.before) continue;
    work.Write(file.path, *file.before);
    copy.Write(file.path, *file.before);
  }
  ASSERT_OK(work.Commit({files}));
  copy.Write("../home/patch", UnifiedDiff(work.journal().FilesOf(1).value()).value());
  copy.Run("GIT_CEILING_DIRECTORIES=\"${PWD%/*}\" git apply --whitespace=nowarn \"$HOME/patch\"");
  EXPECT_EQ(copy.Contents(), work.Contents());
}

}  // namespace
}  // namespace tandem::editing
