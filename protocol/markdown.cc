#include "protocol/markdown.h"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "protocol/base/strings.h"

namespace tandem {
namespace {

constexpr size_t kNone = std::string_view::npos;

size_t BackticksAt(std::string_view text, size_t at) {
  return std::min(text.find_first_not_of('`', at), text.size()) - at;
}

// Past the code span that opens at `start`; kNone if nothing on the line closes it.
size_t EndOfSpan(std::string_view line, size_t start) {
  const size_t size = BackticksAt(line, start);
  for (size_t at = start + size; (at = line.find('`', at)) != kNone; at += BackticksAt(line, at)) {
    if (BackticksAt(line, at) == size) return at + size;
  }
  return kNone;
}

std::string InertLine(std::string_view line) {
  std::string inert;
  for (size_t at = 0; at < line.size();) {
    const char c = line[at];
    const char next = at + 1 < line.size() ? line[at + 1] : ' ';
    const char last = at > 0 ? line[at - 1] : ' ';
    const size_t end = c == '`' ? EndOfSpan(line, at) : c == '\\' ? at + 2 : at + 1;
    const bool acts = end == kNone || (c == '<' && !IsSpace(next)) ||
                      (last == ']' && (c == '(' || c == ':')) || (c == '~' && next == '~');
    if (acts) inert += '\\';
    const size_t size = acts ? 1 : end - at;
    inert += line.substr(at, size);
    at += size;
  }
  return inert;
}

}  // namespace

std::string CodeBlock(std::string_view code, std::string_view language) {
  size_t longest = 2;
  for (size_t at = 0; (at = code.find('`', at)) != kNone; at += BackticksAt(code, at))
    longest = std::max(longest, BackticksAt(code, at));
  return fmt::format("{0}{1}\n{2}\n{0}", std::string(longest + 1, '`'), language, code);
}

std::string InertMarkdown(std::string_view doc) {
  const std::vector<std::string_view> lines = Split(doc, '\n');
  std::vector<std::string> parts;
  for (auto line = lines.begin(); line != lines.end();) {
    const std::string_view opening = Trim(*line);
    const size_t size = BackticksAt(opening, 0);
    if (size < 3 || opening.find('`', size) != kNone) {
      parts.push_back(InertLine(*line++));
      continue;
    }
    // The block is fenced anew, so that it ends for a reader just where it does here.
    const std::string_view fence = opening.substr(0, size);
    std::vector<std::string> code;
    while (++line != lines.end() && !Trim(*line).starts_with(fence)) code.emplace_back(*line);
    if (line != lines.end()) ++line;
    parts.push_back(CodeBlock(Join(code, "\n"), opening.substr(size)));
  }
  return Join(parts, "\n");
}

}  // namespace tandem
