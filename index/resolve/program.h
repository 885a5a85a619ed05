// The workspace's files as one query's resolvers see them. Its threads share it.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "index/binding/dialect.h"
#include "index/imports/module_finder.h"
#include "index/lookup/search.h"

namespace tandem::resolve {

class Program;

// A source file, or a language's prelude. It is bound when that is first needed.
class Unit {
 public:
  Unit(Program& program, Outlined file) : program_(&program), file_(std::move(file)) {}
  static const Unit& Prelude(Language language);

  bool is_prelude() const { return program_ == nullptr; }
  const Outlined& file() const { return file_; }
  const std::string& path() const { return file_.document->path(); }
  Language language() const { return file_.document->language(); }
  const binding::Dialect& dialect() const { return *binding::DialectOf(language()); }
  // Empty if the file could not be parsed.
  const binding::Bindings& bindings() const;

 private:
  explicit Unit(Outlined prelude) : file_(std::move(prelude)) {}

  Program* const program_ = nullptr;
  const Outlined file_;
  mutable std::once_flag bound_;
  mutable std::shared_ptr<const binding::Bindings> bindings_;
};

using UnitPtr = std::shared_ptr<const Unit>;

// What an outline says of a definition: enough to find it from another file without a parse.
struct Definer {
  std::string path;
  uint32_t offset = 0;
  Language language = Language::kNone;
  SymbolKind kind = SymbolKind::kFunction;
  // The package and the containers, dotted.
  std::string space;
  bool exported = false;
  // Inside a function, or a member of a type.
  bool is_nested = false;
  // Its file imports or exports something.
  bool in_module = false;
  bool is_tag = false;
};

// Whether C names it after `struct`, `union` or `enum`, which it does not a typedef of those.
bool IsTag(const Definition& definition);

struct IncludedFiles {
  std::vector<std::string> files;
  // As written: those that may be in the workspace, but lead to no one file.
  std::vector<std::string> unsettled;
};

// The name of the kNamespace that a file's top level is part of.
std::string PackageOf(const Outlined& file);

class Program {
 public:
  // Where a language lets bodies be skipped, only those that hold `focus` are bound.
  Program(Search& search, ModuleFinder& modules, std::string focus)
      : search_(search), modules_(modules), focus_(std::move(focus)) {}

  Search& search() const { return search_; }
  ModuleFinder& modules() const { return modules_; }
  const std::string& focus() const { return focus_; }

  // Both are null for a file whose names cannot be resolved.
  UnitPtr Open(const std::string& path);
  UnitPtr Adopt(const Outlined& file);

  // The definitions of `name` under `folder`, in order of path.
  const std::vector<Definer>& DefinersOf(std::string_view name, std::string_view folder);
  const IncludedFiles& IncludesOf(const std::string& path);
  // The files that have a `global using`, in order of path.
  const std::vector<std::string>& GlobalImporters();

 private:
  Search& search_;
  ModuleFinder& modules_;
  const std::string focus_;

  // Bounded, since a common name is mentioned in more files than fit in memory.
  LruCache<Unit> units_{96 << 20};
  std::mutex mutex_;
  std::map<std::pair<std::string, std::string>, std::vector<Definer>> definers_;
  std::unordered_map<std::string, IncludedFiles> includes_;
  std::optional<std::vector<std::string>> global_importers_;
};

}  // namespace tandem::resolve
