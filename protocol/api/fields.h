// The one list of an operation's arguments. Its decoder, its MCP schema, its command-line flags
// and its reference page are all made from this.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "protocol/json.h"

namespace tandem::api {

class Fields;

// An enum, by the names of its values.
struct Choice {
  std::vector<std::string_view> names;
  size_t initial;
  std::function<void(size_t)> set;
};

// A list of objects.
struct Items {
  // Appends one to the list and returns its fields.
  std::function<Fields()> append;
  // If set, the objects hold more than those fields, and this appends one that decodes itself.
  std::function<void(const Json&)> take;
};

struct Field {
  // Where the value goes. What is there beforehand is the default.
  using Slot = std::variant<bool*, int64_t*, std::optional<int64_t>*, std::string*,
                            std::optional<std::string>*, std::vector<std::string>*, Choice, Items>;

  Field& Required() { return Set(required, true); }
  // On the command line it may be given without its flag.
  Field& Positional() { return Set(positional, true); }
  // A file or folder. Clients use this to find its workspace, and to take it from their own folder.
  Field& Path() { return Set(is_path, true); }
  Field& AtLeast(int64_t least) { return Set(minimum, least); }
  Field& Alias(std::string_view other_name) { return Set(alias, other_name); }
  // Accepted but left out of the schema, which every agent pays for in tokens.
  Field& Unlisted() { return Set(listed, false); }

  std::string_view name;
  Slot slot;
  std::string_view description;
  bool required = false;
  bool positional = false;
  bool is_path = false;
  bool listed = true;
  std::optional<int64_t> minimum;
  std::string_view alias;

 private:
  template <class Member, class Value>
  Field& Set(Member& member, Value value) {
    member = value;
    return *this;
  }
};

// The fields of one object, which must outlive them.
class Fields {
 public:
  template <class Value>
  Field& Add(std::string_view name, Value& value, std::string_view description) {
    return fields_.emplace_back(Field{name, &value, description});
  }

  // `names` are in the order of the enum's values.
  template <class Enum>
  Field& AddChoice(std::string_view name, Enum& value, std::vector<std::string_view> names,
                   std::string_view description) {
    Choice choice{std::move(names), static_cast<size_t>(value),
                  [&value](size_t index) { value = static_cast<Enum>(index); }};
    return fields_.emplace_back(Field{name, std::move(choice), description});
  }

  template <class Item>
  Field& AddItems(std::string_view name, std::vector<Item>& items, std::string_view description) {
    const auto append = [&items] {
      Fields fields;
      items.emplace_back().Declare(fields);
      return fields;
    };
    return fields_.emplace_back(Field{name, Items{append}, description});
  }

  // Each item is given its whole object, through `Take(const Json&)`.
  template <class Item>
  Field& AddOpenItems(std::string_view name, std::vector<Item>& items,
                      std::string_view description) {
    Field& field = AddItems(name, items, description);
    std::get<Items>(field.slot).take = [&items](const Json& object) {
      items.emplace_back().Take(object);
    };
    return field;
  }

  auto begin() const { return fields_.begin(); }
  auto end() const { return fields_.end(); }

 private:
  std::deque<Field> fields_;
};

// "dryRun" and "apply_diff" become "dry-run" and "apply-diff".
std::string KebabCase(std::string_view name);

}  // namespace tandem::api
