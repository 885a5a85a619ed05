#include "protocol/compat/codebone/envelope.h"

#include <array>

#include "protocol/api/details.h"
#include "protocol/base/strings.h"

namespace tandem::compat::codebone {
namespace {

constexpr size_t kMostTextBytes = 12'000 * kBytesPerToken;
constexpr int kMostAttempts = 4;

struct Code {
  // What a warning of tandem's starts with.
  std::string_view start;
  std::string_view name;
};

constexpr auto kCodes = std::to_array<Code>({
    {"incomplete: time ran out", "TIMEOUT"},
    {api::kIncomplete, "INCOMPLETE"},
    {"skipped: ", "PARSE_ERROR"},
    {"skipped ", "IGNORED_FILES_SKIPPED"},
    {"no symbol ", "SYMBOL_NOT_FOUND"},
    {"the argument ", "UNKNOWN_ARGUMENT"},
    {"the earlier settings still hold", "CONFIG_INVALID"},
});

void AddCommonFields(const api::Notes& notes, int64_t tokens, Json& object) {
  object["warnings"] = notes.warnings;
  object["truncated"] = notes.truncated;
  object["complete"] = notes.complete;
  object["tokenEstimate"] = tokens;
  object["tokenEstimator"] = "tandem";
}

Json DataOf(const Payload& payload) {
  Json data = {{"schemaVersion", kSchemaVersion}};
  data.update(payload.data);
  AddCommonFields(payload.notes, 0, data);
  data["tokenEstimate"] = api::EstimateTokens(DumpJson(data));
  return data;
}

std::string CutByLines(std::string text) {
  if (text.size() <= kMostTextBytes) return text;
  const size_t line_end = text.rfind('\n', kMostTextBytes);
  return (line_end == std::string::npos ? Abbreviate(text, kMostTextBytes)
                                        : text.substr(0, line_end)) +
         "\n[truncated]";
}

}  // namespace

std::string Coded(std::string_view warning) {
  constexpr std::string_view kFileEnds = "the file ends at line ";
  if (warning.starts_with("the symbol has moved or changed")) return "symbol_id_recovered";
  if (warning.starts_with(kFileEnds)) {
    return fmt::format("line_range_clamped:file_has_{}_lines", warning.substr(kFileEnds.size()));
  }
  for (const auto& [start, name] : kCodes) {
    if (warning.starts_with(start)) return fmt::format("{}:{}", name, warning);
  }
  const bool is_of_key = warning.find(" is not a setting") != std::string_view::npos;
  return fmt::format("{}:{}", is_of_key ? "CONFIG_UNKNOWN_KEY" : "NOTE", warning);
}

StatusOr<Payload> Ask(Backend& backend, std::string_view tool, Json arguments) {
  arguments["format"] = "json";
  ASSIGN_OR_RETURN(api::Reply reply, backend.Ask(tool, arguments));
  Payload payload{.data = Member(*reply.structured, "data"), .notes = std::move(reply.notes)};
  std::vector<std::string>& warnings = payload.notes.warnings;
  for (std::string& warning : warnings) {
    // What was cut is always said last.
    const bool is_of_cut = payload.notes.truncated && &warning == &warnings.back();
    warning = is_of_cut ? fmt::format("TRUNCATED:{}", warning) : Coded(warning);
  }
  return payload;
}

StatusOr<Payload> WithinBudget(int64_t budget,
                               const std::function<StatusOr<Payload>(int64_t)>& attempt) {
  double native = static_cast<double>(budget);
  for (int attempts = 1;; ++attempts) {
    ASSIGN_OR_RETURN(Payload payload, attempt(static_cast<int64_t>(std::max(native, 1.0))));
    const int64_t tokens = DataOf(payload)["tokenEstimate"];
    if (tokens <= budget) return payload;
    if (attempts == kMostAttempts || native <= 1) {
      payload.notes.warnings.push_back(
          fmt::format("BUDGET_TOO_SMALL:this takes {} tokens", tokens));
      return payload;
    }
    // The native budget may not have been used up, so each try aims lower.
    native *= static_cast<double>(budget) / static_cast<double>(tokens) * (1.1 - 0.15 * attempts);
  }
}

api::Reply Succeed(Payload payload) {
  auto envelope =
      std::make_shared<Json>(Json{{"schemaVersion", kSchemaVersion}, {"data", DataOf(payload)}});
  AddCommonFields(payload.notes, (*envelope)["data"]["tokenEstimate"], *envelope);
  if (payload.text.ends_with('\n')) payload.text.pop_back();
  std::string text =
      CutByLines(payload.shown_as_json
                     ? (*envelope)["data"].dump(2, ' ', false, Json::error_handler_t::replace)
                     : std::move(payload.text));
  if (!payload.shown_as_json) {
    for (const std::string& warning : payload.notes.warnings)
      text += "\nwarning: " + EscapeControls(warning);
  }
  return {.text = std::move(text),
          .structured = std::move(envelope),
          .notes = std::move(payload.notes)};
}

api::Reply Fail(const Status& failure) {
  const std::string message(MessageOf(failure));
  auto envelope = std::make_shared<Json>(Json{{"schemaVersion", kSchemaVersion},
                                              {"error", message},
                                              {"message", message},
                                              {"errorCode", NameOf(CodeOf(failure))}});
  if (Json details = api::DetailsOf(failure); !details.is_null()) {
    (*envelope)["data"] = std::move(details);
  }
  return {.text = message, .structured = std::move(envelope), .is_error = true};
}

}  // namespace tandem::compat::codebone
