#include "protocol/base/strings.h"
#include "protocol/compat/codebone/shared.h"
#include "protocol/compat/codebone/tools.h"

namespace tandem::compat::codebone {
namespace {

Json ReferenceOf(const Json& use) {
  const Json& enclosing = use.at("enclosing");
  return {{"path", use.at("path")},
          {"symbolName", use.at("symbolName")},
          {"line", use.at("line")},
          {"reason", enclosing.is_null() ? "used at the top level" : "used in " + Shown(enclosing)},
          {"confidence", use.at("confidence")}};
}

Json NextReadsOf(const Json& data) {
  Json reads = Json::array();
  if (const Json& id = MemberAtPath(data, "target.symbol.id"); !id.is_null()) {
    reads.push_back({{"command", "read"},
                     {"path", data.at("target").at("path")},
                     {"symbolId", id},
                     {"reason", "the target"}});
  }
  for (const char* list : {"references", "likelyTests", "importedBy"}) {
    for (const Json& entry : data.at(list)) {
      const bool is_new = std::none_of(reads.begin(), reads.end(), [&](const Json& read) {
        return read.at("path") == entry.at("path");
      });
      if (is_new)
        reads.push_back(
            {{"command", "skeleton"}, {"path", entry.at("path")}, {"reason", entry.at("reason")}});
    }
  }
  return SuggestedNextReads(reads, "");
}

std::string TextOf(const Json& data) {
  const Json& name = MemberAtPath(data, "target.symbol.name");
  std::string text = fmt::format("Impact of {}{}\n", Shown(data.at("target").at("path")),
                                 name.is_null() ? "" : " " + Shown(name));
  if (!data.at("imports").empty()) text += "Imports:\n";
  for (const Json& import : data.at("imports")) {
    text += fmt::format("  {}\n", Shown(import.value("resolvedPath", import.at("specifier"))));
  }
  for (const auto& [list, title] : {std::pair("importedBy", "Imported by"),
                                    {"references", "References"},
                                    {"related", "Related"},
                                    {"likelyTests", "Likely tests"}}) {
    if (!data.at(list).empty()) text += fmt::format("{}:\n", title);
    for (const Json& entry : data.at(list)) {
      text += fmt::format("  {}{}  {} ({})\n", Shown(entry.at("path")),
                          entry.contains("line") ? ":" + Shown(entry.at("line")) : "",
                          Shown(entry.at("reason")), Shown(entry.at("confidence")));
    }
  }
  return text;
}

void Shape(Payload& payload, Json target, bool names_symbol) {
  Json& data = payload.data;
  if (names_symbol) {
    const Json& symbol = data.at("symbols").at(0);
    target["path"] = symbol.at("path");
    target["symbol"] = {{"id", symbol.at("symbolId")},
                        {"name", symbol.at("qualifiedName")},
                        {"kind", symbol.at("kind")},
                        {"range", RangeOf(symbol)}};
  }
  data.erase("symbols");
  data["target"] = std::move(target);
  data.emplace("imports", Json::array());
  for (Json& use : data["references"]) use = ReferenceOf(use);
  for (Json& importer : data["importedBy"])
    importer.update(Json{{"reason", "imports it"}, {"confidence", "high"}});
  for (Json& relative : data["related"]) {
    relative["reason"] = fmt::format("{} {} {}", Shown(relative["symbol"]),
                                     Shown(relative["relationship"]), Shown(relative["of"]));
    relative.erase("of");
  }
  data["suggestedNextReads"] = NextReadsOf(data);
  payload.text = TextOf(data);
}

struct Impact {
  static constexpr api::Spec kSpec{.name = "codebone_impact",
                                   .summary =
                                       "What a change to a file, a symbol or some lines would "
                                       "affect: importers, uses, subtypes and tests."};

  struct Params {
    void Declare(api::Fields& fields) {
      fields.Add("path", path, "The file").Required().Path().Positional();
      fields.Add("symbol", symbol, "Only this symbol, by plain or qualified name");
      fields.Add("symbolId", symbol_id, "Only this symbol, by the id that another tool gave");
      fields.Add("lines", lines, "Only the symbols on these lines, as in 10:40");
      fields.Add("budget", budget, "Most tokens to return, from 1000 to 50000");
    }

    Status Check() const {
      const int given =
          (symbol.empty() ? 0 : 1) + (symbol_id.empty() ? 0 : 1) + (lines.empty() ? 0 : 1);
      return given > 1
                 ? Error(ErrorCode::kInvalidInput, "pass at most one of symbol, symbolId and lines")
                 : OkStatus();
    }

    std::string path;
    std::string symbol;
    std::string symbol_id;
    std::string lines;
    int64_t budget = 6000;
  };

  static StatusOr<Payload> Answer(Backend& backend, const Params& params) {
    Json arguments = {{"path", params.path},
                      {"symbol", params.symbol},
                      {"symbolId", params.symbol_id},
                      {"lines", params.lines},
                      {"depth", 1},
                      {"includeImports", true}};
    Json target = {{"path", params.path}};
    if (!params.lines.empty()) target["lines"] = params.lines;
    return WithinBudget(ClampBudget(params.budget), [&](int64_t budget) -> StatusOr<Payload> {
      arguments["budget"] = budget;
      ASSIGN_OR_RETURN(Payload payload, Ask(backend, "impact", arguments));
      Shape(payload, target, !params.symbol.empty() || !params.symbol_id.empty());
      return payload;
    });
  }
};

}  // namespace

Translation ImpactTool() { return Translate<Enveloped<Impact>>(); }

}  // namespace tandem::compat::codebone
