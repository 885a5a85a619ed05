// Reads one configuration of a C or C++ file for mistakes: see c_check.h. Statements are parsed.
// Declarations and expressions cannot be told apart, so both are read as phrases.
#pragma once

#include <absl/container/flat_hash_map.h>

#include "index/syntax/languages/c_atoms.h"
#include "index/syntax/mistake.h"

namespace tandem::syntax::c {

// A method that takes an index reads what starts there, and returns the index after it.
class Reader {
 public:
  // The brackets of `tokens` must be paired.
  Reader(const Tokens& tokens, bool is_cpp)
      : tokens_(tokens), atoms_(AtomsOf(tokens, is_cpp)), is_cpp_(is_cpp) {}

  Mistakes Run() &&;

 private:
  enum class Place : uint8_t {
    kOutside,     // Of any function.
    kBody,        // Of a function.
    kParameters,  // In brackets, where names may be declared.
    kArguments,   // In brackets, where only types and values stand.
    kValues,      // Likewise, but no types.
    kResult,      // After `return`.
  };

  class Phrase;

  // Any deeper, and the stack would be at risk.
  static constexpr int kDeepest = 200;

  const Atom& At(size_t i) const {
    static constexpr Atom kOutside;
    return i < atoms_.size() ? atoms_[i] : kOutside;
  }
  bool Is(size_t i, Role role) const { return At(i).role == role; }
  bool Is(size_t i, std::string_view text) const { return At(i).text == text; }
  bool IsWord(size_t i) const { return Is(i, Role::kName) || Is(i, Role::kMacro); }
  bool Ends(size_t i) const { return Is(i, Role::kEnd) || Is(i, Role::kCloser); }
  size_t Skip(size_t i) const { return (Is(i, Role::kOpener) ? At(i).partner : i) + 1; }
  // How often `role` stands in a group, outside any inner one.
  size_t Count(size_t opener, Role role) const;
  // Of the line that holds atom `i`.
  uint32_t IndentOf(size_t i) const;

  // c_statements.cc
  size_t Block(size_t opener, Place place);
  size_t Statement(size_t i, Place place);
  size_t Control(size_t keyword);
  size_t Controlled(size_t i);
  size_t Heading(size_t keyword);
  size_t Case(size_t keyword);
  size_t Expect(size_t i, std::string_view text);
  void Report(size_t i, SyntaxError error);
  void ReportUnexpected(size_t i);
  // That `what` should stand before atom `i`.
  void ReportMissing(size_t i, std::string_view what);

  // c_phrase.cc
  size_t ReadPhrase(size_t i, Place place);
  size_t Group(size_t opener, Place place);

  const Tokens& tokens_;
  const std::vector<Atom> atoms_;
  const bool is_cpp_;
  int depth_ = 0;
  size_t last_reported_ = SIZE_MAX;
  Mistakes mistakes_;

  // The uses of a macro as a whole statement: how many have a semicolon, and where others end.
  struct MacroUses {
    size_t terminated = 0;
    std::vector<size_t> open_ends;
  };
  absl::flat_hash_map<std::string_view, MacroUses> macro_uses_;
};

}  // namespace tandem::syntax::c
