// Ruby, Lua, Bash and Swift, which find a module along a path that only the running program or the
// build knows. The places where it usually leads are tried.
#include <algorithm>

#include "index/imports/resolver.h"
#include "index/lookup/listing.h"
#include "protocol/base/strings.h"

namespace tandem::imports {
namespace {

Module FileAt(ProjectFiles& files, std::string_view folder, std::string_view path) {
  const std::optional<std::string> file = files.Follow(folder, path);
  return file && files.HasFile(*file) ? ModuleAt(file) : Module();
}

// `tail` under one of the `usual` folders: near `from`, and then in another project.
Module AlongPath(ProjectFiles& files, const std::string& from, const std::string& tail,
                 std::initializer_list<std::string_view> usual) {
  for (const std::string& folder : FoldersUpFrom(ParentOf(from))) {
    for (const std::string_view below : usual) {
      Module module = FileAt(files, JoinPath(folder, below), tail);
      if (module.found()) return module;
    }
  }
  // The root may be on the path itself, or be the folder that the name starts with.
  const std::string top(NameOfFile(files.search().snapshot().root().path()));
  Module module = FileAt(files, tail.starts_with(top + '/') ? ".." : "", tail);
  if (module.found()) return module;
  std::vector<std::string> paths = files.EndingIn(tail);
  const std::string_view first = std::string_view(tail).substr(0, tail.find('/'));
  if (paths.empty()) return {.external = !files.HasFolderNamed(first)};
  // A name without a folder is too common to be told by itself.
  if (tail.find('/') == std::string::npos) {
    std::erase_if(paths, [&](const std::string& path) {
      return std::ranges::count(usual, NameOfFile(ParentOf(path))) == 0;
    });
  }
  return ModuleAt(ClosestTo(from, paths));
}

class RubyResolver : public Resolver {
 public:
  using Resolver::Resolver;

  Module Find(const std::string& from, std::string_view specifier) override {
    const std::string tail = std::string(specifier) + (specifier.ends_with(".rb") ? "" : ".rb");
    if (specifier.starts_with('.')) return FileAt(files(), ParentOf(from), tail);
    return AlongPath(files(), from, tail, {"lib", "test", "spec"});
  }

  Request RequestOf(const Outlined& file, const Import& import) override {
    const std::string& text = file.document->text();
    const bool is_relative = import.extent.In(text).find("require_relative") != text.npos;
    return {(is_relative ? "./" : "") + std::string(import.source.In(text))};
  }
};

class LuaResolver : public Resolver {
 public:
  using Resolver::Resolver;

  Module Find(const std::string& from, std::string_view specifier) override {
    std::string stem(specifier);
    std::ranges::replace(stem, '.', '/');
    Module module = AlongPath(files(), from, stem + ".lua", {"lua", "src", "lib"});
    if (module.found()) return module;
    Module package = AlongPath(files(), from, stem + "/init.lua", {"lua", "src", "lib"});
    if (package.found()) return package;
    Module beside = FileAt(files(), ParentOf(from), stem + ".lua");
    // lua/plugin/json.lua is `plugin.json`, and no reason to doubt that `json` is a library.
    const bool is_loose = ("/" + from).find("/lua/") == std::string::npos;
    if (beside.found() && is_loose && beside.files[0] != from) return beside;
    return {.external = module.external && package.external};
  }

  ModuleFinder::Clues CluesTo(const Outlined& file) override {
    const std::string& path = file.document->path();
    return {{std::string(StemOf(path) == "init" ? NameOfFile(ParentOf(path)) : StemOf(path))}};
  }
};

class BashResolver : public Resolver {
 public:
  using Resolver::Resolver;

  // What comes before the last expansion is taken for some folder of the workspace.
  Module Find(const std::string& from, std::string_view specifier) override {
    if (specifier.starts_with('/') || specifier.starts_with('~') ||
        specifier.starts_with("$HOME") || specifier.starts_with("${HOME")) {
      return {.external = true};
    }
    if (const size_t last = specifier.find_last_of("$)}`"); last != specifier.npos) {
      const size_t slash = specifier.find('/', last);
      if (slash == specifier.npos) return {};
      specifier.remove_prefix(slash + 1);
    }
    std::string path(specifier);
    std::erase(path, '"');
    return FindIncluded(files(), from, path);
  }
};

class SwiftResolver : public Resolver {
 public:
  using Resolver::Resolver;

  Module Find(const std::string& from, std::string_view specifier) override {
    const std::string name(specifier.substr(0, specifier.find('.')));
    std::vector<std::string> folders;
    for (const std::string& manifest : files().Named("Package.swift")) {
      const std::string_view written = PathOfTarget(files().TextOf(manifest), name);
      const auto folder = files().Follow(
          ParentOf(manifest), written.empty() ? "Sources/" + name : std::string(written));
      if (folder && files().Holds(*folder, Language::kSwift)) folders.push_back(*folder);
    }
    Module module = {.folder = ClosestTo(from, folders)};
    if (!module.folder && files().Holds(name, Language::kSwift)) module.folder = name;
    if (!module.folder) return {.external = !files().HasFolderNamed(name)};
    module.files = SourcesIn(files().search().snapshot(), *module.folder);
    std::erase_if(module.files, [](const std::string& path) { return !path.ends_with(".swift"); });
    return module;
  }

  ModuleFinder::Clues CluesTo(const Outlined& file) override {
    ModuleFinder::Clues clues;
    for (const Definition& definition : file.outline->definitions) {
      if (definition.exported) clues.words.emplace_back(definition.name.In(file.document->text()));
    }
    return clues;
  }

 private:
  // "Source" in `.target(name: "Kit", path: "Source")`.
  static std::string_view PathOfTarget(std::string_view manifest, const std::string& name) {
    constexpr std::string_view kTarget = "arget(";
    for (size_t at = manifest.find(kTarget); at != manifest.npos;) {
      const size_t next = manifest.find(kTarget, at + 1);
      const std::string_view target = manifest.substr(at, next - at);
      if (QuotedAfter(target, "name:") == name) return QuotedAfter(target, "path:");
      at = next;
    }
    return {};
  }
};

}  // namespace

Module FindIncluded(ProjectFiles& files, const std::string& from, std::string_view path) {
  for (const std::string& folder : FoldersUpFrom(ParentOf(from))) {
    if (Module module = FileAt(files, folder, path); module.found()) return module;
  }
  return ModuleAt(ClosestTo(from, files.EndingIn(path)));
}

std::unique_ptr<Resolver> MakeLoadPathResolver(ProjectFiles& files, Language language) {
  if (language == Language::kRuby) return std::make_unique<RubyResolver>(files);
  if (language == Language::kLua) return std::make_unique<LuaResolver>(files);
  if (language == Language::kBash) return std::make_unique<BashResolver>(files);
  return std::make_unique<SwiftResolver>(files);
}

}  // namespace tandem::imports
