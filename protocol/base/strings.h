// String helpers on std::string_view. Debian builds abseil with a string_view type of its own,
// which does not convert from the standard one, so absl/strings cannot serve.
#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tandem {

constexpr bool IsSpace(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
constexpr bool IsDigit(char c) { return c >= '0' && c <= '9'; }
constexpr bool IsUpper(char c) { return c >= 'A' && c <= 'Z'; }
constexpr bool IsLower(char c) { return c >= 'a' && c <= 'z'; }
constexpr bool IsLetter(char c) { return IsUpper(c) || IsLower(c); }
constexpr char ToLower(char c) { return IsUpper(c) ? static_cast<char>(c - 'A' + 'a') : c; }

// A byte of a word: an ASCII letter or digit, `_`, or part of a non-ASCII character.
constexpr bool IsWordByte(char c) {
  return IsLetter(c) || IsDigit(c) || c == '_' || static_cast<unsigned char>(c) >= 0x80;
}

std::string ToLower(std::string_view text);
std::string_view Trim(std::string_view text);
std::vector<std::string_view> Split(std::string_view text, char separator);
std::string Join(std::span<const std::string> parts, std::string_view separator);

inline bool IsOneOf(std::string_view word, std::initializer_list<std::string_view> choices) {
  return std::ranges::find(choices, word) != choices.end();
}

// Whether `word` is one of `words`, which spaces separate.
bool IsAmong(std::string_view word, std::string_view words);

// Removes `prefix` from `text`, if it starts with that.
bool TakePrefix(std::string_view& text, std::string_view prefix);

// Trims `text` and turns each run of white space into one space.
std::string CollapseSpace(std::string_view text);

// At most `max_bytes` of `text`, cut between characters, with "…" after it if anything was cut.
std::string Abbreviate(std::string_view text, size_t max_bytes);

// `text` with control characters written as escapes, so that a terminal or a log shows them
// rather than obeys them. Line breaks and tabs are kept only if `keep_layout`.
std::string EscapeControls(std::string_view text, bool keep_layout = false);

// "1 file", "2 files".
std::string Count(uint64_t count, std::string_view noun);

// "512 B", "4 MiB", "1.5 GiB".
std::string FormatSize(uint64_t bytes);

// "2026-01-31T09:30:00.000Z".
std::string FormatTime(int64_t unix_ms);

std::optional<int64_t> ParseInteger(std::string_view text);

// Edit distance, ignoring ASCII case; swapping two neighbours counts as one edit.
size_t EditDistance(std::string_view a, std::string_view b);

// The choice that `text` is most likely a misspelling of, if any is close.
std::optional<std::string_view> Nearest(std::string_view text,
                                        std::span<const std::string_view> choices);

}  // namespace tandem
