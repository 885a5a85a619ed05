// The launcher, as the process wrapper of Claude Code's VS Code extension.
#include <filesystem>
#include <nlohmann/json.hpp>

#include "clients/launch/launcher.h"
#include "clients/setup/recipes.h"
#include "protocol/base/environment.h"
#include "protocol/base/file.h"

namespace tandem::setup {
namespace {

std::string OwnLink(const Site& site) {
  return fmt::format("{}/user/{}", site.user.states, launch::kLauncherName);
}

std::string Link(const Site& site) {
  const std::string installed = JoinPath(ParentOf(site.program), launch::kLauncherName);
  return RealPath(installed).value_or("") == site.program ? installed : OwnLink(site);
}

}  // namespace

StatusOr<Recipe> ForLauncher(const Site& site, bool /*for_user*/) {
  const JsonEntry entry{
      [](std::string_view) { return std::vector<std::string>{"claudeCode.claudeProcessWrapper"}; },
      [link = Link(site)](bool) { return Json(link); }};
  std::vector<std::string> folders = VsCodeFolders(site);
  const std::string server = JoinPath(site.user.home, ".vscode-server");
  if (Exists(server)) folders.push_back(JoinPath(server, "data/Machine"));
  Recipe recipe{
      .notes = {"Reload VS Code's window. At each start of Claude Code, the launcher then "
                "patches that extension's files."}};
  for (const std::string& folder : folders)
    recipe.configs.push_back({{JoinPath(folder, "settings.json")}, entry});
  return recipe;
}

Status KeepLauncherLink(const Site& site, bool is_wanted) {
  const std::string link = OwnLink(site);
  const bool is_needed = is_wanted && Link(site) == link;
  if (is_needed && RealPath(link).value_or("") == site.program) return OkStatus();
  std::error_code error;
  std::filesystem::remove(link, error);
  if (!is_needed) return OkStatus();
  RETURN_IF_ERROR(CreatePrivateFolder(std::string(ParentOf(link))));
  std::filesystem::create_symlink(site.program, link, error);
  return error ? ErrnoError(error.value(), "create the link", link) : OkStatus();
}

}  // namespace tandem::setup
