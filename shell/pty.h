// A pseudo-terminal. Lives on its event loop's thread.
#pragma once

#include <termios.h>

#include <functional>
#include <memory>
#include <string>

#include "protocol/base/event_loop.h"
#include "shell/terminal/terminal.h"

namespace tandem::shell {

class Pty {
 public:
  using OnOutput = std::function<void(std::string_view)>;

  static StatusOr<std::unique_ptr<Pty>> Open(EventLoop& loop, Size size, OnOutput on_output);

  // The programs' side, which is kept open.
  int device() const { return device_.get(); }

  // Passes on all that has been written so far, but does not chase a program that writes on.
  void Drain();

  void Type(std::string_view keys);
  // The same, in such a way that a line of any length gets through.
  void TypeText(std::string_view text);
  bool has_unread_input() const;
  void DiscardInput();

  pid_t foreground_group() const;
  // Whether it reads whole lines and does not show them, as for a password.
  bool is_hiding_input() const;
  // Undoes what programs have left of raw mode and the like.
  void RestoreModes();
  void Resize(Size size);

 private:
  Pty(EventLoop& loop, OnOutput on_output) : loop_(loop), on_output_(std::move(on_output)) {}
  void Read(size_t most);
  void Flush();
  tcflag_t local_modes() const;

  EventLoop& loop_;
  const OnOutput on_output_;
  Descriptor master_;
  Descriptor device_;
  termios modes_{};
  std::string unsent_;
  EventLoop::Watch readable_;
  EventLoop::Watch writable_;
};

}  // namespace tandem::shell
