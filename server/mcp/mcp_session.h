#pragma once

#include <string_view>

#include "protocol/mcp/request.h"
#include "server/mcp/attachment.h"
#include "server/mcp/resource_feed.h"
#include "server/mcp/tool_call.h"
#include "server/session.h"

namespace tandem {

// Translates MCP, in both eras, for the dispatcher. The command line speaks it too.
//
// Nothing here needs `initialize` to have come. The bridge keeps track of subscriptions.
class McpSession : public Session {
 public:
  McpSession(const Services& services, HeldCalls& held, std::shared_ptr<Channel> channel,
             Caller caller);

  void Receive(std::string_view text) override;
  void OnIndexProgress() override { resources_->OnChange(); }
  void OnEditorActivity() override { resources_->OnChange(); }

 private:
  void OnNotification(std::string_view method, const Json& params);
  void OnRequest(const Json& request);
  void SetLevel(const Json& id, const Json& params);
  Caller CallerUnder(const mcp::Terms& terms) const;

  // In tools.cc.
  void CallTool(const Json& id, const Json& params, const mcp::Terms& terms);
  ToolCall::Listener ListenerFor(const Json& id, const Json& params, const mcp::Terms& terms,
                                 const api::Spec& spec, const Cancellation& cancellation);

  // In resources.cc.
  void ReadResource(const Json& id, const Json& params, const mcp::Terms& terms);
  void Complete(const Json& id, const Json& params, const mcp::Terms& terms);

  // In person.cc: the methods of protocol/approval.h and protocol/attach.h. False for any other.
  bool ServePerson(const Json& id, std::string_view method, const Json& params);
  void Attach(const Json& id, const Json& params);

  HeldCalls& held_;
  // Those of legacy requests.
  mcp::Terms terms_;
  const std::shared_ptr<ResourceFeed> resources_;
  std::unique_ptr<Attachment> attachment_;
};

}  // namespace tandem
