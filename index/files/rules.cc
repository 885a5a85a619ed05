#include "index/files/rules.h"

#include "index/files/spelling.h"
#include "protocol/base/path.h"

namespace tandem {
namespace {

// Stands in for .gitignore outside git. It names only what tools make for themselves: `build`,
// `dist`, `target`, `vendor` and `venv` hold real source in too many projects.
constexpr std::string_view kBuiltInPatterns = R"(
.bzr/
.hg/
.jj/
.svn/
node_modules/
bower_components/
.next/
.nuxt/
.svelte-kit/
.turbo/
__pycache__/
.venv/
.tox/
.nox/
.mypy_cache/
.pytest_cache/
.ruff_cache/
.cache/
.codebone/
.direnv/
.gradle/
.terraform/
.DS_Store
)";

const IgnoreChain& BuiltInList() {
  static const IgnoreChain* const kChain = [] {
    auto* chain = new IgnoreChain;
    chain->Add("/", kBuiltInPatterns);
    return chain;
  }();
  return *kChain;
}

}  // namespace

std::optional<IgnoreFile> IgnoreFileNamed(std::string_view name) {
  for (const IgnoreFile file : kIgnoreFiles) {
    if (name == kIgnoreFileNames[file]) return file;
  }
  return std::nullopt;
}

Rules::Rules() { chains_[kGitIgnore] = BuiltInList(); }

Rules Rules::ForSubfolder(std::string_view path) const {
  Rules inner = *this;
  inner.ignored_ = ignored_ || NameOfFile(path) == kDotGit ||
                   chains_[kGitIgnore].Ignores(path, EntryKind::kFolder);
  inner.excluded_ = Excludes(path, EntryKind::kFolder);
  inner.hidden_ = HidesFromAgents(path, EntryKind::kFolder);
  return inner;
}

void Rules::EnterRepository(std::shared_ptr<const Repository> repository) {
  repository_ = std::move(repository);
  chains_[kGitIgnore] = repository_->excludes;
  ignored_ = false;
}

void Rules::AdmitAsRoot() {
  if (ignored_) {
    repository_ = nullptr;
    chains_[kGitIgnore] = BuiltInList();
  }
  if (excluded_) chains_[kCodeboneIgnore] = chains_[kTandemIgnore] = {};
  ignored_ = excluded_ = false;
}

bool Rules::Heeds(IgnoreFile file) const {
  if (file == kGitIgnore) return repository_ != nullptr && !ignored_;
  return file == kAiIgnore || !excluded_;
}

void Rules::AddIgnoreFile(IgnoreFile file, std::string_view folder, std::string_view bytes) {
  if (bytes.empty()) return;
  // Git compares bytes, and the files are to be those that it lists.
  chains_[file].Add(folder, file == kGitIgnore ? std::string(bytes) : InEverySpelling(bytes),
                    repository_ ? repository_->letter_case : LetterCase::kExact);
}

bool Rules::AdmitsAnyIn(std::string_view folder) const {
  if (excluded_ || !ignored_) return !excluded_;
  if (repository_ == nullptr) return false;
  const std::string_view path = RelativeTo(repository_->top, folder);
  return repository_->index.HasAnyUnder(path) || repository_->index.HasSubmodule(path);
}

bool Rules::AdmitsFile(std::string_view path) const {
  if (Excludes(path, EntryKind::kFile)) return false;
  if (selection_ != nullptr && !selection_->include.empty() &&
      !selection_->include.Match(RelativeTo(selection_->root, path))) {
    return false;
  }
  return !GitIgnores(path) ||
         (repository_ != nullptr && repository_->index.HasFile(RelativeTo(repository_->top, path)));
}

bool Rules::HidesFromAgents(std::string_view path, EntryKind kind) const {
  return hidden_ || chains_[kAiIgnore].Ignores(path, kind);
}

bool Rules::GitIgnores(std::string_view path) const {
  return ignored_ || chains_[kGitIgnore].Ignores(path, EntryKind::kFile);
}

bool Rules::Excludes(std::string_view path, EntryKind kind) const {
  return excluded_ || NameOfFile(path) == kDotGit || HidesFromAgents(path, kind) ||
         chains_[kCodeboneIgnore].Ignores(path, kind) ||
         chains_[kTandemIgnore].Ignores(path, kind) ||
         (selection_ != nullptr &&
          selection_->ignore.MatchEntry(RelativeTo(selection_->root, path), kind));
}

}  // namespace tandem
