#include "index/syntax/language_unit.h"
#include "index/syntax/languages/member_skim.h"

extern "C" const TSLanguage* tree_sitter_java();

namespace tandem::syntax {
namespace {

constexpr std::string_view kModifierWords[] = {
    "public", "protected", "private",  "static",       "final",     "abstract", "default",
    "native", "sealed",    "strictfp", "synchronized", "transient", "volatile"};

// Whether `new` at token `i` is followed by a type, arguments and a body.
bool CreatesAnonymousClass(const Tokens& tokens, size_t i) {
  for (++i; tokens.IsAny(i, "w.<>,?[@&") && tokens.Word(i) != "new";) i = tokens.Skip(i);
  return tokens.Is(i, '(') && tokens.Is(tokens.Skip(i), '{');
}

bool StartsType(const Tokens& tokens, size_t i) {
  const std::string_view word = tokens.Word(i);
  if (word == "new") return CreatesAnonymousClass(tokens, i);
  if (word == "record") return tokens.IsWord(i + 1) && tokens.IsAny(i + 2, "(<");
  return IsOneOf(word, {"class", "interface", "enum"}) && !tokens.Is(i - 1, '.');
}

constexpr MemberRules kRules = {.modifiers = {kModifierWords}, .starts_type = StartsType};

// What only its package can use counts as protected, the nearest of the three.
Definition Declared(SymbolKind kind, Node name, Node node, const Scope& scope,
                    const OutlineBuilder& out) {
  const bool is_public = kind == SymbolKind::kEnumMember ||
                         (scope.in_type() && out.KindOf(scope) == SymbolKind::kInterface);
  return Modifiers(kRules.modifiers, out.tokens(), node)
      .Declare(kind, name.range(), node, node["body"],
               is_public ? Visibility::kPublic : Visibility::kProtected, out);
}

void AddComponent(Node node, const Scope& scope, OutlineBuilder& out) {
  const Node name = node["name"] ? node["name"] : node.ChildOfType("variable_declarator")["name"];
  Definition component = Declared(SymbolKind::kProperty, name, node, scope, out);
  component.visibility = Visibility::kPublic;
  component.type = {component.signature.begin,
                    out.tokens()[out.tokens().IndexAt(name.begin()) - 1].end};
  if (component.type.begin < component.type.end) out.Add(component, scope);
}

void AddType(SymbolKind kind, Node node, const Scope& scope, OutlineBuilder& out) {
  Definition type = Declared(kind, node["name"], node, scope, out);
  type.parameters = node["parameters"].range();
  const Scope inside = out.Add(type, scope);
  for (const Node component : node["parameters"].Children()) AddComponent(component, inside, out);
  out.Visit(node["arguments"], inside.Local());
  out.VisitChildren(node["body"], inside);
}

void AddMethod(Node node, const Scope& scope, OutlineBuilder& out) {
  Definition method = Declared(scope.in_type() ? SymbolKind::kMethod : SymbolKind::kFunction,
                               node["name"], node, scope, out);
  method.parameters = node["parameters"].range();
  method.type = node["type"].range();
  out.Visit(node["body"], out.Add(method, scope));
}

void AddFields(Node node, const Scope& scope, OutlineBuilder& out) {
  const Modifiers modifiers(kRules.modifiers, out.tokens(), node);
  const bool is_constant =
      node.Is("constant_declaration") || (modifiers.Has("static") && modifiers.Has("final"));
  const SymbolKind kind = is_constant       ? SymbolKind::kConstant
                          : scope.in_type() ? SymbolKind::kProperty
                                            : SymbolKind::kVariable;
  const Definition shared = Declared(kind, node["declarator"]["name"], node, scope, out);
  for (const Node declarator : node.All("declarator")) {
    Definition field = shared;
    field.name = declarator["name"].range();
    field.signature =
        out.WithShortValue({field.signature.begin, declarator.end()}, declarator["value"].range());
    field.type = node["type"].range();
    out.Visit(declarator["value"], out.Add(field, scope).Local());
  }
}

void Visit(Node node, const Scope& scope, OutlineBuilder& out) {
  const Tokens& tokens = out.tokens();
  switch (node.type()) {
    case Id("package_declaration"): {
      const Node path = node.ChildOfType("scoped_identifier");
      return out.SetPackage((path ? path : node.ChildOfType("identifier")).range());
    }
    case Id("import_declaration"):
      return out.Add(ImportOfPath(node.range(), tokens, tokens.IndexAt(node.FirstChild().begin())));
    case Id("module_declaration"): {
      Definition module = Declared(SymbolKind::kNamespace, node["name"], node, scope, out);
      NameByPath(node["name"].range(), tokens, module);
      out.Add(module, scope);
      return;
    }
    case Id("class_declaration"):
    case Id("record_declaration"):
      return AddType(SymbolKind::kClass, node, scope, out);
    case Id("interface_declaration"):
    case Id("annotation_type_declaration"):
      return AddType(SymbolKind::kInterface, node, scope, out);
    case Id("enum_declaration"):
      return AddType(SymbolKind::kEnum, node, scope, out);
    case Id("enum_constant"):
      return AddType(SymbolKind::kEnumMember, node, scope, out);
    case Id("method_declaration"):
    case Id("constructor_declaration"):
    case Id("compact_constructor_declaration"):
    case Id("annotation_type_element_declaration"):
      return AddMethod(node, scope, out);
    case Id("local_variable_declaration"):
      return scope.in_module() ? AddFields(node, scope, out) : out.VisitChildren(node, scope);
    case Id("field_declaration"):
    case Id("constant_declaration"):
      return AddFields(node, scope, out);
    case Id("class_body"):  // Of an anonymous class, whose members go under what it stands in.
      return out.VisitChildren(node, {.parent = scope.parent, .place = Scope::Place::kType});
    case Id("block"):
      return out.VisitChildren(node, scope.Local());
    default:
      return out.VisitChildren(node, scope);
  }
}

// The grammar knows no qualified record patterns, and no modifiers in patterns.
bool IsMisjudgedPattern(const Tokens& tokens, size_t first) {
  constexpr size_t kMaxPattern = 200;
  size_t list = first;
  while (list - first < kMaxPattern && tokens.IsAny(list, "w.<>?")) {
    if (tokens.IsWord(list) && tokens.IsWord(list + 1)) return tokens.Word(first) == "final";
    ++list;
  }
  if (!tokens.Is(list, '(') || list == first) return tokens.Is(first, '@');
  for (size_t i = first; i < tokens[list].partner && i - first < kMaxPattern; ++i) {
    if (tokens.IsAny(i, ".@") || tokens.Word(i) == "final") return true;
  }
  return false;
}

bool IsMisjudged(const Tokens& tokens, size_t i) {
  const std::string_view word = tokens.Word(i);
  if (word.empty()) {  // A Unicode escape, or an annotation of `...`.
    return tokens.Is(i, '\\') ||
           (tokens.Is(i, '@') && tokens.Is(i + 2, '.') && tokens.Is(i + 3, '.'));
  }
  if (word == "case" || word == "instanceof") return IsMisjudgedPattern(tokens, i + 1);
  if (word == "this" || word == "super") return tokens.Is(i + 1, '(') && tokens.IsAny(i - 1, ";}");
  if (word == "_") return tokens.Is(i + 1, ',') && tokens.IsAny(i - 1, "w>");
  if (word == "interface" && tokens.Is(i - 1, '@')) {
    for (size_t member = i + 3; member < tokens[i + 2].partner; member = tokens.Skip(member)) {
      if (tokens.Word(member) == "record") return true;
    }
  }
  return word == "import" && tokens.Word(i + 1) == "module" && tokens.IsWord(i + 2);
}

void Abridge(Abridgement& out, ParseDepth depth) { AbridgeMembers(kRules, out, depth); }

}  // namespace

extern constexpr LanguageUnit kJavaUnit = {
    .language = Language::kJava,
    .name = "java",
    .title = "Java",
    .extensions = ".java ",
    .grammar = tree_sitter_java,
    .lexical_rules = {.quoting = Quoting::kJava},
    .parameter_style = ParameterStyle::kTypeThenName,
    .abridge = Abridge,
    .visit = Visit,
    .is_misjudged = IsMisjudged,
};

}  // namespace tandem::syntax
