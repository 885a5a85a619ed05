#include <algorithm>
#include <map>
#include <set>

#include "index/imports/module_finder.h"
#include "index/lookup/listing.h"
#include "index/lookup/symbol.h"
#include "index/roles/auxiliary.h"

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

// A door is the file itself, or one that re-exports from a door. Importers name one of those.
class ImporterSearch {
 public:
  ImporterSearch(Search& search, ModuleFinder& modules, const std::string& path)
      : search_(search), modules_(modules), path_(path), examined_({path}) {}

  std::vector<Importer> Run() {
    std::vector<std::string> doors = {path_};
    for (size_t i = 0; i < doors.size() && !search_.OutOfTime(); ++i) {
      if (const StatusOr<Outlined> door = search_.Open(doors[i]); door.ok()) ExamineAround(*door);
      for (size_t known = 0; known <= i; ++known) {
        for (const std::string& door : std::exchange(reexporters_[doors[known]], {})) {
          if (std::ranges::count(doors, door) == 0) doors.push_back(door);
        }
      }
    }
    std::vector<Importer> importers = importers_.Take();
    std::ranges::sort(importers, PathPrecedes, &Importer::path);
    return importers;
  }

 private:
  void ExamineAround(const Outlined& door) {
    const Search::Visitor examine = [this](const Outlined& file) { Examine(file); };
    const ModuleFinder::Clues clues = modules_.CluesTo(door);
    for (const std::string& word : clues.words) {
      if (word.empty() || !words_.insert(word).second) continue;
      search_.ForEachCandidate(word, Search::Interest::kMention, "", examine);
    }
    if (!clues.folder) return;
    std::vector<std::string> paths = SourcesIn(search_.snapshot(), *clues.folder);
    std::erase_if(paths, [&](const std::string& path) { return examined_.contains(path); });
    search_.ForEachOf(paths, "", examine);
  }

  void Examine(const Outlined& file) {
    const Document& document = *file.document;
    if (const std::lock_guard lock(mutex_); !examined_.insert(document.path()).second) return;
    std::optional<uint32_t> first = DeclarationIn(file);
    for (const Import& import : file.outline->imports) {
      if (!MayLeadTo(file, import, path_)) continue;
      const std::vector<std::string> files = modules_.FilesOf(file, import);
      const bool leads_here = std::ranges::count(files, path_) > 0;
      if (leads_here) first = std::min(first.value_or(UINT32_MAX), import.extent.begin);
      // `export *` names nothing, so it is seen to lead no further than the next door.
      const std::string_view name = import.name.In(document.text());
      if (!PassesOn(file, import) || (!leads_here && !name.empty() && name != "*")) continue;
      const std::lock_guard lock(mutex_);
      for (const std::string& path : files) reexporters_[path].insert(document.path());
    }
    if (first) importers_.Add({document.path(), document.lines().LineOf(*first)});
  }

  // Rust's `mod name;`, which outlines hold as a definition.
  std::optional<uint32_t> DeclarationIn(const Outlined& file) {
    const Document& document = *file.document;
    if (document.language() != Language::kRust) return std::nullopt;
    for (const Definition& definition : file.outline->definitions) {
      if (definition.kind != SymbolKind::kNamespace) continue;
      const std::string specifier = fmt::format("self::{}", definition.name.In(document.text()));
      const Module& module = modules_.Find(document.path(), Language::kRust, specifier);
      if (std::ranges::count(module.files, path_) > 0) return definition.name.begin;
    }
    return std::nullopt;
  }

  Search& search_;
  ModuleFinder& modules_;
  const std::string path_;
  std::set<std::string> words_;
  Gathered<Importer> importers_;

  std::mutex mutex_;
  std::set<std::string> examined_;
  std::map<std::string, std::set<std::string>> reexporters_;
};

}  // namespace

std::vector<Importer> FindImporters(Search& search, ModuleFinder& modules,
                                    const std::string& path) {
  return ImporterSearch(search, modules, path).Run();
}

}  // namespace tandem
