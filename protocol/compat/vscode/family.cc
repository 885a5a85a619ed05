#include "protocol/compat/translation.h"

namespace tandem::compat {

const Family& VscodeFamily() {
  static const Family kFamily;
  return kFamily;
}

}  // namespace tandem::compat
