// The runs of lines that an editor may hide. An editor asks after every change, so they come from
// the outline, the lexer and indentation, without a full parse, and broken code keeps its folds.
#pragma once

#include <vector>

#include "index/lookup/search.h"

namespace tandem {

struct Fold {
  enum class Kind { kCode, kComment, kImports };

  // From 0. The first line stays in view, and so does one that only closes the block.
  uint32_t first_line = 0;
  uint32_t last_line = 0;
  Kind kind = Kind::kCode;
};

// In order. No two start on one line, and they nest.
std::vector<Fold> FoldsOf(const Outlined& file);

}  // namespace tandem
