#pragma once

#include <map>

#include "protocol/api/operation.h"

namespace tandem::api {

struct Map {
  static constexpr Spec kSpec{
      .name = "map",
      .summary = "Get your bearings in a repository: its languages, main folders and entry points.",
      .data =
          "`root, path, languages{name: files}, files{total, indexed, ignored, unsupported}, "
          "symbols, "
          "entrypoints[], topDirectories[{path, files, symbols}], graph{imports}, "
          "suggestedReads[{command, path}]`",
      .budget = 1200,
      .budget_bounds_command_line = true};

  struct Params {
    void Declare(Fields& fields);

    std::string path;
  };

  struct Folder {
    std::string path;
    size_t files = 0;
    size_t symbols = 0;
  };

  struct Result {
    std::string ToText() const;
    void ToJson(Json& data) const;
    size_t size() const { return folders.size() + entry_points.size(); }
    void Cut(size_t keep);
    std::string Omitted() const;

    std::string root;
    std::string path;
    std::map<std::string, size_t> languages;
    size_t files = 0;
    size_t source_files = 0;
    size_t skipped_files = 0;
    size_t symbols = 0;
    size_t imports = 0;
    std::vector<std::string> entry_points;
    // Largest first.
    std::vector<Folder> folders;
    std::string readme;
    size_t omitted_folders = 0;
    size_t omitted_entry_points = 0;
  };
};

// "go 120, c 3", the commonest first.
std::string DescribeLanguages(const std::map<std::string, size_t>& languages);

}  // namespace tandem::api
