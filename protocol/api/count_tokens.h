#pragma once

#include "protocol/api/operation.h"

namespace tandem::api {

struct CountTokens {
  static constexpr Spec kSpec{
      .name = "count_tokens",
      .summary =
          "Count the tokens in a text, a file or some of its lines. The count is a local estimate, "
          "unless you name a model: then the text is sent to Anthropic's counting API.",
      .data =
          "`tokenCount, characterCount, method` (`api` or `estimate`), `model, source, filepath, "
          "fileBytes, unsaved, ranges[{startLine, endLine, description, tokenCount, "
          "characterCount}]`",
      .budget = 0,
      .open_world = true};

  static constexpr size_t kMostRanges = 100;

  struct LineRange {
    void Declare(Fields& fields);

    int64_t start_line = 1;
    std::optional<int64_t> end_line;
    std::string description;
  };

  struct Params {
    void Declare(Fields& fields);
    Status Check() const;
    // However they were given; none for a whole file.
    std::vector<LineRange> Ranges() const;

    std::optional<std::string> text;
    std::string filepath;
    std::optional<int64_t> start_line;
    std::optional<int64_t> end_line;
    std::vector<LineRange> line_ranges;
    std::string model;
  };

  struct Size {
    int64_t tokens = 0;
    // In UTF-16 units.
    int64_t characters = 0;
  };

  struct CountedRange {
    // As far as the file goes.
    int64_t start_line = 0;
    int64_t end_line = 0;
    std::string description;
    Size size;
  };

  struct Result {
    std::string ToText() const;
    void ToJson(Json& data) const;

    Size total;
    // Empty for an estimate.
    std::string model;
    // Empty for a text.
    std::string file;
    bool unsaved = false;
    // On disk.
    uint64_t file_bytes = 0;
    std::vector<CountedRange> ranges;
  };
};

}  // namespace tandem::api
