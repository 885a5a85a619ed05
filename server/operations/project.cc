#include "server/operations/project.h"

#include <toml++/toml.h>

#include <nlohmann/json.hpp>

#include "protocol/base/strings.h"
#include "protocol/json.h"

namespace tandem {
namespace {

constexpr size_t kLargestManifest = 1 << 20;

Project FromPackageJson(std::string_view text) {
  const Json manifest = ParseJson(text).value_or(Json());
  return {StringMember(manifest, "name"), StringMember(manifest, "version")};
}

Project FromToml(std::string_view text) {
  try {
    const toml::table manifest = toml::parse(text);
    for (const std::string_view section : {"package", "project", "tool.poetry"}) {
      const auto table = manifest.at_path(section);
      if (table["name"]) return {table["name"].value_or(""), table["version"].value_or("")};
    }
    return {};
  } catch (const toml::parse_error&) {
    return {};
  }
}

Project FromGoMod(std::string_view text) {
  for (const std::string_view line : Split(text, '\n')) {
    std::string bare = CollapseSpace(line.substr(0, line.find("//")));
    std::erase(bare, '"');
    if (bare.starts_with("module ")) return {bare.substr(bare.find(' ') + 1)};
  }
  return {};
}

}  // namespace

Project IdentifyProject(const Snapshot& snapshot) {
  constexpr std::pair<const char*, Project (*)(std::string_view)> kManifests[] = {
      {"Cargo.toml", FromToml},
      {"pyproject.toml", FromToml},
      {"go.mod", FromGoMod},
      {"package.json", FromPackageJson}};
  for (const auto& [file, identify] : kManifests) {
    // Resolved, since a link could lead out of the root.
    const StatusOr<std::string> path = snapshot.root().Resolve(file);
    if (!path.ok() || !snapshot.CheckAllowed(*path).ok()) continue;
    const StatusOr<DocumentPtr> manifest = snapshot.Load(*path);
    if (!manifest.ok() || (*manifest)->text().size() > kLargestManifest) continue;
    const Project project = identify((*manifest)->text());
    if (!project.name.empty())
      return {Abbreviate(project.name, 200), Abbreviate(project.version, 50)};
  }
  return {std::string(NameOfFile(snapshot.root().path()))};
}

}  // namespace tandem
