#include "server/operations/saved_output.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>

#include "protocol/base/utf8.h"
#include "server/context.h"
#include "server/operations/shell_logs.h"

namespace tandem {
namespace {

using Save = api::OutputOptions::Save;

constexpr size_t kScrollbackBytes = 16 << 10;

bool IsTooLong(const api::OutputOptions& options, std::string_view head, std::string_view tail) {
  return options.max_characters &&
         Utf16Length(head) + Utf16Length(tail) > static_cast<size_t>(*options.max_characters);
}

Descriptor Create(const Descriptor& folder, const std::string& name) {
  return Descriptor(
      openat(folder.get(), name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
}

// A project can hold links under these names, so none is followed.
StatusOr<Descriptor> OpenFolder(const Root& root) {
  const std::string path = root.Absolute(api::kSavedOutputFolder);
  if (mkdir(path.c_str(), 0777) != 0 && errno != EEXIST)
    return ErrnoError(errno, "create", api::kSavedOutputFolder);
  Descriptor folder(open(path.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
  if (!folder.valid()) return ErrnoError(errno, "open", api::kSavedOutputFolder);
  if (const Descriptor rules = Create(folder, ".gitignore"); rules.valid())
    RETURN_IF_ERROR(WriteAll(rules.get(), "*\n", ".gitignore"));
  return folder;
}

// By a rename, which replaces a link and not what is behind it.
Status Write(const Root& root, const std::string& name, const TextStream& text) {
  static std::atomic<uint64_t> count = 0;
  ASSIGN_OR_RETURN(const Descriptor folder, OpenFolder(root));
  const std::string temporary = fmt::format(".{}-{}.tmp", NowNs(), ++count);
  const Descriptor file = Create(folder, temporary);
  if (!file.valid()) return ErrnoError(errno, "create", name);
  Status outcome;
  const Status streamed = text([&](std::string_view piece) {
    outcome = WriteAll(file.get(), piece, name);
    return outcome.ok();
  });
  outcome.Update(streamed);
  if (outcome.ok() && renameat(folder.get(), temporary.c_str(), folder.get(), name.c_str()) != 0)
    outcome = ErrnoError(errno, "replace", name);
  if (!outcome.ok()) unlinkat(folder.get(), temporary.c_str(), 0);
  return outcome;
}

// Also leaves its last bytes in `end`.
Status StreamLog(Context& context, const std::string& log_file, const PieceVisitor& visit,
                 std::string& end) {
  ASSIGN_OR_RETURN(const TextStream log, OpenShellLog(log_file, context.stop()));
  return log([&](std::string_view piece) {
    if ((end += piece).size() > kScrollbackBytes)
      end.erase(0, CharacterStart(end, end.size() - kScrollbackBytes));
    return visit(piece);
  });
}

}  // namespace

void SaveOutput(Context& context, const api::OutputOptions& options, shell::Shown& output,
                api::ShellResult& result) {
  // Only the log has the middle of a flood.
  const bool has_gap = output.omitted_bytes > 0 || output.omitted_lines > 0;
  if (options.save == Save::kNever ||
      (options.save == Save::kIfCut && !has_gap && !IsTooLong(options, output.head, output.tail)))
    return;
  const std::string name = api::SavedOutputName(result.shell_id);
  std::string end;
  const Status written = Write(context.workspace().root(), name, [&](const PieceVisitor& visit) {
    if (has_gap || options.save == Save::kScrollback)
      return StreamLog(context, result.log_file, visit, end);
    visit(output.head + output.tail);
    return OkStatus();
  });
  if (!written.ok()) {
    return context.Warn(fmt::format("the output was not saved: {}; it is in {}", MessageOf(written),
                                    result.log_file));
  }
  result.output_file = JoinPath(api::kSavedOutputFolder, name);
  if (options.save == Save::kScrollback && !output.full_screen) output = {.head = std::move(end)};
}

void CutOutput(const api::OutputOptions& options, api::ShellResult& result) {
  if (IsTooLong(options, result.head, result.tail)) result.Cut(*options.max_characters);
}

}  // namespace tandem
