#include "clients/setup/client.h"

#include <algorithm>

#include "clients/setup/recipes.h"
#include "protocol/base/environment.h"

namespace tandem::setup {

std::span<const Client> Clients() {
  static const std::vector<Client> kClients = {
      {"claude", {"claude"}, {".claude", ".claude.json"}, ForClaude, true},
      {"codex", {"codex"}, {".codex"}, ForCodex, true},
      {"gemini", {"gemini"}, {".gemini"}, ForGemini, true},
      {"cursor", {"cursor", "cursor-agent"}, {".cursor"}, ForCursor, true},
      {"vscode",
       {"code", "code-insiders", "codium"},
       {"Code", "Code - Insiders", "VSCodium", ".vscode", ".vscode-server"},
       ForVsCode,
       true},
      {"zed", {"zed", "zeditor"}, {"zed"}, ForZed, true},
      {"opencode", {"opencode"}, {"opencode", ".opencode"}, ForOpencode, true},
      {"neovim", {"nvim"}, {"nvim"}, ForNeovim},
      {"helix", {"hx", "helix"}, {"helix"}, ForHelix},
      {"emacs", {"emacs"}, {"emacs", ".emacs.d", ".emacs"}, ForEmacs},
      {kLauncher, {}, {}, ForLauncher},
  };
  return kClients;
}

const Client& AgentsMd() {
  static const Client kAgentsMd{"agents-md", {}, {}, ForAgentsMd};
  return kAgentsMd;
}

bool IsInstalled(const Client& client, const Site& site) {
  const auto is_on_path = [](std::string_view name) { return FindOnPath(name).has_value(); };
  const auto exists = [&](std::string_view folder) {
    return Exists(folder.starts_with('.') ? JoinPath(site.user.home, folder)
                                          : site.InConfigHome(folder));
  };
  return std::ranges::any_of(client.programs, is_on_path) ||
         std::ranges::any_of(client.folders, exists);
}

StatusOr<Config> ConfigAt(const Site& site, bool for_user, std::string_view in_project,
                          std::string of_user, Entry entry) {
  if (for_user) return Config{{std::move(of_user)}, std::move(entry)};
  if (!site.root.ok())
    return WithContext(site.root.status(), "run this in a project, or with --user");
  return Config{{site.root->Absolute(in_project)}, std::move(entry), true};
}

std::vector<std::string> VsCodeFolders(const Site& site) {
  std::vector<std::string> folders;
  for (const char* kind : {"Code", "Code - Insiders", "VSCodium"}) {
    if (Exists(site.InConfigHome(kind))) folders.push_back(site.InConfigHome(kind) + "/User");
  }
  if (folders.empty()) folders.push_back(site.InConfigHome("Code/User"));
  return folders;
}

}  // namespace tandem::setup
