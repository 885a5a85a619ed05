#pragma once

#include <string>

#include "protocol/base/text.h"

namespace tandem {

// Numbered as in LSP.
enum class Severity { kError = 1, kWarning, kInformation, kHint };

struct Diagnostic {
  Range range;
  Severity severity = Severity::kError;
  std::string message;
  std::string source;
  // Its source's name for this kind of problem, if any.
  std::string code;

  bool operator==(const Diagnostic&) const = default;
};

}  // namespace tandem
