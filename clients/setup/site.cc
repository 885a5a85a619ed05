#include "clients/setup/site.h"

#include "protocol/base/environment.h"
#include "shell/child.h"

namespace tandem::setup {

StatusOr<Site> Site::Find(StatusOr<Root> root) {
  ASSIGN_OR_RETURN(UserLocations user, UserLocations::FromEnvironment());
  if (!user.home.starts_with('/'))
    return Error(ErrorCode::kConfigInvalid, "HOME must be an absolute path");
  ASSIGN_OR_RETURN(std::string program, RealPath("/proc/self/exe"));
  return Site{std::move(user), std::move(root), std::move(program)};
}

std::string Site::Folder(const char* variable, std::string_view fallback) const {
  const std::string value = Variable(variable);
  return value.starts_with('/') ? value : JoinPath(user.home, fallback);
}

std::string Site::InConfigHome(std::string_view path) const {
  return JoinPath(Folder("XDG_CONFIG_HOME", ".config"), path);
}

std::string Site::Command(bool is_shared) const {
  return is_shared && FindOnPath("tandem") == program ? "tandem" : program;
}

std::optional<std::string> Site::Shipped(std::string_view name,
                                         std::string_view in_checkout) const {
  const std::string_view prefix = ParentOf(ParentOf(program));
  // In a checkout, the program is in build/ or in a folder of that.
  for (const std::string& path :
       {fmt::format("{}/share/tandem/{}", prefix, name), fmt::format("{}/{}", prefix, in_checkout),
        fmt::format("{}/{}", ParentOf(prefix), in_checkout)}) {
    if (Exists(path)) return path;
  }
  return std::nullopt;
}

std::optional<std::string> FindOnPath(std::string_view name) {
  const std::optional<std::string> path =
      shell::FindProgram(std::string(name), {{"PATH", Variable("PATH")}});
  if (!path) return std::nullopt;
  return RealPath(*path).value_or(*path);
}

}  // namespace tandem::setup
