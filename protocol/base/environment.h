// What the process finds around it.
#pragma once

#include <unistd.h>

#include <cstdlib>
#include <string>

namespace tandem {

// Empty if it is not set.
inline std::string Variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

inline bool Exists(const std::string& path) { return access(path.c_str(), F_OK) == 0; }

}  // namespace tandem
