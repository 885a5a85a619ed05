#include "index/rename/companions.h"

#include "index/lookup/declarations.h"
#include "index/lookup/definitions.h"
#include "index/query/occurrences.h"
#include "index/query/uses.h"
#include "index/rename/forms.h"
#include "index/rename/names.h"
#include "index/syntax/tokens.h"
#include "protocol/base/strings.h"

namespace tandem::rename {
namespace {

using binding::Declaration;

ByteRange RangeAt(size_t offset, std::string_view name) {
  return {static_cast<uint32_t>(offset), static_cast<uint32_t>(offset + name.size())};
}

bool PassesByName(Language language) {
  return language == Language::kPython || language == Language::kKotlin ||
         language == Language::kCSharp || language == Language::kSwift ||
         language == Language::kPhp || language == Language::kRuby;
}

// The function, or the class with a primary constructor, whose parameter is declared at `offset`.
std::optional<Symbol> OwnerOfParameter(const Outlined& file, uint32_t offset) {
  for (size_t i = file.outline->definitions.size(); i-- > 0;) {
    if (file.outline->definitions[i].parameters.Contains(offset)) return Symbol{file, i};
  }
  return std::nullopt;
}

// In Swift, `to name:` is passed as `to`. In Ruby, only `name:` is passed by name.
bool IsItsOwnLabel(const Symbol& parameter) {
  const std::string_view text = parameter.document->text();
  const ByteRange name = parameter.definition().name;
  const Language language = parameter.document->language();
  if (language == Language::kRuby) return text.substr(name.end).starts_with(':');
  return language != Language::kSwift || !IsWordByte(Trim(text.substr(0, name.begin)).back());
}

// Whether the name fills a string, or ends a dotted path that does.
bool IsQuoted(std::string_view text, ByteRange name, bool may_be_dotted) {
  const char quote = name.end < text.size() ? text[name.end] : '\0';
  if (quote != '"' && quote != '\'') return false;
  size_t start = name.begin;
  while (may_be_dotted && start > 0 && (IsWordByte(text[start - 1]) || text[start - 1] == '.'))
    --start;
  return start > 0 && text[start - 1] == quote;
}

// Whether it is `{name}`, `{name:?}` or `{:name$}`, as Rust's format strings have them.
bool IsPlaceholder(std::string_view text, ByteRange name) {
  const std::string_view before = text.substr(0, name.begin);
  const std::string_view after = text.substr(name.end);
  const size_t braces = before.size() - (before.find_last_not_of('{') + 1);
  return after.starts_with('$') ||
         (braces % 2 == 1 && (after.starts_with('}') || after.starts_with(':')));
}

}  // namespace

Companions ConstructorsOf(Search& search, const Renaming& renaming) {
  Companions found;
  const std::string name(renaming.symbol.name());
  for (const auto& [path, edited] : renaming.files) {
    for (const std::string& spelling : {name, '~' + name}) {
      for (const Symbol& symbol : DefinitionsIn(edited.file, spelling)) {
        const Definition& definition = symbol.definition();
        if (RenamedFor(search, symbol).definition().kind == definition.kind) continue;
        const bool is_ours = renaming.Touches(
            path, definition.owner.empty() ? symbol.outline->definitions[definition.parent].name
                                           : definition.owner);
        if (is_ours)
          found.proven.push_back({symbol, RangeAt(definition.name.end - name.size(), name)});
      }
    }
  }
  return found;
}

Companions LabelsOf(Search& search, ModuleFinder& modules, const Symbol& symbol, Family& family) {
  Companions found;
  const std::optional<Symbol> owner = OwnerOfParameter(symbol, symbol.definition().name.begin);
  if (!PassesByName(symbol.document->language()) || !owner || !IsItsOwnLabel(symbol)) return found;
  const Family functions(search, modules, *owner);
  resolve::Program program(search, modules, family.name());
  for (const Symbol& function : functions.Symbols()) {
    const resolve::UnitPtr unit = program.Adopt(function);
    if (unit == nullptr) continue;
    for (const Declaration& each : unit->bindings().declarations) {
      if (each.name == family.name() && function.definition().parameters.Contains(each.offset))
        family.Add({unit->path(), each.offset});
    }
  }

  const Uses calls = FindUses(search, modules,
                              {.written = functions.name(),
                               .candidates = functions.candidates(),
                               .filter = {.references = true}},
                              0, SIZE_MAX);
  std::map<std::string, std::map<uint32_t, const Use*>> by_end;
  for (const Use& call : calls.page) by_end[call.file.document->path()][call.range.end] = &call;
  for (const auto& [path, ends] : by_end) {
    const Outlined& file = ends.begin()->second->file;
    Forms forms(*file.document, search.stop());
    for (const uint32_t offset :
         OccurrencesIn(search, *file.document, family.name()).value_or(std::vector<uint32_t>())) {
      const ByteRange label = RangeAt(offset, family.name());
      const auto call = ends.find(forms.CalleeOfLabel(label).value_or(0));
      if (call == ends.end()) continue;
      (call->second->proven ? found.proven : found.possible).push_back({file, label});
    }
  }
  return found;
}

Companions VariablesBehind(Search& search, const Renaming& renaming) {
  const Symbol& symbol = renaming.symbol;
  const Definition& definition = symbol.definition();
  if (symbol.document->language() != Language::kRuby || definition.kind != SymbolKind::kProperty ||
      definition.parent == Definition::kNoParent || symbol.name().starts_with('@')) {
    return {};
  }
  const ByteRange type = symbol.outline->definitions[definition.parent].extent;
  const bool is_taken =
      type.In(symbol.document->text()).find('@' + renaming.new_name) != std::string_view::npos;
  const std::string variable = fmt::format("@{}", symbol.name());
  Gathered<Site> proven;
  Gathered<Site> possible;
  search.ForEachCandidate(symbol.name(), Search::Interest::kMention, "", [&](const Outlined& file) {
    if (file.document->language() != Language::kRuby) return;
    for (const uint32_t offset :
         OccurrencesIn(search, *file.document, variable).value_or(std::vector<uint32_t>())) {
      const bool is_own = file.document->path() == symbol.path() && type.Contains(offset);
      (is_own && !is_taken ? proven : possible).Add({file, RangeAt(offset + 1, symbol.name())});
    }
  });
  return {proven.Take(), possible.Take()};
}

Companions StringsOf(Search& search, ModuleFinder& modules, const Family& family,
                     const Renaming& renaming) {
  const std::string& name = family.name();
  const Language language = renaming.symbol.document->language();
  const bool is_rust = language == Language::kRust;
  const bool reflects = IsScript(language) || language == Language::kPython ||
                        language == Language::kRuby || language == Language::kPhp ||
                        language == Language::kLua;
  if (!is_rust && (!reflects || family.is_local())) return {};

  resolve::Program program(search, modules, name);
  Gathered<Site> proven;
  Gathered<Site> possible;
  const auto visit = [&](const Outlined& file) {
    if (!CanReferTo(file.document->language(), language)) return;
    const std::string& path = file.document->path();
    const std::string_view text = file.document->text();
    resolve::Resolver resolver(program);
    resolve::Judge judge(resolver, family.candidates());
    Forms forms(*file.document, search.stop());
    for (size_t at = text.find(name); at != std::string_view::npos; at = text.find(name, at + 1)) {
      const ByteRange range = RangeAt(at, name);
      if (at == 0 || IsWordByte(text[at - 1]) || IsWordByte(file.document->text()[range.end]) ||
          renaming.Touches(path, range)) {
        continue;
      }
      const bool is_global = !family.is_member() && forms.IsQuotedGlobal(range);
      if (!is_global &&
          !(is_rust ? IsPlaceholder(text, range) : IsQuoted(text, range, !family.is_member()))) {
        continue;
      }
      const resolve::Unit* unit = resolver.Adopt(file);
      const auto is_module = [&](const Import& import) { return import.source.Contains(at); };
      if (unit == nullptr || std::ranges::any_of(file.outline->imports, is_module)) continue;
      if (unit->bindings().UseAt(at)) {
        const resolve::Verdict::Kind kind = judge.At(*unit, at).kind;
        if (kind == resolve::Verdict::Kind::kProven) proven.Add({file, range});
        if (kind == resolve::Verdict::Kind::kPossible) possible.Add({file, range});
      } else if (is_global) {
        const auto declarations = unit->bindings().Find(binding::kFileScope, name);
        const bool is_ours = std::ranges::any_of(declarations, [&](const Declaration* each) {
          return renaming.Touches(path, RangeAt(each->offset, name));
        });
        if (is_ours) proven.Add({file, range});
        if (declarations.empty()) possible.Add({file, range});
      } else if (!is_rust || !family.is_member()) {
        possible.Add({file, range});
      }
    }
  };
  // A member's name is too often a mere word to list it wherever it is quoted.
  if (is_rust || family.is_member()) {
    for (const auto& [path, edited] : renaming.files) visit(edited.file);
  } else {
    search.ForEachCandidate(name, Search::Interest::kMention, "", visit);
  }
  return {proven.Take(), possible.Take()};
}

}  // namespace tandem::rename
