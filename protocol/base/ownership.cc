#include "protocol/base/ownership.h"

#include <sys/stat.h>
#include <unistd.h>

#include "protocol/base/path.h"

namespace tandem {
namespace {

bool IsInSharedFolder(std::string_view path) {
  struct stat info {};
  return stat((std::string(ParentOf(path)) + '/').c_str(), &info) == 0 &&
         (info.st_mode & (S_IWGRP | S_IWOTH)) != 0;
}

}  // namespace

Status CheckOwner(const std::string& path) {
  for (const auto examine : {lstat, stat}) {
    struct stat info {};
    if (examine(path.c_str(), &info) == 0 && info.st_uid != geteuid() && info.st_uid != 0) {
      return Error(ErrorCode::kPermissionDenied,
                   "{} belongs to another user; make it yours, or set TANDEM_HOME to a folder of "
                   "your own",
                   path);
    }
  }
  return OkStatus();
}

Status CheckNotPlanted(const std::string& path) {
  for (const std::string& spelling : {path, RealPath(path).value_or("")}) {
    for (std::string_view part = spelling; !part.empty(); part = ParentOf(part)) {
      if (IsInSharedFolder(part)) RETURN_IF_ERROR(CheckOwner(std::string(part)));
    }
  }
  return OkStatus();
}

}  // namespace tandem
