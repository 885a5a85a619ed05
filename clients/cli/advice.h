#pragma once

#include <string>
#include <vector>

namespace tandem {

// What a command takes.
struct Syntax {
  // "stop", and "tandem daemon stop".
  std::string name;
  std::string full_name;
  std::vector<std::string> commands;
  // Without their dashes.
  std::vector<std::string> flags;
  std::vector<std::string> positionals;
};

// What the command takes in place of `word`.
std::string AdviceOnUnexpected(Syntax syntax, const std::string& word);

}  // namespace tandem
