#include "index/syntax/lexer.h"

#include <utility>

#include "index/syntax/no_break_space.h"
#include "index/syntax/scanner.h"

namespace tandem::syntax {
namespace {

// In other languages it stays within a word, for an error to point at.
bool IsWideBlankAt(const LexicalRules& rules, std::string_view text, size_t at) {
  return IsNoBreakSpaceAt(text, at) &&
         (rules.quoting == Quoting::kScript || rules.quoting == Quoting::kCSharp);
}

}  // namespace

Scanner::Scanner(const LexicalRules& rules, std::string_view text, bool seeks_open_string)
    : rules_(rules),
      text_(text),
      tokens_{.text = text},
      retreat_budget_(8 * text.size()),
      seeks_open_string_(seeks_open_string) {
  tokens_.code.reserve(text.size() / 6);
}

Tokens Scanner::Run() {
  if (LooksAt("#!") && At(2) != '[') {
    at_ = LineEnd(0);
    after_omission_ = true;
  }
  ScanCode(Until::kEndOfText);
  return std::move(tokens_);
}

// The size of the backslash and line break at `offset`, or 0.
size_t Scanner::ContinuationSize(size_t offset) const {
  if (At(offset) != '\\' || !IsLineBreak(At(offset + 1))) return 0;
  return At(offset + 1) == '\r' && At(offset + 2) == '\n' ? 3 : 2;
}

size_t Scanner::LineEnd(size_t offset) const {
  while (offset < text_.size() && !IsLineBreak(text_[offset])) ++offset;
  return offset;
}

void Scanner::Emit(char kind, size_t begin) {
  at_ = std::min(at_, text_.size());
  tokens_.code.push_back({.begin = static_cast<uint32_t>(begin),
                          .end = static_cast<uint32_t>(at_),
                          .kind = kind,
                          .starts_line = std::exchange(starts_line_, false),
                          .after_omission = std::exchange(after_omission_, false)});
}

bool Scanner::Retreat(size_t offset) {
  if (at_ - offset > retreat_budget_) {
    retreat_budget_ = 0;
    return false;
  }
  retreat_budget_ -= at_ - offset;
  at_ = offset;
  while (!tokens_.code.empty() && tokens_.code.back().begin >= offset) {
    starts_line_ = tokens_.code.back().starts_line;
    after_omission_ = tokens_.code.back().after_omission;
    tokens_.code.pop_back();
  }
  while (!tokens_.comments.empty() && tokens_.comments.back().begin >= offset) {
    tokens_.comments.pop_back();
  }
  return true;
}

void Scanner::ScanCode(Until until) {
  const bool has_format = until == Until::kFormatField || until == Until::kFormatFieldOrLine;
  const bool in_field = until != Until::kEndOfText && until != Until::kBrace;
  int depth = 0;
  while (!AtEnd()) {
    const char c = text_[at_];
    if (static_cast<unsigned char>(c) <= ' ') {
      if (IsLineBreak(c)) {
        if (until == Until::kFormatFieldOrLine) return;
        starts_line_ = !in_field;
      }
      ++at_;
      continue;
    }
    if (IsWideBlankAt(rules_, text_, at_)) {
      at_ += kNoBreakSpace.size();
      continue;
    }
    if (HasFences() && !IsWordByte(c) && ScanFenced()) continue;
    if (IsNameByte(c)) {
      IsDigit(c) ? ScanNumber() : ScanWord();
      continue;
    }
    switch (c) {
      case '"':
      case '\'':
      case '`':
        ScanQuoted(at_);
        continue;
      case '/':
        if (ScanComment() || ScanRegex()) continue;
        break;
      case '-':
        if (rules_.dash_comments && ScanComment()) continue;
        break;
      case '#':
        if (ScanComment()) continue;
        if (StartsDirective()) {
          ScanDirective();
          continue;
        }
        if (rules_.hash_names && IsNameByte(At(at_ + 1))) {
          ScanWord();
          continue;
        }
        break;
      case '\\':
        if (const size_t size = ContinuationSize(at_)) {
          at_ += size;
          continue;
        }
        break;
      case '<':
        if (rules_.jsx && ScanJsx()) continue;
        break;
      case '(':
      case '[':
        depth += in_field ? 1 : 0;
        break;
      case ')':
      case ']':
        if (until == Until::kParenthesis && depth <= 0) return;
        depth -= in_field ? 1 : 0;
        break;
      case '{':
        ++depth;
        break;
      case '}':
        if (depth-- <= 0 && until != Until::kEndOfText) return;
        break;
      case ':':
      case '!':
        if (has_format && depth <= 0 && !LooksAt("!=")) return;
        if (until == Until::kBraceOrFormat && depth <= 0 && c == ':' && !LooksAt("::")) return;
        break;
      default:
        break;
    }
    ScanPunctuator();
  }
}

bool Scanner::ScanComment() {
  const size_t begin = at_;
  if (rules_.hash_comments ? text_[at_] == '#' : LooksAt(rules_.dash_comments ? "--" : "//")) {
    at_ = LineEnd(at_);
    while (rules_.directives && !HasFences() && ContinuationSize(at_ - 1) != 0) {
      at_ = LineEnd(at_ - 1 + ContinuationSize(at_ - 1));
    }
  } else if (!rules_.hash_comments && LooksAt("/*")) {
    SkipBlockComment();
    starts_line_ |= text_.substr(begin, at_ - begin).find('\n') != std::string_view::npos;
  } else {
    return false;
  }
  tokens_.comments.push_back({static_cast<uint32_t>(begin), static_cast<uint32_t>(at_)});
  after_omission_ = true;
  return true;
}

void Scanner::SkipBlockComment() {
  const size_t begin = at_;
  size_t unread = begin + 2;
  int depth = 1;
  for (size_t slash = text_.find('/', unread); slash != std::string_view::npos;
       slash = text_.find('/', slash + 1)) {
    if (slash > unread && text_[slash - 1] == '*') {
      at_ = unread = slash + 1;
      if (--depth == 0) return;
    } else if (rules_.nested_comments && At(slash + 1) == '*') {
      unread = slash + 2;
      ++depth;
    }
  }
  tokens_.exact = false;
  at_ = text_.size();
  Retreat(LineEnd(begin));
}

// In Swift, any other word after a `#` is a macro.
bool Scanner::StartsDirective() const {
  if (!rules_.directives || !starts_line_) return false;
  return rules_.quoting != Quoting::kSwift ||
         IsOneOf(WordAt(at_ + 1),
                 {"if", "elseif", "else", "endif", "error", "warning", "sourceLocation"});
}

std::string_view Scanner::WordAt(size_t offset) const {
  size_t end = offset;
  while (IsWordByte(At(end))) ++end;
  return text_.substr(offset, end - offset);
}

void Scanner::ScanDirective() {
  const size_t begin = at_;
  if (const std::string_view keyword = WordAt(at_ + 1);
      HasFences() && IsOneOf(keyword, {"region", "endregion", "error", "warning"})) {
    const auto prose = static_cast<uint32_t>(begin + 1 + keyword.size());
    at_ = LineEnd(prose);
    tokens_.directives.push_back({static_cast<uint32_t>(begin), prose});
    if (at_ > prose) tokens_.comments.push_back({prose, static_cast<uint32_t>(at_)});
    after_omission_ = true;
    return;
  }
  size_t end = at_;
  char quote = '\0';
  while (!AtEnd() && !IsLineBreak(text_[at_])) {
    const char c = text_[at_];
    if (c == ' ' || c == '\t') {
      ++at_;
    } else if (c == '\\') {
      at_ = end = std::min(text_.size(), at_ + std::max<size_t>(ContinuationSize(at_), 2));
    } else if (c != '/' || quote != '\0' || !ScanComment()) {
      const bool separates_digits = c == '\'' && quote == '\0' && IsDigit(At(at_ - 1));
      if (c == quote) {
        quote = '\0';
      } else if (quote == '\0' && (c == '"' || c == '\'') && !separates_digits) {
        quote = c;
      }
      end = ++at_;
    }
  }
  tokens_.directives.push_back({static_cast<uint32_t>(begin), static_cast<uint32_t>(end)});
  after_omission_ = true;
}

void Scanner::ScanWord() {
  const size_t begin = at_;
  size_t end = begin + 1;
  while (end < text_.size() && IsNameByte(text_[end]) && !IsWideBlankAt(rules_, text_, end)) ++end;
  at_ = end;
  const char next = At(end);
  if ((next == '"' || next == '\'' || next == '#') && ScanPrefixedString(begin)) return;
  Emit(Token::kWord, begin);
}

void Scanner::ScanNumber() {
  const size_t begin = at_++;
  while (IsNameByte(At(at_)) ||
         (At(at_) == '\'' && rules_.quoting == Quoting::kC && IsNameByte(At(at_ + 1)))) {
    ++at_;
  }
  Emit(Token::kNumber, begin);
}

void Scanner::ScanPunctuator() {
  const size_t begin = at_;
  char kind = text_[at_++];
  const char next = At(at_);
  if (kind == ':' && next == ':') {
    kind = Token::kScope;
    ++at_;
  } else if ((kind == '-' || kind == '=') && next == '>') {
    kind = kind == '-' ? Token::kArrow : Token::kFatArrow;
    ++at_;
  } else if ((kind == '=' || kind == '!') && next == '=') {
    kind = Token::kEquality;
    while (At(at_) == '=') ++at_;
  }
  Emit(kind, begin);
}

Tokens Tokenize(const LexicalRules& rules, std::string_view text) {
  Scanner scanner(rules, text, /*seeks_open_string=*/false);
  Tokens tokens = scanner.Run();
  return scanner.has_open_string() ? Scanner(rules, text, /*seeks_open_string=*/true).Run()
                                   : std::move(tokens);
}

}  // namespace tandem::syntax
