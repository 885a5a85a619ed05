// The table `languageServers`.
#include <nlohmann/json.hpp>
#include <sstream>

#include "clients/language/kind.h"
#include "protocol/json.h"
#include "server/settings/table.h"

namespace tandem {
namespace {

Status ReadSwitch(const Entry& entry, bool& enabled) {
  if (!entry.node.is_boolean()) return entry.MustBe("true or false");
  const bool value = entry.node.value_or(false);
  if (!value || enabled || entry.IsAllowed(Owner::kTrustedProject)) enabled = value;
  return OkStatus();
}

Status ReadSeconds(const Entry& entry, int64_t& seconds) {
  const int64_t value = entry.node.value_exact<int64_t>().value_or(0);
  if (value < 1 || value > 1'000'000) return entry.MustBe("a whole number from 1 to 1000000");
  if (entry.IsAllowed(Owner::kTrustedProject)) seconds = value;
  return OkStatus();
}

Status ReadJson(const Entry& entry, std::string& json) {
  if (!entry.node.is_table()) return entry.MustBe("a table");
  std::ostringstream text;
  text << toml::json_formatter(*entry.node.as_table());
  json = text.str();
  return ParseJson(json).ok() ? OkStatus() : entry.MustBe("a table that JSON can hold");
}

Status ReadEnvironment(const Entry& entry, std::map<std::string, std::string>& environment) {
  if (!entry.node.is_table()) return entry.MustBe("a table of strings");
  for (const auto& [variable, value] : *entry.node.as_table()) {
    if (!value.is_string()) return entry.MustBe("a table of strings");
    environment[std::string(variable.str())] = value.value_or(std::string());
  }
  return OkStatus();
}

Status ApplyToServer(std::string_view key, const Entry& entry, language::ServerSettings& server) {
  if (key == "enabled") return ReadSwitch(entry, server.enabled);
  // Even its settings can name a program, such as an interpreter.
  if (!entry.IsAllowed(Owner::kTrustedProject)) return OkStatus();
  if (key == "command") return entry.ReadList(server.command);
  if (key == "env") return ReadEnvironment(entry, server.environment);
  if (key == "settings") return ReadJson(entry, server.settings);
  if (key == "initializationOptions") return ReadJson(entry, server.initialization_options);
  if (key == "rootMarkers") return entry.ReadList(server.root_markers);
  if (key == "extensions") {
    RETURN_IF_ERROR(entry.ReadList(server.extensions));
    for (std::string& extension : server.extensions) extension.erase(0, extension.rfind('.') + 1);
    return OkStatus();
  }
  entry.warnings.push_back(fmt::format(
      "{}: {} is not a setting; a server takes command, env, settings, initializationOptions, "
      "extensions, rootMarkers and enabled",
      entry.place(), Abbreviate(entry.name, 100)));
  return OkStatus();
}

}  // namespace

Status ApplyToLanguageServers(std::string_view key, const Entry& entry, language::Config& config) {
  if (key == "enabled") return ReadSwitch(entry, config.enabled);
  if (key == "idleSeconds") return ReadSeconds(entry, config.idle_seconds);
  if (key == "timeoutSeconds") return ReadSeconds(entry, config.timeout_seconds);
  if (!entry.node.is_table()) {
    constexpr std::string_view kKnown[] = {"languageServers.enabled", "languageServers.editWaitMs",
                                           "languageServers.idleSeconds",
                                           "languageServers.timeoutSeconds"};
    entry.WarnUnknown(kKnown);
    return OkStatus();
  }
  const std::string name(key == "typescript-language-server" || key == "tsserver" ? "typescript"
                                                                                  : key);
  language::ServerSettings& server = config.servers[name];
  for (const auto& [part, node] : *entry.node.as_table()) {
    const Entry inner{node, fmt::format("{}.{}", entry.name, part.str()), entry.file, entry.owner,
                      entry.warnings};
    RETURN_IF_ERROR(ApplyToServer(part.str(), inner, server));
  }
  const bool is_known = std::ranges::count(language::KnownKinds(), name, &language::Kind::name) > 0;
  if (!is_known && server.extensions.empty() && entry.owner != Owner::kProject) {
    entry.warnings.push_back(fmt::format("{}: {} serves no file until its extensions are set",
                                         entry.place(), Abbreviate(entry.name, 100)));
  }
  return OkStatus();
}

}  // namespace tandem
