#include "index/syntax/outline_builder.h"

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <tuple>

#include "protocol/base/strings.h"

namespace tandem::syntax {
namespace {

// Bounds the work of whoever follows parents, and the length of a qualified name.
constexpr uint16_t kMaxDepth = 256;
constexpr uint32_t kShortValue = 60;
constexpr size_t kTasksPerCheck = 256;

}  // namespace

Scope::Place PlaceInside(SymbolKind kind, Scope::Place outside) {
  switch (kind) {
    case SymbolKind::kNamespace:
      return outside;
    case SymbolKind::kFunction:
    case SymbolKind::kMethod:
    case SymbolKind::kMacro:
      return Scope::Place::kLocal;
    default:
      return Scope::Place::kType;
  }
}

bool OutlineBuilder::Walk(Node root, Visitor visitor, const Cancellation& stop) {
  Visit(root, {});
  for (size_t done = 0; !tasks_.empty(); ++done) {
    if (done % kTasksPerCheck == 0 && stop.ShouldStop()) return false;
    const Task task = tasks_.back();
    tasks_.pop_back();
    const auto waiting = std::ssize(tasks_);
    visitor(task.node, task.scope, *this);
    std::reverse(tasks_.begin() + waiting, tasks_.end());
  }
  return true;
}

void OutlineBuilder::Visit(Node node, const Scope& scope) {
  if (node) tasks_.push_back({node, scope});
}

void OutlineBuilder::VisitChildren(Node node, Scope scope) {
  scope.wrapper = {};
  for (const Node child : node.Children()) tasks_.push_back({child, scope});
}

Scope OutlineBuilder::Add(Definition definition, const Scope& scope) {
  Scope inside = {.parent = scope.parent, .place = PlaceInside(definition.kind, scope.place)};
  const uint16_t depth = scope.parent == Definition::kNoParent ? 0 : depths_[scope.parent] + 1;
  if (definition.name.empty() || depth >= kMaxDepth) return inside;
  // Only a name that is an expression or a type can span lines.
  const std::string_view name = definition.name.In(tokens_.text);
  definition.name.end = definition.name.begin + std::min(name.size(), name.find_first_of("\r\n"));
  definition.name = WithoutRawPrefix(definition.name);
  definition.parent = scope.parent;
  definition.exported &= scope.in_module();
  definition.extent = Trim(definition.extent);
  definition.extent.end = std::max(definition.extent.end, definition.name.end);
  definition.signature = Trim(definition.signature);
  if (definition.doc.empty()) definition.doc = CommentAbove(definition.extent.begin);
  inside.parent = static_cast<int32_t>(outline_.definitions.size());
  outline_.definitions.push_back(definition);
  depths_.push_back(depth);
  conditions_.push_back(Condition::kNone);
  return inside;
}

Scope OutlineBuilder::AddIf(Condition condition, const Definition& definition, const Scope& scope) {
  const Scope inside = Add(definition, scope);
  if (inside.parent != scope.parent) conditions_.back() = condition;
  return inside;
}

ByteRange OutlineBuilder::WithoutRawPrefix(ByteRange name) const {
  if (name.size() > kRawPrefix.size() && name.In(tokens_.text).starts_with(kRawPrefix) &&
      tokens_[tokens_.IndexAt(name.begin)].range() == name) {
    name.begin += kRawPrefix.size();
  }
  return name;
}

void OutlineBuilder::Add(Import import) {
  const bool renames_export = import.reexported && !import.name.empty() && !import.alias.empty();
  if (import.source.empty() && !renames_export) return;
  import.source = WithoutRawPrefix(import.source);
  import.name = WithoutRawPrefix(import.name);
  import.alias = WithoutRawPrefix(import.alias);
  import.extent = Trim(import.extent);
  outline_.imports.push_back(import);
}

ByteRange OutlineBuilder::UpTo(ByteRange whole, Node body) {
  return {whole.begin, body ? std::max(whole.begin, body.begin()) : whole.end};
}

ByteRange OutlineBuilder::WithShortValue(ByteRange whole, ByteRange value) const {
  if (value.empty()) return whole;
  value = Trim(value);
  const bool is_short = IsShortValue(value.In(tokens_.text));
  ByteRange signature =
      Trim({whole.begin, std::max(whole.begin, is_short ? value.end : value.begin)});
  if (signature.In(tokens_.text).ends_with('=')) --signature.end;
  return signature;
}

// Without the white space and comments at its end.
ByteRange OutlineBuilder::Trim(ByteRange range) const {
  const std::string_view text = tokens_.text;
  while (true) {
    while (range.end > range.begin && IsSpace(text[range.end - 1])) --range.end;
    const auto comment = std::ranges::lower_bound(tokens_.comments, range.end, {}, &ByteRange::end);
    if (comment == tokens_.comments.end() || comment->begin >= range.end ||
        comment->begin < range.begin) {
      return range;
    }
    range.end = comment->begin;
  }
}

// Nothing unless only indentation lies between the two.
std::optional<uint32_t> OutlineBuilder::StartOfLineBefore(uint32_t offset) const {
  const std::string_view text = tokens_.text;
  while (offset > 0 && (text[offset - 1] == ' ' || text[offset - 1] == '\t')) --offset;
  if (offset > 0 && text[offset - 1] != '\n' && text[offset - 1] != '\r') return std::nullopt;
  return offset;
}

ByteRange OutlineBuilder::CommentAbove(uint32_t offset) const {
  const std::string_view text = tokens_.text;
  auto comment = std::ranges::upper_bound(tokens_.comments, offset, {}, &ByteRange::end);
  ByteRange doc;
  for (std::optional<uint32_t> line = StartOfLineBefore(offset);
       line && comment != tokens_.comments.begin();) {
    --comment;
    uint32_t above = *line;
    if (above > 0 && text[above - 1] == '\n') --above;
    if (above > 0 && text[above - 1] == '\r') --above;
    while (above > comment->end && (text[above - 1] == ' ' || text[above - 1] == '\t')) --above;
    const bool is_block = comment->In(text).starts_with("/*");
    line = StartOfLineBefore(comment->begin);
    if (above != comment->end || !line || (is_block && !doc.empty())) break;
    doc = {comment->begin, doc.empty() ? comment->end : doc.end};
    if (is_block) break;
  }
  return doc;
}

// The definitions whose conditions hold.
std::vector<uint32_t> OutlineBuilder::IndexesToKeep() const {
  const std::vector<Definition>& found = outline_.definitions;
  const bool needs_names = std::ranges::count(conditions_, Condition::kNewInOuterScope) > 0;
  absl::flat_hash_set<std::pair<int32_t, std::string_view>> names;
  std::vector<bool> has_members(found.size());
  for (size_t i = found.size(); i-- > 0;) {
    if (found[i].parent == Definition::kNoParent) continue;
    if (conditions_[i] != Condition::kHasMembers || has_members[i])
      has_members[found[i].parent] = true;
    if (needs_names && conditions_[i] == Condition::kNone) {
      names.emplace(found[i].parent, found[i].name.In(tokens_.text));
    }
  }
  std::vector<uint32_t> kept;
  kept.reserve(found.size());
  const bool needs_firsts = std::ranges::count(conditions_, Condition::kFirstOfItsName) > 0;
  absl::flat_hash_set<std::tuple<int32_t, std::string_view, std::string_view>> earlier;
  for (uint32_t i = 0; i < found.size(); ++i) {
    if (needs_firsts &&
        !earlier
             .emplace(found[i].parent, found[i].owner.In(tokens_.text),
                      found[i].name.In(tokens_.text))
             .second &&
        conditions_[i] == Condition::kFirstOfItsName) {
      continue;
    }
    if (conditions_[i] == Condition::kHasMembers && !has_members[i]) continue;
    if (conditions_[i] == Condition::kNewInOuterScope && found[i].parent != Definition::kNoParent &&
        !names.emplace(found[found[i].parent].parent, found[i].name.In(tokens_.text)).second) {
      continue;
    }
    kept.push_back(i);
  }
  return kept;
}

Outline OutlineBuilder::Finish() && {
  std::ranges::stable_sort(outline_.imports, {}, [](const Import& i) { return i.extent.begin; });
  std::vector<Definition>& found = outline_.definitions;
  for (Definition& definition : exported_names_.empty() ? std::span<Definition>() : found) {
    definition.exported |= definition.parent == Definition::kNoParent && definition.owner.empty() &&
                           exported_names_.contains(definition.name.In(tokens_.text));
  }
  for (Definition& definition : visibilities_.empty() ? std::span<Definition>() : found) {
    const auto stated = visibilities_.find({definition.parent, definition.name.In(tokens_.text)});
    if (stated == visibilities_.end()) continue;
    definition.visibility = stated->second;
    definition.exported &= definition.visibility == Visibility::kPublic;
  }
  const auto key = [&](uint32_t i) {
    return std::tuple(found[i].extent.begin, depths_[i], found[i].name.begin);
  };
  std::vector<uint32_t> order = IndexesToKeep();
  if (order.size() == found.size() && std::ranges::is_sorted(order, {}, key))
    return std::move(outline_);

  std::ranges::stable_sort(order, {}, key);
  std::vector<int32_t> new_index(found.size(), Definition::kNoParent);
  std::vector<Definition> sorted;
  sorted.reserve(found.size());
  for (const uint32_t i : order) {
    Definition& definition = sorted.emplace_back(found[i]);
    if (definition.parent != Definition::kNoParent)
      definition.parent = new_index[definition.parent];
    new_index[i] = static_cast<int32_t>(sorted.size() - 1);
  }
  found = std::move(sorted);
  return std::move(outline_);
}

bool IsShortValue(std::string_view value) {
  return value.size() <= kShortValue && value.find('\n') == std::string_view::npos;
}

ByteRange Unquoted(ByteRange literal) {
  return literal.size() >= 2 ? ByteRange{literal.begin + 1, literal.end - 1} : ByteRange{};
}

}  // namespace tandem::syntax
