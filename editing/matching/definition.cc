#include "editing/matching/definition.h"

#include <algorithm>
#include <initializer_list>

#include "editing/matching/indentation.h"
#include "protocol/base/strings.h"

namespace tandem::editing {
namespace {

bool Has(std::string_view text, std::string_view part) { return text.find(part) != text.npos; }

// Takes a name, which may be qualified, and the space after it.
std::string_view TakeName(std::string_view& text) {
  size_t end = 0;
  while (end < text.size()) {
    if (text.substr(end).starts_with("::")) {
      end += 2;
    } else if (IsWordByte(text[end]) || Has("$.~", text.substr(end, 1))) {
      ++end;
    } else {
      break;
    }
  }
  const std::string_view name = text.substr(0, end);
  text = Trim(text.substr(end));
  return name;
}

// After `def`, `class` or the like, which only other words such as `export` may precede.
std::string ByKeyword(std::string_view text, bool top_level) {
  const bool holds_function =
      Has(text, "=>") || Has(text, " function") || Has(text, "=function") || Has(text, "lambda");
  bool declared = false;
  for (std::string_view word; !(word = TakeName(text)).empty();) {
    if (word == "impl") return KeyOf(text.substr(0, text.find('{')));
    if (word == "pub" && text.starts_with('(')) text = Trim(text.substr(text.find(')') + 1));
    if (IsOneOf(word, {"def", "class", "function", "fn", "func", "fun", "sub", "struct", "enum",
                       "union", "interface", "trait", "type", "namespace", "module", "mod"})) {
      if (text.starts_with("class ") || text.starts_with("struct ")) continue;
      // The receiver of a Go method is part of its name.
      const size_t receiver = word == "func" && text.starts_with('(') ? text.find(')') + 1 : 0;
      const std::string owner = KeyOf(text.substr(0, receiver));
      text = Trim(text.substr(text.starts_with('*') ? 1 : receiver));
      const std::string_view name = TakeName(text);
      const bool returns_it = IsOneOf(word, {"struct", "enum", "union"}) && Has(text, "(");
      if (name.empty() || (returns_it && !text.starts_with('('))) return "";
      return owner + std::string(name);
    }
    const bool assigns =
        (text.starts_with('=') && !text.starts_with("=>")) || text.starts_with(':');
    if (assigns && (holds_function || (top_level && declared))) return std::string(word);
    declared |= IsOneOf(word, {"const", "constexpr", "static", "let", "var"});
  }
  return "";
}

// `int Widget::Size(int n) {` or `render() {`, but neither a call nor a statement.
std::string ByParameters(std::string_view text, bool top_level) {
  const size_t open = text.find('(');
  if (open == text.npos) return "";
  const std::string_view head = Trim(text.substr(0, open));
  if (head.find_first_of("=\"'.{}") != head.npos && !Has(head, "operator")) return "";
  if (Has(head, ": ")) return "";  // The value of a key.
  std::string_view rest = head;
  if (IsOneOf(TakeName(rest),
              {"if",    "else",   "elif",  "for",    "while", "switch", "match", "case",
               "catch", "except", "with",  "return", "throw", "raise",  "await", "yield",
               "new",   "assert", "defer", "go",     "from",  "import"})) {
    return "";
  }
  const size_t gap = head.find_last_of(" \t*&");
  const bool typed = gap != head.npos && !text.ends_with(';');
  const bool opens_body = text.ends_with('{') && !Has(text, "=>") && Has(text, ")");
  if (!typed && !opens_body && !(top_level && (gap != head.npos || !text.ends_with(';'))))
    return "";
  // In `TEST(Suite, Name) {` it is the arguments that name the thing, unless it has a lambda among
  // them.
  const bool macro =
      gap == head.npos && std::ranges::none_of(head, IsLower) && UnpairedBrackets(text).opening < 2;
  return KeyOf(macro ? text.substr(0, text.find(')')) : head.substr(gap + 1));
}

// `text` up to its comment, with the strings blotted out so that their punctuation does not count.
std::string CodeOf(std::string_view text) {
  std::string code(text);
  for (const ByteRange literal : LiteralsIn(text))
    code.replace(literal.begin, literal.size(), literal.size(), '_');
  for (const std::string_view comment : {" //", " # ", " /*"}) {
    code.resize(std::min(code.size(), code.find(comment)));
  }
  return code;
}

// Code has few plain words in a row, and no full stop between two of them.
bool IsProse(std::string_view text) {
  constexpr int kMostWordsInCode = 5;
  const std::string code = CodeOf(text);
  if (code.ends_with('{') || code.ends_with(" do")) return false;
  int run = 0;
  bool stopped = false;
  for (const std::string_view word : Split(code, ' ')) {
    if (word.empty()) continue;
    const bool stops = word.size() > 1 && word.ends_with('.');
    run =
        std::ranges::all_of(word.substr(0, word.size() - (stops ? 1 : 0)), IsLetter) ? run + 1 : 0;
    if (run > kMostWordsInCode || (stopped && run > 0)) return true;
    stopped = stops && run > 0;
  }
  return false;
}

}  // namespace

bool StartsSection(const Line& line) {
  return line.indent.empty() && line.body.starts_with('[') &&
         Trim(CodeOf(line.body)).ends_with(']');
}

Brackets UnpairedBrackets(std::string_view body) {
  Brackets brackets;
  for (const char c : CodeOf(body)) {
    if (c == '(' || c == '[' || c == '{') ++brackets.opening;
    if (c != ')' && c != ']' && c != '}') continue;
    if (brackets.opening > 0) {
      --brackets.opening;
    } else {
      ++brackets.closing;
    }
  }
  return brackets;
}

// A keyword may do without punctuation, as may an item of a list or a rule of a makefile. So it is
// the others that are told by their looks.
bool IsHeading(const Line& line) {
  const std::string blotted = CodeOf(line.body);
  const std::string_view code = Trim(blotted);
  if (code.empty() || code.ends_with("::") || IsProse(line.body)) return false;
  if (OpensBlock(code) || LeavesBracketOpen(code)) return true;
  const bool assigns = Has(code, " = ") && IsWordByte(code.back());
  return !assigns && !Has(";,.?}", code.substr(code.size() - 1));
}

bool IsRemark(const Line& line) {
  return IsOneOf(line.body.substr(0, 2), {"//", "/*", "# "}) ||
         IsOneOf(line.body.substr(0, 3), {"#if", "#el", "#en"});
}

std::string NameDefinedBy(const Line& line) {
  std::string_view text = line.body;
  if (text.starts_with("#define ")) {
    text = Trim(text.substr(text.find(' ')));
    return std::string(TakeName(text));
  }
  if (line.blank() || !(IsWordByte(text[0]) || text[0] == '~' || text[0] == '$') || IsProse(text))
    return "";
  for (const std::string_view comment : {" //", " #", " /*"}) {
    text = Trim(text.substr(0, text.find(comment)));
  }
  const std::string name = ByKeyword(text, line.indent.empty());
  return name.empty() ? ByParameters(text, line.indent.empty()) : name;
}

Heading Heading::Of(const Line& line) {
  std::string_view text = Trim(line.body.substr(line.body.starts_with('}') ? 1 : 0));
  const std::string code = CodeOf(text);
  const std::vector<ByteRange> literals = LiteralsIn(text);
  text = text.substr(0, code.size());

  Heading heading{NameDefinedBy(line)};
  if (!literals.empty() && literals[0].end <= std::min(code.size(), code.find(','))) {
    heading.string = KeyOf(literals[0].In(text));
  }
  std::string_view rest = text;
  if (!heading.name.empty() ||
      (IsOneOf(TakeName(rest), {"if", "else", "elif", "for", "while", "switch", "try", "with"}) &&
       !rest.starts_with(':'))) {
    return heading;
  }
  // An item of a list is known by its first value, since its siblings have the same keys.
  const size_t end = text.starts_with("- ")
                         ? code.size()
                         : std::min(code.find_first_of("({=", 1), (code + ' ').find(": "));
  heading.name = KeyOf(text.substr(0, end));
  return heading;
}

std::vector<uint32_t> EnclosingLines(std::span<const Line> lines, uint32_t end, size_t depth) {
  std::vector<uint32_t> enclosing;
  for (uint32_t i = end; i-- > 0;) {
    if (StartsSection(lines[i])) {
      enclosing.push_back(i);
      break;
    }
    const std::string_view body = lines[i].body;
    // A lone brace, or the end of a list of parameters, belongs to a heading further up.
    if (lines[i].indent.size() >= depth || std::ranges::none_of(body, IsWordByte) ||
        body.starts_with(')') || IsRemark(lines[i]) || !IsHeading(lines[i])) {
      continue;
    }
    enclosing.push_back(i);
    depth = lines[i].indent.size();
  }
  return enclosing;
}

}  // namespace tandem::editing
