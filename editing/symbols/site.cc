#include "editing/symbols/site.h"

#include <algorithm>

#include "protocol/base/strings.h"

namespace tandem::editing {
namespace {

using syntax::Tokens;

bool ConditionalsPair(const Source& source, ByteRange range) {
  int depth = 0;
  for (const ByteRange directive : source.tokens().directives) {
    if (!range.Contains(directive.begin)) continue;
    const std::string_view words = Trim(directive.In(source.text()).substr(1));
    if (words.starts_with("if")) ++depth;
    if (depth == 0 && (words.starts_with("el") || words.starts_with("endif"))) return false;
    if (words.starts_with("endif")) --depth;
  }
  return depth == 0;
}

// In broken code an outline's extents are guesses, which will do for reading but not for writing.
bool IsIntact(const Source& source, ByteRange range) {
  const Tokens& tokens = source.tokens();
  const size_t first = tokens.IndexAt(range.begin);
  const size_t end = tokens.IndexAt(range.end);
  for (size_t i = first; i < end; ++i) {
    const syntax::Token& token = tokens[i];
    if (token.mended) return false;
    if ((token.opens() || token.closes()) &&
        (token.partner < first || token.partner >= end || tokens[token.partner].mended)) {
      return false;
    }
  }
  if (source.language() != Language::kPython) return ConditionalsPair(source, range);
  return end == tokens.size() || !tokens[end].starts_line ||
         source.IndentAt(tokens[end].begin).size() <= source.IndentAt(range.begin).size();
}

// Token `first` starts a definition of `kind` that has no comma after it.
bool EndsCommaList(const Source& source, SymbolKind kind, size_t first) {
  const Tokens& tokens = source.tokens();
  if (kind == SymbolKind::kMacro || source.language() == Language::kSwift) return false;
  // A record's component, or a property in a primary constructor.
  if (kind == SymbolKind::kProperty && tokens.Is(first - 1, '(')) return true;
  if (kind == SymbolKind::kEnumMember || tokens.Is(first - 1, ',')) return true;
  if (source.language() == Language::kRust) return kind == SymbolKind::kProperty;
  // The only member of an object.
  return source.is_script() && kind == SymbolKind::kMethod && tokens.Is(first - 1, '{') &&
         (tokens.IsAny(first - 2, "=(,") || IsOneOf(tokens.Word(first - 2), {"default", "return"}));
}

bool IsMember(SymbolKind kind) {
  return kind == SymbolKind::kMethod || kind == SymbolKind::kProperty ||
         kind == SymbolKind::kEnumMember;
}

void FindNeighbours(const Symbol& first, Site& site) {
  const Definition& own = site.symbol.definition();
  const std::vector<Definition>& all = site.symbol.outline->definitions;
  for (size_t i = 0; i < all.size(); ++i) {
    const Definition& other = all[i];
    if (other.parent != own.parent) continue;
    site.follows_sibling |= other.extent.end <= first.definition().extent.begin;
    site.precedes_sibling |= other.extent.begin >= own.extent.end;
    // A macro has no parent, whatever it is written in.
    const bool spans_it = own.kind != SymbolKind::kMacro &&
                          other.extent.begin <= own.extent.begin &&
                          own.extent.end <= other.extent.end;
    if (const Symbol symbol = {site.symbol, i}; spans_it && symbol.name() != site.symbol.name())
      site.sharers.push_back(symbol);
  }
}

}  // namespace

bool Site::IsPythonBlock() const {
  const SymbolKind kind = symbol.definition().kind;
  return symbol.document->language() == Language::kPython &&
         (kind == SymbolKind::kFunction || kind == SymbolKind::kMethod ||
          kind == SymbolKind::kClass);
}

StatusOr<Site> Site::Of(const Source& source, const Symbol& first, const Symbol& last) {
  const Tokens& tokens = source.tokens();
  const LineIndex& lines = source.lines();
  const Definition& definition = last.definition();
  Site site = {.symbol = last,
               .preamble = source.PreambleOf(first.definition().extent.begin),
               .end = definition.extent.end};
  if (!IsIntact(source, site.range())) {
    return Error(ErrorCode::kConflict,
                 "where {} ends is unsure, since the code from line {} on is broken or split by a "
                 "conditional; use search instead",
                 last.name(), last.Line() + 1);
  }

  const size_t first_token = tokens.IndexAt(site.preamble.begin);
  const size_t next = tokens.IndexAt(site.end);
  const bool is_directive = first_token == next;
  if (!is_directive && tokens.Is(next - 1, ';')) {
    site.terminator = ';';
  } else if (!is_directive && tokens.IsAny(next, ";,") && !tokens[next].starts_line) {
    site.terminator = tokens[next].kind;
    site.end = tokens[next].end;
  }
  site.in_comma_list =
      site.terminator == ',' || EndsCommaList(source, definition.kind, first_token);
  if (source.is_script() && !IsMember(definition.kind) &&
      (site.in_comma_list || IsOneOf(tokens.Word(first_token - 1), {"const", "let", "var"}))) {
    return Error(ErrorCode::kConflict,
                 "{} is declared together with other names on line {}; use search instead",
                 last.name(), last.Line() + 1);
  }
  site.in_go_group = source.language() == Language::kGo && !IsMember(definition.kind) &&
                     !IsOneOf(tokens.Word(first_token), {"const", "var", "type", "func"});

  // With no brace to close it, a body includes the comments at its end.
  if (site.IsPythonBlock()) {
    site.end = source.SkipDeeperComments(site.end, source.IndentAt(site.preamble.begin).size());
  }
  site.comment_end = source.SkipTrailingComments(site.end);
  site.first_line = lines.LineOf(site.preamble.begin);
  site.last_line = lines.LineOf(site.comment_end);
  site.starts_line = source.StartsLine(site.preamble.begin);
  site.ends_line = source.SkipSpace(site.comment_end) >= lines.LineRange(site.last_line).end;
  while (source.IsBlank(site.first_line - site.blanks_above - 1)) ++site.blanks_above;
  while (source.IsBlank(site.last_line + site.blanks_below + 1)) ++site.blanks_below;
  FindNeighbours(first, site);
  return site;
}

}  // namespace tandem::editing
