// `tandem setup`: shows what it would write to each client's config, asks, and writes.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "protocol/base/path.h"

namespace tandem::setup {

struct Options {
  // If there are none, those that are installed.
  std::vector<std::string> clients;
  std::optional<bool> shell;
  bool user = false;
  bool yes = false;
  bool dry_run = false;
  bool revert = false;
  bool agents_md = false;
};

// "claude, codex, ...".
std::string ClientNames();
int Run(StatusOr<Root> root, const Options& options, bool json);

}  // namespace tandem::setup
