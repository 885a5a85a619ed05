#include "editing/symbols/indent.h"

#include <algorithm>
#include <map>
#include <vector>

#include "protocol/base/strings.h"

namespace tandem::editing {
namespace {

constexpr size_t kUsualStep = 4;

// How a stretch of code is indented, judging by the lines that start with a token.
struct Style {
  Style(const Source& source, ByteRange range) {
    const syntax::Tokens& tokens = source.tokens();
    std::map<size_t, size_t> steps;
    size_t previous = std::string_view::npos;
    for (size_t i = tokens.IndexAt(range.begin); i < tokens.IndexAt(range.end); ++i) {
      if (!tokens[i].starts_line) continue;
      const std::string_view indent = source.IndentAt(tokens[i].begin);
      tabbed += indent.starts_with('\t') ? 1 : 0;
      spaced += indent.starts_with("  ") ? 1 : 0;
      const bool opens_block = tokens.IsAny(i - 1, "{:");
      if (opens_block && indent.size() > previous && !indent.ends_with('\t'))
        ++steps[indent.size() - previous];
      previous = indent.size();
    }
    steps.erase(1);
    const auto commonest =
        std::ranges::max_element(steps, {}, [](const auto& entry) { return entry.second; });
    if (commonest != steps.end()) step = commonest->first;
  }

  size_t tabbed = 0;
  size_t spaced = 0;
  size_t step = kUsualStep;  // The spaces in one level.
};

size_t WidthOf(std::string_view indent, size_t tab) {
  return indent.size() + std::ranges::count(indent, '\t') * (tab - 1);
}

bool IsFixed(const Source& code, uint32_t line) {
  const uint32_t start = code.lines().LineStart(line);
  const std::vector<ByteRange>& directives = code.tokens().directives;
  const auto directive = std::ranges::upper_bound(directives, start, {}, &ByteRange::end);
  return code.IsInString(start) || (directive != directives.end() && directive->begin <= start);
}

// Code copied from its first word on has lost the indentation of its first line alone. That shows
// in a later line that should be level with the first, or in Python one level below it.
bool LacksOnlyFirstIndent(const Source& code, std::string_view target, size_t step) {
  const syntax::Tokens& tokens = code.tokens();
  const Preamble preamble = code.PreambleFrom(0);
  if (target.empty() || !code.IndentAt(preamble.begin).empty()) return false;
  const uint32_t first_line = code.lines().LineOf(preamble.begin);
  if (code.lines().LineOf(preamble.end) != first_line) return code.IndentAt(preamble.end) == target;
  for (size_t i = 1; i < tokens.size(); i = tokens[i].opens() ? tokens[i].partner : i + 1) {
    if (!tokens[i].starts_line) continue;
    const std::string_view indent = code.IndentAt(tokens[i].begin);
    const bool is_last_end = tokens.Word(i) == "end" && i + 1 == tokens.size();
    if (tokens[i].closes() || tokens.Is(i, '{') || is_last_end) return indent == target;
    if (code.language() == Language::kPython)
      return indent.starts_with(target) && WidthOf(indent, step) == WidthOf(target, step) + step;
  }
  return false;
}

}  // namespace

std::string FitIndentation(std::string_view text, const Source& file, ByteRange symbol) {
  const Source code(file.language(), text);
  const Style theirs(code, {0, static_cast<uint32_t>(text.size())});
  const Style whole(file, {0, static_cast<uint32_t>(file.text().size())});
  const Style near(file, symbol);
  const Style& ours = near.tabbed + near.spaced > 0 ? near : whole;
  const bool to_tabs = ours.tabbed > ours.spaced && theirs.tabbed == 0;
  const bool to_spaces = ours.spaced > 0 && ours.tabbed == 0;
  const size_t tab = to_tabs ? theirs.step : whole.step;

  const LineIndex& lines = code.lines();
  const std::string_view target = file.IndentAt(symbol.begin);
  uint32_t first = 0;
  while (code.IsBlank(first) || (first + 1 < lines.line_count() && IsFixed(code, first))) ++first;
  const std::string_view base = LacksOnlyFirstIndent(code, target, whole.step)
                                    ? target
                                    : code.IndentAt(lines.LineStart(first));

  const auto fit = [&](std::string_view indent) {
    const size_t width = WidthOf(indent, tab);
    const size_t base_width = WidthOf(base, tab);
    // A label, or `public:`.
    if (width < base_width) {
      const size_t less = target.ends_with('\t') ? (base_width - width) / tab : base_width - width;
      return std::string(target.substr(0, target.size() - std::min(less, target.size())));
    }
    const size_t more = width - base_width;
    std::string fitted(target);
    if (!to_tabs && !to_spaces && indent.starts_with(base))
      return fitted.append(indent.substr(base.size()));
    if (ours.tabbed <= ours.spaced) return fitted.append(more, ' ');
    return fitted.append(more / tab, '\t').append(more % tab, ' ');
  };

  std::string fitted;
  for (uint32_t line = 0; line < lines.line_count(); ++line) {
    ByteRange rest = {lines.LineStart(line), lines.LineStart(line + 1)};
    if (!IsFixed(code, line) && !code.IsBlank(line)) {
      const std::string_view indent = code.IndentAt(rest.begin);
      fitted += fit(line == first ? base : indent);
      rest.begin += indent.size();
    }
    fitted += rest.In(text);
  }
  return fitted;
}

}  // namespace tandem::editing
