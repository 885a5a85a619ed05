// What imports refer to. Everything is worked out from the snapshot, configuration included, so an
// answer is never stale; nothing outlives the query.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "index/lookup/search.h"

namespace tandem {

struct Module {
  // Its source files: one, or all of a Go package (its tests too), or an implementation and then
  // its stub.
  std::vector<std::string> files;
  // Set where it is a package that can hold further modules, even if it has no file of its own.
  std::optional<std::string> folder;
  // Surely outside the workspace: the standard library or a dependency. Neither found nor external
  // means unknown.
  bool external = false;

  bool found() const { return !files.empty() || folder.has_value(); }
};

// For one query. Remembers what it learns. Its threads may share it.
class ModuleFinder {
 public:
  explicit ModuleFinder(Search& search);
  ~ModuleFinder();

  // What `specifier`, as an import would spell it ("..pkg.mod", "./a.js", "@scope/p/sub",
  // "example.com/m/x", "crate::a::b", "linux/fs.h"), means in the file `from`. A header may keep
  // its angle brackets, and is then not looked for beside `from`.
  const Module& Find(const std::string& from, Language language, std::string_view specifier);

  // The module that holds what `import` names, or that it names itself, as `from pkg import sub`
  // does.
  const Module& ModuleOf(const Outlined& file, const Import& import);

  // The files that an import leads to: those of its module, and then, through re-exports, the
  // file that defines the name.
  std::vector<std::string> FilesOf(const Outlined& file, const Import& import);

  struct Clues;
  Clues CluesTo(const Outlined& file);

 private:
  struct State;
  const std::unique_ptr<State> state_;
};

// How to find the files that import a given one without reading them all.
struct ModuleFinder::Clues {
  // An importer holds one of these...
  std::vector<std::string> words;
  // ...or lies under this, from where the file can be reached by `..` or `super` alone.
  std::optional<std::string> folder;
};

struct Importer {
  std::string path;
  // Of the first import that leads to the file, from 0.
  uint32_t line = 0;
};

// The files that import `path`, or a name of it that another file re-exports. Sorted, with product
// code first.
std::vector<Importer> FindImporters(Search& search, ModuleFinder& modules, const std::string& path);

}  // namespace tandem
