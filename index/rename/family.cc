#include "index/rename/family.h"

#include <re2/re2.h>

#include "index/lookup/declarations.h"
#include "index/lookup/definitions.h"
#include "index/query/target.h"
#include "index/rename/names.h"
#include "protocol/base/strings.h"

namespace tandem::rename {
namespace {

using binding::Declaration;
using binding::Scope;
using resolve::Kinship;
using resolve::Member;
using resolve::Unit;
using resolve::Value;

std::optional<Symbol> SymbolAt(const Unit& unit, uint32_t offset) {
  if (std::optional<Symbol> listed = DefinitionAt(unit.file(), offset)) return listed;
  return UnlistedSymbol(unit, unit.bindings().DeclarationAt(offset));
}

bool IsCallable(const Symbol& symbol) { return IsFunctionOrMethod(symbol.definition().kind); }

// Whether two definitions are one thing twice: for two platforms, or in two parts.
bool AreVariants(const Symbol& a, const Symbol& b, const binding::Dialect& dialect) {
  const Language language = a.document->language();
  if (!CanReferTo(language, b.document->language()) || a.QualifiedName() != b.QualifiedName() ||
      resolve::PackageOf(a) != resolve::PackageOf(b)) {
    return false;
  }
  const Definition& first = a.definition();
  const Definition& second = b.definition();
  if (language == Language::kGo) return ParentOf(a.path()) == ParentOf(b.path());
  if (IsCFamily(language)) {
    const bool has_macro = first.kind == SymbolKind::kMacro || second.kind == SymbolKind::kMacro;
    if (first.kind == SymbolKind::kNamespace) return second.kind == SymbolKind::kNamespace;
    return a.path() == b.path() && (has_macro || (first.kind == second.kind &&
                                                  (language == Language::kC || !IsCallable(a))));
  }
  if (first.kind != second.kind) return false;
  if (language == Language::kCSharp) {
    return first.kind == SymbolKind::kNamespace ||
           (a.Signature().find("partial ") != std::string::npos &&
            b.Signature().find("partial ") != std::string::npos);
  }
  // A stub says again what its module does.
  if (language == Language::kPython)
    return a.path() + 'i' == b.path() || b.path() + 'i' == a.path();
  return dialect.reopens_types &&
         (first.kind == SymbolKind::kClass || first.kind == SymbolKind::kNamespace);
}

bool SaysItOverrides(const Symbol& symbol) {
  static const RE2 kMarker(R"(\b[oO]verride\b)");
  const Definition& definition = symbol.definition();
  const auto has_marker = [&](ByteRange part) {
    return part.begin < part.end &&
           RE2::PartialMatch(std::string(part.In(symbol.document->text())), kMarker);
  };
  return has_marker({definition.extent.begin, definition.name.begin}) ||
         (symbol.document->language() == Language::kCpp && !definition.parameters.empty() &&
          has_marker({definition.parameters.end, definition.signature.end}));
}

}  // namespace

Family::Family(Search& search, ModuleFinder& modules, const Symbol& symbol)
    : search_(search), name_(symbol.name()), program_(search, modules, name_), resolver_(program_) {
  const Unit* unit = resolver_.Adopt(symbol);
  const uint32_t offset = symbol.definition().name.begin;
  const Declaration* declared = unit == nullptr ? nullptr : unit->bindings().DeclarationAt(offset);
  const Scope::Kind around =
      declared == nullptr ? Scope::Kind::kNamespace : unit->bindings().scopes[declared->scope].kind;
  is_local_ = around == Scope::Kind::kFunction || around == Scope::Kind::kBlock;
  if (!is_local_) namesakes_ = GroupDeclarations(FindDefinitions(search, name_, ""));
  Add({symbol.path(), offset});
  if (candidates_.empty()) Take(symbol, nullptr);
}

bool Family::Has(const resolve::Place& place) const {
  return places_.contains({std::string(place.path), place.offset});
}

std::vector<Symbol> Family::Symbols() const {
  std::vector<Symbol> symbols;
  for (const auto& [symbol, declarations] : candidates_) {
    symbols.push_back(symbol);
    symbols.insert(symbols.end(), declarations.begin(), declarations.end());
  }
  return symbols;
}

void SortSites(std::vector<Site>& sites) {
  const auto place = [](const Site& site) {
    return std::tie(site.file.document->path(), site.range.begin);
  };
  std::ranges::sort(sites, {}, place);
  sites.erase(std::ranges::unique(sites, {}, place).begin(), sites.end());
}

void Family::Add(const resolve::Place& place) {
  waiting_.emplace_back(place.path, place.offset);
  while (!waiting_.empty() && !search_.OutOfTime()) {
    const auto [path, offset] = std::move(waiting_.back());
    waiting_.pop_back();
    if (offset == binding::kNowhere || Has({path, offset})) continue;
    const Unit* unit = resolver_.Open(path);
    const std::optional<Symbol> symbol = unit == nullptr ? std::nullopt : SymbolAt(*unit, offset);
    if (symbol && symbol->name() == name_) Take(*symbol, unit);
  }
}

void Family::Take(const Symbol& symbol, const Unit* unit) {
  const uint32_t offset = symbol.definition().name.begin;
  places_.emplace(symbol.path(), offset);
  const auto is_it = [&](const Symbol& other) {
    return other.path() == symbol.path() && other.definition().name.begin == offset;
  };
  // A prototype stays with its body, and a local with its first assignment.
  auto home = std::ranges::find_if(candidates_, [&](const Candidate& each) {
    return is_it(each.symbol) || std::ranges::any_of(each.declarations, is_it);
  });
  bool is_placed = home != candidates_.end();
  for (const Candidate& group : namesakes_) {
    if (!is_it(group.symbol) && std::ranges::none_of(group.declarations, is_it)) continue;
    if (!is_placed) candidates_.push_back(group);
    is_placed = true;
    waiting_.emplace_back(group.symbol.path(), group.symbol.definition().name.begin);
    for (const Symbol& each : group.declarations)
      waiting_.emplace_back(each.path(), each.definition().name.begin);
  }
  if (!is_placed && is_local_ && !candidates_.empty() &&
      candidates_.front().symbol.path() == symbol.path()) {
    candidates_.front().declarations.push_back(symbol);
  } else if (!is_placed) {
    candidates_.push_back({symbol});
  }
  if (unit == nullptr) return;
  AddVariants(symbol, *unit);
  if (const std::optional<Member> member = AsMember(resolver_, {{unit->path(), offset}})) {
    members_.push_back(*member);
    AddRelatives(*member);
  }
}

void Family::AddVariants(const Symbol& symbol, const Unit& unit) {
  for (const Candidate& other : namesakes_) {
    if (AreVariants(symbol, other.symbol, unit.dialect()))
      waiting_.emplace_back(other.symbol.path(), other.symbol.definition().name.begin);
  }
  const Declaration* declared = unit.bindings().DeclarationAt(symbol.definition().name.begin);
  if (declared == nullptr || unit.dialect().overloads || IsCFamily(unit.language())) return;
  for (const Declaration* other : unit.bindings().Find(declared->scope, name_)) {
    // One import brings both a type and a value of TypeScript's.
    const bool is_same = (other->spaces & declared->spaces) != 0 || IsScript(unit.language());
    if (is_same && other->kind != Declaration::Kind::kImport &&
        (other->is_static == declared->is_static || unit.language() == Language::kPython)) {
      waiting_.emplace_back(unit.path(), other->offset);
    }
  }
}

const std::vector<Member>& Family::MembersWithTheName() {
  if (all_members_) return *all_members_;
  const Language language = candidates_.front().symbol.document->language();
  Gathered<std::pair<std::string, uint32_t>> found;
  // Outlines leave out the members of literals and of anonymous classes.
  search_.ForEachCandidate(name_, Search::Interest::kMention, "", [&](const Outlined& file) {
    if (!CanReferTo(file.document->language(), language)) return;
    const resolve::UnitPtr unit = program_.Adopt(file);
    if (unit == nullptr) return;
    for (const Declaration& each : unit->bindings().declarations) {
      if (each.name == name_ && each.offset != binding::kNowhere &&
          unit->bindings().scopes[each.scope].kind == Scope::Kind::kType) {
        found.Add({unit->path(), each.offset});
      }
    }
  });
  std::vector<std::pair<std::string, uint32_t>> places = found.Take();
  std::ranges::sort(places);
  all_members_.emplace();
  for (const auto& [path, offset] : places) {
    if (search_.OutOfTime()) break;
    if (std::optional<Member> member = AsMember(resolver_, {{path, offset}}))
      all_members_->push_back(*std::move(member));
  }
  return *all_members_;
}

void Family::AddRelatives(const Member& member) {
  for (const Member& other : MembersWithTheName()) {
    if (Has({other.unit->path(), other.declaration->offset})) continue;
    const Kinship kinship =
        std::max(Overrides(resolver_, member, other), Overrides(resolver_, other, member));
    if (kinship == Kinship::kAlike) lookalikes_.insert(&other);
    if (kinship == Kinship::kDeclared)
      waiting_.emplace_back(other.unit->path(), other.declaration->offset);
  }
}

std::vector<Site> Family::Lookalikes() const {
  std::vector<Site> sites;
  for (const Member* member : lookalikes_) {
    const uint32_t offset = member->declaration->offset;
    if (Has({member->unit->path(), offset})) continue;
    sites.push_back({member->unit->file(), {offset, static_cast<uint32_t>(offset + name_.size())}});
  }
  return sites;
}

Status Family::CheckBases(std::vector<std::string>& warnings) {
  std::string doubt;
  for (const Member& member : members_) {
    const auto is_base = [&](const Member& other) {
      return Overrides(resolver_, member, other) == Kinship::kDeclared;
    };
    const binding::Dialect& dialect = member.unit->dialect();
    const Scope& block = member.unit->bindings().scopes[member.declaration->scope];
    const std::optional<Symbol> symbol = SymbolAt(*member.unit, member.declaration->offset);
    const bool must_override = dialect.has_traits
                                   ? block.extends != binding::kUnknown && !block.bases.empty()
                                   : symbol && SaysItOverrides(*symbol);
    const bool is_root = std::ranges::none_of(members_, is_base);
    const bool is_method = member.declaration->kind == Declaration::Kind::kFunction;
    bool overrides_outsider = must_override && is_root;
    for (const Value& base : std::span(member.lineage).subspan(1)) {
      if (dialect.has_traits || dialect.embeds_bases) break;
      if (!base.Is(Value::Kind::kInstance)) {
        if (is_root && !(dialect.closed_world && !is_method)) doubt = NameOf(member);
      } else if (base.unit->is_prelude() && is_method && !block.name.empty()) {
        overrides_outsider |=
            !resolver_.OwnMembers(base, name_, member.declaration->spaces).empty();
      }
    }
    if (overrides_outsider) {
      return Error(ErrorCode::kConflict,
                   "{} overrides or implements a member that tandem does not find in the "
                   "workspace, and so must keep its name; nothing was changed",
                   NameOf(member));
    }
    if (dialect.embeds_bases && is_method && IsUpper(name_.front()) && warnings.empty()) {
      warnings.push_back(
          fmt::format("if {} satisfies an interface from outside the workspace, it no longer will",
                      NameOf(member)));
    }
  }
  if (!doubt.empty()) {
    warnings.push_back(fmt::format(
        "{} may override a member of a base that is outside the workspace; check that it does not",
        doubt));
  }
  return OkStatus();
}

}  // namespace tandem::rename
