#include "protocol/api/skeleton.h"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <set>

#include "protocol/base/strings.h"

namespace tandem::api {
namespace {

using File = Skeleton::File;
using Row = Skeleton::Row;

constexpr auto kModeNames =
    std::to_array<std::string_view>({"full", "summary", "public_api", "rpc_api", "lifecycle",
                                     "app_dependencies", "public_methods"});

bool IsEssential(const Row& row) { return row.rank == 0; }

std::vector<const File*> ByPath(const std::vector<File>& files) {
  std::vector<const File*> sorted;
  sorted.reserve(files.size());
  for (const File& file : files) sorted.push_back(&file);
  std::ranges::sort(sorted, {}, &File::path);
  return sorted;
}

std::string HeadingOf(const File& file) {
  return fmt::format("{} ({}{})", ShownPath(file.path), Count(file.total_lines, "line"),
                     file.unsaved ? ", unsaved" : "");
}

std::string TextOf(const File& file) {
  std::vector<std::string> modules;
  std::set<std::string_view> seen;
  for (const Row& import : file.imports) {
    if (seen.insert(import.symbol.source).second) modules.push_back(import.symbol.source);
  }
  std::string rows;
  for (const Row& row : file.rows) {
    const SymbolInfo& symbol = row.symbol;
    const uint32_t first = symbol.extent.start.line + 1;
    const uint32_t last = symbol.extent.end.line + 1;
    // Several names can share one declaration, and an abbreviated signature may lack the name.
    const bool names_it = symbol.signature.find(symbol.name) != std::string::npos;
    const std::string line = fmt::format("\n{}{}{} {}{}", std::string(row.depth, ' '), first,
                                         last > first ? fmt::format("-{}", last) : "",
                                         names_it ? "" : symbol.name + ": ", symbol.signature);
    if (!rows.ends_with(line)) rows += line;
  }
  return fmt::format("{}{}{}\n", HeadingOf(file),
                     modules.empty() ? "" : "\nimports: " + EscapeControls(Join(modules, ", ")),
                     rows);
}

// "pets.py (9 lines): Cat {speak, purr}, greet"
std::string NamesOf(const File& file) {
  std::string text = HeadingOf(file);
  size_t depth = 0;
  for (const Row& row : file.rows) {
    text.append(depth - std::min(depth, row.depth), '}');
    text += &row == file.rows.data() ? ": " : row.depth > depth ? " {" : ", ";
    text += row.symbol.name;
    depth = row.depth;
  }
  return text.append(depth, '}') + '\n';
}

void WriteFile(const File& file, bool lists_signatures, Json& object) {
  object = {{"file", file.path},
            {"language", file.language},
            {"totalLines", file.total_lines},
            {"unsaved", file.unsaved},
            {"symbols", Json::array()}};
  std::vector<Json*> lists = {&object["symbols"]};
  for (const std::vector<Row>* rows : {&file.imports, &file.rows}) {
    for (const Row& row : *rows) {
      lists.resize(row.depth + 1);
      Json& item = lists.back()->emplace_back(Json{{"kind", NameOf(row.symbol.kind)}});
      row.symbol.AddTo(item);
      if (row.span) item["span"] = *row.span;
      lists.push_back(&(item["children"] = Json::array()));
    }
  }
  if (!lists_signatures) return;
  Json& signatures = object["signatures"] = Json::array();
  for (const Row& row : file.rows) {
    const Range& extent = row.symbol.extent;
    signatures.push_back(
        {{"name", row.symbol.name},
         {"kind", NameOf(row.symbol.kind)},
         {"signature", row.symbol.signature},
         {"range", {{"startLine", extent.start.line + 1}, {"endLine", extent.end.line + 1}}}});
  }
}

// Ends the signature after the name. Returns whether anything went.
bool Shorten(SymbolInfo& symbol) {
  const std::string& signature = symbol.signature;
  const std::string& name = symbol.name;
  size_t end = 0;
  for (size_t at = 0; end == 0 && (at = signature.find(name, at)) != std::string::npos; ++at) {
    const bool is_whole = (at == 0 || !IsWordByte(signature[at - 1])) &&
                          !IsWordByte(signature.c_str()[at + name.size()]);
    if (is_whole) end = at + name.size();
  }
  if (end == signature.size()) return false;
  symbol.signature = end > 0 ? signature.substr(0, end) : name;
  symbol.parameters.reset();
  symbol.type.clear();
  return true;
}

std::vector<Row*> ByRank(std::vector<File>& files) {
  std::vector<Row*> rows;
  for (File& file : files) {
    for (Row& row : file.rows) rows.push_back(&row);
  }
  std::ranges::stable_sort(rows, {}, &Row::rank);
  return rows;
}

}  // namespace

void Skeleton::Params::Declare(Fields& fields) {
  fields.Add("path", path, "A file or folder").Required().Path().Positional();
  fields.AddChoice("mode", mode, {kModeNames.begin(), kModeNames.end()},
                   "summary: names only. rpc_api: HTTP routes and rpc_ functions");
  fields.Add("publicOnly", public_only, "Only what is exported, with its public members");
  fields.Add("includeImports", include_imports, "Show imports");
  fields.Add("includePrivate", include_private, "Show private symbols");
  fields.Add("changedOnly", changed_only, "Only files changed in git or unsaved").Alias("changed");
  fields.Add("offset", offset, "Files of a folder, or symbols of a file, to skip").AtLeast(0);
  fields.Add("base", base, "With changedOnly: the commit to compare with, HEAD by default")
      .Unlisted();
  fields.Add("symbolsOnly", symbols_only, "Leave out imports, variables, constants and properties")
      .Unlisted();
  fields.Add("noImports", no_imports, "Leave out imports").Unlisted();
  fields.Add("includeRoutes", include_routes, "Show HTTP routes").Unlisted();
  fields.Add("maxFiles", max_files, "The most files of a folder to show").AtLeast(1).Unlisted();
  fields.Add("signatures", signatures, "In JSON, also list the signatures flat").Unlisted();
  fields.Add("spans", spans, "In JSON, add `span`: start and end in the text, in UTF-16")
      .Unlisted();
  fields.Add("startLine", start_line, "In a file: leave out what ends before this line")
      .AtLeast(1)
      .Unlisted();
}

std::string Skeleton::Result::ToText() const {
  const bool shows_all = mode == Mode::kFull || mode == Mode::kSummary;
  const std::string nothing =
      fmt::format("Nothing here that {} shows.\n", kModeNames[static_cast<size_t>(mode)]);
  if (files.empty()) {
    if (omitted_files > 0) return "";
    if (offset > 0) return fmt::format("No files are left after {}.\n", Count(offset, "file"));
    return shows_all ? "No source files here.\n" : nothing;
  }
  if (!shows_all && offset == 0 && omitted_rows == 0 && files.front().rows.empty() && !is_folder) {
    return TextOf(files.front()) + nothing;
  }
  std::vector<std::string> texts;
  texts.reserve(files.size());
  for (const File* file : ByPath(files)) {
    texts.push_back(mode == Mode::kSummary ? NamesOf(*file) : TextOf(*file));
  }
  return Join(texts, mode == Mode::kSummary ? "" : "\n");
}

void Skeleton::Result::ToJson(Json& data) const {
  if (!is_folder) return WriteFile(files.front(), lists_signatures, data);
  data = {{"files", offset + files.size() + (omitted_files_unseen ? 0 : omitted_files)},
          {"mode", kModeNames[static_cast<size_t>(mode)]},
          {"hasMore", omitted_files > 0},
          {"skeletons", Json::array()}};
  for (const File* file : ByPath(files)) {
    WriteFile(*file, lists_signatures, data["skeletons"].emplace_back());
  }
}

// A step for each row that may go and for each further file, one for each signature, and one for
// the imports and docs.
size_t Skeleton::Result::size() const {
  size_t steps = files.size();
  for (const File& file : files) {
    steps += 2 * file.rows.size();
    if (&file != files.data()) steps -= std::ranges::count_if(file.rows, IsEssential);
  }
  return steps;
}

void Skeleton::Result::Cut(size_t keep) {
  if (keep >= size()) return;
  const auto take = [&keep](size_t wanted) {
    const size_t taken = std::min(keep, wanted);
    keep -= taken;
    return taken;
  };
  // One row is always kept, or paging could never get past it.
  std::vector<Row>& first_rows = files.front().rows;
  const size_t essential = take(std::ranges::count_if(first_rows, IsEssential));
  size_t seen = 0;
  const auto next = std::ranges::find_if(first_rows, [&](const Row& row) {
    return IsEssential(row) && ++seen > std::max<size_t>(essential, 1) &&
           (is_folder || row.offset > offset);
  });
  if (next != first_rows.end()) next_row = *next;
  omitted_rows += first_rows.end() - next;
  first_rows.erase(next, first_rows.end());

  const size_t kept_files = 1 + take(files.size() - 1);
  omitted_files += files.size() - kept_files;
  files.resize(kept_files);

  constexpr size_t kCut = SIZE_MAX;
  const std::vector<Row*> rows = ByRank(files);
  for (Row* row : rows) {
    if (IsEssential(*row) || take(1) > 0) continue;
    if (omitted_rows++ == 0 && !is_folder && row->offset > offset) next_row = *row;
    row->rank = kCut;
  }
  for (Row* row : rows) {
    omitted_details |= !std::exchange(row->symbol.doc, "").empty();
    if (row->rank != kCut && take(1) == 0 && Shorten(row->symbol)) ++shortened_rows;
  }
  for (File& file : files) {
    omitted_details |= !std::exchange(file.imports, {}).empty();
    std::erase_if(file.rows, [](const Row& row) { return row.rank == kCut; });
  }
}

std::string Skeleton::Result::Omitted() const {
  std::vector<std::string> parts;
  std::vector<std::string> ways;
  if (omitted_files > 0) {
    parts.push_back((omitted_files_unseen ? "up to " : "") + Count(omitted_files, "more file"));
    ways.push_back(fmt::format("offset={} for the next", offset + files.size()));
  }
  if (omitted_rows > 0) parts.push_back(Count(omitted_rows, next_row ? "symbol" : "member"));
  if (shortened_rows > 0 && mode != Mode::kSummary) {
    parts.push_back(Count(shortened_rows, "full signature"));
  }
  if (omitted_details) parts.emplace_back("imports and docs");
  if (parts.empty() && shortened_rows == 0) return "";
  if (is_folder) {
    ways.emplace_back("a narrower path");
  } else if (next_row) {
    const std::vector<Row>& rows = files.front().rows;
    const bool shows_later = !rows.empty() && rows.back().offset > next_row->offset;
    ways.push_back(fmt::format("offset={} (or startLine={}) for {}", next_row->offset,
                               next_row->symbol.extent.start.line + 1,
                               shows_later ? "the members from there on" : "the next"));
  } else {
    ways.emplace_back("startLine for a later part");
  }
  return fmt::format("{} left out; raise budget, or pass {}",
                     parts.empty() ? "signatures" : Join(parts, ", "), Join(ways, ", or "));
}

}  // namespace tandem::api
