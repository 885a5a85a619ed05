// HTTP out, by libcurl, which is loaded on first use.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "protocol/base/cancellation.h"
#include "protocol/base/status.h"

namespace tandem {

using Environment = std::map<std::string, std::string>;

// The first of the variables that is set and not empty; or "".
std::string FirstSet(const Environment& environment, std::initializer_list<const char*> names);

struct HttpRequest {
  std::string url;
  // Each as "name: value", without control characters.
  std::vector<std::string> headers;
  std::string body;
  std::chrono::milliseconds timeout{};
};

struct HttpResponse {
  long status = 0;
  // By their names in lower case.
  std::map<std::string, std::string> headers;
  std::string body;
};

// Blocks until there is a response, and follows no redirect. Proxies and certificates are those
// that `environment` names. Fails with kTimeout or kUnavailable where trying again may help.
StatusOr<HttpResponse> HttpPost(const HttpRequest& request, const Environment& environment,
                                const Cancellation& stop);

}  // namespace tandem
