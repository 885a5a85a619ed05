#pragma once

#include "protocol/api/operation.h"
#include "protocol/api/page.h"

namespace tandem::api {

struct Files {
  static constexpr Spec kSpec{
      .name = "files",
      .summary = "List a folder, or find files by glob. Ignored files are left out.",
      .data = "`total, hasMore, entries[{path, type}]`, where `type` is `file` or `directory`"};

  struct Params {
    void Declare(Fields& fields);

    std::string path;
    std::string glob;
    bool recursive = false;
    bool on_disk = false;
    std::optional<int64_t> limit;
    int64_t offset = 0;
  };

  struct Entry {
    std::string path;
    bool is_folder = false;
    bool is_symlink = false;
  };

  struct Result : Page<Entry> {
    std::string ToText() const;
    void ToJson(Json& data) const;

    std::string folder;
  };
};

}  // namespace tandem::api
