#include "editing/matching/exact.h"

#include <algorithm>

#include "editing/matching/line.h"
#include "protocol/base/strings.h"

namespace tandem::editing {
namespace {

// Bounds the look around each hit, of which one long line may have many.
constexpr size_t kMaxMargin = 200;

// How many spaces and tabs lie between `offset` and the edge of its line, looking back if `step`
// is -1 and on if it is 1. Nothing if there is other text.
std::optional<size_t> Margin(std::string_view text, int64_t offset, int step) {
  int64_t at = step < 0 ? offset - 1 : offset;
  for (size_t margin = 0; margin < kMaxMargin; ++margin, at += step) {
    if (at < 0 || at == std::ssize(text) || text[at] == '\n' || text[at] == '\r') return margin;
    if (!IsSpace(text[at])) break;
  }
  return std::nullopt;
}

// Whether the line after `body` is expected to stand deeper.
bool LeadsDeeper(std::string_view body) {
  if (std::string_view(":{([,\\").find(body.back()) != body.npos) return true;
  if (body.ends_with(" do") || body.ends_with(" then")) return true;
  const std::string_view word = body.substr(0, body.find_first_of(" ("));
  return (word == "if" || word == "for" || word == "while" || word == "unless") &&
         !body.ends_with(';') && !body.ends_with('}');
}

// Judges the hits of one section.
class Judge {
 public:
  Judge(const Section& section, std::string_view text)
      : section_(section),
        text_(text),
        bare_word_(std::ranges::all_of(section.search, IsWordByte)),
        several_lines_(Trim(section.search).find('\n') != std::string_view::npos) {}

  Reading Read(ByteRange hit) const {
    const std::string_view search = section_.search;
    const std::optional<size_t> before =
        EndsLine(search.substr(0, 1)) ? std::optional<size_t>(0) : Margin(text_, hit.begin, -1);
    if (section_.whole_lines) return FitsHunk(hit) ? Reading::kLines : Reading::kMistaken;
    const bool cuts_start = SplitsWord(text_, hit.begin) || SplitsKey(text_, hit.begin, search);
    if (cuts_start || SplitsWord(text_, hit.end)) {
      // A name may be renamed within others, and a phrase may break off where nothing changes.
      const bool harmless = bare_word_ ? !CutsNumber(hit) : !cuts_start && KeepsLastWord();
      return harmless ? Reading::kInWord : Reading::kMistaken;
    }
    const bool indented = before.value_or(0) > 0;
    const bool deletes_line = section_.replace.empty() && EndsLine(search);
    if (indented && (IsSpace(search[0]) || deletes_line)) return Reading::kShifted;
    const bool whole = before && (EndsLine(search) || Margin(text_, hit.end, 1));
    if (several_lines_) return whole && !indented ? Reading::kLines : Reading::kRagged;
    return whole ? Reading::kLines : Reading::kPart;
  }

 private:
  bool FitsHunk(ByteRange hit) const {
    return Margin(text_, hit.begin, -1) == 0 && (!EndsFile(section_) || hit.end == text_.size());
  }

  // As `30` in `300` or in `1.30`.
  bool CutsNumber(ByteRange hit) const {
    const auto cuts = [&](uint32_t edge, uint32_t outside) {
      return SplitsWord(text_, edge) && (IsDigit(text_[outside]) || text_[outside] == '.');
    };
    return std::ranges::all_of(section_.search, IsDigit) &&
           (cuts(hit.begin, hit.begin - 1) || cuts(hit.end, hit.end));
  }

  bool KeepsLastWord() const {
    const std::string_view search = section_.search;
    const std::string_view word = search.substr(search.find_last_of(" \t\n") + 1);
    return !IsDigit(search.back()) && section_.replace.ends_with(word);
  }

  const Section& section_;
  std::string_view text_;
  bool bare_word_;
  bool several_lines_;
};

}  // namespace

bool EndsFile(const Section& section) {
  return section.whole_lines &&
         (!EndsLine(section.search) || (!section.replace.empty() && !EndsLine(section.replace)));
}

Reading ReadingOf(const Section& section, const Document& document, ByteRange hit) {
  return Judge(section, document.text()).Read(hit);
}

bool NeedsIndenting(const Section& section, const Document& document, ByteRange hit) {
  const std::string_view search = section.search;
  if (!EndsLine(search) || IsSpace(search[0]) || Trim(search).find('\n') != search.npos)
    return false;
  const size_t depth = Margin(document.text(), hit.begin, -1).value_or(0);
  if (depth == 0) return false;
  const std::string_view indent = document.text().substr(hit.begin - depth, depth);
  const std::vector<Line> all = SplitLines(section.replace);
  std::vector<Line> lines = all;
  std::erase_if(lines, [](const Line& line) { return line.blank(); });
  if (lines.size() < 2) return false;
  if (all[0].blank() || !lines[0].indent.empty()) return true;
  if (lines[1].indent == indent) return LeadsDeeper(lines[0].body);
  return !std::all_of(lines.begin() + 1, lines.end(),
                      [&](const Line& line) { return line.indent.starts_with(indent); });
}

ExactMatches FindExact(const Section& section, const Document& document) {
  const Judge judge(section, document.text());
  Shortlist firm(section);
  Shortlist doubtful(section);
  bool any_lines = false;
  document.Find(section.search, [&](ByteRange hit) {
    const Reading reading = judge.Read(hit);
    if (reading == Reading::kMistaken) return true;
    any_lines |= reading == Reading::kLines;
    const Candidate candidate{Strategy::kExact, hit, document.LinesOf(hit)};
    (reading == Reading::kLines || reading == Reading::kPart ? firm : doubtful).Offer(candidate);
    return !firm.ClosedAt(candidate.lines.begin);
  });
  ExactMatches matches{firm.candidates(), doubtful.candidates()};
  // One part of a line has no better claim than another.
  if (!any_lines && !matches.firm.empty()) {
    matches.firm.insert(matches.firm.end(), matches.doubtful.begin(), matches.doubtful.end());
    std::ranges::sort(matches.firm, {}, &Candidate::range);
    matches.doubtful.clear();
  }
  return matches;
}

std::vector<Candidate> FindAllExact(const Section& section, const Document& document,
                                    size_t limit) {
  const Judge judge(section, document.text());
  std::vector<Candidate> all;
  document.Find(section.search, [&](ByteRange hit) {
    const bool overlaps = !all.empty() && hit.begin < all.back().range.end;
    if (!overlaps && InScope(section, document.LinesOf(hit)) &&
        judge.Read(hit) != Reading::kMistaken) {
      all.push_back({Strategy::kExact, hit, document.LinesOf(hit)});
    }
    return all.size() < limit;
  });
  return all;
}

}  // namespace tandem::editing
