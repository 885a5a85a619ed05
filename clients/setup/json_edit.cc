#include "clients/setup/json_edit.h"

#include <nlohmann/json.hpp>

#include "clients/setup/json_outline.h"
#include "protocol/base/strings.h"

namespace tandem::setup {
namespace {

constexpr size_t kNone = std::string::npos;

std::string_view TextOf(std::string_view text, const Gap& gap) {
  return text.substr(gap.start, gap.end - gap.start);
}

bool HasLineBreak(std::string_view text) { return text.find_first_of("\r\n") != kNone; }

std::string LineBreakOf(std::string_view text) {
  const size_t first = text.find_first_of("\r\n");
  if (first == kNone || text[first] == '\n') return "\n";
  return text.substr(first).starts_with("\r\n") ? "\r\n" : "\r";
}

// That of the line which holds `at`.
std::string IndentAt(std::string_view text, size_t at) {
  const size_t start = text.substr(0, at).find_last_of("\r\n") + 1;
  return std::string(text.substr(start, text.find_first_not_of(" \t", start) - start));
}

// The top object, and those that lead from it towards the member, as far as they exist.
StatusOr<std::vector<JsonObject>> ObjectsAbove(std::string_view text, Keys keys) {
  std::vector<JsonObject> objects;
  ASSIGN_OR_RETURN(std::optional<JsonObject> top, TopObject(text));
  if (!top) return objects;
  objects.push_back(*std::move(top));
  for (const std::string& key : keys.first(keys.size() - 1)) {
    const JsonMember* member = objects.back().Find(key);
    if (member == nullptr) break;
    ASSIGN_OR_RETURN(JsonObject object, ObjectOf(text, *member));
    objects.push_back(std::move(object));
  }
  return objects;
}

struct Layout {
  std::string Member(const std::string& key, const Json& value, const std::string& indent) const {
    std::vector<std::string> parts;
    const std::string inner = indent + step;
    for (auto part = value.begin(); value.is_structured() && part != value.end(); ++part)
      parts.push_back(value.is_object() ? Member(part.key(), *part, inner) : DumpJson(*part));
    const std::string name = DumpJson(key);
    if (value.is_array()) return fmt::format("{}: [{}]", name, Join(parts, ", "));
    if (!value.is_object()) return fmt::format("{}: {}", name, DumpJson(value));
    if (line_break.empty()) return fmt::format("{}: {{{}}}", name, Join(parts, ", "));
    return fmt::format("{0}: {{{1}{2}{3}{1}{4}}}", name, line_break, inner,
                       Join(parts, "," + line_break + inner), indent);
  }

  // Empty for one line.
  std::string line_break;
  std::string step;
};

Layout LayoutIn(std::string_view text, const std::vector<JsonObject>& objects) {
  Layout layout{LineBreakOf(text), "  "};
  for (const JsonObject& object : objects) {
    if (object.members.empty()) continue;
    const std::string own = IndentAt(text, object.open);
    const std::string inner = IndentAt(text, object.members.back().before.end);
    if (inner.size() > own.size()) layout.step = inner.substr(own.size());
    const bool is_flat = !HasLineBreak(text.substr(object.open, object.tail.end - object.open));
    if (is_flat) layout.line_break.clear();
  }
  return layout;
}

void Erase(std::string& text, const JsonObject& object, const JsonMember& member,
           const std::string& old_tail) {
  const bool is_only = object.members.size() == 1;
  const size_t end = member.comma == member.value_end ? member.value_end + 1 : member.value_end;
  const bool regains_tail = is_only && object.tail.start == end &&
                            (!member.before.ends_comment || HasLineBreak(old_tail));
  if (regains_tail) {
    text.replace(member.before.start, object.tail.end - member.before.start, old_tail);
    return;
  }
  if (member.comma >= end) text.erase(*member.comma, 1);
  // The line break before it stays if what follows would else end up in a comment.
  const bool keeps_gap = member.before.ends_comment && !HasLineBreak(text.substr(end, 1));
  const size_t start = keeps_gap ? member.before.end : member.before.start;
  text.erase(start, end - start);
  if (!member.comma && !is_only) text.erase(*object.members.rbegin()[1].comma, 1);
}

}  // namespace

StatusOr<std::optional<Json>> FindMember(std::string_view text, Keys keys) {
  ASSIGN_OR_RETURN(const std::vector<JsonObject> objects, ObjectsAbove(text, keys));
  const JsonMember* member =
      objects.size() == keys.size() ? objects.back().Find(keys.back()) : nullptr;
  if (member == nullptr) return std::optional<Json>();
  ASSIGN_OR_RETURN(Json value, ValueOf(text, *member));
  return std::optional<Json>(std::in_place, std::move(value));
}

StatusOr<Addition> AddMember(std::string& text, Keys keys, const Json& value) {
  Addition addition;
  ASSIGN_OR_RETURN(std::vector<JsonObject> objects, ObjectsAbove(text, keys));
  if (objects.empty()) {
    const std::string line_break = LineBreakOf(text);
    const bool ends_line = text.empty() || text.ends_with(line_break);
    addition.new_top = (ends_line ? "{}" : line_break + "{}") + line_break;
    text += addition.new_top;
    ASSIGN_OR_RETURN(objects, ObjectsAbove(text, keys));
  }
  const JsonObject& host = objects.back();
  addition.new_parents = keys.size() - objects.size();
  addition.tail = TextOf(text, host.tail);
  Json nested = value;
  for (size_t i = keys.size(); i-- > objects.size();) nested = Json::object({{keys[i], nested}});

  const Layout layout = LayoutIn(text, objects);
  const bool is_flat = layout.line_break.empty();
  const JsonMember* last = host.members.empty() ? nullptr : &host.members.back();
  const std::string own = IndentAt(text, host.open);
  const std::string indent = last != nullptr && HasLineBreak(TextOf(text, last->before))
                                 ? IndentAt(text, last->before.end)
                                 : own + layout.step;
  std::string added = is_flat ? (last != nullptr ? " " : "") : layout.line_break + indent;
  added += layout.Member(keys[objects.size() - 1], nested, indent);
  if (last != nullptr && last->comma) added += ',';
  const bool needs_tail = last == nullptr && !is_flat && !HasLineBreak(addition.tail);
  added += needs_tail ? layout.line_break + own : addition.tail;
  text.replace(host.tail.start, addition.tail.size(), added);
  if (last != nullptr && !last->comma) text.insert(last->value_end, ",");
  return addition;
}

Status RemoveMember(std::string& text, Keys keys, const Addition& addition) {
  for (size_t removed = 0; removed <= addition.new_parents && removed < keys.size(); ++removed) {
    const Keys path = keys.first(keys.size() - removed);
    ASSIGN_OR_RETURN(const std::vector<JsonObject> objects, ObjectsAbove(text, path));
    const JsonMember* member =
        objects.size() == path.size() ? objects.back().Find(path.back()) : nullptr;
    if (member == nullptr || (removed > 0 && text.compare(member->value_start, 2, "{}") != 0))
      return OkStatus();
    Erase(text, objects.back(), *member, removed == addition.new_parents ? addition.tail : "");
  }
  ASSIGN_OR_RETURN(const std::optional<JsonObject> top, TopObject(text));
  if (top && text.ends_with(addition.new_top) && top->open + addition.new_top.size() >= text.size())
    text.resize(text.size() - addition.new_top.size());
  return OkStatus();
}

}  // namespace tandem::setup
