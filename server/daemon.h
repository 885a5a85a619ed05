// The daemon's life: one for each root, which the lock that it holds until it exits ensures.
#pragma once

#include <functional>

#include "protocol/base/file.h"
#include "protocol/base/path.h"
#include "protocol/locations.h"

namespace tandem {

// Serves until it is told to stop or has been idle long enough. `lock` is the one at
// `locations.lock`. Calls `on_listening` once clients can connect; it fails only before that.
Status RunDaemon(const Root& root, const Locations& locations, Descriptor lock,
                 const std::function<void()>& on_listening);

}  // namespace tandem
