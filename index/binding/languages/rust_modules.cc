// Modules, `use` declarations and paths.
#include "index/binding/languages/rust.h"
#include "protocol/base/strings.h"

namespace tandem::binding {
namespace {

// Each module declares these for itself.
constexpr std::string_view kOwnModule = "<mod>";
constexpr std::string_view kPublished = "<pub>";

constexpr size_t kLongestPath = 64;
// Asks for a path that further names follow.
constexpr Spaces kQualifiers = space::kQualifier;

bool IsScoped(Node path) {
  return path.Is("scoped_identifier") || path.Is("scoped_type_identifier");
}

// A module sees what is private in those around it.
bool NamesAncestor(Node path) {
  if (IsScoped(path)) path = path["name"];
  return path.Is("super") || path.Is("crate") || path.Is("self");
}

}  // namespace

void RustBinder::BindFile(Node root) {
  BindModuleBody(root, "self");
  SettleFirstNames();
  // Lifetimes and labels.
  for (size_t i = 1; i < tokens_.size(); ++i) {
    if (tokens_.Is(i - 1, '\'') && tokens_.IsWord(i)) out_.uses[tokens_[i].begin] = kUnknown;
  }
}

void RustBinder::BindModuleBody(Node body, std::string path) {
  Declare(Kind::kNamespace, kOwnModule, kNowhere).body = scope_;
  const ScopeId published =
      AddBody(Declare(Kind::kNamespace, kPublished, kNowhere), Scope::Kind::kNamespace);
  // The last resort, for the macros of other files.
  scope().wildcards.push_back(Namespace(""));
  modules_.push_back({scope_, published, std::move(path)});
  BindChildren(body);
  modules_.pop_back();
}

void RustBinder::BindModule(Node node) {
  const Node body = node["body"];
  Declaration& module =
      DeclareItem(body ? Kind::kNamespace : Kind::kImport, node, space::kType | kChildModule);
  std::string path = fmt::format("{}::{}", modules_.back().path, module.name);
  if (!body) {
    module.value = Module(Keep(std::move(path)));
    return;
  }
  const auto inside = Enter(AddBody(module, Scope::Kind::kNamespace));
  scope().parent = kNoScope;
  const Setting outer_macros(macros_, macros_);
  for (const Declaration* macro : macros_) {
    out_.by_name[std::pair(scope_, macro->name)].push_back(macro);
  }
  BindModuleBody(body, std::move(path));
}

void RustBinder::Publish(Node item, const Declaration& declaration) {
  if (scope_ != modules_.back().scope || !item.ChildOfType("visibility_modifier")) return;
  out_.by_name[std::pair(modules_.back().published, declaration.name)].push_back(&declaration);
}

void RustBinder::Import(Node use, Node name, ExprId value) {
  Declaration& import = Declare(Kind::kImport, name, space::kAny & ~kChildModule);
  import.value = value;
  Publish(use, import);
}

void RustBinder::BindUse(Node node) {
  struct Branch {
    Node tree;
    // The path before the braces around it, and what that denotes.
    Node outer;
    ExprId prefix = kUnknown;
  };
  std::vector<Branch> branches = {{node["argument"]}};
  for (size_t i = 0; i < branches.size(); ++i) {
    const auto [tree, outer, prefix] = branches[i];
    if (tree.Is("use_list")) {
      for (const Node child : tree.Children()) branches.push_back({child, outer, prefix});
    } else if (tree.Is("scoped_use_list")) {
      const Node path = tree["path"];
      branches.push_back({tree["list"], path, path ? Path(path, kQualifiers, prefix) : prefix});
    } else if (tree.Is("use_wildcard")) {
      const Node path = tree.FirstChild();
      ExprId lender = path ? Path(path, kQualifiers, prefix) : prefix;
      if (!NamesAncestor(path ? path : outer)) {
        lender = FirstKnown({Member(lender, kPublished), lender});
      }
      scope().wildcards.push_back(lender);
      if (scope_ == modules_.back().scope && node.ChildOfType("visibility_modifier")) {
        ScopeAt(modules_.back().published).wildcards.push_back(lender);
      }
    } else {
      const Node path = tree.Is("use_as_clause") ? tree["path"] : tree;
      const bool is_crate = !outer && path.Is("identifier") && StartsInLowerCase(path.text());
      // `use m;` is how a macro gets a path.
      const bool is_local = ScopeDeclaring(path.text()) != kNoScope;
      const ExprId value =
          is_crate && !is_local ? Module(path.text()) : Path(path, space::kAny, prefix);
      const Node named = path.Is("self") && outer ? outer : path;
      Import(node, tree["alias"] ? tree["alias"] : IsScoped(named) ? named["name"] : named, value);
    }
  }
}

ExprId RustBinder::ModuleAbove(size_t levels) {
  if (levels + 1 < modules_.size()) {
    const auto there = Enter(modules_[modules_.size() - 1 - levels].scope);
    return Name(kOwnModule, kNowhere);
  }
  std::string path = "self";
  for (size_t i = modules_.size() - 1; i < levels; ++i) path += "::super";
  return Module(Keep(std::move(path)));
}

ExprId RustBinder::FirstOfPath(Node name) {
  const ExprId use = Name(name, space::kType);
  if (use == kUnknown || name.text().empty() || IsUpper(name.text().front())) return use;
  return first_names_.emplace_back(FirstKnown({use, Module(out_.exprs[use].name)}));
}

// What a name that starts a path is can be told only when all the declarations around it are known.
void RustBinder::SettleFirstNames() {
  for (const ExprId choice : first_names_) {
    const uint32_t first = out_.exprs[choice].list.begin;
    Expr& name = out_.exprs[out_.lists[first]];
    Spaces declared = 0;
    for (ScopeId id = name.index; id != kNoScope && (declared & space::kType) == 0;
         id = ScopeAt(id).parent) {
      for (const Declaration* each : out_.Find(id, name.name)) declared |= each->spaces;
    }
    // Keeps `use parse::parse` from depending on itself.
    if ((declared & kChildModule) != 0) name.spaces = kChildModule;
    if ((declared & space::kType) == 0) std::swap(out_.lists[first], out_.lists[first + 1]);
  }
}

ExprId RustBinder::Path(Node node, Spaces spaces, ExprId prefix) {
  std::vector<Node> names;
  for (; IsScoped(node); node = node["path"]) names.push_back(node["name"]);
  if (names.size() > kLongestPath) return kUnknown;
  const bool is_qualifier = !names.empty() || spaces == kQualifiers;
  const auto spaces_here = [&] {
    return names.empty() && spaces != kQualifiers ? spaces : Spaces{space::kType};
  };

  ExprId value = kUnknown;
  if (node.Is("self") || node.Is("super")) {
    size_t levels = node.Is("super") ? 1 : 0;
    for (; !names.empty() && names.back().Is("super"); names.pop_back()) ++levels;
    value = prefix == kUnknown ? ModuleAbove(levels) : levels == 0 ? prefix : kUnknown;
  } else if (node.Is("crate")) {
    value = Module("crate");
  } else if (node.Is("identifier") || node.Is("type_identifier")) {
    value = prefix != kUnknown ? Member(prefix, node, spaces_here())
            : is_qualifier     ? FirstOfPath(node)
                               : Name(node, spaces);
  } else if (node) {
    value = TypeOf(Type(node));
  } else if (!names.empty()) {
    // After a leading `::` stands a crate or, in the first edition, a name from this one's root.
    const Node name = names.back();
    names.pop_back();
    value = FirstKnown({Module(name.text()), Member(Module("crate"), name, spaces_here())});
  }
  while (!names.empty()) {
    const Node name = names.back();
    names.pop_back();
    value = Member(value, name, spaces_here());
  }
  return value;
}

}  // namespace tandem::binding
