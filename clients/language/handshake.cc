#include "clients/language/handshake.h"

#include <unistd.h>

#include <nlohmann/json.hpp>

#include "protocol/lsp.h"
#include "protocol/version.h"

namespace tandem::language {
namespace {

// With relatedInformation, notes and their line numbers stay out of a diagnostic's message.
constexpr std::string_view kCapabilities = R"({
  "general": {"positionEncodings": ["utf-16"]},
  "workspace": {
    "configuration": true,
    "workspaceFolders": true,
    "didChangeWatchedFiles": {"dynamicRegistration": true, "relativePatternSupport": true},
    "workspaceEdit": {"documentChanges": true}
  },
  "textDocument": {
    "publishDiagnostics": {"versionSupport": true, "relatedInformation": true},
    "diagnostic": {"dynamicRegistration": true},
    "hover": {"contentFormat": ["markdown", "plaintext"]},
    "completion": {"completionItem": {"documentationFormat": ["plaintext"]}},
    "definition": {}, "declaration": {}, "implementation": {}, "references": {}, "rename": {}
  },
  "experimental": {"serverStatusNotification": true}
})";

}  // namespace

Json WorkspaceFolders(const Launch& launch) {
  const std::string& folder = launch.program.folder;
  return Json::array({{{"uri", lsp::UriOfPath(folder)}, {"name", NameOfFile(folder)}}});
}

Json InitializeParams(const Launch& launch) {
  return {{"processId", getpid()},
          {"clientInfo", {{"name", "tandem"}, {"version", ProductVersion()}}},
          {"rootUri", lsp::UriOfPath(launch.program.folder)},
          {"workspaceFolders", WorkspaceFolders(launch)},
          {"capabilities", Json::parse(kCapabilities)},
          {"initializationOptions", Json::parse(launch.initialization_options)}};
}

Json Configuration(const Launch& launch, const Json& params) {
  const Json settings = Json::parse(launch.settings);
  Json answers = Json::array();
  for (const Json& item : Member(params, "items")) {
    const std::string section = StringMember(item, "section");
    answers.push_back(section.empty() ? settings : MemberAtPath(settings, section));
  }
  return answers;
}

}  // namespace tandem::language
