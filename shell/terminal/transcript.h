// The two ends of a text of any length.
#pragma once

#include <cstdint>
#include <string_view>

#include "shell/terminal/terminal.h"

namespace tandem::shell {

inline constexpr size_t kEndBytes = 1 << 20;

uint64_t CountLineFeeds(std::string_view bytes);

class Transcript {
 public:
  void Append(std::string_view text);
  // Notes that something is missing here.
  void Skip(uint64_t lines, uint64_t bytes);
  // The text so far, and then `last`.
  Shown With(std::string_view last) const;

 private:
  void TrimTail();

  Shown shown_;
  bool head_is_full_ = false;
};

}  // namespace tandem::shell
