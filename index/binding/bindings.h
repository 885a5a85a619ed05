// What the names in one file mean, as far as that file alone can tell: its scopes, what they
// declare, and for each use of a name an expression that says how to find its declaration.
//
// It is the same for every language, and knows no other file, so it is cached by content. The
// resolver evaluates these expressions on demand. We rejected resolving while indexing: one changed
// return type can alter references anywhere.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "protocol/base/text.h"

namespace tandem::binding {

using ExprId = uint32_t;
using ScopeId = uint32_t;

inline constexpr ExprId kUnknown = 0;
inline constexpr ScopeId kNoScope = 0;
inline constexpr ScopeId kFileScope = 1;
// The offset of a name that is not written in the text.
inline constexpr uint32_t kNowhere = UINT32_MAX;

// Names that a binder gives to what has none. No identifier is spelt like them.
inline constexpr std::string_view kSelfType = "<self>";
inline constexpr std::string_view kConstructor = "<new>";
// What a module gives to those who import it whole, in place of a table of its names.
inline constexpr std::string_view kModuleValue = "<module>";
// The label of a closure that follows a call's parentheses.
inline constexpr std::string_view kTrailing = "<trailing>";

// A module whose methods a type has as static ones, and one whose methods come before its own.
inline constexpr std::string_view kSingletonMixin = "<extended>";
inline constexpr std::string_view kPrependedMixin = "<prepended>";

// A use finds only declarations with which it shares a space, so a type and a variable may have
// one name.
using Spaces = uint8_t;
namespace space {
enum : Spaces {
  kValue = 1,
  kType = 2,
  kQualifier = 4,  // Before the dot or `::` of a qualified type.
  kCallable = 8,   // Where methods and fields do not hide each other.
  kTag = 16,       // After `struct`, `union` or `enum` in C.
  kMacro = 32,
  kExtension = 64,  // Declared outside the type whose member it seems to be.
  kAny = 255,
};
}  // namespace space

// An expression stands for the values that something can have, and a type for its instances.
enum class Op : uint8_t {
  kUnknown,
  kNothing,     // `null`, which is never the receiver of a use.
  kPlain,       // A number, a string or the like. `name` is its text, if it is a literal.
  kName,        // `name`, looked up from the scope `index`. `operand` may be its member.
  kMember,      // `name` in `operand`, or an extension of it that the scope `index` sees.
  kBuiltin,     // `name` in the language's prelude.
  kModule,      // What an import of `name` finds.
  kNamespace,   // The package or namespace with the dotted `name`, which many files add to.
  kSelf,        // The receiver in the type scope `index`: an instance of it or of a subtype.
  kSuper,       // The bases of the type scope `index`.
  kObject,      // An instance of the type scope `index`.
  kFunction,    // The function `index`.
  kCall,        // `operand` called with `list`. Calling a type makes an instance.
                // `index` is the type that its place calls for, or kUnknown.
  kNamed,       // The argument `operand`, passed by `name`.
  kApply,       // `operand` with the type arguments `list`.
  kInstanceOf,  // An instance of the type `operand`.
  kTypeOf,      // The type of `operand`.
  kEither,      // Any of `list`.
  kFirstKnown,  // The first of `list` of which something is known.
  kNarrowed,    // `operand`, of which a test has proved that it is also the one in `list`.
  kTuple,       // `list`, in order.
  kItem,        // Item `index` of the tuple `operand`.
  kWhere,       // Those of `operand` whose member `name` may be one of the literals `list`.
  kUnless,      // Those of `operand` whose member `name` may be something else.
  kArgument,    // What the call `operand` expects at position `index`, or by `name`.
  kParameter,   // Parameter `index` of the function `operand`.
  kResult,      // What the function `operand` returns.
  kReceiver,    // What the function `operand` has for `this`; nothing if it has none.
  kGuarded,     // What the first argument of the call `operand` is if the call returns true.
};

enum class Role : uint8_t {
  kPlain,
  kKey,      // A key in a literal, which can name nothing but a member.
  kKeyword,  // The name of an argument, which is a use only if it resolves to a member.
  kMention,  // A word that may be mere text, so it is never more than a possible use.
};

inline constexpr uint8_t kAnyCount = UINT8_MAX;

struct Expr {
  Op op = Op::kUnknown;
  Spaces spaces = space::kAny;
  Role role = Role::kPlain;
  // How many follow the name, where that tells types apart.
  uint8_t type_arguments = kAnyCount;
  ExprId operand = kUnknown;
  uint32_t index = 0;
  uint32_t offset = kNowhere;
  // The call whose callee this is.
  ExprId call = kUnknown;
  ByteRange list;  // Of Bindings::lists.
  std::string_view name;
};

struct Declaration {
  enum class Kind : uint8_t {
    kVariable,       // Has `type`, or else `value`.
    kAssignment,     // Another `value` for a variable that is declared elsewhere.
    kFunction,       // Is `value`.
    kType,           // Its members are in `body`.
    kAlias,          // Names the type whose instances are `type`. `body` has its type parameters.
    kTypeParameter,  // Bounded by `type`.
    kNamespace,      // Its members are in `body`.
    kImport,         // Another name for whatever `value` denotes.
  };

  Kind kind = Kind::kVariable;
  Spaces spaces = space::kAny;
  bool is_static = false;
  std::string_view name;
  uint32_t offset = kNowhere;
  ScopeId scope = kNoScope;
  ScopeId body = kNoScope;
  ExprId type = kUnknown;
  ExprId value = kUnknown;
  // The type that it extends, if it is in the space of extensions.
  ExprId receiver = kUnknown;
  // Where it starts to be visible, and to hold its value. 0 if that is throughout its scope.
  uint32_t from = 0;
  // From `from` up to here, it has surely replaced the values that the name had earlier.
  uint32_t sure_until = 0;
};

struct Scope {
  enum class Kind : uint8_t { kNamespace, kType, kFunction, kBlock };

  Kind kind = Kind::kBlock;
  // A type that others satisfy by having its members, without naming it.
  bool structural = false;
  // A trait or a protocol: a use of what implements one of its members is a use of that member.
  bool is_contract = false;
  // A type that may be declared again, to add to it.
  bool partial = false;
  // A type with implicit conversions.
  bool converts = false;
  // A type that only lends its members, to types that may have other such lenders.
  bool is_mixin = false;
  ScopeId parent = kNoScope;
  // Of a type or a namespace, as it is declared.
  std::string_view name;
  uint32_t offset = kNowhere;
  // Set if other files add to this scope: the kNamespace that it is part of.
  ExprId shared = kUnknown;
  // Where modules that import it look, if that is not the scope itself.
  ScopeId exports = kNoScope;
  // Set if this only adds members to a type declared elsewhere, as Rust's `impl` does.
  ExprId extends = kUnknown;
  // That whose members the code in a block names without a receiver.
  ExprId receiver = kUnknown;
  // What a type inherits from. A function among them makes its instances callable.
  std::vector<ExprId> bases;
  // Whatever lends all its names to this scope: `from a import *`, `using namespace a`, or a
  // type's companion.
  std::vector<ExprId> wildcards;
  std::vector<std::string_view> type_parameters;
  // Of each type parameter, where the language has them.
  std::vector<ExprId> type_defaults;
};

struct Function {
  struct Parameter {
    std::string_view name;
    ExprId type = kUnknown;  // Of each argument, if it is variadic.
    bool optional = false;
    bool variadic = false;
  };

  std::vector<std::string_view> type_parameters;
  // Without the receiver.
  std::vector<Parameter> parameters;
  // Of a function type whose lambdas have one.
  ExprId receiver = kUnknown;
  ExprId result = kUnknown;
  // The type that a true result proves of the first argument.
  ExprId guard = kUnknown;
  // The type scope of a function that also serves as a class.
  ScopeId members = kNoScope;
  // One of several signatures, of which a call takes the first that fits.
  bool is_overload = false;
};

// Immutable once bound, so threads may share it. Names point into `text`, or are literals.
struct Bindings {
  using Declarations = std::vector<const Declaration*>;

  explicit Bindings(std::string_view source) : text(source) {}
  Bindings(const Bindings&) = delete;
  Bindings& operator=(const Bindings&) = delete;

  // In the order in which they were declared.
  std::span<const Declaration* const> Find(ScopeId scope, std::string_view name) const;
  const Declaration* DeclarationAt(uint32_t offset) const;
  // The kName or kMember written at `offset`; a kEither of them where it is two uses at once, and
  // a kFirstKnown where it is one or the other. kUnknown for a name that is surely no use, such as
  // a label; nothing if the binder did not get there.
  std::optional<ExprId> UseAt(uint32_t offset) const;
  std::span<const ExprId> ListOf(const Expr& expr) const {
    return std::span(lists).subspan(expr.list.begin, expr.list.size());
  }
  // Roughly, for bounding a cache.
  size_t memory_bytes() const;

  const std::string text;
  // Names that had to be put together.
  std::deque<std::string> spellings;

  std::vector<Expr> exprs = {Expr()};
  std::vector<ExprId> lists;
  std::deque<Scope> scopes = {Scope(), Scope{.kind = Scope::Kind::kNamespace}};
  std::deque<Declaration> declarations;
  std::deque<Function> functions;
  // The scopes that have `extends`.
  std::vector<ScopeId> extensions;

  absl::flat_hash_map<std::pair<ScopeId, std::string_view>, Declarations> by_name;
  absl::flat_hash_map<uint32_t, const Declaration*> by_offset;
  absl::flat_hash_map<uint32_t, ExprId> uses;
};

}  // namespace tandem::binding
