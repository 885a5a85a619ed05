#include "server/lsp/diagnostic_feed.h"

#include <nlohmann/json.hpp>

#include "protocol/base/hash.h"
#include "protocol/jsonrpc.h"
#include "protocol/lsp.h"

namespace tandem {
namespace {

constexpr auto kTypingPause = std::chrono::milliseconds(50);
// Other documents wait for a longer pause, but not for ever.
constexpr auto kSettlingPause = std::chrono::milliseconds(400);
constexpr auto kLongestSettling = std::chrono::seconds(3);
constexpr int64_t kServerPatienceMs = 60'000;
// With many documents open, checking them all at once would hold up the editor's requests.
constexpr int kMostChecksAtOnce = 4;

std::vector<Diagnostic> DiagnosticsIn(const api::Diagnostics::Result& result) {
  std::vector<Diagnostic> diagnostics;
  diagnostics.reserve(result.items.size());
  for (const api::Diagnostics::Finding& finding : result.items)
    diagnostics.push_back(finding.diagnostic);
  return diagnostics;
}

bool HasError(const std::vector<Diagnostic>& diagnostics) {
  return std::ranges::count(diagnostics, Severity::kError, &Diagnostic::severity) > 0;
}

Json ListOf(const std::vector<Diagnostic>& diagnostics, ColumnUnit unit) {
  Json list = Json::array();
  for (const Diagnostic& diagnostic : diagnostics) list.push_back(lsp::ToJson(diagnostic, unit));
  return list;
}

api::Diagnostics::Params ParamsFor(const std::string& path, bool syntax_only) {
  api::Diagnostics::Params params{.path = path};
  params.syntax_only = syntax_only;
  params.wait_ms = kServerPatienceMs;
  return params;
}

}  // namespace

DiagnosticFeed::DiagnosticFeed(const Services& services, const Caller& caller,
                               const Documents& documents, const EditorTraits& traits,
                               std::function<void(std::string)> send, ProgressReporter::Ask ask)
    : services_(services),
      caller_(caller),
      documents_(documents),
      pushes_(!traits.is_companion && !traits.pulls_diagnostics),
      refreshes_(!traits.is_companion && traits.pulls_diagnostics && traits.refreshes_diagnostics),
      send_(std::move(send)),
      ask_(std::move(ask)) {}

DiagnosticFeed::~DiagnosticFeed() {
  for (const auto& [path, watched] : watched_) watched.cancellation.Cancel();
}

void DiagnosticFeed::OnOpen(const std::string& path) {
  Watched& watched = watched_[path];
  Supersede(watched);
  watched.published_version.reset();
  Check(path, /*syntax_only=*/true);
  MarkStale(path);
}

void DiagnosticFeed::OnChange(const std::string& path) {
  const auto open = watched_.find(path);
  if (open == watched_.end()) return;
  Supersede(open->second);
  open->second.due =
      services_.loop.After(kTypingPause, [this, path] { Check(path, /*syntax_only=*/true); });
  MarkStale(path);
}

void DiagnosticFeed::OnClose(const std::string& path) {
  const auto open = watched_.find(path);
  if (open == watched_.end()) return;
  Supersede(open->second);
  open->second.published_version.reset();
  if (pushes_) Publish(path, {});
  watched_.erase(open);
  MarkStale(path);
}

void DiagnosticFeed::OnDiskChange() { MarkStale(""); }

void DiagnosticFeed::Supersede(Watched& watched) {
  std::exchange(watched.cancellation, {}).Cancel();
  if (std::exchange(watched.busy, true)) services_.dispatcher.OnCancellation();
  watched.due = nullptr;
}

void DiagnosticFeed::MarkStale(const std::string& but) {
  if ((!pushes_ && !refreshes_) || watched_.size() == watched_.count(but)) return;
  for (auto& [path, watched] : watched_) watched.stale |= path != but;
  if (settling_ == nullptr) first_change_ = Clock::now();
  if (Clock::now() - first_change_ > kLongestSettling) return;
  settling_ = services_.loop.After(kSettlingPause, [this] {
    const EventLoop::Timer running = std::move(settling_);
    if (pushes_) return RecheckNext();
    ask_("workspace/diagnostic/refresh", nullptr, [](const Json& /*response*/) {});
  });
}

void DiagnosticFeed::RecheckNext() {
  auto busy = std::ranges::count_if(watched_, [](auto& each) { return each.second.busy; });
  for (auto& [path, watched] : watched_) {
    if (settling_ != nullptr || busy >= kMostChecksAtOnce) return;
    if (!watched.stale || watched.busy) continue;
    ++busy;
    Check(path, /*syntax_only=*/false);
  }
}

// Its snapshot is also what first compares a new buffer with the disk, so it is never put off long.
void DiagnosticFeed::Check(const std::string& path, bool syntax_only) {
  Watched& watched = watched_.at(path);
  watched.stale = false;
  watched.busy = pushes_ && documents_.BufferAt(path) != nullptr;
  Request request{.caller = caller_, .cancellation = watched.cancellation};
  if (!pushes_) {
    return services_.dispatcher.Call<api::CompareBuffers>({.caller = caller_}, {},
                                                          [](const auto& /*answer*/) {});
  }
  // Its buffer was dropped.
  if (!watched.busy) return Publish(path, {});
  services_.dispatcher.Call<api::Diagnostics>(
      std::move(request), ParamsFor(path, syntax_only),
      [alive = weak_from_this(), path, syntax_only,
       superseded = watched.cancellation](const auto& answer) {
        const std::shared_ptr<DiagnosticFeed> feed = alive.lock();
        if (feed != nullptr && !superseded.cancelled()) feed->OnChecked(path, syntax_only, answer);
      });
}

void DiagnosticFeed::OnChecked(const std::string& path, bool syntax_only,
                               const StatusOr<api::Answer<api::Diagnostics::Result>>& answer) {
  Watched& watched = watched_.at(path);
  watched.busy = false;
  if (answer.ok()) {
    std::vector<Diagnostic> diagnostics = DiagnosticsIn(answer->result);
    const bool is_last = !syntax_only || std::ranges::none_of(answer->result.checked,
                                                              &api::Diagnostics::Checked::served);
    if (is_last || (HasError(diagnostics) && !HasError(watched.published)))
      Publish(path, std::move(diagnostics));
    if (!is_last) return Check(path, /*syntax_only=*/false);
  } else if (!watched.published.empty()) {
    // They were about an older text.
    Publish(path, {});
  }
  RecheckNext();
}

void DiagnosticFeed::Publish(const std::string& path, std::vector<Diagnostic> diagnostics) {
  Watched& watched = watched_.at(path);
  const BufferPtr buffer = documents_.BufferAt(path);
  const std::optional<int64_t> version = buffer ? std::optional(buffer->version()) : std::nullopt;
  if (diagnostics == watched.published && version == watched.published_version) return;
  Json params = {{"uri", documents_.UriOf(path)},
                 {"diagnostics", ListOf(diagnostics, documents_.unit())}};
  if (version) params["version"] = *version;
  watched.published = std::move(diagnostics);
  watched.published_version = version;
  send_(rpc::Notification("textDocument/publishDiagnostics", params));
}

Status lsp::PullDiagnostics(const Exchange& exchange) {
  const auto report = [previous = StringMember(exchange.params, "previousResultId")](
                          const api::Diagnostics::Result& result, const Peer& peer) -> Json {
    Json items = ListOf(DiagnosticsIn(result), peer.documents.unit());
    const std::string id = fmt::format("{:x}", StableHash(DumpJson(items)));
    if (id == previous) return {{"kind", "unchanged"}, {"resultId", id}};
    return {{"kind", "full"}, {"resultId", id}, {"items", std::move(items)}};
  };
  // A report may not be null, so that of a file that cannot be checked is empty.
  Exchange lenient = exchange;
  lenient.respond = [respond = exchange.respond, report](const Status& outcome, const auto& notes,
                                                         const auto& translate) {
    if (!IsEmptyAnswer(outcome)) return respond(outcome, notes, translate);
    respond(OkStatus(), {}, [&](const Peer& peer) { return report({}, peer); });
  };
  const StatusOr<std::string> path = exchange.Path();
  if (path.ok()) return lenient.Ask<api::Diagnostics>(ParamsFor(*path, false), report);
  lenient.respond(path.status(), {}, nullptr);
  return OkStatus();
}

}  // namespace tandem
