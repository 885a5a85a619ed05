// The servers that need no settings. Each is kept from writing in the workspace, from using the
// network and, until the project is trusted, from running its code.
#include <unistd.h>

#include <filesystem>
#include <nlohmann/json.hpp>

#include "clients/language/kind.h"
#include "protocol/base/encoding.h"
#include "protocol/base/environment.h"
#include "protocol/base/glob_paths.h"
#include "protocol/base/strings.h"
#include "protocol/json.h"

namespace tandem::language {
namespace {

constexpr uint64_t kLargestManifest = 1 << 20;
// From this version on, TypeScript has a server of its own and no tsserver.
constexpr int64_t kNativeTypeScript = 7;

bool HasNear(const std::string& folder, const std::string& pattern) {
  return std::ranges::any_of(std::array{"", "*/", "*/*/"}, [&](const char* depth) {
    return !GlobPaths(folder, depth + pattern).empty();
  });
}

Status AdaptClangd(const Site& site, Launch& launch) {
  launch.habit = Habit::kClangd;
  launch.initialization_options =
      DumpJson({{"clangdFileStatus", true},
                {"fallbackFlags", {"-I" + site.folder, "-I" + JoinPath(site.folder, "include")}}});
  const bool has_flags = !GlobPaths(site.folder, "compile_*").empty() ||
                         !GlobPaths(site.folder, "*/compile_*").empty() ||
                         Exists(JoinPath(site.folder, ".clangd"));
  if (!has_flags) launch.caveat = "with no compile_commands.json, it guesses the compiler's flags";

  // Only its user's settings can add to every file's flags, so it gets a longer copy of those.
  Environment& environment = launch.program.environment;
  const std::string settings = environment.contains("XDG_CONFIG_HOME")
                                   ? environment["XDG_CONFIG_HOME"]
                                   : JoinPath(environment["HOME"], ".config");
  const StatusOr<FileBytes> own =
      ReadFile(JoinPath(settings, "clangd/config.yaml"), kLargestManifest);
  std::string yaml = Decode(own.ok() ? own->bytes : "").value_or(DecodedText()).text;
  // Past its usual limit, mending one error would seem to introduce another.
  yaml += "\n---\nCompileFlags: {Add: [-ferror-limit=0]}\n";
  if (!has_flags && HasNear(site.folder, "*.c") && !HasNear(site.folder, "*.[ch][cpx]*"))
    yaml += "---\nIf: {PathMatch: '.*\\.h'}\nCompileFlags: {Add: [-xc-header]}\n";
  environment["XDG_CONFIG_HOME"] = site.cache;
  launch.files[JoinPath(site.cache, "clangd/config.yaml")] = yaml;
  return OkStatus();
}

// The environment's packages are read where they lie, as its interpreter is the project's code.
Status AdaptPyright(const Site& site, Launch& launch) {
  std::vector<std::string> paths = GlobPaths(site.folder, "*venv/lib/python*/site-packages");
  for (const std::string& folder : {site.folder, site.root.path()}) {
    if (paths.empty()) paths = GlobPaths(folder, ".venv/lib/python*/site-packages");
  }
  if (!paths.empty())
    launch.settings = DumpJson({{"python", {{"analysis", {{"extraPaths", paths}}}}}});
  return OkStatus();
}

// 0 unless `folder` holds the package.
int64_t TypeScriptVersionIn(const std::string& folder) {
  const StatusOr<FileBytes> file = ReadFile(JoinPath(folder, "package.json"), kLargestManifest);
  const Json manifest = file.ok() ? ParseJson(file->bytes).value_or(Json()) : Json();
  if (StringMember(manifest, "name") != "typescript") return 0;
  const std::string version = StringMember(manifest, "version");
  return ParseInteger(version.substr(0, version.find('.'))).value_or(0);
}

// The folders where a TypeScript may be, the best first.
std::vector<std::string> TypeScriptsFor(const Site& site, const std::vector<std::string>& command) {
  std::vector<std::string> folders = {JoinPath(site.folder, "node_modules/typescript")};
  const std::string server = command.empty() ? "" : RealPath(command.front()).value_or("");
  for (std::string_view above = ParentOf(server); !above.empty(); above = ParentOf(above))
    folders.push_back(JoinPath(above, "node_modules/typescript"));
  for (const char* name : {"tsserver", "tsc"}) {
    const std::string program =
        RealPath(shell::FindProgram(name, site.environment).value_or("/")).value_or("");
    folders.emplace_back(ParentOf(ParentOf(program)));
  }
  std::erase_if(folders, [&](const std::string& folder) {
    const bool is_projects = IsWithin(folder, site.root.path()) || site.root.Resolve(folder).ok();
    return !folder.starts_with('/') || (is_projects && !site.trusted);
  });
  return folders;
}

// Left to itself, typescript-language-server would run the TypeScript in the project's folder.
Status AdaptTypeScript(const Site& site, Launch& launch) {
  std::vector<std::string>& command = launch.program.command;
  if (!command.empty() && std::ranges::count(command, "--lsp") > 0) return OkStatus();
  const bool withheld = !site.trusted && Exists(JoinPath(site.folder, "node_modules/typescript"));
  if (withheld) launch.caveat = "it is not the project's own TypeScript until `tandem trust`";
  for (const std::string& folder : TypeScriptsFor(site, command)) {
    const int64_t version = TypeScriptVersionIn(folder);
    if (version >= kNativeTypeScript) {
      command = {JoinPath(folder, "bin/tsc"), "--lsp", "--stdio"};
      launch.settings = R"({"typescript": {"disableAutomaticTypeAcquisition": true}})";
      return OkStatus();
    }
    if (version == 0 || command.empty()) continue;
    launch.habit = Habit::kTsserver;
    launch.initialization_options =
        DumpJson({{"disableAutomaticTypingAcquisition", true},
                  {"tsserver",
                   {{"path", JoinPath(folder, "lib/tsserver.js")}, {"useSyntaxServer", "never"}}}});
    return OkStatus();
  }
  if (!withheld) return OkStatus();
  return Error(ErrorCode::kPermissionDenied,
               "the only TypeScript is the project's own, which runs after `tandem trust`");
}

Status AdaptGopls(const Site& /*site*/, Launch& launch) {
  launch.program.environment["GOPROXY"] = "off";
  launch.settings = R"({"gopls": {"pullDiagnostics": true}})";
  return OkStatus();
}

// These can name a program for cargo, rustup or rust-analyzer to run.
std::optional<std::string> FindRustOverride(const Site& site) {
  const Root& root = site.root;
  namespace fs = std::filesystem;
  const auto overrides = [](const fs::path& path) {
    const std::string name = path.filename();
    return name == ".cargo" || name.starts_with("rust-toolchain") ||
           name.ends_with("rust-analyzer.toml") || name.ends_with("rust-project.json");
  };
  std::error_code error;
  for (fs::recursive_directory_iterator
           entry(root.path(), fs::directory_options::skip_permission_denied, error),
       end;
       !error && entry != end; entry.increment(error)) {
    const std::string name = entry->path().filename();
    const bool is_bulk = name == ".git" || name == "node_modules" || name == "target";
    if (is_bulk && !IsWithin(site.folder, entry->path().native()))
      entry.disable_recursion_pending();
    if (overrides(entry->path())) return entry->path().lexically_relative(root.path());
  }
  return std::nullopt;
}

Status AdaptRustAnalyzer(const Site& site, Launch& launch) {
  launch.habit = Habit::kRustAnalyzer;
  Environment& environment = launch.program.environment;
  environment["CARGO_NET_OFFLINE"] = "true";
  environment["RUSTUP_AUTO_INSTALL"] = "0";
  environment["CARGO_TARGET_DIR"] = JoinPath(site.cache, "target");
  launch.settings = DumpJson({{"rust-analyzer",
                               {{"checkOnSave", false},
                                {"cachePriming", {{"enable", false}}},
                                // Without these it passes over a name that is not defined.
                                {"diagnostics", {{"experimental", {{"enable", true}}}}},
                                {"cargo", {{"buildScripts", {{"enable", site.trusted}}}}},
                                {"procMacro", {{"enable", site.trusted}}}}}});
  if (site.trusted || launch.program.command.empty()) return OkStatus();
  launch.caveat = "build scripts and procedural macros are off until `tandem trust`";
  const std::optional<std::string> file = FindRustOverride(site);
  if (!file) return OkStatus();
  return Error(ErrorCode::kPermissionDenied,
               "rust-analyzer starts after `tandem trust`, since {} can name a program to run",
               *file);
}

}  // namespace

std::span<const Kind> KnownKinds() {
  static const std::vector<Kind> kKinds = {
      {.name = "clangd",
       .extensions = {"c", "h", "cc", "cpp", "cxx", "c++", "hh", "hpp", "hxx", "h++", "C", "H",
                      "CC", "CPP", "CXX", "HH", "HPP", "HXX"},
       .inputs = {"*.inc", "*.def", "*.inl", "*.ipp", "*.tcc"},
       .unwatched = {"compile_*", "*/compile_commands.json", ".clangd"},
       // Its background index would be written beside compile_commands.json.
       .commands = {{"clangd", "--use-dirty-headers", "--background-index=false", "--log=error",
                     "--header-insertion=never"}},
       .how_to_install = "apt install clangd",
       .adapt = AdaptClangd},
      {.name = "pyright",
       .extensions = {"py", "pyi"},
       .inputs = {"py.typed"},
       .manifests = {"pyrightconfig.json", "pyproject.toml"},
       .unwatched = {"pyrightconfig.json", "pyproject.toml", "*venv/lib/python*/site-packages",
                     ".venv/lib/python*/site-packages"},
       .root_markers = {"pyrightconfig.json", "pyproject.toml", "setup.py"},
       .commands = {{"pyright-langserver", "--stdio"}, {"basedpyright-langserver", "--stdio"}},
       .how_to_install = "npm install -g pyright",
       .adapt = AdaptPyright},
      {.name = "typescript",
       .extensions = {"ts", "tsx", "mts", "cts", "js", "jsx", "mjs", "cjs"},
       .inputs = {"*.json"},
       .manifests = {"tsconfig.json", "jsconfig.json"},
       .unwatched = {"node_modules/.*lock*", "node_modules/.modules.yaml", "node_modules/.yarn-*",
                     "node_modules/*/package.json"},
       .commands = {{"typescript-language-server", "--stdio"}, {"tsgo", "--lsp", "--stdio"}},
       .how_to_install = "npm install -g typescript",
       .adapt = AdaptTypeScript},
      {.name = "gopls",
       .extensions = {"go"},
       .inputs = {"go.sum"},
       .manifests = {"go.mod", "go.work"},
       .commands = {{"gopls"}},
       .how_to_install = "go install golang.org/x/tools/gopls@latest",
       .section = "gopls",
       .adapt = AdaptGopls},
      {.name = "rust-analyzer",
       .extensions = {"rs"},
       .manifests = {"Cargo.toml"},
       .unwatched = {"Cargo.toml", "*/Cargo.toml", "*/*/Cargo.toml", ".cargo/config*",
                     "rust-toolchain*"},
       .root_markers = {"Cargo.toml"},
       .outer_marker_text = "[workspace",
       .commands = {{"rust-analyzer"}},
       .how_to_install = "rustup component add rust-analyzer rust-src",
       .section = "rust-analyzer",
       .adapt = AdaptRustAnalyzer},
  };
  return kKinds;
}

}  // namespace tandem::language
