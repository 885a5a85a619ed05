#include "index/grep/line_pattern.h"

#include <re2/re2.h>

#include "protocol/base/find.h"
#include "protocol/base/strings.h"

namespace tandem {
namespace {

constexpr size_t kNone = std::string_view::npos;
constexpr size_t kLongestPattern = 64 << 10;
// With less, long alternations of names fall back on an engine that is a hundred times slower.
constexpr int64_t kMostEngineBytes = 32 << 20;

size_t StartOfGroup(const RE2& expression, std::string_view text, size_t from, int group) {
  re2::StringPiece groups[2];
  const bool found = expression.Match({text.data(), text.size()}, from, text.size(),
                                      RE2::UNANCHORED, groups, group + 1);
  return found ? groups[group].data() - text.data() : kNone;
}

// RE2's \b knows only ASCII.
std::shared_ptr<const RE2> BetweenBoundaries(const std::string& source,
                                             const RE2::Options& options) {
  const auto wrap = [&](std::string_view closing) {
    return std::make_shared<const RE2>(
        fmt::format(R"((?m)(?:^|{0})({1}{2})(?:$|{0}))", R"((?-i:[^\pL\pM\pN_]))", source, closing),
        options);
  };
  const std::shared_ptr<const RE2> wrapped = wrap("");
  // The source may leave a \Q open.
  return wrapped->error_code() == RE2::ErrorMissingParen ? wrap(R"(\E)") : wrapped;
}

Status Refuse(const RE2& expression) {
  const bool too_large = expression.error_code() == RE2::ErrorPatternTooLarge;
  return Error(ErrorCode::kInvalidInput, "the pattern is not valid RE2: {}{}",
               EscapeControls(Abbreviate(expression.error(), 200)),
               too_large ? "" : "; pass literal to search for it as plain text");
}

}  // namespace

StatusOr<LinePattern> LinePattern::Compile(const std::string& text, Options options) {
  if (text.size() > kLongestPattern) {
    return Error(ErrorCode::kLimitExceeded, "the pattern is over {} KiB", kLongestPattern >> 10);
  }
  if (text.find_first_of("\r\n") != kNone) {
    return Error(ErrorCode::kInvalidInput,
                 "the pattern holds a line break, but grep matches within one line; search for one "
                 "of its lines, with context");
  }
  RE2::Options engine(RE2::Quiet);
  engine.set_case_sensitive(!options.ignore_case);
  engine.set_never_nl(true);
  engine.set_max_mem(kMostEngineBytes);
  const std::string source = options.literal ? RE2::QuoteMeta(text) : text;
  // By itself first, so that an error quotes only what was written.
  if (const RE2 alone(source, engine); !alone.ok()) return Refuse(alone);

  LinePattern pattern;
  pattern.expression_ = std::make_shared<const RE2>("(?m)" + source, engine);
  if (options.word) {
    pattern.words_ = BetweenBoundaries(source, engine);
    if (!pattern.words_->ok()) return Refuse(*pattern.words_);
  }
  const bool is_plain = options.literal || text.find_first_of(R"(\.+*?()|[]{}^$)") == kNone;
  if (is_plain && !options.ignore_case) pattern.plain_ = text;
  pattern.needs_single_lines_ =
      !is_plain && RE2::PartialMatch(source, R"(\\[AzC]|\(\?[imsU]*-[isU]*m)");
  return pattern;
}

size_t LinePattern::FindAnywhere(std::string_view lines, size_t from) const {
  return plain_.empty() ? StartOfGroup(*expression_, lines, from, 0)
                        : tandem::Find(lines, plain_, from);
}

size_t LinePattern::FindInLine(std::string_view line) const {
  const size_t first = FindAnywhere(line, 0);
  if (words_ == nullptr || first == kNone) return first;
  if (!plain_.empty()) {
    const size_t end = first + plain_.size();
    const bool stands_alone = (first == 0 || !IsWordByte(line[first - 1])) &&
                              (end == line.size() || !IsWordByte(line[end]));
    if (stands_alone) return first;
  }
  // Telling whether there is a match is much faster than finding its group.
  if (!RE2::PartialMatch(re2::StringPiece(line.data(), line.size()), *words_)) return kNone;
  return StartOfGroup(*words_, line, 0, 1);
}

size_t LinePattern::Find(std::string_view lines, size_t from) const {
  while (from < lines.size()) {
    const size_t at = needs_single_lines_ ? from : FindAnywhere(lines, from);
    // A final line break starts no further line.
    if (at == kNone || (at == lines.size() && lines.back() == '\n')) break;
    if (!needs_single_lines_ && words_ == nullptr) return at;
    const std::string_view line = LineAround(lines, at);
    const size_t start = line.data() - lines.data();
    if (const size_t column = FindInLine(line); column != kNone) return start + column;
    from = start + line.size() + 1;
  }
  return kNone;
}

std::string_view LineAround(std::string_view lines, size_t offset) {
  const size_t start = offset == 0 ? 0 : lines.rfind('\n', offset - 1) + 1;
  return lines.substr(start, lines.find('\n', offset) - start);
}

}  // namespace tandem
