// The `codebone.v1` envelope, and the way from a native tool's answer into it.
#pragma once

#include <functional>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "protocol/compat/translation.h"

namespace tandem::compat::codebone {

inline constexpr std::string_view kSchemaVersion = "codebone.v1";
inline constexpr std::string_view kPrefix = "codebone_";
// codebone measures text by its length.
inline constexpr int64_t kBytesPerToken = 4;

struct Payload {
  // Without the fields that every payload has.
  Json data = Json::object();
  std::string text;
  // In place of `text`, the data is shown as indented JSON.
  bool shown_as_json = false;
  // The warnings are in codebone's form, `CODE:detail`.
  api::Notes notes;
};

// A native tool's data and notes.
StatusOr<Payload> Ask(Backend& backend, std::string_view tool, Json arguments);

// codebone's form of a result is longer than the one that the native tool fits to a budget. This
// calls `attempt` with smaller native budgets until its payload is within `budget`.
StatusOr<Payload> WithinBudget(int64_t budget,
                               const std::function<StatusOr<Payload>(int64_t)>& attempt);

// A warning of tandem's, under codebone's code for it.
std::string Coded(std::string_view warning);

api::Reply Succeed(Payload payload);
api::Reply Fail(const Status& failure);

// `Tool` has `static StatusOr<Payload> Answer(Backend&, const Params&)` in place of `Run`.
template <class Tool>
struct Enveloped : Tool {
  static StatusOr<api::Reply> Run(Backend& backend, const typename Tool::Params& params) {
    ASSIGN_OR_RETURN(Payload payload, Tool::Answer(backend, params));
    for (const std::string& odd : backend.warnings()) payload.notes.warnings.push_back(Coded(odd));
    return Succeed(std::move(payload));
  }
};

}  // namespace tandem::compat::codebone
