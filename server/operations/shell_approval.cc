#include "protocol/base/strings.h"
#include "server/approval/approvals.h"
#include "server/operations/shells.h"
#include "shell/policy/policy.h"

namespace tandem {

Status RequireApprovalToRun(Context& context, const std::string& command,
                            const std::string& where) {
  const std::shared_ptr<const Settings> settings = context.workspace().current_settings();
  Policy policy = settings->shell_policy;
  for (const auto& [id, editor] : context.editors().attached)
    policy = std::max(policy, editor.shell_policy);
  if (policy == Policy::kDeny)
    return Error(ErrorCode::kRejected,
                 "the setting approval.shell is \"deny\", so nothing was run");
  if (policy == Policy::kAuto) return OkStatus();
  const std::optional<std::string> why = shell::WhyDestructive(command);
  if (!why && policy == Policy::kDestructive) return OkStatus();

  Question question{.kind = "command",
                    .summary = EscapeControls(
                        fmt::format("{} wants to run `{}`{}{}", context.caller().Author(),
                                    Abbreviate(command, 200), where, why ? ": " + *why : "")),
                    .detail = command + '\n',
                    .fingerprint = command + '\0' + where,
                    .timeout = std::chrono::seconds(settings->shell_timeout_seconds),
                    .author = context.caller().Author(),
                    .description = why.value_or("")};
  if (context.IsApproved(question)) return OkStatus();
  RETURN_IF_ERROR(SaveDetail(context.workspace().locations().questions, ".sh", question));
  return context.AskFirst(std::move(question));
}

}  // namespace tandem
