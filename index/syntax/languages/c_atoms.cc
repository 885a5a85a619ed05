#include "index/syntax/languages/c_atoms.h"

#include <absl/container/flat_hash_map.h>

#include <array>

#include "index/syntax/languages/c_words.h"
#include "protocol/base/strings.h"

namespace tandem::syntax::c {
namespace {

using Roles = absl::flat_hash_map<std::string_view, Role>;

Roles MakeRoles(bool is_cpp) {
  Roles roles;
  const auto add = [&](Role role, std::string_view words) {
    for (const std::string_view word : Split(words, ' ')) roles[word] = role;
  };
  add(Role::kType, "void char short int long float double signed unsigned auto");
  add(Role::kClassKey, "struct union enum");
  add(Role::kQualifier, "const volatile restrict _Complex");
  add(Role::kSpecifier, "static extern inline typedef register");
  add(Role::kStatement, "if else for while do switch case default return break continue goto");
  add(Role::kMacro,
      "asm typeof typeof_unqual alignas _Alignas _Atomic _BitInt _Generic _Noreturn _Pragma "
      "_Thread_local thread_local constexpr noinline notrace asmlinkage");
  add(Role::kValue, "NULL");
  add(Role::kPrefix, "sizeof ! ~");
  add(Role::kSign, "+ -");
  add(Role::kStep, "++ --");
  add(Role::kPointer, "* & &&");
  add(Role::kBinary, "/ % | ^ < > = ? . -> == != <= >= || << += -= *= /= %= |= &= ^= <<= >>=");
  add(Role::kScope, "::");
  add(Role::kEllipsis, "...");
  add(Role::kColon, ":");
  add(Role::kComma, ",");
  add(Role::kSemicolon, ";");
  add(Role::kOpener, "( [ {");
  add(Role::kCloser, ") ] }");
  if (!is_cpp) return roles;
  add(Role::kType, "bool namespace concept");
  add(Role::kClassKey, "class");
  add(Role::kQualifier, "typename mutable");
  add(Role::kSpecifier, "using template friend virtual constexpr consteval constinit");
  add(Role::kStatement, "try catch co_return");
  add(Role::kMacro,
      "decltype noexcept requires explicit export override final throw delete public protected "
      "private emit co_await co_yield and or not xor bitand bitor compl not_eq");
  add(Role::kValue, "nullptr true false");
  add(Role::kPrefix, "new");
  add(Role::kBinary, ".* ->* <=>");
  return roles;
}

// The end of the operator that starts at token `i`. Each `>` stands alone, as it may end a list.
size_t EndOfOperator(const Tokens& tokens, size_t i, const Roles& roles) {
  size_t end = i + 1;
  for (size_t last = i + 1; last < i + 3 && tokens.IsAny(last, "=+-&|<>.*F") &&
                            tokens[last].begin == tokens[last - 1].end;
       ++last) {
    if (roles.contains(ByteRange{tokens[i].begin, tokens[last].end}.In(tokens.text)))
      end = last + 1;
  }
  return end;
}

size_t EndOfOperatorName(const Tokens& tokens, size_t keyword) {
  size_t end = keyword + 1;
  if (tokens.Is(end, '(') && tokens.Is(end + 1, ')')) return end + 2;
  const bool is_sign = !tokens.IsAny(end, "wsS");
  while (end < tokens.size() && !tokens.IsAny(end, "(){};") &&
         (!is_sign || end == keyword + 1 || tokens[end].begin == tokens[end - 1].end ||
          tokens.IsAny(end, "<w")) &&
         !(tokens.Is(end, ']') && tokens[end].partner < keyword)) {
    end = tokens.Skip(end);
  }
  return end;
}

// A number takes in its point and its exponent, and any literal its suffix.
size_t EndOfLiteral(const Tokens& tokens, size_t i) {
  const bool is_number = !tokens.Is(i, Token::kString);
  size_t end = i + 1;
  while (tokens[end].begin == tokens[end - 1].end &&
         (tokens.IsWord(end) || (is_number && tokens.IsAny(end, "n.") &&
                                 !tokens.text.substr(tokens[end].begin).starts_with("...")))) {
    ++end;
  }
  return end;
}

}  // namespace

std::vector<Atom> AtomsOf(const Tokens& tokens, bool is_cpp) {
  static const auto* const vocabularies = new std::array{MakeRoles(false), MakeRoles(true)};
  const Roles& roles = (*vocabularies)[is_cpp ? 1 : 0];
  std::vector<Atom> atoms;
  atoms.reserve(tokens.size());
  std::vector<uint32_t> open;
  for (size_t i = 0, end = 0; i < tokens.size(); i = end) {
    const Token& token = tokens[i];
    Atom atom = {.role = Role::kStray, .starts_line = token.starts_line};
    end = i + 1;
    if (tokens.IsAny(i, "ns") ||
        (token.kind == '.' && tokens.Is(end, Token::kNumber) && tokens[end].begin == token.end)) {
      atom.role = tokens.Spelling(i).ends_with('"') ? Role::kString : Role::kValue;
      end = EndOfLiteral(tokens, i);
    } else if (is_cpp && tokens.Word(i) == "operator") {
      atom.role = Role::kName;
      end = EndOfOperatorName(tokens, i);
    } else if (tokens.IsWord(i) && tokens.Is(i + 1, Token::kScope) && tokens.Is(i + 2, '*')) {
      atom.role = Role::kMacro;
      end = i + 3;
    } else if (token.kind == Token::kWord) {
      atom.role = IsMacroLike(tokens.Word(i)) ? Role::kMacro : Role::kName;
    } else if (!token.opens() && !token.closes()) {
      end = EndOfOperator(tokens, i, roles);
    }
    atom.range = {token.begin, tokens[end - 1].end};
    atom.text = token.mended && token.closes() ? std::string_view(&token.kind, 1)
                                               : atom.range.In(tokens.text);
    if (const auto found = roles.find(atom.text); found != roles.end()) atom.role = found->second;
    if (atom.role == Role::kOpener) open.push_back(atoms.size());
    if (atom.role == Role::kCloser) {
      atom.partner = open.back();
      atoms[open.back()].partner = atoms.size();
      open.pop_back();
    }
    atoms.push_back(atom);
  }
  return atoms;
}

}  // namespace tandem::syntax::c
