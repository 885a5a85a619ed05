#include "protocol/api/workspace.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "protocol/api/map.h"
#include "protocol/api/symbol_info.h"
#include "protocol/base/strings.h"
#include "protocol/version.h"

namespace tandem::api {
namespace {

constexpr size_t kSkippedShownAsText = 5;
constexpr size_t kOpenFilesShownAsText = 30;

std::string_view NameOf(Doctor::Health health) {
  constexpr std::string_view kNames[] = {"ok", "warn", "fail"};
  return kNames[static_cast<size_t>(health)];
}

std::string ListPaths(std::span<const std::string> paths) {
  if (paths.empty()) return "nothing";
  const size_t shown = std::min(paths.size(), kOpenFilesShownAsText);
  return EscapeControls(Join(paths.first(shown), ", ")) +
         (shown < paths.size() ? fmt::format(" and {} more", paths.size() - shown) : "");
}

}  // namespace

std::string IndexSummary::ToText() const {
  std::string text =
      fmt::format("Index: {}; {}, {} parsed, {}\nLanguages: {}\n",
                  ready ? "ready" : fmt::format("building ({}%)", percent), Count(files, "file"),
                  source_files, Count(symbols, "symbol"), DescribeLanguages(languages));
  if (skipped_total == 0) return text;
  std::vector<std::string> parts;
  for (size_t i = 0; i < std::min(skipped.size(), kSkippedShownAsText); ++i) {
    parts.push_back(fmt::format("{} ({})", ShownPath(skipped[i].path), skipped[i].reason));
  }
  if (skipped_total > parts.size())
    parts.push_back(fmt::format("and {} more", skipped_total - parts.size()));
  return text + fmt::format("Skipped: {}\n", Join(parts, ", "));
}

void IndexSummary::ToJson(Json& data) const {
  data = {{"state", ready ? "ready" : "building"},
          {"percent", percent},
          {"files", files},
          {"sourceFiles", source_files},
          {"symbols", symbols},
          {"skippedTotal", skipped_total},
          {"skipped", Json::array()}};
  for (const Skipped& file : skipped)
    data["skipped"].push_back({{"path", file.path}, {"reason", file.reason}});
}

void Workspace::Params::Declare(Fields& fields) {
  fields.Add("brief", brief, "Leave out the index, which takes a while to count").Unlisted();
}

std::string Workspace::Result::ToText() const {
  std::string text = fmt::format("Root: {}\nProject: {}\n{}", ShownPath(root),
                                 EscapeControls(Trim(project_name + ' ' + project_version)),
                                 index ? index->ToText() : "");
  for (const Editor& editor : editors) {
    text += fmt::format("Editor {}: open {}; unsaved {}\n", EscapeControls(editor.name),
                        ListPaths(editor.open), ListPaths(editor.dirty));
  }
  for (const ShellInfo& shell : shells) text += fmt::format("Shell {}\n", shell.ToText());
  for (const Server& server : language_servers) {
    text += fmt::format("Language server {}{}: {}\n", EscapeControls(server.name),
                        server.folder == "." ? "" : " in " + ShownPath(server.folder),
                        server.failure.empty() ? server.state : EscapeControls(server.failure));
  }
  return editors.empty() ? text + "No editor is attached.\n" : text;
}

void Workspace::Result::ToJson(Json& data) const {
  data = {{"root", root},
          {"project", {{"name", project_name}}},
          {"languages", index ? Json(index->languages) : Json()},
          {"index", nullptr},
          {"editors", Json::array()},
          {"shells", Json::array()},
          {"maxShells", max_shells},
          {"languageServers", Json::array()}};
  if (!project_version.empty()) data["project"]["version"] = project_version;
  if (index) index->ToJson(data["index"]);
  for (const Editor& editor : editors) {
    data["editors"].push_back(
        {{"name", editor.name}, {"open", editor.open}, {"dirty", editor.dirty}});
  }
  for (const ShellInfo& shell : shells) shell.ToJson(data["shells"].emplace_back());
  for (const Server& server : language_servers) {
    Json& item = data["languageServers"].emplace_back(
        Json{{"name", server.name}, {"folder", server.folder}, {"state", server.state}});
    if (server.pid != 0) item["pid"] = server.pid;
    if (!server.failure.empty()) item["failure"] = server.failure;
  }
}

void Index::Params::Declare(Fields& fields) {
  fields.Add("clear", clear, "Throw the index away and build it again");
  fields.Add("path", path, "Count only this folder; the index always covers the root").Path();
  fields.Add("details", details,
             "In JSON, list the first 1,000 source files and count the changes");
}

void Index::Result::ToJson(Json& data) const {
  index.ToJson(data);
  data["languages"] = index.languages;
  data["root"] = root;
  data["indexPath"] = index_path;
  if (!details) return;
  Json files = Json::array();
  for (const StoredFile& file : details->files) {
    files.push_back({{"path", file.path},
                     {"size", file.size},
                     {"modifiedMs", file.modified_ms},
                     {"hash", fmt::format("{:016x}", file.hash)},
                     {"content", file.content}});
  }
  data["details"] = {{"writtenMs", details->written_ms},
                     {"reused", details->reused},
                     {"updated", details->updated},
                     {"deleted", details->deleted},
                     {"files", std::move(files)}};
}

void Doctor::Params::Declare(Fields& fields) {
  fields.Add("details", details,
             "In JSON, add `details`: the figures and settings behind the checks");
}

Doctor::Health Doctor::Result::Worst() const {
  Health worst = Health::kOk;
  for (const Check& check : checks) worst = std::max(worst, check.health);
  return worst;
}

std::string Doctor::Result::ToText() const {
  std::string text;
  for (const Check& check : checks) {
    text += fmt::format("{:<4} {}: {}\n", NameOf(check.health), check.name,
                        EscapeControls(check.detail));
  }
  return text;
}

void Doctor::Result::ToJson(Json& data) const {
  data = {{"version", ProductVersion()}, {"status", NameOf(Worst())}, {"checks", Json::array()}};
  for (const Check& check : checks) {
    data["checks"].push_back(
        {{"name", check.name}, {"status", NameOf(check.health)}, {"detail", check.detail}});
  }
  if (!details) return;
  data["details"] = {{"indexPath", details->index_path},
                     {"languages", details->index.languages},
                     {"testFiles", details->test_files},
                     {"skipped", details->skipped},
                     {"grammars", details->grammars},
                     {"brokenGrammars", details->broken_grammars},
                     {"settingsFile", details->settings_file},
                     {"patterns", details->patterns},
                     {"limits", details->limits},
                     {"tokensByApi", details->tokens_by_api}};
  details->index.ToJson(data["details"]["index"]);
}

}  // namespace tandem::api
