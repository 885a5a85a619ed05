#include "editing/matching/same_block.h"

#include <algorithm>
#include <set>

#include "editing/matching/definition.h"
#include "protocol/base/strings.h"

namespace tandem::editing {
namespace {

// How far above a region a heading that was wrapped may start.
constexpr uint32_t kWrappedLines = 3;
constexpr uint32_t kMaxLinesToHeading = 1000;

std::set<std::string> NamesDefined(std::span<const Line> lines, LineSpan span) {
  std::set<std::string> names;
  for (const Line& line : lines.subspan(span.begin, span.size())) names.insert(NameDefinedBy(line));
  names.erase("");
  return names;
}

// Functions are often alike but for their names, so a name that differs marks another function.
Status CheckNames(const Wording& wording, const Alignment& alignment, const Document& document) {
  for (const auto& [before, after] : alignment.Drift()) {
    // Where lines are only missing, nothing bears another name. Their headings are checked below.
    if (after.size() == 0 && before.begin > 0 && before.end < wording.search.size()) continue;
    const bool at_top = before.begin == 0;
    const bool at_bottom = before.end == wording.search.size();
    const std::set<std::string> searched = NamesDefined(wording.search, before);
    std::set<std::string> real = NamesDefined(alignment.file, after);
    // A signature may have been wrapped onto more lines, and so start above the region.
    for (uint32_t line = alignment.first_line, more = kWrappedLines;
         at_top && real.empty() && line > 0 && more > 0; --more) {
      std::string name = NameDefinedBy(Line::Of(document.lines().LineText(--line)));
      if (!name.empty()) real.insert(std::move(name));
    }
    for (const std::string& name : searched) {
      if (real.contains(name)) continue;
      return Error(ErrorCode::kConflict,
                   "the search text defines {}, but the closest text does not",
                   Abbreviate(name, 80));
    }
    if (!at_top && !at_bottom && real != searched) {
      return Error(ErrorCode::kConflict,
                   "the closest text has a definition that the search text lacks");
    }
  }
  return OkStatus();
}

// The lines of the search, and of the file, that enclose a change.
struct Enclosure {
  std::set<uint32_t> searched;
  std::set<uint32_t> real;
};

StatusOr<Enclosure> EnclosureOf(const Wording& wording, const Alignment& alignment) {
  std::string texts[2];
  for (const Line& line : wording.search) texts[0].append(line.indent).append(line.body) += '\n';
  for (const Line& line : wording.replace) texts[1].append(line.indent).append(line.body) += '\n';
  ASSIGN_OR_RETURN(const std::vector<Hunk> changes, DiffLines(texts[0], texts[1]));
  Enclosure enclosure;
  for (const auto& [before, after] : changes) {
    const bool inserts = before.size() == 0;
    const std::span<const Line> lines =
        inserts ? std::span(wording.replace).subspan(after.begin, after.size())
                : std::span(wording.search).subspan(before.begin, before.size());
    const auto first = std::ranges::find_if_not(lines, &Line::blank);
    if (first == lines.end()) continue;
    for (const uint32_t line : EnclosingLines(wording.search, before.begin, first->indent.size())) {
      enclosure.searched.insert(line);
    }
    const int32_t partner =
        inserts ? Alignment::kDrifted : alignment.partners[before.begin + (first - lines.begin())];
    if (partner == Alignment::kDrifted) continue;
    const size_t depth = alignment.file[partner].indent.size();
    for (const uint32_t line : EnclosingLines(alignment.file, partner, depth)) {
      enclosure.real.insert(line);
    }
  }
  return enclosure;
}

// Whether `start` lies in a `[section]` that `searched` does not open.
bool IsInOtherSection(uint32_t start, const Line& searched, const Document& document) {
  for (uint32_t line = start; line-- > 0;) {
    if (start - line > kMaxLinesToHeading) return true;
    const Line above = Line::Of(document.lines().LineText(line));
    if (above.body.starts_with('[')) return !Heading::Of(searched).Admits(Heading::Of(above));
  }
  return false;
}

// Whether the lines under a heading that the file lacks may have another one there, in its place.
bool MayBeReplaced(uint32_t heading, const Wording& wording, const Alignment& alignment,
                   const Document& document) {
  const Line& searched = wording.search[heading];
  uint32_t child = heading;
  while (child < wording.search.size() &&
         (wording.search[child].blank() || alignment.partners[child] == Alignment::kDrifted))
    ++child;
  if (child == wording.search.size()) return true;
  const uint32_t start = alignment.first_line + alignment.partners[child];
  if (StartsSection(searched)) return IsInOtherSection(start, searched, document);
  const std::string_view indent = alignment.file[alignment.partners[child]].indent;
  if (indent != wording.search[child].indent || indent.size() <= searched.indent.size())
    return true;
  for (uint32_t line = start; line-- > 0;) {
    if (start - line > kMaxLinesToHeading) return true;
    const Line above = Line::Of(document.lines().LineText(line));
    if (above.blank() || IsRemark(above) || above.indent.size() >= indent.size()) continue;
    if (IsHeading(above)) return above.indent.size() >= searched.indent.size();
    if (above.indent.size() <= searched.indent.size()) break;
  }
  return false;
}

// Blocks of settings, tests and cases are as alike as functions, and differ in their first line.
Status CheckHeadings(const Wording& wording, const Alignment& alignment, const Document& document) {
  ASSIGN_OR_RETURN(const Enclosure enclosure, EnclosureOf(wording, alignment));
  for (const auto& [before, after] : alignment.Drift()) {
    std::vector<Heading> real;
    for (uint32_t i = after.begin; i < after.end; ++i) {
      real.push_back(Heading::Of(alignment.file[i]));
      if (before.size() == 0 && enclosure.real.contains(i) && !real.back().name.empty()) {
        return Error(ErrorCode::kConflict,
                     "the closest text is under `{}`, which the search text lacks",
                     Abbreviate(alignment.file[i].body, 80));
      }
    }
    // A heading may have been wrapped onto more lines, and so start above the region.
    const uint32_t top = alignment.first_line;
    const size_t depth = Line::Of(document.lines().LineText(top)).indent.size();
    for (uint32_t line = top - std::min(top, kWrappedLines); before.begin == 0 && line < top;
         ++line) {
      const Line above = Line::Of(document.lines().LineText(line));
      const bool continued = above.indent.size() < depth || alignment.file[0].body.starts_with(')');
      if (continued && !above.blank()) real.push_back(Heading::Of(above));
    }
    for (uint32_t i = before.begin; i < before.end; ++i) {
      if (!enclosure.searched.contains(i)) continue;
      const Heading heading = Heading::Of(wording.search[i]);
      const auto admitted = [&](const Heading& one) { return heading.Admits(one); };
      if (admitted({}) || std::ranges::any_of(real, admitted) ||
          !MayBeReplaced(i, wording, alignment, document))
        continue;
      return Error(ErrorCode::kConflict,
                   "the search text has its change under `{}`, but the closest text does not",
                   Abbreviate(wording.search[i].body, 80));
    }
  }
  return OkStatus();
}

}  // namespace

Status CheckSameBlock(const Wording& wording, const Alignment& alignment,
                      const Document& document) {
  RETURN_IF_ERROR(CheckNames(wording, alignment, document));
  return CheckHeadings(wording, alignment, document);
}

}  // namespace tandem::editing
