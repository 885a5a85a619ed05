#include "index/syntax/languages/c_abridge.h"

#include "index/syntax/languages/c_head.h"

namespace tandem::syntax::c {
namespace {

// Each method takes the index of a token, deals with what starts there, and returns the index of
// the first token that it left.
class Abridger {
 public:
  Abridger(Abridgement& out, ParseDepth depth, bool is_cpp)
      : out_(out),
        tokens_(out.tokens()),
        words_(tokens_, is_cpp),
        skims_(depth == ParseDepth::kSkimmed) {}

  void Run() {
    for (size_t i = 0; i < tokens_.size();) {
      if (!blocks_.empty() && i >= blocks_.back().close) {
        i = LeaveBlock();
      } else {
        i = InBody() ? FindLocalType(i) : Declaration(i);
      }
    }
  }

 private:
  struct Block {
    enum Kind : uint8_t { kNamespace, kClass, kBody };
    Kind kind;
    size_t close;
    std::string_view class_name;
    bool is_typedef = false;
  };

  bool InBody() const { return !blocks_.empty() && blocks_.back().kind == Block::kBody; }
  size_t Next(size_t i) const {
    return tokens_.IsWord(i - 1) ? std::max(tokens_.Skip(i), words_.SkipAngles(i))
                                 : tokens_.Skip(i);
  }

  // After a function's parameters, a line that is not indented further is no continuation.
  bool LeavesFunction(size_t i) const {
    return words_.BreaksOff(i) ||
           (tokens_[i].starts_line && tokens_.IsAny(i, "w~") && tokens_.IndentOf(i) <= indent_ &&
            !IsMacroLike(tokens_.Word(i)) && !tokens_.IsAny(i - 1, ":,A") &&
            !IsOneOf(tokens_.Word(i),
                     {"const", "noexcept", "throw", "requires", "try", "override", "final"}));
  }

  size_t FindEnd(size_t i, std::string_view terminators) const {
    while (!tokens_.IsAny(i, terminators) && !words_.BreaksOff(i)) i = Next(i);
    return i;
  }

  size_t Drop(size_t first, size_t end) {
    out_.Drop(first, end);
    return end;
  }

  size_t DropStatement(size_t first, size_t i) {
    i = FindEnd(i, ";{");
    return Drop(first, std::max(tokens_.IsAny(i, ";{") ? tokens_.Skip(i) : i, tokens_.Skip(first)));
  }

  size_t Terminate(size_t i) {
    if (tokens_.Is(i, ';')) return i + 1;
    out_.Insert(i, ";");
    return i;
  }

  size_t Enter(Block::Kind kind, size_t opener, std::string_view class_name = {}) {
    blocks_.push_back({kind, tokens_[opener].partner, class_name});
    return opener + 1;
  }

  size_t LeaveBlock() {
    const Block block = blocks_.back();
    blocks_.pop_back();
    size_t i = block.close + 1;
    if (block.kind == Block::kClass && !InBody()) return Declarators(i, block.is_typedef);
    if (block.kind == Block::kClass && skims_) out_.Insert(i, ";");
    while (block.kind == Block::kBody && tokens_.Word(i) == "catch") {
      i = Drop(i, tokens_.Skip(tokens_.Skip(i + 1)));
    }
    return i;
  }

  // The grammar rejects `for (; Node* next = Next();)`, and loses the function around it.
  void DropDeclaringCondition(size_t opener) {
    const size_t first = FindEnd(opener + 1, ";") + 1;
    if (!tokens_.Is(first - 1, ';')) return;
    const size_t equals = FindEnd(first, "=;");
    if (tokens_.Is(equals, '=') && tokens_.IsWord(equals - 1)) out_.Drop(first, equals - 1);
  }

  // Of a function's body, only the types that it names are outlined.
  size_t FindLocalType(size_t first) {
    size_t i = first;
    for (; i < blocks_.back().close; ++i) {
      if (!skims_ && tokens_.Word(i) == "for" && tokens_.Is(i + 1, '('))
        DropDeclaringCondition(i + 1);
      if (!IsOneOf(tokens_.Word(i), {"struct", "class", "union", "enum"}) ||
          !tokens_.IsAny(i + 2, "{:w") || !tokens_.IsWord(i + 1) || tokens_.IsAny(i + 3, ";=[,")) {
        continue;
      }
      const Head head(words_, i, /*has_type=*/false, {});
      if (head.form() != Head::Form::kClass || head.name().empty()) continue;
      if (skims_) out_.Drop(first, i);
      return Class(head);
    }
    if (skims_) out_.Drop(first, i);
    return i;
  }

  std::string_view ClassName() const { return blocks_.empty() ? "" : blocks_.back().class_name; }

  size_t Declaration(size_t first) {
    if (!tokens_.IsAny(first, "wS~[")) return Drop(first, tokens_.Skip(first));
    if (const size_t end = words_.SkipMacroStatement(first);
        end > first && tokens_.Word(first) != ClassName()) {
      return Drop(first, end);
    }
    indent_ = tokens_[first].starts_line ? tokens_.IndentOf(first) : 0;
    const std::string_view word = tokens_.Word(first);
    if (const size_t colon = tokens_.IsWord(first + 1) ? first + 2 : first + 1;
        words_.is_cpp() && tokens_.Is(colon, ':') &&
        IsOneOf(word, {"public", "protected", "private", "signals", "Q_SIGNALS"})) {
      if (word.starts_with('p')) out_.Drop(first + 1, colon);
      if (!word.starts_with('p')) out_.Replace(first, colon, "public");
      return colon + 1;
    }
    if (IsMacroLike(word) && tokens_.Is(first + 1, ':')) return Drop(first, first + 2);
    if (word == "extern" && tokens_.Is(first + 1, Token::kString) && tokens_.Is(first + 2, '{')) {
      return Enter(Block::kNamespace, first + 2);
    }
    if (!words_.is_cpp()) return Declared(first, first);
    if (IsOneOf(word, {"STDMETHOD", "STDMETHOD_", "IFACEMETHOD", "IFACEMETHOD_"}) &&
        tokens_.Is(first + 1, '(') && tokens_.Is(tokens_.Skip(first + 1), '(')) {
      return ComMethod(first);
    }
    if (word == "export") return Drop(first, first + 1);
    if (IsOneOf(word, {"module", "import"}) && blocks_.empty() &&
        !tokens_.IsAny(first + 1, "S*&") && !tokens_.IsAny(first + 2, "(=")) {
      return DropStatement(first, first + 1);
    }
    if (word == "namespace") return Namespace(first, first + 1);
    if (word == "inline" && tokens_.Word(first + 1) == "namespace")
      return Namespace(first, first + 2);
    size_t i = first;
    while (tokens_.Word(i) == "template" && words_.SkipAngles(i + 1) > i + 1) {
      const size_t end = words_.SkipAngles(i + 1);
      out_.Drop(i + 2, end - 1);
      i = Drop(end, words_.SkipRequiresClause(end));
    }
    const bool is_alias = tokens_.Word(i) == "using" && tokens_.IsAny(i + 2, "=[w") &&
                          !IsOneOf(tokens_.Word(i + 1), {"namespace", "typename", "enum"});
    return is_alias || tokens_.Word(i) == "concept" ? Alias(first, i + 1) : Declared(first, i);
  }

  // `STDMETHOD(Name)(...)` or `STDMETHOD_(Type, Name)(...)`.
  size_t ComMethod(size_t first) {
    const size_t close = tokens_[first + 1].partner;
    out_.Replace(first, first + 2, "inline");
    if (tokens_.Is(close - 2, ',')) out_.Drop(close - 2, close - 1);
    out_.Hollow(Drop(close, close + 1));
    const size_t i = FunctionTail(tokens_.Skip(close + 1));
    return tokens_.Is(i, '{') ? Enter(Block::kBody, i) : Terminate(i);
  }

  size_t Namespace(size_t first, size_t name) {
    const size_t end = FindEnd(name, "{;=");
    if (tokens_.Is(end, '=')) return Terminate(FindEnd(end, ";"));
    if (!tokens_.Is(end, '{')) return Drop(first, end);
    while (tokens_.Is(name, '[')) name = Drop(name, tokens_.Skip(name));
    size_t name_end = name + (tokens_.IsWord(name) && !tokens_.Is(name + 1, '(') ? 1 : 0);
    while (tokens_.Is(name_end, Token::kScope)) {
      name_end += tokens_.Word(name_end + 1) == "inline" ? 3 : 2;
    }
    out_.Drop(name_end, end);
    return Enter(Block::kNamespace, end);
  }

  size_t Alias(size_t first, size_t name) {
    const size_t equals = FindEnd(name, "=;");
    if (!tokens_.Is(equals, '=')) return DropStatement(first, equals);
    const size_t end = FindEnd(equals, ";");
    out_.Drop(name + 1, equals);
    out_.Replace(equals + 1, end, "T");
    return Terminate(end);
  }

  // `i` is past any template parameters.
  size_t Declared(size_t first, size_t i) {
    const Head head(words_, i, /*has_type=*/false, ClassName());
    if (head.form() == Head::Form::kClass) return Class(head);
    if (head.form() == Head::Form::kNameless) {
      const size_t end = head.end();
      if (tokens_.Word(end) == "friend") {
        if (const Head function(words_, end + 1, /*has_type=*/false, {}); IsDefinedHere(function)) {
          out_.Replace(i, end + 1, "inline");
          return Named(function);
        }
      }
      // Macros before a keyword that opens a declaration; another friend or an instantiation goes
      // whole.
      const bool resumes =
          end > i &&
          (IsOneOf(tokens_.Word(end), {"namespace", "using", "public", "protected", "private"}) ||
           (tokens_.Word(end) == "template" && tokens_.Is(end + 1, '<')));
      const bool has_keyword = words_.ClassOf(end) == WordClass::kOpening && !resumes &&
                               (end == i || !words_.FollowsBlankLine(end));
      if (!has_keyword) return resumes ? Drop(first, end) : DropStatement(first, end);
      size_t next = end + 1;
      while (words_.ClassOf(next) == WordClass::kSpecifier) ++next;
      return DropStatement(first, next);
    }
    return Named(head);
  }

  bool IsDefinedHere(const Head& function) const {
    return function.form() == Head::Form::kFunction &&
           tokens_.IsAny(FindEnd(function.end(), "{=;"), "{=");
  }

  // A function or a variable.
  size_t Named(const Head& head) {
    head.Abridge(out_);
    const size_t i =
        head.form() == Head::Form::kFunction ? FunctionTail(head.end()) : VariableTail(head.end());
    if (tokens_.Is(i, '{')) return Enter(Block::kBody, i);
    return tokens_.Is(i, ',') ? Declarators(i, /*needs_name=*/true) : Terminate(i);
  }

  // From a comma, or from after the body of a class.
  size_t Declarators(size_t i, bool needs_name) {
    const bool lacks_semicolon = words_.BreaksOff(i) || words_.ClassOf(i) == WordClass::kBuiltin ||
                                 words_.ClassOf(i) == WordClass::kClassKey;
    if (lacks_semicolon) return Terminate(i);
    do {
      const Head head(words_, tokens_.Is(i, ',') ? i + 1 : i, /*has_type=*/true, {});
      if (head.form() == Head::Form::kNameless || head.form() == Head::Form::kClass ||
          (head.names_attribute() && !needs_name)) {
        return Terminate(Drop(i, FindEnd(i, ";")));
      }
      head.Abridge(out_);
      i = VariableTail(head.end());
    } while (tokens_.Is(i, ','));
    return Terminate(i);
  }

  size_t Class(const Head& head) {
    head.Abridge(out_);
    const size_t first = Enter(Block::kClass, head.end(), head.name());
    blocks_.back().is_typedef = head.is_typedef();
    if (!head.is_enum()) return first;
    const size_t close = blocks_.back().close;
    for (size_t i = first; i < close;) {
      if (!tokens_.IsWord(i) || tokens_.Is(i + 1, '(')) {
        i = Drop(i, tokens_.Skip(tokens_.IsWord(i) ? i + 1 : i));
        continue;
      }
      size_t end = i + 1;
      while (end < close && !tokens_.Is(end, ',')) end = Next(end);
      out_.Replace(i + 1, end, "=0");
      i = end + 1;
    }
    return close;
  }

  size_t VariableTail(size_t i) {
    for (; tokens_.Is(i, '[') && !tokens_.Is(i + 1, '['); i = tokens_.Skip(i)) out_.Hollow(i);
    const size_t value = tokens_.Is(i, '(') ? i : FindEnd(i, "={,;");
    const size_t end = FindEnd(value, ",;");
    out_.Drop(i, value);
    if (tokens_.Is(value, '=') && end > value + 1) {
      out_.Replace(value + 1, end, "x");
    } else {
      out_.Replace(value, end, "=x");
    }
    return end;
  }

  // Stops at the body, at a comma or at the end.
  size_t FunctionTail(size_t first) {
    size_t i = words_.SkipOldStyleParameters(first);
    while (!tokens_.IsAny(i, "{;,=:") && !LeavesFunction(i)) {
      if (tokens_.Is(i, Token::kArrow)) {
        out_.Drop(first, i);
        first = i = TrailingType(i + 1);
      } else {
        i = std::max(Next(i), words_.SkipRequiresClause(i));
      }
    }
    out_.Drop(first, i);
    if (tokens_.Is(i, '=')) {
      size_t end = i + 1;
      while (!tokens_.IsAny(end, ",;") && !LeavesFunction(end)) end = Next(end);
      // A defaulted or deleted function is defined, and the grammar knows that only of members.
      if (IsOneOf(tokens_.Word(i + 1), {"default", "delete"}) && tokens_.Is(end, ';')) {
        out_.Replace(end, end + 1, "{}");
      }
      return Drop(i, end);
    }
    if (!tokens_.Is(i, ':')) return i;
    // The body is made to start at the colon, so that the signature ends there.
    size_t body = i + 1;
    while (!LeavesFunction(body) && !tokens_.Is(body, ';') &&
           !(tokens_.Is(body, '{') && tokens_.IsAny(body - 1, ")}."))) {
      body = tokens_.Skip(body);
    }
    if (!tokens_.Is(body, '{')) return Drop(i, body);
    out_.Replace(i, body + 1, "{");
    return body;
  }

  size_t TrailingType(size_t first) {
    size_t end = first;
    while (!tokens_.IsAny(end, "{;,=") && !LeavesFunction(end) &&
           !IsOneOf(tokens_.Word(end), {"override", "final", "requires"})) {
      end = Next(end);
    }
    out_.Replace(first, end, "T");
    return end;
  }

  Abridgement& out_;
  const Tokens& tokens_;
  Words words_;
  bool skims_;
  std::vector<Block> blocks_;
  uint32_t indent_ = 0;  // Of the current declaration.
};

}  // namespace

void Abridge(Abridgement& out, ParseDepth depth, bool is_cpp) {
  Abridger(out, depth, is_cpp).Run();
}

}  // namespace tandem::syntax::c
