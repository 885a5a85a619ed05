#include "index/syntax/languages/c_words.h"

#include <absl/container/flat_hash_map.h>

#include <array>

#include "index/syntax/lexer.h"
#include "protocol/base/find.h"
#include "protocol/base/strings.h"

namespace tandem::syntax {
namespace c {
namespace {

using Vocabulary = absl::flat_hash_map<std::string_view, WordClass>;

constexpr int kMaxTemplateArguments = 1000;
constexpr size_t kMaxOldStyleParameters = 200;

Vocabulary MakeVocabulary(bool is_cpp) {
  Vocabulary vocabulary;
  const auto add = [&](WordClass word_class, std::string_view words) {
    for (const std::string_view word : Split(words, ' ')) vocabulary[word] = word_class;
  };
  add(WordClass::kQualifier, "const volatile");
  add(WordClass::kSpecifier, "static extern inline register typedef constexpr thread_local");
  add(WordClass::kBuiltin, "void char short int long float double signed unsigned");
  add(WordClass::kTypeOf, "typeof __typeof __typeof__ typeof_unqual _Atomic _BitInt");
  add(WordClass::kClassKey, "struct union enum");
  add(WordClass::kOpening, "static_assert _Static_assert");
  add(WordClass::kStatement,
      "if else for while do switch case default return goto break continue sizeof");
  add(WordClass::kAttribute,
      "__attribute__ __attribute __declspec alignas _Alignas asm __asm __asm__ __extension__ "
      "restrict __restrict __restrict__ __inline __inline__ __forceinline _Noreturn _Thread_local "
      "__thread __const __volatile__ __signed__ _Complex __complex__ _Pragma __cdecl __stdcall "
      "__fastcall WINAPI CALLBACK APIENTRY "
      // Linux's, which are spelt like its names.
      "asmlinkage noinline notrace noinstr __init __exit __initdata __initconst __exitdata __ref "
      "__user __iomem __rcu __percpu __force __bitwise __packed __aligned __weak __cold __used "
      "__maybe_unused __always_unused __always_inline __must_check __read_mostly __ro_after_init "
      "__section __printf __randomize_layout __cacheline_aligned ____cacheline_aligned "
      "__cacheline_aligned_in_smp ____cacheline_aligned_in_smp __aligned_largest");
  if (!is_cpp) return vocabulary;
  add(WordClass::kSpecifier, "virtual explicit mutable consteval constinit");
  add(WordClass::kBuiltin, "auto bool");
  add(WordClass::kTypeOf, "decltype __decltype");
  add(WordClass::kClassKey, "class");
  add(WordClass::kAttribute, "typename");
  add(WordClass::kOpening, "namespace template using friend concept public protected private");
  add(WordClass::kStatement, "catch throw new delete this noexcept");
  return vocabulary;
}

bool IsNamedLikeAttribute(std::string_view word) {
  constexpr auto kParts = std::to_array<std::string_view>(
      {"ATTRIBUTE_", "DEPRECATED", "GUARDED_BY", "VISIBILITY", "NODISCARD", "MAYBE_UNUSED"});
  return word == "PACKED" || word == "UNUSED" || word.ends_with("_API") ||
         word.ends_with("_EXPORT") || word.ends_with("_PACKED") || word.ends_with("CALLTYPE") ||
         std::ranges::any_of(kParts, [&](auto part) { return word.find(part) != word.npos; });
}

}  // namespace

bool IsMacroLike(std::string_view word) {
  // The third kind is Microsoft's annotations: `_In_opt_`.
  return word.starts_with("__") || (word.size() > 2 && std::ranges::none_of(word, IsLower)) ||
         (word.size() > 2 && word[0] == '_' && IsUpper(word[1]) && word.ends_with('_'));
}

WordClass Words::ClassOf(size_t i) const {
  static const auto* const vocabularies =
      new std::array{MakeVocabulary(false), MakeVocabulary(true)};
  const std::string_view word = tokens_.Word(i);
  if (word.empty()) return WordClass::kNone;
  const Vocabulary& vocabulary = (*vocabularies)[is_cpp_ ? 1 : 0];
  if (const auto found = vocabulary.find(word); found != vocabulary.end()) return found->second;
  if (!IsMacroLike(word)) return WordClass::kPlain;
  return IsNamedLikeAttribute(word) ? WordClass::kLikelyAttribute : WordClass::kMacroLike;
}

bool Words::IsIdentifier(size_t i) const {
  const WordClass word = ClassOf(i);
  return word == WordClass::kPlain || word == WordClass::kMacroLike ||
         word == WordClass::kLikelyAttribute;
}

bool Words::FollowsBlankLine(size_t i) const {
  if (!tokens_[i].starts_line) return false;
  const std::string_view text = tokens_.text;
  int breaks = 0;
  for (size_t at = tokens_[i - 1].end; at < text.size() && IsSpace(text[at]); ++at) {
    breaks += text[at] == '\n' ? 1 : 0;
  }
  return breaks > 1;
}

bool Words::HoldsParameters(size_t i) const {
  const size_t close = tokens_[i].partner;
  if (close == i + 1) return true;
  for (++i; i < close; i = tokens_.Skip(i)) {
    if (ClassOf(i) == WordClass::kBuiltin) return true;
    if (tokens_.IsAny(i, "w>") && tokens_.IsAny(i + 1, "w*&")) return true;
  }
  return false;
}

size_t Words::SkipAngles(size_t i) const {
  if (!is_cpp_ || !tokens_.Is(i, '<')) return i;
  // `a < b` is a comparison, unless the whole list is spaced out that way.
  const bool is_list_spaced =
      tokens_[i].end < tokens_[i + 1].begin && tokens_[i - 1].end < tokens_[i].begin;
  int depth = 0;
  int steps = 0;
  for (size_t j = i; steps++ < kMaxTemplateArguments; j = tokens_.Skip(j)) {
    if (j >= tokens_.size() || tokens_.Is(j, ';') || tokens_[j].closes()) break;
    const bool is_operator = tokens_.IsAny(j + 1, "<=n") && tokens_[j + 1].begin == tokens_[j].end;
    const bool is_spaced = tokens_[j - 1].end < tokens_[j].begin &&
                           tokens_[j].end < tokens_[j + 1].begin && !tokens_[j].starts_line &&
                           !tokens_[j + 1].starts_line;
    if (j == i || (tokens_.Is(j, '<') && tokens_.IsWord(j - 1) && (!is_spaced || is_list_spaced) &&
                   (!is_operator || tokens_.Is(j + 1, Token::kNumber)))) {
      ++depth;
    } else if (tokens_.Is(j, '>') && !(is_operator && tokens_.Is(j + 1, '=')) && --depth == 0) {
      return j + 1;
    }
  }
  return i;
}

bool Words::BreaksOff(size_t i) const {
  if (AtEnd(i)) return true;
  if (!tokens_[i].starts_line || !tokens_.IsAny(i, "w~")) return false;
  const WordClass word = ClassOf(i);
  return tokens_[i - 1].mended || FollowsBlankLine(i) || word == WordClass::kSpecifier ||
         (word == WordClass::kOpening && !tokens_.IsAny(i - 1, "S.A"));
}

size_t Words::SkipMacroStatement(size_t i) const {
  if (!IsIdentifier(i)) return i;
  const std::string_view word = tokens_.Word(i);
  const bool is_called = tokens_.Is(i + 1, '(');
  const size_t end = is_called ? tokens_.Skip(i + 1) : i + 1;
  if (!is_called && !IsMacroLike(word)) return i;
  const bool is_alone = tokens_[end].starts_line && !tokens_.IsAny(end, "{(*:");
  const bool is_marker = word.find("BEGIN") != word.npos || word.find("_END") != word.npos ||
                         word.starts_with("Q_") || word.find("DIAGNOSTIC") != word.npos;
  const bool is_decoration = ClassOf(i) == WordClass::kLikelyAttribute || word.starts_with("__");
  const bool is_type = IsIdentifier(end) && tokens_.Is(end + 1, '(') &&
                       ClassOf(end) == WordClass::kPlain && tokens_.Word(end) != word;
  const bool stands_apart =
      is_marker || FollowsBlankLine(end) ||
      (!is_decoration && !is_type && (is_called || tokens_[end].after_omission));
  return AtEnd(end) || ClassOf(end) == WordClass::kOpening || (is_alone && stands_apart) ? end : i;
}

size_t Words::SkipRequiresClause(size_t i) const {
  if (tokens_.Word(i) != "requires") return i;
  do {
    i += tokens_.IsWord(i) ? 1 : 2;
    if (tokens_.Is(i, '!')) ++i;
    if (tokens_.Word(i) == "requires") {
      i = tokens_.Skip(tokens_.Is(i + 1, '(') ? tokens_.Skip(i + 1) : i + 1);
      continue;
    }
    if (tokens_.Is(i, Token::kScope)) ++i;
    while (!AtEnd(i)) {
      i = SkipAngles(tokens_.Skip(i));
      if (tokens_.Is(i, '(')) i = tokens_.Skip(i);
      if (!tokens_.Is(i, Token::kScope)) break;
      ++i;
    }
  } while (tokens_.IsAny(i, "&|") && tokens_.IsAny(i + 1, "&|"));
  return i;
}

size_t Words::SkipOldStyleParameters(size_t i) const {
  const size_t list = tokens_[i - 1].partner;
  if (is_cpp_ || !tokens_.IsWord(i) || !tokens_.Is(i - 1, ')') || HoldsParameters(list)) {
    return i;
  }
  size_t end = i;
  while (end - i < kMaxOldStyleParameters && !AtEnd(end) && !tokens_.Is(end, '{')) {
    end = tokens_.Skip(end);
  }
  return tokens_.Is(end, '{') && tokens_.Is(end - 1, ';') ? end : i;
}

}  // namespace c

bool IsCppHeader(std::string_view text) {
  // Most C headers hold none of these, and are spared the lexer.
  const bool has_hint =
      std::ranges::any_of(std::array{"::", "class ", "namespace", "template", "public", "using ",
                                     "virtual ", "operator", "constexpr"},
                          [&](std::string_view hint) { return Holds(text, hint); });
  if (!has_hint) return false;
  const Tokens tokens = Tokenize({.directives = true}, text);
  for (size_t i = 0; i < tokens.size(); ++i) {
    const std::string_view word = tokens.Word(i);
    if (word.empty()) continue;
    const bool starts_declaration = tokens[i].starts_line || tokens.IsAny(i - 1, ";{}");
    // `::` also separates the operands of inline assembly, but not between two words.
    if ((tokens.Is(i + 1, Token::kScope) && tokens.IsAny(i + 2, "w~") && !tokens.Is(i - 1, '[')) ||
        (word == "template" && tokens.Is(i + 1, '<') && starts_declaration) ||
        (word == "namespace" && tokens.IsAny(i + 1, "w{") && starts_declaration) ||
        (word == "operator" && tokens.Is(i + 2, '(') && !tokens.IsWord(i + 1)) ||
        (IsOneOf(word, {"class", "using", "virtual", "constexpr"}) && tokens.IsAny(i + 1, "w~") &&
         (starts_declaration || tokens.Word(i - 1) == "enum")) ||
        (word == "public" &&
         (tokens.Is(i - 1, ':') || (starts_declaration && tokens.Is(i + 1, ':'))))) {
      return true;
    }
  }
  return false;
}

}  // namespace tandem::syntax
