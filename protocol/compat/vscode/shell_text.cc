#include "protocol/compat/vscode/shell_text.h"

#include "protocol/base/path.h"
#include "protocol/base/strings.h"

namespace tandem::compat::vscode {

std::string IdAndName(const Json& shell) {
  return fmt::format("{0} ({0})", StringMember(shell, "shellId"));
}

std::string_view TypeOf(const Json& shell) {
  const std::string program = StringMember(shell, "program");
  for (const std::string_view type : {"Bash", "Zsh", "Fish"}) {
    if (NameOfFile(program) == ToLower(type)) return type;
  }
  return "Unknown";
}

std::string StatusOf(const Json& shell) {
  const std::string status = StringMember(shell, "status");
  return status == "running" ? "busy" : status;
}

std::string CommandOf(const Json& shell) {
  return shell.contains("command") ? EscapeControls(StringMember(shell, "command")) : "None";
}

std::string FolderOf(const Backend& backend, const Json& shell, std::string_view key) {
  const std::string folder = StringMember(shell, key);
  if (folder.starts_with('/')) return EscapeControls(folder);
  return EscapeControls(folder == "." ? backend.root() : JoinPath(backend.root(), folder));
}

std::string Roster(const Json& shells, std::string_view if_none) {
  std::vector<std::string> lines;
  for (const Json& shell : shells)
    lines.push_back(fmt::format("- {}: {}", IdAndName(shell), StatusOf(shell)));
  return lines.empty() ? std::string(if_none) : Join(lines, "\n");
}

StatusOr<Json> BriefWorkspace(Backend& backend) {
  ASSIGN_OR_RETURN(Json envelope, backend.Call("workspace", {{"brief", true}}));
  return std::move(envelope["data"]);
}

}  // namespace tandem::compat::vscode
