#include "clients/language/kind.h"

#include <fnmatch.h>
#include <unistd.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "protocol/base/strings.h"
#include "protocol/json.h"

namespace tandem::language {
namespace {

constexpr uint64_t kLargestMarker = 1 << 20;

// An activated virtual environment, or `npm run`, puts the project's own programs on the PATH.
std::string WithoutFoldersOf(const Root& root, std::string_view search_path) {
  std::vector<std::string> kept;
  for (const std::string_view folder : Split(search_path, ':')) {
    if (folder.starts_with('/') && !root.Resolve(folder).ok()) kept.emplace_back(folder);
  }
  return Join(kept, ":");
}

std::vector<std::string> Located(std::vector<std::string> command, const Site& site) {
  std::string& name = command.front();
  if (name.starts_with("~/") && site.environment.contains("HOME"))
    name = JoinPath(site.environment.at("HOME"), name.substr(2));
  if (!name.starts_with('/') && name.find('/') != std::string::npos) {
    if (!site.trusted) return {};
    name = site.root.Absolute(name);
  }
  name = shell::FindProgram(name, site.environment).value_or("");
  if (name.empty()) command.clear();
  return command;
}

std::string Merged(const std::string& base, const Json& patch) {
  Json merged = Json::parse(base);
  merged.merge_patch(patch);
  return DumpJson(merged);
}

Json ObjectIn(const std::string& text) { return text.empty() ? Json::object() : Json::parse(text); }

}  // namespace

bool Kind::Serves(std::string_view path) const {
  return std::ranges::count(extensions, ExtensionOf(path)) > 0;
}

bool Kind::Reads(std::string_view path) const {
  const std::string file(NameOfFile(path));
  const auto matches = [&](const std::string& glob) {
    return fnmatch(glob.c_str(), file.c_str(), 0) == 0;
  };
  return Serves(path) || std::ranges::any_of(inputs, matches) ||
         std::ranges::any_of(manifests, matches);
}

std::string Kind::ProjectOf(const Root& root, std::string_view path) const {
  std::optional<std::string_view> nearest;
  for (std::string_view folder = path; !folder.empty() && !root_markers.empty();) {
    folder = ParentOf(folder);
    for (const std::string& marker : root_markers) {
      const std::string file = root.Absolute(JoinPath(folder, marker));
      if (access(file.c_str(), F_OK) != 0) continue;
      if (!nearest) nearest = folder;
      if (outer_marker_text.empty()) return root.Absolute(folder);
      const StatusOr<FileBytes> text = ReadFile(file, kLargestMarker);
      if (text.ok() && text->bytes.find(outer_marker_text) != std::string::npos)
        return root.Absolute(folder);
    }
  }
  return root.Absolute(nearest.value_or(""));
}

StatusOr<Launch> Kind::Prepare(Site site) const {
  Environment& environment = site.environment;
  if (!site.trusted && environment.contains("PATH")) {
    environment["PATH"] = WithoutFoldersOf(site.root, environment["PATH"]);
    // An empty one stands for the working folder, which is the project's.
    if (environment["PATH"].empty()) environment.erase("PATH");
  }
  for (const auto& [variable, value] : settings.environment) environment[variable] = value;
  // Servers leave temporaries behind, and these are cleared at the next start.
  Launch launch{.program = {.environment = environment, .folder = site.folder}};
  launch.program.environment["TMPDIR"] = JoinPath(site.cache, "tmp");
  launch.program.environment["PWD"] = site.folder;

  std::vector<std::string>& command = launch.program.command;
  std::vector<std::string> chosen;
  if (!settings.command.empty()) {
    command = chosen = Located(settings.command, site);
    if (chosen.empty()) {
      return Error(ErrorCode::kConfigInvalid,
                   "{} was not found (the setting languageServers.{}.command)",
                   settings.command.front(), name);
    }
  }
  for (size_t i = 0; i < commands.size() && command.empty(); ++i)
    command = Located(commands[i], site);
  if (adapt != nullptr) RETURN_IF_ERROR(adapt(site, launch));
  if (!chosen.empty()) command = chosen;
  if (command.empty())
    return Error(ErrorCode::kUnavailable, "{} is not installed: {}", name, how_to_install);

  for (const auto& [variable, value] : settings.environment)
    launch.program.environment[variable] = value;
  Json own = ObjectIn(settings.settings);
  if (!section.empty() && !own.contains(section)) own = Json{{section, own}};
  launch.settings = Merged(launch.settings, own);
  if (!section.empty())
    launch.initialization_options = DumpJson(Json::parse(launch.settings)[section]);
  launch.initialization_options =
      Merged(launch.initialization_options, ObjectIn(settings.initialization_options));
  return launch;
}

std::vector<Kind> KindsIn(const Config& config) {
  std::vector<Kind> kinds;
  if (!config.enabled) return kinds;
  for (const auto& [name, settings] : config.servers) {
    if (std::ranges::count(KnownKinds(), name, &Kind::name) > 0) continue;
    kinds.push_back(
        {.name = name, .how_to_install = fmt::format("set languageServers.{}.command", name)});
  }
  kinds.insert(kinds.end(), KnownKinds().begin(), KnownKinds().end());
  for (Kind& kind : kinds) {
    const auto found = config.servers.find(kind.name);
    if (found == config.servers.end()) continue;
    kind.settings = found->second;
    if (!kind.settings.extensions.empty()) kind.extensions = kind.settings.extensions;
    if (!kind.settings.root_markers.empty()) kind.root_markers = kind.settings.root_markers;
  }
  std::erase_if(kinds, [](const Kind& kind) { return !kind.settings.enabled; });
  return kinds;
}

std::string LanguageIdOf(std::string_view path) {
  static const std::map<std::string_view, std::string_view> kIds = {{"bash", "shellscript"},
                                                                    {"c++", "cpp"},
                                                                    {"cc", "cpp"},
                                                                    {"cjs", "javascript"},
                                                                    {"cs", "csharp"},
                                                                    {"cts", "typescript"},
                                                                    {"cxx", "cpp"},
                                                                    {"ex", "elixir"},
                                                                    {"h", "cpp"},
                                                                    {"h++", "cpp"},
                                                                    {"hh", "cpp"},
                                                                    {"hpp", "cpp"},
                                                                    {"hs", "haskell"},
                                                                    {"hxx", "cpp"},
                                                                    {"js", "javascript"},
                                                                    {"jsx", "javascriptreact"},
                                                                    {"kt", "kotlin"},
                                                                    {"kts", "kotlin"},
                                                                    {"md", "markdown"},
                                                                    {"mjs", "javascript"},
                                                                    {"ml", "ocaml"},
                                                                    {"mts", "typescript"},
                                                                    {"py", "python"},
                                                                    {"pyi", "python"},
                                                                    {"rb", "ruby"},
                                                                    {"rs", "rust"},
                                                                    {"sh", "shellscript"},
                                                                    {"ts", "typescript"},
                                                                    {"tsx", "typescriptreact"},
                                                                    {"yml", "yaml"}};
  const std::string extension = ExtensionOf(path) == "C" ? "cpp" : ToLower(ExtensionOf(path));
  const auto id = kIds.find(extension);
  return id == kIds.end() ? extension : std::string(id->second);
}

}  // namespace tandem::language
