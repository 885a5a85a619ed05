#include "server/session.h"

#include "protocol/jsonrpc.h"

namespace tandem {
namespace {

constexpr size_t kMostRequestsUnderWay = 64;

}  // namespace

Session::~Session() { Abandon(); }

void Session::Send(std::string message) { channel_->Send(std::move(message += '\n')); }

void Session::Abandon() {
  abandoned_ = true;
  for (const auto& [id, cancellation] : under_way_) cancellation.Cancel();
}

Request Session::Begin(const Json& id) {
  Request request{.caller = caller_};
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
  // It may be one that is waiting for the index.
  services_.dispatcher.OnIndexProgress();
}

}  // namespace tandem
