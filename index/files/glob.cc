#include "index/files/glob.h"

#include <algorithm>
#include <optional>

#include "protocol/base/strings.h"

namespace tandem {
namespace {

constexpr size_t kNone = std::string_view::npos;

// A byte of the path, in both cases if case is ignored.
struct Letter {
  Letter(char c, LetterCase letter_case) : one(c), other(c) {
    if (letter_case == LetterCase::kIgnored && IsLetter(c)) other = static_cast<char>(c ^ 0x20);
  }

  bool Is(char c) const { return one == c || other == c; }

  bool IsBetween(unsigned char low, unsigned char high) const {
    const auto within = [&](unsigned char c) { return low <= c && c <= high; };
    return within(one) || within(other);
  }

  char one;
  char other;
};

// Nothing if POSIX has no class of that name.
std::optional<bool> IsInClass(Letter letter, std::string_view name) {
  const char c = letter.one;
  const bool visible = letter.IsBetween('!', '~');
  if (name == "alnum") return IsLetter(c) || IsDigit(c);
  if (name == "alpha") return IsLetter(c);
  if (name == "blank") return c == ' ' || c == '\t';
  if (name == "cntrl") return letter.IsBetween(0, 0x1f) || c == 0x7f;
  if (name == "digit") return IsDigit(c);
  if (name == "graph") return visible;
  if (name == "lower") return letter.IsBetween('a', 'z');
  if (name == "print") return visible || c == ' ';
  if (name == "punct") return visible && !IsLetter(c) && !IsDigit(c);
  if (name == "space") return IsSpace(c);
  if (name == "upper") return letter.IsBetween('A', 'Z');
  if (name == "xdigit") return IsDigit(c) || (ToLower(c) >= 'a' && ToLower(c) <= 'f');
  return std::nullopt;
}

// Removes a leading "[:name:]" and returns the name.
std::optional<std::string_view> TakeClassName(std::string_view& pattern) {
  if (!pattern.starts_with("[:")) return std::nullopt;
  const size_t close = pattern.find(']');
  if (close == kNone || close < 3 || pattern[close - 1] != ':') return std::nullopt;
  const std::string_view name = pattern.substr(2, close - 3);
  pattern.remove_prefix(close + 1);
  return name;
}

// Removes one byte, with the backslash before it if there is one.
std::optional<char> TakeLiteral(std::string_view& pattern) {
  if (pattern.starts_with('\\')) pattern.remove_prefix(1);
  if (pattern.empty()) return std::nullopt;
  const char literal = pattern.front();
  pattern.remove_prefix(1);
  return literal;
}

// Removes what follows a `[`, up to its `]`. A malformed set matches nothing.
bool TakeSet(std::string_view& pattern, Letter letter) {
  const bool negated = pattern.starts_with('!') || pattern.starts_with('^');
  if (negated) pattern.remove_prefix(1);
  bool found = false;
  do {
    if (const std::optional<std::string_view> name = TakeClassName(pattern)) {
      const std::optional<bool> member = IsInClass(letter, *name);
      if (!member) return false;
      found |= *member;
      continue;
    }
    const std::optional<char> low = TakeLiteral(pattern);
    if (!low) return false;
    found |= letter.Is(*low);
    if (pattern.starts_with('-') && !pattern.starts_with("-]")) {
      pattern.remove_prefix(1);
      const std::optional<char> high = TakeLiteral(pattern);
      if (!high) return false;
      found |= letter.IsBetween(*low, *high);
    }
  } while (!pattern.starts_with(']'));
  pattern.remove_prefix(1);
  return found != negated;
}

// Removes the part of `pattern` that stands for one byte, and says whether `letter` fits it.
bool TakeOne(std::string_view& pattern, Letter letter) {
  const char first = pattern.front();
  if (first == '?' || first == '[') {
    pattern.remove_prefix(1);
    return !letter.Is('/') && (first == '?' || TakeSet(pattern, letter));
  }
  const std::optional<char> literal = TakeLiteral(pattern);
  return literal && letter.Is(*literal);
}

// What is left to match.
struct Rest {
  std::string_view pattern;
  std::string_view path;
};

}  // namespace

// Only the latest `*` and the latest `**/` are ever tried again: whatever an earlier one could
// swallow in addition, the later one can swallow instead.
bool MatchesGlob(std::string_view pattern, std::string_view path, LetterCase letter_case) {
  Rest rest{pattern, path};
  Rest after_star;
  Rest after_folders;
  for (;;) {
    if (rest.pattern.starts_with('*')) {
      const size_t at = pattern.size() - rest.pattern.size();
      const size_t stars = std::min(rest.pattern.find_first_not_of('*'), rest.pattern.size());
      const bool crosses = stars > 1 && (at == 0 || pattern[at - 1] == '/');
      rest.pattern.remove_prefix(stars);
      if (crosses && rest.pattern.empty()) return true;
      if (crosses && rest.pattern.starts_with('/')) {
        rest.pattern.remove_prefix(1);
        after_folders = rest;
        after_star = {};
      } else {
        after_star = rest;
      }
    } else if (rest.pattern.empty() && rest.path.empty()) {
      return true;
    } else if (!rest.pattern.empty() && !rest.path.empty() &&
               TakeOne(rest.pattern, Letter(rest.path.front(), letter_case))) {
      if (rest.path.front() == '/') after_star = {};
      rest.path.remove_prefix(1);
    } else if (!after_star.path.empty() && after_star.path.front() != '/') {
      after_star.path.remove_prefix(1);
      rest = after_star;
    } else {
      const size_t slash = after_folders.path.find('/');
      if (slash == kNone) return false;
      after_folders.path.remove_prefix(slash + 1);
      rest = after_folders;
      after_star = {};
    }
  }
}

}  // namespace tandem
