#include "protocol/api/count_tokens.h"

#include <nlohmann/json.hpp>

#include "protocol/api/symbol_info.h"
#include "protocol/base/strings.h"

namespace tandem::api {
namespace {

std::string Describe(const CountTokens::Size& size) {
  return fmt::format("{}, {}", Count(size.tokens, "token"), Count(size.characters, "character"));
}

std::string_view SourceOf(const CountTokens::Result& result) {
  if (result.file.empty()) return "direct_text";
  if (result.ranges.empty()) return "file";
  return result.ranges.size() == 1 ? "file_lines" : "file_multiple_ranges";
}

}  // namespace

void CountTokens::LineRange::Declare(Fields& fields) {
  fields.Add("startLine", start_line, "The first line").AtLeast(1);
  fields.Add("endLine", end_line, "The last line; by default the file's last").AtLeast(1);
  fields.Add("description", description, "Repeated in the reply").Unlisted();
}

void CountTokens::Params::Declare(Fields& fields) {
  fields.Add("text", text, "The text to count");
  fields.Add("filepath", filepath, "In place of text: a file").Path().Positional().Alias("path");
  fields.Add("startLine", start_line, "The first line to count").AtLeast(1);
  fields.Add("endLine", end_line, "The last line to count").AtLeast(1);
  fields.AddItems("lineRanges", line_ranges, "Several ranges, each counted by itself");
  fields.Add("model", model, "The Claude model to count for");
}

std::vector<CountTokens::LineRange> CountTokens::Params::Ranges() const {
  if (start_line || end_line) return {{start_line.value_or(1), end_line}};
  return line_ranges;
}

Status CountTokens::Params::Check() const {
  // Agents fill arguments that they do not mean with "".
  if (filepath.empty() ? !text : text && !text->empty()) {
    return Error(ErrorCode::kInvalidInput, "pass either text or filepath");
  }
  if ((start_line || end_line) && !line_ranges.empty()) {
    return Error(ErrorCode::kInvalidInput, "pass either lineRanges, or startLine and endLine");
  }
  if (line_ranges.size() > kMostRanges) {
    return Error(ErrorCode::kLimitExceeded, "lineRanges takes up to {} ranges, not {}", kMostRanges,
                 line_ranges.size());
  }
  for (const LineRange& range : Ranges()) {
    if (filepath.empty()) return Error(ErrorCode::kInvalidInput, "lines need filepath, not text");
    if (range.end_line && *range.end_line < range.start_line) {
      return Error(ErrorCode::kInvalidInput, "endLine {} is before startLine {}", *range.end_line,
                   range.start_line);
    }
  }
  return OkStatus();
}

std::string CountTokens::Result::ToText() const {
  std::string text = fmt::format(
      "{}{} ({})\n", file.empty() ? "" : ShownPath(file) + (unsaved ? " (unsaved): " : ": "),
      Describe(total),
      model.empty() ? "a local estimate"
                    : "counted by Anthropic's API for " + EscapeControls(model));
  for (const CountedRange& range : ranges) {
    text +=
        fmt::format("lines {}-{}: {}{}\n", range.start_line, range.end_line, Describe(range.size),
                    range.description.empty() ? "" : ": " + EscapeControls(range.description));
  }
  return text;
}

void CountTokens::Result::ToJson(Json& data) const {
  data = {{"tokenCount", total.tokens},
          {"characterCount", total.characters},
          {"method", model.empty() ? "estimate" : "api"},
          {"source", SourceOf(*this)}};
  if (!model.empty()) data["model"] = model;
  if (!file.empty()) {
    data["filepath"] = file;
    data["fileBytes"] = file_bytes;
    data["unsaved"] = unsaved;
  }
  Json& list = data["ranges"] = Json::array();
  for (const CountedRange& range : ranges) {
    Json& item = list.emplace_back(Json{{"startLine", range.start_line},
                                        {"endLine", range.end_line},
                                        {"tokenCount", range.size.tokens},
                                        {"characterCount", range.size.characters}});
    if (!range.description.empty()) item["description"] = range.description;
  }
}

}  // namespace tandem::api
