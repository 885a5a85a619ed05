#include "protocol/api/tokens.h"

#include "protocol/base/strings.h"
#include "protocol/base/utf8.h"

namespace tandem::api {
namespace {

bool IsBlank(char c) { return c == ' ' || c == '\t'; }
bool IsBreak(char c) { return c == '\n' || c == '\r'; }
bool IsMark(char c) { return c == '_' || (!IsWordByte(c) && !IsBlank(c) && !IsBreak(c)); }

size_t TakeRun(std::string_view& text, bool (*belongs)(char)) {
  size_t size = 0;
  while (size < text.size() && belongs(text[size])) ++size;
  text.remove_prefix(size);
  return size;
}

int64_t Pieces(size_t size, size_t per_token) {
  return static_cast<int64_t>((size + per_token - 1) / per_token);
}

}  // namespace

// Follows how byte-pair tokenizers split text before they merge it: into words, numbers, runs of
// marks and runs of space, where one space joins what follows and a line break what precedes.
int64_t EstimateTokens(std::string_view text) {
  int64_t tokens = 0;
  while (!text.empty()) {
    const char first = text.front();
    if (IsLetter(first)) {
      const size_t capitals = TakeRun(text, IsUpper);
      const size_t rest = TakeRun(text, IsLower);
      tokens += rest == 0 ? Pieces(capitals, 3) : Pieces(capitals / 2, 2) + Pieces(rest, 7);
    } else if (IsDigit(first)) {
      tokens += Pieces(TakeRun(text, IsDigit), 3);
    } else if (IsBreak(first)) {
      tokens += Pieces(TakeRun(text, IsBreak), 8);
    } else if (IsBlank(first)) {
      const size_t size = TakeRun(text, IsBlank);
      tokens += Pieces(size - 1, 16) + (text.empty() || IsDigit(text.front()) ? 1 : 0);
    } else if (IsMark(first)) {
      const size_t size = TakeRun(text, IsMark);
      const bool joins_word =
          (first == '_' || first == '.') && !text.empty() && IsLower(text.front());
      tokens += size == 1 && joins_word ? 0 : Pieces(size, 2);
      tokens += static_cast<int64_t>(TakeRun(text, IsBreak) / 8);
    } else {
      const size_t size = DecodeCharacter(text).size;
      tokens += size == 4 ? 3 : 1;
      text.remove_prefix(size);
    }
  }
  return tokens;
}

}  // namespace tandem::api
