#include "tests/index/files/mirror.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "protocol/base/strings.h"

namespace tandem {

namespace fs = std::filesystem;

TrackerOptions OptionsFor(const TempFolder& folder) {
  return {.home = folder.home(), .system_git_config = ""};
}

Paths GitFiles(const TempFolder& folder, std::string_view subfolder) {
  const std::string listed =
      folder.Run(fmt::format("git -C './{}' ls-files -z -co --exclude-standard", subfolder));
  std::set<std::string> files;
  for (const std::string_view name : Split(listed, '\0')) {
    const fs::path path = JoinPath(folder.PathOf(subfolder), name);
    std::error_code error;
    const fs::file_status status = fs::symlink_status(path, error);
    const bool behind_link = fs::canonical(path.parent_path(), error) != path.parent_path();
    if ((fs::is_regular_file(status) || fs::is_symlink(status)) && !behind_link)
      files.emplace(name);
  }
  return {files.begin(), files.end()};
}

Paths Mirror::Drain() {
  Paths scopes;
  for (const Listing& listing : tracker_.Drain()) {
    for (const std::string& other : scopes) {
      EXPECT_FALSE(IsWithin(listing.scope, other) || IsWithin(other, listing.scope))
          << listing.scope << " overlaps " << other;
    }
    scopes.push_back(listing.scope);
    std::erase_if(files_, [&](const auto& file) { return IsWithin(file.first, listing.scope); });
    std::string_view previous;
    for (const FoundFile& file : listing.files) {
      EXPECT_TRUE(IsWithin(file.path, listing.scope)) << file.path;
      EXPECT_LT(previous, file.path);
      previous = file.path;
      files_[file.path] = file;
    }
  }
  std::sort(scopes.begin(), scopes.end());
  return scopes;
}

Paths Mirror::Files() {
  Drain();
  Paths paths;
  for (const auto& [path, file] : files_) paths.push_back(path);
  return paths;
}

std::map<std::string, std::string> Mirror::Stamps() {
  Drain();
  std::map<std::string, std::string> stamps;
  for (const auto& [path, file] : files_) {
    stamps[path] =
        fmt::format("{} {} of {} bytes, {} {}", file.symlink ? "link" : "file", file.stamp.inode,
                    file.stamp.size, file.stamp.modified_ns, file.stamp.changed_ns);
  }
  return stamps;
}

uint64_t Mirror::SizeOf(const std::string& path) {
  Drain();
  return files_.at(path).stamp.size;
}

}  // namespace tandem
