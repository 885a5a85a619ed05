// What setting one client up, or reverting that, does to the files.
#pragma once

#include <string>
#include <vector>

#include "clients/setup/client.h"

namespace tandem::setup {

struct Request {
  Wish wish;
  bool for_user = false;
};

struct Plan {
  // Its configs, whether or not they change.
  std::vector<std::string> paths;
  std::vector<editing::FileChange> changes;
  std::vector<std::string> notes;
  // Whether an agent would newly get the shell tools.
  bool grants_shell = false;
  editing::FileChange record;
  // Those that setup made and no longer needs, outermost first.
  std::vector<std::string> spare_folders;
};

// Writes nothing.
StatusOr<Plan> MakePlan(const Client& client, const Site& site, const Request& request);
// Plans again under the journal's lock, and writes all of the client's files or none.
Status Carry(const Client& client, const Site& site, const Request& request);

}  // namespace tandem::setup
