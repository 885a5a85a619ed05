#include "index/syntax/languages/c_preprocessor.h"

#include <utility>

#include "index/syntax/languages/c_words.h"
#include "index/syntax/lexer.h"

namespace tandem::syntax::c {
namespace {

constexpr size_t kMaxMacroStatement = 100;

class Directive {
 public:
  Directive(std::string_view text, ByteRange extent)
      : text_(text.substr(0, extent.end)), extent_(extent), at_(extent.begin + 1) {
    keyword_ = ReadWord().In(text_);
  }

  std::string_view keyword() const { return keyword_; }
  bool IsNever() const { return Trim(text_.substr(at_)) == "0"; }

  Definition ReadMacro() {
    Definition macro = {
        .kind = SymbolKind::kMacro, .exported = true, .name = ReadWord(), .extent = extent_};
    if (at_ < text_.size() && text_[at_] == '(') {
      const uint32_t begin = at_;
      at_ = std::min(text_.find(')', at_), text_.size() - 1) + 1;
      macro.parameters = {begin, at_};
    }
    const bool is_short = IsShortValue(Trim(text_.substr(at_)));
    macro.signature = {extent_.begin, is_short ? extent_.end : at_};
    return macro;
  }

  Import ReadInclude() {
    SkipSpace();
    const bool is_quoted = at_ < text_.size() && (text_[at_] == '"' || text_[at_] == '<');
    const size_t end = is_quoted ? text_.find_first_of("\">", at_ + 1) : std::string_view::npos;
    if (end == std::string_view::npos) return {};
    return {.extent = extent_, .source = {at_ + 1, static_cast<uint32_t>(end)}};
  }

 private:
  void SkipSpace() {
    while (at_ < text_.size() && (IsSpace(text_[at_]) || text_[at_] == '\\')) ++at_;
  }

  ByteRange ReadWord() {
    SkipSpace();
    const uint32_t begin = at_;
    while (at_ < text_.size() && IsNameByte(text_[at_])) ++at_;
    return {begin, at_};
  }

  std::string_view text_;
  ByteRange extent_;
  uint32_t at_;
  std::string_view keyword_;
};

// Compacts the tokens in place, one directive at a time.
class BranchFilter {
 public:
  explicit BranchFilter(Tokens& tokens) : tokens_(tokens) {}

  bool is_live() const { return open_.empty() || open_.back().is_live; }

  void ReadUpTo(size_t offset) {
    for (; read_ < tokens_.size() && tokens_[read_].begin < offset; ++read_) {
      if (!is_live()) continue;
      const Token& token = tokens_.code[kept_++] = tokens_[read_];
      depth_ += (token.opens() ? 1 : 0) - (token.closes() ? 1 : 0);
    }
  }

  void If(bool is_never) {
    open_.push_back({kept_, depth_, is_live(), is_live() && !is_never, EndsMidway(kept_)});
  }

  void Else(bool is_never) {
    if (open_.empty()) return;
    Conditional& conditional = open_.back();
    if (IsPartial(conditional) && std::exchange(conditional.has_partial_branch, true)) {
      kept_ = conditional.first_token;
      depth_ = conditional.depth;
    }
    conditional.first_token = kept_;
    conditional.depth = depth_;
    conditional.is_live = conditional.is_reachable && !is_never;
  }

  void EndIf() {
    Else(/*is_never=*/false);
    if (!open_.empty()) open_.pop_back();
  }

  void Finish() {
    ReadUpTo(tokens_.text.size());
    tokens_.code.resize(kept_);
  }

 private:
  struct Conditional {
    // Where the current branch starts.
    size_t first_token;
    int depth;
    bool is_reachable;
    bool is_live;
    bool starts_midway;
    bool has_partial_branch = false;
  };

  // Whether the first `count` tokens end inside a declaration or a statement.
  bool EndsMidway(size_t count) const {
    if (count == 0 || tokens_.IsAny(count - 1, ";{},:")) return false;
    size_t line = count - 1;
    while (!tokens_[line].starts_line && count - line < kMaxMacroStatement) --line;
    const bool is_call =
        tokens_.IsWord(line) && tokens_.Is(line + 1, '(') && tokens_.Is(count - 1, ')');
    return !IsMacroLike(tokens_.Word(line)) || (line + 1 < count && !is_call);
  }

  // Whether the branch that ends here holds only a part of something.
  bool IsPartial(const Conditional& conditional) const {
    return kept_ > conditional.first_token &&
           (depth_ != conditional.depth || EndsMidway(kept_) || conditional.starts_midway);
  }

  Tokens& tokens_;
  std::vector<Conditional> open_;
  size_t read_ = 0;
  size_t kept_ = 0;
  int depth_ = 0;
};

}  // namespace

void Preprocess(Tokens& tokens, OutlineBuilder& out) {
  BranchFilter branches(tokens);
  for (const ByteRange extent : tokens.directives) {
    Directive directive(tokens.text, extent);
    const std::string_view keyword = directive.keyword();
    branches.ReadUpTo(extent.begin);
    if (keyword == "define") {
      if (branches.is_live()) out.Add(directive.ReadMacro(), {});
    } else if (IsOneOf(keyword, {"include", "include_next", "import"})) {
      if (branches.is_live()) out.Add(directive.ReadInclude());
    } else if (keyword.starts_with("if")) {
      branches.If(directive.IsNever());
    } else if (keyword.starts_with("el")) {
      branches.Else(directive.IsNever());
    } else if (keyword == "endif") {
      branches.EndIf();
    }
  }
  branches.Finish();
}

}  // namespace tandem::syntax::c
