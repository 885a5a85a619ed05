// JavaScript's files and packages, as Node and the bundlers find them.
#pragma once

#include <map>

#include "index/imports/module_finder.h"
#include "index/imports/project_files.h"

namespace tandem::imports {

// The values of the pattern among `table`'s keys that fits `specifier` best, with each `*` filled.
std::vector<std::string> Expand(const Config& table, std::string_view specifier);

class Packages {
 public:
  explicit Packages(ProjectFiles& files) : files_(files) {}

  // The file that `path` means from `folder`, with or without its extension; or a folder's index.
  Module At(std::string_view folder, std::string_view path);

  // As above for a path that the package in `folder` publishes. Built files are traced back to
  // their sources.
  Module SourceOf(const std::string& folder, std::string_view path);

  // `subpath`, which is "." or starts with "./", of the package in `folder`.
  Module Enter(const std::string& folder, const std::string& subpath);

  // The folder of the workspace's package with this name, as seen from the file `from`.
  std::optional<std::string> FolderOf(const std::string& name, const std::string& from);

 private:
  Module FileAt(const std::string& path);

  ProjectFiles& files_;
  Memo<std::map<std::string, std::vector<std::string>>> manifests_;
};

}  // namespace tandem::imports
