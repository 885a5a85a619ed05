#include "clients/trust.h"

#include <filesystem>

#include "clients/worktrees.h"
#include "protocol/base/hash.h"
#include "protocol/base/ownership.h"
#include "protocol/base/strings.h"

namespace tandem {
namespace {

// The records' format. Where `trust/version` is missing or empty, it is the first.
constexpr int64_t kVersion = 1;
constexpr uint64_t kMaxVersionBytes = 32;

std::string VersionFileFor(const std::string& folder) {
  return JoinPath(ParentOf(folder), "version");
}

// Whether the records in `folder` are the user's own, and mean what this release takes them to.
Status CheckRecords(const std::string& folder) {
  RETURN_IF_ERROR(CheckNotPlanted(folder));
  RETURN_IF_ERROR(CheckOwner(folder));
  const StatusOr<FileBytes> file = ReadFile(VersionFileFor(folder), kMaxVersionBytes);
  const int64_t version = ParseInteger(file.ok() ? Trim(file->bytes) : "").value_or(1);
  if (version <= kVersion) return OkStatus();
  return Error(ErrorCode::kUnsupportedFormat,
               "the trust records in {} have format {}, from a newer tandem, and this one reads up "
               "to format {}; upgrade tandem",
               ParentOf(folder), version, kVersion);
}

}  // namespace

Trust::Trust(const UserLocations& user, const Root& root)
    : folder_(JoinPath(JoinPath(user.states, "trust"), Locations::KeyOf(RepositoryOf(root)))) {}

std::string Trust::RecordOf(std::string_view settings) const {
  return JoinPath(folder_, fmt::format("{:016x}", StableHash(settings)));
}

bool Trust::Covers(std::string_view settings) const {
  const std::string path = RecordOf(settings);
  const StatusOr<FileBytes> record = ReadFile(path, kMaxSettingsBytes);
  return record.ok() && record->bytes == settings && CheckOwner(path).ok() &&
         CheckRecords(folder_).ok();
}

Status Trust::Grant(std::string_view settings) const {
  RETURN_IF_ERROR(CheckRecords(folder_));
  RETURN_IF_ERROR(CreatePrivateFolder(folder_));
  RETURN_IF_ERROR(CheckOwner(RecordOf(settings)));
  RETURN_IF_ERROR(WritePrivateFile(VersionFileFor(folder_), fmt::format("{}\n", kVersion)));
  return WritePrivateFile(RecordOf(settings), settings);
}

Status Trust::Revoke() const {
  RETURN_IF_ERROR(CheckRecords(folder_));
  std::error_code error;
  std::filesystem::remove_all(folder_, error);
  return error ? ErrnoError(error.value(), "remove", folder_) : OkStatus();
}

}  // namespace tandem
