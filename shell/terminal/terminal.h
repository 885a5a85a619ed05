// What a person would see of a terminal's output. For one thread at a time.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "protocol/base/status.h"

namespace tandem::shell {

struct Size {
  int rows = 40;
  int columns = 160;
};

// Valid UTF-8 with no controls but line breaks and tabs. A line that the terminal wrapped is one
// line, and lines have no trailing blanks. The last ends in a line break if the cursor has left it.
struct Shown {
  std::string head;
  // Empty unless something was left out between the two.
  std::string tail;
  uint64_t omitted_lines = 0;
  uint64_t omitted_bytes = 0;
  // `head` is the current screen of a full-screen program.
  bool full_screen = false;
};

class Terminal {
 public:
  // `reply` takes what the terminal answers to a program's queries, such as for the cursor's place.
  Terminal(Size size, std::function<void(std::string_view)> reply);
  ~Terminal();

  // Takes any amount, in bounded memory, at about the speed of a copy.
  void Feed(std::string_view bytes);
  // What is new or has been redrawn since the last Take or Clear; up to about 1 MiB of each end.
  Shown Take();
  // The same, without counting it as seen.
  Shown Peek();
  // Starts afresh, for a new command: an empty screen, and nothing new.
  void Clear();

  void Resize(Size size);
  // The bytes that bring a real terminal to the present screen, for a person who joins.
  std::string Redraw();

  // What the key sends in the terminal's present modes: "Down", "Enter", "C-c", "F5", "q".
  StatusOr<std::string> Press(std::string_view key);

 private:
  struct State;
  const std::unique_ptr<State> state_;
};

// Fails, naming the nearest, unless Press takes it.
Status CheckKey(std::string_view key);

}  // namespace tandem::shell
