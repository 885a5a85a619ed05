// Index formats, worktrees, submodules and repositories within repositories.
#include <gmock/gmock.h>

#include <random>

#include "index/files/git_index.h"
#include "tests/index/files/mirror.h"

namespace tandem {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// Everything is ignored, so only the index can put a file into the workspace.
void MakeTrackedOnly(const TempFolder& folder, std::string_view init_options = "") {
  folder.Run(fmt::format(R"(git init -q -b main {}; echo '*' >.git/info/exclude; mkdir in out
    touch junk top out/a; for i in $(seq 100 399); do : >in/$i; done; git add -f top in out
    git commit -qm first)",
                         init_options));
}

TEST(Repository, ReadsEveryIndexFormat) {
  for (const auto& [init_options, setup] : std::vector<std::pair<std::string, std::string>>{
           {"", "touch later; git add -fN later"},
           {"", "git update-index --index-version 4"},
           {"", "git config splitIndex.maxPercentChange 100; git update-index --split-index"},
           {"", "git sparse-checkout set --sparse-index in"},
           {"--object-format=sha256", "git update-index --index-version 4 --split-index"},
       }) {
    const TempFolder folder;
    MakeTrackedOnly(folder, init_options);
    Mirror mirror(folder);
    for (const std::string& script :
         Paths{"true", setup, "git rm -q --cached in/1[0-9][0-9] in/2[0-4][0-9] in/333",
               "echo more >in/300; long=in/$(printf %0200d 0); touch $long; git add -f junk $long "
               "in/300"}) {
      folder.Run(script);
      EXPECT_EQ(mirror.Files(), GitFiles(folder)) << setup << ", then " << script;
      EXPECT_THAT(mirror.tracker().state().problems, IsEmpty()) << setup;
    }
  }
}

TEST(Repository, ADamagedIndexIsReportedUntilItIsMended) {
  const TempFolder folder;
  folder.Run(R"(git init -q -b main; touch a b.o; echo '*.o' >.git/info/exclude; git add -f b.o
    cp .git/index ~/index; truncate -s 60 .git/index)");
  Mirror mirror(folder);
  EXPECT_THAT(mirror.Files(), ElementsAre("a"));
  EXPECT_THAT(mirror.tracker().state().problems, ElementsAre(HasSubstr("index: it is cut short")));
  folder.Run("cat ~/index >.git/index");
  EXPECT_THAT(mirror.Files(), ElementsAre("a", "b.o"));
  EXPECT_THAT(mirror.tracker().state().problems, IsEmpty());
}

TEST(Repository, AnyBytesAreSafeToParseAsAnIndex) {
  const TempFolder folder;
  folder.Run(R"(git init -q -b main; touch a ab abc; git add .
    git config splitIndex.maxPercentChange 100; git update-index --index-version 4 --split-index
    git rm -qf ab; echo x >a; touch d; git add .)");
  const std::string whole = folder.Read(".git/index");
  const auto read_sibling = [&](std::string_view name) {
    const std::string path = JoinPath(".git", name);
    return folder.Exists(path) ? folder.Read(path) : "";
  };
  ASSERT_TRUE(GitIndex::Parse(whole, {}, read_sibling)->HasFile("abc"));
  std::mt19937 random(1);
  for (int round = 0; round < 3000; ++round) {
    std::string bytes =
        whole.substr(0, round % 2 == 0 ? whole.size() : 1 + random() % whole.size());
    for (int i = 0; i < 2; ++i) bytes[random() % bytes.size()] = static_cast<char>(random());
    const StatusOr<GitIndex> index = GitIndex::Parse(bytes, {}, read_sibling);
    if (index.ok()) {
      EXPECT_THAT(index->Difference(*index), IsEmpty());
    } else {
      EXPECT_EQ(CodeOf(index.status()), ErrorCode::kUnsupportedFormat);
    }
  }
}

TEST(Repository, AnIndexCannotLeadOutOfTheRoot) {
  const TempFolder folder;
  folder.Run("git init -q -b main; mkdir zz; touch zz/a; git add zz; mv .git/index ~/index");
  Mirror mirror(folder);
  mirror.Drain();
  std::string index = folder.Read("../home/index");
  folder.Write(".git/index", index.replace(index.find("zz/a"), 2, ".."));
  EXPECT_THAT(mirror.Files(), ElementsAre("zz/a"));
}

TEST(Repository, AChangeOfTheIndexListsOnlyWhatItAffects) {
  const TempFolder folder;
  folder.Run(R"(git init -q -b main; mkdir -p src out/deep; touch src/a.c src/a.o out/deep/x
    printf '*.o\nout\n' >.gitignore)");
  Mirror mirror(folder);
  mirror.Drain();
  folder.Run("git add .; git status; git commit -m first; git checkout -qb topic; git gc -q");
  EXPECT_THAT(mirror.Drain(), IsEmpty());
  folder.Run("git add -f src/a.o out");
  EXPECT_THAT(mirror.Drain(), ElementsAre("out", "src/a.o"));
  EXPECT_EQ(mirror.Files(), GitFiles(folder));
  folder.Run("git reset -q");
  EXPECT_THAT(mirror.Files(), ElementsAre(".gitignore", "src/a.c"));
  EXPECT_EQ(mirror.tracker().state().watched_folders, 2);
}

TEST(Repository, ALinkedWorktreeHasItsOwnFilesAndIndex) {
  const TempFolder folder;
  folder.Run(R"(git init -q -b main; touch a; git add a; git commit -qm first
    git worktree add -q .wt/x; cd .wt/x; touch only_here x.o y.o; echo '*.o' >../../.git/info/exclude)");
  EXPECT_THAT(Mirror(folder).Files(), ElementsAre("a"));
  Mirror mirror(folder, ".wt/x");
  EXPECT_THAT(mirror.Files(), ElementsAre("a", "only_here"));
  folder.Run("git -C .wt/x add -f x.o");
  EXPECT_THAT(mirror.Files(), ElementsAre("a", "only_here", "x.o"));
}

TEST(Repository, ARootInsideAWorkTreeInheritsItsRules) {
  const TempFolder folder;
  folder.Run(R"(git init -q -b main; mkdir -p a/b; touch a/b/x a/b/y a/b/z.o a/b/t.o elsewhere.o
    echo '*.o' >.gitignore; echo /b/x >a/.gitignore)");
  Mirror mirror(folder, "a/b");
  EXPECT_THAT(mirror.Files(), ElementsAre("y"));
  folder.Run("git add -f a/b/t.o elsewhere.o");
  EXPECT_THAT(mirror.Drain(), ElementsAre("t.o"));
  folder.Run("echo y >a/.gitignore");
  EXPECT_THAT(mirror.Files(), ElementsAre("t.o", "x"));
  folder.Run("echo b >.tandemignore");
  EXPECT_THAT(mirror.Files(), ElementsAre("t.o", "x"));
  folder.Run("echo b >.aiignore");
  EXPECT_THAT(mirror.Files(), IsEmpty());
  EXPECT_THAT(mirror.tracker().state().problems, ElementsAre(HasSubstr(".aiignore")));
}

TEST(Repository, AnIgnoredRootCountsAsOutsideGit) {
  const TempFolder folder;
  folder.Run(R"(git init -q -b main; mkdir -p a/b/node_modules; touch a/b/x a/b/node_modules/y
    echo '*' >.gitignore)");
  Mirror mirror(folder, "a/b");
  EXPECT_THAT(mirror.Files(), ElementsAre("x"));
  EXPECT_FALSE(mirror.tracker().state().in_git);
  folder.Run("rm .gitignore");
  EXPECT_THAT(mirror.Files(), ElementsAre("node_modules/y", "x"));
}

TEST(Repository, ASubmoduleIsListedUnderItsOwnRules) {
  const TempFolder folder;
  folder.Run(R"(git init -q -b main ~/lib; (cd ~/lib; touch a.c t.tmp; git add .
    echo '*.tmp' >.gitignore; git add .; git commit -qm first)
    git init -q -b main; printf '*.c\n.gitmodules\nvendor\n' >.git/info/exclude)");
  Mirror mirror(folder);
  mirror.Drain();
  folder.Run(R"(git -c protocol.file.allow=always submodule -q add -f ~/lib vendor/lib
    git commit -qm first; touch vendor/lib/new.c vendor/lib/u.tmp)");
  const Paths files = {".gitmodules", "vendor/lib/.gitignore", "vendor/lib/a.c", "vendor/lib/new.c",
                       "vendor/lib/t.tmp"};
  EXPECT_EQ(mirror.Files(), files);
  folder.Run("git -C vendor/lib add -f u.tmp");
  EXPECT_THAT(mirror.Drain(), ElementsAre("vendor/lib/u.tmp"));
  folder.Run("git submodule -q deinit -f vendor/lib 2>&1; touch vendor/lib/stray");
  EXPECT_THAT(mirror.Files(), ElementsAre(".gitmodules"));
  folder.Run("git submodule -q update --init");
  EXPECT_THAT(mirror.Files(), Contains("vendor/lib/a.c"));
}

TEST(Repository, AnUntrackedRepositoryIsLeftOutForAsLongAsItIsOne) {
  const TempFolder folder;
  folder.Run(
      "git init -q -b main; mkdir -p inner/.git plain; touch inner/a plain/a; git add plain");
  Mirror mirror(folder);
  const auto expect_after = [&](std::string_view script, const Paths& files) {
    folder.Run(script);
    EXPECT_EQ(mirror.Files(), files) << script;
  };
  expect_after("true", {"inner/a", "plain/a"});
  expect_after("git init -q -b main inner; git init -q -b main plain", {"plain/a"});
  expect_after("git rm -q --cached plain/a", {});
  expect_after("rm -r plain/.git", {"plain/a"});
  expect_after("git -C inner commit -qm first --allow-empty; git add inner 2>&1",
               {"inner/a", "plain/a"});
  expect_after("git rm -qf --cached inner", {"plain/a"});
}

TEST(Repository, AFolderOfRepositoriesListsEachByItsRules) {
  const TempFolder folder;
  folder.Run(R"(git init -q -b main one; touch notes.o one/a.c one/a.o
    echo '*.o' >one/.git/info/exclude)");
  Mirror mirror(folder);
  EXPECT_THAT(mirror.Files(), ElementsAre("notes.o", "one/a.c"));
  folder.Run("git -C one add -f a.o");
  EXPECT_THAT(mirror.Files(), ElementsAre("notes.o", "one/a.c", "one/a.o"));
}

}  // namespace
}  // namespace tandem
