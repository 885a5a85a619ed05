#include "server/lsp/buffer_editor.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "editing/diff.h"
#include "editing/line_starts.h"
#include "editing/merge.h"
#include "protocol/base/strings.h"
#include "protocol/lsp.h"

namespace tandem {
namespace {

constexpr auto kResponseTimeout = std::chrono::seconds(10);
// Editors hold changes back for a moment, so one can follow the response.
constexpr auto kChangeTimeout = std::chrono::seconds(2);

// How long after its response an edit that was given up may still be taken back.
constexpr auto kLateLanding = std::chrono::seconds(10);

// Whether `text` has the file's edit in it, whatever else has been typed.
bool Includes(std::string_view text, const BufferEdit::File& file) {
  const std::string current = AsEditorsKeepIt(text);
  const std::string to = AsEditorsKeepIt(file.to);
  return current == to ||
         editing::Merge(AsEditorsKeepIt(file.from), to, current).value_or(to) == current;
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
  const std::vector<uint32_t> from_starts = editing::LineStarts(from);
  const std::vector<uint32_t> to_starts = editing::LineStarts(to);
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
  // An edit that was given up is wanted after all if this one repeats it.
  for (auto& [number, earlier] : attempts_) {
    std::erase_if(earlier.edit.files, [&, given_up = !earlier.done](const BufferEdit::File& old) {
      return given_up &&
             std::any_of(edit.files.begin(), edit.files.end(), [&](const BufferEdit::File& file) {
               return file.path == old.path && Includes(file.to, old);
             });
    });
  }
  const uint64_t number = ++last_number_;
  attempts_[number] = {std::move(edit), std::move(done),
                       loop_.After(kResponseTimeout, [this, number] {
                         GiveUp(number, Error(ErrorCode::kTimeout, "it did not answer within {} s",
                                              kResponseTimeout.count()));
                       })};
  send_(params, [this, number](const Json& response) { OnResponse(number, response); });
}

void BufferEditor::OnResponse(uint64_t number, const Json& response) {
  if (!attempts_.contains(number)) return;
  if (MemberAtPath(response, "result.applied") != true) {
    const std::string reason = StringMember(Member(response, "result"), "failureReason") +
                               StringMember(Member(response, "error"), "message");
    GiveUp(number, Error(ErrorCode::kRejected, "it declined{}{}", reason.empty() ? "" : ": ",
                         EscapeControls(Abbreviate(reason, 200))));
    attempts_.erase(number);
    return;
  }
  attempts_.at(number).timer = loop_.After(kChangeTimeout, [this, number] {
    GiveUp(number,
           Error(ErrorCode::kConflict,
                 "its text does not show the edit, perhaps because the user typed meanwhile"));
    attempts_.at(number).timer =
        loop_.After(kLateLanding, [this, number] { attempts_.erase(number); });
  });
  OnChange();
}

bool BufferEditor::HasLanded(const BufferEdit::File& file) const {
  const BufferPtr buffer = documents_.BufferAt(file.path);
  return buffer != nullptr && Includes(buffer->document()->text(), file);
}

void BufferEditor::OnChange() {
  // Taking back adds attempts, which this change cannot concern.
  const uint64_t last = last_number_;
  for (auto next = attempts_.begin(); next != attempts_.end() && next->first <= last;) {
    Attempt& attempt = next->second;
    const std::vector<BufferEdit::File>& files = attempt.edit.files;
    if (!attempt.done) TakeBackWhatLanded(attempt, [](const Status& /*outcome*/) {});
    const bool landed =
        std::all_of(files.begin(), files.end(), [&](const auto& file) { return HasLanded(file); });
    if (landed && attempt.done) attempt.done(OkStatus());
    next = landed ? attempts_.erase(next) : std::next(next);
  }
}

void BufferEditor::GiveUp(uint64_t number, const Status& failure) {
  Attempt& attempt = attempts_.at(number);
  if (!attempt.done) return;
  TakeBackWhatLanded(attempt, [done = std::exchange(attempt.done, nullptr),
                               failure](const Status& taken_back) {
    done(taken_back.ok()
             ? failure
             : Error(CodeOf(failure), "{}, and it still has part of the edit", MessageOf(failure)));
  });
}

void BufferEditor::TakeBackWhatLanded(Attempt& attempt, const Done& done) {
  BufferEdit landed{attempt.edit.label};
  std::erase_if(attempt.edit.files, [&](const BufferEdit::File& file) {
    if (!HasLanded(file)) return false;
    landed.files.push_back(file);
    return true;
  });
  // A taking back is not itself taken back.
  if (landed.files.empty() || attempt.edit.merges) return done(OkStatus());
  Apply(landed.Reversed(), done);
}

}  // namespace tandem
