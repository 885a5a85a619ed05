// A tool's name on the first line, then its arguments as JSON.
#include <nlohmann/json.hpp>

#include "protocol/api/catalogue.h"
#include "protocol/base/utf8.h"
#include "tests/fuzz/fuzz.h"

namespace tandem {
namespace {

// What a form holds, but for its lists of objects and its choices, which cannot be read back.
Json ValuesOf(const api::Fields& fields) {
  Json values = Json::object();
  for (const api::Field& field : fields) {
    std::visit(
        [&](const auto& slot) {
          if constexpr (requires { slot->has_value(); }) {
            if (slot->has_value()) values[field.name] = **slot;
          } else if constexpr (requires { *slot; }) {
            values[field.name] = *slot;
          }
        },
        field.slot);
  }
  return values;
}

// As some agents send them: each number, boolean and list in a string.
Json AsStrings(Json values) {
  for (Json& value : values) {
    if (!value.is_string()) value = DumpJson(value);
  }
  return values;
}

}  // namespace

void Fuzz(std::string_view input) {
  const StatusOr<const api::Operation*> operation = api::FindOperation(TakeLine(input));
  const StatusOr<Json> arguments = ParseJson(input, BrokenText::kRepair);
  if (!operation.ok() || !arguments.ok()) return;
  const std::string dumped = DumpJson(*arguments);
  REQUIRE(DumpJson(ParseJson(dumped).value()) == dumped);

  const std::unique_ptr<api::Form> form = (*operation)->make_form();
  const Status outcome = form->Fill(*arguments);
  for (const std::string& warning : form->warnings) REQUIRE(IsUtf8(warning));
  if (!outcome.ok()) {
    REQUIRE(CodeOf(outcome) != ErrorCode::kInternal && !MessageOf(outcome).empty());
    return;
  }

  const Json values = ValuesOf(form->fields);
  for (const Json& spelling : {values, AsStrings(values)}) {
    const std::unique_ptr<api::Form> again = (*operation)->make_form();
    // It may miss a list of objects, and fills in the rest all the same.
    again->Fill(spelling).IgnoreError();
    REQUIRE(again->warnings.empty());
    REQUIRE(ValuesOf(again->fields) == values);
  }
}

}  // namespace tandem
