// Which projects the user has allowed to run programs and loosen policies.
//
// Trust is for one repository, with all its worktrees, and one exact text of its .tandem.toml. That
// text is kept whole and compared, so no hash has to resist anyone.
#pragma once

#include <optional>
#include <string>

#include "protocol/base/path.h"
#include "protocol/locations.h"

namespace tandem {

inline constexpr std::string_view kProjectSettings = ".tandem.toml";
inline constexpr uint64_t kMaxSettingsBytes = 1 << 20;

class Trust {
 public:
  Trust(const UserLocations& user, const Root& root);

  // `settings` are the bytes of .tandem.toml; empty if there is none.
  bool Covers(std::string_view settings) const;
  Status Grant(std::string_view settings) const;
  Status Revoke() const;

  // The file that exists only while those settings are trusted.
  std::string RecordOf(std::string_view settings) const;

 private:
  const std::string folder_;
};

}  // namespace tandem
