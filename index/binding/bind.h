#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "index/binding/bindings.h"
#include "index/syntax/outline.h"

namespace tandem::binding {

using BindingsPtr = std::shared_ptr<const Bindings>;

// The bodies that can tell nothing about the uses of `focus`. Leaving them out makes binding a
// large file several times faster.
std::vector<ByteRange> BodiesToSkip(Language language, std::string_view text,
                                    const Outline& outline, std::string_view focus);

// `language` must have a dialect. Fails only when `stop` says so.
StatusOr<BindingsPtr> Bind(Language language, std::string_view text,
                           std::span<const ByteRange> skipped_bodies, const Cancellation& stop);

}  // namespace tandem::binding
