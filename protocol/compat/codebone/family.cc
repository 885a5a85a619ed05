#include <nlohmann/json.hpp>

#include "protocol/compat/translation.h"

namespace tandem::compat {
namespace {

api::Reply Fail(const Status& failure) {
  const std::string message(MessageOf(failure));
  return {.text = message,
          .structured = std::make_shared<Json>(Json{{"schemaVersion", "codebone.v1"},
                                                    {"error", message},
                                                    {"message", message},
                                                    {"errorCode", NameOf(CodeOf(failure))}}),
          .is_error = true};
}

}  // namespace

const Family& CodeboneFamily() {
  static const Family kFamily{.fail = &Fail, .prefix = "codebone_"};
  return kFamily;
}

}  // namespace tandem::compat
