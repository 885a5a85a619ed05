#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "index/model/buffer.h"
#include "protocol/api/operation.h"
#include "protocol/base/cancellation.h"
#include "protocol/base/environment.h"
#include "protocol/compat/tool_set.h"
#include "server/approval/question.h"

namespace tandem {

struct Caller {
  enum class Kind { kAgent, kEditor, kCommandLine };

  std::string Author() const { return name.empty() ? "agent" : name; }

  Kind kind = Kind::kAgent;
  // Numbers the connection.
  EditorId id = 0;
  // The author shown in the history.
  std::string name;
  // Who it is, across restarts; see protocol/seat.h.
  std::string seat;
  api::Rights rights;
  ToolSet tools = ToolSet::kNative;
  // It runs inside a shell or a language server of tandem's, so it may not answer questions.
  bool is_kept = false;
  // Whether count_tokens asks the API even if no model is named.
  bool counts_by_api = false;
  // That of its process, which need not be the daemon's. It holds secrets, so never log it.
  std::shared_ptr<const Environment> environment;
};

struct Progress {
  int value = 0;
  std::optional<int> total;
  std::string message;
};

// One call of an operation, apart from its parameters.
struct Request {
  Caller caller;
  Cancellation cancellation;
  api::CallOptions options;
  // Called on the event loop's thread while the call waits.
  std::function<void(const Progress&)> on_progress;
  // Set if the caller can put a question to its user.
  Prompter prompt;
};

}  // namespace tandem
