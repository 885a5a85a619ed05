#pragma once

#include "protocol/api/operation.h"
#include "protocol/api/symbol_info.h"

namespace tandem::api {

struct Skeleton {
  static constexpr Spec kSpec{
      .name = "skeleton",
      .summary =
          "Outline a file or folder: each definition's signature and lines, without the bodies. "
          "Far cheaper than reading it.",
      .data =
          "`file, language, totalLines, unsaved, symbols[], signatures[]`; for a folder, `files, "
          "mode, hasMore, skeletons[]`. A "
          "symbol has `kind, name, qualifiedName, container, signature, symbolId, line, column, "
          "startLine, startColumn, endLine, endColumn, visibility, exported, children[]` and, "
          "where they apply, `doc, parameters[{name, type}], returnType, type, declaration, "
          "source`",
      .budget = 4000};

  enum class Mode {
    kFull,
    kSummary,
    kPublicApi,
    kRpcApi,
    kLifecycle,
    kAppDependencies,
    kPublicMethods,
  };

  struct Params {
    void Declare(Fields& fields);
    // Whether the mode shows only some kinds of symbol.
    bool selective() const { return mode != Mode::kFull && mode != Mode::kSummary; }

    std::string path;
    Mode mode = Mode::kFull;
    bool public_only = false;
    bool symbols_only = false;
    bool include_imports = true;
    bool no_imports = false;
    bool include_private = true;
    bool include_routes = true;
    bool changed_only = false;
    std::string base;
    bool signatures = false;
    bool spans = false;
    std::optional<int64_t> max_files;
    int64_t offset = 0;
    int64_t start_line = 0;
  };

  struct Row {
    // Its parent is the nearest row before it with a smaller depth.
    size_t depth = 0;
    SymbolInfo symbol;
    // A budget takes the highest first. Rank 0 is what was asked for, and only paging takes that.
    size_t rank = 0;
    // The offset at which a page of its file starts with it.
    size_t offset = 0;
    // Its start and end in the text, in UTF-16 units, if they were asked for.
    std::optional<std::array<uint32_t, 2>> span;
  };

  struct File {
    std::string path;
    std::string language;
    size_t total_lines = 0;
    bool unsaved = false;
    std::vector<Row> imports;
    std::vector<Row> rows;
  };

  struct Result {
    std::string ToText() const;
    void ToJson(Json& data) const;
    // A cut takes imports and docs, then signatures, then members, then files from the last, and
    // then the end of the one file that is left.
    size_t size() const;
    void Cut(size_t keep);
    std::string Omitted() const;

    bool is_folder = false;
    Mode mode = Mode::kFull;
    bool lists_signatures = false;
    // By rank, though they are shown by path.
    std::vector<File> files;
    size_t offset = 0;
    size_t omitted_files = 0;
    // Those were not all looked at, and may hold nothing that the mode shows.
    bool omitted_files_unseen = false;

    bool omitted_details = false;
    size_t shortened_rows = 0;
    size_t omitted_rows = 0;
    // The first of the rows that were cut from the lowest rank, if a page can start with it.
    std::optional<Row> next_row;
  };
};

}  // namespace tandem::api
