#include "protocol/api/details.h"

#include <absl/strings/cord.h>

#include <nlohmann/json.hpp>

namespace tandem::api {
namespace {

constexpr const char* kPayload = "tandem/details";

}  // namespace

Status WithDetails(Status failure, const Json& details) {
  failure.SetPayload(kPayload, absl::Cord(DumpJson(details)));
  return failure;
}

Json DetailsOf(const Status& failure) {
  const auto payload = failure.GetPayload(kPayload);
  return payload ? ParseJson(std::string(*payload)).value_or(Json()) : Json();
}

}  // namespace tandem::api
