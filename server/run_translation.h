#pragma once

#include "protocol/compat/families.h"

namespace tandem {

class Context;

// Runs another program's tool, whose `arguments` are decoded in `form`.
StatusOr<api::Reply> RunTranslation(const compat::Translation& translation, const api::Form& form,
                                    const Json& arguments, Context& context);

}  // namespace tandem
