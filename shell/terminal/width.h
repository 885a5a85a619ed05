#pragma once

#include <clocale>
#include <cwchar>

namespace tandem::shell {

// The cells that a character takes, as the programs in a terminal reckon it; libvterm's tables are
// older. One that cannot be printed takes one.
inline int WidthOf(char32_t code) {
  static const locale_t kUtf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  const locale_t before = uselocale(kUtf8);
  const int width = wcwidth(static_cast<wchar_t>(code));
  uselocale(before);
  return width < 0 ? 1 : width;
}

}  // namespace tandem::shell
