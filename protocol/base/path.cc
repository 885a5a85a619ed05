#include "protocol/base/path.h"

#include <unistd.h>

#include <cerrno>
#include <climits>
#include <filesystem>
#include <vector>

#include "protocol/base/strings.h"

namespace tandem {
namespace {

// Linux's own limit on the links followed in one path.
constexpr int kMaxLinks = 40;

void PushPartsInReverse(std::string_view path, std::vector<std::string>& stack) {
  const std::vector<std::string_view> parts = Split(path, '/');
  stack.insert(stack.end(), parts.rbegin(), parts.rend());
}

}  // namespace

std::string_view ParentOf(std::string_view path) {
  const size_t slash = path.rfind('/');
  return slash == std::string_view::npos ? std::string_view() : path.substr(0, slash);
}

std::string_view NameOfFile(std::string_view path) { return path.substr(path.rfind('/') + 1); }

std::string_view StemOf(std::string_view path) {
  return NameOfFile(path).substr(0, NameOfFile(path).rfind('.'));
}

std::string_view ExtensionOf(std::string_view path) {
  const std::string_view name = NameOfFile(path);
  const size_t dot = name.rfind('.');
  return dot == std::string_view::npos ? "" : name.substr(dot + 1);
}

size_t FoldersShared(std::string_view a, std::string_view b) {
  return std::count(a.begin(), std::ranges::mismatch(a, b).in1, '/');
}

std::string JoinPath(std::string_view folder, std::string_view name) {
  std::string path(folder);
  if (!folder.empty() && !name.empty() && !folder.ends_with('/')) path += '/';
  return path.append(name);
}

bool IsWithin(std::string_view path, std::string_view folder) {
  if (!path.starts_with(folder)) return false;
  return folder.empty() || folder.ends_with('/') || path.size() == folder.size() ||
         path[folder.size()] == '/';
}

// std::filesystem::weakly_canonical would not do: it leaves a dangling link unresolved, and a
// file created through one could land outside the root.
StatusOr<std::string> RealPath(std::string_view absolute) {
  const auto fail = [&](int error) {
    return ErrnoError(error, "resolve", Abbreviate(absolute, 300));
  };
  if (absolute.size() >= PATH_MAX) return fail(ENAMETOOLONG);
  std::vector<std::string> pending;
  PushPartsInReverse(absolute, pending);
  std::string resolved;
  for (int links = 0; !pending.empty();) {
    const std::string part = std::move(pending.back());
    pending.pop_back();
    if (part == "..") resolved.resize(ParentOf(resolved).size());
    if (part.empty() || part == "." || part == "..") continue;
    resolved.append("/").append(part);
    char target[PATH_MAX];
    const ssize_t size = readlink(resolved.c_str(), target, sizeof target);
    if (part.size() > NAME_MAX || (size < 0 && errno == ENAMETOOLONG)) return fail(ENAMETOOLONG);
    if (size <= 0) continue;
    if (++links > kMaxLinks) return fail(ELOOP);
    resolved.resize(target[0] == '/' ? 0 : ParentOf(resolved).size());
    PushPartsInReverse({target, static_cast<size_t>(size)}, pending);
  }
  return resolved.empty() ? "/" : resolved;
}

StatusOr<Root> Root::Open(std::string_view path) {
  std::error_code error;
  const std::filesystem::path real = std::filesystem::canonical(path, error);
  if (error) return ErrnoError(error.value(), "open the root", path);
  if (!std::filesystem::is_directory(real, error)) {
    return Error(ErrorCode::kInvalidInput, "the root {} is not a folder", path);
  }
  return Root(real.string());
}

StatusOr<std::string> Root::Resolve(std::string_view user_path) const {
  if (user_path.find('\0') != std::string_view::npos) {
    return Error(ErrorCode::kInvalidInput, "a path cannot hold a NUL character");
  }
  ASSIGN_OR_RETURN(std::string real, RealPath(user_path.starts_with('/') ? std::string(user_path)
                                                                         : Absolute(user_path)));
  if (!IsWithin(real, path_)) {
    return Error(ErrorCode::kPathOutsideRoot, "{} is outside the workspace root {}", user_path,
                 path_);
  }
  real.erase(0, path_.size());
  if (real.starts_with('/')) real.erase(0, 1);
  return real;
}

}  // namespace tandem
