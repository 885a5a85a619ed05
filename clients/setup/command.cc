#include "clients/setup/command.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "clients/cli/terminal.h"
#include "clients/setup/plan.h"
#include "editing/diff.h"
#include "protocol/base/strings.h"

namespace tandem::setup {
namespace {

constexpr std::string_view kShellNotice =
    "Agents get tandem's shell tools too. Those run any command with all your rights, outside the\n"
    "agent's own sandbox, and by default tandem asks only about destructive ones. To leave them\n"
    "out, run this with --no-shell.";
// A minified file is all one line.
constexpr size_t kLongestLineShown = 2000;

StatusOr<std::vector<const Client*>> Named(const std::vector<std::string>& names) {
  std::vector<const Client*> clients;
  std::vector<std::string_view> known;
  for (const Client& client : Clients()) {
    known.push_back(client.name);
    if (std::ranges::count(names, client.name) > 0) clients.push_back(&client);
  }
  for (const std::string& name : names) {
    if (std::ranges::count(known, name) > 0) continue;
    const std::optional<std::string_view> nearest = Nearest(name, known);
    return Error(ErrorCode::kInvalidInput, "{} is not a client; {}", name,
                 nearest ? fmt::format("did you mean {}?", *nearest) : "use " + ClientNames());
  }
  return clients;
}

struct Step {
  bool is_pending() const { return plan.ok() && !plan->changes.empty() && !is_written; }

  const Client* client;
  StatusOr<Plan> plan;
  bool is_written = false;
};

class Command {
 public:
  Command(Site site, const Options& options, bool json)
      : site_(std::move(site)),
        options_(options),
        request_{{options.revert, options.shell}, options.user},
        json_(json) {}

  int Run(std::vector<const Client*> clients) {
    const bool are_named = !clients.empty();
    for (const Client& client : Clients()) {
      // What was set up may have been uninstalled since.
      if (!are_named && (options_.revert ? client.name != kLauncher : IsInstalled(client, site_)))
        clients.push_back(&client);
    }
    if (options_.agents_md || (options_.revert && !are_named && !options_.user))
      clients.push_back(&AgentsMd());
    if (clients.empty()) {
      return Fail(Error(ErrorCode::kPathNotFound, "found no client installed; name one of {}",
                        ClientNames()),
                  json_);
    }
    for (const Client* client : clients) Show(AddStep(*client), are_named || !options_.revert);
    if (Any([](const Step& step) { return step.is_pending() && step.plan->grants_shell; }))
      Say(kShellNotice);
    const bool is_declined = !Settle(options_.revert ? "Revert these?" : "Write these changes?");
    if (!is_declined) OfferAgentsMd();
    if (json_) Print(DumpJson(Report()));
    return is_declined || Any([](const Step& step) { return !step.plan.ok(); }) ? kFailed : kDone;
  }

 private:
  bool Any(const std::function<bool(const Step&)>& holds) const {
    return std::ranges::any_of(steps_, holds);
  }

  void Say(std::string_view text) const {
    if (!json_) Print(text);
  }

  Step& AddStep(const Client& client) {
    return steps_.emplace_back(Step{&client, MakePlan(client, site_, request_)});
  }

  std::string Shown(const std::string& path) const {
    for (const auto& [folder, name] :
         {std::pair(site_.root.ok() ? site_.root->path() : "", ""), {site_.user.home, "~/"}}) {
      if (folder.size() > 1 && path.starts_with(folder + '/'))
        return name + path.substr(folder.size() + 1);
    }
    return path;
  }

  std::string DiffOf(const Plan& plan) const {
    std::vector<editing::FileChange> changes = plan.changes;
    for (editing::FileChange& change : changes) change.path = Shown(change.path);
    const std::string diff = editing::UnifiedDiff(changes).value_or("");
    std::vector<std::string> lines;
    for (const std::string_view line : Split(diff, '\n'))
      lines.push_back(Abbreviate(line, kLongestLineShown));
    return Join(lines, "\n");
  }

  void ShowFailure(const Step& step) const {
    if (!json_) Complain(fmt::format("{}: {}", step.client->name, MessageOf(step.plan.status())));
  }

  void Show(const Step& step, bool even_if_unchanged) const {
    if (!step.plan.ok()) return ShowFailure(step);
    if (json_ || (!step.is_pending() && !even_if_unchanged)) return;
    std::vector<std::string> paths;
    for (const std::string& path : step.plan->paths) paths.push_back(EscapeControls(Shown(path)));
    const char* state = options_.revert ? "not set up in " : "already set up in ";
    Print(fmt::format("{}: {}{}", step.client->name, step.is_pending() ? "" : state,
                      Join(paths, ", ")));
    for (const std::string& note : step.plan->notes) Print("  " + note);
    if (step.is_pending()) PrintWithDiff(DiffOf(*step.plan));
  }

  // Writes what is pending, if it may. False if that was wanted and not agreed to.
  bool Settle(std::string_view question) {
    const bool has_changes = Any(&Step::is_pending);
    if (options_.dry_run) {
      Say(has_changes ? "Nothing was written, as this is a dry run." : "Nothing would change.");
      return true;
    }
    if (has_changes && !options_.yes && (json_ || !Confirm(question))) {
      Say("Nothing was written. --yes writes without asking.");
      return false;
    }
    std::vector<std::string> done;
    for (Step& step : steps_) {
      if (!step.plan.ok() || step.is_written) continue;
      // Even with its configs as they should be, the record or the launcher's link may not be.
      const bool is_pending = step.is_pending();
      const editing::FileChange& record = step.plan->record;
      if (!is_pending && record.before == record.after && step.client->name != kLauncher) continue;
      if (const Status carried = Carry(*step.client, site_, request_); !carried.ok()) {
        step.plan = carried;
        ShowFailure(step);
      } else if (is_pending) {
        step.is_written = true;
        done.emplace_back(step.client->name);
      }
    }
    if (done.empty()) {
      Say("Nothing was changed.");
    } else if (options_.revert) {
      Say(fmt::format("Reverted {}.", Join(done, ", ")));
    } else {
      Say(fmt::format("Set up {}. Restart what is running; --revert takes this back.",
                      Join(done, ", ")));
    }
    return true;
  }

  void OfferAgentsMd() {
    const auto has_agent = [](const Step& step) {
      return step.is_written && step.client->serves_agent;
    };
    if (options_.agents_md || options_.user || json_ || !Any(has_agent)) return;
    Step step{&AgentsMd(), MakePlan(AgentsMd(), site_, request_)};
    if (!step.is_pending()) return;
    if (options_.revert) return Say("AGENTS.md keeps its block; --agents-md reverts that too.");
    if (options_.yes) return Say("--agents-md tells agents when to use tandem, in AGENTS.md.");
    Show(step, true);
    if (!Confirm("Also tell agents when to use tandem, in AGENTS.md?"))
      return Say("AGENTS.md was not changed.");
    if (const Status carried = Carry(AgentsMd(), site_, request_); !carried.ok()) {
      step.plan = carried;
      ShowFailure(steps_.emplace_back(std::move(step)));
    }
  }

  Json Report() const {
    Json clients = Json::array();
    for (const Step& step : steps_) {
      Json& client = clients.emplace_back(Json{{"name", step.client->name}, {"state", "failed"}});
      if (!step.plan.ok()) {
        client["error"] = MessageOf(step.plan.status());
        client["errorCode"] = NameOf(CodeOf(step.plan.status()));
        continue;
      }
      client["state"] = step.is_written ? "written" : step.is_pending() ? "pending" : "unchanged";
      client["files"] = step.plan->paths;
      client["diff"] = DiffOf(*step.plan);
      client["notes"] = step.plan->notes;
      if (step.plan->grants_shell) client["notes"].push_back(CollapseSpace(kShellNotice));
    }
    return {{"clients", std::move(clients)}};
  }

  const Site site_;
  const Options& options_;
  const Request request_;
  const bool json_;
  std::vector<Step> steps_;
};

}  // namespace

std::string ClientNames() {
  std::vector<std::string> names;
  for (const Client& client : Clients()) names.emplace_back(client.name);
  return Join(names, ", ");
}

int Run(StatusOr<Root> root, const Options& options, bool json) {
  StatusOr<std::vector<const Client*>> clients = Named(options.clients);
  if (!clients.ok()) return Fail(clients.status(), json, kWrongUsage);
  if (!root.ok() && !options.user && clients->empty())
    return Fail(WithContext(root.status(), "run this in a project, or with --user"), json);
  StatusOr<Site> site = Site::Find(std::move(root));
  if (!site.ok()) return Fail(site.status(), json);
  return Command(*std::move(site), options, json).Run(*std::move(clients));
}

}  // namespace tandem::setup
