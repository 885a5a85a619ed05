// What a patch says about a file before its hunks.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "protocol/base/status.h"

namespace tandem::editing {

// Each field is the rest of its line, as written.
struct PatchHeader {
  // Takes in one of the lines that git puts below `diff --git`. False if `text` is no such line;
  // an error if it asks for what an edit cannot do.
  StatusOr<bool> ReadExtended(std::string_view text);

  size_t line = 0;  // Where it starts, from 0.
  std::string_view git_names;
  std::optional<std::string_view> old_name;
  std::optional<std::string_view> new_name;
  std::string_view rename_from;
  std::string_view rename_to;
  bool created = false;
  bool deleted = false;
  std::optional<bool> executable;
};

struct PatchTarget {
  std::string path;
  std::string move_to;
  bool created = false;
  bool deleted = false;
  // `diff -N` dates a missing file at the epoch, which a real file may be too.
  bool may_be_deleted = false;
};

StatusOr<PatchTarget> TargetOf(const PatchHeader& header, std::string_view default_path);

}  // namespace tandem::editing
