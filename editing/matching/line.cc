#include "editing/matching/line.h"

#include "protocol/base/strings.h"
#include "protocol/base/utf8.h"

namespace tandem::editing {
namespace {

// A character's ASCII look-alike, if it is a space or a quote, or else just its first byte.
struct Folded {
  char plain;
  uint32_t size;
};

Folded FoldAt(std::string_view text, size_t at) {
  const char first = text[at];
  if (static_cast<unsigned char>(first) < 0xc2) return {IsSpace(first) ? ' ' : first, 1};
  const auto [code, bytes] = DecodeCharacter(text.substr(at));
  const auto size = static_cast<uint32_t>(bytes);
  if (code == 0xa0 || code == 0x202f || (code >= 0x2000 && code <= 0x200a)) return {' ', size};
  if (code >= 0x2018 && code <= 0x201b) return {'\'', size};
  if (code >= 0x201c && code <= 0x201f) return {'"', size};
  return {first, 1};
}

// `a - -b` is not `a--b`.
bool WouldFuse(char left, char right) {
  return (IsWordByte(left) && IsWordByte(right)) ||
         (left == right && (left == '+' || left == '-' || left == '&'));
}

// After a word, only a prefix such as Python's f or r makes it more than an apostrophe.
bool IsApostrophe(std::string_view before) {
  size_t start = before.size();
  while (start > 0 && IsWordByte(before[start - 1])) --start;
  const std::string_view word = before.substr(start);
  return word.size() > 2 || word.find_first_not_of("bfruBFRUL") != word.npos;
}

}  // namespace

Line Line::Of(std::string_view text) {
  size_t end = text.size();
  while (end > 0) {
    const size_t last = CharacterStart(text, end - 1);
    if (FoldAt(text, last).plain != ' ') break;
    end = last;
  }
  size_t begin = 0;
  while (begin < end && FoldAt(text, begin).plain == ' ') begin += FoldAt(text, begin).size;
  return {text.substr(0, begin), text.substr(begin, end - begin), text.substr(end)};
}

std::vector<Line> SplitLines(std::string_view text) {
  std::vector<Line> lines;
  for (size_t end = 0; (end = text.find_first_of("\r\n")) != text.npos;) {
    lines.push_back(Line::Of(text.substr(0, end)));
    text.remove_prefix(end + (text.substr(end).starts_with("\r\n") ? 2 : 1));
  }
  lines.push_back(Line::Of(text));
  return lines;
}

void AppendKey(std::string_view line, std::string& key, std::vector<ByteRange>* sources) {
  // Every byte of a file passes through here, so the key is written in place.
  size_t end = key.size();
  key.resize(end + line.size());
  char* const out = key.data();
  const auto put = [&](char c, ByteRange source) {
    out[end++] = c;
    if (sources != nullptr) sources->push_back(source);
  };
  char previous = ' ';
  bool spaced = false;
  for (uint32_t at = 0; at < line.size();) {
    const auto [plain, size] =
        line[at] > ' ' && line[at] < '\x7f' ? Folded{line[at], 1} : FoldAt(line, at);
    if (plain != ' ') {
      if (spaced && WouldFuse(previous, plain)) put(' ', {at, at});
      put(plain, {at, at + size});
      previous = plain;
    }
    spaced = plain == ' ';
    at += size;
  }
  key.resize(end);
}

std::string KeyOf(std::string_view line) {
  std::string key;
  AppendKey(line, key);
  return key;
}

std::string WithPlainQuotes(std::string_view text) {
  std::string result;
  for (size_t at = 0; at < text.size();) {
    const auto [plain, size] = FoldAt(text, at);
    result += plain == ' ' ? text.substr(at, size) : std::string_view(&plain, 1);
    at += size;
  }
  return result;
}

std::vector<ByteRange> LiteralsIn(std::string_view line) {
  std::vector<ByteRange> literals;
  char quote = 0;
  uint32_t begin = 0;
  for (uint32_t at = 0; at < line.size();) {
    const auto [plain, size] = FoldAt(line, at);
    if (quote == 0) {
      if (plain == '"' || plain == '`' || (plain == '\'' && !IsApostrophe(line.substr(0, at)))) {
        quote = plain;
        begin = at;
      }
    } else if (plain == quote) {
      literals.push_back({begin, at + size});
      quote = 0;
    }
    at += plain == '\\' ? 2 : size;
  }
  return literals;
}

bool SplitsWord(std::string_view text, size_t offset) {
  if (offset == 0 || offset >= text.size()) return false;
  const auto in_word = [](char c) { return IsLetter(c) || IsDigit(c) || c == '_'; };
  const auto decimal_point = [&](size_t at) {
    return text[at] == '.' && at > 0 && at + 1 < text.size() && IsDigit(text[at - 1]) &&
           IsDigit(text[at + 1]);
  };
  if (decimal_point(offset) || decimal_point(offset - 1)) return true;
  const bool after_escape = offset > 1 && text[offset - 2] == '\\';
  return in_word(text[offset - 1]) && in_word(text[offset]) && !after_escape;
}

bool SplitsKey(std::string_view text, size_t offset, std::string_view search) {
  if (offset < 2 || text[offset - 1] != '-' || !IsLetter(text[offset - 2])) return false;
  size_t end = 0;
  while (end < search.size() && (IsWordByte(search[end]) || search[end] == '-')) ++end;
  const std::string_view rest = Trim(search.substr(end));
  return end > 0 && IsLetter(search[0]) &&
         (rest.starts_with(':') || (rest.starts_with('=') && !rest.starts_with("==")));
}

}  // namespace tandem::editing
