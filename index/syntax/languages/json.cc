#include <re2/re2.h>

#include "index/syntax/data.h"
#include "index/syntax/language_unit.h"
#include "index/syntax/languages/keys.h"
#include "protocol/base/strings.h"

extern "C" const TSLanguage* tree_sitter_json();

namespace tandem {
namespace {

// Splits any text into JSON's tokens. What is none of them comes as a word.
class JsonLexer {
 public:
  static constexpr char kEnd = '\0';
  static constexpr char kComment = '/';
  static constexpr char kString = '"';
  static constexpr char kWord = 'w';

  explicit JsonLexer(std::string_view text) : text_(text) {}

  // The kind of a punctuator is that character.
  char Next() {
    range_.begin = range_.end = Bounded(text_.find_first_not_of(" \t\r\n", range_.end));
    const std::string_view rest = text_.substr(range_.begin);
    if (rest.empty()) return kEnd;
    if (rest.starts_with("//")) return Take(kComment, rest.find_first_of("\r\n"));
    if (rest.starts_with("/*")) {
      return Take(kComment, std::min(rest.find("*/", 2), rest.size()) + 2);
    }
    if (rest.front() == '"') {
      size_t end = 1;
      while (end < rest.size() && rest[end] != '"' && rest[end] != '\n') {
        end += rest[end] == '\\' ? 2 : 1;
      }
      return Take(kString, end + 1);
    }
    const size_t end = rest.find_first_of("{}[]:,\" \t\r\n/");
    if (end == 0 && rest.front() != '/') return Take(rest.front(), 1);
    return Take(kWord, std::max<size_t>(end, 1));
  }

  ByteRange range() const { return range_; }
  std::string_view spelling() const { return range_.In(text_); }

 private:
  uint32_t Bounded(size_t offset) const { return std::min(offset, text_.size()); }
  char Take(char kind, size_t size) {
    range_.end = Bounded(range_.begin + std::min(size, text_.size()));
    return kind;
  }

  std::string_view text_;
  ByteRange range_;
};

bool IsCloser(char kind) { return kind == '}' || kind == ']'; }

bool Matches(std::string_view text, const re2::LazyRE2& pattern) {
  return RE2::FullMatch({text.data(), text.size()}, *pattern);
}

bool TakesComments(std::string_view path) {
  static const re2::LazyRE2 kPaths = {
      R"((?s).*\.(?i:jsonc|code-workspace|code-snippets)|)"
      R"((.*/)?\.(vscode|devcontainer|zed|cursor|vs)/.*|)"
      R"((.*[/.-])?([tj]sconfig|appsettings|api-extractor)([.-][^/]*|s?/[^/]*)?\.json|)"
      R"(.*(language-configuration|-color-theme|-icon-theme)\.json|)"
      R"((.*/)?\.?(devcontainer(-feature)?|tslint|typedoc|tsdoc(-metadata)?|deno|turbo|nx|rush|)"
      R"(cspell|cSpell|pyrightconfig|launchSettings|global|luarc|markdownlint|renovate|)"
      R"(ember-cli)\.json|)"
      R"((.*/)?\.(eslint|oxlint|babel|swc|jshint|jscs|mocha|stylelint|hint)rc(\.json)?|)"
      R"((.*/)?babel\.config\.json)"};
  return Matches(path, kPaths);
}

// What is wrong with a token wherever it stands; empty if nothing is.
std::string_view FaultOf(char kind, std::string_view spelling, bool lenient) {
  static const re2::LazyRE2 kString = {R"("([^"\\\x00-\x1f]|\\["\\/bfnrt]|\\u[[:xdigit:]]{4})*")",
                                       RE2::Latin1};
  if (kind == JsonLexer::kComment) {
    if (!lenient) return "comments are not allowed in this JSON file";
    const bool is_closed = spelling[1] == '/' || spelling.substr(2).ends_with("*/");
    return is_closed ? "" : "unterminated comment";
  }
  if (kind != JsonLexer::kString || Matches(spelling, kString)) return "";
  return spelling.size() > 1 && spelling.ends_with('"')
             ? "invalid escape or control character in a string"
             : "unterminated string";
}

bool IsScalar(char kind, std::string_view spelling) {
  static const re2::LazyRE2 kWord = {R"(true|false|null|-?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d+)?)"};
  return kind == JsonLexer::kString || (kind == JsonLexer::kWord && Matches(spelling, kWord));
}

// Follows the tokens of one JSON text.
class JsonChecker {
 public:
  // What had to come instead; empty if the token may.
  std::string_view Take(char kind, std::string_view spelling) {
    const bool in_object = open_.ends_with('}');
    const bool may_close = state_ == State::kAfterValue || state_ == State::kItem;
    if (may_close && !open_.empty() && kind == open_.back()) {
      open_.pop_back();
      return Go(State::kAfterValue);
    }
    if (state_ == State::kAfterValue) {
      if (open_.empty()) return kind == JsonLexer::kEnd ? "" : "the end of the file";
      if (kind == ',') return Go(State::kItem);
      return in_object ? R"("," or "}")" : R"("," or "]")";
    }
    if (state_ == State::kColon) return kind == ':' ? Go(State::kValue) : R"(":")";
    if (state_ == State::kItem && in_object) {
      return kind == JsonLexer::kString ? Go(State::kColon) : "a key in double quotes";
    }
    if (kind == '{' || kind == '[') {
      open_ += kind == '{' ? '}' : ']';
      return Go(State::kItem);
    }
    return IsScalar(kind, spelling) ? Go(State::kAfterValue) : "a value";
  }

 private:
  enum class State { kValue, kItem, kColon, kAfterValue };

  std::string_view Go(State state) {
    state_ = state;
    return "";
  }

  State state_ = State::kValue;
  // The brackets that are still to come, innermost last.
  std::string open_;
};

}  // namespace

std::vector<SyntaxError> FindJsonErrors(std::string_view path, std::string_view text) {
  const bool lenient = TakesComments(path);
  JsonLexer lexer(text);
  JsonChecker checker;
  for (ByteRange previous;;) {
    const char kind = lexer.Next();
    if (const std::string_view fault = FaultOf(kind, lexer.spelling(), lenient); !fault.empty()) {
      return {{lexer.range(), std::string(fault)}};
    }
    if (kind == JsonLexer::kComment) continue;
    if (lenient && kind == JsonLexer::kEnd && previous.empty()) return {};
    if (!lenient && IsCloser(kind) && previous.In(text) == ",") {
      return {{previous, "a trailing comma is not allowed in this JSON file"}};
    }
    const std::string_view expected = checker.Take(kind, lexer.spelling());
    if (kind == JsonLexer::kEnd) {
      if (expected.empty()) return {};
      return {{previous, fmt::format("expected {}, but the file ends", expected)}};
    }
    if (!expected.empty()) {
      return {{lexer.range(), fmt::format("expected {}, not `{}`", expected,
                                          EscapeControls(Abbreviate(lexer.spelling(), 40)))}};
    }
    previous = lexer.range();
  }
}

namespace syntax {
namespace {

// The grammar knows no trailing commas, and only some numbers.
void Mask(std::string& text) {
  JsonLexer lexer(text);
  size_t comma = text.npos;
  for (char kind = lexer.Next(); kind != JsonLexer::kEnd; kind = lexer.Next()) {
    const ByteRange range = lexer.range();
    if (kind == JsonLexer::kComment) continue;
    if (IsCloser(kind) && comma != text.npos) text[comma] = ' ';
    if (kind == JsonLexer::kWord) std::fill_n(&text[range.begin], range.size(), '1');
    comma = kind == ',' ? range.begin : text.npos;
  }
}

void Visit(Node node, const Scope& scope, OutlineBuilder& out) {
  if (node.Is("pair")) {
    if (const auto inside = AddKey(node.range(), node["key"], node["value"], scope, out)) {
      out.Visit(node["value"], *inside);
    }
  } else if (node.Is("document") || node.Is("object") || node.Is("ERROR")) {
    out.VisitChildren(node, scope);
  }
}

}  // namespace

extern constexpr LanguageUnit kJsonUnit = {
    .language = Language::kJson,
    .name = "json",
    .title = "JSON",
    .extensions = ".json .jsonc .code-workspace .code-snippets .webmanifest ",
    .file_names = ".babelrc .jshintrc .swcrc composer.lock flake.lock Pipfile.lock ",
    .grammar = tree_sitter_json,
    .mask = Mask,
    .is_lexed_by_grammar = true,
    .visit = Visit,
    .is_misjudged = IsNeverMisjudged,
};

}  // namespace syntax
}  // namespace tandem
