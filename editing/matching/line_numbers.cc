#include "editing/matching/line_numbers.h"

#include <algorithm>

#include "editing/matching/line.h"
#include "protocol/base/strings.h"

namespace tandem::editing {
namespace {

struct Numbered {
  int64_t number;
  std::string_view text;
};

// Reads tandem's "12 | ", the "12→" of some agents, and the "12<tab>" of `cat -n`.
std::optional<Numbered> ReadNumber(const Line& line, bool allow_tab) {
  const std::string_view text = line.whole().substr(line.indent.size());
  const size_t digits = std::ranges::find_if_not(text, IsDigit) - text.begin();
  const std::optional<int64_t> number = ParseInteger(text.substr(0, digits));
  if (!number) return std::nullopt;
  const std::string_view rest = text.substr(digits);
  for (const std::string_view mark : {" | ", " |", "| ", "|", "→", "\t"}) {
    if (rest.starts_with(mark) && (allow_tab || mark != "\t")) {
      return Numbered{*number, rest.substr(mark.size())};
    }
  }
  return std::nullopt;
}

struct Stripped {
  std::string text;
  std::vector<int64_t> numbers;
};

std::optional<Stripped> Strip(std::string_view text) {
  const std::vector<Line> lines = SplitLines(text);
  Stripped stripped;
  for (const Line& line : lines) {
    if (&line != lines.data()) stripped.text += '\n';
    if (line.blank()) continue;
    const std::optional<Numbered> numbered = ReadNumber(line, /*allow_tab=*/true);
    if (!numbered) return std::nullopt;
    stripped.text += numbered->text;
    stripped.numbers.push_back(numbered->number);
  }
  return stripped;
}

}  // namespace

std::optional<Section> WithoutLineNumbers(const Section& section) {
  std::optional<Stripped> search = Strip(section.search);
  if (!search || Trim(search->text).empty() || !std::ranges::is_sorted(search->numbers)) {
    return std::nullopt;
  }
  Section plain = section;
  plain.search = std::move(search->text);
  if (!plain.start_line && !plain.replace_all) plain.start_line = search->numbers[0];
  if (std::optional<Stripped> replace = Strip(section.replace)) {
    plain.replace = std::move(replace->text);
  }
  return plain;
}

bool ReplacementHasLineNumber(const Section& section) {
  const bool tabbed = std::ranges::any_of(SplitLines(section.search), [](const Line& line) {
    return ReadNumber(line, /*allow_tab=*/true) && !ReadNumber(line, /*allow_tab=*/false);
  });
  return std::ranges::any_of(SplitLines(section.replace), [&](const Line& line) {
    return ReadNumber(line, tabbed).has_value();
  });
}

}  // namespace tandem::editing
