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
          "`file, language, totalLines, unsaved, symbols[]`; for a folder, `files, skeletons[]`. A "
          "symbol has `kind, name, qualifiedName, container, signature, symbolId, line, column, "
          "startLine, startColumn, endLine, endColumn, visibility, exported, children[]` and, "
          "where they apply, `doc, parameters[{name, type}], returnType, type, declaration, "
          "source`",
      .budget = 4000};

  struct Params {
    void Declare(Fields& fields);

    std::string path;
    bool public_only = false;
    bool include_imports = true;
    bool include_private = true;
    int64_t start_line = 0;
  };

  struct Row {
    // Its parent is the nearest row before it with a smaller depth.
    size_t depth = 0;
    SymbolInfo symbol;
  };

  struct File {
    std::string path;
    std::string language;
    size_t total_lines = 0;
    bool unsaved = false;
    std::vector<Row> rows;
  };

  struct Result {
    std::string ToText() const;
    void ToJson(Json& data) const;
    // Members go before their containers do, and later files before earlier ones.
    size_t size() const;
    void Cut(size_t keep);
    std::string Omitted() const;

    bool is_folder = false;
    std::vector<File> files;
    size_t omitted_files = 0;
    size_t omitted_rows = 0;
    // Where the top level was cut, if it was.
    size_t resume_line = 0;
  };
};

}  // namespace tandem::api
