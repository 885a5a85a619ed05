#include "editing/patch/hunk.h"

#include <algorithm>

#include "protocol/base/strings.h"

namespace tandem::editing {
namespace {

// One side of an `@@` line.
struct Span {
  std::optional<int64_t> start;
  std::optional<int64_t> count;
};

Span ReadSpan(std::string_view header, char sign) {
  if (!header.starts_with("@@")) return {};
  header = header.substr(0, header.find("@@", 2));
  const size_t mark = header.find(sign);
  if (mark == std::string_view::npos) return {};
  header.remove_prefix(mark + 1);
  const std::vector<std::string_view> numbers = Split(header.substr(0, header.find(' ')), ',');
  const std::optional<int64_t> start = ParseInteger(numbers[0]);
  if (!start || *start < 0 || *start > UINT32_MAX) return {};
  return {start, numbers.size() == 1 ? 1 : ParseInteger(numbers[1])};
}

// A blank line is context that has lost its space.
char MarkOf(std::string_view line) { return line.empty() ? ' ' : line[0]; }

bool IsBodyLine(std::string_view line) {
  const char mark = MarkOf(line);
  return mark == ' ' || mark == '-' || mark == '+' || line.starts_with("\\ ");
}

// Of the two names only a header has these.
bool HasGitNames(const PatchLines& lines, size_t i) {
  return lines[i].starts_with("--- a/") || lines[i].starts_with("--- /dev/null") ||
         lines[i].substr(4) == lines[i + 1].substr(4);
}

bool StartsFile(const PatchLines& lines, size_t i) {
  if (!lines.IsNamePair(i)) return false;
  const bool has_no_file = lines[i] == "--- /dev/null" || lines[i + 1] == "+++ /dev/null";
  return lines[i + 2].starts_with("@@") || has_no_file ||
         (lines[i].starts_with("--- a/") && lines[i + 1].starts_with("+++ b/"));
}

// format-patch ends with "-- " and git's version.
bool IsSignature(const PatchLines& lines, size_t i) {
  return (lines[i] == "-- " || lines[i] == "--") && IsDigit(MarkOf(lines[i + 1]));
}

bool EndsBody(const PatchLines& lines, size_t i) {
  return i >= lines.size() || !IsBodyLine(lines[i]) || StartsFile(lines, i) ||
         IsSignature(lines, i);
}

// Where the body ends if the counts are right: it then holds that many lines, and no more follow.
std::optional<size_t> EndByCounts(const PatchLines& lines, size_t i, Span before, Span after) {
  if (!before.count || !after.count) return std::nullopt;
  int64_t old_left = *before.count;
  int64_t new_left = *after.count;
  for (; old_left > 0 || new_left > 0 || lines[i].starts_with("\\ "); ++i) {
    if (i >= lines.size() || !IsBodyLine(lines[i]) || IsSignature(lines, i) ||
        (StartsFile(lines, i) && HasGitNames(lines, i))) {
      return std::nullopt;
    }
    const char mark = MarkOf(lines[i]);
    old_left -= mark == ' ' || mark == '-' ? 1 : 0;
    new_left -= mark == ' ' || mark == '+' ? 1 : 0;
    if (old_left < 0 || new_left < 0) return std::nullopt;
  }
  size_t next = i;
  while (next < lines.size() && lines[next].empty()) ++next;
  const bool is_signed = lines[i] == "-- " && !IsBodyLine(lines[i + 1]) &&
                         !lines[i + 1].starts_with("@@") && !lines[i + 1].starts_with("diff ") &&
                         !lines.IsFence(i + 1);
  return EndsBody(lines, next) || is_signed ? std::optional(i) : std::nullopt;
}

StatusOr<size_t> EndByLines(const PatchLines& lines, size_t first) {
  size_t end = first;
  while (!EndsBody(lines, end)) ++end;
  const std::string_view next = lines[end];
  const bool is_expected = IsBodyLine(next) || lines.IsFence(end) || next.starts_with("@@") ||
                           next.starts_with("diff ") || next.starts_with("Index: ");
  if (!is_expected && (end == first || !lines[end - 1].empty())) {
    return lines.Invalid(end, "each line of a hunk must start with a space, `-` or `+`");
  }
  while (end > first && lines[end - 1].empty()) --end;
  return end;
}

}  // namespace

PatchLines::PatchLines(std::string_view patch) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (patch.starts_with(kByteOrderMark)) patch.remove_prefix(kByteOrderMark.size());
  lines_ = Split(patch, '\n');
  // If only some lines have a \r, it is the patched file's.
  const bool is_crlf = lines_.size() > 1 && std::all_of(lines_.begin(), lines_.end() - 1,
                                                        [](auto l) { return l.ends_with('\r'); });
  if (lines_.back().empty()) lines_.pop_back();
  for (std::string_view& line : lines_) {
    if (is_crlf && line.ends_with('\r')) line.remove_suffix(1);
  }
}

std::string_view PatchLines::operator[](size_t i) const {
  if (i >= lines_.size()) return {};
  return lines_[i].substr(0, lines_[i].size() - (lines_[i].ends_with('\r') ? 1 : 0));
}

std::string_view PatchLines::Content(size_t i) const {
  return lines_[i].substr((*this)[i].empty() ? 0 : 1);
}

bool PatchLines::IsFence(size_t i) const {
  return (*this)[i].starts_with("```") || (*this)[i].starts_with("~~~");
}

bool PatchLines::IsNamePair(size_t i) const {
  return (*this)[i].starts_with("--- ") && (*this)[i + 1].starts_with("+++ ");
}

Status PatchLines::Blame(size_t i, const Status& status) const {
  return WithContext(status, fmt::format("line {} of the patch (\"{}\")", i + 1,
                                         EscapeControls(Abbreviate((*this)[i], 60))));
}

Status PatchLines::Invalid(size_t i, std::string_view why) const {
  return Blame(i, MakeError(ErrorCode::kInvalidInput, why));
}

StatusOr<PatchHunk> ReadHunk(const PatchLines& lines, size_t first) {
  const Span old_span = ReadSpan(lines[first], '-');
  PatchHunk hunk = {
      .line = first, .old_start = old_span.start, .says_insertion = old_span.count == 0};
  const size_t body = first + (lines[first].starts_with("@@") ? 1 : 0);
  if (const auto end = EndByCounts(lines, body, old_span, ReadSpan(lines[first], '+'))) {
    hunk.end = *end;
  } else {
    ASSIGN_OR_RETURN(hunk.end, EndByLines(lines, body));
  }

  for (size_t i = body; i < hunk.end; ++i) {
    const char mark = MarkOf(lines[i]);
    if (mark == '\\') {
      if (i > body && MarkOf(lines[i - 1]) != '\\') continue;
      return lines.Invalid(i, "this must follow the line that it is about");
    }
    hunk.changes |= mark != ' ';
    const bool is_last = i + 1 < hunk.end && MarkOf(lines[i + 1]) == '\\';
    for (std::string* side : {&hunk.before, &hunk.after}) {
      if (mark == (side == &hunk.before ? '+' : '-')) continue;
      if (!side->empty() && !side->ends_with('\n')) {
        return lines.Invalid(i, "this follows a line that is said to end the file");
      }
      *side += lines.Content(i);
      if (!is_last) *side += '\n';
    }
  }
  return hunk;
}

}  // namespace tandem::editing
