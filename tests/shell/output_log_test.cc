#include "shell/output_log.h"

#include <gmock/gmock.h>
#include <sys/resource.h>

#include <csignal>
#include <filesystem>

#include "tests/support/status_matchers.h"
#include "tests/support/temp_folder.h"

namespace tandem::shell {
namespace {

namespace fs = std::filesystem;

std::string TextOf(const OutputLog& log) { return ReadFile(log.path(), 1 << 20)->bytes; }

TEST(OutputLog, IsPrivateAndStaysInItsFolder) {
  const TempFolder folder;
  const auto log = *OutputLog::Create(folder.PathOf("shells"), "../a b");
  EXPECT_THAT(log->path(), testing::StartsWith(folder.PathOf("shells/___a_b-")));
  EXPECT_EQ(folder.Run("stat -c %a shells shells/*.log"), "700\n600\n");
}

TEST(OutputLog, KeepsHeadAndTailAndCountsWhatIsMissing) {
  const TempFolder folder;
  const auto log = *OutputLog::Create(folder.path(), "a", 4096);
  std::string all;
  for (int i = 0; i < 5000; ++i) {
    const std::string line = i == 2000 ? std::string(9000, 'x') : fmt::format("{}\r\n", i);
    log->Append(line);
    all += line;
    ASSERT_LE(fs::file_size(log->path()), 4096U);
  }
  const std::string text = TextOf(*log);
  const std::string head = text.substr(0, text.find("\r\n["));
  const std::string tail = text.substr(text.find("]\r\n") + 3);
  EXPECT_TRUE(all.starts_with(head) && head.size() >= 1024);
  EXPECT_TRUE(all.ends_with(tail) && tail.size() >= 256);
  EXPECT_EQ(text, fmt::format("{}\r\n[{} bytes of output are missing here]\r\n{}", head,
                              all.size() - head.size() - tail.size(), tail));
}

TEST(OutputLog, GoesOnAfterAFailedWrite) {
  const TempFolder folder;
  const auto log = *OutputLog::Create(folder.path(), "a");
  log->Append("one\n");
  rlimit before{};
  getrlimit(RLIMIT_FSIZE, &before);
  const rlimit full{4, before.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &full);
  log->Append("two\n");
  setrlimit(RLIMIT_FSIZE, &before);
  std::signal(SIGXFSZ, handler);
  log->Append("three\n");
  EXPECT_THAT(std::string(MessageOf(log->failure())), testing::HasSubstr("cannot write"));
  EXPECT_EQ(TextOf(*log), "one\nthree\n");
}

TEST(OutputLog, PrunesOldAndExcessLogsButNoLiveOne) {
  const TempFolder folder;
  const auto live = *OutputLog::Create(folder.path(), "live");
  folder.Run(
      "touch -d '8 days ago' live-*.log old.log other.txt\n"
      "truncate -s 1500M first.log second.log\n"
      "touch -d '2 days ago' first.log");
  ASSERT_OK(OutputLog::Create(folder.path(), "new"));
  EXPECT_EQ(folder.Run("ls | sed 's/-.*//'"), "live\nnew\nother.txt\nsecond.log\n");
}

}  // namespace
}  // namespace tandem::shell
