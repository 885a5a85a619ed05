#include "index/resolve/includes.h"

#include "protocol/base/strings.h"

namespace tandem::resolve {

bool IsHeader(std::string_view path) {
  const std::string extension = ToLower(ExtensionOf(path));
  return !extension.starts_with('c') || extension == "cuh";
}

bool IncludeWalk::Reaches(std::string_view path) {
  while (!reached_.contains(path)) {
    if (next_ == queue_.size() || program_.search().OutOfTime()) return false;
    const IncludedFiles& includes = program_.IncludesOf(*queue_[next_++]);
    for (const std::string& file : includes.files) {
      if (reached_.insert(file).second) queue_.push_back(&file);
    }
    for (const std::string_view written : includes.unsettled) {
      unsettled_.insert(written.substr(0, written.find('/')));
    }
  }
  return true;
}

bool IncludeWalk::MayReach(std::string_view header) {
  if (Reaches(header)) return true;
  const size_t include = header.rfind("include/");
  const std::string_view offered = header.substr(include == header.npos ? 0 : include);
  // A port's `asm` leads on to `asm-generic`.
  return std::ranges::any_of(Split(offered, '/'), [&](std::string_view part) {
    return unsettled_.contains(part) || unsettled_.contains(part.substr(0, part.find('-')));
  });
}

bool TranslationUnits::Hold(const std::string& path) {
  if (path == source_) return true;
  const std::lock_guard lock(mutex_);
  if (walks_.empty()) {
    includers_ = FindImporters(program_.search(), program_.modules(), source_);
    walks_.emplace_back(program_, source_);
    for (const Importer& includer : includers_) walks_.emplace_back(program_, includer.path);
  }
  return std::ranges::any_of(walks_, [&](IncludeWalk& walk) { return walk.Reaches(path); });
}

}  // namespace tandem::resolve
