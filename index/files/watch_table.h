// Shares the system's watches among those who need them, and turns events into alarms.
//
// A watch follows its inode, so for a moment a moved folder has two subscribers, one under each
// name, and a folder may be watched both for itself and as the way to a file of git's. A watch
// therefore ends only with its last subscription.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "index/files/watcher.h"

namespace tandem {

// Whom to tell of a change.
struct Recipient {
  enum class Part {
    kListing,     // The folder's entries, or the rules for them.
    kRepository,  // The git repository found at the folder.
  };

  std::string folder;  // A workspace path.
  Part part = Part::kListing;
};

struct Alarm {
  Recipient recipient;
  std::string entry;  // Set if only this entry of the folder changed.
  bool entry_is_folder = false;
};

class WatchTable {
  // A watch, and the name of the entry that matters in it.
  using Key = std::pair<WatchId, std::string>;
  using Subscribers = std::multimap<Key, Recipient>;

 public:
  // Ends when it is destroyed, which must not happen while another thread subscribes.
  class Subscription {
   public:
    Subscription(Subscription&& other) noexcept
        : table_(std::exchange(other.table_, nullptr)), place_(other.place_) {}
    Subscription& operator=(Subscription&& other) noexcept {
      std::swap(table_, other.table_);
      std::swap(place_, other.place_);
      return *this;
    }
    ~Subscription();

   private:
    friend class WatchTable;
    Subscription(WatchTable* table, Subscribers::iterator place) : table_(table), place_(place) {}

    WatchTable* table_;
    Subscribers::iterator place_;
  };

  // Without a watcher, every subscription fails with the status given instead.
  explicit WatchTable(StatusOr<std::shared_ptr<Watcher>> watcher) : watcher_(std::move(watcher)) {}

  // `name` is the entry that matters, for Interest::kNames. Several threads may call it at once.
  StatusOr<Subscription> Subscribe(const std::string& path, Interest interest,
                                   const Recipient& recipient, std::string_view name = {});

  // Nothing if events were lost.
  std::optional<std::vector<Alarm>> TakeAlarms();

  int descriptor() const { return watcher_.ok() ? (*watcher_)->descriptor() : -1; }

 private:
  void Unsubscribe(Subscribers::iterator place);

  StatusOr<std::shared_ptr<Watcher>> watcher_;
  std::mutex subscribing_;
  Subscribers subscribers_;
};

}  // namespace tandem
