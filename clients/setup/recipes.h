// Each client's recipe, and what they share.
#pragma once

#include "clients/setup/client.h"

namespace tandem::setup {

// agents.cc
StatusOr<Recipe> ForClaude(const Site& site, bool for_user);
StatusOr<Recipe> ForCodex(const Site& site, bool for_user);
StatusOr<Recipe> ForGemini(const Site& site, bool for_user);
StatusOr<Recipe> ForCursor(const Site& site, bool for_user);
StatusOr<Recipe> ForVsCode(const Site& site, bool for_user);
StatusOr<Recipe> ForZed(const Site& site, bool for_user);
StatusOr<Recipe> ForOpencode(const Site& site, bool for_user);
StatusOr<Recipe> ForAgentsMd(const Site& site, bool for_user);

// editors.cc
StatusOr<Recipe> ForNeovim(const Site& site, bool for_user);
StatusOr<Recipe> ForEmacs(const Site& site, bool for_user);

// helix.cc
StatusOr<Recipe> ForHelix(const Site& site, bool for_user);

// wrapper.cc
StatusOr<Recipe> ForLauncher(const Site& site, bool for_user);
// Makes the link that the launcher's recipe names, or removes it, unless it was installed.
Status KeepLauncherLink(const Site& site, bool is_wanted);

// The project's config at `in_project`, or else the user's at `of_user`.
StatusOr<Config> ConfigAt(const Site& site, bool for_user, std::string_view in_project,
                          std::string of_user, Entry entry);
// The folders of the user's settings of each kind of VS Code that is here.
std::vector<std::string> VsCodeFolders(const Site& site);

}  // namespace tandem::setup
