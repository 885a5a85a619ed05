#include "protocol/base/strings.h"

#include <gmock/gmock.h>

namespace tandem {
namespace {

TEST(Abbreviate, NeverSplitsACharacter) {
  EXPECT_EQ(Abbreviate("a🚀b", 6), "a🚀b");
  EXPECT_EQ(Abbreviate("a🚀b", 5), "a🚀…");
  for (size_t size = 1; size < 5; ++size) EXPECT_EQ(Abbreviate("a🚀b", size), "a…");
}

TEST(EscapeControls, LeavesNothingThatATerminalObeys) {
  EXPECT_EQ(EscapeControls("é\x1b[2J\n\xc2\x9b\xff"), "é\\x1b[2J\\n\\x9b\\xff");
  EXPECT_EQ(EscapeControls("a\tb\r\n", true), "a\tb\\r\n");
  EXPECT_EQ(EscapeControls("a\u2028b", true), "a\\u2028b");
}

TEST(Nearest, FindsTheNameThatWasMeant) {
  const std::vector<std::string_view> names = {"query", "filePath", "limit"};
  EXPECT_EQ(Nearest("qeury", names), "query");
  EXPECT_EQ(Nearest("file_path", names), "filePath");
  EXPECT_EQ(Nearest("path", names), "filePath");
  EXPECT_EQ(Nearest("banana", names), std::nullopt);
}

TEST(Nearest, TakesNoOtherWordForASlip) {
  const std::vector<std::string_view> names = {"batch", "http", "as", "newName", "neovim"};
  for (const char* other : {"bash", "search", "help", "stop", "args", "class", "oldName"})
    EXPECT_EQ(Nearest(other, names), std::nullopt) << other;
  EXPECT_EQ(Nearest("nvim", names), "neovim");
}

}  // namespace
}  // namespace tandem
