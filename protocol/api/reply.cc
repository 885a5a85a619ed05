#include "protocol/api/reply.h"

#include <nlohmann/json.hpp>

#include "protocol/api/details.h"
#include "protocol/base/strings.h"

namespace tandem::api {
namespace {

constexpr std::string_view kSchemaVersion = "tandem.v1";

}  // namespace

Reply FailureReply(const Status& failure, Format format) {
  if (format == Format::kText) return {std::string(MessageOf(failure)), nullptr, true};
  auto envelope = std::make_shared<Json>(Json{{"schemaVersion", kSchemaVersion},
                                              {"error", MessageOf(failure)},
                                              {"errorCode", NameOf(CodeOf(failure))}});
  if (Json details = DetailsOf(failure); !details.is_null())
    (*envelope)["details"] = std::move(details);
  return {DumpJson(*envelope), envelope, true};
}

namespace internal {

Reply TextReply(std::string text, Notes notes) {
  for (const std::string& warning : notes.warnings)
    text += fmt::format("note: {}\n", EscapeControls(warning));
  if (text.ends_with('\n')) text.pop_back();
  return {.text = std::move(text), .notes = std::move(notes)};
}

Reply JsonReply(const std::function<void(Json&)>& write_data, Notes notes) {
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
  return {.text = std::move(text), .structured = std::move(envelope), .notes = std::move(notes)};
}

bool TrimWarnings(Notes& notes, int64_t budget) {
  std::vector<std::string> kept;
  int64_t tokens = 0;
  for (const std::string& warning : notes.warnings) {
    tokens += EstimateTokens(warning);
    if (kept.empty() || tokens <= budget / 2 || warning.starts_with(kIncomplete)) {
      kept.push_back(warning);
    }
  }
  const size_t dropped = notes.warnings.size() - kept.size();
  if (dropped == 0) return false;
  kept.push_back(Count(dropped, "more note") + " left out; raise budget");
  notes.warnings = std::move(kept);
  notes.truncated = true;
  return true;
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
