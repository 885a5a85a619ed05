#include "protocol/api/read.h"

#include <nlohmann/json.hpp>

#include "protocol/base/strings.h"
#include "protocol/base/utf8.h"

namespace tandem::api {

void Read::Params::Declare(Fields& fields) {
  fields.Add("path", path, "The file; with symbol, where that is").Path().Positional();
  fields.Add("lines", lines, "First and last line, as in 10:40");
  fields.Add("startLine", start_line, "In place of lines: the first").AtLeast(1).Unlisted();
  fields.Add("endLine", end_line, "In place of lines: the last").AtLeast(1).Unlisted();
  target.Declare(fields);
  fields.Add("context", context, "Lines to add before and after").AtLeast(0);
  fields.Add("offset", offset, "Bytes of the first line to skip, to go on in a very long one")
      .AtLeast(0)
      .Unlisted();
  fields
      .AddChoice("as", form, {"numbered", "raw", "base64"},
                 "With path: `raw` is the text as it is, and `base64` the bytes on disk")
      .Unlisted();
  fields
      .Add("maxCharacters", max_characters,
           "With `as`: the most to return, in whole lines or a whole file")
      .AtLeast(0)
      .Unlisted();
  fields.Add("maxBytes", max_bytes, "Most bytes of the file to return").AtLeast(1).Unlisted();
}

StatusOr<Read::LineSpan> Read::Params::ParseLines() const {
  if (!has_lines()) return LineSpan();
  const std::string text = !lines.empty() ? std::string(Trim(lines))
                                          : fmt::format("{}:{}", start_line.value_or(1),
                                                        end_line ? std::to_string(*end_line) : "");
  const size_t separator =
      text.find(':') != std::string_view::npos ? text.find(':') : text.find('-', 1);
  const std::string_view before = Trim(std::string_view(text).substr(0, separator));
  const std::string_view after = separator == std::string_view::npos
                                     ? before
                                     : Trim(std::string_view(text).substr(separator + 1));
  const int64_t first = before.empty() ? 1 : ParseInteger(before).value_or(0);
  const int64_t last = after.empty() ? INT64_MAX / 2 : ParseInteger(after).value_or(0);
  if (first < 1 || last < first) {
    return Error(ErrorCode::kInvalidInput,
                 "lines must be FIRST:LAST, counted from 1 and in order, as in 10:40, not {}",
                 Abbreviate(text, 60));
  }
  return LineSpan{static_cast<uint64_t>(first),
                  after.empty() ? UINT64_MAX : static_cast<uint64_t>(last)};
}

Status Read::Params::Check() const {
  if (path.empty() && (!target.given() || has_lines())) {
    return Error(ErrorCode::kInvalidInput, "pass path, or name a symbol with symbol or symbolId");
  }
  if (target.line && !target.given()) {
    return Error(ErrorCode::kInvalidInput,
                 "line only narrows symbol; for a range, pass lines, as in 10:40");
  }
  if (form != Form::kNumbered &&
      (target.given() || context > 0 || offset > 0 || (form == Form::kBase64 && has_lines()))) {
    return Error(ErrorCode::kInvalidInput, "as takes only path, and for raw also lines");
  }
  RETURN_IF_ERROR(ParseLines().status());
  return target.Check(path);
}

std::string Read::Result::Content() const {
  if (form != Form::kNumbered) return Join(lines, "");
  std::string content;
  for (size_t i = 0; i < lines.size(); ++i) {
    content += fmt::format("{}{:>4} | {}", i > 0 ? "\n" : "", wanted.first + i, lines[i]);
  }
  return ends_mid_line ? content + "…" : content;
}

std::string Read::Result::ToText() const {
  if (form != Form::kNumbered) return Content();
  const std::string_view state = unsaved ? ", unsaved" : "";
  if (total_lines == 0) return fmt::format("{} (empty{})\n", ShownPath(file), state);
  return fmt::format(
      "{}:{}-{}{} ({}{})\n{}\n", ShownPath(file), wanted.first, LastLine(),
      symbol ? fmt::format(" {} {}", NameOf(symbol->kind), symbol->QualifiedName()) : "",
      Count(total_lines, "line"), state, Content());
}

void Read::Result::ToJson(Json& data) const {
  data = {{"file", file},
          {"startLine", wanted.first},
          {"endLine", LastLine()},
          {"totalLines", total_lines},
          {"unsaved", unsaved}};
  if (form != Form::kNumbered) data["characters"] = characters;
  if (symbol) {
    data["symbolId"] = symbol->symbol_id;
    data["symbol"] = {{"kind", NameOf(symbol->kind)},
                      {"qualifiedName", symbol->QualifiedName()},
                      {"startLine", symbol->extent.start.line + 1},
                      {"endLine", symbol->extent.end.line + 1}};
  }
  data["content"] = Content();
}

size_t Read::Result::size() const {
  size_t bytes = 0;
  for (const std::string& line : lines) bytes += line.size() + 1;
  return bytes;
}

void Read::Result::Cut(size_t keep) {
  // Some of the first line is always kept, so that reading on makes progress.
  constexpr size_t kLeastBytes = 16;
  if (lines.empty()) return;
  size_t whole = 0;
  for (size_t bytes = 0; whole < lines.size() && (bytes += lines[whole].size() + 1) <= keep;)
    ++whole;
  if (form != Form::kNumbered) return lines.resize(whole);
  lines.resize(std::max<size_t>(whole, 1));
  const size_t end = CharacterStart(lines.front(), std::max(keep, kLeastBytes));
  if (whole == 0 && end < lines.front().size()) {
    lines.front().erase(end);
    ends_mid_line = true;
  }
}

std::string Read::Result::Omitted() const {
  if (form != Form::kNumbered && lines.empty() && characters > 0)
    return "not even the first line fits; raise budget or maxCharacters";
  if (ends_mid_line) {
    return fmt::format("line {0} is cut; pass lines={0}:{1} and offset={2} to go on", wanted.first,
                       wanted.last, offset + lines.front().size());
  }
  if (LastLine() >= wanted.last) return "";
  return fmt::format("{} not shown; pass lines={}:{} to go on",
                     Count(wanted.last - LastLine(), "more line"), LastLine() + 1, wanted.last);
}

}  // namespace tandem::api
