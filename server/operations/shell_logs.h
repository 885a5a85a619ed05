// A shell's log is the one file outside the root that can be read, and only by `read` and `grep`.
#pragma once

#include <string>
#include <string_view>

#include "index/query/lines.h"
#include "server/context.h"

namespace tandem {

// Whether `written` has the form of the path of one of this workspace's logs.
bool IsShellLog(const Context& context, std::string_view written);

// The log's text as far as it goes now, without escape codes and redraws.
StatusOr<TextStream> OpenShellLog(const std::string& path, const Cancellation& stop);

}  // namespace tandem
