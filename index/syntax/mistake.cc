#include "index/syntax/mistake.h"

#include <algorithm>

#include "index/syntax/brackets.h"
#include "protocol/base/strings.h"

namespace tandem::syntax {
namespace {

constexpr size_t kMaxQuoted = 40;

}  // namespace

SyntaxError Unexpected(ByteRange range, std::string_view text) {
  const std::string_view spelling = range.In(text);
  return {
      range,
      fmt::format("unexpected \"{}\"",
                  EscapeControls(Abbreviate(spelling.substr(0, spelling.find('\n')), kMaxQuoted)))};
}

std::vector<SyntaxError> FindPairingErrors(const Tokens& written) {
  Tokens mended = written;
  if (PairBrackets(mended) && written.exact) return {};
  std::vector<SyntaxError> errors;
  size_t next = 0;
  const auto report_strays_before = [&](uint32_t offset) {
    for (; next < written.size() && written[next].begin < offset; ++next) {
      errors.push_back(Unexpected(written[next].range(), written.text));
    }
  };
  for (const Token& token : mended.code) {
    if (token.mended && token.closes()) {
      errors.push_back(
          {mended[token.partner].range(), fmt::format(R"(missing "{}" to close this "{}")",
                                                      token.kind, mended[token.partner].kind)});
      continue;
    }
    report_strays_before(token.begin);
    ++next;
    // An open string hides the brackets after it.
    if (token.mended) return {{token.range(), "unterminated string"}};
  }
  report_strays_before(written.text.size());
  std::ranges::sort(errors, {}, [](const SyntaxError& error) { return error.range.begin; });
  return errors;
}

std::vector<SyntaxError> FindConflicts(const Tokens& tokens) {
  constexpr std::string_view kMarker = "<<<<<<< ";
  const std::string_view text = tokens.text;
  std::vector<SyntaxError> errors;
  for (size_t at = text.find(kMarker); at != text.npos; at = text.find(kMarker, at + 1)) {
    const Token& token = tokens[tokens.IndexAt(at)];
    if (token.begin != at || token.kind != '<' || (at > 0 && text[at - 1] != '\n')) continue;
    const auto end = static_cast<uint32_t>(at + kMarker.size() - 1);
    errors.push_back({{token.begin, end}, "unresolved merge conflict"});
  }
  return errors;
}

std::optional<SyntaxError> FindOpenComment(const Tokens& tokens) {
  if (tokens.exact) return std::nullopt;
  for (const ByteRange comment : tokens.comments) {
    const std::string_view text = comment.In(tokens.text);
    if (text.starts_with("/*") && !text.substr(2).ends_with("*/"))
      return SyntaxError{{comment.begin, comment.begin + 2}, "unterminated comment"};
  }
  return std::nullopt;
}

}  // namespace tandem::syntax
