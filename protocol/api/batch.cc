#include "protocol/api/batch.h"

#include <cmath>
#include <nlohmann/json.hpp>

#include "protocol/api/catalogue.h"
#include "protocol/base/strings.h"
#include "protocol/compat/families.h"

namespace tandem::api {
namespace {

StatusOr<const Operation*> FindBatchable(const std::string& name) {
  if (name.empty()) return Error(ErrorCode::kInvalidInput, "op is required: the name of a tool");
  ASSIGN_OR_RETURN(const Operation* operation, FindOperation(name));
  const Spec& spec = operation->spec;
  if (spec.name == Batch::kSpec.name) {
    return Error(ErrorCode::kInvalidInput, "a batch cannot hold another batch");
  }
  if (compat::AsTranslation(*operation) != nullptr) {
    return Error(ErrorCode::kInvalidInput, "a batch takes tandem's own tools; call {} by itself",
                 spec.name);
  }
  if (spec.permission != Permission::kRead || spec.lane != Lane::kRead) {
    return Error(ErrorCode::kInvalidInput,
                 "{} is not read-only, so it cannot be in a batch; call it by itself", spec.name);
  }
  return operation;
}

}  // namespace

void Batch::Call::Declare(Fields& fields) {
  fields.Add("op", op, "The tool; its arguments go beside this").Required();
}

void Batch::Call::Take(const Json& object) {
  Json arguments = object;
  for (const char* key : {"op", "tool", "name"}) {
    op = StringMember(object, key);
    if (op.empty()) continue;
    arguments.erase(key);
    break;
  }
  // As in an MCP call, and in other tools' batches.
  for (const char* key : {"arguments", "args", "params"}) {
    const Json& nested = Member(object, key);
    if (!nested.is_object()) continue;
    arguments.erase(key);
    arguments.update(nested);
  }
  const StatusOr<const Operation*> found = FindBatchable(op);
  op = found.ok() ? std::string((*found)->spec.name) : Abbreviate(op, 60);
  usage = found.status();
  if (!found.ok()) return;
  operation = *found;
  form = operation->make_form();
  usage = form->Fill(arguments);
}

void Batch::Params::Declare(Fields& fields) {
  fields
      .AddOpenItems("operations", operations, R"(The calls, as in {"op": "read", "path": "a.py"})")
      .Required()
      .Positional();
}

Status Batch::Params::Check() const {
  return operations.empty() ? Error(ErrorCode::kInvalidInput, "operations is empty") : OkStatus();
}

std::string Batch::Result::ToText() const {
  std::string text;
  for (size_t i = 0; i < outcomes.size(); ++i) {
    const Reply& reply = *outcomes[i].reply;
    text += fmt::format("[{}] {}{}\n{}\n", i + 1, EscapeControls(outcomes[i].op),
                        reply.is_error ? " failed" : "", reply.text);
  }
  return text;
}

void Batch::Result::ToJson(Json& data) const {
  Json& results = data["results"] = Json::array();
  for (const auto& [op, reply, elapsed_ms] : outcomes) {
    Json& item = results.emplace_back(Json{{"op", op}, {"success", !reply->is_error}});
    for (const auto& [key, value] : reply->structured->items()) {
      if (key != "schemaVersion" && key != "tokenEstimate") item[key] = value;
    }
    item["elapsedMs"] = std::round(elapsed_ms * 10) / 10;
  }
}

void Batch::Result::Cut(size_t keep) {
  if (size() > 1) outcomes.resize(std::max<size_t>(keep, 1));
}

std::string Batch::Result::Omitted() const {
  if (size() < total) {
    return fmt::format("operations {} to {} are not shown; send them again, or raise budget",
                       size() + 1, total);
  }
  const auto cut = std::count_if(outcomes.begin(), outcomes.end(), [](const Outcome& outcome) {
    return outcome.reply->notes.truncated;
  });
  return cut == 0 ? "" : fmt::format("{} cut; each says how to go on", Count(cut, "result"));
}

}  // namespace tandem::api
