#pragma once

#include "clients/daemon_link.h"

namespace tandem {

struct TrustOptions {
  bool yes = false;
  bool revoke = false;
};

int RunTrust(const Address& address, const TrustOptions& options, bool json);

}  // namespace tandem
