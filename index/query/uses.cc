#include "index/query/uses.h"

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <map>

#include "index/query/definitions.h"
#include "index/query/occurrences.h"
#include "index/resolve/judge.h"
#include "protocol/base/strings.h"

namespace tandem {
namespace {

using binding::Declaration;
using resolve::Verdict;

constexpr size_t kMostAliases = 500;

struct Hit {
  ByteRange range;
  int32_t import = -1;
  // The outline has a definition here. It may be a use all the same, as a second assignment is.
  bool defines = false;
  int32_t proven = -1;
  // Of Found::vias.
  int32_t via = -1;
};

struct FileHits {
  ContentKey key = 0;
  std::vector<Hit> hits;
};

struct Found {
  std::map<std::string, FileHits> files;
  std::vector<std::string> vias;
};

// A name under which the symbol goes, in `scope`.
struct Spelling {
  std::string name;
  std::string scope;
  // A namesake of an alias is no possible use.
  bool is_alias = false;
  // Set if only another language than this one spells it so.
  Language native = Language::kNone;
  // It names the type of a constructor, which a call may take among others.
  bool constructs = false;

  auto operator<=>(const Spelling&) const = default;
};

bool IsWholeModule(std::string_view name) {
  return name == "default" || name == binding::kModuleValue;
}

bool IsConstructorName(std::string_view name) {
  return name == "__init__" || name == "constructor" || name == "__construct" ||
         name == "initialize" || name == "init";
}

bool IsConstructor(const Candidate& candidate) {
  const Symbol& symbol = candidate.symbol;
  const int32_t parent = symbol.definition().parent;
  return IsConstructorName(symbol.name()) ||
         (parent != Definition::kNoParent &&
          Symbol{symbol, static_cast<size_t>(parent)}.name() == symbol.name());
}

// The end of the import's module, if that is `written`.
std::optional<ByteRange> ModuleNamed(const Import& import, std::string_view text,
                                     std::string_view written) {
  const std::string_view source = import.source.In(text);
  const size_t before = source.size() - written.size();
  if (!source.ends_with(written) || (before > 0 && IsWordByte(source[before - 1])))
    return std::nullopt;
  return ByteRange{static_cast<uint32_t>(import.source.begin + before), import.source.end};
}

// The file or folder outside which no code can name the symbol; empty if there is none.
std::string ReachOf(const Candidate& candidate) {
  const Symbol& symbol = candidate.symbol;
  const Language language = symbol.document->language();
  const Definition& definition = symbol.definition();
  // `return { reset }` lets other files call it by that name.
  const bool may_escape =
      resolve::CanBeHandedOn(symbol) && CanReferTo(language, Language::kJavaScript);
  if (resolve::StandingOf(symbol) == resolve::Standing::kLocal && !may_escape) return symbol.path();
  if (language == Language::kGo && definition.visibility != Visibility::kPublic) {
    return std::string(ParentOf(symbol.path()));
  }
  return "";
}

// Whether it is of C or C++, and has neither linkage nor a place in a header. A tag may be declared
// anywhere, and a method may override another.
bool IsOfOneTranslationUnit(const Candidate& candidate) {
  const Symbol& symbol = candidate.symbol;
  const Definition& definition = symbol.definition();
  const SymbolKind kind = definition.kind;
  const bool links =
      definition.exported && (kind == SymbolKind::kFunction || kind == SymbolKind::kVariable ||
                              kind == SymbolKind::kConstant);
  return IsCFamily(symbol.document->language()) && !resolve::IsHeader(symbol.path()) && !links &&
         !resolve::IsTag(definition) && definition.owner.empty() && kind != SymbolKind::kMethod &&
         kind != SymbolKind::kNamespace;
}

class UseFinder {
 public:
  UseFinder(Search& search, ModuleFinder& modules, const UseQuery& query)
      : search_(search), modules_(modules), query_(query), qualified_(query.written) {}

  Found Run() && {
    std::string scope = query_.scope;
    if (scope.empty() && query_.candidates.size() == 1) scope = ReachOf(query_.candidates.front());
    // In Bash, `log::info` is one name.
    const bool is_one_name = std::ranges::any_of(query_.candidates, [&](const Candidate& each) {
      return each.symbol.name() == query_.written;
    });
    pending_.push_back({is_one_name ? query_.written : qualified_.name, scope});
    for (const Candidate& candidate : query_.candidates) {
      AddTypeOfConstructor(candidate.symbol, scope);
      AddShortNameOfAttribute(candidate.symbol, scope);
      AddNameOfWriter(candidate.symbol, scope);
    }
    for (size_t i = 0; i < pending_.size() && !search_.OutOfTime(); ++i) {
      const Spelling spelling = pending_[i];
      resolve::Program program(search_, modules_, spelling.name);
      std::optional<resolve::TranslationUnits> units;
      if (query_.candidates.size() == 1 && IsOfOneTranslationUnit(query_.candidates.front())) {
        units.emplace(program, query_.candidates.front().symbol.path());
      }
      const auto visit = [&](const Outlined& file) {
        if (!units || units->Hold(file.document->path())) Visit(program, file, spelling);
      };
      if (IsWholeModule(spelling.name) && spelling.is_alias) {
        std::vector<std::string> paths;
        for (Importer& importer : FindImporters(search_, modules_, spelling.scope)) {
          paths.push_back(std::move(importer.path));
        }
        search_.ForEachOf(paths, {}, visit);
      } else {
        search_.ForEachCandidate(spelling.name, Search::Interest::kMention, spelling.scope, visit);
      }
      // Threads found them in any order.
      std::sort(pending_.begin() + static_cast<ptrdiff_t>(i) + 1, pending_.end());
    }
    return std::move(found_);
  }

 private:
  // `Cat()` calls `__init__`.
  void AddTypeOfConstructor(const Symbol& symbol, const std::string& scope) {
    const int32_t parent = symbol.definition().parent;
    if (parent == Definition::kNoParent || !IsConstructorName(symbol.name())) return;
    if (symbol.document->language() == Language::kRuby) return Add({"new", scope, true});
    Add({std::string(Symbol{symbol, static_cast<size_t>(parent)}.name()), scope, true,
         Language::kNone, symbol.document->language() == Language::kSwift});
  }

  // A subclass may inherit the constructor.
  void AddHeirs(const Outlined& file, const std::vector<Hit>& hits, const Spelling& spelling) {
    for (const Hit& hit : hits) {
      const std::optional<Symbol> heir = EnclosingSymbol(file, hit.range.begin);
      if (!heir || heir->definition().kind != SymbolKind::kClass || hit.defines ||
          !heir->definition().signature.Contains(hit.range.begin)) {
        continue;
      }
      Spelling inherited = spelling;
      inherited.name = heir->name();
      Add(std::move(inherited));
    }
  }

  void AddShortNameOfAttribute(const Symbol& symbol, const std::string& scope) {
    constexpr std::string_view kSuffix = "Attribute";
    const std::string_view name = symbol.name();
    if (symbol.document->language() == Language::kCSharp && name.ends_with(kSuffix) &&
        name != kSuffix) {
      Add({std::string(name.substr(0, name.size() - kSuffix.size())), scope, true});
    }
  }

  // Java calls Kotlin's `size` as `getSize`, and Kotlin reads Java's `getSize` as `size`.
  void FindAccessors(const resolve::Unit& unit, const resolve::Judge& judge) {
    if (!CanReferTo(unit.language(), Language::kJava)) return;
    for (const Declaration& other : unit.bindings().declarations) {
      if (unit.bindings().DeclarationAt(other.offset) != &other &&
          judge.CandidateAt({unit.path(), other.offset})) {
        Add({std::string(other.name), query_.scope, true, unit.language()});
      }
    }
  }

  // Where a constructor is called without its name, as by `super(...)`.
  static void FindUnnamedCalls(resolve::Resolver& resolver, const resolve::Unit& unit,
                               resolve::Judge& judge, std::vector<Hit>& hits) {
    const binding::Bindings& bindings = unit.bindings();
    for (const auto& [offset, use] : bindings.uses) {
      if (bindings.exprs[use].name != binding::kConstructor ||
          std::ranges::none_of(resolver.MeaningOf(unit, use).found, [&](auto& found) {
            return judge.CandidateAt(found.place).has_value();
          })) {
        continue;
      }
      uint32_t end = offset;
      while (IsWordByte(bindings.text[end])) ++end;
      const Verdict verdict = judge.Of(unit, use);
      const bool is_proven = verdict.kind == Verdict::Kind::kProven;
      hits.push_back({.range = {offset, end},
                      .proven = is_proven ? static_cast<int32_t>(verdict.candidate) : -1});
    }
  }

  // `a.b = c` calls Ruby's `b=`.
  void AddNameOfWriter(const Symbol& symbol, const std::string& scope) {
    const std::string_view name = symbol.name();
    if (symbol.document->language() == Language::kRuby && name.ends_with('=') &&
        IsWordByte(name.front())) {
      Add({std::string(name.substr(0, name.size() - 1)), scope});
    }
  }

  void Add(Spelling spelling) {
    const std::lock_guard lock(mutex_);
    const bool is_covered = std::ranges::any_of(pending_, [&](const Spelling& earlier) {
      return earlier.name == spelling.name &&
             (earlier.scope == spelling.scope ||
              (!IsWholeModule(spelling.name) && IsWithin(spelling.scope, earlier.scope)));
    });
    if (is_covered) return;
    if (pending_.size() < kMostAliases) return pending_.push_back(std::move(spelling));
    search_.NoteFailure(
        Error(ErrorCode::kLimitExceeded, "only {} aliases are followed", kMostAliases));
  }

  int32_t Intern(const std::string& via) {
    const std::lock_guard lock(mutex_);
    const auto index = std::ranges::find(found_.vias, via) - found_.vias.begin();
    if (index == std::ssize(found_.vias)) found_.vias.push_back(via);
    return static_cast<int32_t>(index);
  }

  void FindAliases(const resolve::Unit& unit, std::string_view name, resolve::Judge& judge) {
    const binding::Bindings& bindings = unit.bindings();
    const binding::ScopeId exports = bindings.scopes[binding::kFileScope].exports;
    for (const Declaration& alias : bindings.declarations) {
      if (alias.kind != Declaration::Kind::kImport) continue;
      const std::string_view source = bindings.exprs[alias.value].name;
      const bool passes_on = IsWholeModule(alias.name) && alias.scope == exports;
      const bool renames =
          alias.name != name && (source == name || (IsWholeModule(source) && IsWholeModule(name)));
      if (!renames && !passes_on) continue;
      const Verdict verdict = judge.Of(unit, alias.value);
      // An import that leads nowhere may be of the symbol, and then so may its uses.
      const bool is_lost = verdict.kind == Verdict::Kind::kPossible && source == name &&
                           !IsWholeModule(name) && !verdict.is_handed_on && verdict.via.empty();
      if (is_lost && !passes_on) Add({.name = std::string(alias.name), .scope = unit.path()});
      if (verdict.kind != Verdict::Kind::kProven && !verdict.is_handed_on) continue;
      const bool is_member = bindings.scopes[alias.scope].kind == binding::Scope::Kind::kType;
      const bool is_importable =
          exports != binding::kNoScope
              ? alias.scope == exports
              : bindings.scopes[alias.scope].kind == binding::Scope::Kind::kNamespace &&
                    !unit.dialect().submodule_separator.empty();
      Add({std::string(alias.name),
           (is_importable || is_member) && !passes_on ? query_.scope : unit.path(), true});
    }
  }

  std::vector<Hit> HitsIn(const Outlined& file, std::string_view name) {
    const std::string& text = file.document->text();
    const StatusOr<std::vector<uint32_t>> offsets = OccurrencesIn(search_, *file.document, name);
    if (!offsets.ok()) search_.NoteFailure(offsets.status());
    absl::flat_hash_map<uint32_t, int32_t> imports;
    for (size_t i = 0; i < file.outline->imports.size(); ++i) {
      for (const ByteRange part : {file.outline->imports[i].name, file.outline->imports[i].alias}) {
        if (part.In(text) == name) imports.try_emplace(part.begin, i);
      }
    }
    absl::flat_hash_set<uint32_t> defined;
    for (const Symbol& symbol : DefinitionsIn(file, name)) {
      defined.insert(symbol.definition().name.begin);
    }
    std::vector<Hit> hits;
    for (const uint32_t offset : offsets.value_or(std::vector<uint32_t>())) {
      const auto import = imports.find(offset);
      hits.push_back({{offset, static_cast<uint32_t>(offset + name.size())},
                      import == imports.end() ? -1 : import->second,
                      import == imports.end() && defined.contains(offset)});
    }
    return hits;
  }

  // `os.getcwd` is defined elsewhere, so all that tells its uses from a namesake's is how they
  // read.
  bool ReadsAsWritten(const Outlined& file, const Hit& hit) const {
    if (qualified_.qualifiers.empty()) return true;
    const std::string& text = file.document->text();
    const std::string& receiver = qualified_.qualifiers.back();
    if (hit.import < 0) return ReceiverBefore(text, hit.range.begin) == receiver;
    return file.outline->imports[hit.import].extent.In(text).find(receiver) != std::string::npos;
  }

  void Judge(resolve::Program& program, const Outlined& file, const Spelling& spelling,
             std::vector<Hit>& hits) {
    const Language language = file.document->language();
    const bool is_near = std::ranges::any_of(query_.candidates, [&](auto& each) {
      return CanReferTo(language, each.symbol.document->language());
    });
    resolve::Resolver resolver(program);
    const resolve::Unit* unit = is_near ? resolver.Adopt(file) : nullptr;
    if (!is_near || (unit == nullptr && spelling.is_alias)) hits.clear();
    if (unit == nullptr) return void(std::erase_if(hits, std::mem_fn(&Hit::defines)));
    resolve::Judge judge(resolver, query_.candidates);
    std::erase_if(hits, [&](Hit& hit) {
      const binding::ExprId use =
          unit->bindings().UseAt(hit.range.begin).value_or(binding::kUnknown);
      if ((hit.defines && use == binding::kUnknown) ||
          judge.CandidateAt({unit->path(), hit.range.begin}))
        return true;
      const Verdict verdict = search_.OutOfTime() ? Verdict{Verdict::Kind::kPossible}
                                                  : judge.At(*unit, hit.range.begin);
      if (verdict.kind == Verdict::Kind::kProven)
        hit.proven = static_cast<int32_t>(verdict.candidate);
      if (!verdict.via.empty()) hit.via = Intern(verdict.via);
      const bool may_construct =
          spelling.constructs && unit->bindings().exprs[use].call != binding::kUnknown;
      return verdict.kind == Verdict::Kind::kOther ||
             (spelling.is_alias && hit.proven < 0 && !may_construct && !verdict.is_handed_on);
    });
    FindAliases(*unit, spelling.name, judge);
    FindAccessors(*unit, judge);
    if (unit->dialect().closed_world && std::ranges::any_of(query_.candidates, IsConstructor)) {
      FindUnnamedCalls(resolver, *unit, judge, hits);
    }
  }

  void Visit(resolve::Program& program, const Outlined& file, const Spelling& spelling) {
    if (file.document->language() == spelling.native) return;
    std::vector<Hit> hits = HitsIn(file, spelling.name);
    if (spelling.is_alias && std::ranges::any_of(query_.candidates, IsConstructor))
      AddHeirs(file, hits, spelling);
    // An export needs no further mention of the name: `export default function f`.
    const bool may_alias =
        IsWholeModule(spelling.name) || std::ranges::any_of(query_.candidates, [&](auto& each) {
          return each.symbol.path() == file.document->path();
        });
    if (query_.candidates.empty()) {
      std::erase_if(hits,
                    [&](const Hit& hit) { return hit.defines || !ReadsAsWritten(file, hit); });
    } else if (!hits.empty() || may_alias) {
      Judge(program, file, spelling, hits);
    }
    const std::vector<Import>& imports = file.outline->imports;
    for (size_t i = 0; i < imports.size() && query_.modules_too && !spelling.is_alias; ++i) {
      const std::optional<ByteRange> part =
          ModuleNamed(imports[i], file.document->text(), query_.written);
      if (!part) continue;
      const auto inside = [&](const Hit& hit) { return part->Contains(hit.range.begin); };
      if (std::ranges::any_of(hits, [&](auto& hit) { return inside(hit) && hit.import >= 0; }))
        continue;
      std::erase_if(hits, inside);
      hits.push_back({*part, static_cast<int32_t>(i)});
    }
    const UseFilter& filter = query_.filter;
    std::erase_if(hits, [&](const Hit& hit) {
      return hit.import < 0
                 ? !filter.references
                 : !filter.imports && !(filter.reexports && imports[hit.import].reexported);
    });
    if (hits.empty() || !IsWithin(file.document->path(), query_.scope)) return;
    const std::lock_guard lock(mutex_);
    FileHits& all = found_.files[file.document->path()];
    all.key = file.document->key();
    all.hits.insert(all.hits.end(), hits.begin(), hits.end());
    std::ranges::stable_sort(all.hits, {}, &Hit::range);
    const auto begin_of = [](const Hit& hit) { return hit.range.begin; };
    all.hits.erase(std::ranges::unique(all.hits, {}, begin_of).begin(), all.hits.end());
  }

  Search& search_;
  ModuleFinder& modules_;
  const UseQuery& query_;
  const QualifiedName qualified_;

  std::mutex mutex_;
  std::vector<Spelling> pending_;
  Found found_;
};

}  // namespace

Uses FindUses(Search& search, ModuleFinder& modules, const UseQuery& query, size_t offset,
              size_t limit) {
  auto [by_path, vias] = UseFinder(search, modules, query).Run();
  std::vector<std::pair<std::string, FileHits>> files(std::make_move_iterator(by_path.begin()),
                                                      std::make_move_iterator(by_path.end()));
  std::ranges::stable_partition(files, [](auto& file) { return !IsAuxiliaryPath(file.first); });

  // The page is filled even if finding has used up the time.
  const Search unhurried(search.snapshot(), Cancellation(), std::nullopt);
  Uses uses;
  for (const bool proven : {true, false}) {
    for (const auto& [path, found] : files) {
      std::optional<StatusOr<Outlined>> file;
      for (const Hit& hit : found.hits) {
        if ((hit.proven >= 0) != proven || uses.total++ < offset || uses.page.size() >= limit)
          continue;
        if (!file) file = unhurried.Open(path);
        if (!file->ok() || (*file)->document->key() != found.key) {
          search.NoteFailure(Error(ErrorCode::kConflict, "{} changed during the search", path));
          continue;
        }
        uses.page.push_back({**file, hit.range,
                             hit.import < 0 ? nullptr : &(*file)->outline->imports[hit.import],
                             proven ? std::optional<size_t>(hit.proven) : std::nullopt,
                             hit.via < 0 ? "" : vias[hit.via]});
      }
    }
    if (proven) uses.proven = uses.total;
  }
  return uses;
}

}  // namespace tandem
