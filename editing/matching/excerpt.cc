#include "editing/matching/excerpt.h"

#include <algorithm>

#include "protocol/base/strings.h"

namespace tandem::editing {
namespace {

constexpr uint32_t kMaxLines = 60;
constexpr size_t kMaxLineBytes = 240;
constexpr size_t kMaxBytes = 4000;

}  // namespace

std::string NameLines(LineSpan lines) {
  if (lines.size() > 1) return fmt::format("lines {}-{}", lines.begin + 1, lines.end);
  return fmt::format("line {}", lines.begin + 1);
}

std::string Excerpt(const Document& document, LineSpan lines, uint32_t margin) {
  const uint32_t begin = lines.begin - std::min(lines.begin, margin);
  const uint32_t end = std::min(lines.end + margin, document.lines().line_count());
  std::string excerpt;
  for (uint32_t line = begin; line < end; ++line) {
    if (line - begin == kMaxLines || excerpt.size() > kMaxBytes) {
      return fmt::format("{}\n(read {} for the rest)", excerpt, NameLines({line, end}));
    }
    const std::string text = Abbreviate(document.lines().LineText(line), kMaxLineBytes);
    excerpt += fmt::format("\n{:4} | {}", line + 1, EscapeControls(text, /*keep_layout=*/true));
  }
  return excerpt;
}

}  // namespace tandem::editing
