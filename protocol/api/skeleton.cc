#include "protocol/api/skeleton.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <numeric>
#include <set>

#include "protocol/base/strings.h"

namespace tandem::api {
namespace {

bool IsImport(const Skeleton::Row& row) { return row.symbol.kind == SymbolKind::kImport; }

// Keeps the `keep` most telling rows: the shallowest, with imports after the top level.
void KeepRows(std::vector<Skeleton::Row>& rows, size_t keep) {
  std::vector<size_t> order(rows.size());
  std::iota(order.begin(), order.end(), 0);
  const auto rank = [&](size_t i) { return rows[i].depth * 2 + (IsImport(rows[i]) ? 3 : 0); };
  std::stable_sort(order.begin(), order.end(),
                   [&](size_t a, size_t b) { return rank(a) < rank(b); });
  order.resize(keep);
  std::sort(order.begin(), order.end());
  std::vector<Skeleton::Row> kept;
  kept.reserve(keep);
  for (const size_t i : order) kept.push_back(std::move(rows[i]));
  rows = std::move(kept);
}

std::string TextOf(const Skeleton::File& file) {
  std::vector<std::string> modules;
  std::set<std::string_view> seen;
  std::string rows;
  for (const auto& [depth, symbol] : file.rows) {
    if (symbol.kind == SymbolKind::kImport) {
      if (seen.insert(symbol.source).second) modules.push_back(symbol.source);
      continue;
    }
    const uint32_t first = symbol.extent.start.line + 1;
    const uint32_t last = symbol.extent.end.line + 1;
    // Several names can share one declaration, and an abbreviated signature may lack the name.
    const bool names_it = symbol.signature.find(symbol.name) != std::string::npos;
    const std::string row = fmt::format("\n{}{}{} {}{}", std::string(depth, ' '), first,
                                        last > first ? fmt::format("-{}", last) : "",
                                        names_it ? "" : symbol.name + ": ", symbol.signature);
    if (!rows.ends_with(row)) rows += row;
  }
  return fmt::format("{} ({}{}){}{}\n", ShownPath(file.path), Count(file.total_lines, "line"),
                     file.unsaved ? ", unsaved" : "",
                     modules.empty() ? "" : "\nimports: " + Join(modules, ", "), rows);
}

void WriteFile(const Skeleton::File& file, Json& object) {
  object = {{"file", file.path},
            {"language", file.language},
            {"totalLines", file.total_lines},
            {"unsaved", file.unsaved},
            {"symbols", Json::array()}};
  std::vector<Json*> lists = {&object["symbols"]};
  for (const auto& [depth, symbol] : file.rows) {
    lists.resize(depth + 1);
    Json& item = lists.back()->emplace_back(Json{{"kind", NameOf(symbol.kind)}});
    symbol.AddTo(item);
    lists.push_back(&(item["children"] = Json::array()));
  }
}

}  // namespace

void Skeleton::Params::Declare(Fields& fields) {
  fields.Add("path", path, "A file or folder").Required().Path().Positional();
  fields.Add("publicOnly", public_only, "Only what is exported, with its public members");
  fields.Add("includeImports", include_imports, "Show imports");
  fields.Add("includePrivate", include_private, "Show private symbols");
  fields.Add("startLine", start_line, "In a file: leave out what ends before this line")
      .AtLeast(1)
      .Unlisted();
}

std::string Skeleton::Result::ToText() const {
  if (files.empty() && omitted_files == 0) return "No source files here.\n";
  std::vector<std::string> texts;
  texts.reserve(files.size());
  for (const File& file : files) texts.push_back(TextOf(file));
  return Join(texts, "\n");
}

void Skeleton::Result::ToJson(Json& data) const {
  if (!is_folder) return WriteFile(files.front(), data);
  data = {{"files", files.size() + omitted_files}, {"skeletons", Json::array()}};
  for (const File& file : files) WriteFile(file, data["skeletons"].emplace_back());
}

size_t Skeleton::Result::size() const {
  return files.empty() ? 0 : files.front().rows.size() + files.size() - 1;
}

void Skeleton::Result::Cut(size_t keep) {
  if (files.empty()) return;
  std::vector<Row>& first_rows = files.front().rows;
  const size_t kept_rows = std::min(keep, first_rows.size());
  const size_t kept_files = 1 + keep - kept_rows;
  omitted_rows += first_rows.size() - kept_rows;
  omitted_files += files.size() - kept_files;
  const size_t top_level = std::count_if(first_rows.begin(), first_rows.end(), [](const Row& row) {
    return row.depth == 0 && !IsImport(row);
  });
  KeepRows(first_rows, kept_rows);
  if (kept_rows > 0 && kept_rows < top_level)
    resume_line = first_rows.back().symbol.extent.end.line + 2;
  files.resize(kept_files);
}

std::string Skeleton::Result::Omitted() const {
  if (omitted_files > 0) {
    return fmt::format("{}{} left out; raise budget, or pass a narrower path",
                       omitted_rows > 0 ? Count(omitted_rows, "symbol") + " and " : "",
                       Count(omitted_files, "more file"));
  }
  if (omitted_rows == 0) return "";
  if (resume_line == 0)
    return Count(omitted_rows, "symbol") +
           " left out, the deepest first; raise budget, or pass startLine";
  return fmt::format(
      "{0} left out: all members, and all from line {1}; raise budget, or pass startLine={1}",
      Count(omitted_rows, "symbol"), resume_line);
}

}  // namespace tandem::api
