#include "server/context.h"

#include <algorithm>

#include "index/files/path_patterns.h"
#include "index/files/spelling.h"
#include "index/lookup/listing.h"
#include "index/query/census.h"
#include "protocol/base/strings.h"
#include "server/missing_path.h"
#include "server/root_check.h"

namespace tandem {
namespace {

constexpr auto kPatience = std::chrono::milliseconds(1000);
constexpr size_t kMostPatternBytes = 16 << 10;

}  // namespace

std::optional<int64_t> BudgetOf(const Caller& caller, const api::Spec& spec,
                                const api::CallOptions& options) {
  if (options.budget) return options.budget;
  const bool bounded_for_caller =
      caller.kind == Caller::Kind::kAgent ||
      (caller.kind == Caller::Kind::kCommandLine && spec.budget_bounds_command_line);
  const bool bounded_in_format = options.format == api::Format::kText || spec.budget_bounds_json;
  if (spec.budget > 0 && bounded_for_caller && bounded_in_format) return spec.budget;
  return std::nullopt;
}

Context::Context(EventLoop& loop, Workspace& workspace, const api::Spec& spec,
                 const Request& request, const Editors& editors, Past& past)
    : loop_(loop),
      workspace_(workspace),
      spec_(spec),
      request_(request),
      editors_(editors),
      past_(past),
      options_(request.options),
      stop_(request.caller.kind == Caller::Kind::kCommandLine
                ? request.cancellation
                : request.cancellation.Within(kDeadline)),
      notes_(past.notes) {}

Context::Context(Context& whole, const api::Spec& spec, const api::CallOptions& options)
    : loop_(whole.loop_),
      workspace_(whole.workspace_),
      spec_(spec),
      request_(whole.request_),
      editors_(whole.editors_),
      past_(whole.past_),
      options_(options),
      stop_(whole.stop_),
      whole_(&whole),
      notes_(whole.past_.notes) {}

const Snapshot& Context::snapshot() {
  if (narrowed_ != nullptr) return *narrowed_;
  if (whole_ != nullptr) return whole_->snapshot();
  if (snapshot_ == nullptr) {
    Viewpoint viewpoint;
    if (caller().kind == Caller::Kind::kEditor) viewpoint.editor = caller().id;
    for (const auto& [id, editor] : editors_.attached) {
      for (const auto& [path, buffer] : editor.buffers) viewpoint.buffers.push_back({id, buffer});
    }
    snapshot_ = workspace_.model().TakeSnapshot(viewpoint);
  }
  return *snapshot_;
}

Search& Context::search() {
  if (!search_) {
    search_.emplace(snapshot(), stop_,
                    has_waited() ? std::nullopt : std::optional<Clock::duration>(kPatience));
  }
  return *search_;
}

Status Context::Ignore(std::span<const std::string> patterns) {
  if (patterns.empty()) return OkStatus();
  if (Join(patterns, ",").size() > kMostPatternBytes) {
    return Error(ErrorCode::kLimitExceeded, "ignore may have {} KiB; put more in .tandemignore",
                 kMostPatternBytes >> 10);
  }
  narrowed_ = snapshot().Without(
      [ignored = PathPatterns(patterns)](std::string_view path) { return ignored.Match(path); });
  return OkStatus();
}

StatusOr<std::string> Context::ResolvePath(std::string_view written) {
  const Root& root = workspace_.root();
  ASSIGN_OR_RETURN(std::string path, root.Resolve(written));
  // An editor has a file's name from the disk, but anyone else types it.
  if (const std::string absolute = root.Absolute(path); caller().kind != Caller::Kind::kEditor) {
    if (const std::string stored = AsSpelledOnDisk(absolute); stored != absolute) {
      ASSIGN_OR_RETURN(path, root.Resolve(stored));
    }
  }
  if (!path.empty()) RETURN_IF_ERROR(snapshot().CheckAllowed(path));
  return path;
}

StatusOr<std::string> Context::ResolveExistingPath(std::string_view written) {
  ASSIGN_OR_RETURN(std::string path, ResolvePath(written));
  if (KindOfPath(snapshot(), path) != PathKind::kMissing) return path;
  RETURN_IF_ERROR(CheckRootExists(workspace_.root()));
  return Error(ErrorCode::kPathNotFound, "{} does not exist{}",
               path.empty() ? workspace_.root().path() : EscapeControls(path),
               AdviceOnMissingPath(*this, path));
}

void Context::Warn(std::string warning) {
  if (std::count(notes_.warnings.begin(), notes_.warnings.end(), warning) == 0) {
    notes_.warnings.push_back(std::move(warning));
  }
}

void Context::Shows(const std::string& path) {
  const JudgedBuffer* shown = snapshot().BufferAt(path);
  if (shown == nullptr || !shown->conflict) return;
  Warn(fmt::format(
      "conflict: {} has changed on disk under unsaved text in {}; this is the unsaved text",
      EscapeControls(path), EscapeControls(editors_.attached.at(shown->editor).name)));
}

void Context::Searched(std::string_view scope) {
  const std::vector<SnapshotFile> skipped = snapshot().SkippedSources(scope);
  // A file that is named is reported by the search itself.
  if (!skipped.empty() && skipped.front().path != scope) {
    Warn(fmt::format("skipped {}, {}{}", EscapeControls(skipped.front().path),
                     DescribeSkip(skipped.front().skip, snapshot().limits()),
                     skipped.size() == 1
                         ? ""
                         : fmt::format(", and {} (see workspace)",
                                       Count(skipped.size() - 1, "more source file"))));
  }
  if (const Status failure = workspace_.settings_failure(); !failure.ok()) {
    Warn("the earlier settings still hold: " + EscapeControls(MessageOf(failure)));
  }
  const std::vector<std::string> problems = snapshot().tracker_state().problems;
  if (!problems.empty()) {
    Warn(EscapeControls(problems.front()) + (problems.size() > 1 ? " (doctor lists more)" : ""));
  }
}

void Context::FoundNothingIn(const std::string& scope) {
  if (scope.empty() || !snapshot().Files(scope).empty() ||
      ListIgnoredFolder(snapshot(), scope).empty())
    return;
  Warn(fmt::format(
      "{} is ignored, so it was not searched; files lists it, and a file in it can be named",
      EscapeControls(scope)));
}

void Context::MarkIncomplete(std::string why) {
  notes_.complete = false;
  Warn(why.insert(0, api::kIncomplete));
}

Status Context::AskFirst(Question question) {
  question_ = std::move(question);
  return Error(ErrorCode::kRejected, "this has not been approved");
}

Status Context::MoveToNetworkThread() {
  if (past_.moved_to_network) return OkStatus();
  wants_network_ = true;
  return Error(ErrorCode::kUnavailable, "this thread may not wait for the network");
}

Status Context::WaitFor(Wait wait) {
  const bool is_over =
      wait.completion != nullptr &&
      (past_.waits_are_over || wait.completion->done() || Clock::now() >= wait.deadline);
  if (is_over) return OkStatus();
  wait_ = std::move(wait);
  return Error(ErrorCode::kUnavailable, "this is still waiting");
}

std::optional<Wait> Context::TakeWait() {
  if (wait_ && past_.acted) past_.notes = notes_;
  return std::move(wait_);
}

StatusOr<api::Reply> Context::RunPart(const api::Spec& spec, const api::CallOptions& options,
                                      const std::function<StatusOr<api::Reply>(Context&)>& run) {
  Context part(*this, spec, options);
  StatusOr<api::Reply> reply = run(part);
  wants_index_ = wants_index_ || (reply.ok() && part.wants_index());
  wants_network_ = wants_network_ || part.wants_network_;
  if (part.question_) question_ = std::move(part.question_);
  if (part.wait_) wait_ = std::move(part.wait_);
  // What a part had to say when it acted, it must still say when it is run again.
  if (part.wait_ && past_.acted) notes_ = part.notes_;
  return reply;
}

api::Notes Context::Conclude() {
  if (editors_.some_missing) {
    MarkIncomplete(
        "an editor has not reconnected since a restart, so its unsaved text is not seen");
  }
  if (search_) {
    for (const std::string& failure : search_->failures())
      Warn("skipped: " + EscapeControls(failure));
    if (search_->lacks_outlines()) {
      MarkIncomplete(fmt::format(
          "the index is still building ({}%); a search by exact name is complete already",
          snapshot().progress().percent));
    }
    if (search_->ran_out_of_time()) {
      MarkIncomplete("time ran out before every file was searched; pass a path, or ask again");
    }
  }
  return std::move(notes_);
}

bool Context::wants_index() const {
  const bool owed_a_complete_answer = caller().kind == Caller::Kind::kCommandLine && !has_waited();
  return wants_index_ || (owed_a_complete_answer && search_ && search_->lacks_outlines());
}

}  // namespace tandem
