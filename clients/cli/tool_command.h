#pragma once

#include <map>
#include <string>
#include <vector>

#include "protocol/api/operation.h"
#include "protocol/base/path.h"

namespace tandem {

// By field name. The decoder reads numbers, booleans and lists from strings.
using FlagValues = std::map<std::string, std::vector<std::string>>;

// Each runs a tool in the root's daemon, prints its reply and returns the exit status.
int RunToolWithFlags(const StatusOr<Root>& root, const api::Operation& operation,
                     const FlagValues& flags, bool json);
// `arguments` is JSON, or "-" for standard input.
int RunToolWithJson(const StatusOr<Root>& root, const std::string& name, std::string arguments,
                    bool json);

}  // namespace tandem
