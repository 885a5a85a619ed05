#include "shell/shell.h"

#include "protocol/base/strings.h"

namespace tandem::shell {
namespace {

constexpr size_t kLongestCommandKept = 500;

}  // namespace

StatusOr<std::shared_ptr<Shell>> Shell::Open(const ShellOptions& options) {
  std::shared_ptr<Shell> shell(new Shell());
  Status outcome;
  shell->Await([&] {
    auto session = Session::Start(shell->thread_.loop(), options, shell->summary_);
    outcome = session.status();
    if (session.ok()) shell->session_ = *std::move(session);
  });
  RETURN_IF_ERROR(outcome);
  return shell;
}

Shell::~Shell() {
  thread_.loop().Post([this] { session_ = nullptr; });
  thread_.Join();
}

void Shell::Await(const std::function<void()>& task) {
  const auto done = std::make_shared<Completion>();
  thread_.loop().Post([&task, done] {
    task();
    done->Complete();
  });
  done->Block();
}

void Shell::Post(std::function<void(Session&)> use) {
  thread_.loop().Post([this, use = std::move(use)] { use(*session_); });
}

bool Shell::Claim(const std::string& command) {
  return summary_.Update([&](Summary& now) {
    if (now.busy || now.end) return false;
    now.busy = true;
    now.command = Abbreviate(command, kLongestCommandKept);
    now.waiting_for_input = now.unreported = false;
    now.exit_code.reset();
    now.draft.clear();
    now.used = Clock::now();
    return true;
  });
}

void Shell::SetDraft(std::string draft) {
  summary_.Update([&](Summary& now) { now.draft = std::move(draft); });
}

bool Shell::CloseIfUnused(const std::string& why) {
  const auto ended = std::make_shared<Completion>();
  bool is_unused = false;
  Await([&] {
    is_unused = session_->IsUnused();
    if (is_unused) session_->Close(why, ended);
  });
  if (is_unused) ended->Block();
  return is_unused;
}

bool Shell::IsShellInFront() {
  bool in_front = false;
  Await([&] { in_front = session_->IsShellInFront(); });
  return in_front;
}

}  // namespace tandem::shell
