// Outlines as bytes: about a dozen for a definition, each range relative to the name.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "index/syntax/outline.h"

namespace tandem {

struct OutlineCounts {
  uint32_t definitions = 0;
  uint32_t imports = 0;
};

std::string EncodeOutline(const Outline& outline);
std::optional<Outline> DecodeOutline(std::string_view bytes);
// Reads only the first few bytes.
OutlineCounts DecodeOutlineCounts(std::string_view bytes);

}  // namespace tandem
