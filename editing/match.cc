#include "editing/match.h"

#include <algorithm>

#include "editing/line_starts.h"
#include "editing/matching/by_text.h"
#include "editing/matching/excerpt.h"
#include "editing/symbols/anchor.h"
#include "protocol/base/strings.h"

namespace tandem::editing {
namespace {

Match At(Splice splice, Strategy strategy, const Document& document) {
  const LineSpan lines = document.LinesOf(splice.range);
  return {{strategy, lines.begin + 1, lines.end}, {std::move(splice)}};
}

// Works in whole lines, so the replacement never runs into a neighbour.
StatusOr<Match> ByLine(const Section& section, const Document& document) {
  const std::string_view text = document.text();
  if (text.empty()) return At({{}, section.replace}, Strategy::kFill, document);
  const bool to_end = section.end_line == kEndOfFile;
  if (!section.start_line || section.end_line > section.start_line) {
    return Error(ErrorCode::kInvalidInput,
                 "the search text is empty but the file is not; give the text to replace, or "
                 "startLine alone to insert before that line, or startLine with endLine -1 to "
                 "replace from there to the end");
  }
  const int64_t count = document.lines().line_count();
  if (*section.start_line < 1 || *section.start_line > count + 1) {
    return Error(ErrorCode::kInvalidInput,
                 "startLine is {} but the file has {}; use 1 to {}, or {} to append",
                 *section.start_line, Count(count, "line"), count, count + 1);
  }
  const uint32_t begin = document.lines().LineStart(*section.start_line - 1);
  const uint32_t end = to_end ? text.size() : begin;
  std::string lines = section.replace;
  if (!lines.empty()) {
    if (!EndsLine(lines) && (end < text.size() || EndsLine(text))) lines += '\n';
    if (begin == text.size() && !EndsLine(text)) lines.insert(lines.begin(), '\n');
  }
  return At({{begin, end}, std::move(lines)}, to_end ? Strategy::kToEnd : Strategy::kInsert,
            document);
}

StatusOr<Match> BySymbol(const Section& section, const Document& document) {
  ASSIGN_OR_RETURN(Anchor anchor, AnchorToSymbol(section, document.text()));
  Match match = At({anchor.range, std::move(anchor.replacement)}, Strategy::kSymbol, document);
  match.placement.note = std::move(anchor.note);
  return match;
}

StatusOr<Match> Place(const Section& section, const Document& document) {
  if (section.creates && !document.text().empty()) {
    return Error(ErrorCode::kConflict,
                 "the patch creates the file, but it exists; make the patch against its text:{}",
                 Excerpt(document, {0, 10}));
  }
  if (!section.symbol.empty()) return BySymbol(section, document);
  return section.search.empty() ? ByLine(section, document) : MatchByText(section, document);
}

// Only the lines that `splice` changes, so that its context is free for another hunk.
Status AppendChanges(const Splice& splice, std::string_view text, std::vector<Splice>& changes) {
  const std::string_view old = splice.range.In(text);
  ASSIGN_OR_RETURN(const std::vector<Hunk> hunks, DiffLines(old, splice.text));
  const std::vector<uint32_t> from = LineStarts(old);
  const std::vector<uint32_t> to = LineStarts(splice.text);
  for (const auto& [before, after] : hunks) {
    changes.push_back(
        {{splice.range.begin + from[before.begin], splice.range.begin + from[before.end]},
         std::string(ByteRange{to[after.begin], to[after.end]}.In(splice.text))});
  }
  return OkStatus();
}

// A loose match stops short of its last line ending, without which that line would seem changed.
void TakeInEnding(Splice& splice, const Document& document) {
  const LineIndex& lines = document.lines();
  const uint32_t last = lines.LineOf(splice.range.end);
  if (splice.range.end == lines.LineStart(last)) return;
  const ByteRange ending{splice.range.end, lines.LineStart(last + 1)};
  splice.text += ending.In(document.text());
  splice.range.end = ending.end;
}

// The ending of every line of `text`; empty if they differ, or if it has none.
std::string_view SoleEnding(std::string_view text) {
  if (text.find('\n') == text.npos) return "";
  if (text.find('\r') == text.npos) return "\n";
  for (size_t at = 0; (at = text.find('\n', at)) != text.npos; ++at) {
    if (at == 0 || text[at - 1] != '\r') return "";
  }
  return "\r\n";
}

// Whoever quotes every line ending of a file as it is, and gives others, means to convert it.
bool MeansToConvert(const Section& section, std::string_view text) {
  const std::string_view wanted = SoleEnding(section.replace);
  if (wanted.empty() || section.replace_all || section.search.find('\n') == std::string::npos ||
      SoleEnding(section.search) == wanted)
    return false;
  return std::ranges::count(section.search, '\n') == std::ranges::count(text, '\n') &&
         std::ranges::count(section.search, '\r') == std::ranges::count(text, '\r');
}

Status ConvertEndings(Match& match, std::string_view ending, const Document& document) {
  if (match.placement.strategy == Strategy::kSimilarity) {
    return Error(ErrorCode::kConflict,
                 "the edit changes the ending of every line, but the file differs from the search "
                 "text; read it again");
  }
  const std::string_view text = document.text();
  Splice& splice = match.splices.front();
  const std::string edited = fmt::format("{}{}{}", text.substr(0, splice.range.begin), splice.text,
                                         text.substr(splice.range.end));
  splice.range = {0, static_cast<uint32_t>(text.size())};
  splice.text.clear();
  for (const char c : edited) {
    if (c == '\n' && splice.text.ends_with('\r')) splice.text.pop_back();
    splice.text += c == '\n' ? ending : std::string_view(&c, 1);
  }
  match.placement.note = "the file's line endings are now those of the replacement";
  return OkStatus();
}

}  // namespace

StatusOr<Match> Locate(const Section& section, const Document& document) {
  ASSIGN_OR_RETURN(Match match, Place(section, document));
  if (MeansToConvert(section, document.text())) {
    RETURN_IF_ERROR(ConvertEndings(match, SoleEnding(section.replace), document));
    return match;
  }
  for (Splice& splice : match.splices) {
    ASSIGN_OR_RETURN(splice.text, document.WithLocalEndings(splice.text, splice.range));
  }
  if (!section.whole_lines || section.search.empty()) return match;
  std::vector<Splice> changes;
  for (Splice& splice : match.splices) {
    TakeInEnding(splice, document);
    RETURN_IF_ERROR(AppendChanges(splice, document.text(), changes));
  }
  match.splices = std::move(changes);
  return match;
}

Status MatchWhole(std::string_view expected, const Document& document) {
  const LooseText& loose = document.loose();
  const std::span<const LooseText::Id> real = loose.ids_by_rank();
  std::vector<LooseText::Id> given;
  for (const Line& line : SplitLines(expected)) {
    if (!line.blank()) given.push_back(loose.IdOf(KeyOf(line.body)));
  }
  if (std::ranges::equal(real, given)) return OkStatus();
  const size_t rank = std::ranges::mismatch(real, given).in1 - real.begin();
  const uint32_t line = rank < real.size() ? loose.LineOfRank(rank) : document.lines().line_count();
  return Error(ErrorCode::kConflict,
               "the file is not deleted, because its text differs from the one given, first on "
               "line {}:{}",
               line + 1, Excerpt(document, {line, line + 1}, 3));
}

}  // namespace tandem::editing
