// The programs that can be set up, and what each needs in which file.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "clients/setup/entry.h"
#include "clients/setup/site.h"

namespace tandem::setup {

struct Config {
  // Absolute. It is the one of these that was set up, or the first that exists, or else the last.
  std::vector<std::string> paths;
  Entry entry;
  // Whether it is the project's, and so must not lead out of it.
  bool in_project = false;
};

struct Recipe {
  std::vector<Config> configs;
  // What is left for the user to do or to know.
  std::vector<std::string> notes;
  // Why it cannot be set up here. It can still be reverted.
  Status obstacle;
};

struct Client {
  std::string_view name;
  // It counts as installed if one of these is on PATH, or one of the folders exists. Those are in
  // the home folder if they start with a dot, and otherwise in XDG_CONFIG_HOME.
  std::vector<std::string_view> programs;
  std::vector<std::string_view> folders;
  StatusOr<Recipe> (*recipe)(const Site& site, bool for_user);
  bool serves_agent = false;
};

inline constexpr std::string_view kLauncher = "launcher";

std::span<const Client> Clients();
// The block in AGENTS.md, which is set up like a client.
const Client& AgentsMd();
bool IsInstalled(const Client& client, const Site& site);

}  // namespace tandem::setup
