#include "shell/registry.h"

#include "protocol/base/strings.h"

namespace tandem::shell {
namespace {

constexpr size_t kMostRemains = 16;

std::string Quoted(std::string_view command) {
  return command.empty() ? "what a person typed"
                         : fmt::format("`{}`", EscapeControls(Abbreviate(command, 100)));
}

Status Busy(const Summary& shell) {
  return Error(
      ErrorCode::kShellBusy,
      "{} is still running {}; wait or type with shell_input (the key C-c interrupts), or leave "
      "out shellId for another shell",
      shell.id, Quoted(shell.command));
}

std::string Describe(const std::vector<Summary>& shells) {
  std::vector<std::string> parts;
  parts.reserve(shells.size());
  for (const Summary& shell : shells)
    parts.push_back(
        fmt::format("{} ({})", shell.id, shell.busy ? "running " + Quoted(shell.command) : "idle"));
  return Join(parts, ", ");
}

bool TryClaim(Shell& shell, const std::string& command, std::vector<std::string>& notes) {
  const Summary before = shell.summary();
  if (!shell.Claim(command)) return false;
  if (before.unreported) {
    notes.push_back(fmt::format("before this, {} exited with {}; its output is in {}",
                                Quoted(before.command), before.exit_code.value_or(0),
                                before.log_file));
  }
  return true;
}

}  // namespace

Registry::~Registry() {
  // All are asked before any is waited for.
  for (auto& [id, entry] : entries_)
    entry.shell->Post(
        [](Session& session) { session.Close("was closed with the daemon", nullptr); });
}

void Registry::Sweep() {
  const std::lock_guard changing(changing_);
  for (auto next = entries_.begin(); next != entries_.end();) {
    const auto entry = next++;
    const std::shared_ptr<Shell> shell = entry->second.shell;
    if (!shell->summary().end) continue;
    // It says that it has ended just before it is through with that.
    const auto turn = std::make_shared<Turn>();
    Summary summary;
    shell->Post([&, turn](Session& session) {
      summary = shell->summary();
      session.Continue(turn);
    });
    turn->Block();
    const std::lock_guard lock(mutex_);
    remains_.push_back({summary, *turn->report, entry->second.owner});
    if (remains_.size() > kMostRemains) remains_.pop_front();
    entries_.erase(entry);
  }
}

std::vector<std::shared_ptr<Shell>> Registry::OwnShells(const Wanted& wanted) const {
  // The oldest comes first, so that calls side by side do not carry the caller off to another.
  const std::vector<Summary> open = List();
  std::vector<std::shared_ptr<Shell>> own;
  const std::lock_guard lock(mutex_);
  for (const bool named : {false, true}) {
    // One that was named is kept for its purpose, as long as there is room for another.
    if (named && open.size() < wanted.limit) break;
    for (const Summary& summary : open) {
      const auto entry = entries_.find(summary.id);
      if (entry != entries_.end() && entry->second.owner == wanted.owner &&
          entry->second.named == named)
        own.push_back(entry->second.shell);
    }
  }
  return own;
}

std::string Registry::FolderFor(const Wanted& wanted) const {
  if (wanted.id.empty()) {
    for (const std::shared_ptr<Shell>& shell : OwnShells(wanted)) {
      if (const Summary summary = shell->summary(); !summary.busy) return summary.folder;
    }
  }
  for (const Summary& summary : List()) {
    if (summary.id == wanted.id) return summary.folder;
  }
  return "";
}

std::shared_ptr<Shell> Registry::ClaimOwn(const Wanted& wanted, std::vector<std::string>& notes) {
  std::string passed_over;
  for (const std::shared_ptr<Shell>& shell : OwnShells(wanted)) {
    if (TryClaim(*shell, wanted.command, notes)) return shell;
    if (passed_over.empty()) passed_over = shell->summary().id;
  }
  if (!passed_over.empty())
    notes.push_back(fmt::format(
        "{} is busy, so this is a new shell, without its folder and variables", passed_over));
  return nullptr;
}

bool Registry::MakeRoom(size_t limit) {
  std::vector<Summary> open = List();
  if (open.size() < limit) return true;
  // Each client that ever ran a command has left one of these.
  std::ranges::sort(open, {}, &Summary::used);
  return open.size() == limit && std::ranges::any_of(open, [&](const Summary& summary) {
           const Entry& entry = entries_.at(summary.id);
           return !entry.named && !summary.busy && !summary.unreported &&
                  entry.shell->CloseIfUnused("was closed to make room");
         });
}

StatusOr<Registry::Claimed> Registry::Claim(const Wanted& wanted) {
  Sweep();
  const std::lock_guard changing(changing_);
  Claimed claimed;
  if (const auto found = entries_.find(wanted.id); found != entries_.end()) {
    claimed.shell = found->second.shell;
    if (TryClaim(*claimed.shell, wanted.command, claimed.notes)) return claimed;
    const Summary shell = claimed.shell->summary();
    return !shell.end
               ? Busy(shell)
               : Error(ErrorCode::kShellBusy, "{} has just {}; try again", shell.id, *shell.end);
  }
  if (wanted.id.empty() && (claimed.shell = ClaimOwn(wanted, claimed.notes))) return claimed;
  if (!(wanted.id.empty() ? MakeRoom(wanted.limit) : List().size() < wanted.limit)) {
    return Error(ErrorCode::kLimitExceeded,
                 "the limit of {} (the setting shell.max) is reached; use or close one of {}",
                 Count(wanted.limit, "shell"), Describe(List()));
  }

  ASSIGN_OR_RETURN(ShellOptions options, wanted.options());
  const std::string mark = std::exchange(options.id, wanted.id);
  while (options.id.empty() || entries_.contains(options.id))
    options.id = fmt::format("shell-{}{}", ++last_number_, mark);
  ASSIGN_OR_RETURN(claimed.shell, Shell::Open(options));
  claimed.shell->Claim(wanted.command);
  const std::lock_guard lock(mutex_);
  entries_[options.id] = {claimed.shell, wanted.owner, !wanted.id.empty()};
  for (Remains& old : remains_) {
    const bool is_its_own =
        wanted.id.empty() && old.owner == wanted.owner && old.summary.unreported;
    if (old.summary.id != options.id && !is_its_own) continue;
    claimed.notes.push_back(
        fmt::format("this is a new shell, since {} {}", old.summary.id, *old.summary.end));
    old.summary.unreported = false;
  }
  std::erase_if(remains_, [&](const Remains& old) { return old.summary.id == options.id; });
  return claimed;
}

Status Registry::CheckIdle(const std::string& id) {
  const std::lock_guard lock(mutex_);
  const auto found = entries_.find(id);
  const Summary shell = found == entries_.end() ? Summary() : found->second.shell->summary();
  return shell.busy ? Busy(shell) : OkStatus();
}

StatusOr<std::shared_ptr<Shell>> Registry::Find(const std::string& id) {
  const std::vector<Summary> open = List();
  const std::lock_guard lock(mutex_);
  if (const auto found = entries_.find(id); found != entries_.end()) return found->second.shell;
  const auto old =
      std::ranges::find(remains_, id, [](const Remains& one) { return one.summary.id; });
  return Error(ErrorCode::kShellNotFound, "{}; {}",
               old != remains_.end() ? fmt::format("the shell {} {}", id, *old->summary.end)
                                     : "there is no shell " + EscapeControls(Abbreviate(id, 100)),
               open.empty() ? "none is open" : "open: " + Describe(open));
}

std::optional<Registry::Remains> Registry::FindRemains(const std::string& id) {
  Sweep();
  const std::lock_guard lock(mutex_);
  const auto old =
      std::ranges::find(remains_, id, [](const Remains& one) { return one.summary.id; });
  if (old == remains_.end()) return std::nullopt;
  Remains copy = *old;
  old->summary.unreported = false;
  old->report.output = {};
  return copy;
}

std::shared_ptr<Shell> Registry::Remove(const std::string& id) {
  const std::scoped_lock locks(changing_, mutex_);
  std::erase_if(remains_, [&](const Remains& old) { return old.summary.id == id; });
  const auto entry = entries_.extract(id);
  return entry ? entry.mapped().shell : nullptr;
}

std::vector<Summary> Registry::List() const {
  std::vector<Summary> shells;
  const std::lock_guard lock(mutex_);
  for (const auto& [id, entry] : entries_) {
    if (Summary shell = entry.shell->summary(); !shell.end) shells.push_back(std::move(shell));
  }
  std::ranges::sort(shells, {}, &Summary::created);
  return shells;
}

}  // namespace tandem::shell
