#include "clients/language/language_servers.h"

#include <filesystem>

#include "protocol/base/hash.h"

namespace tandem::language {
namespace {

// More start only while all of these are at work.
constexpr size_t kMostRunning = 8;
// The first failure is retried at once; later ones after 1, 4 and 16 s, and then this.
constexpr auto kLongestBackOff = std::chrono::seconds(60);

Clock::duration BackOff(int failures) {
  if (failures <= 1) return {};
  return std::min<Clock::duration>(std::chrono::seconds(1 << std::min(2 * (failures - 2), 8)),
                                   kLongestBackOff);
}

}  // namespace

const Kind* LanguageServers::Roster::KindOf(std::string_view path) const {
  const auto kind = std::ranges::find_if(kinds, [&](const Kind& one) { return one.Serves(path); });
  return kind == kinds.end() ? nullptr : &*kind;
}

LanguageServers::LanguageServers(const Root& root, std::string cache,
                                 std::function<std::shared_ptr<const Config>()> current_config)
    : root_(root), cache_(std::move(cache)), current_config_(std::move(current_config)) {}

LanguageServers::~LanguageServers() {
  thread_.loop().Post([this] {
    // All are asked before any is waited for.
    for (auto& [key, slot] : slots_) Retire(slot);
    retired_.clear();
  });
  thread_.Join();
}

std::shared_ptr<const LanguageServers::Roster> LanguageServers::roster() {
  std::shared_ptr<const Config> config = current_config_();
  const std::lock_guard lock(mutex_);
  if (config != config_ && (roster_ == nullptr || roster_->config != *config)) {
    roster_ = std::make_shared<const Roster>(Roster{*config, KindsIn(*config)});
    // A server that is no longer allowed must not run on until it is next asked.
    thread_.loop().Post([this] { Adopt(roster()); });
  }
  config_ = std::move(config);
  return roster_;
}

Site LanguageServers::SiteOf(const Key& key, const Environment& environment, bool trusted) const {
  const std::string name = fmt::format("{:016x}", StableHash(key.first + '\n' + key.second));
  return {root_, key.second, JoinPath(cache_, name), environment, trusted};
}

StatusOr<Launch> LanguageServers::Prepare(const Kind& kind, const Environment& environment) {
  return kind.Prepare(SiteOf({kind.name, root_.path()}, environment, roster()->config.trusted));
}

Status LanguageServers::CheckAvailable(const Kind& kind, const std::string& path,
                                       const Environment& environment) {
  if (IsRunning(kind)) return OkStatus();
  const Key key{kind.name, kind.ProjectOf(root_, path)};
  return kind.Prepare(SiteOf(key, environment, roster()->config.trusted)).status();
}

bool LanguageServers::IsRunning(const Kind& kind) const {
  const std::lock_guard lock(mutex_);
  return std::ranges::any_of(statuses_, [&](const ServerStatus& status) {
    return status.name == kind.name && status.state == "running";
  });
}

std::vector<ServerStatus> LanguageServers::Describe() const {
  const std::lock_guard lock(mutex_);
  return statuses_;
}

void LanguageServers::PublishStatus() {
  std::vector<ServerStatus> statuses;
  for (const auto& [key, slot] : slots_) {
    const Server* server = slot.server.get();
    statuses.push_back(
        {.name = key.first,
         .folder = std::filesystem::path(key.second).lexically_relative(root_.path()),
         .state = server != nullptr      ? server->is_ready() ? "running" : "starting"
                  : slot.failure.empty() ? "stopped"
                                         : "failed",
         .failure = server == nullptr ? slot.failure : "",
         .pid = server == nullptr ? 0 : server->pid()});
  }
  const std::lock_guard lock(mutex_);
  statuses_ = std::move(statuses);
}

void LanguageServers::Retire(Slot& slot) {
  if (slot.server == nullptr) return;
  slot.server->Stop();
  retired_.push_back(std::move(slot.server));
}

void LanguageServers::Adopt(const std::shared_ptr<const Roster>& roster) {
  if (std::exchange(adopted_, roster) == roster) return;
  for (auto& [key, slot] : slots_) Retire(slot);
  slots_.clear();
  PublishStatus();
}

void LanguageServers::MakeRoom() {
  size_t running = 0;
  Slot* oldest = nullptr;
  for (auto& [key, slot] : slots_) {
    if (slot.server == nullptr) continue;
    ++running;
    if (slot.server->is_idle() &&
        (oldest == nullptr || slot.server->last_used() < oldest->server->last_used()))
      oldest = &slot;
  }
  if (running >= kMostRunning && oldest != nullptr) Retire(*oldest);
}

StatusOr<Server*> LanguageServers::ServerFor(const Kind& kind, const Key& key, const View& view) {
  Slot& slot = slots_[key];
  if (slot.server != nullptr && slot.server->is_ending()) Retire(slot);
  if (slot.server != nullptr) return slot.server.get();
  if (const Clock::duration left = slot.retry_at - Clock::now(); left > Clock::duration()) {
    return Error(ErrorCode::kUnavailable, "{}; it is tried again in {} s", slot.failure,
                 std::chrono::ceil<std::chrono::seconds>(left).count());
  }
  MakeRoom();
  const auto self = std::make_shared<const Server*>();
  StatusOr<std::unique_ptr<Server>> server =
      Server::Start(thread_.loop(), kind, SiteOf(key, *view.environment, adopted_->config.trusted),
                    adopted_->config,
                    {[this] { PublishStatus(); },
                     [this, key, self](const std::optional<std::string>& failure) {
                       OnEnd(key, *self, failure);
                     }});
  slot.failure = server.ok() ? "" : MessageOf(server.status());
  slot.started = Clock::now();
  if (server.ok()) *self = (slot.server = *std::move(server)).get();
  PublishStatus();
  if (slot.server == nullptr) return MakeError(ErrorCode::kUnavailable, slot.failure);
  return slot.server.get();
}

void LanguageServers::OnEnd(const Key& key, const Server* server,
                            const std::optional<std::string>& failure) {
  // Destroyed last, so that whoever it fails sees the new state.
  std::unique_ptr<Server> ended;
  const auto found = slots_.find(key);
  if (found == slots_.end() || found->second.server.get() != server) {
    retired_.remove_if([&](const auto& retired) { return retired.get() == server; });
    return;
  }
  Slot& slot = found->second;
  ended = std::move(slot.server);
  if (!failure || Clock::now() - slot.started > 5 * kLongestBackOff) slot.failures = 0;
  slot.failure = failure.value_or("");
  if (failure) slot.retry_at = Clock::now() + BackOff(++slot.failures);
  PublishStatus();
}

void LanguageServers::Submit(const std::shared_ptr<Check>& check) {
  const std::shared_ptr<const Roster> kinds = roster();
  std::map<Key, Checker::Job> jobs;
  std::map<Key, std::string> project_of_folder;
  for (const std::string& path : check->paths) {
    const Kind* kind = kinds->KindOf(path);
    if (kind == nullptr) continue;
    std::string& project = project_of_folder[{kind->name, std::string(ParentOf(path))}];
    if (project.empty()) project = kind->ProjectOf(root_, path);
    jobs[{kind->name, project}].paths.push_back(path);
    check->Record(path, {.server = kind->name});
  }
  thread_.loop().Post([this, check, jobs = std::move(jobs)]() mutable {
    Adopt(roster());
    const std::shared_ptr<void> unfinished(nullptr, [check](void*) { check->Complete(); });
    for (auto& [key, slot] : slots_) {
      if (slot.server != nullptr && check->known_under) jobs[key];
    }
    for (auto& [key, job] : jobs) {
      const auto kind = std::ranges::find(adopted_->kinds, key.first, &Kind::name);
      if (kind == adopted_->kinds.end()) continue;
      if (Slot& slot = slots_[key]; slot.server != nullptr && slot.server->IsOutdated())
        Retire(slot);
      const StatusOr<Server*> server = ServerFor(*kind, key, check->view);
      job.check = check;
      job.unfinished = unfinished;
      for (size_t i = 0; i < job.paths.size() && !server.ok(); ++i) {
        check->Record(job.paths[i], {.state = Verdict::State::kFailed,
                                     .server = key.first,
                                     .note = std::string(MessageOf(server.status()))});
      }
      if (server.ok()) (*server)->Add(std::exchange(job, {}));
    }
    jobs.clear();
  });
}

void LanguageServers::Submit(const std::shared_ptr<Query>& query) {
  thread_.loop().Post([this, query] {
    Adopt(roster());
    const auto find_server = [&]() -> StatusOr<Server*> {
      Status none = Error(ErrorCode::kUnsupportedFormat, "no language server is running for it");
      const Kind* kind = adopted_->KindOf(query->path);
      if (kind == nullptr) return none;
      const Key key{kind->name, kind->ProjectOf(root_, query->path)};
      if (query->start) return ServerFor(*kind, key, query->view);
      const auto slot = slots_.find(key);
      Server* server = slot == slots_.end() ? nullptr : slot->second.server.get();
      if (server == nullptr || !server->is_ready()) return none;
      return server;
    };
    const StatusOr<Server*> server = find_server();
    if (server.ok()) return (*server)->Ask(query);
    query->result = server.status();
    query->Complete();
  });
}

void LanguageServers::OnDiskChanges(std::vector<DiskChange> changes) {
  thread_.loop().Post([this, changes = std::move(changes)] {
    for (auto& [key, slot] : slots_) {
      for (size_t i = 0; i < changes.size() && slot.server != nullptr; ++i)
        slot.server->Note(changes[i]);
    }
  });
}

}  // namespace tandem::language
