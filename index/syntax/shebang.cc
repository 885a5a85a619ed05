#include "index/syntax/shebang.h"

#include <algorithm>

#include "protocol/base/path.h"
#include "protocol/base/strings.h"

namespace tandem {

std::string_view InterpreterOf(std::string_view text) {
  if (!text.starts_with("#!")) return {};
  std::string_view line =
      text.substr(2, std::min(text.find_first_of("\r\n"), kMaxShebangBytes) - 2);
  const auto next_word = [&] {
    line.remove_prefix(std::min(line.find_first_not_of(" \t\"'"), line.size()));
    const std::string_view word = line.substr(0, line.find_first_of(" \t\"'"));
    line.remove_prefix(word.size());
    return word;
  };
  for (std::string_view word = next_word(); !word.empty(); word = next_word()) {
    TakePrefix(word, "-S");
    TakePrefix(word, "--split-string=");
    if (IsOneOf(word, {"-u", "--unset", "-C", "--chdir"})) next_word();
    if (word.empty() || word.starts_with('-') || word.find('=') != word.npos) continue;
    word = NameOfFile(word);
    // These only start the program that is named after them.
    if (IsOneOf(word, {"env", "busybox", "npx", "bundle", "exec"})) continue;
    return word.substr(0, word.find_last_not_of("0123456789.-") + 1);
  }
  return {};
}

}  // namespace tandem
