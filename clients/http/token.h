// The secrets that HTTP clients present.
#pragma once

#include <string>
#include <string_view>

#include "protocol/base/status.h"

namespace tandem::http {

// 256 random bits, in hexadecimal.
std::string NewSecret();

// The token in that file, which is made if there is none. Only its owner can read it.
StatusOr<std::string> LoadToken(const std::string& path);

// Whether an Authorization header presents `token`. The time taken tells nothing of the token.
bool Presents(std::string_view authorization, std::string_view token);

}  // namespace tandem::http
