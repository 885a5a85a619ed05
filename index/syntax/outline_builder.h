// Collects an outline while a language's visitor goes over a tree.
//
// A visitor never recurses: it handles one node and asks for others to be visited later. So no
// tree is too deep, the deadline is checked throughout, and what nobody asks for is never walked.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string_view>
#include <vector>

#include "index/syntax/node.h"
#include "index/syntax/outline.h"
#include "index/syntax/tokens.h"

namespace tandem::syntax {

// What a node's surroundings say about it.
struct Scope {
  enum class Place : uint8_t { kModule, kType, kLocal };

  int32_t parent = Definition::kNoParent;
  Place place = Place::kModule;
  // What is defined here has these unless it says otherwise.
  Visibility visibility = Visibility::kPublic;
  bool exported = false;
  // The extent of what wraps the node: its decorators, `export` or `template <...>`.
  ByteRange wrapper;

  bool in_module() const { return place == Place::kModule; }
  bool in_type() const { return place == Place::kType; }
  bool is_local() const { return place == Place::kLocal; }

  Scope Local() const { return {.parent = parent, .place = Place::kLocal}; }
  Scope WrappedIn(ByteRange extent) const {
    Scope wrapped = *this;
    if (wrapper.empty()) wrapped.wrapper = extent;
    return wrapped;
  }
  ByteRange ExtentOf(Node node) const { return wrapper.empty() ? node.range() : wrapper; }
};

Scope::Place PlaceInside(SymbolKind kind, Scope::Place outside);

class OutlineBuilder {
 public:
  using Visitor = void (*)(Node node, const Scope& scope, OutlineBuilder& out);

  // What cannot be known of a definition until the walk is over.
  enum class Condition : uint8_t {
    kNone,
    kHasMembers,
    kFirstOfItsName,   // Nothing before it has its parent, owner and name. It may have no members.
    kNewInOuterScope,  // Nothing else gives its name to the parent of its parent.
  };

  explicit OutlineBuilder(const Tokens& tokens) : tokens_(tokens) {}

  // False if `stop` ended the walk.
  bool Walk(Node root, Visitor visitor, const Cancellation& stop);

  void Visit(Node node, const Scope& scope);
  // The children are not in the node's wrapper.
  void VisitChildren(Node node, Scope scope);

  // Returns the scope inside the definition. Sets its parent, trims its ranges and, unless it has
  // a doc, looks for a comment above it. A definition without a name is left out.
  Scope Add(Definition definition, const Scope& scope);
  // The definition is left out of the finished outline unless `condition` holds.
  Scope AddIf(Condition condition, const Definition& definition, const Scope& scope);
  void Add(Import import);
  void SetPackage(ByteRange name) { outline_.package = name; }

  // For a name that is exported apart from its definition, before or after it.
  void ExportByName(std::string_view name) { exported_names_.insert(name); }

  // For a member of `scope` that gets the scope's visibility apart from its definition.
  void SetVisibilityByName(std::string_view name, const Scope& scope) {
    visibilities_[{scope.parent, name}] = scope.visibility;
  }

  // The signature of something with a body: `whole`, up to `body` if that is there.
  static ByteRange UpTo(ByteRange whole, Node body);
  // The signature of a variable or an alias, which shows `value` only if that is short.
  ByteRange WithShortValue(ByteRange whole, ByteRange value) const;
  // The comments that end on the line above `offset`, if nothing else is before it on its line.
  ByteRange CommentAbove(uint32_t offset) const;

  // Of the definition that `scope` is inside.
  std::optional<SymbolKind> KindOf(const Scope& scope) const {
    if (scope.parent == Definition::kNoParent) return std::nullopt;
    return outline_.definitions[scope.parent].kind;
  }
  std::string_view NameOf(const Scope& scope) const {
    if (scope.parent == Definition::kNoParent) return {};
    return outline_.definitions[scope.parent].name.In(tokens_.text);
  }
  const Tokens& tokens() const { return tokens_; }
  // In the order in which they were added.
  const std::vector<Definition>& definitions() const { return outline_.definitions; }

  // For mending extents and parents. A parent has to start before its members.
  std::span<Definition> mutable_definitions() { return outline_.definitions; }

  Outline Finish() &&;

 private:
  struct Task {
    Node node;
    Scope scope;
  };

  std::vector<uint32_t> IndexesToKeep() const;
  ByteRange WithoutRawPrefix(ByteRange name) const;
  ByteRange Trim(ByteRange range) const;
  std::optional<uint32_t> StartOfLineBefore(uint32_t offset) const;

  const Tokens& tokens_;
  Outline outline_;
  std::vector<uint16_t> depths_;       // Of each definition.
  std::vector<Condition> conditions_;  // Of each definition.
  std::vector<Task> tasks_;
  std::set<std::string_view> exported_names_;
  std::map<std::pair<int32_t, std::string_view>, Visibility> visibilities_;
};

// Whether a signature has room for it.
bool IsShortValue(std::string_view value);

// A string literal's range without its quotes.
ByteRange Unquoted(ByteRange literal);

}  // namespace tandem::syntax
