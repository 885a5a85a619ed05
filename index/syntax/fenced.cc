// The part of the lexer that reads the strings and quoted names of Java, C#, Kotlin and Swift,
// where the marks that open a string decide how it is closed, escaped and interpolated.
#include <string>

#include "index/syntax/scanner.h"

namespace tandem::syntax {
namespace {

// Keeps the scan linear. No fence is this long.
constexpr size_t kMaxRun = 64;

}  // namespace

size_t Scanner::RunOf(char c, size_t offset) const {
  size_t size = 0;
  while (size < kMaxRun && At(offset + size) == c) ++size;
  return size;
}

bool Scanner::ScanFenced() {
  const Quoting quoting = rules_.quoting;
  const size_t begin = at_;
  size_t quote = at_;
  Fence fence;
  if (quoting == Quoting::kCSharp) {
    fence.verbatim = At(quote) == '@';
    if (fence.verbatim) ++quote;
    fence.dollars = RunOf('$', quote);
    quote += fence.dollars;
    if (At(quote) == '@') {
      fence.verbatim = true;
      ++quote;
    }
  } else if (quoting == Quoting::kKotlin) {
    quote += RunOf('$', quote);
    fence.dollars = std::max<size_t>(quote - begin, 1);
  } else if (quoting == Quoting::kSwift) {
    fence.hashes = RunOf('#', quote);
    quote += fence.hashes;
  }
  if (At(quote) != '"') return ScanQuotedName() || ScanFencedRegex();

  const size_t quotes = RunOf('"', quote);
  // `#"""#` holds one quote.
  if (quotes >= 3 && !fence.verbatim && (fence.hashes == 0 || At(quote + quotes) != '#')) {
    fence.quotes = quoting == Quoting::kCSharp ? quotes : 3;
  }
  fence.escapes = !fence.verbatim &&
                  (fence.quotes == 1 || quoting == Quoting::kJava || quoting == Quoting::kSwift);
  at_ = quote + fence.quotes;
  ScanFencedString(begin, fence);
  return true;
}

// `@class` in C#; anything between backticks in Kotlin and Swift. The marks are part of the word.
bool Scanner::ScanQuotedName() {
  const size_t begin = at_;
  if (rules_.quoting == Quoting::kCSharp && text_[at_] == '@' && IsWordByte(At(at_ + 1))) {
    at_ += 1 + WordAt(at_ + 1).size();
  } else if (text_[at_] == '`' &&
             (rules_.quoting == Quoting::kKotlin || rules_.quoting == Quoting::kSwift)) {
    const size_t end = text_.find_first_of("`\r\n", at_ + 1);
    if (At(end) != '`') return false;
    at_ = end + 1;
  } else {
    return false;
  }
  Emit(Token::kWord, begin);
  return true;
}

// Swift's `#/.../#`.
bool Scanner::ScanFencedRegex() {
  const size_t begin = at_;
  const size_t hashes = rules_.quoting == Quoting::kSwift ? RunOf('#', at_) : 0;
  if (hashes == 0 || At(at_ + hashes) != '/' || retreat_budget_ == 0) return false;
  at_ += hashes + 1;
  ScanString(begin, '/' + std::string(hashes, '#'), /*escapes=*/true,
             /*multiline=*/IsLineBreak(At(at_)));
  return true;
}

void Scanner::ScanFencedString(size_t begin, const Fence& fence) {
  const bool multiline = fence.quotes > 1 || fence.verbatim;
  size_t fragment = begin;
  while (!AtEnd() && (!IsLineBreak(text_[at_]) || (multiline && !EndsOpenString(begin)))) {
    if (text_[at_] == '"') {
      const size_t run = RunOf('"', at_);
      if (fence.verbatim && run > 1) {
        at_ += 2;
      } else if (run < fence.quotes || RunOf('#', at_ + fence.quotes) < fence.hashes) {
        ++at_;
      } else {
        // Kotlin has no escapes here, so it takes the last three quotes for the end.
        at_ += fence.escapes || fence.verbatim ? fence.quotes + fence.hashes : run;
        return Emit(fragment == begin ? Token::kString : Token::kFragment, fragment);
      }
    } else if (ScanFencedInterpolation(fragment, fence)) {
      fragment = at_;
    } else {
      const bool escapes =
          fence.escapes && text_[at_] == '\\' && RunOf('#', at_ + 1) >= fence.hashes;
      at_ += escapes && !IsLineBreak(At(at_ + 1 + fence.hashes)) ? 2 + fence.hashes : 1;
    }
  }
  GiveUpInterpolated(begin, fragment, multiline);
}

// If it finds none, it may pass over all but the last of the marks that only look like one.
bool Scanner::ScanFencedInterpolation(size_t fragment_begin, const Fence& fence) {
  const char c = text_[at_];
  if (c == '\\' && rules_.quoting == Quoting::kSwift) {
    if (RunOf('#', at_ + 1) != fence.hashes || At(at_ + 1 + fence.hashes) != '(') return false;
    at_ += 2 + fence.hashes;
    ScanInterpolation(fragment_begin, Until::kParenthesis);
    return true;
  }
  if (fence.dollars == 0 || c != (rules_.quoting == Quoting::kKotlin ? '$' : '{')) return false;
  const size_t run = RunOf(c, at_);
  const char next = At(at_ + run);
  const bool is_text = c == '{' ? fence.quotes == 1 && run % 2 == 0
                                : next != '{' && (!IsWordByte(next) || IsDigit(next));
  if (is_text || run < fence.dollars) {
    at_ += run - 1;
    return false;
  }
  at_ += run;
  if (c == '{') {
    ScanInterpolation(fragment_begin, Until::kBraceOrFormat);
  } else if (next == '{') {
    ++at_;
    ScanInterpolation(fragment_begin, Until::kBrace);
  } else {
    Emit(Token::kFragment, fragment_begin);
    const size_t name = at_;
    at_ += WordAt(name).size();
    Emit(Token::kWord, name);
  }
  return true;
}

}  // namespace tandem::syntax
