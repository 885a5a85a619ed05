#include "index/files/inputs.h"

#include <sys/stat.h>

#include <algorithm>

#include "protocol/base/file.h"
#include "protocol/base/path.h"

namespace tandem {

bool Inputs::Subscribe(const std::string& path, Interest interest, std::string_view name) {
  StatusOr<WatchTable::Subscription> made = table_->Subscribe(path, interest, recipient_, name);
  if (made.ok()) {
    subscriptions_.push_back(*std::move(made));
    watches_folder_ |= interest == Interest::kFolder;
    return true;
  }
  if (CodeOf(made.status()) == ErrorCode::kUnavailable) polling_reason_ = MessageOf(made.status());
  return CodeOf(made.status()) != ErrorCode::kPathNotFound;
}

void Inputs::WatchFolder(const std::string& path) {
  if (table_ != nullptr) Subscribe(path, Interest::kFolder);
}

// Watching only the last folder would not do: it hears nothing when a folder above it moves, nor
// of its own deletion while some process still has it open.
void Inputs::WatchWayTo(std::string_view path) {
  for (std::string_view folder = "/"; folder.size() < path.size();) {
    const std::string_view step = StepTowards(folder, path);
    if (step.size() == folder.size()) return;
    if (!watched_steps_.contains(step)) {
      if (!Subscribe(std::string(folder), Interest::kNames, NameOfFile(step))) return;
      watched_steps_.emplace(step);
    }
    folder = step;
  }
}

void Inputs::WatchPath(const std::string& path) {
  if (table_ == nullptr) return;
  WatchWayTo(path);
  if (const StatusOr<std::string> real = RealPath(path); real.ok()) WatchWayTo(*real);
}

std::string Inputs::Read(const std::string& path, uint64_t max_bytes) {
  WatchPath(path);
  // The file rather than its folder, which may be as busy as a home folder is.
  struct stat info {};
  if (stat(path.c_str(), &info) == 0 && !S_ISREG(info.st_mode)) return {};
  if (table_ != nullptr) Subscribe(path, Interest::kFile);
  return ReadWatched(path, max_bytes);
}

std::string Inputs::ReadWatched(const std::string& path, uint64_t max_bytes) {
  StatusOr<FileBytes> file = ReadFile(path, max_bytes);
  if (file.ok()) return std::move(file->bytes);
  Report(file.status());
  return {};
}

void Inputs::Report(const Status& failure) {
  if (failure.ok() || CodeOf(failure) == ErrorCode::kPathNotFound) return;
  // No event says when a shortage of descriptors or a fault of the disk is over.
  if (CodeOf(failure) == ErrorCode::kIo) polling_reason_ = MessageOf(failure);
  if (std::find(problems_.begin(), problems_.end(), MessageOf(failure)) == problems_.end()) {
    problems_.emplace_back(MessageOf(failure));
  }
}

}  // namespace tandem
