// The bridge's copy of a document that an editor has open, from which a new daemon learns of it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "protocol/lsp.h"

namespace tandem {

class OpenDocument {
 public:
  // `item` is the `textDocument` of a didOpen, for the file at the absolute `path`.
  OpenDocument(std::string path, const Json& item);

  const std::string& uri() const { return uri_; }
  int64_t version() const { return version_; }

  // After a failure the copy can no longer be trusted.
  Status Change(const Json& params, ColumnUnit unit);
  void Save() { clean_text_ = text_; }

  // The notifications that bring a daemon up to date. They start from the text that the disk last
  // had, or the daemon could not tell unsaved text from text that is merely out of date.
  std::vector<std::string> Replay() const;

 private:
  void CompareWithDisk();

  std::string path_;
  std::string uri_;
  std::string language_;
  int64_t version_;
  std::string text_;
  std::optional<std::string> clean_text_;
};

}  // namespace tandem
