#include "index/store/store_reader.h"

#include <algorithm>

#include "index/store/terms.h"
#include "protocol/base/path.h"

namespace tandem {

std::optional<FileRecord> StoreReader::File(std::string_view path) const {
  const std::string key = KeyOfPath(path);
  const std::optional<std::string_view> value = transaction_.Get(table::kFiles, key);
  if (!value) return std::nullopt;
  return DecodeFileRecord(key, *value);
}

void StoreReader::ForEachFile(std::string_view scope,
                              const std::function<void(FileRecord)>& visit) const {
  if (std::optional<FileRecord> file = File(scope)) visit(*std::move(file));
  const std::string prefix = scope.empty() ? "" : std::string(scope) + '/';
  transaction_.Scan(table::kFiles, KeyPrefixOfPaths(prefix), [&](auto key, auto value) {
    FileRecord file = DecodeFileRecord(key, value);
    if (file.path.starts_with(prefix)) visit(std::move(file));
    return true;
  });
}

std::vector<FileRecord> StoreReader::SkippedSources() const {
  std::vector<FileRecord> files;
  transaction_.Scan(table::kSkipped, {}, [&](auto key, auto value) {
    files.push_back(DecodeFileRecord(key, value));
    return true;
  });
  transaction_.Scan(table::kTimedOut, {}, [&](std::string_view key, auto /*value*/) {
    for (std::string& path : PathsOf(ByteReader(key).Fixed<ContentId>())) {
      files.push_back({.path = std::move(path), .skip = Skip::kTimedOut});
    }
    return true;
  });
  return files;
}

ContentId StoreReader::FindContent(ContentKey key) const {
  return ByteReader(transaction_.Get(table::kContentIds, FixedKey(key)).value_or(""))
      .Fixed<ContentId>();
}

std::optional<ContentRecord> StoreReader::Content(ContentId content) const {
  const auto value = transaction_.Get(table::kContents, FixedKey(content));
  if (!value) return std::nullopt;
  return DecodeContentRecord(*value);
}

std::vector<std::string> StoreReader::PathsOf(ContentId content) const {
  std::vector<std::string> paths;
  transaction_.Scan(table::kHolders, FixedKey(content), [&](auto /*key*/, std::string_view path) {
    paths.emplace_back(path);
    return true;
  });
  return paths;
}

std::optional<Outline> StoreReader::OutlineOf(ContentId content) const {
  const auto bytes = transaction_.Get(table::kOutlines, FixedKey(content));
  if (!bytes) return std::nullopt;
  std::optional<Outline> outline = DecodeOutline(*bytes);
  if (!outline) transaction_.ReportDamage();
  return outline;
}

std::optional<OutlineCounts> StoreReader::CountsOf(ContentId content) const {
  const auto bytes = transaction_.Get(table::kOutlines, FixedKey(content));
  if (!bytes) return std::nullopt;
  return DecodeOutlineCounts(*bytes);
}

bool StoreReader::TimedOut(ContentId content) const {
  return transaction_.Get(table::kTimedOut, FixedKey(content)).has_value();
}

uint64_t StoreReader::UnparsedCount() const { return transaction_.Count(table::kUnparsed); }

bool StoreReader::IsUnparsed(ContentId content) const {
  return transaction_.Get(table::kUnparsed, FixedKey(content)).has_value();
}

void StoreReader::ForEachUnparsed(const std::function<bool(ContentId)>& visit) const {
  transaction_.Scan(table::kUnparsed, {}, [&](std::string_view key, auto /*value*/) {
    return visit(ByteReader(key).Fixed<ContentId>());
  });
}

std::vector<TermHit> StoreReader::Definers(std::string_view name) const {
  return LookUpTerm(transaction_, Dictionary::kNames, name);
}

std::vector<ContentId> StoreReader::Mentioners(std::string_view name) const {
  std::optional<std::vector<ContentId>> common;
  ForEachTerm(name, [&](std::string_view term) {
    if (common && common->empty()) return;
    std::vector<ContentId> holders;
    for (const TermHit& hit : LookUpTerm(transaction_, Dictionary::kWords, term)) {
      if (!common || std::binary_search(common->begin(), common->end(), hit.content)) {
        holders.push_back(hit.content);
      }
    }
    std::sort(holders.begin(), holders.end());
    common = std::move(holders);
  });
  if (common) return *std::move(common);
  std::vector<ContentId> all;
  transaction_.Scan(table::kContents, {}, [&](std::string_view key, auto /*value*/) {
    all.push_back(ByteReader(key).Fixed<ContentId>());
    return true;
  });
  return all;
}

}  // namespace tandem
