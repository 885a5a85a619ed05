#include "index/query/entry_points.h"

#include <algorithm>
#include <array>
#include <tuple>

#include "index/query/definitions.h"

namespace tandem {
namespace {

// Strongest first.
enum class Evidence { kMainAndName, kName, kMain };

size_t DepthOf(std::string_view path) { return std::count(path.begin(), path.end(), '/'); }

std::string_view StemOf(std::string_view path) {
  return NameOfFile(path).substr(0, NameOfFile(path).rfind('.'));
}

bool HasProgramName(std::string_view path) {
  constexpr auto kStems = std::to_array<std::string_view>(
      {"main", "__main__", "cli", "server", "app", "manage", "mcp-server"});
  return std::find(kStems.begin(), kStems.end(), StemOf(path)) != kStems.end();
}

// `below` is the path from the scope. Deep down, such names are only ordinary modules.
bool IsFrontDoor(std::string_view below, Language language) {
  const std::string_view stem = StemOf(below);
  const size_t depth = DepthOf(below);
  const bool tops_package = depth == 0 || NameOfFile(ParentOf(below)) == "src";
  switch (language) {
    case Language::kPython:
      return stem == "__main__" || (depth <= 1 && HasProgramName(below)) ||
             (stem == "__init__" && (depth == 0 || ParentOf(ParentOf(below)) == "src"));
    case Language::kRust:
      return stem == "lib" && tops_package;
    case Language::kTypeScript:
    case Language::kTsx:
    case Language::kJavaScript:
      return ((stem == "index" || HasProgramName(below)) && (tops_package || depth <= 1)) ||
             NameOfFile(ParentOf(below)) == "bin";
    default:
      return false;
  }
}

bool DefinesMain(const Outlined& file) {
  const std::vector<Symbol> mains = DefinitionsIn(file, "main");
  const std::string& text = file.document->text();
  // Go marks its one-off generators, which belong to no program, this way.
  return text.find("\n//go:build ignore") == std::string::npos &&
         !text.starts_with("//go:build ignore") &&
         std::any_of(mains.begin(), mains.end(), [](const Symbol& symbol) {
           const Definition& main = symbol.definition();
           return main.kind == SymbolKind::kFunction && main.parent == Definition::kNoParent &&
                  !main.declaration_only;
         });
}

}  // namespace

std::vector<std::string> FindEntryPoints(Search& search, const Census& census,
                                         const std::string& scope, size_t most) {
  Gathered<std::tuple<bool, Evidence, size_t, std::string>> gathered;
  const auto add = [&](const std::string& path, Evidence evidence) {
    gathered.Add({IsAuxiliaryPath(path), evidence, DepthOf(path), path});
  };
  const auto add_program = [&](const std::string& path) {
    add(path, HasProgramName(path) ? Evidence::kMainAndName : Evidence::kMain);
  };
  for (const CountedFile& file : census.files) {
    const size_t skipped = std::min(file.path.size(), scope.empty() ? 0 : scope.size() + 1);
    if (IsFrontDoor(std::string_view(file.path).substr(skipped), file.language)) {
      add(file.path, Evidence::kName);
    }
  }
  // While the index is far behind, these two would parse much of the workspace.
  if (!search.lacks_outlines()) {
    search.ForEachCandidate("main", Search::Interest::kDefinition, scope,
                            [&](const Outlined& file) {
                              if (DefinesMain(file)) add_program(file.document->path());
                            });
    search.ForEachCandidate(
        "__main__", Search::Interest::kMention, scope, [&](const Outlined& file) {
          if (file.document->language() == Language::kPython &&
              file.document->text().find("\nif __name__") != std::string::npos) {
            add_program(file.document->path());
          }
        });
  }

  auto ranked = gathered.Take();
  std::sort(ranked.begin(), ranked.end());
  std::vector<std::string> paths;
  for (auto& [auxiliary, evidence, depth, path] : ranked) {
    // Tests and examples are shown only where there is nothing else.
    if (paths.size() == most || (auxiliary && !std::get<bool>(ranked.front()))) break;
    if (std::find(paths.begin(), paths.end(), path) == paths.end()) paths.push_back(path);
  }
  return paths;
}

}  // namespace tandem
