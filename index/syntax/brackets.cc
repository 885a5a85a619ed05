#include "index/syntax/brackets.h"

#include <array>
#include <utility>

namespace tandem::syntax {
namespace {

constexpr std::string_view kClosers = ")]}";

// Which of the three pairs a bracket belongs to.
size_t PairOf(char bracket) {
  if (bracket == '(' || bracket == ')') return 0;
  return bracket == '[' || bracket == ']' ? 1 : 2;
}

bool PairAsWritten(std::vector<Token>& code) {
  std::vector<uint32_t> open;
  for (uint32_t i = 0; i < code.size(); ++i) {
    if (code[i].opens()) {
      open.push_back(i);
    } else if (code[i].closes()) {
      if (open.empty() || PairOf(code[open.back()].kind) != PairOf(code[i].kind)) return false;
      code[i].partner = open.back();
      code[open.back()].partner = i;
      open.pop_back();
    }
  }
  return open.empty();
}

// Indentation is believed only for as many brackets as are really missing, so that code which is
// merely laid out oddly is left alone.
class Mender {
 public:
  explicit Mender(const Tokens& tokens) : tokens_(tokens) {
    for (const Token& token : tokens.code) {
      if (token.opens()) ++unclosed_[PairOf(token.kind)];
      if (token.closes()) --unclosed_[PairOf(token.kind)];
    }
  }

  std::vector<Token> Run() && {
    for (size_t i = 0; i < tokens_.size(); ++i) {
      if (tokens_[i].starts_line) StartLine(i);
      Token token = tokens_[i];
      if (token.closes() && !Close(token)) {
        ++unclosed_[PairOf(token.kind)];
        stray_ = token;
        continue;
      }
      if (token.opens()) {
        open_.push_back({PairOf(token.kind), indent_, holds_flat_text_ && token.kind == '{'});
        ++open_count_[open_.back().pair];
      }
      if (stray_.kind != Token::kNone) {
        token.after_omission = true;
        token.starts_line |= std::exchange(stray_, {}).starts_line;
      }
      mended_.push_back(token);
    }
    while (!open_.empty()) SupplyCloser();
    return std::move(mended_);
  }

 private:
  struct Opener {
    size_t pair;
    uint32_t indent;
    bool holds_flat_text;  // By custom, what a namespace holds is not indented.
  };

  void StartLine(size_t i) {
    const uint32_t indent = tokens_.IndentOf(i);
    while (!open_.empty() && unclosed_[open_.back().pair] > 0 && Ends(open_.back(), i, indent)) {
      SupplyCloser();
    }
    const bool continues = i > 0 && indent > indent_ && !tokens_.IsAny(i - 1, ";:{}([");
    if (!continues) indent_ = indent;
    if (!tokens_.Is(i, '{')) {
      holds_flat_text_ = tokens_.Word(i) == "namespace" || tokens_.Word(i + 1) == "namespace" ||
                         (tokens_.Word(i) == "extern" && tokens_.Is(i + 1, Token::kString));
    }
  }

  // Whether the line that starts at token `i` lies outside the bracket.
  bool Ends(const Opener& opener, size_t i, uint32_t indent) const {
    if (indent > opener.indent || opener.holds_flat_text) return false;
    if (tokens_[i].closes())
      return indent < opener.indent || PairOf(tokens_[i].kind) != opener.pair;
    const bool is_label =
        tokens_.Word(i) == "case" ||
        (tokens_.IsWord(i) && tokens_.Is(i + 1, ':') && tokens_[i + 2].starts_line);
    return !is_label || kClosers[opener.pair] != '}';
  }

  // False for a stray.
  bool Close(const Token& closer) {
    const size_t pair = PairOf(closer.kind);
    if (open_count_[pair] == 0) return false;
    const bool is_misplaced =
        open_.back().pair != pair || (closer.starts_line && indent_ > open_.back().indent);
    if (is_misplaced && unclosed_[pair] < 0) return false;
    while (open_.back().pair != pair) SupplyCloser();
    indent_ = std::min(indent_, open_.back().indent);
    Pop();
    return true;
  }

  void SupplyCloser() {
    const uint32_t offset = mended_.back().end;
    const size_t pair = open_.back().pair;
    mended_.push_back({.begin = offset, .end = offset, .kind = kClosers[pair], .mended = true});
    --unclosed_[pair];
    Pop();
  }

  void Pop() {
    --open_count_[open_.back().pair];
    open_.pop_back();
  }

  const Tokens& tokens_;
  std::vector<Token> mended_;
  std::vector<Opener> open_;
  std::array<int, 3> open_count_ = {};
  std::array<int, 3> unclosed_ = {};  // Negative where there are strays.
  Token stray_;
  uint32_t indent_ = 0;  // Of the line on which the current statement starts.

  bool holds_flat_text_ = false;
};

}  // namespace

bool PairBrackets(Tokens& tokens) {
  if (PairAsWritten(tokens.code)) return true;
  tokens.code = Mender(tokens).Run();
  PairAsWritten(tokens.code);
  return false;
}

}  // namespace tandem::syntax
