#include "index/impact/related_tests.h"

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "index/lookup/declarations.h"
#include "index/lookup/definitions.h"
#include "index/query/occurrences.h"
#include "index/roles/test_files.h"
#include "index/store/terms.h"
#include "protocol/base/strings.h"

namespace tandem {
namespace {

constexpr size_t kMostNames = 150;
constexpr size_t kLeastNameBytes = 4;
// A definition and its declaration.
constexpr size_t kMostDefiners = 2;

// The folders that the two paths share by name, less a little for those that only `source` has.
int Nearness(std::string_view test, std::string_view source) {
  const std::vector<std::string_view> folders = Split(ParentOf(test), '/');
  int nearness = 0;
  for (const std::string_view folder : Split(ParentOf(source), '/')) {
    nearness += std::ranges::count(folders, folder) > 0 ? 8 : -1;
  }
  return nearness;
}

bool IsCompound(std::string_view name) {
  return std::any_of(name.begin() + 1, name.end(), [](char c) { return c == '_' || IsUpper(c); });
}

// Those whose mention elsewhere is unlikely to mean anything else.
std::vector<std::string> OwnNames(const Snapshot& snapshot, const Outlined& source) {
  std::vector<std::string> names;
  absl::flat_hash_set<std::string_view> seen;
  snapshot.WithStore([&](const StoreReader& store) {
    for (size_t i = 0; i < source.outline->definitions.size() && names.size() < kMostNames; ++i) {
      const Symbol symbol{source, i};
      const Definition& definition = symbol.definition();
      const std::string_view name = symbol.name();
      if (name.size() < kLeastNameBytes || name.starts_with("__") ||
          definition.kind == SymbolKind::kNamespace || definition.kind == SymbolKind::kProperty ||
          definition.kind == SymbolKind::kImpl || IsInlineTest(symbol) ||
          !(IsCompound(name) || (definition.exported && name != "main")) ||
          !seen.insert(name).second) {
        continue;
      }
      size_t definers = 0;
      for (const TermHit& hit : store.Definers(name)) {
        if ((definers += store.PathsOf(hit.content).size()) > kMostDefiners) break;
      }
      if (definers <= kMostDefiners) names.emplace_back(name);
    }
  });
  return names;
}

// A short name, or a member's, may well be that of something in a library.
bool IsTelling(const Outlined& source, const std::string& name) {
  constexpr size_t kLongNameBytes = 16;
  return IsCompound(name) &&
         (name.size() >= kLongNameBytes ||
          std::ranges::any_of(DefinitionsIn(source, name), [](const Symbol& symbol) {
            return symbol.definition().exported && symbol.definition().owner.empty();
          }));
}

std::vector<std::string> NamesInCode(const Search& search, const Outlined& test,
                                     std::span<const std::string> names) {
  // Each check lexes the file, and a few are enough to rank it.
  constexpr size_t kMostMentions = 8;
  const std::string& text = test.document->text();
  absl::flat_hash_set<std::string_view> words;
  ForEachTerm(text, [&](std::string_view term) { words.insert(term); });
  for (const Definition& own : test.outline->definitions) {
    if (!own.declaration_only && own.parent == Definition::kNoParent)
      words.erase(own.name.In(text));
  }
  std::vector<std::string> found;
  for (const std::string& name : names) {
    bool may_hold = true;
    ForEachTerm(name, [&](std::string_view term) { may_hold &= words.contains(term); });
    if (!may_hold || found.size() == kMostMentions) continue;
    const StatusOr<std::vector<uint32_t>> offsets = OccurrencesIn(search, *test.document, name);
    if (offsets.ok() && !offsets->empty()) found.push_back(name);
  }
  return found;
}

}  // namespace

std::string_view NameOf(TestLink link) {
  constexpr std::array kNames = {"import", "name_proximity", "symbol_mention"};
  return kNames[static_cast<size_t>(link)];
}

std::vector<std::string> TestsThroughImporters(Search& search, ModuleFinder& modules,
                                               const std::string& path) {
  constexpr size_t kMostFilesFollowed = 40;
  absl::flat_hash_set<std::string> seen = {path};
  std::vector<std::string> tests;
  size_t followed = 0;
  for (std::vector<std::string> level = {path}; !level.empty() && tests.empty();) {
    for (const std::string& file : std::exchange(level, {})) {
      if (++followed > kMostFilesFollowed || search.OutOfTime()) return tests;
      for (Importer& importer : FindImporters(search, modules, file)) {
        if (!seen.insert(importer.path).second) continue;
        (IsTestPath(importer.path) ? tests : level).push_back(std::move(importer.path));
      }
    }
  }
  return tests;
}

TestFinder::TestFinder(Search& search, ModuleFinder& modules) : search_(search), modules_(modules) {
  for (SnapshotFile& file : search.snapshot().Files("")) {
    if (!IsCode(file.language) || file.skip != Skip::kNone) continue;
    if (!IsTestPath(file.path)) {
      sources_.push_back(std::move(file.path));
      continue;
    }
    by_content_[file.content].push_back(tests_.size());
    // These languages' runners collect by name, so any other file is a helper or a fixture.
    const bool needs_name = file.language == Language::kPython || file.language == Language::kGo;
    if (!needs_name || HasTestName(file.path))
      by_subject_[SubjectOf(file.path)].push_back(tests_.size());
    tests_.push_back(std::move(file));
  }
}

// Where several sources have one name, a test goes with the nearest.
std::vector<size_t> TestFinder::NamedAfter(const std::string& source) const {
  const std::string subject = SubjectOf(source);
  if (!by_subject_.contains(subject)) return {};
  std::vector<size_t> named = by_subject_.at(subject);
  for (const std::string& rival : sources_) {
    if (SubjectOf(rival) != subject) continue;
    std::erase_if(named, [&](size_t test) {
      return Nearness(tests_[test].path, rival) > Nearness(tests_[test].path, source);
    });
  }
  return named;
}

std::vector<size_t> TestFinder::Mentioning(std::string_view word) const {
  std::vector<size_t> found;
  search_.snapshot().WithStore([&](const StoreReader& store) {
    for (const ContentId content : store.Mentioners(word)) {
      const auto tests = by_content_.find(content);
      if (content == kNoContent || tests == by_content_.end()) continue;
      found.insert(found.end(), tests->second.begin(), tests->second.end());
    }
  });
  return found;
}

std::vector<RelatedTest> TestFinder::TestsOf(const Outlined& source,
                                             std::span<const std::string> names, size_t most_read) {
  const std::string& path = source.document->path();
  const std::vector<std::string> own =
      names.empty() ? OwnNames(search_.snapshot(), source) : std::vector<std::string>();
  if (names.empty()) names = own;

  constexpr int kPromiseOfName = 1000;
  std::map<size_t, int> promise;
  for (const size_t test : NamedAfter(path)) promise[test] = kPromiseOfName;
  for (const std::string& name : names) {
    for (const size_t test : Mentioning(name)) promise[test] += 2;
  }
  const ModuleFinder::Clues clues = modules_.CluesTo(source);
  for (const std::string& word : clues.words) {
    for (const size_t test : Mentioning(word)) promise[test] += 1;
  }
  std::vector<std::pair<int, std::string>> candidates;
  absl::flat_hash_set<std::string_view> named;
  for (size_t i = 0; i < tests_.size(); ++i) {
    const SnapshotFile& test = tests_[i];
    const bool may_relate = promise.contains(i) || test.content == kNoContent ||
                            (clues.folder && IsWithin(test.path, *clues.folder));
    if (!may_relate || test.path == path ||
        !CanReferTo(test.language, source.document->language())) {
      continue;
    }
    candidates.emplace_back(-promise[i], test.path);
    if (promise[i] >= kPromiseOfName) named.insert(test.path);
  }
  std::ranges::sort(candidates);
  std::vector<std::string> paths;
  for (size_t i = 0; i < std::min(candidates.size(), most_read); ++i) {
    paths.push_back(std::move(candidates[i].second));
  }

  Gathered<RelatedTest> gathered;
  search_.ForEachOf(paths, "", [&](const Outlined& test) {
    const bool imports = std::ranges::any_of(test.outline->imports, [&](const Import& import) {
      return std::ranges::count(modules_.FilesOf(test, import), path) > 0;
    });
    RelatedTest related{.path = test.document->path(),
                        .named_alike = named.contains(test.document->path()),
                        .mentions = NamesInCode(search_, test, names)};
    if (!imports) {
      related.reason = related.named_alike ? TestLink::kNameProximity : TestLink::kSymbolMention;
    }
    const bool is_mention_enough = own.empty() || ParentOf(related.path) == ParentOf(path);
    if (imports || related.named_alike || std::ranges::any_of(related.mentions, [&](auto& name) {
          return is_mention_enough || IsTelling(source, name);
        })) {
      gathered.Add(std::move(related));
    }
  });
  for (size_t i = 0; i < source.outline->definitions.size(); ++i) {
    if (!IsInlineTest({source, i})) continue;
    gathered.Add({.path = path, .reason = TestLink::kNameProximity, .named_alike = true});
    break;
  }
  std::vector<RelatedTest> tests = gathered.Take();
  std::ranges::sort(tests, {}, [](const RelatedTest& test) {
    return std::tuple(!test.named_alike, !HasTestName(test.path), -std::ssize(test.mentions),
                      test.reason, std::string_view(test.path));
  });
  return tests;
}

}  // namespace tandem
