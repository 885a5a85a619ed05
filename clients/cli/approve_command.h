#pragma once

#include <cstdint>

#include "clients/daemon_link.h"

namespace tandem {

struct ApproveOptions {
  // Only this question; 0 for all.
  int64_t id = 0;
  bool list = false;
  bool yes = false;
  bool no = false;
  // Stay, and ask about each question as it comes.
  bool watch = false;
};

// Shows what waits for approval and asks on the standard streams. Returns the exit status.
int RunApprove(const Address& address, const ApproveOptions& options, bool json);

}  // namespace tandem
