#pragma once

#include "protocol/api/read.h"

namespace tandem {

class Context;

// `read` in a form other than numbered lines. It returns at most `most` characters.
StatusOr<api::Read::Result> ReadRaw(Context& context, const api::Read::Params& params,
                                    int64_t most);

}  // namespace tandem
