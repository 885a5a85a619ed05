#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "index/syntax/language.h"
#include "protocol/base/cancellation.h"
#include "protocol/base/status.h"
#include "protocol/base/text.h"

namespace tandem {

// For each offset, the ever larger pieces of syntax around it: a name, its call, their statement
// and so on up to the whole text. Fails only when `stop` says so.
StatusOr<std::vector<std::vector<ByteRange>>> EnclosingRanges(Language language,
                                                              std::string_view text,
                                                              std::span<const uint32_t> offsets,
                                                              const Cancellation& stop);

}  // namespace tandem
