#include "server/context.h"

#include <algorithm>

#include "index/query/census.h"
#include "index/query/listing.h"
#include "protocol/base/strings.h"

namespace tandem {
namespace {

// Well inside the minute after which agents give up on a call.
constexpr auto kDeadline = std::chrono::seconds(20);
constexpr auto kPatience = std::chrono::milliseconds(1000);

}  // namespace

Context::Context(EventLoop& loop, Workspace& workspace, const api::Spec& spec,
                 const Request& request, const Editors& editors, const Past& past)
    : loop_(loop),
      workspace_(workspace),
      spec_(spec),
      request_(request),
      editors_(editors),
      past_(past),
      stop_(request.caller.kind == Caller::Kind::kCommandLine
                ? request.cancellation
                : request.cancellation.Within(kDeadline)) {}

std::optional<int64_t> Context::budget() const {
  if (request_.options.budget) return request_.options.budget;
  const bool bounded_for_caller =
      caller().kind == Caller::Kind::kAgent ||
      (caller().kind == Caller::Kind::kCommandLine && spec_.budget_bounds_command_line);
  const bool bounded_in_format =
      request_.options.format == api::Format::kText || spec_.budget_bounds_json;
  if (spec_.budget > 0 && bounded_for_caller && bounded_in_format) return spec_.budget;
  return std::nullopt;
}

const Snapshot& Context::snapshot() {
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

StatusOr<std::string> Context::ResolvePath(std::string_view written) {
  ASSIGN_OR_RETURN(std::string path, workspace_.root().Resolve(written));
  if (!path.empty()) RETURN_IF_ERROR(snapshot().CheckAllowed(path));
  return path;
}

StatusOr<std::string> Context::ResolveExistingPath(std::string_view written) {
  ASSIGN_OR_RETURN(std::string path, ResolvePath(written));
  if (KindOfPath(snapshot(), path) != PathKind::kMissing) return path;
  const std::vector<std::string> near = NearPaths(snapshot(), path);
  return Error(
      ErrorCode::kPathNotFound, "{} does not exist{}",
      path.empty() ? workspace_.root().path() : EscapeControls(path),
      near.empty() ? "" : fmt::format("; did you mean {}?", EscapeControls(Join(near, " or "))));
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
  Warn("incomplete: " + std::move(why));
}

Status Context::AskFirst(Question question) {
  question_ = std::move(question);
  return Error(ErrorCode::kRejected, "this has not been approved");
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
          snapshot_->progress().percent));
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
