#pragma once

#include <cstdint>
#include <string_view>

namespace tandem {

// XXH3, which is the same in every process and release, so its values may be stored.
uint64_t StableHash(std::string_view bytes, uint64_t seed = 0);

}  // namespace tandem
