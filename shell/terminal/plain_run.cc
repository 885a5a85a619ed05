#include "shell/terminal/plain_run.h"

#include <algorithm>
#include <vector>

#include "shell/terminal/escapes.h"

namespace tandem::shell {
namespace {

using Kind = Token::Kind;

// Appends the plain text from `at` on, and returns where it ends.
size_t ReadPlain(std::string_view bytes, size_t at, std::string& text) {
  while (at < bytes.size() && bytes[at] != '\r') {
    const Token token = FirstToken(bytes.substr(at));
    if (token.kind == Kind::kAscii || token.kind == Kind::kCharacter || token.bytes == "\t") {
      text += token.bytes;
    } else if (token.kind != Kind::kCommand ||
               (token.last() != 'm' && token.bytes != "\x1b[K" && token.bytes != "\x1b[0K")) {
      break;
    }
    at += token.bytes.size();
  }
  return at;
}

// Keeps the last few of a run of values.
template <class Value>
class Recent {
 public:
  explicit Recent(size_t count) : values_(count) {}
  void Add(Value value) {
    values_[next_] = value;
    if (++next_ == values_.size()) next_ = 0;
  }
  // Value() until there have been enough.
  Value oldest() const { return values_[next_]; }

 private:
  std::vector<Value> values_;
  size_t next_ = 0;
};

PlainRun FindLines(std::string_view bytes, int rows, bool bare_line_feeds) {
  PlainRun run;
  Recent<std::pair<size_t, size_t>> ends(rows + 1);
  while (true) {
    const size_t end = ReadPlain(bytes, run.size, run.text);
    const size_t line_feed = bytes.find_first_not_of('\r', end);
    if (line_feed == std::string_view::npos || bytes[line_feed] != '\n') break;
    if (line_feed == end && !bare_line_feeds) break;
    while (run.text.ends_with(' ') || run.text.ends_with('\t')) run.text.pop_back();
    run.text += '\n';
    run.size = line_feed + 1;
    ends.Add({run.size, run.text.size()});
  }
  run.searched = run.size;
  run.passed = ends.oldest().first;
  run.text.resize(ends.oldest().second);
  return run;
}

// A redraw is passed over only if a later one is known to cover it.
PlainRun FindRedraws(std::string_view bytes, int columns) {
  PlainRun run;
  size_t longest = 0;
  for (std::string text;; text.clear()) {
    const size_t end = ReadPlain(bytes, run.size, text);
    run.searched = end;
    if (end == bytes.size() || bytes[end] != '\r') break;
    const int length =
        static_cast<int>(std::ranges::count_if(text, [](char c) { return (c & 0xc0) != 0x80; }));
    if (length > columns || text.find('\t') != std::string::npos) break;
    if (static_cast<size_t>(length) >= longest) {
      longest = length;
      run.passed = run.size;
    }
    run.size = end + 1;
  }
  return run;
}

}  // namespace

PlainRun FindPlainRun(std::string_view bytes, int rows, int columns, bool bare_line_feeds) {
  PlainRun lines = FindLines(bytes, rows, bare_line_feeds);
  if (lines.size > 0) return lines;
  return FindRedraws(bytes, columns);
}

}  // namespace tandem::shell
