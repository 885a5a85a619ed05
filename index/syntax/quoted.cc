// The part of the lexer that reads strings, regular expressions and JSX.
#include <array>
#include <string>

#include "index/syntax/scanner.h"

namespace tandem::syntax {
namespace {

// Interpolations and JSX elements recurse. Deeper ones are taken for plain text.
constexpr int kMaxNesting = 200;
constexpr size_t kMaxRawDelimiter = 16;

}  // namespace

void Scanner::ScanQuoted(size_t begin) {
  const char quote = text_[at_];
  std::string_view closer = text_.substr(at_, 1);
  const Quoting quoting = rules_.quoting;
  if (quote == '`' && quoting != Quoting::kGo && quoting != Quoting::kScript) {
    return ScanPunctuator();
  }
  if (quote == '\'' && quoting == Quoting::kSwift) return ScanPunctuator();
  if (quote == '\'' && quoting == Quoting::kRust) {
    size_t end = at_ + 1;
    while (IsNameByte(At(end))) ++end;
    const bool is_lifetime = end > at_ + 1 && At(end) != '\'';
    // What looked like a string's prefix, as in `b'a`, is then a word.
    if (is_lifetime && begin < at_) Emit(Token::kWord, begin);
    if (is_lifetime) return ScanPunctuator();
  }
  if (quoting == Quoting::kPython && At(at_ + 1) == quote && At(at_ + 2) == quote) {
    closer = text_.substr(at_, 3);
  }
  const bool is_format =
      quoting == Quoting::kPython &&
      text_.substr(begin, at_ - begin).find_first_of("fFtT") != std::string::npos;
  at_ += closer.size();
  if (is_format || (quote == '`' && quoting == Quoting::kScript)) {
    return ScanInterpolated(begin, closer);
  }
  ScanString(begin, closer, /*escapes=*/quote != '`',
             /*multiline=*/quote == '`' || closer.size() == 3 ||
                 (quote == '"' && quoting == Quoting::kRust));
}

bool Scanner::ScanPrefixedString(size_t begin) {
  const std::string_view prefix = text_.substr(begin, at_ - begin);
  if (rules_.quoting == Quoting::kRust && IsOneOf(prefix, {"r", "br", "cr"})) {
    size_t quote = at_;
    while (At(quote) == '#') ++quote;
    if (At(quote) != '"') {  // A raw identifier.
      at_ = quote;
      while (IsNameByte(At(at_))) ++at_;
      return false;
    }
    const std::string closer = '"' + std::string(quote - at_, '#');
    at_ = quote + 1;
    ScanString(begin, closer, /*escapes=*/false, /*multiline=*/true);
    return true;
  }
  if (text_[at_] == '#') return false;
  if (rules_.quoting == Quoting::kC && text_[at_] == '"' &&
      IsOneOf(prefix, {"R", "LR", "uR", "UR", "u8R"})) {
    const size_t size = text_.substr(at_ + 1, kMaxRawDelimiter + 1).find('(');
    if (size == std::string_view::npos) return false;
    const std::string closer = ')' + std::string(text_.substr(at_ + 1, size)) + '"';
    at_ += size + 2;
    ScanString(begin, closer, /*escapes=*/false, /*multiline=*/true);
    return true;
  }
  const bool is_prefix =
      (rules_.quoting == Quoting::kC && IsOneOf(prefix, {"L", "u", "U", "u8"})) ||
      (rules_.quoting == Quoting::kRust && IsOneOf(prefix, {"b", "c"})) ||
      (rules_.quoting == Quoting::kPython &&
       IsOneOf(ToLower(prefix), {"r", "b", "u", "f", "t", "br", "rb", "fr", "rf", "tr", "rt"}));
  if (is_prefix) ScanQuoted(begin);
  return is_prefix;
}

void Scanner::ScanString(size_t begin, std::string_view closer, bool escapes, bool multiline) {
  while (!AtEnd() && (!IsLineBreak(text_[at_]) || (multiline && !EndsOpenString(begin)))) {
    if (text_[at_] == closer[0] && LooksAt(closer)) {
      at_ += closer.size();
      return Emit(Token::kString, begin);
    }
    at_ += escapes && text_[at_] == '\\' ? std::max<size_t>(ContinuationSize(at_), 2) : 1;
  }
  if (multiline && AtEnd()) {
    has_open_string_ = true;
    Retreat(LineEnd(begin));
  }
  EmitOpenString(begin);
}

// Whether the next line lies further out than the string's first, and looks like code.
bool Scanner::EndsOpenString(size_t begin) {
  if (!seeks_open_string_) return false;
  constexpr size_t kLookAround = 200;
  const std::string_view before =
      text_.substr(begin - std::min(begin, kLookAround), std::min(begin, kLookAround));
  const size_t indent = before.substr(before.rfind('\n') + 1).find_first_not_of(" \t");
  const size_t first_indent = std::min(indent, before.size() - (before.rfind('\n') + 1));
  std::string_view line = text_.substr(at_ + 1, kLookAround);
  const size_t next_indent = line.find_first_not_of(" \t");
  if (next_indent >= first_indent) return false;
  line.remove_prefix(next_indent);
  seeks_open_string_ = std::ranges::none_of(
      std::array{"}", "@", "#[", "def ", "async ", "class ", "fn ", "pub ", "func ", "function ",
                 "export ", "fun ", "public ", "private "},
      [&](const char* start) { return line.starts_with(start); });
  return !seeks_open_string_;
}

void Scanner::EmitOpenString(size_t begin) {
  tokens_.exact = false;
  Emit(Token::kString, begin);
  tokens_.code.back().mended = true;
}

// A JavaScript template or a Python f-string.
void Scanner::ScanInterpolated(size_t begin, std::string_view closer) {
  const bool is_template = closer == "`";
  const bool multiline = is_template || closer.size() == 3;
  size_t fragment = begin;
  while (!AtEnd() && (!IsLineBreak(text_[at_]) || (multiline && !EndsOpenString(begin)))) {
    const char c = text_[at_];
    if (c == closer[0] && LooksAt(closer)) {
      at_ += closer.size();
      return Emit(fragment == begin ? Token::kString : Token::kFragment, fragment);
    }
    if (c == '\\' && (is_template || At(at_ + 1) != '{')) {
      at_ += LooksAt("\\N{") ? 3 : std::max<size_t>(ContinuationSize(at_), 2);
    } else if (is_template && LooksAt("${")) {
      at_ += 2;
      ScanInterpolation(fragment, Until::kBrace);
      fragment = at_;
    } else if (!is_template && c == '{' && At(at_ + 1) != '{') {
      ++at_;
      ScanInterpolation(fragment, multiline ? Until::kFormatField : Until::kFormatFieldOrLine);
      fragment = at_;
    } else {
      at_ += !is_template && c == '{' ? 2 : 1;
    }
  }
  GiveUpInterpolated(begin, fragment, multiline);
}

// The string lacks its end, so what was read in it is not known to be code.
void Scanner::GiveUpInterpolated(size_t begin, size_t fragment, bool multiline) {
  has_open_string_ |= multiline && AtEnd();
  const size_t end = AtEnd() ? LineEnd(begin) : at_;
  if (!Retreat(begin)) return EmitOpenString(std::min(fragment, text_.size()));
  at_ = end;
  EmitOpenString(begin);
}

// Ends the text before an interpolation and reads its code, up to the closing brace.
void Scanner::ScanInterpolation(size_t fragment_begin, Until until) {
  Emit(Token::kFragment, fragment_begin);
  if (nesting_ >= kMaxNesting) {
    tokens_.exact = false;
    return;
  }
  ++nesting_;
  ScanCode(until);
  --nesting_;
}

// Whether `/` or `<` here would start a value, rather than be an operator.
bool Scanner::ExpectsOperand() const {
  const size_t last = tokens_.size() - 1;
  const Token& token = tokens_[last];
  switch (token.kind) {
    case Token::kWord:
      return !tokens_.Is(last - 1, '.') &&
             IsOneOf(tokens_.Word(last), {"return", "typeof", "case", "in", "of", "void", "delete",
                                          "throw", "yield", "await", "else", "do", "default"});
    case Token::kFragment:
      return text_[token.end - 1] == '{';
    case Token::kNumber:
    case Token::kString:
    case ']':
    case '.':
      return false;
    case ')': {
      // Only the condition of a statement can be followed by a value.
      constexpr size_t kLookBack = 64;
      int depth = 0;
      for (size_t i = last; i < tokens_.size() && last - i < kLookBack; --i) {
        depth += (tokens_.Is(i, ')') ? 1 : 0) - (tokens_.Is(i, '(') ? 1 : 0);
        if (depth == 0) return IsOneOf(tokens_.Word(i - 1), {"if", "while", "for"});
      }
      return false;
    }
    case '}':
      return starts_line_;
    case '+':
    case '-':
      return !tokens_.Is(last - 1, token.kind);
    case '!':  // After a value it is TypeScript's assertion of non-null.
      return tokens_[last - 1].end != token.begin || !tokens_.IsAny(last - 1, "w)]") ||
             tokens_.Word(last - 1) == "return";
    case '<':
      return token.end != at_;
    default:
      return true;
  }
}

bool Scanner::ScanRegex() {
  // In Swift a slash may also be an operator that is being passed or defined.
  const bool is_swift = rules_.quoting == Quoting::kSwift &&
                        tokens_.IsAny(tokens_.size() - 1, "=(:,") && !IsSpace(At(at_ + 1)) &&
                        At(at_ + 1) != ')';
  if ((rules_.quoting != Quoting::kScript && !is_swift) || retreat_budget_ == 0 ||
      !ExpectsOperand())
    return false;
  const size_t begin = at_++;
  bool in_class = false;
  while (!AtEnd() && !IsLineBreak(text_[at_])) {
    const char c = text_[at_];
    at_ += c == '\\' ? 2 : 1;
    if (c == '[' || c == ']') in_class = c == '[';
    if (c == '/' && !in_class) {
      while (IsNameByte(At(at_))) ++at_;
      Emit(Token::kFragment, begin);
      return true;
    }
  }
  tokens_.exact &= is_swift;
  if (!Retreat(begin)) at_ = begin;
  return false;
}

// `<` may as well open type parameters, which shows only when no element comes of it.
bool Scanner::ScanJsx() {
  if (!ExpectsOperand() || !(IsNameByte(At(at_ + 1)) || At(at_ + 1) == '>')) return false;
  if (retreat_budget_ == 0) {
    tokens_.exact = false;
    return false;
  }
  const size_t begin = at_;
  const bool was_exact = tokens_.exact;
  if (ScanJsxElement()) return true;
  size_t name_end = begin + 1;
  while (IsNameByte(At(name_end))) ++name_end;
  const std::string_view rest = text_.substr(name_end);
  tokens_.exact = was_exact && (rest.starts_with(",") || rest.starts_with(">(") ||
                                rest.starts_with(" extends ") || rest.starts_with(" = "));
  if (Retreat(begin)) return false;
  tokens_.exact = false;
  return true;
}

bool Scanner::ScanJsxElement() {
  for (int open = 0; !AtEnd();) {
    const size_t begin = at_;
    while (!AtEnd() && std::string_view("<>{}").find(text_[at_]) == std::string_view::npos) ++at_;
    if (At(at_) == '{') {
      ++at_;
      ScanInterpolation(begin, Until::kBrace);
      if (!AtEnd()) Emit(Token::kFragment, at_++);
      continue;
    }
    if (At(at_) != '<') {
      // For a caller that can no longer retreat.
      if (at_ > begin) Emit(Token::kFragment, begin);
      return false;
    }
    const bool closing = At(at_ + 1) == '/';
    at_ += closing ? 2 : 1;
    Emit(Token::kFragment, begin);
    if (!ScanJsxTag()) return false;
    const bool self_closing = !closing && text_[at_ - 2] == '/';
    open += closing ? -1 : (self_closing ? 0 : 1);
    if (open == 0) return true;
  }
  return false;
}

// From after the `<` of a tag to after its `>`.
bool Scanner::ScanJsxTag() {
  int type_arguments = 0;
  while (!AtEnd()) {
    const size_t begin = at_;
    const char c = text_[at_];
    if (IsSpace(c)) {
      ++at_;
    } else if (c == '/' && ScanComment()) {
      continue;
    } else if (IsNameByte(c)) {
      while (IsNameByte(At(at_)) || At(at_) == '-') ++at_;
      Emit(Token::kWord, begin);
    } else if (c == '"' || c == '\'') {
      ++at_;
      ScanString(begin, text_.substr(begin, 1), /*escapes=*/false, /*multiline=*/true);
    } else if (c == '{') {
      ++at_;
      ScanInterpolation(begin, Until::kBrace);
      if (!AtEnd()) Emit(Token::kFragment, at_++);
    } else if (type_arguments > 0 || std::string_view("<>/=.:").find(c) != std::string::npos) {
      Emit(Token::kFragment, at_++);
      if (c == '<') ++type_arguments;
      if (c == '>' && type_arguments-- == 0) return true;
    } else {
      return false;
    }
  }
  return false;
}

}  // namespace tandem::syntax
