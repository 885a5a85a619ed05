// What Drain() reports after each kind of change, and when watching fails.
#include <absl/cleanup/cleanup.h>
#include <fcntl.h>
#include <gmock/gmock.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <fstream>
#include <mutex>
#include <set>

#include "tests/index/files/mirror.h"
#include "tests/support/status_matchers.h"

namespace tandem {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// The system's watcher, with a quota on folders and a queue that can be made to overflow.
class FaultyWatcher : public Watcher {
 public:
  StatusOr<WatchId> Add(const std::string& path, Interest interest) override {
    const std::lock_guard lock(mutex_);
    ASSIGN_OR_RETURN(const WatchId watch, real_->Add(path, interest));
    if (interest != Interest::kFolder || folders.contains(watch)) return watch;
    if (folders.size() >= quota) {
      real_->Remove(watch);
      return Error(ErrorCode::kUnavailable, "out of watches");
    }
    folders.insert(watch);
    return watch;
  }

  void Remove(WatchId watch) override {
    folders.erase(watch);
    real_->Remove(watch);
  }

  WatchEvents Read() override {
    WatchEvents events = real_->Read();
    return std::exchange(overflow, false) ? WatchEvents{.overflowed = true} : events;
  }

  int descriptor() const override { return real_->descriptor(); }

  size_t quota = SIZE_MAX;
  bool overflow = false;
  std::set<WatchId> folders;

 private:
  std::mutex mutex_;
  std::unique_ptr<Watcher> real_ = *OpenSystemWatcher();
};

class Watch : public testing::Test {
 protected:
  Watch() {
    folder_.Run("mkdir -p a/b c; touch top a/x a/b/y c/z");
    EXPECT_THAT(mirror_.Drain(), ElementsAre(""));
  }

  TrackerOptions Options() const {
    TrackerOptions options = OptionsFor(folder_);
    options.watcher = watcher_;
    return options;
  }

  // Returns the scopes that were listed.
  Paths ExpectFreshAfter(std::string_view script) {
    folder_.Run(script);
    Paths scopes = mirror_.Drain();
    EXPECT_EQ(mirror_.Stamps(), Mirror(folder_).Stamps()) << script;
    return scopes;
  }

  TrackerState state() { return mirror_.tracker().state(); }

  const TempFolder folder_;
  const std::shared_ptr<FaultyWatcher> watcher_ = std::make_shared<FaultyWatcher>();
  Mirror mirror_{folder_.root(), Options()};
};

TEST_F(Watch, AFilesOwnEventListsThatFileAlone) {
  EXPECT_THAT(mirror_.Drain(), IsEmpty());
  EXPECT_THAT(ExpectFreshAfter("echo more >>a/x"), ElementsAre("a/x"));
  EXPECT_THAT(ExpectFreshAfter("chmod +x top; rm c/z"), ElementsAre("c/z", "top"));
  EXPECT_THAT(ExpectFreshAfter("mv a/x c/x"), ElementsAre("a/x", "c/x"));
}

TEST_F(Watch, TheDescriptorAnnouncesNews) {
  folder_.Write("top", "new");
  pollfd ready{.fd = mirror_.tracker().descriptor(), .events = POLLIN};
  EXPECT_EQ(poll(&ready, 1, 0), 1);
}

TEST_F(Watch, SeesEachWriteToAFileThatStaysOpen) {
  const Descriptor file(open(folder_.PathOf("a/x").c_str(), O_WRONLY | O_CLOEXEC));
  for (uint64_t size = 1; size <= 300; ++size) {
    ASSERT_OK(WriteAll(file.get(), "x", "a/x"));
    ASSERT_EQ(mirror_.SizeOf("a/x"), size);
  }
}

TEST_F(Watch, FindsFilesMadeBeforeTheirFolderWasWatched) {
  EXPECT_THAT(ExpectFreshAfter("mkdir -p n/e/w; touch n/e/w/1"), ElementsAre("n"));
  EXPECT_THAT(ExpectFreshAfter("touch n/e/w/2"), ElementsAre("n/e/w/2"));
}

TEST_F(Watch, FollowsMovedFolders) {
  ExpectFreshAfter("mv a c/moved; touch c/moved/b/early");
  EXPECT_THAT(ExpectFreshAfter("touch c/moved/b/late"), ElementsAre("c/moved/b/late"));
  ExpectFreshAfter("mv c/moved a; mv c t; mv a c; mv t a");
  EXPECT_THAT(ExpectFreshAfter("touch a/1 c/b/2"), ElementsAre("a/1", "c/b/2"));
  ExpectFreshAfter("mv c ~/away");
  EXPECT_THAT(ExpectFreshAfter("touch ~/away/b/3"), IsEmpty());
  EXPECT_EQ(watcher_->folders.size(), 2);
}

TEST_F(Watch, FollowsFoldersThatAreReplaced) {
  ExpectFreshAfter("rm -r a; mkdir -p a/b");
  EXPECT_THAT(ExpectFreshAfter("touch a/b/again"), ElementsAre("a/b/again"));
  ExpectFreshAfter("rm -r a top; touch a; mkdir top; touch top/in");
  ExpectFreshAfter("rm -r top; ln -s c top");
  mirror_.tracker().Suspect("top/z");
  EXPECT_THAT(mirror_.Files(), ElementsAre("a", "c/z", "top"));
}

TEST_F(Watch, ListsLinksWithoutFollowingThemAndSkipsFifos) {
  folder_.Run("ln -s .. a/up; ln -s .. c/up; ln -s loop loop; mkfifo fifo");
  const Paths files = {"a/b/y", "a/up", "a/x", "c/up", "c/z", "loop", "top"};
  EXPECT_EQ(mirror_.Files(), files);
  EXPECT_EQ(Mirror(folder_).Files(), files);
  EXPECT_THAT(mirror_.Stamps()["a/up"], testing::StartsWith("link"));
}

TEST_F(Watch, AWriteThroughAHardLinkListsEveryName) {
  ExpectFreshAfter("ln top a/same; ln top c/same");
  EXPECT_THAT(ExpectFreshAfter("echo 1 >>a/same"), ElementsAre("a/same", "c/same", "top"));
  ExpectFreshAfter("echo 2 >>a/same; rm a/same");
  ExpectFreshAfter("echo 3 >>c/same; rm -r c");
}

// Permissions do not bind root, so what is expected in between depends on who runs the test.
TEST_F(Watch, FollowsChangesOfPermission) {
  const Paths files = mirror_.Files();
  for (const char* script : {"chmod 0 a", "chmod 400 a", "chmod 100 a"}) {
    ExpectFreshAfter(script);
    EXPECT_EQ(state().problems.empty(), mirror_.Files() == files) << script;
    ExpectFreshAfter("chmod 700 a");
    EXPECT_EQ(mirror_.Files(), files);
    EXPECT_THAT(state().problems, IsEmpty());
  }
}

TEST_F(Watch, ListsASuspectThoughNoEventNamedIt) {
  folder_.Run("ln a/x ~/outside; echo more >~/outside");
  for (const char* path : {"a/x", "missing/file", "..", "/a"}) mirror_.tracker().Suspect(path);
  mirror_.tracker().Suspect(std::string(600, 'n'));
  EXPECT_THAT(mirror_.Drain(), ElementsAre("a/x", "missing/file"));
  EXPECT_EQ(mirror_.SizeOf("a/x"), 5);
  EXPECT_THAT(state().problems, IsEmpty());
}

TEST_F(Watch, AnIgnoreFileListsItsFolderOnlyIfItsTextChanged) {
  ExpectFreshAfter("git init -q -b main");
  EXPECT_THAT(ExpectFreshAfter("echo b >a/.gitignore"), ElementsAre("a"));
  EXPECT_THAT(ExpectFreshAfter("echo b >a/.gitignore"), ElementsAre("a/.gitignore"));
  EXPECT_THAT(ExpectFreshAfter("rm a/.gitignore"), ElementsAre("a"));
}

TEST_F(Watch, IgnoredTreesAreNeitherWatchedNorNews) {
  ExpectFreshAfter("git init -q -b main; printf 'deps\\n*.o\\n' >.gitignore");
  EXPECT_THAT(ExpectFreshAfter("mkdir -p $(seq -f deps/%g 500); touch a/x.o deps/1/x"), IsEmpty());
  EXPECT_EQ(watcher_->folders.size(), 4);
  EXPECT_EQ(state().watched_folders, 4);
}

TEST_F(Watch, OutOfWatchesItPollsAndSaysSoUntilSomeComeFree) {
  watcher_->quota = 4;
  ExpectFreshAfter("mkdir -p c/new/deep");
  EXPECT_EQ(state().polling_reason, "out of watches");
  EXPECT_EQ(state().watched_folders, 4);
  EXPECT_THAT(ExpectFreshAfter("touch c/new/deep/file top"), ElementsAre("c/new", "top"));

  watcher_->quota = 6;
  ExpectFreshAfter("touch c/new/deep/second");
  EXPECT_EQ(state().polling_reason, "");
  EXPECT_THAT(ExpectFreshAfter("touch c/new/deep/third"), ElementsAre("c/new/deep/third"));
}

TEST_F(Watch, SweepsAfterLostEvents) {
  watcher_->overflow = true;
  EXPECT_THAT(ExpectFreshAfter("mv a d; touch d/b/new"), ElementsAre(""));
  EXPECT_THAT(ExpectFreshAfter("touch d/b/newer"), ElementsAre("d/b/newer"));
}

TEST_F(Watch, LosesNothingWhenTheKernelsQueueFillsUp) {
  // Two files in turn, since equal events in a row are merged.
  std::ofstream one(folder_.PathOf("top"));
  std::ofstream two(folder_.PathOf("a/x"));
  for (int i = 0; i < 20'000; ++i) (i % 2 == 0 ? one : two) << 'x' << std::flush;
  ExpectFreshAfter("touch c/last");
}

TEST_F(Watch, PollsIfAskedTo) {
  TrackerOptions options = OptionsFor(folder_);
  options.poll = true;
  Mirror polling(folder_.root(), options);
  polling.Drain();
  folder_.Run("git init -q -b main; echo b >.gitignore; echo more >top");
  EXPECT_EQ(polling.Stamps(), mirror_.Stamps());
  EXPECT_LT(polling.tracker().descriptor(), 0);
  EXPECT_EQ(polling.tracker().state().watched_folders, 0);
  EXPECT_THAT(polling.tracker().state().polling_reason, HasSubstr("settings"));
}

TEST_F(Watch, OutlivesItsRoot) {
  Mirror inner(folder_, "a/b");
  for (const char* script : {"rm -r a/b", "mv a/b a/old", "mv a older", "rm -r a"}) {
    inner.Drain();
    // As a shell's working folder would, this keeps the kernel from announcing the deletion.
    const Descriptor held(open(folder_.PathOf("a/b").c_str(), O_RDONLY | O_CLOEXEC));
    folder_.Run(script);
    EXPECT_THAT(inner.Files(), IsEmpty()) << script;
    EXPECT_THAT(inner.tracker().state().problems, ElementsAre(HasSubstr("deleted or moved")));
    folder_.Run("mkdir -p a/b; touch a/b/back");
    EXPECT_THAT(inner.Files(), ElementsAre("back")) << script;
    EXPECT_THAT(inner.tracker().state().problems, IsEmpty());
  }
}

TEST_F(Watch, ATreeDeeperThanAnyPathNeedsFewDescriptors) {
  std::string reachable = "d";
  Descriptor level(open(folder_.path().c_str(), O_RDONLY | O_CLOEXEC));
  for (int depth = 1; depth <= 2100; ++depth) {
    ASSERT_EQ(mkdirat(level.get(), "d", 0700), 0);
    level = Descriptor(openat(level.get(), "d", O_RDONLY | O_CLOEXEC));
    if (depth < 1500) reachable += "/d";
  }
  ASSERT_TRUE(Descriptor(creat(folder_.PathOf(reachable + "/file").c_str(), 0600)).valid());

  rlimit limit{};
  ASSERT_EQ(getrlimit(RLIMIT_NOFILE, &limit), 0);
  const absl::Cleanup restore = [this, limit] {
    setrlimit(RLIMIT_NOFILE, &limit);
    folder_.Run("rm -r d");
  };
  limit.rlim_cur = 64;
  ASSERT_EQ(setrlimit(RLIMIT_NOFILE, &limit), 0);
  EXPECT_THAT(mirror_.Files(), testing::Contains(reachable + "/file"));
  EXPECT_THAT(state().problems, ElementsAre(HasSubstr("too long")));
}

}  // namespace
}  // namespace tandem
