// What is defined by giving it a value: variables, object literals and assignments.
#include "index/syntax/languages/script.h"
#include "protocol/base/strings.h"

namespace tandem::syntax::script {
namespace {

bool IsFunction(Node value) {
  return value.Is("arrow_function") || value.Is("function_expression") ||
         value.Is("generator_function");
}

// The function that `value` is, perhaps inside wrappers: `memo(forwardRef(() => ...))`.
Node FunctionIn(Node value) {
  while (value.Is("call_expression")) {
    const Node callee = value["function"];
    const Node name = callee.Is("member_expression") ? callee["property"] : callee;
    if (!IsFunctionWrapper(name.text())) break;
    value = Unwrapped(value["arguments"].FirstChild());
  }
  return IsFunction(value) ? value : Node();
}

// Adds `definition` as a function or a class, if `value` is one.
bool AddCallable(Definition definition, Node value, const Scope& scope, OutlineBuilder& out) {
  if (const Node function = FunctionIn(value)) {
    AddFunction(definition, function, scope, out);
  } else if (value.Is("class")) {
    definition.kind = SymbolKind::kClass;
    AddType(definition, value, scope, out);
  } else {
    return false;
  }
  return true;
}

void AddPattern(Definition definition, Node pattern, const Scope& scope, OutlineBuilder& out) {
  for (std::vector<Node> parts = {pattern}; !parts.empty();) {
    const Node part = parts.back();
    parts.pop_back();
    if (part.Is("identifier") || part.Is("shorthand_property_identifier_pattern")) {
      definition.name = part.range();
      out.Add(definition, scope);
    } else if (const Node target = part.Is("pair_pattern") ? part["value"] : part["left"]) {
      parts.push_back(target);
    } else {
      std::ranges::copy(part.Children(), std::back_inserter(parts));
    }
  }
}

// `A` in `A.prototype`.
Node PrototypeOwner(Node node) {
  return node.Is("member_expression") && node["property"].text() == "prototype" ? node["object"]
                                                                                : Node();
}

}  // namespace

void AddValue(Definition definition, Node value, const Scope& scope, OutlineBuilder& out) {
  if (AddCallable(definition, Unwrapped(value), scope, out)) return;
  definition.signature = out.WithShortValue(definition.signature, value.range());
  out.Visit(value, out.Add(definition, scope));
}

void AddVariables(Node node, const Scope& outer, OutlineBuilder& out) {
  const SymbolKind kind = node.HasToken("const") ? SymbolKind::kConstant : SymbolKind::kVariable;
  const std::vector<Node> declarators = node.Children();
  Scope scope = outer;
  scope.wrapper = declarators.size() == 1 ? outer.ExtentOf(node) : ByteRange();
  for (const Node declarator : declarators) {
    const Node name = declarator["name"];
    const Node value = declarator["value"];
    if (AddRequired(name, Unwrapped(value), outer.ExtentOf(node), out)) continue;
    Definition variable = Named(kind, name, declarator, scope, out);
    variable.type = Annotation(declarator["type"]);
    if (!name.Is("identifier")) {
      variable.signature = out.WithShortValue(variable.signature, value.range());
      if (!scope.is_local()) AddPattern(variable, name, scope, out);
      out.Visit(value, scope.Local());
    } else if (!scope.is_local()) {
      AddValue(variable, value, scope, out);
    } else if (!AddCallable(variable, Unwrapped(value), scope, out)) {
      VisitResult(value, scope, out);
    }
  }
}

void VisitObject(Node object, ByteRange owner, Scope scope, OutlineBuilder& out) {
  scope.wrapper = {};
  for (const Node member : object.Children()) {
    const bool is_method = member.Is("method_definition");
    const Node value = is_method ? Node() : Unwrapped(member["value"]);
    if (scope.exported && (value.Is("identifier") || member.Is("shorthand_property_identifier"))) {
      out.ExportByName((value ? value : member).text());
    }
    if (!scope.is_local() && (is_method || value)) {
      Definition method = Named(SymbolKind::kMethod, is_method ? member["name"] : member["key"],
                                member, scope, out);
      method.owner = owner;
      method.exported &= owner.empty();
      if (is_method) AddFunction(method, member, scope, out);
      if (is_method || AddCallable(method, value, scope, out)) continue;
      if (value.Is("object")) {
        method.kind = SymbolKind::kProperty;
        method.signature = out.WithShortValue(method.signature, value.range());
        out.Visit(value, out.AddIf(OutlineBuilder::Condition::kHasMembers, method, scope));
        continue;
      }
    }
    if (is_method) {
      VisitResult(member["body"], scope, out);
    } else {
      out.Visit(
          value ? value : member,
          {.parent = scope.parent, .place = scope.is_local() ? scope.place : Scope::Place::kType});
    }
  }
}

void VisitExported(Node value, Scope scope, OutlineBuilder& out) {
  scope.exported = true;
  if (value.Is("identifier")) out.ExportByName(value.text());
  const Node named = value.Is("class") ? value : FunctionIn(value);
  if (named["name"] || value.Is("object")) return out.Visit(named ? named : value, scope);
  out.Visit(value, {.parent = scope.parent, .place = scope.place});
}

void VisitAssignment(Node node, const Scope& scope, OutlineBuilder& out) {
  const Node target = node["left"];
  const Node value = Unwrapped(node["right"]);
  if (!target.Is("member_expression")) return out.Visit(value, scope.Local());
  const Node object = target["object"];
  if (target.text() == "module.exports") {
    const bool is_forwarded = AddRequired({}, value, scope.ExtentOf(node), out);
    if (!is_forwarded) VisitExported(value, scope.WrappedIn(node.range()), out);
    return;
  }
  if (const Node owner = PrototypeOwner(target); owner && value.Is("object")) {
    return VisitObject(value, owner.range(), {.parent = scope.parent}, out);
  }
  Definition definition = Named(SymbolKind::kVariable, target["property"], node, scope, out);
  if (IsOneOf(object.text(), {"exports", "module.exports"})) {
    definition.exported = true;
    if (value.Is("identifier")) out.ExportByName(value.text());
    // Compilers announce each export with `exports.a = exports.b = void 0`.
    if (value.text() == target["property"].text() || value.text().ends_with("void 0")) return;
    return AddValue(definition, node["right"], {.parent = scope.parent}, out);
  }
  const Node owner = PrototypeOwner(object);
  definition.owner = object.Is("this") ? ByteRange() : (owner ? owner : object).range();
  const bool is_on_class =
      object.Is("identifier") && std::ranges::any_of(object.text().substr(0, 1), IsUpper);
  const bool is_defining =
      owner || is_on_class || IsOneOf(object.text(), {"this", "window", "globalThis"}) ||
      (scope.in_module() && (object.Is("identifier") || object.Is("member_expression")));
  const Scope type = {.parent = scope.parent, .place = Scope::Place::kType};
  if (!is_defining || !AddCallable(definition, value, type, out)) out.Visit(value, scope.Local());
}

void VisitCall(Node call, const Scope& scope, OutlineBuilder& out) {
  if (AddRequired({}, call, scope.ExtentOf(call), out)) return;
  const std::string_view callee = call["function"].text();
  if (callee == "Object.assign") {
    const std::vector<Node> arguments = call["arguments"].Children();
    if (arguments.size() == 2 && PrototypeOwner(arguments[0]) && arguments[1].Is("object")) {
      return VisitObject(arguments[1], PrototypeOwner(arguments[0]).range(),
                         {.parent = scope.parent}, out);
    }
  }
  // The `get` and `set` of a property descriptor are nobody's methods.
  const bool takes_descriptors =
      IsOneOf(callee, {"Object.defineProperty", "Object.defineProperties"});
  out.VisitChildren(call, takes_descriptors ? scope.Local() : scope);
}

}  // namespace tandem::syntax::script
