// Declarations, in a file, a namespace, a class or a block.
#include <fmt/format.h>

#include "index/binding/languages/c.h"

namespace tandem::binding::c {

bool CBinder::IsLocal(ScopeId home) const {
  const Scope::Kind kind = out_.scopes[home].kind;
  return kind == Scope::Kind::kBlock || kind == Scope::Kind::kFunction;
}

std::string_view CBinder::PathTo(std::string_view inner) {
  constexpr size_t kLongestPath = 500;
  if (path_.size() > kLongestPath) return path_;
  return Keep(fmt::format("{}{}{}", path_, path_.empty() ? "" : ".", inner));
}

void CBinder::BindDeclarations(size_t i, size_t end) {
  const Setting deeper(nesting_, nesting_ + 1);
  while (i < end && MayNest()) i = std::max(BindDeclaration(i, end), Skip(i));
}

size_t CBinder::BindDeclaration(size_t i, size_t end) {
  if (Is(i, '{')) BindBlock(i);
  if (Is(i, '(')) BindSequence(i + 1, Closer(i));
  if (!IsAny(i, "wS~[")) return Skip(i);
  const std::string_view word = Word(i);
  if (const size_t after = words().SkipMacroStatement(i);
      after > i && word != class_name_ && !IsLocal(scope_)) {
    BindSequence(i, after);
    return after;
  }
  if (word == "extern" && Is(i + 1, Token::kString) && Is(i + 2, '{')) {
    BindDeclarations(i + 3, Closer(i + 2));
    return Skip(i + 2);
  }
  Site site{.home = scope_};
  if (!is_cpp_) return BindDeclarators(i, end, site);

  if (IsOneOf(word, {"public", "protected", "private", "export"}) || Is(i + 1, ':')) return i + 1;
  if (word == "namespace" || (word == "inline" && Word(i + 1) == "namespace")) {
    return BindNamespace(i, end);
  }
  const auto around = Enter(word == "template" ? NewScope(Scope::Kind::kBlock) : scope_);
  while (Word(i) == "template") i = BindTemplateParameters(i + 1, site);
  if (Word(i) == "requires") {
    const size_t after = words().SkipRequiresClause(i);
    BindSequence(i + 1, std::min(after, end));
    i = after;
  }
  if (Word(i) == "using" || Word(i) == "concept") return BindUsing(i + 1, end, site);
  site.is_friend = Word(i) == "friend" || (Word(i + 1) == "friend" && code().IsWord(i));
  if (site.is_friend) i += Word(i) == "friend" ? 1 : 2;
  // The class's body is further down, or in another file, under its qualified name.
  if (ClassOf(i) == WordClass::kClassKey && code().IsWord(i + 1) && Is(i + 2, ';') &&
      !site.is_friend && ScopeAt(site.home).kind == Scope::Kind::kType) {
    DeclareAt(site, Kind::kImport, DeclaredAt(i + 1), space::kTag | space::kType).value =
        MemberAt(Namespace(path_), i + 1, space::kTag);
    return i + 3;
  }
  return BindDeclarators(i, end, site);
}

size_t CBinder::BindNamespace(size_t i, size_t end) {
  bool is_inline = Word(i) == "inline";
  i += is_inline ? 2 : 1;
  if (Is(i + 1, '=')) {
    const Declared alias = DeclaredAt(i);
    i += 2;
    const ExprId value = BindQualifiedName(i, space::kQualifier);
    Declare(Kind::kImport, alias.name, alias.offset, space::kQualifier).value = value;
    return i;
  }
  const auto around = Enter(scope_);
  const Setting path(path_, path_);
  for (bool is_name = true; i < end && !IsAny(i, "{;"); i = Skip(i)) {
    is_name |= Is(i, Token::kScope);
    is_inline |= Word(i) == "inline";
    if (!is_name || !words().IsIdentifier(i) || Is(i + 1, '(')) continue;
    is_name = false;
    if (Is(i + 1, Token::kScope)) NameAt(i, space::kQualifier);
    path_ = PathTo(Word(i));
    const ExprId shared = Namespace(path_);
    if (std::exchange(is_inline, false)) scope().wildcards.push_back(shared);
    const auto [entry, is_new] = namespaces_.try_emplace(path_);
    if (is_new) entry->second = NewScope(Scope::Kind::kNamespace);
    scope_ = entry->second;
    scope().name = Word(i);
    scope().shared = shared;
  }
  if (!Is(i, '{')) return i;
  BindDeclarations(i + 1, Closer(i));
  return Skip(i);
}

size_t CBinder::BindUsing(size_t i, size_t end, const Site& site) {
  if (Word(i) == "namespace" || Word(i) == "enum") {
    const ExprId lender = BindQualifiedName(++i, space::kQualifier | space::kType);
    scope().wildcards.push_back(lender);
    return i;
  }
  size_t after = i;
  while (after < end && !IsAny(after, "=;")) after = Skip(after);
  if (!Is(after, '=')) {
    if (Word(i) == "typename") ++i;
    const ExprId value = BindQualifiedName(i, space::kAny);
    // `using Base::Base` inherits constructors.
    const bool is_constructor = Word(i - 1) == Word(i - 3);
    if (code().IsWord(i - 1) && !is_constructor) {
      DeclareAt(site, Kind::kImport, DeclaredAt(i - 1), space::kAny).value = value;
    }
    return i;
  }
  BindSequence(i + 1, after);
  size_t last = after;
  while (last < end && !Is(last, ';')) last = Skip(last);
  const ExprId type = BindTypeOrValue(after + 1, last);
  Declaration& alias = DeclareAt(site, Kind::kAlias, DeclaredAt(i), space::kType);
  alias.type = type;
  if (!site.type_parameters.empty()) {
    ScopeAt(AddBody(alias, Scope::Kind::kBlock)).type_parameters = site.type_parameters;
  }
  return last;
}

size_t CBinder::BindTemplateParameters(size_t opener, Site& site) {
  const size_t after = words().SkipAngles(opener);
  if (after == opener) return after;
  site.type_parameters.clear();
  for (const auto [first, end] : SplitAtCommas(opener + 1, after - 1, /*holds_types=*/true)) {
    size_t i = Word(first) == "template" ? words().SkipAngles(first + 1) : first;
    const bool has_keyword = Word(i) == "typename" || Word(i) == "class";
    for (++i; Is(i, '.');) ++i;
    const bool is_named = i < end && code().IsWord(i);
    const size_t rest = is_named ? i + 1 : i;
    if (!has_keyword || (rest < end && !Is(rest, '='))) {
      site.type_parameters.push_back(BindParameter(first, end).name);
      continue;
    }
    site.type_parameters.push_back(is_named ? Word(i) : "");
    if (is_named) Declare(Kind::kTypeParameter, Word(i), code()[i].begin, space::kType);
    if (rest < end) BindTypeOrValue(rest + 1, end);
  }
  return after;
}

size_t CBinder::BindDeclarators(size_t i, size_t end, const Site& site) {
  const size_t first = i;
  const Head head(words(), i, /*has_type=*/false, class_name_);
  if (head.form() == Head::Form::kNameless || head.name_first() >= end) {
    size_t bracket = i;
    while (IsOneOf(Word(bracket), {"const", "static", "auto"}) || Is(bracket, '&')) ++bracket;
    if (is_cpp_ && bracket > i && Is(bracket, '[')) return BindStructuredBinding(bracket, end);
    // A macro's use, a forward declaration or an assertion.
    BindExpression(i, ClassOf(head.end()) == WordClass::kOpening && head.end() > i
                          ? std::min(head.end(), end)
                          : end);
    return i;
  }
  Specifiers specifiers;
  if (head.form() == Head::Form::kClass) {
    specifiers = BindSpecifiers(i, head.class_key());
    specifiers.type = BindClass(head, site);
    i = Skip(head.end());
    if (words().BreaksOff(i) || (StartsType(i) && ClassOf(i) != WordClass::kQualifier)) return i;
  } else {
    specifiers = BindSpecifiers(i, head.name_first());
    if (head.name_first() == first && Is(head.end(), '{') && syntax::c::IsMacroLike(Word(first)) &&
        Word(first) != class_name_ && Is(first + 1, '(')) {
      return BindMacroFunction(first);
    }
    i = BindDeclarator(head, i, end, specifiers, site);
    if (!Is(i, ',')) return i;
  }
  do {
    if (Is(i, ',')) ++i;
    const Head next(words(), i, /*has_type=*/true, {});
    if (i >= end || next.form() == Head::Form::kNameless || next.form() == Head::Form::kClass ||
        (next.names_attribute() && !specifiers.is_typedef && !Is(i - 1, ','))) {
      return i;
    }
    i = BindDeclarator(next, i, end, specifiers, site);
  } while (Is(i, ','));
  return i;
}

CBinder::Declared CBinder::EnterOwners(size_t first, size_t end) {
  Declared declared;
  ExprId owner = kUnknown;
  size_t i = first;
  if (Is(i, Token::kScope)) {
    owner = Namespace("");
    ++i;
  }
  while (code().IsWord(i) && Word(i) != "operator") {
    const size_t after = words().SkipAngles(i + 1);
    if (after >= end || !Is(after, Token::kScope)) break;
    constexpr Spaces kOwner = space::kQualifier | kTypeName;
    owner = i == first ? NameAt(i, kOwner) : MemberAt(owner, i, kOwner);
    const std::string_view name = Word(i++);
    BindTemplateArguments(i, kUnknown, /*is_sure=*/true);
    const ExprId instance = InstanceOf(owner);
    scope_ = NewScope(Scope::Kind::kType);
    scope().name = name;
    scope().extends = instance;
    // It may as well be a namespace.
    scope().wildcards.push_back(owner);
    path_ = PathTo(name);
    declared.is_qualified = true;
    i = after + 1;
  }
  declared.offset = code()[i].begin;
  declared.name = Word(i);
  if (Is(i, '~')) {
    declared.name = ByteRange{code()[i].begin, code()[i + 1].end}.In(code().text);
    if (code().IsWord(i + 1)) NameAt(i + 1, kTypeName);
  } else if (is_cpp_ && Word(i) == "operator") {
    std::string spelling;
    for (size_t part = i; part < end; ++part) spelling += code().Spelling(part);
    const bool converts = IsAny(i + 1, "wS") && !IsOneOf(Word(i + 1), {"new", "delete"});
    declared.name = converts ? kConversion : Keep(spelling);
    if (converts) BindTypeOrValue(i + 1, end);
  } else if (++i < end) {
    BindTemplateArguments(i, kUnknown, /*is_sure=*/true);
  }
  return declared;
}

Declaration& CBinder::DeclareAt(const Site& site, Kind kind, const Declared& declared,
                                Spaces spaces) {
  const auto there = Enter(declared.is_qualified ? scope_ : site.home);
  Declaration& declaration = Declare(kind, declared.name, declared.offset, spaces);
  if (IsLocal(scope_)) {
    declaration.from = declared.offset;
    declaration.sure_until = kNowhere;
  }
  return declaration;
}

size_t CBinder::BindDeclarator(const Head& head, size_t i, size_t end, const Specifiers& specifiers,
                               const Site& site) {
  ExprId type = BindPointers(i, head.name_first(), specifiers.type);
  const bool is_object = type == specifiers.type && !Is(head.name_first() - 1, '&');
  const bool is_local = IsLocal(site.home);
  const auto around = Enter(scope_);
  const Setting path(path_, path_);
  Declared declared;
  i = head.name_first();
  if (Is(i, '(')) {
    type = BindNested(i, end, type, declared);
  } else if (head.form() == Head::Form::kFunction && !specifiers.is_typedef &&
             (!is_local || !is_cpp_ || specifiers.is_extern || Is(head.end(), '{'))) {
    return BindFunction(head, end, specifiers.is_auto ? kUnknown : type, specifiers, site);
  } else {
    declared = EnterOwners(i, head.name_end());
    i = head.name_end();
    if (Is(i, '[') || specifiers.is_typedef) type = BindSuffixes(i, end, type);
  }
  while (i < end && code().IsWord(i) && !words().BreaksOff(i) &&
         ClassOf(i) != WordClass::kStatement) {
    NameAt(i++, kOrdinary);
    if (Is(i, '(')) BindSequence(i + 1, Closer(i));
    if (Is(i, '(')) i = Skip(i);
  }
  if (is_local && specifiers.is_extern) {
    if (!declared.name.empty())
      Use(Name(declared.name, declared.offset, kOrdinary), declared.offset);
    return i;
  }
  const bool is_field = ScopeAt(site.home).kind == Scope::Kind::kType;
  Declaration& declaration =
      specifiers.is_typedef ? DeclareAt(site, Kind::kAlias, declared, space::kType)
                            : DeclareAt(site, Kind::kVariable, declared, space::kValue | kField);
  declaration.is_static = specifiers.is_static && is_field;
  if (is_cpp_ && is_field && !specifiers.is_static && !specifiers.is_typedef) {
    DeclareAt(site, Kind::kVariable, {NameOfPosition(field_count_++)}, kField).type = type;
  }
  const bool is_range = is_local && Is(i, ':');
  const bool constructs =
      is_cpp_ && is_object && !is_field && !specifiers.is_typedef && !specifiers.is_extern;
  const ExprId value = BindInitializer(i, end, specifiers.is_auto ? kUnknown : type, constructs);
  declaration.type = specifiers.is_auto ? value : type;
  if (is_range) declaration.from = code()[i - 1].end;
  return i;
}

ExprId CBinder::BindInitializer(size_t& i, size_t end, ExprId type, bool constructs) {
  if (i >= end) return kUnknown;
  if (Is(i, ':')) return ElementOf(BindExpression(++i, end));
  const bool has_equals = Is(i, '=');
  if (has_equals) ++i;
  if (Is(i, '{') && IsSkipped(i)) {
    i = Skip(i);
    return kUnknown;
  }
  if (has_equals) return BindExpression(i, end, type);
  const ExprId callee = constructs ? TypeOf(type) : kUnknown;
  if (!IsAny(i, "({")) return Call(callee);
  const size_t opener = std::exchange(i, Skip(i));
  if (type == kUnknown) return BindSequence(opener + 1, Closer(opener));
  return constructs || Is(opener, '(') ? BindArguments(callee, opener) : BindBraces(opener, type);
}

size_t CBinder::BindStructuredBinding(size_t opener, size_t end) {
  size_t i = Skip(opener);
  const ExprId value = BindInitializer(i, end, kUnknown, /*constructs=*/false);
  size_t position = 0;
  for (const Span name : SplitAtCommas(opener + 1, Closer(opener))) {
    const ExprId field = Member(value, NameOfPosition(position++), kField);
    DeclareAt({scope_}, Kind::kVariable, DeclaredAt(name.first), space::kValue).type = field;
  }
  return i;
}

}  // namespace tandem::binding::c
