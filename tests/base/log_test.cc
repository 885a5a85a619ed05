#include "protocol/base/log.h"

#include "tests/support/status_matchers.h"
#include "tests/support/temp_folder.h"

namespace tandem {
namespace {

using testing::EndsWith;

TEST(Log, RotatesAndKeepsOneOlderFile) {
  const TempFolder folder;
  ASSERT_OK(OpenLog(folder.PathOf("log"), {.max_bytes = 1000}));
  for (int i = 0; i < 200; ++i) Log(LogLevel::kInfo, "line {}", i);
  EXPECT_THAT(folder.Read("log"), EndsWith("line 199\n"));
  EXPECT_LE(folder.Read("log").size(), 1000);
  EXPECT_GT(folder.Read("log.1").size(), 900);
  EXPECT_EQ(folder.Run("ls"), "log\nlog.1\n");
}

TEST(Log, WritesOneLineForEachMessageAtItsLevel) {
  const TempFolder folder;
  ASSERT_OK(OpenLog(folder.PathOf("log"), {}));
  Log(LogLevel::kWarning, "{}", "a\nb\x1b");
  Log(LogLevel::kDebug, "unseen");
  EXPECT_THAT(folder.Read("log"), EndsWith("Z warning a\\nb\\x1b\n"));
}

}  // namespace
}  // namespace tandem
