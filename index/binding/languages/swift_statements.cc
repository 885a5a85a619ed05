// Statements and patterns. The grammar lays out their parts side by side, so the tokens between the
// parts tell what each is.
#include "index/binding/languages/swift.h"

namespace tandem::binding {

void SwiftBinder::DeclareVariable(Node name, ExprId value) {
  // `guard let a = a` may hide a variable of the same block.
  if (visible_from_ != 0 && !out_.Find(scope_, NameOf(name)).empty()) {
    scope_ = NewScope(Scope::Kind::kBlock);
  }
  if (name.text() == "self") return;
  DeclareLocal(name, value, visible_from_, space::kValue).sure_until = 0;
}

void SwiftBinder::LowerPattern(Node node, ExprId value) {
  BindPatternParts(node.Children(), value);
}

void SwiftBinder::BindPatternParts(const Nodes& parts, ExprId value) {
  const Setting binding(is_binding_, is_binding_);
  // After `as`, or in an annotation.
  if (!parts.empty() && (parts.back().Is("type_annotation") || TokenAfter(parts.back()) != '.')) {
    const Node last = parts.back();
    const std::vector<Node> annotated = last.Is("type_annotation") ? SwiftTypesIn(last) : Nodes();
    const std::string_view before = tokens_.Word(tokens_.IndexAt(last.begin()) - 1);
    if (!annotated.empty() || before == "as" || before == "is") {
      const ExprId type = Type(annotated.empty() ? last : annotated.back());
      return BindPatternParts({parts.begin(), parts.end() - 1}, type);
    }
  }
  ExprId owner = TypeOf(value);
  std::optional<ExprId> payload;
  const auto items = std::ranges::count_if(parts, [](Node part) { return part.Is("pattern"); });
  size_t position = 0;
  for (size_t i = 0; i < parts.size(); ++i) {
    const Node part = parts[i];
    if (part.Is("value_binding_pattern")) {
      is_binding_ = true;
    } else if (part.Is("user_type")) {
      owner = NamedType(part);
    } else if (part.Is("pattern")) {
      Pattern(part, payload     ? ParameterOf(*payload, position)
                    : items > 1 ? ItemAt(value, position)
                                : value);
      ++position;
    } else if (!part.Is("simple_identifier")) {
      Bind(part, value);
    } else if (TokenBefore(part) == '.') {
      const ExprId use = BindMember(owner, part);
      // Reached through the value, it has that one's type arguments.
      if (part.text() != "some") payload = FirstKnown({Member(TypeOf(value), NameOf(part)), use});
    } else if (TokenAfter(part) == ':' && i + 1 < parts.size() && parts[i + 1].Is("pattern")) {
      Ignore(part);
    } else if (is_binding_) {
      DeclareVariable(part, value);
    } else {
      BindName(part);
    }
  }
}

ExprId SwiftBinder::BindStatements(Node node, ExprId expected) {
  const auto block = Enter(Scope::Kind::kBlock);
  const Nodes statements = node.Children();
  if (statements.size() == 1) return Bind(statements.front(), expected);
  BindAll(statements);
  return kUnknown;
}

// `pattern = values`, or without `values` a test or the `let a` that stands for `let a = a`.
void SwiftBinder::BindCondition(const Nodes& pattern, const Nodes& values, uint32_t end) {
  if (pattern.empty()) return;
  if (values.empty() && !pattern.front().Is("value_binding_pattern")) return void(BindAll(pattern));
  const Node name = pattern.size() > 1 ? pattern[1] : Node();
  const ExprId value = values.empty() ? BindName(name) : BindAll(values).front();
  const Setting binding(is_binding_, false);
  const Setting from(visible_from_, end);
  BindPatternParts(pattern, value);
}

// `if`, `guard` and `while`.
ExprId SwiftBinder::BindConditional(Node node, ExprId expected) {
  const ScopeId outside = scope_;
  scope_ = NewScope(Scope::Kind::kBlock);
  const Nodes parts = node.Children();
  Nodes pattern;
  Nodes values;
  bool is_value = false;
  int depth = 0;
  size_t next = 0;
  for (size_t i = tokens_.IndexAt(node.begin()) + 1;
       i < tokens_.size() && tokens_[i].begin < node.end();) {
    if (next < parts.size() && parts[next].begin() <= tokens_[i].begin && !parts[next].Is("else")) {
      (is_value ? values : pattern).push_back(parts[next]);
      i = std::max(i, tokens_.IndexAt(parts[next++].end()));
      continue;
    }
    const bool is_last = tokens_.Is(i, '{') || tokens_.Word(i) == "else";
    depth += (tokens_.Is(i, '(') ? 1 : 0) - (tokens_.Is(i, ')') ? 1 : 0);
    is_value |= tokens_.Is(i, '=');
    if (is_last || (depth == 0 && tokens_.Is(i, ','))) {
      BindCondition(std::exchange(pattern, {}), std::exchange(values, {}), tokens_[i].begin);
      is_value = false;
    }
    if (is_last) break;
    ++i;
  }
  const ScopeId inside = scope_;
  Exprs results;
  for (; next < parts.size(); ++next) {
    if (parts[next].Is("else")) {
      scope_ = outside;
    } else {
      results.push_back(Bind(parts[next], expected));
    }
  }
  scope_ = node.Is("guard_statement") && outside != kFileScope ? inside : outside;
  return Either(results);
}

ExprId SwiftBinder::BindSwitch(Node node, ExprId expected) {
  const ExprId subject = Bind(node["expr"]);
  Exprs results;
  for (const Node entry : node.Children()) {
    if (!entry.Is("switch_entry")) continue;
    const auto inside = Enter(Scope::Kind::kBlock);
    const Setting binding(is_binding_, false);
    const Setting from(visible_from_, entry.begin());
    for (const Node part : entry.Children()) {
      if (part.Is("statements")) {
        results.push_back(Bind(part, expected));
        continue;
      }
      // The grammar trips over several patterns before a `where`.
      for (const Node each : part.Is("ERROR") ? part.Children() : Nodes{part}) {
        each.Is("switch_pattern") ? Pattern(each.FirstChild(), subject) : void(Bind(each));
      }
    }
  }
  return Either(results);
}

void SwiftBinder::BindLoop(Node node) {
  const Node pattern = node["item"];
  const Node collection = node["collection"];
  const Nodes annotated = SwiftTypesIn(node.ChildOfType("type_annotation"));
  const ExprId element = Member(Bind(collection), "__element");
  const auto inside = Enter(Scope::Kind::kBlock);
  const Setting binding(is_binding_, !pattern.HasToken("case"));
  const Setting from(visible_from_, collection.end());
  Pattern(pattern, annotated.empty() ? element : Type(annotated.back()));
  Bind(node.ChildOfType("where_clause"));
  Bind(node.ChildOfType("statements"));
}

ExprId SwiftBinder::LowerStatement(Node node, ExprId expected) {
  switch (node.type()) {
    case Id("statements"):
      return BindStatements(node, expected);
    case Id("if_statement"):
    case Id("guard_statement"):
    case Id("while_statement"):
      return BindConditional(node, expected);
    case Id("switch_statement"):
      return BindSwitch(node, expected);
    case Id("for_statement"):
      BindLoop(node);
      return kUnknown;
    case Id("catch_block"): {
      const auto inside = Enter(Scope::Kind::kBlock);
      const Setting binding(is_binding_, false);
      const Setting from(visible_from_, node.begin());
      if (!node["error"]) Declare(Kind::kVariable, "error", kNowhere, space::kValue);
      for (const Node part : node.Children()) {
        part.Is("pattern") ? Pattern(part, kUnknown) : void(Bind(part));
      }
      return kUnknown;
    }
    case Id("control_transfer_statement"):
      if (node.HasToken("return")) {
        Return(node.FirstChild());
      } else if (node.HasToken("break") || node.HasToken("continue")) {
        Ignore(node.FirstChild());
      } else {
        BindChildren(node);
      }
      return Nothing();
    case Id("assignment"):
      Bind(node["result"], Bind(node["target"].FirstChild()));
      return Plain();
    case Id("statement_label"):
      Ignore(node);
      return kUnknown;
    // What stands in broken code may be anything, so it is left unresolved.
    case Id("ERROR"):
      for (const Node child : node.Children()) {
        if (!child.Is("simple_identifier")) Bind(child);
      }
      return kUnknown;
    default:
      return BindDeclaration(node) ? kUnknown : BindChildren(node);
  }
}

}  // namespace tandem::binding
