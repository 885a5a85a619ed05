#include "clients/remote/http.h"

#include <absl/cleanup/cleanup.h>
#include <curl/curl.h>

#include "clients/shared_library.h"
#include "protocol/base/strings.h"

namespace tandem {
namespace {

constexpr const char* kLibrary = "libcurl.so.4";
constexpr size_t kMostResponseBytes = 1 << 20;
constexpr int kPollMs = 50;

struct Curl : SharedLibrary {
  TANDEM_LOADED_FUNCTION(curl, global_init);
  TANDEM_LOADED_FUNCTION(curl, easy_init);
  TANDEM_LOADED_FUNCTION(curl, easy_setopt);
  TANDEM_LOADED_FUNCTION(curl, easy_strerror);
  TANDEM_LOADED_FUNCTION(curl, easy_cleanup);
  TANDEM_LOADED_FUNCTION(curl, slist_append);
  TANDEM_LOADED_FUNCTION(curl, slist_free_all);
  TANDEM_LOADED_FUNCTION(curl, multi_init);
  TANDEM_LOADED_FUNCTION(curl, multi_add_handle);
  TANDEM_LOADED_FUNCTION(curl, multi_remove_handle);
  TANDEM_LOADED_FUNCTION(curl, multi_perform);
  TANDEM_LOADED_FUNCTION(curl, multi_poll);
  TANDEM_LOADED_FUNCTION(curl, multi_info_read);
  TANDEM_LOADED_FUNCTION(curl, multi_cleanup);
  bool is_ready = is_whole() && global_init(CURL_GLOBAL_DEFAULT) == CURLE_OK;
};

struct Reception {
  const HttpReceiver& receiver;
  // 0 outside a head.
  int status = 0;
  HttpReceiver::Headers headers;
};

size_t OnBody(char* bytes, size_t /*one*/, size_t size, void* reception) {
  return static_cast<Reception*>(reception)->receiver.on_body({bytes, size}) ? size : 0;
}

// Interim responses and trailers come this way too.
size_t OnHeaderLine(char* bytes, size_t /*one*/, size_t size, void* pointer) {
  Reception& reception = *static_cast<Reception*>(pointer);
  const std::string_view line = Trim({bytes, size});
  if (line.starts_with("HTTP/")) {
    reception.status =
        static_cast<int>(ParseInteger(line.substr(line.find(' ') + 1, 3)).value_or(0));
    reception.headers.clear();
  } else if (const size_t colon = line.find(':'); colon != std::string_view::npos) {
    reception.headers.emplace_back(line.substr(0, colon), Trim(line.substr(colon + 1)));
  } else if (line.empty() && reception.status >= 200) {
    reception.receiver.on_head(std::exchange(reception.status, 0),
                               std::exchange(reception.headers, {}));
  }
  return size;
}

// Left to itself, libcurl would read the daemon's environment.
void FollowEnvironment(const Curl& curl, CURL* transfer, const std::string& url,
                       const Environment& environment) {
  const std::string proxy =
      ToLower(url).starts_with("http:")
          ? FirstSet(environment, {"http_proxy", "all_proxy", "ALL_PROXY"})
          : FirstSet(environment, {"https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY"});
  curl.easy_setopt(transfer, CURLOPT_PROXY, proxy.c_str());
  curl.easy_setopt(transfer, CURLOPT_NOPROXY,
                   FirstSet(environment, {"no_proxy", "NO_PROXY"}).c_str());
  const std::string authorities = FirstSet(environment, {"CURL_CA_BUNDLE", "SSL_CERT_FILE"});
  if (!authorities.empty()) curl.easy_setopt(transfer, CURLOPT_CAINFO, authorities.c_str());
}

// Through the multi interface, since the easy one notices a cancellation only once a second.
CURLcode Perform(const Curl& curl, CURL* transfer, const Cancellation& stop) {
  CURLM* multi = curl.multi_init();
  const absl::Cleanup release = [&] {
    curl.multi_remove_handle(multi, transfer);
    curl.multi_cleanup(multi);
  };
  if (curl.multi_add_handle(multi, transfer) != CURLM_OK) return CURLE_FAILED_INIT;
  for (int count = 0; !stop.ShouldStop(); curl.multi_poll(multi, nullptr, 0, kPollMs, nullptr)) {
    if (curl.multi_perform(multi, &count) != CURLM_OK) return CURLE_FAILED_INIT;
    if (const CURLMsg* done = curl.multi_info_read(multi, &count)) return done->data.result;
  }
  return CURLE_OPERATION_TIMEDOUT;
}

ErrorCode CodeFor(CURLcode failure) {
  if (failure == CURLE_OPERATION_TIMEDOUT) return ErrorCode::kTimeout;
  const bool is_lasting = failure == CURLE_UNSUPPORTED_PROTOCOL || failure == CURLE_URL_MALFORMAT ||
                          failure == CURLE_PEER_FAILED_VERIFICATION ||
                          failure == CURLE_SSL_CACERT_BADFILE;
  return is_lasting ? ErrorCode::kConfigInvalid : ErrorCode::kUnavailable;
}

}  // namespace

std::string FirstSet(const Environment& environment, std::initializer_list<const char*> names) {
  for (const char* name : names) {
    const auto found = environment.find(name);
    if (found != environment.end() && !Trim(found->second).empty()) {
      return std::string(Trim(found->second));
    }
  }
  return "";
}

Status HttpStream(const HttpRequest& request, const Environment& environment,
                  const Cancellation& stop, const HttpReceiver& receiver) {
  static const Curl curl{SharedLibrary(kLibrary)};
  if (!curl.is_ready) {
    return Error(ErrorCode::kConfigInvalid, "{} cannot be loaded; install libcurl", kLibrary);
  }
  CURL* transfer = curl.easy_init();
  // Otherwise a large body waits a second for leave to be sent.
  curl_slist* headers = curl.slist_append(nullptr, "expect:");
  const absl::Cleanup release = [&] {
    curl.easy_cleanup(transfer);
    curl.slist_free_all(headers);
  };
  for (const std::string& header : request.headers) curl.slist_append(headers, header.c_str());
  for (const char* usual : {"accept:", "content-type:"}) {
    if (std::ranges::none_of(request.headers, [&](const std::string& header) {
          return ToLower(header).starts_with(usual);
        }))
      curl.slist_append(headers, usual);
  }

  Reception reception{receiver};
  const auto set = [&](CURLoption option, auto value) {
    curl.easy_setopt(transfer, option, value);
  };
  set(CURLOPT_URL, request.url.c_str());
  set(CURLOPT_PROTOCOLS_STR, "http,https");
  set(CURLOPT_DEFAULT_PROTOCOL, "https");
  set(CURLOPT_HTTPHEADER, headers);
  set(CURLOPT_PATH_AS_IS, 1L);
  set(CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L);
  if (!request.body.empty() || request.method == "POST") {
    set(CURLOPT_POSTFIELDS, request.body.data());
    set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(request.body.size()));
  }
  set(CURLOPT_CUSTOMREQUEST, request.method.c_str());
  if (request.method == "HEAD") set(CURLOPT_NOBODY, 1L);
  set(CURLOPT_TIMEOUT_MS, static_cast<long>(request.timeout.count()));
  set(CURLOPT_NOSIGNAL, 1L);
  set(CURLOPT_WRITEFUNCTION, &OnBody);
  set(CURLOPT_WRITEDATA, &reception);
  set(CURLOPT_HEADERFUNCTION, &OnHeaderLine);
  set(CURLOPT_HEADERDATA, &reception);
  FollowEnvironment(curl, transfer, request.url, environment);

  const CURLcode outcome = Perform(curl, transfer, stop);
  // Not libcurl's fuller message, which can quote a URL with a password in it.
  if (outcome != CURLE_OK) return MakeError(CodeFor(outcome), curl.easy_strerror(outcome));
  return OkStatus();
}

StatusOr<HttpResponse> HttpPost(const HttpRequest& request, const Environment& environment,
                                const Cancellation& stop) {
  HttpResponse response;
  const auto on_head = [&](int status, const HttpReceiver::Headers& headers) {
    response.status = status;
    for (const auto& [name, value] : headers) response.headers[ToLower(name)] = value;
  };
  const auto on_body = [&](std::string_view bytes) {
    return response.body.append(bytes).size() <= kMostResponseBytes;
  };
  RETURN_IF_ERROR(HttpStream(request, environment, stop, {on_head, on_body}));
  return response;
}

}  // namespace tandem
