#include <utility>

#include "index/syntax/language_unit.h"
#include "index/syntax/languages/member_skim.h"

extern "C" const TSLanguage* tree_sitter_swift();

namespace tandem::syntax {
namespace {

constexpr std::string_view kModifierWords[] = {
    "public",   "open",        "package",   "internal",  "fileprivate", "private",
    "static",   "class",       "final",     "override",  "required",    "convenience",
    "mutating", "nonmutating", "lazy",      "weak",      "unowned",     "dynamic",
    "optional", "indirect",    "prefix",    "postfix",   "infix",       "nonisolated",
    "isolated", "distributed", "consuming", "borrowing", "__consuming", "async"};

bool StartsType(const Tokens& tokens, size_t i) {
  return IsOneOf(tokens.Word(i), {"class", "struct", "enum", "protocol", "extension", "actor"}) &&
         tokens.IsAny(i + 1, "w[") && !tokens[i + 1].starts_line && !tokens.Is(i - 1, '.') &&
         tokens.Word(i - 1) != "import" && tokens.IsAny(i + 2, "{:<.w") &&
         (!tokens.IsWord(i + 2) || tokens.Word(i + 2) == "where" || tokens.Is(i + 1, '['));
}

// Without their observers, a property's braces would read as a closure after its value.
bool StartsLocal(const Tokens& tokens, size_t i) {
  return IsOneOf(tokens.Word(i), {"func", "typealias", "willSet", "didSet"});
}

bool StartsDeclaration(const Tokens& tokens, size_t i) {
  const std::string_view word = tokens.Word(i);
  if (IsOneOf(word, {"init", "subscript"})) return tokens.IsAny(i + 1, "(<?!");
  if (IsOneOf(word, {"actor", "macro"})) return tokens.IsWord(i + 1) && !tokens[i + 1].starts_line;
  return IsOneOf(word,
                 {"class", "struct", "enum", "protocol", "extension", "func", "deinit", "var",
                  "let", "case", "typealias", "associatedtype", "import", "precedencegroup"}) &&
         !tokens.Is(i + 1, ':');
}

constexpr MemberRules kRules = {.modifiers = {kModifierWords},
                                .starts_type = StartsType,
                                .starts_local = StartsLocal,
                                .starts_declaration = StartsDeclaration,
                                .wants_bodies = true};

Modifiers ModifiersOf(Node node, const OutlineBuilder& out) {
  return {kRules.modifiers, out.tokens(), node};
}

Definition Declared(SymbolKind kind, ByteRange name, Node node, Node body, const Scope& scope,
                    const OutlineBuilder& out) {
  return ModifiersOf(node, out).Declare(kind, name, node, body, scope.visibility, out);
}

// The rest of `signature` after the first token of `kind` from `first` on, without constraints.
ByteRange TypeAfter(char kind, const Tokens& tokens, size_t first, ByteRange signature) {
  const auto is_inside = [&](size_t i) {
    return i < tokens.size() && tokens[i].begin < signature.end;
  };
  while (is_inside(first) && !tokens.Is(first, kind)) first = tokens.Skip(first);
  size_t end = ++first;
  while (is_inside(end) && tokens.Word(end) != "where") end = tokens.Skip(end);
  return end > first ? ByteRange{tokens[first].begin, tokens[end - 1].end} : ByteRange();
}

void AddType(Node node, const Scope& scope, OutlineBuilder& out) {
  const SymbolKind kind = node.HasToken("extension")  ? SymbolKind::kImpl
                          : node.HasToken("protocol") ? SymbolKind::kInterface
                          : node.HasToken("struct")   ? SymbolKind::kStruct
                          : node.HasToken("enum")     ? SymbolKind::kEnum
                                                      : SymbolKind::kClass;
  Definition type = Declared(kind, node["name"].range(), node, node["body"], scope, out);
  const bool is_extension = kind == SymbolKind::kImpl;
  // An extension's modifier is the default for its members.
  const Visibility members =
      is_extension ? std::exchange(type.visibility, Visibility::kPublic) : Visibility::kPublic;
  type.exported &= !is_extension;
  if (is_extension) NameByPath(type.name, out.tokens(), type);
  Scope inside = out.Add(type, scope);
  inside.visibility = members;
  out.VisitChildren(node["body"], inside);
}

// Functions and macros; and initializers, deinitializers and subscripts, named by their keywords.
void AddFunction(Node node, const Scope& scope, OutlineBuilder& out) {
  const Tokens& tokens = out.tokens();
  const size_t keyword = ModifiersOf(node, out).end();
  const bool is_macro = node.Is("macro_declaration");
  const bool is_named = is_macro || tokens.Word(keyword) == "func";
  const ByteRange name = is_named && !tokens.IsWord(keyword + 1)
                             ? node["name"].range()
                             : tokens[keyword + (is_named ? 1 : 0)].range();
  if (name.begin < node.begin() || name.end > node.end()) return;
  const Node body = is_macro       ? node["definition"]
                    : node["body"] ? node["body"]
                                   : node.ChildOfType("computed_property");
  const SymbolKind kind = is_macro          ? SymbolKind::kMacro
                          : scope.in_type() ? SymbolKind::kMethod
                                            : SymbolKind::kFunction;
  Definition function = Declared(kind, name, node, body, scope, out);
  size_t list = tokens.IndexAt(name.end);
  while (list < tokens.size() && !tokens.Is(list, '(') && tokens[list].end < function.signature.end)
    ++list;
  if (tokens.Is(list, '(') && tokens[list].begin < function.signature.end) {
    function.parameters = {tokens[list].begin, tokens[tokens[list].partner].end};
    function.type = TypeAfter(Token::kArrow, tokens, list, function.signature);
  }
  out.Visit(body, out.Add(function, scope));
}

// Each binding is a pattern followed by any of a type, a value and accessors.
void AddProperties(Node node, const Scope& scope, OutlineBuilder& out) {
  const Tokens& tokens = out.tokens();
  const size_t keyword = ModifiersOf(node, out).end();
  const SymbolKind kind = scope.in_type()                 ? SymbolKind::kProperty
                          : tokens.Word(keyword) == "let" ? SymbolKind::kConstant
                                                          : SymbolKind::kVariable;
  const std::vector<Node> parts = node.Children();
  const Definition shared = Declared(kind, {node.end(), node.end()}, node, {}, scope, out);
  Scope inside = scope.Local();
  for (size_t i = 0; i < parts.size(); ++i) {
    if (!parts[i].Is("pattern")) {
      out.Visit(parts[i], inside);
      continue;
    }
    const auto part_at = [&](size_t at) { return at < parts.size() ? parts[at] : Node(); };
    const bool is_typed = part_at(i + 1).Is("type_annotation");
    const size_t last = is_typed ? i + 1 : i;
    Definition property = shared;
    property.signature.end = parts[last].end();
    if (is_typed)
      property.type = TypeAfter(':', tokens, tokens.IndexAt(parts[i].end()), property.signature);
    if (const size_t sign = tokens.IndexAt(property.signature.end);
        tokens.Is(sign, '=') && tokens[sign].end < node.end()) {
      // `nil` is no node.
      const ByteRange value = tokens[sign + 1].range();
      const Node next = part_at(last + 1);
      property.signature = out.WithShortValue(property.signature,
                                              next.begin() == value.begin ? next.range() : value);
    }
    // In a protocol the pattern takes in the keyword.
    const uint32_t begin = std::max(parts[i].begin(), tokens[keyword].end);
    for (size_t word = tokens.IndexAt(begin); word < tokens.IndexAt(parts[i].end()); ++word) {
      if (!tokens.IsWord(word) || tokens.Word(word) == "_") continue;
      property.name = BareName(tokens[word].range(), tokens.text);
      inside = out.Add(property, scope).Local();
    }
  }
}

void AddCases(Node node, const Scope& scope, OutlineBuilder& out) {
  const Tokens& tokens = out.tokens();
  const Definition shared =
      Declared(SymbolKind::kEnumMember, node["name"].range(), node, {}, scope, out);
  for (const Node name : node.All("name")) {
    Definition member = shared;
    member.name = BareName(name.range(), tokens.text);
    if (const size_t next = tokens.IndexAt(name.end()); tokens.Is(next, '(')) {
      member.parameters = {tokens[next].begin, tokens[tokens[next].partner].end};
    }
    out.Add(member, scope);
  }
}

// What is named right after its keyword, and has no members.
void AddNamed(SymbolKind kind, Node node, const Scope& scope, OutlineBuilder& out) {
  const Tokens& tokens = out.tokens();
  const size_t name = ModifiersOf(node, out).end() + 1;
  if (!tokens.IsWord(name) || tokens[name].end > node.end()) return;
  Definition definition = Declared(kind, tokens[name].range(), node, {}, scope, out);
  if (node.Is("precedence_group_declaration")) definition.signature.end = tokens[name].end;
  definition.type = TypeAfter('=', tokens, name, definition.signature);
  out.Add(definition, scope);
}

// `import struct Shapes.Circle` takes one name. Without the kind, the whole path is a module.
void AddImport(Node node, OutlineBuilder& out) {
  const Tokens& tokens = out.tokens();
  const Modifiers modifiers = ModifiersOf(node, out);
  const ByteRange path = node.ChildOfType("identifier").range();
  const size_t first = tokens.IndexAt(path.begin);
  Import import = first > modifiers.end() + 1 ? ImportOfPath(node.range(), tokens, first)
                                              : Import{.extent = node.range(), .source = path};
  import.reexported = node.text().starts_with("@_exported");
  out.Add(import);
}

void Visit(Node node, const Scope& scope, OutlineBuilder& out) {
  switch (node.type()) {
    case Id("import_declaration"):
      return AddImport(node, out);
    case Id("class_declaration"):
    case Id("protocol_declaration"):
      return AddType(node, scope, out);
    case Id("function_declaration"):
    case Id("protocol_function_declaration"):
    case Id("init_declaration"):
    case Id("deinit_declaration"):
    case Id("subscript_declaration"):
    case Id("macro_declaration"):
      return AddFunction(node, scope, out);
    case Id("property_declaration"):
    case Id("protocol_property_declaration"):
      return scope.is_local() ? out.VisitChildren(node, scope) : AddProperties(node, scope, out);
    case Id("enum_entry"):
      return AddCases(node, scope, out);
    case Id("typealias_declaration"):
    case Id("associatedtype_declaration"):
    case Id("precedence_group_declaration"):
      return AddNamed(SymbolKind::kType, node, scope, out);
    case Id("source_file"):
    case Id("ERROR"):
      return out.VisitChildren(node, scope);
    default:
      return out.VisitChildren(node, scope.Local());
  }
}

void Abridge(Abridgement& out, ParseDepth depth) { AbridgeMembers(kRules, out, depth); }

constexpr Introducer kIntroducers[] = {
    {"func", SymbolKind::kFunction},      {"class", SymbolKind::kClass},
    {"struct", SymbolKind::kStruct},      {"enum", SymbolKind::kEnum},
    {"protocol", SymbolKind::kInterface}, {"extension", SymbolKind::kImpl}};

}  // namespace

extern constexpr LanguageUnit kSwiftUnit = {
    .language = Language::kSwift,
    .name = "swift",
    .title = "Swift",
    .extensions = ".swift ",
    .grammar = tree_sitter_swift,
    .lexical_rules = {.quoting = Quoting::kSwift, .nested_comments = true, .directives = true},
    .abridge = Abridge,
    .visit = Visit,
    .introducers = kIntroducers,
};

}  // namespace tandem::syntax
