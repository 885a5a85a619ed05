#include "protocol/base/strings.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <numeric>

#include "protocol/base/utf8.h"

namespace tandem {

std::string ToLower(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = ToLower(c);
  return lower;
}

std::string_view Trim(std::string_view text) {
  while (!text.empty() && IsSpace(text.front())) text.remove_prefix(1);
  while (!text.empty() && IsSpace(text.back())) text.remove_suffix(1);
  return text;
}

std::vector<std::string_view> Split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (size_t end = 0; (end = text.find(separator)) != std::string_view::npos;) {
    parts.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  parts.push_back(text);
  return parts;
}

std::string Join(std::span<const std::string> parts, std::string_view separator) {
  std::string joined;
  for (const std::string& part : parts) {
    if (&part != parts.data()) joined += separator;
    joined += part;
  }
  return joined;
}

bool IsAmong(std::string_view word, std::string_view words) {
  if (word.empty() || word.find(' ') != std::string_view::npos) return false;
  for (size_t at = 0; (at = words.find(word, at)) != std::string_view::npos; ++at) {
    const size_t end = at + word.size();
    if ((at == 0 || words[at - 1] == ' ') && (end == words.size() || words[end] == ' '))
      return true;
  }
  return false;
}

bool TakePrefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

std::string CollapseSpace(std::string_view text) {
  std::string collapsed;
  for (const char c : Trim(text)) {
    if (!IsSpace(c)) {
      collapsed += c;
    } else if (collapsed.back() != ' ') {
      collapsed += ' ';
    }
  }
  return collapsed;
}

std::string Abbreviate(std::string_view text, size_t max_bytes) {
  if (text.size() <= max_bytes) return std::string(text);
  return std::string(text.substr(0, CharacterStart(text, max_bytes))) + "…";
}

std::string EscapeControls(std::string_view text, bool keep_layout) {
  std::string escaped;
  for (size_t at = 0; at < text.size();) {
    const auto [code, size] = DecodeCharacter(text.substr(at));
    const bool control = code < 0x20 || (code >= 0x7f && code < 0xa0);
    if (code == kInvalidCharacter) {
      escaped += fmt::format("\\x{:02x}", static_cast<unsigned char>(text[at]));
    } else if ((code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069)) {
      // These break a line, or show it in another order than it is read in.
      escaped += fmt::format("\\u{:04x}", static_cast<uint32_t>(code));
    } else if (!control || (keep_layout && (code == '\n' || code == '\t'))) {
      escaped += text.substr(at, size);
    } else if (code == '\n' || code == '\r' || code == '\t') {
      escaped += code == '\n' ? "\\n" : code == '\r' ? "\\r" : "\\t";
    } else {
      escaped += fmt::format("\\x{:02x}", static_cast<uint32_t>(code));
    }
    at += size;
  }
  return escaped;
}

std::string Count(uint64_t count, std::string_view noun) {
  const bool sibilant = noun.ends_with("ch") || noun.ends_with('s');
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : sibilant ? "es" : "s");
}

std::string FormatSize(uint64_t bytes) {
  constexpr std::array kUnits = {"B", "KiB", "MiB", "GiB", "TiB"};
  size_t unit = 0;
  while (unit + 1 < kUnits.size() && bytes >> (10 * (unit + 1)) != 0) ++unit;
  const uint64_t scale = uint64_t{1} << (10 * unit);
  if (bytes % scale == 0) return fmt::format("{} {}", bytes / scale, kUnits[unit]);
  // Rounded up, so that a size just over a limit does not read as the limit itself.
  const uint64_t tenths = (bytes * 10 + scale - 1) / scale;
  return fmt::format("{}.{} {}", tenths / 10, tenths % 10, kUnits[unit]);
}

std::string FormatTime(int64_t unix_ms) {
  const time_t seconds = unix_ms / 1000;
  tm utc{};
  gmtime_r(&seconds, &utc);
  char text[32];
  strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%S", &utc);
  return fmt::format("{}.{:03}Z", text, unix_ms % 1000);
}

std::optional<int64_t> ParseInteger(std::string_view text) {
  int64_t value = 0;
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, value);
  if (error != std::errc() || stop != end) return std::nullopt;
  return value;
}

size_t EditDistance(std::string_view a, std::string_view b) {
  std::vector<size_t> two_back(b.size() + 1);
  std::vector<size_t> previous(b.size() + 1);
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  const auto same = [&](size_t i, size_t j) { return ToLower(a[i - 1]) == ToLower(b[j - 1]); };
  for (size_t i = 1; i <= a.size(); ++i) {
    two_back.swap(previous);
    previous.swap(row);
    row[0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({previous[j] + 1, row[j - 1] + 1, previous[j - 1] + (same(i, j) ? 0 : 1)});
      if (i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j)) {
        row[j] = std::min(row[j], two_back[j - 2] + 1);
      }
    }
  }
  return row.back();
}

std::optional<std::string_view> Nearest(std::string_view text,
                                        std::span<const std::string_view> choices) {
  constexpr size_t kLongestCompared = 64;
  const std::string lower = ToLower(text.substr(0, kLongestCompared));
  std::optional<std::string_view> nearest;
  size_t least = SIZE_MAX;
  for (const std::string_view choice : choices) {
    const std::string other = ToLower(choice);
    size_t distance = EditDistance(lower, other);
    const bool one_holds_other =
        std::min(lower.size(), other.size()) >= 3 &&
        (other.find(lower) != std::string::npos || lower.find(other) != std::string::npos);
    if (one_holds_other) distance = std::min<size_t>(distance, 2);
    // A wrong guess misleads more than none does, so at most a third may differ.
    const bool is_slip = distance <= std::max<size_t>(1, std::max(lower.size(), other.size()) / 3);
    if ((is_slip || one_holds_other) && distance < least) {
      least = distance;
      nearest = choice;
    }
  }
  return nearest;
}

}  // namespace tandem
