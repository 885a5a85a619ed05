// One language server, from its start to its end. Lives on the language servers' thread.
#pragma once

#include <list>
#include <optional>

#include "clients/language/checker.h"

namespace tandem::language {

class Server {
 public:
  struct Handlers {
    std::function<void()> on_ready;
    // Called on a later turn once its processes are gone; with why, unless it was asked to stop.
    std::function<void(const std::optional<std::string>& failure)> on_end;
  };

  static StatusOr<std::unique_ptr<Server>> Start(EventLoop& loop, const Kind& kind,
                                                 const Site& site, const Config& config,
                                                 Handlers handlers);
  // Fails the work that is left.
  ~Server();

  pid_t pid() const { return connection_->pid(); }
  bool is_ready() const { return ready_; }
  bool is_ending() const { return !connection_->is_open(); }
  bool is_idle() const { return checker_->is_idle() && queries_.empty(); }
  Clock::time_point last_used() const { return last_used_; }
  // Whether something that it read at its start, and that nothing watches, has changed.
  bool IsOutdated() const;

  void Note(const DiskChange& change);
  void Add(Checker::Job job);
  void Ask(const std::shared_ptr<Query>& query);
  void Stop();

 private:
  struct Asking {
    std::shared_ptr<Query> query;
    // 0 while the server is not ready, and -1 while something else is waited for.
    int64_t id = 0;
    Clock::time_point sent_at;
    EventLoop::Timer retry;
    bool prepared = false;
    std::shared_ptr<Check> preparation;
  };
  using AskingAt = std::list<Asking>::iterator;

  Server(EventLoop& loop, Kind kind, const Site& site, Config config, Launch launch,
         Handlers handlers);
  bool IsOwn(const std::string& path) const;
  std::vector<FileStamp> StampUnwatched() const;
  void OnInitialized(const Json& response);
  void SetReady(bool ready);
  void OnNotification(const std::string& method, const Json& params);
  std::optional<Json> OnRequest(const std::string& method, const Json& params);
  void OnEnd(const std::string& why);
  void Send(AskingAt asking);
  void Answer(AskingAt asking, StatusOr<std::shared_ptr<const Json>> result);
  void FailAll(const std::string& why);
  // Runs once a second while there is work, and then once more when it has been idle too long.
  void Patrol();

  EventLoop& loop_;
  const Root& root_;
  const Kind kind_;
  const Config config_;
  const Launch launch_;
  const Handlers handlers_;
  const std::vector<FileStamp> unwatched_;
  Verdict blank_;

  std::unique_ptr<Connection> connection_;
  std::optional<OpenFiles> files_;
  std::optional<Verdicts> verdicts_;
  std::optional<Checker> checker_;
  std::list<Asking> queries_;
  bool initialized_ = false;
  bool ready_ = false;
  bool stopping_ = false;
  // Why the work that is left at its end fails.
  std::string epitaph_ = kind_.name + " was stopped";
  const Clock::time_point started_ = Clock::now();
  Clock::time_point last_used_ = started_;
  EventLoop::Timer patrol_;
  EventLoop::Timer last_turn_;
  // Dropped first, so that what outlives this can tell.
  const std::shared_ptr<void> alive_ = std::make_shared<bool>();
};

}  // namespace tandem::language
