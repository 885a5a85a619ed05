#include "clients/launch/arguments.h"

#include <algorithm>
#include <span>
#include <utility>

#include "protocol/base/strings.h"

namespace tandem::launch {
namespace {

constexpr std::string_view kFlag = "--thinking-display";

constexpr std::string_view kSubcommands[] = {"agents",
                                             "auth",
                                             "auto-mode",
                                             "config",
                                             "doctor",
                                             "help",
                                             "install",
                                             "login",
                                             "logout",
                                             "mcp",
                                             "migrate-installer",
                                             "plugin",
                                             "plugins",
                                             "remote-control",
                                             "setup-token",
                                             "update",
                                             "upgrade"};

// What follows one of these is its value, whatever it looks like.
constexpr std::string_view kTakingValue[] = {"--add-dir",
                                             "--agent",
                                             "--agents",
                                             "--allowed-tools",
                                             "--allowedTools",
                                             "--append-system-prompt",
                                             "--append-system-prompt-file",
                                             "--betas",
                                             "--debug-file",
                                             "--disallowed-tools",
                                             "--disallowedTools",
                                             "--effort",
                                             "--fallback-model",
                                             "--input-format",
                                             "--json-schema",
                                             "--max-budget-usd",
                                             "--max-thinking-tokens",
                                             "--max-turns",
                                             "--mcp-config",
                                             "--model",
                                             "--output-format",
                                             "--permission-mode",
                                             "--permission-prompt-tool",
                                             "--plugin-dir",
                                             "--session-id",
                                             "--setting-sources",
                                             "--settings",
                                             "--system-prompt",
                                             "--system-prompt-file",
                                             "--thinking",
                                             "--tools"};

// These take the next word unless it is an option.
constexpr std::string_view kMayTakeValue[] = {"--debug", "-d",         "--resume",
                                              "-r",      "--worktree", "-w"};

bool IsAmong(std::string_view word, std::span<const std::string_view> list) {
  return std::ranges::count(list, word) > 0;
}

bool IsPrint(std::string_view option) {
  return option == "--print" || option == "-p" || option == "-cp" || option == "-pc";
}

}  // namespace

void AskForThinking(std::vector<std::string>& arguments) {
  bool prints = false;
  bool thinks = false;
  bool has_operand = false;
  size_t at = 0;
  for (; at < arguments.size() && arguments[at] != "--"; ++at) {
    const std::string_view word = arguments[at];
    if (!word.starts_with('-')) {
      if (!std::exchange(has_operand, true) && !prints && IsAmong(word, kSubcommands)) return;
      continue;
    }
    const size_t equals = word.find('=');
    const std::string_view option = word.substr(0, equals);
    std::string_view value = equals == std::string_view::npos ? "" : word.substr(equals + 1);
    if (equals == std::string_view::npos && IsAmong(option, kTakingValue)) {
      // The flag would be taken for the value that is missing.
      if (++at == arguments.size()) return;
      value = arguments[at];
    } else if (IsAmong(word, kMayTakeValue) && at + 1 < arguments.size() &&
               !arguments[at + 1].starts_with('-')) {
      ++at;
    }
    const bool asks_about_client =
        option == "--version" || option == "-v" || option == "--help" || option == "-h";
    const bool is_budget = option == "--max-thinking-tokens";
    const bool turns_off =
        (option == "--thinking" && value == "disabled") || (is_budget && ParseInteger(value) == 0);
    if (option == kFlag || asks_about_client || turns_off) return;
    prints = prints || IsPrint(option);
    thinks = thinks || is_budget ||
             (option == "--thinking" && (value == "adaptive" || value == "enabled"));
  }
  if (prints || thinks)
    arguments.insert(arguments.begin() + static_cast<ptrdiff_t>(at),
                     {std::string(kFlag), "summarized"});
}

}  // namespace tandem::launch
