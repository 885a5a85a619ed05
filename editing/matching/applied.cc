#include "editing/matching/applied.h"

#include <algorithm>

#include "editing/matching/excerpt.h"
#include "editing/matching/occurrences.h"
#include "protocol/base/multiline_error.h"
#include "protocol/base/strings.h"

namespace tandem::editing {
namespace {

constexpr int kMaxPlacesTried = 8;

// In the form of LooseText::keys, without blank lines at the edges.
std::string KeysOf(std::string_view text) {
  std::string keys = "\n";
  for (const Line& line : SplitLines(Trim(text))) {
    AppendKey(line.body, keys);
    keys += '\n';
  }
  return keys;
}

size_t WordBytes(std::string_view text) { return std::ranges::count_if(text, IsWordByte); }

// Where `text` has `fresh` around `range`, whose own text is a part of that.
std::optional<ByteRange> FindAround(std::string_view text, ByteRange range,
                                    std::string_view fresh) {
  const std::string_view old = range.In(text);
  // A brace or a blank line may well be added next to its like.
  if (old.empty() || WordBytes(fresh) <= WordBytes(old)) return std::nullopt;
  std::optional<ByteRange> found;
  int tried = 0;
  ForEachOccurrence(fresh, old, [&](size_t at) {
    if (at > range.begin) return false;
    const uint32_t begin = range.begin - at;
    const uint32_t end = begin + fresh.size();
    if (text.substr(begin).starts_with(fresh) && !SplitsWord(text, begin) &&
        !SplitsWord(text, end)) {
      found = {begin, end};
    }
    return !found && ++tried < kMaxPlacesTried;
  });
  return found;
}

}  // namespace

Status CheckNotApplied(const Section& section, const Splice& splice, const Document& document) {
  ASSIGN_OR_RETURN(const std::string fresh, document.WithLocalEndings(splice.text, splice.range));
  const std::string_view old = splice.range.In(document.text());
  std::optional<ByteRange> made = FindAround(document.text(), splice.range, fresh);
  // An edit of white space alone still matches loosely once it is made.
  if (old == fresh && section.search != section.replace &&
      section.replace.find(old) != std::string::npos &&
      section.search.find(old) == std::string::npos) {
    made = splice.range;
  }
  if (!made) return OkStatus();
  return MultilineError(
      ErrorCode::kConflict,
      "this edit seems to have been applied already; to make it once more, search for the "
      "text as it is now:{}",
      Excerpt(document, document.LinesOf(*made)));
}

std::optional<LineSpan> FindReplacement(const Section& section, const Document& document) {
  const std::string keys = KeysOf(section.replace);
  if (WordBytes(keys) == 0 || KeysOf(section.search).find(keys) != std::string::npos) {
    return std::nullopt;
  }
  const LooseText& loose = document.loose();
  std::optional<LineSpan> found;
  ForEachOccurrence(loose.keys(), keys, [&](size_t at) {
    found = {loose.LineAt(at + 1), loose.LineAt(at + keys.size() - 1) + 1};
    return false;
  });
  return found;
}

}  // namespace tandem::editing
