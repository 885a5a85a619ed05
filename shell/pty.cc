#include "shell/pty.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdlib>

namespace tandem::shell {
namespace {

constexpr size_t kChunkBytes = 64 << 10;
// More than the kernel holds.
constexpr size_t kMostDrained = 1 << 20;
// A line of more than 4,095 bytes is cut short without a word.
constexpr size_t kLongestLine = 2048;
constexpr size_t kMostUnsent = 64 << 20;

}  // namespace

StatusOr<std::unique_ptr<Pty>> Pty::Open(EventLoop& loop, Size size, OnOutput on_output) {
  std::unique_ptr<Pty> pty(new Pty(loop, std::move(on_output)));
  constexpr int kFlags = O_RDWR | O_NOCTTY | O_CLOEXEC;
  pty->master_ = Descriptor(posix_openpt(kFlags | O_NONBLOCK));
  const int master = pty->master_.get();
  if (master >= 0 && unlockpt(master) == 0)
    pty->device_ = Descriptor(ioctl(master, TIOCGPTPEER, kFlags));
  if (!pty->device_.valid() || tcgetattr(master, &pty->modes_) != 0)
    return ErrnoError(errno, "open", "a terminal");
  pty->modes_.c_iflag = (pty->modes_.c_iflag | IUTF8) & ~IXON;
  pty->RestoreModes();
  pty->Resize(size);
  pty->readable_ = loop.WhileReadable(master, [&self = *pty] { self.Read(kChunkBytes); });
  return pty;
}

// The kernel hands over 4 KiB at a time.
void Pty::Read(size_t most) {
  char bytes[kChunkBytes];
  for (size_t total = 0, filled = kChunkBytes; total < most && filled == kChunkBytes;
       total += filled) {
    filled = 0;
    for (ssize_t size = 0; filled < kChunkBytes &&
                           (size = read(master_.get(), bytes + filled, kChunkBytes - filled)) > 0;)
      filled += size;
    if (filled > 0) on_output_({bytes, filled});
  }
}

void Pty::Drain() { Read(kMostDrained); }

void Pty::Type(std::string_view keys) {
  if (unsent_.size() < kMostUnsent) unsent_ += keys;
  Flush();
}

void Pty::TypeText(std::string_view text) {
  const bool by_lines = (local_modes() & ICANON) != 0;
  std::string keys;
  for (size_t i = 0, line = 0; i < text.size(); ++i, ++line) {
    if (text.substr(i).starts_with("\r\n")) continue;
    // After some text, end-of-file only hands over what there is.
    if (by_lines && line == kLongestLine) keys += static_cast<char>(modes_.c_cc[VEOF]);
    if (line == kLongestLine) line = 0;
    keys += text[i] == '\n' ? '\r' : text[i];
    if (keys.back() == '\r') line = -1;
  }
  Type(keys);
}

void Pty::Flush() {
  const ssize_t size = unsent_.empty() ? 0 : write(master_.get(), unsent_.data(), unsent_.size());
  if (size > 0) unsent_.erase(0, size);
  if (unsent_.empty()) {
    writable_ = nullptr;
  } else if (writable_ == nullptr) {
    writable_ = loop_.WhileWritable(master_.get(), [this] { Flush(); });
  }
}

bool Pty::has_unread_input() const {
  pollfd input{device_.get(), POLLIN, 0};
  return !unsent_.empty() || (poll(&input, 1, 0) > 0 && (input.revents & POLLIN) != 0);
}

void Pty::DiscardInput() {
  unsent_.clear();
  Flush();
  tcflush(device_.get(), TCIFLUSH);
}

pid_t Pty::foreground_group() const { return tcgetpgrp(master_.get()); }

tcflag_t Pty::local_modes() const {
  termios modes{};
  tcgetattr(master_.get(), &modes);
  return modes.c_lflag;
}

bool Pty::is_hiding_input() const { return (local_modes() & (ECHO | ICANON)) == ICANON; }

void Pty::RestoreModes() { tcsetattr(master_.get(), TCSANOW, &modes_); }

void Pty::Resize(Size size) {
  const winsize window{.ws_row = static_cast<uint16_t>(size.rows),
                       .ws_col = static_cast<uint16_t>(size.columns)};
  ioctl(master_.get(), TIOCSWINSZ, &window);
}

}  // namespace tandem::shell
