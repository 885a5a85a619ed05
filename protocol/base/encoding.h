// Turns a file's bytes into UTF-8 text and back.
//
// Guarantee: Encode(Decode(bytes)) gives `bytes` again, so an edit made on the text changes only
// the bytes that it names. Line endings are part of the text and are never converted.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "protocol/base/status.h"

namespace tandem {

enum class Charset {
  kUtf8,  // Also UTF-8 with a few stray bytes, which are kept as they are.
  kUtf16Le,
  kUtf16Be,
  kWindows1252,  // Latin-1 and any other 8-bit encoding: each byte is one character.
};

struct Encoding {
  Charset charset = Charset::kUtf8;
  bool byte_order_mark = false;

  bool operator==(const Encoding&) const = default;
};

struct DecodedText {
  std::string text;  // Without a byte order mark.
  Encoding encoding;
};

// The encoding of a file that holds `bytes`, or starts with them; nothing if it is binary.
std::optional<Encoding> DetectEncoding(std::string_view bytes);

size_t ByteOrderMarkSize(Encoding encoding);

// Converts whole characters that follow the byte order mark.
std::string ToUtf8(std::string_view bytes, Charset charset);

// Nothing if `bytes` are binary.
std::optional<DecodedText> Decode(std::string bytes);

// Fails if `text` has a character that the encoding lacks.
StatusOr<std::string> Encode(std::string_view text, Encoding encoding);

std::string_view NameOf(Charset charset);

}  // namespace tandem
