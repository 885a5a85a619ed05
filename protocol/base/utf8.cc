#include "protocol/base/utf8.h"

#include <cstdint>
#include <cstring>

namespace tandem {
namespace {

bool IsContinuation(char byte) { return (byte & 0xc0) == 0x80; }

}  // namespace

Character DecodeCharacter(std::string_view text) {
  constexpr Character kStray{kInvalidCharacter, 1};
  constexpr char32_t kLeastForSize[] = {0, 0, 0x80, 0x800, 0x10000};
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead < 0x80) return {lead, 1};
  if (lead < 0xc2 || lead > 0xf4) return kStray;
  const size_t size = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
  if (text.size() < size) return kStray;
  char32_t code = lead & (0x7f >> size);
  for (size_t i = 1; i < size; ++i) {
    if (!IsContinuation(text[i])) return kStray;
    code = (code << 6) | (text[i] & 0x3f);
  }
  const bool surrogate = code >= 0xd800 && code <= 0xdfff;
  if (code < kLeastForSize[size] || code > 0x10ffff || surrogate) return kStray;
  return {code, size};
}

void AppendCharacter(char32_t code, std::string& text) {
  if (code < 0x80) {
    text += static_cast<char>(code);
    return;
  }
  const int trailing = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  text += static_cast<char>((0xff80 >> trailing) | (code >> (6 * trailing)));
  for (int i = trailing - 1; i >= 0; --i) {
    text += static_cast<char>(0x80 | ((code >> (6 * i)) & 0x3f));
  }
}

size_t CharacterStart(std::string_view text, size_t offset) {
  if (offset >= text.size()) return text.size();
  size_t start = offset;
  while (start > 0 && offset - start < 3 && IsContinuation(text[start])) --start;
  return start + DecodeCharacter(text.substr(start)).size > offset ? start : offset;
}

size_t AsciiPrefix(std::string_view text) {
  size_t at = 0;
  for (uint64_t words[4]; at + sizeof words <= text.size(); at += sizeof words) {
    std::memcpy(words, text.data() + at, sizeof words);
    if ((words[0] | words[1] | words[2] | words[3]) & 0x8080808080808080) break;
  }
  while (at < text.size() && static_cast<unsigned char>(text[at]) < 0x80) ++at;
  return at;
}

bool IsUtf8(std::string_view text) {
  while (!text.empty()) {
    const auto [code, size] = DecodeCharacter(text);
    if (code == kInvalidCharacter) return false;
    text.remove_prefix(size);
  }
  return true;
}

size_t Utf16Length(std::string_view text) {
  size_t units = AsciiPrefix(text);
  for (size_t at = units; at < text.size();) {
    const size_t size = DecodeCharacter(text.substr(at)).size;
    units += size == 4 ? 2 : 1;
    at += size;
  }
  return units;
}

}  // namespace tandem
