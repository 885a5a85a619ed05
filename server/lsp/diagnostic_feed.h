// Keeps an editor's diagnostics current, by push or by asking it to pull, never both.
//
// Syntax is checked first, since that is quick. Where a language server has the last word, its
// verdict is what is published, and the syntax errors go ahead of it only if the editor shows no
// error yet: anything else would make the list flicker with each keystroke.
#pragma once

#include <map>
#include <memory>
#include <optional>

#include "server/lsp/exchange.h"
#include "server/lsp/progress.h"
#include "server/session.h"

namespace tandem {

class DiagnosticFeed : public std::enable_shared_from_this<DiagnosticFeed> {
 public:
  DiagnosticFeed(const Services& services, const Caller& caller, const Documents& documents,
                 const EditorTraits& traits, std::function<void(std::string)> send,
                 ProgressReporter::Ask ask);
  DiagnosticFeed(const DiagnosticFeed&) = delete;
  DiagnosticFeed& operator=(const DiagnosticFeed&) = delete;
  ~DiagnosticFeed();

  // Call after the buffer has been opened or changed, and before it is closed.
  void OnOpen(const std::string& path);
  void OnChange(const std::string& path);
  void OnClose(const std::string& path);
  // Call when a file may have changed. Other editors' buffers do not concern this one.
  void OnDiskChange();

 private:
  struct Watched {
    // The check that is due, or else the one under way.
    EventLoop::Timer due;
    Cancellation cancellation;
    bool busy = false;
    // Another file has changed since its last check began.
    bool stale = false;
    std::vector<Diagnostic> published;
    std::optional<int64_t> published_version;
  };

  void Supersede(Watched& watched);
  void MarkStale(const std::string& but);
  void RecheckNext();
  void Check(const std::string& path, bool syntax_only);
  void OnChecked(const std::string& path, bool syntax_only,
                 const StatusOr<api::Answer<api::Diagnostics::Result>>& answer);
  void Publish(const std::string& path, std::vector<Diagnostic> diagnostics);

  const Services services_;
  const Caller caller_;
  const Documents& documents_;
  const bool pushes_;
  const bool refreshes_;
  const std::function<void(std::string)> send_;
  const ProgressReporter::Ask ask_;

  std::map<std::string, Watched> watched_;
  // Set while changes are given time to end, from `first_change_`.
  EventLoop::Timer settling_;
  Clock::time_point first_change_;
};

namespace lsp {

Status PullDiagnostics(const Exchange& exchange);

}  // namespace lsp
}  // namespace tandem
