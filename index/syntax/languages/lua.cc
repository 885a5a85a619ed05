#include "index/syntax/language_unit.h"
#include "protocol/base/strings.h"

extern "C" const TSLanguage* tree_sitter_lua();

namespace tandem::syntax {
namespace {

using Condition = OutlineBuilder::Condition;

ByteRange Spelled(Node node) { return node.Is("string") ? node["content"].range() : ByteRange(); }

// `target` is `a`, `a.b`, `a:b` or `a["b"]`. Any other gives no name.
Definition Named(Node target, ByteRange extent, bool is_local) {
  Definition definition = {.kind = SymbolKind::kVariable,
                           .visibility = is_local ? Visibility::kPrivate : Visibility::kPublic,
                           .exported = !is_local,
                           .owner = target["table"].range(),
                           .extent = extent};
  if (target.Is("identifier") && target.text() != "_") definition.name = target.range();
  if (target.Is("string")) definition.name = Spelled(target);
  if (target.Is("dot_index_expression")) definition.name = target["field"].range();
  if (target.Is("bracket_index_expression")) definition.name = Spelled(target["field"]);
  if (target.Is("method_index_expression")) {
    definition.kind = SymbolKind::kMethod;
    definition.name = target["method"].range();
  }
  return definition;
}

void AddFunction(Definition function, Node node, const Scope& scope, OutlineBuilder& out) {
  const Node parameters = node["parameters"];
  const bool is_member = !function.owner.empty() || scope.in_type();
  const bool is_method = function.kind == SymbolKind::kMethod ||
                         (is_member && parameters.FirstChild().text() == "self");
  function.kind = is_method ? SymbolKind::kMethod : SymbolKind::kFunction;
  function.exported &= !is_method;
  function.parameters = parameters.range();
  function.signature = {function.extent.begin, std::max(function.name.end, parameters.end())};
  out.Visit(node["body"], out.Add(function, scope));
}

// `require "a"`, or `pcall(require, "a")`.
ByteRange ModuleRequiredBy(Node call) {
  if (!call.Is("function_call")) return {};
  const Node arguments = call["arguments"];
  if (call["name"].text() == "require") return Spelled(arguments.FirstChild());
  if (call["name"].text() != "pcall" || arguments.FirstChild().text() != "require") return {};
  return Spelled(arguments.Children().back());
}

// `local a = require "m"` and `local a = require("m").b` import, and define nothing.
bool AddRequired(Node target, Node value, ByteRange extent, OutlineBuilder& out) {
  const bool is_member = value.Is("dot_index_expression");
  const Node call = is_member ? value["table"] : value;
  const ByteRange source = ModuleRequiredBy(call);
  if (source.empty() || !target.Is("identifier")) return false;
  const bool is_guarded = call["name"].text() == "pcall";
  out.Add(Import{.extent = extent,
                 .source = source,
                 .name = is_member ? value["field"].range() : ByteRange(),
                 .alias = is_guarded ? ByteRange() : target.range()});
  return true;
}

SymbolKind KindOfVariable(std::string_view name, bool has_owner) {
  if (std::ranges::none_of(name, IsLower) && std::ranges::count_if(name, IsUpper) > 1)
    return SymbolKind::kConstant;
  return has_owner ? SymbolKind::kProperty : SymbolKind::kVariable;
}

// The table that a value is, or is made from: `setmetatable({...}, Base)`.
Node TableOf(Node value) {
  if (value["name"].text() == "setmetatable") value = value["arguments"].FirstChild();
  return value.Is("table_constructor") ? value : Node();
}

void AddVariable(Definition variable, Node value, const Scope& scope, OutlineBuilder& out) {
  variable.signature = out.WithShortValue(variable.extent, value.range());
  if (scope.is_local()) return out.Visit(value, scope.Local());
  if (TableOf(value).FirstChild()) return out.Visit(value, out.Add(variable, scope));
  out.AddIf(Condition::kFirstOfItsName, variable, scope);
  out.Visit(value, scope.Local());
}

void AddAssigned(Node statement, const Scope& scope, OutlineBuilder& out) {
  const bool is_local = statement.Is("variable_declaration");
  const Node inner = statement.ChildOfType("assignment_statement");
  const Node assignment = inner ? inner : statement;
  const Node list = assignment.ChildOfType("variable_list");
  const std::vector<Node> targets = list.All("name");
  const std::vector<Node> values = assignment.ChildOfType("expression_list").Children();
  const Tokens& tokens = out.tokens();
  for (size_t i = 0; i < std::max(targets.size(), values.size()); ++i) {
    const Node target = i < targets.size() ? targets[i] : Node();
    const Node value = i < values.size() ? values[i] : Node();
    if (AddRequired(target, value, statement.range(), out)) continue;
    Definition definition = Named(target, statement.range(), is_local);
    if (value.Is("function_definition")) {
      AddFunction(definition, value, scope, out);
      continue;
    }
    const size_t after = tokens.IndexAt(target.end());
    definition.kind =
        tokens.Is(after, '<') && tokens.Word(after + 1) == "const"
            ? SymbolKind::kConstant
            : KindOfVariable(definition.name.In(tokens.text), !definition.owner.empty());
    AddVariable(definition, value, scope, out);
  }
}

// Of a table's fields, only functions and the tables that hold some are definitions.
void AddField(Node field, const Scope& scope, OutlineBuilder& out) {
  const Node key = field["name"];
  const Node value = field["value"];
  const bool is_computed = field.HasToken("[") && !key.Is("string");
  Definition definition = Named(is_computed ? Node() : key, field.range(), /*is_local=*/false);
  if (value.Is("function_definition")) return AddFunction(definition, value, scope, out);
  if (!TableOf(value) || scope.is_local()) return out.Visit(value, scope);
  definition.kind = SymbolKind::kProperty;
  definition.signature = out.WithShortValue(definition.extent, value.range());
  out.Visit(value, out.AddIf(Condition::kHasMembers, definition, scope));
}

void Visit(Node node, const Scope& scope, OutlineBuilder& out) {
  switch (node.type()) {
    case Id("function_declaration"):
      return AddFunction(Named(node["name"], node.range(), node.HasToken("local")), node, scope,
                         out);
    case Id("variable_declaration"):
    case Id("assignment_statement"):
      return AddAssigned(node, scope, out);
    case Id("field"):
      return AddField(node, scope, out);
    case Id("function_call"):
      out.Add(Import{.extent = node.range(), .source = ModuleRequiredBy(node)});
      return out.VisitChildren(node, scope);
    case Id("function_definition"):
    case Id("for_statement"):
    case Id("while_statement"):
    case Id("repeat_statement"):
      return out.VisitChildren(node, scope.Local());
    default:
      return out.VisitChildren(node, scope);
  }
}

// What Lua 5.5 added: `global a`, and a name for `...`.
bool IsMisjudged(const Tokens& tokens, size_t i) {
  if (tokens[i + 1].starts_line) return false;
  if (tokens.Word(i) == "global") return tokens.IsAny(i + 1, "w<*");
  return tokens.Is(i - 2, '.') && tokens.Is(i - 1, '.') && tokens.Is(i, '.') &&
         tokens.IsWord(i + 1) && tokens.Is(i + 2, ')');
}

constexpr Introducer kIntroducers[] = {{"function", SymbolKind::kFunction}};

}  // namespace

extern constexpr LanguageUnit kLuaUnit = {
    .language = Language::kLua,
    .name = "lua",
    .title = "Lua",
    .extensions = ".lua .rockspec ",
    .interpreters = "lua luajit ",
    .grammar = tree_sitter_lua,
    .lexical_rules = {.quoting = Quoting::kPython, .dash_comments = true},
    .parameter_style = ParameterStyle::kNameOnly,
    .is_lexed_by_grammar = true,
    .is_misled_by_no_break_space = true,
    .visit = Visit,
    .introducers = kIntroducers,
    .is_misjudged = IsMisjudged,
};

}  // namespace tandem::syntax
