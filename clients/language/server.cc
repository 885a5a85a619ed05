#include "clients/language/server.h"

#include <sys/stat.h>

#include <filesystem>
#include <nlohmann/json.hpp>

#include "clients/language/handshake.h"
#include "protocol/base/glob_paths.h"
#include "protocol/base/log.h"
#include "protocol/base/strings.h"
#include "protocol/lsp.h"

namespace tandem::language {
namespace {

constexpr auto kPatrolInterval = std::chrono::seconds(1);
constexpr auto kRetryDelay = std::chrono::milliseconds(50);
constexpr size_t kMostQueries = 256;
constexpr size_t kMostAlsoOpened = 16;

}  // namespace

Server::Server(EventLoop& loop, Kind kind, const Site& site, Config config, Launch launch,
               Handlers handlers)
    : loop_(loop),
      root_(site.root),
      kind_(std::move(kind)),
      config_(std::move(config)),
      launch_(std::move(launch)),
      handlers_(std::move(handlers)),
      unwatched_(StampUnwatched()),
      blank_{.server = kind_.name, .note = launch_.caveat} {}

StatusOr<std::unique_ptr<Server>> Server::Start(EventLoop& loop, const Kind& kind, const Site& site,
                                                const Config& config, Handlers handlers) {
  ASSIGN_OR_RETURN(Launch launch, kind.Prepare(site));
  std::error_code ignored;
  std::filesystem::remove_all(JoinPath(site.cache, "tmp"), ignored);
  RETURN_IF_ERROR(CreatePrivateFolder(JoinPath(site.cache, "tmp")));
  for (const auto& [path, text] : launch.files) {
    RETURN_IF_ERROR(CreatePrivateFolder(std::string(ParentOf(path))));
    RETURN_IF_ERROR(WritePrivateFile(path, text));
  }
  std::unique_ptr<Server> server(
      new Server(loop, kind, site, config, std::move(launch), std::move(handlers)));
  Server* self = server.get();
  ASSIGN_OR_RETURN(self->connection_,
                   Connection::Open(loop, self->launch_.program,
                                    {std::bind_front(&Server::OnNotification, self),
                                     std::bind_front(&Server::OnRequest, self),
                                     std::bind_front(&Server::OnEnd, self)}));
  const Habit habit = self->launch_.habit;
  const auto is_own = std::bind_front(&Server::IsOwn, self);
  self->files_.emplace(site.root, *self->connection_, self->kind_, self->launch_);
  self->verdicts_.emplace(loop, *self->connection_, *self->files_, habit, kind.name);
  self->checker_.emplace(loop, *self->files_, *self->verdicts_, self->blank_, is_own);
  self->connection_->Request("initialize", InitializeParams(self->launch_),
                             std::bind_front(&Server::OnInitialized, self));
  self->Patrol();
  Log(LogLevel::kInfo, "started {} in {} as process {}", Join(self->launch_.program.command, " "),
      site.folder, self->pid());
  return server;
}

Server::~Server() {
  if (checker_) FailAll(epitaph_);
}

bool Server::IsOwn(const std::string& path) const {
  return kind_.Serves(path) && IsWithin(root_.Absolute(path), launch_.program.folder);
}

std::vector<FileStamp> Server::StampUnwatched() const {
  std::vector<FileStamp> stamps;
  for (const std::string& pattern : kind_.unwatched) {
    for (const std::string& path : GlobPaths(launch_.program.folder, pattern)) {
      if (struct stat info{}; stat(path.c_str(), &info) == 0) stamps.push_back(StampOf(info));
    }
  }
  return stamps;
}

bool Server::IsOutdated() const { return StampUnwatched() != unwatched_; }

void Server::OnInitialized(const Json& response) {
  if (const Status failure = FailureIn(response); !failure.ok())
    return connection_->End(fmt::format("did not start ({})", MessageOf(failure)));
  const Json& capabilities = MemberAtPath(response, "result.capabilities");
  if (!capabilities.is_object()) return connection_->End("sent nonsense (no capabilities)");
  if (Member(capabilities, "diagnosticProvider").is_object()) verdicts_->UsePull();
  connection_->Notify("initialized", Json::object());
  connection_->Notify("workspace/didChangeConfiguration",
                      {{"settings", Json::parse(launch_.settings)}});
  initialized_ = true;
  const std::string name = StringMember(MemberAtPath(response, "result.serverInfo"), "name");
  SetReady(launch_.habit != Habit::kRustAnalyzer || name != "rust-analyzer");
}

void Server::SetReady(bool ready) {
  if (std::exchange(ready_, ready) == ready) return;
  checker_->SetReady(ready);
  handlers_.on_ready();
  for (auto next = queries_.begin(); ready && next != queries_.end();) {
    if (const auto asking = next++; asking->id == 0) Send(asking);
  }
}

void Server::OnNotification(const std::string& method, const Json& params) {
  if (method == "experimental/serverStatus") {
    const std::string health = StringMember(params, "health");
    const std::string message = Abbreviate(CollapseSpace(StringMember(params, "message")), 300);
    if (health == "error")
      return connection_->End(fmt::format("cannot load the project ({})", message));
    blank_.note = health == "warning" ? message : launch_.caveat;
    return SetReady(initialized_ && Member(params, "quiescent") == true);
  }
  const bool is_push = method == "textDocument/publishDiagnostics";
  if (!is_push && method != "textDocument/clangd.fileStatus") return;
  const std::optional<std::string> file = lsp::PathOfUri(StringMember(params, "uri"));
  if (!file || !IsWithin(*file, root_.path())) return;
  const std::string path = std::filesystem::path(*file).lexically_relative(root_.path());
  is_push ? verdicts_->OnPush(path, params)
          : verdicts_->OnFileStatus(path, Member(params, "state") == "idle");
}

std::optional<Json> Server::OnRequest(const std::string& method, const Json& params) {
  if (method == "workspace/configuration") return Configuration(launch_, params);
  if (method == "workspace/workspaceFolders") return WorkspaceFolders(launch_);
  if (method == "workspace/applyEdit") return Json{{"applied", false}};
  if (method == "client/registerCapability") {
    for (const Json& registration : Member(params, "registrations")) {
      if (Member(registration, "method") == "textDocument/diagnostic") verdicts_->UsePull();
    }
  }
  const bool needs_no_answer = method.starts_with("client/") || method.ends_with("/refresh") ||
                               method == "window/workDoneProgress/create" ||
                               method == "window/showMessageRequest";
  return needs_no_answer ? std::optional(Json()) : std::nullopt;
}

void Server::Note(const DiskChange& change) {
  if (kind_.Reads(change.path)) files_->Note(change);
}

void Server::Add(Checker::Job job) {
  checker_->Add(std::move(job));
  last_used_ = Clock::now();
  Patrol();
}

void Server::Ask(const std::shared_ptr<Query>& query) {
  const bool was_idle = is_idle();
  last_used_ = Clock::now();
  const auto asking = queries_.insert(queries_.end(), Asking{query});
  if (queries_.size() > kMostQueries)
    return Answer(asking, Error(ErrorCode::kUnavailable, "{} is too busy", kind_.name));
  if (ready_) Send(asking);
  if (was_idle) Patrol();
}

void Server::Send(AskingAt asking) {
  Query& query = *asking->query;
  std::vector<std::string> others = query.also_open;
  std::erase_if(others,
                [&](const std::string& path) { return !IsOwn(path) || path == query.path; });
  if (launch_.habit == Habit::kClangd && !asking->prepared && !query.also_open.empty()) {
    // What it has diagnosed, it has indexed.
    asking->prepared = true;
    asking->id = -1;
    const auto check = std::make_shared<Check>();
    check->view = query.view;
    others.push_back(query.path);
    const auto resume = [this, alive = std::weak_ptr(alive_), query = asking->query] {
      if (alive.expired()) return;
      const auto same = std::ranges::find(queries_, query, &Asking::query);
      if (same != queries_.end()) Send(same);
    };
    asking->preparation = AbandonedWith(check);
    return checker_->Add(
        {check,
         {others.begin(), others.end()},
         std::shared_ptr<void>(nullptr, [&loop = loop_, resume](void*) { loop.Post(resume); })});
  }
  others.resize(asking->prepared ? 0 : std::min(others.size(), kMostAlsoOpened));
  others.push_back(query.path);
  files_->Show(query.view, others);
  checker_->OnInterruption();
  const auto again = [this, asking](Clock::duration delay) {
    asking->id = -1;
    asking->retry = loop_.After(delay, [this, asking] { Send(asking); });
  };
  if (Clock::now() < files_->settled_at()) return again(files_->settled_at() - Clock::now());
  (*query.params)["textDocument"] = {{"uri", files_->UriOf(query.path)}};
  asking->sent_at = Clock::now();
  asking->id =
      connection_->Request(query.method, *query.params, [this, asking, again](Json& response) {
        const Status failure = FailureIn(response);
        if (failure.ok())
          return Answer(asking, std::make_shared<const Json>(std::move(response["result"])));
        CodeOf(failure) == ErrorCode::kConflict ? again(kRetryDelay) : Answer(asking, failure);
      });
}

void Server::Answer(AskingAt asking, StatusOr<std::shared_ptr<const Json>> result) {
  const std::shared_ptr<Query> query = asking->query;
  if (asking->id > 0) connection_->Cancel(asking->id);
  queries_.erase(asking);
  query->result = std::move(result);
  query->Complete();
}

void Server::FailAll(const std::string& why) {
  ready_ = false;
  checker_->Fail(why);
  while (!queries_.empty()) Answer(queries_.begin(), MakeError(ErrorCode::kUnavailable, why));
}

void Server::Patrol() {
  const Clock::time_point now = Clock::now();
  Clock::time_point oldest = initialized_ ? checker_->waiting_since().value_or(now) : started_;
  for (auto next = queries_.begin(); next != queries_.end();) {
    const auto asking = next++;
    if (asking->id > 0) oldest = std::min(oldest, asking->sent_at);
    if (asking->query->abandoned) Answer(asking, Error(ErrorCode::kCancelled, "nobody waits"));
  }
  checker_->DropAbandoned();
  if (now - oldest >= std::chrono::seconds(config_.timeout_seconds))
    return connection_->End(fmt::format("gave no answer for {} s", config_.timeout_seconds));
  const bool is_busy = !is_idle() || !initialized_;
  if (is_busy) last_used_ = now;
  const Clock::duration left = last_used_ + std::chrono::seconds(config_.idle_seconds) - now;
  if (left <= Clock::duration()) return Stop();
  patrol_ = loop_.After(is_busy ? kPatrolInterval : left, [this] { Patrol(); });
}

void Server::Stop() {
  if (is_ending()) return;
  stopping_ = true;
  connection_->End("was stopped");
}

void Server::OnEnd(const std::string& why) {
  const std::string failure = fmt::format("{} {}", kind_.name, why);
  Log(stopping_ ? LogLevel::kInfo : LogLevel::kWarning, "{}", failure);
  patrol_ = nullptr;
  epitaph_ = failure;
  last_turn_ = loop_.After({}, [on_end = handlers_.on_end, stopped = stopping_, failure] {
    on_end(stopped ? std::nullopt : std::optional(failure));
  });
}

}  // namespace tandem::language
