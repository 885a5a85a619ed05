#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "protocol/base/status.h"

namespace tandem::api {

// A run of a longer list, and the part of a Result that lets a budget cut it.
template <class Item>
struct Page {
  size_t size() const { return items.size(); }
  bool has_more() const { return offset + items.size() < total; }
  void Cut(size_t keep) {
    // One is always kept, or paging could never get past it.
    if (items.size() > 1) items.resize(std::max<size_t>(keep, 1));
  }
  std::string Omitted() const {
    if (!has_more()) return "";
    const size_t next = offset + items.size();
    return fmt::format("{} more not shown; pass offset={} for the next", total - next, next);
  }

  std::vector<Item> items;
  size_t offset = 0;
  size_t total = 0;
};

}  // namespace tandem::api
