#include "editing/symbols/anchor.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "editing/symbols/indent.h"
#include "editing/symbols/key_anchor.h"
#include "editing/symbols/lookup.h"
#include "editing/symbols/replace.h"
#include "editing/symbols/site.h"
#include "protocol/base/file.h"
#include "protocol/base/strings.h"

namespace tandem::editing {
namespace {

constexpr uint32_t kMaxGap = 2;

// The first of the overload signatures that run up to the symbol; itself if there are none.
Symbol FirstOverload(const Source& source, const Candidate& candidate) {
  const syntax::Tokens& tokens = source.tokens();
  Symbol first = candidate.symbol;
  if (IsCFamily(source.language())) return first;
  for (auto it = candidate.declarations.rbegin(); it != candidate.declarations.rend(); ++it) {
    size_t next = tokens.IndexAt(it->definition().extent.end);
    if (tokens.Is(next, ';')) ++next;
    if (tokens[next].begin == first.definition().extent.begin) first = *it;
  }
  return first;
}

Status SharesLine(const Site& site) {
  return Error(ErrorCode::kConflict, "{} shares line {} with other code; use search instead",
               site.symbol.name(), (site.starts_line ? site.last_line : site.first_line) + 1);
}

// Inside `const (...)` there is no room for a keyword, and a bare name repeats the line above.
Status CheckGoGroup(const Source& source, const Site& site, const Section& section) {
  if (!site.in_go_group) return OkStatus();
  const Source code(Language::kGo, section.replace);
  if (IsOneOf(code.tokens().Word(0), {"const", "var", "type", "func"})) {
    return Error(ErrorCode::kConflict,
                 "{} is one of a group in brackets; leave out `{}`, or use search instead",
                 site.symbol.name(), code.tokens().Word(0));
  }
  const syntax::Tokens& tokens = source.tokens();
  const size_t next = tokens.IndexAt(site.end);
  if (section.position == SymbolPosition::kReplace && tokens.IsWord(next) &&
      (tokens[next + 1].starts_line || tokens.IsAny(next + 1, ");"))) {
    return Error(ErrorCode::kConflict, "the value of {} follows from {}; use search instead",
                 tokens.Word(next), site.symbol.name());
  }
  return OkStatus();
}

// The blank lines that the symbol's neighbours have between them.
uint32_t GapAt(const Site& site, bool below) {
  if (site.precedes_sibling && (below || !site.follows_sibling)) return site.blanks_below;
  if (site.follows_sibling) return site.blanks_above;
  const Definition& definition = site.symbol.definition();
  if (site.in_comma_list || site.in_go_group || definition.kind == SymbolKind::kProperty) return 0;
  return site.IsPythonBlock() && definition.parent == Definition::kNoParent ? 2 : 1;
}

StatusOr<Anchor> Insert(const Source& source, const Site& site, const Section& section) {
  const bool below = section.position == SymbolPosition::kAfter;
  if (!site.has_own_lines()) return SharesLine(site);
  std::string code = FitIndentation(section.replace, source, site.range());
  if (site.in_comma_list && (!below || site.terminator == ','))
    Terminate(source.language(), code, ',');
  if (below && site.EndsEnumConstants()) Terminate(source.language(), code, ';');
  if (!code.ends_with('\n')) code += '\n';
  const LineIndex own(code);
  const bool brings_gap = Trim(own.LineText(below ? 0 : own.line_count() - 1)).empty();
  const uint32_t gap = brings_gap ? 0 : std::min(GapAt(site, below), kMaxGap);
  code.insert(below ? 0 : code.size(), gap, '\n');

  const LineIndex& lines = source.lines();
  const uint32_t at = lines.LineStart(below ? site.last_line + 1 : site.first_line);
  if (below && at == lines.LineRange(site.last_line).end) {
    // The file has no final line break, and gets none.
    code = '\n' + code.substr(0, code.find_last_not_of("\r\n") + 1);
  }
  if (below && site.in_comma_list && (site.terminator == '\0' || site.EndsEnumConstants())) {
    const ByteRange rest = {site.end, at};
    return Anchor{{rest.begin - (site.EndsEnumConstants() ? 1 : 0), at},
                  fmt::format(",{}{}", rest.In(source.text()), code),
                  fmt::format("added a comma after {}", site.symbol.name())};
  }
  return Anchor{{at, at}, std::move(code)};
}

StatusOr<Anchor> Delete(const Source& source, const Site& site) {
  if (!site.sharers.empty()) return SharesDeclaration(site, site.sharers[0]);
  if (!site.has_own_lines()) return SharesLine(site);
  if (site.EndsEnumConstants()) return Anchor{{site.preamble.begin, site.comment_end}, ";"};
  const syntax::Tokens& tokens = source.tokens();
  const LineIndex& lines = source.lines();
  uint32_t first = site.first_line;
  uint32_t end = site.last_line + 1;
  const uint32_t following = source.SkipSpace(site.comment_end);
  const size_t next = tokens.IndexAt(following);
  const bool has_ends = source.language() == Language::kRuby || source.language() == Language::kLua;
  const bool is_end = has_ends && tokens.Word(next) == "end";
  const size_t previous = tokens.IndexAt(site.range().begin) - 1;
  const bool is_first_inside = has_ends && source.IndentAt(tokens[previous].begin).size() <
                                               source.IndentAt(site.range().begin).size();
  const bool opens_block = first == 0 || (site.blanks_above == 0 && !site.follows_sibling &&
                                          (tokens.IsAny(previous, "{(:") || is_first_inside));
  const bool closes_block = following == source.text().size() ||
                            (site.blanks_below == 0 && (tokens[next].closes() || is_end) &&
                             tokens[next].begin == following);
  // Of the gaps on its two sides the wider one stays, unless it would be left at an edge.
  if (closes_block) {
    first -= site.blanks_above;
  } else {
    end += opens_block ? site.blanks_below : std::min(site.blanks_above, site.blanks_below);
  }
  return Anchor{{lines.LineStart(first), lines.LineStart(end)}};
}

// Not if it could swallow the rest of the line, or restates it and would double it.
bool FitsWithinLine(const Source& source, const Site& site, std::string_view code) {
  const LineIndex& lines = source.lines();
  const ByteRange before = {lines.LineStart(site.first_line), site.preamble.begin};
  const ByteRange after = {site.comment_end, lines.LineRange(site.last_line).end};
  const auto restates = [&](ByteRange rest) {
    const std::string_view words = Trim(rest.In(source.text()));
    return std::ranges::any_of(words, IsWordByte) && code.find(words) != code.npos;
  };
  return code.find('\n') == code.npos && !restates(before) && !restates(after) &&
         Source(source.language(), code).tokens().comments.empty();
}

StatusOr<Anchor> Replace(const Source& source, const FoundSymbol& found, Site& site,
                         const Section& section) {
  std::string code(Trim(FitIndentation(section.replace, source, site.range())));
  if (!site.has_own_lines() && !FitsWithinLine(source, site, code)) return SharesLine(site);
  ASSIGN_OR_RETURN(const Replacement replacement, Replacement::Read(source, site, std::move(code)));

  if (found.declarations.empty() || found.symbol.definition().declaration_only) {
    return replacement.PutAt(source, site);
  }
  const bool is_signature = replacement.has_signature && !replacement.has_body;
  if (is_signature && !found.pointed_at) {
    return Error(ErrorCode::kConflict,
                 "the text declares {} but has no body; add the body, or give the startLine of the "
                 "declaration to replace",
                 site.symbol.name());
  }
  if (!IsCFamily(source.language())) {
    // Overload signatures are like a prefix: replaced if the text brings any, and otherwise kept.
    const Symbol& last = is_signature ? *found.pointed_at : found.symbol;
    const bool is_whole = replacement.has_signature && replacement.has_body;
    ASSIGN_OR_RETURN(site, Site::Of(source, is_whole ? FirstOverload(source, found) : last, last));
  } else if (found.pointed_at && replacement.has_body) {
    return Error(ErrorCode::kConflict,
                 "line {0} only declares {1}, which has a body on line {2}; give startLine {2}",
                 site.symbol.Line() + 1, site.symbol.name(), found.symbol.Line() + 1);
  }
  return replacement.PutAt(source, site);
}

// Names the prototypes and overload signatures that may now be out of step.
void NoteDeclarations(const FoundSymbol& found, const Site& site, Anchor& anchor) {
  std::vector<std::string> lines;
  for (const Symbol& declaration : found.declarations) {
    if (!site.range().Contains(declaration.definition().name.begin))
      lines.push_back(std::to_string(declaration.Line() + 1));
  }
  if (lines.empty() || site.symbol.index != found.symbol.index) return;
  anchor.note += fmt::format("{}kept its {} {}", anchor.note.empty() ? "" : "; ",
                             lines.size() == 1 ? "declaration on line" : "declarations on lines",
                             Join(lines, ", "));
}

}  // namespace

StatusOr<Anchor> AnchorToSymbol(const Section& section, std::string_view text) {
  if (text.size() > section.max_parsed_bytes) {
    return Error(ErrorCode::kLimitExceeded,
                 "symbols are found only in files of up to {}; use search instead, or raise "
                 "index.maxFileBytes",
                 FormatSize(section.max_parsed_bytes));
  }
  ASSIGN_OR_RETURN(const Outlined file, OutlineText(section.path, std::string(text)));
  ASSIGN_OR_RETURN(const FoundSymbol found, FindSymbol(section, file));
  const bool replaces = section.position == SymbolPosition::kReplace;
  if (!replaces && Trim(section.replace).empty()) {
    return Error(ErrorCode::kInvalidInput, "there is no text to insert; give it as replace");
  }
  if (!IsCode(file.document->language())) return AnchorToKey(section, found.symbol);
  const Source source(file.document->language(), text);
  const bool deletes = replaces && Trim(section.replace).empty();

  // A prototype has a place of its own, whereas overloads stay together.
  const bool alone = found.pointed_at && (deletes || IsCFamily(source.language()));
  const Symbol& last = alone ? *found.pointed_at : found.symbol;
  ASSIGN_OR_RETURN(Site site, Site::Of(source, alone ? last : FirstOverload(source, found), last));
  RETURN_IF_ERROR(CheckGoGroup(source, site, section));
  if (!replaces) return Insert(source, site, section);
  ASSIGN_OR_RETURN(Anchor anchor,
                   deletes ? Delete(source, site) : Replace(source, found, site, section));
  NoteDeclarations(found, site, anchor);
  return anchor;
}

}  // namespace tandem::editing
