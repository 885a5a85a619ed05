#include "server/operations/shell_logs.h"

#include <fcntl.h>
#include <sys/stat.h>

#include "protocol/base/strings.h"
#include "shell/terminal/log_text.h"

namespace tandem {

bool IsShellLog(const Context& context, std::string_view written) {
  const std::string folder = context.workspace().locations().shells + '/';
  return written.starts_with(folder) && written.ends_with(".log") &&
         written.find_first_of(std::string_view("/\0", 2), folder.size()) == std::string_view::npos;
}

StatusOr<TextStream> OpenShellLog(const std::string& path, const Cancellation& stop) {
  const std::string shown = EscapeControls(path);
  const int fd = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
  if (fd < 0 && errno == ENOENT) {
    return Error(ErrorCode::kPathNotFound, "{} does not exist; old logs are removed", shown);
  }
  if (fd < 0 && errno != ELOOP) return ErrnoError(errno, "open", shown);
  const auto file = std::make_shared<Descriptor>(fd);
  struct stat info {};
  if (fd < 0 || fstat(fd, &info) != 0 || !S_ISREG(info.st_mode)) {
    return Error(ErrorCode::kPathOutsideRoot, "{} is outside the workspace, and is no shell's log",
                 shown);
  }
  return TextStream([file, size = info.st_size, shown, stop](const PieceVisitor& visit) {
    return shell::StreamLogText(file->get(), size, shown, stop, visit);
  });
}

}  // namespace tandem
