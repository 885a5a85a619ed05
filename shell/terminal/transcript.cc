#include "shell/terminal/transcript.h"

#include <algorithm>

#include "protocol/base/utf8.h"

namespace tandem::shell {
namespace {

// The start of a line soon after `offset`, or else of the character there.
size_t CutNear(std::string_view text, size_t offset) {
  const size_t end = text.substr(offset, 4096).find('\n');
  return end == std::string_view::npos ? CharacterStart(text, offset) : offset + end + 1;
}

}  // namespace

// In blocks of a fixed size, which compilers vectorise. With short lines memchr is far slower.
uint64_t CountLineFeeds(std::string_view bytes) {
  constexpr size_t kBlock = 128;
  uint64_t total = 0;
  for (; bytes.size() >= kBlock; bytes.remove_prefix(kBlock)) {
    uint8_t count = 0;
    for (size_t at = 0; at < kBlock; ++at) count += bytes[at] == '\n' ? 1 : 0;
    total += count;
  }
  return total + std::ranges::count(bytes, '\n');
}

void Transcript::Append(std::string_view text) {
  if (!head_is_full_) {
    const size_t room = kEndBytes - shown_.head.size();
    head_is_full_ = text.size() > room;
    const size_t taken = head_is_full_ ? CutNear(text, room) : text.size();
    shown_.head += text.substr(0, taken);
    text.remove_prefix(taken);
  }
  shown_.tail += text;
  if (shown_.tail.size() > kEndBytes + kEndBytes / 2) TrimTail();
}

void Transcript::TrimTail() {
  const size_t cut = CutNear(shown_.tail, shown_.tail.size() - kEndBytes);
  shown_.omitted_lines += CountLineFeeds(std::string_view(shown_.tail).substr(0, cut));
  shown_.omitted_bytes += cut;
  shown_.tail.erase(0, cut);
}

void Transcript::Skip(uint64_t lines, uint64_t bytes) {
  head_is_full_ = true;
  shown_.omitted_lines += lines + CountLineFeeds(shown_.tail);
  shown_.omitted_bytes += bytes + shown_.tail.size();
  shown_.tail.clear();
}

Shown Transcript::With(std::string_view last) const {
  Shown shown = shown_;
  shown.tail += last;
  if (shown.omitted_bytes == 0) shown.head += std::exchange(shown.tail, {});
  return shown;
}

}  // namespace tandem::shell
