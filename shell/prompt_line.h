// What an agent's typing at a prompt amounts to. The shell's own line editor is never given it, as
// history and completion could turn it into a command that nobody had judged.
#pragma once

#include <string>
#include <vector>

#include "protocol/base/status.h"

namespace tandem::shell {

struct PromptLine {
  // The lines that were ended by Enter.
  std::string entered;
  // What follows them.
  std::string draft;
};

// Types `text` and then `keys` after `draft`. Fails on a key that only a line editor understands,
// unless `lenient`.
StatusOr<PromptLine> TypeAtPrompt(std::string draft, std::string_view text,
                                  const std::vector<std::string>& keys, bool lenient = false);

}  // namespace tandem::shell
