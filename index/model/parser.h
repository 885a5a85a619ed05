#pragma once

#include <chrono>
#include <memory>
#include <span>

#include "index/model/document.h"
#include "index/model/lru_cache.h"
#include "index/syntax/outline.h"
#include "index/syntax/syntax_tree.h"

namespace tandem {

struct ParseLimits {
  // What is stored depends on the limits, so an index records them.
  std::string Describe() const { return fmt::format("{} {}", max_file_bytes, timeout.count()); }

  uint64_t max_file_bytes = 4 << 20;
  std::chrono::milliseconds timeout{20'000};
};

using OutlinePtr = std::shared_ptr<const Outline>;
using SyntaxTreePtr = std::shared_ptr<const SyntaxTree>;

namespace binding {
struct Bindings;
using BindingsPtr = std::shared_ptr<const Bindings>;
}  // namespace binding

struct SyntaxMemory;

// Parses documents on demand, within the limits, and remembers recent results by content.
// Any thread may use it.
class Parser {
 public:
  explicit Parser(ParseLimits limits);

  const ParseLimits& limits() const { return limits_; }

  StatusOr<OutlinePtr> OutlineOf(const Document& document, const Cancellation& stop);
  StatusOr<SyntaxTreePtr> TreeOf(const Document& document, const Cancellation& stop);
  StatusOr<binding::BindingsPtr> BindingsOf(const Document& document,
                                            std::span<const ByteRange> skipped_bodies,
                                            const Cancellation& stop);

  // Null unless it was parsed recently.
  OutlinePtr RecentOutline(ContentKey key) { return outlines_.Find(key); }

  // Forgets all but what was used last.
  void Shrink();

  SyntaxMemory& syntax_memory() { return *syntax_memory_; }

  // For those who parse by themselves: whether they may, and why they were stopped.
  Status CheckParsable(const Document& document) const;
  Status Explain(const Status& failure, const Document& document, const Cancellation& stop) const;

 private:
  const ParseLimits limits_;
  LruCache<Outline> outlines_{16 << 20};
  LruCache<SyntaxTree> trees_{32 << 20};
  LruCache<binding::Bindings> bindings_{96 << 20};
  const std::shared_ptr<SyntaxMemory> syntax_memory_;
};

}  // namespace tandem
