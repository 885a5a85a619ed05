#include "protocol/api/map.h"

#include <nlohmann/json.hpp>

#include "protocol/api/symbol_info.h"
#include "protocol/base/path.h"
#include "protocol/base/strings.h"

namespace tandem::api {
namespace {

constexpr size_t kSuggestedFiles = 3;
constexpr size_t kUsualEntryPoints = 6;
constexpr size_t kHotFilesInText = 4;
constexpr size_t kSignatureBytes = 70;
constexpr int64_t kLeastContextBudget = 4000;

// What tells most of a signature: a function's parameters, or a type's bases.
std::string_view TailOf(const Map::KeySymbol& symbol) {
  const std::string_view signature = symbol.detail->signature;
  size_t name = signature.find(symbol.name);
  while (name != signature.npos && name > 0 && IsWordByte(signature[name - 1])) {
    name = signature.find(symbol.name, name + 1);
  }
  if (name == signature.npos) return {};
  std::string_view tail = signature.substr(name + symbol.name.size());
  for (size_t depth = 0; !tail.empty() && (depth > 0 || tail[0] == '<'); tail.remove_prefix(1)) {
    if (tail[0] == '<') ++depth;
    if (tail[0] == '>') --depth;
  }
  for (const std::string_view start : {"(", ": ", " : ", " < ", " extends ", " implements "}) {
    if (tail.starts_with(start)) return tail;
  }
  return {};
}

// Under their folders, which come in the order of their best symbols.
std::string SymbolsAsText(std::vector<Map::KeySymbol> symbols) {
  std::string text;
  for (auto next = symbols.begin(); next != symbols.end();) {
    const std::string folder(ParentOf(next->file));
    const auto end = std::stable_partition(next, symbols.end(), [&](const Map::KeySymbol& each) {
      return ParentOf(each.file) == folder;
    });
    const bool has_heading = !folder.empty() && end - next > 1;
    if (has_heading) text += fmt::format(" {}/\n", ShownPath(folder));
    for (; next != end; ++next) {
      text += fmt::format("{}{}:{} {} {}", has_heading ? "  " : " ",
                          ShownPath(has_heading ? NameOfFile(next->file) : next->file),
                          next->line + 1, NameOf(next->kind), EscapeControls(next->name));
      if (next->detail && !next->detail->summary.empty()) {
        text += " - " + EscapeControls(next->detail->summary);
      } else if (next->detail) {
        text += EscapeControls(Abbreviate(TailOf(*next), kSignatureBytes));
      }
      text += '\n';
    }
  }
  return text;
}

Json SymbolsAsJson(const std::vector<Map::KeySymbol>& symbols) {
  Json list = Json::array();
  for (const Map::KeySymbol& symbol : symbols) {
    Json item = {{"name", symbol.name},
                 {"kind", NameOf(symbol.kind)},
                 {"file", symbol.file},
                 {"line", symbol.line + 1},
                 {"usedBy", symbol.used_by}};
    if (symbol.detail) {
      item["signature"] = symbol.detail->signature;
      if (!symbol.detail->summary.empty()) item["summary"] = symbol.detail->summary;
      item["symbolId"] = symbol.detail->symbol_id;
    }
    list.push_back(std::move(item));
  }
  return list;
}

Json SuggestedReads(const Map::Result& map) {
  std::vector<std::string> paths;
  const auto suggest = [&](const std::string& path, size_t most) {
    if (paths.size() < most && std::ranges::count(paths, path) == 0) paths.push_back(path);
  };
  for (const Map::EntryPoint& entry : map.entry_points) suggest(entry.path, kSuggestedFiles);
  for (const Map::KeySymbol& symbol : map.key_symbols) suggest(symbol.file, kSuggestedFiles + 1);
  Json reads = Json::array();
  if (!map.readme.empty()) reads.push_back({{"command", "read"}, {"path", map.readme}});
  for (const std::string& path : paths) reads.push_back({{"command", "skeleton"}, {"path", path}});
  if (paths.empty()) return reads;
  reads.push_back({{"command", "context"},
                   {"goal", "understand the architecture"},
                   {"budget", std::max(kLeastContextBudget, 4 * map.budget)}});
  return reads;
}

template <class Item>
void DropLast(std::vector<Item>& items, size_t& omitted) {
  items.pop_back();
  ++omitted;
}

// First the tails of long lists, then detail, and only then what a map must have.
void DropLeastTelling(Map::Result& map) {
  if (map.folders.size() > Map::FoldersFor(map.budget)) {
    return DropLast(map.folders, map.omitted_folders);
  }
  if (map.entry_points.size() > kUsualEntryPoints) {
    return DropLast(map.entry_points, map.omitted_entry_points);
  }
  const auto detailed =
      std::find_if(map.key_symbols.rbegin(), map.key_symbols.rend(),
                   [](const Map::KeySymbol& each) { return each.detail.has_value(); });
  map.lost_detail |= detailed != map.key_symbols.rend() || !map.hot_files.empty();
  if (detailed != map.key_symbols.rend()) return detailed->detail.reset();
  if (!map.hot_files.empty()) return map.hot_files.pop_back();
  // For each entry point, two folders and three symbols.
  const size_t symbols = 2 * map.key_symbols.size();
  const size_t folders = 3 * map.folders.size();
  const size_t entry_points = 6 * map.entry_points.size();
  if (symbols >= std::max(folders, entry_points))
    return DropLast(map.key_symbols, map.omitted_symbols);
  if (folders >= entry_points) return DropLast(map.folders, map.omitted_folders);
  DropLast(map.entry_points, map.omitted_entry_points);
}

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
  fields.Add("ignore", ignore, "Patterns of files to leave out, as in .gitignore").Unlisted();
  fields.Add("limit", limit, "List the folders in pages of this many").AtLeast(1).Unlisted();
  fields.Add("offset", offset, "Folders to skip").AtLeast(0).Unlisted();
}

std::string Map::Result::ToText() const {
  std::string text = fmt::format("{}: {}, {} parsed, {}\n", ShownPath(JoinPath(root, path)),
                                 Count(files, "file"), source_files, Count(symbols, "symbol"));
  if (!about.empty()) text += fmt::format("About: {}\n", EscapeControls(about));
  text += fmt::format("Languages: {}\n", DescribeLanguages(languages));
  if (!readme.empty()) text += fmt::format("Read first: {}\n", ShownPath(readme));
  if (!entry_points.empty()) text += "Entry points:\n";
  for (const auto& [file, reason] : entry_points) {
    text += fmt::format(" {}{}\n", ShownPath(file),
                        reason.empty() ? "" : fmt::format(" ({})", EscapeControls(reason)));
  }
  if (!folders.empty()) text += "Folders (files, symbols):\n";
  for (const Folder& folder : folders) {
    text += fmt::format(" {}/ {}, {}\n", folder.path.empty() ? "." : ShownPath(folder.path),
                        folder.files, folder.symbols);
  }
  if (!key_symbols.empty()) {
    text +=
        fmt::format("Key symbols{}:\n{}",
                    sample ? fmt::format(", ranked from a sample of {} files", sample->files) : "",
                    SymbolsAsText(key_symbols));
  }
  std::vector<std::string> hot;
  for (const HotFile& file : hot_files) {
    const bool is_news = std::ranges::count(key_symbols, file.path, &KeySymbol::file) == 0 &&
                         std::ranges::count(entry_points, file.path, &EntryPoint::path) == 0;
    if (is_news && hot.size() < kHotFilesInText && file.imported_by > 1) {
      hot.push_back(ShownPath(file.path));
    }
  }
  if (!hot.empty()) text += fmt::format("Also much imported: {}\n", Join(hot, ", "));
  return text;
}

void Map::Result::ToJson(Json& data) const {
  Json entries = Json::array();
  for (const EntryPoint& entry : entry_points) entries.push_back(entry.path);
  Json top_directories = Json::array();
  for (const Folder& folder : folders) {
    top_directories.push_back({{"path", folder.path.empty() ? "/" : folder.path},
                               {"files", folder.files},
                               {"symbols", folder.symbols}});
  }
  Json graph = {{"imports", imports},
                {"resolvedImports", resolved_imports},
                {"exports", exports},
                {"hotFiles", Json::array()}};
  for (const HotFile& file : hot_files) {
    graph["hotFiles"].push_back(
        {{"path", file.path}, {"imports", file.imports}, {"importedBy", file.imported_by}});
  }
  if (sample) graph["sample"] = {{"files", sample->files}, {"imports", sample->imports}};
  data = {{"root", root},
          {"path", path.empty() ? "." : path},
          {"about", about},
          {"languages", languages},
          {"files",
           {{"total", files},
            {"indexed", source_files},
            {"ignored", skipped_files},
            {"unsupported", files - source_files - skipped_files}}},
          {"symbols", symbols},
          {"entrypoints", std::move(entries)},
          {"topDirectories", std::move(top_directories)},
          {"keySymbols", SymbolsAsJson(key_symbols)},
          {"graph", std::move(graph)},
          {"suggestedReads", SuggestedReads(*this)}};
  if (!offset) return;
  data["total"] = total_folders;
  data["offset"] = *offset;
  data["hasMore"] = omitted_folders > 0;
}

size_t Map::Result::size() const {
  const size_t details = std::ranges::count_if(
      key_symbols, [](const KeySymbol& symbol) { return symbol.detail.has_value(); });
  return folders.size() + entry_points.size() + hot_files.size() + key_symbols.size() + details;
}

void Map::Result::Cut(size_t keep) {
  for (size_t left = size(); left > keep; --left) DropLeastTelling(*this);
}

std::string Map::Result::Omitted() const {
  std::vector<std::string> parts;
  if (omitted_folders > 0) parts.push_back(Count(omitted_folders, "smaller folder"));
  if (omitted_entry_points > 0) parts.push_back(Count(omitted_entry_points, "entry point"));
  if (omitted_symbols > 0) parts.push_back(Count(omitted_symbols, "key symbol"));
  if (lost_detail) parts.emplace_back("some detail");
  if (offset && omitted_folders > 0) {
    return fmt::format("{} left out; pass offset={} for the next", Join(parts, ", "),
                       *offset + folders.size());
  }
  return parts.empty() ? "" : Join(parts, ", ") + " left out; pass a path, or raise budget";
}

}  // namespace tandem::api
