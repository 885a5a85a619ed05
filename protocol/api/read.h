#pragma once

#include "protocol/api/operation.h"
#include "protocol/api/symbol_info.h"

namespace tandem::api {

struct Read {
  static constexpr Spec kSpec{
      .name = "read",
      .summary =
          "Read one symbol, some lines or a whole file, with line numbers. Shows the user's "
          "unsaved text where there is some.",
      .data =
          "`file, startLine, endLine, totalLines, content, unsaved`, and for a symbol `symbolId, "
          "symbol{kind, qualifiedName, startLine, endLine}`",
      .budget = 8000,
      .budget_bounds_json = true};

  // From 1, both included.
  struct LineSpan {
    uint64_t first = 1;
    uint64_t last = UINT64_MAX;
  };

  enum class Form { kNumbered, kRaw, kBase64 };

  struct Params {
    void Declare(Fields& fields);
    Status Check() const;
    bool has_lines() const { return !lines.empty() || start_line || end_line; }
    StatusOr<LineSpan> ParseLines() const;

    std::string path;
    std::string lines;
    // What agents used to other tools send instead of `lines`.
    std::optional<int64_t> start_line;
    std::optional<int64_t> end_line;
    TargetParams target;
    int64_t context = 0;
    int64_t offset = 0;
    Form form = Form::kNumbered;
    std::optional<int64_t> max_characters;
    std::optional<int64_t> max_bytes;
  };

  struct Result {
    std::string ToText() const;
    void ToJson(Json& data) const;
    // In bytes. Whole lines are kept, unless not even the first fits.
    size_t size() const;
    void Cut(size_t keep);
    std::string Omitted() const;

    std::string file;
    std::optional<SymbolInfo> symbol;
    bool unsaved = false;
    uint64_t total_lines = 0;
    // What was asked for, as far as the file goes.
    LineSpan wanted;
    uint64_t offset = 0;
    std::vector<std::string> lines;
    bool ends_mid_line = false;
    // Raw lines keep their breaks, and base64 is one line.
    Form form = Form::kNumbered;
    // Of all that was asked for, unless that is numbered: UTF-16 units, or for base64 bytes.
    uint64_t characters = 0;

   private:
    uint64_t LastLine() const { return wanted.first + lines.size() - 1; }
    std::string Content() const;
  };
};

}  // namespace tandem::api
