#include "editing/matching/occurrences.h"

#include <cstdint>
#include <vector>

#include "protocol/base/find.h"

namespace tandem::editing {
namespace {

// The least shift at which `text` agrees with itself, by Knuth, Morris and Pratt's table.
size_t PeriodOf(std::string_view text) {
  std::vector<uint32_t> border(text.size());
  for (uint32_t i = 1, length = 0; i < text.size(); ++i) {
    while (length > 0 && text[i] != text[length]) length = border[length - 1];
    if (text[i] == text[length]) ++length;
    border[i] = length;
  }
  return text.size() - border.back();
}

}  // namespace

void ForEachOccurrence(std::string_view text, std::string_view needle,
                       const std::function<bool(size_t)>& visit) {
  const size_t period = PeriodOf(needle);
  const std::string_view last_period = needle.substr(needle.size() - period);
  for (size_t at = 0; (at = Find(text, needle, at)) != std::string_view::npos; ++at) {
    // Within a run of overlapping occurrences, only the bytes that each adds are compared.
    for (;; at += period) {
      if (!visit(at)) return;
      if (!text.substr(at + needle.size()).starts_with(last_period)) break;
    }
  }
}

}  // namespace tandem::editing
