#include "server/lsp/buffer_editor.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "editing/diff.h"
#include "editing/merge.h"
#include "protocol/base/strings.h"
#include "protocol/lsp.h"

namespace tandem {
namespace {

constexpr auto kResponseTimeout = std::chrono::seconds(10);
// Editors hold changes back for a moment, so one can follow the response.
constexpr auto kChangeTimeout = std::chrono::seconds(2);

std::vector<uint32_t> LineStarts(std::string_view text) {
  std::vector<uint32_t> starts = {0};
  for (size_t at = 0; (at = text.find('\n', at)) != std::string_view::npos;) starts.push_back(++at);
  starts.push_back(text.size());
  return starts;
}

size_t FinalBreakSize(std::string_view text) {
  return text.ends_with("\r\n") ? 2 : text.ends_with('\n') ? 1 : 0;
}

// One for each run of changed lines, which leaves the user's cursor and marks elsewhere alone.
StatusOr<Json> TextEdits(const Document& document, std::string_view to, ColumnUnit unit) {
  std::string_view from = document.text();
  // Editors differ on what lies past the final line break, so it stays out of every range.
  const bool both_end_lines = FinalBreakSize(from) > 0 && FinalBreakSize(to) > 0;
  from.remove_suffix(both_end_lines ? FinalBreakSize(from) : 0);
  to.remove_suffix(both_end_lines ? FinalBreakSize(to) : 0);
  ASSIGN_OR_RETURN(const std::vector<editing::Hunk> hunks, editing::DiffLines(from, to));
  const std::vector<uint32_t> from_starts = LineStarts(from);
  const std::vector<uint32_t> to_starts = LineStarts(to);
  Json edits = Json::array();
  for (const auto& [before, after] : hunks) {
    edits.push_back({{"range", lsp::ToJson(document.lines().RangeOf({from_starts[before.begin],
                                                                     from_starts[before.end]}),
                                           unit)},
                     {"newText", ByteRange{to_starts[after.begin], to_starts[after.end]}.In(to)}});
  }
  return edits;
}

// Brings the file up to date with its buffer, and returns its TextDocumentEdit.
StatusOr<Json> DocumentEdit(const Documents& documents, bool merges, BufferEdit::File& file) {
  const BufferPtr buffer = documents.BufferAt(file.path);
  if (buffer == nullptr) return Error(ErrorCode::kConflict, "it closed {} meanwhile", file.path);
  const std::string& current = buffer->document()->text();
  if (current != file.from) {
    if (!merges) return Error(ErrorCode::kConflict, "the user typed in {} meanwhile", file.path);
    ASSIGN_OR_RETURN(file.to, editing::Merge(file.from, file.to, current));
    file.from = current;
  }
  ASSIGN_OR_RETURN(Json edits, TextEdits(*buffer->document(), file.to, documents.unit()));
  return Json{
      {"textDocument", {{"uri", documents.UriOf(file.path)}, {"version", buffer->version()}}},
      {"edits", std::move(edits)}};
}

}  // namespace

void BufferEditor::Apply(BufferEdit edit, Done done) {
  Json changes = Json::array();
  for (BufferEdit::File& file : edit.files) {
    StatusOr<Json> change = DocumentEdit(documents_, edit.merges, file);
    if (!change.ok()) return done(change.status());
    changes.push_back(*std::move(change));
  }
  const Json params = {{"label", edit.label}, {"edit", {{"documentChanges", std::move(changes)}}}};
  attempt_ = {std::move(edit), std::move(done), loop_.After(kResponseTimeout, [this] {
                GiveUp(Error(ErrorCode::kTimeout, "it did not answer within {} s",
                             kResponseTimeout.count()),
                       true);
              })};
  send_(params, [this, number = ++attempts_](const Json& response) {
    if (attempt_ && number == attempts_) OnResponse(response);
  });
}

void BufferEditor::OnResponse(const Json& response) {
  if (!attempt_) return;
  if (MemberAtPath(response, "result.applied") != true) {
    const std::string reason = StringMember(Member(response, "result"), "failureReason") +
                               StringMember(Member(response, "error"), "message");
    return GiveUp(Error(ErrorCode::kRejected, "it declined{}{}", reason.empty() ? "" : ": ",
                        EscapeControls(Abbreviate(reason, 200))),
                  false);
  }
  attempt_->timer = loop_.After(kChangeTimeout, [this] {
    GiveUp(Error(ErrorCode::kConflict,
                 "its text does not show the edit, perhaps because the user typed meanwhile"),
           false);
  });
  OnChange();
}

bool BufferEditor::HasLanded(const BufferEdit::File& file) const {
  const BufferPtr buffer = documents_.BufferAt(file.path);
  if (buffer == nullptr) return false;
  const std::string current = AsEditorsKeepIt(buffer->document()->text());
  const std::string to = AsEditorsKeepIt(file.to);
  // The user may have typed on, before the editor reported either.
  return current == to ||
         editing::Merge(AsEditorsKeepIt(file.from), to, current).value_or(to) == current;
}

void BufferEditor::OnChange() {
  if (!attempt_) return;
  const std::vector<BufferEdit::File>& files = attempt_->edit.files;
  if (!std::all_of(files.begin(), files.end(), [&](const auto& file) { return HasLanded(file); }))
    return;
  const Attempt landed = std::move(*attempt_);
  attempt_.reset();
  if (landed.done) return landed.done(OkStatus());
  // What lands late is taken back, unless it is itself a taking back.
  if (!landed.edit.merges) Apply(landed.edit.Reversed(), [](const Status& /*outcome*/) {});
}

void BufferEditor::GiveUp(const Status& failure, bool may_still_land) {
  if (!attempt_) return;
  const Done done =
      attempt_->done ? std::exchange(attempt_->done, nullptr) : [](const Status& /*outcome*/) {};
  BufferEdit landed = attempt_->edit;
  std::erase_if(landed.files, [&](const BufferEdit::File& file) { return !HasLanded(file); });
  if (!may_still_land) attempt_.reset();
  if (landed.files.empty() || landed.merges) return done(failure);
  Apply(landed.Reversed(), [done, failure,
                            path = landed.files.front().path](const Status& taken_back) {
    done(taken_back.ok() ? failure
                         : Error(CodeOf(failure), "{}, and it still has part of the edit, in {}",
                                 MessageOf(failure), path));
  });
}

}  // namespace tandem
