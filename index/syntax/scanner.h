// The lexer's working state, shared by lexer.cc (code and comments) and by quoted.cc and fenced.cc
// (everything in which words are not code).
#pragma once

#include <string_view>

#include "index/syntax/lexer.h"
#include "protocol/base/strings.h"

namespace tandem::syntax {

constexpr bool IsLineBreak(char c) { return c == '\n' || c == '\r'; }

class Scanner {
 public:
  // With `seeks_open_string`, the first string that runs into a definition is taken to lack its
  // end.
  Scanner(const LexicalRules& rules, std::string_view text, bool seeks_open_string);

  Tokens Run();
  // Whether a string ran to the end of the text. The one that lacks its end may be an earlier one.
  bool has_open_string() const { return has_open_string_; }

 private:
  // What ends a stretch of code.
  enum class Until : uint8_t {
    kEndOfText,
    kBrace,
    kFormatField,
    kFormatFieldOrLine,
    kBraceOrFormat,
    kParenthesis,
  };

  // How a string of Java, C#, Kotlin or Swift goes on after its opening quotes.
  struct Fence {
    size_t quotes = 1;
    size_t hashes = 0;   // Swift repeats these after the closing quotes and after a backslash.
    size_t dollars = 0;  // How many braces in C#, or dollars in Kotlin, start an interpolation.
    bool escapes = true;
    bool verbatim = false;  // A quote is escaped by another.
  };

  char At(size_t offset) const { return offset < text_.size() ? text_[offset] : '\0'; }
  bool LooksAt(std::string_view what) const { return text_.substr(at_).starts_with(what); }
  bool AtEnd() const { return at_ >= text_.size(); }
  size_t ContinuationSize(size_t offset) const;
  size_t LineEnd(size_t offset) const;
  std::string_view WordAt(size_t offset) const;
  // Emits the token from `begin` up to the current place.
  void Emit(char kind, size_t begin);
  // Gives up a reading that ran aground and returns to `offset`, unless that has become too costly.
  bool Retreat(size_t offset);

  void ScanCode(Until until);
  bool ScanComment();
  void SkipBlockComment();
  bool StartsDirective() const;
  void ScanDirective();
  void ScanWord();
  void ScanNumber();
  void ScanPunctuator();

  // These start at a quote. `begin` is where the literal's prefix starts.
  void ScanQuoted(size_t begin);
  bool ScanPrefixedString(size_t begin);
  void ScanString(size_t begin, std::string_view closer, bool escapes, bool multiline);
  void ScanInterpolated(size_t begin, std::string_view closer);
  void GiveUpInterpolated(size_t begin, size_t fragment, bool multiline);
  bool EndsOpenString(size_t begin);
  void EmitOpenString(size_t begin);
  void ScanInterpolation(size_t fragment_begin, Until until);
  bool ExpectsOperand() const;
  bool ScanRegex();
  bool ScanJsx();
  bool ScanJsxElement();
  bool ScanJsxTag();

  bool HasFences() const { return rules_.quoting >= Quoting::kJava; }
  size_t RunOf(char c, size_t offset) const;
  // Reads the string or the quoted name that starts here, if one does.
  bool ScanFenced();
  bool ScanQuotedName();
  bool ScanFencedRegex();
  void ScanFencedString(size_t begin, const Fence& fence);
  bool ScanFencedInterpolation(size_t fragment_begin, const Fence& fence);

  const LexicalRules& rules_;
  std::string_view text_;
  Tokens tokens_;
  size_t at_ = 0;
  size_t retreat_budget_;
  int nesting_ = 0;
  bool seeks_open_string_;
  bool has_open_string_ = false;
  bool starts_line_ = true;
  bool after_omission_ = false;
};

}  // namespace tandem::syntax
