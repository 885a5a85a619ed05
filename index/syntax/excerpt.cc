#include "index/syntax/excerpt.h"

#include <algorithm>
#include <tuple>

namespace tandem::syntax {
namespace {

constexpr uint32_t kLongString = 24;

}  // namespace

std::vector<Abridgement::Change> Abridgement::TakeChanges() && {
  std::ranges::stable_sort(changes_, {}, [](const Change& change) {
    return std::tuple(change.first, change.first != change.end, ~change.end);
  });
  return std::move(changes_);
}

Excerpt::Excerpt(std::string_view original) : original_(original) {
  AppendVerbatim({0, static_cast<uint32_t>(original.size())});
  AppendStandIn("\n", {pending_.end, pending_.end});
  BlankControls();
}

Excerpt::Excerpt(Abridgement abridgement) : original_(abridgement.tokens().text) {
  const Tokens& tokens = abridgement.tokens();
  size_t next = 0;
  bool follows_previous = false;
  const auto copy_up_to = [&](size_t end) {
    for (; next < end; ++next, follows_previous = true) AppendToken(tokens, next, follows_previous);
  };
  for (const auto& [first, end, stand_in] : std::move(abridgement).TakeChanges()) {
    if (first < next) continue;
    copy_up_to(first);
    if (first == end) {
      AppendStandIn(stand_in, {tokens[first - 1].end, tokens[first - 1].end});
    } else if (!stand_in.empty()) {
      AppendSeparator(tokens, first);
      AppendStandIn(stand_in, {tokens[first].begin, tokens[end - 1].end});
    }
    next = end;
    follows_previous = false;
  }
  copy_up_to(tokens.size());
  AppendStandIn("\n", {pending_.end, pending_.end});
  BlankControls();
}

void Excerpt::AppendToken(const Tokens& tokens, size_t i, bool follows_previous) {
  const Token& token = tokens[i];
  if (follows_previous && !token.after_omission) {
    AppendVerbatim({pending_.end, token.begin});
  } else {
    AppendSeparator(tokens, i);
  }
  if (token.kind == Token::kString && (token.mended || token.range().size() > kLongString)) {
    AppendStandIn(R"("_")", token.range());
  } else if (token.mended) {
    AppendStandIn({&token.kind, 1}, token.range());
  } else {
    AppendVerbatim(token.range());
  }
}

// Line breaks and indentation are kept, since some grammars read them.
void Excerpt::AppendSeparator(const Tokens& tokens, size_t i) {
  const Token& token = tokens[i];
  AppendStandIn(token.starts_line ? "\n" : " ", {pending_.end, pending_.end});
  if (token.starts_line) AppendVerbatim({token.begin - tokens.IndentOf(i), token.begin});
}

void Excerpt::AppendVerbatim(ByteRange range) {
  if (range.begin != pending_.end) {
    FlushVerbatim();
    pending_.begin = range.begin;
  }
  pending_.end = range.end;
}

void Excerpt::AppendStandIn(std::string_view stand_in, ByteRange range) {
  FlushVerbatim();
  pieces_.push_back({static_cast<uint32_t>(text_.size()), range, /*verbatim=*/false});
  text_ += stand_in;
  pending_ = {range.end, range.end};
}

void Excerpt::FlushVerbatim() {
  if (pending_.empty()) return;
  pieces_.push_back({static_cast<uint32_t>(text_.size()), pending_, /*verbatim=*/true});
  text_ += pending_.In(original_);
  pending_.begin = pending_.end;
}

// The grammars stumble over NULs, and do not take a lone carriage return for a line break.
void Excerpt::BlankControls() {
  for (size_t i = 0; i + 1 < text_.size(); ++i) {
    if (text_[i] == '\0') text_[i] = ' ';
    if (text_[i] == '\r' && text_[i + 1] != '\n') text_[i] = '\n';
  }
}

const Excerpt::Piece& Excerpt::PieceAt(uint32_t offset) const {
  return *std::prev(std::ranges::upper_bound(pieces_, offset, {}, &Piece::begin));
}

ByteRange Excerpt::ToOriginal(ByteRange range) const {
  const Piece& first = PieceAt(range.begin);
  const uint32_t begin = first.original.begin + (first.verbatim ? range.begin - first.begin : 0);
  if (range.empty()) return {begin, begin};
  const bool is_within = first.verbatim && range.end - first.begin <= first.original.size();
  const Piece& last = is_within ? first : PieceAt(range.end - 1);
  const uint32_t end =
      last.verbatim ? last.original.begin + (range.end - last.begin) : last.original.end;
  return {begin, std::max(begin, end)};
}

}  // namespace tandem::syntax
