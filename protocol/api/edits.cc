#include "protocol/api/edits.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "protocol/api/symbol_info.h"
#include "protocol/base/strings.h"

namespace tandem::api {
namespace {

constexpr size_t kSectionsShownAsText = 10;

}  // namespace

std::string ChangedFile::ToText() const {
  return fmt::format("{} +{} -{}{}", ShownPath(file), added, removed,
                     created   ? " (created)"
                     : deleted ? " (deleted)"
                               : "");
}

void ChangedFile::ToJson(Json& object) const {
  object = {{"file", file}, {"target", target}, {"added", added}, {"removed", removed}};
  if (created) object["created"] = true;
  if (deleted) object["deleted"] = true;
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
    std::vector<std::string> places;
    for (const Section& section : sections) {
      if (section.file != file.file || file.created) continue;
      places.push_back(
          section.end_line > section.start_line
              ? fmt::format("{} at {}-{}", section.strategy, section.start_line, section.end_line)
              : fmt::format("{} at {}", section.strategy, section.start_line));
    }
    if (const size_t count = places.size(); count > kSectionsShownAsText) {
      places.resize(kSectionsShownAsText);
      places.push_back(fmt::format("and {} more", count - kSectionsShownAsText));
    }
    text += file.ToText() + (places.empty() ? "" : ": " + Join(places, ", ")) + '\n';
  }
  return text + diff.value_or("");
}

void EditResult::ToJson(Json& data) const {
  data = {{"root", root},
          {"transaction", transaction ? Json(*transaction) : Json()},
          {"files", Json::array()},
          {"sections", Json::array()}};
  for (const ChangedFile& file : files) file.ToJson(data["files"].emplace_back());
  for (const Section& section : sections) {
    data["sections"].push_back({{"applied", true},
                                {"file", section.file},
                                {"strategy", section.strategy},
                                {"startLine", section.start_line},
                                {"endLine", section.end_line}});
  }
  if (diff) data["diff"] = *diff;
}

void ApplyDiff::Section::Declare(Fields& fields) {
  fields.Add("search", search, "The text to replace").Required().Alias("originalContent");
  fields.Add("replace", replace, "The text to put in its place").Required().Alias("newContent");
  fields.Add("startLine", start_line, "With an empty search: the line to insert before");
  fields.Add("endLine", end_line, "-1, with an empty search, replaces from startLine to the end");
  fields.Add("filePath", file_path, "This section's file, for an edit across files").Path();
  fields.Add("description", description, "What this section does").Unlisted();
}

void ApplyDiff::Params::Declare(Fields& fields) {
  fields.Add("filePath", file_path, "The file to edit").Path().Positional();
  fields.AddItems("diffs", diffs, "The sections, in any order").Required();
  fields.Add("description", description, "Why, for the history");
  fields.Add("dryRun", dry_run, "Return the diff and write nothing");
}

Status ApplyDiff::Params::Check() const {
  if (diffs.empty())
    return Error(ErrorCode::kInvalidInput, "diffs is empty: pass at least one section");
  const auto lacks_file = [](const Section& section) { return section.file_path.empty(); };
  if (file_path.empty() && std::any_of(diffs.begin(), diffs.end(), lacks_file)) {
    return Error(ErrorCode::kInvalidInput, "pass filePath, for the call or in each section");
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
