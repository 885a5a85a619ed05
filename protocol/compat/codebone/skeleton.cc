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

std::string RowsOf(const Json& symbols, size_t depth) {
  std::string text;
  for (const Json& symbol : symbols) {
    const std::string kind = ToUpper(symbol.at("kind"));
    const std::string row =
        fmt::format("{}{}..{}  {} {}\n", std::string(2 * depth, ' '), Shown(symbol.at("startLine")),
                    Shown(symbol.at("endLine")), kind, Shown(symbol.at("signature")));
    // One statement may import or declare several names.
    if (!text.ends_with(row)) text += row;
    text += RowsOf(Member(symbol, "children"), depth + 1);
  }
  return text;
}

std::string TextOf(const Json& file) {
  const std::string rows = RowsOf(file.at("symbols"), 0);
  const int64_t lines = file.at("totalLines");
  return fmt::format("{} ({} lines, ~{} tokens hidden)\n{}", Shown(file.at("file")), lines,
                     std::max<int64_t>(lines * kTokensPerLine - api::EstimateTokens(rows), 0),
                     rows);
}

std::string NamesOf(const Json& file) {
  std::vector<std::string> names;
  for (const Json& symbol : file.at("symbols")) {
    if (symbol.at("kind") != "import") names.push_back(Shown(symbol.at("name")));
  }
  return fmt::format("{}: {}\n", Shown(file.at("file")), Join(names, ", "));
}

void ShapeFile(Json& file) {
  ShapeSymbols(file.at("symbols"), file.at("file"), file.at("language"));
}

void ShapeFolder(Payload& payload) {
  Json& data = payload.data;
  data.update(Json{{"files", data["skeletons"].size()}, {"total", data["files"]}});
  const bool names_only = data["mode"] == "summary";
  for (Json& file : data["skeletons"]) {
    ShapeFile(file);
    file["schemaVersion"] = kSchemaVersion;
    payload.text += names_only ? NamesOf(file)
                               : fmt::format("═══ {} ═══\n{}\n", Shown(file["file"]), TextOf(file));
  }
  if (payload.text.empty()) payload.text = "No file has anything to show.";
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
      fields.Add("budget", budget, "Most tokens to return").AtLeast(1);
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
    Json arguments = {{"path", params.path},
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
                      {"spans", true}};
    return WithinBudget(params.budget, [&](int64_t budget) -> StatusOr<Payload> {
      arguments["budget"] = budget;
      ASSIGN_OR_RETURN(Payload payload, Ask(backend, "skeleton", arguments));
      if (payload.data.contains("skeletons")) {
        ShapeFolder(payload);
      } else {
        ShapeFile(payload.data);
        payload.text = TextOf(payload.data);
      }
      if (payload.notes.truncated) {
        payload.data["omitted"].push_back(
            {{"path", params.path}, {"reason", "over budget or maxFiles"}});
      }
      return payload;
    });
  }
};

}  // namespace

Translation SkeletonTool() { return Translate<Enveloped<Skeleton>>(); }

}  // namespace tandem::compat::codebone
