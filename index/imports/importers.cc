#include <algorithm>
#include <map>
#include <set>

#include "index/imports/module_finder.h"
#include "index/query/listing.h"
#include "index/query/symbol.h"

namespace tandem {
namespace {

// Whether others are likely to get, from `file`, what it gets by `import`.
bool PassesOn(const Outlined& file, const Import& import) {
  const Document& document = *file.document;
  const std::string_view name = NameOfFile(document.path());
  return import.reexported || name.starts_with("__init__.") || name.starts_with("index.") ||
         (document.language() == Language::kPython && import.name.In(document.text()) == "*");
}

// An #include always spells the file's name, which saves resolving the others.
bool MayLeadTo(const Outlined& file, const Import& import, std::string_view path) {
  const Language language = file.document->language();
  return (language != Language::kC && language != Language::kCpp) ||
         import.source.In(file.document->text()).ends_with(NameOfFile(path));
}

}  // namespace

std::vector<Importer> FindImporters(Search& search, ModuleFinder& modules,
                                    const std::string& path) {
  std::mutex mutex;
  std::map<std::string, uint32_t> lines;
  // The file itself, and then those that re-export from it.
  std::vector<Outlined> doors;
  if (StatusOr<Outlined> file = search.Open(path); file.ok()) doors.push_back(*std::move(file));

  std::set<std::string> examined = {path};
  const Search::Visitor examine = [&](const Outlined& file) {
    if (const std::lock_guard lock(mutex); !examined.insert(file.document->path()).second) return;
    bool is_door = false;
    for (const Import& import : file.outline->imports) {
      if (!MayLeadTo(file, import, path)) continue;
      const std::vector<std::string> files = modules.FilesOf(file, import);
      // `export *` names nothing, so it leads no further than the next door.
      const bool leads_here = std::ranges::find(files, path) != files.end();
      const std::lock_guard lock(mutex);
      if (leads_here) {
        lines.emplace(file.document->path(), file.document->lines().LineOf(import.extent.begin));
      }
      if (is_door || !PassesOn(file, import)) continue;
      const std::string_view name = import.name.In(file.document->text());
      is_door = leads_here || ((name.empty() || name == "*") &&
                               std::ranges::any_of(doors, [&](const Outlined& door) {
                                 return std::ranges::count(files, door.document->path()) > 0;
                               }));
      if (is_door) doors.push_back(file);
    }
  };

  std::set<std::string> words;
  std::set<std::string> folders;
  for (size_t i = 0; i < doors.size() && !search.OutOfTime(); ++i) {
    const ModuleFinder::Clues clues = modules.CluesTo(doors[i]);
    for (const std::string& word : clues.words) {
      if (word.empty() || !words.insert(word).second) continue;
      search.ForEachCandidate(word, Search::Interest::kMention, "", examine);
    }
    if (clues.folder && folders.insert(*clues.folder).second) {
      search.ForEachOf(SourcesIn(search.snapshot(), *clues.folder), "", examine);
    }
  }

  std::vector<Importer> importers;
  importers.reserve(lines.size());
  for (const auto& [importer, line] : lines) importers.push_back({importer, line});
  std::ranges::sort(importers, PathPrecedes, &Importer::path);
  return importers;
}

}  // namespace tandem
