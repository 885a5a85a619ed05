// The tools of vscode-mcp-server, and what their replies share. Each reply is one block of text.
#pragma once

#include <nlohmann/json.hpp>

#include "protocol/compat/translation.h"

namespace tandem::compat::vscode {

Translation ListFiles();
Translation ReadFile();
Translation CountTokens();
Translation ApplyDiff();
Translation CreateFile();
Translation ReplaceLines();
Translation ExecuteCommand();
Translation SendInput();
Translation ListShells();
Translation CloseShell();
Translation WorkspaceContext();
Translation GetDiagnostics();
Translation SearchSymbols();
Translation SymbolDefinition();

// The reply to a failed `execute_shell_command_code`.
api::Reply CommandFailure(const Status& failure);

// For a native call whose reply is bounded by other means.
inline constexpr int64_t kNoBudget = 1'000'000'000;

// `text`, followed by the warnings about the call's arguments and those in a native `envelope`.
api::Reply WithNotes(const Backend& backend, std::string text, const Json& envelope = {});

// The envelope of the text of lines `first` to `last`, all of which must exist.
StatusOr<Json> ReadLines(Backend& backend, const std::string& path, int64_t first, int64_t last);

// `text` without one line break at its end.
std::string_view WithoutLastBreak(std::string_view text);

inline int64_t NumberIn(const Json& object, std::string_view key) {
  return IntegerMember(object, key).value_or(0);
}

}  // namespace tandem::compat::vscode
