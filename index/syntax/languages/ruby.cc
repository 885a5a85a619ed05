#include "index/syntax/language_unit.h"
#include "protocol/base/strings.h"

extern "C" const TSLanguage* tree_sitter_ruby();

namespace tandem::syntax {
namespace {

// What a symbol or a string spells, if that is known without running the program.
ByteRange Spelled(Node node) {
  if (node.Is("simple_symbol")) return {node.begin() + 1, node.end()};
  if (!node.Is("string") && !node.Is("delimited_symbol")) return {};
  const std::vector<Node> parts = node.Children();
  return parts.size() == 1 && parts[0].Is("string_content") ? parts[0].range() : ByteRange();
}

ByteRange MethodName(Node node) {
  return node.Is("simple_symbol") || node.Is("delimited_symbol") ? Spelled(node) : node.range();
}

std::optional<Visibility> VisibilitySetBy(std::string_view method) {
  if (IsOneOf(method, {"private", "private_class_method", "private_constant"}))
    return Visibility::kPrivate;
  if (method == "protected") return Visibility::kProtected;
  if (IsOneOf(method, {"public", "public_class_method", "module_function"}))
    return Visibility::kPublic;
  return std::nullopt;
}

// A heredoc's body follows the statement that opens it.
ByteRange WithHeredocs(ByteRange statement, const Tokens& tokens) {
  size_t i = tokens.IndexAt(statement.end);
  const bool is_followed = tokens.IsAny(i, "sf") && IsSpace(tokens.text[tokens[i].begin]);
  if (!is_followed && tokens[i - 1].end <= statement.end) return statement;
  while (!tokens[i].starts_line) ++i;
  return {statement.begin, tokens[i - 1].end};
}

// `A::B` names B, which belongs to A.
Definition Constant(SymbolKind kind, Node path, ByteRange extent) {
  const bool is_scoped = path.Is("scope_resolution");
  return {.kind = kind,
          .exported = true,
          .name = (is_scoped ? path["name"] : path).range(),
          .owner = path["scope"].range(),
          .extent = extent};
}

Definition Method(ByteRange name, ByteRange extent, const Scope& scope, const OutlineBuilder& out) {
  const bool is_free = !out.KindOf(scope);
  return {.kind = is_free ? SymbolKind::kFunction : SymbolKind::kMethod,
          .visibility = scope.visibility,
          .exported = is_free && scope.visibility == Visibility::kPublic,
          .name = name,
          .extent = extent,
          .signature = extent};
}

void AddModule(Node node, const Scope& scope, OutlineBuilder& out) {
  Definition module = Constant(node.Is("class") ? SymbolKind::kClass : SymbolKind::kNamespace,
                               node["name"], node.range());
  module.signature = {node.begin(), std::max(node["name"].end(), node["superclass"].end())};
  out.Visit(node["body"], out.Add(module, scope));
}

void AddMethod(Node node, const Scope& scope, OutlineBuilder& out) {
  Definition method =
      Method(node["name"].range(), WithHeredocs(scope.ExtentOf(node), out.tokens()), scope, out);
  method.parameters = node["parameters"].range();
  method.signature.end = std::max(method.name.end, method.parameters.end);
  if (const Node object = node["object"]) {
    method.kind = SymbolKind::kMethod;
    method.exported = false;
    // A `private` section does not reach these.
    if (scope.wrapper.empty()) method.visibility = Visibility::kPublic;
    if (!object.Is("self") && object.text() != out.NameOf(scope)) method.owner = object.range();
  }
  out.Visit(node["body"], out.Add(method, scope));
}

void AddProperties(Node call, ByteRange extent, const Scope& scope, OutlineBuilder& out) {
  for (const Node argument : call["arguments"].Children()) {
    const ByteRange whole = extent.empty() ? argument.range() : extent;
    out.Add({.kind = SymbolKind::kProperty,
             .visibility = scope.visibility,
             .name = Spelled(argument),
             .extent = whole,
             .signature = whole},
            scope);
  }
}

// `Point = Struct.new(:x, :y) do ... end` and the like.
std::optional<SymbolKind> KindMadeBy(Node call) {
  const std::string_view maker = call["receiver"].text();
  if (call["method"].text() != (maker == "Data" ? "define" : "new")) return std::nullopt;
  if (IsOneOf(maker, {"Class", "Struct", "Data"})) return SymbolKind::kClass;
  return maker == "Module" ? std::optional(SymbolKind::kNamespace) : std::nullopt;
}

void AddAssigned(Node node, const Scope& scope, OutlineBuilder& out) {
  const Node left = node["left"];
  const Node value = node["right"];
  const ByteRange extent = WithHeredocs(scope.ExtentOf(node), out.tokens());
  for (const Node target : left.Is("left_assignment_list") ? left.Children() : std::vector{left}) {
    Definition definition = Constant(SymbolKind::kConstant, target, extent);
    definition.signature = out.WithShortValue(scope.ExtentOf(node), value.range());
    if (target.Is("global_variable") || target.Is("class_variable")) {
      if (scope.is_local() || !IsWordByte(target.text().back())) continue;
      definition.kind = target.Is("class_variable") ? SymbolKind::kProperty : SymbolKind::kVariable;
      out.AddIf(OutlineBuilder::Condition::kFirstOfItsName, definition, scope);
    } else if (!target.Is("constant") && !target.Is("scope_resolution")) {
      continue;
    } else if (const std::optional<SymbolKind> kind = KindMadeBy(value)) {
      definition.kind = *kind;
      definition.signature = OutlineBuilder::UpTo(extent, value["block"]);
      const Scope inside = out.Add(definition, scope);
      AddProperties(value, {}, inside, out);
      return out.Visit(value["block"], inside);
    } else {
      out.Add(definition, scope);
    }
  }
  // In `A = B = 1`, both have the whole statement.
  out.Visit(value, value.Is("assignment") ? scope.WrappedIn(node.range()) : scope.Local());
}

// Whether the call is one of those by which Ruby declares.
bool AddDeclared(Node call, const Scope& scope, OutlineBuilder& out) {
  const std::string_view method = call["method"].text();
  const std::vector<Node> arguments = call["arguments"].Children();
  const ByteRange extent = scope.ExtentOf(call);
  if (arguments.empty()) return false;
  if (IsOneOf(method, {"require", "require_relative", "load", "autoload"})) {
    const bool is_named = method == "autoload";
    if (is_named && arguments.size() < 2) return false;
    out.Add(Import{.extent = extent,
                   .source = Spelled(arguments[is_named ? 1 : 0]),
                   .name = is_named ? Spelled(arguments[0]) : ByteRange()});
  } else if (IsOneOf(method, {"attr", "attr_reader", "attr_writer", "attr_accessor"})) {
    AddProperties(call, extent, scope, out);
  } else if (IsOneOf(method, {"alias_method", "define_method", "define_singleton_method"})) {
    Definition defined = Method(Spelled(arguments[0]), extent, scope, out);
    defined.signature = OutlineBuilder::UpTo(extent, call["block"]);
    out.Visit(call["block"], out.Add(defined, scope));
  } else if (const std::optional<Visibility> visibility = VisibilitySetBy(method)) {
    Scope marked = arguments.size() == 1 ? scope.WrappedIn(extent) : scope;
    marked.visibility = *visibility;
    for (const Node argument : arguments) {
      const std::string_view name = Spelled(argument).In(out.tokens().text);
      name.empty() ? out.Visit(argument, marked) : out.SetVisibilityByName(name, marked);
    }
  } else if (arguments[0].Is("method") || arguments[0].Is("singleton_method")) {
    if (arguments.size() > 1) return false;
    out.Visit(arguments[0], scope.WrappedIn(extent));  // `memoize def total`.
  } else {
    return false;
  }
  return true;
}

void VisitStatements(Node body, Scope scope, OutlineBuilder& out) {
  scope.wrapper = {};
  for (const Node statement : body.Children()) {
    if (statement.Is("identifier")) {
      scope.visibility = VisibilitySetBy(statement.text()).value_or(scope.visibility);
    }
    out.Visit(statement, scope);
  }
}

void Visit(Node node, const Scope& scope, OutlineBuilder& out) {
  switch (node.type()) {
    case Id("class"):
    case Id("module"):
      return AddModule(node, scope, out);
    case Id("singleton_class"):
      return out.Visit(node["body"], {.parent = scope.parent, .place = scope.place});
    case Id("method"):
    case Id("singleton_method"):
      return AddMethod(node, scope, out);
    case Id("alias"):
      if (node["name"].Is("global_variable")) return;
      out.Add(Method(MethodName(node["name"]), scope.ExtentOf(node), scope, out), scope);
      return;
    case Id("assignment"):
      return AddAssigned(node, scope, out);
    case Id("operator_assignment"):
      return node.HasToken("||=") ? AddAssigned(node, scope, out) : out.VisitChildren(node, scope);
    case Id("call"):
      if (const Node receiver = node["receiver"]; !receiver || receiver.Is("self")) {
        if (AddDeclared(node, scope, out)) return;
      }
      return out.VisitChildren(node, scope);
    case Id("program"):
    case Id("body_statement"):
    case Id("ERROR"):
      return VisitStatements(node, scope, out);
    default:
      return out.VisitChildren(node, scope);
  }
}

// `def greet(name) = puts name`: a call without brackets as the body of an endless method.
bool HasCommandForBody(const Tokens& tokens, size_t i) {
  while (!tokens.Is(i, '=') && !tokens[i + 1].starts_line) i = tokens.Skip(i);
  if (!tokens.Is(i, '=')) return false;
  for (++i; !tokens[i + 1].starts_line; ++i) {
    if (tokens.IsWord(i) && tokens.IsAny(i + 1, "wsfn:") && tokens[i].end < tokens[i + 1].begin)
      return true;
  }
  return false;
}

bool IsMisjudged(const Tokens& tokens, size_t i) {
  const std::string_view rest = tokens.text.substr(tokens[i].begin);
  if (rest.starts_with(":$") || (tokens.Word(i) == "def" && HasCommandForBody(tokens, i)))
    return true;
  if (tokens.Is(i, Token::kArrow)) return tokens.Is(i + 1, '(') && tokens.Holds(i + 1, ";");
  // In `a /2` and `a ?b :c`, all depends on whether `a` is a variable.
  return rest.size() > 1 && (rest[0] == '/' || rest[0] == '?') && !IsSpace(rest[1]) &&
         rest[1] != '=' && tokens.IsWord(i - 1) && tokens[i - 1].end < tokens[i].begin &&
         !tokens[i].starts_line &&
         !IsOneOf(tokens.Word(i - 1), {"when", "if", "unless", "and", "or"});
}

constexpr std::string_view kTextTypes[] = {"regex",     "subshell",         "symbol_array",
                                           "character", "delimited_symbol", "uninterpreted"};

constexpr Introducer kIntroducers[] = {{"def", SymbolKind::kFunction},
                                       {"class", SymbolKind::kClass},
                                       {"module", SymbolKind::kNamespace}};

}  // namespace

extern constexpr LanguageUnit kRubyUnit = {
    .language = Language::kRuby,
    .name = "ruby",
    .title = "Ruby",
    .extensions = ".rb .rake .gemspec .ru .rbi .jbuilder .podspec ",
    .file_names = "Rakefile Gemfile Guardfile Podfile Vagrantfile Brewfile Fastfile Capfile ",
    .interpreters = "ruby jruby truffleruby ",
    .grammar = tree_sitter_ruby,
    .lexical_rules = {.quoting = Quoting::kPython, .hash_comments = true},
    .parameter_style = ParameterStyle::kNameOnly,
    .is_lexed_by_grammar = true,
    .text_types = kTextTypes,
    .visit = Visit,
    .introducers = kIntroducers,
    .is_misjudged = IsMisjudged,
};

}  // namespace tandem::syntax
