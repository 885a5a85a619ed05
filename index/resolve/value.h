// What the resolver knows of a thing at run time: just enough to find its members.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

namespace tandem {
struct Module;
}

namespace tandem::resolve {

class Unit;
struct Argument;
using Arguments = std::vector<Argument>;
using ArgumentsPtr = std::shared_ptr<const Arguments>;

struct Value {
  enum class Kind : uint8_t {
    kUnknown,
    kPlain,      // A number, a string or the like; `name` is its literal, if known.
    kExternal,   // `name`, which lies `index` members deep in a module outside the workspace.
    kModule,     // `module`, which `unit` imports as `name`.
    kNamespace,  // `name`, to which any file in the language of `unit` may add.
    kGuess,      // A `name` that nothing declares, though it may be part of a namespace's.
                 // `index` is 1 if it can only be that, or a library's.
    kScope,      // The namespace scope `index` of `unit`.
    kInstance,   // Of the type scope `index` of `unit`, with its type `arguments`.
    kFunction,   // Function `index` of `unit`, with the type `arguments` known around it.
    kTuple,      // Its items are `arguments`.
    kParameter,  // The type parameter `name`. Its one argument is its bound.
  };

  bool Is(Kind other) const { return kind == other; }
  bool IsSameType(const Value& other) const {
    return kind == other.kind && unit == other.unit && index == other.index && name == other.name;
  }
  bool operator==(const Value&) const = default;

  Kind kind = Kind::kUnknown;
  // 0 for the thing itself, 1 for its type, 2 for the type of that.
  uint8_t level = 0;
  uint32_t index = 0;
  const Unit* unit = nullptr;
  const Module* module = nullptr;
  std::string_view name;
  ArgumentsPtr arguments;
};

// The thing is any one of these. Empty if nothing is known, or if it can only be null.
using Values = std::vector<Value>;

struct Argument {
  std::string_view name;
  Values values;
};

inline Values Unknown() { return {Value()}; }
bool IsKnown(const Values& values);

// Whether a type inherits from something that cannot be read.
bool IsPartlyHidden(const Values& lineage);

// These leave out repeats, and put one unknown in the place of too many values.
void Include(Values& values, const Value& more);
void Include(Values& values, const Values& more);

const Values* FindArgument(const Arguments& arguments, std::string_view name);
Value WithArguments(Value value, Arguments arguments);
// `values`, with each type parameter that `arguments` name replaced.
Values Substitute(const Values& values, const Arguments* arguments);
// `values`, with each type parameter replaced by its bound.
Values Bounded(const Values& values);

Values TypesOf(Values values);
Values InstancesOf(Values types);

}  // namespace tandem::resolve
