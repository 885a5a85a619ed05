#include "index/query/target.h"

#include <algorithm>

#include "index/query/definitions.h"
#include "index/query/listing.h"
#include "index/query/symbol_id.h"
#include "index/query/uses.h"
#include "protocol/base/strings.h"

namespace tandem {
namespace {

bool IsCFamily(Language language) { return language == Language::kC || language == Language::kCpp; }

bool IsScript(Language language) {
  return language == Language::kTypeScript || language == Language::kTsx ||
         language == Language::kJavaScript;
}

bool CanReferTo(Language from, Language to) {
  return from == to || (IsCFamily(from) && IsCFamily(to)) || (IsScript(from) && IsScript(to));
}

std::vector<std::string> ParameterTypes(const Symbol& symbol) {
  std::vector<std::string> types;
  for (Parameter& parameter :
       ParametersOf(symbol.document->language(), symbol.definition(), symbol.document->text())) {
    std::erase(parameter.type, ' ');
    if (parameter.type != "void") types.push_back(std::move(parameter.type));
  }
  return types;
}

// How surely `declaration` declares `other`; 0 if it does not.
int Kinship(const Symbol& declaration, const Symbol& other) {
  const Language language = declaration.document->language();
  if (!CanReferTo(language, other.document->language())) return 0;
  const std::string declared = '.' + declaration.QualifiedName();
  const std::string defined = '.' + other.QualifiedName();
  if (!IsCFamily(language)) {
    const auto stem = [](std::string_view path) {
      return path.substr(0, path.size() - NameOfFile(path).size() + NameOfFile(path).find('.'));
    };
    if (declared != defined || stem(declaration.path()) != stem(other.path())) return 0;
    return declaration.path() == other.path() ? 2 : 1;
  }
  // After `using namespace`, a member is defined under a shorter name than it was declared by.
  const bool same_name =
      declared == defined || (!other.definition().owner.empty() && declared.ends_with(defined));
  const auto is_callable = [](const Symbol& s) { return !s.definition().parameters.empty(); };
  if (!same_name || is_callable(declaration) != is_callable(other) ||
      other.definition().kind == SymbolKind::kMacro) {
    return 0;
  }
  const std::vector<std::string> declared_types = ParameterTypes(declaration);
  const std::vector<std::string> defined_types = ParameterTypes(other);
  if (declared_types.size() != defined_types.size()) return 0;
  const int same_file = declaration.path() == other.path() ? 1 : 0;
  // Types spelled differently may be the same, but not between two overloads' prototypes.
  if (declared_types == defined_types) return 3 + same_file;
  return other.definition().declaration_only ? 0 : 1;
}

// A declaration joins the definition that it most surely declares.
std::vector<Candidate> GroupDeclarations(const std::vector<Symbol>& symbols) {
  constexpr size_t kMostCompared = 200;
  std::vector<Candidate> candidates;
  for (const Symbol& symbol : symbols) {
    if (!symbol.definition().declaration_only) candidates.push_back({symbol});
  }
  for (const Symbol& symbol : symbols) {
    if (!symbol.definition().declaration_only) continue;
    Candidate* closest = nullptr;
    int best = 0;
    for (size_t i = 0; i < std::min(candidates.size(), kMostCompared); ++i) {
      const int kinship = Kinship(symbol, candidates[i].symbol);
      if (kinship > best) closest = &candidates[i];
      best = std::max(best, kinship);
    }
    if (closest == nullptr) {
      candidates.push_back({symbol});
    } else {
      closest->declarations.push_back(symbol);
    }
  }
  return candidates;
}

// Keeps the candidates of which some part fits, unless there are none.
template <class Fits>
bool Narrow(std::vector<Candidate>& candidates, const Fits& fits) {
  const auto misfit = [&](const Candidate& candidate) {
    return !fits(candidate.symbol) &&
           std::none_of(candidate.declarations.begin(), candidate.declarations.end(), fits);
  };
  if (std::all_of(candidates.begin(), candidates.end(), misfit)) return false;
  std::erase_if(candidates, misfit);
  return true;
}

StatusOr<Resolution> ResolveId(Search& search, const std::string& text) {
  ASSIGN_OR_RETURN(SymbolId id, SymbolId::Parse(text));
  ASSIGN_OR_RETURN(id.path, search.snapshot().root().Resolve(id.path));
  RETURN_IF_ERROR(search.snapshot().CheckAllowed(id.path));
  const auto is_other = [&](const Symbol& symbol) {
    return symbol.definition().kind != id.kind || symbol.QualifiedName() != id.qualified_name;
  };
  std::vector<Symbol> namesakes;
  if (const StatusOr<Outlined> file = search.Open(id.path); file.ok()) {
    for (Symbol symbol{*file}; symbol.index < file->outline->definitions.size(); ++symbol.index) {
      if (id.qualified_name.ends_with(symbol.name()) && !is_other(symbol))
        namesakes.push_back(symbol);
    }
  }
  if (namesakes.empty()) {
    namesakes = FindDefinitions(search, id.qualified_name, "");
    std::erase_if(namesakes, is_other);
  }
  Resolution resolution{.name = id.qualified_name};
  if (const std::optional<Symbol> symbol = id.Recognise(namesakes)) {
    resolution.candidates.push_back({*symbol});
    resolution.id_outdated = SymbolIdOf(*symbol) != text;
    return resolution;
  }
  resolution.doubtful = true;
  for (const Symbol& symbol : namesakes) resolution.candidates.push_back({symbol});
  return resolution;
}

// From a use at `offset`: a bare name means what its own file defines, if that defines it.
void NarrowByUse(const Document& document, uint32_t offset, Resolution& resolution) {
  resolution.by_name_only = true;
  std::erase_if(resolution.candidates, [&](const Candidate& candidate) {
    return !CanReferTo(document.language(), candidate.symbol.document->language());
  });
  const std::string_view before = Trim(std::string_view(document.text()).substr(0, offset));
  if (before.ends_with('.') || before.ends_with("->") || before.ends_with("::")) return;
  Narrow(resolution.candidates, [&](const Symbol& symbol) {
    const SymbolKind kind = symbol.definition().kind;
    const bool is_member = kind == SymbolKind::kMethod || kind == SymbolKind::kProperty;
    return symbol.path() == document.path() && (!is_member || IsCFamily(document.language()));
  });
}

// Every definition of the name, those in `file` included even if it is ignored.
std::vector<Candidate> CandidatesSeenFrom(Search& search, const std::string& name,
                                          const std::string& file) {
  std::vector<Symbol> symbols = FindDefinitions(search, name, "");
  std::erase_if(symbols, [&](const Symbol& symbol) { return symbol.path() == file; });
  const std::vector<Symbol> own = FindDefinitions(search, name, file);
  symbols.insert(symbols.begin(), own.begin(), own.end());
  return GroupDeclarations(symbols);
}

StatusOr<Resolution> ResolveInFile(Search& search, const Target& target) {
  ASSIGN_OR_RETURN(const Outlined file, search.Open(target.scope));
  const Document& document = *file.document;
  Resolution resolution{.name = target.name};
  ByteRange region{0, static_cast<uint32_t>(document.text().size())};
  if (target.line) region = document.lines().LineRange(*target.line);
  if (target.line && target.column && target.name.empty()) {
    ASSIGN_OR_RETURN(const SyntaxTreePtr tree, search.snapshot().TreeOf(document, search.stop()));
    const std::optional<ByteRange> name =
        tree->NameAt(document.text(),
                     document.lines().OffsetOf(*target.line, *target.column, target.column_unit));
    if (!name) return resolution;
    region = *name;
    resolution.name = name->In(document.text());
    resolution.origin = document.lines().RangeOf(*name);
  }

  resolution.candidates = CandidatesSeenFrom(search, resolution.name, target.scope);
  const auto is_here = [&](const Symbol& symbol) { return symbol.path() == target.scope; };
  if (Narrow(resolution.candidates, [&](const Symbol& symbol) {
        return is_here(symbol) && region.Contains(symbol.definition().name.begin);
      })) {
    return resolution;
  }
  ASSIGN_OR_RETURN(const std::vector<uint32_t> uses,
                   OccurrencesIn(search, document, QualifiedName(resolution.name).name));
  const auto use = std::lower_bound(uses.begin(), uses.end(), region.begin);
  if (use != uses.end() && *use < region.end) {
    NarrowByUse(document, *use, resolution);
    return resolution;
  }
  // The line may be a decorator's, or one of the body's.
  resolution.doubtful = !Narrow(resolution.candidates, [&](const Symbol& symbol) {
    const ByteRange extent = symbol.definition().extent;
    return is_here(symbol) && extent.begin <= region.end && region.begin < extent.end;
  });
  return resolution;
}

}  // namespace

StatusOr<Resolution> Resolve(Search& search, const Target& target) {
  if (!target.symbol_id.empty()) return ResolveId(search, target.symbol_id);
  if (target.line || KindOfPath(search.snapshot(), target.scope) == PathKind::kFile) {
    return ResolveInFile(search, target);
  }
  return Resolution{
      .name = target.name,
      .candidates = GroupDeclarations(FindDefinitions(search, target.name, target.scope))};
}

}  // namespace tandem
