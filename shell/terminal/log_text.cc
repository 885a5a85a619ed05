#include "shell/terminal/log_text.h"

#include <algorithm>

#include "protocol/base/file.h"
#include "shell/terminal/screen.h"

namespace tandem::shell {
namespace {

constexpr uint64_t kChunkBytes = 256 << 10;

}  // namespace

Status StreamLogText(int fd, uint64_t size, std::string_view shown_as, const Cancellation& stop,
                     const std::function<bool(std::string_view)>& visit) {
  std::string text;
  Screen screen(Size(), Screen::Use::kLog, [&](std::string_view piece) { text += piece; });
  std::string raw;
  for (uint64_t at = 0; at < size; at += kChunkBytes) {
    if (stop.ShouldStop()) return Error(ErrorCode::kTimeout, "reading {} took too long", shown_as);
    ASSIGN_OR_RETURN(const std::string chunk,
                     ReadAt(fd, at, std::min(kChunkBytes, size - at), shown_as));
    raw += chunk;
    raw.erase(0, screen.Write(raw));
    if (!visit(text)) return OkStatus();
    text.clear();
  }
  visit(screen.Text());
  return OkStatus();
}

}  // namespace tandem::shell
