#include "index/files/ignore_list.h"

#include <algorithm>
#include <tuple>

#include "protocol/base/encoding.h"
#include "protocol/base/path.h"
#include "protocol/base/strings.h"

namespace tandem {
namespace {

constexpr size_t kNone = std::string_view::npos;
constexpr std::string_view kSpecial = "*?[]\\";

std::string PatternText(std::string_view bytes) {
  const Encoding encoding = DetectEncoding(bytes).value_or(Encoding{});
  bytes.remove_prefix(ByteOrderMarkSize(encoding));
  if (encoding.charset == Charset::kWindows1252) return std::string(bytes);
  return ToUtf8(bytes, encoding.charset);
}

// A space after a backslash stays.
std::string_view WithoutTrailingSpaces(std::string_view line) {
  size_t end = 0;
  for (size_t at = 0; at < line.size(); ++at) {
    if (line[at] == ' ') continue;
    if (line[at] == '\\') ++at;
    end = at + 1;
  }
  return line.substr(0, end);
}

// Slashes are left out, since `**/` may match nothing at all.
std::string_view LongestLiteral(std::string_view glob) {
  glob = glob.substr(0, glob.find_first_of("[\\"));
  std::string_view longest;
  for (size_t at = 0; at < glob.size();) {
    const size_t end = std::min(glob.find_first_of("*?/", at), glob.size());
    if (end - at > longest.size()) longest = glob.substr(at, end - at);
    at = end + 1;
  }
  return longest;
}

}  // namespace

IgnoreList::IgnoreList(std::string_view bytes, LetterCase letter_case) : letter_case_(letter_case) {
  const std::string text = PatternText(bytes);
  uint32_t number = 0;
  for (std::string_view line : Split(text, '\n')) {
    if (line.ends_with('\r')) line.remove_suffix(1);
    if (!line.starts_with('#')) Add(WithoutTrailingSpaces(line), ++number);
  }
  std::sort(patterns_.begin(), patterns_.end(), [](const Pattern& a, const Pattern& b) {
    return std::tie(a.last_byte, b.line) < std::tie(b.last_byte, a.line);
  });
}

void IgnoreList::Add(std::string_view text, uint32_t line) {
  Pattern pattern{.line = line, .negated = text.starts_with('!')};
  if (pattern.negated) text.remove_prefix(1);
  pattern.folders_only = text.ends_with('/');
  if (pattern.folders_only) text.remove_suffix(1);
  pattern.anchored = text.find('/') != kNone;
  if (text.starts_with('/')) text.remove_prefix(1);
  if (text.empty()) return;

  const size_t last_special = text.find_last_of(kSpecial);
  if (last_special == kNone) {
    pattern.shape = Pattern::Shape::kLiteral;
    pattern.literal = text;
  } else if (last_special == 0 && text.front() == '*' && !pattern.anchored) {
    pattern.shape = Pattern::Shape::kSuffix;
    pattern.literal = text.substr(1);
  } else {
    pattern.glob = text;
    pattern.literal = LongestLiteral(text);
  }
  if (last_special != text.size() - 1) pattern.last_byte = ToLower(text.back());
  if (letter_case_ == LetterCase::kIgnored) pattern.literal = ToLower(pattern.literal);
  patterns_.push_back(std::move(pattern));
}

bool IgnoreList::Pattern::Matches(std::string_view subject, LetterCase letter_case) const {
  if (shape == Shape::kLiteral) return subject == literal;
  if (shape == Shape::kSuffix) return subject.ends_with(literal);
  return subject.find(literal) != kNone && MatchesGlob(glob, subject, letter_case);
}

std::span<const IgnoreList::Pattern> IgnoreList::EndingIn(char last_byte) const {
  const auto begin =
      std::partition_point(patterns_.begin(), patterns_.end(),
                           [&](const Pattern& p) { return p.last_byte < last_byte; });
  return {begin, std::partition_point(begin, patterns_.end(),
                                      [&](const Pattern& p) { return p.last_byte == last_byte; })};
}

std::optional<bool> IgnoreList::Ignores(std::string_view path, EntryKind kind) const {
  if (path.empty()) return std::nullopt;
  std::string folded;
  if (letter_case_ == LetterCase::kIgnored) path = folded = ToLower(path);
  const std::string_view name = NameOfFile(path);
  const Pattern* latest = nullptr;
  for (const char last_byte : {ToLower(path.back()), '\0'}) {
    for (const Pattern& pattern : EndingIn(last_byte)) {
      if (latest != nullptr && pattern.line < latest->line) break;
      if (pattern.folders_only && kind != EntryKind::kFolder) continue;
      if (pattern.Matches(pattern.anchored ? path : name, letter_case_)) latest = &pattern;
    }
  }
  if (latest == nullptr) return std::nullopt;
  return !latest->negated;
}

void IgnoreChain::Add(std::string_view folder, std::string_view bytes, LetterCase letter_case) {
  if (bytes.empty()) return;
  innermost_ = std::make_shared<const Link>(
      Link{IgnoreList(bytes, letter_case), PrefixSize(folder), std::move(innermost_)});
}

bool IgnoreChain::Ignores(std::string_view path, EntryKind kind) const {
  for (const Link* link = innermost_.get(); link != nullptr; link = link->outer.get()) {
    const std::optional<bool> ignored = link->list.Ignores(path.substr(link->prefix_size), kind);
    if (ignored) return *ignored;
  }
  return false;
}

}  // namespace tandem
