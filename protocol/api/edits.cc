#include "protocol/api/edits.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "protocol/api/symbol_info.h"
#include "protocol/base/strings.h"

namespace tandem::api {
namespace {

constexpr size_t kSectionsShownAsText = 10;

// "exact at 3-5, normalized at 9".
std::string PlacesIn(const ChangedFile& file, const std::vector<EditResult::Section>& sections) {
  std::vector<std::string> places;
  for (const EditResult::Section& section : sections) {
    const bool whole_file = section.strategy == "create" || section.strategy == "delete" ||
                            section.strategy == "move" || section.strategy == "mode";
    if (!section.applied || whole_file ||
        section.file != (file.moved_from.empty() ? file.file : file.moved_from))
      continue;
    places.push_back(fmt::format(
        "{}{} at {}{}", section.strategy,
        section.count > 1 ? fmt::format(" {} times", section.count) : "", section.start_line,
        section.end_line > section.start_line ? fmt::format("-{}", section.end_line) : ""));
  }
  if (const size_t count = places.size(); count > kSectionsShownAsText) {
    places.resize(kSectionsShownAsText);
    places.push_back(fmt::format("and {} more", count - kSectionsShownAsText));
  }
  return Join(places, ", ");
}

// Every section that was not applied is named, though only the first few are explained.
std::string Remarks(const std::vector<EditResult::Section>& sections) {
  std::string text;
  std::vector<std::string> failed;
  size_t explained = 0;
  for (size_t i = 0; i < sections.size(); ++i) {
    const EditResult::Section& section = sections[i];
    if (!section.applied) failed.push_back(std::to_string(i + 1));
    if (section.reason.empty() || ++explained > kSectionsShownAsText) continue;
    text +=
        fmt::format("Section {}{}: {}\n", i + 1, section.applied ? "" : " failed", section.reason);
  }
  if (failed.empty()) return text;
  return fmt::format("Only {} of {} applied. Not applied: {}.\n{}", sections.size() - failed.size(),
                     Count(sections.size(), "section"), Join(failed, ", "), text);
}

}  // namespace

std::string ChangedFile::ToText() const {
  const std::string how = !moved_from.empty()
                              ? fmt::format(" (moved from {})", ShownPath(moved_from))
                          : created            ? " (created)"
                          : deleted            ? " (deleted)"
                          : target == "buffer" ? " (in the editor)"
                                               : "";
  return fmt::format("{} +{} -{}{}", ShownPath(file), added, removed, how);
}

void ChangedFile::ToJson(Json& object) const {
  object = {{"file", file}, {"target", target}, {"added", added}, {"removed", removed}};
  if (created) object["created"] = true;
  if (deleted) object["deleted"] = true;
  if (!moved_from.empty()) object["movedFrom"] = moved_from;
}

void DiffText::Cut(size_t keep) {
  if (!diff) return;
  const size_t end = keep == 0 ? 0 : diff->rfind('\n', keep - 1) + 1;
  omitted_lines += std::count(diff->begin() + static_cast<ptrdiff_t>(end), diff->end(), '\n');
  diff->erase(end);
}

std::string DiffText::Omitted() const {
  if (omitted_lines == 0) return "";
  return fmt::format("{} of the diff not shown; raise budget", Count(omitted_lines, "more line"));
}

std::string EditResult::ToText() const {
  const std::string what = reverts.empty() ? "" : fmt::format(" ({})", reverts);
  std::string text;
  if (dry_run) {
    text = fmt::format("Dry run{} in {}; nothing was written.\n", what, ShownPath(root));
  } else if (transaction) {
    text = fmt::format("Transaction {}{} in {}\n", *transaction, what, ShownPath(root));
  } else {
    text =
        fmt::format("Nothing changed in {}: the files already read that way.\n", ShownPath(root));
  }
  for (const ChangedFile& file : files) {
    if (file.deleted && std::any_of(files.begin(), files.end(),
                                    [&](auto& other) { return other.moved_from == file.file; }))
      continue;
    const std::string places = PlacesIn(file, sections);
    text += file.ToText() + (places.empty() ? "" : ": " + places) + '\n';
  }
  return text + Remarks(sections) + (diagnostics ? diagnostics->ToText() : diff.value_or(""));
}

std::string EditResult::Omitted() const {
  if (!diagnostics || diagnostics->omitted == 0) return DiffText::Omitted();
  return Count(diagnostics->omitted, "more new problem") + " not shown; diagnostics lists them";
}

void EditResult::ToJson(Json& data) const {
  data = {{"root", root},
          {"transaction", transaction ? Json(*transaction) : Json()},
          {"files", Json::array()},
          {"sections", Json::array()}};
  for (const ChangedFile& file : files) file.ToJson(data["files"].emplace_back());
  for (const Section& section : sections) {
    Json& item =
        data["sections"].emplace_back(Json{{"applied", section.applied}, {"file", section.file}});
    if (!section.reason.empty()) item["reason"] = section.reason;
    if (!section.applied) continue;
    item["strategy"] = section.strategy;
    item["startLine"] = section.start_line;
    item["endLine"] = section.end_line;
    item["count"] = section.count;
  }
  diagnostics.value_or(EditDiagnostics()).ToJson(data["diagnostics"]);
  if (diff) data["diff"] = *diff;
}

void ApplyDiff::Section::Declare(Fields& fields) {
  fields.Add("search", search, "The text to replace").Alias("originalContent");
  fields.Add("replace", replace, "The new text").Alias("newContent");
  fields.Add("startLine", start_line,
             "Picks among equal matches; with an empty search, the line to insert before");
  fields.Add("endLine", end_line, "-1, with an empty search, replaces from startLine to the end");
  fields.Add("filePath", file_path, "This section's file, for an edit across files").Path();
  fields.Add("replaceAll", replace_all, "Replace every match");
  fields.Add("symbol", symbol, "In place of search: a definition, by name or symbolId")
      .Alias("symbolId");
  fields.AddChoice("position", position, {"replace", "before", "after"},
                   "Where the new text goes, with symbol");
  fields.Add("delete", remove, "Delete the file");
  fields.Add("moveTo", move_to, "Move the file to this path");
  fields.Add("description", description, "What this section does").Unlisted();
}

Status ApplyDiff::Section::Check() const {
  const auto wrong = [](std::string_view message) {
    return MakeError(ErrorCode::kInvalidInput, message);
  };
  const bool has_search = !search.value_or("").empty();
  if (remove || !move_to.empty()) {
    if (remove && !move_to.empty()) return wrong("pass delete or moveTo, not both");
    const bool names_lines = start_line > 1 || end_line > 0;
    if (!has_search && replace.value_or("").empty() && symbol.empty() && !names_lines)
      return OkStatus();
    return wrong(
        "delete and moveTo are for the whole file; to change its text, use a section of its own, "
        "with an empty replace to remove some");
  }
  if (!symbol.empty() && has_search) return wrong("pass search or symbol, not both");
  if (symbol.empty() && position != Position::kReplace) return wrong("position needs symbol");
  if (symbol.empty() && !search) {
    return wrong(start_line || end_line
                     ? "the argument search is required, as line numbers may be stale: pass the "
                       "text of those lines, or an empty one to insert before startLine"
                     : "the argument search is required, or else symbol, delete or moveTo");
  }
  if (!replace) return wrong("the argument replace is required; an empty one removes the text");
  return OkStatus();
}

void ApplyDiff::Params::Declare(Fields& fields) {
  fields.Add("filePath", file_path, "The file to edit").Path().Positional();
  fields.AddItems("diffs", diffs, "The sections, in any order");
  fields.Add("patch", patch, "In place of diffs: a unified diff");
  fields.Add("description", description, "Why, for the history");
  fields.Add("dryRun", dry_run, "Return the diff and write nothing");
  fields.Add("partialSuccess", partial_success,
             "Apply the sections that match, and report the others");
  fields.Add("save", save, "Have the editor save what this edits");
}

Status ApplyDiff::Params::Check() const {
  if (!diffs.empty() && !patch.empty())
    return Error(ErrorCode::kInvalidInput, "pass either diffs or patch, not both");
  if (diffs.empty() && patch.empty()) {
    return MakeError(ErrorCode::kInvalidInput,
                     R"(pass either diffs, as in [{"search": "old text", "replace": "new text"}], )"
                     "or patch; an empty search creates a file");
  }
  for (size_t i = 0; i < diffs.size(); ++i) {
    const Section& section = diffs[i];
    const bool lacks_file =
        file_path.empty() && section.file_path.empty() && section.symbol.empty();
    RETURN_IF_ERROR(WithContext(lacks_file ? Error(ErrorCode::kInvalidInput,
                                                   "pass filePath, for the call or in each section")
                                           : section.Check(),
                                fmt::format("section {}", i + 1)));
  }
  return OkStatus();
}

void Undo::Params::Declare(Fields& fields) {
  fields.Add("transaction", transaction, "Its number, from apply_diff or history")
      .Alias("id")
      .AtLeast(1)
      .Positional();
  fields.Add("redo", redo, "Apply again what was undone");
  fields.Add("dryRun", dry_run, "Return the diff and write nothing");
}

}  // namespace tandem::api
