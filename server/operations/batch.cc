#include <algorithm>

#include "server/context.h"
#include "server/operations/handlers.h"
#include "server/run_tool.h"

namespace tandem {
namespace {

using api::Batch;

// All the replies are held at once and sent as one message, budget or none.
constexpr int64_t kMostTokens = 4'000'000;
// What the batch adds: its envelope or notes, and a heading for each result.
constexpr int64_t kOwnTokens = 60;
constexpr int64_t kHeadingTokens = 8;

// One operation of the batch, and its latest reply.
class Part {
 public:
  Part(Context& batch, const Batch::Call& call, size_t count) : batch_(batch), call_(call) {
    outcome_.op = call.op;
    most_ = kMostTokens / static_cast<int64_t>(count);
  }

  // `share` is its part of the batch's budget, if there is one.
  void Run(std::optional<int64_t> share) {
    const Clock::time_point start = Clock::now();
    StatusOr<api::Reply> reply = call_.usage.ok() ? Ask(share) : call_.usage;
    outcome_.elapsed_ms += std::chrono::duration<double, std::milli>(Clock::now() - start).count();
    // A second run that met the deadline may have found less than the first.
    if (outcome_.reply != nullptr && (!reply.ok() || batch_.stop().ShouldStop())) return;
    outcome_.reply = std::make_shared<const api::Reply>(
        reply.ok() ? *std::move(reply) : api::FailureReply(reply.status(), batch_.format()));
    if (share) cost_ = api::EstimateTokens(outcome_.reply->text);
  }

  bool is_index() const { return call_.op == api::Index::kSpec.name; }
  // Whether a larger share may give a longer reply.
  bool wants_more() const { return outcome_.reply->notes.truncated && share_binds_; }
  int64_t cost() const { return cost_; }
  const Batch::Outcome& outcome() const { return outcome_; }

 private:
  StatusOr<api::Reply> Ask(std::optional<int64_t> share) {
    api::Spec spec = call_.operation->spec;
    api::CallOptions options{batch_.format(), call_.form->options.budget};
    if (spec.budget > 0) {
      if (!share) options.budget = BudgetOf(batch_.caller(), spec, options);
      const int64_t own = std::min(options.budget.value_or(most_), most_);
      share_binds_ = share && *share < own;
      options.budget = share_binds_ ? *share : own;
      // Shares are of what is sent.
      if (share) spec.budget_bounds_json = false;
    }
    return batch_.RunPart(spec, options, [&](Context& context) {
      return RunTool(*call_.operation, *call_.form, context);
    });
  }

  Context& batch_;
  const Batch::Call& call_;
  Batch::Outcome outcome_;
  int64_t most_ = 0;
  int64_t cost_ = 0;
  bool share_binds_ = false;
};

// Runs again those that were cut, sharing out what the others left.
void SpendTheRest(Context& context, std::vector<Part>& parts, int64_t room) {
  std::vector<Part*> hungry;
  for (Part& part : parts) {
    if (part.wants_more()) {
      hungry.push_back(&part);
    } else {
      room -= part.cost();
    }
  }
  for (size_t i = 0; i < hungry.size() && !context.stop().ShouldStop(); ++i) {
    const int64_t share = room / static_cast<int64_t>(hungry.size() - i);
    // A small gain is not worth the time.
    if (share > hungry[i]->cost() + hungry[i]->cost() / 8) hungry[i]->Run(share);
    room -= hungry[i]->cost();
  }
}

}  // namespace

StatusOr<Batch::Result> Handle(Context& context, const Batch::Params& params) {
  const size_t count = params.operations.size();
  std::optional<int64_t> room = context.budget();
  std::optional<int64_t> equal_share;
  if (room) {
    *room -= kOwnTokens + kHeadingTokens * static_cast<int64_t>(count);
    equal_share = std::max<int64_t>(*room / static_cast<int64_t>(count), 1);
  }

  std::vector<Part> parts;
  parts.reserve(count);
  for (const Batch::Call& call : params.operations) {
    Part& part = parts.emplace_back(context, call, count);
    // The whole batch will be run again, and by then `index` no longer clears.
    if (!context.wants_index() || part.is_index()) part.Run(equal_share);
    if (context.wants_network() || context.is_waiting() || context.cancellation().cancelled())
      return Batch::Result();
  }
  if (context.wants_index()) return Batch::Result();
  if (room) SpendTheRest(context, parts, *room);

  Batch::Result result{.total = count};
  for (const Part& part : parts) {
    result.outcomes.push_back(part.outcome());
    if (!part.outcome().reply->notes.complete) context.MarkIncomplete("some results are partial");
  }
  return result;
}

}  // namespace tandem
