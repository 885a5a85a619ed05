// Commits, trees and blobs, read by libgit2. It is never shown the work tree or the index, so no
// filter or hook can run, and the form of the index does not matter.
#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "index/files/git_index.h"
#include "protocol/base/status.h"

struct git_repository;

namespace tandem {

struct CommittedFile {
  std::string path;
  // Of the blob, or of the commit that a submodule is at.
  GitObjectId id = {};
  bool submodule = false;
};

// Any thread may use it.
class GitObjects {
 public:
  static StatusOr<std::shared_ptr<const GitObjects>> Open(const std::string& git_dir);
  explicit GitObjects(git_repository* repository) : repository_(repository) {}
  ~GitObjects();

  // The tree of a revision as git spells it; for `a...` or `a...b`, of the commit where the two
  // parted. Nothing for HEAD before the first commit.
  StatusOr<std::optional<GitObjectId>> TreeOf(std::string_view revision) const;

  // What `tree` holds under `folder`, with paths relative to that, sorted.
  StatusOr<std::vector<CommittedFile>> List(const GitObjectId& tree, std::string_view folder) const;

  // The blob at `path` in `tree`, if there is one.
  std::optional<GitObjectId> FindFile(const GitObjectId& tree, const std::string& path) const;

  StatusOr<std::string> ReadBlob(const GitObjectId& id) const;

 private:
  mutable std::mutex mutex_;
  git_repository* const repository_;
};

std::string HexOf(const GitObjectId& id);

// A GitObjects must have been opened first.
GitObjectId BlobIdOf(std::string_view bytes);

}  // namespace tandem
