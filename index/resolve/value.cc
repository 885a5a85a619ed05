#include "index/resolve/value.h"

#include <algorithm>

#include "index/resolve/program.h"

namespace tandem::resolve {
namespace {

using Kind = Value::Kind;

constexpr size_t kMostValues = 48;
// Types nest without end in generic code, and only their outer layers decide a reference.
constexpr int kDeepestArgument = 5;
constexpr size_t kMostSubstitutions = 400;

// A function or an unnamed type may use the type parameters of whatever is around it.
bool Captures(const Value& value) {
  return value.Is(Kind::kFunction) ||
         (value.Is(Kind::kInstance) && value.unit->bindings().scopes[value.index].name.empty());
}

class Substitution {
 public:
  explicit Substitution(const Arguments& arguments) : arguments_(arguments) {}

  Values In(const Values& values, int depth) {
    if (depth > kDeepestArgument || ++steps_ > kMostSubstitutions) return Unknown();
    Values result;
    for (const Value& value : values) {
      const Values* given =
          value.Is(Kind::kParameter) ? FindArgument(arguments_, value.name) : nullptr;
      if (given == nullptr) {
        Include(result, Inside(value, depth));
        continue;
      }
      if (!IsKnown(*given)) Include(result, Bounded({value}));
      for (Value replacement : *given) {
        replacement.level += value.level;
        Include(result, replacement);
      }
    }
    return result;
  }

 private:
  Value Inside(const Value& value, int depth) {
    const bool captures = Captures(value);
    if (value.arguments == nullptr && !captures) return value;
    Arguments inner = value.arguments == nullptr ? Arguments() : *value.arguments;
    bool changed = false;
    for (Argument& argument : inner) {
      Values values = In(argument.values, depth + 1);
      changed |= values != argument.values;
      argument.values = std::move(values);
    }
    for (const Argument& outer : arguments_) {
      if (!captures || FindArgument(inner, outer.name) != nullptr) continue;
      inner.push_back(outer);
      changed = true;
    }
    return changed ? WithArguments(value, std::move(inner)) : value;
  }

  const Arguments& arguments_;
  size_t steps_ = 0;
};

}  // namespace

bool IsKnown(const Values& values) {
  return std::ranges::any_of(values, [](const Value& value) { return !value.Is(Kind::kUnknown); });
}

bool IsPartlyHidden(const Values& lineage) {
  return std::ranges::any_of(lineage, [](const Value& ancestor) {
    return ancestor.Is(Kind::kExternal) || ancestor.Is(Kind::kUnknown);
  });
}

void Include(Values& values, const Value& more) {
  const Value& added = values.size() < kMostValues && !more.Is(Kind::kUnknown) ? more : Value();
  if (std::ranges::find(values, added) == values.end()) values.push_back(added);
}

void Include(Values& values, const Values& more) {
  for (const Value& value : more) Include(values, value);
}

const Values* FindArgument(const Arguments& arguments, std::string_view name) {
  const auto found = std::ranges::find(arguments, name, &Argument::name);
  return found == arguments.end() ? nullptr : &found->values;
}

Value WithArguments(Value value, Arguments arguments) {
  value.arguments = arguments.empty() ? nullptr : std::make_shared<Arguments>(std::move(arguments));
  return value;
}

Values Substitute(const Values& values, const Arguments* arguments) {
  if (arguments == nullptr || arguments->empty()) return values;
  return Substitution(*arguments).In(values, 0);
}

Values Bounded(const Values& values) {
  Values bounded;
  for (const Value& value : values) {
    if (!value.Is(Kind::kParameter)) {
      Include(bounded, value);
      continue;
    }
    for (Value bound : Bounded(value.arguments->front().values)) {
      bound.level += value.level;
      Include(bounded, bound);
    }
  }
  return bounded;
}

Values TypesOf(Values values) {
  for (Value& value : values) value.level += value.Is(Kind::kUnknown) ? 0 : 1;
  return values;
}

Values InstancesOf(Values types) {
  Values instances;
  for (Value& type : types) {
    if (type.level > 0) {
      --type.level;
    } else if (type.Is(Kind::kFunction)) {
      const binding::ScopeId members = type.unit->bindings().functions[type.index].members;
      type = members == binding::kNoScope ? Value() : Value{Kind::kInstance, 0, members, type.unit};
    } else if (type.Is(Kind::kGuess) && type.index != 0) {
      type = {.kind = Kind::kExternal, .unit = type.unit, .name = type.name};
    } else if (!type.Is(Kind::kPlain)) {
      type = {};
    }
    Include(instances, type);
  }
  return instances;
}

}  // namespace tandem::resolve
