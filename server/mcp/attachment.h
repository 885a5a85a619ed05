// A person's connection to a shell, as protocol/attach.h has it. Lives on the event loop's thread.
#pragma once

#include <functional>
#include <memory>

#include "protocol/json.h"
#include "server/workspace.h"

namespace tandem {

namespace shell {
class Shell;
struct Viewer;
}  // namespace shell

class Attachment {
 public:
  // `send` may be called on any thread.
  static StatusOr<std::unique_ptr<Attachment>> Join(Workspace& workspace, const Json& params,
                                                    const std::function<void(std::string)>& send);
  ~Attachment();

  void OnNotification(std::string_view method, const Json& params);

 private:
  // So that a shell is never ended on this thread.
  std::weak_ptr<shell::Shell> shell_;
  std::shared_ptr<shell::Viewer> viewer_;
};

}  // namespace tandem
