// What became of the transactions that a crash or a failure left unfinished.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "protocol/base/status.h"

namespace tandem::editing {

struct Rescue {
  std::string path;
  std::string copy;  // Absolute, in the journal's folder.
};

struct Recovery {
  uint64_t transaction = 0;
  // Files put back as they were. Those that the transaction had not reached are not listed.
  std::vector<std::string> restored;
  // Files that hold neither image, because someone has changed them since.
  std::vector<std::string> left;
  // Files that were being edited in an editor, whose unsaved text may still have the edit.
  std::vector<std::string> in_editors;
  // Files written in place that held neither image. They were copied, then restored.
  std::vector<Rescue> rescued;
  // After a failure the transaction stays unfinished. It is tried again before each commit, and
  // until that succeeds its files cannot be edited.
  Status status;
};

// One sentence, for a log or a warning.
std::string Describe(const Recovery& recovery);

}  // namespace tandem::editing
