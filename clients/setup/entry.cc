#include "clients/setup/entry.h"

#include <nlohmann/json.hpp>

#include "clients/setup/toml_text.h"
#include "protocol/base/strings.h"

namespace tandem::setup {
namespace {

constexpr size_t kNone = std::string::npos;

Status NotOurs(std::string_view name, bool was_edited) {
  return Error(
      ErrorCode::kConflict, "its {} {}, so it is left as it is; remove it by hand if it should go",
      name,
      was_edited ? "was edited after tandem setup wrote it" : "was not written by tandem setup");
}

// Clients that rewrite their configs may sort the keys.
bool IsSame(const Json& value, const std::string& json) {
  return nlohmann::json::parse(DumpJson(value)) == nlohmann::json::parse(json, nullptr, false);
}

Status ReconcileJson(const JsonEntry& entry, const Wish& wish, std::string& text, Written& written,
                     std::vector<std::string>& notes) {
  if (written.keys.empty()) written.keys = entry.keys(text);
  ASSIGN_OR_RETURN(const std::optional<Json> found, FindMember(text, written.keys));
  if (entry.is_strict && !wish.revert && !Trim(text).empty() &&
      !ParseJson(text, BrokenText::kRepair).ok())
    notes.emplace_back("The file has comments or trailing commas, which this client may refuse.");
  const auto holds = [&](bool no_shell) { return IsSame(*found, DumpJson(entry.value(no_shell))); };
  if (found && !wish.revert && holds(written.no_shell)) return OkStatus();
  if (found && !IsSame(*found, written.entry)) {
    const bool looks_ours = holds(false) || holds(true);
    if (looks_ours && !wish.revert && !wish.shell) return OkStatus();
    if (!looks_ours) return NotOurs(Join(written.keys, "."), !written.entry.empty());
    notes.emplace_back("There is no record of this entry, but it is just what setup writes.");
  }
  if (found) RETURN_IF_ERROR(RemoveMember(text, written.keys, written.addition));
  if (wish.revert) return FindMember(text, written.keys).status();
  const Json value = entry.value(written.no_shell);
  written.entry = DumpJson(value);
  ASSIGN_OR_RETURN(written.addition, AddMember(text, written.keys, value));
  ASSIGN_OR_RETURN(const std::optional<Json> result, FindMember(text, written.keys));
  if (result && *result == value) return OkStatus();
  return Error(ErrorCode::kInternal, "the entry could not be added");
}

std::string WithoutReturns(std::string text) {
  std::erase(text, '\r');
  return text;
}

class Block {
 public:
  explicit Block(const BlockEntry& entry)
      : open_(entry.comment.Around(">>> tandem setup >>>")),
        close_(entry.comment.Around("<<< tandem setup <<<")) {}

  editing::Feature With(std::string payload) const {
    return editing::BlockFeature("setup", open_, close_, std::move(payload));
  }

  // What is between the sentinels.
  std::optional<std::string> PayloadIn(const std::string& text) const {
    const size_t open = text.find(open_);
    const size_t close = text.find(close_, open);
    if (close == kNone) return std::nullopt;
    const std::string inside = text.substr(open + open_.size(), close - open - open_.size());
    return WithoutReturns(std::string(Trim(inside)));
  }

  // A program that adds a table to a TOML file puts it before the last comment, and so inside the
  // block. This moves the closing sentinel up to the first table that is not among `ours`.
  void LeaveOutLaterTables(std::string& text, std::string_view ours) const {
    const size_t open = text.find(open_);
    const size_t close = text.find(close_, open);
    for (size_t at = open; close != kNone && (at = text.find("\n[", at + 1)) < close;) {
      const std::string header = text.substr(at + 1, text.find_first_of("\r\n", at + 1) - at - 1);
      if (ours.find(header) != kNone) continue;
      const size_t end = text.find('\n', text.find_last_not_of(" \t\r\n", at)) + 1;
      const size_t size = std::min(text.find('\n', close), text.size() - 1) + 1 - close;
      text.erase(close, size).insert(end, close_ + (text[end - 2] == '\r' ? "\r\n" : "\n"));
      return;
    }
  }

 private:
  std::string open_;
  std::string close_;
};

Status ReconcileBlock(const BlockEntry& entry, const Wish& wish, std::string& text,
                      Written& written) {
  const Block block(entry);
  const bool is_toml = !entry.toml_table.empty();
  std::string changed = text;
  if (is_toml) {
    RETURN_IF_ERROR(ParseToml(text).status());
    block.LeaveOutLaterTables(
        changed, written.entry.empty() ? entry.payload("", false).value_or("") : written.entry);
  }
  const std::optional<std::string> found = block.PayloadIn(changed);
  RETURN_IF_ERROR(block.With("").undo(changed));
  if (found && !wish.shell) written.no_shell = found->find("\"--no-shell\"") != kNone;
  const StatusOr<std::string> payload = entry.payload(changed, written.no_shell);
  const bool is_current = payload.ok() && found == *payload;
  if (is_current && !wish.revert) return OkStatus();
  // Without a record, only what set-up would write now is known to be its own.
  const std::string own = written.entry.empty()
                              ? entry.payload(changed, !written.no_shell).value_or("")
                              : written.entry;
  if (found && !is_current && found != own) return NotOurs("tandem block", true);
  if (is_toml) {
    ASSIGN_OR_RETURN(const toml::table rest, ParseToml(changed));
    if (rest.at_path(entry.toml_table)) return NotOurs(entry.toml_table, found.has_value());
  }
  text = std::move(changed);
  if (wish.revert) return OkStatus();
  ASSIGN_OR_RETURN(written.entry, payload);
  RETURN_IF_ERROR(block.With(written.entry).apply(text));
  if (!is_toml || ParseToml(text).ok()) return OkStatus();
  return Error(ErrorCode::kConfigInvalid,
               "it has an inline table or array where [{}] and its like must go; write that with "
               "[headers] first",
               entry.toml_table);
}

}  // namespace

Status Reconcile(const Entry& entry, const Wish& wish, std::string& text, Written& written,
                 std::vector<std::string>& notes) {
  if (wish.shell) written.no_shell = !*wish.shell;
  if (const auto* block = std::get_if<BlockEntry>(&entry))
    return ReconcileBlock(*block, wish, text, written);
  return ReconcileJson(std::get<JsonEntry>(entry), wish, text, written, notes);
}

}  // namespace tandem::setup
