#include "server/operations/edit_check.h"

#include <algorithm>

#include "index/diagnostics/diagnostic_diff.h"
#include "index/diagnostics/syntax_check.h"
#include "protocol/api/symbol_info.h"
#include "protocol/base/strings.h"
#include "server/operations/checkup.h"

namespace tandem {
namespace {

using enum api::Diagnostics::Coverage;
using language::Verdict;

constexpr size_t kMostDependents = 8;
// Dependents that only import an edited file are checked if there are fewer than this in all.
constexpr size_t kFewDependents = 4;
// These are checked by the next call of `diagnostics`.
constexpr size_t kMostKeptInHand = 40;
constexpr auto kTimeToFindDependents = std::chrono::milliseconds(250);
constexpr auto kTimeForSyntax = std::chrono::seconds(2);
// Servers are told of every change that the watcher sees, so only ignored files make these old.
constexpr auto kOldestVerdict = std::chrono::seconds(60);

struct EditCheck {
  // Until they are decoded, which need not hold up the next edit.
  std::vector<editing::FileChange> changes;
  std::vector<Rewrite> edited;
  bool asked_about_old_text = false;
  std::vector<std::string> dependents;
  size_t dependents_left = 0;
  std::shared_ptr<language::Check> before;
  std::shared_ptr<language::Check> after;
  bool left_edit_thread = false;
  Clock::time_point deadline;
};

EditCheck& CheckOf(Context& context) { return context.Kept<EditCheck>("edit check"); }

Clock::duration EditWaitOf(Context& context) {
  return std::chrono::milliseconds(context.workspace().current_settings()->edit_wait_ms);
}

// A move is one rewrite. Binary files are left out.
std::vector<Rewrite> RewritesOf(std::vector<editing::FileChange> changes) {
  const auto decode = [](const std::string& path, editing::Image& image) {
    return image ? Document::FromBytes(path, *std::move(image)).value_or(nullptr) : nullptr;
  };
  std::map<std::string, Rewrite> by_old_path;
  std::vector<Rewrite> rewrites;
  for (editing::FileChange& file : changes) {
    Rewrite rewrite{decode(file.path, file.before), decode(file.path, file.after)};
    const bool is_half = (!file.moved_from.empty() && !rewrite.before) || !rewrite.after;
    Rewrite& whole = !is_half ? rewrites.emplace_back()
                              : by_old_path[rewrite.after ? file.moved_from : file.path];
    if (rewrite.before) whole.before = rewrite.before;
    if (rewrite.after) whole.after = rewrite.after;
  }
  for (const auto& [path, rewrite] : by_old_path) {
    if (rewrite.before || rewrite.after) rewrites.push_back(rewrite);
  }
  return rewrites;
}

std::shared_ptr<language::Check> SubmitCheck(Context& context, const EditCheck& edit,
                                             DocumentPtr Rewrite::*side) {
  const auto check = std::make_shared<language::Check>();
  check->view = ViewOf(context);
  check->not_before = Clock::now() - kOldestVerdict;
  Coverage coverage(context);
  for (const Rewrite& file : edit.edited) {
    const DocumentPtr& document = file.*side;
    if (document == nullptr || coverage.ServerOf(document->path()) == nullptr) continue;
    check->view.overlay[document->path()] = TextOf(document);
    check->paths.push_back(document->path());
  }
  check->paths.insert(check->paths.end(), edit.dependents.begin(), edit.dependents.end());
  if (check->paths.empty()) return nullptr;
  context.workspace().language_servers().Submit(check);
  return AbandonedWith(check);
}

// Chooses the dependents, and asks about the files as they were.
void AskAboutOldText(Context& context, EditCheck& edit) {
  edit.asked_about_old_text = true;
  edit.edited = RewritesOf(std::move(edit.changes));
  Coverage coverage(context);
  std::set<const language::Kind*> kinds;
  std::vector<Rewrite> served;
  for (const Rewrite& file : edit.edited) {
    if (const language::Kind* kind = coverage.ReaderOf(file.path())) {
      if (std::ranges::count(kind->manifests, NameOfFile(file.path())) > 0) {
        context.Warn(fmt::format("{} bears on every file; diagnostics with all checks them",
                                 api::ShownPath(file.path())));
        continue;
      }
      kinds.insert(kind);
      served.push_back(file);
    }
  }
  if (served.empty()) return;
  Search search(context.snapshot(),
                Cancellation().Within(
                    std::max<Clock::duration>(kTimeToFindDependents, EditWaitOf(context) / 8)),
                kTimeToFindDependents);
  Dependents found = FindDependents(search, served, [&](const std::string& path) {
    return kinds.contains(coverage.ServerOf(path)) && context.snapshot().CheckAllowed(path).ok();
  });
  const size_t count =
      std::min(found.paths.size(), std::clamp(found.naming, kFewDependents, kMostDependents));
  edit.dependents_left = found.naming - std::min(found.naming, count);
  for (size_t i = 0; i < std::min(std::max(count, found.naming), kMostKeptInHand); ++i)
    context.workspace().NoteInHand(found.paths[i]);
  found.paths.resize(count);
  edit.dependents = std::move(found.paths);
  edit.before = SubmitCheck(context, edit, &Rewrite::before);
}

// Compares what is known of each file before and after, by a server if it has finished both.
class Comparison {
 public:
  Comparison(Context& context, const EditCheck& edit)
      : context_(context), syntax_stop_(Cancellation().Within(kTimeForSyntax)) {
    if (edit.before != nullptr) before_ = edit.before->verdicts();
    if (edit.after != nullptr) after_ = edit.after->verdicts();
  }

  void Add(const Rewrite& file, bool is_edited) {
    const Verdict* then = VerdictOn(before_, file.before);
    const Verdict* now = VerdictOn(after_, file.after);
    const auto is_settled = [](const DocumentPtr& document, const Verdict* verdict) {
      return document == nullptr || (verdict != nullptr && Holds(*verdict, *document));
    };
    if (is_settled(file.before, then) && is_settled(file.after, now)) {
      by_server_.push_back({file, ProblemsIn(then), ProblemsIn(now)});
      if (now != nullptr) report_.checked.push_back({file.path(), kFinal, now->server});
      return;
    }
    if (file.after == nullptr) return;
    const Verdict* lacking = is_settled(file.after, now) ? then : now;
    if (lacking != nullptr) WarnOf(context_, *lacking);
    report_.checked.push_back(WithoutServer(
        file.path(), lacking, is_edited ? AddSyntax(file) : "its language server failed"));
  }

  api::EditDiagnostics Conclude() && {
    CancelOut(by_server_);
    for (DiagnosedRewrite& file : by_server_) {
      report_.resolved += file.found_before.size();
      if (!file.found_after.empty()) WarnOf(context_, after_.at(file.path()));
      Report(file.path(), std::move(file.found_after));
    }
    std::ranges::stable_sort(report_.introduced, {},
                             [](const auto& item) { return item.diagnostic.severity; });
    return std::move(report_);
  }

 private:
  static const Verdict* VerdictOn(const std::map<std::string, Verdict>& verdicts,
                                  const DocumentPtr& document) {
    const auto verdict = document == nullptr ? verdicts.end() : verdicts.find(document->path());
    return verdict == verdicts.end() ? nullptr : &verdict->second;
  }

  // Hints, such as that a new function is not used yet, are noise here.
  static std::vector<Diagnostic> ProblemsIn(const Verdict* verdict) {
    std::vector<Diagnostic> problems;
    if (verdict != nullptr) problems = verdict->diagnostics;
    std::erase_if(problems,
                  [](const Diagnostic& one) { return one.severity > Severity::kWarning; });
    return problems;
  }

  // Returns the doubt, if there is one.
  std::optional<std::string> AddSyntax(const Rewrite& file) {
    const DocumentPtr before =
        file.before ? file.before : std::make_shared<Document>(file.path(), "");
    StatusOr<SyntaxChange> change =
        CompareSyntax(context_.snapshot(), before, file.after, syntax_stop_);
    if (!change.ok()) return std::string(MessageOf(change.status()));
    report_.resolved += change->resolved;
    Report(file.path(), std::move(change->introduced.errors));
    return change->introduced.doubt;
  }

  void Report(const std::string& path, std::vector<Diagnostic> diagnostics) {
    for (Diagnostic& diagnostic : diagnostics)
      report_.introduced.push_back({path, std::move(diagnostic)});
  }

  Context& context_;
  const Cancellation syntax_stop_;
  std::map<std::string, Verdict> before_;
  std::map<std::string, Verdict> after_;
  std::vector<DiagnosedRewrite> by_server_;
  api::EditDiagnostics report_;
};

}  // namespace

void PrepareEditCheck(Context& context, const editing::ChangeSet& changes) {
  EditCheck& edit = CheckOf(context) = {changes.files};
  edit.deadline = Clock::now() + EditWaitOf(context);
  Coverage coverage(context);
  const auto defies_overlay = [&](const editing::FileChange& file) {
    return !file.before || !file.after ||
           coverage.ReaderOf(file.path) != coverage.ServerOf(file.path);
  };
  if (std::ranges::none_of(changes.files, defies_overlay)) return;
  // Whether a file is there, and what one holds that it cannot be sent, a server learns from the
  // disk. So it has to be asked now, and the next edit has to wait in any case.
  AskAboutOldText(context, edit);
  if (edit.before != nullptr) edit.before->BlockUntil(edit.deadline - EditWaitOf(context) / 2);
}

Status CheckEdit(Context& context, api::EditResult& result) {
  if (!result.transaction) return OkStatus();
  EditCheck& edit = CheckOf(context);
  if (!std::exchange(edit.left_edit_thread, true)) {
    // What it says from now on may be of the files as they are.
    if (edit.before != nullptr && !edit.before->done()) edit.before = edit.before->Frozen();
    return context.WaitFor({});
  }
  if (!edit.asked_about_old_text) AskAboutOldText(context, edit);
  if (edit.after == nullptr) edit.after = SubmitCheck(context, edit, &Rewrite::after);
  for (const auto& check : {edit.before, edit.after}) {
    if (check != nullptr) RETURN_IF_ERROR(context.WaitFor({check, edit.deadline}));
  }

  Comparison comparison(context, edit);
  for (const Rewrite& file : edit.edited) comparison.Add(file, /*is_edited=*/true);
  for (const std::string& path : edit.dependents) {
    if (const StatusOr<DocumentPtr> document = context.snapshot().Load(path); document.ok())
      comparison.Add({*document, *document}, /*is_edited=*/false);
  }
  result.diagnostics = std::move(comparison).Conclude();
  if (edit.dependents_left > 0) {
    context.Warn(fmt::format("{} that may use what changed went unchecked; diagnostics checks more",
                             Count(edit.dependents_left, "more file")));
  }
  return OkStatus();
}

}  // namespace tandem
