// Reads resources for one client, and tells it when those that it subscribes to have changed.
//
// Nothing knows what a resource depends on. So once the workspace has been quiet for a moment,
// each is read again and compared with its last text. Lives on the event loop's thread.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>

#include "server/session.h"

namespace tandem {

class ResourceFeed : public std::enable_shared_from_this<ResourceFeed> {
 public:
  using OnText = std::function<void(const StatusOr<std::string>&)>;

  ResourceFeed(const Services& services, Caller caller, std::function<void(std::string)> send)
      : services_(services), caller_(std::move(caller)), send_(std::move(send)) {}
  ResourceFeed(const ResourceFeed&) = delete;
  ResourceFeed& operator=(const ResourceFeed&) = delete;
  ~ResourceFeed() { checking_.Cancel(); }

  // For the client. What is not a resource fails with kPathNotFound.
  void Read(const std::string& uri, Request request, OnText done);

  void Watch(const std::set<std::string>& uris);
  // Call when a file, a buffer or an editor's diagnostics may have changed.
  void OnChange();

 private:
  struct Watched {
    // Of the text that the client was last told of. Without it, any change is news.
    std::optional<uint64_t> hash;
    bool stale = false;
  };

  // Also looks again later at a text that a language server has yet to finish.
  void Fetch(const std::string& uri, Request request, OnText done);
  void Settle();
  void CheckNext();
  void NoteRead(const std::string& uri, const StatusOr<std::string>& text);

  const Services services_;
  const Caller caller_;
  const std::function<void(std::string)> send_;
  const Cancellation checking_;

  std::map<std::string, Watched> watched_;
  // The checks go round, so that constant changes starve none.
  std::string last_checked_;
  bool busy_ = false;
  // Set while changes are given time to end, from `first_change_`.
  EventLoop::Timer settling_;
  Clock::time_point first_change_;
};

}  // namespace tandem
