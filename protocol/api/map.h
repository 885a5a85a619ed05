#pragma once

#include <algorithm>
#include <map>

#include "protocol/api/operation.h"
#include "protocol/base/symbol_kind.h"

namespace tandem::api {

struct Map {
  static constexpr Spec kSpec{
      .name = "map",
      .summary =
          "Get your bearings in a repository: what it is, its entry points, its main folders and "
          "the symbols that the rest depends on.",
      .data =
          "`root, path, about, languages{name: files}, files{total, indexed, ignored, "
          "unsupported}, symbols, entrypoints[], topDirectories[{path, files, symbols}], "
          "keySymbols[{name, kind, file, line, usedBy, signature?, summary?, symbolId?}], "
          "graph{imports, resolvedImports, exports, hotFiles[{path, imports, importedBy}], "
          "sample?{files, imports}}, suggestedReads[{command, path or goal, budget}]`; with "
          "`limit`, also `total, offset, hasMore`",
      .budget = 1200,
      .budget_bounds_command_line = true};

  struct Params {
    void Declare(Fields& fields);

    std::string path;
    std::vector<std::string> ignore;
    std::optional<int64_t> limit;
    int64_t offset = 0;
  };

  struct EntryPoint {
    std::string path;
    std::string reason;
  };

  struct Folder {
    std::string path;
    size_t files = 0;
    size_t symbols = 0;
  };

  struct HotFile {
    std::string path;
    size_t imports = 0;
    size_t imported_by = 0;
  };

  struct KeySymbol {
    struct Detail {
      std::string signature;
      std::string summary;
      std::string symbol_id;
    };

    std::string name;
    SymbolKind kind = SymbolKind::kFunction;
    std::string file;
    // From 0.
    uint32_t line = 0;
    size_t used_by = 0;
    std::optional<Detail> detail;
  };

  // What the graph was made from, if not from everything.
  struct Sample {
    size_t files = 0;
    size_t imports = 0;
  };

  struct Result {
    std::string ToText() const;
    void ToJson(Json& data) const;
    size_t size() const;
    void Cut(size_t keep);
    std::string Omitted() const;

    std::string root;
    std::string path;
    std::string about;
    std::string readme;
    int64_t budget = kSpec.budget;
    std::map<std::string, size_t> languages;
    size_t files = 0;
    size_t source_files = 0;
    size_t skipped_files = 0;
    size_t symbols = 0;
    size_t imports = 0;
    size_t resolved_imports = 0;
    size_t exports = 0;
    std::optional<Sample> sample;
    // Each of these has the most important first.
    std::vector<EntryPoint> entry_points;
    std::vector<Folder> folders;
    std::vector<HotFile> hot_files;
    std::vector<KeySymbol> key_symbols;

    // Set if the folders are paged: how many come before these.
    std::optional<size_t> offset;
    size_t total_folders = 0;
    size_t omitted_folders = 0;
    size_t omitted_entry_points = 0;
    size_t omitted_symbols = 0;
    bool lost_detail = false;
  };

  // How many of each suit a budget.
  static size_t FoldersFor(int64_t budget) { return std::max<int64_t>(budget / 100, 12); }
  static size_t KeySymbolsFor(int64_t budget) { return std::clamp<int64_t>(budget / 55, 10, 500); }
};

// "go 120, c 3", the commonest first.
std::string DescribeLanguages(const std::map<std::string, size_t>& languages);

}  // namespace tandem::api
