#include "protocol/api/map.h"

#include "protocol/compat/codebone/shared.h"
#include "protocol/compat/codebone/tools.h"

namespace tandem::compat::codebone {
namespace {

constexpr int64_t kLeastContextBudget = 4000;

std::string TextOf(Json& data) {
  Json& graph = data["graph"];
  std::string text = fmt::format(
      "Project: .\nLanguages: {}\nFiles: {} indexed, {} ignored, {} unsupported\n"
      "Graph: {} imports ({} resolved), {} exports\n\nEntrypoints:\n",
      api::DescribeLanguages(data["languages"].get<std::map<std::string, size_t>>()),
      Shown(data["files"]["indexed"]), Shown(data["files"]["ignored"]),
      Shown(data["files"]["unsupported"]), Shown(graph["imports"]), Shown(graph["resolvedImports"]),
      Shown(graph["exports"]));
  for (const Json& path : data["entrypoints"]) text += fmt::format("  {}\n", Shown(path));
  text += "\nSuggested first reads:\n" + CommandRows(data["suggestedReads"]);
  if (!data["topDirectories"].empty()) text += "\nTop directories:\n";
  for (Json& folder : data["topDirectories"]) {
    text += fmt::format("  {}: {} files, {} symbols\n", Shown(folder["path"]),
                        Shown(folder["files"]), Shown(folder["symbols"]));
  }
  if (!graph["hotFiles"].empty()) text += "\nHot files:\n";
  for (Json& file : graph["hotFiles"]) {
    text += fmt::format("  {}: imports {}, imported by {}\n", Shown(file["path"]),
                        Shown(file["imports"]), Shown(file["importedBy"]));
  }
  return text;
}

struct Map {
  static constexpr api::Spec kSpec{.name = "codebone_map",
                                   .summary =
                                       "A first look at the project: languages, entry points, "
                                       "folders and the files that the rest imports."};

  struct Params {
    void Declare(api::Fields& fields) {
      fields.Add("path", path, "The folder to map").Path().Positional();
      fields.Add("budget", budget, "A quarter of the budget to suggest for codebone_context");
      fields.Add("limit", limit, "Most folders to list, up to 1000");
      fields.Add("offset", offset, "Folders to skip").AtLeast(0);
      walk.Declare(fields);
    }

    std::string path = ".";
    int64_t budget = 1200;
    int64_t limit = 100;
    int64_t offset = 0;
    Walk walk;
  };

  static StatusOr<Payload> Answer(Backend& backend, const Params& params) {
    const int64_t limit = ClampLimit(params.limit);
    ASSIGN_OR_RETURN(Payload payload, Ask(backend, "map",
                                          {{"path", params.path},
                                           {"limit", limit},
                                           {"offset", params.offset},
                                           {"ignore", params.walk.Patterns()}}));
    Json& data = payload.data;
    for (const char* extra : {"root", "path", "about", "symbols", "keySymbols"}) data.erase(extra);
    data["files"].erase("total");
    Json reads = Json::array();
    for (Json& read : data["suggestedReads"]) {
      if (read["command"] == "context")
        read["budget"] = std::max(kLeastContextBudget, 4 * params.budget);
      if (read["command"] != "read") reads.push_back(std::move(read));
    }
    data["limit"] = limit;
    data["suggestedNextReads"] = SuggestedNextReads(reads, "a way into the project");
    data["suggestedReads"] = std::move(reads);
    payload.text = TextOf(data);
    return payload;
  }
};

}  // namespace

Translation MapTool() { return Translate<Enveloped<Map>>(); }

}  // namespace tandem::compat::codebone
