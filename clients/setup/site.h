// This machine, as far as setting a client up depends on it.
#pragma once

#include <optional>
#include <string>

#include "protocol/base/path.h"
#include "protocol/locations.h"

namespace tandem::setup {

struct Site {
  static StatusOr<Site> Find(StatusOr<Root> root);

  // The value of a variable that names a folder, or else `fallback` in the home folder.
  std::string Folder(const char* variable, std::string_view fallback) const;
  // `path` under XDG_CONFIG_HOME.
  std::string InConfigHome(std::string_view path) const;
  // How a config names this program. One that others share gets no path, if it can do without.
  std::string Command(bool is_shared) const;
  // A file that comes with tandem, under `share/tandem` or else at that place in a checkout.
  std::optional<std::string> Shipped(std::string_view name, std::string_view in_checkout) const;

  UserLocations user;
  // Only a project's configs need it.
  StatusOr<Root> root;
  // Absolute, with links resolved.
  std::string program;
};

// Where PATH leads to that program, with links resolved. It is never run.
std::optional<std::string> FindOnPath(std::string_view name);

}  // namespace tandem::setup
