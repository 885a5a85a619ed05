#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace tandem::editing {

// Where each line starts, as DiffLines counts lines, and last the end of the text.
inline std::vector<uint32_t> LineStarts(std::string_view text) {
  std::vector<uint32_t> starts = {0};
  for (size_t at = 0; (at = text.find('\n', at)) != text.npos;) starts.push_back(++at);
  if (starts.back() != text.size()) starts.push_back(text.size());
  return starts;
}

}  // namespace tandem::editing
