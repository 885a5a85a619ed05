#pragma once

#include <string>
#include <vector>

#include "protocol/api/fields.h"
#include "protocol/json.h"

namespace tandem::api {

// Fills in `fields` from a JSON object. Numbers, booleans and lists may come as strings, since
// some agents send them so. An unknown argument only adds a warning. If one is wrong, the others
// are still filled in, so that the error can be given in the format that was asked for.
Status DecodeArguments(const Json& arguments, const Fields& fields,
                       std::vector<std::string>& warnings);

}  // namespace tandem::api
