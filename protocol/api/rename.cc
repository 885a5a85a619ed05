#include "protocol/api/rename.h"

#include <nlohmann/json.hpp>

#include "protocol/base/strings.h"

namespace tandem::api {

void Rename::Params::Declare(Fields& fields) {
  target.Declare(fields);
  fields.Add("path", path, "With symbol: where that is").Path();
  fields.Add("newName", new_name, "The new name, unqualified").Required();
  fields.Add("dryRun", dry_run, "Return the diff and write nothing");
}

Status Rename::Params::Check() const {
  if (!target.given()) return Error(ErrorCode::kInvalidInput, "pass symbol or symbolId");
  return target.Check(path);
}

void Rename::Result::Cut(size_t keep) {
  const auto cut = [&keep](auto& items, size_t& omitted) {
    const size_t kept = std::min(keep, items.size());
    omitted += items.size() - kept;
    items.resize(kept);
    keep -= kept;
  };
  cut(unresolved, omitted_unresolved);
  if (diagnostics) cut(diagnostics->introduced, diagnostics->omitted);
  cut(files, omitted_files);
  DiffText::Cut(keep);
}

std::string Rename::Result::Omitted() const {
  std::vector<std::string> parts;
  if (omitted_unresolved > 0) parts.push_back(Count(omitted_unresolved, "more possible use"));
  if (diagnostics && diagnostics->omitted > 0)
    parts.push_back(Count(diagnostics->omitted, "more new problem"));
  if (omitted_files > 0) parts.push_back(Count(omitted_files, "more changed file"));
  if (omitted_lines > 0) parts.push_back(Count(omitted_lines, "more line") + " of the diff");
  if (parts.empty()) return "";
  return fmt::format(
      "not shown: {}; {}", Join(parts, ", "),
      dry_run ? "raise budget" : "grep for the old name, or see this transaction in history");
}

std::string Rename::Result::ToText() const {
  std::string text =
      fmt::format("{} {} to {} at {} in {}{}.\n", dry_run ? "Would rename" : "Renamed",
                  Abbreviate(old_name, 100), Abbreviate(new_name, 100), Count(renamed, "place"),
                  Count(files.size() + omitted_files, "file"),
                  source == "server" ? ", by the language server" : "");
  if (const size_t total = unresolved.size() + omitted_unresolved; total > 0)
    text += fmt::format("Left alone, {} to check:\n", Count(total, "possible use"));
  for (const Unresolved& use : unresolved) {
    text += fmt::format("{}:{}:{}{}: {}\n", ShownPath(use.file), use.range.start.line + 1,
                        use.range.start.utf16 + 1,
                        use.enclosing.empty() ? "" : " in " + use.enclosing, use.context);
  }
  return text + EditResult::ToText();
}

void Rename::Result::ToJson(Json& data) const {
  EditResult::ToJson(data);
  data["oldName"] = old_name;
  data["newName"] = new_name;
  data["renamed"] = renamed;
  data["source"] = source;
  data["unresolvedTotal"] = unresolved.size() + omitted_unresolved;
  Json& list = data["unresolved"] = Json::array();
  for (const Unresolved& use : unresolved) {
    Json& item = list.emplace_back(Json{{"file", use.file},
                                        {"line", use.range.start.line + 1},
                                        {"column", use.range.start.utf16},
                                        {"context", use.context}});
    if (!use.enclosing.empty()) item["enclosing"] = use.enclosing;
  }
}

}  // namespace tandem::api
