#include "protocol/api/arguments.h"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <utility>

#include "protocol/api/guesses.h"
#include "protocol/base/strings.h"

namespace tandem::api {
namespace {

constexpr size_t kMostWarnings = 10;
constexpr std::string_view kDryRun = "dryRun";
// Checked before any is decoded, since each is a whole call.
constexpr size_t kMostOpenItems = 100;
// Larger numbers mean "no limit" to whoever sends them, and this leaves room for arithmetic.
constexpr int64_t kLargestInteger = int64_t{1} << 40;

Status DecodeObject(const Json& object, const Fields& fields, const std::string& prefix,
                    std::vector<std::string>& warnings);

std::optional<int64_t> AsInteger(const Json& value) {
  std::optional<double> number;
  if (value.is_number()) number = value.get<double>();
  if (value.is_string()) number = ParseInteger(Trim(value.get_ref<const std::string&>()));
  if (!number || std::trunc(*number) != *number) return std::nullopt;
  return static_cast<int64_t>(std::clamp<double>(*number, -kLargestInteger, kLargestInteger));
}

// Whether `key` is `name`, or that in snake or kebab case.
bool Spells(std::string_view key, std::string_view name) {
  return !name.empty() && KebabCase(key) == KebabCase(name);
}

const Json& ValueOf(const Json& object, const Field& field) {
  for (const std::string_view name : {field.name, field.alias}) {
    for (auto member = object.begin(); member != object.end(); ++member) {
      if (Spells(member.key(), name) && !member->is_null()) return *member;
    }
  }
  return Member(object, field.name);
}

// Decodes one value into whichever kind of slot its field has.
struct ValueDecoder {
  Status Wrong(std::string_view expected) const {
    return Error(ErrorCode::kInvalidInput, "the argument {} must be {}, not {}", name, expected,
                 Abbreviate(DumpJson(value), 60));
  }

  // A list may come as JSON in a string, and a list of one as just that one.
  StatusOr<Json> AsList() const {
    Json list = value;
    const std::string_view text =
        value.is_string() ? Trim(value.get_ref<const std::string&>()) : "";
    if (text.starts_with('[') || text.starts_with('{')) {
      StatusOr<Json> parsed = ParseJson(text);
      if (!parsed.ok()) return WithContext(parsed.status(), "the argument " + name);
      list = *std::move(parsed);
    }
    return list.is_array() ? std::move(list) : Json::array({std::move(list)});
  }

  Status operator()(bool* slot) const {
    const std::string word =
        ToLower(value.is_string() ? value.get<std::string>() : DumpJson(value));
    if (word != "true" && word != "false" && word != "1" && word != "0")
      return Wrong("true or false");
    *slot = word == "true" || word == "1";
    return OkStatus();
  }

  Status operator()(int64_t* slot) const {
    const std::optional<int64_t> number = AsInteger(value);
    if (!number) return Wrong("a whole number");
    if (*number < field.minimum.value_or(*number))
      return Wrong(fmt::format("at least {}", *field.minimum));
    *slot = *number;
    return OkStatus();
  }

  template <class Value>
  Status operator()(std::optional<Value>* slot) const {
    return (*this)(&slot->emplace());
  }

  Status operator()(std::string* slot) const {
    if (!value.is_string()) {
      return Error(ErrorCode::kInvalidInput, "{}: {}", MessageOf(Wrong("a string")),
                   field.description);
    }
    *slot = value;
    return OkStatus();
  }

  Status operator()(std::vector<std::string>* slot) const {
    ASSIGN_OR_RETURN(const Json list, AsList());
    for (const Json& item : list) {
      if (!item.is_string() && !item.is_number_integer()) return Wrong("a list of strings");
      slot->push_back(item.is_string() ? item.get<std::string>() : DumpJson(item));
    }
    return OkStatus();
  }

  Status operator()(const Choice& choice) const {
    const auto chosen = std::find(choice.names.begin(), choice.names.end(),
                                  value.is_string() ? value.get<std::string>() : "");
    if (chosen == choice.names.end()) {
      return Wrong("one of " +
                   Join(std::vector<std::string>(choice.names.begin(), choice.names.end()), ", "));
    }
    choice.set(chosen - choice.names.begin());
    return OkStatus();
  }

  Status operator()(const Items& items) const {
    ASSIGN_OR_RETURN(const Json list, AsList());
    if (items.take && list.size() > kMostOpenItems) {
      return Error(ErrorCode::kLimitExceeded, "the argument {} takes up to {} items, not {}", name,
                   kMostOpenItems, list.size());
    }
    for (size_t i = 0; i < list.size(); ++i) {
      if (!list[i].is_object()) return Wrong("a list of objects");
      if (items.take) {
        items.take(list[i]);
        continue;
      }
      RETURN_IF_ERROR(
          DecodeObject(list[i], items.append(), fmt::format("{}[{}].", name, i), warnings));
    }
    return OkStatus();
  }

  const Json& value;
  const Field& field;
  std::string name;
  std::vector<std::string>& warnings;
};

// The one guess that is acted on: to ignore it would write what was only to be shown.
bool TakeAsDryRun(const Json& value, const Fields& fields) {
  const auto field = std::ranges::find(fields, kDryRun, &Field::name);
  bool asked = false;
  std::vector<std::string> unused;
  if (!ValueDecoder{value, *field, "", unused}(&asked).ok() || !asked) return false;
  *std::get<bool*>(field->slot) = true;
  return true;
}

void WarnOfUnknown(const Json& object, const Fields& fields, const std::string& prefix,
                   std::vector<std::string>& warnings) {
  std::vector<std::string_view> names;
  std::vector<std::string> listed;
  for (const Field& field : fields) {
    names.push_back(field.name);
    if (!field.alias.empty()) names.push_back(field.alias);
    if (field.listed) listed.emplace_back(field.name);
  }
  for (const auto& member : object.items()) {
    const std::string& key = member.key();
    if (warnings.size() >= kMostWarnings ||
        std::any_of(names.begin(), names.end(), [&](auto name) { return Spells(key, name); }))
      continue;
    const std::optional<std::string_view> meant = GuessArgument(key, names);
    const bool holds_back = meant == kDryRun && TakeAsDryRun(member.value(), fields);
    std::string& warning = warnings.emplace_back(
        fmt::format("the argument {}{} is unknown{}", prefix, Abbreviate(key, 60),
                    holds_back ? ", so to be safe nothing was written" : " and was ignored"));
    if (meant) {
      warning += fmt::format("; did you mean {}?", *meant);
    } else if (!listed.empty()) {
      // Once is enough.
      warning += "; the known ones are " + Join(std::exchange(listed, {}), ", ");
    }
  }
}

Status DecodeObject(const Json& object, const Fields& fields, const std::string& prefix,
                    std::vector<std::string>& warnings) {
  Status outcome;
  for (const Field& field : fields) {
    const Json* value = &ValueOf(object, field);
    const std::string name = prefix + std::string(field.name);
    if (!value->is_null()) {
      outcome.Update(std::visit(ValueDecoder{*value, field, name, warnings}, field.slot));
    } else if (field.required) {
      outcome.Update(Error(ErrorCode::kInvalidInput, "the argument {} is required: {}", name,
                           field.description));
    }
  }
  WarnOfUnknown(object, fields, prefix, warnings);
  return outcome;
}

}  // namespace

Status DecodeArguments(const Json& arguments, const Fields& fields,
                       std::vector<std::string>& warnings) {
  if (arguments.is_object() || arguments.is_null())
    return DecodeObject(arguments, fields, "", warnings);
  return Error(ErrorCode::kInvalidInput, "the arguments must be a JSON object, not {}",
               Abbreviate(DumpJson(arguments), 60));
}

}  // namespace tandem::api
