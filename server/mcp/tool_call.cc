#include "server/mcp/tool_call.h"

#include <unistd.h>

#include <nlohmann/json.hpp>

#include "protocol/base/base64.h"
#include "protocol/base/strings.h"

namespace tandem {
namespace {

constexpr size_t kLongestElicitedDetail = 20'000;
constexpr std::string_view kInputKey = "approval";
constexpr size_t kMostHeld = 256;
constexpr size_t kStateBytes = 24;
// How long after its question has closed a client can still learn what became of a call.
constexpr auto kGrace = std::chrono::minutes(5);

}  // namespace

Json Elicitation(const Question& question) {
  const bool fits = question.detail.size() <= kLongestElicitedDetail;
  return {{"message",
           fmt::format("{}\n\n{}{}", question.summary,
                       EscapeControls(Abbreviate(question.detail, kLongestElicitedDetail), true),
                       fits ? "" : "\n\nThere is more; `tandem approve` shows all of it.")},
          {"requestedSchema", {{"type", "object"}, {"properties", Json::object()}}}};
}

Verdict VerdictOfElicitation(const Json& result) {
  return Member(result, "action") == "accept" ? Verdict::kYes : Verdict::kNo;
}

void ToolCall::Listen(Listener listener, const Json& responses) {
  listener_ = std::move(listener);
  const Json& response = Member(responses, kInputKey);
  if (open_ && open_->shown && Member(response, "action").is_string())
    Answer(VerdictOfElicitation(response));
  Advance();
}

void ToolCall::OnReply(api::Reply reply) {
  reply_ = std::move(reply);
  Advance();
}

void ToolCall::OnProgress(const Progress& progress) const {
  if (listener_ && listener_->on_progress) listener_->on_progress(progress);
}

Prompter ToolCall::MakePrompter() {
  return [self = shared_from_this()](const Question& question,
                                     std::function<void(Verdict)> answer) -> std::function<void()> {
    self->open_ = Open{question, std::move(answer)};
    self->Advance();
    return [self] { self->open_.reset(); };
  };
}

void ToolCall::Advance() {
  if (!listener_) return;
  if (reply_) return std::exchange(listener_, std::nullopt)->on_reply(*std::move(reply_));
  if (!open_) return;
  const std::optional<std::string> state =
      listener_->on_input_required ? held_.Hold(shared_from_this(), open_->question.timeout)
                                   : std::nullopt;
  if (!state) return Answer(Verdict::kCannotAsk);
  open_->shown = true;
  Json result = {{"resultType", "input_required"}, {"requestState", *state}};
  result["inputRequests"][kInputKey] = {{"method", "elicitation/create"},
                                        {"params", Elicitation(open_->question)}};
  std::exchange(listener_, std::nullopt)->on_input_required(std::move(result));
}

void ToolCall::Answer(Verdict verdict) {
  held_.loop().Post([answer = std::move(open_->answer), verdict] { answer(verdict); });
  open_.reset();
}

std::optional<std::string> HeldCalls::Hold(std::shared_ptr<ToolCall> call,
                                           std::chrono::seconds timeout) {
  std::string bytes(kStateBytes, '\0');
  if (held_.size() >= kMostHeld || getentropy(bytes.data(), bytes.size()) != 0) return std::nullopt;
  std::string state = ToBase64(bytes);
  held_[state] = {std::move(call),
                  loop_.After(timeout + kGrace, [this, state] { held_.erase(state); })};
  return state;
}

std::shared_ptr<ToolCall> HeldCalls::Take(const std::string& state, const std::string& identity) {
  const auto found = held_.find(state);
  if (found == held_.end() || found->second.call->identity() != identity) return nullptr;
  return held_.extract(found).mapped().call;
}

}  // namespace tandem
