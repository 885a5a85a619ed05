#pragma once

#include <functional>
#include <string>

#include "index/model/indexer.h"
#include "protocol/json.h"

namespace tandem {

// Shows an editor how indexing goes: once as it attaches, and later whenever there is much to do.
class ProgressReporter {
 public:
  explicit ProgressReporter(std::function<void(std::string)> send) : send_(std::move(send)) {}

  void Update(const IndexProgress& progress);
  // Call with each response from the editor, and then Update.
  void OnResponse(const Json& response);

 private:
  enum class State { kNew, kIdle, kAsking, kGranted, kReporting, kRefused };

  void Report(Json value);

  const std::function<void(std::string)> send_;
  State state_ = State::kNew;
  // Also the id of the request that creates it.
  std::string token_;
  int percent_ = 0;
};

}  // namespace tandem
