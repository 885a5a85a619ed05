#pragma once

#include <functional>
#include <string_view>

namespace tandem::editing {

// Calls `visit` with each offset at which `text` holds `needle`, overlapping ones included, until
// it returns false. Takes linear time however repetitive the two are. `needle` is not empty.
void ForEachOccurrence(std::string_view text, std::string_view needle,
                       const std::function<bool(size_t)>& visit);

}  // namespace tandem::editing
