#pragma once

#include "protocol/api/reply.h"

namespace tandem::api {

struct Batch {
  static constexpr Spec kSpec{
      .name = "batch",
      .summary =
          "Run up to 100 read-only tools in one call, on one snapshot of the workspace. Each "
          "succeeds or fails by itself, and they share the budget.",
      .data =
          "`results[{op, success, elapsedMs}]`, each with `data, warnings[], truncated, complete` "
          "or with `error, errorCode`"};

  struct Call {
    void Declare(Fields& fields);
    void Take(const Json& object);

    std::string op;
    // Null if there is none that may be run in a batch.
    const Operation* operation = nullptr;
    std::shared_ptr<Form> form;
    // Why it cannot be run, if so.
    Status usage;
  };

  struct Params {
    void Declare(Fields& fields);
    Status Check() const;

    std::vector<Call> operations;
  };

  struct Outcome {
    std::string op;
    // In the batch's format. Shared, since a result is copied while it is fitted to a budget.
    std::shared_ptr<const Reply> reply;
    double elapsed_ms = 0;
  };

  struct Result {
    std::string ToText() const;
    void ToJson(Json& data) const;
    size_t size() const { return outcomes.size(); }
    void Cut(size_t keep);
    std::string Omitted() const;

    std::vector<Outcome> outcomes;
    size_t total = 0;
  };
};

}  // namespace tandem::api
