#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace tandem {

// "0.1.0".
std::string_view ProductVersion();

// Tells which of two programs is the newer, even when they have one version number.
struct Build {
  // Of the running program, as it was when first asked.
  static const Build& Current();

  bool IsNewerThan(const Build& other) const;

  std::string version;
  int64_t modified_seconds = 0;
};

}  // namespace tandem
