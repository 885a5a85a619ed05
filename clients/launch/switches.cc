#include "clients/launch/switches.h"

#include <cstdlib>

#include "clients/cli/terminal.h"
#include "protocol/base/environment.h"
#include "protocol/base/strings.h"

namespace tandem::launch {

bool IsSwitchedOn(const char* name, bool by_default) {
  const std::string value = ToLower(Trim(Variable(name)));
  if (value == "1" || value == "true" || value == "on" || value == "yes") return true;
  if (value == "0" || value == "false" || value == "off" || value == "no") return false;
  if (!value.empty())
    Complain(fmt::format("{} must be 0 or 1, not {}; taking {:d}", name, value, by_default));
  return by_default;
}

std::string ThinkingDisplay() {
  std::string value = Variable("CC_THINKING_DISPLAY");
  if (value == "omitted") return value;
  if (!value.empty() && value != "summarized")
    Complain(fmt::format(
        "CC_THINKING_DISPLAY must be summarized or omitted, not {}; taking summarized", value));
  return "summarized";
}

}  // namespace tandem::launch
