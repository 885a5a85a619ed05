#include "index/files/folder.h"

#include <sys/stat.h>

#include "protocol/base/hash.h"
#include "protocol/base/path.h"

namespace tandem {
namespace {

uint64_t HashOf(std::string_view bytes) { return bytes.empty() ? 0 : StableHash(bytes); }

enum class Place { kWatchedFolder, kAboveRoot };

// git does not follow a .gitignore that is a link. The others are followed, so that linking an
// .aiignore to a shared list does not quietly expose what it names.
std::string ReadIgnoreFile(std::string_view folder, IgnoreFile file, Place place, Inputs& inputs) {
  const std::string path = JoinPath(folder, kIgnoreFileNames[file]);
  if (place == Place::kAboveRoot) inputs.WatchPath(path);
  struct stat info {};
  if (lstat(path.c_str(), &info) != 0) return {};
  const bool linked = S_ISLNK(info.st_mode) && file != kGitIgnore;
  if (!linked && !S_ISREG(info.st_mode)) return {};
  return linked || place == Place::kAboveRoot ? inputs.Read(path, kMaxIgnoreFileBytes)
                                              : inputs.ReadWatched(path, kMaxIgnoreFileBytes);
}

}  // namespace

void Markers::Note(std::string_view name) {
  if (!name.starts_with('.')) return;
  git |= name == kDotGit;
  if (const std::optional<IgnoreFile> file = IgnoreFileNamed(name)) ignore_files.set(*file);
}

Inputs FolderLoader::InputsFor(std::string_view path, Recipient::Part part) const {
  return table_ == nullptr ? Inputs() : Inputs(*table_, {std::string(path), part});
}

Folder FolderLoader::Start(std::string_view path, Rules inherited) const {
  return {.rules = std::move(inherited), .inputs = InputsFor(path, Recipient::Part::kListing)};
}

Folder FolderLoader::StartRoot() const {
  Folder folder = Start("", Rules());
  folder.inputs.WatchPath(root_.path());
  folder.git = Probe("", /*load=*/true);
  Rules& rules = folder.rules;
  if (!folder.git->location) {
    rules.Select(selection_);
    return folder;
  }

  rules.EnterRepository(folder.git->repository);
  for (std::string_view above = folder.git->location->top; above != root_.path();) {
    for (const IgnoreFile file : kIgnoreFiles) {
      if (!rules.Heeds(file)) continue;
      rules.AddIgnoreFile(file, above,
                          ReadIgnoreFile(above, file, Place::kAboveRoot, folder.inputs));
    }
    above = StepTowards(above, root_.path());
    rules = rules.ForSubfolder(above);
  }
  rules.AdmitAsRoot();
  rules.Select(selection_);
  if (rules.hides_folder()) {
    folder.inputs.Report(Error(ErrorCode::kPermissionDenied,
                               "an .aiignore file above the root hides all of {}", root_.path()));
  }
  return folder;
}

std::unique_ptr<GitProbe> FolderLoader::Probe(std::string_view path, bool load) const {
  auto probe = std::make_unique<GitProbe>();
  probe->inputs = InputsFor(path, Recipient::Part::kRepository);
  probe->location = path.empty() ? RepositoryAround(root_.path(), probe->inputs)
                                 : RepositoryAt(root_.Absolute(path), probe->inputs);
  if (load && probe->location) {
    probe->repository = std::make_shared<Repository>(
        Repository::Load(*probe->location, environment_, probe->inputs));
  }
  return probe;
}

// A repository is entered if it is a submodule, or if no repository lies around it. Any other is
// left alone, unless the one around it tracks files there: then, as for git, it is a plain folder.
void FolderLoader::CrossRepositoryBorder(std::string_view path, bool has_git,
                                         Folder& folder) const {
  const std::string absolute = root_.Absolute(path);
  if (!folder.rules.AdmitsAnyIn(absolute)) return;
  const Repository* outer = folder.rules.repository();
  const std::string_view in_outer = outer == nullptr ? "" : RelativeTo(outer->top, absolute);
  const bool submodule = outer != nullptr && outer->index.HasSubmodule(in_outer);
  if (has_git) folder.git = Probe(path, /*load=*/outer == nullptr || submodule);
  if (has_git && folder.git->repository) {
    folder.rules.EnterRepository(folder.git->repository);
  } else if (submodule ||
             (has_git && folder.git->location && !outer->index.HasAnyUnder(in_outer))) {
    folder.rules.ExcludeAll();
  }
}

void FolderLoader::Finish(std::string_view path, Markers markers, Folder& folder) const {
  if (!path.empty()) CrossRepositoryBorder(path, markers.git, folder);
  for (const IgnoreFile file : kIgnoreFiles) {
    if (!markers.ignore_files[file] || !folder.rules.Heeds(file)) continue;
    const std::string absolute = root_.Absolute(path);
    const std::string bytes = ReadIgnoreFile(absolute, file, Place::kWatchedFolder, folder.inputs);
    folder.rules.AddIgnoreFile(file, absolute, bytes);
    folder.ignore_file_hashes[file] = HashOf(bytes);
  }
}

bool FolderLoader::IsChangedIgnoreFile(std::string_view path, std::string_view name,
                                       const Folder& folder) const {
  const std::optional<IgnoreFile> file = IgnoreFileNamed(name);
  if (!file || !folder.rules.Heeds(*file)) return false;
  const std::string absolute = root_.Absolute(path);
  // A link may lead to the same bytes in a place that is not watched yet.
  struct stat info {};
  if (lstat(JoinPath(absolute, name).c_str(), &info) == 0 && S_ISLNK(info.st_mode)) return true;
  Inputs once;
  const std::string bytes = ReadIgnoreFile(absolute, *file, Place::kWatchedFolder, once);
  return HashOf(bytes) != folder.ignore_file_hashes[*file] || !once.problems().empty() ||
         !folder.inputs.problems().empty();
}

}  // namespace tandem
