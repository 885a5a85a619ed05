#include <sys/resource.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <csignal>

#include "editing/diff.h"
#include "editing/journal/disk.h"
#include "editing/patch.h"
#include "tests/editing/workspace.h"

namespace tandem::editing {
namespace {

using enum ErrorCode;

TEST(Commit, KeepsModesAndOwnersThroughEditAndUndo) {
  Workspace work;
  // Only root can give a file away; for anyone else the owner to keep is their own.
  work.Run(
      "echo a | tee script > secret; chown 12:34 script 2>/dev/null || true\n"
      "chmod 4755 script; chmod 600 secret");
  const std::string list = "stat -c '%n %a %u %g' script secret; ls -A";
  const std::string before = work.Run(list);
  ASSERT_OK(work.Edit({{"script", "a", "b"}, {"secret", "a", "b"}}));
  EXPECT_EQ(work.Run(list), before);
  ASSERT_OK(work.Undo());
  EXPECT_EQ(work.Run(list), before);
}

TEST(Commit, KeepsWhatExtendedAttributesTheFileSystemDoes) {
  Workspace work;
  work.Write("f", "a");
  const std::string path = work.PathOf("f");
  const bool supported = setxattr(path.c_str(), "user.note", "kept", 4, 0) == 0;
  ASSERT_OK(work.Edit({{"f", "a", "b"}}));
  char value[8] = {};
  getxattr(path.c_str(), "user.note", value, sizeof value);
  EXPECT_STREQ(value, supported ? "kept" : "");
}

TEST(Commit, CreatesFilesAndFoldersAsAnyProgramWould) {
  Workspace work;
  work.Write("other/f", "x");
  const std::string long_name(255, 'n');
  ASSERT_OK(work.Edit({{"a/b/f", "", "x"}, {"a/" + long_name, "", "x"}}));
  Listing contents = work.Contents();
  EXPECT_EQ(contents["a/b"], contents["other"]);
  EXPECT_EQ(contents["a/b/f"], contents["other/f"]);
  EXPECT_EQ(work.Read("a/" + long_name), "x");
}

TEST(Commit, KeepsSymbolicAndHardLinks) {
  Workspace work;
  work.Run("echo long text > real; ln -s real soft; ln real hard");
  ASSERT_OK(work.Edit({{work.root().Resolve("soft").value(), "long ", ""}}));
  ASSERT_OK(work.Edit({{"hard", "text", "longer text"}}));
  EXPECT_EQ(work.Run("readlink soft; stat -c %h real; cat real hard"),
            "real\n2\nlonger text\nlonger text\n");
  EXPECT_THAT(work.Edit({{"hard", "longer", "x"}, {"real", "text", "y"}}),
              Fails(kConflict, "hard links to one file"));
}

TEST(Commit, RefusesWithoutATraceAndSoDoesADryRun) {
  Workspace work;
  work.Run("echo a | tee good > locked; chmod 444 locked; mkdir .git folder; mkfifo pipe");
  const Listing before = work.Identities();
  const auto expect_refusal = [&](const FileChange& bad, ErrorCode code, const std::string& why) {
    const ChangeSet changes{{work.ChangeTo("good", "b"), work.ChangeTo("new/f", "b"), bad}};
    EXPECT_THAT(work.journal().CheckWritable(changes), Fails(code, why));
    EXPECT_THAT(work.Commit(changes), Fails(code, why));
    EXPECT_EQ(work.Identities(), before);
  };
  expect_refusal(work.ChangeTo("locked", "b"), kPermissionDenied, "locked is read-only");
  expect_refusal(work.ChangeTo("locked", {}), kPermissionDenied, "locked is read-only");
  expect_refusal({".git/hooks/x", {}, "b"}, kPermissionDenied, "inside .git");
  expect_refusal({"folder", {}, "b"}, kInvalidInput, "is a folder");
  expect_refusal({"pipe", {}, "b"}, kUnsupportedFormat, "FIFO");
  expect_refusal({"good/f", {}, "b"}, kInvalidInput, "good is not a folder");
  expect_refusal({"new", {}, "b"}, kInvalidInput, "both a file and a folder");
  EXPECT_THAT(*work.journal().History({}), testing::IsEmpty());
}

TEST(Commit, NamesTheSectionsOfAFileThatFails) {
  struct FullDisk : Disk {
    Status Create(const std::string& path, const NewFile& file) override {
      return file.bytes == "large" ? ErrnoError(ENOSPC, "write", path) : Disk::Create(path, file);
    }
  } disk;
  Workspace work;
  work.options.disk = &disk;
  work.Run("echo a b | tee good > locked; chmod 444 locked");
  EXPECT_THAT(work.Edit({{"locked", "a", "x"}, {"good", "a", "x"}, {"locked", "b", "y"}}),
              Fails(kPermissionDenied, "sections 1, 3: locked is read-only"));
  EXPECT_THAT(work.Edit({{"good", "a", "x"}, {"new", "", "large"}}),
              Fails(kIo, "section 2: new: "));
}

TEST(Commit, NamesTheSectionOfTheLargestFileIfTheJournalIsFull) {
  struct FullJournal : Disk {
    Status WriteJournal(const std::function<Status()>& write) override {
      return room-- == 0 ? ErrnoError(ENOSPC, "write", "journal") : Disk::WriteJournal(write);
    }
    int room = -1;
  } disk;
  Workspace work;
  work.options.disk = &disk;
  work.Run("echo a > small");
  ASSERT_OK(work.Reopen());
  const Listing before = work.Contents();
  for (const int room : {0, 1}) {
    disk.room = room;
    EXPECT_THAT(work.Edit({{"small", "a", "x"}, {"new", "", "rather large"}}),
                Fails(kIo, "section 2 (new, the largest file): cannot write the journal"));
    EXPECT_EQ(work.Contents(), before);
  }
}

TEST(Commit, SetsAndUndoesTheModesOfAPatch) {
  Workspace work;
  work.Run("echo a | tee on off moved > linked; chmod 640 on moved; chmod 744 off; ln linked twin");
  const Listing before = work.Contents();
  const auto patch = [&](std::string_view text) { return work.Edit(ParsePatch(text, "").value()); };
  const uint64_t number =
      patch(
          "diff --git a/on b/on\nold mode 100644\nnew mode 100755\n"
          "diff --git a/off b/off\nold mode 100755\nnew mode 100644\n@@\n-a\n+b\n"
          "diff --git a/moved b/to\nold mode 100644\nnew mode 100755\nrename from moved\nrename to "
          "to\n"
          "diff --git a/new b/new\nnew file mode 100755\n@@\n+echo ran\n")
          .value();
  EXPECT_EQ(work.Run("stat -c %a on off to; ./new"), "750\n644\n750\nran\n");
  EXPECT_THAT(UnifiedDiff(work.journal().FilesOf(number).value()).value(),
              testing::HasSubstr("b/on\nold mode 100644\nnew mode 100755\n"));
  const Listing after = work.Contents();
  ASSERT_OK(work.Reopen());
  ASSERT_OK(work.Undo());
  EXPECT_EQ(work.Contents(), before);
  ASSERT_OK(work.Redo());
  EXPECT_EQ(work.Contents(), after);
  EXPECT_THAT(patch("diff --git a/twin b/twin\nnew mode 100755\n"),
              Fails(kUnsupportedFormat, "run chmod"));
  EXPECT_THAT(patch("diff --git a/no b/no\nnew mode 100755\n"),
              Fails(kPathNotFound, "no such file"));
}

TEST(Commit, CallsAPlanStaleIfAFileHasMoved) {
  for (const char* script : {"echo b > f", "rm f", "touch g"}) {
    Workspace work;
    work.Write("f", "a\n");
    const ChangeSet changes{{work.ChangeTo("f", "x"), work.ChangeTo("g", "x")}};
    work.Run(script);
    const Listing before = work.Identities();
    EXPECT_THAT(work.Commit(changes), Fails(kUnavailable, "has changed on disk"));
    EXPECT_EQ(work.Identities(), before);
  }
}

TEST(Commit, DoesNotOverwriteASaveMadeWhileItSyncs) {
  struct SavingDisk : Disk {
    Status Create(const std::string& path, const NewFile& file) override {
      save();
      return Disk::Create(path, file);
    }
    std::function<void()> save;
  };
  for (const std::string saved : {"g", "linked"}) {
    SavingDisk disk;
    Workspace work;
    work.options.disk = &disk;
    work.Run("echo a | tee f g > linked; ln linked twin");
    disk.save = [&] { work.Write(saved, "saved"); };
    EXPECT_THAT(work.Edit({{"f", "a", "b"}, {"g", "a", "b"}, {"linked", "a", "b"}}),
                Fails(kUnavailable, saved + " has changed on disk"));
    EXPECT_EQ(work.Read(saved), "saved");
    EXPECT_EQ(work.Run("cat f; ls -A"), "a\nf\ng\nlinked\ntwin\n");
  }
}

TEST(Commit, RecordsNothingForAnEditThatChangesNothing) {
  Workspace work;
  work.Write("f", "a");
  EXPECT_EQ(work.Edit({{"f", "a", "a"}}).value(), 0);
  EXPECT_THAT(*work.journal().History({}), testing::IsEmpty());
}

TEST(Commit, TakesAbsolutePathsWithoutARoot) {
  Workspace work;
  work.options.root = "";
  ASSERT_OK(work.Edit({{work.PathOf("config/app.json"), "", "{}"}}));
  EXPECT_EQ(work.Read("config/app.json"), "{}");
  ASSERT_OK(work.Undo());
  EXPECT_FALSE(work.Exists("config"));
}

class FileSizeLimit {
 public:
  explicit FileSizeLimit(rlim_t bytes) : handler_(std::signal(SIGXFSZ, SIG_IGN)) {
    getrlimit(RLIMIT_FSIZE, &old_);
    const rlimit limit{bytes, old_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &limit);
  }
  ~FileSizeLimit() {
    setrlimit(RLIMIT_FSIZE, &old_);
    std::signal(SIGXFSZ, handler_);
  }

 private:
  sighandler_t handler_;
  rlimit old_{};
};

TEST(Commit, SurvivesAFileSizeLimit) {
  // Repeated text takes little room in the journal, so there it is the file that meets the limit.
  for (const std::string& text : {std::string(1 << 20, 'x'), RandomText(1 << 20, 1)}) {
    for (const char* path : {"plain", "linked"}) {
      Workspace work;
      work.Run("echo a | tee plain > linked; ln linked twin");
      const Listing before = work.Contents();
      const std::vector<Section> sections = {{"new/f", "", "x"}, {path, "a", text}};
      ASSERT_OK(work.Reopen());
      {
        const FileSizeLimit limit(512 << 10);
        EXPECT_THAT(work.Edit(sections), Fails(kIo, "nothing was changed"));
        EXPECT_EQ(work.Contents(), before);
      }
      ASSERT_OK(work.Edit(sections));
      ASSERT_OK(work.Reopen());
      ASSERT_OK(work.Undo());
      EXPECT_EQ(work.Contents(), before);
    }
  }
}

}  // namespace
}  // namespace tandem::editing
