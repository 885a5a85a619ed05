// Go: a package is a folder, found from the modules that go.mod and go.work declare.
#include <algorithm>

#include "index/imports/resolver.h"
#include "protocol/base/path.h"
#include "protocol/base/strings.h"

namespace tandem::imports {
namespace {

// The import paths that start with `prefix` lie under `folder`.
struct Mount {
  std::string prefix;
  std::string folder;
};

using Words = std::vector<std::string>;

// The words after `verb`, in each of its directives and each line of its blocks.
std::vector<Words> Directives(std::string_view text, std::string_view verb) {
  std::vector<Words> found;
  std::string block;
  for (const std::string_view line : Split(text, '\n')) {
    std::string bare = CollapseSpace(line.substr(0, line.find("//")));
    std::erase(bare, '"');
    if (bare.ends_with('(') || bare == ")") {
      block = Trim(std::string_view(bare).substr(0, bare.size() - 1));
      continue;
    }
    if (bare.empty()) continue;
    if (!block.empty()) bare.insert(0, block + " ");
    const std::vector<std::string_view> words = Split(bare, ' ');
    if (words.size() > 1 && words[0] == verb) found.emplace_back(words.begin() + 1, words.end());
  }
  return found;
}

class GoResolver : public Resolver {
 public:
  using Resolver::Resolver;

  Module Find(const std::string& from, std::string_view specifier) override {
    if (specifier.starts_with('.')) return At(files().Follow(ParentOf(from), specifier));
    const std::vector<Mount>& near = MountsFor(std::string(ParentOf(from)));
    if (Module module = Under(near, specifier); module.found()) return module;
    const bool is_standard = specifier.substr(0, specifier.find('/')).find('.') == specifier.npos;
    if (Module module = Under(AllModules(), specifier); module.found()) return module;
    if (near.empty()) {
      // The root lies inside a module, or in a GOPATH.
      const std::string name(NameOfFile(files().search().snapshot().root().path()));
      for (const std::string& prefix : FoldersUpFrom(specifier)) {
        if (prefix.empty() ? !is_standard : NameOfFile(prefix) != name) continue;
        Module module = At(std::string(RelativeTo(prefix, specifier)));
        if (module.found()) return module;
      }
      return {.external = is_standard};
    }
    return {.external = std::ranges::none_of(near, [&](const Mount& mount) {
              return !mount.prefix.empty() && IsWithin(specifier, mount.prefix);
            })};
  }

  ModuleFinder::Clues CluesTo(const Outlined& file) override {
    const std::string& path = file.document->path();
    if (path.ends_with("_test.go")) return {};
    const std::string folder(ParentOf(path));
    Words words = {std::string(NameOfFile(files().search().snapshot().root().Absolute(folder)))};
    for (const Mount& mount : MountsFor(folder)) {
      if (mount.folder == folder) words.push_back(mount.prefix);
    }
    return {std::move(words)};
  }

 private:
  Module At(const std::optional<std::string>& folder) {
    if (!folder) return {};
    Module module = {files().FilesIn(*folder, Language::kGo)};
    if (module.found()) module.folder = folder;
    return module;
  }

  // The longest prefix wins, and then the first.
  Module Under(std::vector<Mount> mounts, std::string_view specifier) {
    std::erase_if(mounts, [&](const Mount& mount) { return !IsWithin(specifier, mount.prefix); });
    std::ranges::stable_sort(mounts, std::greater(), [](auto& each) { return each.prefix.size(); });
    for (const Mount& mount : mounts) {
      Module module = At(JoinPath(mount.folder, RelativeTo(mount.prefix, specifier)));
      if (module.found()) return module;
    }
    return {};
  }

  void AddModule(const std::string& manifest, std::vector<Mount>& mounts) {
    for (const Words& words : Directives(files().TextOf(manifest), "module")) {
      mounts.push_back({words[0] == "std" ? "" : words[0], std::string(ParentOf(manifest))});
    }
  }

  void AddReplacements(const std::string& manifest, std::vector<Mount>& mounts) {
    for (const Words& words : Directives(files().TextOf(manifest), "replace")) {
      if (!words.back().starts_with('.') && !words.back().starts_with('/')) continue;
      const std::optional<std::string> folder = files().Follow(ParentOf(manifest), words.back());
      if (folder) mounts.push_back({words[0], *folder});
    }
  }

  const std::vector<Mount>& MountsFor(const std::string& folder) {
    const std::string manifest = files().Nearest(folder, "go.mod").value_or("");
    return mounts_.Get(manifest, [&] {
      std::vector<Mount> mounts;
      if (manifest.empty()) return mounts;
      AddModule(manifest, mounts);
      if (const auto work = files().Nearest(ParentOf(manifest), "go.work")) {
        for (const Words& words : Directives(files().TextOf(*work), "use")) {
          const std::optional<std::string> used = files().Follow(ParentOf(*work), words[0]);
          if (used) AddModule(JoinPath(*used, "go.mod"), mounts);
        }
        AddReplacements(*work, mounts);
      }
      AddReplacements(manifest, mounts);
      mounts.push_back({"", JoinPath(ParentOf(manifest), "vendor")});
      return mounts;
    });
  }

  const std::vector<Mount>& AllModules() {
    return all_modules_.Get([&] {
      std::vector<Mount> mounts;
      for (const std::string& manifest : files().Named("go.mod")) {
        if (manifest.find("testdata/") == std::string::npos) AddModule(manifest, mounts);
      }
      return mounts;
    });
  }

  Memo<std::vector<Mount>> mounts_;
  Memo<std::vector<Mount>> all_modules_;
};

}  // namespace

std::unique_ptr<Resolver> MakeGoResolver(ProjectFiles& files) {
  return std::make_unique<GoResolver>(files);
}

}  // namespace tandem::imports
