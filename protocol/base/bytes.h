// The building blocks of tandem's stored formats: varints, strings and sortable keys.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace tandem {

inline void AppendVarint(uint64_t value, std::string& out) {
  for (; value >= 0x80; value >>= 7) out += static_cast<char>(value | 0x80);
  out += static_cast<char>(value);
}

// Small magnitudes of either sign take one byte.
inline void AppendSignedVarint(int64_t value, std::string& out) {
  AppendVarint((static_cast<uint64_t>(value) << 1) ^ static_cast<uint64_t>(value >> 63), out);
}

inline void AppendString(std::string_view value, std::string& out) {
  AppendVarint(value.size(), out);
  out += value;
}

// Big-endian, so that keys sort as their numbers do.
template <class Unsigned>
void AppendFixed(Unsigned value, std::string& out) {
  for (int shift = 8 * (sizeof value - 1); shift >= 0; shift -= 8) {
    out += static_cast<char>(value >> shift);
  }
}

template <class Unsigned>
std::string FixedKey(Unsigned value) {
  std::string key;
  AppendFixed(value, key);
  return key;
}

// Reads what the functions above wrote. Reading past the end yields zeros and clears ok().
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

  bool ok() const { return ok_; }
  bool done() const { return rest_.empty(); }
  std::string_view rest() const { return rest_; }

  uint64_t Varint() {
    uint64_t value = 0;
    for (int shift = 0; shift < 64 && !rest_.empty(); shift += 7) {
      const auto byte = static_cast<unsigned char>(rest_.front());
      rest_.remove_prefix(1);
      value |= static_cast<uint64_t>(byte & 0x7f) << shift;
      if (byte < 0x80) return value;
    }
    Fail();
    return 0;
  }

  int64_t SignedVarint() {
    const uint64_t value = Varint();
    return static_cast<int64_t>((value >> 1) ^ (0 - (value & 1)));
  }

  std::string_view Bytes(uint64_t size) {
    if (size > rest_.size()) Fail();
    const std::string_view bytes = rest_.substr(0, size);
    rest_.remove_prefix(bytes.size());
    return bytes;
  }

  std::string_view String() { return Bytes(Varint()); }

  template <class Unsigned>
  Unsigned Fixed() {
    Unsigned value = 0;
    for (const unsigned char byte : Bytes(sizeof value)) value = value << 8 | byte;
    return value;
  }

 private:
  void Fail() {
    ok_ = false;
    rest_ = {};
  }

  std::string_view rest_;
  bool ok_ = true;
};

}  // namespace tandem
