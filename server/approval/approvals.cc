#include "server/approval/approvals.h"

#include <fcntl.h>
#include <unistd.h>

#include "protocol/base/path.h"

namespace tandem {
namespace {

// Agents give up on a call that is silent for long.
constexpr auto kHeartbeat = std::chrono::seconds(1);

}  // namespace

void Approvals::Ask(Question question, std::vector<Prompter> prompters, const Request& request,
                    std::function<void(const Status&)> done) {
  const uint64_t number = ++last_number_;
  const std::chrono::seconds timeout = question.timeout;
  Open& open = open_[number] = {std::move(question), std::move(prompters), request.cancellation,
                                request.on_progress, std::move(done)};
  if (open.cancellation.cancelled()) return WithdrawCancelled();
  open.deadline = loop_.After(timeout, [this, number, timeout] {
    Close(number, Error(ErrorCode::kRejected,
                        "nobody approved this within {} s, so nothing was changed; the user can "
                        "answer in their editor or with `tandem approve`",
                        timeout.count()));
  });
  Heartbeat(number);
  PromptNext(number);
}

void Approvals::PromptNext(uint64_t number) {
  const auto found = open_.find(number);
  if (found == open_.end() || found->second.prompters.empty()) return;
  Open& open = found->second;
  const Prompter prompter = std::move(open.prompters.front());
  open.prompters.erase(open.prompters.begin());
  open.withdraw = prompter(open.question, [this, number](Verdict verdict) {
    verdict == Verdict::kCannotAsk ? PromptNext(number)
                                   : void(Answer(number, verdict == Verdict::kYes));
  });
}

void Approvals::Heartbeat(uint64_t number) {
  Open& open = open_.at(number);
  if (!open.on_progress) return;
  open.on_progress({open.heartbeats++, std::nullopt,
                    "Waiting for approval, in an editor or by `tandem approve`"});
  open.heartbeat = loop_.After(kHeartbeat, [this, number] { Heartbeat(number); });
}

std::map<uint64_t, const Question*> Approvals::List() const {
  std::map<uint64_t, const Question*> questions;
  for (const auto& [number, open] : open_) questions[number] = &open.question;
  return questions;
}

bool Approvals::Answer(uint64_t number, bool yes) {
  if (!open_.contains(number)) return false;
  Close(number,
        yes ? OkStatus()
            : Error(ErrorCode::kRejected, "the user rejected this, so nothing was changed"));
  return true;
}

void Approvals::WithdrawCancelled() {
  for (const auto& [number, question] : List()) {
    if (open_.contains(number) && open_.at(number).cancellation.cancelled()) {
      Close(number, Error(ErrorCode::kCancelled, "the request was cancelled"));
    }
  }
}

void Approvals::Close(uint64_t number, const Status& outcome) {
  const auto closed = open_.extract(number);
  const Open& open = closed.mapped();
  if (open.withdraw) open.withdraw();
  unlink(open.question.detail_file.c_str());
  open.done(outcome);
}

Status SaveDetail(const std::string& folder, std::string_view extension, Question& question) {
  RETURN_IF_ERROR(CreatePrivateFolder(folder));
  std::string path = JoinPath(folder, fmt::format("{}-XXXXXX{}", question.kind, extension));
  const Descriptor file(mkostemps(path.data(), static_cast<int>(extension.size()), O_CLOEXEC));
  if (!file.valid()) return ErrnoError(errno, "write", path);
  question.detail_file = path;
  return WriteAll(file.get(), question.detail, path);
}

}  // namespace tandem
