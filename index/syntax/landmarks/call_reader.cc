#include "index/syntax/landmarks/call_reader.h"

#include "index/syntax/describe.h"
#include "protocol/base/strings.h"

namespace tandem::syntax {
namespace {

constexpr size_t kLongestQuote = 120;
// Looking back is bounded, so that no text takes quadratic time.
constexpr size_t kLongestName = 32;

// Without quotes, and without a prefix such as Python's `r` or `f`.
std::string_view Inside(std::string_view literal) {
  const size_t quote = literal.find_first_of("\"'`");
  if (quote > 2 || literal.size() < quote + 2 || literal.starts_with('/')) return literal;
  return literal.substr(quote + 1, literal.size() - quote - 2);
}

}  // namespace

Expression Arguments::Named(std::string_view keyword) const {
  for (const auto& [name, value] : named) {
    if (name == keyword) return value;
  }
  return {};
}

CallReader::CallReader(const Tokens& tokens, const Outline& outline)
    : tokens_(tokens), outline_(outline) {
  for (const Definition& definition : outline.definitions) {
    const size_t name = tokens.IndexAt(definition.name.begin);
    if (definition.parent == Definition::kNoParent && tokens.Is(name + 1, '=') &&
        tokens.Is(name + 2, Token::kString) &&
        (tokens[name + 3].starts_line || tokens.Is(name + 3, ';'))) {
      constants_[tokens.Word(name)] = name + 2;
    }
  }
}

Arguments CallReader::ArgumentsAt(size_t opener) const {
  Arguments arguments;
  const size_t closer = tokens_[opener].partner;
  for (size_t first = opener + 1, end = first; first < closer; first = ++end) {
    while (end < closer && !tokens_.Is(end, ',')) end = tokens_.Skip(end);
    if (tokens_.IsWord(first) && tokens_.Is(first + 1, '=')) {
      arguments.named.emplace_back(tokens_.Word(first), Expression{first + 2, end});
    } else if (first < end) {
      arguments.positional.push_back({first, end});
    }
  }
  return arguments;
}

std::vector<Expression> CallReader::ItemsOf(Expression expression) const {
  if (!expression) return {};
  const bool is_list =
      tokens_[expression.first].opens() && tokens_.Skip(expression.first) == expression.end;
  return is_list ? ArgumentsAt(expression.first).positional : std::vector{expression};
}

size_t CallReader::StartOfName(size_t last) const {
  size_t first = last;
  while (last - first < kLongestName && !ReceiverOf(first).empty()) first -= 2;
  return first;
}

std::string_view CallReader::ReceiverOf(size_t member) const {
  return tokens_.Is(member - 1, '.') ? tokens_.Word(member - 2) : "";
}

std::string_view CallReader::AssigneeOf(size_t name) const {
  size_t sign = StartOfName(name) - 1;
  // `require("express").Router()`
  if (tokens_.Is(sign, '.') && tokens_.Is(sign - 1, ')')) sign = tokens_[sign - 1].partner - 2;
  if (IsOneOf(tokens_.Word(sign), {"new", "await"})) --sign;
  if (!tokens_.Is(sign, '=')) return "";
  const size_t type = StartOfName(sign - 1);
  const bool is_typed = tokens_.Is(type - 1, ':') && !tokens_[type].starts_line;
  return tokens_.Word(is_typed ? type - 2 : sign - 1);
}

std::optional<std::string_view> CallReader::StringOf(Expression expression) const {
  if (expression.size() != 1) return std::nullopt;
  const auto constant = constants_.find(tokens_.Word(expression.first));
  const size_t literal = constant != constants_.end() ? constant->second : expression.first;
  if (!tokens_.Is(literal, Token::kString)) return std::nullopt;
  return Inside(tokens_.Spelling(literal).substr(0, 4 * kLongestQuote));
}

std::string CallReader::Evaluate(Expression expression) const {
  std::string value;
  for (size_t first = expression.first, end = first;
       first < expression.end && value.size() < kLongestQuote; first = ++end) {
    while (end < expression.end && !tokens_.Is(end, '+')) end = tokens_.Skip(end);
    if (const std::optional<std::string_view> text = StringOf({first, end})) {
      value += *text;
    } else if (tokens_.Is(first, Token::kFragment)) {
      value += Inside(Quote({first, end}));
    } else {
      value += fmt::format("{{{}}}", Quote({first, end}));
    }
  }
  return EscapeControls(value);
}

ByteRange CallReader::RangeOf(Expression expression) const {
  if (!expression) return {};
  return {tokens_[expression.first].begin, tokens_[expression.end - 1].end};
}

std::string CallReader::Quote(Expression expression) const {
  return CollapseSpace(Abbreviate(RangeOf(expression).In(tokens_.text), kLongestQuote));
}

const Definition* CallReader::Around(uint32_t offset) const {
  const std::vector<Definition>& all = outline_.definitions;
  const auto after = std::ranges::upper_bound(
      all, offset, {}, [](const Definition& definition) { return definition.extent.begin; });
  for (ptrdiff_t index = after - all.begin() - 1; index >= 0; index = all[index].parent) {
    const SymbolKind kind = all[index].kind;
    const bool has_body =
        kind == SymbolKind::kFunction || kind == SymbolKind::kMethod || kind == SymbolKind::kClass;
    if (has_body && all[index].extent.Contains(offset)) return &all[index];
  }
  return nullptr;
}

std::string CallReader::NameOf(const Definition* definition) const {
  return definition != nullptr ? QualifiedNameOf(outline_, *definition, tokens_.text) : "";
}

}  // namespace tandem::syntax
