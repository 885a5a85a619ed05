// Most output is text with colours at most, whose effect is known without an emulator.
#pragma once

#include <string>
#include <string_view>

namespace tandem::shell {

// Plain lines at the start of some output, or else plain redraws of one line.
struct PlainRun {
  size_t size = 0;
  // How far the search went, which is not worth repeating.
  size_t searched = 0;
  // The bytes that need not be emulated, as enough follows to scroll them away or overwrite them.
  size_t passed = 0;
  // What they leave behind.
  std::string text;
};

// The cursor must be at the start of a row. If `bare_line_feeds`, a line may end without a CR.
PlainRun FindPlainRun(std::string_view bytes, int rows, int columns, bool bare_line_feeds);

}  // namespace tandem::shell
