#include "index/imports/project_files.h"

#include <algorithm>

#include "index/lookup/symbol.h"
#include "protocol/base/hash.h"
#include "protocol/base/path.h"
#include "protocol/base/strings.h"

namespace tandem {
namespace {

uint64_t BitOf(Language language) { return uint64_t{1} << static_cast<int>(language); }

}  // namespace

const ProjectFiles::Place& ProjectFiles::At(const std::string& path) {
  return places_.Get(path, [&] {
    Place place;
    for (SnapshotFile& file : search_.snapshot().Files(path)) {
      if (file.path == path) {
        place.is_file = true;
        continue;
      }
      place.languages_below |= BitOf(file.language);
      if (ParentOf(file.path) == path) place.files.push_back(std::move(file));
    }
    return place;
  });
}

bool ProjectFiles::Holds(const std::string& folder, Language language) {
  return (At(folder).languages_below & BitOf(language)) != 0;
}

std::vector<std::string> ProjectFiles::FilesIn(const std::string& folder, Language language) {
  std::vector<std::string> paths;
  for (const SnapshotFile& file : At(folder).files) {
    if (file.language == language) paths.push_back(file.path);
  }
  return paths;
}

std::optional<std::string> ProjectFiles::Nearest(std::string_view folder, std::string_view name) {
  for (const std::string& above : FoldersUpFrom(folder)) {
    if (std::string path = JoinPath(above, name); HasFile(path)) return path;
  }
  return std::nullopt;
}

const ProjectFiles::Names& ProjectFiles::AllNames() {
  return names_.Get([&] {
    Names names{.files = search_.snapshot().Files("")};
    std::string_view last_folder;
    for (const SnapshotFile& file : names.files) {
      if (ParentOf(file.path) != last_folder) {
        last_folder = ParentOf(file.path);
        for (const std::string_view name : Split(last_folder, '/')) names.folders.emplace(name);
      }
      names.by_name.emplace_back(StableHash(NameOfFile(file.path)), names.by_name.size());
    }
    std::ranges::sort(names.by_name);
    return names;
  });
}

std::span<const std::string> ProjectFiles::Named(std::string_view name) {
  return namesakes_.Get(std::string(name), [&] {
    const Names& names = AllNames();
    std::vector<std::string> paths;
    const std::pair<uint64_t, size_t> first(StableHash(name), 0);
    for (auto entry = std::ranges::lower_bound(names.by_name, first);
         entry != names.by_name.end() && entry->first == first.first; ++entry) {
      const std::string& path = names.files[entry->second].path;
      if (NameOfFile(path) == name) paths.push_back(path);
    }
    return paths;
  });
}

bool ProjectFiles::HasFolderNamed(std::string_view name) {
  return AllNames().folders.contains(std::string(name));
}

std::vector<std::string> ProjectFiles::EndingIn(std::string_view suffix) {
  const std::string ending = JoinPath("/", suffix);
  std::vector<std::string> paths;
  for (const std::string& path : Named(NameOfFile(suffix))) {
    if (path == suffix || path.ends_with(ending)) paths.push_back(path);
  }
  return paths;
}

std::string_view ProjectFiles::TextOf(const std::string& path) {
  const DocumentPtr& document = documents_.Get(path, [&]() -> DocumentPtr {
    const Snapshot& snapshot = search_.snapshot();
    const StatusOr<std::string> real = snapshot.root().Resolve(path);
    if (!real.ok() || !snapshot.CheckAllowed(*real).ok()) return nullptr;
    return snapshot.Load(*real).value_or(nullptr);
  });
  return document == nullptr ? std::string_view() : document->text();
}

const Config& ProjectFiles::ConfigAt(const std::string& path) {
  return configs_.Get(path, [&] {
    const auto read = path.ends_with(".toml") ? Config::FromToml : Config::FromJson;
    return read(TextOf(path), search_.stop());
  });
}

const Outlined* ProjectFiles::Open(const std::string& path) {
  const Outlined& file = outlines_.Get(path, [&] {
    // A link may lead out of the root.
    const std::vector<SnapshotFile> found = search_.snapshot().Files(path);
    if (found.empty() || found[0].skip != Skip::kNone) return Outlined();
    return search_.Open(path).value_or(Outlined());
  });
  return file.document == nullptr ? nullptr : &file;
}

std::optional<std::string> ProjectFiles::Follow(std::string_view folder,
                                                std::string_view path) const {
  const std::string& root = search_.snapshot().root().path();
  std::string reached = path.starts_with('/') ? "" : JoinPath(root == "/" ? "" : root, folder);
  if (root == "/" && !reached.empty()) reached = fmt::format("/{}", reached);
  for (const std::string_view part : Split(path, '/')) {
    if (part == "..") {
      reached.resize(ParentOf(reached).size());
    } else if (!part.empty() && part != ".") {
      reached.append("/").append(part);
    }
  }
  if (!IsWithin(reached, root)) return std::nullopt;
  return std::string(RelativeTo(root, reached));
}

std::vector<std::string> FoldersUpFrom(std::string_view folder) {
  std::vector<std::string> folders;
  for (; !folder.empty(); folder = ParentOf(folder)) folders.emplace_back(folder);
  folders.emplace_back();
  return folders;
}

std::optional<std::string> ClosestTo(std::string_view from, std::span<const std::string> paths) {
  const auto nearness = [&](const std::string& path) { return FoldersShared(from, path); };
  const auto best = std::ranges::max_element(paths, {}, nearness);
  if (best == paths.end() || std::ranges::count(paths, nearness(*best), nearness) > 1) {
    return std::nullopt;
  }
  return *best;
}

}  // namespace tandem
