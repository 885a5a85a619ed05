#include "index/impact/calls.h"

#include <map>

#include "index/impact/callers.h"
#include "index/lookup/definitions.h"
#include "index/resolve/judge.h"
#include "protocol/base/strings.h"

namespace tandem {
namespace {

constexpr size_t kMostUses = 10'000;

bool IsFunction(const Definition& definition) {
  return IsFunctionOrMethod(definition.kind) || definition.kind == SymbolKind::kMacro;
}

// The innermost function around `offset`, or else whatever else has a name there.
std::optional<Symbol> CallerAt(const Outlined& file, uint32_t offset) {
  std::optional<Symbol> symbol = EnclosingSymbol(file, offset);
  while (symbol && !IsFunction(symbol->definition())) {
    if (symbol->definition().parent == Definition::kNoParent) return NameableAround(file, offset);
    symbol->index = symbol->definition().parent;
  }
  return symbol;
}

class Groups {
 public:
  void Add(const DocumentPtr& document, ByteRange site, std::optional<Symbol> other, bool proven) {
    const auto key = other ? std::pair(other->path(), other->index)
                           : std::pair(document->path(), size_t{SIZE_MAX});
    const auto [known, is_new] = indices_.try_emplace(key, groups_.size());
    if (is_new) groups_.push_back({.document = document, .other = std::move(other)});
    CallGroup& group = groups_[known->second];
    if (group.sites.empty() || group.sites.back() != site) group.sites.push_back(site);
    group.proven |= proven;
  }

  std::vector<CallGroup> Take() { return std::move(groups_); }

 private:
  std::vector<CallGroup> groups_;
  std::map<std::pair<std::string, size_t>, size_t> indices_;
};

ByteRange WordFrom(std::string_view text, uint32_t offset) {
  while (offset < text.size() && !IsWordByte(text[offset])) ++offset;
  ByteRange word{offset, offset};
  while (word.end < text.size() && IsWordByte(text[word.end])) ++word.end;
  return word;
}

bool LooksCalled(const Use& use) {
  const std::string_view text = use.file.document->text();
  const std::string_view after = text.substr(use.range.end);
  return after.starts_with('(') || after.starts_with('{') || after.starts_with(".new") ||
         text.substr(0, use.range.begin).ends_with("new ");
}

std::vector<Symbol> SymbolsIn(resolve::Resolver& resolver, const resolve::Meaning& meaning) {
  std::vector<Symbol> symbols;
  for (const resolve::Denotation& found : meaning.found) {
    const resolve::Unit* home =
        found.unit != nullptr ? found.unit : resolver.Open(found.place.path);
    if (home == nullptr) continue;
    if (std::optional<Symbol> symbol = DefinitionAt(home->file(), found.place.offset))
      symbols.push_back(*std::move(symbol));
  }
  return symbols;
}

// The one function of that name, if there is but one.
std::vector<Symbol> GuessCallee(Search& search, Language from, std::string_view name) {
  std::vector<Symbol> namesakes = FindDefinitions(search, name, "");
  std::erase_if(namesakes, [&](const Symbol& symbol) {
    return !IsFunction(symbol.definition()) || !CanReferTo(from, symbol.document->language());
  });
  const std::vector<Candidate> candidates = GroupDeclarations(namesakes);
  if (candidates.size() != 1) return {};
  return {candidates.front().symbol};
}

}  // namespace

bool IsCallable(const Symbol& symbol) {
  const Definition& definition = symbol.definition();
  return IsFunction(definition) || definition.kind == SymbolKind::kClass ||
         definition.kind == SymbolKind::kStruct;
}

std::vector<CallGroup> CallsTo(Search& search, const Candidate& callee) {
  ModuleFinder modules(search);
  const Uses uses = FindUses(search, modules,
                             {.written = std::string(callee.symbol.name()),
                              .candidates = {&callee, 1},
                              .filter = {.references = true}},
                             0, kMostUses);
  if (uses.total > kMostUses) {
    search.NoteFailure(Error(ErrorCode::kLimitExceeded, "only {} uses are followed", kMostUses));
  }
  Groups groups;
  for (const Use& use : uses.page) {
    if (!IsFunction(callee.symbol.definition()) && !LooksCalled(use)) continue;
    groups.Add(use.file.document, use.range, CallerAt(use.file, use.range.begin),
               use.proven.has_value());
  }
  return groups.Take();
}

std::vector<CallGroup> CallsFrom(Search& search, const Symbol& caller) {
  const Definition& definition = caller.definition();
  const std::string_view text = caller.document->text();
  // A body is bound if it holds the focus, so any word of it will do.
  const ByteRange focus = WordFrom(text, std::max(definition.signature.end, definition.name.end));
  ModuleFinder modules(search);
  resolve::Program program(search, modules, std::string(focus.In(text)));
  resolve::Resolver resolver(program);
  const resolve::Unit* unit = resolver.Adopt(caller);
  if (unit == nullptr) return {};
  const binding::Bindings& bindings = unit->bindings();
  std::map<uint32_t, binding::ExprId> uses;
  for (const auto& [offset, use] : bindings.uses) {
    if (definition.extent.Contains(offset) && use != binding::kUnknown) uses[offset] = use;
  }

  Groups groups;
  for (const auto& [offset, use] : uses) {
    const ByteRange site{offset, WordFrom(text, offset).end};
    if (bindings.exprs[use].call == binding::kUnknown && !text.substr(site.end).starts_with('('))
      continue;
    const std::optional<Symbol> around = CallerAt(caller, offset);
    if (!around || around->index != caller.index || search.OutOfTime()) continue;
    const resolve::Meaning meaning = resolver.MeaningOf(*unit, use);
    const bool is_unknown = meaning.open && meaning.found.empty();
    std::vector<Symbol> callees = is_unknown ? GuessCallee(search, unit->language(), site.In(text))
                                             : SymbolsIn(resolver, meaning);
    for (Symbol& callee : callees) {
      if (callee.definition().declaration_only) callee = CandidateOf(search, callee).symbol;
      if (IsCallable(callee))
        groups.Add(caller.document, site, callee, !is_unknown && !meaning.rivals);
    }
  }
  return groups.Take();
}

}  // namespace tandem
