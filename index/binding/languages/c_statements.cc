#include "index/binding/languages/c.h"
#include "protocol/base/strings.h"

namespace tandem::binding::c {
namespace {

// `DEFINE_WAIT(wait);` in a block declares a local.
bool IsDeclaringMacro(std::string_view word) {
  return word.starts_with("DEFINE_") || word.starts_with("DECLARE_") || word == "LIST_HEAD" ||
         word == "HLIST_HEAD";
}

}  // namespace

ExprId CBinder::BindBlock(size_t opener) {
  const auto block = Enter(Scope::Kind::kBlock);
  return BindStatements(opener + 1, Closer(opener));
}

ExprId CBinder::BindStatements(size_t i, size_t end) {
  ExprId value = kUnknown;
  while (i < end) value = BindStatement(i, end);
  return value;
}

ExprId CBinder::BindStatement(size_t& i, size_t end) {
  const Setting deeper(nesting_, nesting_ + 1);
  const size_t first = i;
  const std::string_view word = Word(i);
  ExprId value = kUnknown;
  if (!MayNest() || IsAny(i, ";,:") ||
      IsOneOf(word, {"do", "else", "break", "continue", "default"}) || (is_cpp_ && word == "try")) {
    i = Skip(i);
    return kUnknown;
  }
  if (Is(i, '{')) {
    // The body of a macro may be an initializer.
    IsAny(i + 1, ".") ? BindBraces(i, kUnknown) : BindBlock(i);
    i = Skip(i);
    return kUnknown;
  }
  if (IsOneOf(word, {"if", "for", "while", "switch"}) || (is_cpp_ && word == "catch")) {
    BindControl(i, end);
    return kUnknown;
  }
  if (word == "case") {
    size_t colon = i;
    while (colon < end && !IsAny(colon, ":;")) colon = Skip(colon);
    BindSequence(std::exchange(i, colon) + 1, colon);
  } else if (word == "goto" && code().IsWord(i + 1)) {
    IgnoreAt(i + 1);
    i += 2;
  } else if (word == "return") {
    const ExprId returned =
        BindExpression(++i, end, function_ != nullptr ? function_->expected : kUnknown);
    if (function_ != nullptr) function_->returned.push_back(returned);
  } else if (!word.empty() && Is(i + 1, ':')) {
    syntax::c::IsMacroLike(word) ? void(NameAt(i, space::kMacro)) : IgnoreAt(i);
    i += 2;
  } else if (code_ == &tokens_ && IsDeclaringMacro(word) && Is(i + 1, '(') && Is(i + 3, ')') &&
             words().IsIdentifier(i + 2) && IsLower(Word(i + 2)[0]) && !is_cpp_) {
    NameAt(i, kOrdinary);
    DeclareAt({scope_}, Kind::kVariable, DeclaredAt(i + 2), space::kValue);
    i += 4;
  } else if (StartsDeclaration(i, Position::kStatement)) {
    // A macro may stand for just a type.
    const bool is_type = code_ != &tokens_ && StartsType(i) && !IsAny(end - 1, ";") &&
                         Head(words(), i, /*has_type=*/false, {}).form() == Head::Form::kNameless;
    if (is_type) return TypeOf(BindTypeOrValue(std::exchange(i, end), end));
    i = BindDeclaration(i, end);
  } else {
    value = BindExpression(i, end);
    while (i < end && Is(i, ',')) value = BindExpression(++i, end);
  }
  i = std::max(i, Skip(first));
  if (i < end && Is(i, ';')) ++i;
  return value;
}

// A whole chain of `else if`, which may be long, shares one scope.
void CBinder::BindControl(size_t& i, size_t end) {
  const auto block = Enter(Scope::Kind::kBlock);
  while (true) {
    const std::string_view keyword = Word(i++);
    if (Word(i) == "constexpr") ++i;
    if (i < end && Is(i, '(')) {
      keyword == "catch" ? void(BindParameters(i)) : BindCondition(i, keyword == "for");
      i = Skip(i);
    }
    if (i < end) BindStatement(i, end);
    if (keyword != "if" || i >= end || Word(i) != "else") return;
    if (Word(++i) != "if") break;
  }
  if (i < end) BindStatement(i, end);
}

void CBinder::BindCondition(size_t opener, bool is_for) {
  const size_t end = Closer(opener);
  for (size_t i = opener + 1; i < end;) {
    const size_t first = i;
    const bool may_declare = is_cpp_ || (is_for && i == opener + 1);
    if (may_declare && StartsDeclaration(i, Position::kCondition)) {
      i = BindDeclarators(i, end, {scope_});
    } else {
      BindExpression(i, end);
    }
    i = std::max(i, Skip(first));
  }
}

bool CBinder::StartsDeclaration(size_t i, Position position) const {
  while (ClassOf(i) == WordClass::kAttribute || (Is(i, '[') && Is(i + 1, '['))) {
    if (Word(i).find("asm") != std::string_view::npos) return false;
    i = Skip(code().IsWord(i) && Is(i + 1, '(') ? i + 1 : i);
  }
  if (ClassOf(i) == WordClass::kBuiltin) return !IsAny(i + 1, "({") || Is(i + 2, '*');
  if (StartsType(i) || ClassOf(i) == WordClass::kSpecifier) return true;
  if (ClassOf(i) == WordClass::kOpening) return position == Position::kStatement;
  if (IsOneOf(Word(i), {"co_await", "co_yield", "co_return", "not"})) return false;
  size_t name = SkipQualifiedName(i);
  if (name == i || Is(name - 1, Token::kScope)) return false;
  const bool is_macro = name == i + 1 && syntax::c::IsMacroLike(Word(i));
  // `Array(int) numbers;`
  if (Is(name, '(') && position == Position::kStatement && name == i + 1 && IsUpper(Word(i)[0])) {
    name = Skip(name);
    while (Is(name, '*')) ++name;
    return words().IsIdentifier(name) && !code()[name].starts_line && IsAny(name + 1, "=;");
  }
  // `handler_t (*handler)(int) = ...`
  if (Is(name, '(')) {
    return Is(name + 1, '*') && code().IsWord(name + 2) && Is(name + 3, ')') && Is(name + 4, '(');
  }
  const size_t type_end = name;
  while (Is(name, '*') || (is_cpp_ && Is(name, '&')) || ClassOf(name) == WordClass::kQualifier ||
         ClassOf(name) == WordClass::kAttribute) {
    ++name;
  }
  if (name == type_end && StartsType(name)) return !code()[name].starts_line;
  if (!words().IsIdentifier(name) || IsOneOf(Word(name), {"and", "or", "xor"})) return false;
  if (position == Position::kCondition) return IsAny(name + 1, name == type_end ? "=:{;,(" : "=:{");
  if (!IsAny(type_end, "*&")) {
    // A macro without a semicolon, or one that stands for a string.
    const bool may_be_apart = code()[name].starts_line || position == Position::kArgument;
    const bool has_macro =
        is_macro || (position == Position::kArgument && syntax::c::IsMacroLike(Word(name)));
    return !(has_macro && may_be_apart) && IsAny(name + 1, "=;,[({)w");
  }
  if (position == Position::kArgument) {
    return IsAny(name + 1, ",)") && IsAttached(type_end) != IsAttached(name);
  }
  // A product may be the value of a macro, or of `({ ... })`.
  const bool may_be_value = code_ != &tokens_ || (Is(name + 1, ';') && Is(name + 2, '}'));
  if (!may_be_value) return IsAny(name + 1, "=;,[({w");
  return Is(name + 1, '=') || (IsAny(name + 1, ";,[") && IsAttached(type_end) != IsAttached(name));
}

}  // namespace tandem::binding::c
