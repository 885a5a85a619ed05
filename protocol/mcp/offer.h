// What a server offers. It follows from its flags alone, so a bridge needs no daemon to tell it.
#pragma once

#include <optional>
#include <string>

#include "protocol/mcp/request.h"

namespace tandem::mcp {

struct Offer {
  api::Rights rights;
  ToolSet tools = ToolSet::kNative;
};

// The response to `initialize`, `server/discover`, a list or `prompts/get`; nothing for any other.
std::optional<std::string> AnswerFromOffer(const Json& request, const Terms& terms, Offer offer);

}  // namespace tandem::mcp
