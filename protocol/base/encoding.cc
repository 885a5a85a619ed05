#include "protocol/base/encoding.h"

#include <algorithm>
#include <array>

#include "protocol/base/utf8.h"

namespace tandem {
namespace {

// As in git, a NUL this near the start makes a file binary.
constexpr size_t kSniffedBytes = 8000;

constexpr std::string_view kUtf8Mark = "\xef\xbb\xbf";
constexpr std::string_view kUtf16LeMark = "\xff\xfe";
constexpr std::string_view kUtf16BeMark = "\xfe\xff";

// Bytes 0x80 to 0x9f. The five that Windows-1252 leaves out stand for themselves.
constexpr std::array<char16_t, 32> kWindows1252 = {
    0x20ac, 0x0081, 0x201a, 0x0192, 0x201e, 0x2026, 0x2020, 0x2021, 0x02c6, 0x2030, 0x0160,
    0x2039, 0x0152, 0x008d, 0x017d, 0x008f, 0x0090, 0x2018, 0x2019, 0x201c, 0x201d, 0x2022,
    0x2013, 0x2014, 0x02dc, 0x2122, 0x0161, 0x203a, 0x0153, 0x009d, 0x017e, 0x0178};

bool IsUtf16(Charset charset) {
  return charset == Charset::kUtf16Le || charset == Charset::kUtf16Be;
}

char32_t UnitAt(std::string_view bytes, size_t at, Charset charset) {
  const auto first = static_cast<unsigned char>(bytes[at]);
  const auto second = static_cast<unsigned char>(bytes[at + 1]);
  return charset == Charset::kUtf16Le ? first | second << 8 : first << 8 | second;
}

void AppendUnit(char32_t unit, Charset charset, std::string& bytes) {
  const auto low = static_cast<char>(unit & 0xff);
  const auto high = static_cast<char>(unit >> 8);
  bytes += charset == Charset::kUtf16Le ? low : high;
  bytes += charset == Charset::kUtf16Le ? high : low;
}

// Without a mark, UTF-16 is believed only of text that is mostly printable ASCII.
bool ReadsAsUtf16(std::string_view bytes, Encoding encoding) {
  if (bytes.size() % 2 != 0) return false;
  const std::string_view head = bytes.substr(0, kSniffedBytes);
  size_t ascii = 0;
  for (size_t at = 0; at < head.size(); at += 2) {
    const char32_t unit = UnitAt(head, at, encoding.charset);
    const bool control = unit < ' ' && (unit < '\t' || unit > '\r');
    if (unit == 0 || (control && !encoding.byte_order_mark)) return false;
    ascii += unit < 0x7f ? 1 : 0;
  }
  return encoding.byte_order_mark || (head.size() >= 8 && ascii * 2 * 4 >= head.size() * 3);
}

// UTF-8 with a stray byte is still UTF-8, and legacy text can hold a valid sequence by chance.
bool IsMostlyUtf8(std::string_view bytes) {
  size_t valid = 0;
  size_t stray = 0;
  while (bytes.remove_prefix(AsciiPrefix(bytes)), !bytes.empty()) {
    const auto [code, size] = DecodeCharacter(bytes);
    ++(code == kInvalidCharacter ? stray : valid);
    bytes.remove_prefix(size);
  }
  return valid >= stray;
}

// ToUtf8 writes an unpaired surrogate as three bytes, which strict UTF-8 rejects.
Character DecodeAllowingSurrogates(std::string_view text) {
  if (text.size() >= 3 && text[0] == '\xed' && (text[1] & 0xe0) == 0xa0 &&
      (text[2] & 0xc0) == 0x80) {
    return {static_cast<char32_t>(0xd000 | (text[1] & 0x3f) << 6 | (text[2] & 0x3f)), 3};
  }
  return DecodeCharacter(text);
}

bool AppendEncoded(char32_t code, Charset charset, std::string& bytes) {
  if (code == kInvalidCharacter) return false;
  if (IsUtf16(charset)) {
    if (code >= 0x10000) AppendUnit(0xd800 + ((code - 0x10000) >> 10), charset, bytes);
    AppendUnit(code >= 0x10000 ? 0xdc00 + (code & 0x3ff) : code, charset, bytes);
    return true;
  }
  if (code < 0x80 || (code >= 0xa0 && code <= 0xff)) {
    bytes += static_cast<char>(code);
    return true;
  }
  const auto* found = std::find(kWindows1252.begin(), kWindows1252.end(), code);
  if (found == kWindows1252.end()) return false;
  bytes += static_cast<char>(0x80 + (found - kWindows1252.begin()));
  return true;
}

std::string_view MarkOf(Encoding encoding) {
  if (!encoding.byte_order_mark) return {};
  if (encoding.charset == Charset::kUtf16Le) return kUtf16LeMark;
  return encoding.charset == Charset::kUtf16Be ? kUtf16BeMark : kUtf8Mark;
}

}  // namespace

std::optional<Encoding> DetectEncoding(std::string_view bytes) {
  const bool has_nul = bytes.substr(0, kSniffedBytes).find('\0') != std::string_view::npos;
  for (const Charset charset : {Charset::kUtf16Le, Charset::kUtf16Be}) {
    const Encoding encoding{charset, bytes.starts_with(MarkOf({charset, true}))};
    if ((encoding.byte_order_mark || has_nul) && ReadsAsUtf16(bytes, encoding)) return encoding;
  }
  if (has_nul) return std::nullopt;
  if (bytes.starts_with(kUtf8Mark)) return Encoding{Charset::kUtf8, true};
  return Encoding{IsMostlyUtf8(bytes) ? Charset::kUtf8 : Charset::kWindows1252};
}

size_t ByteOrderMarkSize(Encoding encoding) { return MarkOf(encoding).size(); }

std::string ToUtf8(std::string_view bytes, Charset charset) {
  if (charset == Charset::kUtf8) return std::string(bytes);
  std::string text;
  if (charset == Charset::kWindows1252) {
    for (const unsigned char byte : bytes) {
      AppendCharacter(byte >= 0x80 && byte < 0xa0 ? kWindows1252[byte - 0x80] : byte, text);
    }
    return text;
  }
  for (size_t at = 0; at + 1 < bytes.size(); at += 2) {
    char32_t code = UnitAt(bytes, at, charset);
    const char32_t next = at + 3 < bytes.size() ? UnitAt(bytes, at + 2, charset) : 0;
    if ((code & 0xfc00) == 0xd800 && (next & 0xfc00) == 0xdc00) {
      code = 0x10000 + ((code & 0x3ff) << 10) + (next & 0x3ff);
      at += 2;
    }
    AppendCharacter(code, text);
  }
  return text;
}

std::optional<DecodedText> Decode(std::string bytes) {
  const std::optional<Encoding> encoding = DetectEncoding(bytes);
  if (!encoding) return std::nullopt;
  bytes.erase(0, ByteOrderMarkSize(*encoding));
  if (encoding->charset != Charset::kUtf8) bytes = ToUtf8(bytes, encoding->charset);
  return DecodedText{std::move(bytes), *encoding};
}

StatusOr<std::string> Encode(std::string_view text, Encoding encoding) {
  std::string bytes(MarkOf(encoding));
  if (encoding.charset == Charset::kUtf8) return std::move(bytes.append(text));
  while (!text.empty()) {
    const auto [code, size] = DecodeAllowingSurrogates(text);
    if (!AppendEncoded(code, encoding.charset, bytes)) {
      return Error(ErrorCode::kUnsupportedFormat,
                   "the file is in {}, which has no \"{}\"; use an escape, or convert the file",
                   NameOf(encoding.charset), text.substr(0, size));
    }
    text.remove_prefix(size);
  }
  return bytes;
}

std::string_view NameOf(Charset charset) {
  constexpr std::array<std::string_view, 4> kNames = {"UTF-8", "UTF-16LE", "UTF-16BE",
                                                      "Windows-1252"};
  return kNames[static_cast<size_t>(charset)];
}

}  // namespace tandem
