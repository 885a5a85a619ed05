// The ways of writing a name that a rename must treat apart. These ask a full tree.
#pragma once

#include <optional>

#include "index/model/document.h"
#include "index/syntax/grammar.h"

namespace tandem::rename {

// One name for both a field and a variable: `{ x }`, `Point { ref x }`.
struct Shorthand {
  // Where the field's name would go.
  uint32_t begin = 0;
  // It is in the literal of `module.exports = { ... }`.
  bool exports = false;
};

class Forms {
 public:
  // `document` must outlive it. It is parsed when that is first needed.
  Forms(const Document& document, const Cancellation& stop) : document_(document), stop_(stop) {}

  std::optional<Shorthand> ShorthandAt(ByteRange name);
  // Whether `name` is a key in the literal of `module.exports = { ... }`.
  bool IsExportKey(ByteRange name);
  // Whether `name` is that of a JSX element.
  bool IsTag(ByteRange name);
  // Whether `name` is Ruby's `x:`, with the value left out.
  bool IsLoneKey(ByteRange name);
  // Whether `name` is in a string that Python looks up among the file's names: one of `__all__`, or
  // an annotation.
  bool IsQuotedGlobal(ByteRange name);
  // If `name` labels an argument, where the name of what is called ends.
  std::optional<uint32_t> CalleeOfLabel(ByteRange name);

 private:
  // The smallest node that holds `range`, and then those around it.
  std::vector<TSNode> NodesAround(ByteRange range);
  std::string_view TextOf(TSNode node) const;

  const Document& document_;
  const Cancellation& stop_;
  std::optional<syntax::Tree> tree_;
};

}  // namespace tandem::rename
