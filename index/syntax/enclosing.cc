#include "index/syntax/enclosing.h"

#include <absl/cleanup/cleanup.h>

#include "index/syntax/language_unit.h"
#include "protocol/base/strings.h"

namespace tandem {
namespace {

// They are sent nested, and JSON may nest only so deep.
constexpr size_t kMostRanges = 64;

std::vector<ByteRange> RangesAround(TSNode root, std::string_view text, uint32_t offset) {
  const auto is_word_at = [&](size_t i) { return i < text.size() && IsWordByte(text[i]); };
  // A cursor at the end of a word means that word.
  if (offset > 0 && !is_word_at(offset) && is_word_at(offset - 1)) --offset;
  std::vector<ByteRange> ranges = {{0, static_cast<uint32_t>(text.size())}};
  const auto narrow = [&](ByteRange range) {
    const ByteRange outer = ranges.back();
    if (range != outer && outer.begin <= range.begin && range.end <= outer.end)
      ranges.push_back(range);
  };
  TSTreeCursor cursor = ts_tree_cursor_new(root);
  const absl::Cleanup delete_cursor = [&] { ts_tree_cursor_delete(&cursor); };
  while (ts_tree_cursor_goto_first_child_for_byte(&cursor, offset) >= 0) {
    const TSNode node = ts_tree_cursor_current_node(&cursor);
    const ByteRange range{ts_node_start_byte(node), ts_node_end_byte(node)};
    if (!range.Contains(offset)) break;
    narrow(range);
  }
  // One in a comment or a string.
  ByteRange word{offset, offset};
  while (is_word_at(word.end)) ++word.end;
  while (!word.empty() && word.begin > 0 && is_word_at(word.begin - 1)) --word.begin;
  if (!word.empty()) narrow(word);
  std::ranges::reverse(ranges);
  if (ranges.size() > kMostRanges) ranges.erase(ranges.begin() + kMostRanges - 1, ranges.end() - 1);
  return ranges;
}

}  // namespace

StatusOr<std::vector<std::vector<ByteRange>>> EnclosingRanges(Language language,
                                                              std::string_view text,
                                                              std::span<const uint32_t> offsets,
                                                              const Cancellation& stop) {
  ASSIGN_OR_RETURN(const syntax::Tree tree,
                   syntax::GrammarOf(language).Parse(syntax::Excerpt(text).text(), stop));
  std::vector<std::vector<ByteRange>> ranges;
  for (const uint32_t offset : offsets) {
    if (stop.ShouldStop()) return syntax::StoppedError(stop);
    ranges.push_back(RangesAround(ts_tree_root_node(tree.get()), text, offset));
  }
  return ranges;
}

}  // namespace tandem
