#include "index/binding/languages/ruby.h"

#include <algorithm>

namespace tandem::binding {
namespace {

constexpr size_t kDeepestNesting = 32;

// The name that a symbol, a string or a bare word spells, and where.
std::pair<std::string_view, uint32_t> Spelled(Node node) {
  if (node.Is("simple_symbol")) return {node.text().substr(1), node.begin() + 1};
  if (node.Is("string") || node.Is("delimited_symbol")) {
    if (node.Children().size() != 1 || !node.FirstChild().Is("string_content")) {
      return {"", kNowhere};
    }
    node = node.FirstChild();
  }
  return {node.text(), node.begin()};
}

bool IsLiteralName(Node node) {
  return (node.Is("simple_symbol") || node.Is("string") || node.Is("delimited_symbol")) &&
         !Spelled(node).first.empty();
}

// `A.B` for `A::B` inside `outer`, as outlines spell it.
std::string Dotted(std::string_view outer, std::string_view path) {
  std::string dotted(outer);
  while (!path.empty()) {
    const std::string_view part = path.substr(0, path.find("::"));
    if (!dotted.empty() && !part.empty()) dotted += '.';
    dotted += part;
    path.remove_prefix(std::min(path.size(), part.size() + 2));
  }
  return dotted;
}

Spaces SpacesOf(Language, SymbolKind kind) {
  if (kind == SymbolKind::kFunction || kind == SymbolKind::kMethod) return space::kCallable;
  if (kind == SymbolKind::kProperty) return space::kCallable | space::kValue;
  return kind == SymbolKind::kVariable ? space::kValue : space::kType;
}

}  // namespace

void RubyBinder::BindFile(Node root) {
  scope().shared = Namespace("");
  listed_ = NewScope(Scope::Kind::kNamespace);
  const auto locals = Enter(Scope::Kind::kBlock);
  scope().parent = kNoScope;
  BindStatements(root);
}

RubyBinder::Receiver RubyBinder::ReceiverFrom(ExprId self) {
  const ScopeId methods = NewScope(Scope::Kind::kBlock);
  ScopeAt(methods).parent = kFileScope;
  ScopeAt(methods).wildcards = {self};
  return {self, methods};
}

RubyBinder::Receiver RubyBinder::ReceiverOf(ScopeId type, bool is_singleton) {
  if (type == kFileScope) return ReceiverFrom(kUnknown);
  Receiver receiver = ReceiverFrom(is_singleton ? TypeOf(Self(type)) : Self(type));
  receiver.type = type;
  receiver.is_singleton = is_singleton;
  return receiver;
}

void RubyBinder::BindType(Node path, bool is_module, ExprId superclass, Node body, Node maker) {
  const Node name = path.Is("scope_resolution") ? path["name"] : path;
  Bind(path["scope"]);
  if (nesting_.paths.size() >= kDeepestNesting) return;
  const std::string_view outer =
      Keep(Dotted(nesting_.paths.empty() ? "" : nesting_.paths.back(), path["scope"].text()));
  Nesting inner{nesting_.paths};
  inner.paths.push_back(Keep(Dotted(outer, name.text())));
  inner.body = NewExtension(InstanceOf(Member(Namespace(outer), name.text(), space::kType)));
  Scope& type = ScopeAt(inner.body);
  type.name = name.text();
  type.offset = name.begin();
  type.shared = Namespace(inner.paths.back());
  type.is_mixin = is_module;
  if (superclass != kUnknown) type.bases.push_back(superclass);
  {
    const auto listed = Enter(listed_);
    Declare(Kind::kType, name, space::kType).body = inner.body;
  }
  // A constant is sought in what is around it, then in the ancestors, then at the top level.
  inner.constants = ReceiverFrom(TypeOf(Self(inner.body))).methods;
  for (const std::string_view each : inner.paths) {
    const auto around = Enter(inner.constants);
    inner.constants = NewScope(Scope::Kind::kNamespace);
    ScopeAt(inner.constants).shared = Namespace(each);
  }
  inner.lexical = NewScope(Scope::Kind::kNamespace);
  ScopeAt(inner.lexical).parent = nesting_.lexical;
  ScopeAt(inner.lexical).shared = type.shared;
  const Setting definee(definee_, Definee{inner.body});
  const Setting receiver(receiver_, ReceiverOf(inner.body, /*is_singleton=*/true));
  const Setting nesting(nesting_, std::move(inner));
  const Setting no_method(method_, Method());
  const auto locals = Enter(Scope::Kind::kBlock);
  if (!maker) scope().parent = kNoScope;
  if (maker["receiver"].text() != "Class")
    BindAttributes(maker["arguments"], /*reads=*/true, /*writes=*/true);
  BindStatements(body);
}

// `Point = Struct.new(:x, :y) do ... end` and the like.
bool RubyBinder::BindMadeType(Node target, Node value) {
  const std::string_view maker = value["receiver"].text();
  if ((!target.Is("constant") && !target.Is("scope_resolution")) ||
      !IsOneOf(maker, {"Class", "Module", "Struct", "Data"}) ||
      value["method"].text() != (maker == "Data" ? "define" : "new")) {
    return false;
  }
  Bind(value["receiver"]);
  Ignore(value["method"]);
  const ExprId superclass = maker == "Class" ? Type(value["arguments"].FirstChild()) : kUnknown;
  BindType(target, maker == "Module", superclass, value["block"]["body"], value);
  return true;
}

void RubyBinder::DeclareConstant(Node target, ExprId value) {
  Bind(target["scope"]);
  const bool is_top = nesting_.paths.empty() && target.Is("constant");
  const auto among = Enter(is_top ? kFileScope : listed_);
  Declare(Kind::kVariable, target.Is("constant") ? target : target["name"], space::kType).value =
      value;
}

RubyBinder::Definee RubyBinder::SingletonOf(Node object) {
  const ExprId value = Bind(object);
  const bool is_own =
      object.Is("self") ? receiver_.is_singleton : object.text() == ScopeAt(nesting_.body).name;
  if (is_own) return {object.Is("self") ? receiver_.type : nesting_.body, true};
  if (!object.Is("constant") && !object.Is("scope_resolution")) return {};
  return {NewExtension(InstanceOf(value)), true};
}

// Who runs a block decides where its methods go, so they are put in a type of their own.
RubyBinder::Definee& RubyBinder::CurrentDefinee() {
  if (definee_.scope == kNoScope) definee_.scope = NewScope(Scope::Kind::kType);
  return definee_;
}

void RubyBinder::DeclareMethod(const Definee& definee, std::string_view name, uint32_t offset,
                               ExprId value) {
  const auto inside = Enter(definee.scope);
  const auto declare = [&](bool is_static) {
    Declaration& method = Declare(Kind::kFunction, name, offset, space::kCallable);
    method.is_static = is_static;
    method.value = value;
  };
  declare(definee.is_singleton);
  if (definee.is_both && !definee.is_singleton) declare(true);
}

void RubyBinder::BindMethod(Node node) {
  Definee definee = node["object"] ? SingletonOf(node["object"]) : CurrentDefinee();
  const Setting inner_definee(definee_, Definee());
  if (definee.scope == kNoScope) definee = Definee{NewScope(Scope::Kind::kType)};
  const Node name = node["name"];
  Method method{name.text()};
  if (definee.scope != kFileScope) {
    // One heir of them all keeps the ancestors in order.
    const ScopeId heir = NewScope(Scope::Kind::kType);
    ScopeAt(heir).bases = {Super(definee.scope)};
    const ExprId ancestors = definee.is_singleton ? TypeOf(Object(heir)) : Object(heir);
    method.inherited = Member(ancestors, name.text(), space::kCallable);
  }
  const Setting in_method(method_, method);
  const Setting receiver(receiver_, ReceiverOf(definee.scope, definee.is_singleton));
  const auto assumed = Assume();
  const auto branch = EnterBranch(node);
  const auto no_loop = EnterLoop({});
  InFunction function(*this);
  scope().parent = kNoScope;
  DeclareMethod(definee, name.text(), name.begin(), function.expr());
  BindParameters(node["parameters"]);
  Return(node["body"]);
}

void RubyBinder::BindAlias(Node name, Node original) {
  const Definee definee = CurrentDefinee();
  const auto [old_name, old_offset] = Spelled(original);
  const ExprId self = ReceiverOf(definee.scope, definee.is_singleton).self;
  const auto [new_name, offset] = Spelled(name);
  DeclareMethod(definee, new_name, offset, MemberAt(self, old_name, old_offset));
}

void RubyBinder::BindAttributes(Node list, bool reads, bool writes) {
  for (const Node argument : list.Children()) {
    if (!IsLiteralName(argument)) {
      Bind(argument);
      continue;
    }
    const Definee definee = CurrentDefinee();
    const auto [name, offset] = Spelled(argument);
    const std::string_view variable = Keep('@' + std::string(name));
    if (reads) {
      const ExprId self = ReceiverOf(definee.scope, definee.is_singleton).self;
      InFunction reader(*this);
      reader->result = Member(self, variable, space::kValue);
      DeclareMethod(definee, name, offset, reader.expr());
    }
    if (!writes) continue;
    DeclareMethod(definee, Keep(std::string(name) + '='), offset, kUnknown);
    // Any code may now put anything there.
    const auto inside = Enter(definee.scope);
    Declare(Kind::kAssignment, variable, kNowhere, space::kValue).is_static = definee.is_singleton;
  }
}

void RubyBinder::BindMixins(std::string_view how, const std::vector<Node>& modules) {
  const Definee definee = CurrentDefinee();
  const Setting lexical(nesting_.constants, nesting_.lexical);
  // Of several in one call, the first is the nearest.
  for (auto module = modules.rbegin(); module != modules.rend(); ++module) {
    if (how == "extend" && module->Is("self")) {
      definee_.is_both = true;
      continue;
    }
    const ExprId mixin = Type(*module);
    const auto inside = Enter(definee.scope);
    if (definee.scope == kFileScope) {
      scope().wildcards.push_back(mixin);
    } else if (how == "extend" || definee.is_singleton) {
      Declare(Kind::kVariable, kSingletonMixin, kNowhere).value = mixin;
    } else if (how == "prepend") {
      Declare(Kind::kVariable, kPrependedMixin, kNowhere).value = mixin;
    } else {
      scope().bases.insert(scope().bases.begin(), mixin);
    }
  }
}

bool RubyBinder::BindDeclaringCall(Node call) {
  const std::string_view method = call["method"].text();
  const std::vector<Node> arguments = call["arguments"].Children();
  if (arguments.empty() || (call["receiver"] && !call["receiver"].Is("self"))) return false;
  const bool in_body = method_.name.empty();
  if (IsOneOf(method, {"attr", "attr_reader", "attr_writer", "attr_accessor"})) {
    BindAttributes(call["arguments"], method != "attr_writer",
                   IsOneOf(method, {"attr_writer", "attr_accessor"}));
  } else if (in_body && IsOneOf(method, {"include", "extend", "prepend"}) &&
             definee_.scope != kNoScope) {
    BindMixins(method, arguments);
  } else if (method == "alias_method" && arguments.size() == 2 &&
             std::ranges::all_of(arguments, IsLiteralName)) {
    BindAlias(arguments[0], arguments[1]);
  } else if (IsOneOf(method, {"define_method", "define_singleton_method"}) &&
             IsLiteralName(arguments[0])) {
    Definee definee = CurrentDefinee();
    definee.is_singleton |= method != "define_method";
    const auto [name, offset] = Spelled(arguments[0]);
    DeclareMethod(definee, name, offset, kUnknown);
    BindAll({arguments.begin() + 1, arguments.end()});
    BindBlock(call["block"], ReceiverOf(definee.scope, definee.is_singleton));
  } else if (in_body && IsOneOf(method, {"private", "protected", "public", "module_function",
                                         "private_class_method", "public_class_method"})) {
    const Definee definee = CurrentDefinee();
    const Setting both(definee_.is_both, definee.is_both || method == "module_function");
    const bool is_singleton = definee.is_singleton || method.ends_with("class_method");
    for (const Node argument : arguments) {
      if (!argument.Is("simple_symbol")) {
        Bind(argument);
        continue;
      }
      const auto [name, offset] = Spelled(argument);
      const ExprId named = MemberAt(ReceiverOf(definee.scope, is_singleton).self, name, offset);
      if (method != "module_function") continue;
      const auto inside = Enter(definee.scope);
      Declaration& copy = Declare(Kind::kImport, name, kNowhere, space::kCallable);
      copy.is_static = true;
      copy.value = named;
    }
  } else {
    return false;
  }
  Ignore(call["method"]);
  return true;
}

ExprId RubyBinder::Lower(Node node, ExprId) {
  switch (node.type()) {
    case Id("class"):
    case Id("module"):
      BindType(node["name"], node.Is("module"), Type(node["superclass"].FirstChild()),
               node["body"]);
      return kUnknown;
    case Id("singleton_class"): {
      const Setting definee(definee_, SingletonOf(node["value"]));
      const Setting receiver(receiver_, ReceiverFrom(kUnknown));
      const Setting no_method(method_, Method());
      const auto locals = Enter(Scope::Kind::kBlock);
      scope().parent = kNoScope;
      return BindStatements(node["body"]);
    }
    case Id("method"):
    case Id("singleton_method"):
      BindMethod(node);
      return kUnknown;
    case Id("alias"):
      if (!node["name"].Is("global_variable")) BindAlias(node["name"], node["alias"]);
      return kUnknown;
    case Id("undef"):
      return kUnknown;
    case Id("call"):
      return BindDeclaringCall(node) ? kUnknown : BindCallOf(node);
    default:
      return LowerValue(node);
  }
}

namespace {

constexpr std::string_view kPrelude = R"(
BasicObject = Object = Kernel = Module = Class = Comparable = Enumerable = Enumerator = 0
Array = Hash = Set = Range = String = Symbol = Regexp = Struct = Data = Proc = Method = 0
Numeric = Integer = Float = Rational = Complex = BigDecimal = NilClass = TrueClass = FalseClass = 0
File = Dir = IO = StringIO = Pathname = FileUtils = Tempfile = Time = Date = DateTime = Math = 0
Process = Thread = Fiber = Mutex = Monitor = Queue = Signal = GC = ObjectSpace = Marshal = 0
JSON = YAML = URI = Base64 = Digest = SecureRandom = Random = Encoding = Timeout = Zlib = 0
ENV = ARGV = STDIN = STDOUT = STDERR = 0
)";

}  // namespace

extern constexpr Dialect kRubyDialect = {
    .bind = BindWith<RubyBinder>,
    .prelude = kPrelude,
    .implicit_receiver = true,
    .late_binding = true,
    .is_untyped = true,
    .modules_are_values = true,
    .reopens_types = true,
    .globals = Globals::kOfAllFiles,
    .spaces_of = SpacesOf,
};

}  // namespace tandem::binding
