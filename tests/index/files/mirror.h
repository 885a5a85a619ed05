#pragma once

#include <map>
#include <string>
#include <vector>

#include "index/files/tracker.h"
#include "tests/support/temp_folder.h"

namespace tandem {

using Paths = std::vector<std::string>;

// Options under which a tracker sees the same git settings as `folder`'s scripts do.
TrackerOptions OptionsFor(const TempFolder& folder);

// What git lists in `subfolder`, less what is not a file or link on disk. Sorted.
Paths GitFiles(const TempFolder& folder, std::string_view subfolder = "");

// A tracker with its listings applied to a map, as the model applies them.
class Mirror {
 public:
  explicit Mirror(const TempFolder& folder, std::string_view subfolder = "")
      : Mirror(*Root::Open(folder.PathOf(subfolder)), OptionsFor(folder)) {}
  Mirror(const Root& root, const TrackerOptions& options) : tracker_(root, options) {}

  // Drains once and returns the scopes. The test fails if a listing is malformed.
  Paths Drain();

  // Each of these drains once first.
  Paths Files();
  // Each file's stamp and kind, as text.
  std::map<std::string, std::string> Stamps();
  uint64_t SizeOf(const std::string& path);

  Tracker& tracker() { return tracker_; }

 private:
  Tracker tracker_;
  std::map<std::string, FoundFile> files_;
};

}  // namespace tandem
