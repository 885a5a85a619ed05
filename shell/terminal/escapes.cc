#include "shell/terminal/escapes.h"

#include <algorithm>

#include "protocol/base/strings.h"
#include "protocol/base/utf8.h"

namespace tandem::shell {
namespace {

using Kind = Token::Kind;

constexpr size_t kMaxSequenceBytes = 256;
constexpr size_t kMaxStringBytes = 64 << 10;
constexpr int kMaxNumber = 9999;

constexpr bool IsPrintable(char c) { return c >= ' ' && c <= '~'; }

// From `at` come bytes below `least_final`, and then the final one.
Token Sequence(std::string_view bytes, size_t at, char least_final, Kind kind) {
  while (at < bytes.size() && at < kMaxSequenceBytes && bytes[at] >= ' ' &&
         bytes[at] < least_final) {
    ++at;
  }
  if (at == bytes.size()) return {Kind::kUnfinished, bytes};
  if (at == kMaxSequenceBytes || !IsPrintable(bytes[at])) {
    return {Kind::kIgnored, bytes.substr(0, at)};
  }
  return {kind, bytes.substr(0, at + 1)};
}

// A line's end ends it too, or stray bytes in binary output would hide all that follows.
Token ControlString(std::string_view bytes) {
  const size_t limit = std::min(bytes.size(), kMaxStringBytes);
  for (size_t at = 2; at < limit; ++at) {
    const char c = bytes[at];
    if (c == '\a') return {Kind::kIgnored, bytes.substr(0, at + 1)};
    if (c == kEscape || c == '\r' || c == '\n') return {Kind::kIgnored, bytes.substr(0, at)};
  }
  return {limit == kMaxStringBytes ? Kind::kIgnored : Kind::kUnfinished, bytes.substr(0, limit)};
}

Token Escaped(std::string_view bytes) {
  if (bytes.size() == 1) return {Kind::kUnfinished, bytes};
  if (bytes[1] == '[') return Sequence(bytes, 2, '@', Kind::kCommand);
  if (std::string_view("]PX^_").find(bytes[1]) != std::string_view::npos) {
    return ControlString(bytes);
  }
  return Sequence(bytes, 1, '0', Kind::kEscape);
}

bool IsCutCharacter(std::string_view bytes) {
  const auto lead = static_cast<unsigned char>(bytes[0]);
  const size_t size = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
  return lead >= 0xc2 && lead <= 0xf4 && bytes.size() < size &&
         std::ranges::all_of(bytes.substr(1), [](char c) { return (c & 0xc0) == 0x80; });
}

}  // namespace

Token FirstToken(std::string_view bytes) {
  size_t size = 0;
  while (size < bytes.size() && IsPrintable(bytes[size])) ++size;
  if (size > 0) return {Kind::kAscii, bytes.substr(0, size)};
  if (bytes[0] == kEscape) return Escaped(bytes);
  if ((bytes[0] & 0x80) == 0) return {Kind::kControl, bytes.substr(0, 1)};
  const Character character = DecodeCharacter(bytes);
  if (character.code == kInvalidCharacter) {
    return IsCutCharacter(bytes) ? Token{Kind::kUnfinished, bytes}
                                 : Token{Kind::kStray, bytes.substr(0, 1)};
  }
  const bool is_control = character.code < 0xa0;
  return {is_control ? Kind::kIgnored : Kind::kCharacter, bytes.substr(0, character.size)};
}

std::vector<int> NumbersOf(std::string_view parameters) {
  std::vector<int> numbers = {0};
  for (const char c : parameters) {
    if (c == ';') {
      numbers.push_back(0);
    } else if (IsDigit(c)) {
      numbers.back() = std::min(kMaxNumber, numbers.back() * 10 + (c - '0'));
    } else {
      return {};
    }
  }
  return numbers;
}

std::vector<int> PrivateModesOf(const Token& command) {
  if ((command.last() != 'h' && command.last() != 'l') || !command.parameters().starts_with('?')) {
    return {};
  }
  return NumbersOf(command.parameters().substr(1));
}

}  // namespace tandem::shell
