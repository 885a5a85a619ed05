#pragma once

#include <string>
#include <vector>

#include "protocol/base/file.h"

namespace tandem {

struct FoundFile {
  std::string path;
  FileStamp stamp;
  // Links are listed, as git lists them, but never followed.
  bool symlink = false;
};

// The whole truth about one path: `files` are all the workspace's files at or under `scope`,
// sorted by path. Any other file that was known there is gone or ignored now.
struct Listing {
  std::string scope;
  std::vector<FoundFile> files;
};

}  // namespace tandem
