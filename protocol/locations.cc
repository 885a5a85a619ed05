#include "protocol/locations.h"

#include <fcntl.h>
#include <pwd.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <cstdlib>

#include "protocol/base/environment.h"
#include "protocol/base/hash.h"
#include "protocol/base/ownership.h"
#include "protocol/base/path.h"

namespace tandem {
namespace {}  // namespace

StatusOr<UserLocations> UserLocations::FromEnvironment() {
  std::string home = Variable("HOME");
  if (const passwd* account = home.empty() ? getpwuid(getuid()) : nullptr) home = account->pw_dir;
  const std::string own = Variable("TANDEM_HOME");
  // A relative one would mean another place to each client.
  if (!(own.empty() ? home : own).starts_with('/')) {
    return Error(ErrorCode::kConfigInvalid, "{} must be an absolute path",
                 own.empty() ? "HOME" : "TANDEM_HOME");
  }
  if (!own.empty()) {
    return UserLocations{home, JoinPath(own, "config.toml"), JoinPath(own, "cache"),
                         JoinPath(own, "state")};
  }
  return UserLocations{home, JoinPath(home, ".config/tandem/config.toml"),
                       JoinPath(home, ".cache/tandem"), JoinPath(home, ".local/state/tandem")};
}

std::string Locations::KeyOf(std::string_view root) {
  return fmt::format("{:016x}", StableHash(root));
}

Locations::Locations(UserLocations user_locations, const std::string& key)
    : user(std::move(user_locations)),
      index(JoinPath(user.caches, key)),
      state(JoinPath(user.states, key)),
      journal(JoinPath(state, "journal")),
      log(JoinPath(state, "log")),
      lock(JoinPath(state, "lock")),
      socket(JoinPath(state, "socket")),
      seats(JoinPath(state, "seats")),
      questions(JoinPath(state, "questions")),
      scratch(JoinPath(state, "scratch")),
      shells(JoinPath(state, "shells")) {}

Status Locations::PrepareState() const {
  RETURN_IF_ERROR(CheckNotPlanted(user.states));
  // Either may be a volume of root's, and there need be no cache. What goes in them is private too.
  for (const std::string& folder : {user.states, user.caches})
    CreatePrivateFolder(folder).IgnoreError();
  return CreatePrivateFolder(state);
}

int Locations::WithSocketAddress(const std::function<int(const sockaddr_un&)>& use) const {
  sockaddr_un address{.sun_family = AF_UNIX};
  Descriptor folder;
  std::string path = socket;
  if (path.size() >= sizeof address.sun_path) {
    folder = Descriptor(open(state.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
    if (!folder.valid()) return -1;
    path = fmt::format("/proc/self/fd/{}/{}", folder.get(), NameOfFile(socket));
  }
  path.copy(address.sun_path, sizeof address.sun_path - 1);
  return use(address);
}

bool IsPeerThisUser(int socket) {
  ucred peer{};
  socklen_t size = sizeof peer;
  return getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && peer.uid == geteuid();
}

int PeerProcess(int socket) {
  ucred peer{};
  socklen_t size = sizeof peer;
  return getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 ? peer.pid : 0;
}

StatusOr<Descriptor> TryLock(const std::string& path) {
  Descriptor file(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
  if (!file.valid()) return ErrnoError(errno, "open", path);
  if (flock(file.get(), LOCK_EX | LOCK_NB) == 0) return file;
  if (errno == EWOULDBLOCK) return Descriptor();
  return ErrnoError(errno, "lock", path);
}

}  // namespace tandem
