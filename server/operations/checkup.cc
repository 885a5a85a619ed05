#include "server/operations/checkup.h"

#include <sys/stat.h>

#include "index/diagnostics/syntax_check.h"
#include "protocol/base/hash.h"
#include "protocol/base/strings.h"

namespace tandem {
namespace {

using State = language::Verdict::State;
using enum api::Diagnostics::Coverage;

// Two programs word one problem alike, or give it the same code.
bool IsSameProblem(const Diagnostic& a, const Diagnostic& b) {
  if (a.range.start.line != b.range.start.line) return false;
  if (!a.code.empty() && a.code == b.code && a.range.start == b.range.start) return true;
  const std::string one = ToLower(CollapseSpace(a.message));
  const std::string other = ToLower(CollapseSpace(b.message));
  return one.starts_with(other) || other.starts_with(one);
}

bool IsCurrent(const HandedDiagnostics& handed, const Snapshot& snapshot,
               const Document& document) {
  if (handed.document != nullptr) return handed.document->text() == document.text();
  struct stat info {};
  return snapshot.BufferAt(document.path()) == nullptr &&
         stat(snapshot.root().Absolute(document.path()).c_str(), &info) == 0 &&
         StampOf(info).changed_ns <= handed.handed_ns;
}

}  // namespace

const language::Kind* Coverage::ServerOf(const std::string& path) {
  const language::Kind* kind = roster_->KindOf(path);
  if (kind == nullptr) return nullptr;
  const auto [known, is_new] = available_.try_emplace(kind);
  if (is_new) {
    known->second = context_.workspace().language_servers().CheckAvailable(
        *kind, path, *context_.caller().environment);
  }
  return known->second.ok() ? kind : nullptr;
}

const language::Kind* Coverage::ReaderOf(const std::string& path) {
  if (const language::Kind* kind = ServerOf(path)) return kind;
  for (const language::Kind& kind : roster_->kinds) {
    if (kind.Reads(path) && context_.workspace().language_servers().IsRunning(kind)) return &kind;
  }
  return nullptr;
}

bool Coverage::is_withheld() const {
  return std::ranges::any_of(available_, [](const auto& entry) {
    return !entry.second.ok() && CodeOf(entry.second) != ErrorCode::kUnavailable;
  });
}

void Coverage::WarnOfMissingServers() const {
  for (const auto& [kind, status] : available_) {
    if (!status.ok()) context_.Warn(EscapeControls(MessageOf(status)));
  }
}

bool Holds(const language::Verdict& verdict, const Document& document) {
  return verdict.state == State::kFinal && verdict.text_hash == StableHash(document.text());
}

void WarnOf(Context& context, const language::Verdict& verdict) {
  if (verdict.note.empty()) return;
  if (verdict.state == State::kFailed) {
    // One cause tends to fail every file, each in its own words.
    auto& first = context.Kept<std::string>("failure of " + verdict.server);
    if (first.empty()) first = EscapeControls(verdict.note);
    return context.Warn(first);
  }
  const auto is_error = [](const Diagnostic& found) { return found.severity == Severity::kError; };
  // A caveat matters when it may be the cause.
  if (verdict.state != State::kFinal || std::ranges::any_of(verdict.diagnostics, is_error))
    context.Warn(EscapeControls(fmt::format("{}: {}", verdict.server, verdict.note)));
}

api::Diagnostics::Checked WithoutServer(const std::string& path, const language::Verdict* verdict,
                                        const std::optional<std::string>& doubt) {
  api::Diagnostics::Checked checked{.file = path, .served = verdict != nullptr};
  if (verdict != nullptr && verdict->state != State::kFailed &&
      verdict->state != State::kDeclined) {
    checked.coverage = kPending;
    checked.by = verdict->server;
    checked.reason = verdict->server + " has not finished";
  } else if (doubt) {
    checked.coverage = kUnchecked;
    checked.reason = *doubt;
  } else {
    checked.coverage = kSyntaxOnly;
    checked.by = "tandem";
  }
  return checked;
}

Checkup CheckFile(const Snapshot& snapshot, const std::string& path,
                  const language::Verdict* verdict, const Cancellation& stop) {
  Checkup late{{path, kPending, "", "time ran out; pass all, or a narrower path"}};
  if (verdict == nullptr && stop.ShouldStop()) return late;
  const StatusOr<DocumentPtr> document = snapshot.Load(path);
  if (!document.ok()) return {{path, kUnchecked, "", std::string(MessageOf(document.status()))}};
  if (verdict != nullptr && Holds(*verdict, **document))
    return {{.file = path, .coverage = kFinal, .by = verdict->server, .served = true},
            verdict->diagnostics};

  StatusOr<SyntaxVerdict> syntax = CheckSyntax(snapshot, *document, stop);
  if (syntax.ok()) return {WithoutServer(path, verdict, syntax->doubt), std::move(syntax->errors)};
  if (verdict == nullptr && stop.ShouldStop()) return late;
  return {WithoutServer(path, verdict, std::string(MessageOf(syntax.status())))};
}

void AddHandedIn(Context& context, Checkup& checkup) {
  auto& [checked, diagnostics] = checkup;
  for (const auto& [id, editor] : context.editors().attached) {
    const auto found = editor.handed.find(checked.file);
    if (found == editor.handed.end() || id == context.caller().id) continue;
    const HandedDiagnostics& handed = *found->second;
    const StatusOr<DocumentPtr> document = context.snapshot().Load(checked.file);
    if (!document.ok() || !IsCurrent(handed, context.snapshot(), **document)) continue;

    const LineIndex& lines = (*document)->lines();
    const size_t known = diagnostics.size();
    for (Diagnostic diagnostic : handed.diagnostics) {
      for (Position* at : {&diagnostic.range.start, &diagnostic.range.end})
        *at = lines.PositionOf(lines.OffsetOf(at->line, at->Column(handed.unit), handed.unit));
      if (diagnostic.source.empty()) diagnostic.source = editor.name;
      const auto is_same = [&](const Diagnostic& other) {
        // Our own word on the syntax gives way to a compiler's.
        const bool is_ours = other.source == "tandem" && diagnostic.severity == Severity::kError &&
                             other.range.start.line == diagnostic.range.start.line;
        return is_ours || IsSameProblem(other, diagnostic);
      };
      const auto earlier = std::span(diagnostics).first(known);
      const auto same = std::ranges::find_if(earlier, is_same);
      if (same == earlier.end()) {
        diagnostics.push_back(std::move(diagnostic));
      } else if (same->source == "tandem") {
        *same = std::move(diagnostic);
      }
    }
    std::ranges::stable_sort(diagnostics, {},
                             [](const Diagnostic& one) { return one.range.start; });
    if (checked.coverage == kUnchecked) checked = {checked.file, kFinal};
    checked.by += (checked.by.empty() ? "" : " and ") + editor.name;
  }
}

}  // namespace tandem
