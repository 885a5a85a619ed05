// Types, classes and qualified names.
#include "index/binding/languages/c.h"

namespace tandem::binding::c {

bool CBinder::StartsType(size_t i) const {
  const WordClass word = ClassOf(i);
  return word == WordClass::kBuiltin || word == WordClass::kClassKey ||
         word == WordClass::kQualifier || word == WordClass::kTypeOf ||
         (is_cpp_ && Word(i) == "typename");
}

CBinder::Specifiers CBinder::BindSpecifiers(size_t& i, size_t end) {
  Specifiers specifiers;
  // Of several words, all but one are macros for attributes. The likeliest type comes first.
  Exprs named;
  std::string builtin;
  while (i < end &&
         (IsAny(i, "ws") || (is_cpp_ && Is(i, Token::kScope)) || (Is(i, '[') && Is(i + 1, '[')))) {
    const std::string_view word = Word(i);
    const WordClass word_class = ClassOf(i);
    if (word == "auto" || word == "__auto_type") {
      specifiers.is_auto = true;
      ++i;
    } else if (word_class == WordClass::kBuiltin) {
      if (word != "int" || builtin.empty()) builtin += word;
      ++i;
    } else if (word_class == WordClass::kClassKey) {
      specifiers.type = BindTag(i, end);
    } else if (word_class == WordClass::kTypeOf && Is(i + 1, '(')) {
      specifiers.type = BindTypeOrValue(i + 2, Closer(i + 1));
      specifiers.is_auto = Word(i + 2) == "auto";
      for (i = Skip(i + 1); Is(i, Token::kScope) && code().IsWord(i + 1); i += 2) {
        specifiers.type = InstanceOf(MemberAt(TypeOf(specifiers.type), i + 1, kTypeName));
      }
    } else if (const bool is_name = words().IsIdentifier(i) || Is(i, Token::kScope);
               (IsOneOf(word, {"override", "final", "requires"}) && !named.empty()) ||
               (!is_name && word_class == WordClass::kStatement)) {
      break;
    } else if (is_name) {
      // `Widget::*` belongs to the declarator.
      const size_t first = i;
      ExprId name = BindQualifiedName(i, kTypeName);
      const bool is_macro_call = i < end && Is(i, '(') && !IsAny(i + 1, "*&^") &&
                                 (word_class != WordClass::kPlain || IsAny(Skip(i), "w*"));
      if (is_macro_call && Skip(i) <= end) name = BindArguments(name, std::exchange(i, Skip(i)));
      if (Is(i - 1, Token::kScope)) name = kUnknown;
      named.insert(word_class == WordClass::kPlain ? named.begin() : named.end(), InstanceOf(name));
      i = std::max(i, first + 1);
    } else {
      specifiers.is_static |= word == "static";
      specifiers.is_extern |= word == "extern";
      specifiers.is_typedef |= word == "typedef";
      const bool is_attribute = word_class == WordClass::kAttribute;
      if (is_attribute) NameAt(i, space::kMacro);
      if ((is_attribute || word == "explicit") && i + 1 < end && Is(i + 1, '(') &&
          !Is(i + 2, '*')) {
        ++i;
      }
      if (code()[i].opens()) BindSequence(i + 1, Closer(i));
      i = Skip(i);
    }
  }
  if (!builtin.empty()) specifiers.type = Plain(Keep(std::move(builtin)));
  if (specifiers.type == kUnknown && !specifiers.is_auto) specifiers.type = FirstKnown(named);
  return specifiers;
}

ExprId CBinder::BindTag(size_t& i, size_t end) {
  if (Is(i + 1, '{') || (i + 2 < end && Is(i + 2, '{'))) {
    if (const Head head(words(), i, /*has_type=*/false, {}); head.form() == Head::Form::kClass) {
      i = Skip(head.end());
      return BindClass(head, {scope_});
    }
  }
  if (ClassOf(++i) == WordClass::kClassKey) ++i;
  // `class KIT_API Widget;`
  while (i + 1 < end && code().IsWord(i + 1) &&
         (ClassOf(i) == WordClass::kAttribute || ClassOf(i) == WordClass::kLikelyAttribute)) {
    NameAt(i++, space::kMacro);
  }
  return i < end && IsAny(i, "wS") ? InstanceOf(BindQualifiedName(i, space::kTag)) : kUnknown;
}

ExprId CBinder::BindPointers(size_t& i, size_t end, ExprId type) {
  for (; i < end && IsAny(i, "*&^wS"); i = Skip(i)) {
    if (words().IsIdentifier(i) || ClassOf(i) == WordClass::kAttribute) NameAt(i, kOrdinary);
    if (code().IsWord(i) && Is(i + 1, '(') && Skip(i + 1) <= end && !Is(i + 2, '*')) {
      BindSequence(i + 2, Closer(i + 1));
      ++i;
    }
    // A pointer to a function is called as the function is.
    if (Is(i, '*') && out_.exprs[type].op != Op::kFunction) type = PointerTo(type);
  }
  return type;
}

ExprId CBinder::BindSuffixes(size_t& i, size_t end, ExprId type) {
  for (; i < end && IsAny(i, "(["); i = Skip(i)) {
    if (Is(i, '[')) {
      BindSequence(i + 1, Closer(i));
      if (!Is(i + 1, '[')) type = PointerTo(type);
      continue;
    }
    InFunction function(*this);
    function->parameters = BindParameters(i);
    function->result = std::exchange(type, function.expr());
  }
  return type;
}

ExprId CBinder::BindNested(size_t& i, size_t end, ExprId type, Declared& declared) {
  const Setting deeper(nesting_, nesting_ + 1);
  const size_t close = Closer(i);
  size_t name_end = i + 1;
  while (name_end < close && IsAny(name_end, "*&^wS")) name_end = words().SkipAngles(name_end + 1);
  const bool is_declarator = IsAny(i + 1, "*&^") || IsAny(close + 1, "([");
  if (!is_declarator) return BindSuffixes(i, end, type);
  size_t inside = i + 1;
  type = BindSuffixes(i = close + 1, end, type);
  if (!MayNest()) return kUnknown;
  const bool is_named = words().IsIdentifier(name_end - 1);
  type = BindPointers(inside, is_named ? name_end - 1 : name_end, type);
  if (is_named) declared = DeclaredAt(name_end - 1);
  type = !is_named && Is(name_end, '(') ? BindNested(name_end, close, type, declared)
                                        : BindSuffixes(name_end, close, type);
  BindSequence(name_end, close);
  return type;
}

ExprId CBinder::BindType(size_t& i, size_t end) {
  const Setting deeper(nesting_, nesting_ + 1);
  if (!MayNest()) return kUnknown;
  const ExprId specified = BindSpecifiers(i, end).type;
  return IsAny(i, "*&") ? BindPointers(i, end, specified) : specified;
}

ExprId CBinder::BindTypeOrValue(size_t first, size_t end) {
  const Setting deeper(nesting_, nesting_ + 1);
  if (first >= end || !MayNest()) return kUnknown;
  const size_t after_name = SkipQualifiedName(first);
  size_t i = first;
  if (after_name == end && !StartsType(first)) {
    const ExprId named = BindQualifiedName(i, kOrdinary);
    return FirstKnown({InstanceOf(named), is_cpp_ ? kUnknown : named});
  }
  const bool is_type =
      StartsType(first) ||
      (after_name > first &&
       (code().IsWord(after_name) || IsAny(end - 1, "*&.") || Word(end - 1) == "const" ||
        (Is(after_name, '[') && Is(after_name + 1, ']')) ||
        (Is(after_name, '(') && IsAny(after_name + 1, "*&") && Is(Skip(after_name), '('))));
  if (!is_type) return BindSequence(first, end);
  ExprId type = BindType(i, end);
  Declared unused;
  type = i < end && Is(i, '(') ? BindNested(i, end, type, unused) : BindSuffixes(i, end, type);
  BindSequence(i, end);
  return type;
}

ExprId CBinder::BindClass(const Head& head, const Site& site) {
  const size_t key = head.class_key();
  const size_t opener = head.end();
  const bool is_named = head.name_end() > head.name_first();
  const bool is_scoped = ClassOf(key + 1) == WordClass::kClassKey;
  size_t colon = head.name_end();
  while (colon < opener && !Is(colon, ':')) colon = Skip(colon);
  BindSequence(key + (is_scoped ? 2 : 1), head.name_first());
  BindSequence(head.name_end(), colon);
  if (!is_named && !head.is_enum() && Is(Skip(opener), ';')) {
    BindDeclarations(opener + 1, Closer(opener));
    return kUnknown;
  }

  // In C, a struct is no scope for the tags and constants that it declares.
  Site outside = site;
  while (!is_cpp_ && ScopeAt(outside.home).kind == Scope::Kind::kType) {
    outside.home = ScopeAt(outside.home).parent;
  }
  const auto around = Enter(scope_);
  const Setting path(path_, path_);
  const Declared declared = is_named ? EnterOwners(head.name_first(), head.name_end()) : Declared();
  const ScopeId body = is_named
                           ? AddBody(DeclareAt(outside, Kind::kType, declared,
                                               is_cpp_ ? space::kTag | space::kType : space::kTag),
                                     Scope::Kind::kType)
                           : NewScope(Scope::Kind::kType);
  Exprs bases;
  for (auto [first, end] : SplitAtCommas(colon + 1, opener, /*holds_types=*/true)) {
    bases.push_back(BindSpecifiers(first, end).type);
    BindSequence(first, end);
  }
  if (head.is_enum()) bases = {Plain("int")};
  scope_ = body;
  scope().bases = std::move(bases);
  scope().type_parameters = site.type_parameters;
  if (head.is_enum()) {
    BindEnumerators(opener, is_scoped ? kNoScope : outside.home);
  } else {
    if (is_cpp_) path_ = PathTo(declared.name);
    const Setting name(class_name_, declared.name);
    const Setting<size_t> fields(field_count_, 0);
    BindDeclarations(opener + 1, Closer(opener));
  }
  return Object(body);
}

void CBinder::BindEnumerators(size_t opener, ScopeId also_in) {
  const ExprId type = Object(scope_);
  for (auto [first, end] : SplitAtCommas(opener + 1, Closer(opener))) {
    // A macro that lists enumerators brings its own commas.
    while (first < end && code().IsWord(first) && Is(first + 1, '(')) {
      BindSequence(first, Skip(first + 1));
      first = Skip(first + 1);
    }
    if (first >= end) continue;
    for (const ScopeId home : {also_in, scope_}) {
      if (home == kNoScope || !code().IsWord(first)) continue;
      DeclareAt({home}, Kind::kVariable, DeclaredAt(first), space::kValue | kField).type = type;
    }
    BindSequence(code().IsWord(first) ? first + 1 : first, end);
  }
}

size_t CBinder::SkipTemplateArguments(size_t i, bool is_sure) const {
  const size_t after = words().SkipAngles(i);
  if (is_sure || after == i) return after;
  if (Is(i + 1, '<')) return i;
  // In an expression, `a < b && c > d` is likelier.
  for (size_t j = i; j < after; j = Skip(j)) {
    if (IsAny(j, "&|") && IsAny(j + 1, "&|") && !IsAny(j + 2, ">,.")) return i;
  }
  return IsAttached(i) || IsAny(after, "(S{") ? after : i;
}

size_t CBinder::SkipQualifiedName(size_t i) const {
  if (is_cpp_ && Is(i, Token::kScope)) ++i;
  while (words().IsIdentifier(i)) {
    i = SkipTemplateArguments(i + 1, /*is_sure=*/false);
    if (!is_cpp_ || !Is(i, Token::kScope) || !code().IsWord(i + 1)) break;
    i += Word(i + 1) == "template" ? 2 : 1;
  }
  return i;
}

ExprId CBinder::BindTemplateArguments(size_t& i, ExprId generic, bool is_sure) {
  const size_t opener = std::exchange(i, SkipTemplateArguments(i, is_sure));
  if (i == opener) return generic;
  Exprs types;
  for (const auto [first, end] : SplitAtCommas(opener + 1, i - 1, /*holds_types=*/true)) {
    types.push_back(BindTypeOrValue(first, end));
  }
  return Apply(generic, types);
}

ExprId CBinder::BindQualifiedName(size_t& i, Spaces spaces) {
  const bool is_sure = spaces != kOrdinary;
  const size_t first = i;
  ExprId named = kUnknown;
  if (Is(i, Token::kScope)) {
    named = Namespace("");
    ++i;
  }
  while (true) {
    if (is_cpp_ && Word(i) == "template") ++i;
    if (!code().IsWord(i) || (is_cpp_ && Word(i) == "operator")) return kUnknown;
    const size_t after = SkipTemplateArguments(i + 1, is_sure);
    // After a space, `::` starts the next name: `API ::Widget make()`.
    const bool goes_on = is_cpp_ && Is(after, Token::kScope) &&
                         (IsAttached(after) || ClassOf(i) == WordClass::kPlain);
    const Spaces own = goes_on ? space::kQualifier | kTypeName : spaces;
    named = i == first ? NameAt(i, own) : MemberAt(named, i, own);
    named = BindTemplateArguments(++i, named, is_sure);
    if (!goes_on) return named;
    ++i;
  }
}

std::vector<CBinder::Span> CBinder::SplitAtCommas(size_t first, size_t end,
                                                  bool holds_types) const {
  std::vector<Span> parts;
  for (size_t i = first; i < end; first = ++i) {
    while (i < end && !Is(i, ',')) {
      const size_t after = code().IsWord(i) ? SkipTemplateArguments(i + 1, holds_types) : Skip(i);
      i = after <= end ? after : Skip(i);
    }
    parts.push_back({first, std::min(i, end)});
  }
  return parts;
}

}  // namespace tandem::binding::c
