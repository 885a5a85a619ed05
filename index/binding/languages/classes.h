// What the binders of Java, Kotlin and C# have in common.
#pragma once

#include "index/binding/binder.h"

namespace tandem::binding {

// Java and Kotlin see each other's members in part, and under other names. They take spaces for
// which they have no other use to tell who sees what.
namespace jvm {
// Kotlin goes through its getter.
inline constexpr Spaces kPrivateField = space::kTag;
// Java's `getSize()` for Kotlin's `size`.
inline constexpr Spaces kAccessor = space::kMacro;
// Kotlin's `size` for Java's `getSize()` and `setSize()`.
inline constexpr Spaces kGetter = 128;
inline constexpr Spaces kSetter = space::kQualifier;
}  // namespace jvm

class ClassBinder : public Binder {
 public:
  using Binder::Binder;

 protected:
  // A name without its backticks or its `@`.
  struct Word {
    Word(Node node);  // NOLINT(google-explicit-constructor)
    Word(std::string_view name, uint32_t at) : text(name), offset(at) {}

    std::string_view text;
    uint32_t offset = kNowhere;
  };
  using Parameters = std::vector<Function::Parameter>;

  Declaration& DeclareWord(Kind kind, Word name, Spaces spaces);
  void Local(Word name, ExprId value, uint32_t from = 0, Spaces spaces = space::kValue);
  // A member that the compiler writes, or that another language sees.
  Declaration& DeclareImplied(Word name, Parameters parameters, ExprId result,
                              Spaces spaces = space::kCallable);
  void DeclareConstructor(uint32_t offset, ExprId function);
  // Gives `type` its body. The current scope must hold its type parameters.
  ScopeId AddTypeBody(Declaration& type, std::vector<std::string_view> type_parameters,
                      Exprs bases);
  // Lets a lambda stand for the current type, if that has just one of these.
  void AcceptLambdas(const Exprs& abstract_methods);

  ExprId Mention(Word name, Spaces spaces);
  // A member, or an extension that is in scope here.
  ExprId Select(ExprId operand, Word name, Spaces spaces);
  ExprId Keyword(ExprId type, Word name, Spaces spaces);
  ExprId This() { return Self(Enclosing(Scope::Kind::kType)); }
  // A call of one of the constructors of `instance`, which is written as the word at `offset`.
  ExprId Construct(ExprId instance, uint32_t offset, const std::vector<Argument>& arguments);
  // Of `this(...)`, or else of `super(...)`.
  ExprId Delegate(bool to_own, uint32_t offset, const std::vector<Argument>& arguments);

  // An instance of a type of the prelude. Each is made once.
  ExprId Primitive(std::string_view type);
  ExprId ArrayOf(ExprId item) { return Builtin("Array", {item}); }
  // What a loop over `collection` yields.
  ExprId ItemOf(ExprId collection);
  ExprId Operation(std::string_view sign, ExprId left, ExprId right, ExprId string, ExprId boolean);
  // Gives the current function one more parameter, which is also a variable in it.
  void AddParameter(Word name, Function::Parameter parameter, Spaces spaces = space::kValue,
                    uint32_t from = 0);
  // Likewise for a lambda that stands for `expected`.
  void AddInferredParameter(Word name, ExprId expected, Spaces spaces = space::kValue);
  void BindLambdaBody(Node body, ExprId expected);
  // Whether the cast `node` may be a misread `(a) - b`.
  static bool IsMisreadCast(Node node);
  // The bare names in what could not be parsed stay unresolved, and so does any that is not found.
  ExprId BindError(Node node);

  // These two are for Java and Kotlin.
  void EnterPackage(const std::vector<Word>& path);
  // The last `least_names` of `path` are surely no packages. An empty `alias` imports all.
  void Import(const std::vector<Word>& path, size_t least_names, Word alias);

  std::string_view Dotted(std::span<const Word> path);

 private:
  absl::flat_hash_map<std::string_view, ExprId> primitives_;
};

}  // namespace tandem::binding
