// The command line of the client that the launcher wraps.
#pragma once

#include <string>
#include <vector>

namespace tandem::launch {

// Adds `--thinking-display summarized` if this is a run that thinks and has not chosen a display.
void AskForThinking(std::vector<std::string>& arguments);

}  // namespace tandem::launch
