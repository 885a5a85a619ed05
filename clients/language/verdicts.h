// Gets from a server its last word on one version of one file, in whichever way that server gives
// it. Silence is never taken for an answer. Lives on the language servers' thread.
#pragma once

#include <functional>
#include <map>
#include <set>

#include "clients/language/open_files.h"

namespace tandem::language {

class Verdicts {
 public:
  // The failure is kConflict if the server asks to be asked again, kTimeout if it stays silent.
  using Done = std::function<void(StatusOr<std::vector<Diagnostic>>)>;

  Verdicts(EventLoop& loop, Connection& connection, OpenFiles& files, Habit habit,
           std::string source)
      : loop_(loop),
        connection_(connection),
        files_(files),
        habit_(habit),
        source_(std::move(source)) {}

  // Call when it turns out that the server answers `textDocument/diagnostic`.
  void UsePull();
  void OnPush(const std::string& path, const Json& params);
  // clangd's account of what it is doing with a file.
  void OnFileStatus(const std::string& path, bool idle);

  // For an open file, one request at a time. `done` is called on a later turn.
  void Ask(const std::string& path, Clock::time_point not_before, Done done);
  // Fails the request for a push, if there is one, with kConflict.
  void GiveUp(const std::string& path);

  // The files whose last push had findings, open or not.
  const std::set<std::string>& troubled() const { return troubled_; }

 private:
  struct Push {
    int64_t version = 0;
    std::vector<Diagnostic> diagnostics;
  };
  struct Awaited {
    int64_t version = 0;
    Done done;
    EventLoop::Timer timer;
  };

  void Pull(const std::string& path, const Done& done);
  void AskTsserver(const std::string& path, const Done& done);
  void ConsiderPush(const std::string& path);
  std::vector<Diagnostic> Parse(const Json& list, const std::string& text) const;

  EventLoop& loop_;
  Connection& connection_;
  OpenFiles& files_;
  const Habit habit_;
  // For the diagnostics that name none.
  const std::string source_;
  bool pulls_ = false;
  std::map<std::string, Push> pushes_;
  std::map<std::string, Awaited> awaited_;
  std::set<std::string> busy_;
  std::set<std::string> troubled_;
};

// The failure in a response, if any: kConflict if the request is worth repeating.
Status FailureIn(const Json& response);

}  // namespace tandem::language
