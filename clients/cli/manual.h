// The manual page and the shells' completions, made from the commands themselves.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tandem {

struct CommandInfo {
  struct Flag {
    // With its dashes; or an operand's name, without.
    std::string name;
    std::string summary;
    bool takes_value = false;
  };

  std::string name;
  std::string summary;
  std::vector<Flag> flags;
  std::vector<CommandInfo> commands;
};

std::string ManualPage(const CommandInfo& program);

// `shell` is "bash", "zsh" or "fish".
std::string Completions(const CommandInfo& program, std::string_view shell);

}  // namespace tandem
