#pragma once

#include <string_view>

#include "protocol/mcp.h"
#include "server/mcp/attachment.h"
#include "server/session.h"

namespace tandem {

// Translates MCP for the dispatcher. The command line speaks it too.
//
// Nothing here depends on `initialize` having come, apart from the revision and elicitation.
class McpSession : public Session {
 public:
  using Session::Session;

  void Receive(std::string_view text) override;

 private:
  void CallTool(const Json& id, const Json& params);
  void Attach(const Json& id, const Json& params);
  // Nothing if `method` is not one of those in protocol/approval.h.
  std::optional<Json> ServeApprovals(std::string_view method, const Json& params);

  std::string_view revision_ = mcp::kLatestRevision;
  bool elicits_ = false;
  std::unique_ptr<Attachment> attachment_;
};

}  // namespace tandem
