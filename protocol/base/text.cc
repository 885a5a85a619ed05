#include "protocol/base/text.h"

#include <algorithm>

#include "protocol/base/utf8.h"

namespace tandem {

namespace {

constexpr uint32_t kBytesPerCount = 512;

}  // namespace

std::string AsEditorsKeepIt(std::string_view text) {
  std::string even;
  even.reserve(text.size() + 1);
  for (size_t at = 0; (at = text.find('\r')) != std::string_view::npos;) {
    even.append(text, 0, at).push_back('\n');
    text.remove_prefix(at + (text.substr(at).starts_with("\r\n") ? 2 : 1));
  }
  even += text;
  if (!even.ends_with('\n')) even += '\n';
  return even;
}

LineIndex::LineIndex(std::string_view text) : text_(text), starts_{0} {
  if (AsciiPrefix(text) < text.size()) {
    units_.push_back(0);
    for (size_t from = 0, at = kBytesPerCount; at <= text.size(); at += kBytesPerCount) {
      const size_t to = CharacterStart(text, at);
      units_.push_back(units_.back() + Utf16Length(text.substr(from, to - from)));
      from = to;
    }
  }
  if (text.find('\r') == std::string_view::npos) {
    for (size_t at = 0; (at = text.find('\n', at)) != std::string_view::npos;) {
      starts_.push_back(++at);
    }
    return;
  }
  for (size_t at = 0; at < text.size(); ++at) {
    const bool lone_return = text[at] == '\r' && !text.substr(at + 1).starts_with('\n');
    if (text[at] == '\n' || lone_return) starts_.push_back(at + 1);
  }
}

uint32_t LineIndex::line_count() const {
  return starts_.size() - (starts_.back() == text_.size() ? 1 : 0);
}

uint32_t LineIndex::LineOf(uint32_t offset) const {
  return std::upper_bound(starts_.begin(), starts_.end(), offset) - starts_.begin() - 1;
}

uint32_t LineIndex::LineStart(uint32_t line) const {
  return line < starts_.size() ? starts_[line] : text_.size();
}

ByteRange LineIndex::LineRange(uint32_t line) const {
  ByteRange range{LineStart(line), static_cast<uint32_t>(text_.size())};
  if (line < starts_.size() - 1) range.end = starts_[line + 1];
  if (range.In(text_).ends_with('\n')) --range.end;
  if (range.In(text_).ends_with('\r')) --range.end;
  return range;
}

Position LineIndex::PositionOf(uint32_t offset) const {
  offset = std::min<size_t>(offset, text_.size());
  const uint32_t line = LineOf(offset);
  return {line, offset - starts_[line], Utf16UnitsBefore(offset) - Utf16UnitsBefore(starts_[line])};
}

uint32_t LineIndex::Utf16UnitsBefore(uint32_t offset) const {
  if (units_.empty()) return offset;
  const size_t from = CharacterStart(text_, offset - offset % kBytesPerCount);
  return units_[offset / kBytesPerCount] + Utf16Length(text_.substr(from, offset - from));
}

uint32_t LineIndex::OffsetOf(uint32_t line, uint32_t column, ColumnUnit unit) const {
  const ByteRange range = LineRange(line);
  const std::string_view text = range.In(text_);
  if (unit == ColumnUnit::kUtf8) return range.begin + CharacterStart(text, column);
  size_t at = 0;
  for (size_t units = 0; at < text.size();) {
    const size_t size = DecodeCharacter(text.substr(at)).size;
    units += size == 4 ? 2 : 1;
    if (units > column) break;
    at += size;
  }
  return range.begin + at;
}

}  // namespace tandem
