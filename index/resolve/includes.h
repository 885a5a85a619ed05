// What a file of C or C++ sees through `#include`.
#pragma once

#include <absl/container/flat_hash_set.h>

#include <string>
#include <vector>

#include "index/resolve/program.h"

namespace tandem::resolve {

bool IsHeader(std::string_view path);

// Follows includes, the nearest first, and only as far as each question needs. One thread uses it.
class IncludeWalk {
 public:
  // `start` must outlive the walk.
  IncludeWalk(Program& program, const std::string& start)
      : program_(program), queue_{&start}, reached_{std::string_view(start)} {}

  bool Reaches(std::string_view path);
  // Whether an include that depends on the build, such as `<asm/io.h>`, may lead to `header`.
  bool MayReach(std::string_view header);

 private:
  Program& program_;
  std::vector<const std::string*> queue_;
  size_t next_ = 0;
  absl::flat_hash_set<std::string_view> reached_;
  // The first parts of the includes that lead to no one file.
  absl::flat_hash_set<std::string_view> unsettled_;
};

// The files that are compiled together with a source file: what includes it, and what any of those
// include. Threads may share it.
class TranslationUnits {
 public:
  // `source` must outlive it.
  TranslationUnits(Program& program, const std::string& source)
      : program_(program), source_(source) {}

  bool Hold(const std::string& path);

 private:
  Program& program_;
  const std::string& source_;
  std::mutex mutex_;
  std::vector<Importer> includers_;
  std::vector<IncludeWalk> walks_;
};

}  // namespace tandem::resolve
