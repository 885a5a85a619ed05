#include "protocol/compat/translation.h"

#include <nlohmann/json.hpp>

namespace tandem::compat {

StatusOr<Json> Backend::Call(std::string_view tool, Json arguments) {
  arguments["format"] = "json";
  ASSIGN_OR_RETURN(const api::Reply reply, Ask(tool, arguments));
  return *reply.structured;
}

}  // namespace tandem::compat
