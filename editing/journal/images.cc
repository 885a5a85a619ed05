#include "editing/journal/images.h"

#include <algorithm>
#include <array>

#include "editing/journal/format.h"
#include "protocol/base/bytes.h"
#include "protocol/base/hash.h"

namespace tandem::editing {
namespace {

// Where chunks end is no part of the format: changing it costs only some sharing.
constexpr size_t kLeastChunk = 16 << 10;
constexpr size_t kMostChunk = 128 << 10;
constexpr int kBoundaryBits = 14;

// A gear hash, which depends on the last 64 bytes alone, so an insertion moves no later boundary.
size_t FirstChunkSize(std::string_view bytes) {
  static const std::array<uint64_t, 256> gears = [] {
    std::array<uint64_t, 256> table{};
    for (size_t byte = 0; byte < table.size(); ++byte) table[byte] = StableHash("gear", byte);
    return table;
  }();
  const size_t most = std::min(bytes.size(), kMostChunk);
  uint64_t hash = 0;
  for (size_t at = kLeastChunk; at < most; ++at) {
    hash = (hash << 1) + gears[static_cast<unsigned char>(bytes[at])];
    if (hash >> (64 - kBoundaryBits) == 0) return at + 1;
  }
  return most;
}

uint64_t RetainBlob(lmdb::Transaction& transaction, std::string_view bytes) {
  for (uint64_t id = StableHash(bytes);; ++id) {
    const std::string key = FixedKey(id);
    const std::optional<std::string_view> stored = transaction.Get(kBlobs, key);
    if (stored && *stored != bytes) continue;
    if (!stored) {
      transaction.Put(kBlobs, key, bytes);
      CountIn(transaction, bytes.size());
    }
    PutNumber(transaction, kUses, key, GetNumber(transaction, kUses, key) + 1);
    return id;
  }
}

void ReleaseBlob(lmdb::Transaction& transaction, std::string_view key) {
  if (const uint64_t uses = GetNumber(transaction, kUses, key); uses > 1) {
    PutNumber(transaction, kUses, key, uses - 1);
    return;
  }
  if (const auto stored = transaction.Get(kBlobs, key)) CountOut(transaction, stored->size());
  transaction.Delete(kBlobs, key);
  transaction.Delete(kUses, key);
}

}  // namespace

ImageId RetainImage(lmdb::Transaction& transaction, std::string_view bytes) {
  std::string chunks;
  while (!bytes.empty()) {
    const size_t size = FirstChunkSize(bytes);
    AppendFixed(RetainBlob(transaction, bytes.substr(0, size)), chunks);
    bytes.remove_prefix(size);
  }
  return RetainBlob(transaction, chunks);
}

void ReleaseImage(lmdb::Transaction& transaction, ImageId id) {
  const std::string chunks(transaction.Get(kBlobs, FixedKey(id)).value_or(""));
  for (ByteReader keys(chunks); !keys.done();) {
    ReleaseBlob(transaction, FixedKey(keys.Fixed<uint64_t>()));
  }
  ReleaseBlob(transaction, FixedKey(id));
}

std::optional<std::string> LoadImage(lmdb::Transaction& transaction, ImageId id) {
  const std::optional<std::string_view> chunks = transaction.Get(kBlobs, FixedKey(id));
  if (!chunks) return std::nullopt;
  std::string bytes;
  for (ByteReader keys(*chunks); !keys.done();) {
    const std::optional<std::string_view> chunk = transaction.Get(kBlobs, keys.Bytes(sizeof id));
    if (!chunk) return std::nullopt;
    bytes += *chunk;
  }
  return bytes;
}

}  // namespace tandem::editing
