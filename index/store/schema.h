// What the index keeps in LMDB.
//
// Facts belong to a content, which is a text in a language, not to a path. So a moved file, a
// copy and a branch that comes back cost no parsing. A content that no path holds any more stays
// as a spare until there are too many spares.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "index/store/lmdb.h"
#include "index/syntax/language.h"
#include "protocol/base/file.h"

namespace tandem {

// Raise this whenever a table's layout or the cutting of terms changes, so that the index is
// rebuilt.
inline constexpr uint32_t kSchemaVersion = 4;

// A hash of the text, seeded by the language.
using ContentKey = uint64_t;
// Counts from 1 and is never reused, so a segment may safely name contents that are gone.
using ContentId = uint32_t;
inline constexpr ContentId kNoContent = 0;

namespace table {
enum : lmdb::Table {
  kMeta,        // name -> version or counter
  kFiles,       // path -> FileRecord
  kSkipped,     // path -> FileRecord, for source files that have no content
  kContents,    // id -> ContentRecord
  kContentIds,  // key -> id
  kHolders,     // id, hash of path -> path
  kSpares,      // id -> when the last path let go of it
  kUnparsed,    // id -> nothing: the outline is still to be made
  kTimedOut,    // id -> nothing: making the outline took too long
  kOutlines,    // id -> encoded Outline
  kSegments,    // dictionary, segment -> size, the id of each document
  kBlocks,      // segment, last term -> block
  kLetters,     // segment, last term -> BlockLetters, for a block of names
};
inline constexpr const char* kNames[] = {"meta",     "files",  "skipped",  "contents",  "ids",
                                         "holders",  "spares", "unparsed", "timed out", "outlines",
                                         "segments", "blocks", "letters"};
}  // namespace table

// Why a file has no content in the index.
enum class Skip : uint8_t { kNone, kSymlink, kBinary, kTooLarge, kUnreadable, kTimedOut };

struct FileRecord {
  std::string path;
  FileStamp stamp;
  // False if the file was read so soon after a write that another could leave the same stamp.
  bool stamp_trusted = false;
  Language language = Language::kNone;
  Skip skip = Skip::kNone;
  ContentKey key = 0;
  ContentId content = kNoContent;
};

struct ContentRecord {
  ContentKey key = 0;
  Language language = Language::kNone;
  uint32_t bytes = 0;
  uint32_t words = 0;
};

// The path itself, so that a folder's files are neighbours, unless it is too long for a key.
std::string KeyOfPath(std::string_view path);
// A prefix of the key of every path that starts with `path_prefix`.
std::string_view KeyPrefixOfPaths(std::string_view path_prefix);

std::string EncodeRecord(const FileRecord& file);
std::string EncodeRecord(const ContentRecord& content);
FileRecord DecodeFileRecord(std::string_view key, std::string_view value);
ContentRecord DecodeContentRecord(std::string_view value);

// Adds to a counter in kMeta, which starts at zero, and returns its new value.
uint64_t AddToCounter(lmdb::Transaction& transaction, std::string_view name, int64_t amount);

}  // namespace tandem
