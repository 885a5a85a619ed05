// A text as the lexer sees it: code, with comments and preprocessor lines set apart.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <vector>

#include "protocol/base/strings.h"
#include "protocol/base/text.h"

namespace tandem::syntax {

struct Token {
  // The kind of a one-character punctuator is that character. These are the others.
  static constexpr char kNone = '\0';
  static constexpr char kWord = 'w';
  static constexpr char kNumber = 'n';
  static constexpr char kString = 's';
  static constexpr char kFragment = 'f';  // A regular expression, or text around interpolations.
  static constexpr char kScope = 'S';     // ::
  static constexpr char kArrow = 'A';     // ->
  static constexpr char kFatArrow = 'F';  // =>
  static constexpr char kEquality = 'E';  // ==, != and their longer forms

  uint32_t begin = 0;
  uint32_t end = 0;
  // For a bracket, the index of the other one of its pair, once brackets have been paired.
  uint32_t partner = 0;
  char kind = kNone;
  bool starts_line = false;
  // More than white space lies between the previous token and this one.
  bool after_omission = false;
  // Left open in the text: a string without its end, or a closing bracket that we supplied.
  bool mended = false;

  ByteRange range() const { return {begin, end}; }
  bool opens() const { return kind == '(' || kind == '[' || kind == '{'; }
  bool closes() const { return kind == ')' || kind == ']' || kind == '}'; }
};

// In Rust, makes a name of a keyword. It is part of the word, but not of the name.
inline constexpr std::string_view kRawPrefix = "r#";

struct Tokens {
  std::string_view text;
  std::vector<Token> code;
  std::vector<ByteRange> comments;
  std::vector<ByteRange> directives;
  // False if the lexer had to guess where a string or a comment ends.
  bool exact = true;

  size_t size() const { return code.size(); }

  // Off either end there are tokens of no kind, so that looking around needs no checks.
  const Token& operator[](size_t i) const {
    static constexpr Token kOutside = {.starts_line = true};
    return i < code.size() ? code[i] : kOutside;
  }

  bool Is(size_t i, char kind) const { return (*this)[i].kind == kind; }
  bool IsAny(size_t i, std::string_view kinds) const {
    return kinds.find((*this)[i].kind) != std::string_view::npos;
  }
  bool IsWord(size_t i) const { return Is(i, Token::kWord); }

  // Empty if the token is not a word.
  std::string_view Word(size_t i) const {
    return IsWord(i) ? std::string_view(text.data() + code[i].begin, code[i].end - code[i].begin)
                     : std::string_view();
  }

  // The first token that starts at `offset` or later.
  size_t IndexAt(uint32_t offset) const {
    return std::ranges::lower_bound(code, offset, {}, &Token::begin) - code.begin();
  }

  // The index after token `i`, or after the whole group that it opens.
  size_t Skip(size_t i) const { return ((*this)[i].opens() ? code[i].partner : i) + 1; }

  // Whether the group that `opener` opens holds one of `kinds`, outside any inner group.
  bool Holds(size_t opener, std::string_view kinds) const {
    for (size_t i = opener + 1; i < (*this)[opener].partner; i = Skip(i)) {
      if (IsAny(i, kinds)) return true;
    }
    return false;
  }

  std::string_view Spelling(size_t i) const { return (*this)[i].range().In(text); }

  // The width of the white space right before token `i`.
  uint32_t IndentOf(size_t i) const { return IndentAt((*this)[i].begin); }
  uint32_t IndentAt(uint32_t begin) const {
    uint32_t start = begin;
    while (start > 0 && (text[start - 1] == ' ' || text[start - 1] == '\t')) --start;
    return begin - start;
  }
};

// Tells in constant time whether a span of tokens holds one of interest.
class TokenMarks {
 public:
  template <class Predicate>
  TokenMarks(const Tokens& tokens, Predicate is_marked) : before_(tokens.size() + 1) {
    for (size_t i = 0; i < tokens.size(); ++i) {
      before_[i + 1] = before_[i] + (is_marked(tokens, i) ? 1 : 0);
    }
  }

  bool AnyIn(size_t first, size_t end) const { return before_[end] != before_[first]; }

 private:
  std::vector<uint32_t> before_;
};

}  // namespace tandem::syntax
