#include "shell/prompt_line.h"

#include "protocol/base/utf8.h"
#include "shell/terminal/terminal.h"

namespace tandem::shell {

StatusOr<PromptLine> TypeAtPrompt(std::string draft, std::string_view text,
                                  const std::vector<std::string>& keys, bool lenient) {
  std::string typed(text);
  Terminal keyboard(Size{1, 1}, [](std::string_view /*reply*/) {});
  for (const std::string& key : keys) {
    ASSIGN_OR_RETURN(const std::string bytes, keyboard.Press(key));
    const bool edits_line = bytes.starts_with('\x1b') || bytes == "\t";
    if (edits_line && !lenient) {
      return Error(ErrorCode::kInvalidInput, "no command is running that could take the key {}",
                   key);
    }
    if (!edits_line) typed += bytes;
  }
  PromptLine line{.draft = std::move(draft)};
  for (const char c : typed) {
    if (c == '\r' || c == '\n') {
      line.entered += std::exchange(line.draft, {}) + '\n';
    } else if (c == '\x03' || c == '\x15') {
      line.draft.clear();
    } else if (c == '\x7f' || c == '\b') {
      if (!line.draft.empty()) line.draft.resize(CharacterStart(line.draft, line.draft.size() - 1));
    } else if (c == '\x04' && line.draft.empty()) {
      line.entered += "exit\n";
    } else if (c == '\t' || static_cast<unsigned char>(c) >= ' ') {
      line.draft += c;
    }
  }
  if (line.entered.ends_with('\n')) line.entered.pop_back();
  return line;
}

}  // namespace tandem::shell
