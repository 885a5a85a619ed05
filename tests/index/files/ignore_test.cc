// Which files the ignore rules leave in the workspace.
#include <gmock/gmock.h>

#include "protocol/base/encoding.h"
#include "tests/index/files/mirror.h"

namespace tandem {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

TEST(Ignore, NestedAndAnchoredPatternsApplyAsInGit) {
  const TempFolder folder;
  folder.Run(R"(git init -q -b main; mkdir -p out src/out src/deploy web/gen gen
    touch out/a src/out/a src/deploy/a web/gen/a gen/a web/x.log web/keep.log
    printf '/out\n*.log\n!/out/a\n' >.gitignore; printf 'gen/\n!keep.log' >web/.gitignore)");
  EXPECT_THAT(Mirror(folder).Files(), ElementsAre(".gitignore", "gen/a", "src/deploy/a",
                                                  "src/out/a", "web/.gitignore", "web/keep.log"));
}

TEST(Ignore, TrackedFilesStayWhateverGitIgnores) {
  const TempFolder folder;
  folder.Run(R"(git init -q -b main; mkdir -p out/deep out/junk; echo '*' >.gitignore
    touch a b out/deep/kept out/deep/junk out/junk/a gone; git add -f a out/deep/kept gone; rm gone)");
  Mirror mirror(folder);
  EXPECT_THAT(mirror.Files(), ElementsAre("a", "out/deep/kept"));
  EXPECT_EQ(mirror.tracker().state().watched_folders, 3);
}

TEST(Ignore, OutsideGitOnlyTheBuiltInListApplies) {
  const TempFolder folder;
  folder.Run(R"(mkdir -p pkg/node_modules/x __pycache__ .venv build .git; echo '*.c' >.gitignore
    touch a.c pkg/node_modules/x/i.js __pycache__/a.pyc .venv/cfg build/rules.py .git/junk)");
  Mirror mirror(folder);
  EXPECT_THAT(mirror.Files(), ElementsAre(".gitignore", "a.c", "build/rules.py"));
  EXPECT_FALSE(mirror.tracker().state().in_git);

  folder.Run("rm -r .git; git init -q -b main");
  EXPECT_EQ(mirror.Files(), GitFiles(folder));
  EXPECT_TRUE(mirror.tracker().state().in_git);

  folder.Run("rm -r .git");
  EXPECT_THAT(mirror.Files(), ElementsAre(".gitignore", "a.c", "build/rules.py"));
}

TEST(Ignore, TheOtherIgnoreFilesExcludeTrackedFilesToo) {
  for (const char* name : {".aiignore", ".codeboneignore", ".tandemignore"}) {
    const TempFolder folder;
    folder.Run(
        "git init -q -b main; mkdir -p d/e; touch x d/x d/y d/e/z d/junk; git add x d/x d/e");
    folder.Write(".git/info/exclude", "junk\n.*ignore\n");
    Mirror mirror(folder);
    mirror.Drain();
    folder.Write(JoinPath("d", name), "x\ne/\n!junk\n");
    EXPECT_THAT(mirror.Drain(), ElementsAre("d"));
    EXPECT_THAT(mirror.Files(), ElementsAre("d/y", "x")) << name;
    EXPECT_EQ(mirror.tracker().IsHiddenFromAgents("d/e/z"), name == std::string(".aiignore"));
  }
}

TEST(Ignore, AnAiIgnoreHidesFilesEvenInFoldersThatAreNotCrawled) {
  const TempFolder folder;
  folder.Run(R"(git init -q -b main; mkdir -p out/deep keys; echo out >.gitignore
    printf '*.pem\n!public.pem\nkeys/\n' >.aiignore; echo token >out/deep/.aiignore
    echo '!*.pem' >.tandemignore)");
  Mirror mirror(folder);
  for (int drains = 0; drains < 2; ++drains, mirror.Drain()) {
    for (const char* path :
         {"a.pem", "out/a.pem", "out/deep/token", "keys", "keys/new/public.pem"}) {
      EXPECT_TRUE(mirror.tracker().IsHiddenFromAgents(path)) << path;
    }
    for (const char* path : {"", "public.pem", "out/token", "out/keys"}) {
      EXPECT_FALSE(mirror.tracker().IsHiddenFromAgents(path)) << path;
    }
  }
}

TEST(Ignore, ALinkedAiIgnoreIsFollowedButALinkedGitIgnoreIsNot) {
  const TempFolder folder;
  folder.Run(R"(git init -q -b main; touch a b c; echo a >~/one; echo b >~/two
    ln -s ~/one .gitignore; ln -s ~/two .aiignore)");
  Mirror mirror(folder);
  EXPECT_THAT(mirror.Files(), ElementsAre(".aiignore", ".gitignore", "a", "c"));
  folder.Run("echo c >~/two");
  EXPECT_THAT(mirror.Files(), ElementsAre(".aiignore", ".gitignore", "a", "b"));
}

TEST(Ignore, SaysWhetherAFileThatIsYetToBeWouldBelong) {
  const TempFolder folder;
  folder.Run(R"(git init -q -b main; git init -q -b main nested; mkdir out; touch out/tracked
    git add out; rm -r out; printf 'out/\n*.o\n' >.gitignore)");
  Mirror mirror(folder);
  mirror.Drain();
  for (const char* path : {"a.c", "new/deep/a.c", "out/tracked"}) {
    EXPECT_TRUE(mirror.tracker().WouldInclude(path)) << path;
  }
  for (const char* path : {"", "a.o", "new/a.o", "new/out/a.c", ".git/config", "nested/a.c"}) {
    EXPECT_FALSE(mirror.tracker().WouldInclude(path)) << path;
  }
}

TEST(Ignore, FilesAsPeopleSaveThemWorkLikeCleanOnes) {
  const TempFolder folder;
  folder.Run("git init -q -b main; touch a.log café kept");
  for (const Encoding encoding : {Encoding{Charset::kUtf8, true}, Encoding{Charset::kUtf16Le, true},
                                  Encoding{Charset::kUtf16Be, true}, Encoding{Charset::kUtf16Le}}) {
    folder.Write(".gitignore", *Encode("*.log\r\ncafé  \r\n.gitignore", encoding));
    EXPECT_THAT(Mirror(folder).Files(), ElementsAre("kept")) << NameOf(encoding.charset);
  }
}

TEST(Ignore, PatternsInALegacyEncodingMatchNamesInIt) {
  const TempFolder folder;
  folder.Run("git init -q -b main");
  folder.Write("caf\xe9", "");
  folder.Write("th\xe9", "");
  folder.Write(".gitignore", "caf\xe9\n");
  EXPECT_THAT(Mirror(folder).Files(), ElementsAre(".gitignore", "th\xe9"));
}

TEST(Ignore, CaseIsIgnoredIfGitSaysSo) {
  const TempFolder folder;
  folder.Run(R"(git init -q -b main; mkdir Out; touch a.LOG Out/Kept Out/junk Zed.log
    printf '*.log\nou[s-u]/\n.gitignore' >.gitignore; git add -f Out/Kept)");
  Mirror mirror(folder);
  EXPECT_THAT(mirror.Files(), ElementsAre("Out/Kept", "Out/junk", "a.LOG"));
  folder.Run("git config core.ignoreCase true");
  EXPECT_THAT(mirror.Files(), ElementsAre("Out/Kept"));
  folder.Run("git add -f Zed.log a.LOG");
  EXPECT_EQ(mirror.Files(), GitFiles(folder));
}

TEST(Ignore, FollowsGitsSettingsAsTheyChange) {
  const TempFolder folder;
  folder.Run(R"(git init -q -b main; touch a b c d e f g h
    for name in b c d e f g h; do echo $name >~/"list $name"; done)");
  Mirror mirror(folder);
  Paths before = mirror.Files();
  for (
      const char* script : {
          "mkdir -p ~/.config/git; echo a >~/.config/git/ignore",
          "git config --file ~/.config/git/config core.excludesFile '~/list b'",
          R"(mkdir ~/dots; printf '[CORE] ; note\r\n ExcludesFile = ~/li"st "\\\nc # note\n' >~/dots/rc
              ln -s dots/rc ~/.gitconfig)",
          R"(printf '[include]\npath = more\n' >>~/dots/rc
              git config --file ~/more core.excludesFile '~/list d')",
          R"(git config --file ~/work core.excludesFile "$HOME/list e"
              git config --file ~/never core.excludesFile '~/list h'
              git config --file ~/topic core.excludesFile '../home/list f'
              git config --global includeIf.gitdir/i:WORK/.path work
              git config --global 'includeIf.gitdir:~/.path' never
              git config --global includeIf.onbranch:topic/.path topic)",
          "git checkout -qb topic/x",
          R"(git config extensions.worktreeConfig true
              git config --worktree core.excludesFile '~/list g')",
          "echo a >>~/'list g'",
          "rm -r .git/info; mkdir .git/info; echo '!a' >.git/info/exclude",
          "git config --worktree core.excludesFile ''",
      }) {
    folder.Run(script);
    const Paths after = mirror.Files();
    EXPECT_EQ(after, GitFiles(folder)) << script;
    EXPECT_NE(after, before) << script;
    before = after;
  }
  EXPECT_THAT(mirror.tracker().state().problems, IsEmpty());
}

TEST(Ignore, BrokenSettingsAreReportedAndTheRestStillApplies) {
  const TempFolder folder;
  folder.Run(
      R"(git init -q -b main; touch a b; echo a >.git/info/exclude; mkfifo ~/fifo .tandemignore
    printf '[include]\npath = fifo\npath = .gitconfig\npath = .gitconfig\n[core\n' >~/.gitconfig)");
  Mirror mirror(folder);
  EXPECT_THAT(mirror.Files(), ElementsAre("b"));
  EXPECT_THAT(mirror.tracker().state().problems,
              ElementsAre(HasSubstr("includes too many files"), HasSubstr("syntax error")));
  folder.Run("rm ~/.gitconfig");
  mirror.Drain();
  EXPECT_THAT(mirror.tracker().state().problems, IsEmpty());
}

}  // namespace
}  // namespace tandem
