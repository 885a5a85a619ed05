#include "index/binding/binder.h"

namespace tandem::binding {
namespace {

constexpr Spaces kCommand = space::kCallable;
constexpr Spaces kVariable = space::kValue;

class BashBinder final : public Binder {
 public:
  using Binder::Binder;

 private:
  // A function may as well be assigning to a variable of its caller, so it declares none.
  void BindTarget(Node name) {
    if (!name.Is("variable_name")) return void(Bind(name));
    Name(name, kVariable);
    if (function_ == nullptr) Declare(Kind::kVariable, name, kVariable);
  }

  void BindFunction(Node node) {
    {
      const auto top = Enter(kFileScope);
      Declare(Kind::kFunction, node["name"], kCommand);
    }
    const InFunction function(*this);
    Bind(node["body"]);
    BindAll(node.All("redirect"));
  }

  // `local`, `declare`, `typeset`, `readonly` and `export`.
  void BindDeclaration(Node node) {
    const bool may_be_local = !node.HasToken("export") && !node.HasToken("readonly");
    std::string options;
    for (const Node child : node.Children()) {
      if (child.Is("word") && child.text().starts_with('-')) options += child.text();
      const bool is_assignment = child.Is("variable_assignment");
      const Node name = is_assignment ? child["name"] : child;
      if (!name.Is("variable_name")) {
        Bind(child);
      } else if (options.find_first_of("fF") != std::string::npos) {
        Name(name, kCommand);
      } else if (options.find('p') != std::string::npos || (!may_be_local && !is_assignment)) {
        Name(name, kVariable);
      } else {
        Bind(child["value"]);
        if (function_ != nullptr && may_be_local && options.find('g') == std::string::npos) {
          DeclareLocal(name, kUnknown, node.end(), kVariable);
        } else {
          BindTarget(name);
        }
      }
    }
  }

  void BindUnset(Node node) {
    Spaces spaces = kVariable | kCommand;
    for (const Node child : node.Children()) {
      if (child.text() == "-f") spaces = kCommand;
      if (child.text() == "-v") spaces = kVariable;
      child.Is("variable_name") ? Name(child, spaces) : Bind(child);
    }
  }

  void BindCommand(Node node) {
    const Node name = node["name"].FirstChild();
    const Node first = node["argument"];
    if (first && IsOneOf(name.text(), {"source", "."})) {
      std::string_view path = first.text();
      const bool is_quoted = first.Is("string") || first.Is("raw_string");
      if (is_quoted && path.size() >= 2) path = path.substr(1, path.size() - 2);
      ScopeAt(kFileScope).wildcards.push_back(Module(path));
    }
    for (const Node child : node.Children()) {
      if (child.Is("variable_assignment")) {
        // It holds for this command alone, which may be another program.
        InRole(Role::kMention, Name(child["name"], kVariable));
        Bind(child["value"]);
      } else if (child.Is("command_name") && name.Is("word")) {
        Name(name, kCommand);
      } else {
        if (name.text() == "alias") DeclareAlias(child);
        Bind(child);
      }
    }
  }

  void DeclareAlias(Node argument) {
    const auto top = Enter(kFileScope);
    const std::string_view text = argument.text();
    if (const size_t size = text.find('='); size != std::string_view::npos) {
      Declare(Kind::kFunction, text.substr(0, size), argument.begin(), kCommand);
    }
  }

  ExprId Lower(Node node, ExprId) override {
    switch (node.type()) {
      case Id("variable_name"):
        return Name(node, kVariable);
      case Id("word"):
        // As in `trap cleanup EXIT` and `read line`.
        if (out_.DeclarationAt(node.begin()) != nullptr) break;
        return in_arithmetic_ ? Name(node, kVariable) : InRole(Role::kMention, Name(node));
      case Id("function_definition"):
        BindFunction(node);
        break;
      case Id("variable_assignment"):
        Bind(node["value"]);
        node.HasToken("+=") ? void(Bind(node["name"])) : BindTarget(node["name"]);
        break;
      case Id("for_statement"):
        BindTarget(node["variable"]);
        BindAll(node.All("value"));
        return Bind(node["body"]);
      case Id("c_style_for_statement"):
        for (const Node child : node.Children()) {
          const Setting arithmetic(in_arithmetic_, child != node["body"]);
          Bind(child);
        }
        break;
      case Id("declaration_command"):
        BindDeclaration(node);
        break;
      case Id("unset_command"):
        BindUnset(node);
        break;
      case Id("command"): {
        const Setting words(in_arithmetic_, false);
        BindCommand(node);
        break;
      }
      default:
        BindChildren(node);
    }
    return kUnknown;
  }

  bool in_arithmetic_ = false;
};

Spaces SpacesOf(Language, SymbolKind kind) {
  return kind == SymbolKind::kFunction || kind == SymbolKind::kMacro ? kCommand : kVariable;
}

}  // namespace

extern constexpr Dialect kBashDialect = {
    .bind = BindWith<BashBinder>,
    .globals = Globals::kOfIncludedFiles,
    .spaces_of = SpacesOf,
};

}  // namespace tandem::binding
