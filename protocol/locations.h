// Where tandem keeps its files. MCP clients scrub the environment, so these follow from HOME, or
// TANDEM_HOME, and the root alone, and never from XDG_* or TMPDIR.
#pragma once

#include <functional>
#include <string>

#include "protocol/base/file.h"
#include "protocol/base/status.h"

struct sockaddr_un;

namespace tandem {

struct UserLocations {
  static StatusOr<UserLocations> FromEnvironment();

  std::string home;
  std::string settings;
  // Each of these holds a folder for each workspace.
  std::string caches;
  std::string states;
};

struct Locations {
  // `key` is the name of the workspace's folders.
  Locations(UserLocations user, const std::string& key);
  static std::string KeyOf(std::string_view root);

  // Creates `state`, and makes sure that nobody else can enter it.
  Status PrepareState() const;

  // Calls `use` with the socket's address, however long its path is, and returns what it returns.
  int WithSocketAddress(const std::function<int(const sockaddr_un&)>& use) const;

  UserLocations user;
  std::string index;
  std::string state;
  // These lie in `state`.
  std::string journal;
  std::string log;
  std::string lock;
  std::string socket;
  std::string seats;
  std::string questions;
  // For the files through which commands reach shells.
  std::string scratch;
  std::string shells;
};

// Whether the other end of a Unix socket runs as the same user.
bool IsPeerThisUser(int socket);

// 0 if it cannot be told.
int PeerProcess(int socket);

// Takes an exclusive lock that lasts as long as the descriptor and its copies. The descriptor is
// invalid if someone else holds the lock.
StatusOr<Descriptor> TryLock(const std::string& path);

}  // namespace tandem
