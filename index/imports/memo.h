#pragma once

#include <mutex>
#include <string>
#include <unordered_map>

namespace tandem {

// Values that are worked out on first use, each once, and stay where they are. Threads may share
// it. Working out one value may ask for others, but never for itself.
template <class Value>
class Memo {
 public:
  template <class Make>
  const Value& Get(std::string key, const Make& make) {
    Slot* slot = nullptr;
    {
      const std::lock_guard lock(mutex_);
      slot = &slots_[std::move(key)];
    }
    std::call_once(slot->made, [&] { slot->value = make(); });
    return slot->value;
  }

  // For a memo of one value.
  template <class Make>
  const Value& Get(const Make& make) {
    return Get({}, make);
  }

 private:
  struct Slot {
    std::once_flag made;
    Value value;
  };

  std::mutex mutex_;
  std::unordered_map<std::string, Slot> slots_;
};

}  // namespace tandem
