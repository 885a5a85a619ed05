// The language servers that the daemon runs for all its clients: one of each kind for each project
// that needs it, started on first need, stopped when idle and restarted with back-off.
//
// They have a thread of their own, so a server that floods, hangs or dies holds up nobody else. Any
// thread may call these.
#pragma once

#include <functional>
#include <list>
#include <mutex>
#include <span>

#include "clients/language/server.h"

namespace tandem::language {

struct ServerStatus {
  std::string name;
  // A workspace path.
  std::string folder;
  // "starting", "running", "stopped" or "failed".
  std::string state;
  std::string failure;
  pid_t pid = 0;
};

class LanguageServers {
 public:
  // The kinds that the settings allow at one moment.
  struct Roster {
    // Null if none serves it.
    const Kind* KindOf(std::string_view path) const;

    Config config;
    std::vector<Kind> kinds;
  };

  // `current_config` is called before each request, on any thread. It returns the same object for
  // as long as nothing has changed.
  LanguageServers(const Root& root, std::string cache,
                  std::function<std::shared_ptr<const Config>()> current_config);
  // Ends them, and waits until they have ended.
  ~LanguageServers();

  std::shared_ptr<const Roster> roster();
  // Whether one of that kind is running for the file, or could be started; and if not, why.
  Status CheckAvailable(const Kind& kind, const std::string& path, const Environment& environment);
  // How it would be started for the root.
  StatusOr<Launch> Prepare(const Kind& kind, const Environment& environment);
  // Whether one of that kind is ready to answer.
  bool IsRunning(const Kind& kind) const;
  // Those that have been needed.
  std::vector<ServerStatus> Describe() const;

  void Submit(const std::shared_ptr<Check>& check);
  void Submit(const std::shared_ptr<Query>& query);
  void OnDiskChanges(std::vector<DiskChange> changes);

 private:
  struct Slot {
    std::unique_ptr<Server> server;
    Clock::time_point started;
    std::string failure;
    int failures = 0;
    Clock::time_point retry_at;
  };
  // The kind's name and the project's absolute folder.
  using Key = std::pair<std::string, std::string>;

  Site SiteOf(const Key& key, const Environment& environment, bool trusted) const;
  // These are for the servers' thread.
  void Adopt(const std::shared_ptr<const Roster>& roster);
  StatusOr<Server*> ServerFor(const Kind& kind, const Key& key, const View& view);
  void OnEnd(const Key& key, const Server* server, const std::optional<std::string>& failure);
  void Retire(Slot& slot);
  void MakeRoom();
  void PublishStatus();

  const Root& root_;
  const std::string cache_;
  const std::function<std::shared_ptr<const Config>()> current_config_;

  mutable std::mutex mutex_;
  std::shared_ptr<const Config> config_;
  std::shared_ptr<const Roster> roster_;
  std::vector<ServerStatus> statuses_;

  LoopThread thread_{"language"};
  std::shared_ptr<const Roster> adopted_;
  std::map<Key, Slot> slots_;
  // They have been asked to stop.
  std::list<std::unique_ptr<Server>> retired_;
};

}  // namespace tandem::language
