#include "tests/support/temp_folder.h"

#include <gtest/gtest.h>

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "protocol/base/file.h"

namespace tandem {

namespace fs = std::filesystem;

TempFolder::TempFolder() {
  std::string pattern = fs::canonical(fs::temp_directory_path()) / "tandem-test-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) std::abort();
  base_ = pattern;
  path_ = base_ + "/work";
  fs::create_directory(path_);
  fs::create_directory(home());
}

TempFolder::~TempFolder() {
  std::error_code ignored;
  fs::remove_all(base_, ignored);
}

void TempFolder::Write(std::string_view name, std::string_view bytes) const {
  const fs::path path = PathOf(name);
  fs::create_directories(path.parent_path());
  std::ofstream file(path, std::ios::binary);
  EXPECT_TRUE(file << bytes << std::flush) << "cannot write " << path;
}

std::string TempFolder::Read(std::string_view name) const {
  StatusOr<FileBytes> file = ReadFile(PathOf(name), UINT64_MAX);
  EXPECT_TRUE(file.ok()) << file.status();
  return file.ok() ? file->bytes : "";
}

bool TempFolder::Exists(std::string_view name) const {
  return fs::exists(fs::symlink_status(PathOf(name)));
}

std::string TempFolder::Run(std::string_view script) const {
  std::ofstream(base_ + "/script") << script << "\n";
  const std::string command = fmt::format(
      "cd '{}' && env -i PATH=\"$PATH\" HOME='{}' GIT_CONFIG_NOSYSTEM=1 GIT_AUTHOR_NAME=test "
      "GIT_AUTHOR_EMAIL=test@example.invalid GIT_COMMITTER_NAME=test "
      "GIT_COMMITTER_EMAIL=test@example.invalid sh -e '{}/script'",
      path_, home(), base_);
  FILE* pipe = popen(command.c_str(), "re");
  std::string output;
  char chunk[4096];
  while (const size_t size = fread(chunk, 1, sizeof chunk, pipe)) output.append(chunk, size);
  EXPECT_EQ(pclose(pipe), 0) << script;
  return output;
}

}  // namespace tandem
