#include "protocol/api/map.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "protocol/api/symbol_info.h"
#include "protocol/base/path.h"
#include "protocol/base/strings.h"

namespace tandem::api {
namespace {

constexpr size_t kSuggestedEntryPoints = 3;

}  // namespace

std::string DescribeLanguages(const std::map<std::string, size_t>& languages) {
  std::vector<std::pair<std::string, size_t>> ranked(languages.begin(), languages.end());
  std::stable_sort(ranked.begin(), ranked.end(),
                   [](auto& a, auto& b) { return a.second > b.second; });
  std::vector<std::string> parts;
  parts.reserve(ranked.size());
  for (const auto& [name, files] : ranked) parts.push_back(fmt::format("{} {}", name, files));
  return parts.empty() ? "none that tandem parses" : Join(parts, ", ");
}

void Map::Params::Declare(Fields& fields) {
  fields.Add("path", path, "The folder to map; the root by default").Path().Positional();
}

std::string Map::Result::ToText() const {
  std::string text = fmt::format(
      "{}: {}, {} parsed, {}\nLanguages: {}\n", ShownPath(JoinPath(root, path)),
      Count(files, "file"), source_files, Count(symbols, "symbol"), DescribeLanguages(languages));
  if (!readme.empty()) text += fmt::format("Read first: {}\n", ShownPath(readme));
  if (!entry_points.empty()) text += "Entry points:\n";
  for (const std::string& entry_point : entry_points)
    text += fmt::format(" {}\n", ShownPath(entry_point));
  if (!folders.empty()) text += "Folders (files, symbols):\n";
  for (const Folder& folder : folders) {
    text += fmt::format(" {}/ {}, {}\n", ShownPath(folder.path), folder.files, folder.symbols);
  }
  return text;
}

void Map::Result::ToJson(Json& data) const {
  Json top_directories = Json::array();
  for (const Folder& folder : folders) {
    top_directories.push_back({{"path", folder.path.empty() ? "/" : folder.path},
                               {"files", folder.files},
                               {"symbols", folder.symbols}});
  }
  Json suggested = Json::array();
  if (!readme.empty()) suggested.push_back({{"command", "read"}, {"path", readme}});
  for (size_t i = 0; i < std::min(entry_points.size(), kSuggestedEntryPoints); ++i) {
    suggested.push_back({{"command", "skeleton"}, {"path", entry_points[i]}});
  }
  data = {{"root", root},
          {"path", path.empty() ? "." : path},
          {"languages", languages},
          {"files",
           {{"total", files},
            {"indexed", source_files},
            {"ignored", skipped_files},
            {"unsupported", files - source_files - skipped_files}}},
          {"symbols", symbols},
          {"entrypoints", entry_points},
          {"topDirectories", std::move(top_directories)},
          {"graph", {{"imports", imports}}},
          {"suggestedReads", std::move(suggested)}};
}

void Map::Result::Cut(size_t keep) {
  // Entry points get a third of the lines, or more if there are few folders.
  const size_t kept_folders =
      std::min(folders.size(), keep - std::min(entry_points.size(), (keep + 2) / 3));
  const size_t kept_entry_points = keep - kept_folders;
  omitted_folders += folders.size() - kept_folders;
  omitted_entry_points += entry_points.size() - kept_entry_points;
  folders.resize(kept_folders);
  entry_points.resize(kept_entry_points);
}

std::string Map::Result::Omitted() const {
  std::vector<std::string> parts;
  if (omitted_folders > 0) parts.push_back(Count(omitted_folders, "smaller folder"));
  if (omitted_entry_points > 0) parts.push_back(Count(omitted_entry_points, "entry point"));
  return parts.empty() ? "" : Join(parts, " and ") + " left out; pass a path, or raise budget";
}

}  // namespace tandem::api
