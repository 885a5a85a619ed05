// Rust: paths through the tree of modules that `mod` declares, from crates that Cargo declares.
#include <algorithm>

#include "index/imports/resolver.h"
#include "protocol/base/find.h"
#include "protocol/base/strings.h"

namespace tandem::imports {
namespace {

// How many `use` declarations one path may lead through. It ends cycles, and bounds the recursion.
constexpr int kMostDetours = 16;

using Path = std::vector<std::string>;

// A module: a file, or an inline one within it.
struct Place {
  std::string file;
  Path inside;
};

struct Walk {
  // The last module that has a file, and how many parts of the path lead to it.
  std::string file;
  size_t parts = 0;
  // Set if the whole path names a module.
  std::optional<Place> end;
  bool external = false;
};

Path PartsOf(std::string_view specifier) {
  Path parts;
  for (std::string_view part : Split(specifier, ':')) {
    part = Trim(part);
    if (part.starts_with("r#")) part.remove_prefix(2);
    if (!part.empty()) parts.emplace_back(part);
  }
  return parts;
}

std::string CrateName(std::string name) {
  std::ranges::replace(name, '-', '_');
  return name;
}

// The whole path of an import, with the parts between nested braces, which the outline leaves out.
Path PathOf(const Outlined& file, const Import& import) {
  const std::string& text = file.document->text();
  if (import.name.begin <= import.source.end) return PartsOf(import.source.In(text));
  std::string path;
  std::vector<size_t> branches;
  for (size_t at = import.source.begin; at < import.name.end; ++at) {
    if (text[at] == '/') {
      at = std::min(text[at + 1] == '*' ? text.find("*/", at) : text.find('\n', at) - 1,
                    text.size()) +
           1;
    } else if (text[at] == '{') {
      branches.push_back(path.size());
    } else if (text[at] != '}' && text[at] != ',') {
      path += text[at];
    } else if (!branches.empty()) {
      path.resize(branches.back());
      if (text[at] == '}') branches.pop_back();
    }
  }
  return PartsOf(path);
}

Path ModulesAround(const Outlined& file, uint32_t offset) {
  Path around;
  for (const Definition& each : file.outline->definitions) {
    if (each.kind == SymbolKind::kNamespace && each.extent.begin < offset &&
        offset < each.extent.end) {
      around.emplace_back(each.name.In(file.document->text()));
    }
  }
  return around;
}

class RustResolver : public Resolver {
 public:
  using Resolver::Resolver;

  Module Find(const std::string& from, std::string_view specifier) override {
    int detours = kMostDetours;
    const Walk walk = Follow({from}, PartsOf(specifier), detours);
    if (!walk.end || !walk.end->inside.empty()) return {.external = walk.external};
    return {{walk.end->file}, FolderOf(walk.end->file)};
  }

  std::string_view ContextOf(const std::string& from) override { return from; }

  // As far as the path names modules with files, and the next name.
  Request RequestOf(const Outlined& file, const Import& import) override {
    Path path = PathOf(file, import);
    if (!path.empty() && (path[0] == "self" || path[0] == "super")) {
      const Path around = ModulesAround(file, import.extent.begin);
      path.insert(path.begin(), around.begin(), around.end());
      if (!around.empty()) path.insert(path.begin(), "self");
    }
    int detours = kMostDetours;
    const Walk walk = Follow({file.document->path()}, path, detours);
    if (walk.external || walk.file.empty()) return {Join(path, "::")};
    return {walk.parts == 0 ? "self" : Join(std::span(path).first(walk.parts), "::"),
            walk.parts < path.size() ? path[walk.parts] : ""};
  }

  ModuleFinder::Clues CluesTo(const Outlined& file) override {
    const std::string& path = file.document->path();
    if (!IsRoot(path)) {
      const std::string folder = FolderOf(path);
      return {{std::string(NameOfFile(folder))}, std::string(ParentOf(path))};
    }
    return {{LibraryName(ManifestOf(path))}, std::string(ParentOf(path))};
  }

 private:
  Walk Follow(Place place, const Path& path, int& detours) {
    Walk walk;
    for (size_t i = 0; i < path.size(); ++i) {
      std::optional<Place> next = Step(place, path[i], detours, walk.external);
      if (!next && i == 0) next = Crate(place.file, path[i], walk.external);
      if (!next) {
        if (i == 0 && IsUpper(path[i][0])) walk.file = place.file;
        return walk;
      }
      place = *std::move(next);
      if (place.inside.empty() || place.file != walk.file) {
        walk.file = place.file;
        walk.parts = place.inside.empty() ? i + 1 : i;
      }
    }
    walk.end = std::move(place);
    return walk;
  }

  std::optional<Place> Step(Place place, const std::string& name, int& detours, bool& external) {
    if (name == "self") return place;
    if (name == "crate") return Place{RootOf(place.file)};
    if (name == "super") {
      if (!place.inside.empty()) {
        place.inside.pop_back();
        return place;
      }
      const std::string& parent = ParentModule(place.file);
      return parent.empty() ? std::nullopt : std::optional(Place{parent});
    }
    const Outlined* file = files().Open(place.file);
    if (file == nullptr || !IsWordByte(name[0]) || IsUpper(name[0])) return std::nullopt;
    if (std::optional<Place> child = Child(*file, place, name)) return child;

    const std::string& text = file->document->text();
    for (const Import& import : file->outline->imports) {
      const ByteRange own = import.name.empty() ? import.source : import.name;
      if ((import.alias.empty() ? own : import.alias).In(text) != name) continue;
      const Path path = PathOf(*file, import);
      if (path == Path{name}) return Crate(place.file, name, external);
      if (path.empty() || path[0] == name || --detours < 0) continue;
      const Walk walk = Follow({place.file, ModulesAround(*file, own.begin)}, path, detours);
      external = walk.external;
      return walk.end;
    }
    return std::nullopt;
  }

  std::optional<Place> Child(const Outlined& file, Place place, const std::string& name) {
    const std::string& text = file.document->text();
    const std::string folder = JoinPath(FolderOf(place.file), Join(place.inside, "/"));
    for (const Definition& each : file.outline->definitions) {
      if (each.kind != SymbolKind::kNamespace || each.name.In(text) != name ||
          ModulesAround(file, each.extent.begin) != place.inside) {
        continue;
      }
      if (!each.extent.In(text).ends_with(';')) {
        place.inside.push_back(name);
        return place;
      }
      const auto written =
          QuotedAfter(ByteRange{each.extent.begin, each.name.begin}.In(text), "#[path");
      const auto path =
          files().Follow(place.inside.empty() ? ParentOf(place.file) : folder, written);
      if (!written.empty() && path && files().HasFile(*path)) return Place{*path};
    }
    // Whether it is declared or not, since a macro can hide the declaration.
    for (const std::string& tail : {name + ".rs", name + "/mod.rs"}) {
      const std::string path = JoinPath(folder, tail);
      if (files().HasFile(path) && !IsRoot(path)) return Place{path};
    }
    return std::nullopt;
  }

  std::string ManifestOf(const std::string& file) {
    return files().Nearest(ParentOf(file), "Cargo.toml").value_or("Cargo.toml");
  }

  // The roots of a package's library and programs.
  const Path& TargetsOf(const std::string& manifest) {
    return targets_.Get(manifest, [&] {
      const Config& config = files().ConfigAt(manifest);
      Path written = {config["lib"]["path"].empty() ? "src/lib.rs" : config["lib"]["path"].text,
                      "src/main.rs", "build.rs"};
      for (const char* kind : {"bin", "test"}) {
        for (const Config& target : config[kind].items) written.push_back(target["path"].text);
      }
      for (std::string& path : written)
        path = files().Follow(ParentOf(manifest), path).value_or("");
      return written;
    });
  }

  bool IsRoot(const std::string& file) {
    const std::string manifest = ManifestOf(file);
    const std::string_view folder = ParentOf(file);
    const bool is_loose =
        folder.ends_with("src/bin") || (ParentOf(folder) == ParentOf(manifest) &&
                                        IsAmong(NameOfFile(folder), "tests examples benches"));
    return is_loose || IsAmong(NameOfFile(file), "lib.rs main.rs") ||
           std::ranges::count(TargetsOf(manifest), file) > 0;
  }

  // Where its modules' files lie.
  std::string FolderOf(const std::string& file) {
    const bool owns_folder = NameOfFile(file) == "mod.rs" || IsRoot(file);
    return JoinPath(ParentOf(file), owns_folder ? "" : StemOf(file));
  }

  // Empty for the root of a crate.
  const std::string& ParentModule(const std::string& file) {
    return parents_.Get(file, [&]() -> std::string {
      if (IsRoot(file)) return "";
      const std::string own = FolderOf(file);
      const std::string folder(ParentOf(own));
      Path paths = {folder + ".rs", JoinPath(folder, "mod.rs"), JoinPath(folder, "lib.rs"),
                    JoinPath(folder, "main.rs")};
      for (const std::string& target : TargetsOf(ManifestOf(file))) {
        if (ParentOf(target) == folder) paths.push_back(target);
      }
      std::erase_if(paths, [&](auto& path) { return path == file || !files().HasFile(path); });
      const std::string declaration = fmt::format("mod {};", NameOfFile(own));
      const auto declares = [&](const std::string& path) {
        return files().TextOf(path).find(declaration) != std::string_view::npos;
      };
      if (paths.size() > 1) std::ranges::stable_partition(paths, declares);
      return paths.empty() ? "" : paths[0];
    });
  }

  std::string RootOf(std::string file) {
    while (!ParentModule(file).empty()) file = ParentModule(file);
    // One that `#[path]` put in an odd place.
    const std::string& library = TargetsOf(ManifestOf(file))[0];
    const bool is_stray = !IsRoot(file) && IsWithin(file, ParentOf(library));
    return is_stray && files().HasFile(library) ? library : file;
  }

  std::string LibraryName(const std::string& manifest) {
    const Config& config = files().ConfigAt(manifest);
    return CrateName(
        (config["lib"]["name"].empty() ? config["package"] : config["lib"])["name"].text);
  }

  // The entry for `name` in one of the tables of dependencies.
  static const Config* Dependency(const Config& tables, const std::string& name) {
    for (const Config& table : tables.items) {
      const bool holds_tables =
          table.key == "target" || table.key == "workspace" || table.key.starts_with("cfg(");
      const Config* inner = holds_tables ? Dependency(table, name) : nullptr;
      if (inner != nullptr) return inner;
      if (!table.key.ends_with("dependencies")) continue;
      for (const Config& entry : table.items) {
        if (CrateName(entry.key) == name) return &entry;
      }
    }
    return nullptr;
  }

  std::optional<Place> Crate(const std::string& from, const std::string& name, bool& external) {
    const std::string own = ManifestOf(from);
    const Module& crate = crates_.Get(own + '\n' + name, [&]() -> Module {
      const auto library = [&](const std::string& manifest) {
        const std::string& root = TargetsOf(manifest)[0];
        return files().HasFile(root) ? ModuleAt(root) : Module();
      };
      if (LibraryName(own) == name) return library(own);
      bool is_listed = IsAmong(name, "std core alloc proc_macro");
      for (const std::string& folder : FoldersUpFrom(ParentOf(own))) {
        const Config* entry = Dependency(files().ConfigAt(JoinPath(folder, "Cargo.toml")), name);
        if (entry == nullptr) continue;
        is_listed = true;
        const auto place = files().Follow(folder, (*entry)["path"].text + "/Cargo.toml");
        if (!(*entry)["path"].empty() && place) return library(*place);
      }
      // `[patch]`, or a library that is not named after its package.
      for (const std::string& manifest : files().Named("Cargo.toml")) {
        if (LibraryName(manifest) == name && name != "std" && name != "core") {
          return library(manifest);
        }
      }
      return {.external = is_listed};
    });
    external |= crate.external;
    return crate.found() ? std::optional(Place{crate.files[0]}) : std::nullopt;
  }

  Memo<Path> targets_;
  Memo<std::string> parents_;
  Memo<Module> crates_;
};

}  // namespace

std::unique_ptr<Resolver> MakeRustResolver(ProjectFiles& files) {
  return std::make_unique<RustResolver>(files);
}

}  // namespace tandem::imports
