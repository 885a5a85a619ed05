#include "index/syntax/language_unit.h"

extern "C" const TSLanguage* tree_sitter_bash();

namespace tandem::syntax {
namespace {

void AddFunction(Node node, const Scope& scope, OutlineBuilder& out) {
  const Node body = node["body"];
  out.Visit(body, out.Add({.kind = SymbolKind::kFunction,
                           .exported = true,
                           .name = node["name"].range(),
                           .extent = node.range(),
                           .signature = OutlineBuilder::UpTo(node.range(), body)},
                          scope));
}

// A variable is defined where it is first given a value.
void AddVariable(SymbolKind kind, Node node, const Scope& scope, OutlineBuilder& out) {
  const Node name = node.Is("variable_name") ? node : node["name"];
  if (scope.is_local() || !name.Is("variable_name") || node.HasToken("+=")) return;
  const ByteRange extent = scope.ExtentOf(node);
  out.AddIf(OutlineBuilder::Condition::kFirstOfItsName,
            {.kind = kind,
             .exported = true,
             .name = name.range(),
             .extent = extent,
             .signature = out.WithShortValue(extent, node["value"].range())},
            scope);
}

// `declare`, `typeset`, `readonly` and `export`.
void AddDeclared(Node node, const Scope& scope, OutlineBuilder& out) {
  std::string options = node.HasToken("readonly") ? "r" : "";
  const bool declares = node.HasToken("declare") || node.HasToken("typeset");
  for (const Node child : node.Children()) {
    if (child.Is("word") && child.text().starts_with('-')) options += child.text();
    // With these, the names are those of functions, or are only printed.
    if (options.find_first_of("fFp") != std::string::npos) return;
    if (!child.Is("variable_assignment") && !(declares && child.Is("variable_name"))) continue;
    const bool is_constant = options.find('r') != std::string::npos;
    AddVariable(is_constant ? SymbolKind::kConstant : SymbolKind::kVariable, child,
                scope.WrappedIn(node.range()), out);
  }
}

void AddAliases(Node command, const Scope& scope, OutlineBuilder& out) {
  for (const Node argument : command.All("argument")) {
    const size_t size = argument.text().find_first_of("=$\"'`");
    if (size == std::string_view::npos || argument.text()[size] != '=') continue;
    const ByteRange name = {argument.begin(), static_cast<uint32_t>(argument.begin() + size)};
    out.Add({.kind = SymbolKind::kMacro,
             .exported = true,
             .name = name,
             .extent = command.range(),
             .signature = out.WithShortValue(command.range(), {name.end + 1, argument.end()})},
            scope);
  }
}

// The assignments before a command's name hold for that command alone.
void VisitCommand(Node node, const Scope& scope, OutlineBuilder& out) {
  const std::string_view name = node["name"].text();
  if (name == "alias") AddAliases(node, scope, out);
  if (name == "source" || name == ".") {
    const Node path = node["argument"];
    const bool is_quoted = path.Is("string") || path.Is("raw_string");
    out.Add(Import{.extent = node.range(),
                   .source = is_quoted ? Unquoted(path.range()) : path.range()});
  }
  out.VisitChildren(node, scope.Local());
}

void Visit(Node node, const Scope& scope, OutlineBuilder& out) {
  switch (node.type()) {
    case Id("function_definition"):
      return AddFunction(node, scope, out);
    case Id("variable_assignment"):
      return AddVariable(SymbolKind::kVariable, node, scope, out);
    case Id("declaration_command"):
      return AddDeclared(node, scope, out);
    case Id("command"):
      return VisitCommand(node, scope, out);
    case Id("subshell"):
    case Id("command_substitution"):
    case Id("c_style_for_statement"):
      return out.VisitChildren(node, scope.Local());
    default:
      return out.VisitChildren(node, scope);
  }
}

constexpr std::string_view kTextTypes[] = {"regex", "extglob_pattern"};

constexpr Introducer kIntroducers[] = {{"function", SymbolKind::kFunction},
                                       {"()", SymbolKind::kFunction}};

}  // namespace

extern constexpr LanguageUnit kBashUnit = {
    .language = Language::kBash,
    .name = "bash",
    .title = "Bash",
    .extensions = ".sh .bash .ksh ",
    .file_names = ".bashrc .bash_profile .bash_aliases .bash_logout .profile .envrc PKGBUILD ",
    .interpreters = "bash sh dash ash ksh mksh ",
    .grammar = tree_sitter_bash,
    .lexical_rules = {.quoting = Quoting::kPython, .hash_comments = true},
    .is_lexed_by_grammar = true,
    .text_types = kTextTypes,
    .visit = Visit,
    .introducers = kIntroducers,
};

}  // namespace tandem::syntax
