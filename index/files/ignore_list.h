// Patterns in gitignore syntax.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "index/files/glob.h"

namespace tandem {

inline constexpr uint64_t kMaxIgnoreFileBytes = uint64_t{16} << 20;

enum class EntryKind { kFile, kFolder };

// One ignore file. It may have a byte order mark or CRLF, or be in UTF-16; in any other encoding
// its bytes are matched as they are, since so are file names.
class IgnoreList {
 public:
  explicit IgnoreList(std::string_view bytes, LetterCase letter_case = LetterCase::kExact);

  // What the last matching pattern says of `path`, which is relative to the ignore file's folder;
  // nothing if none matches. The folders above `path` are not considered.
  std::optional<bool> Ignores(std::string_view path, EntryKind kind) const;

 private:
  struct Pattern {
    enum class Shape : uint8_t { kLiteral, kSuffix, kGlob };

    bool Matches(std::string_view subject, LetterCase letter_case) const;

    std::string glob;
    std::string literal;  // Occurs in whatever matches.
    uint32_t line = 0;
    Shape shape = Shape::kGlob;
    char last_byte = 0;  // Of whatever matches; 0 if that varies.
    bool negated = false;
    bool folders_only = false;
    bool anchored = false;  // Matched against the whole path, not just its last name.
  };

  void Add(std::string_view text, uint32_t line);
  std::span<const Pattern> EndingIn(char last_byte) const;

  LetterCase letter_case_;
  // By last byte, so that a path meets few of them, then latest first.
  std::vector<Pattern> patterns_;
};

// The ignore files in force in a folder; one added later overrules those before it. Copies share
// the lists. Paths are absolute, because the files may lie above the root.
class IgnoreChain {
 public:
  void Add(std::string_view folder, std::string_view bytes,
           LetterCase letter_case = LetterCase::kExact);

  // `path` must lie under every folder that was added.
  bool Ignores(std::string_view path, EntryKind kind) const;

 private:
  struct Link {
    IgnoreList list;
    size_t prefix_size;
    std::shared_ptr<const Link> outer;
  };

  std::shared_ptr<const Link> innermost_;
};

}  // namespace tandem
