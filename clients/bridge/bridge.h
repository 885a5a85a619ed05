// Carries a client's standard streams to the daemons of its workspaces, and hides their deaths.
//
// Agents and editors do not restart their servers, so a bridge outlives any daemon. When one
// dies, the bridge starts another, tells it what the client had told the last, and sends again
// each request that is safe to repeat.
#pragma once

#include <functional>
#include <future>
#include <list>
#include <map>
#include <optional>
#include <string>

#include "clients/daemon_link.h"
#include "protocol/base/cancellation.h"
#include "protocol/seat.h"

namespace tandem {

class Bridge {
 public:
  Bridge(const Bridge&) = delete;
  Bridge& operator=(const Bridge&) = delete;
  virtual ~Bridge() = default;

  // Until the client's input ends. Returns the exit status.
  int Run();

 protected:
  // Takes the response to a request, as text and parsed; or why there will be none.
  using OnResponse = std::function<void(const StatusOr<std::string>& text, const Json& parsed)>;

  struct Pending {
    std::string text;
    int repeats_left;
    OnResponse on_response;
  };

  // The way to one workspace's daemon.
  struct Route {
    Address address;
    std::optional<Seat> seat;
    std::optional<DaemonLink> link;
    // Whether a daemon has had the client's greeting.
    bool greeted = false;
    std::multimap<std::string, Pending> pending;
    // While a link is being made in the background. The first turns readable when that ends.
    Descriptor connected;
    std::future<StatusOr<DaemonLink>> connecting;
  };

  explicit Bridge(Framer::Style style) : framer_(style) {}

  virtual void OnClientMessage(std::string text) = 0;
  // One that is not the response to a pending request.
  virtual void OnDaemonMessage(Route& route, const std::string& text, const Json& parsed) = 0;
  virtual void OnDaemonLost(Route& /*route*/) {}
  virtual StatusOr<Seat> TakeSeat(const Locations& locations) = 0;
  virtual Hello MakeHello() const = 0;
  // Brings a new daemon up to date with the client.
  virtual void CatchUp(Route& route) = 0;
  // Whether to join a daemon that someone else starts, without waiting for the client to speak.
  virtual bool WatchesForDaemon() const = 0;

  StatusOr<Route*> RouteTo(const Root& root);
  Status EnsureConnected(Route& route);
  // Returns at once, however long the daemon takes to start.
  void ConnectInBackground(Route& route);
  // Calls `on_response` exactly once, unless the request is forgotten.
  void Ask(Route& route, const Json& id, std::string text, bool repeatable, OnResponse on_response);
  // Sends a request of the bridge's own, whose response is dropped.
  void Replay(Route& route, std::string_view method, const Json& params);

  void SendToClient(std::string_view message);
  // Replaces the last; null for none.
  void SetAlarm(Clock::duration delay, std::function<void()> task);
  // Reads no more from the client, and ends once what it has asked is answered.
  void Finish(int exit_status);
  // Ends at once when that process does.
  void EndWithProcess(int64_t pid) { client_process_ = WatchProcess(pid); }

  std::list<Route> routes_;

 private:
  StatusOr<Hello> HelloFor(Route& route);
  Status Connect(Route& route, bool may_start);
  // False if the client has gone.
  bool Turn();
  void ReadClient();
  void ReadDaemon(Route& route);
  void Deliver(Route& route, const std::string& text);
  void Recover(Route& route);

  Framer framer_;
  Descriptor client_process_;
  std::optional<int> exit_status_;
  Clock::time_point give_up_at_;
  std::function<void()> alarm_;
  Clock::time_point alarm_at_;
};

}  // namespace tandem
