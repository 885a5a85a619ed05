// The text that the parser is given in place of a file's own.
//
// Parsing costs fifty times what lexing does, so a language first says which tokens the parser can
// do without. Every offset in the excerpt maps back to the file, and a stand-in maps to all that
// it replaced: to extraction, the tree looks like a tree of the whole file.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "index/syntax/tokens.h"

namespace tandem::syntax {

// Changes to a list of tokens, given in any order. Spans exclude their `end`. Of two that overlap,
// the one that starts first, or else the longer, takes effect.
class Abridgement {
 public:
  struct Change {
    uint32_t first;
    uint32_t end;
    std::string_view stand_in;  // Not copied until the excerpt is made.
  };

  explicit Abridgement(const Tokens& tokens) : tokens_(tokens) {}

  const Tokens& tokens() const { return tokens_; }
  bool empty() const { return changes_.empty(); }

  void Replace(size_t first, size_t end, std::string_view stand_in) {
    if (first < end) Record(first, end, stand_in);
  }
  void Drop(size_t first, size_t end) { Replace(first, end, {}); }
  // Drops what lies between the bracket `opener` and its partner.
  void Hollow(size_t opener) { Drop(opener + 1, tokens_[opener].partner); }
  // Adds `text` right after the token before `next`.
  void Insert(size_t next, std::string_view text) { Record(next, next, text); }

  // In order, insertions first.
  std::vector<Change> TakeChanges() &&;

 private:
  void Record(size_t first, size_t end, std::string_view stand_in) {
    changes_.push_back({static_cast<uint32_t>(std::min(first, tokens_.size())),
                        static_cast<uint32_t>(std::min(end, tokens_.size())), stand_in});
  }

  const Tokens& tokens_;
  std::vector<Change> changes_;
};

class Excerpt {
 public:
  // The whole of `original`.
  explicit Excerpt(std::string_view original);
  // The tokens that are left, without comments, directives or the insides of long strings.
  explicit Excerpt(Abridgement abridgement);

  std::string_view text() const { return text_; }
  std::string_view original() const { return original_; }

  ByteRange ToOriginal(ByteRange range) const;

 private:
  struct Piece {
    uint32_t begin;
    ByteRange original;
    bool verbatim;
  };

  const Piece& PieceAt(uint32_t offset) const;
  void AppendToken(const Tokens& tokens, size_t i, bool follows_previous);
  void AppendSeparator(const Tokens& tokens, size_t i);
  void AppendVerbatim(ByteRange range);
  void AppendStandIn(std::string_view stand_in, ByteRange range);
  void FlushVerbatim();
  void BlankControls();

  std::string_view original_;
  std::string text_;
  std::vector<Piece> pieces_;
  ByteRange pending_;  // Verbatim text not yet copied; it ends where the excerpt has got to.
};

}  // namespace tandem::syntax
