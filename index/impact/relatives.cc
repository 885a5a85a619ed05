#include "index/impact/relatives.h"

#include <set>

#include "index/lookup/definitions.h"
#include "index/resolve/judge.h"

namespace tandem {
namespace {

using binding::Scope;
using resolve::Kinship;
using resolve::Value;
using Relation = Relative::Relation;

constexpr size_t kMostSubtypes = 500;

bool IsType(SymbolKind kind) {
  return kind == SymbolKind::kClass || kind == SymbolKind::kStruct || kind == SymbolKind::kEnum ||
         kind == SymbolKind::kInterface || kind == SymbolKind::kTrait || kind == SymbolKind::kType;
}

bool IsContract(const Symbol& type) {
  return type.definition().kind == SymbolKind::kInterface ||
         type.definition().kind == SymbolKind::kTrait;
}

bool IsInContract(const Symbol& member) {
  const int32_t parent = member.definition().parent;
  return parent != Definition::kNoParent && IsContract({member, static_cast<size_t>(parent)});
}

resolve::Denotation At(const Symbol& symbol) {
  return {{symbol.path(), symbol.definition().name.begin}};
}

std::optional<Symbol> SymbolOf(const Value& type) {
  if (!type.Is(Value::Kind::kInstance) || type.unit->is_prelude()) return std::nullopt;
  return DefinitionAt(type.unit->file(), type.unit->bindings().scopes[type.index].offset);
}

std::optional<resolve::Member> AsMember(resolve::Resolver& resolver, const Candidate& candidate) {
  for (const Symbol& declaration : candidate.declarations) {
    if (auto member = AsMember(resolver, At(declaration))) return member;
  }
  return AsMember(resolver, At(candidate.symbol));
}

class RelativeFinder {
 public:
  RelativeFinder(Search& search, ModuleFinder& modules)
      : search_(search), modules_(modules), program_(search, modules, "<none>") {}

  std::vector<Relative> OfMember(const Candidate& candidate, bool as_owners) {
    const std::vector<Candidate> namesakes =
        GroupDeclarations(FindDefinitions(search_, candidate.symbol.name(), ""));
    std::vector<std::optional<Relative>> found(namesakes.size());
    search_.snapshot().InParallel(namesakes.size(), [&](size_t i) {
      const Symbol& symbol = namesakes[i].symbol;
      if (!CanReferTo(symbol.document->language(), candidate.symbol.document->language()) ||
          search_.OutOfTime()) {
        return;
      }
      resolve::Resolver resolver(program_);
      const std::optional<resolve::Member> own = AsMember(resolver, candidate);
      const std::optional<resolve::Member> other = AsMember(resolver, namesakes[i]);
      if (!own || !other) return;
      const bool is_implicit = own->unit->dialect().embeds_bases;
      const Kinship least = is_implicit ? Kinship::kDeclared : Kinship::kAlike;
      if (const Kinship below = Overrides(resolver, *other, *own); below >= least) {
        const std::optional<Symbol> shown = as_owners ? SymbolOf(other->owner()) : symbol;
        const bool implements = IsInContract(candidate.symbol);
        if (shown)
          found[i] = {*shown, implements ? Relation::kImplements : Relation::kOverrides,
                      below == Kinship::kDeclared};
      } else if (const Kinship above = Overrides(resolver, *own, *other);
                 above >= least && !as_owners) {
        found[i] = {symbol,
                    IsInContract(symbol) ? Relation::kImplementedBy : Relation::kOverriddenBy,
                    above == Kinship::kDeclared};
      }
    });
    std::vector<Relative> relatives;
    for (std::optional<Relative>& relative : found) {
      if (relative) relatives.push_back(*std::move(relative));
    }
    return relatives;
  }

  std::vector<Relative> OfType(const Candidate& candidate) {
    std::vector<Relative> relatives;
    const auto add = [&](Relative relative) {
      const auto is_same = [&](const Relative& other) {
        return IsSameSymbol(other.symbol, relative.symbol);
      };
      if (!IsSameSymbol(relative.symbol, candidate.symbol) &&
          std::ranges::none_of(relatives, is_same)) {
        relatives.push_back(std::move(relative));
      }
    };
    for (size_t done = 0; done <= relatives.size() && !search_.OutOfTime(); ++done) {
      if (done > kMostSubtypes) {
        search_.NoteFailure(
            Error(ErrorCode::kLimitExceeded, "only {} subtypes are followed", kMostSubtypes));
        break;
      }
      for (const Symbol& heir :
           HeirsOf(done == 0 ? candidate : Candidate{relatives[done - 1].symbol})) {
        const bool implements = IsContract(candidate.symbol) && !IsContract(heir);
        add({heir, implements ? Relation::kImplements : Relation::kExtends});
      }
    }
    // In Go, nothing names the interfaces that it satisfies. Whatever does has the first method.
    const std::vector<Definition>& all = candidate.symbol.outline->definitions;
    const size_t first = candidate.symbol.index + 1;
    if (candidate.symbol.document->language() == Language::kGo && IsContract(candidate.symbol) &&
        first < all.size() && all[first].parent == static_cast<int32_t>(candidate.symbol.index)) {
      std::ranges::for_each(OfMember({{candidate.symbol, first}}, /*as_owners=*/true), add);
    }
    return relatives;
  }

 private:
  // The types that name `base` among their bases.
  std::vector<Symbol> HeirsOf(const Candidate& base) {
    const Uses uses = FindUses(search_, modules_,
                               {.written = std::string(base.symbol.name()),
                                .candidates = {&base, 1},
                                .filter = {.references = true}},
                               0, SIZE_MAX);
    std::vector<Symbol> heirs;
    std::set<std::string_view> read;
    for (const Use& use : uses.page) {
      const std::optional<Symbol> around = EnclosingSymbol(use.file, use.range.begin);
      const bool may_be_base = around && (IsType(around->definition().kind) ||
                                          around->definition().kind == SymbolKind::kImpl ||
                                          around->definition().kind == SymbolKind::kNamespace);
      if (!may_be_base || !read.insert(use.file.document->path()).second) continue;
      resolve::Resolver resolver(program_);
      const resolve::Unit* unit = resolver.Adopt(use.file);
      const auto is_base = [&](const Value& type) {
        const std::optional<Symbol> symbol = SymbolOf(type);
        return symbol && IsSameSymbol(*symbol, base.symbol);
      };
      for (binding::ScopeId id = 0; unit != nullptr && id < unit->bindings().scopes.size(); ++id) {
        const Scope& scope = unit->bindings().scopes[id];
        if (std::ranges::none_of(scope.bases, [&](binding::ExprId each) {
              return std::ranges::any_of(resolver.Evaluate(*unit, each), is_base);
            })) {
          continue;
        }
        for (const Value& type : resolver.InstancesIn(*unit, id)) {
          if (std::optional<Symbol> heir = SymbolOf(type)) heirs.push_back(*std::move(heir));
        }
      }
    }
    return heirs;
  }

  Search& search_;
  ModuleFinder& modules_;
  // No body matters here, so its focus is in none.
  resolve::Program program_;
};

}  // namespace

std::vector<Relative> FindRelatives(Search& search, ModuleFinder& modules,
                                    const Candidate& candidate) {
  RelativeFinder finder(search, modules);
  if (IsType(candidate.symbol.definition().kind)) return finder.OfType(candidate);
  if (resolve::NestingOf(candidate.symbol) != resolve::Nesting::kMember) return {};
  return finder.OfMember(candidate, /*as_owners=*/false);
}

}  // namespace tandem
