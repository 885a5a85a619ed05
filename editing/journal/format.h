// The journal's stored format, which every later release has to be able to read.
//
// Version 1. Numbers in keys are 8 bytes, big-endian; numbers in values are varints.
//
//   meta        "version"; "last", the latest transaction number; "bytes", the size to prune by
//   records     transaction number -> record
//   unfinished  transaction number -> nothing, for as long as it is `prepared`
//   blobs       id -> a chunk of a file, or an image: the ids of its chunks, 8 bytes each
//   uses        id -> how many times records use the blob
//
// A record is a run of fields, each a varint tag, a varint length and that many bytes; a file is
// a field that holds such a run. A reader skips the tags it does not know, and of a field that is
// not a list it takes the last. So a record is amended by appending, which keeps the fields that a
// later release wrote. A new field needs a new version only if ignoring it would do harm.
// No version may drop a table or change how "version" is stored, or an older release would call
// the journal damaged. tests/e2e/formats holds a journal of each version.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "editing/record.h"
#include "index/store/lmdb.h"

namespace tandem::editing {

inline constexpr uint64_t kFormatVersion = 1;

enum JournalTable : lmdb::Table { kMeta, kRecords, kUnfinished, kBlobs, kUses };
lmdb::Options JournalTables();

inline constexpr std::string_view kVersionKey = "version";
inline constexpr std::string_view kLastKey = "last";
inline constexpr std::string_view kBytesKey = "bytes";

// 0 if there is none.
uint64_t GetNumber(lmdb::Transaction& transaction, lmdb::Table table, std::string_view key);
void PutNumber(lmdb::Transaction& transaction, lmdb::Table table, std::string_view key,
               uint64_t number);

// Counts an entry with a value of `size` bytes into, or out of, the size of the journal.
void CountIn(lmdb::Transaction& transaction, size_t size);
void CountOut(lmdb::Transaction& transaction, size_t size);

std::string EncodeRecord(const Record& record);
std::optional<Record> DecodeRecord(uint64_t number, std::string_view bytes);

// To append to an encoded record.
std::string EncodeState(State state);
std::string EncodeRevertedBy(uint64_t transaction);

}  // namespace tandem::editing
