// Python. Nothing says what sys.path will hold, so the folders that usually are on it are tried.
#include <algorithm>

#include "index/imports/resolver.h"
#include "index/lookup/symbol.h"
#include "index/roles/auxiliary.h"
#include "protocol/base/find.h"
#include "protocol/base/strings.h"

namespace tandem::imports {
namespace {

constexpr std::string_view kStandardModules =
    "__future__ abc argparse array ast asyncio atexit base64 binascii bisect builtins bz2 "
    "calendar cmd code codecs collections concurrent configparser contextlib contextvars copy csv "
    "ctypes dataclasses datetime decimal difflib dis email enum errno fcntl fnmatch fractions "
    "functools gc getpass gettext glob gzip hashlib heapq hmac html http importlib inspect io "
    "ipaddress itertools json keyword locale logging math mimetypes multiprocessing numbers "
    "operator os pathlib pdb pickle pkgutil platform pprint profile queue random re resource "
    "secrets select selectors shlex shutil signal site smtplib socket sqlite3 ssl stat statistics "
    "string struct subprocess sys sysconfig tarfile tempfile textwrap threading time timeit token "
    "tokenize tomllib trace traceback types typing unicodedata unittest urllib uuid venv warnings "
    "weakref xml zipfile zlib zoneinfo ";

class PythonResolver : public Resolver {
 public:
  using Resolver::Resolver;

  Module Find(const std::string& from, std::string_view specifier) override {
    const size_t dots = std::min(specifier.find_first_not_of('.'), specifier.size());
    std::string path(Trim(specifier.substr(dots)));
    std::ranges::replace(path, '.', '/');
    if (dots == 0) return FindAbsolute(from, path);
    for (size_t i = 1; i < dots; ++i) path.insert(0, "../");
    const std::optional<std::string> stem = files().Follow(ParentOf(from), path);
    return stem ? At(*stem) : Module();
  }

  std::string Submodule(const Request& request) override {
    return request.specifier + (request.specifier.ends_with('.') ? "" : ".") + request.name;
  }

  ModuleFinder::Clues CluesTo(const Outlined& file) override {
    const std::string& path = file.document->path();
    if (StemOf(path) != "__init__") return Resolver::CluesTo(file);
    const std::string folder(ParentOf(path));
    return {{std::string(NameOfFile(files().search().snapshot().root().Absolute(folder)))}, folder};
  }

 private:
  std::vector<std::string> FilesAt(const std::string& stem) {
    std::vector<std::string> paths = {stem + ".py", stem + ".pyi"};
    std::erase_if(paths, [&](const std::string& path) { return !files().HasFile(path); });
    return paths;
  }

  bool IsPackage(std::string_view folder) { return !FilesAt(JoinPath(folder, "__init__")).empty(); }

  Module At(const std::string& stem) {
    if (IsPackage(stem)) return {FilesAt(JoinPath(stem, "__init__")), stem};
    Module module = {FilesAt(stem)};
    if (!module.found() && files().Holds(stem, Language::kPython)) module.folder = stem;
    return module;
  }

  // A package without __init__.py yields to any that has one.
  Module FirstUnder(std::span<const std::string> roots, const std::string& path) {
    Module first;
    for (const std::string& root : roots) {
      Module module = At(JoinPath(root, path));
      if (!module.files.empty()) return module;
      if (!first.found()) first = std::move(module);
    }
    return first;
  }

  // What is left of `path` if it starts with the name of the root, which is a package itself.
  std::optional<std::string> WithinRoot(const std::string& path) {
    if (!IsPackage("")) return std::nullopt;
    const std::string& root = files().search().snapshot().root().path();
    for (const std::string& prefix : FoldersUpFrom(path)) {
      if (!prefix.empty() && root.ends_with("/" + prefix)) {
        return path.substr(std::min(path.size(), prefix.size() + 1));
      }
    }
    return std::nullopt;
  }

  Module FindAbsolute(const std::string& from, const std::string& path) {
    if (const std::optional<std::string> rest = WithinRoot(path)) {
      if (Module module = At(*rest); module.found()) return module;
    }
    const std::string top = path.substr(0, path.find('/'));
    const bool is_standard = IsAmong(top, kStandardModules);
    const std::vector<std::string> above = FoldersUpFrom(ParentOf(from));
    std::vector<std::string> roots;
    for (auto folder = above.begin(); folder != above.end(); ++folder) {
      const auto is_package = [&](const std::string& each) { return IsPackage(each); };
      if (is_standard ? std::any_of(folder, above.end(), is_package)
                      : !folder->empty() && is_package(*folder)) {
        continue;
      }
      roots.push_back(*folder);
      for (const char* name : {"src", "lib", "python"}) {
        if (!is_standard && !IsPackage(JoinPath(*folder, name))) {
          roots.push_back(JoinPath(*folder, name));
        }
      }
    }
    if (is_standard && FirstUnder(roots, top).files.empty()) return {.external = true};
    Module near = FirstUnder(roots, path);
    if (!near.files.empty() || !FirstUnder(roots, top).files.empty()) return near;
    if (Module far = InOtherProject(from, path); far.found()) return far;
    near.external = !near.found() && !WithinRoot(path) && !files().HasFolderNamed(top) &&
                    files().Named(top + ".py").empty() && files().Named(top + ".pyi").empty();
    return near;
  }

  Module InOtherProject(const std::string& from, const std::string& path) {
    std::vector<std::string> stems;
    for (const std::string& root : ProjectRoots()) {
      const bool is_near = IsWithin(from, ParentOf(root)) && IsAuxiliaryPath(from);
      if (IsAuxiliaryPath(root + "/") && !is_near) continue;
      if (std::string stem = JoinPath(root, path); At(stem).found()) {
        stems.push_back(std::move(stem));
      }
    }
    const std::optional<std::string> closest = ClosestTo(from, stems);
    if (closest) return At(*closest);
    // The parts of a namespace package.
    const auto has_file = [&](const std::string& stem) { return !At(stem).files.empty(); };
    return stems.empty() || std::ranges::any_of(stems, has_file) ? Module() : At(stems[0]);
  }

  // The folders that hold a project or a topmost package.
  const std::vector<std::string>& ProjectRoots() {
    return project_roots_.Get([&] {
      std::vector<std::string> roots;
      for (const char* name : {"pyproject.toml", "setup.py"}) {
        for (const std::string& manifest : files().Named(name)) {
          const std::string source = JoinPath(ParentOf(manifest), "src");
          if (files().Holds(source, Language::kPython)) roots.push_back(source);
          if (!IsPackage(ParentOf(manifest))) roots.emplace_back(ParentOf(manifest));
        }
      }
      for (const std::string& marker : files().Named("__init__.py")) {
        const std::vector<std::string> above = FoldersUpFrom(ParentOf(ParentOf(marker)));
        if (std::ranges::none_of(above, [&](auto& folder) { return IsPackage(folder); })) {
          roots.push_back(above[0]);
        }
      }
      std::ranges::sort(roots);
      roots.erase(std::unique(roots.begin(), roots.end()), roots.end());
      return roots;
    });
  }

  Memo<std::vector<std::string>> project_roots_;
};

}  // namespace

std::unique_ptr<Resolver> MakePythonResolver(ProjectFiles& files) {
  return std::make_unique<PythonResolver>(files);
}

}  // namespace tandem::imports
