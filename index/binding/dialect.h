// How names work in one language: the binder that reads its trees, and the few rules in which the
// resolver must tell languages apart.
#pragma once

#include <string_view>

#include "index/binding/bindings.h"
#include "index/syntax/language.h"
#include "protocol/base/cancellation.h"
#include "protocol/base/symbol_kind.h"

namespace tandem::syntax {
class Node;
struct Tokens;
}  // namespace tandem::syntax

namespace tandem::binding {

struct BinderInput {
  Language language;
  const syntax::Node& root;
  // If the tree has errors, the roots of its top-level statements parsed apart: recovery from an
  // error may swallow what follows. BindChildren takes these in place of `root`.
  const std::vector<syntax::Node>& parts;
  const syntax::Tokens& tokens;  // Empty for a language that only its grammar can lex.
  const Cancellation& stop;
  Bindings& out;
  // For a binder that reads tokens. Any other finds these empty in its tree.
  std::span<const ByteRange> skipped_bodies;
};

// Which other files may add members to a type.
enum class Extensions : uint8_t {
  kOwnFile,
  kInFolder,      // Those of its folder that define the member.
  kByMemberName,  // Any that define the member.
  kByTypeName,    // Any that define the type's name again, as an `impl` or a partial class does.
};

// With which other files the names of a file's own scope are one and the same.
enum class Globals : uint8_t {
  kNone,
  kOfIncludedFiles,  // Those that its wildcards lead to, and those whose wildcards lead to it.
  kOfAllFiles,
};

struct Dialect {
  void (*bind)(const BinderInput& input);
  // The built-in names and containers, declared in the language itself. They say what flows
  // through `list.pop()` or `Box<T>`. A module outside the workspace is taken to hold them too.
  std::string_view prelude;
  // Set if the dialect serves several languages, not all of which can read the prelude.
  Language prelude_language = Language::kNone;

  // The binder is given no tree.
  bool reads_tokens = false;
  // No function's body tells anything about the code outside it, so only the bodies that hold the
  // name in question are parsed.
  bool bodies_are_private = false;
  // A method names the members of its type without a receiver.
  bool implicit_receiver = false;
  // The statements of a class's body name its members so, but its methods do not.
  bool class_body_sees_members = false;
  // A function sees variables around it that are assigned after its own definition.
  bool late_binding = false;
  // Types are only ever inferred, so a receiver of which a part is unknown proves nothing.
  bool is_untyped = false;
  // A module can be held in a variable, so `x.f` may be any module's `f`.
  bool modules_are_values = false;
  // Functions of one name in one scope are different symbols, told apart by their arguments.
  bool overloads = false;
  // A call must repeat the names of the parameters, in order. One without a label has no name.
  bool has_argument_labels = false;
  // Nothing is overridden but a trait's members, by an extension that has the trait as its base.
  // Any other base is what a smart pointer leads to.
  bool has_traits = false;
  // Every name is declared in the workspace or in a library, and calls are checked against it.
  bool closed_world = false;
  // A function may be called as a member of a type, wherever the function itself is in scope.
  bool extension_functions = false;
  // One file, or the settings of its project, may import names for all the others.
  bool global_imports = false;
  // A package is a folder, rather than whatever declares the same name.
  bool packages_are_folders = false;
  // Definitions of one name in different files of a package are variants of one symbol, for
  // different platforms. Otherwise they are rivals.
  bool has_variants = false;
  // A base only lends its members: a call of its method never reaches the heir's.
  bool embeds_bases = false;
  // The language's own tools take a method, its overrides and what it overrides for one symbol, so
  // a use of one is a use of each.
  bool has_method_families = false;
  // A qualified name that the workspace does not define is surely a library's.
  bool has_absolute_names = false;
  // All definitions of a type with one full name are parts of one type. Its scopes are extensions,
  // with that name as their `shared`.
  bool reopens_types = false;
  Globals globals = Globals::kNone;
  // What joins a module's name to that of a module inside it. Empty if none can be inside.
  std::string_view submodule_separator;
  Extensions extensions = Extensions::kOwnFile;
  // The spaces of a definition in another file, which is judged from its outline alone.
  Spaces (*spaces_of)(Language language, SymbolKind kind) = nullptr;
};

// Null for a language whose names are not resolved.
const Dialect* DialectOf(Language language);

}  // namespace tandem::binding
