#include "index/binding/languages/php.h"

#include <algorithm>

#include "protocol/base/strings.h"

namespace tandem::binding {
namespace {

constexpr size_t kLongestDoc = 8192;
constexpr int kDeepestDocumentedType = 4;
constexpr size_t kMostQualifiers = 64;

// The first of `stops` that is outside all brackets, or the end.
size_t FindOutsideBrackets(std::string_view text, std::string_view stops) {
  int depth = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    if (depth == 0 && stops.find(text[i]) != std::string_view::npos) return i;
    if (text[i] == '<' || text[i] == '(' || text[i] == '{') ++depth;
    if (text[i] == '>' || text[i] == ')' || text[i] == '}') --depth;
  }
  return text.size();
}

bool IsScalar(std::string_view type) {
  return IsOneOf(type, {"string", "int", "float", "bool", "true", "false"});
}

bool IsEmptyType(std::string_view type) { return IsOneOf(type, {"null", "void", "never"}); }

Spaces SpacesImportedBy(Node node, Spaces otherwise) {
  if (node.HasToken("function")) return space::kCallable;
  return node.HasToken("const") ? PhpBinder::kConstant : otherwise;
}

Spaces SpacesOf(Language, SymbolKind kind) {
  switch (kind) {
    case SymbolKind::kNamespace:
      return space::kQualifier;
    case SymbolKind::kFunction:
    case SymbolKind::kMethod:
      return space::kCallable;
    case SymbolKind::kConstant:
    case SymbolKind::kEnumMember:
      return PhpBinder::kConstant;
    case SymbolKind::kVariable:
    case SymbolKind::kProperty:
      return space::kValue;
    default:
      return space::kType;
  }
}

}  // namespace

std::string_view TypeInDoc(std::string_view doc, std::string_view tag, std::string_view name) {
  for (size_t at = doc.find(tag); at != doc.npos; at = doc.find(tag, at + 1)) {
    std::string_view rest = doc.substr(at + tag.size());
    rest = Trim(rest.substr(0, rest.find('\n')));
    const std::string_view type = rest.substr(0, FindOutsideBrackets(rest, " \t*"));
    rest = Trim(rest.substr(type.size()));
    if (name.empty() || (rest.starts_with('$') && rest.substr(1).starts_with(name) &&
                         (rest.size() == name.size() + 1 || !IsWordByte(rest[name.size() + 1])))) {
      return type;
    }
  }
  return {};
}

std::string_view PhpBinder::DocOf(Node node) const {
  const size_t begin = node.begin() - std::min<size_t>(node.begin(), kLongestDoc);
  const std::string_view before =
      Trim(std::string_view(out_.text).substr(begin, node.begin() - begin));
  const size_t start = before.ends_with("*/") ? before.rfind("/*") : before.npos;
  return start == before.npos ? "" : before.substr(start);
}

void PhpBinder::BindFile(Node root) {
  global_names_ = NewScope(Scope::Kind::kNamespace);
  ScopeAt(global_names_).parent = kNoScope;
  ScopeAt(global_names_).shared = Namespace("");
  OpenNamespace({});
  BindChildren(root);
}

void PhpBinder::OpenNamespace(Node name) {
  std::string path(name.text());
  std::ranges::replace(path, '\\', '.');
  for (const Node part : name.Children()) Ignore(part);
  names_ = {Keep(path), NewScope(Scope::Kind::kNamespace), NewScope(Scope::Kind::kNamespace)};
  ScopeAt(names_.types).parent = kNoScope;
  ScopeAt(names_.functions).parent = global_names_;
  ScopeAt(names_.types).shared = ScopeAt(names_.functions).shared = Namespace(names_.path);
}

ExprId PhpBinder::Within(std::string_view& path, std::string_view written, uint32_t offset,
                         Spaces spaces) {
  const std::vector<std::string_view> parts = Split(written, '\\');
  ExprId last = kUnknown;
  for (size_t i = 0; i < parts.size() && parts.size() < kMostQualifiers; ++i) {
    if (parts[i].empty()) continue;
    last = Member(Namespace(path), parts[i],
                  i + 1 == parts.size() ? spaces : Spaces{space::kQualifier});
    if (offset != kNowhere) Use(last, offset + (parts[i].data() - written.data()));
    path = path.empty() ? parts[i] : Keep(std::string(path) + '.' + std::string(parts[i]));
  }
  return last;
}

ExprId PhpBinder::Qualified(std::string_view written, uint32_t offset, Spaces spaces) {
  const size_t slash = written.find('\\');
  if (slash == std::string_view::npos) {
    const auto among = Enter(spaces == space::kType ? names_.types : names_.functions);
    const ExprId name = Name(written, offset, spaces);
    return offset == kNowhere ? name : Use(name, offset);
  }
  const std::string_view first = written.substr(0, slash);
  const auto alias = names_.aliases.find(first);
  std::string_view path = first.empty() ? "" : names_.path;
  if (alias == names_.aliases.end() && first != "namespace") {
    return Within(path, written, offset, spaces);
  }
  if (alias != names_.aliases.end()) {
    path = alias->second;
    const size_t dot = path.rfind('.');
    const ExprId outer = Namespace(path.substr(0, dot == std::string_view::npos ? 0 : dot));
    if (offset != kNowhere) Use(Member(outer, path.substr(dot + 1), space::kQualifier), offset);
  }
  return Within(path, written.substr(slash), offset == kNowhere ? offset : offset + slash, spaces);
}

void PhpBinder::BindUse(Node node) {
  const Node group = node["body"];
  const Node prefix = node.ChildOfType("namespace_name");
  std::string_view common;
  Within(common, prefix.text(), prefix.begin(), space::kQualifier);
  Spaces spaces = SpacesImportedBy(node, space::kType);
  for (const Node clause : (group ? group : node).Children()) {
    if (!clause.Is("namespace_use_clause")) continue;
    const Spaces own = SpacesImportedBy(clause, spaces);
    // In `use function a, b`, the keyword is for both.
    if (!group) spaces = own;
    const Node written = clause.FirstChild();
    std::string_view path = common;
    const ExprId value = Within(path, written.text(), written.begin(), own);
    Node name = clause["alias"];
    if (!name) name = written.Is("name") ? written : written.ChildOfType("name");
    if (own == space::kType) names_.aliases[name.text()] = path;
    const auto among = Enter(own == space::kType ? names_.types : names_.functions);
    Declare(Kind::kImport, name, own).value = value;
  }
}

ExprId PhpBinder::ClassNamed(std::string_view written, uint32_t offset) {
  if (written == "parent") return class_.parent;
  if (written == "self" && !class_.is_trait) return Object(class_.scope);
  if (IsOneOf(written, {"self", "static", "$this"})) return Self(class_.scope);
  return InstanceOf(Qualified(written, offset, space::kType));
}

ExprId PhpBinder::LowerType(Node node) {
  switch (node.type()) {
    case Id("name"):
    case Id("qualified_name"):
    case Id("relative_name"):
      return ClassNamed(node.text(), node.begin());
    case Id("primitive_type"):
    case Id("bottom_type"):
      if (node.text() == "static") return Self(class_.scope);
      if (IsEmptyType(node.text())) return Nothing();
      return IsScalar(node.text()) ? Plain() : kUnknown;
    default:
      return Either(Types(node.Children()));
  }
}

// An array is taken for a tuple whose one item is each of its elements.
ExprId PhpBinder::DocumentedType(std::string_view written, int depth) {
  written = Trim(written);
  if (written.starts_with('?')) written.remove_prefix(1);
  if (written.empty() || depth > kDeepestDocumentedType) return kUnknown;
  if (const size_t bar = FindOutsideBrackets(written, "|&"); bar < written.size()) {
    return Either({DocumentedType(written.substr(0, bar), depth + 1),
                   DocumentedType(written.substr(bar + 1), depth + 1)});
  }
  if (written.ends_with("[]")) {
    return Tuple({DocumentedType(written.substr(0, written.size() - 2), depth + 1)});
  }
  const std::string_view name = written.substr(0, written.find('<'));
  if (IsOneOf(name, {"array", "list", "iterable"}) && written.ends_with('>')) {
    const std::string_view inside =
        written.substr(name.size() + 1, written.size() - name.size() - 2);
    const size_t comma = FindOutsideBrackets(inside, ",");
    return Tuple({DocumentedType(inside.substr(comma < inside.size() ? comma + 1 : 0), depth + 1)});
  }
  if (IsEmptyType(name)) return Nothing();
  return IsScalar(name) ? Plain() : ClassNamed(name, kNowhere);
}

ExprId PhpBinder::TypeOrDocumented(Node type, std::string_view documented) {
  const ExprId declared = Type(type);
  const bool is_vague =
      IsOneOf(type.text(), {"", "array", "?array", "iterable", "mixed", "object"});
  return is_vague || IsOneOf(documented, {"$this", "static"}) ? DocumentedType(documented)
                                                              : declared;
}

ExprId PhpBinder::BindClass(Node node) {
  Bind(node["attributes"]);
  Bind(node.ChildOfType("arguments"));
  Class inner{.is_trait = node.Is("trait_declaration")};
  if (node["name"]) {
    const auto among = Enter(names_.types);
    inner.scope = AddBody(Declare(Kind::kType, node["name"], space::kType), Scope::Kind::kType);
  } else {
    inner.scope = NewScope(Scope::Kind::kType);
  }
  Exprs bases = Types(node.ChildOfType("base_clause").Children());
  if (!bases.empty()) {
    // `parent` is neither the class's traits nor its interfaces.
    const ScopeId heir = NewScope(Scope::Kind::kType);
    ScopeAt(heir).bases = bases;
    inner.parent = Super(heir);
  }
  for (const Node base : node.ChildOfType("class_interface_clause").Children()) {
    bases.push_back(Type(base));
  }
  const Setting in_class(class_, inner);
  const auto inside = Enter(inner.scope);
  BindChildren(node["body"]);
  // The traits are there already, and come first.
  scope().bases.insert(scope().bases.end(), bases.begin(), bases.end());
  return Object(inner.scope);
}

void PhpBinder::BindTraits(Node node) {
  Exprs traits;
  for (const Node child : node.Children()) {
    if (!child.Is("use_list")) traits.push_back(Type(child));
  }
  scope().bases.insert(scope().bases.end(), traits.begin(), traits.end());
  for (const Node rule : node.ChildOfType("use_list").Children()) {
    const std::vector<Node> parts = rule.Children();
    if (parts.size() < 2) continue;
    const std::vector<Node> path = parts[0].Children();
    const ExprId method = path.size() == 2 ? Member(Type(path[0]), path[1], space::kCallable)
                                           : Member(Either(traits), parts[0], space::kCallable);
    if (rule.Is("use_instead_of_clause")) {
      Type(parts.back());
      Declare(Kind::kImport, out_.exprs[method].name, kNowhere, space::kCallable).value = method;
    } else if (parts.back().Is("name")) {
      Declare(Kind::kImport, parts.back(), space::kCallable).value = method;
    }
  }
}

void PhpBinder::BindProperty(Node declaration, Node name, ExprId type, ExprId value) {
  if (class_.scope == kNoScope) return;
  const auto inside = Enter(class_.scope);
  Declaration& property = Declare(Kind::kVariable, name, space::kValue);
  property.is_static = static_cast<bool>(declaration.ChildOfType("static_modifier"));
  property.type = type;
  // Any code may assign to a public one.
  const bool is_hidden =
      IsOneOf(declaration.ChildOfType("visibility_modifier").text(), {"private", "protected"});
  property.value = is_hidden ? value : kUnknown;
}

void PhpBinder::BindConstants(Node node) {
  Bind(node["attributes"]);
  Type(node["type"]);
  for (const Node element : node.Children()) {
    const std::vector<Node> parts = element.Children();
    if (!element.Is("const_element") || parts.size() != 2) continue;
    const ExprId value = Bind(parts[1]);
    const auto among = Enter(scope_ == class_.scope ? scope_ : names_.functions);
    Declare(Kind::kVariable, parts[0], kConstant).value = value;
  }
}

void PhpBinder::BindParameters(Node list, std::string_view doc) {
  for (const Node parameter : list.Children()) {
    const Node variable = parameter["name"];
    const Node name = (variable.Is("by_ref") ? variable.FirstChild() : variable).FirstChild();
    Bind(parameter["attributes"]);
    Bind(parameter["default_value"]);
    const ExprId type = TypeOrDocumented(parameter["type"], TypeInDoc(doc, "@param", name.text()));
    if (parameter.Is("property_promotion_parameter")) {
      BindProperty(parameter, name, type, kUnknown);
      Bind(parameter.ChildOfType("property_hook_list"));
      DeclareLocal(name, type, 0, space::kValue).offset = kNowhere;
    } else {
      // Its type binds only what is passed: the body may assign anything.
      DeclareLocal(name, parameter.Is("variadic_parameter") ? Tuple({type}) : type, 0,
                   space::kValue);
    }
  }
}

ExprId PhpBinder::BindFunction(Node node) {
  Bind(node["attributes"]);
  std::vector<std::pair<Node, ExprId>> captures;
  for (const Node item : node.ChildOfType("anonymous_function_use_clause").Children()) {
    const Node variable = item.Is("by_ref") ? item.FirstChild() : item;
    Bind(variable);
    captures.emplace_back(variable.FirstChild(), Name(variable.FirstChild(), space::kValue));
  }
  const std::string_view doc = DocOf(node);
  const auto assumed = Assume();
  const auto branch = EnterBranch(node);
  const auto no_loop = EnterLoop({});
  InFunction function(*this);
  if (!node.Is("arrow_function")) scope().parent = kNoScope;
  for (const auto& [name, outer] : captures)
    Declare(Kind::kImport, name, space::kValue).value = outer;
  BindParameters(node["parameters"], doc);
  const ExprId result = TypeOrDocumented(node["return_type"], TypeInDoc(doc, "@return"));
  const bool is_inferred = result == kUnknown && !node["return_type"];
  function->result = is_inferred ? kUnknown : Either({result, Nothing()});
  node["body"].Is("compound_statement") ? Bind(node["body"]) : Return(node["body"]);
  return function.expr();
}

ExprId PhpBinder::Lower(Node node, ExprId) {
  switch (node.type()) {
    case Id("namespace_definition"):
      OpenNamespace(node["name"]);
      return Bind(node["body"]);
    case Id("namespace_use_declaration"):
      BindUse(node);
      break;
    case Id("class_declaration"):
    case Id("interface_declaration"):
    case Id("trait_declaration"):
    case Id("enum_declaration"):
    case Id("anonymous_class"):
      return BindClass(node);
    case Id("use_declaration"):
      BindTraits(node);
      break;
    case Id("enum_case"):
      Declare(Kind::kVariable, node["name"], kConstant).value = Object(class_.scope);
      Bind(node["attributes"]);
      return Bind(node["value"]);
    case Id("const_declaration"):
      BindConstants(node);
      break;
    case Id("property_declaration"): {
      Bind(node["attributes"]);
      const ExprId type = TypeOrDocumented(node["type"], TypeInDoc(DocOf(node), "@var"));
      for (const Node element : node.Children()) {
        if (!element.Is("property_element")) continue;
        BindProperty(node, element["name"].FirstChild(), type,
                     BindBranch(element["default_value"]));
      }
      return Bind(node.ChildOfType("property_hook_list"));
    }
    case Id("property_hook"):
      Ignore(node.ChildOfType("name"));
      return BindFunction(node);
    case Id("function_definition"): {
      const ExprId function = BindFunction(node);
      const auto among = Enter(names_.functions);
      Declare(Kind::kFunction, node["name"], space::kCallable).value = function;
      break;
    }
    case Id("method_declaration"): {
      const Node name = node["name"];
      Declaration& method = Declare(Kind::kFunction, name, space::kCallable);
      method.is_static = static_cast<bool>(node.ChildOfType("static_modifier"));
      method.value = BindFunction(node);
      if (name.text() == "__construct") {
        Declare(Kind::kFunction, kConstructor, name.begin()).value = method.value;
      }
      if (name.text() == "__invoke") scope().bases.push_back(method.value);
      break;
    }
    case Id("anonymous_function"):
    case Id("arrow_function"):
      return BindFunction(node);
    default:
      return LowerValue(node);
  }
  return kUnknown;
}

extern constexpr Dialect kPhpDialect = {
    .bind = BindWith<PhpBinder>,
    .late_binding = true,
    .is_untyped = true,
    .has_absolute_names = true,
    .globals = Globals::kOfAllFiles,
    .spaces_of = SpacesOf,
};

}  // namespace tandem::binding
