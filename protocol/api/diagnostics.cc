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
constexpr std::array<std::string_view, 4> kCoverageNames = {"final", "syntax-only", "pending",
                                                            "unchecked"};
constexpr size_t kReasonsShown = 8;
constexpr size_t kLongestMessageAsText = 400;

std::string_view NameOf(Diagnostics::Coverage coverage) {
  return kCoverageNames[static_cast<size_t>(coverage)];
}

// "3 files checked by pyright, 1 file checked for syntax only", of those that were checked.
std::string DescribeChecked(const std::vector<Diagnostics::Checked>& checked) {
  using enum Diagnostics::Coverage;
  std::map<std::string, size_t> ways;
  for (const Diagnostics::Checked& file : checked) {
    if (file.coverage == kFinal) ++ways["by " + EscapeControls(file.by)];
    if (file.coverage == kSyntaxOnly) ++ways["for syntax only"];
  }
  std::vector<std::string> parts;
  parts.reserve(ways.size());
  for (const auto& [way, count] : ways)
    parts.push_back(fmt::format("{}, checked {}", Count(count, "file"), way));
  return Join(parts, "; and ");
}

// A line for each reason why files have that coverage.
std::string DescribeGaps(const std::vector<Diagnostics::Checked>& checked,
                         Diagnostics::Coverage coverage) {
  std::map<std::string, size_t> reasons;
  for (const Diagnostics::Checked& file : checked) {
    if (file.coverage != coverage) continue;
    const bool is_new = !reasons.contains(file.reason);
    ++reasons[is_new && reasons.size() >= kReasonsShown ? "for other reasons, which JSON lists"
                                                        : file.reason];
  }
  std::string text;
  for (const auto& [reason, count] : reasons)
    text +=
        fmt::format("{} {}: {}.\n", Count(count, "file"), NameOf(coverage), EscapeControls(reason));
  return text;
}

}  // namespace

std::string_view NameOf(Severity severity) {
  return kSeverityNames[static_cast<size_t>(severity) - 1];
}

void Diagnostics::Params::Declare(Fields& fields) {
  fields.Add("path", path, "A file or folder; the whole workspace by default").Path().Positional();
  fields.Add("severities", severities, "Only these: error, warning, information, hint");
  fields.Add("all", all, "Check every file");
  fields.Add("waitMs", wait_ms, "How long to wait for language servers").AtLeast(0);
  fields
      .AddChoice("failOn", fail_on, {"never", "error", "warning", "information", "hint"},
                 "Fail on a finding this severe or more, or on a file left pending")
      .Unlisted();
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

std::string Diagnostics::Finding::ToText() const {
  return fmt::format(
      "{}:{}:{} {}: {}\n", ShownPath(file), diagnostic.range.start.line + 1,
      diagnostic.range.start.utf16 + 1, NameOf(diagnostic.severity),
      EscapeControls(Abbreviate(CollapseSpace(diagnostic.message), kLongestMessageAsText)));
}

void Diagnostics::Finding::ToJson(Json& object) const {
  object = {{"file", file},
            {"line", diagnostic.range.start.line + 1},
            {"column", diagnostic.range.start.utf16},
            {"endLine", diagnostic.range.end.line + 1},
            {"endColumn", diagnostic.range.end.utf16},
            {"severity", NameOf(diagnostic.severity)},
            {"message", diagnostic.message},
            {"source", diagnostic.source}};
  if (!diagnostic.code.empty()) object["code"] = diagnostic.code;
}

void Diagnostics::Checked::ToJson(Json& object) const {
  object = {{"file", file}, {"status", NameOf(coverage)}, {"by", by.empty() ? Json() : Json(by)}};
  if (!reason.empty()) object["reason"] = reason;
}

void Diagnostics::Result::Add(const std::string& file, Diagnostic diagnostic,
                              const std::set<Severity>& wanted) {
  if (!wanted.contains(diagnostic.severity)) return;
  has_failing = has_failing || static_cast<int>(diagnostic.severity) <= static_cast<int>(fail_on);
  items.push_back({file, std::move(diagnostic)});
  ++total;
}

std::string Diagnostics::Result::ToText() const {
  if (checked.empty()) return "No source files here to check.\n";
  std::string text;
  for (const Finding& finding : items) text += finding.ToText();
  if (const std::string how = DescribeChecked(checked); !how.empty())
    text += fmt::format("{} in {}.\n", total == 0 ? "No problems" : Count(total, "problem"), how);
  return text + DescribeGaps(checked, Coverage::kPending) +
         DescribeGaps(checked, Coverage::kUnchecked);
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
  for (const Finding& finding : items) finding.ToJson(data["diagnostics"].emplace_back());
  for (const Checked& file : std::span(checked).first(checked.size() - unlisted_files))
    file.ToJson(data["checked"].emplace_back());
}

Diagnostics::Coverage EditDiagnostics::coverage() const {
  using enum Diagnostics::Coverage;
  for (const Diagnostics::Coverage least : {kPending, kSyntaxOnly, kFinal}) {
    if (std::ranges::count(checked, least, &Diagnostics::Checked::coverage) > 0) return least;
  }
  return kUnchecked;
}

void EditDiagnostics::Cut(size_t keep) {
  if (keep >= introduced.size()) return;
  omitted += introduced.size() - keep;
  introduced.resize(keep);
}

std::string EditDiagnostics::ToText() const {
  const size_t total = introduced.size() + omitted;
  const std::string how = DescribeChecked(checked);
  std::string text;
  if (total > 0 || resolved > 0 || !how.empty()) {
    text = fmt::format("{}{}{}{}\n", total == 0 ? "No new problems" : Count(total, "new problem"),
                       resolved == 0 ? "" : fmt::format(", and {} resolved,", resolved),
                       how.empty() ? " so far" : " in " + how, total == 0 ? "." : ":");
  }
  for (const Diagnostics::Finding& finding : introduced) text += finding.ToText();
  if (coverage() != Diagnostics::Coverage::kPending) return text;
  return text + DescribeGaps(checked, Diagnostics::Coverage::kPending) +
         "diagnostics, with no path, has the rest.\n";
}

void EditDiagnostics::ToJson(Json& object) const {
  object = {{"introduced", Json::array()},
            {"resolved", resolved},
            {"status", NameOf(coverage())},
            {"checked", Json::array()}};
  for (const Diagnostics::Finding& finding : introduced)
    finding.ToJson(object["introduced"].emplace_back());
  for (const Diagnostics::Checked& file : checked) file.ToJson(object["checked"].emplace_back());
}

}  // namespace tandem::api
