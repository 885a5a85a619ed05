// What has changed against a git base.
#include "index/query/changes.h"

#include <gmock/gmock.h>

#include "tests/index/model/live_model.h"

namespace tandem {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

StatusOr<Changes> ChangesIn(const Snapshot& snapshot, std::string_view base = "") {
  return FindChanges(snapshot, Cancellation(), base);
}

// As `git diff --name-status` has them, with a star for unsaved text.
std::vector<std::string> Listed(const StatusOr<Changes>& changes) {
  EXPECT_OK(changes);
  std::vector<std::string> lines;
  for (const ChangedFile& file : changes.value_or(Changes()).files) {
    lines.push_back(fmt::format("{} {}{}", "AMD"[static_cast<int>(file.kind)], file.path,
                                file.unsaved ? "*" : ""));
  }
  return lines;
}

std::vector<std::string> Listed(LiveModel& live, std::string_view base = "") {
  return Listed(ChangesIn(*live.Take(), base));
}

void CommitSamples(const TempFolder& folder) {
  folder.Run(R"(git init -q -b main; mkdir in out; for name in a b c d e in/f out/g; do
    printf 'one\ntwo\nthree\n' >$name; done; ln -s a link; echo '*.o' >.gitignore
    touch -d '1 hour ago' a b c d e in/f out/g; git add .; git commit -qm first)");
}

TEST(Changes, AreStagedUnstagedUntrackedAndDeletedFilesInEveryIndexFormat) {
  for (const std::string_view setup :
       {"true", "git update-index --index-version 4", "git update-index --split-index",
        "git sparse-checkout set in", "git sparse-checkout set --sparse-index in"}) {
    SCOPED_TRACE(setup);
    const TempFolder folder;
    CommitSamples(folder);
    folder.Run(setup);
    LiveModel live(folder);
    EXPECT_THAT(Listed(live), IsEmpty());
    folder.Run(
        R"(echo more >>a; git add a; sed -i s/one/uno/ b; rm c; git mv d moved; touch e new x.o
      cp in/f ~/f; echo staged >in/f; git add in/f; cp ~/f in/f; ln -sf b link)");
    const auto expected = ElementsAre("M a", "M b", "D c", "D d", "M link", "A moved", "A new");
    EXPECT_THAT(Listed(live), expected);
    live.AwaitIndex();
    EXPECT_THAT(Listed(live), expected);
  }
}

TEST(Changes, FollowUnsavedText) {
  const TempFolder folder;
  CommitSamples(folder);
  folder.Write("b", "changed on disk\n");
  LiveModel live(folder);
  live.Open("a", folder.Read("a"));
  live.Open("b", folder.Read("b"));
  live.Type("a", "one\n2\nthree\nfour\n");
  live.Type("b", "one\ntwo\nthree\n");
  const std::unique_ptr<Snapshot> snapshot = live.Take();
  const StatusOr<Changes> changes = ChangesIn(*snapshot);
  ASSERT_THAT(Listed(changes), ElementsAre("M a*"));
  EXPECT_EQ(changes->Find("b"), nullptr);

  const StatusOr<FileDiff> diff = DiffOf(*snapshot, *changes->Find("a"));
  ASSERT_OK(diff);
  EXPECT_EQ(diff->before->text(), "one\ntwo\nthree\n");
  ASSERT_EQ(diff->hunks.size(), 2);
  EXPECT_EQ(diff->hunks[0].after, git::LineSpan(1, 2));
  EXPECT_EQ(diff->hunks[1].before, git::LineSpan(3, 3));
  EXPECT_EQ(diff->hunks[1].after, git::LineSpan(3, 4));
}

TEST(Changes, AreToldFromAnyBase) {
  const TempFolder folder;
  CommitSamples(folder);
  folder.Run(R"(git tag -am tag v1; git switch -qc topic; echo x >a; git commit -qam topic
    git switch -q main; echo x >b; git commit -qam main; git switch -q topic; git gc -q)");
  LiveModel live(folder);
  EXPECT_THAT(Listed(live), IsEmpty());
  EXPECT_THAT(Listed(live, "main"), ElementsAre("M a", "M b"));
  for (const std::string_view base : {"v1", "HEAD~1", "main...", "main...HEAD"}) {
    EXPECT_THAT(Listed(live, base), ElementsAre("M a")) << base;
  }
  for (const std::string_view base : {"mian", "HEAD~9", "HEAD:a", "main..HEAD", "--help"}) {
    EXPECT_THAT(ChangesIn(*live.Take(), base), Fails(ErrorCode::kInvalidInput, "names no commit"));
  }
}

TEST(Changes, NeedARepositoryButNoCommit) {
  const TempFolder folder;
  folder.Write("a", "");
  LiveModel live(folder);
  EXPECT_THAT(ChangesIn(*live.Take()), Fails(ErrorCode::kInvalidInput, "not in a git repository"));
  folder.Run("git init -q -b main");
  EXPECT_THAT(Listed(live), ElementsAre("A a"));
  folder.Run("rm -rf .git; git init -q -b main --object-format=sha256");
  EXPECT_THAT(ChangesIn(*live.Take()), Fails(ErrorCode::kUnsupportedFormat, "objectformat"));
  folder.Run("rm -rf .git; git init -q -b main; git config core.repositoryformatversion 1");
  folder.Run("git config extensions.partialclone origin");
  EXPECT_THAT(Listed(live), ElementsAre("A a"));
  folder.Run("git config extensions.refstorage reftable");
  EXPECT_THAT(ChangesIn(*live.Take()), Fails(ErrorCode::kUnsupportedFormat, "reftable"));
}

TEST(Changes, AreThoseOfALinkedWorktreeAndOfItsSubmodules) {
  const TempFolder origin;
  CommitSamples(origin);
  const TempFolder folder;
  origin.Run(fmt::format("git worktree add -q -b side {}; echo x >a; git commit -qam later",
                         folder.path()));
  folder.Run(fmt::format(R"(git -c protocol.file.allow=always submodule -q add {} lib
    git commit -qm lib)",
                         origin.path()));
  LiveModel live(folder);
  EXPECT_THAT(Listed(live), IsEmpty());
  folder.Run("echo x >b; cd lib; echo x >c; git commit -qam inner; rm d");
  EXPECT_THAT(Listed(live), ElementsAre("M b", "M lib/c", "D lib/d"));
  EXPECT_THAT(Listed(FindChanges(*live.Take(), Cancellation(), "", "lib/d")),
              ElementsAre("D lib/d"));
}

TEST(Changes, AreNotMadeByCheckingOutWithCrlfOrByAnIgnoreFile) {
  const TempFolder folder;
  CommitSamples(folder);
  folder.Run(R"(git config core.autocrlf true; rm a b; git checkout -q a b; touch a
    printf 'c\nd\n.aiignore\n' >.aiignore; rm d; printf 'one\r\ntwo\r\nthree\r\n' >e)");
  LiveModel live(folder);
  EXPECT_THAT(Listed(live), ElementsAre("M e"));
}

}  // namespace
}  // namespace tandem
