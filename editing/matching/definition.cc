#include "editing/matching/definition.h"

#include <algorithm>
#include <initializer_list>

#include "protocol/base/strings.h"

namespace tandem::editing {
namespace {

bool IsOneOf(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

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
  const bool holds_function = Has(text, "=>") || Has(text, "function") || Has(text, "lambda");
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
    const bool assigns = text.starts_with('=') || text.starts_with(':');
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
  // In `TEST(Suite, Name) {` it is the arguments that name the thing.
  const bool macro = gap == head.npos && std::ranges::none_of(head, IsLower);
  return KeyOf(macro ? text.substr(0, text.find(')')) : head.substr(gap + 1));
}

}  // namespace

std::string NameDefinedBy(const Line& line) {
  std::string_view text = line.body;
  if (text.starts_with("#define ")) {
    text = Trim(text.substr(text.find(' ')));
    return std::string(TakeName(text));
  }
  // A section of a settings file.
  if (line.indent.empty() && text.starts_with('[') && Has(text, "]")) {
    return KeyOf(text.substr(0, text.find(']')));
  }
  if (line.blank() || !(IsWordByte(text[0]) || text[0] == '~' || text[0] == '$')) return "";
  for (const std::string_view comment : {" //", " #", " /*"}) {
    text = Trim(text.substr(0, text.find(comment)));
  }
  const std::string name = ByKeyword(text, line.indent.empty());
  return name.empty() ? ByParameters(text, line.indent.empty()) : name;
}

Heading Heading::Of(const Line& line) {
  std::string_view text = Trim(line.body.substr(line.body.starts_with('}') ? 1 : 0));
  // With the strings blotted out, so that their punctuation does not count.
  std::string code(text);
  const std::vector<ByteRange> literals = LiteralsIn(text);
  for (const ByteRange literal : literals)
    code.replace(literal.begin, literal.size(), literal.size(), '_');
  for (const std::string_view comment : {" //", " # ", " /*"}) {
    code.resize(std::min(code.size(), code.find(comment)));
  }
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
  for (uint32_t i = end; i-- > 0 && depth > 0;) {
    const std::string_view body = lines[i].body;
    // A lone brace, or the end of a list of parameters, belongs to a heading further up.
    if (lines[i].indent.size() >= depth || std::ranges::none_of(body, IsWordByte) ||
        body.starts_with(')') || IsOneOf(body.substr(0, 2), {"//", "/*", "# "}) ||
        IsOneOf(body.substr(0, 3), {"#if", "#el", "#en"})) {
      continue;
    }
    enclosing.push_back(i);
    depth = lines[i].indent.size();
  }
  return enclosing;
}

}  // namespace tandem::editing
