#pragma once

#include <set>

#include "protocol/api/operation.h"
#include "protocol/api/page.h"
#include "protocol/base/diagnostic.h"

namespace tandem::api {

struct Diagnostics {
  static constexpr Spec kSpec{
      .name = "diagnostics",
      .summary =
          "Syntax errors in a file, a folder or the workspace, in the current text. Says which "
          "files it could not check.",
      .data =
          "`total, diagnostics[{file, line, column, endLine, endColumn, severity, message, "
          "source}], "
          "checked[{file, status, by}]`. A status is `syntax-only`, `pending` or `unchecked`"};

  struct Params {
    void Declare(Fields& fields);
    Status Check() const { return ParseSeverities().status(); }
    StatusOr<std::set<Severity>> ParseSeverities() const;

    std::string path;
    std::vector<std::string> severities;
    bool all = false;
  };

  struct Finding {
    std::string file;
    Diagnostic diagnostic;
  };

  enum class Coverage { kSyntaxOnly, kPending, kUnchecked };

  struct Checked {
    std::string file;
    Coverage coverage;
    // Why it is unchecked.
    std::string reason;
  };

  struct Result : Page<Finding> {
    std::string ToText() const;
    void ToJson(Json& data) const;
    // The list of files checked, which only JSON has, goes before any finding does.
    size_t size() const { return items.size() + checked.size(); }
    void Cut(size_t keep);
    std::string Omitted() const;

    std::vector<Checked> checked;
    size_t unlisted_files = 0;
  };
};

}  // namespace tandem::api
