// The people who watch one terminal. One who falls behind skips ahead to the current screen, so
// nobody holds up a command or fills the daemon's memory. Lives on the shell's thread.
#pragma once

#include <map>
#include <memory>

#include "shell/turn.h"

namespace tandem::shell {

class Audience {
 public:
  // `redraw` gives the bytes that bring a terminal up to date.
  explicit Audience(std::function<std::string()> redraw) : redraw_(std::move(redraw)) {}

  bool empty() const { return seats_.empty(); }

  void Add(const std::shared_ptr<Viewer>& viewer) {
    Send(*seats_.emplace(viewer, Seat()).first, redraw_());
  }
  void Remove(const std::shared_ptr<Viewer>& viewer) { seats_.erase(viewer); }

  void Show(std::string_view bytes) {
    for (auto& entry : seats_) {
      Seat& seat = entry.second;
      seat.skipping = seat.skipping || seat.unseen > kMostUnseen;
      if (!seat.skipping) Send(entry, bytes);
    }
  }

  // The viewer has shown that many more bytes.
  void Acknowledge(const std::shared_ptr<Viewer>& viewer, size_t bytes) {
    const auto entry = seats_.find(viewer);
    if (entry == seats_.end()) return;
    Seat& seat = entry->second;
    seat.unseen -= std::min(seat.unseen, bytes);
    if (seat.unseen == 0 && std::exchange(seat.skipping, false)) Send(*entry, redraw_());
  }

  void Dismiss(const std::string& why) {
    for (const auto& [viewer, seat] : std::exchange(seats_, {})) viewer->on_end(why);
  }

 private:
  static constexpr size_t kMostUnseen = 1 << 20;

  struct Seat {
    size_t unseen = 0;
    bool skipping = false;
  };
  using Seats = std::map<std::shared_ptr<Viewer>, Seat>;

  static void Send(Seats::value_type& entry, std::string_view bytes) {
    entry.second.unseen += bytes.size();
    entry.first->on_output(bytes);
  }

  const std::function<std::string()> redraw_;
  Seats seats_;
};

}  // namespace tandem::shell
