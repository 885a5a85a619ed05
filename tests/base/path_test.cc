#include "protocol/base/path.h"

#include "protocol/base/file.h"
#include "tests/support/status_matchers.h"
#include "tests/support/temp_folder.h"

namespace tandem {
namespace {

TEST(Root, RefusesEveryWayOut) {
  const TempFolder folder;
  folder.Run("mkdir ws ws2 other; ln -s ../other ws/link; ln -s ../other/new ws/dangling");
  const Root root = *Root::Open(folder.PathOf("ws"));
  for (const char* path : {"link/f", "link/new", "dangling", "../other/f", "../ws2/f",
                           "/etc/passwd", "missing/../../other", "link/.."}) {
    EXPECT_THAT(root.Resolve(path), Fails(ErrorCode::kPathOutsideRoot, path));
  }
}

TEST(Root, AcceptsEverySpellingOfAPathInside) {
  const TempFolder folder;
  folder.Run("mkdir -p ws/src; ln -s ws alias; ln -s src ws/soft");
  const Root root = *Root::Open(folder.PathOf("alias"));
  for (const std::string& path : {std::string("src/a.c"), std::string("./src//a.c"),
                                  std::string("soft/a.c"), std::string("../ws/src/a.c"),
                                  folder.PathOf("alias/src/a.c"), folder.PathOf("ws/src/a.c")}) {
    EXPECT_EQ(root.Resolve(path).value_or("refused"), "src/a.c") << path;
  }
  EXPECT_EQ(root.Resolve(".").value_or("refused"), "");
}

TEST(Root, NamesWhatIsWrongWithAPath) {
  const TempFolder folder;
  folder.Run("ln -s loop loop");
  const Root root = folder.root();
  EXPECT_THAT(root.Resolve("loop"), Fails(ErrorCode::kInvalidInput, "symbolic links"));
  EXPECT_THAT(root.Resolve(std::string(600, 'n')), Fails(ErrorCode::kInvalidInput, "too long"));
  EXPECT_THAT(root.Resolve({"a\0b", 3}), Fails(ErrorCode::kInvalidInput, "NUL"));
}

TEST(ReadFile, RefusesWhatIsNotAModestRegularFile) {
  const TempFolder folder;
  folder.Run("mkfifo pipe.c; printf 12345 > five");
  EXPECT_THAT(ReadFile(folder.PathOf("pipe.c"), 9), Fails(ErrorCode::kUnsupportedFormat, "FIFO"));
  EXPECT_THAT(ReadFile(folder.path(), 9), Fails(ErrorCode::kInvalidInput, "folder"));
  EXPECT_THAT(ReadFile(folder.PathOf("five"), 4), Fails(ErrorCode::kLimitExceeded, "5 B"));
  EXPECT_THAT(ReadFile(folder.PathOf("none"), 9), Fails(ErrorCode::kPathNotFound, "none"));
}

}  // namespace
}  // namespace tandem
