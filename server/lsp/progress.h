#pragma once

#include <functional>
#include <string>

#include "index/model/indexer.h"
#include "protocol/json.h"

namespace tandem {

// Shows an editor how indexing goes: once as it attaches, and later whenever there is much to do.
class ProgressReporter {
 public:
  // As Session::SendRequest. The owner is to call Update again after each response.
  using Ask = std::function<void(std::string_view method, const Json& params,
                                 std::function<void(const Json&)> on_response)>;

  ProgressReporter(std::function<void(std::string)> send, Ask ask)
      : send_(std::move(send)), ask_(std::move(ask)) {}

  void Update(const IndexProgress& progress);

 private:
  enum class State { kNew, kIdle, kAsking, kGranted, kReporting, kRefused };

  void Report(Json value);

  const std::function<void(std::string)> send_;
  const Ask ask_;
  State state_ = State::kNew;
  std::string token_;
  int percent_ = 0;
};

}  // namespace tandem
