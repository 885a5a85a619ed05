#include "index/files/watch_table.h"

namespace tandem {
namespace {

// No entry can have this name.
constexpr const char* kEveryEntry = "/";

}  // namespace

WatchTable::Subscription::~Subscription() {
  if (table_ != nullptr) table_->Unsubscribe(place_);
}

StatusOr<WatchTable::Subscription> WatchTable::Subscribe(const std::string& path, Interest interest,
                                                         const Recipient& recipient,
                                                         std::string_view name) {
  RETURN_IF_ERROR(watcher_.status());
  ASSIGN_OR_RETURN(const WatchId watch, (*watcher_)->Add(path, interest));
  Key key(watch, interest == Interest::kFolder ? kEveryEntry : name);
  const std::lock_guard lock(subscribing_);
  return Subscription(this, subscribers_.emplace(std::move(key), recipient));
}

void WatchTable::Unsubscribe(Subscribers::iterator place) {
  const WatchId watch = place->first.first;
  subscribers_.erase(place);
  const auto other = subscribers_.lower_bound({watch, ""});
  if (other == subscribers_.end() || other->first.first != watch) (*watcher_)->Remove(watch);
}

std::optional<std::vector<Alarm>> WatchTable::TakeAlarms() {
  std::vector<Alarm> alarms;
  if (!watcher_.ok()) return alarms;
  const WatchEvents found = (*watcher_)->Read();
  if (found.overflowed) return std::nullopt;
  for (const WatchEvent& event : found.events) {
    if (event.name.empty()) {
      auto it = subscribers_.lower_bound({event.watch, ""});
      for (; it != subscribers_.end() && it->first.first == event.watch; ++it) {
        alarms.push_back({it->second});
      }
      continue;
    }
    for (auto [it, end] = subscribers_.equal_range({event.watch, event.name}); it != end; ++it) {
      alarms.push_back({it->second});
    }
    for (auto [it, end] = subscribers_.equal_range({event.watch, kEveryEntry}); it != end; ++it) {
      alarms.push_back({it->second, event.name, event.is_folder});
    }
  }
  return alarms;
}

}  // namespace tandem
