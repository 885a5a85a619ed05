// MCP's Streamable HTTP transport. It knows the transport's rules and sessions; what a message
// means is for `tandem mcp`, of which it runs one for each session and each stateless client.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "clients/http/relay.h"

namespace tandem::http {

class Endpoint {
 public:
  // `bridge_arguments` make this program a bridge. A client that is idle for longer is ended.
  Endpoint(EventLoop& loop, std::vector<std::string> bridge_arguments,
           Clock::duration longest_idle);

  // Takes a request that has passed CheckForm.
  void Serve(const Request& request, const std::shared_ptr<Exchange>& exchange);

 private:
  using Key = std::pair<Relay::Kind, std::string>;

  struct Client {
    std::unique_ptr<Relay> relay;
    // The one that a session agreed on.
    std::string revision;
  };

  // Each returns the response, unless it has handed the exchange to a relay.
  std::optional<Response> Route(const Request& request, const std::shared_ptr<Exchange>& exchange);
  std::optional<Response> ServeSession(const Request& request,
                                       const std::shared_ptr<Exchange>& exchange);
  std::optional<Response> Post(const Request& request, Json body,
                               const std::shared_ptr<Exchange>& exchange);
  // A session's id is its key's name. Sessions must exist, unless `body` opens one.
  static Key KeyFor(const Request& request, const Json& body);
  StatusOr<Client*> FindOrStart(const Key& key);
  std::map<Key, Client>::iterator LongestIdle();
  void ExpireLater();

  EventLoop& loop_;
  const std::vector<std::string> bridge_arguments_;
  const Clock::duration longest_idle_;
  std::map<Key, Client> clients_;
  EventLoop::Timer expiry_;
};

}  // namespace tandem::http
