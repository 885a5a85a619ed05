#include "clients/http/token.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "protocol/base/file.h"
#include "protocol/base/ownership.h"
#include "protocol/base/strings.h"

namespace tandem::http {
namespace {

constexpr size_t kShortestToken = 16;
constexpr size_t kLongestToken = 1024;

// By way of a link, so that of two servers that start at once both use the same, whole, file.
Status CreateToken(const std::string& path) {
  const std::string draft = fmt::format("{}.{}", path, getpid());
  Status outcome = WritePrivateFile(draft, NewSecret() + '\n');
  if (outcome.ok() && link(draft.c_str(), path.c_str()) != 0 && errno != EEXIST)
    outcome = ErrnoError(errno, "create", path);
  unlink(draft.c_str());
  return outcome;
}

}  // namespace

std::string NewSecret() {
  std::array<uint64_t, 4> words{};
  if (getentropy(words.data(), sizeof words) != 0) std::abort();
  std::string secret;
  for (const uint64_t word : words) secret += fmt::format("{:016x}", word);
  return secret;
}

StatusOr<std::string> LoadToken(const std::string& path) {
  if (access(path.c_str(), F_OK) != 0) RETURN_IF_ERROR(CreateToken(path));
  RETURN_IF_ERROR(CheckOwner(path));
  ASSIGN_OR_RETURN(const FileBytes file, ReadFile(path, kLongestToken));
  if (chmod(path.c_str(), S_IRUSR | S_IWUSR) != 0) return ErrnoError(errno, "protect", path);
  const std::string_view token = Trim(file.bytes);
  if (token.size() < kShortestToken ||
      !std::ranges::all_of(token, [](char c) { return c > ' ' && c <= '~'; })) {
    return Error(ErrorCode::kConfigInvalid,
                 "{} must hold {} or more visible ASCII characters; delete it to get a new token",
                 path, kShortestToken);
  }
  return std::string(token);
}

bool Presents(std::string_view authorization, std::string_view token) {
  constexpr std::string_view kScheme = "bearer ";
  if (ToLower(authorization.substr(0, kScheme.size())) != kScheme) return false;
  const std::string_view given = Trim(authorization.substr(kScheme.size()));
  volatile size_t difference = given.size() ^ token.size();
  for (size_t i = 0; i < given.size(); ++i)
    difference = difference | static_cast<unsigned char>(given[i] ^ token[i % token.size()]);
  return difference == 0;
}

}  // namespace tandem::http
