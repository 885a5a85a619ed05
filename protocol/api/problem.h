#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "protocol/base/diagnostic.h"

namespace tandem::api {

// A compiler's or a test's failure, found in a command's output.
struct Problem {
  std::string file;
  // From 1.
  int64_t line = 0;
  // From 0, in UTF-16.
  std::optional<int64_t> column;
  Severity severity = Severity::kError;
  std::string message;
  // "cc", "tsc", "go", "rustc", "pytest", "python" or "node".
  std::string source;
  // The qualified name of the symbol around it, if there is one.
  std::string enclosing;
};

}  // namespace tandem::api
