// C#'s statements, patterns and queries.
#include "index/binding/languages/csharp.h"

namespace tandem::binding {

void CSharpBinder::LowerPattern(Node node, ExprId value) {
  switch (node.type()) {
    case Id("identifier"):
      return Local(node, value, node.end(), kLocals);
    case Id("tuple_pattern"):
    case Id("parenthesized_variable_designation"):
    case Id("positional_pattern_clause"): {
      size_t i = 0;
      for (const Node item : node.Children()) Pattern(item, Item(value, i++));
      return;
    }
    case Id("subpattern"): {
      const std::vector<Node> parts = node.Children();
      if (parts.size() == 2) {
        // `Owner.Name: "a"` names a member of a member.
        for (size_t i = tokens_.IndexAt(node.begin());
             tokens_[i].end <= parts[0].end() && tokens_.IsWord(i); i += 2) {
          value =
              InRole(Role::kKey, Select(value, {tokens_.Word(i), tokens_[i].begin}, space::kValue));
        }
      }
      if (!parts.empty()) Pattern(parts.back(), value);
      return;
    }
    case Id("list_pattern"):
      for (const Node part : node.Children()) {
        Pattern(part, part == node["name"] || part.Is("slice_pattern") ? value : ItemOf(value));
      }
      return;
    case Id("declaration_pattern"):
    case Id("recursive_pattern"):
      if (node["type"] && node["type"].text() != "var") value = Type(node["type"]);
      [[fallthrough]];
    case Id("var_pattern"):
    case Id("slice_pattern"):
    case Id("property_pattern_clause"):
    case Id("parenthesized_pattern"):
    case Id("negated_pattern"):
    case Id("and_pattern"):
    case Id("or_pattern"):
      for (const Node part : node.Children()) {
        if (part != node["type"]) Pattern(part, value);
      }
      return;
    default:
      // A constant and a type look alike.
      Bind(node);
  }
}

void CSharpBinder::BindCase(Node node, ExprId subject, ExprId expected, Exprs& values) {
  const auto block = Enter(Scope::Kind::kBlock);
  const std::vector<Node> parts = node.Children();
  const bool is_arm = node.Is("switch_expression_arm");
  for (const Node part : parts) {
    const bool is_label = part == parts.front() && (is_arm || node.HasToken("case"));
    if (is_label && !part.Is("identifier")) {
      Pattern(part, subject);
    } else if (is_arm && part == parts.back() && !part.Is("when_clause")) {
      values.push_back(Bind(part, expected));
    } else {
      Bind(part);
    }
  }
  if (node.HasToken("this")) values.push_back(This());
}

ExprId CSharpBinder::BindQuery(Node node) {
  const auto block = Enter(Scope::Kind::kBlock);
  ExprId selected = kUnknown;
  for (const Node clause : node.Children()) {
    const std::vector<Node> parts = clause.Children();
    const size_t name = clause["type"] ? 1 : 0;
    const bool declares =
        clause.Is("from_clause") || clause.Is("join_clause") || clause.Is("let_clause");
    if (clause.Is("identifier")) {
      Local(clause, selected, clause.end());
    } else if (declares && parts.size() > name + 1) {
      const ExprId source = Bind(parts[name + 1]);
      const ExprId item = clause.Is("let_clause") ? source : ItemOf(source);
      Local(parts[name], clause["type"] ? Type(clause["type"]) : item, parts[name + 1].end());
      for (const Node part : std::span(parts).subspan(name + 2)) {
        part.Is("join_into_clause") ? Local(part.FirstChild(), source) : void(Bind(part));
      }
    } else {
      selected = clause.Is("select_clause") ? BindOperand(clause) : BindChildren(clause);
    }
  }
  return Builtin("IEnumerable", {selected});
}

ExprId CSharpBinder::LowerStatement(Node node, ExprId expected) {
  switch (node.type()) {
    case Id("is_pattern_expression"):
      Pattern(node["pattern"], Bind(node["expression"]));
      return Primitive("bool");
    case Id("is_expression"):
      BindChildren(node);
      return Primitive("bool");
    case Id("switch_expression"):
    case Id("switch_statement"): {
      const Node written = node["value"] ? node["value"] : node.FirstChild();
      const ExprId subject = node.HasToken("this") ? This() : Bind(written);
      Exprs values;
      for (const Node each : (node["body"] ? node["body"] : node).Children()) {
        if (each != written || node.HasToken("this")) BindCase(each, subject, expected, values);
      }
      return Either(values);
    }
    case Id("query_expression"):
      return BindQuery(node);
    case Id("foreach_statement"): {
      const ExprId item = ItemOf(Bind(node["right"]));
      const auto block = Enter(Scope::Kind::kBlock);
      const Node type = node["type"];
      if (type) {
        Pattern(node["left"], type.text() == "var" ? item : Type(type));
      } else {
        Bind(node["left"]);
      }
      return Bind(node["body"]);
    }
    case Id("catch_declaration"):
      Local(node["name"], Type(node["type"]));
      return kUnknown;
    case Id("return_statement"):
      if (function_ != nullptr && node.HasToken("this")) function_->returned.push_back(This());
      return Return(node.FirstChild());
    case Id("labeled_statement"):
    case Id("goto_statement"):
    case Id("extern_alias_directive"):
      for (const Node part : node.Children()) {
        part.Is("identifier") && !node.HasToken("case") ? Ignore(part) : void(Bind(part));
      }
      return kUnknown;
    case Id("block"):
    case Id("for_statement"):
    case Id("while_statement"):
    case Id("using_statement"):
    case Id("fixed_statement"):
    case Id("catch_clause"):
      return BindInBlock(node);
    default:
      return LowerDeclaration(node);
  }
}

}  // namespace tandem::binding
