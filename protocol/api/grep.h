#pragma once

#include "protocol/api/operation.h"
#include "protocol/api/page.h"

namespace tandem::api {

struct Grep {
  static constexpr Spec kSpec{
      .name = "grep",
      .summary =
          "Find the lines that match a pattern, in every text file and in unsaved text. Each hit "
          "names the symbol that it is in.",
      .data =
          "`total, fileCount, hasMore, matches[{file, line, column, text, enclosing}], "
          "nearNames[]`. With `context`, a match adds `before[], after[]`"};

  static constexpr int64_t kMostContext = 1000;

  struct Params {
    void Declare(Fields& fields);
    Status Check() const;

    std::string pattern;
    bool literal = false;
    bool ignore_case = false;
    bool word = false;
    std::string path;
    std::string glob;
    int64_t context = 0;
    std::optional<int64_t> limit;
    int64_t offset = 0;
  };

  struct Match {
    std::string file;
    // From 1.
    uint64_t line = 0;
    uint64_t column = 0;
    std::string text;
    std::string enclosing;
    std::vector<std::string> before;
    std::vector<std::string> after;
  };

  struct Result : Page<Match> {
    std::string ToText() const;
    void ToJson(Json& data) const;
    // If not even one match fits, it loses the lines around it.
    void Cut(size_t keep);
    std::string Omitted() const;

    std::string pattern;
    size_t file_count = 0;
    bool has_context = false;
    bool context_dropped = false;
    std::vector<std::string> near_names;
  };
};

}  // namespace tandem::api
