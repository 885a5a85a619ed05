// How one family of languages finds its modules.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "index/imports/module_finder.h"
#include "index/imports/project_files.h"

namespace tandem::imports {

// What an import asks for.
struct Request {
  // The module as Resolver::Find takes it.
  std::string specifier;
  // The name taken from it, if any, or "*".
  std::string name;
};

class Resolver {
 public:
  explicit Resolver(ProjectFiles& files) : files_(files) {}
  virtual ~Resolver() = default;

  virtual Module Find(const std::string& from, std::string_view specifier) = 0;

  // Files with the same context get the same answers.
  virtual std::string_view ContextOf(const std::string& from) { return ParentOf(from); }

  virtual Request RequestOf(const Outlined& file, const Import& import) {
    const std::string& text = file.document->text();
    return {std::string(import.source.In(text)), std::string(import.name.In(text))};
  }

  // What would name the request's name if that were a module itself. Empty where it cannot be.
  virtual std::string Submodule(const Request& /*request*/) { return ""; }

  virtual ModuleFinder::Clues CluesTo(const Outlined& file) {
    return {.words = {std::string(StemOf(file.document->path()))}};
  }

 protected:
  ProjectFiles& files() const { return files_; }

 private:
  ProjectFiles& files_;
};

std::unique_ptr<Resolver> MakeIncludeResolver(ProjectFiles& files);
std::unique_ptr<Resolver> MakeGoResolver(ProjectFiles& files);
std::unique_ptr<Resolver> MakePythonResolver(ProjectFiles& files);
std::unique_ptr<Resolver> MakeRustResolver(ProjectFiles& files);
std::unique_ptr<Resolver> MakeScriptResolver(ProjectFiles& files);
// For Java (and Kotlin with it), C# or PHP.
std::unique_ptr<Resolver> MakeNamespaceResolver(ProjectFiles& files, Language language);
// For Ruby, Lua, Bash or Swift.
std::unique_ptr<Resolver> MakeLoadPathResolver(ProjectFiles& files, Language language);

// A script that another runs as part of itself: from its folder, from one above, or by its ending.
Module FindIncluded(ProjectFiles& files, const std::string& from, std::string_view path);

inline Module ModuleAt(std::optional<std::string> file) {
  if (!file) return {};
  return {.files = {*std::move(file)}};
}

}  // namespace tandem::imports
