#include "server/operations/server_rename.h"

#include <nlohmann/json.hpp>

#include "protocol/api/symbol_info.h"
#include "protocol/base/strings.h"
#include "protocol/lsp.h"
#include "server/operations/language_servers.h"

namespace tandem {
namespace {

using rename::FileEdits;
using rename::Renaming;
using rename::Replacement;

constexpr auto kPatience = std::chrono::seconds(15);
constexpr auto kPatienceOnCommandLine = std::chrono::seconds(120);
// Each costs the server a parse. With more, the index renames alone.
constexpr size_t kMostFilesOpened = 200;

// LSP has one error for "I cannot" and for "you must not". These words mark the first.
bool IsInability(const Status& refusal) {
  const std::string message = ToLower(MessageOf(refusal));
  return std::ranges::any_of(
      std::array{"support", "no symbol", "index", "too many", "exceeds", "no identifier",
                 "no references", "no package", "content modified", "multiple symbols",
                 "invalid ast"},
      [&](const char* words) { return message.find(words) != std::string::npos; });
}

Status Unusable(std::string_view why) { return MakeError(ErrorCode::kUnavailable, why); }

// Nothing unless both ends are places in the text, and the edit is at the old name.
std::optional<Replacement> ParseEdit(const Json& edit, const Document& document,
                                     std::string_view old_name) {
  const LineIndex& lines = document.lines();
  const auto offset_of = [&](std::string_view end) -> std::optional<uint32_t> {
    const auto at = lsp::ParsePosition(Member(Member(edit, "range"), end));
    if (!at) return std::nullopt;
    const uint32_t offset = lines.OffsetOf(at->line, at->column, ColumnUnit::kUtf16);
    const Position found = lines.PositionOf(offset);
    if (found.line != at->line || found.utf16 != at->column) return std::nullopt;
    return offset;
  };
  const std::optional<uint32_t> begin = offset_of("start");
  const std::optional<uint32_t> end = offset_of("end");
  if (!begin || !end || *end < *begin || !Member(edit, "newText").is_string()) return std::nullopt;
  const ByteRange range{*begin, *end};
  // Spelling out or shortening `{ x }` is an edit beside the name.
  const bool is_beside = range.empty() || range.In(document.text()).find(':') != std::string::npos;
  const std::string_view text =
      is_beside ? lines.LineText(lines.LineOf(range.begin)) : range.In(document.text());
  if (text.find(old_name) == std::string_view::npos) return std::nullopt;
  return Replacement{range, StringMember(edit, "newText")};
}

Status AddEdits(Context& context, const std::string& uri, const Json& edits, Renaming& into) {
  const std::optional<std::string> absolute = lsp::PathOfUri(uri);
  if (!absolute || !edits.is_array()) return Unusable("its answer is not a workspace edit");
  if (edits.empty()) return OkStatus();
  const StatusOr<std::string> path = context.ResolvePath(*absolute);
  RETURN_IF_ERROR(
      WithContext(path.status(), "nothing was changed, as the language server would also edit"));
  FileEdits& edited = into.files[*path];
  if (edited.file.document == nullptr) {
    const StatusOr<DocumentPtr> document = context.snapshot().Load(*path);
    if (!document.ok()) return Unusable(MessageOf(document.status()));
    edited.file.document = *document;
  }
  for (const Json& edit : edits) {
    std::optional<Replacement> parsed = ParseEdit(edit, *edited.file.document, into.symbol.name());
    if (!parsed) return Unusable(fmt::format("its edits do not fit {}", api::ShownPath(*path)));
    edited.edits.push_back(*std::move(parsed));
  }
  std::vector<Replacement>& all = edited.edits;
  std::ranges::stable_sort(all, {}, &Replacement::range);
  const auto is_repeat = [](auto& a, auto& b) { return a.range == b.range && a.text == b.text; };
  all.erase(std::ranges::unique(all, is_repeat).begin(), all.end());
  const auto overlap = [](auto& a, auto& b) { return a.range.end > b.range.begin; };
  if (std::ranges::adjacent_find(all, overlap) == all.end()) return OkStatus();
  return Unusable(fmt::format("its edits of {} overlap", api::ShownPath(*path)));
}

Status ReadAnswer(Context& context, const Json& answer, Renaming& into) {
  const Json& documents = Member(answer, "documentChanges");
  const Json& changes = Member(answer, "changes");
  if (documents.is_array()) {
    for (const Json& change : documents) {
      if (!Member(change, "kind").is_null()) {
        return Error(ErrorCode::kUnsupportedFormat,
                     "the language server would also create, move or delete files, so nothing was "
                     "changed; use apply_diff, with moveTo");
      }
      RETURN_IF_ERROR(AddEdits(context, StringMember(Member(change, "textDocument"), "uri"),
                               Member(change, "edits"), into));
    }
  } else if (changes.is_object()) {
    for (const auto& [uri, edits] : changes.items())
      RETURN_IF_ERROR(AddEdits(context, uri, edits, into));
  }
  return into.files.empty() ? Unusable("it found nothing to rename") : OkStatus();
}

// The names that `ours` changes or doubts, and `theirs` does not come near.
std::vector<rename::Site> LeftBy(const Renaming& theirs, const Renaming& ours) {
  std::vector<rename::Site> sites = ours.unresolved;
  for (const auto& [path, edited] : ours.files) {
    for (const Replacement& edit : edited.edits) sites.push_back({edited.file, edit.range});
  }
  std::erase_if(sites, [&](const rename::Site& site) {
    const ByteRange wider{std::max(site.range.begin, 1U) - 1, site.range.end + 1};
    return theirs.Touches(site.file.document->path(), wider);
  });
  rename::SortSites(sites);
  return sites;
}

// The other files that change, and as many of those that may as there is room for.
std::vector<std::string> FilesToOpen(const Renaming& ours) {
  std::set<std::string> paths;
  for (const auto& [path, edited] : ours.files) paths.insert(path);
  for (const rename::Site& site : ours.unresolved) {
    if (paths.size() < kMostFilesOpened) paths.insert(site.file.document->path());
  }
  paths.erase(ours.symbol.path());
  return {paths.begin(), paths.end()};
}

}  // namespace

StatusOr<bool> RenameByServer(Context& context, Renaming& renaming) {
  if (renaming.files.size() > kMostFilesOpened) return false;
  const Symbol& symbol = renaming.symbol;
  Json params = AtPosition(symbol.document->lines().PositionOf(symbol.definition().name.begin));
  params["newName"] = renaming.new_name;
  const bool is_patient = context.caller().kind == Caller::Kind::kCommandLine;
  ASSIGN_OR_RETURN(const ServerAnswer answer,
                   AskServer(context, symbol.document, "textDocument/rename", params,
                             {.start = true,
                              .patience = is_patient ? kPatienceOnCommandLine : kPatience,
                              .also_open = FilesToOpen(renaming)}));
  Status outcome = answer.result.status();
  Renaming theirs{.symbol = symbol,
                  .new_name = renaming.new_name,
                  .is_local = renaming.is_local,
                  .warnings = renaming.warnings};
  if (outcome.ok()) {
    outcome = ReadAnswer(context, **answer.result, theirs);
    if (CodeOf(outcome) != ErrorCode::kUnavailable) RETURN_IF_ERROR(outcome);
  } else if (CodeOf(outcome) == ErrorCode::kUnsupportedFormat) {
    return false;
  } else if (CodeOf(outcome) == ErrorCode::kRejected && !IsInability(outcome)) {
    return Error(ErrorCode::kConflict, "{} refuses this, so nothing was changed: {}", answer.server,
                 EscapeControls(MessageOf(outcome)));
  }
  if (!outcome.ok()) {
    context.Warn(fmt::format("renamed by the index, not by {}: {}", answer.server,
                             EscapeControls(MessageOf(outcome))));
    return false;
  }
  theirs.unresolved = LeftBy(theirs, renaming);
  renaming = std::move(theirs);
  return true;
}

}  // namespace tandem
