// What the rest of the daemon asks of language servers, and how it hears back. Any thread may use
// these.
#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "protocol/base/completion.h"
#include "protocol/base/diagnostic.h"
#include "protocol/json.h"
#include "shell/child.h"

namespace tandem::language {

using Text = std::shared_ptr<const std::string>;

// The workspace as one request sees it: the disk, and over that these texts, by workspace path.
struct View {
  std::map<std::string, Text> overlay;
  // For a server that has to be started.
  std::shared_ptr<const Environment> environment;
};

struct DiskChange {
  // Numbered as in LSP.
  enum class Kind { kCreated = 1, kChanged, kDeleted };

  std::string path;
  Kind kind;
};

struct Verdict {
  // A server declines a file that is no part of its project.
  enum class State { kPending, kFinal, kFailed, kDeclined };

  State state = State::kPending;
  std::string server;
  // Why it failed, or what limits the server's answers.
  std::string note;
  // The StableHash of the text that was judged.
  uint64_t text_hash = 0;
  std::vector<Diagnostic> diagnostics;
};

// A request for diagnostics. It is complete when none is pending.
class Check : public Completion {
 public:
  // A verdict on `path` is to come, or has.
  void Record(const std::string& path, Verdict verdict) {
    const std::lock_guard lock(mutex_);
    if (verdict.state != Verdict::State::kPending) ++judged_;
    verdicts_[path] = std::move(verdict);
  }
  std::map<std::string, Verdict> verdicts() const {
    const std::lock_guard lock(mutex_);
    return verdicts_;
  }
  // A copy of the verdicts so far, to which no more come.
  std::shared_ptr<Check> Frozen() const {
    auto copy = std::make_shared<Check>();
    copy->verdicts_ = verdicts();
    copy->Complete();
    return copy;
  }
  size_t judged() const { return judged_; }

  View view;
  std::vector<std::string> paths;
  // Also what running servers know of under this folder: the verdicts that still hold, and new ones
  // where the last had findings.
  std::optional<std::string> known_under;
  // An earlier verdict is not used again, even if nothing is known to have changed.
  Clock::time_point not_before;
  // If the last such check was abandoned, what that got done counts for this one.
  bool resumes = false;

 private:
  mutable std::mutex mutex_;
  std::map<std::string, Verdict> verdicts_;
  std::atomic<size_t> judged_ = 0;
};

// Any other request about a file.
struct Query : Completion {
  View view;
  std::string path;
  std::string method;
  // `textDocument` is added.
  std::shared_ptr<Json> params;
  // Whether to start a server, and to wait for one that is starting.
  bool start = false;
  // Other files that the server should know before it answers.
  std::vector<std::string> also_open;

  // Set once it is done. The failure is kRejected if the server refused the request,
  // kUnsupportedFormat if there is no server for it, and otherwise kUnavailable.
  StatusOr<std::shared_ptr<const Json>> result;
};

}  // namespace tandem::language
