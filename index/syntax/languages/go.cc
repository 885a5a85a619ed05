#include "index/syntax/language_unit.h"
#include "protocol/base/strings.h"
#include "protocol/base/utf8.h"

extern "C" const TSLanguage* tree_sitter_go();

namespace tandem::syntax {
namespace {

// Knows the capitals of the Latin-1, Greek and Cyrillic alphabets.
bool IsCapitalised(std::string_view name) {
  if (name.empty()) return false;
  const char32_t c = DecodeCharacter(name).code;
  return IsUpper(name[0]) || (c >= U'À' && c <= U'Þ') || (c >= U'Α' && c <= U'Ω') ||
         (c >= U'Ѐ' && c <= U'Я');
}

bool DeclaresType(const Tokens& tokens, size_t i) {
  return tokens.Word(i) == "type" && !tokens.Is(i + 1, ')');
}

// Empties the parameters and results of the function whose keyword is at `i`.
void SkimSignature(size_t i, Abridgement& out) {
  const Tokens& tokens = out.tokens();
  if (tokens.Is(++i, '(')) i = tokens.Skip(i);
  if (!tokens.IsWord(i++)) return;
  if (tokens.Is(i, '[')) i = tokens.Skip(i);
  for (; tokens.Is(i, '(') && !tokens[i].starts_line; i = tokens.Skip(i)) out.Hollow(i);
}

// Braces that belong to no struct or interface type hold statements or elements.
void Abridge(Abridgement& out, ParseDepth depth) {
  if (depth == ParseDepth::kFull) return;
  const Tokens& tokens = out.tokens();
  const TokenMarks types(tokens, DeclaresType);
  for (size_t i = 0, body_end = 0; i < tokens.size(); ++i) {
    if (i >= body_end && tokens[i].starts_line && tokens.Word(i) == "func") SkimSignature(i, out);
    if (!tokens.Is(i, '{') || IsOneOf(tokens.Word(i - 1), {"struct", "interface"})) continue;
    body_end = std::max<size_t>(body_end, tokens[i].partner);
    if (types.AnyIn(i, tokens[i].partner)) continue;
    out.Hollow(i);
    i = tokens[i].partner;
  }
}

Definition Named(SymbolKind kind, Node name, ByteRange extent) {
  const bool is_public = IsCapitalised(name.text());
  return {.kind = kind,
          .visibility = is_public ? Visibility::kPublic : Visibility::kPrivate,
          .exported = is_public,
          .name = name.text() == "_" ? ByteRange() : name.range(),
          .extent = extent,
          .signature = extent};
}

// `Ring` in `*Ring[T]`.
Node BaseType(Node type) {
  while (type.Is("pointer_type") || type.Is("generic_type") || type.Is("parenthesized_type")) {
    type = type.FirstChild();
  }
  return type;
}

void AddFunction(Node node, const Scope& scope, OutlineBuilder& out) {
  const bool is_method = !node.Is("function_declaration");
  Definition function =
      Named(is_method ? SymbolKind::kMethod : SymbolKind::kFunction, node["name"], node.range());
  const Node body = node["body"];
  function.exported &= !is_method;
  function.owner = BaseType(node["receiver"].FirstChild()["type"]).range();
  function.signature = OutlineBuilder::UpTo(function.extent, body);
  function.parameters = node["parameters"].range();
  function.type = node["result"].range();
  out.Visit(body, out.Add(function, scope));
}

// The braces of a struct or interface type, however it is wrapped: `[]*struct{...}`.
Node TypeWithMembers(Node type) {
  while (type.Is("pointer_type") || type.Is("slice_type") || type.Is("array_type")) {
    type = type.Is("pointer_type") ? type.FirstChild() : type["element"];
  }
  return type.Is("struct_type") || type.Is("interface_type") ? type : Node();
}

void VisitMembers(Node type, const Scope& scope, OutlineBuilder& out) {
  type = TypeWithMembers(type);
  for (const Node member : (type.Is("struct_type") ? type.FirstChild() : type).Children()) {
    if (member.Is("method_elem")) AddFunction(member, scope, out);
    if (member.Is("field_declaration")) out.Visit(member, scope);
  }
}

void AddType(Node node, const Scope& scope, OutlineBuilder& out) {
  const Node type = node["type"];
  Definition definition = Named(SymbolKind::kType, node["name"], scope.ExtentOf(node));
  if (type.Is("struct_type") || type.Is("interface_type")) {
    const bool is_struct = type.Is("struct_type");
    definition.kind = is_struct ? SymbolKind::kStruct : SymbolKind::kInterface;
    definition.signature.end =
        type.begin() + std::string_view(is_struct ? "struct" : "interface").size();
  } else {
    definition.type = type.range();
  }
  VisitMembers(type, out.Add(definition, scope), out);
}

// Constants, variables and fields. An embedded field only mentions a type defined elsewhere.
void AddValues(SymbolKind kind, Node node, const Scope& scope, OutlineBuilder& out) {
  const Node type = node["type"];
  const Node value = node["value"];
  Scope inside = scope.Local();
  if (!scope.is_local()) {
    const ByteRange extent = scope.ExtentOf(node);
    const ByteRange signature = kind == SymbolKind::kProperty
                                    ? ByteRange{extent.begin, type.end()}
                                    : out.WithShortValue(extent, value.range());
    for (const Node name : node.All("name")) {
      Definition definition = Named(kind, name, extent);
      definition.signature = signature;
      definition.type = type.range();
      inside = out.Add(definition, scope);
    }
    VisitMembers(type, inside, out);
  }
  out.Visit(value, inside.Local());
}

void Visit(Node node, const Scope& scope, OutlineBuilder& out) {
  switch (node.type()) {
    case Id("function_declaration"):
    case Id("method_declaration"):
      return AddFunction(node, scope, out);
    case Id("import_declaration"):
    case Id("type_declaration"):
    case Id("const_declaration"):
    case Id("var_declaration"):
      if (const Node spec = node.FirstChild(); !node.HasToken("(") && !spec.HasToken("(")) {
        return out.Visit(spec, scope.WrappedIn(node.range()));
      }
      return out.VisitChildren(node, scope);
    case Id("package_clause"):
      return out.SetPackage(node.FirstChild().range());
    case Id("import_spec"):
      return out.Add(Import{.extent = scope.ExtentOf(node),
                            .source = Unquoted(node["path"].range()),
                            .alias = node["name"].range()});
    case Id("type_spec"):
    case Id("type_alias"):
      return AddType(node, scope, out);
    case Id("const_spec"):
      return AddValues(SymbolKind::kConstant, node, scope, out);
    case Id("var_spec"):
      return AddValues(SymbolKind::kVariable, node, scope, out);
    case Id("field_declaration"):
      if (scope.in_type()) AddValues(SymbolKind::kProperty, node, scope, out);
      return;
    case Id("block"):
      return out.VisitChildren(node, scope.Local());
    default:
      return out.VisitChildren(node, scope);
  }
}

// The grammar wants a type first in any call of `new` or `make`.
bool StartsWithValue(const Tokens& tokens, size_t call) {
  for (size_t i = call + 1; i < tokens[call].partner && !tokens.Is(i, ','); i = tokens.Skip(i)) {
    const std::string_view word = tokens.Word(i);
    if (IsOneOf(word, {"func", "chan", "struct", "interface"})) return false;
    if (tokens.IsAny(i, "ns+-/%&|!<>E{") || (!word.empty() && tokens.Is(i + 1, '('))) return true;
  }
  return false;
}

bool IsMisjudged(const Tokens& tokens, size_t i) {
  const std::string_view word = tokens.Word(i);
  if (word.empty() || !tokens.Is(i + 1, '(')) return tokens.Is(i, ':') && tokens.Is(i + 1, ';');
  const size_t after = tokens.Skip(i + 1);
  if (word == "const")
    return after > i + 3 && !tokens[after - 1].starts_line && !tokens[after - 1].mended;
  if (word == "func") {  // A method with type parameters.
    return tokens[i].starts_line && tokens.IsWord(after) && tokens.Word(after) != "map" &&
           tokens.Is(after + 1, '[');
  }
  return (word == "new" || word == "make") && !tokens.Is(i - 1, '.') &&
         StartsWithValue(tokens, i + 1);
}

constexpr Introducer kIntroducers[] = {{"func", SymbolKind::kFunction},
                                       {"type", SymbolKind::kType},
                                       {"const", SymbolKind::kConstant},
                                       {"var", SymbolKind::kVariable}};

}  // namespace

extern constexpr LanguageUnit kGoUnit = {
    .language = Language::kGo,
    .name = "go",
    .title = "Go",
    .extensions = ".go ",
    .grammar = tree_sitter_go,
    .lexical_rules = {.quoting = Quoting::kGo},
    .parameter_style = ParameterStyle::kNameThenType,
    .abridge = Abridge,
    .visit = Visit,
    .introducers = kIntroducers,
    .is_public_name = IsCapitalised,
    .is_misjudged = IsMisjudged,
};

}  // namespace tandem::syntax
