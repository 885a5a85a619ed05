// Expressions. Precedence is not needed: only an operand that stands alone has a type of interest.
#include <array>

#include "index/binding/languages/c.h"

namespace tandem::binding::c {

std::string_view CBinder::NameOfPosition(size_t position) {
  constexpr auto kNames = std::to_array<std::string_view>({"<0>", "<1>", "<2>", "<3>", "<4>"});
  return position < kNames.size() ? kNames[position] : "";
}

ExprId CBinder::NameAt(size_t i, Spaces spaces) {
  // A macro is not expanded inside itself.
  if (Word(i) == macro_.name && spaces != space::kMacro) spaces &= ~space::kMacro;
  return Use(Name(Word(i), code()[i].begin, spaces), code()[i].begin);
}

ExprId CBinder::MemberAt(ExprId operand, size_t i, Spaces spaces) {
  if (const auto parameter = macro_.parameters.find(Word(i));
      parameter != macro_.parameters.end()) {
    parameter->second.push_back(Plain(kMemberName));
    NameAt(i, kOrdinary);
    return kUnknown;
  }
  return Use(Add({.op = Op::kMember, .spaces = spaces, .operand = operand, .name = Word(i)}),
             code()[i].begin);
}

ExprId CBinder::Dereferenced(ExprId value) {
  if (!is_cpp_) return Pointee(value);
  return FirstKnown({Pointee(value), Call(Member(value, "operator*", kField))});
}

ExprId CBinder::ElementOf(ExprId range) {
  return FirstKnown({Dereferenced(Call(Member(range, "begin", kField))), Pointee(range)});
}

ExprId CBinder::BindSequence(size_t i, size_t end) {
  ExprId value = kUnknown;
  while (i < end) {
    const size_t first = i;
    value = BindExpression(i, end);
    i = std::max(i, Skip(first));
  }
  return value;
}

ExprId CBinder::BindExpression(size_t& i, size_t end, ExprId expected) {
  const Setting deeper(nesting_, nesting_ + 1);
  if (i >= end || IsAny(i, ",;") || !MayNest()) return kUnknown;
  ExprId value = BindOperand(i, end, expected);
  // The value is that of what is assigned to, or of the branches of a condition.
  ExprId assigned = kUnknown;
  Exprs branches;
  while (i < end && !IsAny(i, ",;") && MayNest()) {
    const size_t first = i;
    if (IsAny(i, "w{") && !IsOneOf(Word(i), {"and", "or", "xor"}) && !Is(i - 1, Token::kString) &&
        (Is(i - 1, ')') || code()[i].starts_line || !words().IsIdentifier(i))) {
      break;  // A macro has stood for a statement, or for the head of a loop.
    }
    const char sign = code()[i].kind;
    if (IsAny(i, "+-*/%&|^<>=!?:E#")) ++i;
    while (i < end && IsAttached(i) && (Is(i, '=') || (Is(i, sign) && IsAny(i, "&|<>#")))) ++i;
    if (sign == ':') branches.push_back(value);
    const bool assigns = sign == '=' && branches.empty();
    if (assigns && assigned == kUnknown) assigned = value;
    const ExprId right =
        i < end && !IsAny(i, ",;:") ? BindOperand(i, end, assigns ? value : expected) : kUnknown;
    if (sign == '?' || sign == ':') {
      value = right;
    } else {
      value = sign == '+' ? Member(value, "__moved", kField) : kUnknown;
    }
    i = std::max(i, Skip(first));
  }
  if (assigned != kUnknown) return assigned;
  if (branches.empty()) return value;
  branches.push_back(value);
  return Either(branches);
}

bool CBinder::IsCast(size_t opener) const {
  const size_t close = Closer(opener);
  size_t first = opener + 1;
  while (ClassOf(first) == WordClass::kAttribute && !Is(first + 1, '(')) ++first;
  if (StartsType(first))
    return ClassOf(first) != WordClass::kBuiltin || !Is(first + 1, '(') || Is(first + 2, '*');
  if (SkipQualifiedName(first) == first) return false;
  return IsAny(close - 1, "*&") ||
         (SkipQualifiedName(first) == close && IsAny(close + 1, "wns({~") &&
          ClassOf(close + 1) != WordClass::kStatement);
}

ExprId CBinder::BindOperand(size_t& i, size_t end, ExprId expected) {
  const Setting deeper(nesting_, nesting_ + 1);
  if (!MayNest()) {
    i = Skip(i);
    return kUnknown;
  }
  if (IsAny(i, "*&+-!~#")) {
    const char sign = code()[i++].kind;
    const ExprId operand = i < end && !IsAny(i, ",;") ? BindOperand(i, end, kUnknown) : kUnknown;
    if (sign == '*') return Dereferenced(operand);
    if (sign == '&') return PointerTo(operand);
    if (sign == '!') return Plain("bool");
    return sign == '#' ? kUnknown : operand;
  }
  if (!Is(i, '(') || !IsCast(i)) {
    const ExprId primary = BindPrimary(i, end, expected);
    return BindPostfixes(i, end, primary);
  }
  const size_t opener = std::exchange(i, Skip(i));
  const bool is_one_word = Closer(opener) == opener + 2 && words().IsIdentifier(opener + 1);
  const ExprId type = is_one_word ? InstanceOf(NameAt(opener + 1, kOrdinary))
                                  : BindTypeOrValue(opener + 1, Closer(opener));
  if (i < end && Is(i, '{')) {
    BindBraces(std::exchange(i, Skip(i)), type);
    return BindPostfixes(i, end, type);
  }
  if (i < end && IsAny(i, "wnsS(*&+-!~")) BindOperand(i, end, kUnknown);
  return type;
}

ExprId CBinder::BindPrimary(size_t& i, size_t end, ExprId expected) {
  const size_t first = i;
  if (code().IsWord(i) || (is_cpp_ && Is(i, Token::kScope))) {
    const ExprId value = BindWord(i, end);
    i = std::max(i, first + 1);
    return value;
  }
  if (is_cpp_ && Is(i, '[') && !Is(i + 1, '[') && !Is(Skip(i), '=')) return BindLambda(i, end);
  // The postfixes of something that a macro leaves out.
  if (IsAny(i, ".A") && code().IsWord(i + 1) && !Is(i - 1, '.')) return kUnknown;
  i = Skip(i);
  switch (code()[first].kind) {
    case '(':
      return Is(first + 1, '{') && Skip(first + 1) == Closer(first)
                 ? BindBlock(first + 1)
                 : BindSequence(first + 1, Closer(first));
    case '[':
      BindSequence(first + 1, Closer(first));
      return kUnknown;
    case '{':
      if (code().Holds(first, ";")) {
        BindBlock(first);
      } else {
        BindBraces(first, expected);
      }
      return kUnknown;
    case Token::kNumber: {
      const bool has_fraction = Is(i, '.') && IsAttached(i) && !Is(i + 1, '.');
      if (has_fraction) i += IsAny(i + 1, "nw") && IsAttached(i + 1) ? 2 : 1;
      const std::string_view digits = code().Spelling(first);
      // 0 may be a pointer, and a suffix may make any type.
      if (has_fraction) return Plain(code().Spelling(i - 1).ends_with('f') ? "float" : "double");
      return digits == "0" || digits.back() > '9' ? kUnknown : Plain("int");
    }
    case Token::kString:
      if (code().Spelling(first).ends_with('\'')) return Plain("char");
      while (i < end && Is(i, Token::kString)) ++i;
      return is_cpp_ ? PointerTo(Plain("char")) : kUnknown;
    default:
      return kUnknown;
  }
}

ExprId CBinder::BindWord(size_t& i, size_t end) {
  const std::string_view word = Word(i);
  if (StartsType(i)) return TypeOf(BindSpecifiers(i, end).type);
  if (word == "sizeof" && Is(i + 1, '(')) {
    BindTypeOrValue(i + 2, Closer(i + 1));
    i = Skip(i + 1);
    return Plain("unsignedlong");
  }
  if (is_cpp_) {
    if (word == "new") return BindNew(i, end);
    if (word == "this" || word == "true" || word == "false" || word == "nullptr") ++i;
    if (word == "this") return PointerTo(Self(Enclosing(Scope::Kind::kType)));
    if (word == "true" || word == "false") return Plain("bool");
    if (word == "nullptr") return Nothing();
    if (IsOneOf(word, {"static_cast", "dynamic_cast", "const_cast", "reinterpret_cast"})) {
      const size_t opener = words().SkipAngles(i + 1);
      if (Is(opener, '(') && opener > i + 1) {
        const ExprId type = BindTypeOrValue(i + 2, opener - 1);
        BindSequence(opener + 1, Closer(opener));
        i = Skip(opener);
        return type;
      }
    }
  }
  const bool is_keyword =
      code().IsWord(i) && !words().IsIdentifier(i) && ClassOf(i) != WordClass::kAttribute;
  if (is_keyword || (is_cpp_ && IsOneOf(word, {"co_await", "not", "and", "or"}))) {
    if (++i < end && IsAny(i, "wS*&") && ClassOf(i) != WordClass::kOpening)
      BindOperand(i, end, kUnknown);
    if (word == "delete" && Is(i, '[')) i = Skip(i);
    return kUnknown;
  }
  if (const std::optional<ExprId> value = Is(i + 1, '(') ? BindWellKnownMacro(i) : std::nullopt) {
    i = Skip(i + 1);
    return *value;
  }
  const ExprId named = BindQualifiedName(i, kOrdinary);
  if (!is_cpp_ || i >= end || !Is(i, '{') || code().Holds(i, ";")) return named;
  return BindArguments(named, std::exchange(i, Skip(i)));
}

ExprId CBinder::BindNew(size_t& i, size_t end) {
  if (Is(++i, '(')) BindSequence(i + 1, Closer(i));
  if (Is(i, '(')) i = Skip(i);
  const ExprId named =
      StartsType(i) ? TypeOf(BindSpecifiers(i, end).type) : BindQualifiedName(i, kTypeName);
  ExprId type = InstanceOf(named);
  for (; i < end && Is(i, '*'); ++i) type = PointerTo(type);
  if (i < end && IsAny(i, "({")) {
    BindArguments(named, std::exchange(i, Skip(i)));
  } else if (!Is(i - 1, '*')) {
    Call(named);
  }
  for (; i < end && Is(i, '['); i = Skip(i)) BindSequence(i + 1, Closer(i));
  return PointerTo(type);
}

ExprId CBinder::BindPostfixes(size_t& i, size_t end, ExprId value) {
  while (i < end) {
    if (Is(i, '(')) {
      value = BindArguments(value, std::exchange(i, Skip(i)));
    } else if (Is(i, '[')) {
      BindSequence(i + 1, Closer(i));
      i = Skip(i);
      const ExprId overloaded = is_cpp_ ? Member(value, "operator[]", kField) : kUnknown;
      value = FirstKnown({Call(overloaded, {kUnknown}), Pointee(value)});
    } else if (IsAny(i, ".A") && code().IsWord(i + 1) && !Is(i - 1, '.')) {
      if (Is(i++, Token::kArrow)) {
        const ExprId overloaded = is_cpp_ ? Member(value, "operator->", kField) : kUnknown;
        value = FirstKnown({Pointee(value), Pointee(Call(overloaded))});
      }
      if (is_cpp_ && Word(i) == "template" && code().IsWord(i + 1)) ++i;
      if (is_cpp_ && (Is(i + 1, Token::kScope) || Word(i) == "operator")) {
        value = BindQualifiedName(i, kOrdinary);
        if (Word(i) == "operator") ++i;
      } else {
        value = MemberAt(value, i);
        value = BindTemplateArguments(++i, value, /*is_sure=*/false);
      }
    } else if (IsAny(i, "+-") && Is(i + 1, code()[i].kind) && IsAttached(i + 1)) {
      i += 2;
    } else {
      break;
    }
  }
  return value;
}

ExprId CBinder::BindArguments(ExprId callee, size_t opener) {
  const Setting deeper(nesting_, nesting_ + 1);
  if (!MayNest()) return kUnknown;
  if (Is(opener, '{') && Is(opener + 1, '.')) return BindBraces(opener, InstanceOf(callee));
  if (code().Holds(opener, ";")) {
    BindBlock(opener);
    return kUnknown;
  }
  const std::vector<Span> arguments = SplitAtCommas(opener + 1, Closer(opener));
  // The arguments refer to the call, so it is made first.
  const ExprId call = Call(callee, Exprs(arguments.size(), kUnknown));
  for (size_t k = 0; k < arguments.size(); ++k) {
    auto [i, end] = arguments[k];
    const bool is_name = i + 1 == end && words().IsIdentifier(i);
    const ExprId expected = is_name || Is(i, '{') ? Of(Op::kArgument, call, k) : kUnknown;
    ExprId value = kUnknown;
    if (is_cpp_ && !is_name && StartsDeclaration(i, Position::kArgument)) {
      BindParameter(i, end);
    } else {
      value = BindExpression(i, end, expected);
      if (i < end) value = (BindSequence(i, end), kUnknown);
    }
    if (is_name && out_.exprs[value].op == Op::kName) {
      out_.exprs[value].operand = expected;
      const auto parameter = macro_.parameters.find(out_.exprs[value].name);
      if (parameter != macro_.parameters.end()) parameter->second.push_back(expected);
    }
    if (call != kUnknown) out_.lists[out_.exprs[call].list.begin + k] = value;
  }
  return call;
}

// Macros that many code bases have, and whose arguments say what they yield or whose member they
// name: `container_of(p, struct node, link)`, `list_for_each_entry(node, &all, link)`.
std::optional<ExprId> CBinder::BindWellKnownMacro(size_t name) {
  const std::string_view word = Word(name);
  const bool is_offset =
      IsOneOf(word, {"offsetof", "__builtin_offsetof", "offsetofend", "sizeof_field"});
  const bool is_list = word.find("list_") != word.npos || word.starts_with("rb_");
  const bool is_loop = is_list && word.find("for_each_entry") != word.npos;
  const bool is_step = IsOneOf(word, {"list_next_entry", "list_prev_entry"});
  const bool is_container =
      word.starts_with("container_of") || (is_list && word.find("_entry") != word.npos);
  const bool is_access = IsOneOf(word, {"READ_ONCE", "rcu_dereference", "rcu_access_pointer"});
  if (!is_offset && !is_container && !is_access) return std::nullopt;
  const std::vector<Span> arguments = SplitAtCommas(name + 2, Closer(name + 1));
  const size_t typed = is_offset || is_loop || is_step || is_access ? 0 : 1;
  const bool is_long_loop = is_loop && word.find("_safe") != word.npos;
  const bool is_open_loop =
      is_loop && word.starts_with("hlist") &&
      (word.find("_continue") != word.npos || word.find("_from") != word.npos);
  const size_t member = typed + (is_long_loop ? 3 : is_loop && !is_open_loop ? 2 : 1);
  if (is_access ? arguments.size() != 1 : member >= arguments.size()) return std::nullopt;
  // A function may have such a name, but takes no type.
  const bool is_usual = IsOneOf(
      word, {"list_entry", "list_first_entry", "list_last_entry", "hlist_entry", "rb_entry"});
  if (typed == 1 && is_list && !is_usual && !StartsType(arguments[1].first)) return std::nullopt;

  NameAt(name, kOrdinary);
  ExprId type = kUnknown;
  for (size_t k = 0; k < arguments.size(); ++k) {
    auto [i, end] = arguments[k];
    if (k == typed) {
      type = is_offset || typed == 1 ? BindTypeOrValue(std::exchange(i, end), end)
                                     : BindExpression(i, end);
      if (is_loop || is_step) type = Pointee(type);
    } else if (k == member && code().IsWord(i)) {
      const ExprId field = MemberAt(type, i++);
      BindDesignator(i, end, field);
    }
    BindSequence(i, end);
  }
  return is_access ? type : is_offset || is_loop ? kUnknown : PointerTo(type);
}

ExprId CBinder::BindDesignator(size_t& i, size_t end, ExprId type) {
  while (i < end) {
    if (Is(i, '.') && code().IsWord(i + 1)) {
      type = MemberAt(type, i + 1);
      i += 2;
    } else if (Is(i, '[') && (!is_cpp_ || IsAny(Skip(i), "=.[") || Skip(i) == end)) {
      BindSequence(i + 1, Closer(i));
      type = Pointee(type);
      i = Skip(i);
    } else {
      break;
    }
  }
  return type;
}

ExprId CBinder::BindBraces(size_t opener, ExprId type) {
  const Setting deeper(nesting_, nesting_ + 1);
  if (!MayNest()) return kUnknown;
  for (auto [i, end] : SplitAtCommas(opener + 1, Closer(opener))) {
    // A macro that lists elements brings its own commas.
    while (code().IsWord(i) && Is(i + 1, '(') && Skip(i + 1) < end && IsAny(Skip(i + 1), ".{") &&
           code()[Skip(i + 1)].starts_line) {
      BindSequence(i, Skip(i + 1));
      i = Skip(i + 1);
    }
    const size_t first = i;
    ExprId expected = BindDesignator(i, end, type);
    if (i == first && !is_cpp_ && code().IsWord(i) && Is(i + 1, ':')) {
      expected = MemberAt(type, i++);
    }
    if (i == first) expected = Is(i, '{') ? ElementOf(type) : kUnknown;
    if (i > first && IsAny(i, "=:")) ++i;
    BindExpression(i, end, expected);
    BindSequence(i, end);
  }
  return type;
}

}  // namespace tandem::binding::c
