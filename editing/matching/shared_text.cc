#include "editing/matching/shared_text.h"

#include <algorithm>
#include <vector>

#include "editing/diff.h"
#include "editing/matching/line.h"
#include "protocol/base/strings.h"

namespace tandem::editing {
namespace {

// A word, or any other character but a space.
struct Token {
  std::string key;
  std::string_view text;
  std::string_view gap;  // The space before it.
  bool starts_line = false;
  bool quoted = false;  // Whether the gap is within a string.
};

using Tokens = std::vector<Token>;

void AppendTokens(std::string_view body, Tokens& tokens) {
  std::string key;
  std::vector<ByteRange> sources;
  AppendKey(body, key, &sources);
  const std::vector<ByteRange> literals = LiteralsIn(body);
  auto literal = literals.begin();
  uint32_t previous_end = 0;
  for (size_t at = 0, end = 1; at < key.size(); at = end++) {
    if (key[at] == ' ') continue;
    while (end < key.size() && IsWordByte(key[at]) && IsWordByte(key[end])) ++end;
    const ByteRange range{sources[at].begin, sources[end - 1].end};
    while (literal != literals.end() && literal->end <= range.begin) ++literal;
    tokens.push_back({key.substr(at, end - at), range.In(body),
                      ByteRange{previous_end, range.begin}.In(body), at == 0,
                      literal != literals.end() && literal->begin < range.begin});
    previous_end = range.end;
  }
}

std::string OnePerLine(const Tokens& tokens) {
  std::string text;
  for (const Token& token : tokens) text.append(token.quoted ? "q" : " ").append(token.key) += '\n';
  return text;
}

bool IsAnyOf(char c, std::string_view set) { return set.find(c) != set.npos; }

bool IsOperator(char c) { return IsAnyOf(c, "+-*/%=<>!&|^~?:."); }

// Whether a space between the two decides if they are one token, as in `+=` but not in `=-1`.
bool Bind(const Token& left, const Token& right) {
  const char last = left.key.back();
  const char first = right.key.front();
  if (last == '=') return IsAnyOf(first, "=>~");
  return (IsWordByte(last) && IsWordByte(first)) || (IsOperator(last) && IsOperator(first));
}

class Merger {
 public:
  Merger(const Tokens& searched, const Tokens& real, const Tokens& given)
      : searched_(searched), real_(real), given_(given), merged_(given) {}

  Tokens Run(std::span<const Hunk> hunks, bool plain_quotes) {
    size_t from = 0;
    size_t to = 0;
    const auto keep_until = [&](size_t end) {
      for (const size_t first = from; from < end; ++from, ++to) {
        if (given_[to].text == searched_[from].text) merged_[to].text = real_[from].text;
        if (from > first) KeepGap(from, to);
      }
    };
    for (const Hunk& hunk : hunks) {
      keep_until(hunk.before.begin);
      KeepEdges(from, to, hunk.before.size(), hunk.after.size());
      from += hunk.before.size();
      for (; to < hunk.after.end; ++to) {
        if (plain_quotes) merged_[to].text = given_[to].key;
      }
    }
    keep_until(searched_.size());
    return std::move(merged_);
  }

 private:
  // Gives the token `to` the file's gap before `from`, unless the edit changes that gap.
  bool KeepGap(size_t from, size_t to) {
    const Token& old = searched_[from];
    const Token& fresh = given_[to];
    if (old.starts_line || fresh.starts_line || old.gap != fresh.gap ||
        old.quoted != fresh.quoted) {
      return false;
    }
    merged_[to].gap = real_[from].gap;
    return true;
  }

  // The same beside a new token, which must be neither joined to its neighbour nor torn from it.
  bool KeepEdge(size_t from, size_t to) {
    if (from >= searched_.size() || to == 0 || to >= given_.size()) return false;
    const bool joins_or_parts = real_[from].gap.empty() != given_[to].gap.empty();
    return !(joins_or_parts && Bind(given_[to - 1], given_[to])) && KeepGap(from, to);
  }

  void KeepEdges(size_t from, size_t to, size_t removed, size_t added) {
    if (removed > 0) {
      KeepEdge(from, to);
      KeepEdge(from + removed, to + added);
      return;
    }
    // An insertion makes two gaps of one. The file's goes with the operator that it sets off.
    const char last = from > 0 ? searched_[from - 1].key.back() : ' ';
    const bool left = IsOperator(last) || IsAnyOf(last, ",;([{");
    if (!KeepEdge(from, left ? to : to + added)) KeepEdge(from, left ? to + added : to);
  }

  const Tokens& searched_;
  const Tokens& real_;
  const Tokens& given_;
  Tokens merged_;
};

}  // namespace

Status KeepShared(std::span<const Spelling> replaced, bool plain_quotes,
                  std::span<std::string* const> written) {
  const auto alike = [](const Spelling& line) { return line.searched == line.real; };
  if (!plain_quotes && std::ranges::all_of(replaced, alike)) return OkStatus();
  Tokens searched;
  Tokens real;
  for (const Spelling& line : replaced) {
    AppendTokens(line.searched, searched);
    AppendTokens(line.real, real);
  }
  if (searched.size() != real.size()) {
    return Error(ErrorCode::kConflict, "the file is spaced differently than the search text");
  }
  Tokens given;
  std::vector<size_t> ends;
  for (const std::string* line : written) {
    AppendTokens(Line::Of(*line).body, given);
    ends.push_back(given.size());
  }
  ASSIGN_OR_RETURN(const std::vector<Hunk> hunks,
                   DiffLines(OnePerLine(searched), OnePerLine(given)));
  const Tokens merged = Merger(searched, real, given).Run(hunks, plain_quotes);

  size_t next = 0;
  for (size_t i = 0; i < written.size(); ++i) {
    const Line line = Line::Of(*written[i]);
    std::string text(line.indent);
    for (; next < ends[i]; ++next) text.append(merged[next].gap).append(merged[next].text);
    text += line.trailing;
    *written[i] = std::move(text);
  }
  return OkStatus();
}

}  // namespace tandem::editing
