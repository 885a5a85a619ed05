#include "protocol/json.h"

#include <array>
#include <nlohmann/json.hpp>

#include "protocol/base/strings.h"
#include "protocol/base/utf8.h"

namespace tandem {
namespace {

// Objects keep their keys in order, so parsing one takes time quadratic in their number.
constexpr size_t kMaxKeysInObject = 10'000;
// A value can be written in two bytes, and take a hundred once it is parsed.
constexpr size_t kMaxValues = 2'000'000;

Status CheckShape(std::string_view text) {
  std::array<size_t, kMaxJsonDepth + 1> keys{};
  size_t depth = 0;
  size_t values = 0;
  bool in_string = false;
  for (size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '"') {
      in_string = !in_string;
    } else if (in_string) {
      at += c == '\\' ? 1 : 0;
    } else if ((c == ',' || c == '[' || c == '{') && ++values > kMaxValues) {
      return Error(ErrorCode::kLimitExceeded, "JSON has more values than the limit of {}",
                   kMaxValues);
    } else if (c == '[' || c == '{') {
      if (++depth > kMaxJsonDepth) {
        return Error(ErrorCode::kLimitExceeded, "JSON nests deeper than the limit of {}",
                     kMaxJsonDepth);
      }
      keys[depth] = 0;
    } else if ((c == ']' || c == '}') && depth > 0) {
      --depth;
    } else if (c == ':' && ++keys[depth] > kMaxKeysInObject) {
      return Error(ErrorCode::kLimitExceeded, "a JSON object has more keys than the limit of {}",
                   kMaxKeysInObject);
    }
  }
  return OkStatus();
}

bool StartsSurrogate(std::string_view text, std::string_view third_digits) {
  return text.size() >= 6 && text.starts_with("\\u") && ToLower(text[2]) == 'd' &&
         third_digits.find(ToLower(text[3])) != std::string_view::npos;
}

std::string Repaired(std::string_view text) {
  constexpr std::string_view kHigh = "89ab";
  constexpr std::string_view kLow = "cdef";
  std::string repaired;
  while (!text.empty()) {
    auto [code, size] = DecodeCharacter(text);
    std::string_view replacement = code == kInvalidCharacter ? "?" : "";
    if (StartsSurrogate(text, kHigh) && StartsSurrogate(text.substr(6), kLow)) {
      size = 12;
    } else if (StartsSurrogate(text, kHigh) || StartsSurrogate(text, kLow)) {
      size = 6;
      replacement = "\\ufffd";
    } else if (text.starts_with("\\\\")) {
      size = 2;
    }
    repaired += replacement.empty() ? text.substr(0, size) : replacement;
    text.remove_prefix(size);
  }
  return repaired;
}

}  // namespace

StatusOr<Json> ParseJson(std::string_view text, BrokenText broken_text) {
  RETURN_IF_ERROR(CheckShape(text));
  try {
    return Json::parse(text);
  } catch (const Json::exception& error) {
    if (broken_text == BrokenText::kRepair) return ParseJson(Repaired(text));
    std::string_view reason = error.what();
    reason.remove_prefix(reason.find("] ") + 2);
    return Error(ErrorCode::kInvalidInput, "malformed JSON: {}", Abbreviate(reason, 200));
  }
}

std::string DumpJson(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

const Json& Member(const Json& object, std::string_view key) {
  static const Json kNull;
  if (!object.is_object()) return kNull;
  const auto found = object.find(key);
  return found == object.end() ? kNull : *found;
}

const Json& MemberAtPath(const Json& object, std::string_view path) {
  const Json* value = &object;
  for (const std::string_view key : Split(path, '.')) value = &Member(*value, key);
  return *value;
}

std::string StringMember(const Json& object, std::string_view key) {
  const Json& value = Member(object, key);
  return value.is_string() ? value.get<std::string>() : "";
}

std::optional<int64_t> IntegerMember(const Json& object, std::string_view key) {
  const Json& value = Member(object, key);
  if (!value.is_number_integer()) return std::nullopt;
  return value.get<int64_t>();
}

}  // namespace tandem
