// The contents of files, stored once however many records use them.
//
// An image is cut into chunks where its content says, so the versions of a large file share all
// but the chunks that an edit touched. Deltas would be smaller still, but then pruning one
// transaction would mean rewriting the next. A blob's id is its hash, or the next number that
// holds no other bytes: blobs are shared only after comparing them, so a collision does no harm.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "editing/record.h"
#include "index/store/lmdb.h"

namespace tandem::editing {

// Each call is to be matched by one of ReleaseImage.
ImageId RetainImage(lmdb::Transaction& transaction, std::string_view bytes);
void ReleaseImage(lmdb::Transaction& transaction, ImageId id);

// Nothing if any part of it is missing.
std::optional<std::string> LoadImage(lmdb::Transaction& transaction, ImageId id);

}  // namespace tandem::editing
