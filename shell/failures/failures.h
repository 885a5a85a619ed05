// The failures that compilers and tests report, read from their plain output. It looks at no file.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "protocol/base/diagnostic.h"

namespace tandem::shell {

// What a tool's columns count. kCells are a terminal's, with a tab stop at every eighth.
enum class Counting { kBytes, kUtf16, kCharacters, kCells };

struct Spot {
  // As it was printed.
  std::string path;
  // From 1, or 0 if not given.
  int64_t line = 0;
  int64_t column = 0;

  auto operator<=>(const Spot&) const = default;
};

struct Failure {
  // One, or a stack's from the innermost out.
  std::vector<Spot> spots;
  Counting counting = Counting::kBytes;
  Severity severity = Severity::kError;
  std::string message;
  std::string source;
  // Where make or ninja said that it was.
  std::string folder;
  // The import path of the Go package to which a test's file is relative.
  std::string package;
  // The qualified name of the test, where no line is given.
  std::string test;
};

// In their order, without notes and repeats; at most 1000 errors and as many warnings.
std::vector<Failure> FailuresIn(std::string_view output);

}  // namespace tandem::shell
