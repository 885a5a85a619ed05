#include "server/lsp/progress.h"

#include <unistd.h>

#include <nlohmann/json.hpp>

#include "protocol/jsonrpc.h"

namespace tandem {

void ProgressReporter::Update(const IndexProgress& progress) {
  const bool finished = progress.complete() || !progress.failure.ok();
  if (state_ == State::kNew || (state_ == State::kIdle && !finished && progress.is_substantial())) {
    // One editor can hear from several daemons.
    static uint64_t tokens = 0;
    token_ = fmt::format("tandem/index/{}/{}", getpid(), ++tokens);
    state_ = State::kAsking;
    ask_("window/workDoneProgress/create", {{"token", token_}}, [this](const Json& response) {
      state_ = Member(response, "error").is_null() ? State::kGranted : State::kRefused;
    });
  }
  if (state_ == State::kGranted) {
    state_ = State::kReporting;
    percent_ = 0;
    Report({{"kind", "begin"}, {"title", "Indexing"}, {"percentage", 0}});
  }
  if (state_ != State::kReporting) return;
  if (finished) {
    state_ = State::kIdle;
    Report({{"kind", "end"}, {"message", progress.Describe()}});
  } else if (progress.percent > percent_) {
    percent_ = progress.percent;
    Report({{"kind", "report"}, {"message", progress.Describe()}, {"percentage", percent_}});
  }
}

void ProgressReporter::Report(Json value) {
  send_(rpc::Notification("$/progress", {{"token", token_}, {"value", std::move(value)}}));
}

}  // namespace tandem
