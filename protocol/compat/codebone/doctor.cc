#include "protocol/base/strings.h"
#include "protocol/compat/codebone/shared.h"
#include "protocol/compat/codebone/tools.h"

namespace tandem::compat::codebone {
namespace {

Json DataOf(const Json& native) {
  const Json& details = native.at("details");
  const Json& index = details.at("index");
  Json languages = Json::object();
  for (const auto& [name, files] : details.at("languages").items())
    languages[name] = {{"files", files}, {"support", "tree-sitter"}};
  const bool index_fails =
      std::any_of(native.at("checks").begin(), native.at("checks").end(), [](const Json& check) {
        return check.at("name") == "index" && check.at("status") == "fail";
      });
  const Json& skipped = details.at("skipped");
  const double unparsed = skipped.value("timedOut", 0);
  const std::string source = details.at("settingsFile");
  const Json& patterns = details.at("patterns");
  Json config = {{"ignore", patterns.at("ignore")},
                 {"include", patterns.at("include")},
                 {"entrypoints", patterns.at("entryPoints")},
                 {"testPatterns", patterns.at("testPatterns")}};
  config.update(details.at("limits"));
  return {{"status", ToUpper(StringMember(native, "status"))},
          {"version", native.at("version")},
          {"node", "none"},
          {"grammars",
           {{"mode", "tree-sitter-native"},
            {"loaded", details.at("grammars").size()},
            {"fallback", 0},
            {"missing", details.at("brokenGrammars").size()},
            {"gold", details.at("grammars")},
            {"missingLanguages", details.at("brokenGrammars")}}},
          {"indexDirectory", index_fails ? "not writable" : "ok"},
          // Tools run in the daemon, which does not share the client's stdout.
          {"mcpStdioGuard", "ok"},
          {"networkAccess", details.at("tokensByApi") == true ? "count_tokens only" : "disabled"},
          {"languages", std::move(languages)},
          {"symbols", index.at("symbols")},
          {"skipped", skipped},
          {"parseErrors", skipped.value("timedOut", 0)},
          {"readErrors", skipped.value("unreadable", 0)},
          {"parseErrorRate",
           unparsed / std::max(unparsed + index.at("sourceFiles").get<double>(), 1.0)},
          {"testFiles", details.at("testFiles")},
          {"configSource", source.empty() ? "defaults" : source},
          {"config", std::move(config)},
          {"cache",
           {{"enabled", !index_fails},
            {"path", details.at("indexPath")},
            {"state", index.at("state")},
            {"files", index.at("sourceFiles")}}},
          {"limits", details.at("limits")},
          {"checks", native.at("checks")}};
}

std::string TextOf(const Json& data) {
  std::vector<std::string> languages;
  for (const auto& [name, about] : data.at("languages").items())
    languages.push_back(
        fmt::format("{} {} {}", name, Shown(about.at("files")), Shown(about.at("support"))));
  std::vector<std::string> limits;
  for (const auto& [name, value] : data.at("limits").items())
    limits.push_back(fmt::format("{}={}", name, Shown(value)));
  int64_t skipped = 0;
  for (const Json& count : data.at("skipped")) skipped += count.get<int64_t>();
  const auto field = [&](const char* name) { return Shown(data.at(name)); };
  return fmt::format(
      "tandem {}\nStatus: {}\nLanguages: {}\nSymbols: {}\nSkipped: {} files\n"
      "Parse errors: {} ({:.0f}%)\nRead errors: {}\nTest files: {}\nConfig: {}\nCache: {}\n"
      "Limits: {}\nMCP stdio guard: {}\nNetwork access: {}\n\n",
      field("version"), field("status"), languages.empty() ? "none" : Join(languages, ", "),
      field("symbols"), skipped, field("parseErrors"),
      100 * data.at("parseErrorRate").get<double>(), field("readErrors"), field("testFiles"),
      field("configSource"), data.at("cache").at("enabled") == true ? "enabled" : "disabled",
      Join(limits, ", "), field("mcpStdioGuard"), field("networkAccess"));
}

struct Doctor {
  static constexpr api::Spec kSpec{
      .name = "codebone_doctor",
      .summary = "Check the server, its grammars, its settings and its index."};

  struct Params {
    void Declare(api::Fields& /*fields*/) {}
  };

  static StatusOr<Payload> Answer(Backend& backend, const Params& /*params*/) {
    ASSIGN_OR_RETURN(Payload payload, Ask(backend, "doctor", {{"details", true}}));
    Json& data = payload.data = DataOf(payload.data);
    payload.text = TextOf(data);
    for (const Json& check : data["checks"]) {
      const std::string detail = Shown(check.at("detail"));
      if (check.at("status") == "ok") {
        payload.text += fmt::format("{}: {}\n", Shown(check.at("name")), detail);
      } else {
        payload.notes.warnings.push_back(Coded(detail));
      }
    }
    return payload;
  }
};

}  // namespace

Translation DoctorTool() { return Translate<Enveloped<Doctor>>(); }

}  // namespace tandem::compat::codebone
