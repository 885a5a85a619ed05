// What is generated from an operation's fields, for agents and for people.
#pragma once

#include <string>

#include "protocol/api/fields.h"
#include "protocol/json.h"

namespace tandem::api {

// JSON Schema, in the subset that every agent accepts: one type for each property, no unions and
// no references.
Json SchemaOf(const Fields& fields);
// A native tool's, without what goes without saying.
Json BriefSchema(Json schema);

// The Markdown of docs/tools.md.
std::string ReferencePage();

}  // namespace tandem::api
