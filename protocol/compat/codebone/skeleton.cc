#include <limits>

#include "protocol/base/strings.h"
#include "protocol/compat/codebone/shared.h"
#include "protocol/compat/codebone/tools.h"

namespace tandem::compat::codebone {
namespace {

constexpr auto kModes =
    std::to_array<std::string_view>({"full", "summary", "public_api", "rpc_api", "lifecycle",
                                     "app_dependencies", "public_methods"});
// What a line of code is taken to cost.
constexpr int64_t kTokensPerLine = 20;
// The native budget bounds JSON, which is many times longer than the text.
constexpr int64_t kNoBudget = 1'000'000'000;

void ShapeSymbols(Json& symbols, const Json& file, const Json& language) {
  for (Json& symbol : symbols) {
    const std::string id = symbol["symbolId"];
    const Json span = symbol["span"];
    symbol.update(Json{{"contentHash", id.substr(id.rfind(':') + 1)},
                       {"confidence", "high"},
                       {"language", language},
                       {"file", file},
                       {"startByte", span[0]},
                       {"endByte", span[1]}});
    for (const char* extra : {"span", "line", "column", "container", "doc"}) symbol.erase(extra);
    ShapeSymbols(symbol["children"], file, language);
    if (symbol["children"].empty()) symbol.erase("children");
  }
}

std::string RowOf(const Json& symbol, size_t depth) {
  return fmt::format("{}{}..{}  {} {}\n", std::string(2 * depth, ' '),
                     Shown(symbol.at("startLine")), Shown(symbol.at("endLine")),
                     ToUpper(symbol.at("kind")), Shown(symbol.at("signature")));
}

std::string RowsOf(const Json& symbols, size_t depth) {
  std::string text;
  for (const Json& symbol : symbols) {
    // One statement may import or declare several names.
    if (const std::string row = RowOf(symbol, depth); !text.ends_with(row)) text += row;
    text += RowsOf(Member(symbol, "children"), depth + 1);
  }
  return text;
}

std::string NamesOf(const Json& symbols, size_t depth) {
  std::string text;
  for (const Json& symbol : symbols) {
    if (symbol.at("kind") == "import") continue;
    text += fmt::format("{:>4}  {}{:<{}} {}\n", Shown(symbol.at("startLine")),
                        std::string(2 * depth, ' '), ToUpper(symbol.at("kind")),
                        depth == 0 ? 10 : 8, Shown(symbol.at("name")));
    text += NamesOf(Member(symbol, "children"), depth + 1);
  }
  return text;
}

std::string TextOf(const Json& file, bool in_folder) {
  const std::string rows = RowsOf(file.at("symbols"), 0);
  const int64_t lines = file.at("totalLines");
  const std::string heading =
      fmt::format("{} ({} lines, ~{} tokens hidden)", Shown(file.at("file")), lines,
                  std::max<int64_t>(lines * kTokensPerLine - std::ssize(rows) / kBytesPerToken, 0));
  return in_folder ? fmt::format("═══ {} ═══\n{}\n", heading, rows)
                   : fmt::format("{}\n\n{}", heading, rows);
}

std::string SummaryOf(const Json& file) {
  return fmt::format("═══ {} ({} lines) ═══\n{}\n", Shown(file.at("file")),
                     Shown(file.at("totalLines")), NamesOf(file.at("symbols"), 0));
}

// A summary is charged for its signatures too, since its data has them.
bool FolderFits(const Json& data, int64_t bytes) {
  for (const Json& file : data.at("skeletons")) bytes -= std::ssize(TextOf(file, true));
  return bytes >= 0;
}

// As codebone does, this passes over what is too large and goes on with the next symbol.
void FitFile(Json& file, bool in_folder, int64_t bytes, api::Notes& notes) {
  const int64_t whole = std::ssize(TextOf(file, in_folder));
  if (whole <= bytes) return;
  // The heading's count of hidden tokens may gain digits.
  bytes -= whole - std::ssize(RowsOf(file["symbols"], 0)) + std::numeric_limits<int32_t>::digits10;
  if (bytes < 0) notes.warnings.emplace_back("BUDGET_TOO_SMALL:the heading alone takes more");
  Json kept = Json::array();
  std::optional<int64_t> first_cut;
  // Those of the first symbol that was cut, if its own row is kept.
  Json members = Json::array();
  size_t owner = 0;
  for (Json& symbol : file["symbols"]) {
    int64_t size = std::ssize(RowOf(symbol, 0));
    if (const int64_t more = std::ssize(RowsOf(symbol["children"], 1)); size + more <= bytes) {
      size += more;
    } else {
      Json cut = std::exchange(symbol["children"], Json::array());
      if (!first_cut && size <= bytes) {
        members = std::move(cut);
        owner = kept.size();
      }
      if (!first_cut) first_cut = symbol["startLine"].get<int64_t>();
    }
    if (size > bytes) continue;
    bytes -= size;
    kept.push_back(std::move(symbol));
  }
  // They get what is left, so that startLine can page through a large class.
  for (Json& member : members) {
    first_cut = member["startLine"].get<int64_t>();
    bytes -= std::ssize(RowOf(member, 1) + RowsOf(member["children"], 2));
    if (bytes < 0) break;
    kept[owner]["children"].push_back(std::move(member));
  }
  file["symbols"] = std::move(kept);
  if (!first_cut) return;
  notes.truncated = true;
  notes.warnings.push_back(
      fmt::format("TRUNCATED:symbols of {} are left out from line {} on; raise budget, or pass "
                  "that path and startLine={}",
                  Shown(file["file"]), *first_cut, *first_cut));
}

// The flat list, of the symbols that are left.
void AddSignatures(const Json& symbols, Json& list) {
  for (const Json& symbol : symbols) {
    if (symbol.at("kind") == "import") continue;
    list.push_back({{"name", symbol.at("name")},
                    {"kind", symbol.at("kind")},
                    {"signature", symbol.at("signature")},
                    {"range", RangeOf(symbol)}});
    AddSignatures(Member(symbol, "children"), list);
  }
}

void ShapeFile(Json& file) {
  ShapeSymbols(file.at("symbols"), file.at("file"), file.at("language"));
  if (file.contains("signatures"))
    AddSignatures(file["symbols"], file["signatures"] = Json::array());
}

void ShapeFolder(Payload& payload, int64_t bytes) {
  Json& data = payload.data;
  data.update(Json{{"files", data["skeletons"].size()}, {"total", data["files"]}});
  const bool names_only = data["mode"] == "summary";
  for (Json& file : data["skeletons"]) {
    FitFile(file, /*in_folder=*/true, bytes, payload.notes);
    ShapeFile(file);
    file["schemaVersion"] = kSchemaVersion;
    payload.text += names_only ? SummaryOf(file) : TextOf(file, /*in_folder=*/true);
  }
  if (payload.text.empty()) payload.text = "No file has anything to show.\n";
  payload.text.pop_back();
}

// With as many of a folder's files as fit in `bytes`, but at least one.
StatusOr<Payload> AskForFiles(Backend& backend, Json arguments, int64_t bytes) {
  ASSIGN_OR_RETURN(Payload all, Ask(backend, "skeleton", arguments));
  if (!all.data.contains("skeletons") || FolderFits(all.data, bytes)) return all;
  const auto first = [&](size_t files) {
    arguments["maxFiles"] = std::max<size_t>(files, 1);
    return Ask(backend, "skeleton", arguments);
  };
  return first(api::internal::MostThatFit(all.data["skeletons"].size() - 1, [&](size_t files) {
    const StatusOr<Payload> fewer = first(files);
    return fewer.ok() && FolderFits(fewer->data, bytes);
  }));
}

struct Skeleton {
  static constexpr api::Spec kSpec{
      .name = "codebone_skeleton",
      .summary =
          "The definitions in a file or folder, with signatures, lines and ids, but no bodies."};

  struct Params {
    void Declare(api::Fields& fields) {
      fields.Add("path", path, "A file or folder").Required().Path().Positional();
      fields.Add(
          "mode", mode,
          "full, summary, public_api, rpc_api, lifecycle, app_dependencies or public_methods");
      fields.Add("budget", budget, "Most tokens of text to return").AtLeast(1);
      fields.Add("publicOnly", public_only, "Only what is exported, with its public members");
      fields.Add("symbolsOnly", symbols_only,
                 "Leave out imports, variables, constants and properties");
      fields.Add("includeImports", include_imports, "Show imports");
      fields.Add("noImports", no_imports, "Leave out imports").Unlisted();
      fields.Add("includePrivate", include_private, "Show private symbols");
      fields.Add("includeRoutes", include_routes, "Show HTTP routes");
      fields.Add("changedOnly", changed_only, "Only files changed in git or unsaved");
      fields.Add("maxFiles", max_files, "The most files of a folder to show").AtLeast(1);
      fields.Add("signatures", signatures, "Also list the signatures flat");
      fields.Add("offset", offset, "Files of a folder, or symbols of a file, to skip").AtLeast(0);
      fields.Add("startLine", start_line, "Leave out what ends before this line").Unlisted();
      fields.Add("maxFileBytes", max_file_bytes, kNoEffect);
    }

    std::string path;
    std::string mode = "full";
    int64_t budget = 12'000;
    bool public_only = false;
    bool symbols_only = false;
    bool include_imports = true;
    bool no_imports = false;
    bool include_private = false;
    bool include_routes = true;
    bool changed_only = false;
    int64_t max_files = 50;
    bool signatures = false;
    int64_t offset = 0;
    int64_t start_line = 1;
    std::optional<int64_t> max_file_bytes;
  };

  static StatusOr<Payload> Answer(Backend& backend, const Params& params) {
    const Json arguments = {{"path", params.path},
                            {"mode", KnownMode(params.mode, kModes)},
                            {"publicOnly", params.public_only},
                            {"symbolsOnly", params.symbols_only},
                            {"includeImports", params.include_imports && !params.no_imports},
                            {"includePrivate", params.include_private},
                            {"includeRoutes", params.include_routes},
                            {"changedOnly", params.changed_only},
                            {"maxFiles", params.max_files},
                            {"signatures", params.signatures},
                            {"offset", params.offset},
                            {"startLine", params.start_line},
                            {"spans", true},
                            {"budget", kNoBudget}};
    const int64_t bytes = std::min(params.budget, kNoBudget) * kBytesPerToken;
    ASSIGN_OR_RETURN(Payload payload, AskForFiles(backend, arguments, bytes));
    if (payload.data.contains("skeletons")) {
      ShapeFolder(payload, bytes);
    } else {
      FitFile(payload.data, /*in_folder=*/false, bytes, payload.notes);
      ShapeFile(payload.data);
      payload.text = TextOf(payload.data, /*in_folder=*/false);
    }
    if (payload.notes.truncated) {
      payload.data["omitted"].push_back(
          {{"path", params.path}, {"reason", "over budget or maxFiles"}});
    }
    return payload;
  }
};

}  // namespace

Translation SkeletonTool() { return Translate<Enveloped<Skeleton>>(); }

}  // namespace tandem::compat::codebone
