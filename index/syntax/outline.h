// What a file defines and imports.
//
// An outline holds offsets, not strings, which keeps the index small. It means something only
// beside the exact text that it was extracted from.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "index/syntax/language.h"
#include "protocol/base/cancellation.h"
#include "protocol/base/status.h"
#include "protocol/base/symbol_kind.h"
#include "protocol/base/text.h"

namespace tandem {

// Raise this whenever extraction changes, so that stored outlines are rebuilt.
inline constexpr uint32_t kOutlineVersion = 3;

struct Definition {
  static constexpr int32_t kNoParent = -1;

  SymbolKind kind = SymbolKind::kFunction;
  Visibility visibility = Visibility::kPublic;
  // Usable from other modules by its own name. Never true of a member of the type around it.
  bool exported = false;
  // A prototype, an overload signature or an `extern`: the body is elsewhere.
  bool declaration_only = false;
  // The index of the definition that encloses this one, which always comes earlier. For a friend
  // and for an attribute that `__init__` assigns, that is not what it belongs to: see ContainerOf.
  int32_t parent = kNoParent;

  ByteRange name;
  // The owner, when it is named beside the definition rather than enclosing it: `Ring` in
  // `func (r *Ring[T]) Put()`, `Crate<T>::Slot` in `int Crate<T>::Slot::depth()`.
  ByteRange owner;
  // The whole definition with its decorators, attributes and `export`, without the doc comment.
  ByteRange extent;
  // From the first modifier or keyword up to the body.
  ByteRange signature;
  // The comment above the definition or the docstring inside it, with its markers.
  ByteRange doc;
  // The parameter list, with its brackets.
  ByteRange parameters;
  // A function's return type, or the declared type of a variable or property.
  ByteRange type;

  bool operator==(const Definition&) const = default;
};

// One imported name, or a whole module where the language names none.
struct Import {
  // The statement, or its line in a Go import group. Several imports may share it.
  ByteRange extent;
  // The module as written, without quotes or angle brackets. Empty in `export {a as b}`.
  ByteRange source;
  // The name taken from the module; empty when the module itself is imported.
  ByteRange name;
  // What this file calls it, if that is stated: `b` in `import a as b`.
  ByteRange alias;
  // `export {a} from "b"`, `pub use b::a`.
  bool reexported = false;

  bool operator==(const Import&) const = default;
};

struct Outline {
  // In the order of their extents.
  std::vector<Definition> definitions;
  std::vector<Import> imports;
  // The name in a `package` clause, as in Go, Java and Kotlin. It is part of no qualified name.
  ByteRange package;

  bool operator==(const Outline&) const = default;
};

enum class ParseDepth {
  kSkimmed,  // Leaves out whatever cannot hold a definition. Same outline, several times faster.
  kFull,     // For checking the skim. Macros and errors in bodies can mislead it.
};

// Broken source is normal input and yields the definitions around the break. Fails only when
// `stop` says so, with kTimeout or kCancelled. Any thread may call it.
StatusOr<Outline> ExtractOutline(Language language, std::string_view text, const Cancellation& stop,
                                 ParseDepth depth = ParseDepth::kSkimmed);

}  // namespace tandem
