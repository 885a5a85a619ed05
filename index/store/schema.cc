#include "index/store/schema.h"

#include "protocol/base/bytes.h"
#include "protocol/base/hash.h"

namespace tandem {
namespace {

constexpr size_t kLongestPathKey = lmdb::kMaxKeyBytes - sizeof(uint64_t);

}  // namespace

std::string KeyOfPath(std::string_view path) {
  std::string key(KeyPrefixOfPaths(path));
  if (key.size() < path.size()) AppendFixed(StableHash(path), key);
  return key;
}

std::string_view KeyPrefixOfPaths(std::string_view path_prefix) {
  return path_prefix.substr(0, kLongestPathKey);
}

std::string EncodeRecord(const FileRecord& file) {
  std::string value;
  AppendVarint(file.stamp.size, value);
  AppendVarint(file.stamp.inode, value);
  AppendSignedVarint(file.stamp.modified_ns, value);
  AppendSignedVarint(file.stamp.changed_ns, value);
  value += static_cast<char>(file.stamp_trusted);
  value += static_cast<char>(file.language);
  value += static_cast<char>(file.skip);
  AppendFixed(file.key, value);
  AppendVarint(file.content, value);
  if (file.path.size() > kLongestPathKey) value += file.path;
  return value;
}

FileRecord DecodeFileRecord(std::string_view key, std::string_view value) {
  ByteReader reader(value);
  FileRecord file;
  file.stamp = {reader.Varint(), reader.Varint(), reader.SignedVarint(), reader.SignedVarint()};
  file.stamp_trusted = reader.Fixed<uint8_t>() != 0;
  file.language = static_cast<Language>(reader.Fixed<uint8_t>());
  file.skip = static_cast<Skip>(reader.Fixed<uint8_t>());
  file.key = reader.Fixed<ContentKey>();
  file.content = reader.Varint();
  file.path = reader.done() ? key : reader.rest();
  return file;
}

std::string EncodeRecord(const ContentRecord& content) {
  std::string value = FixedKey(content.key);
  value += static_cast<char>(content.language);
  AppendVarint(content.bytes, value);
  AppendVarint(content.words, value);
  return value;
}

ContentRecord DecodeContentRecord(std::string_view value) {
  ByteReader reader(value);
  return {.key = reader.Fixed<ContentKey>(),
          .language = static_cast<Language>(reader.Fixed<uint8_t>()),
          .bytes = static_cast<uint32_t>(reader.Varint()),
          .words = static_cast<uint32_t>(reader.Varint())};
}

uint64_t AddToCounter(lmdb::Transaction& transaction, std::string_view name, int64_t amount) {
  const std::string_view stored = transaction.Get(table::kMeta, name).value_or("");
  const uint64_t value = ByteReader(stored).Fixed<uint64_t>() + amount;
  if (amount != 0) transaction.Put(table::kMeta, name, FixedKey(value));
  return value;
}

}  // namespace tandem
