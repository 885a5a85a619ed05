// TOML, as configs hold it.
#pragma once

#include <toml++/toml.h>

#include <nlohmann/json.hpp>

#include "protocol/json.h"

namespace tandem::setup {

inline StatusOr<toml::table> ParseToml(std::string_view text) {
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    return Error(ErrorCode::kConfigInvalid, "line {} does not parse: {}", error.source().begin.line,
                 error.description());
  }
}

// JSON's strings are TOML's too.
inline std::string TomlString(std::string_view text) { return DumpJson(text); }

}  // namespace tandem::setup
