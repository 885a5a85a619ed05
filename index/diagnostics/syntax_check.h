// Syntax errors that can be believed.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "index/model/snapshot.h"
#include "protocol/base/diagnostic.h"

namespace tandem {

struct SyntaxVerdict {
  std::vector<Diagnostic> errors;
  // Why the lack of errors says nothing: "not in a language that tandem parses".
  std::optional<std::string> doubt;
};

// The errors in the current text of a file. Fails if it is too large to parse, or `stop` says so.
StatusOr<SyntaxVerdict> CheckSyntax(const Snapshot& snapshot, const DocumentPtr& document,
                                    const Cancellation& stop);

struct SyntaxChange {
  // Those that the edit brought, placed in the new text. One that has only moved is not new.
  SyntaxVerdict introduced;
  size_t resolved = 0;
};

// What an edit did to a file's syntax. A file that was created is empty before.
StatusOr<SyntaxChange> CompareSyntax(const Snapshot& snapshot, const DocumentPtr& before,
                                     const DocumentPtr& after, const Cancellation& stop);

}  // namespace tandem
