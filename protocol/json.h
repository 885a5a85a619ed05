// JSON at the edges. This header only declares the type, because its definition is slow to
// compile; source files that look inside a value include <nlohmann/json.hpp> themselves.
#pragma once

#include <cstdint>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <string_view>

#include "protocol/base/status.h"

namespace tandem {

using Json = nlohmann::ordered_json;

inline constexpr size_t kMaxMessageBytes = 64 << 20;
inline constexpr size_t kMaxJsonDepth = 128;

enum class BrokenText {
  kRefuse,
  // Editors send stray bytes and halves of surrogate pairs when a buffer holds them. Each is
  // replaced by a character of the same width, so that positions in later changes still fit.
  kRepair,
};

StatusOr<Json> ParseJson(std::string_view text, BrokenText broken_text = BrokenText::kRefuse);

// On one line, and always valid: a byte that is not UTF-8 becomes U+FFFD.
std::string DumpJson(const Json& value);

// These take anything a peer may send, and give null or nothing where it is of the wrong type.
const Json& Member(const Json& object, std::string_view key);
// Follows dotted keys: "general.positionEncodings".
const Json& MemberAtPath(const Json& object, std::string_view path);
std::string StringMember(const Json& object, std::string_view key);
std::optional<int64_t> IntegerMember(const Json& object, std::string_view key);

}  // namespace tandem
