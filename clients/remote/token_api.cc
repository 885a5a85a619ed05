#include "clients/remote/token_api.h"

#include <algorithm>
#include <cstdlib>
#include <nlohmann/json.hpp>
#include <thread>

#include "protocol/base/strings.h"
#include "protocol/json.h"
#include "protocol/version.h"

namespace tandem {
namespace {

using Milliseconds = std::chrono::milliseconds;

constexpr std::string_view kDefaultAddress = "https://api.anthropic.com";
constexpr int kMostTries = 3;
constexpr Milliseconds kFirstPause{400};
// If told to wait longer, it is better to say so.
constexpr Milliseconds kLongestPause{10'000};

// What came of one try.
struct Attempt {
  StatusOr<int64_t> tokens;
  bool worth_repeating = false;
  std::optional<Milliseconds> pause;
};

std::optional<Milliseconds> PauseAskedBy(const HttpResponse& response) {
  for (const auto& [header, unit] : {std::pair("retry-after-ms", 1), {"retry-after", 1000}}) {
    const std::string value = FirstSet(response.headers, {header});
    if (value.empty() || !IsDigit(value.front())) continue;
    return Milliseconds(
        static_cast<int64_t>(std::min(std::strtod(value.c_str(), nullptr), 1e9) * unit));
  }
  return std::nullopt;
}

std::pair<ErrorCode, std::string_view> MeaningOf(long status) {
  switch (status) {
    case 400:
      return {ErrorCode::kInvalidInput, ""};
    case 401:
      return {ErrorCode::kPermissionDenied, "; check the API key"};
    case 402:
    case 403:
      return {ErrorCode::kPermissionDenied, ""};
    case 404:
      return {ErrorCode::kInvalidInput, "; check the model's name and ANTHROPIC_BASE_URL"};
    case 408:
    case 504:
      return {ErrorCode::kTimeout, ""};
    case 413:
    case 429:
      return {ErrorCode::kLimitExceeded, ""};
    default:
      return {ErrorCode::kUnavailable, ""};
  }
}

// A server may repeat the key in its complaint.
std::string Quote(std::string text, const std::string& key) {
  constexpr std::string_view kMask = "[key]";
  for (size_t at = 0; (at = text.find(key, at)) != std::string::npos; at += kMask.size()) {
    text.replace(at, key.size(), kMask);
  }
  return EscapeControls(Abbreviate(text, 300));
}

Attempt Judge(const StatusOr<HttpResponse>& response, const std::string& key) {
  if (!response.ok()) {
    return {WithContext(response.status(), "Anthropic's API did not answer"),
            CodeOf(response.status()) != ErrorCode::kConfigInvalid};
  }
  const Json body = ParseJson(response->body).value_or(Json());
  const long status = response->status;
  if (status == 200) {
    const int64_t tokens = IntegerMember(body, "input_tokens").value_or(-1);
    if (tokens >= 0 && tokens <= INT32_MAX) return {tokens};
    return {Error(ErrorCode::kUnavailable, "Anthropic's API answered without a count of tokens")};
  }
  const std::optional<Milliseconds> pause = PauseAskedBy(*response);
  std::string detail;
  for (const char* field : {"type", "message"}) {
    const std::string said = StringMember(Member(body, "error"), field);
    if (!said.empty()) detail += ": " + Quote(said, key);
  }
  if (pause) detail += fmt::format("; try again in {} s", (pause->count() + 999) / 1000);
  const auto [code, advice] = MeaningOf(status);
  const std::string told = FirstSet(response->headers, {"x-should-retry"});
  const bool may_pass = status == 408 || status == 409 || status == 429 || status >= 500;
  return {Error(code, "Anthropic's API answered {}{}{}", status, detail, advice),
          told == "true" || (told != "false" && may_pass), pause};
}

// Returns false if stopped.
bool Pause(Milliseconds length, const Cancellation& stop) {
  const Cancellation pause = stop.Within(length);
  while (!pause.ShouldStop()) std::this_thread::sleep_for(Milliseconds(10));
  return !stop.ShouldStop();
}

}  // namespace

StatusOr<int64_t> TokenApi::Count(std::string_view text, const Cancellation& stop) const {
  if (key.empty() ||
      !std::all_of(key.begin(), key.end(), [](char c) { return c > ' ' && c < 127; })) {
    return Error(ErrorCode::kConfigInvalid,
                 "the API key must be one word of printable ASCII, and it is not");
  }
  std::string address = FirstSet(environment, {"ANTHROPIC_BASE_URL"});
  if (address.empty()) address = kDefaultAddress;
  while (address.ends_with('/')) address.pop_back();
  const Json message = {{"role", "user"}, {"content", text}};
  const HttpRequest request{
      .url = address + "/v1/messages/count_tokens",
      .headers = {"x-api-key: " + key, "anthropic-version: 2023-06-01",
                  "content-type: application/json",
                  fmt::format("user-agent: tandem/{}", ProductVersion())},
      .body = DumpJson({{"model", model}, {"messages", Json::array({message})}}),
      .timeout = timeout};

  for (int tries = 1;; ++tries) {
    Attempt attempt = Judge(HttpPost(request, environment, stop), key);
    const Milliseconds pause = attempt.pause.value_or(kFirstPause * tries);
    if (!attempt.worth_repeating || tries == kMostTries || pause > kLongestPause ||
        !Pause(pause, stop)) {
      return std::move(attempt.tokens);
    }
  }
}

}  // namespace tandem
