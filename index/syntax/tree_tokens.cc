#include "index/syntax/tree_tokens.h"

#include <absl/cleanup/cleanup.h>

#include <chrono>

#include "protocol/base/strings.h"

namespace tandem::syntax {
namespace {

constexpr auto kParseTime = std::chrono::seconds(5);

enum class Role : uint8_t { kUnknown, kCode, kComment, kText, kHeredoc };

Role RoleOfType(const LanguageUnit& unit, std::string_view type) {
  const auto holds = [&](std::string_view part) { return type.find(part) != type.npos; };
  if (holds("comment") || type == "hash_bang_line") return Role::kComment;
  if (holds("heredoc") && !holds("redirect")) return Role::kHeredoc;
  const bool is_listed = std::ranges::find(unit.text_types, type) != unit.text_types.end();
  return is_listed || (holds("string") && !holds("redirect")) || type == "escape_sequence"
             ? Role::kText
             : Role::kCode;
}

char KindOfPunctuator(std::string_view spelling) {
  if (spelling == "::") return Token::kScope;
  if (spelling == "->") return Token::kArrow;
  if (spelling == "=>") return Token::kFatArrow;
  return IsOneOf(spelling, {"==", "!=", "===", "!=="}) ? Token::kEquality : Token::kNone;
}

class LeafReader {
 public:
  LeafReader(const LanguageUnit& unit, std::string_view text, uint32_t skipped)
      : unit_(unit), skipped_(skipped), tokens_{.text = text} {}

  Tokens Read(TSNode root) && {
    TSTreeCursor cursor = ts_tree_cursor_new(root);
    const absl::Cleanup delete_cursor = [&] { ts_tree_cursor_delete(&cursor); };
    do {
      if (Enter(ts_tree_cursor_current_node(&cursor)) && ts_tree_cursor_goto_first_child(&cursor)) {
        continue;
      }
      do Leave();
      while (!ts_tree_cursor_goto_next_sibling(&cursor) && ts_tree_cursor_goto_parent(&cursor));
    } while (!open_.empty());
    ReadHidden(tokens_.text.size());
    return std::move(tokens_);
  }

 private:
  struct Open {
    ByteRange range;
    bool is_text;
  };

  bool InText() const { return !open_.empty() && open_.back().is_text; }

  Role RoleOf(TSNode node) {
    if (!ts_node_is_named(node) || ts_node_is_error(node))
      return InText() ? Role::kText : Role::kCode;
    const TSSymbol symbol = ts_node_symbol(node);
    if (symbol >= roles_.size()) roles_.resize(symbol + 1);
    if (roles_[symbol] == Role::kUnknown) roles_[symbol] = RoleOfType(unit_, ts_node_type(node));
    return roles_[symbol];
  }

  uint32_t OffsetOf(uint32_t byte) const {
    return std::clamp<size_t>(std::max(byte, skipped_) - skipped_, read_, tokens_.text.size());
  }

  // Whether the node's children are to be read.
  bool Enter(TSNode node) {
    ByteRange range = {OffsetOf(ts_node_start_byte(node)), OffsetOf(ts_node_end_byte(node))};
    const Role role = RoleOf(node);
    const bool is_text = role == Role::kText || role == Role::kHeredoc;
    if (!InText()) {
      if (role == Role::kHeredoc) range.begin = StartOfHeredoc(range.begin);
      ReadHidden(range.begin);
    } else if (!is_text) {
      Emit(Token::kFragment, range.begin);
    }
    open_.push_back({range, is_text});
    if (role == Role::kComment) {
      ReadComment(range.end);
      return false;
    }
    if (!is_text && ts_node_child_count(node) == 0) ReadLeaf(range.end, ts_node_is_named(node));
    return true;
  }

  void Leave() {
    const Open left = open_.back();
    open_.pop_back();
    if (left.is_text && !InText()) {
      Emit(read_ == left.range.begin ? Token::kString : Token::kFragment, left.range.end);
    }
  }

  // The line break before a heredoc's body or end is part of it, so that no edit indents that line.
  uint32_t StartOfHeredoc(uint32_t begin) {
    uint32_t start = begin;
    while (start > read_ && IsSpace(tokens_.text[start - 1])) --start;
    const bool follows_text = start == read_ && tokens_.IsAny(tokens_.size() - 1, "sf") &&
                              tokens_.code.back().end == read_;
    if (!follows_text)
      return start +
             std::min<size_t>(ByteRange{start, begin}.In(tokens_.text).find('\n'), begin - start);
    const Token body = tokens_.code.back();
    tokens_.code.pop_back();
    starts_line_ = body.starts_line;
    return read_ = body.begin;
  }

  void ReadComment(uint32_t end) {
    while (end > read_ && IsSpace(tokens_.text[end - 1])) --end;
    const bool names_interpreter = read_ == 0 && tokens_.text.starts_with("#!");
    if (end > read_ && !names_interpreter) tokens_.comments.push_back({read_, end});
    read_ = end;
    after_omission_ = true;
  }

  void ReadLeaf(uint32_t end, bool is_named) {
    SkipSpace(end);
    while (end > read_ && IsSpace(tokens_.text[end - 1])) --end;
    const std::string_view leaf = ByteRange{read_, end}.In(tokens_.text);
    if (const char kind = KindOfPunctuator(leaf)) return Emit(kind, end);
    if (std::ranges::none_of(leaf, IsWordByte)) {
      for (; read_ < end; SkipSpace(end)) Emit(tokens_.text[read_], read_ + 1);
    } else if (IsDigit(leaf.front())) {
      Emit(Token::kNumber, end);
    } else {
      // A Ruby symbol is a mention of the name after its colon.
      if (is_named && leaf.starts_with(':')) Emit(':', read_ + 1);
      Emit(Token::kWord, end);
    }
  }

  // Passes over what lies between leaves: white space, and tokens that the grammar does not show.
  void ReadHidden(uint32_t end) {
    SkipSpace(end);
    uint32_t last = end;
    while (last > read_ && IsSpace(tokens_.text[last - 1])) --last;
    Emit(Token::kFragment, last);
    SkipSpace(end);
  }

  void SkipSpace(uint32_t end) {
    const std::string_view text = tokens_.text;
    for (; read_ < end; ++read_) {
      const bool continues_line =
          text[read_] == '\\' && read_ + 1 < end && IsSpace(text[read_ + 1]);
      if (continues_line) {
        read_ += text.substr(read_ + 1, end - read_ - 1).starts_with("\r\n") ? 2 : 1;
      } else if (!IsSpace(text[read_]) && text[read_] != '\0') {
        return;
      } else if (text[read_] == '\n' || text[read_] == '\r') {
        starts_line_ = true;
      }
    }
  }

  void Emit(char kind, uint32_t end) {
    if (end <= read_) return;
    tokens_.code.push_back({.begin = std::exchange(read_, end),
                            .end = end,
                            .kind = kind,
                            .starts_line = std::exchange(starts_line_, false),
                            .after_omission = std::exchange(after_omission_, false)});
  }

  const LanguageUnit& unit_;
  uint32_t skipped_;
  Tokens tokens_;
  std::vector<Role> roles_;  // By symbol.
  std::vector<Open> open_;   // The cursor's node and those around it.
  uint32_t read_ = 0;
  bool starts_line_ = true;
  bool after_omission_ = false;
};

}  // namespace

Tokens TokensOfTree(const LanguageUnit& unit, TSNode root, std::string_view text,
                    uint32_t skipped) {
  return LeafReader(unit, text, skipped).Read(root);
}

Tokens Tokenize(const LanguageUnit& unit, std::string_view text) {
  if (!unit.is_lexed_by_grammar) return Tokenize(unit.lexical_rules, text);
  const std::string_view opener = unit.missing_opener ? unit.missing_opener(text) : "";
  const std::string whole = fmt::format("{}{}", opener, text);
  const StatusOr<Tree> tree =
      GrammarOf(unit.language).Parse(Excerpt(whole).text(), Cancellation().WithinWork(kParseTime));
  if (!tree.ok()) return {.text = text, .exact = false};
  return TokensOfTree(unit, ts_tree_root_node(tree->get()), text, opener.size());
}

}  // namespace tandem::syntax
