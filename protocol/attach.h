// How `tandem attach` talks to the daemon. Only the command line may use these methods.
#pragma once

#include <string_view>

namespace tandem::attach {

// A request, with `{"shellId", "rows", "columns"}`. The rest are notifications.
inline constexpr std::string_view kJoin = "tandem/shells/attach";

// To the daemon: `{"data"}` in base64; `{"rows", "columns"}`; `{"bytes"}` of output that were
// shown.
inline constexpr std::string_view kInput = "tandem/shells/input";
inline constexpr std::string_view kResize = "tandem/shells/resize";
inline constexpr std::string_view kShown = "tandem/shells/shown";

// From the daemon: `{"data"}` in base64; `{"why"}`, which completes "the shell ...".
inline constexpr std::string_view kOutput = "tandem/shells/output";
inline constexpr std::string_view kEnded = "tandem/shells/ended";

}  // namespace tandem::attach
