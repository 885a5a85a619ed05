#include <algorithm>

#include "index/lookup/listing.h"
#include "index/query/census.h"
#include "index/query/changes.h"
#include "index/syntax/data.h"
#include "protocol/base/strings.h"
#include "server/operations/checkup.h"
#include "server/operations/handlers.h"

namespace tandem {
namespace {

using api::Diagnostics;
using enum Diagnostics::Coverage;

// Without `all`, an agent gets the syntax that can be checked in this time.
constexpr auto kPatience = std::chrono::seconds(3);
constexpr auto kWait = std::chrono::seconds(10);
// Inside the minute after which agents give up on a call.
constexpr auto kWaitForAll = std::chrono::seconds(40);
// Servers end by themselves if they hang, unless they keep saying that they are loading.
constexpr auto kWaitOnCommandLine = std::chrono::hours(2);
// Of those that are merely known. Nothing tells of a change to an ignored file.
constexpr auto kOldestVerdict = std::chrono::minutes(5);

// Code, then the other files that can have errors.
std::vector<std::string> FilesToCheck(Context& context, Coverage& coverage,
                                      const std::string& scope) {
  std::vector<std::string> paths = SourcesIn(context.snapshot(), scope);
  const auto is_handed = [&](const std::string& path) {
    return std::ranges::any_of(context.editors().attached, [&](const auto& entry) {
      return entry.second.handed.contains(path);
    });
  };
  for (SnapshotFile& file : context.snapshot().Files(scope)) {
    if (IsCode(file.language) || file.skip != Skip::kNone || file.path == scope) continue;
    const bool is_data = IsData(file.path) && LanguageOfPath(file.path) != Language::kMarkdown;
    if (is_data || is_handed(file.path) || coverage.ServerOf(file.path) != nullptr)
      paths.push_back(std::move(file.path));
  }
  return paths;
}

// Those that are open, differ from git's HEAD, or were written or put at risk lately.
std::set<std::string> FilesInHand(Context& context) {
  const std::vector<std::string> written = context.workspace().FilesInHand();
  std::set<std::string> paths(written.begin(), written.end());
  for (const JudgedBuffer& open : context.snapshot().buffers())
    paths.insert(open.buffer->document()->path());
  const StatusOr<Changes> changes =
      FindChanges(context.snapshot(), context.stop().Within(kPatience));
  for (size_t i = 0; changes.ok() && i < changes->files.size(); ++i)
    paths.insert(changes->files[i].path);
  return paths;
}

struct Asked {
  std::shared_ptr<language::Check> check;
  Clock::time_point deadline;
};

Asked AskServers(Context& context, const Diagnostics::Params& params, const std::string& scope,
                 std::vector<std::string> served, bool is_file) {
  const auto check = std::make_shared<language::Check>();
  if (scope.empty() && !params.all) {
    const std::set<std::string> in_hand = FilesInHand(context);
    std::erase_if(served, [&](const std::string& path) { return !in_hand.contains(path); });
    check->known_under = scope;
  }
  const Caller::Kind caller = context.caller().kind;
  const bool is_command = caller == Caller::Kind::kCommandLine;
  language::LanguageServers& servers = context.workspace().language_servers();
  const bool takes_known = caller == Caller::Kind::kEditor || check->known_under;
  check->view = ViewOf(context);
  check->paths = std::move(served);
  check->not_before = Clock::now() - (takes_known ? kOldestVerdict : Clock::duration());
  check->resumes = !is_file && !takes_known;
  servers.Submit(check);
  const Clock::duration wait =
      params.wait_ms ? std::min<Clock::duration>(
                           std::chrono::milliseconds(std::min<int64_t>(*params.wait_ms, INT32_MAX)),
                           kWaitOnCommandLine)
      : is_command ? kWaitOnCommandLine
      : params.all ? kWaitForAll
                   : Clock::duration(kWait);
  return {AbandonedWith(check), Clock::now() + wait};
}

StatusOr<std::map<std::string, language::Verdict>> VerdictsOn(Context& context,
                                                              const Diagnostics::Params& params,
                                                              const std::string& scope,
                                                              std::vector<std::string> served,
                                                              bool is_file) {
  if (served.empty() || params.syntax_only) return std::map<std::string, language::Verdict>();
  auto& asked = context.Kept<Asked>(fmt::format("diagnostics {} {}", params.all, scope));
  if (asked.check == nullptr)
    asked = AskServers(context, params, scope, std::move(served), is_file);
  const auto progress = [check = asked.check] {
    const size_t total = std::max({check->paths.size(), check->judged(), size_t{1}});
    return Progress{static_cast<int>(check->judged() * 100 / total), 100,
                    fmt::format("Checked {} of {}", check->judged(), Count(total, "file"))};
  };
  RETURN_IF_ERROR(context.WaitFor({asked.check, asked.deadline, progress}));
  return asked.check->verdicts();
}

}  // namespace

StatusOr<Diagnostics::Result> Handle(Context& context, const Diagnostics::Params& params) {
  ASSIGN_OR_RETURN(const std::set<Severity> severities, params.ParseSeverities());
  ASSIGN_OR_RETURN(const std::string scope, context.ResolveExistingPath(params.path));
  const Snapshot& snapshot = context.snapshot();
  const bool is_file = KindOfPath(snapshot, scope) == PathKind::kFile;
  if (is_file) RETURN_IF_ERROR(snapshot.Load(scope).status());
  Coverage coverage(context);
  std::vector<std::string> paths = FilesToCheck(context, coverage, scope);
  // Unsaved text is the likeliest to be broken, so it must not be what time runs out on.
  std::stable_partition(paths.begin(), paths.end(),
                        [&](auto& path) { return snapshot.BufferAt(path) != nullptr; });
  std::vector<std::string> served;
  std::ranges::copy_if(paths, std::back_inserter(served),
                       [&](const std::string& path) { return coverage.ServerOf(path) != nullptr; });
  ASSIGN_OR_RETURN(const auto verdicts,
                   VerdictsOn(context, params, scope, std::move(served), is_file));

  const bool patient = params.all || is_file || context.caller().kind == Caller::Kind::kCommandLine;
  const Cancellation stop = patient ? context.cancellation() : context.stop().Within(kPatience);
  std::vector<Checkup> checkups(paths.size());
  snapshot.InParallel(paths.size(), [&](size_t i) {
    const auto verdict = verdicts.find(paths[i]);
    checkups[i] =
        CheckFile(snapshot, paths[i], verdict == verdicts.end() ? nullptr : &verdict->second, stop);
  });

  Diagnostics::Result result;
  result.fail_on = params.fail_on;
  size_t passed_over = 0;
  for (Checkup& checkup : checkups) {
    AddHandedIn(context, checkup);
    Diagnostics::Checked& checked = checkup.checked;
    for (Diagnostic& diagnostic : checkup.diagnostics)
      result.Add(checked.file, std::move(diagnostic), severities);
    const auto verdict = verdicts.find(checked.file);
    checked.served = coverage.ServerOf(checked.file) != nullptr;
    passed_over += checked.served && verdict == verdicts.end();
    if (verdict != verdicts.end()) {
      WarnOf(context, verdict->second);
      result.unfinished =
          result.unfinished || verdict->second.state == language::Verdict::State::kFailed;
    }
    if (checked.coverage == kPending) {
      context.MarkIncomplete("some files are pending; ask again, or raise waitMs");
      result.unfinished = true;
    }
    context.Shows(checked.file);
    result.checked.push_back(std::move(checked));
  }
  for (const SnapshotFile& file :
       is_file ? std::vector<SnapshotFile>() : snapshot.SkippedSources(scope)) {
    if (file.skip == Skip::kTimedOut) continue;
    result.checked.push_back(
        {file.path, kUnchecked, "", DescribeSkip(file.skip, snapshot.limits())});
  }
  if (passed_over > 0 && !params.syntax_only) {
    context.Warn(fmt::format("{} went to no language server; pass all, or a path",
                             Count(passed_over, "unchanged file")));
  }
  coverage.WarnOfMissingServers();
  result.unfinished = result.unfinished || coverage.is_withheld();
  if (result.checked.empty()) context.FoundNothingIn(scope);
  // So that a budget cuts the least severe.
  std::ranges::stable_sort(result.items, {},
                           [](const auto& item) { return item.diagnostic.severity; });
  return result;
}

}  // namespace tandem
