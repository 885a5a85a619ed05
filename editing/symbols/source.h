// A file or a replacement as tokens, for telling apart what surrounds a definition. A replacement
// is a fragment that no grammar would accept alone, so both are read with the lexer.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "index/syntax/language.h"
#include "index/syntax/tokens.h"
#include "protocol/base/text.h"

namespace tandem::editing {

// Something that stands before a definition and belongs to it.
struct Prefix {
  // In the order in which they are written.
  enum class Kind : uint8_t { kDoc, kLinkage, kTemplate, kDecorator, kExport };

  Kind kind;
  ByteRange range;  // Up to whatever comes next.
};

struct Preamble {
  bool Has(Prefix::Kind kind) const;

  std::vector<Prefix> prefixes;
  uint32_t begin = 0;
  uint32_t end = 0;  // Where the definition proper starts.
};

class Source {
 public:
  // `text` must outlive it.
  Source(Language language, std::string_view text);

  Language language() const { return language_; }
  bool is_script() const;
  std::string_view text() const { return tokens_.text; }
  const syntax::Tokens& tokens() const { return tokens_; }
  const LineIndex& lines() const { return lines_; }

  // The white space that starts the line holding `offset`.
  std::string_view IndentAt(uint32_t offset) const;
  bool StartsLine(uint32_t offset) const;
  bool IsBlank(uint32_t line) const;
  uint32_t SkipSpace(uint32_t offset) const;
  // The end of the comments that follow `offset` on its line; `offset` if there are none.
  uint32_t SkipTrailingComments(uint32_t offset) const;
  // The same, and on through the comments below that are indented by more than `depth`.
  uint32_t SkipDeeperComments(uint32_t offset, size_t depth) const;
  // Whether white space at `offset` is part of a string's value.
  bool IsInString(uint32_t offset) const;

  // The comments, decorators and the like from `offset` on.
  Preamble PreambleFrom(uint32_t offset) const;
  // The same for the definition whose extent starts at `offset`, with the doc comment above it.
  Preamble PreambleOf(uint32_t offset) const;

 private:
  std::optional<ByteRange> CommentAt(uint32_t offset) const;
  // The kind of prefix that starts at token `i`, and the token after it.
  std::optional<std::pair<Prefix::Kind, size_t>> PrefixAt(size_t i) const;
  size_t SkipDecorator(size_t i) const;

  Language language_;
  syntax::Tokens tokens_;
  LineIndex lines_;
};

}  // namespace tandem::editing
