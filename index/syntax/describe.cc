#include "index/syntax/describe.h"

#include <algorithm>

#include "index/syntax/brackets.h"
#include "index/syntax/language_unit.h"
#include "index/syntax/languages/modifiers.h"
#include "protocol/base/strings.h"

namespace tandem {
namespace {

using syntax::ParameterStyle;
using syntax::Token;
using syntax::Tokens;

constexpr size_t kMaxLine = 400;
// How much is read to make that line. Comments and indentation may take most of it.
constexpr size_t kMaxSource = 16 * 1024;

Tokens TokensOf(Language language, ByteRange range, std::string_view text) {
  if (language == Language::kNone) return {};
  syntax::LexicalRules rules = syntax::UnitOf(language).lexical_rules;
  rules.jsx = false;
  // A macro's signature is itself a directive.
  rules.directives &= !range.In(text).starts_with('#');
  return Tokenize(rules, range.In(text).substr(0, kMaxSource));
}

// The tokens from `first` up to `end`, as they would be written had they fitted on one line.
std::string OneLine(const Tokens& tokens, size_t first, size_t end) {
  std::string line;
  for (size_t i = first; i < end && line.size() <= kMaxLine; ++i) {
    const Token& token = tokens[i];
    if (token.kind == ',' && tokens[i + 1].starts_line && tokens.IsAny(i + 1, ")]>")) continue;
    const bool hugs = (token.starts_line || token.after_omission) &&
                      (tokens.IsAny(i - 1, "([<") || tokens.IsAny(i, ")]>,"));
    if (i > first && token.begin > tokens[i - 1].end && !hugs) line += ' ';
    const std::string_view spelling = token.range().In(tokens.text);
    if (spelling.find_first_of("\r\n") == std::string_view::npos) {
      line += spelling;
    } else {
      line += CollapseSpace(spelling);
    }
  }
  return Abbreviate(line, kMaxLine);
}

void AppendOwner(std::string_view owner, std::string& path) {
  int depth = 0;
  bool starts_name = true;
  for (const char c : owner) {
    if (c == '<' || c == '[') ++depth;
    const bool in_name = depth == 0 && syntax::IsNameByte(c);
    if (in_name && starts_name && !path.empty()) path += '.';
    if (in_name) path += c;
    starts_name = !in_name;
    if (c == '>' || c == ']') --depth;
  }
}

// The first token of `kind` that is not inside brackets, or `end`.
size_t FindOutermost(const Tokens& tokens, size_t first, size_t end, char kind) {
  int brackets = 0;
  int angles = 0;
  for (size_t i = first; i < end; ++i) {
    if (brackets == 0 && angles == 0 && tokens.Is(i, kind)) return i;
    brackets += (tokens[i].opens() ? 1 : 0) - (tokens[i].closes() ? 1 : 0);
    if (brackets > 0) continue;
    // A comparison or a shift in a default value has a space or a number before it.
    if (tokens.Is(i, '<') && tokens.IsAny(i - 1, "wS") && tokens[i - 1].end == tokens[i].begin) {
      ++angles;
    }
    if (tokens.Is(i, '>') && angles > 0) --angles;
  }
  return end;
}

Parameter ReadTypeThenName(const Tokens& tokens, size_t first, size_t end) {
  size_t name = FindOutermost(tokens, first, end, '(');
  if (name < end && tokens.IsAny(name + 1, "*&")) {
    while (name < end && !tokens.IsWord(name) && !tokens.Is(name, ')')) ++name;
  } else {
    name = FindOutermost(tokens, first, end, '[') - 1;
  }
  const bool is_named =
      name > first && name < end && tokens.IsWord(name) && !tokens.Is(name - 1, Token::kScope) &&
      !IsOneOf(tokens.Word(name), {"int", "long", "short", "char", "double", "const"}) &&
      !IsOneOf(tokens.Word(name - 1), {"struct", "union", "enum"}) &&
      !(name == first + 1 && tokens.Word(first) == "const");
  if (!is_named) return {.type = OneLine(tokens, first, end)};
  return {std::string(tokens.Word(name)),
          OneLine(tokens, first, name) + OneLine(tokens, name + 1, end)};
}

// As Java and C# have it: always with a name, which only brackets can follow.
Parameter ReadAnnotatedTypeThenName(const Tokens& tokens, size_t first, size_t end) {
  size_t name = end - 1;
  while (name > first && !tokens.IsWord(name)) --name;
  return {std::string(syntax::BareName(tokens[name].range(), tokens.text).In(tokens.text)),
          OneLine(tokens, first, name) + OneLine(tokens, name + 1, end)};
}

// Reads a parameter of Java, C#, Kotlin or Swift, whose annotations may hold anything.
Parameter ReadAnnotated(Language language, const Tokens& tokens, size_t first, size_t end) {
  constexpr std::string_view kFinal[] = {"final"};
  const syntax::ModifierRules rules = {kFinal, syntax::AnnotationMarkOf(language)};
  first = std::min(syntax::Modifiers(rules, tokens, first).end(), end - 1);
  if (syntax::UnitOf(language).parameter_style == ParameterStyle::kTypeThenName) {
    return ReadAnnotatedTypeThenName(tokens, first, end);
  }
  const size_t colon = FindOutermost(tokens, first, end, ':');
  if (colon == end) return {.type = OneLine(tokens, first, end)};
  return {std::string(syntax::BareName(tokens[colon - 1].range(), tokens.text).In(tokens.text)),
          OneLine(tokens, colon + 1, end)};
}

Parameter ReadNameThenType(const Tokens& tokens, size_t first, size_t end) {
  const bool is_named = tokens.IsWord(first) && tokens[first + 1].begin > tokens[first].end &&
                        first + 1 < end && tokens.Word(first) != "chan";
  if (!is_named) return {.type = OneLine(tokens, first, end)};
  return {std::string(tokens.Word(first)), OneLine(tokens, first + 1, end)};
}

Parameter ReadNameColonType(const Tokens& tokens, size_t first, size_t end) {
  const size_t colon = FindOutermost(tokens, first, end, ':');
  size_t name_end = colon;
  if (tokens.Is(name_end - 1, '?')) --name_end;
  // Modifiers and decorators come before the name; `&mut self` is kept whole.
  if (tokens.IsWord(name_end - 1) && tokens.IsAny(first, "w@")) first = name_end - 1;
  return {OneLine(tokens, first, name_end), OneLine(tokens, colon + 1, end)};
}

// Attributes and the modifiers of a promoted property come before the type.
Parameter ReadTypeThenVariable(const Tokens& tokens, size_t first, size_t end) {
  while (tokens.Is(first, '#')) first = FindOutermost(tokens, first + 1, end, Token::kWord);
  while (IsOneOf(tokens.Word(first), {"public", "protected", "private", "readonly"})) {
    first = tokens.Word(first + 2) == "set" ? first + 4 : first + 1;
  }
  size_t name = end - 1;
  while (name > first && tokens.IsAny(name - 1, ".&")) --name;
  return {OneLine(tokens, name, end), OneLine(tokens, first, name)};
}

// In `(low, high int)`, what looked like the type of an unnamed parameter is a name.
void ShareTypes(std::vector<Parameter>& parameters) {
  for (size_t i = parameters.size(); i-- > 1;) {
    if (parameters[i].name.empty() || !parameters[i - 1].name.empty()) continue;
    parameters[i - 1] = {parameters[i - 1].type, parameters[i].type};
  }
}

bool IsClass(SymbolKind kind) {
  return kind == SymbolKind::kClass || kind == SymbolKind::kStruct || kind == SymbolKind::kUnion;
}

// The index of the enclosing definition that `definition` belongs to.
int32_t HomeOf(const Outline& outline, const Definition& definition, std::string_view text) {
  int32_t home = definition.parent;
  if (home == Definition::kNoParent) return home;
  const Definition& parent = outline.definitions[home];
  if (definition.kind == SymbolKind::kProperty && parent.kind == SymbolKind::kMethod &&
      parent.name.In(text) == "__init__") {
    return parent.parent;
  }
  if (parent.kind == SymbolKind::kClass && parent.name.In(text) == "companion")
    return parent.parent;
  const bool is_friend = definition.kind == SymbolKind::kFunction && IsClass(parent.kind) &&
                         ByteRange{definition.extent.begin, definition.name.begin}.In(text).find(
                             "friend") != text.npos;
  while (is_friend && home != Definition::kNoParent && IsClass(outline.definitions[home].kind)) {
    home = outline.definitions[home].parent;
  }
  return home;
}

}  // namespace

std::string ContainerOf(const Outline& outline, const Definition& definition,
                        std::string_view text) {
  std::vector<const Definition*> chain = {&definition};
  for (int32_t home = HomeOf(outline, definition, text); home != Definition::kNoParent;
       home = HomeOf(outline, *chain.back(), text)) {
    chain.push_back(&outline.definitions[home]);
  }
  std::string path;
  for (size_t i = chain.size(); i-- > 0;) {
    AppendOwner(chain[i]->owner.In(text), path);
    if (i == 0) break;
    if (!path.empty()) path += '.';
    path += chain[i]->name.In(text);
  }
  return path;
}

std::string QualifiedNameOf(const Outline& outline, const Definition& definition,
                            std::string_view text) {
  std::string name = ContainerOf(outline, definition, text);
  if (!name.empty()) name += '.';
  return name += definition.name.In(text);
}

std::string SignatureOf(Language language, const Definition& definition, std::string_view text) {
  // The lexer would take `${#list}` or `http://` for the start of a comment.
  if (const std::string_view line = definition.signature.In(text);
      language != Language::kNone && syntax::UnitOf(language).is_lexed_by_grammar &&
      line.find_first_of("\r\n") == line.npos) {
    return Abbreviate(line.substr(0, line.find_last_not_of(";,") + 1), kMaxLine);
  }
  const Tokens tokens = TokensOf(language, definition.signature, text);
  size_t end = tokens.size();
  while (end > 0 && tokens.IsAny(end - 1, ";:,")) --end;
  std::string signature = OneLine(tokens, 0, end);
  // In C a name may follow the body of its type.
  if (end > 0 && definition.name.begin >= definition.signature.end) {
    signature += fmt::format(" {{…}} {}", definition.name.In(text));
  }
  return signature;
}

std::vector<Parameter> ParametersOf(Language language, const Definition& definition,
                                    std::string_view text) {
  Tokens tokens = TokensOf(language, definition.parameters, text);
  if (tokens.size() == 0) return {};
  const bool is_annotated = syntax::HasModifiers(language);
  if (is_annotated) PairBrackets(tokens);
  // A C# indexer has square brackets.
  const bool is_square = is_annotated && tokens.Is(0, '[');
  const ParameterStyle style = syntax::UnitOf(language).parameter_style;
  const size_t list_end = tokens.size() - (is_square || tokens.Is(tokens.size() - 1, ')') ? 1 : 0);
  std::vector<Parameter> parameters;
  for (size_t first = is_square || tokens.Is(0, '(') ? 1 : 0, comma = 0; first < list_end;
       first = comma + 1) {
    comma = FindOutermost(tokens, first, list_end, ',');
    const size_t end = FindOutermost(tokens, first, comma, '=');
    const bool is_marker =
        end == first + 1 && (tokens.IsAny(first, "*/") || tokens.Word(first) == "void");
    if (end == first || is_marker) continue;
    if (is_annotated) {
      parameters.push_back(ReadAnnotated(language, tokens, first, end));
    } else if (style == ParameterStyle::kNameColonType || definition.kind == SymbolKind::kMacro) {
      parameters.push_back(ReadNameColonType(tokens, first, end));
    } else if (style == ParameterStyle::kNameOnly) {
      parameters.push_back({OneLine(tokens, first, FindOutermost(tokens, first, end, ':'))});
    } else if (style == ParameterStyle::kTypeThenVariable) {
      parameters.push_back(ReadTypeThenVariable(tokens, first, end));
    } else if (style == ParameterStyle::kNameThenType) {
      parameters.push_back(ReadNameThenType(tokens, first, end));
    } else {
      parameters.push_back(ReadTypeThenName(tokens, first, end));
    }
  }
  if (style == ParameterStyle::kNameThenType) ShareTypes(parameters);
  return parameters;
}

std::string TypeOf(Language language, const Definition& definition, std::string_view text) {
  const Tokens tokens = TokensOf(language, definition.type, text);
  return OneLine(tokens, 0, tokens.size());
}

}  // namespace tandem
