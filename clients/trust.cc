#include "clients/trust.h"

#include <filesystem>

#include "clients/find_root.h"
#include "protocol/base/hash.h"

namespace tandem {

Trust::Trust(const UserLocations& user, const Root& root)
    : folder_(JoinPath(JoinPath(user.states, "trust"), Locations::KeyOf(RepositoryOf(root)))) {}

std::string Trust::RecordOf(std::string_view settings) const {
  return JoinPath(folder_, fmt::format("{:016x}", StableHash(settings)));
}

bool Trust::Covers(std::string_view settings) const {
  const StatusOr<FileBytes> record = ReadFile(RecordOf(settings), kMaxSettingsBytes);
  return record.ok() && record->bytes == settings;
}

Status Trust::Grant(std::string_view settings) const {
  RETURN_IF_ERROR(CreatePrivateFolder(folder_));
  return WritePrivateFile(RecordOf(settings), settings);
}

Status Trust::Revoke() const {
  std::error_code error;
  std::filesystem::remove_all(folder_, error);
  return error ? ErrnoError(error.value(), "remove", folder_) : OkStatus();
}

}  // namespace tandem
