// A full parse of one text: what open files and reference queries need beyond the outline.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "index/syntax/language.h"
#include "protocol/base/cancellation.h"
#include "protocol/base/status.h"
#include "protocol/base/text.h"

struct TSTree;

namespace tandem {

struct SyntaxError {
  ByteRange range;
  std::string message;
};

// Immutable, so threads may share it. Each `text` below is the text that was parsed.
class SyntaxTree {
 public:
  // Fails only when `stop` says so, with kTimeout or kCancelled.
  static StatusOr<std::shared_ptr<const SyntaxTree>> Parse(Language language, std::string_view text,
                                                           const Cancellation& stop);

  SyntaxTree(const SyntaxTree&) = delete;
  SyntaxTree& operator=(const SyntaxTree&) = delete;
  ~SyntaxTree();

  // Roughly what the tree occupies, for bounding a cache.
  size_t memory_bytes() const;

  // The offsets at which `name` stands as a whole name in code, definitions included, in order.
  // Comments and strings are not code; interpolations and macro bodies are. Rust's `r#match` is
  // found by `match`, at the offset after its prefix, and the keyword is not.
  std::vector<uint32_t> FindName(std::string_view text, std::string_view name) const;

  // The name in code that holds `offset` or ends at it.
  std::optional<ByteRange> NameAt(std::string_view text, uint32_t offset) const;

  // Whether the grammar found an error.
  bool is_rejected() const;

  // The first errors, in order; one for each mistake as far as that can be told.
  std::vector<SyntaxError> Errors(std::string_view text) const;

 private:
  SyntaxTree(Language language, TSTree* tree) : language_(language), tree_(tree) {}

  Language language_;
  TSTree* tree_;
};

// What SyntaxTree::FindName gives, without a parse. Nothing for a text in which it takes a parser
// to tell code from strings, as when one is left open.
std::optional<std::vector<uint32_t>> FindNameLexically(Language language, std::string_view text,
                                                       std::string_view name);

// Nothing if the grammar accepts all valid code of this kind, so that its errors are real ones.
// Otherwise a phrase for the user: "the C grammar reports errors in valid code".
std::optional<std::string> WhySyntaxErrorsAreDoubted(Language language, std::string_view text);

}  // namespace tandem
