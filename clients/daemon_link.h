// A client's connection to the daemon of one root, which it starts if need be.
//
// Of any number of clients that start at once, only the one that gets the lock spawns a daemon,
// and hands the lock on to it. The others wait for its socket.
#pragma once

#include <string>

#include "protocol/api/operation.h"
#include "protocol/base/path.h"
#include "protocol/framing.h"
#include "protocol/hello.h"
#include "protocol/locations.h"

namespace tandem {

// The descriptor on which a spawned daemon finds its lock.
inline constexpr int kInheritedLock = 3;

// A workspace, and where its daemon is to be found.
struct Address {
  static StatusOr<Address> Of(Root root);

  Root root;
  Locations locations;
};

class DaemonLink {
 public:
  // Fails with kUnavailable if no daemon is running.
  static StatusOr<DaemonLink> Connect(const Locations& locations, Hello hello);
  // Also replaces a daemon that retires.
  static StatusOr<DaemonLink> ConnectOrStart(const Address& address, const Hello& hello);

  const Welcome& welcome() const { return welcome_; }
  int descriptor() const { return socket_.get(); }

  // Neither blocks: what does not fit waits for Flush.
  void Send(std::string_view message);
  void Flush();
  size_t unsent_bytes() const { return unsent_.size() - sent_; }

  // Takes in what has arrived, without blocking. False once the daemon has gone.
  bool Read();
  std::optional<std::string> NextMessage();
  // Waits for a message; nothing if the daemon has gone or `timeout_ms`, unless negative, passes.
  std::optional<std::string> Await(int timeout_ms = -1);

 private:
  explicit DaemonLink(Descriptor socket) : socket_(std::move(socket)) {}

  Descriptor socket_;
  Welcome welcome_;
  Framer framer_{Framer::Style::kLines, SIZE_MAX};
  std::string unsent_;
  size_t sent_ = 0;
};

// The failure of a request whose daemon went before it answered.
Status DaemonLost(const Locations& locations);
// The same for an edit or a command, which is never sent again, since it may have had its effect.
Status WithOutcomeInDoubt(const Status& failure, api::Permission permission);

// Returns once it has exited, and tells whether one was running.
StatusOr<bool> StopDaemon(const Locations& locations);

// Readable once the process has exited; invalid if there is no such process.
Descriptor WatchProcess(int64_t pid);

}  // namespace tandem
