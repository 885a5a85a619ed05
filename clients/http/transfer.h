// The response's side of an exchange, as libmicrohttpd sees it. The connection is suspended
// whenever there is nothing to send.
#pragma once

#include "clients/http/microhttpd.h"
#include "clients/http/server.h"

namespace tandem::http {

class Transfer final : public Exchange {
 public:
  // `on_wake` must have the library run again soon.
  Transfer(MHD_Connection* connection, std::function<void()> on_wake)
      : connection_(connection), on_wake_(std::move(on_wake)) {}

  void Respond(Response response) override;
  void Begin(int status, Headers headers) override;
  void Write(std::string_view bytes) override;
  void End() override;
  void BreakOff() override;
  void OnGone(std::function<void()> task) override { on_gone_ = std::move(task); }

  // From the library's handler: queues the response, or waits for it.
  MHD_Result Proceed();
  // Has the library close the connection.
  void CutOff();
  // The library is done with the request.
  void Detach();
  void ReportIfGone();

 private:
  static ssize_t Read(void* self, uint64_t position, char* buffer, size_t room);
  void Suspend();
  void Wake();

  MHD_Connection* connection_;
  const std::function<void()> on_wake_;
  std::function<void()> on_gone_;
  // Its body is what has been written, of which the first `sent_` bytes have been taken.
  Response response_;
  size_t sent_ = 0;
  bool streams_ = false;
  bool ended_ = false;
  bool broken_off_ = false;
  bool cut_off_ = false;
  bool suspended_ = false;
};

}  // namespace tandem::http
