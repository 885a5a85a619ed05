#include "index/syntax/language_unit.h"
#include "protocol/base/find.h"
#include "protocol/base/strings.h"

extern "C" const TSLanguage* tree_sitter_php();

namespace tandem::syntax {
namespace {

std::string_view MissingOpener(std::string_view text) {
  const bool is_file = Holds(text, "<?php") || Holds(text, "<?=");
  return is_file ? "" : "<?php ";
}

// The inside of a string that interpolates nothing.
ByteRange Spelled(Node node) {
  if (!node.Is("string") && !node.Is("encapsed_string")) return {};
  const bool is_literal = std::ranges::all_of(node.Children(), [](Node part) {
    return part.Is("string_content") || part.Is("escape_sequence");
  });
  return is_literal ? Unquoted(node.range()) : ByteRange();
}

// `A\B\C` as `A\B` and `C`, without a leading backslash.
std::pair<ByteRange, ByteRange> SplitPath(ByteRange path, std::string_view text) {
  if (path.In(text).starts_with('\\')) ++path.begin;
  const size_t slash = path.In(text).rfind('\\');
  if (slash == std::string_view::npos) return {{}, path};
  const auto end = static_cast<uint32_t>(path.begin + slash);
  return {{path.begin, end}, {end + 1, path.end}};
}

// `private(set)` restricts only writing.
Visibility VisibilityOf(Node declaration) {
  for (const Node child : declaration.Children()) {
    if (!child.Is("visibility_modifier")) continue;
    const std::string modifier = ToLower(child.text());
    if (modifier == "private") return Visibility::kPrivate;
    if (modifier == "protected") return Visibility::kProtected;
  }
  return Visibility::kPublic;
}

Definition Declared(SymbolKind kind, Node name, Node node, const OutlineBuilder& out) {
  Definition definition = {.kind = kind,
                           .visibility = VisibilityOf(node),
                           .exported = true,
                           .name = name.range(),
                           .extent = node.range(),
                           .signature = OutlineBuilder::UpTo(node.range(), node["body"]),
                           .type = node["type"].range()};
  if (const Node attributes = node["attributes"]) {
    const uint32_t first = out.tokens()[out.tokens().IndexAt(attributes.end())].begin;
    definition.signature.begin = std::clamp(first, node.begin(), definition.signature.end);
  }
  return definition;
}

// `name` in `$name` or `&$name`.
Node NameOfVariable(Node variable) {
  return (variable.Is("by_ref") ? variable.FirstChild() : variable).ChildOfType("name");
}

void AddProperty(Node declaration, Node element, const Scope& scope, OutlineBuilder& out) {
  Definition property =
      Declared(SymbolKind::kProperty, NameOfVariable(element["name"]), declaration, out);
  property.signature = out.WithShortValue(
      OutlineBuilder::UpTo(property.signature, declaration.ChildOfType("property_hook_list")),
      element["default_value"].range());
  out.Add(property, scope);
}

void AddFunction(Node node, const Scope& scope, OutlineBuilder& out) {
  const bool is_method = node.Is("method_declaration");
  Definition function =
      Declared(is_method ? SymbolKind::kMethod : SymbolKind::kFunction, node["name"], node, out);
  function.parameters = node["parameters"].range();
  function.type = node["return_type"].range();
  const Scope inside = out.Add(function, scope);
  for (const Node parameter : node["parameters"].Children()) {
    if (parameter.Is("property_promotion_parameter")) AddProperty(parameter, parameter, scope, out);
  }
  out.Visit(node["body"], inside);
}

void AddType(SymbolKind kind, Node node, const Scope& scope, OutlineBuilder& out) {
  out.Visit(node["body"], out.Add(Declared(kind, node["name"], node, out), scope));
}

void AddConstants(Node node, const Scope& scope, OutlineBuilder& out) {
  for (const Node element : node.Children()) {
    if (!element.Is("const_element")) continue;
    const std::vector<Node> parts = element.Children();
    Definition constant = Declared(SymbolKind::kConstant, element.FirstChild(), node, out);
    if (parts.size() > 1)
      constant.signature = out.WithShortValue(constant.signature, parts.back().range());
    out.Add(constant, scope);
  }
}

Scope AddNamespace(Node node, uint32_t end, const Scope& scope, OutlineBuilder& out) {
  Definition space = Declared(SymbolKind::kNamespace, {}, node, out);
  std::tie(space.owner, space.name) = SplitPath(node["name"].range(), out.tokens().text);
  space.extent.end = end;
  return out.Add(space, scope);
}

// `namespace A;` lasts until the next one.
void VisitFile(Node file, const Scope& top, OutlineBuilder& out) {
  const std::vector<Node> statements = file.Children();
  const auto is_namespace = [](Node node) { return node.Is("namespace_definition"); };
  Scope scope = top;
  for (auto statement = statements.begin(); statement != statements.end(); ++statement) {
    if (is_namespace(*statement) && !(*statement)["body"]) {
      const auto last = std::find_if(statement + 1, statements.end(), is_namespace) - 1;
      scope = AddNamespace(*statement, last->end(), top, out);
    } else {
      out.Visit(*statement, is_namespace(*statement) ? top : scope);
    }
  }
}

void AddUses(Node node, OutlineBuilder& out) {
  const Node group = node["body"];
  for (const Node clause : (group ? group : node).Children()) {
    if (!clause.Is("namespace_use_clause")) continue;
    Import import = {.extent = node.range(),
                     .source = node.ChildOfType("namespace_name").range(),
                     .name = clause.FirstChild().range(),
                     .alias = clause["alias"].range()};
    if (!group) std::tie(import.source, import.name) = SplitPath(import.name, out.tokens().text);
    if (import.source.empty()) std::swap(import.source, import.name);
    out.Add(import);
  }
}

// `__DIR__ . '/a.php'` is given as `a.php`, which is sought beside the file too.
void AddInclusion(Node node, const Scope& scope, OutlineBuilder& out) {
  Node path = node.FirstChild();
  if (path.Is("parenthesized_expression")) path = path.FirstChild();
  const bool is_beside = IsOneOf(path["left"].text(), {"__DIR__", "dirname(__FILE__)"});
  ByteRange source = Spelled(is_beside ? path["right"] : path);
  if (is_beside && source.In(out.tokens().text).starts_with('/')) ++source.begin;
  out.Add(Import{.extent = scope.ExtentOf(node), .source = source});
}

void AddDefined(Node call, const Scope& scope, OutlineBuilder& out) {
  if (!IsOneOf(call["function"].text(), {"define", "\\define"})) return;
  const std::vector<Node> arguments = call["arguments"].Children();
  if (arguments.size() < 2) return;
  const ByteRange extent = scope.ExtentOf(call);
  const bool is_short = out.WithShortValue(extent, arguments[1].range()).end == arguments[1].end();
  out.Add({.kind = SymbolKind::kConstant,
           .exported = true,
           .name = Spelled(arguments[0].FirstChild()),
           .extent = extent,
           .signature = {extent.begin, is_short ? extent.end : arguments[0].end()}},
          scope);
}

void AddVariable(Node node, const Scope& scope, OutlineBuilder& out) {
  if (!scope.in_module() || scope.wrapper.empty() || !node["left"].Is("variable_name")) return;
  out.AddIf(OutlineBuilder::Condition::kFirstOfItsName,
            {.kind = SymbolKind::kVariable,
             .name = NameOfVariable(node["left"]).range(),
             .extent = scope.wrapper,
             .signature = out.WithShortValue(scope.wrapper, node["right"].range())},
            scope);
}

void Visit(Node node, const Scope& scope, OutlineBuilder& out) {
  switch (node.type()) {
    case Id("program"):
    case Id("ERROR"):
      return VisitFile(node, scope, out);
    case Id("namespace_definition"):
      return out.Visit(node["body"], AddNamespace(node, node.end(), scope, out));
    case Id("namespace_use_declaration"):
      return AddUses(node, out);
    case Id("class_declaration"):
      return AddType(SymbolKind::kClass, node, scope, out);
    case Id("interface_declaration"):
      return AddType(SymbolKind::kInterface, node, scope, out);
    case Id("trait_declaration"):
      return AddType(SymbolKind::kTrait, node, scope, out);
    case Id("enum_declaration"):
      return AddType(SymbolKind::kEnum, node, scope, out);
    case Id("enum_case"):
      return AddType(SymbolKind::kEnumMember, node, scope, out);
    case Id("function_definition"):
    case Id("method_declaration"):
      return AddFunction(node, scope, out);
    case Id("const_declaration"):
      return AddConstants(node, scope, out);
    case Id("property_declaration"):
      for (const Node element : node.Children()) {
        if (element.Is("property_element")) AddProperty(node, element, scope, out);
      }
      return;
    case Id("include_expression"):
    case Id("include_once_expression"):
    case Id("require_expression"):
    case Id("require_once_expression"):
      return AddInclusion(node, scope, out);
    case Id("expression_statement"):
      return out.Visit(node.FirstChild(), scope.WrappedIn(node.range()));
    case Id("function_call_expression"):
      AddDefined(node, scope, out);
      return out.VisitChildren(node, scope);
    case Id("assignment_expression"):
      AddVariable(node, scope, out);
      return out.VisitChildren(node, scope);
    case Id("anonymous_class"):
    case Id("anonymous_function"):
    case Id("for_statement"):
    case Id("foreach_statement"):
    case Id("while_statement"):
      return out.VisitChildren(node, scope.Local());
    default:
      return out.VisitChildren(node, scope);
  }
}

// Keywords as the names of functions, and some of what PHP 8.4 and 8.5 added.
bool IsMisjudged(const Tokens& tokens, size_t i) {
  const std::string_view word = tokens.Word(i);
  if (word == "__halt_compiler") return true;
  if (word == "final") return tokens.IsAny(i - 1, "(,]") || tokens.Word(i - 1) == "as";
  if (word == "void") return tokens.Is(i - 1, '(') && tokens.Is(i + 1, ')');
  if (tokens.Is(i, '{') && tokens.Is(i - 1, '\\')) return tokens.Is(tokens[i].partner - 1, ',');
  if (!tokens.Is(i + 1, '(')) return false;
  return IsOneOf(word, {"readonly", "enum"}) ||
         (IsOneOf(word, {"clone", "exit", "die"}) && tokens.Holds(i + 1, ",:."));
}

constexpr std::string_view kTextTypes[] = {"text", "nowdoc", "nowdoc_body",
                                           "shell_command_expression"};

constexpr Introducer kIntroducers[] = {{"function", SymbolKind::kFunction},
                                       {"class", SymbolKind::kClass},
                                       {"interface", SymbolKind::kInterface},
                                       {"trait", SymbolKind::kTrait},
                                       {"enum", SymbolKind::kEnum}};

}  // namespace

extern constexpr LanguageUnit kPhpUnit = {
    .language = Language::kPhp,
    .name = "php",
    .title = "PHP",
    .extensions = ".php .phtml ",
    .interpreters = "php ",
    .grammar = tree_sitter_php,
    .lexical_rules = {.quoting = Quoting::kScript},
    .parameter_style = ParameterStyle::kTypeThenVariable,
    .is_lexed_by_grammar = true,
    .text_types = kTextTypes,
    .missing_opener = MissingOpener,
    .visit = Visit,
    .introducers = kIntroducers,
    .is_misjudged = IsMisjudged,
};

}  // namespace tandem::syntax
