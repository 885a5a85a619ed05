#pragma once

#include <set>

#include "protocol/api/operation.h"
#include "protocol/api/page.h"
#include "protocol/base/diagnostic.h"

namespace tandem::api {

std::string_view NameOf(Severity severity);

struct Diagnostics {
  static constexpr Spec kSpec{
      .name = "diagnostics",
      .summary =
          "Errors and warnings in the current text, from language servers or else the syntax. For "
          "the whole workspace, what is known, with changed files checked afresh.",
      .data =
          "`total, diagnostics[{file, line, column, endLine, endColumn, severity, message, source, "
          "code}], checked[{file, status, by, reason}]`. A status is `final`, `pending`, "
          "`syntax-only` or `unchecked`"};

  // Numbered as Severity is.
  enum class FailOn { kNever, kError, kWarning, kInformation, kHint };

  struct Params {
    void Declare(Fields& fields);
    Status Check() const { return ParseSeverities().status(); }
    StatusOr<std::set<Severity>> ParseSeverities() const;

    std::string path;
    std::vector<std::string> severities;
    bool all = false;
    std::optional<int64_t> wait_ms;
    FailOn fail_on = FailOn::kNever;
    // Not an argument: an editor shows syntax errors while it waits for a server.
    bool syntax_only = false;
  };

  struct Finding {
    std::string ToText() const;
    void ToJson(Json& object) const;

    std::string file;
    Diagnostic diagnostic;
  };

  // From the most to the least that can be concluded, but for kPending, which overrides them.
  enum class Coverage { kFinal, kSyntaxOnly, kPending, kUnchecked };

  struct Checked {
    void ToJson(Json& object) const;

    std::string file;
    Coverage coverage = Coverage::kUnchecked;
    std::string by;
    // Why it is pending or unchecked.
    std::string reason;
    // Whether a language server would check it.
    bool served = false;
  };

  struct Result : Page<Finding> {
    void Add(const std::string& file, Diagnostic diagnostic, const std::set<Severity>& wanted);
    std::string ToText() const;
    void ToJson(Json& data) const;
    // The list of files checked, which only JSON has, goes before any finding does.
    size_t size() const { return items.size() + checked.size(); }
    void Cut(size_t keep);
    std::string Omitted() const;
    // The reply is then marked as an error, and the command exits with 1.
    bool failed() const { return fail_on != FailOn::kNever && (unfinished || has_failing); }

    std::vector<Checked> checked;
    size_t unlisted_files = 0;
    FailOn fail_on = FailOn::kNever;
    // A file is pending, or its server has failed.
    bool unfinished = false;
    bool has_failing = false;
  };
};

// What an edit did to the diagnostics of its files and their closest dependents.
struct EditDiagnostics {
  std::string ToText() const;
  void ToJson(Json& object) const;
  void Cut(size_t keep);
  Diagnostics::Coverage coverage() const;

  // Errors first.
  std::vector<Diagnostics::Finding> introduced;
  size_t omitted = 0;
  size_t resolved = 0;
  std::vector<Diagnostics::Checked> checked;
};

}  // namespace tandem::api
