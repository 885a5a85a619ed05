// The annotations and modifiers that open a declaration in Java, C#, Kotlin and Swift. They are
// read from tokens, which is the same work in all four and needs no grammar to know each new one.
#pragma once

#include <span>
#include <string_view>

#include "index/syntax/outline_builder.h"

namespace tandem::syntax {

constexpr bool HasModifiers(Language language) {
  return language >= Language::kJava && language <= Language::kSwift;
}

constexpr char AnnotationMarkOf(Language language) {
  return language == Language::kCSharp ? '[' : '@';
}

// The token after the annotation that starts at token `i`, or `i`. Those of a whole file are none.
size_t SkipAnnotation(const Tokens& tokens, size_t i, char mark);

struct ModifierRules {
  std::span<const std::string_view> words;
  char annotation = '@';  // What starts one: `@` or `[`.
};

class Modifiers {
 public:
  // Those that start at token `first`; there may be none.
  Modifiers(const ModifierRules& rules, const Tokens& tokens, size_t first);
  Modifiers(const ModifierRules& rules, const Tokens& tokens, Node declaration)
      : Modifiers(rules, tokens, tokens.IndexAt(declaration.begin())) {}

  // The token after them.
  size_t end() const { return end_; }
  // `private(set)` is not `private`.
  bool Has(std::string_view word) const;

  // All that the modifiers tell of the declaration `node`, with a signature that runs up to `body`.
  // `internal` counts as public, as other files can use what has it.
  Definition Declare(SymbolKind kind, ByteRange name, Node node, Node body, Visibility usual,
                     const OutlineBuilder& out) const;

 private:
  size_t SkipAnnotation(size_t i) const {
    return syntax::SkipAnnotation(tokens_, i, rules_.annotation);
  }
  size_t SkipWord(size_t i) const;

  const ModifierRules& rules_;
  const Tokens& tokens_;
  size_t first_;
  size_t first_word_;  // Or `end_`.
  size_t end_;
};

// A name without its backticks or its `@`.
ByteRange BareName(ByteRange name, std::string_view text);

// Gives `definition` the last part of a dotted path as its name, and the rest as its owner.
void NameByPath(ByteRange path, const Tokens& tokens, Definition& definition);

// An import of the last part of the path that starts at token `first`, which may be `*`.
Import ImportOfPath(ByteRange extent, const Tokens& tokens, size_t first);

}  // namespace tandem::syntax
