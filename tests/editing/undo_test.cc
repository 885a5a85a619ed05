#include "editing/undo.h"

#include "editing/merge.h"
#include "tests/editing/workspace.h"

namespace tandem::editing {
namespace {

using enum ErrorCode;

TEST(Undo, StepsBackAndForwardAsInAnEditor) {
  Workspace work;
  work.Write("f", "0");
  ASSERT_OK(work.Edit({{"f", "0", "1"}}));
  ASSERT_OK(work.Edit({{"f", "1", "2"}}));
  ASSERT_OK(work.Edit({{"f", "2", "3"}}));
  std::string seen;
  for (const char key : std::string_view("uuruurrr")) {
    ASSERT_OK(work.Undo({.redo = key == 'r'}));
    seen += work.Read("f");
  }
  EXPECT_EQ(seen, "21210123");
  EXPECT_THAT(work.Redo(), Fails(kTransactionNotFound, "nothing to redo"));
}

TEST(Undo, ANewEditLeavesNothingToRedoButByNumber) {
  Workspace work;
  ASSERT_OK(work.Edit({{"f", "", "one"}}));
  ASSERT_OK(work.Undo());
  ASSERT_OK(work.Edit({{"g", "", "two"}}));
  EXPECT_THAT(work.Redo(), Fails(kTransactionNotFound, "nothing to redo"));
  ASSERT_OK(work.Undo({.transaction = 1, .redo = true}));
  EXPECT_EQ(work.Read("f"), "one");
}

TEST(Undo, KeepsToAClientsOwnTransactionsAfterARestart) {
  Workspace work;
  work.Write("f", "a\nb\n");
  ASSERT_OK(work.Edit({{"f", "a", "A"}}, "first"));
  ASSERT_OK(work.Edit({{"f", "b", "B"}}, "second"));
  ASSERT_OK(work.Reopen());
  ASSERT_OK(work.Undo({.client = "first"}));
  EXPECT_EQ(work.Read("f"), "a\nB\n");
  EXPECT_THAT(work.Undo({.client = "first"}), Fails(kTransactionNotFound, "this client has"));
  EXPECT_THAT(work.Undo({.redo = true, .client = "second"}), Fails(kTransactionNotFound, "redo"));
  ASSERT_OK(work.Undo());
  EXPECT_EQ(work.Read("f"), "a\nb\n");
}

TEST(Undo, FollowsANumberThroughItsUndosAndRedos) {
  Workspace work;
  work.Write("f", "old");
  ASSERT_OK(work.Edit({{"f", "old", "new"}}));
  EXPECT_THAT(work.Undo({.transaction = 1, .redo = true}), Fails(kConflict, "1 is in effect"));
  ASSERT_OK(work.Undo({.transaction = 1}));
  EXPECT_THAT(work.Undo({.transaction = 1}), Fails(kConflict, "already undone, by transaction 2"));
  ASSERT_OK(work.Undo({.transaction = 2}));
  EXPECT_EQ(work.Read("f"), "new");
  EXPECT_EQ(work.journal().Find(3)->lineage.kind, Kind::kRedo);
  ASSERT_OK(work.Undo({.transaction = 1}));
  EXPECT_EQ(work.Read("f"), "old");
  EXPECT_EQ(work.journal().Find(4)->lineage.edit, 1);
  EXPECT_THAT(work.Undo({.transaction = 9}), Fails(kTransactionNotFound, "9 does not exist"));
}

TEST(Undo, PlannedTwiceIsCommittedOnce) {
  Workspace work;
  ASSERT_OK(work.Edit({{"f", "", "text"}}));
  const ChangeSet undo = PlanUndo(work.journal(), {}, work.reader()).value();
  ASSERT_OK(work.Commit(undo));
  work.Write("f", "text");
  EXPECT_THAT(work.Commit(undo), Fails(kUnavailable, "transaction 1 has been undone"));
}

TEST(Undo, SparesWhatAPersonChangedSince) {
  Workspace work;
  work.Write("f", "a\nb\nc\n");
  ASSERT_OK(work.Edit({{"f", "b", "agent"}}));
  work.Write("f", "top\na\nagent\nperson\n");
  work.Run("chmod 700 f");
  ASSERT_OK(work.Undo());
  EXPECT_EQ(work.Contents()["f"], "100700 x1 top\na\nb\nperson\n");
  ASSERT_OK(work.Redo());
  EXPECT_EQ(work.Read("f"), "top\na\nagent\nperson\n");
}

TEST(Undo, RefusesAsAWholeWhereLaterWorkWouldBeLost) {
  for (const auto& [script, cause] : std::map<std::string, std::string>{
           {"printf 'a\\nperson\\n' > edited", "in edited: line 2 has changed since"},
           {"rm edited", "deleted since"},
           {"printf '\\0' > edited", "binary"},
           {"echo more >> created", "changed since it was created"},
           {"echo other > deleted", "taken its place"}}) {
    Workspace work;
    work.Write("edited", "a\nb\n");
    work.Write("deleted", "gone\n");
    ASSERT_OK(work.Commit({{work.ChangeTo("created", "new\n"), work.ChangeTo("deleted", {}),
                            work.ChangeTo("edited", "a\nB\n")}}));
    work.Run(script);
    const Listing before = work.Identities();
    EXPECT_THAT(work.Undo(), Fails(kConflict, cause));
    EXPECT_EQ(work.Identities(), before);
  }
}

TEST(Undo, StepsPastAnEditThatWasRevertedByHand) {
  Workspace work;
  work.Write("f", "0");
  ASSERT_OK(work.Edit({{"f", "0", "1"}}));
  ASSERT_OK(work.Edit({{"f", "1", "2"}}));
  work.Write("f", "1");
  ASSERT_OK(work.Undo());
  EXPECT_EQ(work.Read("f"), "1");
  ASSERT_OK(work.Undo());
  EXPECT_EQ(work.Read("f"), "0");
}

TEST(Undo, RedoMakesTheWholeEditThoughTheUndoFoundSomeOfItGone) {
  for (const std::string script :
       {"printf 'a\\n-\\nB\\n' > f", "printf 'a\\n-\\nb\\n' > f", "rm new", "mv to from",
        "printf 'a\\n-\\nb\\n' > f; rm new; mv to from"}) {
    SCOPED_TRACE(script);
    Workspace work;
    work.Write("f", "a\n-\nb\n");
    work.Write("from", "moved\n");
    const Listing before = work.Contents();
    ASSERT_OK(work.Edit({{"f", "a", "A"},
                         {"f", "b", "B"},
                         {"new", "", "made\n"},
                         {.path = "from", .move_to = "to"}}));
    const Listing after = work.Contents();
    work.Run(script);
    ASSERT_OK(work.Undo());
    EXPECT_EQ(work.Contents(), before);
    ASSERT_OK(work.Redo());
    EXPECT_EQ(work.Contents(), after);
  }
}

TEST(Undo, RevertsAnEditThatItsRedoFoundInPlace) {
  Workspace work;
  work.Write("f", "old");
  ASSERT_OK(work.Edit({{"f", "old", "new"}}));
  ASSERT_OK(work.Undo());
  work.Write("f", "new");
  ASSERT_OK(work.Redo());
  ASSERT_OK(work.Undo());
  EXPECT_EQ(work.Read("f"), "old");
}

TEST(Undo, BringsBackADeletedFileWithItsMode) {
  Workspace work;
  work.Run("printf 'a\\0b' > tool; chmod 750 tool; : > empty");
  const Listing before = work.Contents();
  ASSERT_OK(work.Commit({{work.ChangeTo("tool", {}), work.ChangeTo("empty", {})}}));
  EXPECT_THAT(work.Contents(), testing::IsEmpty());
  ASSERT_OK(work.Undo());
  EXPECT_EQ(work.Contents(), before);
}

TEST(Undo, RemovesOnlyTheFoldersItMadeAndOnlyIfEmpty) {
  Workspace work;
  work.Run("mkdir old");
  ASSERT_OK(work.Edit({{"old/a/b/f", "", "x"}, {"used/f", "", "x"}}));
  work.Write("used/mine", "");
  ASSERT_OK(work.Undo());
  EXPECT_EQ(work.Run("find * | sort"), "old\nused\nused/mine\n");
  ASSERT_OK(work.Redo());
  ASSERT_OK(work.Undo());
  EXPECT_EQ(work.Run("find * | sort"), "old\nused\nused/mine\n");
}

TEST(Undo, NeverFollowsALinkThatHasAppearedSince) {
  Workspace work;
  work.Write("src/f", "old");
  ASSERT_OK(work.Edit({{"src/f", "old", "new"}}));
  work.Run("mv src \"$HOME/outside\"; ln -s \"$HOME/outside\" src");
  EXPECT_THAT(work.Undo(), Fails(kConflict, "symbolic link"));
  EXPECT_EQ(work.Read("src/f"), "new");
}

std::string Merged(std::string_view base, std::string_view wanted, std::string_view current) {
  const StatusOr<std::string> merged = Merge(base, wanted, current);
  return merged.ok() ? *merged : std::string(MessageOf(merged.status()));
}

TEST(Merge, TakesChangesOnNeighbouringLines) {
  EXPECT_EQ(Merged("a\nb\nc\n", "a\nB\nc\n", "A\nb\nC\n"), "A\nB\nC\n");
  EXPECT_EQ(Merged("a\nours\n", "a\n", "a\nours\ntheirs\n"), "a\ntheirs\n");
  EXPECT_EQ(Merged("a\nb\nc\n", "A\nb\nC\n", "A\nnew\nb\nc\n"), "lines 1-2 have changed since");
  EXPECT_EQ(Merged("a\nb\nc\n", "A\nb\nC\n", "A\nb\nnew\nc\n"), "A\nb\nnew\nC\n");
}

TEST(Merge, RefusesWhereTheOrderWouldBeAGuess) {
  EXPECT_EQ(Merged("a\nc\n", "a\nb\nc\n", "a\nx\nc\n"), "line 2 has changed since");
  EXPECT_EQ(Merged("a\nc\n", "a\nb\nc\n", "a\nb\nC\n"), "lines 2-3 have changed since");
  EXPECT_EQ(Merged("a\nb\n", "a\nb", "a\nb\nc\n"), "line 3 has changed since");
}

TEST(Merge, NeverTakesACopyOfTheEditForTheEdit) {
  const auto function = [](char name, int x) {
    return fmt::format("def {}():\n  x = {}\n  return x\n", name, x);
  };
  for (const std::string& current :
       {function('a', 3) + function('b', 2), function('b', 2) + function('a', 3)}) {
    EXPECT_THAT(Merged(function('a', 2), function('a', 1), current),
                testing::HasSubstr("changed since"));
  }
}

TEST(Merge, KeepsEncodings) {
  EXPECT_EQ(Merged("cafe\né\n", "café\né\n", "cafe\n\xe9\n"), "caf\xe9\n\xe9\n");
  EXPECT_EQ(Merged("cafe\n\xe9\n", "caf\xe9\n\xe9\n", "cafe\né\nb\n"), "café\né\nb\n");
  // U+010A holds the byte of a line break.
  EXPECT_EQ(Merged(Utf16("Ċ\r\nb\r\n"), Utf16("é\r\nb\r\n"), Utf16("Ċ\r\nb\r\n🚀")),
            Utf16("é\r\nb\r\n🚀"));
  EXPECT_EQ(Merged("cafe\nb\n", "caf\xe9\nb\n", "cafe\nB\n"), "caf\xe9\nB\n");
  EXPECT_EQ(Merged("\uFEFFa\n", "\uFEFFA\n", "\uFEFFtop\na\n"), "\uFEFFtop\nA\n");
  EXPECT_EQ(Merged("a\nb\n", "é\nb\n", Utf16("a\nB\n")), Utf16("é\nB\n"));
}

}  // namespace
}  // namespace tandem::editing
