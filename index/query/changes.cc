#include "index/query/changes.h"

#include <sys/stat.h>

#include <algorithm>
#include <atomic>
#include <filesystem>

#include "index/files/repository.h"
#include "index/model/lru_cache.h"
#include "protocol/base/hash.h"
#include "protocol/base/path.h"
#include "protocol/base/strings.h"

namespace tandem {
namespace {

using Kind = ChangedFile::Kind;
using CommittedFiles = std::vector<CommittedFile>;

template <class Plain>
uint64_t HashOfBytes(const Plain& value, uint64_t seed) {
  static_assert(std::has_unique_object_representations_v<Plain>);
  return StableHash({reinterpret_cast<const char*>(&value), sizeof value}, seed);
}

// The base of one work tree: the root's, or a submodule's.
struct Checkout {
  // The workspace path of a folder, and its path in the repository.
  std::string folder;
  std::string folder_in_repository;
  std::shared_ptr<const GitObjects> objects;
  // Relative to that folder.
  std::shared_ptr<const CommittedFiles> files = std::make_shared<CommittedFiles>();
  GitIndex index;
  int64_t index_written_ns = 0;
};

// A damaged index counts as empty, which only costs time.
void LoadIndex(const std::string& git_dir, Checkout& checkout) {
  const auto read = [&](std::string_view name) {
    return ReadFile(JoinPath(git_dir, name), kMaxGitIndexBytes).value_or(FileBytes());
  };
  const FileBytes file = read("index");
  checkout.index_written_ns = file.stamp.modified_ns;
  checkout.index = GitIndex::Parse(file.bytes, {.with_states = true}, [&](std::string_view name) {
                     return read(name).bytes;
                   }).value_or(GitIndex());
}

StatusOr<Checkout> OpenCheckout(const Root& root, const GitLocation& location,
                                const std::string& folder, std::string_view base) {
  // Never destroyed, as other threads may still use it at exit.
  static auto& listings = *new LruCache<CommittedFiles>(48 << 20);
  constexpr size_t kBytesPerFile = 128;

  const std::string absolute = root.Absolute(folder);
  Checkout checkout{folder, std::string(RelativeTo(location.top, absolute))};
  ASSIGN_OR_RETURN(checkout.objects, GitObjects::Open(location.git_dir));
  ASSIGN_OR_RETURN(const std::optional<GitObjectId> tree, checkout.objects->TreeOf(base));
  if (!tree) return checkout;
  const uint64_t key = HashOfBytes(*tree, StableHash(checkout.folder_in_repository));
  checkout.files = listings.Find(key);
  if (checkout.files == nullptr) {
    ASSIGN_OR_RETURN(CommittedFiles files,
                     checkout.objects->List(*tree, checkout.folder_in_repository));
    checkout.files = std::make_shared<CommittedFiles>(std::move(files));
    listings.Insert(key, checkout.files, checkout.files->size() * kBytesPerFile);
  }
  LoadIndex(location.git_dir, checkout);
  return checkout;
}

std::optional<struct stat> Stat(const Root& root, std::string_view path) {
  struct stat info {};
  if (lstat(root.Absolute(path).c_str(), &info) != 0) return std::nullopt;
  return info;
}

struct LiveFile {
  std::string path;
  // Nothing unless the store knows the file as it is now.
  std::optional<FileStamp> stamp;
  bool in_base = false;
};

LiveFile* FindLive(std::vector<LiveFile>& files, std::string_view path) {
  const auto found = std::ranges::lower_bound(files, path, std::less<>(), &LiveFile::path);
  return found != files.end() && found->path == path ? &*found : nullptr;
}

std::vector<LiveFile> LiveFiles(const Snapshot& snapshot, std::string_view scope) {
  std::vector<LiveFile> files;
  for (SnapshotFile& file : snapshot.Files(scope)) {
    files.push_back({std::move(file.path)});
    if (file.content != kNoContent) files.back().stamp.emplace();
  }
  snapshot.WithStore([&](const StoreReader& store) {
    store.ForEachFile(scope, [&](const FileRecord& record) {
      LiveFile* file = FindLive(files, record.path);
      if (file != nullptr && file->stamp) file->stamp = record.stamp;
    });
  });
  return files;
}

// A file that both sides have, and what git's index says of it.
struct Pair {
  ChangedFile file;
  std::optional<GitIndex::State> indexed;
  int64_t index_written_ns = 0;
};

bool IsAsIndexed(FileStamp stamp, const GitIndex::State& indexed, int64_t index_written_ns) {
  stamp.size &= UINT32_MAX;
  stamp.inode &= UINT32_MAX;
  // A write in the same tick as the index's could have left the stamp as it was.
  return !indexed.left_out && stamp == indexed.stamp && stamp.modified_ns < index_written_ns;
}

std::string WithoutCarriageReturns(std::string_view bytes) {
  std::string plain;
  for (size_t i = 0; i < bytes.size(); ++i) {
    if (!bytes.substr(i).starts_with("\r\n")) plain += bytes[i];
  }
  return plain;
}

bool BytesDiffer(const std::string& path, const struct stat& info, const GitObjectId& blob) {
  std::error_code ignored;
  if (S_ISLNK(info.st_mode)) {
    return BlobIdOf(std::filesystem::read_symlink(path, ignored).string()) != blob;
  }
  const StatusOr<FileBytes> file = ReadFile(path, kMaxDocumentBytes);
  if (!file.ok()) return true;
  // Git may have been told to check files out with CRLF.
  return BlobIdOf(file->bytes) != blob && (file->bytes.find("\r\n") == std::string::npos ||
                                           BlobIdOf(WithoutCarriageReturns(file->bytes)) != blob);
}

bool DiffersOnDisk(const Root& root, const Pair& pair) {
  static auto& verdicts = *new LruCache<bool>(32 << 20);
  constexpr size_t kBytesPerVerdict = 128;

  const std::optional<struct stat> info = Stat(root, pair.file.path);
  if (!info) return true;
  const FileStamp stamp = StampOf(*info);
  if (pair.indexed) {
    const bool staged = pair.indexed->blob != pair.file.blob;
    if (IsAsIndexed(stamp, *pair.indexed, pair.index_written_ns)) return staged;
    // Git records a size of 0 when it does not know.
    const uint64_t size = pair.indexed->stamp.size;
    if (!staged && size != 0 && size != (stamp.size & UINT32_MAX)) return true;
  }
  const uint64_t key = HashOfBytes(stamp, HashOfBytes(pair.file.blob, StableHash(pair.file.path)));
  if (const std::shared_ptr<const bool> verdict = verdicts.Find(key)) return *verdict;
  const bool settled = IsSettled(stamp);
  const bool differs = BytesDiffer(root.Absolute(pair.file.path), *info, pair.file.blob);
  if (settled) verdicts.Insert(key, std::make_shared<bool>(differs), kBytesPerVerdict);
  return differs;
}

StatusOr<DocumentPtr> BaseOf(const ChangedFile& file) {
  if (file.kind == Kind::kAdded) return std::make_shared<const Document>(file.path, "");
  ASSIGN_OR_RETURN(std::string bytes, file.objects->ReadBlob(file.blob));
  return Document::FromBytes(file.path, std::move(bytes));
}

bool Differs(const Snapshot& snapshot, const Pair& pair) {
  if (!pair.file.unsaved) return DiffersOnDisk(snapshot.root(), pair);
  const StatusOr<DocumentPtr> base = BaseOf(pair.file);
  const Document& live = *snapshot.BufferAt(pair.file.path)->buffer->document();
  return !base.ok() || AsEditorsKeepIt((*base)->text()) != AsEditorsKeepIt(live.text());
}

class Comparison {
 public:
  Comparison(const Snapshot& snapshot, std::string_view scope)
      : snapshot_(snapshot), scope_(scope), live_(LiveFiles(snapshot, scope)) {}

  Status Add(Checkout top) {
    for (checkouts_.push_back(std::move(top)); !checkouts_.empty();) {
      const Checkout checkout = std::move(checkouts_.back());
      checkouts_.pop_back();
      for (const CommittedFile& committed : *checkout.files) {
        std::string path = JoinPath(checkout.folder, committed.path);
        if (committed.submodule) {
          RETURN_IF_ERROR(AddSubmodule(path, committed.id));
        } else if (IsWithin(path, scope_)) {
          AddFile(checkout, committed, std::move(path));
        }
      }
    }
    return OkStatus();
  }

  Changes Finish(const Cancellation& stop) && {
    std::vector<uint8_t> differs(doubtful_.size());
    std::atomic<bool> complete = true;
    snapshot_.InParallel(doubtful_.size(), [&](size_t i) {
      if (stop.ShouldStop()) {
        complete = false;
      } else {
        differs[i] = Differs(snapshot_, doubtful_[i]) ? 1 : 0;
      }
    });
    for (size_t i = 0; i < doubtful_.size(); ++i) {
      if (differs[i] != 0) changed_.push_back(std::move(doubtful_[i].file));
    }
    for (const LiveFile& file : live_) {
      if (!file.in_base)
        changed_.push_back({file.path, Kind::kAdded, snapshot_.IsUnsaved(file.path)});
    }
    std::ranges::sort(changed_, {}, &ChangedFile::path);
    return {std::move(changed_), complete};
  }

 private:
  Status AddSubmodule(const std::string& folder, const GitObjectId& commit) {
    if (!IsWithin(folder, scope_) && !IsWithin(scope_, folder)) return OkStatus();
    Inputs unwatched;
    const Root& root = snapshot_.root();
    const std::optional<GitLocation> location = RepositoryAt(root.Absolute(folder), unwatched);
    if (!location) return OkStatus();
    StatusOr<Checkout> checkout = OpenCheckout(root, *location, folder, HexOf(commit));
    // A shallow submodule may lack that commit.
    if (!checkout.ok()) checkout = OpenCheckout(root, *location, folder, "HEAD");
    RETURN_IF_ERROR(checkout.status());
    checkouts_.push_back(*std::move(checkout));
    return OkStatus();
  }

  void AddFile(const Checkout& checkout, const CommittedFile& committed, std::string path) {
    const GitIndex::State* indexed =
        checkout.index.StateOf(JoinPath(checkout.folder_in_repository, committed.path));
    LiveFile* live = FindLive(live_, path);
    if (live == nullptr) {
      if ((indexed == nullptr || !indexed->left_out) && IsGone(path)) {
        changed_.push_back(
            {std::move(path), Kind::kDeleted, false, checkout.objects, committed.id});
      }
      return;
    }
    live->in_base = true;
    if (live->stamp && indexed != nullptr && indexed->blob == committed.id &&
        IsAsIndexed(*live->stamp, *indexed, checkout.index_written_ns)) {
      return;
    }
    doubtful_.push_back(
        {{path, Kind::kModified, snapshot_.IsUnsaved(path), checkout.objects, committed.id},
         indexed != nullptr ? std::optional(*indexed) : std::nullopt,
         checkout.index_written_ns});
  }

  // Rather than only left out of the workspace by an ignore file.
  bool IsGone(const std::string& path) const {
    const std::optional<struct stat> info = Stat(snapshot_.root(), path);
    return (!info || S_ISDIR(info->st_mode)) && snapshot_.CheckAllowed(path).ok();
  }

  const Snapshot& snapshot_;
  const std::string_view scope_;
  std::vector<LiveFile> live_;
  std::vector<Checkout> checkouts_;
  std::vector<Pair> doubtful_;
  std::vector<ChangedFile> changed_;
};

}  // namespace

const ChangedFile* Changes::Find(std::string_view path) const {
  const auto found = std::ranges::lower_bound(files, path, std::less<>(), &ChangedFile::path);
  return found != files.end() && found->path == path ? &*found : nullptr;
}

StatusOr<Changes> FindChanges(const Snapshot& snapshot, const Cancellation& stop,
                              std::string_view base, std::string_view scope) {
  const Root& root = snapshot.root();
  Inputs unwatched;
  const std::optional<GitLocation> location = RepositoryAround(root.path(), unwatched);
  if (!location || !snapshot.tracker_state().in_git) {
    return Error(ErrorCode::kInvalidInput,
                 "{} is not in a git repository, so there is nothing to tell changes from",
                 EscapeControls(root.path()));
  }
  ASSIGN_OR_RETURN(Checkout top, OpenCheckout(root, *location, "", base.empty() ? "HEAD" : base));
  Comparison comparison(snapshot, scope);
  RETURN_IF_ERROR(comparison.Add(std::move(top)));
  return std::move(comparison).Finish(stop);
}

StatusOr<FileDiff> DiffOf(const Snapshot& snapshot, const ChangedFile& file) {
  FileDiff diff{.after = std::make_shared<const Document>(file.path, "")};
  ASSIGN_OR_RETURN(diff.before, BaseOf(file));
  if (file.kind != Kind::kDeleted) {
    ASSIGN_OR_RETURN(diff.after, snapshot.Load(file.path));
  }
  ASSIGN_OR_RETURN(diff.hunks, git::DiffEditorLines(diff.before->text(), diff.after->text()));
  return diff;
}

}  // namespace tandem
