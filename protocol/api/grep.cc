#include "protocol/api/grep.h"

#include <nlohmann/json.hpp>

#include "protocol/api/symbol_info.h"
#include "protocol/base/strings.h"

namespace tandem::api {

void Grep::Params::Declare(Fields& fields) {
  fields.Add("pattern", pattern, "An RE2 regular expression, matched within a line")
      .Required()
      .Positional();
  fields.Add("literal", literal, "Take the pattern as plain text");
  fields.Add("ignoreCase", ignore_case, "Match letters of either case");
  fields.Add("word", word, "Match whole words only");
  fields.Add("path", path, "The file or folder to search, even an ignored one").Path().Positional();
  fields.Add("glob", glob, "Only these files: *.py, src/**/*.{c,h}; or all but these: !*_test.go");
  fields.Add("context", context, "Lines to add before and after").AtLeast(0);
  fields.Add("limit", limit, "Most matches to return; 100 for an agent by default").AtLeast(1);
  fields.Add("offset", offset, "Matches to skip").AtLeast(0);
}

Status Grep::Params::Check() const {
  if (pattern.empty()) return Error(ErrorCode::kInvalidInput, "the pattern is empty");
  if (context > kMostContext) {
    return Error(ErrorCode::kLimitExceeded, "context is at most {} lines; use read for more",
                 kMostContext);
  }
  return OkStatus();
}

std::string Grep::Result::ToText() const {
  if (total == 0) {
    return fmt::format("No matches for {}.{}\n", EscapeControls(Abbreviate(pattern, 100)),
                       near_names.empty() ? "" : " Near names: " + Join(near_names, ", "));
  }
  std::string text = fmt::format("{} in {}\n", Count(total, "match"), Count(file_count, "file"));
  uint64_t last_shown = 0;
  // Neighbouring matches share the lines between them.
  const auto add_context = [&](const std::vector<std::string>& lines, uint64_t line, uint64_t end) {
    for (const std::string& around : lines) {
      if (line > last_shown && line < end)
        text += fmt::format("{}- {}\n", last_shown = line, around);
      ++line;
    }
  };
  for (size_t i = 0; i < items.size(); ++i) {
    const Match& match = items[i];
    if (i == 0 || items[i - 1].file != match.file) {
      text += ShownPath(match.file) + '\n';
      last_shown = 0;
    }
    add_context(match.before, match.line - match.before.size(), match.line);
    text += fmt::format("{}{}: {}\n", last_shown = match.line,
                        match.enclosing.empty() ? "" : " in " + match.enclosing,
                        has_context ? std::string_view(match.text) : Trim(match.text));
    const bool is_followed = i + 1 < items.size() && items[i + 1].file == match.file;
    add_context(match.after, match.line + 1, is_followed ? items[i + 1].line : UINT64_MAX);
  }
  if (items.empty()) text += fmt::format("None from offset {}.\n", offset);
  return text;
}

void Grep::Result::ToJson(Json& data) const {
  data = {{"total", total}, {"fileCount", file_count}, {"offset", offset}, {"hasMore", has_more()}};
  if (total == 0) data["nearNames"] = near_names;
  Json& matches = data["matches"] = Json::array();
  for (const Match& match : items) {
    Json& item = matches.emplace_back(
        Json{{"file", match.file},
             {"line", match.line},
             {"column", match.column},
             {"text", match.text},
             {"enclosing", match.enclosing.empty() ? Json() : Json(match.enclosing)}});
    if (!has_context) continue;
    item["before"] = match.before;
    item["after"] = match.after;
  }
}

void Grep::Result::Cut(size_t keep) {
  Page::Cut(keep);
  if (keep > 0 || items.empty()) return;
  // A hit is always kept, so one long line, as minified text has, could alone pass the budget.
  constexpr size_t kLongLineBytes = 120;
  std::string& text = items.front().text;
  if (text.size() > kLongLineBytes) text = Abbreviate(text, kLongLineBytes / 3);
  if (!has_context) return;
  items.front().before.clear();
  items.front().after.clear();
  context_dropped = true;
}

std::string Grep::Result::Omitted() const {
  if (!context_dropped) return Page::Omitted();
  return "the context does not fit the budget" + (has_more() ? "; " + Page::Omitted() : "");
}

}  // namespace tandem::api
