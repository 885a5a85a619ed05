#include "clients/cli/approve_command.h"

#include <iostream>
#include <nlohmann/json.hpp>
#include <set>
#include <thread>

#include "clients/cli/terminal.h"
#include "protocol/approval.h"
#include "protocol/base/strings.h"
#include "protocol/jsonrpc.h"

namespace tandem {
namespace {

constexpr auto kWatchInterval = std::chrono::milliseconds(200);

enum class Choice { kYes, kNo, kSkip, kQuit };

StatusOr<Json> Ask(DaemonLink& link, const Address& address, std::string_view method,
                   const Json& params) {
  link.Send(rpc::Request(1, method, params));
  const std::optional<std::string> line = link.Await();
  if (!line) return DaemonLost(address.locations);
  const Json response = Json::parse(*line, nullptr, /*allow_exceptions=*/false);
  if (response.contains("result")) return response["result"];
  return MakeError(ErrorCode::kUnavailable, StringMember(Member(response, "error"), "message"));
}

Choice AskPerson() {
  for (std::string line;;) {
    Prompt("Approve? [y]es, [n]o, [s]kip, [q]uit: ");
    if (!std::getline(std::cin, line)) return Choice::kQuit;
    const std::string word = ToLower(Trim(line));
    if (word == "y" || word == "yes") return Choice::kYes;
    if (word == "n" || word == "no") return Choice::kNo;
    if (word == "s" || word == "skip") return Choice::kSkip;
    if (word == "q" || word == "quit") return Choice::kQuit;
  }
}

// Returns whether to go on to the next question.
StatusOr<bool> Decide(DaemonLink& link, const Address& address, const ApproveOptions& options,
                      Json& question, bool json) {
  if (!json) {
    // Escaped for a pipe too: this is read by whoever answers, if through `tee` or a pager.
    PrintWithDiff(fmt::format(
        "{}. {}\n{}", IntegerMember(question, "id").value_or(0), StringMember(question, "summary"),
        EscapeControls(StringMember(question, "detail"), /*keep_layout=*/true)));
  }
  const Choice choice = options.yes            ? Choice::kYes
                        : options.no           ? Choice::kNo
                        : options.list || json ? Choice::kSkip
                                               : AskPerson();
  if (choice == Choice::kQuit || choice == Choice::kSkip) return choice == Choice::kSkip;
  ASSIGN_OR_RETURN(const Json result,
                   Ask(link, address, approval::kAnswer,
                       {{"id", question["id"]}, {"approve", choice == Choice::kYes}}));
  const bool answered = Member(result, "answered") == true;
  if (answered) question["approved"] = choice == Choice::kYes;
  if (!json)
    Print(!answered                ? "It is no longer waiting."
          : choice == Choice::kYes ? "Approved."
                                   : "Rejected.");
  return true;
}

// Adds each question that it comes to to `seen`.
Status Review(DaemonLink& link, const Address& address, const ApproveOptions& options, bool json,
              Json& seen) {
  for (int64_t last = 0;; std::this_thread::sleep_for(kWatchInterval)) {
    ASSIGN_OR_RETURN(const Json list, Ask(link, address, approval::kList, Json::object()));
    for (const Json& question : Member(list, "pending")) {
      const int64_t id = IntegerMember(question, "id").value_or(0);
      if (id <= last || (options.id != 0 && id != options.id)) continue;
      last = id;
      ASSIGN_OR_RETURN(const bool go_on,
                       Decide(link, address, options, seen.emplace_back(question), json));
      if (!go_on) return OkStatus();
    }
    if (!options.watch) return OkStatus();
  }
}

}  // namespace

int RunApprove(const Address& address, const ApproveOptions& options, bool json) {
  const Hello hello{.purpose = Purpose::kCommandLine};
  StatusOr<DaemonLink> link = options.watch ? DaemonLink::ConnectOrStart(address, hello)
                                            : DaemonLink::Connect(address.locations, hello);
  Json seen = Json::array();
  const Status outcome = link.ok() ? Review(*link, address, options, json, seen) : link.status();
  // Without a daemon, nothing can be waiting.
  const bool no_daemon = !link.ok() && !options.watch && CodeOf(outcome) == ErrorCode::kUnavailable;
  if (!outcome.ok() && !no_daemon) return Fail(outcome, json);
  if (options.id != 0 && seen.empty()) {
    return Fail(Error(ErrorCode::kInvalidInput,
                      "no question {} is waiting; `tandem approve --list` shows those that are",
                      options.id),
                json);
  }
  if (json) Print(DumpJson({{"pending", seen}}));
  if (!json && seen.empty()) Print("Nothing is waiting for approval.");
  return kDone;
}

}  // namespace tandem
