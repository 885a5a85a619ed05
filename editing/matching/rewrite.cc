#include "editing/matching/rewrite.h"

#include <absl/container/flat_hash_set.h>

#include <algorithm>

#include "editing/matching/reach.h"
#include "editing/matching/shared_text.h"
#include "editing/matching/spacing.h"

namespace tandem::editing {
namespace {

using Lines = std::vector<std::string>;

IndentStyle StyleOf(std::span<const Line> lines) {
  IndentStyle style;
  for (const Line& line : lines) style.Observe(line);
  return style;
}

StatusOr<std::vector<Hunk>> Diff(const Lines& before, const Lines& after) {
  std::string texts[2];
  for (const std::string& line : before) texts[0].append(line) += '\n';
  for (const std::string& line : after) texts[1].append(line) += '\n';
  return DiffLines(texts[0], texts[1]);
}

Lines KeysOf(std::span<const Line> lines) {
  Lines keys;
  for (const Line& line : lines) keys.push_back(KeyOf(line.body));
  return keys;
}

size_t FirstFilled(std::span<const Line> lines) {
  return std::ranges::find_if_not(lines, &Line::blank) - lines.begin();
}

// Space at the ends of the search's lines that the file lacks. The same is noise in the
// replacement, and any other is meant.
class Padding {
 public:
  Padding(std::span<const Line> search, const Alignment& alignment) {
    // For lines with text, and then for blank ones.
    absl::flat_hash_set<std::string_view> extras[2];
    for (size_t i = 0; i < search.size(); ++i) {
      if (alignment.partners[i] == Alignment::kDrifted) continue;
      const std::string_view given = search[i].trailing;
      const std::string_view real = alignment.file[alignment.partners[i]].trailing;
      extras[search[i].blank() ? 1 : 0].insert(
          given.substr(given.starts_with(real) ? real.size() : 0));
      if (given != real) strays_.insert(given);
    }
    if (extras[0].size() != 1 || extras[0].contains("")) return;
    pad_ = *extras[0].begin();
    pads_blanks_ = extras[1].contains(pad_);
  }

  // What is meant of the line's trailing space.
  std::string_view Strip(const Line& line) const {
    std::string_view space = line.trailing;
    if (pad_.empty()) return strays_.contains(space) ? "" : space;
    if (space.ends_with(pad_) && (pads_blanks_ || !line.blank())) space.remove_suffix(pad_.size());
    return space;
  }

 private:
  std::string_view pad_;  // What every line with text has too much, if that is the same.
  bool pads_blanks_ = false;
  absl::flat_hash_set<std::string_view> strays_;
};

class Rewriter {
 public:
  Rewriter(const Wording& wording, const Alignment& alignment)
      : search_(wording.search),
        replace_(wording.replace),
        alignment_(alignment),
        padding_(wording.search, alignment) {}

  StatusOr<Lines> Run(const IndentEvidence& evidence) const {
    ASSIGN_OR_RETURN(const bool native, ReplacementIsIndentedAsFile(evidence));
    Lines fresh;
    for (const Line& line : replace_) fresh.push_back(Spell(line.indent, line.body, line));
    const Lines base = Base(native);
    ASSIGN_OR_RETURN(const std::vector<Hunk> changes, Diff(base, fresh));
    for (const Hunk& change : changes)
      RETURN_IF_ERROR(CheckUndisturbed(Reach(change, base), change.before));
    RETURN_IF_ERROR(CheckDriftHasPlace(changes));
    if (!native) {
      const bool skips_first = alignment_.starts_within_line && !replace_.empty();
      ASSIGN_OR_RETURN(const IndentMap indents,
                       evidence.Choose(replace_.subspan(skips_first ? 1 : 0)));
      const std::vector<std::optional<std::string>> translated = indents.Translate(replace_);
      for (const Hunk& change : changes) RETURN_IF_ERROR(Reindent(change.after, translated, fresh));
    }
    RETURN_IF_ERROR(KeepSpacing(changes, fresh));

    Lines merged;
    size_t copied = 0;
    const auto copy_until = [&](size_t end) {
      for (; copied < end; ++copied) merged.emplace_back(alignment_.file[copied].whole());
    };
    for (const auto& [before, after] : changes) {
      copy_until(before.begin < search_.size() ? alignment_.partners[before.begin]
                                               : alignment_.partners.back() + 1);
      merged.insert(merged.end(), fresh.begin() + after.begin, fresh.begin() + after.end);
      copied += before.size();
    }
    copy_until(alignment_.file.size());
    return merged;
  }

 private:
  const Line* PartnerOf(size_t line) const {
    const int32_t partner = alignment_.partners[line];
    return partner == Alignment::kDrifted ? nullptr : &alignment_.file[partner];
  }

  std::string Spell(std::string_view indent, std::string_view body, const Line& line) const {
    return fmt::format("{}{}{}", indent, body, padding_.Strip(line));
  }

  // The search, spelt so that a line which is not meant to change equals the replacement's.
  Lines Base(bool native) const {
    absl::flat_hash_set<std::string_view> bodies;
    for (const Line& line : replace_) bodies.insert(line.body);
    Lines base;
    for (size_t i = 0; i < search_.size(); ++i) {
      const Line& line = search_[i];
      const Line& partner = PartnerOf(i) != nullptr ? *PartnerOf(i) : line;
      const bool respelt = !bodies.contains(line.body) && bodies.contains(partner.body);
      base.push_back(
          Spell(native ? partner.indent : line.indent, respelt ? partner.body : line.body, line));
    }
    return base;
  }

  // One that the search has, and the file has not.
  bool ReplacementHasWrongDepth() const {
    absl::flat_hash_set<std::string_view> wrong;
    for (const Line& line : search_) wrong.insert(line.indent);
    for (const Line& line : alignment_.file) wrong.erase(line.indent);
    return std::ranges::any_of(
        replace_, [&](const Line& line) { return !line.blank() && wrong.contains(line.indent); });
  }

  // Whether only the search has the wrong indentation. Shifting the replacement would double it.
  StatusOr<bool> ReplacementIsIndentedAsFile(const IndentEvidence& evidence) const {
    ASSIGN_OR_RETURN(std::vector<Hunk> hunks, Diff(KeysOf(search_), KeysOf(replace_)));
    const uint32_t end = search_.size();
    hunks.push_back({{end, end}, {}});
    // For each line that the search indents wrongly, whether the replacement sides with the file.
    // Lines that are repeated tell best, and else those that replace others.
    std::vector<bool> by_repeated;
    std::vector<bool> by_replaced;
    const auto weigh = [&](size_t from, size_t to, std::vector<bool>& votes) {
      const Line* partner = PartnerOf(from);
      if (partner == nullptr || partner->indent == search_[from].indent) return;
      const std::string_view indent = replace_[to].indent;
      if (!replace_[to].blank() && (indent == partner->indent || indent == search_[from].indent)) {
        votes.push_back(indent == partner->indent);
      }
    };
    const size_t first = FirstFilled(search_);
    bool first_repeated = false;
    size_t from = 0;
    size_t to = 0;
    for (const auto& [before, after] : hunks) {
      for (; from < before.begin; ++from, ++to) {
        weigh(from, to, by_repeated);
        first_repeated |= from == first;
      }
      for (size_t i = 0; i < std::min(before.size(), after.size()); ++i) {
        weigh(from + i, to + i, by_replaced);
      }
      from += before.size();
      to += after.size();
    }
    // Lines in the middle may be meant to move.
    const std::vector<bool>& votes = by_repeated.empty() ? by_replaced : by_repeated;
    if (votes.empty() || !votes.front() || !votes.back()) return false;
    // Wrapping lines in a block, or unwrapping them, can move them to the file's depth by chance.
    const std::string_view opening = replace_[FirstFilled(replace_)].indent;
    if (PartnerOf(first) == nullptr || PartnerOf(first)->indent == search_[first].indent) {
      if (ReplacementHasWrongDepth()) return false;
      // The edit may as well be meant to change the unit, or to move the lines by a level.
      if (IndentMap::ByFactor(evidence.pairs)) return IndentationInDoubt();
    }
    return PartnerOf(first) == nullptr || opening == PartnerOf(first)->indent ||
           (first_repeated && opening != search_[first].indent);
  }

  // Blank lines that the search lacks may border on `own`, the lines that change. They may not
  // where lines are only inserted, which could go on either side of them.
  Status CheckUndisturbed(LineSpan lines, LineSpan own) const {
    const std::vector<int32_t>& partners = alignment_.partners;
    const auto follows = [&](size_t i) {
      if (partners[i] == partners[i - 1] + 1) return true;
      const auto file = alignment_.file.begin();
      return own.size() > 0 && (i == own.begin || i == own.end) && partners[i] > partners[i - 1] &&
             std::ranges::all_of(file + partners[i - 1] + 1, file + partners[i], &Line::blank);
    };
    for (size_t i = lines.begin; i < lines.end; ++i) {
      if (partners[i] == Alignment::kDrifted || (i > lines.begin && !follows(i))) {
        return Error(ErrorCode::kConflict,
                     "the file differs from the search text on or next to a line that the edit "
                     "changes");
      }
    }
    return OkStatus();
  }

  Status CheckDriftHasPlace(std::span<const Hunk> changes) const {
    const std::vector<Hunk> drift = alignment_.Drift();
    if (drift.empty() || !HasDoubtfulPlace(drift, changes, KeysOf(search_), KeysOf(replace_)))
      return OkStatus();
    return Error(ErrorCode::kConflict,
                 "the file differs from the search text amid the lines that the edit rewrites, and "
                 "the replacement has no one place for the difference");
  }

  Status Reindent(LineSpan lines, std::span<const std::optional<std::string>> indents,
                  Lines& fresh) const {
    for (size_t i = lines.begin; i < lines.end; ++i) {
      const Line& line = replace_[i];
      if (line.blank() || (i == 0 && alignment_.starts_within_line)) continue;
      const std::optional<std::string>& indent = indents[i];
      if (!indent) {
        return Error(ErrorCode::kConflict,
                     "the search text is indented more than the file, by more than a line of the "
                     "replacement is");
      }
      fresh[i] = Spell(*indent, line.body, line);
    }
    return OkStatus();
  }

  // Whether the search has typographic quotes, and the file has only plain ones in their place.
  bool SearchCurlsQuotes() const {
    const auto curled = [](const Line& line) { return WithPlainQuotes(line.body) != line.body; };
    bool any = false;
    for (size_t i = 0; i < search_.size(); ++i)
      any |= PartnerOf(i) != nullptr && curled(search_[i]);
    return any && std::ranges::none_of(alignment_.file, curled);
  }

  Status KeepSpacing(std::span<const Hunk> changes, Lines& fresh) const {
    std::vector<std::string*> written;
    for (const Hunk& change : changes) {
      for (size_t i = change.after.begin; i < change.after.end; ++i) written.push_back(&fresh[i]);
    }
    std::vector<Spelling> replaced;
    for (const Hunk& change : changes) {
      for (size_t i = change.before.begin; i < change.before.end; ++i) {
        replaced.push_back({search_[i].body, PartnerOf(i)->body});
      }
    }
    RETURN_IF_ERROR(KeepShared(replaced, SearchCurlsQuotes(), written));
    for (const auto& [before, after] : changes) {
      for (size_t i = before.begin; i < before.end; ++i) {
        const std::string_view real = PartnerOf(i)->body;
        if (real == search_[i].body) continue;
        if (before.size() == after.size()) {
          KeepTabs(search_[i].body, real, fresh[after.begin + i - before.begin]);
        }
        if (!KeepLiterals(search_[i].body, real, written) && after.size() > 0) {
          return Error(ErrorCode::kConflict,
                       "a string on line {} is spaced differently than in the search text",
                       alignment_.first_line + alignment_.partners[i] + 1);
        }
      }
    }
    return OkStatus();
  }

  std::span<const Line> search_;
  std::span<const Line> replace_;
  const Alignment& alignment_;
  Padding padding_;
};

}  // namespace

std::optional<Wording> Wording::Of(const Section& section) {
  Wording wording{SplitLines(section.search), SplitLines(section.replace)};
  auto& [search, replace, style, closed] = wording;
  if (FirstFilled(search) == search.size()) return std::nullopt;
  closed = search.back().blank();
  // A final line break on one side alone stays as a blank line, as it would in an exact match.
  if (closed && search.back().whole() == replace.back().whole()) {
    search.pop_back();
    replace.pop_back();
  } else if (closed && section.whole_lines) {
    search.pop_back();
  }
  style = StyleOf(search);
  style.FillIn(StyleOf(replace));
  return wording;
}

bool Wording::TrimEdges(const Section& section, bool strict) {
  const auto spare = [&](const Line& searched, const Line& replaced) {
    return searched.blank() && replaced.blank() &&
           (!strict || searched.trailing == replaced.trailing);
  };
  const size_t size = search.size();
  if (search.back().blank() && !section.replace.empty() && !section.whole_lines &&
      !SplitLines(section.replace).back().blank()) {
    search.pop_back();
  }
  for (; !replace.empty() && spare(search.back(), replace.back()); search.pop_back()) {
    replace.pop_back();
  }
  const auto leading = std::ranges::mismatch(search, replace, spare).in1 - search.begin();
  search.erase(search.begin(), search.begin() + leading);
  replace.erase(replace.begin(), replace.begin() + leading);
  return search.size() != size;
}

std::vector<Hunk> Alignment::Drift() const {
  std::vector<Hunk> drift;
  uint32_t next_searched = 0;
  uint32_t next_real = 0;
  const auto close = [&](uint32_t searched, uint32_t real) {
    if (searched != next_searched || real != next_real)
      drift.push_back({{next_searched, searched}, {next_real, real}});
    next_searched = searched + 1;
    next_real = real + 1;
  };
  for (uint32_t i = 0; i < partners.size(); ++i) {
    if (partners[i] != Alignment::kDrifted) close(i, partners[i]);
  }
  close(partners.size(), file.size());
  return drift;
}

IndentEvidence IndentsOf(const Wording& wording, const Alignment& alignment,
                         const Document& document) {
  std::vector<IndentPair> pairs;
  for (size_t i = alignment.starts_within_line ? 1 : 0; i < wording.search.size(); ++i) {
    const int32_t partner = alignment.partners[i];
    if (partner == Alignment::kDrifted || wording.search[i].blank()) continue;
    pairs.push_back({wording.search[i].indent, alignment.file[partner].indent});
  }
  return {std::move(pairs), wording.style, document.loose().style()};
}

StatusOr<std::vector<std::string>> Rewrite(const Wording& wording, const Alignment& alignment,
                                           const Document& document) {
  const IndentEvidence indents = IndentsOf(wording, alignment, document);
  if (!indents.Fit()) {
    return Error(ErrorCode::kConflict,
                 "the lines of the search text are nested differently in the file");
  }
  return Rewriter(wording, alignment).Run(indents);
}

}  // namespace tandem::editing
