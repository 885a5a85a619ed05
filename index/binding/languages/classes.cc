#include "index/binding/languages/classes.h"

#include <algorithm>

#include "protocol/base/strings.h"

namespace tandem::binding {

ClassBinder::Word::Word(Node node) : text(node.text()), offset(node ? node.begin() : kNowhere) {
  if (text.size() < 2 || (!text.starts_with('`') && !text.starts_with('@'))) return;
  text = text.substr(1, text.size() - (text.starts_with('`') ? 2 : 1));
  ++offset;
}

Declaration& ClassBinder::DeclareWord(Kind kind, Word name, Spaces spaces) {
  return Declare(kind, name.text, name.offset, spaces);
}

void ClassBinder::Local(Word name, ExprId value, uint32_t from, Spaces spaces) {
  if (name.text.empty()) return;
  Declaration& variable = DeclareWord(Kind::kVariable, name, spaces);
  variable.value = value;
  variable.from = from;
  Forget(name.text);
}

Declaration& ClassBinder::DeclareImplied(Word name, Parameters parameters, ExprId result,
                                         Spaces spaces) {
  Declaration& method = DeclareWord(Kind::kFunction, name, spaces);
  InFunction function(*this);
  function->parameters = std::move(parameters);
  function->result = result;
  method.value = function.expr();
  return method;
}

void ClassBinder::DeclareConstructor(uint32_t offset, ExprId function) {
  Declare(Kind::kFunction, kConstructor, offset, space::kCallable).value = function;
}

ScopeId ClassBinder::AddTypeBody(Declaration& type, std::vector<std::string_view> type_parameters,
                                 Exprs bases) {
  type.is_static = true;
  const ScopeId body = AddBody(type, Scope::Kind::kType);
  ScopeAt(body).type_parameters = std::move(type_parameters);
  ScopeAt(body).bases = std::move(bases);
  return body;
}

void ClassBinder::AcceptLambdas(const Exprs& abstract_methods) {
  if (abstract_methods.size() == 1) scope().bases.push_back(abstract_methods.front());
}

ExprId ClassBinder::Mention(Word name, Spaces spaces) {
  return name.text.empty() ? kUnknown : Use(Name(name.text, name.offset, spaces), name.offset);
}

ExprId ClassBinder::Select(ExprId operand, Word name, Spaces spaces) {
  if (name.text.empty()) return kUnknown;
  return Use(Add({.op = Op::kMember,
                  .spaces = spaces,
                  .operand = operand,
                  .index = scope_,
                  .offset = name.offset,
                  .name = name.text}),
             name.offset);
}

ExprId ClassBinder::Keyword(ExprId type, Word name, Spaces spaces) {
  return InRole(Role::kKeyword, Use(Member(type, name.text, spaces), name.offset));
}

ExprId ClassBinder::Construct(ExprId instance, uint32_t offset,
                              const std::vector<Argument>& arguments) {
  const ExprId constructor = Member(instance, kConstructor, space::kCallable);
  return BindCall(Use(constructor, offset), arguments);
}

ExprId ClassBinder::Delegate(bool to_own, uint32_t offset, const std::vector<Argument>& arguments) {
  const ScopeId type = Enclosing(Scope::Kind::kType);
  return Construct(to_own ? Self(type) : Super(type), offset, arguments);
}

ExprId ClassBinder::Primitive(std::string_view type) {
  const auto [entry, is_new] = primitives_.try_emplace(type);
  if (is_new) entry->second = Builtin(type);
  return entry->second;
}

ExprId ClassBinder::ItemOf(ExprId collection) {
  const ExprId walked = language_ == Language::kCSharp
                            ? Member(CallMember(collection, "GetEnumerator"), "Current")
                            : CallMember(CallMember(collection, "iterator"), "next");
  return FirstKnown({Member(collection, "__item"), walked});
}

ExprId ClassBinder::Operation(std::string_view sign, ExprId left, ExprId right, ExprId string,
                              ExprId boolean) {
  if (IsOneOf(sign, {"==", "!=", "===", "!==", "<", ">", "<=", ">=", "&&", "||"})) return boolean;
  if (IsOneOf(sign, {"<<", ">>", ">>>"})) return left;
  // In Kotlin a string may also be added to a list.
  if (sign == "+" && (left == string || (right == string && language_ != Language::kKotlin))) {
    return string;
  }
  return Either({left, right});
}

void ClassBinder::AddParameter(Word name, Function::Parameter parameter, Spaces spaces,
                               uint32_t from) {
  parameter.name = name.text;
  (*function_)->parameters.push_back(parameter);
  Local(name, parameter.variadic ? ArrayOf(parameter.type) : parameter.type, from, spaces);
}

void ClassBinder::AddInferredParameter(Word name, ExprId expected, Spaces spaces) {
  Parameters& parameters = (*function_)->parameters;
  Local(name, ParameterOf(expected, parameters.size()), 0, spaces);
  parameters.push_back({.name = name.text});
}

void ClassBinder::BindLambdaBody(Node body, ExprId expected) {
  function_->expected = Result(expected);
  body.Is("block") ? Bind(body) : Return(body);
}

bool ClassBinder::IsMisreadCast(Node node) {
  const std::string_view value = node["value"].text();
  const Node type = node["type"];
  return !value.empty() && std::string_view("+-&*").find(value.front()) != value.npos &&
         (type.Is("identifier") || type.Is("type_identifier") || type.Is("qualified_name") ||
          type.Is("scoped_type_identifier"));
}

ExprId ClassBinder::BindError(Node node) {
  Exprs& lenders = ScopeAt(kFileScope).wildcards;
  if (std::ranges::count(lenders, kUnknown) == 0) lenders.push_back(kUnknown);
  for (const Node child : node.Children()) {
    const bool follows_dot = tokens_.Is(tokens_.IndexAt(child.begin()) - 1, '.');
    if (child.FirstChild() && !follows_dot) Bind(child);
  }
  return kUnknown;
}

std::string_view ClassBinder::Dotted(std::span<const Word> path) {
  std::string dotted;
  for (const Word& part : path) (dotted += dotted.empty() ? "" : ".") += part.text;
  return Keep(std::move(dotted));
}

void ClassBinder::EnterPackage(const std::vector<Word>& path) {
  for (const Word& part : path) out_.uses[part.offset] = kUnknown;
  ScopeAt(kFileScope).shared = Namespace(Dotted(path));
}

void ClassBinder::Import(const std::vector<Word>& path, size_t least_names, Word alias) {
  // Looking up each part of a package would read every file that defines `util` or `io`.
  size_t packages = 0;
  for (; packages + least_names < path.size() && !IsUpper(path[packages].text.front());
       ++packages) {
    out_.uses[path[packages].offset] = kUnknown;
  }
  ExprId imported = Namespace(Dotted(std::span(path).first(packages)));
  for (size_t i = packages; i < path.size(); ++i) {
    const bool is_last = i + 1 == path.size() && !alias.text.empty();
    const ExprId named =
        Use(Member(imported, path[i].text, is_last ? space::kAny : space::kType), path[i].offset);
    // To Java, the top level of a Kotlin file is a class named after it.
    const bool is_facade = language_ == Language::kJava && path[i].text.ends_with("Kt");
    if (!is_facade) imported = named;
  }
  if (alias.text.empty()) return ScopeAt(kFileScope).wildcards.push_back(imported);
  DeclareWord(Kind::kImport, alias, space::kAny).value = imported;
}

}  // namespace tandem::binding
