// What differs between a git commit and the workspace as a snapshot shows it: staged, unstaged and
// untracked files, deleted ones, and unsaved text. Submodules count with their files. A move is a
// deletion and an addition, and a change of permissions is none.
//
// A file is read only if its stamp is not the one in git's index, and then only once. libgit2's own
// status was rejected: it visits every file, and refuses split and sparse indexes.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "index/files/git_objects.h"
#include "index/files/line_diff.h"
#include "index/model/snapshot.h"

namespace tandem {

struct ChangedFile {
  enum class Kind { kAdded, kModified, kDeleted };

  std::string path;
  Kind kind = Kind::kModified;
  // An editor holds unsaved text for it.
  bool unsaved = false;

  // Where the base's text is, unless it was added.
  std::shared_ptr<const GitObjects> objects;
  GitObjectId blob = {};
};

struct Changes {
  // Null if it has not changed.
  const ChangedFile* Find(std::string_view path) const;

  // Sorted by path.
  std::vector<ChangedFile> files;
  // False if time ran out, so that some modified files may be missing.
  bool complete = true;
};

// `base` is a revision as git spells it, or `main...` for where this branch left main; empty means
// HEAD. Before the first commit every file is an added one. Fails with kInvalidInput if there is no
// repository or no such base, and with kUnsupportedFormat for a history that libgit2 cannot read.
StatusOr<Changes> FindChanges(const Snapshot& snapshot, const Cancellation& stop,
                              std::string_view base = {}, std::string_view scope = {});

struct FileDiff {
  // Neither is null: the side on which the file is missing is empty. Snapshot::OutlineOf takes
  // both.
  DocumentPtr before;
  DocumentPtr after;
  // Where lines were only removed, a hunk's `after` is empty and lies at the line that follows.
  std::vector<git::Hunk> hunks;
};

// Line endings make no hunk. Fails with kUnsupportedFormat for a binary file.
StatusOr<FileDiff> DiffOf(const Snapshot& snapshot, const ChangedFile& file);

}  // namespace tandem
