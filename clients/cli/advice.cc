#include "clients/cli/advice.h"

#include <fmt/core.h>

#include <algorithm>

#include "protocol/api/guesses.h"
#include "protocol/base/strings.h"

namespace tandem {

std::string AdviceOnUnexpected(Syntax syntax, const std::string& word) {
  auto& [name, full_name, commands, flags, positionals] = syntax;
  const std::string help = fmt::format("see {} --help", full_name);
  const auto views = [](const std::vector<std::string>& names) {
    return std::vector<std::string_view>(names.begin(), names.end());
  };
  if (word.starts_with("--") || (!commands.empty() && std::ranges::count(flags, word) > 0)) {
    flags.insert(flags.end(), {"root", "json"});
    const std::string said = word.substr(word.starts_with("--") ? 2 : 0);
    const auto meant = api::GuessArgument(said.substr(0, said.find('=')), views(flags));
    return meant ? fmt::format("did you mean --{}?", *meant) : help;
  }
  if (word == "redo" && !commands.empty()) return "did you mean undo --redo?";
  if (!commands.empty()) {
    const auto meant = api::GuessTool(word, views(commands));
    return meant ? fmt::format("did you mean {}?", *meant) : help;
  }
  if (word.starts_with('-')) {
    return positionals.empty() ? help : "if it is part of an argument, quote all of that; " + help;
  }
  if (positionals.empty()) return fmt::format("{} takes only flags; {}", name, help);
  return fmt::format("besides its flags, {} takes only {}, so quote what has spaces; {}", name,
                     Join(positionals, " and "), help);
}

}  // namespace tandem
