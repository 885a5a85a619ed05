#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <random>

#include "tests/editing/faulty_disk.h"
#include "tests/editing/workspace.h"

namespace tandem::editing {
namespace {

using enum ErrorCode;
using testing::ElementsAre;
using testing::IsEmpty;

// A transaction with every kind of change in it, on a disk that can fail.
struct Scene {
  Scene() {
    work.options.disk = &disk;
    for (const char* name : {"plain", "src/script", "linked", "doomed", "spare/last", "tool"}) {
      work.Write(name, fmt::format("old {}", name));
    }
    std::filesystem::permissions(work.PathOf("src/script"), std::filesystem::perms{0750});
    std::filesystem::permissions(work.PathOf("doomed"), std::filesystem::perms{0600});
    std::filesystem::create_hard_link(work.PathOf("linked"), work.PathOf("twin"));
    changes = {.files = {work.ChangeTo("plain", "new"), work.ChangeTo("src/script", "new"),
                         work.ChangeTo("linked", "new and longer"), work.ChangeTo("doomed", {}),
                         work.ChangeTo("spare/last", {}), work.ChangeTo("made/deep/f", "new")},
               .spare_folders = {"spare"}};
    changes.files.emplace_back(work.ChangeTo("tool", "old tool")).executable = true;
    before = work.Contents();
    EXPECT_OK(work.Reopen());
  }

  Status Restart() {
    disk.Heal();
    return work.Reopen();
  }

  FaultyDisk disk;
  Workspace work;
  ChangeSet changes;
  Listing before;
};

Listing AllNew() {
  Scene scene;
  EXPECT_OK(scene.work.Commit(scene.changes));
  return scene.work.Contents();
}

// The step that records `committed`: a crash there leaves every file written.
int LastStepBeforeSuccess() {
  static const int last = [] {
    Scene scene;
    for (int step = 0;; ++step) {
      scene.disk.FailAt(step);
      if (scene.work.Commit(scene.changes).ok()) return step - 1;
    }
  }();
  return last;
}

void CrashWithAllWritten(Scene& scene) {
  scene.disk.CrashAt(LastStepBeforeSuccess());
  EXPECT_THAT(scene.work.Commit(scene.changes), Fails(kIo, "rolling back failed too"));
}

TEST(Recovery, AFailureAtAnyStepLeavesAllOldAtOnce) {
  Scene scene;
  ASSERT_GT(LastStepBeforeSuccess(), 25);
  for (int step = 0; step <= LastStepBeforeSuccess(); ++step) {
    scene.disk.FailAt(step);
    ASSERT_THAT(scene.work.Commit(scene.changes), Fails(kIo, fmt::format("step {}", step)));
    ASSERT_EQ(scene.work.Contents(), scene.before) << step;
  }
  ASSERT_OK(scene.Restart());
  EXPECT_THAT(scene.work.journal().recovered(), IsEmpty());
  EXPECT_THAT(scene.work.Undo(), Fails(kTransactionNotFound, "nothing to undo"));
  EXPECT_THAT(scene.work.Undo({.transaction = 1}), Fails(kConflict, "was rolled back"));
}

TEST(Recovery, ACrashAtAnyStepLeavesAllOldOrIfAcknowledgedAllNew) {
  const Listing all_new = AllNew();
  for (int step = 0, struck = 1; struck != 0; ++step) {
    Scene scene;
    scene.disk.CrashAt(step);
    const bool acknowledged = scene.work.Commit(scene.changes).ok();
    struck = scene.disk.struck() ? 1 : 0;
    ASSERT_OK(scene.Restart());
    ASSERT_EQ(scene.work.Contents(), acknowledged ? all_new : scene.before) << step;
  }
}

TEST(Recovery, CanItselfFailOrCrashAtAnyStep) {
  for (const auto fault : {&FaultyDisk::FailAt, &FaultyDisk::CrashAt}) {
    Scene scene;
    int step = 0;
    for (bool struck = true; struck; ++step) {
      CrashWithAllWritten(scene);
      (scene.disk.*fault)(step);
      ASSERT_OK(scene.work.Reopen());
      struck = scene.disk.struck();
      ASSERT_OK(scene.Restart());
      ASSERT_EQ(scene.work.Contents(), scene.before) << step;
      ASSERT_EQ(scene.work.journal().History({})->front().state, State::kRolledBack);
    }
    EXPECT_GT(step, 25);
  }
}

TEST(Recovery, LeavesLaterWorkAndSavesWhatItOverwrites) {
  Scene scene;
  CrashWithAllWritten(scene);
  scene.work.Run("echo mine > plain; echo torn > linked; rm made/deep/f; mkdir made/deep/f");
  ASSERT_OK(scene.Restart());
  const Recovery report = scene.work.journal().recovered().at(0);
  EXPECT_OK(report.status);
  EXPECT_THAT(report.left, ElementsAre("plain", "made/deep/f"));
  EXPECT_THAT(report.restored, ElementsAre("src/script", "linked", "doomed", "spare/last", "tool"));
  EXPECT_EQ(scene.work.Run("cat plain twin " + report.rescued.at(0).copy),
            "mine\nold linkedtorn\n");
  EXPECT_THAT(Describe(report), testing::HasSubstr("left alone: plain, made/deep/f"));
}

TEST(Recovery, IsTriedAgainBeforeTheNextEdit) {
  Scene scene;
  CrashWithAllWritten(scene);
  scene.disk.FailAt(0);
  EXPECT_THAT(scene.work.Edit({{"plain", "new", "newer"}}), Fails(kIo, "cannot be edited yet"));
  ASSERT_OK(scene.work.Edit({{"plain", "old", "newer"}}));
  EXPECT_EQ(scene.work.journal().Find(1)->state, State::kRolledBack);
}

TEST(Recovery, AnUnfinishedTransactionIsNeverPruned) {
  Scene scene;
  CrashWithAllWritten(scene);
  scene.work.options.max_bytes = 0;
  scene.work.options.now_ms = [] { return INT64_MAX; };
  scene.disk.FailAt(0);
  ASSERT_OK(scene.work.Reopen());
  EXPECT_EQ(scene.work.journal().Find(1).value().state, State::kPrepared);
  ASSERT_OK(scene.Restart());
  EXPECT_THAT(scene.work.journal().Find(1), Fails(kTransactionNotFound, "pruned"));
}

// Counts up in every file, and writes a byte to `acknowledged` after each commit.
[[noreturn]] void CountForever(Workspace& work, int count, int acknowledged) {
  for (;; ++count) {
    const std::string text = RandomText(20'000, count) + std::to_string(count + 1);
    const ChangeSet changes{{work.ChangeTo("a", text), work.ChangeTo("linked", text),
                             work.ChangeTo("z", text), work.ChangeTo(std::to_string(count), {}),
                             work.ChangeTo(std::to_string(count + 1), "")}};
    if (!work.Commit(changes).ok() || write(acknowledged, "+", 1) != 1) _exit(1);
  }
}

TEST(Recovery, NoAcknowledgedEditIsLostToAKill) {
  Workspace work;
  work.Run("touch 0 a linked z; ln linked twin");
  std::mt19937 random(7);
  int count = 0;
  for (int round = 0; round < 40; ++round) {
    int ends[2];
    ASSERT_EQ(pipe2(ends, O_CLOEXEC), 0);
    const Descriptor acknowledgements(ends[0]);
    const pid_t child = fork();
    ASSERT_GE(child, 0);
    if (child == 0) CountForever(work, count, ends[1]);
    close(ends[1]);

    // After one commit, busy work of a seeded length lets the child get some way into the next.
    char byte = 0;
    count += read(acknowledgements.get(), &byte, 1);
    for (unsigned spins = random() % 8000; spins > 0; --spins) sched_yield();
    kill(child, SIGKILL);
    int outcome = 0;
    waitpid(child, &outcome, 0);
    ASSERT_TRUE(WIFSIGNALED(outcome) && WTERMSIG(outcome) == SIGKILL);
    while (read(acknowledgements.get(), &byte, 1) == 1) ++count;

    ASSERT_OK(work.Reopen());
    // It may have died between a commit and its acknowledgement.
    if (work.Exists(std::to_string(count + 1))) ++count;
    const std::string text = RandomText(20'000, count - 1) + std::to_string(count);
    for (const char* name : {"a", "twin", "z"}) ASSERT_TRUE(work.Read(name) == text) << name;
    ASSERT_TRUE(work.Exists(std::to_string(count)));
    ASSERT_EQ(work.Contents().size(), 5);
    work.Close();
  }
  ASSERT_OK(work.Undo());
  EXPECT_TRUE(work.Exists(std::to_string(count - 1)));
}

}  // namespace
}  // namespace tandem::editing
