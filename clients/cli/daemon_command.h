// `tandem daemon ...`. Each command returns the exit status.
#pragma once

#include <functional>

#include "clients/daemon_link.h"

namespace tandem {

// The daemon itself, which a lower layer may not name.
using DaemonMain = Status (*)(const Root&, const Locations&, Descriptor lock,
                              const std::function<void()>& on_listening);

int DaemonStart(const Address& address, bool json);
int DaemonStop(const Address& address, bool json);
int DaemonStatus(const Address& address, bool json);
int DaemonLog(const Address& address, bool json);
int DaemonList(bool json);
// `spawned` if a client has started this process and handed it the lock.
int DaemonRun(const Address& address, bool spawned, DaemonMain daemon_main);

}  // namespace tandem
