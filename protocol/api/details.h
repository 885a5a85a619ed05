// What a failure tells a program beyond its message. In JSON it is `details`.
#pragma once

#include "protocol/json.h"

namespace tandem::api {

Status WithDetails(Status failure, const Json& details);

// Null if it has none.
Json DetailsOf(const Status& failure);

}  // namespace tandem::api
