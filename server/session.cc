#include "server/session.h"

#include <unistd.h>

#include <nlohmann/json.hpp>

#include "protocol/jsonrpc.h"

namespace tandem {
namespace {

constexpr size_t kMostRequestsUnderWay = 64;

// Passes a verdict on once. If it is dropped without one, the client has gone and cannot be asked.
class PendingVerdict {
 public:
  PendingVerdict(EventLoop& loop, std::function<void(Verdict)> answer)
      : loop_(loop), answer_(std::move(answer)) {}
  ~PendingVerdict() { Give(Verdict::kCannotAsk); }

  void Give(Verdict verdict) {
    if (answer_)
      loop_.Post([answer = std::exchange(answer_, nullptr), verdict] { answer(verdict); });
  }

 private:
  EventLoop& loop_;
  std::function<void(Verdict)> answer_;
};

}  // namespace

Session::~Session() {
  Abandon();
  services_.loop.Post([&dispatcher = services_.dispatcher] { dispatcher.OnCancellation(); });
}

void Session::Send(std::string message) { channel_->Send(std::move(message += '\n')); }

void Session::Abandon() {
  abandoned_ = true;
  for (const auto& [id, cancellation] : under_way_) cancellation.Cancel();
}

Request Session::Begin(const Json& id, const Cancellation& cancellation) {
  Request request{.caller = caller_, .cancellation = cancellation};
  under_way_.emplace(rpc::KeyOfId(id), request.cancellation);
  channel_->SetPaused(under_way_.size() >= kMostRequestsUnderWay);
  return request;
}

void Session::End(const Json& id) {
  const auto request = under_way_.find(rpc::KeyOfId(id));
  if (request != under_way_.end()) under_way_.erase(request);
  channel_->SetPaused(under_way_.size() >= kMostRequestsUnderWay);
}

void Session::Cancel(const Json& id) {
  const auto request = under_way_.find(rpc::KeyOfId(id));
  if (request == under_way_.end()) return;
  request->second.Cancel();
  services_.dispatcher.OnCancellation();
}

std::string Session::SendRequest(std::string_view method, const Json& params,
                                 std::function<void(const Json&)> on_response) {
  // One client can hear from several daemons, and its bridge sends each response to all of them.
  static uint64_t requests = 0;
  std::string id = fmt::format("tandem/{}/{}", getpid(), ++requests);
  awaited_[id] = std::move(on_response);
  Send(rpc::Request(id, method, params));
  return id;
}

void Session::OnResponse(const Json& response) {
  if (const auto awaited = awaited_.extract(StringMember(response, "id")))
    awaited.mapped()(response);
}

Prompter Session::MakePrompter(Dialogue dialogue) {
  return [this, alive = weak_from_this(), &loop = services_.loop, dialogue = std::move(dialogue)](
             const Question& question,
             std::function<void(Verdict)> answer) -> std::function<void()> {
    const auto verdict = std::make_shared<PendingVerdict>(loop, std::move(answer));
    if (alive.expired() || caller_.is_kept) return nullptr;
    const std::string id =
        SendRequest(dialogue.method, dialogue.open(question),
                    [verdict, read = dialogue.read_result](const Json& response) {
                      verdict->Give(response.contains("error") ? Verdict::kCannotAsk
                                                               : read(Member(response, "result")));
                    });
    return WhileAlive(
        [this, id, method = dialogue.cancel_method, key = std::string(dialogue.cancel_key)] {
          if (awaited_.erase(id) > 0) Send(rpc::Notification(method, {{key, id}}));
        });
  };
}

}  // namespace tandem
