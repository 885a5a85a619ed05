#include "protocol/base/find.h"

#include <cstdint>
#include <cstring>

namespace tandem {
namespace {

// The compiler makes these of SSE2 or NEON, which every processor of its kind has, or of words.
using Bytes = char __attribute__((vector_size(16)));

constexpr size_t kStride = 4 * sizeof(Bytes);

Bytes Load(const char* at) {
  Bytes bytes;
  std::memcpy(&bytes, at, sizeof bytes);
  return bytes;
}

// Whether any of kStride places from `at` has the needle's first, middle and last byte.
bool MayStartWithin(const char* at, std::string_view needle) {
  const size_t middle = needle.size() / 2;
  const size_t last = needle.size() - 1;
  Bytes hits = {};
#pragma GCC unroll 4
  for (size_t i = 0; i < kStride; i += sizeof(Bytes)) {
    hits |= (Load(at + i) == needle[0]) & (Load(at + i + middle) == needle[middle]) &
            (Load(at + i + last) == needle[last]);
  }
  uint64_t halves[2];
  std::memcpy(halves, &hits, sizeof halves);
  return (halves[0] | halves[1]) != 0;
}

}  // namespace

size_t Find(std::string_view text, std::string_view needle, size_t from) {
  if (needle.size() <= 1 || from > text.size()) return text.find(needle, from);
  // Where false starts cost more than a pass would, the rest is left to memmem, which is linear.
  size_t wasted = 0;
  size_t at = from;
  for (; at + kStride + needle.size() <= text.size() && wasted <= at - from + 4096; at += kStride) {
    if (!MayStartWithin(text.data() + at, needle)) continue;
    const size_t found = text.substr(at, kStride + needle.size() - 1).find(needle);
    if (found != std::string_view::npos) return at + found;
    wasted += kStride + needle.size();
  }
  const void* found = memmem(text.data() + at, text.size() - at, needle.data(), needle.size());
  return found == nullptr ? std::string_view::npos : static_cast<const char*>(found) - text.data();
}

}  // namespace tandem
