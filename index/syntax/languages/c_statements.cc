#include <absl/cleanup/cleanup.h>

#include "index/syntax/languages/c_reader.h"
#include "protocol/base/strings.h"

namespace tandem::syntax::c {
namespace {

// How far around a mistake to look, in atoms.
constexpr size_t kNear = 8;
constexpr size_t kLongestLine = 200;

}  // namespace

Mistakes Reader::Run() && {
  for (size_t i = 0; i < atoms_.size();) i = Statement(i, Place::kOutside);
  // Only the file's habits tell whether a macro brings its own semicolon.
  for (const auto& [name, uses] : macro_uses_) {
    last_reported_ = SIZE_MAX;
    if (uses.terminated > 0 && uses.open_ends.size() == 1)
      ReportMissing(uses.open_ends[0], R"(";")");
  }
  return std::move(mistakes_);
}

size_t Reader::Count(size_t opener, Role role) const {
  size_t count = 0;
  for (size_t i = opener + 1; !Ends(i); i = Skip(i)) count += Is(i, role) ? 1 : 0;
  return count;
}

uint32_t Reader::IndentOf(size_t i) const {
  for (size_t steps = 0; !At(i).starts_line && i > 0 && steps < kLongestLine; ++steps) --i;
  uint32_t width = 0;
  const uint32_t begin = At(i).range.begin;
  for (const char c : tokens_.text.substr(begin - tokens_.IndentAt(begin), tokens_.IndentAt(begin)))
    width += c == '\t' ? 8 : 1;
  return width;
}

size_t Reader::Block(size_t opener, Place place) {
  for (size_t i = opener + 1; !Ends(i);) i = Statement(i, place);
  return Skip(opener);
}

size_t Reader::Statement(size_t i, Place place) {
  const absl::Cleanup leave = [this] { --depth_; };
  if (++depth_ > kDeepest) return Skip(i);
  if (Is(i, Role::kSemicolon)) return i + 1;
  if (Is(i, "{")) {
    // A macro may stand for a function's heading, but not once a semicolon has followed it.
    if (place == Place::kOutside && !IsWord(i - 1) && !Is(i - 1, ")")) ReportUnexpected(i);
    return Block(i, Place::kBody);
  }
  if (Is(i, Role::kStatement)) {
    if (place == Place::kOutside) ReportUnexpected(i);
    return Control(i);
  }
  if (is_cpp_ && IsOneOf(At(i).text, {"public", "protected", "private"}))
    return Expect(IsWord(i + 1) && Is(i + 2, Role::kColon) ? i + 2 : i + 1, ":");
  if (IsWord(i) && Is(i + 1, Role::kColon) &&
      (place == Place::kBody || Is(i, Role::kMacro) || Is(i, "signals"))) {
    return i + 2;
  }
  if (Is(i, Role::kMacro) && Is(i + 1, "(")) {
    const size_t end = Skip(i + 1);
    if (Is(end, Role::kSemicolon)) {
      ++macro_uses_[At(i).text].terminated;
    } else if (At(end).starts_line && (Ends(end) || IndentOf(end) <= IndentOf(i)) &&
               !Is(end, "{")) {
      macro_uses_[At(i).text].open_ends.push_back(end);
    }
  }
  return std::max(ReadPhrase(i, place), Skip(i));
}

size_t Reader::Controlled(size_t i) {
  if (!Ends(i) && !Is(i, "else")) return Statement(i, Place::kBody);
  ReportMissing(i, "a statement");
  return i;
}

size_t Reader::Control(size_t keyword) {
  const std::string_view word = At(keyword).text;
  size_t i = keyword + 1;
  if (word == "if") {
    i = Controlled(Heading(keyword));
    while (Is(i, "else") && Is(i + 1, "if")) i = Controlled(Heading(i + 1));
    return Is(i, "else") ? Controlled(i + 1) : i;
  }
  if (IsOneOf(word, {"for", "while", "switch"})) return Controlled(Heading(keyword));
  if (word == "do") {
    i = Controlled(i);
    if (Is(i, Role::kName) && At(i).text.starts_with("while")) return i;
    return Is(i, "while") ? Expect(Heading(i), ";") : Expect(i, "while");
  }
  if (word == "case") return Case(keyword);
  if (word == "default") return Expect(i, ":");
  if (word == "break" || word == "continue") return Expect(i, ";");
  if (word == "goto" && !Is(i, "*")) {
    if (!IsWord(i)) ReportMissing(i, "a label");
    return Expect(IsWord(i) ? i + 1 : i, ";");
  }
  if (word == "try" || word == "catch") {
    if (word == "catch") i = Heading(keyword);
    return Is(i, "{") ? Block(i, Place::kBody) : Expect(i, "{");
  }
  if (word != "else") return ReadPhrase(i, Place::kResult);
  ReportUnexpected(keyword);
  return i;
}

// What follows the keyword in parentheses.
size_t Reader::Heading(size_t keyword) {
  size_t opener = keyword + 1;
  if (Is(opener, "constexpr")) ++opener;
  if (Is(opener, "consteval") || Is(opener + 1, "consteval"))
    return Is(opener, "!") ? opener + 2 : opener + 1;
  if (Is(opener, Role::kMacro) && !Is(++opener, "(")) return opener;
  if (!Is(opener, "(")) return Expect(opener, "(");
  const bool is_for = Is(keyword, "for");
  const size_t close = At(opener).partner;
  const size_t semicolons = Count(opener, Role::kSemicolon);
  const bool is_range = is_cpp_ && semicolons < 2 && Count(opener, Role::kColon) > 0;
  if (is_for ? semicolons != 2 && !is_range && !(Is(opener + 1, Role::kMacro) && semicolons < 2)
             : semicolons > (is_cpp_ ? 1 : 0)) {
    Report(keyword, {At(keyword).range,
                     fmt::format(R"(wrong number of ";" in this "{}")", At(keyword).text)});
  }
  if (!is_for && (close == opener + 1 || Is(close - 1, Role::kSemicolon)))
    ReportMissing(close, "a condition");
  for (size_t i = opener + 1; i < close; ++i) {
    bool declares = Is(keyword, "catch") || (is_for && i == opener + 1);
    for (size_t next = i; is_cpp_ && !Ends(next) && !declares; next = Skip(next))
      declares = Is(next, "=") || Is(next, "{") || (!is_for && Is(next, Role::kSemicolon));
    i = ReadPhrase(i, declares ? Place::kParameters : Place::kValues);
  }
  return close + 1;
}

size_t Reader::Case(size_t keyword) {
  size_t i = keyword + 1;
  for (; !Ends(i) && !Is(i, Role::kColon); i = Skip(i)) {
    const bool runs_on =
        At(i).starts_line && IsWord(i) && (IsWord(i - 1) || Is(i - 1, Role::kValue));
    if (runs_on || Is(i, Role::kSemicolon) || Is(i, Role::kStatement) || Is(i, "{")) break;
  }
  if (i == keyword + 1) ReportMissing(i, "a value");
  return Expect(i, ":");
}

size_t Reader::Expect(size_t i, std::string_view text) {
  if (Is(i, text)) return i + 1;
  ReportMissing(i, fmt::format(R"("{}")", text));
  return i;
}

void Reader::Report(size_t i, SyntaxError error) {
  // What closely follows a mistake is likely to be part of it.
  const size_t last = std::exchange(last_reported_, i);
  if (last <= i && i < last + kNear) return;
  bool is_near_macro = false;
  for (size_t near = i - std::min(i, kNear); near < i + kNear / 2; ++near)
    is_near_macro |= Is(near, Role::kMacro);
  mistakes_.push_back(
      {std::move(error), is_near_macro ? Certainty::kPossible : Certainty::kLikely});
}

void Reader::ReportUnexpected(size_t i) { Report(i, Unexpected(At(i).range, tokens_.text)); }

void Reader::ReportMissing(size_t i, std::string_view what) {
  Report(i, {At(i - 1).range, fmt::format("missing {}", what)});
}

}  // namespace tandem::syntax::c
