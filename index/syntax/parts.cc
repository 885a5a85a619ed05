#include "index/syntax/parts.h"

#include "protocol/base/strings.h"

namespace tandem::syntax {
namespace {

// A statement of more bytes is cut up.
constexpr uint32_t kLarge = 4096;
// Each member's part repeats what encloses it.
constexpr uint32_t kLargestEnclosure = 2048;
constexpr size_t kDeepest = 4;

class Splitter {
 public:
  Splitter(Language language, const Tokens& tokens) : language_(language), tokens_(tokens) {}

  std::vector<Part> Run() && {
    Split(0, tokens_.size(), {{{0, static_cast<uint32_t>(tokens_.text.size())}}});
    return std::move(parts_);
  }

 private:
  bool IsPython() const { return language_ == Language::kPython; }
  uint32_t LineStart(size_t i) const { return tokens_[i].begin - tokens_.IndentOf(i); }

  // Whether token `i` starts a statement, given where the last one did.
  bool StartsStatement(size_t i, size_t last_line, uint32_t indent) const {
    const uint32_t start = LineStart(i);
    if (tokens_.IndentOf(i) != indent || start == 0 || tokens_.text[start - 1] != '\n')
      return false;
    if (!tokens_.IsAny(i, "w@#") || (tokens_.IsAny(last_line, "@#") && !tokens_.IsAny(i - 1, ";}")))
      return false;
    if (IsOneOf(tokens_.Word(i), {"else", "elif", "except", "catch", "finally", "case", "default"}))
      return false;
    if (IsPython()) return true;
    // A label may stand level with the cases of a switch.
    if (tokens_.Is(i + 1, ':') && tokens_[i + 2].starts_line) return false;
    if (IsOneOf(tokens_.Word(i), {"while", "where", "as", "in", "instanceof", "satisfies",
                                  "extends", "implements", "from", "get", "set"})) {
      return false;
    }
    if (tokens_.IsAny(i - 1, ";}")) return true;
    if (language_ == Language::kGo) return tokens_.IsAny(i - 1, "wns)]");
    return tokens_.IsAny(i - 1, "wnsf)]>") && !tokens_.IsAny(last_line, "[") &&
           (last_line + 1 < i || !tokens_.IsWord(last_line)) &&
           IsOneOf(tokens_.Word(i), {"export", "import", "const", "let", "var", "val", "function",
                                     "fun", "func", "class", "interface", "type"});
  }

  // The statements from token `first` up to `end` fill the own span of `around`.
  void Split(size_t first, size_t end, const Part& around) {
    const uint32_t indent = tokens_.IndentOf(first);
    Part part = around;
    size_t last_line = first;
    for (size_t i = tokens_.Skip(first); i < end; i = tokens_.Skip(i)) {
      if (!tokens_[i].starts_line) continue;
      if (StartsStatement(i, last_line, indent)) {
        part.spans[part.own].end = LineStart(i);
        Add(first, i, part);
        part.spans[part.own] = {LineStart(i), around.spans[around.own].end};
        first = i;
      }
      last_line = i;
    }
    Add(first, end, part);
  }

  // The tokens inside the statement's block, if it has one that is most of it.
  std::optional<std::pair<size_t, size_t>> FindBlock(size_t first, size_t end) const {
    if (IsPython()) {
      size_t body = end;
      for (size_t i = first; i < end; i = tokens_.Skip(i)) {
        if (!tokens_[i].starts_line) continue;
        if (tokens_.IndentOf(i) > tokens_.IndentOf(first)) {
          body = std::min(body, i);
        } else if (body < i) {
          return std::nullopt;
        }
      }
      return body < end ? std::optional(std::pair(body, end)) : std::nullopt;
    }
    const uint32_t half = (tokens_[end - 1].end - tokens_[first].begin) / 2;
    for (size_t i = first; i < end;) {
      // An enum's constants must come before its other members.
      if (tokens_.Word(i) == "enum") break;
      const size_t close = tokens_.Skip(i) - 1;
      if (!tokens_[i].opens() || tokens_[close].begin - tokens_[i].end < half) {
        i = close + 1;
      } else if (tokens_.Is(i, '{') && tokens_[i + 1].starts_line && tokens_[close].starts_line) {
        return std::pair(i + 1, close);
      } else {
        ++i;
      }
    }
    return std::nullopt;
  }

  void Add(size_t first, size_t end, Part part) {
    const ByteRange whole = part.spans[part.own];
    const bool is_large = whole.size() > kLarge && first < end && part.own < kDeepest;
    if (const auto block = is_large ? FindBlock(first, end) : std::nullopt) {
      const ByteRange inner = {LineStart(block->first),
                               IsPython() ? whole.end : LineStart(block->second)};
      // The comments around the statement are left out.
      const ByteRange head = {std::max(whole.begin, LineStart(first)), inner.begin};
      const ByteRange tail = {inner.end, IsPython() ? whole.end : tokens_[end - 1].end};
      if (block->first < block->second && head.size() + tail.size() < kLargestEnclosure) {
        part.spans[part.own] = head;
        part.spans.insert(part.spans.begin() + static_cast<ptrdiff_t>(++part.own), {inner, tail});
        return Split(block->first, block->second, part);
      }
    }
    parts_.push_back(std::move(part));
  }

  const Language language_;
  const Tokens& tokens_;
  std::vector<Part> parts_;
};

}  // namespace

std::string Part::TextIn(std::string_view text) const {
  std::string joined;
  for (const ByteRange span : spans) joined += span.In(text);
  return joined;
}

uint32_t Part::ToWhole(uint32_t offset) const {
  for (const ByteRange span : spans) {
    if (offset < span.size()) return span.begin + offset;
    offset -= span.size();
  }
  return spans.back().end;
}

std::optional<Part> Part::JoinedTo(const Part& next) const {
  if (next.own != own || next.spans[own].begin != spans[own].end) return std::nullopt;
  Part joined = *this;
  joined.spans[own].end = next.spans[own].end;
  return joined;
}

bool HasConditionals(const Tokens& tokens) {
  return std::ranges::any_of(tokens.directives, [&](ByteRange directive) {
    return Trim(directive.In(tokens.text).substr(1)).starts_with("if");
  });
}

std::vector<Part> SplitIntoParts(Language language, const Tokens& tokens) {
  // A branch of an `#if` may hold a part of a statement, or several.
  if (HasConditionals(tokens) || tokens.code.empty())
    return {{{{0, static_cast<uint32_t>(tokens.text.size())}}}};
  return Splitter(language, tokens).Run();
}

}  // namespace tandem::syntax
