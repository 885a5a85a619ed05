#include "editing/document.h"

#include <algorithm>

#include "editing/matching/occurrences.h"

namespace tandem::editing {
namespace {

bool HasReturn(std::string_view text) { return text.find('\r') != text.npos; }

std::string WithPlainEndings(std::string_view text, std::vector<uint32_t>* shortened = nullptr) {
  std::string plain;
  plain.reserve(text.size());
  for (size_t at = 0; (at = text.find('\r')) != text.npos;) {
    plain += text.substr(0, at);
    const bool pair = text.substr(at).starts_with("\r\n");
    if (pair && shortened != nullptr) shortened->push_back(plain.size());
    plain += '\n';
    text.remove_prefix(at + (pair ? 2 : 1));
  }
  plain += text;
  return plain;
}

// The old line that a new line repeats, or else the nearest of those that it replaces.
uint32_t OldLineOf(uint32_t line, const std::vector<Hunk>& hunks) {
  const auto next =
      std::ranges::upper_bound(hunks, line, {}, [](const Hunk& hunk) { return hunk.after.begin; });
  if (next == hunks.begin()) return line;
  const auto& [before, after] = *std::prev(next);
  if (line >= after.end) return before.end + (line - after.end);
  return before.begin + std::min(line - after.begin, std::max(before.size(), 1U) - 1);
}

}  // namespace

Document::Document(std::string_view text) : text_(text), lines_(text) {
  if (HasReturn(text)) plain_ = WithPlainEndings(text, &shortened_);
}

uint32_t Document::OffsetInText(size_t plain_offset) const {
  return plain_offset + (std::ranges::lower_bound(shortened_, plain_offset) - shortened_.begin());
}

const LooseText& Document::loose() const {
  if (!loose_) loose_.emplace(lines_);
  return *loose_;
}

LineSpan Document::LinesOf(ByteRange range) const {
  const bool appends = range.begin == text_.size();
  const uint32_t first = appends ? lines_.line_count() : lines_.LineOf(range.begin);
  return {first, (range.empty() ? first : lines_.LineOf(range.end - 1)) + 1};
}

void Document::Find(std::string_view search, const std::function<bool(ByteRange)>& visit) const {
  const bool literal = plain_.empty() || HasReturn(search);
  const auto offset = [&](size_t at) -> uint32_t { return literal ? at : OffsetInText(at); };
  ForEachOccurrence(literal ? text_ : plain_, search, [&](size_t at) {
    return visit({offset(at), offset(at + search.size())});
  });
}

// A last line that has no ending goes by the one before it.
std::string_view Document::EndingOf(uint32_t line) const {
  line = std::min(line, lines_.LineOf(text_.size()) - 1);
  return ByteRange{lines_.LineRange(line).end, lines_.LineStart(line + 1)}.In(text_);
}

StatusOr<std::string> Document::WithLocalEndings(std::string_view replacement,
                                                 ByteRange range) const {
  if (plain_.empty() || replacement.find('\n') == replacement.npos) return std::string(replacement);
  ASSIGN_OR_RETURN(const std::vector<Hunk> hunks,
                   DiffLines(WithPlainEndings(range.In(text_)), WithPlainEndings(replacement)));
  const uint32_t first = lines_.LineOf(range.begin);
  const uint32_t last = lines_.LineOf(range.empty() ? range.begin : range.end - 1);
  const LineIndex new_lines(replacement);
  std::string local;
  for (uint32_t line = 0; line < new_lines.line_count(); ++line) {
    const ByteRange content = new_lines.LineRange(line);
    const std::string_view given =
        ByteRange{content.end, new_lines.LineStart(line + 1)}.In(replacement);
    local += content.In(replacement);
    local += given == "\n" ? EndingOf(std::min(first + OldLineOf(line, hunks), last)) : given;
  }
  return local;
}

}  // namespace tandem::editing
