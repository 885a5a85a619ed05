#pragma once

#include <concepts>
#include <optional>

#include "server/context.h"
#include "server/operations/edit_check.h"
#include "server/operations/saving.h"

namespace tandem {

// Runs an operation's handler and, after an edit, the check of what that broke. The check waits, so
// the request is run again, but the edit is not.
template <class Params>
auto Perform(Context& context, const Params& params) -> decltype(Handle(context, params)) {
  using Result = typename decltype(Handle(context, params))::value_type;
  if constexpr (std::derived_from<Result, api::EditResult>) {
    auto& result = context.Kept<std::optional<Result>>("edit");
    if (!result) {
      ASSIGN_OR_RETURN(result, Handle(context, params));
    }
    if (!result->diagnostics) RETURN_IF_ERROR(CheckEdit(context, *result));
    if constexpr (requires { params.save; }) {
      if (params.save) RETURN_IF_ERROR(SaveEditedBuffers(context));
    }
    WarnOfEditedBuffers(context);
    return *result;
  } else {
    return Handle(context, params);
  }
}

}  // namespace tandem
