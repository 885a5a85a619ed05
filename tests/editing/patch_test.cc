#include "editing/patch.h"

#include "editing/diff.h"
#include "tests/support/status_matchers.h"

namespace tandem::editing {
namespace {

using enum ErrorCode;

// Each section as `PATH:LINE [SEARCH][REPLACE]`, or the error.
std::string Read(std::string_view patch, std::string_view default_path = "f") {
  const StatusOr<std::vector<Section>> sections = ParsePatch(patch, default_path);
  if (!sections.ok()) return std::string(MessageOf(sections.status()));
  std::string all;
  for (const Section& section : *sections) {
    all += (all.empty() ? "" : " ") + section.path;
    if (section.start_line) all += fmt::format(":{}", *section.start_line);
    if (section.creates) all += " new";
    if (section.remove) all += " gone";
    all += section.move_to.empty() ? fmt::format(" [{}][{}]", section.search, section.replace)
                                   : " to " + section.move_to;
    EXPECT_EQ(section.whole_lines, section.move_to.empty());
  }
  return all;
}

std::string PathIn(std::string_view header) {
  const std::string read = Read(fmt::format("{}\n@@\n-a\n+b\n", header), "");
  return read.substr(0, read.find(" [a\n][b\n]"));
}

TEST(Patch, MakesASectionOfEachHunkOfEachFile) {
  EXPECT_EQ(Read("diff --git a/x b/x\nindex 1..2 100755\n--- a/x\n+++ b/x\n"
                 "@@ -3,2 +3,2 @@ int f(-1) +2\n k\n-a\n+b\n@@ -9 +9 @@\n-c\n+d\n"
                 "--- y\n+++ y\n@@ -1 +1,2 @@\n e\n+f\n"),
            "x:3 [k\na\n][k\nb\n] x:9 [c\n][d\n] y:1 [e\n][e\nf\n]");
}

TEST(Patch, TakesAHunkByItsLinesWhateverItsHeaderSays) {
  for (const std::string header : {"@@", "@@ ... @@", "@@ def f(a-b):", "@@ -x,y +x,y @@"}) {
    EXPECT_EQ(Read(header + "\n k\n-a\n+b\n l"), "f [k\na\nl\n][k\nb\nl\n]") << header;
  }
  for (const std::string counts : {"-7,1 +7,1", "-7,2 +7,2", "-7,99 +7,3", "-7,0 +7,0", "-7"}) {
    EXPECT_EQ(Read("@@ " + counts + " @@\n k\n-a\n+b\n l\n"), "f:7 [k\na\nl\n][k\nb\nl\n]");
  }
  EXPECT_EQ(Read("--- x\n+++ x\n-a\n+b\n"), "x [a\n][b\n]");
  EXPECT_EQ(Read("@@ class A\n@@ def f\n-a\n+b\n@@\n"), "f [a\n][b\n]");
}

TEST(Patch, TellsLinesThatLookLikeHeadersFromHeaders) {
  EXPECT_EQ(Read("@@\n--- old\n+++ new\n k\n"), "f [-- old\nk\n][++ new\nk\n]");
  EXPECT_EQ(Read("@@ -1 +1 @@\n--- old\n+++ new\n@@ -5 +5 @@\n-a\n+b\n"),
            "f:1 [-- old\n][++ new\n] f:5 [a\n][b\n]");
  EXPECT_EQ(Read("@@ -1,2 +1,2 @@\n-a\n+b\n--- a/y\n+++ b/y\n@@\n-c\n+d\n"),
            "f:1 [a\n][b\n] y [c\n][d\n]");
  EXPECT_EQ(Read("@@ -1,2 +1 @@\n k\n-- \n"), "f:1 [k\n- \n][k\n]");
  EXPECT_EQ(Read("@@ -1 +1 @@\n-a\n+b\n-- \n"), "f:1 [a\n- \n][b\n]");
}

TEST(Patch, ReadsBlankLinesAsContextUnlessTheyTrail) {
  EXPECT_EQ(Read("@@\n k\n\n-a\n+b\n\n\n"), "f [k\n\na\n][k\n\nb\n]");
  EXPECT_EQ(Read("@@ -1,2 +1,2 @@\n-a\n+b\n\n\n"), "f:1 [a\n\n][b\n\n]");
  EXPECT_EQ(Read("@@ -1 +1 @@\n-a\n+b\n\n-c\n"), "f:1 [a\n\nc\n][b\n\n]");
}

TEST(Patch, HonoursAMissingFinalNewlineOnEitherSide) {
  const std::string none = "\\ No newline at end of file\n";
  EXPECT_EQ(Read("@@ -1 +1 @@\n-a\n" + none + "+a\n"), "f:1 [a][a\n]");
  EXPECT_EQ(Read("@@ -1 +1 @@\n-a\n+a\n" + none), "f:1 [a\n][a]");
  EXPECT_EQ(Read("@@\n-a\n k\n" + none), "f [a\nk][k]");
  EXPECT_THAT(ParsePatch("@@\n-a\n" + none + "-b\n", "f"), Fails(kInvalidInput, "line 4 "));
  EXPECT_THAT(ParsePatch("@@\n" + none + "-b\n", "f"), Fails(kInvalidInput, "line 2 "));
}

TEST(Patch, KeepsCarriageReturnsOnlyIfTheyAreTheFiles) {
  EXPECT_EQ(Read("\xEF\xBB\xBF--- a/x\r\n+++ b/x\r\n@@\r\n\r\n-a\r\n+b"), "x [\na\n][\nb\n]");
  EXPECT_EQ(Read("--- a/x\n+++ b/x\n@@\n k\r\n\r\n-a\r\n+a\n"), "x [k\r\n\r\na\r\n][k\r\n\r\na\n]");
}

TEST(Patch, InsertsWithoutContextOnlyWhereTheHeaderSaysSo) {
  EXPECT_EQ(Read("@@ -5,0 +6 @@\n+a\n@@ -0,0 +1 @@\n+b\n@@ -9 +9,0 @@\n-c\n"),
            "f:6 [][a\n] f:1 [][b\n] f:9 [c\n][]");
  EXPECT_THAT(ParsePatch("@@\n+a\n", "f"), Fails(kInvalidInput, "nothing says where"));
  EXPECT_THAT(ParsePatch("@@ -5,3 +5,4 @@\n+a\n", "f"), Fails(kInvalidInput, "nothing says where"));
}

TEST(Patch, CreatesDeletesAndMovesFiles) {
  EXPECT_EQ(Read("--- /dev/null\n+++ b/x\n@@\n+a\n\n+b\n"), "x new [][a\n\nb\n]");
  EXPECT_EQ(Read("--- a/x\n+++ /dev/null\n@@ -1 +0,0 @@\n-a\n"), "x gone [a\n][]");
  EXPECT_EQ(Read("--- a/x\n+++ /dev/null\n--- a/y\n+++ /dev/null\n"), "x gone [][] y gone [][]");
  EXPECT_EQ(Read("diff --git a/x y b/x y\nnew file mode 100644\nindex 0..e\n"
                 "diff --git a/z b/z\ndeleted file mode 100755\n"),
            "x y new [][] z gone [][]");
  EXPECT_EQ(Read("--- old/x\t2020-01-01\n+++ new/x\t1970-01-01 00:00:00\n@@ -1 +0,0 @@\n-a\n"),
            "x gone [a\n][]");
  const std::string rename =
      "diff --git a/a/x b/y\nsimilarity index 9%\nrename from a/x\nrename to y\n";
  EXPECT_EQ(Read(rename), "a/x to y");
  EXPECT_EQ(Read(rename + "--- a/a/x\n+++ b/y\n@@\n-a\n+b\n"), "a/x [a\n][b\n] a/x to y");
  EXPECT_EQ(Read("--- a/x\n+++ b/y\n@@\n-a\n+b\n"), "x [a\n][b\n] x to y");
}

TEST(Patch, ReadsPathsAsEachToolWritesThem) {
  EXPECT_EQ(PathIn("--- \"a/caf\\303\\251\\t\\\"\"\n+++ \"b/caf\\303\\251\\t\\\"\""), "café\t\"");
  EXPECT_EQ(PathIn("--- a/x y\t\n+++ b/x y\t"), "x y");
  EXPECT_EQ(PathIn("--- a/x \t\n+++ b/x \t"), "x ");
  EXPECT_EQ(PathIn("--- a/x \n+++ b/x "), "x");
  EXPECT_EQ(PathIn("--- x.c.orig\t2020-01-01 10:00\n+++ x.c\t2020-01-02 10:00"), "x.c");
  EXPECT_EQ(PathIn("--- old/s/x\t2020-01-01\n+++ new/s/x\t2020-01-02"), "s/x");
  EXPECT_EQ(PathIn("diff --git i/x w/x\n--- i/x\n+++ w/x"), "x");
  EXPECT_EQ(PathIn("diff --git a/x a/x\n--- a/x\n+++ a/x"), "a/x");
  EXPECT_EQ(PathIn("diff --git a/x b/x"), "x");
  EXPECT_EQ(Read("diff --git b/x b/x\n--- /dev/null\n+++ b/x\n@@\n+a\n"), "b/x new [][a\n]");
  EXPECT_EQ(Read("--- original\n+++ modified\n@@\n-a\n+b\n"), "f [a\n][b\n]");
  EXPECT_THAT(PathIn("--- src/x\n+++ lib/x"), testing::HasSubstr("names two files"));
  EXPECT_THAT(PathIn(""), testing::HasSubstr("no file is named"));
}

TEST(Patch, ReadsBackNamesThatStartOrEndWithASpace) {
  const std::vector<FileChange> files = {{.path = " x", .before = "a\n"},
                                         {.path = "y ", .after = "a\n", .moved_from = " x"},
                                         {.path = "z ", .before = "a\n", .after = "b\n"}};
  EXPECT_EQ(Read(UnifiedDiff(files).value()), " x to y  z :1 [a\n][b\n]");
}

TEST(Patch, SkipsProseFencesAndMail) {
  EXPECT_EQ(Read("Two things:\n- one\n\n```diff\n@@\n ```\n-a\n+b\n```\n---\n- two\n"),
            "f [```\na\n][```\nb\n]");
  EXPECT_EQ(Read("@@\n-a\n+b\n\nThat is all.\n"), "f [a\n][b\n]");
  const std::string mail =
      "From " + std::string(40, 'e') +
      " Mon Sep 17\nSubject: x\n\n-O2 is\n@@ fine\n---\n x | 2 +-\n\n"
      "diff --git a/x b/x\n--- a/x\n+++ b/x\n@@ -1,2 +1 @@\n-a\n+b\n-- \n2.39\n\n";
  EXPECT_EQ(Read(mail + mail), "x:1 [a\n][b\n] x:1 [a\n][b\n]");
}

TEST(Patch, NamesTheLineOfAChangeThatItCannotPlace) {
  for (const auto& [patch, line] : std::vector<std::pair<std::string, int>>{
           {"@@\n-a\nunmarked\n+b\n", 3},
           {"@@\n-a\n\nunmarked\n+b\n", 5},
           {"@@ -1 +1 @@\n-a\n+b\nunmarked\n-c\n", 5},
           {"--- /dev/null\n+++ b/x\n@@\n+a\nunmarked\n", 5},
           {"--- /dev/null\n+++ b/x\n@@\n+a\n context\n", 3},
           {"-a\n+b\n@@\n-c\n", 1},
           {"@@\n-a\n```\n```diff\n- c\n```\n", 5},
           {"@@\n a\n b\n", 1},
           {"--- a/x\n+++ b/x\n--- a/y\n+++ b/y\n@@\n-a\n", 1},
           {"diff --git a/x b/y\nrename from x\n", 1},
           {"diff --git a/x b/y\nrename from \"\"\nrename to y\n", 1},
           {"diff --git a/x b/y\nrename from x\nrename to \"\"\n@@\n-a\n", 1},
           {"--- \"a/x\n+++ b/x\n@@\n-a\n", 1},
       }) {
    EXPECT_THAT(ParsePatch(patch, "f"), Fails(kInvalidInput, fmt::format("line {} of", line)))
        << patch;
  }
  EXPECT_THAT(ParsePatch("", "f"), Fails(kInvalidInput, "no hunks"));
  EXPECT_THAT(ParsePatch("Nothing to do.", "f"), Fails(kInvalidInput, "no hunks"));
}

TEST(Patch, RefusesWhatAnEditCannotDo) {
  for (const std::string line :
       {"GIT binary patch", "Binary files a/x and b/x differ", "new mode 100600", "copy from y",
        "new file mode 120000", "index 1..2 160000", "@@@ -1 -1 +1 @@@", "Only in new: x",
        "*** Update File: y"}) {
    EXPECT_THAT(ParsePatch("diff --git a/x b/x\n" + line + "\n@@\n-a\n", "f"),
                Fails(kUnsupportedFormat, "line 2 of the patch (\"" + line));
  }
}

}  // namespace
}  // namespace tandem::editing
