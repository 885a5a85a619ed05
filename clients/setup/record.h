// What setup has written, since JSON has no room for a marker and a file cannot say who made it.
// It is saved in the same transaction as the configs. Without it, a revert removes only the entry.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "clients/setup/json_edit.h"
#include "editing/change.h"

namespace tandem::setup {

struct Written {
  // The member's value as JSON, or the block's text. Empty if nothing was written.
  std::string entry;
  std::vector<std::string> keys;
  Addition addition;
  bool made_file = false;
  bool no_shell = false;
};

struct Record {
  // A damaged one counts as empty. One from a later version is refused.
  static StatusOr<Record> Parse(const editing::Image& bytes);
  // Nothing if it is empty.
  editing::Image Bytes() const;

  // By the config's real path, and then by the client's name.
  std::map<std::string, std::map<std::string, Written>> files;
  std::set<std::string> made_folders;
};

}  // namespace tandem::setup
