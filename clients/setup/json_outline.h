// Where things stand in the text of a JSON file, which may have comments and trailing commas.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "protocol/json.h"

namespace tandem::setup {

// A run of white space.
struct Gap {
  size_t start = 0;
  size_t end = 0;
  // If so, its first line break must stay.
  bool ends_comment = false;
};

struct JsonMember {
  std::string key;
  Gap before;
  size_t value_start = 0;
  size_t value_end = 0;
  std::optional<size_t> comma;
};

struct JsonObject {
  // The last of that name, which is the one that counts.
  const JsonMember* Find(std::string_view key) const;

  size_t open = 0;
  std::vector<JsonMember> members;
  // Before the closing brace.
  Gap tail;
};

// Checks all of `text`. Nothing if it holds only white space and comments. A failure has the line.
StatusOr<std::optional<JsonObject>> TopObject(std::string_view text);
// Fails if the member's value is no object.
StatusOr<JsonObject> ObjectOf(std::string_view text, const JsonMember& member);
StatusOr<Json> ValueOf(std::string_view text, const JsonMember& member);

}  // namespace tandem::setup
