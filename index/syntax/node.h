// A node of an excerpt's tree, seen from the original text.
//
// A node may be absent, and whatever is asked of an absent node is absent or empty in turn: broken
// source needs no checks. There is no way up, since tree-sitter finds a parent by searching.
#pragma once

#include <string_view>
#include <vector>

#include "index/syntax/excerpt.h"
#include "index/syntax/grammar.h"

namespace tandem::syntax {

struct ParsedExcerpt {
  const Grammar& grammar;
  const Excerpt& excerpt;
  uint32_t offset = 0;  // Where the part that was parsed starts.
};

class Node {
 public:
  Node() = default;
  Node(TSNode node, const ParsedExcerpt* source) : node_(node), source_(source) {}

  explicit operator bool() const { return node_.id != nullptr; }
  bool operator==(const Node& other) const { return node_.id == other.node_.id; }

  // The Id of the node's type.
  uint64_t type() const { return *this ? source_->grammar.TypeOf(ts_node_symbol(node_)) : 0; }
  bool Is(Label type_name) const { return type() == type_name.id; }

  ByteRange range() const;
  uint32_t begin() const { return range().begin; }
  uint32_t end() const { return range().end; }
  std::string_view text() const { return *this ? range().In(source_->excerpt.original()) : ""; }

  // The first child in a field.
  Node operator[](Label field) const;
  // Every child in a field.
  std::vector<Node> All(Label field) const;
  // Without keywords, punctuation and comments.
  std::vector<Node> Children() const;
  Node FirstChild() const;
  Node ChildOfType(Label type_name) const;
  // Whether a keyword or punctuator is among the children.
  bool HasToken(Label token) const;

 private:
  // Calls `visit(child, cursor)` until it returns false.
  template <class Visit>
  void ForEachChild(Visit visit) const;
  Node Find(uint64_t type) const;
  bool IsSignificant() const;

  TSNode node_ = {};
  const ParsedExcerpt* source_ = nullptr;
};

}  // namespace tandem::syntax
