#include "editing/symbols/lookup.h"

#include <algorithm>

#include "index/lookup/definitions.h"
#include "index/lookup/keys.h"
#include "index/model/parser.h"
#include "index/query/symbol_id.h"
#include "protocol/base/multiline_error.h"
#include "protocol/base/strings.h"

namespace tandem::editing {
namespace {

constexpr size_t kMaxListed = 20;
constexpr size_t kMaxNearNames = 5;
constexpr size_t kMaxNameBytes = 200;

std::vector<Symbol> AllSymbols(const Outlined& file) {
  std::vector<Symbol> symbols;
  symbols.reserve(file.outline->definitions.size());
  for (size_t i = 0; i < file.outline->definitions.size(); ++i) symbols.push_back({file, i});
  return symbols;
}

Status NotFound(std::string_view written, const Outlined& file) {
  const std::string name = QualifiedName(Abbreviate(written, kMaxNameBytes)).name;
  const size_t tolerance = std::max<size_t>(1, name.size() / 3);
  std::vector<std::pair<size_t, size_t>> near;  // Distances and indexes.
  for (const Symbol& symbol : AllSymbols(file)) {
    const std::string_view other = symbol.name().substr(0, kMaxNameBytes);
    if (symbol.definition().kind == SymbolKind::kImpl) continue;
    const size_t distance = EditDistance(name, other);
    if (distance <= tolerance || (name.size() > 2 && other.find(name) != std::string_view::npos))
      near.emplace_back(distance, symbol.index);
  }
  std::ranges::sort(near);
  near.resize(std::min(near.size(), kMaxNearNames));
  std::vector<std::string> names;
  for (const auto& [distance, index] : near) {
    const Symbol symbol = {file, index};
    names.push_back(fmt::format("{} (line {})", symbol.QualifiedName(), symbol.Line() + 1));
  }
  return Error(ErrorCode::kSymbolNotFound, "the file defines no {}; {}",
               Abbreviate(written, kMaxNameBytes),
               names.empty() ? "skeleton lists what it does define"
                             : fmt::format("did you mean {}?", Join(names, ", ")));
}

Status Ambiguous(std::string_view problem, const std::vector<Candidate>& candidates) {
  std::string list;
  for (size_t i = 0; i < std::min(candidates.size(), kMaxListed); ++i) {
    const Symbol& symbol = candidates[i].symbol;
    list += fmt::format("\n  line {}: {}: {}", symbol.Line() + 1, symbol.QualifiedName(),
                        symbol.Signature());
  }
  if (candidates.size() > kMaxListed) {
    list += fmt::format("\n  and {} more", candidates.size() - kMaxListed);
  }
  return MultilineError(ErrorCode::kAmbiguousSymbol,
                        "{}; give the name with the startLine of the one you mean:{}", problem,
                        list);
}

// The candidates of which some part fits.
template <class Fits>
std::vector<FoundSymbol> Narrow(const std::vector<Candidate>& candidates, const Fits& fits) {
  std::vector<FoundSymbol> found;
  for (const Candidate& candidate : candidates) {
    const auto declaration = std::ranges::find_if(candidate.declarations, fits);
    if (fits(candidate.symbol)) {
      found.push_back({candidate});
    } else if (declaration != candidate.declarations.end()) {
      found.push_back({candidate, *declaration});
    }
  }
  return found;
}

StatusOr<FoundSymbol> FindById(const SymbolId& id, const Outlined& file) {
  if (id.path != file.document->path()) {
    return Error(ErrorCode::kInvalidInput, "the symbolId is of {}; give that as filePath", id.path);
  }
  std::vector<Symbol> namesakes = AllSymbols(file);
  std::erase_if(namesakes, [&](const Symbol& symbol) {
    return symbol.definition().kind != id.kind || !id.qualified_name.ends_with(symbol.name()) ||
           symbol.QualifiedName() != id.qualified_name;
  });
  if (namesakes.empty()) return NotFound(id.qualified_name, file);
  const std::vector<Candidate> candidates = GroupDeclarations(namesakes);
  const std::optional<Symbol> meant = id.Recognise(namesakes);
  if (!meant) return Ambiguous("the symbol has changed too much for its id to tell it", candidates);
  return Narrow(candidates, [&](const Symbol& symbol) { return symbol.index == meant->index; })[0];
}

std::vector<Symbol> SymbolsNamed(std::string_view written, const Outlined& file) {
  if (!IsCode(file.document->language())) return KeysNamed(file, written);
  const QualifiedName qualified(written);
  std::vector<Symbol> symbols = DefinitionsIn(file, qualified.name);
  std::erase_if(symbols, [&](const Symbol& symbol) { return !qualified.QualifiersFit(symbol); });
  // A name may itself hold a separator, as in `declare module "a.b"`.
  if (symbols.empty()) symbols = DefinitionsIn(file, written);
  // `typedef struct node {...} node;` defines the name twice in one place.
  const auto are_twins = [](const Symbol& a, const Symbol& b) {
    return a.definition().extent == b.definition().extent;
  };
  symbols.erase(std::unique(symbols.begin(), symbols.end(), are_twins), symbols.end());
  return symbols;
}

}  // namespace

StatusOr<Outlined> OutlineText(const std::string& path, std::string text) {
  auto document = std::make_shared<const tandem::Document>(path, std::move(text));
  if (document->language() == Language::kNone) {
    return Error(ErrorCode::kUnsupportedFormat,
                 "the file is in no language whose symbols are known; use search instead");
  }
  ASSIGN_OR_RETURN(Outline outline,
                   ExtractOutline(document->language(), document->text(),
                                  Cancellation().WithinWork(ParseLimits().timeout)));
  return Outlined{std::move(document), std::make_shared<const Outline>(std::move(outline))};
}

StatusOr<FoundSymbol> FindSymbol(const Section& section, const Outlined& file) {
  if (const StatusOr<SymbolId> id = SymbolId::Parse(section.symbol); id.ok()) {
    return FindById(*id, file);
  }
  const std::vector<Candidate> candidates = GroupDeclarations(SymbolsNamed(section.symbol, file));
  if (candidates.empty()) return NotFound(section.symbol, file);
  if (section.start_line > 0) {
    const int64_t line = *section.start_line - 1;
    const LineIndex& lines = file.document->lines();
    std::vector<FoundSymbol> found =
        Narrow(candidates, [&](const Symbol& symbol) { return symbol.Line() == line; });
    if (found.empty()) {
      found = Narrow(candidates, [&](const Symbol& symbol) {
        const Definition& own = symbol.definition();
        const uint32_t begin = std::min(own.extent.begin, own.doc.empty() ? ~0U : own.doc.begin);
        return lines.LineOf(begin) <= line && line <= lines.LineOf(own.extent.end);
      });
    }
    if (found.size() == 1) return std::move(found[0]);
  }
  if (candidates.size() == 1) return FoundSymbol{candidates[0]};
  return Ambiguous(fmt::format("{} is defined {} times", section.symbol, candidates.size()),
                   candidates);
}

}  // namespace tandem::editing
