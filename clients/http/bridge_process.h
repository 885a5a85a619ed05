// This program, run as a stdio bridge. It ends when its streams close, so it cannot outlive its
// parent. It has no keeper (shell/keeper.h), which would also end the daemon that it starts.
#pragma once

#include <sys/types.h>

#include <memory>
#include <string>
#include <vector>

#include "protocol/base/event_loop.h"
#include "protocol/framing.h"

namespace tandem::http {

class BridgeProcess {
 public:
  struct Handlers {
    // Must not destroy the process.
    std::function<void(Json)> on_message;
    std::function<void()> on_end;
  };

  static StatusOr<std::unique_ptr<BridgeProcess>> Start(EventLoop& loop,
                                                        std::vector<std::string> arguments,
                                                        Handlers handlers);
  // Ends it, and waits, so that its seat is free for the next.
  ~BridgeProcess();

  void Send(std::string_view message) { input_->Send(framer_.Frame(message)); }

 private:
  BridgeProcess() = default;

  pid_t pid_ = 0;
  // Two, since a channel that has much to send stops reading.
  std::shared_ptr<Channel> input_;
  std::shared_ptr<Channel> output_;
  Framer framer_{Framer::Style::kLines, SIZE_MAX};
};

}  // namespace tandem::http
