// HTTP out, by libcurl, which is loaded on first use.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "protocol/base/cancellation.h"
#include "protocol/base/environment.h"
#include "protocol/base/status.h"

namespace tandem {

// The first of the variables that is set and not empty; or "".
std::string FirstSet(const Environment& environment, std::initializer_list<const char*> names);

struct HttpRequest {
  std::string url;
  // Each as "name: value", without control characters.
  std::vector<std::string> headers;
  std::string body;
  // 0 for none.
  std::chrono::milliseconds timeout{};
  std::string method = "POST";
};

struct HttpResponse {
  long status = 0;
  // By their names in lower case.
  std::map<std::string, std::string> headers;
  std::string body;
};

struct HttpReceiver {
  using Headers = std::vector<std::pair<std::string, std::string>>;

  std::function<void(int status, Headers headers)> on_head;
  // Takes the body as it comes, undecoded. False ends the transfer.
  std::function<bool(std::string_view bytes)> on_body;
};

// Blocks until the response has ended, follows no redirect and adds no header of its own but the
// host and the length. Proxies and certificates are those that `environment` names. Fails with
// kTimeout or kUnavailable where trying again may help.
Status HttpStream(const HttpRequest& request, const Environment& environment,
                  const Cancellation& stop, const HttpReceiver& receiver);

// The same, for a short response.
StatusOr<HttpResponse> HttpPost(const HttpRequest& request, const Environment& environment,
                                const Cancellation& stop);

}  // namespace tandem
