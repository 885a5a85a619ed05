#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "protocol/base/status.h"

namespace re2 {
class RE2;
}

namespace tandem {

// What `grep` looks for. It matches within one line. Threads may share it.
class LinePattern {
 public:
  struct Options {
    bool literal = false;
    bool ignore_case = false;
    // Only where no letter, digit or `_` stands on either side.
    bool word = false;
  };

  // Fails with RE2's reason.
  static StatusOr<LinePattern> Compile(const std::string& text, Options options);

  // The offset of the first match from `from`, which starts a line; or npos. Lines end with \n.
  size_t Find(std::string_view lines, size_t from) const;

  // Matches wherever this does; and elsewhere, if this is for whole words.
  const re2::RE2& expression() const { return *expression_; }
  // The word that is all it matches, exactly as written; or "".
  std::string_view exact_word() const { return words_ != nullptr ? plain_ : std::string_view(); }

 private:
  size_t FindAnywhere(std::string_view lines, size_t from) const;
  size_t FindInLine(std::string_view line) const;

  std::shared_ptr<const re2::RE2> expression_;
  // For whole words: the same as group 1, between boundaries.
  std::shared_ptr<const re2::RE2> words_;
  // Set if it matches just this text.
  std::string plain_;
  // Whether it could tell a line from a longer text.
  bool needs_single_lines_ = false;
};

// The line of `lines` that holds `offset`, without its \n.
std::string_view LineAround(std::string_view lines, size_t offset);

}  // namespace tandem
