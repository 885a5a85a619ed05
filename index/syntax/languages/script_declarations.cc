// Functions, classes and their members.
#include "index/syntax/languages/script.h"

namespace tandem::syntax::script {
namespace {

ByteRange WithoutDecorators(ByteRange extent, const Tokens& tokens) {
  if (tokens.text[extent.begin] != '@') return extent;
  size_t i = tokens.IndexAt(extent.begin);
  while (tokens.Is(i, '@')) {
    for (i = tokens.Skip(i + 1); tokens.Is(i, '.');) i += 2;
    if (tokens.Is(i, '(')) i = tokens.Skip(i);
  }
  return {std::clamp(tokens[i].begin, extent.begin, extent.end), extent.end};
}

}  // namespace

ByteRange Annotation(Node annotation) {
  return annotation ? ByteRange{annotation.FirstChild().begin(), annotation.end()} : ByteRange();
}

Definition Named(SymbolKind kind, Node name, Node node, const Scope& scope,
                 const OutlineBuilder& out) {
  const std::string_view access =
      scope.in_type() ? node.ChildOfType("accessibility_modifier").text() : "";
  Definition definition = {.kind = kind,
                           .exported = scope.exported,
                           .name = name.Is("string") ? Unquoted(name.range()) : name.range(),
                           .extent = scope.ExtentOf(node)};
  if (access == "protected") definition.visibility = Visibility::kProtected;
  if (access == "private" || name.Is("private_property_identifier")) {
    definition.visibility = Visibility::kPrivate;
  }
  if (!definition.extent.empty()) {
    definition.signature = WithoutDecorators(definition.extent, out.tokens());
  }
  return definition;
}

void VisitMembers(Node body, Scope scope, OutlineBuilder& out) {
  // In TypeScript's grammar a method's decorators are its siblings.
  ByteRange decorator;
  for (const Node member : body.Children()) {
    if (member.Is("decorator")) {
      if (decorator.empty()) decorator = member.range();
      continue;
    }
    scope.wrapper = decorator.empty() ? ByteRange() : ByteRange{decorator.begin, member.end()};
    decorator = {};
    out.Visit(member, scope);
  }
}

void VisitResult(Node value, Scope scope, OutlineBuilder& out) {
  scope = scope.Local();
  if (Unwrapped(value).Is("object")) scope.place = Scope::Place::kType;
  out.Visit(value, scope);
}

void AddFunction(Definition definition, Node function, const Scope& scope, OutlineBuilder& out) {
  const Node body = function["body"];
  const Node parameters = function["parameters"];
  const bool is_member = scope.in_type() || !definition.owner.empty();
  definition.kind = is_member ? SymbolKind::kMethod : SymbolKind::kFunction;
  definition.signature = OutlineBuilder::UpTo(definition.signature, body);
  definition.parameters = (parameters ? parameters : function["parameter"]).range();
  definition.type = Annotation(function["return_type"]);
  VisitResult(body, out.Add(definition, scope), out);
  if (definition.name.In(out.tokens().text) != "constructor" || !body || !scope.in_type()) return;
  const Scope type = {.parent = scope.parent, .place = Scope::Place::kType};
  for (const Node parameter : parameters.Children()) {
    if (!parameter.ChildOfType("accessibility_modifier") && !parameter.HasToken("readonly"))
      continue;
    Definition property = Named(SymbolKind::kProperty, parameter["pattern"], parameter, type, out);
    property.type = Annotation(parameter["type"]);
    out.Add(property, type);
  }
}

void AddType(Definition definition, Node type, const Scope& scope, OutlineBuilder& out) {
  const Node body = type["body"];
  definition.signature = OutlineBuilder::UpTo(definition.signature, body);
  const Scope inside = out.Add(definition, scope);
  if (definition.kind != SymbolKind::kEnum) return VisitMembers(body, inside, out);
  for (const Node member : body.Children()) {
    const Node name = member.Is("enum_assignment") ? member["name"] : member;
    out.Add(Named(SymbolKind::kEnumMember, name, member, inside, out), inside);
  }
}

}  // namespace tandem::syntax::script
