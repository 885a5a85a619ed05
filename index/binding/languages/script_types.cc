#include <algorithm>

#include "index/binding/languages/script.h"
#include "protocol/base/strings.h"

namespace tandem::binding {

std::vector<std::string_view> ScriptBinder::BindTypeParameters(Node list, Exprs* defaults) {
  std::vector<std::string_view> names;
  for (const Node parameter : list.Children()) {
    Declaration& declared = Declare(Kind::kTypeParameter, parameter["name"], space::kType);
    declared.type = Type(parameter["constraint"]);
    const ExprId fallback = Type(parameter["value"]);
    if (defaults != nullptr) defaults->push_back(fallback);
    names.push_back(declared.name);
  }
  return names;
}

ExprId ScriptBinder::TypeName(Node node, Spaces spaces) {
  std::vector<Node> members;
  while (node["module"] || node["object"]) {
    members.push_back(node["module"] ? node["name"] : node["property"]);
    node = node["module"] ? node["module"] : node["object"];
  }
  ExprId named = node.Is("call_expression")
                     ? Required(node)
                     : Name(node, members.empty() ? spaces : Spaces{space::kQualifier});
  for (size_t i = members.size(); i-- > 0;) {
    named = Member(named, members[i], i == 0 ? spaces : Spaces{space::kQualifier});
  }
  return named;
}

ExprId ScriptBinder::BindObjectType(Node node) {
  const Node first = node.FirstChild();
  if (const Node clause = first.ChildOfType("mapped_type_clause")) {
    const auto block = Enter(Scope::Kind::kBlock);
    Declare(Kind::kTypeParameter, clause["name"], space::kType);
    const Node keys = clause["type"];
    // `{ [K in keyof T]: ... }` has the members of `T`.
    const ExprId source = Type(keys.Is("index_type_query") ? keys.FirstChild() : keys);
    Type(clause["alias"]);
    const ExprId item = Type(first["type"]);
    return keys.Is("index_type_query") ? source : Builtin("Record", {source, item});
  }
  const auto inside = Enter(Scope::Kind::kType);
  scope().structural = true;
  for (const Node member : node.Children()) BindMember(member, kUnknown);
  return Object(scope_);
}

ExprId ScriptBinder::LowerType(Node node) {
  switch (node.type()) {
    case Id("type_identifier"):
    case Id("nested_type_identifier"):
    case Id("member_expression"): {
      // A member of an enum is a type whose one instance is itself.
      const ExprId named = TypeName(node, space::kType);
      return node.text() == "const" ? kUnknown : InstanceOf(named);
    }
    case Id("generic_type"): {
      const ExprId generic = TypeName(node["name"], space::kType);
      const Exprs types = Types(node["type_arguments"].Children());
      if (types.size() == 1 && IsOneOf(node["name"].text(), {"ReturnType", "InstanceType"})) {
        return Call(types.front());
      }
      return InstanceOf(Apply(generic, types));
    }
    case Id("predefined_type"):
      if (IsOneOf(node.text(), {"any", "unknown", "object"})) return kUnknown;
      return IsOneOf(node.text(), {"void", "never"}) ? Nothing() : Plain();
    case Id("literal_type"):
      return IsOneOf(node.text(), {"null", "undefined"}) ? Nothing() : Plain(node.text());
    case Id("union_type"):
    case Id("intersection_type"): {
      // A long union is a deep tree.
      Exprs choices;
      Node rest = node;
      for (std::vector<Node> parts; rest.type() == node.type();) {
        parts = rest.Children();
        if (parts.size() > 1) choices.push_back(Type(parts.back()));
        rest = parts.empty() ? Node() : parts.front();
      }
      choices.push_back(Type(rest));
      std::ranges::reverse(choices);
      return Either(choices);
    }
    case Id("array_type"):
      return Builtin("Array", {Type(node.FirstChild())});
    case Id("tuple_type"):
      return Tuple(Types(node.Children()));
    case Id("required_parameter"):
    case Id("optional_parameter"):
      Ignore(node["name"]);
      return Type(node["type"]);
    case Id("rest_type"):
      return Member(Type(node.FirstChild()), "__each");
    case Id("object_type"):
      return BindObjectType(node);
    case Id("function_type"):
    case Id("constructor_type"):
      return BindFunction(node, kUnknown, std::nullopt);
    case Id("type_query"):
      return Bind(node.FirstChild());
    case Id("this_type"):
      return Self(class_);
    case Id("lookup_type"): {
      const std::vector<Node> parts = node.Children();
      const Exprs types = Types(parts);
      if (parts.size() != 2) return kUnknown;
      const Node key = parts[1].FirstChild();
      if (key.Is("string")) return Member(types[0], Unquoted(key), kValueSpaces);
      const std::optional<int64_t> index = ParseInteger(key.text());
      return FirstKnown({index ? Item(types[0], *index) : kUnknown, Member(types[0], "__item")});
    }
    case Id("conditional_type"): {
      Type(node["left"]);
      const ExprId otherwise = Type(node["alternative"]);
      const auto block = Enter(Scope::Kind::kBlock);
      Type(node["right"]);
      return Either({Type(node["consequence"]), otherwise});
    }
    case Id("infer_type"): {
      const std::vector<Node> parts = node.Children();
      const auto in_condition = Enter(Enclosing(Scope::Kind::kBlock));
      if (scope_ == kNoScope || parts.empty()) return kUnknown;
      Declare(Kind::kTypeParameter, parts.front(), space::kType);
      return parts.size() > 1 ? Type(parts.back()) : kUnknown;
    }
    case Id("index_type_query"):
    case Id("template_literal_type"):
      Types(node.Children());
      return Plain();
    case Id("identifier"):
      return Name(node, kValueSpaces);
    default: {
      const Exprs inner = Types(node.Children());
      return inner.size() == 1 ? inner.front() : kUnknown;
    }
  }
}

}  // namespace tandem::binding
