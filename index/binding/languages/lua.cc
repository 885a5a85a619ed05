// A table is a type with one instance. Fields that are assigned later extend it, and the `__index`
// of its metatable is its base.
#include <absl/container/flat_hash_set.h>

#include "index/binding/binder.h"

namespace tandem::binding {
namespace {

bool IsCallOf(Node node, std::string_view function) {
  return node.Is("function_call") && node["name"].text() == function;
}

bool IsRequired(Node node) {
  return IsCallOf(node, "require") || IsCallOf(node["table"], "require");
}

// `b` in `a.b`, `a:b` and `a["b"]`.
Node KeyOf(Node index) {
  if (index.Is("method_index_expression")) return index["method"];
  return index.Is("dot_index_expression") ? index["field"] : index["field"]["content"];
}

class LuaBinder final : public Binder {
 public:
  using Binder::Binder;

  void BindFile(Node root) override {
    scope().shared = Namespace("");
    for (const Node statement : root.Children()) {
      if (!statement.Is("function_declaration")) continue;
      const Node owner = statement["name"]["table"];
      classes_.insert((owner["field"] ? owner["field"] : owner).text());
    }
    // The file's own scope holds the globals alone.
    const auto chunk = Enter(Scope::Kind::kBlock);
    BindChildren(root);
  }

 private:
  struct Receiver {
    ScopeId table = kNoScope;
    ScopeId method = kNoScope;
  };

  bool IsSelf(Node node) const {
    return node.text() == "self" && receiver_.method != kNoScope &&
           ScopeDeclaring("self") == receiver_.method;
  }

  // The scope for the fields that are given to `owner`, whose value is `table`.
  ScopeId FieldsOf(Node owner, ExprId table) {
    if (IsSelf(owner)) return receiver_.table;
    const std::string_view path = owner.text();
    const ScopeId home = ScopeDeclaring(path.substr(0, path.find_first_of(".[")));
    const auto [entry, is_new] = extensions_.try_emplace(std::pair(home, path));
    if (is_new) entry->second = NewExtension(table);
    return entry->second;
  }

  // `table` is the scope of the table that holds the function, if one does.
  ExprId BindFunction(Node node, ScopeId table) {
    InFunction function(*this);
    const bool has_colon = node["name"].Is("method_index_expression");
    const std::vector<Node> parameters = node["parameters"].All("name");
    const bool is_method =
        table != kNoScope && (has_colon || (!parameters.empty() && parameters[0].text() == "self"));
    const Setting receiver(receiver_, is_method ? Receiver{table, scope_} : receiver_);
    if (has_colon) Declare(Kind::kVariable, "self", kNowhere).value = Self(table);
    for (const Node name : parameters) {
      Declare(Kind::kVariable, name).value =
          is_method && name.text() == "self" ? Self(table) : kUnknown;
    }
    BindChildren(node["body"]);
    return function.expr();
  }

  ExprId BindValue(Node node, ScopeId table) {
    if (node.Is("function_declaration")) return BindFunction(node, table);
    const Setting holder(holder_, table);
    return Bind(node);
  }

  void DeclareField(ScopeId table, Node key, Node written, ExprId value, Kind kind) {
    // `M.f = f` exports `f`, unless that is a parameter or the like.
    if (written.Is("identifier") && written.text() == key.text()) {
      const auto namesakes = out_.Find(ScopeDeclaring(key.text()), key.text());
      const bool is_function = !namesakes.empty() && namesakes.front()->kind == Kind::kFunction;
      if (function_ == nullptr || is_function) kind = Kind::kImport;
    }
    // So does `M.f = other.f`.
    if (function_ == nullptr && written["field"].text() == key.text()) kind = Kind::kImport;
    const auto inside = Enter(table);
    Declare(out_.exprs[value].op == Op::kFunction ? Kind::kFunction : kind, key).value = value;
  }

  ExprId BindTable(Node node) {
    const ScopeId table = NewScope(Scope::Kind::kType);
    for (const Node field : node.Children()) {
      Node key = field["name"];
      if (field.HasToken("[")) {
        Bind(key);
        key = key["content"];
      }
      const ExprId value = BindValue(field["value"], table);
      if (key) DeclareField(table, key, field["value"], value, Kind::kVariable);
    }
    return Object(table);
  }

  ExprId BindSetMetatable(const std::vector<Node>& arguments) {
    const Exprs values = BindAll(arguments);
    // A class is its own `__index`, even where a library made it so.
    const Exprs bases = {values[1], Member(values[1], "__index")};
    if (arguments[0].Is("table_constructor") && out_.exprs[values[0]].op == Op::kObject) {
      ScopeAt(out_.exprs[values[0]].index).bases = bases;
      return values[0];
    }
    if (!IsSelf(arguments[0])) ScopeAt(FieldsOf(arguments[0], values[0])).bases = bases;
    return Heir({values[0], bases[0], bases[1]});
  }

  ExprId Heir(Exprs bases) {
    const ScopeId table = NewScope(Scope::Kind::kType);
    ScopeAt(table).bases = std::move(bases);
    return Object(table);
  }

  ExprId BindCallOf(Node node) {
    const std::vector<Node> arguments = node["arguments"].Children();
    const ExprId callee = Bind(node["name"]);
    if (IsCallOf(node, "require") && arguments.size() == 1 && arguments[0].Is("string")) {
      return Member(Module(arguments[0]["content"].text()), kModuleValue);
    }
    if (IsCallOf(node, "setmetatable") && arguments.size() == 2) return BindSetMetatable(arguments);
    const Exprs values = BindAll(arguments);
    return IsCallOf(node, "assert") && !values.empty() ? values[0] : Call(callee, values);
  }

  // What a library makes by `Base:extend()` or `class(Base)` is a new table, if it then gets
  // functions of its own.
  ExprId AsClass(ExprId made) {
    const Expr call = out_.exprs[made];
    const Expr& callee = out_.exprs[call.operand];
    Exprs bases;
    for (const ExprId argument : out_.ListOf(call)) {
      if (out_.exprs[argument].op != Op::kPlain) bases.push_back(argument);
    }
    if (callee.op == Op::kMember && IsOneOf(callee.name, {"extend", "subclass", "new", "derive"})) {
      bases.push_back(callee.operand);
    }
    bases.push_back(made);
    return Heir(std::move(bases));
  }

  // Other files find a table's functions by its name. An instance has none, which lets it keep the
  // `self` that it was made from.
  ExprId Named(Node name, ExprId value) {
    if (function_ != nullptr) return value;
    if (out_.exprs[value].op == Op::kCall && classes_.contains(name.text())) value = AsClass(value);
    if (out_.exprs[value].op == Op::kObject) ScopeAt(out_.exprs[value].index).name = name.text();
    return value;
  }

  Declaration& DeclareNew(Node name, ExprId value, uint32_t from) {
    // A second local of one name is another variable.
    if (!out_.Find(scope_, name.text()).empty()) scope_ = NewScope(Scope::Kind::kBlock);
    Declaration& local = Declare(Kind::kVariable, name);
    local.value = value;
    local.from = from;
    return local;
  }

  void AssignName(Node name, ExprId value) {
    if (out_.exprs[value].op != Op::kFunction) Name(name);
    const ScopeId home = ScopeDeclaring(name.text());
    // A function that sets a global may be setting another file's.
    if (home == kNoScope && function_ != nullptr && out_.exprs[value].op != Op::kFunction) return;
    value = Named(name, value);
    const uint32_t from = home == kNoScope ? 0 : out_.Find(home, name.text()).front()->from;
    const auto there = Enter(home == kNoScope ? kFileScope : home);
    Declaration& assigned = Declare(home == kNoScope ? Kind::kVariable : Kind::kAssignment, name);
    assigned.value = value;
    assigned.from = from;
  }

  // `written` is the value, or the declaration of a function. Without it, the value is unknown.
  void BindAssigned(Node target, Node written) {
    const Node owner = target["table"];
    const Node key = KeyOf(target);
    if (target.Is("identifier")) return AssignName(target, BindValue(written, kNoScope));
    if (!key) {
      Bind(target);
      return void(Bind(written));
    }
    const ExprId table = Bind(owner);
    const ScopeId fields = FieldsOf(owner, table);
    const ExprId value = Named(key, BindValue(written, fields));
    if (owner.text() == "_G") {
      const auto top = Enter(kFileScope);
      Declare(Kind::kVariable, key).value = value;
      return;
    }
    // A function at the top level is a definition, and no use of an earlier one.
    if (out_.exprs[value].op != Op::kFunction || function_ != nullptr) Member(table, key);
    DeclareField(fields, key, written, value, IsSelf(owner) ? Kind::kAssignment : Kind::kVariable);
  }

  void BindAssignment(Node node, bool is_local) {
    const std::vector<Node> targets = node.ChildOfType("variable_list").All("name");
    std::vector<Node> written = node.ChildOfType("expression_list").Children();
    const bool has_values = !written.empty();
    written.resize(std::max(written.size(), targets.size()));
    const Exprs values = is_local ? BindAll(written) : Exprs();
    for (size_t i = 0; i < written.size(); ++i) {
      if (!is_local) {
        BindAssigned(i < targets.size() ? targets[i] : Node(), written[i]);
      } else if (i < targets.size()) {
        const ExprId value = has_values ? Named(targets[i], values[i]) : Nothing();
        Declaration& local = DeclareNew(targets[i], value, node.end());
        // A file starts with short names for what it uses: `local insert = table.insert`.
        const bool is_alias = function_ == nullptr && written[i].Is("dot_index_expression");
        if (is_alias || IsRequired(written[i])) local.kind = Kind::kImport;
      }
    }
  }

  void BindReturn(Node node) {
    const std::vector<Node> written = node.FirstChild().Children();
    const Exprs values = BindAll(written);
    if (values.empty()) return;
    if (function_ != nullptr) return function_->returned.push_back(values[0]);
    if (ScopeAt(kFileScope).exports == kNoScope) {
      ScopeAt(kFileScope).exports = NewScope(Scope::Kind::kNamespace);
    }
    const auto exports = Enter(ScopeAt(kFileScope).exports);
    const bool is_name = written[0].Is("identifier") || IsRequired(written[0]);
    Declare(is_name ? Kind::kImport : Kind::kVariable, kModuleValue, kNowhere).value = values[0];
  }

  void BindFor(Node node) {
    const Node clause = node["clause"];
    const Node list = clause.ChildOfType("variable_list");
    const std::vector<Node> names = (list ? list : clause).All("name");
    for (const Node part : clause.Children()) {
      if (part != list && part != clause["name"]) Bind(part);
    }
    const auto loop = Enter(Scope::Kind::kBlock);
    for (const Node name : names) Declare(Kind::kVariable, name);
    Bind(node["body"]);
  }

  ExprId BindBinary(Node node) {
    const ExprId left = Bind(node["left"]);
    const ExprId right = Bind(node["right"]);
    if (node.HasToken("or")) return Either({left, right});
    if (node.HasToken("and")) return right;
    return node.HasToken("..") ? Plain() : kUnknown;
  }

  ExprId Lower(Node node, ExprId) override {
    // Only a function that is itself the value belongs to the table.
    const ScopeId holder = std::exchange(holder_, kNoScope);
    switch (node.type()) {
      case Id("identifier"):
        return Name(node);
      case Id("dot_index_expression"):
      case Id("method_index_expression"):
      case Id("bracket_index_expression"): {
        const ExprId table = Bind(node["table"]);
        if (node.Is("bracket_index_expression")) Bind(node["field"]);
        if (node["table"].text() != "_G") return Member(table, KeyOf(node));
        const auto top = Enter(kFileScope);
        return Name(KeyOf(node));
      }
      case Id("nil"):
      case Id("false"):
        return Nothing();
      case Id("string"):
      case Id("number"):
      case Id("true"):
        return Plain();
      case Id("parenthesized_expression"):
        return Bind(node.FirstChild());
      case Id("binary_expression"):
        return BindBinary(node);
      case Id("table_constructor"):
        return BindTable(node);
      case Id("function_call"):
        return BindCallOf(node);
      case Id("function_definition"):
        return BindFunction(node, holder);
      case Id("function_declaration"):
        if (node.HasToken("local")) {
          Declaration& function = DeclareNew(node["name"], kUnknown, node.begin());
          function.kind = Kind::kFunction;
          function.value = BindFunction(node, kNoScope);
        } else {
          BindAssigned(node["name"], node);
        }
        break;
      case Id("variable_declaration"): {
        const Node assignment = node.ChildOfType("assignment_statement");
        BindAssignment(assignment ? assignment : node, /*is_local=*/true);
        break;
      }
      case Id("assignment_statement"):
        BindAssignment(node, /*is_local=*/false);
        break;
      case Id("return_statement"):
        BindReturn(node);
        break;
      case Id("for_statement"):
        BindFor(node);
        break;
      case Id("repeat_statement"): {
        // The condition sees the body's locals.
        const auto body = Enter(Scope::Kind::kBlock);
        BindChildren(node["body"]);
        return Bind(node["condition"]);
      }
      case Id("block"):
        return BindInBlock(node);
      case Id("goto_statement"):
      case Id("label_statement"):
        Ignore(node.FirstChild());
        break;
      default:
        BindChildren(node);
    }
    return kUnknown;
  }

  // The names that functions are added to at the top level.
  absl::flat_hash_set<std::string_view> classes_;
  // By the scope of the variable that a table's path starts with, and that path.
  absl::flat_hash_map<std::pair<ScopeId, std::string_view>, ScopeId> extensions_;
  Receiver receiver_;
  // The table whose field gets the value that is about to be bound.
  ScopeId holder_ = kNoScope;
};

constexpr std::string_view kPrelude = R"(
coroutine, debug, io, math, os, package, string, table, utf8 = {}, {}, {}, {}, {}, {}, {}, {}, {}
assert, collectgarbage, dofile, error, getfenv, getmetatable, ipairs, load, loadfile = ...
loadstring, module, next, pairs, pcall, print, rawequal, rawget, rawlen, rawset, require = ...
select, setfenv, setmetatable, tonumber, tostring, type, unpack, warn, xpcall = ...
)";

}  // namespace

extern constexpr Dialect kLuaDialect = {
    .bind = BindWith<LuaBinder>,
    .prelude = kPrelude,
    .is_untyped = true,
    .modules_are_values = true,
    .globals = Globals::kOfAllFiles,
    .extensions = Extensions::kByMemberName,
};

}  // namespace tandem::binding
