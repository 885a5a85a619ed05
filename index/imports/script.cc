// TypeScript and JavaScript: relative paths, then tsconfig's aliases, then packages.
#include <algorithm>
#include <set>

#include "index/imports/packages.h"
#include "index/imports/resolver.h"
#include "protocol/base/find.h"
#include "protocol/base/strings.h"

namespace tandem::imports {
namespace {

// What a tsconfig.json and those that it extends say about modules.
struct Aliases {
  std::optional<std::string> base_url;
  const Config* paths = nullptr;
  std::string folder_of_paths;
};

// "@scope/p" and "./sub" for "@scope/p/sub".
std::pair<std::string, std::string> SplitPackage(std::string_view specifier) {
  size_t end = specifier.find('/');
  if (specifier.starts_with('@') && end != specifier.npos) end = specifier.find('/', end + 1);
  end = std::min(end, specifier.size());
  return {std::string(specifier.substr(0, end)), "." + std::string(specifier.substr(end))};
}

class ScriptResolver : public Resolver {
 public:
  explicit ScriptResolver(ProjectFiles& files) : Resolver(files), packages_(files) {}

  Module Find(const std::string& from, std::string_view specifier) override {
    specifier = specifier.substr(0, specifier.find('?'));
    const std::string folder(ParentOf(from));
    if (specifier.starts_with('.')) return FindRelative(folder, specifier);
    if (specifier.find(':') != specifier.npos) return {.external = true};

    bool is_alias = false;
    for (const Aliases& aliases : AliasesFor(folder)) {
      if (aliases.paths != nullptr) {
        for (const std::string& target : Expand(*aliases.paths, specifier)) {
          Module module = FindRelative(aliases.base_url.value_or(aliases.folder_of_paths), target);
          if (module.found()) return module;
          is_alias |= (*aliases.paths)["*"].empty() && target.find("node_modules") == target.npos;
        }
      }
      if (!aliases.base_url) continue;
      if (Module module = packages_.At(*aliases.base_url, specifier); module.found()) return module;
    }

    const std::string manifest = files().Nearest(folder, "package.json").value_or("package.json");
    const std::string own(ParentOf(manifest));
    if (specifier.starts_with('#')) {
      for (const std::string& target : Expand(files().ConfigAt(manifest)["imports"], specifier)) {
        if (Module module = packages_.SourceOf(own, target); module.found()) return module;
      }
      return {};
    }
    // No package has such a name. It is a bundler's alias, most often for the sources.
    if (specifier.starts_with("@/") || specifier.starts_with("~/")) {
      return packages_.SourceOf(own, specifier.substr(2));
    }
    const auto [name, subpath] = SplitPackage(specifier);
    if (const auto package = packages_.FolderOf(name, from)) {
      return packages_.Enter(*package, subpath);
    }
    return {.external = !is_alias && IsDependency(folder, name)};
  }

  ModuleFinder::Clues CluesTo(const Outlined& file) override {
    const std::string& path = file.document->path();
    const std::string folder(ParentOf(path));
    std::string_view stem = StemOf(path);
    if (stem.ends_with(".d")) stem.remove_suffix(2);
    ModuleFinder::Clues clues = {.words = {std::string(stem)}};
    if (stem == "index") {
      clues.words.emplace_back(NameOfFile(folder));
      clues.folder = folder;
    }
    const auto add_if_it_leads_here = [&](const std::string& from, const std::string& specifier) {
      if (specifier.find('*') == specifier.npos &&
          std::ranges::count(Find(from, specifier).files, path) > 0) {
        clues.words.push_back(specifier);
      }
    };
    for (const char* name : {"tsconfig.json", "jsconfig.json"}) {
      for (const std::string& config : files().Named(name)) {
        for (const Aliases& aliases : AliasesFor(std::string(ParentOf(config)))) {
          if (aliases.paths == nullptr) continue;
          for (const Config& alias : aliases.paths->items) add_if_it_leads_here(config, alias.key);
        }
      }
    }
    if (const auto nearest = files().Nearest(folder, "package.json")) {
      const Config& manifest = files().ConfigAt(*nearest);
      if (std::ranges::count(packages_.Enter(std::string(ParentOf(*nearest)), ".").files, path)) {
        clues.words.push_back(manifest["name"].text);
        clues.words.emplace_back(NameOfFile(ParentOf(*nearest)));
        clues.folder = ParentOf(*nearest);
      }
      for (const Config& entry : manifest["imports"].items) add_if_it_leads_here(path, entry.key);
      for (const Config& entry : manifest["exports"].items) {
        if (entry.key.starts_with("./")) {
          add_if_it_leads_here(path, manifest["name"].text + entry.key.substr(1));
        }
      }
    }
    return clues;
  }

 private:
  Module FindRelative(const std::string& folder, std::string_view path) {
    if (Module module = packages_.At(folder, path); module.found()) return module;
    const std::optional<std::string> place = files().Follow(folder, path);
    const auto manifest = place ? files().Nearest(*place, "package.json") : std::nullopt;
    if (!manifest) return {};
    const std::string package(ParentOf(*manifest));
    if (package == *place) return packages_.Enter(package, ".");
    const std::string rest = place->substr(package.empty() ? 0 : package.size() + 1);
    const bool is_built =
        rest.starts_with("dist") || rest.starts_with("build") || rest.starts_with("lib");
    return is_built ? packages_.SourceOf(package, rest) : Module();
  }

  // A name that no manifest lists may be a bundler's alias, if a folder has that name.
  bool IsDependency(const std::string& folder, const std::string& name) {
    for (const std::string& above : FoldersUpFrom(folder)) {
      const std::string path = JoinPath(above, "package.json");
      if (!files().HasFile(path)) continue;
      for (const char* list : {"dependencies", "devDependencies", "peerDependencies"}) {
        if (!files().ConfigAt(path)[list][name].empty()) return true;
      }
    }
    if (IsAmong(name, "assert buffer crypto events fs http net os path stream url util")) {
      return true;
    }
    const std::string_view top = std::string_view(name).substr(0, name.find('/'));
    const size_t start = std::min(top.find_first_not_of("@~$"), top.size());
    return !top.empty() && !files().HasFolderNamed(top.substr(start));
  }

  std::optional<std::string> ConfigNamed(const std::string& from, const std::string& written) {
    std::optional<std::string> path = files().Follow(ParentOf(from), written);
    if (!written.starts_with('.') && !written.starts_with('/')) {
      const auto [name, subpath] = SplitPackage(written);
      const std::optional<std::string> package = packages_.FolderOf(name, from);
      path = package ? files().Follow(*package, subpath) : std::nullopt;
    }
    if (!path) return std::nullopt;
    for (const std::string& file : {*path, *path + ".json", JoinPath(*path, "tsconfig.json")}) {
      if (!files().TextOf(file).empty()) return file;
    }
    return std::nullopt;
  }

  Aliases Read(const std::string& path) {
    Aliases aliases;
    std::set<std::string> seen;
    // A config overrides those that it extends, and a later one of those an earlier.
    for (std::vector<std::string> pending = {path}; !pending.empty();) {
      const std::string current = std::move(pending.back());
      pending.pop_back();
      if (!seen.insert(current).second) continue;
      const Config& config = files().ConfigAt(current);
      const Config& options = config["compilerOptions"];
      if (!aliases.base_url && !options["baseUrl"].empty()) {
        aliases.base_url = files().Follow(ParentOf(current), options["baseUrl"].text);
      }
      if (aliases.paths == nullptr && !options["paths"].key.empty()) {
        aliases.paths = &options["paths"];
        aliases.folder_of_paths = ParentOf(current);
      }
      for (const std::string& written : config["extends"].Strings()) {
        if (auto extended = ConfigNamed(current, written)) pending.push_back(*std::move(extended));
      }
    }
    return aliases;
  }

  // Those of the nearest config, and of the ones beside it that it hands its files to.
  const std::vector<Aliases>& AliasesFor(const std::string& folder) {
    const std::string typed = files().Nearest(folder, "tsconfig.json").value_or("");
    const std::string untyped = files().Nearest(folder, "jsconfig.json").value_or("");
    std::string path = typed.size() >= untyped.size() ? typed : untyped;
    if (path.empty()) path = files().Nearest(folder, "tsconfig.base.json").value_or("");
    return aliases_.Get(path, [&] {
      if (path.empty()) return std::vector<Aliases>();
      std::vector<Aliases> all = {Read(path)};
      for (const Config& reference : files().ConfigAt(path)["references"].items) {
        const auto other = ConfigNamed(path, "./" + reference["path"].text);
        if (other && ParentOf(*other) == ParentOf(path)) all.push_back(Read(*other));
      }
      return all;
    });
  }

  Packages packages_;
  Memo<std::vector<Aliases>> aliases_;
};

}  // namespace

std::unique_ptr<Resolver> MakeScriptResolver(ProjectFiles& files) {
  return std::make_unique<ScriptResolver>(files);
}

}  // namespace tandem::imports
