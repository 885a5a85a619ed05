// Functions and lambdas.
#include "index/binding/languages/c.h"

namespace tandem::binding::c {

size_t CBinder::BindFunction(const Head& head, size_t end, ExprId result,
                             const Specifiers& specifiers, const Site& site) {
  Declared declared = EnterOwners(head.name_first(), head.name_end());
  if (is_cpp_ && declared.name == (declared.is_qualified ? scope().name : class_name_)) {
    declared.name = kConstructor;
  }
  const ScopeId around = scope_;
  size_t i = head.end();
  ExprId value = kUnknown;
  bool has_body = false;
  {
    InFunction function(*this);
    value = function.expr();
    function->type_parameters = site.type_parameters;
    function->result = result;
    // Old C lists the names, and then declares them.
    if (const size_t body = words().SkipOldStyleParameters(i); body > i) {
      for (size_t name = Closer(i - 1) + 1; name + 1 < i; ++name) IgnoreAt(name);
      BindStatements(std::exchange(i, body), body);
    } else {
      function->parameters = BindParameters(Closer(i - 1));
    }
    BindFunctionTail(i, end, function);
    function.expected = function->result;
    if (Is(i, ':')) BindMemberInitializers(i, end);
    if (Is(i, '=')) i += 2;
    has_body = i < end && Is(i, '{');
    if (has_body && (specifiers.is_auto || !IsSkipped(i))) BindBlock(i);
    for (bool is_handler = has_body; is_handler;) {
      i = Skip(i);
      is_handler = Word(i) == "catch" && Is(i + 1, '(') && Is(Skip(i + 1), '{');
      if (!is_handler) break;
      BindParameters(i + 1);
      BindBlock(i = Skip(i + 1));
    }
  }
  if (!has_body && (site.is_friend || IsLocal(site.home))) {
    // It only names a function that is declared outside.
    const auto there = Enter(declared.is_qualified ? around : Enclosing(Scope::Kind::kNamespace));
    Use(Name(declared.name, declared.offset, kOrdinary), declared.offset);
    return i;
  }
  const Site home{site.is_friend ? Enclosing(Scope::Kind::kNamespace) : site.home};
  DeclareAt(home, Kind::kFunction, declared, space::kValue | kField).value = value;
  return i;
}

// `TEST_F(Fixture, Name) {`, `SYSCALL_DEFINE1(close, unsigned int, fd) {`.
size_t CBinder::BindMacroFunction(size_t name) {
  const size_t body = Skip(name + 1);
  NameAt(name, kOrdinary);
  const bool has_fixture =
      is_cpp_ && (Word(name).ends_with("TEST_F") || Word(name).ends_with("TEST_P") ||
                  Word(name) == "TYPED_TEST");
  const std::vector<Span> arguments = SplitAtCommas(name + 2, Closer(name + 1));
  const auto around = Enter(scope_);
  if (has_fixture && !arguments.empty()) {
    const ExprId fixture = BindTypeOrValue(arguments[0].first, arguments[0].end);
    scope_ = NewScope(Scope::Kind::kType);
    scope().extends = fixture;
  }
  const InFunction function(*this);
  for (size_t k = has_fixture ? 1 : 0; k < arguments.size(); ++k) {
    const auto [first, end] = arguments[k];
    const bool is_followed_by_name =
        k + 1 < arguments.size() && arguments[k + 1].end == end + 2 && code().IsWord(end + 1);
    if (is_cpp_ && k == 1 && Word(name).find("TEST") != std::string_view::npos) {
      IgnoreAt(first);
    } else if (is_followed_by_name && (StartsType(first) || Is(end - 1, '*'))) {
      const ExprId type = BindTypeOrValue(first, end);
      DeclareAt({scope_}, Kind::kVariable, DeclaredAt(end + 1), space::kValue).type = type;
      ++k;
    } else if (StartsDeclaration(first, Position::kArgument)) {
      BindParameter(first, end);
    } else {
      BindSequence(first, end);
    }
  }
  if (!IsSkipped(body)) BindBlock(body);
  return Skip(body);
}

std::vector<Function::Parameter> CBinder::BindParameters(size_t opener) {
  const Setting deeper(nesting_, nesting_ + 1);
  std::vector<Function::Parameter> parameters;
  if (!MayNest() || (Word(opener + 1) == "void" && Closer(opener) == opener + 2)) return parameters;
  for (const auto [first, end] : SplitAtCommas(opener + 1, Closer(opener), /*holds_types=*/true)) {
    parameters.push_back(BindParameter(first, end));
  }
  return parameters;
}

Function::Parameter CBinder::BindParameter(size_t first, size_t end) {
  Function::Parameter parameter;
  Declared declared;
  size_t i = first;
  const Head head(words(), first, /*has_type=*/false, {});
  const bool is_named = head.form() != Head::Form::kNameless && head.form() != Head::Form::kClass &&
                        head.name_first() < end && code().IsWord(head.name_first());
  const size_t type_end = is_named ? head.name_first() : end;
  // `Timer timer(clock);` looks like a prototype.
  if (first + 1 == end && words().IsIdentifier(first)) {
    return {.type = InstanceOf(NameAt(first, kOrdinary))};
  }
  const ExprId specified = BindSpecifiers(i, type_end).type;
  parameter.type = BindPointers(i, type_end, specified);
  for (; i < end && Is(i, '.'); ++i) parameter.variadic = true;
  if (i < end && code().IsWord(i)) declared = DeclaredAt(i++);
  parameter.type = Is(i, '(') && declared.name.empty()
                       ? BindNested(i, end, parameter.type, declared)
                       : BindSuffixes(i, end, parameter.type);
  for (size_t rest = i; rest < end; rest = Skip(rest)) parameter.optional |= Is(rest, '=');
  BindSequence(i, end);
  parameter.name = declared.name;
  if (!declared.name.empty()) {
    DeclareAt({scope_}, Kind::kVariable, declared, space::kValue).type = parameter.type;
  }
  return parameter;
}

void CBinder::BindFunctionTail(size_t& i, size_t end, InFunction& function) {
  const size_t first = i;
  while (i < end && !IsAny(i, "{;,=:") && !words().BreaksOff(i)) {
    if (Is(i, Token::kArrow)) {
      function->result = BindType(++i, end);
    } else if (Word(i) == "requires") {
      const size_t after = std::min(end, words().SkipRequiresClause(i));
      BindSequence(std::exchange(i, after) + 1, after);
    } else if (i == first && code()[i].starts_line && ClassOf(i) != WordClass::kQualifier &&
               StartsType(i)) {
      return;
    } else {
      if (code().IsWord(i)) NameAt(i, kOrdinary);
      if (code()[i].opens()) BindSequence(i + 1, Closer(i));
      i = Skip(i);
    }
  }
}

void CBinder::BindMemberInitializers(size_t& i, size_t end) {
  while (i < end && IsAny(i, ":,")) {
    ExprId initialized = kUnknown;
    {
      // A parameter does not hide the member.
      const auto outside = Enter(scope().parent);
      initialized = BindQualifiedName(++i, kOrdinary);
    }
    if (!IsAny(i, "({")) continue;
    BindArguments(initialized, i);
    for (i = Skip(i); Is(i, '.');) ++i;
  }
}

ExprId CBinder::BindLambda(size_t& i, size_t end) {
  InFunction function(*this);
  for (const auto [first, last] : SplitAtCommas(i + 1, Closer(i))) {
    const size_t name = Is(first, '&') ? first + 1 : first;
    const bool declares = code().IsWord(name) && name + 1 < last && IsAny(name + 1, "=({");
    const ExprId value = BindSequence(declares ? name + (Is(name + 1, '=') ? 2 : 1) : name, last);
    if (!declares) continue;
    Declaration& captured = DeclareAt({scope_}, Kind::kVariable, DeclaredAt(name), space::kValue);
    captured.type = value;
    captured.from = code()[Closer(i)].begin;
  }
  i = Skip(i);
  if (Site site; Is(i, '<')) i = BindTemplateParameters(i, site);
  if (Is(i, '(')) function->parameters = BindParameters(std::exchange(i, Skip(i)));
  BindFunctionTail(i, end, function);
  function.expected = function->result;
  if (i < end && Is(i, '{')) BindBlock(std::exchange(i, Skip(i)));
  return function.expr();
}

}  // namespace tandem::binding::c
