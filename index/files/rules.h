// Decides which entries of one folder belong to the workspace. Touches no file; paths are absolute.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string_view>

#include "index/files/ignore_list.h"
#include "index/files/path_patterns.h"
#include "index/files/repository.h"

namespace tandem {

// Each kind is a chain of its own, so a `!` pattern cannot bring back what another kind leaves out.
enum IgnoreFile { kGitIgnore, kAiIgnore, kCodeboneIgnore, kTandemIgnore };
inline constexpr std::array kIgnoreFiles = {kGitIgnore, kAiIgnore, kCodeboneIgnore, kTandemIgnore};
inline constexpr std::array<std::string_view, kIgnoreFiles.size()> kIgnoreFileNames = {
    ".gitignore", ".aiignore", ".codeboneignore", ".tandemignore"};

std::optional<IgnoreFile> IgnoreFileNamed(std::string_view name);

inline constexpr std::string_view kDotGit = ".git";

// Cheap to copy.
class Rules {
 public:
  // Outside git, with the built-in list in force.
  Rules();

  // The rules that a subfolder inherits, before its own ignore files are added.
  Rules ForSubfolder(std::string_view path) const;

  // The folder is the top of a work tree: git's rules start afresh.
  void EnterRepository(std::shared_ptr<const Repository> repository);

  // The folder is another repository's: nothing in it belongs to the workspace.
  void ExcludeAll() { excluded_ = true; }

  // The folder is the root, which was asked for by name. If git ignores it, it counts as outside
  // git; of the other rules that would leave it empty, only .aiignore holds.
  void AdmitAsRoot();

  // The folder is the root. Null leaves everything.
  void Select(std::shared_ptr<const Selection> selection) { selection_ = std::move(selection); }

  bool Heeds(IgnoreFile file) const;
  void AddIgnoreFile(IgnoreFile file, std::string_view folder, std::string_view bytes);

  // Whether anything under `folder`, whose rules these are, can belong to the workspace.
  bool AdmitsAnyIn(std::string_view folder) const;
  bool AdmitsFile(std::string_view path) const;
  bool HidesFromAgents(std::string_view path, EntryKind kind) const;

  // Whether a file would be left out if it were not tracked.
  bool GitIgnores(std::string_view path) const;
  bool git_ignores_folder() const { return ignored_; }
  bool hides_folder() const { return hidden_; }

  // Null outside git.
  const Repository* repository() const { return repository_.get(); }

 private:
  bool Excludes(std::string_view path, EntryKind kind) const;

  std::shared_ptr<const Repository> repository_;
  std::shared_ptr<const Selection> selection_;
  std::array<IgnoreChain, kIgnoreFiles.size()> chains_;
  // What holds for the folder as a whole.
  bool ignored_ = false;   // Only tracked files count.
  bool excluded_ = false;  // No file counts.
  bool hidden_ = false;    // By an .aiignore file.
};

}  // namespace tandem
