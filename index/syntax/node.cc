#include "index/syntax/node.h"

namespace tandem::syntax {
namespace {

// Kept for the life of the thread, as a new cursor allocates.
struct SharedCursor {
  TSTreeCursor cursor = {};
  ~SharedCursor() { ts_tree_cursor_delete(&cursor); }
};

TSTreeCursor& CursorAt(TSNode node) {
  thread_local SharedCursor shared;
  ts_tree_cursor_reset(&shared.cursor, node);
  return shared.cursor;
}

}  // namespace

template <class Visit>
void Node::ForEachChild(Visit visit) const {
  if (!*this || ts_node_child_count(node_) == 0) return;
  TSTreeCursor& cursor = CursorAt(node_);
  bool more = ts_tree_cursor_goto_first_child(&cursor);
  while (more && visit(Node(ts_tree_cursor_current_node(&cursor), source_), cursor)) {
    more = ts_tree_cursor_goto_next_sibling(&cursor);
  }
}

bool Node::IsSignificant() const {
  return ts_node_is_named(node_) && (!ts_node_is_extra(node_) || ts_node_is_error(node_));
}

ByteRange Node::range() const {
  if (!*this) return {};
  const uint32_t offset = source_->offset;
  return source_->excerpt.ToOriginal(
      {offset + ts_node_start_byte(node_), offset + ts_node_end_byte(node_)});
}

Node Node::operator[](Label field) const {
  if (!*this) return {};
  return {ts_node_child_by_field_id(node_, source_->grammar.FieldOf(field)), source_};
}

std::vector<Node> Node::All(Label field) const {
  std::vector<Node> found;
  const TSFieldId id = *this ? source_->grammar.FieldOf(field) : 0;
  if (id == 0) return found;
  ForEachChild([&](Node child, const TSTreeCursor& cursor) {
    if (child.IsSignificant() && ts_tree_cursor_current_field_id(&cursor) == id) {
      found.push_back(child);
    }
    return true;
  });
  return found;
}

std::vector<Node> Node::Children() const {
  std::vector<Node> found;
  if (*this) found.reserve(ts_node_named_child_count(node_));
  ForEachChild([&](Node child, const TSTreeCursor&) {
    if (child.IsSignificant()) found.push_back(child);
    return true;
  });
  return found;
}

Node Node::FirstChild() const {
  Node found;
  ForEachChild([&](Node child, const TSTreeCursor&) {
    if (child.IsSignificant()) found = child;
    return !found;
  });
  return found;
}

Node Node::Find(uint64_t type) const {
  Node found;
  ForEachChild([&](Node child, const TSTreeCursor&) {
    if (child.type() == type) found = child;
    return !found;
  });
  return found;
}

Node Node::ChildOfType(Label type_name) const { return Find(type_name.id); }

bool Node::HasToken(Label token) const { return static_cast<bool>(Find(~token.id)); }

}  // namespace tandem::syntax
