// Preloaded into the real program, this makes the system fail in ways that only root could arrange.
// A fault is on while a symbolic link of its name is in the folder $FAULTS; see faults.mjs.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#define REAL(function) ((__typeof__(&(function)))dlsym(RTLD_NEXT, #function))

static const uid_t kStranger = 54321;

static bool ReadLink(const char* link, char target[PATH_MAX]) {
  const int error = errno;
  const ssize_t size = readlink(link, target, PATH_MAX - 1);
  errno = error;
  target[size < 0 ? 0 : size] = '\0';
  return size > 0;
}

// Whether the fault is on, and its link names `path` or a folder around it.
static bool Strikes(const char* fault, const char* path) {
  char link[PATH_MAX];
  char target[PATH_MAX];
  snprintf(link, sizeof link, "%s/%s", getenv("FAULTS"), fault);
  if (!ReadLink(link, target)) return false;
  const size_t size = strlen(target);
  return strncmp(path, target, size) == 0 && (path[size] == '\0' || path[size] == '/');
}

static int Fail(int error) {
  errno = error;
  return -1;
}

// As on a real disk that is full, a file can still be created, and written up to its end.
static bool LacksRoom(int fd, off_t offset, size_t size) {
  char link[32];
  char path[PATH_MAX];
  struct stat info;
  snprintf(link, sizeof link, "/proc/self/fd/%d", fd);
  if (!ReadLink(link, path) || !Strikes("full", path) || fstat(fd, &info) != 0) return false;
  if (offset < 0) offset = lseek(fd, 0, SEEK_CUR);
  return S_ISREG(info.st_mode) && offset + (off_t)size > info.st_size;
}

ssize_t write(int fd, const void* bytes, size_t size) {
  return LacksRoom(fd, -1, size) ? Fail(ENOSPC) : REAL(write)(fd, bytes, size);
}

ssize_t pwrite(int fd, const void* bytes, size_t size, off_t offset) {
  return LacksRoom(fd, offset, size) ? Fail(ENOSPC) : REAL(pwrite)(fd, bytes, size, offset);
}

ssize_t writev(int fd, const struct iovec* parts, int count) {
  size_t size = 0;
  for (int i = 0; i < count; ++i) size += parts[i].iov_len;
  return LacksRoom(fd, -1, size) ? Fail(ENOSPC) : REAL(writev)(fd, parts, count);
}

int posix_fallocate(int fd, off_t offset, off_t size) {
  return LacksRoom(fd, offset, size) ? ENOSPC : REAL(posix_fallocate)(fd, offset, size);
}

int inotify_add_watch(int fd, const char* path, uint32_t mask) {
  return Strikes("unwatchable", path) ? Fail(ENOSPC) : REAL(inotify_add_watch)(fd, path, mask);
}

int rename(const char* from, const char* to) {
  if (Strikes("fatal", to)) raise(SIGKILL);
  return REAL(rename)(from, to);
}

static int Disowned(int result, const char* path, struct stat* info) {
  if (result == 0 && Strikes("foreign", path)) info->st_uid = kStranger;
  return result;
}

int stat(const char* path, struct stat* info) {
  return Disowned(REAL(stat)(path, info), path, info);
}

int lstat(const char* path, struct stat* info) {
  return Disowned(REAL(lstat)(path, info), path, info);
}

// The link names the working folder of the process that sees a stranger; the daemon's is `/`.
int getsockopt(int fd, int level, int name, void* value, socklen_t* size) {
  const int result = REAL(getsockopt)(fd, level, name, value, size);
  char folder[PATH_MAX];
  if (result == 0 && level == SOL_SOCKET && name == SO_PEERCRED &&
      ReadLink("/proc/self/cwd", folder) && Strikes("stranger", folder)) {
    ((struct ucred*)value)->uid = kStranger;
  }
  return result;
}
