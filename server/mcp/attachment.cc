#include "server/mcp/attachment.h"

#include <nlohmann/json.hpp>

#include "protocol/attach.h"
#include "protocol/base/base64.h"
#include "protocol/jsonrpc.h"
#include "shell/registry.h"

namespace tandem {
namespace {

shell::Size SizeIn(const Json& params) {
  const auto side = [&](std::string_view key, int usual) {
    const int64_t given = IntegerMember(params, key).value_or(0);
    return given > 0 ? static_cast<int>(std::clamp<int64_t>(given, 2, 1000)) : usual;
  };
  return {side("rows", shell::Size().rows), side("columns", shell::Size().columns)};
}

}  // namespace

StatusOr<std::unique_ptr<Attachment>> Attachment::Join(
    Workspace& workspace, const Json& params, const std::function<void(std::string)>& send) {
  std::string id = StringMember(params, "shellId");
  if (const std::vector<shell::Summary> open = workspace.shells().List();
      id.empty() && open.size() == 1)
    id = open.front().id;
  ASSIGN_OR_RETURN(const std::shared_ptr<shell::Shell> shell, workspace.shells().Find(id));
  auto attachment = std::make_unique<Attachment>();
  attachment->shell_ = shell;
  attachment->viewer_ = std::make_shared<shell::Viewer>(
      shell::Viewer{[send](std::string_view bytes) {
                      send(rpc::Notification(attach::kOutput, {{"data", ToBase64(bytes)}}));
                    },
                    [send](const std::string& why) {
                      send(rpc::Notification(attach::kEnded, {{"why", why}}));
                    }});
  shell->Post([viewer = attachment->viewer_, size = SizeIn(params)](shell::Session& session) {
    session.Attach(viewer, size);
  });
  return attachment;
}

Attachment::~Attachment() {
  if (const std::shared_ptr<shell::Shell> shell = shell_.lock())
    shell->Post([viewer = viewer_](shell::Session& session) { session.Detach(viewer); });
}

void Attachment::OnNotification(std::string_view method, const Json& params) {
  const std::shared_ptr<shell::Shell> shell = shell_.lock();
  if (shell == nullptr) return;
  shell->Post([viewer = viewer_, method = std::string(method), params](shell::Session& session) {
    if (method == attach::kInput)
      session.TypeAsPerson(FromBase64(StringMember(params, "data")).value_or(""));
    if (method == attach::kResize) session.Resize(SizeIn(params));
    if (method == attach::kShown)
      session.Acknowledge(viewer, IntegerMember(params, "bytes").value_or(0));
  });
}

}  // namespace tandem
