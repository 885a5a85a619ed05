#include "index/store/store_writer.h"

#include <algorithm>

#include "protocol/base/hash.h"

namespace tandem {
namespace {

// A content weighs its text plus this, so that many tiny ones count for something.
constexpr int64_t kWeightOverhead = 4096;
// Even a small workspace may keep this weight of spares.
constexpr uint64_t kLeastSpareAllowance = 2 << 20;
constexpr uint64_t kPeakFade = 256;

constexpr std::string_view kTotalWeight = "total weight";
constexpr std::string_view kSpareWeight = "spare weight";
constexpr std::string_view kPeakWeight = "peak weight";

std::string HolderKey(ContentId content, std::string_view path) {
  return FixedKey(content) + FixedKey(StableHash(path));
}

}  // namespace

void StoreWriter::AddContents(std::span<const ContentRecord> contents,
                              std::span<const Block> words) {
  std::vector<ContentId> ids;
  int64_t weight = 0;
  for (const ContentRecord& content : contents) {
    // Another batch may have met the same text first.
    if (FindContent(content.key) != kNoContent) {
      ids.push_back(kNoContent);
      continue;
    }
    ids.push_back(AddToCounter(transaction_, "contents", 1));
    const std::string id = FixedKey(ids.back());
    transaction_.Append(table::kContents, id, EncodeRecord(content));
    transaction_.Append(table::kSpares, id, {});
    transaction_.Put(table::kContentIds, FixedKey(content.key), id);
    weight += content.bytes + kWeightOverhead;
  }
  AddToCounter(transaction_, kTotalWeight, weight);
  AddToCounter(transaction_, kSpareWeight, weight);
  AddSegment(transaction_, Dictionary::kWords, ids, words);
}

bool StoreWriter::PutFile(FileRecord file) {
  file.content = file.skip == Skip::kNone ? FindContent(file.key) : kNoContent;
  if (file.skip == Skip::kNone && file.content == kNoContent) return false;
  const bool keeps_content =
      file.content != kNoContent && File(file.path).value_or(FileRecord()).content == file.content;
  if (!keeps_content) RemoveFile(file.path);
  const std::string key = KeyOfPath(file.path);
  const std::string value = EncodeRecord(file);
  transaction_.Put(table::kFiles, key, value);

  const bool is_source = IsCode(file.language);
  if (file.content == kNoContent) {
    if (is_source && file.skip != Skip::kSymlink) transaction_.Put(table::kSkipped, key, value);
    return true;
  }
  if (!keeps_content) Hold(file.content, file.path);
  if (is_source && !CountsOf(file.content) && !TimedOut(file.content)) {
    transaction_.Put(table::kUnparsed, FixedKey(file.content), {});
  }
  return true;
}

void StoreWriter::RemoveFile(std::string_view path) {
  const std::optional<FileRecord> file = File(path);
  if (!file) return;
  transaction_.Delete(table::kFiles, KeyOfPath(path));
  transaction_.Delete(table::kSkipped, KeyOfPath(path));
  if (file->content != kNoContent) Release(file->content, path);
}

void StoreWriter::Hold(ContentId content, std::string_view path) {
  transaction_.Put(table::kHolders, HolderKey(content, path), path);
  if (!transaction_.Get(table::kSpares, FixedKey(content))) return;
  transaction_.Delete(table::kSpares, FixedKey(content));
  AddToCounter(transaction_, kSpareWeight, -WeightOf(content));
}

void StoreWriter::Release(ContentId content, std::string_view path) {
  transaction_.Delete(table::kHolders, HolderKey(content, path));
  bool held = false;
  transaction_.Scan(table::kHolders, FixedKey(content), [&](auto, auto) {
    held = true;
    return false;
  });
  if (held) return;
  ForgoOutline(content);
  transaction_.Put(table::kSpares, FixedKey(content),
                   FixedKey(AddToCounter(transaction_, "releases", 1)));
  AddToCounter(transaction_, kSpareWeight, WeightOf(content));
}

void StoreWriter::PutOutline(ContentId content, std::string_view encoded_outline) {
  ForgoOutline(content);
  if (Content(content)) transaction_.Put(table::kOutlines, FixedKey(content), encoded_outline);
}

void StoreWriter::MarkTimedOut(ContentId content) {
  ForgoOutline(content);
  if (Content(content)) transaction_.Put(table::kTimedOut, FixedKey(content), {});
}

void StoreWriter::ForgoOutline(ContentId content) {
  transaction_.Delete(table::kUnparsed, FixedKey(content));
}

void StoreWriter::AddNames(std::span<const ContentId> contents, std::span<const Block> names) {
  AddSegment(transaction_, Dictionary::kNames, contents, names);
}

void StoreWriter::CollectGarbage() {
  const uint64_t spare = AddToCounter(transaction_, kSpareWeight, 0);
  const uint64_t in_use = AddToCounter(transaction_, kTotalWeight, 0) - spare;
  // The peak fades with each change, so that a branch with few files does not evict the others at
  // once, and a folder that is now ignored does not slow searches for ever.
  const uint64_t last_peak = AddToCounter(transaction_, kPeakWeight, 0);
  const uint64_t peak = std::max(in_use, last_peak - last_peak / kPeakFade);
  AddToCounter(transaction_, kPeakWeight, static_cast<int64_t>(peak - last_peak));
  const uint64_t allowance = std::max(peak + peak / 4, kLeastSpareAllowance);
  if (spare <= allowance) return;

  std::vector<std::pair<uint64_t, ContentId>> spares;
  transaction_.Scan(table::kSpares, {}, [&](std::string_view key, std::string_view released) {
    spares.emplace_back(ByteReader(released).Fixed<uint64_t>(), ByteReader(key).Fixed<ContentId>());
    return true;
  });
  std::ranges::sort(spares);
  int64_t weight = 0;
  for (const auto& [released, content] : spares) {
    // Down to half, so that the scan of every segment below is rare.
    if (spare - weight <= allowance / 2) break;
    weight += WeightOf(content);
    Forget(content);
  }
  AddToCounter(transaction_, kSpareWeight, -weight);
  AddToCounter(transaction_, kTotalWeight, -weight);
  CompactSegments(transaction_, Dictionary::kWords);
  CompactSegments(transaction_, Dictionary::kNames);
}

void StoreWriter::Forget(ContentId content) {
  transaction_.Delete(table::kContentIds, FixedKey(Content(content).value_or(ContentRecord()).key));
  for (const lmdb::Table table :
       {table::kContents, table::kSpares, table::kTimedOut, table::kOutlines}) {
    transaction_.Delete(table, FixedKey(content));
  }
}

int64_t StoreWriter::WeightOf(ContentId content) const {
  return Content(content).value_or(ContentRecord()).bytes + kWeightOverhead;
}

}  // namespace tandem
