#pragma once

#include <functional>
#include <optional>
#include <string>

#include "index/model/buffer.h"
#include "index/model/indexer.h"
#include "protocol/api/operation.h"

namespace tandem {

struct Caller {
  enum class Kind { kAgent, kEditor, kCommandLine };

  Kind kind = Kind::kAgent;
  // Numbers the connection.
  EditorId id = 0;
  // The author shown in the history.
  std::string name;
  // Who it is, across restarts; see protocol/seat.h.
  std::string seat;
  bool read_only = false;
};

// One call of an operation, apart from its parameters.
struct Request {
  Caller caller;
  Cancellation cancellation;
  api::CallOptions options;
  // Called on the event loop's thread while the call waits for the index.
  std::function<void(const IndexProgress&)> on_progress;
};

}  // namespace tandem
