#include "protocol/api/tokens.h"

#include <array>

#include "protocol/api/vocabulary.h"
#include "protocol/base/strings.h"
#include "protocol/base/utf8.h"

namespace tandem::api {
namespace {

// Each model has a vocabulary of its own, and most make more tokens than this one.
constexpr int64_t kMarginPercent = 4;

// Bits, so that a set of kinds is a mask.
enum Kind : uint8_t { kUpper = 1, kLower = 2, kDigit = 4, kBlank = 8, kBreak = 16, kMark = 32 };

constexpr auto kAsciiKinds = [] {
  std::array<Kind, 128> kinds{};
  for (size_t code = 0; code < kinds.size(); ++code) {
    const auto c = static_cast<char>(code);
    kinds[code] = IsUpper(c)               ? kUpper
                  : IsLower(c)             ? kLower
                  : IsDigit(c)             ? kDigit
                  : c == '\n' || c == '\r' ? kBreak
                  : IsSpace(c)             ? kBlank
                                           : kMark;
  }
  return kinds;
}();

// By Unicode's blocks rather than its categories, which is near enough.
Kind KindOfNonAscii(char32_t code) {
  const auto within = [&](char32_t first, char32_t last) { return code >= first && code <= last; };
  if (code == 0xa0 || code == 0x3000) return kBlank;
  const bool is_mark = code < 0xc0 || within(0x2000, 0x2bff) || within(0x3001, 0x303f) ||
                       within(0xfe00, 0xff20) || within(0x1f000, 0x1ffff) || code > 0xe0000;
  return is_mark ? kMark : kLower;
}

// Cuts text where the vocabulary's tokens never join: into words, groups of three digits, runs of
// marks and runs of space.
class Splitter {
 public:
  explicit Splitter(std::string_view text) : text_(text) {}

  // Empty at the end.
  std::string_view Next() {
    const size_t start = at_;
    if (!TakeWord() && !TakeDigits() && !TakeMarks()) TakeSpace();
    return text_.substr(start, at_ - start);
  }

 private:
  bool Take(int kinds) {
    if (at_ == text_.size()) return false;
    if (const auto byte = static_cast<uint8_t>(text_[at_]); byte < kAsciiKinds.size()) {
      if ((kAsciiKinds[byte] & kinds) == 0) return false;
      ++at_;
      return true;
    }
    const auto [code, size] = DecodeCharacter(text_.substr(at_));
    if ((KindOfNonAscii(code) & kinds) == 0) return false;
    at_ += size;
    return true;
  }

  bool TakeRun(int kinds) {
    const size_t start = at_;
    while (Take(kinds)) {
    }
    return at_ > start;
  }

  bool TakeText(std::string_view wanted) {
    const bool found = text_.substr(at_).starts_with(wanted);
    if (found) at_ += wanted.size();
    return found;
  }

  // With the blank or mark before it, and an English contraction after it.
  bool TakeWord() {
    const size_t start = at_;
    Take(kBlank | kMark);
    const bool has_capitals = TakeRun(kUpper);
    if (!TakeRun(kLower) && !has_capitals) {
      at_ = start;
      return false;
    }
    if (!text_.substr(at_).starts_with('\'')) return true;
    for (const std::string_view contraction : {"'s", "'t", "'re", "'ve", "'m", "'ll", "'d"}) {
      if (TakeText(contraction)) break;
    }
    return true;
  }

  bool TakeDigits() {
    int count = 0;
    while (count < 3 && Take(kDigit)) ++count;
    return count > 0;
  }

  // With the space before them, and the line breaks after them.
  bool TakeMarks() {
    const size_t start = at_;
    TakeText(" ");
    if (!TakeRun(kMark)) {
      at_ = start;
      return false;
    }
    while (Take(kBreak) || TakeText("/")) {
    }
    return true;
  }

  // Up to its last line break; or else all but the last blank, which joins what follows.
  void TakeSpace() {
    const size_t start = at_;
    TakeRun(kBlank | kBreak);
    const size_t last_break = text_.substr(start, at_ - start).find_last_of("\r\n");
    if (last_break != std::string_view::npos) {
      at_ = start + last_break + 1;
    } else if (at_ < text_.size() && CharacterStart(text_, at_ - 1) > start) {
      at_ = CharacterStart(text_, at_ - 1);
    }
  }

  const std::string_view text_;
  size_t at_ = 0;
};

int64_t WithMargin(int64_t tokens) { return tokens + (tokens * kMarginPercent + 50) / 100; }

// Stops once the estimate is over `most`.
int64_t EstimateUpTo(std::string_view text, int64_t most) {
  const Vocabulary& vocabulary = Vocabulary::Get();
  Splitter splitter(text);
  int64_t tokens = 0;
  for (std::string_view piece; tokens <= most && !(piece = splitter.Next()).empty();) {
    tokens += vocabulary.CountTokens(piece);
  }
  return WithMargin(tokens);
}

}  // namespace

int64_t EstimateTokens(std::string_view text) { return EstimateUpTo(text, INT64_MAX); }

bool FitsBudget(std::string_view text, int64_t budget) {
  return WithMargin(static_cast<int64_t>(text.size())) <= budget ||
         EstimateUpTo(text, budget) <= budget;
}

}  // namespace tandem::api
