// The first line in each direction on the daemon's socket. JSON-RPC follows, a message a line.
//
// Programs of different releases meet here, so a field is never renamed or given a new meaning.
#pragma once

#include <string>
#include <string_view>

#include "protocol/base/environment.h"
#include "protocol/base/status.h"
#include "protocol/compat/tool_set.h"
#include "protocol/version.h"

namespace tandem {

// Raised when a client and a daemon of different releases can no longer work together.
inline constexpr int64_t kSocketProtocol = 1;

// The notification with which an LSP bridge says that it has sent all of its editor's buffers.
inline constexpr std::string_view kBuffersSent = "tandem/buffersSent";

enum class Purpose { kMcp, kLsp, kCommandLine, kStatus, kStop, kUnknown };

struct Hello {
  std::string Encode() const;
  static StatusOr<Hello> Decode(std::string_view line);

  Purpose purpose = Purpose::kCommandLine;
  // The author shown in the history.
  std::string name;
  // The client's Seat, if it has one.
  std::string seat;
  bool read_only = false;
  // Sent the other way round, so that a client that knows nothing of shells gets none.
  bool no_shell = false;
  ToolSet tools = ToolSet::kNative;
  Environment environment;
  int64_t protocol = kSocketProtocol;
  Build build = Build::Current();
};

struct Welcome {
  enum class Verdict {
    kAccepted,
    kRetiring,  // The daemon is exiting. Start another.
    kRefused,
  };

  std::string Encode() const;
  static StatusOr<Welcome> Decode(std::string_view line);

  Verdict verdict = Verdict::kAccepted;
  // Why it was refused, or something that the user should know.
  std::string message;
  int64_t pid = 0;
  std::string root;
  int64_t clients = 0;
  Build build = Build::Current();
};

}  // namespace tandem
