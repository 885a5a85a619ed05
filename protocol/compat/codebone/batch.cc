#include <chrono>

#include "protocol/base/strings.h"
#include "protocol/compat/codebone/shared.h"
#include "protocol/compat/codebone/tools.h"

namespace tandem::compat::codebone {
namespace {

using Clock = std::chrono::steady_clock;

// All the results are held at once and sent as one message.
constexpr int64_t kMostTokens = 4'000'000;

int64_t MsSince(Clock::time_point start) {
  return std::chrono::duration_cast<std::chrono::milliseconds>(Clock::now() - start).count();
}

struct Call {
  void Declare(api::Fields& fields) {
    fields.Add("op", op,
               "map, skeleton, symbols, read, context, test_impact, impact, index or doctor; its "
               "arguments go beside this");
  }

  void Take(const Json& object) {
    arguments = object;
    for (const char* key : {"op", "tool", "name"}) {
      if (op.empty()) op = StringMember(object, key);
      arguments.erase(key);
    }
    if (op.starts_with(kPrefix)) op.erase(0, kPrefix.size());
    op = Abbreviate(op, 60);
  }

  std::string op;
  Json arguments = Json::object();
};

// The batch's backend, as one of its operations sees it.
class Part final : public Backend {
 public:
  Part(Backend& whole, const Json& arguments, const api::Form& form)
      : whole_(whole), arguments_(arguments), form_(form) {}

  StatusOr<api::Reply> Ask(std::string_view tool, const Json& arguments) override {
    return whole_.Ask(tool, arguments);
  }
  const std::string& root() const override { return whole_.root(); }
  const Json& arguments() const override { return arguments_; }
  const std::vector<std::string>& warnings() const override { return form_.warnings; }

 private:
  Backend& whole_;
  const Json& arguments_;
  const api::Form& form_;
};

StatusOr<api::Reply> RunOne(Backend& backend, Call call) {
  if (call.op.empty()) return Error(ErrorCode::kInvalidInput, "op is required: the name of a tool");
  if (call.op == "batch")
    return Error(ErrorCode::kInvalidInput, "a batch cannot hold another batch");
  if (call.op == "test_impact") call.arguments["mode"] = std::exchange(call.op, "context");
  for (const Translation& tool : CodeboneFamily().tools) {
    if (tool.spec.name.substr(kPrefix.size()) != call.op) continue;
    const std::unique_ptr<api::Form> form = tool.make_form();
    RETURN_IF_ERROR(form->Fill(call.arguments));
    Part part(backend, call.arguments, *form);
    return tool.run(part, *form);
  }
  return Error(ErrorCode::kUnknownTool,
               "unknown op {}; there are map, skeleton, symbols, read, context, test_impact, "
               "impact, index and doctor",
               EscapeControls(call.op));
}

Json ResultOf(const Call& call, const api::Reply& reply) {
  Json result = {{"schemaVersion", kSchemaVersion}, {"op", call.op}};
  if (const Json& path = Member(call.arguments, "path"); path.is_string()) result["path"] = path;
  result["success"] = !reply.is_error;
  const Json& envelope = *reply.structured;
  if (reply.is_error) {
    result.update(Json{{"error", reply.text},
                       {"errorCode", envelope.at("errorCode")},
                       {"errorDetails", envelope.value("data", Json::object())},
                       {"structuredError", envelope}});
  } else {
    result["data"] = envelope.at("data");
  }
  return result;
}

struct Batch {
  static constexpr api::Spec kSpec{.name = "codebone_batch",
                                   .summary =
                                       "Run up to 100 of these tools in one call, on one state of "
                                       "the project. Each succeeds or fails by itself."};

  struct Params {
    void Declare(api::Fields& fields) {
      fields
          .AddOpenItems("operations", operations,
                        R"(The calls, as in {"op": "read", "path": "a.py"})")
          .Required()
          .Positional();
    }

    std::vector<Call> operations;
  };

  static StatusOr<Payload> Answer(Backend& backend, const Params& params) {
    const Clock::time_point batch_start = Clock::now();
    Payload payload{.data = {{"results", Json::array()}}, .shown_as_json = true};
    int64_t tokens = 0;
    for (const Call& call : params.operations) {
      const Clock::time_point start = Clock::now();
      StatusOr<api::Reply> outcome =
          tokens < kMostTokens ? RunOne(backend, call)
                               : Error(ErrorCode::kLimitExceeded,
                                       "the results before this one fill a reply; send it again");
      const api::Reply reply = outcome.ok() ? *std::move(outcome) : Fail(outcome.status());
      tokens += IntegerMember(*reply.structured, "tokenEstimate").value_or(0);
      Json& results = payload.data["results"];
      results.emplace_back(ResultOf(call, reply))["elapsedMs"] = MsSince(start);
      payload.notes.truncated |= reply.notes.truncated;
      payload.notes.complete &= reply.notes.complete;
    }
    payload.data["elapsedMs"] = MsSince(batch_start);
    return payload;
  }
};

}  // namespace

Translation BatchTool() { return Translate<Enveloped<Batch>>(); }

}  // namespace tandem::compat::codebone
