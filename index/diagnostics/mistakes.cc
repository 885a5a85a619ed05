#include "index/diagnostics/mistakes.h"

#include <algorithm>

#include "index/model/syntax_memory.h"
#include "index/syntax/brackets.h"
#include "index/syntax/language_unit.h"
#include "index/syntax/languages/c_check.h"
#include "index/syntax/parts.h"
#include "protocol/base/hash.h"

namespace tandem {
namespace {

using syntax::Certainty;
using syntax::Mistake;
using syntax::Mistakes;
using syntax::Part;
using syntax::Tokens;

template <class Find>
StatusOr<MistakesPtr> Remembered(const Snapshot& snapshot, uint64_t key, const Find& find) {
  constexpr size_t kBytesPerEntry = 160;
  LruCache<Mistakes>& recent = snapshot.parser().syntax_memory().mistakes;
  if (MistakesPtr found = recent.Find(key)) return found;
  ASSIGN_OR_RETURN(Mistakes mistakes, find());
  auto found = std::make_shared<const Mistakes>(std::move(mistakes));
  recent.Insert(key, found, kBytesPerEntry * (1 + found->size()));
  return found;
}

Mistakes Rated(std::vector<SyntaxError> errors, Certainty certainty) {
  Mistakes mistakes;
  for (SyntaxError& error : errors) mistakes.push_back({std::move(error), certainty});
  return mistakes;
}

class Finder {
 public:
  Finder(const Snapshot& snapshot, const Document& document, const Cancellation& stop)
      : snapshot_(snapshot), document_(document), language_(document.language()), stop_(stop) {}

  StatusOr<Mistakes> Run(bool with_knock_ons) {
    const syntax::LanguageUnit& unit = syntax::UnitOf(language_);
    if (unit.is_lexed_by_grammar) {
      ASSIGN_OR_RETURN(const SyntaxTreePtr tree, snapshot_.TreeOf(document_, stop_));
      std::vector<SyntaxError> errors = tree->Errors(document_.text());
      const bool is_doubted =
          !errors.empty() && WhySyntaxErrorsAreDoubted(language_, document_.text());
      return Rated(std::move(errors), is_doubted ? Certainty::kPossible : Certainty::kProven);
    }
    Tokens tokens = Tokenize(unit.lexical_rules, document_.text());
    Mistakes mistakes = Rated(FindConflicts(tokens), Certainty::kProven);
    if (auto comment = FindOpenComment(tokens))
      mistakes.emplace_back(*std::move(comment), Certainty::kProven);
    if (IsCFamily(language_)) {
      const bool is_garbled = !mistakes.empty();
      for (Mistake& mistake : syntax::c::FindMistakes(tokens, language_ == Language::kCpp)) {
        mistake.is_knock_on |= is_garbled;
        mistakes.push_back(std::move(mistake));
      }
      return mistakes;
    }
    const bool is_plain = mistakes.empty();
    // The branches of a conditional need not pair their brackets.
    if (is_plain && !HasConditionals(tokens))
      mistakes = Rated(FindPairingErrors(tokens), PairingCertainty());
    PairBrackets(tokens);
    const std::vector<Part> parts = SplitIntoParts(language_, tokens);
    if (is_plain && !mistakes.empty()) {
      // The lexer has to guess at regular expressions and JSX, so the grammar must agree.
      ASSIGN_OR_RETURN(const bool is_rejected, IsRejectedAt(parts, mistakes.front().range.begin));
      if (!is_rejected) return InWhole();
    }
    const bool is_garbled = !mistakes.empty();
    if (is_garbled && !with_knock_ons) return mistakes;
    for (size_t i = 0; i < parts.size(); ++i) {
      ASSIGN_OR_RETURN(Mistakes found, InPart(parts, i));
      for (Mistake& mistake : found) {
        mistake.is_knock_on = is_garbled;
        mistakes.push_back(std::move(mistake));
      }
    }
    return mistakes;
  }

 private:
  // Swift's regular expressions are not lexed.
  Certainty PairingCertainty() const {
    return language_ == Language::kSwift ? Certainty::kLikely : Certainty::kProven;
  }

  StatusOr<bool> IsRejectedAt(std::span<const Part> parts, uint32_t offset) {
    const auto part = std::ranges::partition_point(
        parts.first(parts.size() - 1), [&](auto& one) { return one.spans[one.own].end <= offset; });
    ASSIGN_OR_RETURN(const SyntaxTreePtr tree,
                     SyntaxTree::Parse(language_, part->TextIn(document_.text()), stop_));
    if (tree->is_rejected()) return true;
    ASSIGN_OR_RETURN(const SyntaxTreePtr whole, snapshot_.TreeOf(document_, stop_));
    return whole->is_rejected();
  }

  StatusOr<Mistakes> InWhole() {
    ASSIGN_OR_RETURN(const MistakesPtr found, InText(document_.text()));
    return *found;
  }

  StatusOr<Mistakes> InPart(std::span<const Part> parts, size_t i) {
    ASSIGN_OR_RETURN(const MistakesPtr found, InText(parts[i].TextIn(document_.text())));
    if (found->empty()) return Mistakes();
    // The cut may have gone through a statement.
    for (const std::optional<Part>& joined :
         {i > 0 ? parts[i - 1].JoinedTo(parts[i]) : std::nullopt,
          i + 1 < parts.size() ? parts[i].JoinedTo(parts[i + 1]) : std::nullopt}) {
      if (!joined) continue;
      ASSIGN_OR_RETURN(const MistakesPtr together, InText(joined->TextIn(document_.text())));
      if (together->empty()) return Mistakes();
    }
    Mistakes placed = *found;
    for (Mistake& mistake : placed) {
      const uint32_t begin = parts[i].ToWhole(mistake.range.begin);
      mistake.range = {begin,
                       std::min<uint32_t>(begin + mistake.range.size(), document_.text().size())};
    }
    return placed;
  }

  StatusOr<MistakesPtr> InText(const std::string& text) {
    return Remembered(snapshot_, StableHash(text, ~static_cast<uint64_t>(language_)),
                      [&] { return syntax::FindMistakesByGrammar(language_, text, stop_); });
  }

  const Snapshot& snapshot_;
  const Document& document_;
  const Language language_;
  const Cancellation& stop_;
};

}  // namespace

StatusOr<MistakesPtr> MistakesIn(const Snapshot& snapshot, const Document& document,
                                 bool with_knock_ons, const Cancellation& stop) {
  RETURN_IF_ERROR(snapshot.parser().CheckParsable(document));
  const Cancellation in_time = stop.WithinWork(snapshot.limits().timeout);
  StatusOr<MistakesPtr> found =
      Remembered(snapshot, document.key() + (with_knock_ons ? 1 : 0), [&]() -> StatusOr<Mistakes> {
        ASSIGN_OR_RETURN(Mistakes mistakes,
                         Finder(snapshot, document, in_time).Run(with_knock_ons));
        if (!with_knock_ons) std::erase_if(mistakes, [](auto& one) { return one.is_knock_on; });
        // The parts of a statement share what encloses them.
        const auto place = [](const Mistake& mistake) { return mistake.range.begin; };
        std::ranges::stable_sort(mistakes, {}, place);
        mistakes.erase(std::ranges::unique(mistakes, {}, place).begin(), mistakes.end());
        return mistakes;
      });
  if (!found.ok()) return snapshot.parser().Explain(found.status(), document, stop);
  return found;
}

}  // namespace tandem
