#include "clients/http/stream.h"

#include <nlohmann/json.hpp>

#include "clients/http/rules.h"
#include "protocol/base/strings.h"

namespace tandem::http {
namespace {

constexpr auto kKeepAliveInterval = std::chrono::seconds(10);

std::string Event(std::string_view message) {
  return fmt::format("event: message\ndata: {}\n\n", message);
}

}  // namespace

Stream::Stream(EventLoop& loop, std::shared_ptr<Exchange> exchange, Options options)
    : loop_(loop), exchange_(std::move(exchange)), options_(std::move(options)) {
  exchange_->OnGone([this] {
    exchange_ = nullptr;
    // Moved out, since it may destroy this.
    if (const auto task = std::exchange(on_gone_, nullptr)) task();
  });
  KeepAliveLater();
}

Stream::~Stream() {
  if (exchange_ == nullptr) return;
  is_open_ ? exchange_->End() : exchange_->Respond({202});
}

void Stream::Open() {
  if (!can_send() || std::exchange(is_open_, true)) return;
  Headers headers = options_.headers;
  headers.insert(headers.end(), {{"Content-Type", "text/event-stream"},
                                 {"Cache-Control", "no-cache"},
                                 {"X-Accel-Buffering", "no"}});
  exchange_->Begin(200, std::move(headers));
}

void Stream::Send(const Json& message) { Write(Event(DumpJson(message))); }

void Stream::Answer(const std::optional<Json>& response) {
  if (response) responses_.push_back(DumpJson(*response));
  if (--options_.awaited > 0 || exchange_ == nullptr) return;
  if (responses_.empty()) Open();
  if (is_open_) {
    for (const std::string& text : responses_) Write(Event(text));
    return std::exchange(exchange_, nullptr)->End();
  }
  if (responses_.empty()) return std::exchange(exchange_, nullptr)->Respond({202});
  Response whole = JsonResponse(
      options_.maps_errors && response ? StatusOf(*response) : 200,
      options_.is_batch ? '[' + Join(responses_, ",") + ']' : std::move(responses_.front()));
  whole.headers.insert(whole.headers.end(), options_.headers.begin(), options_.headers.end());
  std::exchange(exchange_, nullptr)->Respond(std::move(whole));
}

void Stream::Write(std::string_view text) {
  Open();
  if (can_send()) exchange_->Write(text);
}

void Stream::KeepAliveLater() {
  if (!can_send()) return;
  keep_alive_ = loop_.After(kKeepAliveInterval, [this] {
    Write(":\n\n");
    KeepAliveLater();
  });
}

}  // namespace tandem::http
