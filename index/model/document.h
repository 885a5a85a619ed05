#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "index/store/schema.h"
#include "protocol/base/path.h"
#include "protocol/base/text.h"

namespace tandem {

// One version of one file's text, from the disk or from an editor. Immutable, so threads share it.
class Document {
 public:
  Document(std::string path, std::string text) : path_(std::move(path)), text_(std::move(text)) {}

  // Fails with kUnsupportedFormat if `bytes` are binary.
  static StatusOr<std::shared_ptr<const Document>> FromBytes(std::string path, std::string bytes);

  const std::string& path() const { return path_; }
  const std::string& text() const { return text_; }

  // Each is worked out on first use.
  Language language() const;
  ContentKey key() const;
  const LineIndex& lines() const;

  // Whether this is the text that the index found at this path. If so, its language is known, and
  // it is spared the search for C++ that a header takes.
  bool IsStill(const FileRecord& record) const;

 private:
  void Identify() const;

  const std::string path_;
  const std::string text_;

  mutable std::once_flag identified_;
  mutable Language language_ = Language::kNone;
  mutable ContentKey key_ = 0;
  mutable std::once_flag lines_counted_;
  mutable std::optional<LineIndex> lines_;
};

using DocumentPtr = std::shared_ptr<const Document>;

// For a file that starts with `bytes`, and has no encoding that is known.
Status NotTextError(std::string_view path, std::string_view bytes);

// Whether a later write is sure to change `stamp`. Clocks of file systems tick as slowly as every
// two seconds, so a write just after a recent one can leave it as it is.
bool IsSettled(const FileStamp& stamp);

}  // namespace tandem
