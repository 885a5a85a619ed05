// A streaming HTTP server for this machine alone, by libmicrohttpd, which is loaded on first use.
//
// Guarantee: a handler sees only whole requests of bounded size, whose Host and Origin are of this
// machine, and no client can make the loop wait. Everything here lives on the event loop's thread,
// and no handler is called from within another call to it.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "protocol/base/event_loop.h"

namespace tandem::http {

struct Request {
  // Empty if there is no such header.
  std::string Header(const std::string& lower_case_name) const;

  std::string method;
  // As it was sent, with its query.
  std::string target;
  // Decoded, and without the query.
  std::string path;
  // By their names in lower case. The values of a repeated one are joined by commas.
  std::map<std::string, std::string> headers;
  std::string body;
};

using Headers = std::vector<std::pair<std::string, std::string>>;

struct Response {
  int status = 0;
  Headers headers;
  std::string body;
};

// One request and its response. Once the client has gone, its methods do nothing.
class Exchange {
 public:
  virtual ~Exchange() = default;

  // Either this, once,
  virtual void Respond(Response response) = 0;
  // or these, in this order. A client that reads too little of what is written is cut off.
  virtual void Begin(int status, Headers headers) = 0;
  virtual void Write(std::string_view bytes) = 0;
  virtual void End() = 0;
  // In place of End: closes the connection after what has been written, so that it shows as cut
  // short.
  virtual void BreakOff() = 0;

  // `task` is called if the client goes before Respond or End.
  virtual void OnGone(std::function<void()> task) = 0;
};

class Server {
 public:
  struct Options {
    // 0 picks a free one.
    uint16_t port = 0;
    size_t most_body_bytes = 0;
    // Puts one of the server's own refusals in the protocol's form.
    std::function<Response(int status, std::string_view reason)> refuse;
    // May answer from the headers alone, and then the body is not kept.
    std::function<std::optional<Response>(const Request&)> screen;
    std::function<void(Request, std::shared_ptr<Exchange>)> serve;
  };

  // On 127.0.0.1. The server must last until the loop has stopped.
  static StatusOr<std::unique_ptr<Server>> Listen(EventLoop& loop, Options options);
  virtual ~Server() = default;

  virtual uint16_t port() const = 0;
};

}  // namespace tandem::http
