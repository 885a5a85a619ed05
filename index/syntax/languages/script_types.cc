// An outline needs only the extent of a type, and types are most of what is left to parse in many
// a TypeScript file. So each that can be told from a value beyond doubt becomes one word, and
// lists of type parameters and arguments go.
#include <absl/container/flat_hash_set.h>

#include "index/syntax/languages/script.h"

namespace tandem::syntax::script {
namespace {

constexpr int kMaxDepth = 32;

// Each method returns the index after what starts at `i`, or 0 if that is no such thing.
// It does not look inside brackets.
class TypeReader {
 public:
  explicit TypeReader(const Tokens& tokens) : tokens_(tokens) {}

  size_t Type(size_t i, int depth = 0) const {
    if (depth > kMaxDepth) return 0;
    i = Operand(tokens_.IsAny(i, "|&") ? i + 1 : i, depth);
    while (i != 0 && tokens_.IsAny(i, "|&")) i = Operand(i + 1, depth);
    if (i == 0 || !ContinuesLine(i, "extends")) return i;
    i = Type(i + 1, depth + 1);
    if (i == 0 || !tokens_.Is(i, '?')) return i;
    i = Type(i + 1, depth + 1);
    return i != 0 && tokens_.Is(i, ':') ? Type(i + 1, depth + 1) : 0;
  }

  // Type arguments or type parameters, from their `<`.
  size_t List(size_t i, int depth = 0) const {
    do {
      for (++i; IsOneOf(tokens_.Word(i), {"const", "in", "out"}) && tokens_.IsWord(i + 1);) ++i;
      i = Type(i, depth + 1);
      if (i != 0 && tokens_.Is(i, '=')) i = Type(i + 1, depth + 1);
      if (i == 0) return 0;
      if (tokens_.Is(i, ',') && tokens_.Is(i + 1, '>')) ++i;
    } while (tokens_.Is(i, ','));
    return tokens_.Is(i, '>') ? i + 1 : 0;
  }

 private:
  bool ContinuesLine(size_t i, std::string_view word) const {
    return tokens_.Word(i) == word && !tokens_[i].starts_line;
  }

  // As TypeScript tells `(a: A) => B` from the `(A | B) => body` that may follow an arrow's colon.
  bool OpensParameters(size_t i) const {
    return tokens_.Is(i, '(') && tokens_.Is(tokens_.Skip(i), Token::kFatArrow) &&
           (tokens_.IsAny(i + 1, ").") ||
            (tokens_.IsAny(i + 1, "w{[") && tokens_.IsAny(tokens_.Skip(i + 1), ":,?=)")));
  }

  size_t Operand(size_t i, int depth) const {
    while (tokens_.IsAny(i + 1, "w([{<") && !tokens_[i + 1].starts_line &&
           IsOneOf(tokens_.Word(i), {"keyof", "typeof", "readonly", "unique", "infer", "asserts",
                                     "abstract", "new"})) {
      ++i;
    }
    if (tokens_.Is(i, '<')) {
      i = List(i, depth);
      if (i == 0 || !OpensParameters(i)) return 0;
    }
    if (OpensParameters(i)) return Type(tokens_.Skip(i) + 1, depth + 1);
    if (tokens_.IsWord(i) && ContinuesLine(i + 1, "is")) return Type(i + 2, depth + 1);
    i = Primary(i, depth);
    while (i != 0 && tokens_.Is(i, '[') && !tokens_[i].starts_line) i = tokens_.Skip(i);
    return i;
  }

  size_t Primary(size_t i, int depth) const {
    if (tokens_.Is(i, '-') && tokens_.Is(i + 1, Token::kNumber)) return i + 2;
    if (tokens_.IsAny(i, "sn([{")) return tokens_.Skip(i);
    if (!tokens_.IsWord(i)) return 0;
    while (tokens_.Is(i + 1, '.') && tokens_.IsWord(i + 2)) i += 2;
    return tokens_.Is(i + 1, '<') && !tokens_[i + 1].starts_line ? List(i + 1, depth) : i + 1;
  }

  const Tokens& tokens_;
};

// An import counts even inside a type, and what is still being typed is left to the parser.
bool MustBeParsed(const Tokens& tokens, size_t i) {
  return tokens[i].mended || tokens.Word(i) == "import";
}

class TypeSkimmer {
 public:
  explicit TypeSkimmer(Abridgement& out)
      : out_(out),
        tokens_(out.tokens()),
        reader_(tokens_),
        kept_(tokens_, MustBeParsed),
        skimmed_(tokens_.size()) {}

  std::vector<bool> Run() && {
    for (size_t i = 0; i < tokens_.size();) i = Step(i);
    return std::move(skimmed_);
  }

 private:
  struct Group {
    enum class Kind : uint8_t { kOther, kParentheses, kMembers };

    Kind kind = Kind::kOther;
    // A colon here may belong to a `?` or a `case`.
    bool in_doubt = false;
    // Up to here, `<` is in the heading of a class, an interface or an alias.
    size_t heading_end = 0;
  };

  // Returns the next token to look at.
  size_t Step(size_t i) {
    Group& group = groups_.back();
    if (tokens_[i].starts_line && !tokens_.Is(i - 1, '.') && tokens_.Word(i - 1) != "as" &&
        IsOneOf(tokens_.Word(i), {"export", "const", "var", "if", "return"})) {
      group.in_doubt = false;
    }
    switch (tokens_[i].kind) {
      case '(':
      case '[':
      case '{':
        groups_.push_back({tokens_.Is(i, '(')     ? Group::Kind::kParentheses
                           : members_.contains(i) ? Group::Kind::kMembers
                                                  : Group::Kind::kOther});
        break;
      case ')':
      case ']':
      case '}':
        if (groups_.size() > 1) groups_.pop_back();
        break;
      case ',':
      case ';':
        group.in_doubt = false;
        break;
      case '?':
        group.in_doubt |= !tokens_.IsAny(i + 1, ":.?") && !tokens_.Is(i - 1, '?');
        break;
      case ':':
        return StartsAnnotation(i, group) ? SkimAnnotation(i) : i + 1;
      case '<':
        return SkimList(i, group);
      case Token::kWord:
        return tokens_.Is(i - 1, '.') ? i + 1 : OnWord(i, group);
      default:
        break;
    }
    return i + 1;
  }

  size_t OnWord(size_t i, Group& group) {
    const std::string_view word = tokens_.Word(i);
    group.in_doubt |= word == "case" && !tokens_.Is(i + 1, ':');
    if (!tokens_.IsWord(i + 1) || tokens_[i + 1].starts_line) return i + 1;
    if (word == "class" || word == "interface") {
      group.heading_end = FindBody(tokens_, i + 1, /*spans_lines=*/true);
      if (group.heading_end != 0) members_.insert(group.heading_end);
    }
    if (word != "type" || !tokens_.IsAny(i + 2, "<=")) return i + 1;
    group.heading_end = i + 3;
    const size_t equals = tokens_.Is(i + 2, '<') ? SkimList(i + 2, group) : i + 2;
    return tokens_.Is(equals, '=') ? SkimAlias(equals) : equals;
  }

  bool StartsAnnotation(size_t colon, const Group& group) const {
    if (tokens_.IsWord(colon - 1) && IsOneOf(tokens_.Word(colon - 2), {"const", "let", "var"}))
      return true;
    if (group.in_doubt) return false;
    return tokens_.Is(colon - 1, ')') ||
           (group.kind != Group::Kind::kOther && tokens_.IsAny(colon - 1, "wsn?]}"));
  }

  // The end of the type after the token `before`, if what follows it confirms that it is one.
  size_t EndOfTypeAfter(size_t before) {
    last_type_ = before + 1;
    const size_t end = reader_.Type(last_type_);
    return end != 0 && (tokens_[end].starts_line || tokens_.IsAny(end, "=F,;{})")) ? end : 0;
  }

  size_t SkimAnnotation(size_t colon) {
    const size_t end = EndOfTypeAfter(colon);
    // While a return type is being added, the body follows the colon.
    const bool may_be_body =
        tokens_.Is(colon - 1, ')') && tokens_.Is(end - 1, '}') && !tokens_.IsAny(end, "{F");
    return !may_be_body && Skim(colon, colon + 1, end, "_") ? end : colon + 1;
  }

  // The members of `{...}` and of `A & {...}` are definitions.
  size_t SkimAlias(size_t equals) {
    const size_t end = EndOfTypeAfter(equals);
    std::vector<size_t> bodies;
    for (size_t i = equals + 1; i < end;) {
      if (tokens_.IsAny(i, "|?F")) {
        bodies.clear();
        break;
      }
      if (tokens_.Is(i, '{')) bodies.push_back(i);
      i = std::max(tokens_.Skip(i), tokens_.Is(i, '<') ? reader_.List(i) : 0);
    }
    members_.insert(bodies.begin(), bodies.end());
    return bodies.empty() && Skim(equals, equals + 1, end, "_") ? end : equals + 1;
  }

  // Only type parameters may, so `a < b, c = d > (e)` is no call.
  bool HasEquals(size_t i, size_t end) const {
    while (i < end && !tokens_.Is(i, '=')) i = tokens_.Skip(i);
    return i < end;
  }

  size_t SkimList(size_t opener, const Group& group) {
    const size_t end = reader_.List(opener);
    if (end == 0) return opener + 1;
    // A cast stays. So does the start of a type or of an arrow's body, which an outline records.
    const bool is_generic = tokens_.Is(end, '(') && !tokens_[end].starts_line &&
                            opener != last_type_ && !tokens_.Is(opener - 1, Token::kFatArrow) &&
                            (tokens_.IsAny(tokens_.Skip(end), "F:") ||
                             (tokens_.IsWord(opener - 1) && !HasEquals(opener, end)));
    if (opener < group.heading_end || is_generic) Skim(opener, opener, end, {});
    return end;
  }

  // Replaces the tokens from `first`, which those from `introducer` lead to, if they may go.
  bool Skim(size_t introducer, size_t first, size_t end, std::string_view stand_in) {
    if (end == 0 || kept_.AnyIn(first, end)) return false;
    out_.Replace(first, end, stand_in);
    std::fill_n(skimmed_.begin() + static_cast<ptrdiff_t>(introducer), end - introducer, true);
    return true;
  }

  Abridgement& out_;
  const Tokens& tokens_;
  const TypeReader reader_;
  const TokenMarks kept_;
  std::vector<bool> skimmed_;
  std::vector<Group> groups_{1};
  absl::flat_hash_set<size_t> members_;
  size_t last_type_ = 0;
};

}  // namespace

std::vector<bool> SkimTypes(Abridgement& out) { return TypeSkimmer(out).Run(); }

}  // namespace tandem::syntax::script
