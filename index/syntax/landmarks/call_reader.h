// Reads calls and their arguments off the tokens of Python or JavaScript.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "index/syntax/outline.h"
#include "index/syntax/tokens.h"

namespace tandem::syntax {

// The tokens from `first` up to `end`. Empty for an argument that is not given.
struct Expression {
  size_t first = 0;
  size_t end = 0;

  explicit operator bool() const { return first < end; }
  size_t size() const { return end - first; }
};

struct Arguments {
  Expression At(size_t position) const {
    return position < positional.size() ? positional[position] : Expression();
  }
  Expression Named(std::string_view keyword) const;
  // One that may be given either way.
  Expression Find(size_t position, std::string_view keyword) const {
    return At(position) ? At(position) : Named(keyword);
  }

  std::vector<Expression> positional;
  std::vector<std::pair<std::string_view, Expression>> named;
};

class CallReader {
 public:
  // The brackets of `tokens` must be paired.
  CallReader(const Tokens& tokens, const Outline& outline);

  const Tokens& tokens() const { return tokens_; }
  const Outline& outline() const { return outline_; }

  bool IsCall(size_t name) const { return tokens_.IsWord(name) && tokens_.Is(name + 1, '('); }
  // What the bracket at `opener` holds, split at its commas.
  Arguments ArgumentsAt(size_t opener) const;
  // The items of a list, or else the expression itself.
  std::vector<Expression> ItemsOf(Expression expression) const;

  // The first token of the dotted name that ends at `last`.
  size_t StartOfName(size_t last) const;
  // `b` for the `c` of `a.b.c`; empty if no name and dot precede it.
  std::string_view ReceiverOf(size_t member) const;
  // `x` for the `b` of `x = a.b` or `x: T = new a.b`; empty if it is not assigned.
  std::string_view AssigneeOf(size_t name) const;

  // The value of a string literal, or of a constant that is set to one.
  std::optional<std::string_view> StringOf(Expression expression) const;
  // The same for a sum of such, with anything else in it as "{expression}".
  std::string Evaluate(Expression expression) const;

  ByteRange RangeOf(Expression expression) const;
  // As written, on one short line.
  std::string Quote(Expression expression) const;

  // The innermost function or class around `offset`; null if there is none.
  const Definition* Around(uint32_t offset) const;
  // Qualified; empty for null.
  std::string NameOf(const Definition* definition) const;

 private:
  const Tokens& tokens_;
  const Outline& outline_;
  // The token of each one's string.
  absl::flat_hash_map<std::string_view, size_t> constants_;
};

}  // namespace tandem::syntax
