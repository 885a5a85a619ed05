// A folder of files with a journal beside it, driven as the daemon drives them.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "editing/journal.h"
#include "editing/plan.h"
#include "editing/undo.h"
#include "tests/support/status_matchers.h"
#include "tests/support/temp_folder.h"

namespace tandem::editing {

// A description of each file and folder, by path.
using Listing = std::map<std::string, std::string>;

class Workspace : public TempFolder {
 public:
  Workspace();

  // Opened on first use, with `options`.
  Journal& journal();
  Status Reopen();
  void Close() { journal_.reset(); }

  FileReader reader() const;

  // Each gives the number of the new transaction. A stale plan is kUnavailable.
  StatusOr<uint64_t> Commit(const ChangeSet& changes, const std::string& client = "agent");
  StatusOr<uint64_t> Edit(const std::vector<Section>& sections,
                          const std::string& client = "agent");
  StatusOr<uint64_t> Undo(const UndoRequest& request = {});
  StatusOr<uint64_t> Redo() { return Undo({.redo = true}); }

  // From what `path` holds now to `after`.
  FileChange ChangeTo(const std::string& path, Image after) const;

  // Modes and bytes.
  Listing Contents() const { return List(false); }
  // Also the inodes and modification times of the files.
  Listing Identities() const { return List(true); }

  JournalOptions options;

 private:
  Listing List(bool with_stamps) const;

  std::unique_ptr<Journal> journal_;
};

std::string Utf16(std::string_view text);

// Bytes that neither repeat nor compress, the same for the same seed.
std::string RandomText(size_t size, unsigned seed);

}  // namespace tandem::editing
