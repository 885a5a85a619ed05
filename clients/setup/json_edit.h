// Adds a member to the text of a JSON file, and takes it out again.
//
// Guarantee: no other byte changes but a comma, and removing what was added gives the first bytes
// back. Writing a parsed value out again was rejected: it loses comments and layout.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "protocol/json.h"

namespace tandem::setup {

// From the top object down to the member.
using Keys = std::span<const std::string>;

// What the text alone cannot tell afterwards.
struct Addition {
  // How many objects were made to hold the member, not counting the top one.
  size_t new_parents = 0;
  // What was appended as the top object, if there was none.
  std::string new_top;
  // The white space before the closing brace of the object that was added to.
  std::string tail;
};

StatusOr<std::optional<Json>> FindMember(std::string_view text, Keys keys);
// The member must not be there yet. It goes last, laid out like its neighbours.
StatusOr<Addition> AddMember(std::string& text, Keys keys, const Json& value);
// What was made for the member goes too, unless something else is in it by now.
Status RemoveMember(std::string& text, Keys keys, const Addition& addition);

}  // namespace tandem::setup
