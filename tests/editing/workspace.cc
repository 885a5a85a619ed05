#include "tests/editing/workspace.h"

#include <sys/stat.h>

#include <filesystem>
#include <random>

#include "protocol/base/encoding.h"
#include "protocol/base/file.h"

namespace tandem::editing {

Workspace::Workspace() : options{.folder = home() + "/journal", .root = path()} {}

Journal& Workspace::journal() {
  if (!journal_) {
    if (const Status status = Reopen(); !status.ok()) throw std::runtime_error(status.ToString());
  }
  return *journal_;
}

Status Workspace::Reopen() {
  Close();
  ASSIGN_OR_RETURN(journal_, Journal::Open(options));
  return OkStatus();
}

FileReader Workspace::reader() const {
  return [this](const std::string& name) -> StatusOr<Image> {
    StatusOr<FileBytes> file = ReadFile(JoinPath(options.root, name), kMaxFileBytes, name);
    if (file.ok()) return Image(std::move(file->bytes));
    if (CodeOf(file.status()) == ErrorCode::kPathNotFound) return Image();
    return file.status();
  };
}

StatusOr<uint64_t> Workspace::Commit(const ChangeSet& changes, const std::string& client) {
  ASSIGN_OR_RETURN(const CommitResult result,
                   journal().Commit(changes, {"name of " + client, client, "why"}));
  if (result.stale) return MakeError(ErrorCode::kUnavailable, *result.stale);
  return result.transaction;
}

StatusOr<uint64_t> Workspace::Edit(const std::vector<Section>& sections,
                                   const std::string& client) {
  ASSIGN_OR_RETURN(const Plan plan, PlanEdit(sections, reader()));
  return Commit(plan.changes, client);
}

StatusOr<uint64_t> Workspace::Undo(const UndoRequest& request) {
  ASSIGN_OR_RETURN(const ChangeSet changes, PlanUndo(journal(), request, reader()));
  return Commit(changes, request.client.value_or("person"));
}

FileChange Workspace::ChangeTo(const std::string& path, Image after) const {
  return {path, reader()(path).value(), std::move(after)};
}

Listing Workspace::List(bool with_stamps) const {
  Listing listing;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(path())) {
    const std::string name = entry.path().string().substr(path().size() + 1);
    struct stat info {};
    EXPECT_EQ(lstat(entry.path().c_str(), &info), 0);
    std::string& line = listing[name] = fmt::format("{:o}", info.st_mode);
    if (!S_ISREG(info.st_mode)) continue;
    if (with_stamps) line += fmt::format(" {} {}", info.st_ino, StampOf(info).modified_ns);
    line += fmt::format(" x{} {}", info.st_nlink, Read(name));
  }
  return listing;
}

std::string Utf16(std::string_view text) { return Encode(text, {Charset::kUtf16Le, true}).value(); }

std::string RandomText(size_t size, unsigned seed) {
  std::minstd_rand random(seed + 1);
  std::string text(size, '\n');
  for (char& c : text) {
    if (const unsigned draw = random() % 64; draw != 0) c = static_cast<char>('0' + draw);
  }
  return text;
}

}  // namespace tandem::editing
