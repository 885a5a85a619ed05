#include "index/query/uses.h"

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <map>

#include "index/lookup/definitions.h"
#include "index/query/occurrences.h"
#include "index/query/spellings.h"
#include "index/roles/auxiliary.h"
#include "protocol/base/strings.h"

namespace tandem {
namespace {

using resolve::Verdict;

// Of the texts with hits. Any other is read again for the page, and may have been written by then.
constexpr size_t kMostKeptBytes = 8 << 20;
constexpr int kMostSearches = 3;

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
  std::optional<Outlined> kept;
  // The searches for two spellings met different texts.
  bool changed = false;
};

struct Found {
  std::map<std::string, FileHits> files;
  std::vector<std::string> vias;
};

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
  const bool may_escape = resolve::CanBeHandedOn(symbol) && IsScript(language);
  if (resolve::NestingOf(symbol) == resolve::Nesting::kLocal && !may_escape) return symbol.path();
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
      : search_(search),
        modules_(modules),
        query_(query),
        qualified_(query.written),
        spellings_(search, query) {}

  Found Run() && {
    std::string scope = query_.scope;
    if (scope.empty() && query_.candidates.size() == 1) scope = ReachOf(query_.candidates.front());
    // In Bash, `log::info` is one name.
    const bool is_one_name = std::ranges::any_of(query_.candidates, [&](const Candidate& each) {
      return each.symbol.name() == query_.written;
    });
    spellings_.Start(is_one_name ? query_.written : qualified_.name, scope);
    while (const std::optional<Spelling> next = spellings_.Next()) {
      const Spelling& spelling = *next;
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
    }
    return std::move(found_);
  }

 private:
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

  int32_t Intern(const std::string& via) {
    const std::lock_guard lock(mutex_);
    const auto index = std::ranges::find(found_.vias, via) - found_.vias.begin();
    if (index == std::ssize(found_.vias)) found_.vias.push_back(via);
    return static_cast<int32_t>(index);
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
    spellings_.AddAliases(*unit, spelling.name, judge);
    spellings_.AddAccessors(*unit, judge);
    if (unit->dialect().closed_world && std::ranges::any_of(query_.candidates, IsConstructor)) {
      FindUnnamedCalls(resolver, *unit, judge, hits);
    }
  }

  void Visit(resolve::Program& program, const Outlined& file, const Spelling& spelling) {
    if (file.document->language() == spelling.native) return;
    std::vector<Hit> hits = HitsIn(file, spelling.name);
    if (spelling.is_alias && std::ranges::any_of(query_.candidates, IsConstructor)) {
      for (const Hit& hit : hits) spellings_.AddHeir(file, hit.range.begin, spelling);
    }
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
      // `import fs from 'fs'` is one import.
      const auto is_same = [&](const Hit& hit) {
        return hit.import >= 0 &&
               (inside(hit) || imports[hit.import].source.begin == imports[i].source.begin);
      };
      if (std::ranges::any_of(hits, is_same)) continue;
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
    if (all.hits.empty()) {
      all.key = file.document->key();
      bytes_with_hits_ += file.document->text().size();
      if (bytes_with_hits_ <= kMostKeptBytes) all.kept = file;
    }
    all.changed = all.changed || all.key != file.document->key();
    all.hits.insert(all.hits.end(), hits.begin(), hits.end());
    std::ranges::stable_sort(all.hits, {}, &Hit::range);
    const auto begin_of = [](const Hit& hit) { return hit.range.begin; };
    all.hits.erase(std::ranges::unique(all.hits, {}, begin_of).begin(), all.hits.end());
  }

  Search& search_;
  ModuleFinder& modules_;
  const UseQuery& query_;
  const QualifiedName qualified_;
  Spellings spellings_;

  std::mutex mutex_;
  Found found_;
  size_t bytes_with_hits_ = 0;
};

// The text that the hits are in, unless another program has replaced it.
std::optional<Outlined> TextOf(const Snapshot& snapshot, const std::string& path,
                               const FileHits& found) {
  if (found.changed) return std::nullopt;
  if (found.kept) return found.kept;
  // The page is filled even if finding has used up the time.
  StatusOr<Outlined> file = Search(snapshot, Cancellation(), std::nullopt).Open(path);
  if (!file.ok() || file->document->key() != found.key) return std::nullopt;
  return *std::move(file);
}

// The uses in files that have changed are left out, and those files added to `changed`.
Uses PageOf(const Snapshot& snapshot, Found all, size_t offset, size_t limit,
            std::vector<std::string>& changed) {
  std::vector<std::pair<std::string, FileHits>> files(std::make_move_iterator(all.files.begin()),
                                                      std::make_move_iterator(all.files.end()));
  std::ranges::stable_partition(files, [](auto& file) { return !IsAuxiliaryPath(file.first); });

  Uses uses;
  for (const bool proven : {true, false}) {
    for (const auto& [path, found] : files) {
      std::optional<Outlined> file;
      for (const Hit& hit : found.hits) {
        if ((hit.proven >= 0) != proven || uses.total++ < offset || uses.page.size() >= limit)
          continue;
        if (!file) file = TextOf(snapshot, path, found);
        if (!file) {
          --uses.total;
          changed.push_back(path);
          break;
        }
        uses.page.push_back({*file, hit.range,
                             hit.import < 0 ? nullptr : &file->outline->imports[hit.import],
                             proven ? std::optional<size_t>(hit.proven) : std::nullopt,
                             hit.via < 0 ? "" : all.vias[hit.via]});
      }
    }
    if (proven) uses.proven = uses.total;
  }
  return uses;
}

}  // namespace

Uses FindUses(Search& search, ModuleFinder& modules, const UseQuery& query, size_t offset,
              size_t limit) {
  for (int searches = 1;; ++searches) {
    std::vector<std::string> changed;
    Uses uses =
        PageOf(search.snapshot(), UseFinder(search, modules, query).Run(), offset, limit, changed);
    if (!changed.empty() && searches < kMostSearches && !search.stop().ShouldStop()) continue;
    for (const std::string& path : changed)
      search.NoteFailure(Error(ErrorCode::kConflict, "{} changed during the search", path));
    return uses;
  }
}

}  // namespace tandem
