// The binder for Rust, in four parts: items and types, modules and paths, expressions and
// patterns, and the arguments of macros.
#pragma once

#include "index/binding/binder.h"

namespace tandem::binding {

class RustBinder final : public Binder {
 public:
  explicit RustBinder(const BinderInput& input) : Binder(input), whole_text_(input.out.text) {}

 private:
  // A field and a method may have one name.
  static constexpr Spaces kField = space::kTag;
  // Only what `mod` declares is in it.
  static constexpr Spaces kChildModule = space::kQualifier;

  struct OpenModule {
    ScopeId scope;
    // Those of its names that a glob takes from outside it.
    ScopeId published;
    // As seen from the top of the file.
    std::string path;
  };

  // rust.cc
  // False if `node` is no item.
  bool BindItem(Node node);
  Declaration& DeclareItem(Kind kind, Node item, Spaces spaces);
  std::vector<std::string_view> BindGenerics(Node item);
  ExprId BindFunction(Node node);
  void BindNominal(Node node);
  void BindVariant(Node node, ExprId type);
  // Declares the fields in the current scope. Returns what makes a `type` from unnamed ones.
  ExprId BindFields(Node list, ExprId type);
  void BindImpl(Node node);
  void BindAlias(Node node);
  ExprId LowerType(Node node) override;
  Exprs Bounds(Node list);
  Exprs TypeArguments(Node list);

  // rust_modules.cc
  void BindFile(Node root) override;
  void BindModuleBody(Node body, std::string path);
  void BindModule(Node node);
  void BindUse(Node node);
  void Import(Node use, Node name, ExprId value);
  void Publish(Node item, const Declaration& declaration);
  // The last name of the path is looked for in `spaces`, and its first in `prefix` if there is one.
  ExprId Path(Node node, Spaces spaces, ExprId prefix = kUnknown);
  ExprId FirstOfPath(Node name);
  ExprId ModuleAbove(size_t levels);
  void SettleFirstNames();

  // rust_values.cc
  ExprId Lower(Node node, ExprId expected) override;
  void LowerPattern(Node node, ExprId value) override;
  ExprId BindBlock(Node node, ExprId expected);
  void BindLet(Node node);
  ExprId BindCallOf(Node node, ExprId expected);
  ExprId BindClosure(Node node, ExprId expected);
  ExprId BindStruct(Node node);
  ExprId BindArms(Node list, ExprId subject, ExprId expected);
  void BindPositionalPattern(Node node, ExprId value);
  // The children of `list` after the offset `from`, by position. An `_` is absent.
  std::vector<Node> Positioned(Node list, uint32_t from) const;
  ExprId ItemOf(ExprId iterable);
  ExprId FieldAt(ExprId value, size_t position);

  // rust_macros.cc
  ExprId BindMacroCall(Node node);
  // Parses the tokens from `first` up to `end`, between `before` and `after`, and hands the first
  // statement to `bind`. False if that is no valid Rust.
  template <class BindStatement>
  bool Reparse(std::string_view before, size_t first, size_t end, std::string_view after,
               BindStatement bind);
  void BindPieces(size_t opener);
  void BindLoneName(size_t token);
  void BindAttribute(Node node);

  const syntax::Excerpt whole_text_;
  std::vector<OpenModule> modules_;
  // The `macro_rules!` so far, which are seen in the modules that follow them.
  std::vector<const Declaration*> macros_;
  // The kFirstKnown of each path that may start with the name of a crate.
  Exprs first_names_;
  // The type of the last `let all: Vec<_>`.
  std::optional<ExprId> inferred_vector_;
  // Where the variables of the current pattern start to be seen.
  uint32_t visible_from_ = 0;
  int macro_depth_ = 0;
};

}  // namespace tandem::binding
