// Lists what may follow the dot after a value. The resolver only looks names up, so the names that
// the value's files declare are put to it one by one.
#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "index/resolve/resolver.h"

namespace tandem {

struct NamedMember {
  std::string_view name;
  resolve::Denotation denotation;
};

// Those whose names are `wanted`, as far as `stop` allows.
std::vector<NamedMember> ListMembers(resolve::Program& program, resolve::Resolver& resolver,
                                     const resolve::Values& receivers,
                                     const std::function<bool(std::string_view)>& wanted,
                                     const Cancellation& stop);

}  // namespace tandem
