#include "index/syntax/languages/c_head.h"

#include <algorithm>

#include "protocol/base/strings.h"

namespace tandem::syntax::c {
namespace {

// Bounds the work on text that is not C at all.
constexpr size_t kMaxParts = 32;
constexpr int kMaxSteps = 400;

// How likely a part is to be the name. Of equals, the last is.
enum Rank {
  kNotName,
  kUnlikely,       // `int MAX_API`
  kMacroCall,      // `int OPEN(Path)`
  kCapitals,       // `int LIMIT`
  kAfterCapitals,  // `DWORD limit`
  kReservedWord,   // `int __limit`
  kPlainWord,      // `int limit`
  kMacroFunction,  // `int __open(char* path)`
  kCertain,        // `int open(Path)`
};

}  // namespace

Head::Head(const Words& words, size_t first, bool has_type, std::string_view class_name)
    : words_(words),
      tokens_(words.tokens()),
      class_name_(class_name),
      has_type_(has_type),
      has_sure_type_(has_type),
      has_own_type_(!has_type) {
  size_t i = first;
  while (parts_.size() < kMaxParts && (i == first || !words.FollowsBlankLine(i)) && ReadPart(i)) {
  }
  if (form_ == Form::kClass) return;
  end_ = i;
  ChooseName();
}

size_t Head::After(const Part& part) const {
  return part.call ? tokens_.Skip(part.call) : part.end;
}

size_t Head::SkipAttribute(size_t i) const {
  if (tokens_.Is(i, '[') && tokens_.Is(i + 1, '[')) return tokens_.Skip(i);
  if (words_.ClassOf(i) != WordClass::kAttribute) return i;
  return tokens_.Is(i + 1, '(') && !OpensNestedDeclarator(i + 1) ? tokens_.Skip(i + 1) : i + 1;
}

// `(*handler)(int)`, `(Widget::*field)`, `(max)()`.
bool Head::OpensNestedDeclarator(size_t i) const {
  if (!tokens_.Is(i, '(')) return false;
  const size_t after = tokens_.Skip(i);
  size_t j = i + 1;
  while (tokens_.IsAny(j, "wS")) j = words_.SkipAngles(j + 1);
  if (j + 1 == after) return tokens_.Is(after, '(') && j > i + 1;
  if (!tokens_.IsAny(j, "*&^")) return false;
  return tokens_.Is(after, '(') || (tokens_.Is(after, '[') && !tokens_.Is(after + 1, '[')) ||
         (tokens_.Is(i + 1, '*') && tokens_.IsWord(i + 2) && after == i + 4 && !has_type_);
}

// To the parameters of `operator()`, `operator<<` or `operator const char*`.
size_t Head::SkipOperator(size_t keyword) const {
  size_t i = tokens_.Skip(keyword + 1);
  while (i < tokens_.size() && !tokens_.IsAny(i, "(;{})]") && SkipAttribute(i) == i) {
    i = tokens_.IsWord(i - 1) ? std::max(tokens_.Skip(i), words_.SkipAngles(i)) : tokens_.Skip(i);
  }
  return i;
}

Head::Part Head::ReadName(size_t first) const {
  Part part = {.kind = Part::kIdentifier, .first = first, .spelling = words_.ClassOf(first)};
  std::string_view owner = class_name_;
  for (size_t i = first + (tokens_.Is(first, Token::kScope) ? 1 : 0);;) {
    if (tokens_.Word(i) == "template") ++i;
    const bool is_destructor = tokens_.Is(i, '~');
    if (is_destructor) ++i;
    const std::string_view word = tokens_.Word(i);
    const bool is_operator = words_.is_cpp() && word == "operator";
    if (word.empty()) {
      if (tokens_.Is(i, '*')) part.kind = Part::kPointer;
      part.end = part.kind == Part::kPointer ? i + 1 : i;
      return part;
    }
    part.end = is_operator ? SkipOperator(i) : words_.SkipAngles(i + 1);
    part.needs_no_type = is_destructor || is_operator || word == owner;
    if (part.end > first + 1) part.spelling = WordClass::kPlain;
    // After a space, `::` starts the next name: `API ::Widget make()`.
    const bool goes_on = tokens_.Is(part.end, Token::kScope) &&
                         (tokens_[part.end].begin == tokens_[part.end - 1].end ||
                          part.spelling == WordClass::kPlain);
    if (is_operator || !goes_on) break;
    owner = word;
    i = part.end + 1;
  }
  const size_t call = tokens_.Is(part.end, '[') ? SkipAttribute(part.end) : part.end;
  if (tokens_.Is(call, '(') && !OpensNestedDeclarator(call)) part.call = call;
  part.needs_no_type &= part.call != 0 && words_.is_cpp();
  return part;
}

bool Head::ReadClass(size_t key) {
  const bool is_enum = tokens_.Word(key) == "enum";
  size_t i = key + (is_enum && words_.ClassOf(key + 1) == WordClass::kClassKey ? 2 : 1);
  const Part keyword = {.kind = Part::kType, .first = key, .end = i};
  Part name = {.kind = Part::kIdentifier, .first = i, .end = i, .spelling = WordClass::kNone};
  for (size_t count = 0; !tokens_.IsAny(i, "{:"); ++count) {
    if (SkipAttribute(i) > i || (tokens_.Word(i) == "final" && name.end > name.first)) {
      i = std::max(SkipAttribute(i), i + 1);
      continue;
    }
    if (count > kMaxParts || (!words_.IsIdentifier(i) && !tokens_.Is(i, Token::kScope)))
      return false;
    const Part part = ReadName(i);
    i = After(part);
    if (part.call) {
      if (part.spelling == WordClass::kPlain || words_.HoldsParameters(part.call)) return false;
    } else if (name.spelling == WordClass::kNone || part.spelling <= name.spelling) {
      name = part;
    }
  }
  for (int steps = 0; !tokens_.Is(i, '{'); i = std::max(tokens_.Skip(i), words_.SkipAngles(i))) {
    if (++steps > kMaxSteps || tokens_.Is(i, ';') || tokens_[i].closes()) return false;
  }
  parts_.insert(parts_.end(), {keyword, name});
  class_name_ = tokens_.Word(name.first);
  for (size_t j = name.first; j < name.end; j = std::max(j + 1, words_.SkipAngles(j))) {
    if (tokens_.IsWord(j)) class_name_ = tokens_.Word(j);
  }
  form_ = Form::kClass;
  is_enum_ = is_enum;
  end_ = i;
  return true;
}

// `struct page`, as a type.
Head::Part Head::ReadElaboratedType(size_t key) const {
  size_t i = key + (words_.ClassOf(key + 1) == WordClass::kClassKey ? 2 : 1);
  while (SkipAttribute(i) > i) i = SkipAttribute(i);
  // `class KIT_API Widget;` declares no variable.
  const bool has_macro =
      words_.ClassOf(i) == WordClass::kLikelyAttribute ||
      (words_.ClassOf(i) == WordClass::kMacroLike && tokens_.Word(key) == "class");
  if (has_macro && tokens_.IsWord(i + 1) && tokens_.Is(i + 2, ';')) ++i;
  return {.kind = Part::kType, .first = key, .end = tokens_.IsAny(i, "wS") ? ReadName(i).end : i};
}

// Reads the part at `i` and moves past it. False at the end of the head.
bool Head::ReadPart(size_t& i) {
  Part part = {.kind = Part::kKeyword, .first = i, .end = i + 1};
  const WordClass word = words_.ClassOf(i);
  if (const size_t end = SkipAttribute(i); end > i) {
    part = {.kind = Part::kAttribute, .first = i, .end = end};
  } else if (tokens_.IsAny(i, "*&^")) {
    part.kind = Part::kPointer;
  } else if (tokens_.Is(i, Token::kString) && tokens_.Word(i - 1) == "extern") {
    part.kind = Part::kAttribute;
  } else if (tokens_.Is(i, '(')) {
    part = {.kind = Part::kNested, .first = i, .end = tokens_.Skip(i)};
    if (tokens_.Word(i - 1) == "explicit") part.kind = Part::kAttribute;
  } else if (word == WordClass::kBuiltin) {
    part.kind = Part::kType;
  } else if (word == WordClass::kTypeOf) {
    part.kind = tokens_.Is(i + 1, '(') ? Part::kType : Part::kAttribute;
    if (part.kind == Part::kType) part.end = tokens_.Skip(i + 1);
    if (tokens_.Is(part.end, Token::kScope)) part.end = ReadName(part.end).end;
  } else if (word == WordClass::kClassKey) {
    if (ReadClass(i)) return false;
    part = ReadElaboratedType(i);
  } else if (words_.IsIdentifier(i) || (words_.is_cpp() && tokens_.IsAny(i, "S~"))) {
    part = ReadName(i);
  } else if (word != WordClass::kQualifier && word != WordClass::kSpecifier) {
    return false;
  }
  part.follows_type = has_type_;
  has_type_ |= part.kind == Part::kType || part.kind == Part::kIdentifier;
  part.follows_sure_type = has_sure_type_;
  has_sure_type_ |=
      part.kind == Part::kType || part.kind == Part::kPointer ||
      (part.kind == Part::kIdentifier &&
       (part.spelling == WordClass::kPlain || std::ranges::any_of(tokens_.Word(i), IsLower)));
  parts_.push_back(part);
  i = After(part);
  const int rank = RankAsName(parts_.size() - 1);
  // What looks like a function may be a macro for a type: `EXPORT RESULT(int) open(void)`.
  const bool may_be_type =
      tokens_.IsAny(i, "*&") || (words_.ClassOf(i) == WordClass::kPlain && tokens_.Is(i + 1, '(') &&
                                 !tokens_.Word(part.first).starts_with("__"));
  return rank < kMacroFunction || (rank == kMacroFunction && may_be_type);
}

int Head::RankAsName(size_t index) const {
  const Part& part = parts_[index];
  if (part.kind == Part::kNested) return part.follows_type ? kCertain : kNotName;
  if (part.kind != Part::kIdentifier) return kNotName;
  if (part.needs_no_type) return kCertain;
  if (!part.follows_type) {
    // A test that a macro registers, or old C's function that returns an implicit `int`.
    return part.call && tokens_.Is(After(part), '{') ? kCertain : kNotName;
  }
  if (part.spelling == WordClass::kPlain) {
    if (part.call) return kCertain;
    return part.follows_sure_type ? kPlainWord : kAfterCapitals;
  }
  if (part.call && words_.HoldsParameters(part.call)) return kMacroFunction;
  if (part.spelling == WordClass::kLikelyAttribute) return kUnlikely;
  const bool is_reserved = std::ranges::any_of(tokens_.Word(part.first), IsLower);
  if (!part.call) return is_reserved ? kReservedWord : kCapitals;
  if (tokens_.Is(After(part), '{') || IsOneOf(tokens_.Word(After(part)), {"const", "noexcept"}))
    return kMacroFunction;
  return is_reserved ? kReservedWord : kMacroCall;
}

void Head::ChooseName() {
  size_t name = 0;
  int best = kNotName;
  for (size_t index = 0; index < parts_.size(); ++index) {
    const int rank = RankAsName(index);
    // A name comes after all of its type.
    if (parts_[index].kind == Part::kPointer || parts_[index].kind == Part::kType) best = kNotName;
    if (rank == kNotName || rank < best) continue;
    best = rank;
    name = index;
  }
  if (best == kNotName) return;
  const Part& part = parts_[name];
  // Nothing but macros, before a keyword or one to a line.
  if (best <= kCapitals && !part.follows_sure_type &&
      (words_.ClassOf(end_) == WordClass::kOpening ||
       (part.call && tokens_[part.first].starts_line))) {
    return;
  }
  const bool has_arguments =
      part.call && part.follows_type && !part.needs_no_type && words_.is_cpp() &&
      (tokens_.IsAny(part.call + 1, "ns&-!{") ||
       (tokens_.IsWord(part.call + 1) && tokens_.IsAny(part.call + 2, ".A") &&
        tokens_.IsWord(part.call + 3)) ||
       IsOneOf(tokens_.Word(part.call + 1), {"true", "false", "nullptr", "new", "NULL"}));
  const bool is_function = part.kind == Part::kNested ? tokens_.Is(part.end, '(') : part.call != 0;
  form_ = is_function && !has_arguments ? Form::kFunction : Form::kVariable;
  end_ = has_arguments ? part.end : After(part);
  if (part.kind == Part::kNested) {
    while (tokens_.IsAny(end_, "([")) end_ = tokens_.Skip(end_);
  }
  parts_.resize(name + 1);
}

bool Head::is_typedef() const {
  return std::ranges::any_of(
      parts_, [&](const Part& part) { return tokens_.Word(part.first) == "typedef"; });
}

}  // namespace tandem::syntax::c
