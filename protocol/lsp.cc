#include "protocol/lsp.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "protocol/base/percents.h"
#include "protocol/base/strings.h"

namespace tandem::lsp {
namespace {

constexpr size_t kLongestMessage = 2000;
constexpr size_t kLongestName = 100;

Json ToJson(const Position& position, ColumnUnit unit) {
  return {{"line", position.line}, {"character", position.Column(unit)}};
}

}  // namespace

std::optional<std::string> PathOfUri(std::string_view uri) {
  if (ToLower(uri.substr(0, 5)) != "file:") return std::nullopt;
  uri.remove_prefix(5);
  if (uri.starts_with("//localhost/")) uri.remove_prefix(11);
  if (uri.starts_with("///")) uri.remove_prefix(2);
  std::string path = DecodePercents(uri);
  // The system would take the part before a NUL for the whole.
  if (!uri.starts_with('/') || path.starts_with("//") || path.find('\0') != std::string::npos)
    return std::nullopt;
  return path;
}

std::string UriOfPath(std::string_view absolute_path) {
  std::string uri = "file://";
  for (const char c : absolute_path) {
    if (IsLetter(c) || IsDigit(c) || std::string_view("/-._~").find(c) != std::string_view::npos) {
      uri += c;
    } else {
      uri += fmt::format("%{:02X}", static_cast<unsigned char>(c));
    }
  }
  return uri;
}

std::vector<std::string> FoldersOf(const Json& initialize_params) {
  std::vector<std::string> folders;
  const auto add = [&](const std::string& uri) {
    if (const std::optional<std::string> path = PathOfUri(uri)) folders.push_back(*path);
  };
  for (const Json& folder : Member(initialize_params, "workspaceFolders"))
    add(StringMember(folder, "uri"));
  if (folders.empty()) add(StringMember(initialize_params, "rootUri"));
  if (folders.empty()) add(UriOfPath(StringMember(initialize_params, "rootPath")));
  return folders;
}

ColumnUnit NegotiateColumnUnit(const Json& initialize_params) {
  const Json& offered = MemberAtPath(initialize_params, "capabilities.general.positionEncodings");
  const bool utf8 = std::find(offered.begin(), offered.end(), "utf-8") != offered.end();
  return utf8 ? ColumnUnit::kUtf8 : ColumnUnit::kUtf16;
}

Json ToJson(const Range& range, ColumnUnit unit) {
  return {{"start", ToJson(range.start, unit)}, {"end", ToJson(range.end, unit)}};
}

Json ToJson(const Diagnostic& diagnostic, ColumnUnit unit) {
  Json json = {{"range", ToJson(diagnostic.range, unit)},
               {"severity", static_cast<int>(diagnostic.severity)},
               {"source", diagnostic.source},
               {"message", diagnostic.message}};
  if (!diagnostic.code.empty()) json["code"] = diagnostic.code;
  return json;
}

int SymbolKindNumber(SymbolKind kind) {
  switch (kind) {
    case SymbolKind::kImport:
      return 2;
    case SymbolKind::kNamespace:
    case SymbolKind::kSection:
      return 3;
    case SymbolKind::kKey:
    case SymbolKind::kDependency:
      return 20;
    case SymbolKind::kRoute:
      return 24;
    case SymbolKind::kTable:
      return 19;
    case SymbolKind::kClass:
    case SymbolKind::kType:
      return 5;
    case SymbolKind::kMethod:
      return 6;
    case SymbolKind::kProperty:
      return 7;
    case SymbolKind::kEnum:
      return 10;
    case SymbolKind::kInterface:
    case SymbolKind::kTrait:
      return 11;
    case SymbolKind::kFunction:
      return 12;
    case SymbolKind::kVariable:
      return 13;
    case SymbolKind::kConstant:
    case SymbolKind::kMacro:
      return 14;
    case SymbolKind::kImpl:
      return 19;
    case SymbolKind::kEnumMember:
      return 22;
    case SymbolKind::kStruct:
    case SymbolKind::kUnion:
      return 23;
  }
  return 13;
}

std::optional<LineAndColumn> ParsePosition(const Json& position) {
  const int64_t line = IntegerMember(position, "line").value_or(-1);
  const int64_t column = IntegerMember(position, "character").value_or(-1);
  if (line < 0 || column < 0) return std::nullopt;
  return LineAndColumn{static_cast<uint32_t>(std::min<int64_t>(line, INT32_MAX)),
                       static_cast<uint32_t>(std::min<int64_t>(column, INT32_MAX))};
}

std::optional<Range> ParseRange(const Json& range, ColumnUnit unit, const LineIndex* lines) {
  const std::optional<LineAndColumn> start = ParsePosition(Member(range, "start"));
  const std::optional<LineAndColumn> end = ParsePosition(Member(range, "end"));
  if (!start || !end) return std::nullopt;
  const auto place = [&](LineAndColumn at) {
    return lines == nullptr ? Position{at.line, at.column, at.column}
                            : lines->PositionOf(lines->OffsetOf(at.line, at.column, unit));
  };
  return Range{place(*start), std::max(place(*start), place(*end))};
}

std::optional<Diagnostic> ParseDiagnostic(const Json& diagnostic, ColumnUnit unit,
                                          const LineIndex* lines) {
  const std::optional<Range> range = ParseRange(Member(diagnostic, "range"), unit, lines);
  if (!range || !Member(diagnostic, "message").is_string()) return std::nullopt;
  const std::optional<int64_t> number = IntegerMember(diagnostic, "code");
  return Diagnostic{.range = *range,
                    .severity = static_cast<Severity>(std::clamp<int64_t>(
                        IntegerMember(diagnostic, "severity").value_or(1), 1, 4)),
                    .message = Abbreviate(StringMember(diagnostic, "message"), kLongestMessage),
                    .source = Abbreviate(StringMember(diagnostic, "source"), kLongestName),
                    .code = number ? std::to_string(*number)
                                   : Abbreviate(StringMember(diagnostic, "code"), kLongestName)};
}

bool StartsWithWholeText(const Json& changes) {
  return changes.is_array() && !changes.empty() && Member(changes.front(), "range").is_null();
}

StatusOr<std::string> ApplyChanges(std::string text, const Json& changes, ColumnUnit unit) {
  if (!changes.is_array()) return Error(ErrorCode::kInvalidInput, "contentChanges is not a list");
  for (const Json& change : changes) {
    const Json& replacement = Member(change, "text");
    const Json& range = Member(change, "range");
    if (!replacement.is_string()) return Error(ErrorCode::kInvalidInput, "a change has no text");
    if (range.is_null()) {
      text = replacement;
      continue;
    }
    const std::optional<LineAndColumn> start = ParsePosition(Member(range, "start"));
    const std::optional<LineAndColumn> end = ParsePosition(Member(range, "end"));
    const LineIndex lines(text);
    // Editors that keep a list of lines count a final line break even where the text has none.
    if (!start || !end || start->line > lines.line_count() + 1 ||
        std::pair(start->line, start->column) > std::pair(end->line, end->column)) {
      return Error(ErrorCode::kInvalidInput, "the range {} does not fit a text of {}",
                   Abbreviate(DumpJson(range), 200), Count(lines.line_count(), "line"));
    }
    const uint32_t begin = lines.OffsetOf(start->line, start->column, unit);
    const uint32_t size = lines.OffsetOf(end->line, end->column, unit) - begin;
    const bool lacks_break = start->line > lines.LineOf(text.size());
    text.replace(begin, size, (lacks_break ? "\n" : "") + replacement.get<std::string>());
  }
  return text;
}

}  // namespace tandem::lsp
