// One line of text, as the tolerant strategies see it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "protocol/base/text.h"

namespace tandem::editing {

// The parts lie side by side. A blank line is all `trailing`.
struct Line {
  std::string_view indent;
  std::string_view body;
  std::string_view trailing;

  // `text` has no line break, and must outlive the result.
  static Line Of(std::string_view text);

  bool blank() const { return body.empty(); }
  std::string_view whole() const {
    return {indent.data(), indent.size() + body.size() + trailing.size()};
  }
};

// What lies between the line breaks of `text`, so one more than there are breaks.
std::vector<Line> SplitLines(std::string_view text);

// A line's key is what is left when white space and the style of quotes are set aside. A space
// remains only where it keeps two tokens apart. `sources` gets the bytes behind each of the key's.
void AppendKey(std::string_view line, std::string& key, std::vector<ByteRange>* sources = nullptr);
std::string KeyOf(std::string_view line);

// `text` with plain quotes for typographic ones, and all of its spacing.
std::string WithPlainQuotes(std::string_view text);

// The string literals that open and close within `line`, with their quotes.
std::vector<ByteRange> LiteralsIn(std::string_view line);

// Whether `offset` falls within a name or a number, such as `1.5`. Only ASCII counts, since other
// scripts may put no spaces between words.
bool SplitsWord(std::string_view text, size_t offset);

// Whether `search`, found at `offset`, sets a key of which it has only the end, as `width: 0` does
// in `max-width: 0`. Elsewhere a hyphen may be a minus.
bool SplitsKey(std::string_view text, size_t offset, std::string_view search);

}  // namespace tandem::editing
