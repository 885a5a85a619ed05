#include "protocol/base/strings.h"
#include "protocol/compat/codebone/shared.h"
#include "protocol/compat/codebone/tools.h"

namespace tandem::compat::codebone {
namespace {

constexpr auto kModes = std::to_array<std::string_view>(
    {"full", "overview", "edit_prep", "composition", "architecture", "test_impact"});
// The whole text is in `items`.
constexpr size_t kMostSnippetBytes = 200;
constexpr size_t kMostGoalBytes = 200;

// `items` by file. What only this shows is taken out of them.
Json FilesOf(Json& items) {
  Json files = Json::array();
  for (Json& item : items) {
    if (!item.contains("language")) continue;
    if (files.empty() || files.back()["path"] != item["path"]) {
      files.push_back({{"path", item["path"]},
                       {"language", item["language"]},
                       {"confidence", "high"},
                       {"reason", item["reason"]},
                       {"tokenEstimate", 0},
                       {"symbols", Json::array()}});
    }
    Json& file = files.back();
    const std::string content = item["content"];
    file["tokenEstimate"] = file["tokenEstimate"].get<int64_t>() + api::EstimateTokens(content);
    if (item.contains("symbolId")) {
      file["symbols"].push_back(
          {{"id", item["symbolId"]},
           {"name", item["name"]},
           {"kind", item["kind"]},
           {"range", RangeOf(item)},
           {"reason", item["reason"]},
           {"snippet", Abbreviate(StringMember(item, "signature"), kMostSnippetBytes)},
           {"docs", item["doc"]}});
    }
    for (const char* extra :
         {"language", "name", "kind", "startLine", "endLine", "signature", "doc"})
      item.erase(extra);
  }
  return files;
}

void ShapeArchitecture(Json& architecture, const Json& ranked, const Json& test_relations) {
  const auto paths_of = [](const Json& list) {
    Json paths = Json::array();
    for (const Json& entry : list) paths.push_back(entry.at("path"));
    return paths;
  };
  for (const char* list :
       {"routes", "rpc", "dependencies", "tables", "serviceEdges", "exports", "hotFiles"}) {
    architecture.emplace(list, Json::array());
  }
  architecture.emplace("layers", Json::object());
  for (const char* list : {"entrypoints", "changed"})
    architecture[list] = paths_of(Member(architecture, list));
  architecture["files"] = paths_of(ranked);
  architecture["testRelations"] = test_relations;
  for (Json file : ranked) {
    for (const Json& name : file.at("exports"))
      architecture["exports"].push_back({{"path", file.at("path")}, {"name", name}});
    file.erase("exports");
    architecture["hotFiles"].push_back(std::move(file));
  }
}

std::string TextOf(const Json& data) {
  const Json& items = data.at("items");
  const bool is_full = data.at("mode") == "full";
  std::string text;
  if (is_full) {
    text = fmt::format("Context pack: {} tokens, {} included\n", Shown(data.at("usedTokens")),
                       items.size());
  }
  for (size_t i = 0; i < items.size(); ++i) {
    const Json& item = items[i];
    // The other modes open with their summary.
    if (is_full || i > 0) {
      text += fmt::format("\n{}. {} {} ({})\n", i + 1, Shown(item.at("path")),
                          Shown(item.at("type")), Shown(item.at("reason")));
    }
    text += StringMember(item, "content") + '\n';
  }
  if (data.contains("message")) text += Shown(data.at("message")) + '\n';
  if (!is_full) return text;
  text += "\nNext reads:\n" + CommandRows(data.at("nextReads"));
  if (!data.at("testRelations").empty()) text += "\nRelated tests:\n";
  for (const Json& relation : data.at("testRelations")) {
    text += fmt::format("  {} -> {} ({})\n", Shown(relation.at("test")),
                        Shown(relation.at("source")), Shown(relation.at("reason")));
  }
  return text;
}

void Shape(Payload& payload) {
  Json& data = payload.data;
  const Json details = data["details"];
  Json files = FilesOf(data["items"]);
  size_t symbols = 0;
  for (const Json& file : files) symbols += file.at("symbols").size();
  data.update(
      Json{{"strategy",
            {{"queryTerms", data["terms"]},
             {"selectedFiles", files.size()},
             {"selectedSymbols", symbols},
             {"fallbackUsed", details.at("matched") == false},
             {"ignoredFiles", details.at("skippedFiles")},
             {"parseErrors", details.at("unparsedFiles")}}},
           {"suggestedNextReads", SuggestedNextReads(data["nextReads"], "not shown in full")}});
  data["files"] = std::move(files);
  if (data.contains("architecture"))
    ShapeArchitecture(data["architecture"], details.at("files"), data["testRelations"]);
  for (const char* extra : {"details", "terms"}) data.erase(extra);
  payload.text = TextOf(data);
}

struct Context {
  static constexpr api::Spec kSpec{
      .name = "codebone_context",
      .summary =
          "The code that bears on a goal, best first, or a summary of the project around it."};

  struct Params {
    void Declare(api::Fields& fields) {
      fields.Add("goal", goal, "The task or question").Required().Positional();
      fields.Add("goals", goals, "Further goals");
      fields.Add("symbols", symbols, "Definitions to show first");
      fields.Add("path", path, "Look only in this folder or file").Path();
      fields.Add("budget", budget, "Most tokens to return, from 1000 to 50000");
      fields.Add("mode", mode,
                 "full, overview, edit_prep, composition, architecture or test_impact");
      fields.Add("includeTests", include_tests, "Show related tests");
      fields.Add("changedOnly", changed_only, "Only files changed in git or unsaved");
      fields.Add("productionOnly", production_only, "No tests, mocks or examples");
      fields.Add("testsOnly", tests_only, "Only tests");
      fields.Add("includeMocks", include_mocks, "Look in folders of mocks and fixtures");
      fields.Add("includeConfig", include_config, "Look in folders of settings");
      fields.Add("includeMigrations", include_migrations, "Look in folders of migrations");
      walk.Declare(fields);
    }

    std::string goal;
    std::vector<std::string> goals;
    std::vector<std::string> symbols;
    std::string path = ".";
    int64_t budget = 8000;
    std::string mode = "full";
    bool include_tests = true;
    bool changed_only = false;
    bool production_only = false;
    bool tests_only = false;
    bool include_mocks = false;
    bool include_config = false;
    bool include_migrations = false;
    Walk walk;
  };

  static StatusOr<Payload> Answer(Backend& backend, const Params& params) {
    Json arguments = {{"goal", params.goal},
                      {"goals", params.goals},
                      {"symbols", params.symbols},
                      {"path", params.path},
                      {"mode", KnownMode(params.mode, kModes)},
                      {"includeTests", params.include_tests},
                      {"changedOnly", params.changed_only},
                      {"productionOnly", params.production_only},
                      {"testsOnly", params.tests_only},
                      {"includeMocks", params.include_mocks},
                      {"includeConfig", params.include_config},
                      {"includeMigrations", params.include_migrations},
                      {"ignore", params.walk.Patterns()},
                      {"details", true}};
    std::vector<std::string> goals = {Abbreviate(params.goal, kMostGoalBytes)};
    for (const std::string& goal : params.goals) goals.push_back(Abbreviate(goal, kMostGoalBytes));
    const int64_t asked = ClampBudget(params.budget);
    return WithinBudget(asked, [&](int64_t budget) -> StatusOr<Payload> {
      // Leaves room for what is added here, which mostly spares a second ranking.
      arguments["budget"] = std::max<int64_t>(budget * 4 / 5, 1);
      ASSIGN_OR_RETURN(Payload payload, Ask(backend, "context", arguments));
      payload.data.update(Json{{"goal", goals.front()},
                               {"goals", goals},
                               {"budget", asked},
                               {"requestedSymbols", params.symbols},
                               {"root", backend.root()}});
      Shape(payload);
      return payload;
    });
  }
};

}  // namespace

Translation ContextTool() { return Translate<Enveloped<Context>>(); }

}  // namespace tandem::compat::codebone
