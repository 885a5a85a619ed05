// The tools that tell of the workspace and its shells.
#include "protocol/api/shell.h"
#include "protocol/base/file.h"
#include "protocol/base/path.h"
#include "protocol/base/strings.h"
#include "protocol/compat/vscode/shell_text.h"

namespace tandem::compat::vscode {
namespace {

struct NoParams {
  void Declare(api::Fields& /*fields*/) {}
};

struct Context {
  static constexpr api::Spec kSpec{
      .name = "get_workspace_context",
      .summary = "The workspace's root, its project, its shells and what the user has not saved."};

  using Params = NoParams;

  static StatusOr<api::Reply> Run(Backend& backend, const Params& /*params*/) {
    ASSIGN_OR_RETURN(const Json envelope, backend.Call("workspace", {{"brief", true}}));
    const Json& data = envelope["data"];
    const auto of_project = [&](std::string_view key) {
      const std::string value = StringMember(data["project"], key);
      return value.empty() ? "Not detected" : EscapeControls(value);
    };
    std::string unsaved;
    for (const Json& editor : data["editors"]) {
      for (const Json& path : editor["dirty"])
        unsaved += "- " + EscapeControls(path.get<std::string>()) + '\n';
    }
    const std::string root = EscapeControls(backend.root());
    return WithNotes(
        backend,
        fmt::format("**Workspace Context**\n\n**Current Working Directory:** {0}\n\n**VS Code "
                    "Workspace Folders:**\n- {1}: {0}\n\n**Project Information:**\n- Name: {2}\n- "
                    "Version: {3}\n\n**Active Shells:** {4} shells\n{5}\n\n{6}*Generated at: {7}*",
                    root, NameOfFile(root), of_project("name"), of_project("version"),
                    data["shells"].size(), Roster(data["shells"]),
                    unsaved.empty() ? "" : "**Unsaved Files:**\n" + unsaved + '\n',
                    FormatTime(NowNs() / 1'000'000)),
        envelope);
  }
};

struct List {
  static constexpr api::Spec kSpec{.name = "list_active_shells",
                                   .summary = "The open shells, and what each is doing."};

  using Params = NoParams;

  static StatusOr<api::Reply> Run(Backend& backend, const Params& /*params*/) {
    ASSIGN_OR_RETURN(const Json data, BriefWorkspace(backend));
    if (data["shells"].empty())
      return WithNotes(backend, "**Active Shells**\n\nNo active shells found.");
    std::string text = fmt::format("**Active Shells ({}/{} max)**", data["shells"].size(),
                                   NumberIn(data, "maxShells"));
    for (const Json& shell : data["shells"]) {
      text += fmt::format(
          "\n\n**{0}** ({0}) [{1}]\n  - Shell Type: {1}\n  - Status: {2}\n  - Current Directory: "
          "{3}\n  - Running Command: {4}\n  - Created: {5} minutes ago\n  - Last Used: {6} minutes "
          "ago",
          StringMember(shell, "shellId"), TypeOf(shell), StatusOf(shell), FolderOf(backend, shell),
          CommandOf(shell), NumberIn(shell, "ageSeconds") / 60,
          NumberIn(shell, "unusedSeconds") / 60);
    }
    return WithNotes(backend, std::move(text));
  }
};

struct Close {
  static constexpr api::Spec kSpec{.name = "close_shell",
                                   .summary = api::ShellClose::kSpec.summary,
                                   .permission = api::Permission::kRun};

  using Params = api::ShellClose::Params;

  static StatusOr<api::Reply> Run(Backend& backend, const Params& params) {
    ASSIGN_OR_RETURN(const Json envelope,
                     backend.Call("shell_close", {{"shellId", params.shell_id}}));
    const Json& closed = envelope["data"]["closed"];
    const Json& remaining = envelope["data"]["remaining"];
    std::string text = fmt::format(
        "**Shell Closed Successfully**\n\n**Closed Shell:** {}\n**Status at Close:** {}\n**Running "
        "Command:** {}\n**Current Directory:** {}\n\n**Remaining Active Shells:** {}\n{}\n\n**Log "
        "File:** {}",
        IdAndName(closed), StatusOf(closed), CommandOf(closed), FolderOf(backend, closed),
        remaining.size(), Roster(remaining, "- No active shells remaining"),
        EscapeControls(StringMember(closed, "logFile")));
    const std::string saved =
        JoinPath(api::kSavedOutputFolder, api::SavedOutputName(params.shell_id));
    if (backend.Call("files", {{"path", saved}}).ok())
      text += fmt::format("\n\n*Output file preserved at <workspace_root>/{}*", saved);
    return WithNotes(backend, std::move(text), envelope);
  }
};

}  // namespace

Translation WorkspaceContext() { return Translate<Context>(); }
Translation ListShells() { return Translate<List>(); }
Translation CloseShell() { return Translate<Close>(); }

}  // namespace tandem::compat::vscode
