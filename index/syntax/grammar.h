// A tree-sitter grammar, with its node types and fields known by number.
#pragma once

#include <absl/container/flat_hash_map.h>
#include <tree_sitter/api.h>

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "protocol/base/cancellation.h"
#include "protocol/base/status.h"

namespace tandem::syntax {

// A grammar's name for a node type or a field as a number, so that extraction can spell names out,
// even in `case` labels, and yet compare no strings.
constexpr uint64_t Id(std::string_view name) {
  uint64_t hash = 0xcbf29ce484222325;
  for (const char c : name) hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001b3;
  return hash;
}

// The Id of a string literal, worked out by the compiler.
struct Label {
  consteval Label(const char* name) : id(Id(name)) {}  // NOLINT(google-explicit-constructor)
  uint64_t id;
};

struct TreeDeleter {
  void operator()(TSTree* tree) const { ts_tree_delete(tree); }
};
using Tree = std::unique_ptr<TSTree, TreeDeleter>;

// Immutable, so threads may share it.
class Grammar {
 public:
  // Overwrites the bytes that the grammar must not see, before every parse. Offsets stay the same.
  using Mask = void (*)(std::string& text);

  Grammar(const TSLanguage* language, Mask mask);

  // Fails only when `stop` says so.
  StatusOr<Tree> Parse(std::string_view text, const Cancellation& stop) const;

  // The first `limit` places after which no reading of `text` could go on. A tree does not tell:
  // its error nodes cover what recovery threw away, which may start many lines earlier. This takes
  // a parse of its own, several times slower than usual.
  std::vector<TSPoint> FindStalls(std::string_view text, size_t limit) const;

  // Keywords and punctuation have the complement of their Id, as some are spelt like a node type.
  uint64_t TypeOf(TSSymbol symbol) const {
    return symbol < types_.size() ? types_[symbol] : Label("ERROR").id;
  }
  // 0 if the grammar has no such field.
  TSFieldId FieldOf(Label name) const;

 private:
  const TSLanguage* language_;
  Mask mask_;
  std::vector<uint64_t> types_;
  absl::flat_hash_map<uint64_t, TSFieldId> fields_;
};

// Why `stop` ended the work: kCancelled or kTimeout.
Status StoppedError(const Cancellation& stop);

}  // namespace tandem::syntax
