// Whose word a file is. Settings, trust and the token decide what runs, so none is taken from
// another user, who may have been first in a shared folder such as /tmp.
#pragma once

#include <string>

#include "protocol/base/status.h"

namespace tandem {

// Fails if `path`, or what it links to, belongs to anyone but this user or root. It need not exist.
Status CheckOwner(const std::string& path);

// Fails if `path`, or a folder around it, is another user's and stands where others may write.
// Elsewhere its owner was let in on purpose, as with a volume in a container, or under sudo.
Status CheckNotPlanted(const std::string& path);

}  // namespace tandem
