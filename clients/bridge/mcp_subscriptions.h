// A client's subscriptions to resources, of both eras. The bridge keeps them, since they must
// outlive any daemon, and tells each daemon only which URIs to watch.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "protocol/mcp/request.h"

namespace tandem {

class McpSubscriptions {
 public:
  // Serves `resources/subscribe` and `resources/unsubscribe`, and returns the response.
  std::string Change(const Json& request);
  // Serves `subscriptions/listen`. Returns the acknowledgement, or the failure.
  std::string Listen(const Json& request);
  // Returns whether `id` was that of a `subscriptions/listen`.
  bool Cancel(const Json& id);

  std::set<std::string> Uris() const;
  // A notification for each subscription to `uri`.
  std::vector<std::string> Updates(const std::string& uri) const;

 private:
  std::set<std::string> legacy_;
  // By rpc::KeyOfId.
  std::map<std::string, std::set<std::string>> streams_;
};

}  // namespace tandem
