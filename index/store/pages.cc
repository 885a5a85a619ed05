#include "index/store/pages.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <functional>

namespace tandem::lmdb {
namespace {

// LMDB's structures, in the machine's own byte order and word size.
struct PageHeader {
  size_t number;
  uint16_t unused, flags;
  uint16_t free_begin, free_end;  // On an overflow page, together the number of pages.
};

struct Node {
  uint32_t size;  // Of the value. On a branch page, with `flags`, the number of the child.
  uint16_t flags, key_size;
};

struct TableHeader {
  uint32_t page_size;  // Only in the table of free pages.
  uint16_t flags, depth;
  size_t branch_pages, leaf_pages, overflow_pages, entries, root;
};

struct Meta {
  PageHeader header;
  uint32_t magic, version;
  size_t address, map_size;
  TableHeader free_pages, names;
  size_t last_page, transaction;
};

constexpr uint16_t kBranchPage = 1, kLeafPage = 2, kOverflowPage = 4;
constexpr uint16_t kOverflowNode = 1, kTableNode = 2;
constexpr uint16_t kIntegerKeys = 8;
constexpr size_t kMetaPages = 2;
constexpr size_t kMaxDepth = 32;
constexpr size_t kMaxPageSize = 1 << 16;
// Pages that were freed by the transaction that took them may lie beyond the end of the file.
constexpr size_t kMaxUnwrittenPages = 1 << 20;

// Zeros where `bytes` run out.
template <class T>
T At(std::string_view bytes, size_t offset = 0) {
  T value{};
  if (offset + sizeof value <= bytes.size()) std::memcpy(&value, &bytes[offset], sizeof value);
  return value;
}

class Checker {
 public:
  explicit Checker(const OpenFile& file) : file_(file) {}

  bool Check(std::vector<std::string>& names) {
    const auto first = At<Meta>(Read(0, sizeof(Meta)));
    page_size_ = first.free_pages.page_size;
    if (!std::has_single_bit(page_size_) || page_size_ > kMaxPageSize) return false;
    const auto second = At<Meta>(Read(page_size_, sizeof(Meta)));
    // The two take turns. With a damaged number LMDB could go back a transaction, unnoticed.
    const auto [older, meta] = std::ranges::minmax(first, second, {}, &Meta::transaction);
    if (meta.transaction - older.transaction > 1 || first.transaction % 2 != 0 ||
        second.free_pages.page_size != page_size_ || meta.free_pages.flags != kIntegerKeys ||
        meta.last_page > file_.stamp.size / page_size_ + kMaxUnwrittenPages) {
      return false;
    }
    claimed_.resize(meta.last_page + 1);

    const Visitor free_list = [&, latest = meta.transaction, last = size_t{0}](
                                  std::string_view key, std::string_view list) mutable {
      const size_t previous = std::exchange(last, At<size_t>(key));
      return key.size() == sizeof last && previous < last && last <= latest && ClaimFree(list);
    };
    const Visitor named_table = [&](std::string_view name, std::string_view value) {
      names.emplace_back(name);
      const auto table = At<TableHeader>(value);
      return value.size() == sizeof table && table.flags == 0 && CheckTable(table, 0, nullptr);
    };
    return CheckTable(meta.free_pages, 0, free_list) && meta.names.flags == 0 &&
           CheckTable(meta.names, kTableNode, named_table);
  }

 private:
  using Visitor = std::function<bool(std::string_view key, std::string_view value)>;

  std::string Read(uint64_t offset, size_t size) const {
    return ReadAt(file_.descriptor.get(), offset, size, "the database").value_or("");
  }

  // Each page has one use at most, which also keeps the walk from going round in circles.
  bool Claim(size_t page) {
    if (page < kMetaPages || page >= claimed_.size() || claimed_[page]) return false;
    claimed_[page] = true;
    return true;
  }

  // A count, and that many page numbers in descending order.
  bool ClaimFree(std::string_view list) {
    size_t previous = SIZE_MAX;
    for (size_t i = 1; i <= At<size_t>(list); ++i) {
      const auto page = At<size_t>(list, i * sizeof(size_t));
      if (page >= std::exchange(previous, page) || !Claim(page)) return false;
    }
    return true;
  }

  bool ClaimOverflow(size_t first, size_t value_size) {
    if (!Claim(first)) return false;
    const std::string header = Read(first * page_size_, sizeof(PageHeader));
    const size_t count = At<uint32_t>(header, offsetof(PageHeader, free_begin));
    for (size_t i = 1; i < count; ++i) {
      if (!Claim(first + i)) return false;
    }
    return At<PageHeader>(header).number == first &&
           At<PageHeader>(header).flags == kOverflowPage &&
           sizeof(PageHeader) + value_size <= count * page_size_ &&
           first * page_size_ + sizeof(PageHeader) + value_size <= file_.stamp.size;
  }

  bool CheckTable(const TableHeader& table, uint16_t node_flags, const Visitor& visit) {
    if (table.root == SIZE_MAX) return table.depth == 0 && table.entries == 0;
    return table.depth >= 1 && table.depth <= kMaxDepth &&
           CheckPage(table.root, table.depth, node_flags, visit);
  }

  // Where each node of `page` starts; nothing unless they fill its used part exactly.
  std::vector<size_t> NodesOf(std::string_view page, bool leaf) const {
    const auto header = At<PageHeader>(page);
    if (header.free_begin % 2 != 0 || header.free_begin > header.free_end) return {};
    std::vector<size_t> offsets;
    for (size_t at = sizeof header; at < header.free_begin; at += sizeof(uint16_t)) {
      offsets.push_back(At<uint16_t>(page, at));
    }
    std::vector<size_t> sorted = offsets;
    std::ranges::sort(sorted);
    size_t end = header.free_end;
    for (const size_t offset : sorted) {
      if (offset != end) return {};
      const auto node = At<Node>(page, offset);
      end += sizeof node + node.key_size;
      if (leaf) end += node.flags == kOverflowNode ? sizeof(size_t) : node.size;
      end += end % 2;
    }
    if (end != page_size_) return {};
    return offsets;
  }

  bool CheckPage(size_t number, size_t height, uint16_t node_flags, const Visitor& visit) {
    if (!Claim(number)) return false;
    const std::string page = Read(number * page_size_, page_size_);
    const bool leaf = height == 1;
    const auto header = At<PageHeader>(page);
    const std::vector<size_t> nodes = NodesOf(page, leaf);
    if (page.size() != page_size_ || header.number != number || nodes.empty() ||
        header.flags != (leaf ? kLeafPage : kBranchPage)) {
      return false;
    }
    return std::ranges::all_of(nodes, [&](size_t offset) {
      const auto node = At<Node>(page, offset);
      if (!leaf) {
        return CheckPage(uint64_t{node.flags} << 32 | node.size, height - 1, node_flags, visit);
      }
      const std::string_view rest = std::string_view{page}.substr(offset + sizeof node);
      const std::string_view key = rest.substr(0, node.key_size);
      if (node.flags != kOverflowNode) {
        return node.flags == node_flags &&
               (!visit || visit(key, rest.substr(key.size(), node.size)));
      }
      const auto first = At<size_t>(rest, key.size());
      return ClaimOverflow(first, node.size) &&
             (!visit || visit(key, Read(first * page_size_ + sizeof header, node.size)));
    });
  }

  const OpenFile& file_;
  size_t page_size_ = 0;
  std::vector<bool> claimed_;
};

}  // namespace

std::optional<std::vector<std::string>> CheckPages(const OpenFile& file) {
  std::vector<std::string> names;
  if (!Checker(file).Check(names)) return std::nullopt;
  return names;
}

}  // namespace tandem::lmdb
