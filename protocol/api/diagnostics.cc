#include "protocol/api/diagnostics.h"

#include <algorithm>
#include <array>
#include <map>
#include <nlohmann/json.hpp>

#include "protocol/api/symbol_info.h"
#include "protocol/base/strings.h"

namespace tandem::api {
namespace {

constexpr std::array<std::string_view, 4> kSeverityNames = {"error", "warning", "information",
                                                            "hint"};
constexpr std::array<std::string_view, 3> kCoverageNames = {"syntax-only", "pending", "unchecked"};
constexpr size_t kReasonsShown = 8;

std::string_view NameOf(Severity severity) {
  return kSeverityNames[static_cast<size_t>(severity) - 1];
}

}  // namespace

void Diagnostics::Params::Declare(Fields& fields) {
  fields.Add("path", path, "A file or folder; the whole workspace by default").Path().Positional();
  fields.Add("severities", severities, "Only these: error, warning, information, hint");
  fields.Add("all", all, "Check every file, however long that takes");
}

StatusOr<std::set<Severity>> Diagnostics::Params::ParseSeverities() const {
  std::set<Severity> wanted;
  const std::string list = severities.empty() ? "0,1,2,3" : ToLower(Join(severities, ","));
  for (const std::string_view item : Split(list, ',')) {
    // Numbers count from 0, as in VS Code.
    const int64_t index =
        ParseInteger(Trim(item))
            .value_or(std::find(kSeverityNames.begin(), kSeverityNames.end(), Trim(item)) -
                      kSeverityNames.begin());
    if (index < 0 || index >= std::ssize(kSeverityNames)) {
      return Error(ErrorCode::kInvalidInput,
                   "severities takes error, warning, information and hint, not {}",
                   Abbreviate(item, 60));
    }
    wanted.insert(static_cast<Severity>(index + 1));
  }
  return wanted;
}

std::string Diagnostics::Result::ToText() const {
  std::string text;
  for (const auto& [file, diagnostic] : items) {
    text += fmt::format("{}:{}:{} {}: {}\n", ShownPath(file), diagnostic.range.start.line + 1,
                        diagnostic.range.start.utf16 + 1, NameOf(diagnostic.severity),
                        EscapeControls(diagnostic.message));
  }
  size_t parsed = 0;
  std::map<std::string, size_t> reasons;
  for (const Checked& file : checked) {
    if (file.coverage == Coverage::kSyntaxOnly) {
      ++parsed;
    } else {
      const bool is_new = !reasons.contains(file.reason);
      ++reasons[is_new && reasons.size() >= kReasonsShown ? "for other reasons, which JSON lists"
                                                          : file.reason];
    }
  }
  if (parsed > 0) {
    text +=
        fmt::format("{} in {}, checked for syntax only.\n",
                    total == 0 ? "No problems" : Count(total, "problem"), Count(parsed, "file"));
  }
  for (const auto& [reason, count] : reasons) {
    text += fmt::format("{} unchecked: {}.\n", Count(count, "file"), EscapeControls(reason));
  }
  return checked.empty() ? "No source files here to check.\n" : text;
}

void Diagnostics::Result::Cut(size_t keep) {
  unlisted_files = std::min(checked.size(), size() - keep);
  Page::Cut(std::min(keep, items.size()));
}

std::string Diagnostics::Result::Omitted() const {
  if (!has_more() && unlisted_files == 0) return "";
  return fmt::format("{} not shown; pass a narrower path, or raise budget",
                     has_more() ? Count(total - items.size(), "more problem")
                                : "the state of " + Count(unlisted_files, "file"));
}

void Diagnostics::Result::ToJson(Json& data) const {
  data = {{"total", total}, {"diagnostics", Json::array()}, {"checked", Json::array()}};
  for (const auto& [file, diagnostic] : items) {
    data["diagnostics"].push_back({{"file", file},
                                   {"line", diagnostic.range.start.line + 1},
                                   {"column", diagnostic.range.start.utf16},
                                   {"endLine", diagnostic.range.end.line + 1},
                                   {"endColumn", diagnostic.range.end.utf16},
                                   {"severity", NameOf(diagnostic.severity)},
                                   {"message", diagnostic.message},
                                   {"source", diagnostic.source}});
  }
  for (const Checked& file : std::span(checked).first(checked.size() - unlisted_files)) {
    const bool parsed = file.coverage == Coverage::kSyntaxOnly;
    Json& item = data["checked"].emplace_back(
        Json{{"file", file.file},
             {"status", kCoverageNames[static_cast<size_t>(file.coverage)]},
             {"by", parsed ? Json("tandem") : Json()}});
    if (!parsed) item["reason"] = file.reason;
  }
}

}  // namespace tandem::api
