#include "index/diagnostics/dependents.h"

#include <algorithm>
#include <map>
#include <set>

#include "index/files/line_diff.h"
#include "index/imports/module_finder.h"
#include "index/lookup/symbol.h"
#include "index/roles/auxiliary.h"

namespace tandem {
namespace {

constexpr size_t kMostNames = 16;

// By the innermost definition or import on each changed line; true where its heading changed.
using TouchedNames = std::map<std::string, bool>;

void AddTouched(const Snapshot& snapshot, const Cancellation& stop, const DocumentPtr& document,
                std::span<const git::LineSpan> changed, TouchedNames& names) {
  if (!IsCode(document->language())) return;
  const StatusOr<OutlinePtr> outline = snapshot.OutlineOf(*document, stop);
  if (!outline.ok()) return;
  const std::string& text = document->text();
  const auto is_changed = [&](ByteRange range) {
    const uint32_t first = document->lines().LineOf(range.begin);
    const uint32_t last = document->lines().LineOf(range.end);
    return std::ranges::any_of(
        changed, [&](git::LineSpan lines) { return lines.begin <= last && first < lines.end; });
  };
  for (const Definition& definition : (*outline)->definitions) {
    if (definition.kind == SymbolKind::kNamespace || !is_changed(definition.extent)) continue;
    bool& heading = names[std::string(definition.name.In(text))];
    heading = heading || is_changed(definition.signature);
  }
  for (const Import& import : (*outline)->imports) {
    const ByteRange name = import.alias.empty() ? import.name : import.alias;
    if (!name.empty() && is_changed(import.extent))
      names.try_emplace(std::string(name.In(text)), import.reexported);
  }
}

// Changed headings first.
std::vector<std::pair<std::string, bool>> NamesTouchedBy(Search& search,
                                                         std::span<const Rewrite> edit) {
  TouchedNames names;
  for (const auto& [before, after] : edit) {
    const bool is_moved = before != nullptr && after != nullptr && before->path() != after->path();
    std::vector<git::Hunk> hunks = {{{0, UINT32_MAX}, {0, UINT32_MAX}}};
    if (before != nullptr && after != nullptr && !is_moved)
      hunks = git::DiffEditorLines(before->text(), after->text()).value_or(hunks);
    for (const auto& [document, side] :
         {std::pair(before, &git::Hunk::before), std::pair(after, &git::Hunk::after)}) {
      std::vector<git::LineSpan> changed;
      changed.reserve(hunks.size());
      for (const git::Hunk& hunk : hunks) {
        if ((hunk.*side).size() > 0) changed.push_back(hunk.*side);
      }
      if (document != nullptr)
        AddTouched(search.snapshot(), search.stop(), document, changed, names);
    }
  }
  std::vector<std::pair<std::string, bool>> ordered(names.begin(), names.end());
  std::ranges::stable_sort(ordered, std::greater(), &std::pair<std::string, bool>::second);
  ordered.resize(std::min(ordered.size(), kMostNames));
  return ordered;
}

// A file that is not code, such as a table that C includes, is imported by its name.
std::vector<std::string> ImportersOf(Search& search, ModuleFinder& modules,
                                     const Document& document) {
  Gathered<std::string> paths;
  if (IsCode(document.language())) {
    for (Importer& importer : FindImporters(search, modules, document.path()))
      paths.Add(std::move(importer.path));
    return paths.Take();
  }
  const std::string_view name = NameOfFile(document.path());
  search.ForEachCandidate(name.substr(name.rfind('.') + 1), Search::Interest::kMention, "",
                          [&](const Outlined& file) {
                            const auto names_it = [&](const Import& import) {
                              return NameOfFile(import.source.In(file.document->text())) == name;
                            };
                            if (std::ranges::any_of(file.outline->imports, names_it))
                              paths.Add(file.document->path());
                          });
  return paths.Take();
}

struct Evidence {
  // Of a definition whose heading changed, and of any that was touched.
  bool names_heading = false;
  size_t names = 0;
  bool imports = false;
};

}  // namespace

Dependents FindDependents(Search& search, std::span<const Rewrite> edit,
                          const std::function<bool(const std::string&)>& matters) {
  std::map<std::string, Evidence> found;
  const auto names = NamesTouchedBy(search, edit);
  ModuleFinder modules(search);
  for (const Rewrite& file : edit) {
    const Document& document = *(file.before != nullptr ? file.before : file.after);
    for (const std::string& path : ImportersOf(search, modules, document))
      found[path].imports = true;
  }
  for (const auto& [name, is_heading] : names) {
    Gathered<std::string> naming;
    search.ForEachCandidate(name, Search::Interest::kMention, "",
                            [&](const Outlined& file) { naming.Add(file.document->path()); });
    for (const std::string& path : naming.Take()) {
      ++found[path].names;
      found[path].names_heading = found[path].names_heading || is_heading;
    }
  }
  for (const Rewrite& file : edit) found.erase(file.path());

  // A package's files see each other with no import.
  const auto rank = [&](const std::string& path) {
    const Evidence& evidence = found.at(path);
    bool is_linked = evidence.imports;
    size_t shared = 0;
    for (const Rewrite& file : edit) {
      is_linked = is_linked || ParentOf(file.path()) == ParentOf(path);
      shared = std::max(shared, FoldersShared(file.path(), path));
    }
    const bool is_at_risk = evidence.names_heading || (evidence.names > 0 && is_linked);
    return std::tuple(is_at_risk, is_linked, evidence.names_heading, evidence.imports,
                      !IsAuxiliaryPath(path), shared, evidence.names);
  };
  std::vector<std::pair<decltype(rank("")), std::string>> ranked;
  Dependents dependents;
  for (const auto& [path, evidence] : found) {
    if (!matters(path)) continue;
    ranked.emplace_back(rank(path), path);
    dependents.naming += std::get<0>(ranked.back().first);
  }
  std::ranges::stable_sort(ranked, std::greater(), [](const auto& entry) { return entry.first; });
  for (auto& [order, path] : ranked) dependents.paths.push_back(std::move(path));
  return dependents;
}

}  // namespace tandem
