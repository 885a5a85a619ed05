// Cuts a terminal's output into text, controls and escape sequences.
#pragma once

#include <string_view>
#include <vector>

namespace tandem::shell {

inline constexpr char kEscape = '\x1b';

struct Token {
  enum class Kind {
    kAscii,      // A run of printable ASCII.
    kCharacter,  // One printable character beyond ASCII.
    kStray,      // A byte that is not UTF-8.
    kControl,
    kEscape,      // ESC, intermediates and a final byte.
    kCommand,     // CSI, parameters and a final byte.
    kIgnored,     // A title, a link, a broken sequence.
    kUnfinished,  // The rest is still to come.
  };

  // Of a command.
  std::string_view parameters() const { return bytes.substr(2, bytes.size() - 3); }
  char last() const { return bytes.back(); }

  Kind kind;
  std::string_view bytes;
};

// `bytes` must not be empty. An unfinished token is at most 64 KiB long.
Token FirstToken(std::string_view bytes);

// The numbers in "1;;20", each at most 9999, with 0 for one left out. Empty if it holds more than
// digits and semicolons.
std::vector<int> NumbersOf(std::string_view parameters);

// The private modes that a command sets (if it ends in `h`) or resets.
std::vector<int> PrivateModesOf(const Token& command);

constexpr bool IsAlternateScreenMode(int mode) {
  return mode == 47 || mode == 1047 || mode == 1049;
}

}  // namespace tandem::shell
