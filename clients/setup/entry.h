// tandem's entry in the text of a config: a JSON member, or a block between two comments.
//
// Guarantee: an entry that somebody else wrote, or has edited, is neither replaced nor removed.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "clients/setup/record.h"
#include "editing/managed/feature.h"

namespace tandem::setup {

struct Wish {
  bool revert = false;
  // Whether agents get the shell tools. If unsaid, an entry keeps what it has, and a new one does.
  std::optional<bool> shell;
};

struct JsonEntry {
  // Where the member belongs in that text.
  std::function<std::vector<std::string>(std::string_view text)> keys;
  std::function<Json(bool no_shell)> value;
  // Whether the client refuses comments and trailing commas.
  bool is_strict = false;
};

struct BlockEntry {
  editing::CommentSyntax comment;
  // Given the file's text without the block.
  std::function<StatusOr<std::string>(const std::string& rest, bool no_shell)> payload;
  // For a TOML file: the dotted name of the table that the block defines.
  std::string toml_table;
};

using Entry = std::variant<JsonEntry, BlockEntry>;

// Brings `text` and `written` in line with the wish. After a failure both are to be thrown away.
Status Reconcile(const Entry& entry, const Wish& wish, std::string& text, Written& written,
                 std::vector<std::string>& notes);

}  // namespace tandem::setup
