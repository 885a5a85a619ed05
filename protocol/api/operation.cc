#include "protocol/api/operation.h"

#include "protocol/base/strings.h"

namespace tandem::api {

void Form::DeclareOptions(const Spec& spec) {
  if (spec.budget > 0) {
    fields.Add("budget", options.budget, "Most tokens to return").AtLeast(1);
  }
  fields.AddChoice("format", options.format, {"text", "json"}, "Form of the reply");
}

Status Form::Fill(const Json& arguments) {
  Status outcome = DecodeArguments(arguments, fields, warnings);
  if (outcome.ok()) outcome = Check();
  if (outcome.ok() || warnings.empty()) return outcome;
  // A misspelled name is often why an argument seems to be missing.
  return Error(CodeOf(outcome), "{} ({})", MessageOf(outcome), Join(warnings, ") ("));
}

}  // namespace tandem::api
