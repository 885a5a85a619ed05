#include "editing/symbols/replace.h"

#include <algorithm>

#include "editing/symbols/lookup.h"
#include "index/lookup/definitions.h"
#include "index/lookup/symbol.h"
#include "protocol/base/strings.h"

namespace tandem::editing {
namespace {

using syntax::Tokens;

// After a brace, a `;` is needed by a C type or an initialiser, and is wrong after a body.
bool NeedsTerminator(const Source& source, const Site& site, const Source& code) {
  if (site.terminator == '\0') return false;
  const Tokens& tokens = code.tokens();
  if (site.terminator == ',' || !site.ends_line || !tokens.Is(tokens.size() - 1, '}')) return true;
  if (IsCFamily(source.language())) return !IsFunctionOrMethod(site.symbol.definition().kind);
  const size_t first = tokens.IndexAt(code.PreambleFrom(0).end);
  for (size_t i = first; i < tokens.size(); i = tokens.Skip(i)) {
    if (tokens.Is(i, '=')) return true;
    if (IsOneOf(tokens.Word(i), {"fn", "function", "class", "struct", "enum", "interface"})) break;
  }
  return false;
}

std::string Describe(const Prefix& prefix, const Source& source) {
  if (prefix.kind == Prefix::Kind::kDoc) return "the comment above it";
  return fmt::format("`{}`", Abbreviate(CollapseSpace(prefix.range.In(source.text())), 60));
}

bool IsValue(SymbolKind kind) {
  using enum SymbolKind;
  return kind == kEnumMember || kind == kProperty || kind == kConstant || kind == kVariable ||
         kind == kImport;
}

// Whether `fresh` may be `old` under another name, and is not just something from its body.
bool MayStandFor(const Definition& fresh, const Definition& old) {
  if (IsValue(old.kind) || old.kind == SymbolKind::kMacro) return true;
  if (IsValue(fresh.kind) || (fresh.declaration_only && !old.declaration_only)) return false;
  return IsFunctionOrMethod(old.kind) || !IsFunctionOrMethod(fresh.kind);
}

// Whether `code`, which is `written` in `trial`, is a definition under a new name or only a
// comment.
bool IsRenamedOrComment(const Source& code, const Outlined& trial, ByteRange written,
                        const Definition& old) {
  const Tokens& tokens = code.tokens();
  if (tokens.size() == 0) return true;
  const auto& definitions = trial.outline->definitions;
  std::vector<Definition> outermost;
  for (const Definition& one : definitions) {
    const bool is_nested =
        one.parent != Definition::kNoParent && written.Contains(definitions[one.parent].name.begin);
    if (!is_nested && written.Contains(one.name.begin)) outermost.push_back(one);
  }
  // Out of its body, a statement may be outlined as a definition, or follow a local one.
  for (size_t i = 0; i < tokens.size(); i = tokens.Skip(i)) {
    if (!IsOneOf(tokens.Word(i), {"return", "if", "for", "while", "switch"})) continue;
    const uint32_t at = written.begin + tokens[i].begin;
    const auto encloses = [&](const Definition& one) {
      return one.extent.begin < at && at < one.extent.end;
    };
    if (std::ranges::none_of(outermost, encloses)) return false;
  }
  return std::ranges::any_of(outermost,
                             [&](const Definition& one) { return MayStandFor(one, old); });
}

}  // namespace

void Terminate(Language language, std::string& code, char mark) {
  const Source source(language, code);
  const Tokens& tokens = source.tokens();
  const size_t last = tokens.size() - 1;
  if (tokens.size() > 0 && !tokens.IsAny(last, ";,")) code.insert(tokens[last].end, 1, mark);
}

Status SharesDeclaration(const Site& site, const Symbol& sharer) {
  return Error(
      ErrorCode::kConflict,
      "{} is declared together with {} on line {}, which would be lost; use search instead",
      site.symbol.name(), sharer.name(), sharer.Line() + 1);
}

StatusOr<Replacement> Replacement::Read(const Source& source, const Site& site, std::string code) {
  if (NeedsTerminator(source, site, Source(source.language(), code)))
    Terminate(source.language(), code, site.terminator);
  const uint32_t begin = site.preamble.begin;
  const ByteRange written = {begin, static_cast<uint32_t>(begin + code.size())};
  ASSIGN_OR_RETURN(
      const Outlined trial,
      OutlineText(site.symbol.path(), fmt::format("{}{}{}", source.text().substr(0, begin), code,
                                                  source.text().substr(site.end))));
  const auto redefinitions = [&](std::string_view name) {
    std::vector<Symbol> symbols = DefinitionsIn(trial, name);
    std::erase_if(symbols, [&](const Symbol& symbol) {
      const Definition& definition = symbol.definition();
      const bool is_nested =
          definition.parent != Definition::kNoParent &&
          written.Contains(trial.outline->definitions[definition.parent].name.begin);
      return is_nested || !written.Contains(definition.name.begin);
    });
    return symbols;
  };
  for (const Symbol& sharer : site.sharers) {
    if (redefinitions(sharer.name()).empty()) return SharesDeclaration(site, sharer);
  }
  if (redefinitions(site.symbol.name()).empty() &&
      !IsRenamedOrComment(Source(source.language(), code), trial, written,
                          site.symbol.definition())) {
    return Error(ErrorCode::kInvalidInput,
                 "the text holds no definition to take the place of {}; give the whole definition, "
                 "with its first line, or use search to change a part of it",
                 site.symbol.name());
  }

  Replacement replacement = {.code = std::move(code)};
  for (const Symbol& symbol : redefinitions(site.symbol.name())) {
    const Definition& definition = symbol.definition();
    (definition.declaration_only ? replacement.has_signature : replacement.has_body) = true;
    replacement.starts.push_back(std::max(definition.extent.begin, begin) - begin);
  }
  return replacement;
}

StatusOr<Anchor> Replacement::PutAt(const Source& source, const Site& site) const {
  const Source fresh(source.language(), code);
  const Tokens& tokens = fresh.tokens();
  Preamble brought = fresh.PreambleFrom(0);
  if (!starts.empty() && starts[0] > brought.end) brought = fresh.PreambleOf(starts[0]);
  if (brought.end == code.size() && !site.preamble.prefixes.empty() &&
      site.preamble.prefixes.back().kind != Prefix::Kind::kDoc) {
    return Error(ErrorCode::kInvalidInput,
                 "the text holds no definition; give all of {}, or nothing to delete it",
                 site.symbol.name());
  }

  Anchor anchor = {site.range(), code.substr(0, brought.begin)};
  std::vector<std::string> kept;
  auto next = brought.prefixes.begin();
  for (const Prefix& old : site.preamble.prefixes) {
    if (brought.Has(old.kind)) continue;
    for (; next != brought.prefixes.end() && next->kind < old.kind; ++next)
      anchor.replacement += next->range.In(code);
    const std::string_view text = old.range.In(source.text());
    const std::string_view keyword = tokens.Word(tokens.IndexAt(brought.end));
    if (old.kind == Prefix::Kind::kExport && Trim(text).ends_with("default") &&
        IsOneOf(keyword, {"const", "let", "var", "type", "enum"})) {
      return Error(ErrorCode::kConflict,
                   "{} is the default export, which `{}` cannot be; use search instead",
                   site.symbol.name(), keyword);
    }
    // What stays in its place is not part of the edit, so another section may change it.
    if (anchor.replacement.empty() && anchor.range.begin == old.range.begin) {
      anchor.range.begin = old.range.end;
    } else {
      anchor.replacement += text;
    }
    std::string description = Describe(old, source);
    if (std::ranges::count(kept, description) == 0) kept.push_back(std::move(description));
  }
  uint32_t copied = next == brought.prefixes.end() ? brought.end : next->range.begin;
  // Overloads must be exported all or none.
  const auto exported =
      std::ranges::find(site.preamble.prefixes, Prefix::Kind::kExport, &Prefix::kind);
  for (size_t i = 1; exported != site.preamble.prefixes.end() && i < starts.size(); ++i) {
    const Preamble overload = fresh.PreambleFrom(starts[i]);
    if (!has_signature || brought.Has(exported->kind) || overload.Has(exported->kind) ||
        overload.end < copied)
      continue;
    anchor.replacement += ByteRange{copied, overload.end}.In(code);
    anchor.replacement += exported->range.In(source.text());
    copied = overload.end;
  }
  anchor.replacement += code.substr(copied);

  const bool ends_in_comment =
      !tokens.comments.empty() && tokens.comments.back().end == code.size();
  if (ends_in_comment) anchor.range.end = site.comment_end;
  if (!kept.empty()) anchor.note = "kept " + Join(kept, ", ");
  return anchor;
}

}  // namespace tandem::editing
