#include "protocol/version.h"

#include <sys/stat.h>

#include <vector>

#include "protocol/base/strings.h"

namespace tandem {
namespace {

std::vector<int64_t> NumbersOf(std::string_view version) {
  std::vector<int64_t> numbers;
  for (const std::string_view part : Split(version, '.')) {
    numbers.push_back(ParseInteger(part).value_or(0));
  }
  return numbers;
}

}  // namespace

std::string_view ProductVersion() { return TANDEM_VERSION; }

const Build& Build::Current() {
  static const Build kCurrent = [] {
    struct stat program {};
    stat("/proc/self/exe", &program);
    return Build{std::string(ProductVersion()), program.st_mtime};
  }();
  return kCurrent;
}

bool Build::IsNewerThan(const Build& other) const {
  return std::pair(NumbersOf(version), modified_seconds) >
         std::pair(NumbersOf(other.version), other.modified_seconds);
}

}  // namespace tandem
