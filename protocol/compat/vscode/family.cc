#include "protocol/base/strings.h"
#include "protocol/compat/vscode/tools.h"

namespace tandem::compat {

const Family& VscodeFamily() {
  static const Family kFamily{
      .tools = {vscode::ListFiles(), vscode::ReadFile(), vscode::CountTokens(), vscode::ApplyDiff(),
                vscode::CreateFile(), vscode::ReplaceLines(), vscode::ExecuteCommand(),
                vscode::SendInput(), vscode::ListShells(), vscode::CloseShell(),
                vscode::WorkspaceContext(), vscode::GetDiagnostics(), vscode::SearchSymbols(),
                vscode::SymbolDefinition()},
      .fail = &vscode::CommandFailure,
      .prefix = "execute_shell_command_code"};
  return kFamily;
}

namespace vscode {

api::Reply WithNotes(const Backend& backend, std::string text, const Json& envelope) {
  std::vector<std::string> notes = backend.warnings();
  for (const Json& warning : Member(envelope, "warnings")) {
    if (std::ranges::count(notes, warning.get<std::string>()) == 0) notes.push_back(warning);
  }
  if (notes.empty()) return {.text = std::move(text)};
  if (text.ends_with('\n')) text.pop_back();
  for (const std::string& note : notes) text += "\nnote: " + EscapeControls(note);
  return {.text = std::move(text)};
}

StatusOr<Json> ReadLines(Backend& backend, const std::string& path, int64_t first, int64_t last) {
  ASSIGN_OR_RETURN(Json read, backend.Call("read", {{"path", path},
                                                    {"as", "raw"},
                                                    {"startLine", first},
                                                    {"endLine", last},
                                                    {"budget", kNoBudget}}));
  if (read["truncated"] == true)
    return Error(ErrorCode::kLimitExceeded, "lines {}-{} are too long to read at once", first,
                 last);
  const int64_t total = NumberIn(read["data"], "totalLines");
  if (last <= total) return read;
  return Error(ErrorCode::kInvalidInput, "{} has {}, so there is no line {}", EscapeControls(path),
               Count(total, "line"), last);
}

std::string_view WithoutLastBreak(std::string_view text) {
  if (text.ends_with('\n')) text.remove_suffix(1);
  if (text.ends_with('\r')) text.remove_suffix(1);
  return text;
}

}  // namespace vscode
}  // namespace tandem::compat
