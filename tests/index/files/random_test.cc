// Seeded comparisons with git, and of a tracker that followed events with one that starts afresh.
#include <gmock/gmock.h>

#include <random>
#include <thread>

#include "tests/index/files/mirror.h"

namespace tandem {
namespace {

// Writes shell commands over so few names that they often collide. Any of them may fail.
class Scripts {
 public:
  explicit Scripts(int seed) : random_(seed) {}

  std::string Tree() {
    std::string script = "git init -q -b main .\n";
    for (int i = 0; i < 50; ++i) script += Write();
    for (int i = 0; i < 5; ++i) script += EditIgnoreFile();
    for (int i = 0; i < 8; ++i) script += fmt::format("git add -f {}\n", Path());
    return Forgiving(script + "git commit -qm first --allow-empty; git branch other\n");
  }

  std::string Changes() {
    std::string script;
    for (size_t count = 1 + Below(4); count > 0; --count) script += Change();
    return Forgiving(script);
  }

 private:
  static std::string Forgiving(std::string_view script) {
    return fmt::format("set +e; exec >/dev/null 2>&1\n{}true", script);
  }

  size_t Below(size_t limit) { return random_() % limit; }

  std::string OneOf(std::initializer_list<std::string_view> choices) {
    return std::string(choices.begin()[Below(choices.size())]);
  }

  std::string Folder() {
    std::string path = ".";
    for (size_t depth = Below(4); depth > 0; --depth) path += OneOf({"/a", "/b", "/a.c", "/out"});
    return path;
  }

  std::string Path() {
    const std::string folder = Folder();
    return fmt::format("'{}/{}'", folder,
                       OneOf({"a", "b", "out", "a.c", "b.o", "B.O", "ab", "x ", "#x", "!x", "é"}));
  }

  std::string Pattern() {
    std::string pattern = OneOf({"", "", "", "!"});
    pattern += OneOf({"", "", "", "/", "**/"});
    for (size_t parts = 1 + Below(5) / 2; parts > 0; --parts) {
      pattern += OneOf({"a", "b", "out", "*", "**", "*.o", "*.c", "a*", "?", "[ab]", "[!a]*",
                        "x\\ ", "\\#x", "\\!x", "#x", "*b*", "[[:upper:]].?", "é", "[a-c].[co]"});
      if (parts > 1) pattern += '/';
    }
    return pattern + OneOf({"", "", "", "/", "  ", "\r"});
  }

  std::string Write() {
    return fmt::format("p={}; mkdir -p \"${{p%/*}}\"; echo x >>\"$p\"\n", Path());
  }

  std::string EditIgnoreFile() {
    const std::string file = Below(5) == 0 ? OneOf({".git/info/exclude", "~/.config/git/ignore"})
                                           : Folder() + "/.gitignore";
    std::string script = fmt::format("p={}; mkdir -p ${{p%/*}}; printf '%s\\n'", file);
    for (size_t count = 1 + Below(4); count > 0; --count) script += " '" + Pattern() + "'";
    return script + " >$p\n";
  }

  std::string Change() {
    const std::string path = Path();
    const std::string other = Path();
    const std::string folder = Folder() + OneOf({"/a", "/b", "/out"});
    switch (Below(20)) {
      case 0:
      case 1:
        return EditIgnoreFile();
      case 2:
        return fmt::format("mv -T {} {}\n", path, other);
      case 3:
      case 4:
        return fmt::format("mv -T {} {}\n", folder, path);
      case 5:
        return fmt::format("rm -rf {}\n", path);
      case 6:
        return fmt::format("rm -rf {0}; mkdir -p {0}/b; touch {0}/b/ab\n", folder);
      case 7:
        return fmt::format("rm -rf {0}; ln -s nowhere {0}\n", path);
      case 8:
        return fmt::format("git add -f {}; git add -f {}\n", path, folder);
      case 9:
        return fmt::format("git rm -rf --cached {}\n", folder);
      case 10:
        return fmt::format("git add -A; git commit -m next; git checkout -f {}\n",
                           OneOf({"main", "other"}));
      case 11:
        return fmt::format("chmod +x {}; rm {}/.gitignore\n", path, Folder());
      case 12:
        return fmt::format("cp -rT {} {}\n", folder, path);
      case 13:
        return OneOf({"git stash -u\n", "git stash pop\n", "git reset\n", "git clean -fd\n"});
      default:
        return Write();
    }
  }

  std::mt19937 random_;
};

class Seeded : public testing::TestWithParam<int> {};

TEST_P(Seeded, ACrawlFindsWhatGitLists) {
  for (int round = 0; round < 3; ++round) {
    const TempFolder folder;
    const std::string script = Scripts(1000 * GetParam() + round).Tree();
    folder.Run(script);
    ASSERT_EQ(Mirror(folder).Files(), GitFiles(folder)) << script;
  }
}

TEST_P(Seeded, EveryChangeShowsInTheVeryNextDrain) {
  const TempFolder folder;
  Scripts scripts(GetParam());
  std::string history = scripts.Tree();
  folder.Run(history);
  Mirror mirror(folder);
  mirror.Drain();
  for (int step = 0; step < 25; ++step) {
    const std::string script = scripts.Changes();
    history += "\n" + script;
    folder.Run(script);
    Mirror fresh(folder);
    ASSERT_EQ(mirror.Stamps(), fresh.Stamps()) << history;
    ASSERT_EQ(mirror.tracker().state().watched_folders, fresh.tracker().state().watched_folders)
        << history;
    ASSERT_EQ(mirror.Files(), GitFiles(folder)) << history;
  }
}

TEST_P(Seeded, ChangesMadeDuringADrainShowInTheNext) {
  const TempFolder folder;
  Scripts scripts(100 + GetParam());
  Mirror mirror(folder);
  for (int step = 0; step < 5; ++step) {
    std::string script = step == 0 ? scripts.Tree() : "";
    for (int i = 0; i < 8; ++i) script += "\n" + scripts.Changes();
    std::jthread draining([&](const std::stop_token& stop) {
      while (!stop.stop_requested()) mirror.Drain();
    });
    folder.Run(script);
    draining.request_stop();
    draining.join();
    ASSERT_EQ(mirror.Stamps(), Mirror(folder).Stamps()) << script;
  }
}

INSTANTIATE_TEST_SUITE_P(Files, Seeded, testing::Range(1, 5));

}  // namespace
}  // namespace tandem
