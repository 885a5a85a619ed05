#pragma once

#include <absl/strings/escaping.h>

#include <optional>
#include <string>
#include <string_view>

namespace tandem {

inline std::string ToBase64(std::string_view bytes) {
  return absl::Base64Escape({bytes.data(), bytes.size()});
}

inline std::optional<std::string> FromBase64(std::string_view text) {
  std::string bytes;
  return absl::Base64Unescape({text.data(), text.size()}, &bytes) ? std::optional(bytes)
                                                                  : std::nullopt;
}

}  // namespace tandem
