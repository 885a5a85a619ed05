// Carries the messages of many HTTP requests to one bridge, and what it says back to the right one.
//
// Requests from different clients may have the same id or progress token, so each goes to the
// bridge under a number of its own, and gets its id and token back on the way out.
#pragma once

#include <deque>
#include <map>
#include <nlohmann/json.hpp>

#include "clients/http/bridge_process.h"
#include "clients/http/stream.h"

namespace tandem::http {

class Relay {
 public:
  enum class Kind {
    // One client, which opened it with `initialize`. Only this kind hears the server's requests.
    kSession,
    // Requests that have no session, though their revision has sessions.
    kSessionless,
    // Requests of the stateless revisions, which are cancelled when their clients go.
    kModern,
  };

  // `on_end` is called if the bridge dies, and must destroy the relay.
  static StatusOr<std::unique_ptr<Relay>> Start(EventLoop& loop, Kind kind,
                                                std::vector<std::string> arguments,
                                                std::function<void()> on_end);
  // Fails the requests that are under way, and ends the streams.
  ~Relay();

  // Since when nothing has been under way, and no stream open; nothing if it is busy.
  std::optional<Clock::time_point> IdleSince() const;

  void Ask(Json request, std::shared_ptr<Stream> stream);
  // A session's notification, or its response to the server.
  void Tell(const Json& message);
  // Takes a session's stream for what belongs to no request.
  void Listen(std::shared_ptr<Stream> stream);

 private:
  struct Call {
    Json id;
    Json progress_token;
    bool may_ask;
    std::shared_ptr<Stream> stream;
  };

  explicit Relay(Kind kind) : kind_(kind) {}
  void OnMessage(Json message);
  Call* Find(const Json& number);
  void Finish(int64_t number, const std::optional<Json>& response);
  void Cancel(int64_t number);
  // Sends a session what has no stream of its own, as far as there are streams for it.
  void Flush();
  Stream* StreamFor(const Json& message) const;

  const Kind kind_;
  std::unique_ptr<BridgeProcess> bridge_;
  int64_t last_number_ = 0;
  std::map<int64_t, Call> calls_;
  std::vector<std::shared_ptr<Stream>> listeners_;
  std::deque<Json> unsent_;
  Clock::time_point last_used_ = Clock::now();
};

}  // namespace tandem::http
