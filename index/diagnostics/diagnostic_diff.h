// Tells the problems that an edit brought from those that it only moved.
#pragma once

#include <span>
#include <vector>

#include "index/diagnostics/dependents.h"
#include "protocol/base/diagnostic.h"

namespace tandem {

// For a file that the edit left alone, both sides are the same document.
struct DiagnosedRewrite : Rewrite {
  std::vector<Diagnostic> found_before;
  std::vector<Diagnostic> found_after;
};

// Removes from both lists each problem that is in both: on a line that is unchanged, moved or
// rewritten in place, in the same file or another. What is left was resolved, or introduced.
void CancelOut(std::span<DiagnosedRewrite> files);

}  // namespace tandem
