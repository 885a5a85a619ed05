#include "clients/cli/trust_command.h"

#include <unistd.h>

#include <nlohmann/json.hpp>

#include "clients/cli/terminal.h"
#include "clients/trust.h"
#include "protocol/base/encoding.h"
#include "protocol/base/strings.h"
#include "shell/keeper.h"

namespace tandem {
namespace {

Status Grant(const Trust& trust, const Root& root, bool yes, bool json) {
  if (shell::IsKept(getpid())) {
    return Error(
        ErrorCode::kPermissionDenied,
        "trust is for a person to give, from a terminal of their own; this is one of tandem's");
  }
  StatusOr<FileBytes> file = ReadFile(root.Absolute(kProjectSettings), kMaxSettingsBytes);
  if (!file.ok() && CodeOf(file.status()) != ErrorCode::kPathNotFound) return file.status();
  const std::string settings = file.ok() ? std::move(file->bytes) : "";
  if (trust.Covers(settings)) return OkStatus();
  if (yes) return trust.Grant(settings);
  if (json) return Error(ErrorCode::kRejected, "pass --yes to trust {}", root.path());

  Print(fmt::format(
      "Trusting {} lets language servers run its code, such as build scripts,\nand lets its {} "
      "name programs to run and loosen your policies.",
      EscapeControls(root.path()), kProjectSettings));
  if (const std::optional<DecodedText> decoded = Decode(settings); decoded && !settings.empty())
    Print(fmt::format("\n{}:\n{}", kProjectSettings,
                      EscapeControls(decoded->text, /*keep_layout=*/true)));
  if (Confirm("Trust it?")) return trust.Grant(settings);
  return Error(ErrorCode::kRejected, "it stays untrusted; --yes trusts it without asking");
}

}  // namespace

int RunTrust(const Address& address, const TrustOptions& options, bool json) {
  const Root& root = address.root;
  const Trust trust(address.locations.user, root);
  const Status outcome = options.revoke ? trust.Revoke() : Grant(trust, root, options.yes, json);
  if (!outcome.ok()) return Fail(outcome, json);
  if (json) {
    Print(DumpJson({{"root", root.path()}, {"trusted", !options.revoke}}));
  } else if (options.revoke) {
    Print(fmt::format("{} is not trusted.", EscapeControls(root.path())));
  } else {
    Print(fmt::format("{} is trusted, until its {} changes.", EscapeControls(root.path()),
                      kProjectSettings));
  }
  return kDone;
}

}  // namespace tandem
