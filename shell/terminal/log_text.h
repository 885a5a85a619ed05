#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

#include "protocol/base/cancellation.h"
#include "protocol/base/status.h"

namespace tandem::shell {

// Gives `visit` what a person would have seen of a log's first `size` bytes, in pieces of whole
// characters, until it returns false.
Status StreamLogText(int fd, uint64_t size, std::string_view shown_as, const Cancellation& stop,
                     const std::function<bool(std::string_view)>& visit);

}  // namespace tandem::shell
