// The work of indexing, in the two passes that need no lock: reading files for their words, and
// parsing contents for their outlines. Each batch becomes one commit, and so one resume point.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "index/model/backlog.h"
#include "index/model/parser.h"
#include "index/store/store.h"

namespace tandem {

struct WordBatch {
  // One for each change; nothing for a file that is gone.
  std::vector<std::optional<FileRecord>> files;
  // The contents that the store lacked, and their words.
  std::vector<ContentRecord> contents;
  std::vector<Block> words;
};

// Fails if it was stopped, or is to be tried again later.
StatusOr<WordBatch> ReadWords(const Root& root, std::span<const ChangePtr> changes, Store& store,
                              Parser& parser, const Cancellation& stop);

struct UnparsedContent {
  ContentId id;
  ContentKey key;
  Language language;
  std::vector<std::string> paths;
};

struct OutlineBatch {
  std::vector<ContentId> parsed;
  std::vector<std::string> encoded_outlines;
  std::vector<Block> names;
  std::vector<ContentId> timed_out;
  // No path has their text any more.
  std::vector<ContentId> vanished;
};

// If it is stopped, the batch holds what was done until then.
OutlineBatch ParseOutlines(const Root& root, std::span<const UnparsedContent> contents,
                           Parser& parser, const Cancellation& stop);

}  // namespace tandem
