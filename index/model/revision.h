#pragma once

#include <absl/container/flat_hash_map.h>

#include <memory>
#include <mutex>
#include <optional>
#include <string>

namespace tandem {

// Keeps a snapshot from seeing half of an edit. Snapshots read files from the disk, so before an
// edit touches any it leaves their old bytes here, for as long as an earlier snapshot lives.
// Any thread may use it.
class Revision {
 public:
  // Nothing stands for a file that did not exist.
  using Images = absl::flat_hash_map<std::string, std::optional<std::string>>;

  ~Revision();

  // Ends this revision, whose files were `before`, and returns the next.
  std::shared_ptr<Revision> Supersede(Images before);

  // What `path` held in this revision, if an edit has replaced it since. Call this after reading
  // the disk, and prefer its answer.
  const std::optional<std::string>* Replaced(std::string_view path) const;

 private:
  const Revision* Next() const;

  mutable std::mutex mutex_;
  // Both are set once.
  Images before_;
  std::shared_ptr<Revision> next_;
};

}  // namespace tandem
