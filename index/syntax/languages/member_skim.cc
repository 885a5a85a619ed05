#include "index/syntax/languages/member_skim.h"

#include <optional>
#include <utility>
#include <vector>

namespace tandem::syntax {
namespace {

class MemberSkim {
 public:
  MemberSkim(const MemberRules& rules, Abridgement& out)
      : rules_(rules),
        out_(out),
        tokens_(out.tokens()),
        definitions_(tokens_,
                     [&](const Tokens& tokens, size_t i) {
                       return tokens.IsWord(i) &&
                              (rules.starts_type(tokens, i) ||
                               (rules.starts_local && rules.starts_local(tokens, i)));
                     }),
        holds_members_(tokens_.size()),
        holds_entries_(tokens_.size()),
        starts_accessor_(tokens_.size()),
        keyword_of_(tokens_.size()) {}

  void Run(ParseDepth depth) {
    const std::vector<Head> heads = rules_.starts_declaration ? FindHeads() : std::vector<Head>();
    for (size_t i = 0; i < tokens_.size(); ++i) {
      if (definitions_.AnyIn(i, i + 1) && rules_.starts_type(tokens_, i)) FindMembers(i);
    }
    const bool skims = depth == ParseDepth::kSkimmed;
    if (skims) SkimMembers(0, tokens_.size());
    for (size_t i = 0; i < tokens_.size(); ++i) {
      if (!tokens_.Is(i, '{')) continue;
      const size_t end = tokens_[i].partner;
      if (holds_members_[i]) {
        if (skims) SkimMembers(i + 1, end);
        // Kotlin's grammar wants the last member to end before the brace does.
        if (rules_.starts_declaration && !tokens_[end].starts_line) out_.Insert(end, "\n");
      } else if (skims && IsPlain(i, end)) {
        out_.Hollow(i);
        i = end;
      }
    }
    // Last, so as to give way where the whole declaration is dropped.
    for (const Head& head : heads) out_.Replace(head.first, head.end, head.keyword);
  }

 private:
  // Modifiers and the keyword after them.
  struct Head {
    size_t first;
    size_t end;
    std::string_view keyword;
  };

  bool IsPlain(size_t first, size_t end) const { return !definitions_.AnyIn(first, end); }
  bool Ends(size_t i) const {
    return i >= tokens_.size() || tokens_[i].closes() || tokens_.Is(i, ';');
  }
  bool IsHead(size_t i) const { return i < tokens_.size() && keyword_of_[i].has_value(); }
  bool IsOutdented(size_t i, size_t first) const {
    return tokens_[i].starts_line && tokens_[first].starts_line &&
           tokens_.IndentOf(i) <= tokens_.IndentOf(first);
  }

  size_t SkipTypeParameters(size_t i) const {
    if (!tokens_.Is(i, '<')) return i;
    for (int depth = 0; !Ends(i) && tokens_.Word(i) != "class"; i = tokens_.Skip(i)) {
      depth += (tokens_.Is(i, '<') ? 1 : 0) - (tokens_.Is(i, '>') ? 1 : 0);
      if (depth == 0) break;
    }
    return i + 1;
  }

  // The grammars take some annotations for expressions, and do not know the newer modifiers.
  std::vector<Head> FindHeads() {
    std::vector<Head> heads;
    for (size_t i = 0, after_class = 0; i < tokens_.size(); ++i) {
      if (!tokens_[i].starts_line && !tokens_.IsAny(i - 1, "{};(,")) continue;
      const Modifiers modifiers(rules_.modifiers, tokens_, i);
      const size_t keyword = modifiers.end();
      const std::string_view word = tokens_.Word(keyword);
      if (word == "constructor" && i > 0 && i == after_class) {
        out_.Drop(i, keyword + 1);  // Kotlin's primary constructor, on a line of its own.
      } else if (rules_.starts_declaration(tokens_, keyword)) {
        keyword_of_[i] = keyword;
        if (keyword > i)
          heads.push_back({i, keyword + 1, modifiers.Has("companion") ? "companion object" : word});
        if (word == "class") after_class = SkipTypeParameters(keyword + 2);
      } else if (IsOneOf(word, {"get", "set"})) {
        starts_accessor_[i] = tokens_[i].starts_line && !tokens_.Is(i - 1, '=');
        if (keyword > i) heads.push_back({i, keyword + 1, word});
      }
      i = keyword;
    }
    return heads;
  }

  void FindMembers(size_t keyword) {
    size_t brace = keyword + 1;
    std::optional<size_t> delegate;
    for (; !tokens_.Is(brace, '{'); brace = tokens_.Skip(brace)) {
      const bool starts_next = IsHead(brace) && tokens_[brace].starts_line;
      if (Ends(brace) || starts_next || rules_.starts_type(tokens_, brace)) return;
      if (!delegate && rules_.starts_declaration && tokens_.Word(brace) == "by") delegate = brace;
    }
    // After Kotlin's `by other`, the grammar would take the members for a lambda.
    if (delegate && IsPlain(*delegate, brace)) out_.Drop(*delegate, brace);
    holds_members_[brace] = true;
    if (tokens_.Word(keyword) != "enum" && tokens_.Word(keyword - 1) != "enum") return;
    holds_entries_[brace] = true;
    for (size_t i = brace + 1; !Ends(i) && !IsHead(i); i = tokens_.Skip(i)) {
      if (tokens_.Is(i, '{')) holds_members_[i] = true;
    }
  }

  void SkimMembers(size_t first, size_t end) {
    const bool in_type = first > 0;
    if (rules_.starts_declaration) return SkimKeywordedMembers(first, end, in_type);
    while (first < end) first = SkimTerminated(first, end, in_type);
  }

  // A comma may start another variable.
  void ReplaceValue(size_t first, size_t end) {
    if (first == end) return out_.Insert(end, " 0");
    for (size_t i = first; i < end; i = tokens_.Skip(i)) {
      if (tokens_.Is(i, ',')) return;
    }
    if (IsPlain(first, end)) out_.Replace(first, end, "0");
  }

  void HollowIfPlain(size_t opener) {
    if (IsPlain(opener, tokens_[opener].partner)) out_.Hollow(opener);
  }

  // Whether the line at token `i` looks like a new member, rather than more of the one before.
  bool StartsMember(size_t i) const {
    if (tokens_.IsAny(i - 1, ",>") ||
        IsOneOf(tokens_.Word(i), {"extends", "implements", "permits", "throws", "where", "new",
                                  "default", "operator", "await", "from", "select", "else"})) {
      return false;
    }
    if (tokens_.Is(i, '[') && tokens_.IsAny(i - 1, "=F")) return false;
    return tokens_.Is(i, rules_.modifiers.annotation) ||
           (tokens_.IsWord(i) && tokens_.IsWord(i + 1) && !tokens_[i + 1].starts_line);
  }

  // A member that ends in a semicolon or a body. Returns the token after it.
  size_t SkimTerminated(size_t first, size_t end, bool in_type) {
    const size_t head = std::min(Modifiers(rules_.modifiers, tokens_, first).end(), end);
    std::optional<size_t> value;
    bool has_parameters = in_type;
    size_t i = head;
    for (; i < end && !tokens_.Is(i, ';'); i = tokens_.Skip(i)) {
      if (i > head && IsOutdented(i, first) && StartsMember(i)) break;
      if (value) continue;
      const size_t next = tokens_.Skip(i);
      has_parameters &= !rules_.starts_type(tokens_, i);
      if (tokens_.Is(i, '{') && !tokens_.Is(next, '=')) return next;
      if (tokens_.IsAny(i, "=F") && tokens_.IsAny(i - 1, "w)]}>") &&
          tokens_.Word(i - 2) != "operator" && tokens_.Word(i - 3) != "operator")
        value = next;
      if (has_parameters && tokens_.Is(i, '(') && tokens_.IsAny(i - 1, "w>") && i > head &&
          (tokens_.IsAny(next, "{;F:") || tokens_[next].starts_line ||
           IsOneOf(tokens_.Word(next), {"throws", "where"}))) {
        HollowIfPlain(i);
      }
    }
    const bool is_alias = tokens_.Word(head) == "using" || tokens_.Word(head) == "global";
    if (value && !is_alias) ReplaceValue(*value, i);
    if (i == end || tokens_.Is(i, ';')) return i + 1;
    out_.Insert(i, ";");
    return i;
  }

  // The token after the member that starts at `first`, or after whatever else stands there.
  size_t EndOfKeyworded(size_t first, bool in_type) const {
    size_t i = IsHead(first) ? *keyword_of_[first] + 1 : tokens_.Skip(first);
    for (; !Ends(i); i = tokens_.Skip(i)) {
      if (IsHead(i) && (tokens_[i].starts_line || tokens_.Is(i - 1, '}'))) break;
      const bool is_stray = in_type && IsOutdented(i, first) && tokens_.IsAny(i, "w#@") &&
                            !starts_accessor_[i] && tokens_.IsAny(i - 1, "wnsf)]}>?!") &&
                            !IsOneOf(tokens_.Word(i), {"where", "by", "else", "catch", "finally",
                                                       "as", "is", "throws", "rethrows", "async"});
      if (is_stray) break;
    }
    return i;
  }

  // Between the braces of a type, what is no declaration is half-typed or a macro.
  void SkimKeywordedMembers(size_t first, size_t end, bool in_type) {
    bool has_entries = in_type && holds_entries_[first - 1];
    for (size_t i = first; i < end;) {
      const size_t next = tokens_.Is(i, ';') ? i + 1 : EndOfKeyworded(i, in_type);
      has_entries &= !IsHead(i) && !tokens_.Is(i, ';');
      if (IsHead(i)) {
        SkimKeyworded(i, next);
      } else if (in_type && !has_entries && !tokens_.Is(i, ';') && !tokens_.Is(i - 1, ';') &&
                 IsPlain(i, next)) {
        out_.Drop(i, next);
      }
      i = next;
    }
  }

  // From the `=` or `by` at token `i` on, through the accessors that may follow.
  void ReplaceValues(size_t first, size_t i, size_t end) {
    while (i < end) {
      const size_t value = ++i;
      bool is_whole = true;  // In a script, statements may follow.
      for (; i < end && !starts_accessor_[i]; i = tokens_.Skip(i))
        is_whole &= !IsOutdented(i, first);
      if (is_whole) ReplaceValue(value, i);
      while (i < end && !tokens_.Is(i, '=')) i = tokens_.Skip(i);
    }
  }

  // A parameter of a primary constructor that runs into the next one is half-typed.
  void DropUnfinishedParameters(size_t opener) {
    for (size_t i = opener + 1, start = i; i < tokens_[opener].partner;) {
      if (IsHead(i)) out_.Drop(std::exchange(start, i), i);
      if (tokens_.Is(i, ',')) start = i + 1;
      i = IsHead(i) ? *keyword_of_[i] + 1 : tokens_.Skip(i);
    }
  }

  void SkimKeyworded(size_t first, size_t end) {
    const size_t keyword = *keyword_of_[first];
    const std::string_view word = tokens_.Word(keyword);
    if (end == keyword + 1 && word != "object") return out_.Drop(first, end);
    const bool has_values = IsOneOf(word, {"fun", "val", "var", "let"});
    bool lacks_parameters = IsOneOf(word, {"fun", "func", "init", "subscript"}) &&
                            !tokens_.Is(keyword + 1, '{') &&
                            tokens_.Word(keyword + 1) != "interface";
    size_t whole_end = keyword + 1;  // What follows it was cut off midway.
    int angles = 0;
    for (size_t i = keyword + 1; i < end; i = tokens_.Skip(i)) {
      if (has_values && (tokens_.Is(i, '=') || tokens_.Word(i) == "by"))
        return ReplaceValues(first, i, end);
      if (tokens_.Is(i, '`')) return out_.Drop(first, end);  // A name that is left open.
      // Kotlin's receiver may have parentheses too.
      if (lacks_parameters && tokens_.Is(i, '(') &&
          (word != "fun" || !tokens_.IsAny(tokens_.Skip(i), ".?A"))) {
        lacks_parameters = false;
        HollowIfPlain(i);
      } else if (word == "class" && tokens_.Is(i, '(')) {
        DropUnfinishedParameters(i);
      } else if (tokens_.Word(i) == "throws" && tokens_.Is(i + 1, '(')) {
        out_.Replace(i, tokens_.Skip(i + 1), "throws");
      }
      if (tokens_.Is(i, '<') && tokens_.IsWord(i - 1) && tokens_.Word(i - 1) != "func") ++angles;
      if (tokens_.Is(i, '>') && angles > 0) --angles;
      if (tokens_.Is(i, '{') || (angles == 0 && !tokens_.IsAny(i, ":.,-A@")))
        whole_end = tokens_.Skip(i);
    }
    if (whole_end == keyword + 1 && whole_end < end) return out_.Drop(first, end);
    out_.Drop(whole_end, end);
    if (lacks_parameters) out_.Insert(whole_end, "()");
    if (rules_.wants_bodies && IsOneOf(word, {"func", "var"}) && !tokens_.Is(end - 1, '}'))
      out_.Insert(whole_end, "{}");
  }

  const MemberRules& rules_;
  Abridgement& out_;
  const Tokens& tokens_;
  TokenMarks definitions_;
  std::vector<bool> holds_members_;                  // For each opening brace.
  std::vector<bool> holds_entries_;                  // Likewise: it is an enum's.
  std::vector<bool> starts_accessor_;                // For each token.
  std::vector<std::optional<uint32_t>> keyword_of_;  // For the first token of each declaration.
};

}  // namespace

void AbridgeMembers(const MemberRules& rules, Abridgement& out, ParseDepth depth) {
  MemberSkim(rules, out).Run(depth);
}

}  // namespace tandem::syntax
