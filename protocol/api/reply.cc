#include "protocol/api/reply.h"

#include <nlohmann/json.hpp>

namespace tandem::api {
namespace {

constexpr std::string_view kSchemaVersion = "tandem.v1";

}  // namespace

Reply FailureReply(const Status& failure, Format format) {
  if (format == Format::kText) return {std::string(MessageOf(failure)), nullptr, true};
  auto envelope = std::make_shared<Json>(Json{{"schemaVersion", kSchemaVersion},
                                              {"error", MessageOf(failure)},
                                              {"errorCode", NameOf(CodeOf(failure))}});
  return {DumpJson(*envelope), envelope, true};
}

namespace internal {

std::string WithNotes(std::string text, const Notes& notes) {
  for (const std::string& warning : notes.warnings) text += fmt::format("note: {}\n", warning);
  if (text.ends_with('\n')) text.pop_back();
  return text;
}

Reply JsonReply(const std::function<void(Json&)>& write_data, const Notes& notes) {
  auto envelope = std::make_shared<Json>(Json{{"schemaVersion", kSchemaVersion},
                                              {"data", Json::object()},
                                              {"warnings", notes.warnings},
                                              {"truncated", notes.truncated},
                                              {"complete", notes.complete},
                                              {"tokenEstimate", 0}});
  write_data((*envelope)["data"]);
  std::string text = DumpJson(*envelope);
  const int64_t tokens = EstimateTokens(text);
  (*envelope)["tokenEstimate"] = tokens;
  text.replace(text.size() - std::string_view("0}").size(), 1, std::to_string(tokens));
  return {std::move(text), std::move(envelope)};
}

size_t MostThatFit(size_t size, const std::function<bool(size_t)>& fits) {
  size_t most = 0;
  for (size_t too_many = size; most + 1 < too_many;) {
    const size_t middle = most + (too_many - most) / 2;
    (fits(middle) ? most : too_many) = middle;
  }
  return most;
}

}  // namespace internal
}  // namespace tandem::api
