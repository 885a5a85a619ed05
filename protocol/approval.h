// How `tandem approve` talks to the daemon. Only the command line may use these methods.
#pragma once

#include <string_view>

namespace tandem::approval {

// Returns `{"pending": [{"id", "kind", "summary", "detail"}]}`, oldest first.
inline constexpr std::string_view kList = "tandem/approvals/list";
// Takes `{"id", "approve"}` and returns `{"answered"}`, which is false if the question was gone.
inline constexpr std::string_view kAnswer = "tandem/approvals/answer";

}  // namespace tandem::approval
