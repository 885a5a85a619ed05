// An MCP bridge's root. Where its working directory is no project, a legacy client that lists roots
// is asked, and its first usable one is taken.
#pragma once

#include <string>

#include "protocol/base/path.h"
#include "protocol/json.h"

namespace tandem {

class McpRoots {
 public:
  // `is_guess` if the user did not say where `found` is.
  McpRoots(StatusOr<Root> found, bool is_guess);

  const StatusOr<Root>& root() const { return root_; }
  bool is_open() const { return is_open_; }
  bool awaited() const { return awaited_; }

  // Returns the request to send.
  std::string Ask();
  // Returns whether this is the response to the last request. It counts even if it comes late.
  bool OnResponse(const Json& response);
  void StopWaiting() { awaited_ = false; }

 private:
  std::string RequestId() const;

  const StatusOr<Root> found_;
  const bool is_open_;
  StatusOr<Root> root_;
  int requests_ = 0;
  bool awaited_ = false;
};

}  // namespace tandem
