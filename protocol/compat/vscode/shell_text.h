// How that program's replies speak of shells, given the native JSON of one.
#pragma once

#include <string>

#include "protocol/compat/vscode/tools.h"

namespace tandem::compat::vscode {

// "shell-1 (shell-1)": a shell's id is also its name.
std::string IdAndName(const Json& shell);
// "Bash", for example.
std::string_view TypeOf(const Json& shell);
// "idle", "busy" or "waiting-for-input".
std::string StatusOf(const Json& shell);
// "None" if it is idle.
std::string CommandOf(const Json& shell);
// The folder under `key`, made absolute.
std::string FolderOf(const Backend& backend, const Json& shell, std::string_view key = "cwd");
// A line for each, or `if_none`.
std::string Roster(const Json& shells, std::string_view if_none = "- No active shells");

// The `data` of the native `workspace`, without its index.
StatusOr<Json> BriefWorkspace(Backend& backend);

}  // namespace tandem::compat::vscode
