#include "index/imports/packages.h"

#include <algorithm>
#include <array>

#include "index/imports/resolver.h"
#include "index/roles/auxiliary.h"
#include "protocol/base/path.h"
#include "protocol/base/strings.h"

namespace tandem::imports {
namespace {

constexpr std::string_view kBuildFolders =
    "dist build lib out output esm cjs es es5 es6 es2015 umd mjs module commonjs types typings "
    "dts node browser src ";

struct Flavour {
  // What an import may end in.
  std::string_view endings;
  std::array<std::string_view, 4> sources;
  std::string_view stub;
};
constexpr Flavour kPlain = {" .js .jsx .ts .tsx .d.ts ", {".ts", ".tsx", ".js", ".jsx"}, ".d.ts"};
constexpr Flavour kFlavours[] = {kPlain,
                                 {" .mjs .mts .d.mts ", {".mts", ".mjs"}, ".d.mts"},
                                 {" .cjs .cts .d.cts ", {".cts", ".cjs"}, ".d.cts"}};

// The path without a script's extension, and the flavour of that.
std::pair<std::string, const Flavour*> SplitExtension(const std::string& path) {
  size_t dot = path.rfind('.');
  if (dot == std::string::npos) return {path, nullptr};
  if (std::string_view(path).substr(0, dot).ends_with(".d")) dot -= 2;
  for (const Flavour& flavour : kFlavours) {
    if (IsAmong(path.substr(dot), flavour.endings)) return {path.substr(0, dot), &flavour};
  }
  return {path, nullptr};
}

// What follows each `"name":`. Cheaper than parsing every manifest of a large workspace.
std::vector<std::string> NamesIn(std::string_view manifest) {
  constexpr std::string_view kKey = "\"name\"";
  std::vector<std::string> names;
  for (size_t at = manifest.find(kKey); at != manifest.npos; at = manifest.find(kKey, at + 1)) {
    names.emplace_back(QuotedAfter(manifest.substr(at), kKey));
  }
  return names;
}

}  // namespace

std::vector<std::string> Expand(const Config& table, std::string_view specifier) {
  const Config* best = nullptr;
  std::string_view filling;
  for (const Config& item : table.items) {
    const std::string_view pattern = item.key;
    if (pattern == specifier) return item.Strings();
    const size_t star = pattern.find('*');
    if (star == pattern.npos || specifier.size() + 1 < pattern.size() ||
        !specifier.starts_with(pattern.substr(0, star)) ||
        !specifier.ends_with(pattern.substr(star + 1)) ||
        (best != nullptr &&
         std::pair(star, pattern.size()) <= std::pair(best->key.find('*'), best->key.size()))) {
      continue;
    }
    best = &item;
    filling = specifier.substr(star, specifier.size() + 1 - pattern.size());
  }
  if (best == nullptr) return {};
  std::vector<std::string> values = best->Strings();
  for (std::string& value : values) {
    if (const size_t star = value.find('*'); star != value.npos) value.replace(star, 1, filling);
  }
  return values;
}

Module Packages::FileAt(const std::string& path) {
  const auto with = [&](const std::string& stem, const Flavour& flavour) {
    Module module;
    for (const std::string_view extension : flavour.sources) {
      std::string file = stem + std::string(extension);
      if (!module.found() && files_.HasFile(file)) module.files.push_back(std::move(file));
    }
    std::string stub = stem + std::string(flavour.stub);
    if (files_.HasFile(stub)) module.files.push_back(std::move(stub));
    return module;
  };
  const auto [stem, written] = SplitExtension(path);
  if (written != nullptr) {
    if (Module module = with(stem, *written); module.found()) return module;
  }
  for (const Flavour& flavour : kFlavours) {
    if (Module module = with(path, flavour); module.found()) return module;
  }
  for (std::string file : {path, path + ".json", path + ".vue"}) {
    if (files_.HasFile(file)) return ModuleAt(std::move(file));
  }
  return {};
}

Module Packages::At(std::string_view folder, std::string_view path) {
  const std::optional<std::string> place = files_.Follow(folder, path);
  if (!place) return {};
  const std::string_view last = NameOfFile(path);
  if (!last.empty() && last != "." && last != "..") {
    if (Module module = FileAt(*place); module.found()) return module;
  }
  return FileAt(JoinPath(*place, "index"));
}

Module Packages::SourceOf(const std::string& folder, std::string_view path) {
  const std::optional<std::string> place = files_.Follow(folder, path);
  if (!place || !IsWithin(*place, folder)) return At(folder, path);
  const std::string published(RelativeTo(folder, *place));
  const std::string stem = SplitExtension(published).first;
  const Config& options = files_.ConfigAt(JoinPath(folder, "tsconfig.json"))["compilerOptions"];
  const std::string out = files_.Follow("", options["outDir"].text).value_or("");
  // lib/ holds the sources themselves as often as not.
  const std::string_view top = StepTowards("", stem);
  if (top != "dist" && top != "build" && (out.empty() || !IsWithin(stem, out))) {
    Module module = At(folder, path);
    if (module.found() && !module.files[0].ends_with(".d.ts")) return module;
  }
  std::string_view rest = IsWithin(stem, out) ? RelativeTo(out, stem) : stem;
  for (bool is_built = rest != stem;; is_built = true) {
    for (const std::string& sources : {options["rootDir"].text, std::string("src"),
                                       std::string("source"), std::string("lib"), std::string()}) {
      if (sources.empty() && !is_built) continue;
      if (Module module = At(folder, JoinPath(sources, rest)); module.found()) return module;
    }
    const std::string_view step = StepTowards("", rest);
    if (step == rest || !IsAmong(step, kBuildFolders)) break;
    rest = RelativeTo(step, rest);
  }
  return At(folder, path);
}

Module Packages::Enter(const std::string& folder, const std::string& subpath) {
  const Config& manifest = files_.ConfigAt(JoinPath(folder, "package.json"));
  const Config& exports = manifest["exports"];
  const bool has_subpaths = !exports.items.empty() && exports.items[0].key.starts_with('.');
  std::vector<std::string> targets;
  if (has_subpaths || subpath == ".") {
    targets = has_subpaths ? Expand(exports, subpath) : exports.Strings();
  }
  if (subpath == ".") {
    for (const char* field : {"source", "module", "main", "types", "typings"}) {
      if (!manifest[field].text.empty()) targets.push_back(manifest[field].text);
    }
  }
  // A bundle's name need not be that of any source.
  targets.push_back(subpath == "." ? "src/index" : subpath);
  if (subpath == ".") targets.emplace_back("index");

  // Of the conditions, the one that leads to TypeScript is nearest to what was written.
  Module best;
  const auto merit = [](const Module& module) {
    if (!module.found()) return 0;
    const std::string& file = module.files[0];
    if (file.find(".d.") != std::string::npos) return 1;
    return LanguageOfPath(file) == Language::kJavaScript ? 2 : 3;
  };
  for (const std::string& target : targets) {
    Module module = SourceOf(folder, target);
    if (merit(module) > merit(best)) best = std::move(module);
  }
  return best;
}

std::optional<std::string> Packages::FolderOf(const std::string& name, const std::string& from) {
  const auto is_it = [&](const std::string& path) {
    return files_.ConfigAt(path)["name"].text == name;
  };
  const std::optional<std::string> own = files_.Nearest(ParentOf(from), "package.json");
  if (own && is_it(*own)) return std::string(ParentOf(*own));
  const auto& manifests = manifests_.Get([&] {
    std::map<std::string, std::vector<std::string>> by_name;
    for (const std::string& path : files_.Named("package.json")) {
      for (std::string& each : NamesIn(files_.TextOf(path))) {
        by_name[std::move(each)].push_back(path);
      }
    }
    return by_name;
  });
  const auto found = manifests.find(name);
  if (found == manifests.end()) return std::nullopt;
  std::vector<std::string> paths = found->second;
  // A fixture may bear the name of a real dependency.
  std::erase_if(paths, [&](const std::string& path) {
    return !is_it(path) || (IsAuxiliaryPath(path) && !IsAuxiliaryPath(from));
  });
  paths.erase(std::unique(paths.begin(), paths.end()), paths.end());
  if (paths.empty()) return std::nullopt;
  return std::string(ParentOf(ClosestTo(from, paths).value_or(paths[0])));
}

}  // namespace tandem::imports
