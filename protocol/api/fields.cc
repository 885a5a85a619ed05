#include "protocol/api/fields.h"

#include "protocol/base/strings.h"

namespace tandem::api {

std::string KebabCase(std::string_view name) {
  std::string kebab;
  for (const char c : name) {
    if (IsUpper(c) || c == '_') kebab += '-';
    if (c != '_') kebab += ToLower(c);
  }
  return kebab;
}

}  // namespace tandem::api
