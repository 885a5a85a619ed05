#include "editing/merge.h"

#include <algorithm>
#include <array>
#include <vector>

#include "editing/diff.h"
#include "editing/line_starts.h"
#include "protocol/base/encoding.h"
#include "protocol/base/strings.h"
#include "protocol/base/utf8.h"

namespace tandem::editing {
namespace {

// Lines as the diff counts them.
class Lines {
 public:
  explicit Lines(std::string_view text) : text_(text), starts_(LineStarts(text)) {}

  uint32_t count() const { return starts_.size() - 1; }
  std::string_view In(LineSpan span) const {
    return text_.substr(starts_[span.begin], starts_[span.end] - starts_[span.begin]);
  }

 private:
  std::string_view text_;
  std::vector<uint32_t> starts_;
};

// Lines that `ours` replaces pin it down. An insertion has only its neighbours to go by.
bool Collide(LineSpan ours, LineSpan theirs) {
  if (ours.size() == 0) return theirs.begin <= ours.begin && ours.begin <= theirs.end;
  return ours.begin < theirs.end && theirs.begin < ours.end;
}

// The diff may have paired our lines with a copy of them. It shows as a change that touches
// ours while one of our neighbours turns up among the new lines.
bool MayBeMisplaced(LineSpan ours, const std::vector<Hunk>& theirs, const Lines& base,
                    const Lines& current) {
  const auto touches = [&](const Hunk& other) {
    return other.before.end == ours.begin || other.before.begin == ours.end;
  };
  if (std::none_of(theirs.begin(), theirs.end(), touches)) return false;
  for (const uint32_t neighbour : {ours.begin - 1, ours.end}) {
    if (neighbour >= base.count()) continue;
    const std::string_view line = base.In({neighbour, neighbour + 1});
    if (std::none_of(line.begin(), line.end(), IsWordByte)) continue;
    for (const Hunk& other : theirs) {
      for (uint32_t added = other.after.begin; added < other.after.end; ++added) {
        if (current.In({added, added + 1}) == line) return true;
      }
    }
  }
  return false;
}

Status Conflict(LineSpan lines) {
  if (lines.size() > 1) {
    return Error(ErrorCode::kConflict, "lines {}-{} have changed since", lines.begin + 1,
                 lines.end);
  }
  return Error(ErrorCode::kConflict, "line {} has changed since", lines.begin + 1);
}

StatusOr<std::string> MergeText(std::string_view base, std::string_view wanted,
                                std::string_view current) {
  ASSIGN_OR_RETURN(const std::vector<Hunk> ours, DiffLines(base, wanted));
  ASSIGN_OR_RETURN(const std::vector<Hunk> theirs, DiffLines(base, current));
  const Lines base_lines(base);
  const Lines wanted_lines(wanted);
  const Lines current_lines(current);
  std::string merged;
  uint32_t copied = 0;
  int64_t shift = 0;  // From a line of `base` to the same line of `current`.
  bool joins_lines = false;
  const auto append = [&](std::string_view lines) {
    joins_lines |= !lines.empty() && !merged.empty() && !merged.ends_with('\n');
    merged += lines;
  };
  auto other = theirs.begin();
  for (const Hunk& hunk : ours) {
    for (; other != theirs.end() && other->before.end <= hunk.before.begin &&
           !Collide(hunk.before, other->before);
         ++other) {
      shift = int64_t{other->after.end} - other->before.end;
    }
    if (other != theirs.end() && Collide(hunk.before, other->before)) {
      const bool already_made = other->before == hunk.before &&
                                current_lines.In(other->after) == wanted_lines.In(hunk.after);
      if (already_made) continue;
      return Conflict(other->after);
    }
    if (MayBeMisplaced(hunk.before, theirs, base_lines, current_lines)) {
      return Error(ErrorCode::kConflict,
                   "the text around line {} has changed since, and has a twin",
                   hunk.before.begin + shift + 1);
    }
    append(current_lines.In({copied, static_cast<uint32_t>(hunk.before.begin + shift)}));
    append(wanted_lines.In(hunk.after));
    copied = hunk.before.end + shift;
  }
  append(current_lines.In({copied, current_lines.count()}));
  // One side took the final newline away and the other added lines after it.
  if (joins_lines) return Conflict(theirs.back().after);
  return merged;
}

}  // namespace

StatusOr<std::string> Merge(std::string_view base, std::string_view wanted,
                            std::string_view current) {
  std::array<std::string_view, 3> sides = {base, wanted, current};
  std::array<Encoding, 3> encodings;
  for (size_t i = 0; i < sides.size(); ++i) {
    const std::optional<Encoding> encoding = DetectEncoding(sides[i]);
    if (!encoding) return Error(ErrorCode::kConflict, "it has changed since, and is binary");
    encodings[i] = *encoding;
    sides[i].remove_prefix(ByteOrderMarkSize(*encoding));
  }
  const bool any_utf16 = std::ranges::any_of(encodings, [](Encoding encoding) {
    return encoding.charset == Charset::kUtf16Le || encoding.charset == Charset::kUtf16Be;
  });
  // An editor's text is UTF-8 whatever its file is in.
  const auto is_ascii = [&](size_t i) { return AsciiPrefix(sides[i]) == sides[i].size(); };
  const auto is_foreign = [&](size_t i) {
    return is_ascii(i) || encodings[i].charset != encodings[2].charset;
  };
  const bool recoded =
      !is_ascii(2) && is_foreign(0) && is_foreign(1) && !(is_ascii(0) && is_ascii(1));
  if (!any_utf16 && !recoded) {
    // Left undecoded: one edit can change which 8-bit encoding a file is taken for.
    ASSIGN_OR_RETURN(const std::string merged, MergeText(sides[0], sides[1], sides[2]));
    return Encode(merged, {Charset::kUtf8, encodings[2].byte_order_mark});
  }
  const auto text = [&](size_t i) { return ToUtf8(sides[i], encodings[i].charset); };
  ASSIGN_OR_RETURN(const std::string merged, MergeText(text(0), text(1), text(2)));
  return Encode(merged, encodings[2]);
}

}  // namespace tandem::editing
