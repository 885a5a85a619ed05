#include <linux/magic.h>
#include <sys/inotify.h>
#include <sys/ioctl.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <system_error>

#include "index/files/watcher.h"
#include "protocol/base/file.h"

namespace tandem {
namespace {

uint32_t MaskFor(Interest interest) {
  constexpr uint32_t kNames = IN_CREATE | IN_DELETE | IN_MOVE | IN_ONLYDIR;
  // A write through mmap raises no event, but closing the file afterwards does.
  constexpr uint32_t kWrites = IN_MODIFY | IN_ATTRIB | IN_CLOSE_WRITE;
  if (interest == Interest::kNames) return kNames;
  if (interest == Interest::kFile) return kWrites;
  return kNames | kWrites | IN_DONT_FOLLOW | IN_EXCL_UNLINK;
}

// inotify accepts watches on these, but sees only the writes that pass through this kernel.
// Empty for any other file system.
std::string_view SharedFileSystemAt(const std::string& path) {
  struct statfs info {};
  if (statfs(path.c_str(), &info) != 0) return {};
  switch (static_cast<uint32_t>(info.f_type)) {
    case NFS_SUPER_MAGIC:
      return "NFS";
    case SMB_SUPER_MAGIC:
    case SMB2_SUPER_MAGIC:
    case CIFS_SUPER_MAGIC:
      return "SMB";
    case FUSE_SUPER_MAGIC:
      return "FUSE";
    case V9FS_MAGIC:
      return "9P";
    case CEPH_SUPER_MAGIC:
      return "Ceph";
    case AFS_SUPER_MAGIC:
    case AFS_FS_MAGIC:
      return "AFS";
    case CODA_SUPER_MAGIC:
      return "Coda";
    case OCFS2_SUPER_MAGIC:
      return "OCFS2";
    // <linux/magic.h> has no names for the rest.
    case 0x01161970:
      return "GFS2";
    case 0x0bd00bd0:
      return "Lustre";
    case 0x47504653:
      return "GPFS";
    case 0x786f4256:
      return "a VirtualBox share";
    default:
      return {};
  }
}

Status Unavailable(int error) {
  if (error == ENOSPC) {
    return Error(ErrorCode::kUnavailable,
                 "the limit on inotify watches was reached; raise fs.inotify.max_user_watches");
  }
  if (error == EMFILE) {
    return Error(ErrorCode::kUnavailable,
                 "no inotify instance was to be had; raise fs.inotify.max_user_instances");
  }
  return Error(ErrorCode::kUnavailable, "inotify failed: {}",
               std::generic_category().message(error));
}

class InotifyWatcher : public Watcher {
 public:
  explicit InotifyWatcher(Descriptor inotify) : inotify_(std::move(inotify)) {}

  StatusOr<WatchId> Add(const std::string& path, Interest interest) override {
    if (interest == Interest::kFolder) {
      if (const std::string_view system = SharedFileSystemAt(path); !system.empty()) {
        return Error(ErrorCode::kUnavailable, "{} is on {}, which does not report every change",
                     path, system);
      }
    }
    const int watch =
        inotify_add_watch(descriptor(), path.c_str(), MaskFor(interest) | IN_MASK_ADD);
    if (watch >= 0) return watch;
    const int error = errno;
    const bool unreadable = error == ENOENT || error == ENOTDIR || error == EACCES ||
                            error == ELOOP || error == ENAMETOOLONG;
    return unreadable ? ErrnoError(error, "watch", path) : Unavailable(error);
  }

  void Remove(WatchId watch) override { inotify_rm_watch(descriptor(), watch); }

  // Takes only what is queued now, so that a busy writer cannot keep it reading for ever.
  WatchEvents Read() override {
    int queued = 0;
    if (ioctl(descriptor(), FIONREAD, &queued) != 0) return {.overflowed = true};
    if (queued == 0) return {};
    std::string bytes(queued, '\0');
    WatchEvents found{.overflowed = read(descriptor(), bytes.data(), bytes.size()) != queued};
    inotify_event event;
    for (size_t at = 0; !found.overflowed && at < bytes.size(); at += sizeof event + event.len) {
      std::memcpy(&event, &bytes[at], sizeof event);
      found.overflowed = (event.mask & IN_Q_OVERFLOW) != 0;
      const char* name = event.len == 0 ? "" : &bytes[at + sizeof event];
      found.events.push_back({event.wd, name, (event.mask & IN_ISDIR) != 0});
    }
    return found;
  }

  int descriptor() const override { return inotify_.get(); }

 private:
  Descriptor inotify_;
};

}  // namespace

StatusOr<std::unique_ptr<Watcher>> OpenSystemWatcher() {
  Descriptor inotify(inotify_init1(IN_NONBLOCK | IN_CLOEXEC));
  if (!inotify.valid()) return Unavailable(errno);
  return std::make_unique<InotifyWatcher>(std::move(inotify));
}

}  // namespace tandem
