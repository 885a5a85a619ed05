#include "index/query/target.h"

#include <algorithm>
#include <set>

#include "index/lookup/definitions.h"
#include "index/lookup/keys.h"
#include "index/lookup/listing.h"
#include "index/query/occurrences.h"
#include "index/query/symbol_id.h"
#include "index/resolve/judge.h"
#include "protocol/base/strings.h"

namespace tandem {
namespace {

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
  const StatusOr<Outlined> file = search.Open(id.path);
  if (file.ok()) {
    for (Symbol symbol{*file}; symbol.index < file->outline->definitions.size(); ++symbol.index) {
      if (id.qualified_name.ends_with(symbol.name()) && !is_other(symbol))
        namesakes.push_back(symbol);
    }
  }
  // While its file is still there, a symbol found elsewhere may be a twin rather than itself.
  const bool recognisable = !namesakes.empty() || !file.ok();
  if (namesakes.empty()) {
    namesakes = FindDefinitions(search, id.qualified_name, "");
    std::erase_if(namesakes, is_other);
  }
  Resolution resolution{.name = id.qualified_name};
  if (const std::optional<Symbol> symbol = id.Recognise(namesakes); symbol && recognisable) {
    resolution.candidates.push_back({*symbol});
    resolution.id_outdated = SymbolIdOf(*symbol) != text;
    return resolution;
  }
  resolution.doubtful = true;
  for (const Symbol& symbol : namesakes) resolution.candidates.push_back({symbol});
  return resolution;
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

// A key or a heading means nothing outside its own file.
Resolution ResolveKey(const Outlined& file, const Target& target) {
  const LineIndex& lines = file.document->lines();
  Resolution resolution{.name = target.name};
  if (target.line && target.column && target.name.empty()) {
    const uint32_t offset = lines.OffsetOf(*target.line, *target.column, target.column_unit);
    const std::optional<Symbol> key = EnclosingSymbol(file, offset);
    if (!key || !key->definition().name.Contains(offset)) return resolution;
    return {std::string(key->name()), lines.RangeOf(key->definition().name), {{*key}}};
  }
  for (const Symbol& key : KeysNamed(file, target.name)) resolution.candidates.push_back({key});
  resolution.doubtful =
      target.line && !Narrow(resolution.candidates, [&](const Symbol& key) {
        const Range extent = lines.RangeOf(key.definition().extent);
        return extent.start.line <= *target.line && *target.line <= extent.end.line;
      });
  return resolution;
}

// Replaces the namesakes in `resolution` by what the use at `offset` denotes, if that can be told.
void ResolveUse(Search& search, const Outlined& file, uint32_t offset, Resolution& resolution) {
  const std::string name = QualifiedName(resolution.name).name;
  ModuleFinder modules(search);
  resolve::Program program(search, modules, name);
  resolve::Resolver resolver(program);
  const resolve::Unit* unit = resolver.Adopt(file);
  const std::optional<resolve::Meaning> meaning =
      unit == nullptr ? std::nullopt : MeaningAt(resolver, *unit, offset);
  std::vector<Candidate> denoted;
  std::optional<Symbol> unlisted;
  const std::vector<resolve::Denotation> none;
  for (const resolve::Denotation& found : meaning ? meaning->found : none) {
    const resolve::Unit* home =
        found.unit != nullptr ? found.unit : resolver.Open(found.place.path);
    if (home == nullptr || home->is_prelude()) continue;
    const std::optional<Symbol> defined = DefinitionAt(home->file(), found.place.offset);
    if (!defined) {
      if (!unlisted && !found.is_import()) unlisted = UnlistedSymbol(*home, found.declaration);
      continue;
    }
    const Symbol& symbol = *defined;
    // `Cat()` is about the class, though it calls `__init__`.
    const bool is_constructor =
        found.declaration != nullptr && found.declaration->name == binding::kConstructor;
    if (is_constructor && !denoted.empty()) continue;
    const auto is_it = [&](const Symbol& other) { return IsSameSymbol(other, symbol); };
    // It may go by another name there.
    std::vector<Candidate> namesakes =
        symbol.name() == name
            ? resolution.candidates
            : CandidatesSeenFrom(search, std::string(symbol.name()), symbol.path());
    std::vector<Candidate> so_far = denoted;
    if (!Narrow(so_far, is_it) && Narrow(namesakes, is_it)) denoted.push_back(namesakes.front());
  }
  const bool is_settled = meaning && !meaning->open && !meaning->IsEmpty();
  if (denoted.empty() && unlisted) denoted.push_back({*unlisted});
  if (!denoted.empty() || is_settled) {
    // The assignments to one variable are one symbol.
    if (!meaning->rivals) {
      const auto key = [](const Candidate& each) {
        return std::pair(each.symbol.path(), each.symbol.QualifiedName());
      };
      denoted.erase(std::ranges::unique(denoted, {}, key).begin(), denoted.end());
    }
    resolution.external = denoted.empty();
    resolution.candidates = std::move(denoted);
    return;
  }
  resolution.by_name_only = true;
  std::erase_if(resolution.candidates, [&](const Candidate& candidate) {
    return !CanReferTo(file.document->language(), candidate.symbol.document->language());
  });
}

// A prototype that serves several bodies stands for them all.
void JoinBodies(std::vector<Candidate>& candidates, const std::string& path, ByteRange region) {
  if (candidates.size() < 2) return;
  const auto is_meant = [&](const Symbol& symbol) {
    return symbol.path() == path && region.Contains(symbol.definition().name.begin);
  };
  std::optional<Candidate> joined;
  for (const Candidate& candidate : candidates) {
    const auto prototype = std::ranges::find_if(candidate.declarations, is_meant);
    if (prototype == candidate.declarations.end() ||
        (joined && joined->symbol.index != prototype->index)) {
      return;
    }
    if (!joined) joined = {*prototype};
    joined->declarations.push_back(candidate.symbol);
  }
  candidates = {*std::move(joined)};
}

StatusOr<Resolution> ResolveInFile(Search& search, const Target& target) {
  ASSIGN_OR_RETURN(const Outlined file, search.Open(target.scope));
  if (!IsCode(file.document->language())) return ResolveKey(file, target);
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
    JoinBodies(resolution.candidates, target.scope, region);
    return resolution;
  }
  ASSIGN_OR_RETURN(const std::vector<uint32_t> uses,
                   OccurrencesIn(search, document, QualifiedName(resolution.name).name));
  const auto use = std::lower_bound(uses.begin(), uses.end(), region.begin);
  if (use != uses.end() && *use < region.end) {
    ResolveUse(search, file, *use, resolution);
    return resolution;
  }
  // The line may be a decorator's, or one of the body's.
  resolution.doubtful = !Narrow(resolution.candidates, [&](const Symbol& symbol) {
    const ByteRange extent = symbol.definition().extent;
    return is_here(symbol) && extent.begin <= region.end && region.begin < extent.end;
  });
  return resolution;
}

// What `Type.member` means where the type only inherits the member.
std::vector<Candidate> FindInherited(Search& search, const Target& target) {
  const QualifiedName written(target.name);
  if (written.qualifiers.empty()) return {};
  const std::vector<Candidate> namesakes =
      GroupDeclarations(FindDefinitions(search, written.name, ""));
  if (namesakes.empty()) return {};
  ModuleFinder modules(search);
  resolve::Program program(search, modules, written.name);
  resolve::Resolver resolver(program);
  const resolve::Judge judge(resolver, namesakes);
  std::set<size_t> inherited;
  for (const Symbol& type : FindDefinitions(search, Join(written.qualifiers, "."), target.scope)) {
    resolve::Denotation declared{{type.path(), type.definition().name.begin}};
    if (!resolver.Load(declared) || declared.declaration->kind != binding::Declaration::Kind::kType)
      continue;
    const resolve::Values instances =
        resolver.InstancesIn(*declared.unit, declared.declaration->body);
    for (const resolve::Denotation& member :
         resolver.MembersOf(instances, written.name, binding::space::kAny).found) {
      if (const std::optional<size_t> index = judge.CandidateAt(member.place))
        inherited.insert(*index);
    }
  }
  std::vector<Candidate> candidates;
  candidates.reserve(inherited.size());
  for (const size_t index : inherited) candidates.push_back(namesakes[index]);
  return candidates;
}

}  // namespace

std::optional<Symbol> UnlistedSymbol(const resolve::Unit& unit,
                                     const binding::Declaration* declared) {
  if (declared == nullptr || declared->offset == binding::kNowhere) return std::nullopt;
  const Document& document = *unit.file().document;
  const binding::Scope& scope = unit.bindings().scopes[declared->scope];
  const bool is_member = scope.kind == binding::Scope::Kind::kType;
  const std::optional<Symbol> around = EnclosingSymbol(
      unit.file(),
      is_member && scope.offset != binding::kNowhere ? scope.offset : declared->offset);
  const std::string_view line =
      Trim(document.lines().LineText(document.lines().LineOf(declared->offset)));
  const auto begin = static_cast<uint32_t>(line.data() - document.text().data());
  const ByteRange extent{begin, static_cast<uint32_t>(begin + line.size())};
  if (!std::string_view(document.text()).substr(declared->offset).starts_with(declared->name))
    return std::nullopt;
  auto outline = std::make_shared<Outline>(*unit.file().outline);
  outline->definitions.push_back(
      {.kind = is_member ? SymbolKind::kProperty : SymbolKind::kVariable,
       .exported = declared->scope == binding::kFileScope,
       .parent = around ? static_cast<int32_t>(around->index) : Definition::kNoParent,
       .name = {declared->offset, static_cast<uint32_t>(declared->offset + declared->name.size())},
       .extent = extent,
       .signature = extent});
  const size_t index = outline->definitions.size() - 1;
  return Symbol{{unit.file().document, std::move(outline)}, index};
}

StatusOr<Resolution> Resolve(Search& search, const Target& target) {
  if (!target.symbol_id.empty()) return ResolveId(search, target.symbol_id);
  if (target.line || KindOfPath(search.snapshot(), target.scope) == PathKind::kFile) {
    return ResolveInFile(search, target);
  }
  const std::vector<Symbol> defined = FindDefinitions(search, target.name, target.scope);
  return Resolution{
      .name = target.name,
      .candidates = defined.empty() ? FindInherited(search, target) : GroupDeclarations(defined)};
}

}  // namespace tandem
