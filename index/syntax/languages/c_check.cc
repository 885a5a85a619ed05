#include "index/syntax/languages/c_check.h"

#include <algorithm>

#include "index/syntax/brackets.h"
#include "index/syntax/languages/c_reader.h"
#include "index/syntax/lexer.h"
#include "protocol/base/strings.h"

namespace tandem::syntax::c {
namespace {

constexpr int kMostConfigurations = 12;

// The file's `#if`s as a tree, from which to choose configurations until all has been read.
class Conditionals {
 public:
  explicit Conditionals(const Tokens& tokens) : tokens_(tokens) {
    for (const ByteRange directive : tokens.directives) {
      AddSpan(directive.begin);
      Read(directive);
    }
    AddSpan(tokens.text.size());
    for (; current_ != 0; current_ = branches_[current_].parent)
      Report(branches_[current_].directive, R"(missing "#endif")");
  }

  Mistakes& mistakes() { return mistakes_; }

  // Whether brackets that do not pair are wrong whatever is defined. Two lopsided branches may
  // make up for each other, and so may a macro.
  bool ProvesPairing() const {
    return !has_lopsided_macro_ && std::ranges::count_if(branches_, [](const Branch& branch) {
                                     return branch.depth != 0 && !branch.is_excused;
                                   }) <= 1;
  }

  // Tokens with a branch that no earlier call gave, while there is one.
  std::optional<Tokens> NextConfiguration() {
    for (size_t i = branches_.size(); i-- > 0;) {
      Branch& branch = branches_[i];
      branch.is_wanted = !branch.is_never && (branch.is_wanted || !branch.was_read);
      if (i > 0 && branch.is_wanted) branches_[branch.parent].is_wanted = true;
    }
    if (!branches_[0].is_wanted) return std::nullopt;
    std::vector<size_t> choices(branches_.size());
    for (size_t i = 1; i < branches_.size(); ++i) {
      size_t& choice = choices[branches_[i].first];
      // With all of them read, the last goes best with the `#else` of a related conditional.
      if (!branches_[i].is_never && (choice == 0 || !branches_[choice].is_wanted)) choice = i;
    }
    std::vector<bool> taken(branches_.size());
    for (size_t i = 0; i < branches_.size(); ++i) {
      Branch& branch = branches_[i];
      taken[i] = i == 0 || (taken[branch.parent] && choices[branch.first] == i);
      branch.was_read |= taken[i];
      branch.is_wanted = false;
    }
    Tokens chosen = {.text = tokens_.text, .exact = tokens_.exact};
    for (const Span& span : spans_) {
      if (!taken[span.branch]) continue;
      chosen.code.insert(chosen.code.end(), tokens_.code.data() + span.first,
                         tokens_.code.data() + span.end);
    }
    return chosen;
  }

 private:
  struct Branch {
    ByteRange directive;
    size_t parent = 0;
    size_t first = 0;  // Of its conditional's branches.
    bool is_never = false;
    bool is_excused = false;  // From pairing its own brackets.
    int depth = 0;
    bool was_read = false;
    bool is_wanted = false;
  };

  struct Span {
    size_t branch;
    size_t first;
    size_t end;
  };

  void Report(ByteRange range, std::string message) {
    mistakes_.push_back({{range, std::move(message)}, Certainty::kLikely});
  }

  void AddSpan(size_t offset) {
    const Span span = {current_, spans_.empty() ? 0 : spans_.back().end, tokens_.IndexAt(offset)};
    for (size_t i = span.first; i < span.end; ++i)
      branches_[current_].depth += (tokens_[i].opens() ? 1 : 0) - (tokens_[i].closes() ? 1 : 0);
    spans_.push_back(span);
  }

  void Open(ByteRange directive, std::string_view condition, size_t parent, size_t first) {
    const bool is_never = condition == "0" || branches_[parent].is_never;
    current_ = branches_.size();
    branches_.push_back({directive, parent, first, is_never,
                         is_never || condition.find("__cplusplus") != condition.npos});
  }

  void Read(ByteRange directive) {
    const std::string_view line = Trim(directive.In(tokens_.text).substr(1));
    const std::string_view keyword(line.begin(), std::ranges::find_if_not(line, IsNameByte));
    const std::string_view rest = Trim(line.substr(keyword.size()));
    const auto count = [&](char c) { return std::ranges::count(rest, c); };
    const bool continues = IsOneOf(keyword, {"else", "elif", "elifdef", "elifndef"});
    if (IsOneOf(keyword, {"if", "ifdef", "ifndef"})) {
      if (rest.empty() || count('(') != count(')')) Report(directive, "invalid condition");
      Open(directive, rest, current_, branches_.size());
    } else if (current_ == 0 && (continues || keyword == "endif")) {
      Report(directive, fmt::format(R"("#{}" without "#if")", keyword));
    } else if (continues) {
      Open(directive, rest, branches_[current_].parent, branches_[current_].first);
    } else if (keyword == "endif") {
      current_ = branches_[current_].parent;
    } else if (branches_[current_].is_never) {
      return;
    } else if (keyword == "define") {
      has_lopsided_macro_ |= count('{') != count('}') || count('(') != count(')');
      if (rest.empty()) Report(directive, "missing the macro's name");
    } else if (keyword == "include") {
      const bool is_named =
          (rest.starts_with('<') && rest.ends_with('>')) ||
          (rest.starts_with('"') && count('"') == 2) ||
          (!rest.empty() && IsNameByte(rest[0]) && count('"') % 2 == 0 && count('>') == count('<'));
      if (!is_named) Report(directive, R"(expected "FILE" or <FILE>)");
    }
  }

  const Tokens& tokens_;
  std::vector<Branch> branches_{1};  // The file itself, then in order.
  std::vector<Span> spans_;
  size_t current_ = 0;
  bool has_lopsided_macro_ = false;
  Mistakes mistakes_;
};

}  // namespace

Mistakes FindMistakes(const Tokens& tokens, bool is_cpp) {
  Conditionals conditionals(tokens);
  Mistakes mistakes = std::move(conditionals.mistakes());
  const bool is_proof = mistakes.empty() && conditionals.ProvesPairing();
  bool is_unpaired = false;
  for (int round = 0; round < kMostConfigurations; ++round) {
    std::optional<Tokens> chosen = conditionals.NextConfiguration();
    if (!chosen) break;
    std::vector<SyntaxError> unpaired = FindPairingErrors(*chosen);
    // Another configuration would blame another bracket for the same mistake.
    if (!unpaired.empty() && !(is_proof && std::exchange(is_unpaired, true))) {
      for (SyntaxError& error : unpaired) {
        // Assembly and prose, which a condition may hide, have lone apostrophes.
        const bool is_proven = is_proof && !error.range.In(tokens.text).starts_with('\'');
        mistakes.push_back(
            {std::move(error), is_proven ? Certainty::kProven : Certainty::kPossible});
      }
    }
    PairBrackets(*chosen);
    for (Mistake& mistake : Reader(*chosen, is_cpp).Run()) {
      mistake.is_knock_on = !unpaired.empty();
      mistakes.push_back(std::move(mistake));
    }
  }
  const auto place = [](const Mistake& mistake) { return mistake.range.begin; };
  std::ranges::stable_sort(mistakes, {}, [&](const Mistake& mistake) {
    return std::pair(place(mistake), mistake.is_knock_on);
  });
  mistakes.erase(std::ranges::unique(mistakes, {}, place).begin(), mistakes.end());
  return mistakes;
}

}  // namespace tandem::syntax::c
