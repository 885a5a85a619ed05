#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <list>
#include <memory>
#include <mutex>

namespace tandem {

// Keeps the values used last, up to a total size. Any thread may use it.
template <class Value>
class LruCache {
 public:
  explicit LruCache(size_t capacity_bytes) : capacity_(capacity_bytes) {}

  std::shared_ptr<const Value> Find(uint64_t key) {
    const std::lock_guard lock(mutex_);
    const auto found = places_.find(key);
    if (found == places_.end()) return nullptr;
    entries_.splice(entries_.begin(), entries_, found->second);
    return entries_.front().value;
  }

  void Insert(uint64_t key, std::shared_ptr<const Value> value, size_t bytes) {
    {
      const std::lock_guard lock(mutex_);
      if (bytes > capacity_ || places_.contains(key)) return;
      entries_.push_front({key, std::move(value), bytes});
      places_[key] = entries_.begin();
      size_ += bytes;
    }
    ShrinkTo(capacity_);
  }

  void ShrinkTo(size_t bytes) {
    std::list<Entry> evicted;  // Freed after the lock is released, since that can take a while.
    const std::lock_guard lock(mutex_);
    for (; size_ > bytes; size_ -= evicted.back().bytes) {
      places_.erase(entries_.back().key);
      evicted.splice(evicted.end(), entries_, std::prev(entries_.end()));
    }
  }

 private:
  struct Entry {
    uint64_t key;
    std::shared_ptr<const Value> value;
    size_t bytes;
  };

  const size_t capacity_;
  std::mutex mutex_;
  std::list<Entry> entries_;
  absl::flat_hash_map<uint64_t, typename std::list<Entry>::iterator> places_;
  size_t size_ = 0;
};

}  // namespace tandem
