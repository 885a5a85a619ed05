// The tests that bear on a source file.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "index/imports/module_finder.h"
#include "index/lookup/symbol.h"

namespace tandem {

// Strongest first.
enum class TestLink { kImport, kNameProximity, kSymbolMention };

// "import", "name_proximity" or "symbol_mention".
std::string_view NameOf(TestLink link);

struct RelatedTest {
  std::string path;
  // The strongest that holds.
  TestLink reason = TestLink::kImport;
  bool named_alike = false;
  // The source's names that stand in its code.
  std::vector<std::string> mentions;
};

// The tests that import `path` by way of other files, as through a package's index: those of the
// nearest level that has any.
std::vector<std::string> TestsThroughImporters(Search& search, ModuleFinder& modules,
                                               const std::string& path);

// For one query, on one thread.
class TestFinder {
 public:
  TestFinder(Search& search, ModuleFinder& modules);

  // The tests of `source`, likeliest first. Mentions are of `names` or, if there are none, of those
  // that no other file defines. Only the `most_read` likeliest candidates are looked into. A Rust
  // file that holds its own tests is one of them.
  std::vector<RelatedTest> TestsOf(const Outlined& source, std::span<const std::string> names = {},
                                   size_t most_read = SIZE_MAX);

 private:
  std::vector<size_t> NamedAfter(const std::string& source) const;
  std::vector<size_t> Mentioning(std::string_view word) const;

  Search& search_;
  ModuleFinder& modules_;
  std::vector<SnapshotFile> tests_;
  std::vector<std::string> sources_;
  // Indexes into `tests_`.
  absl::flat_hash_map<ContentId, std::vector<size_t>> by_content_;
  absl::flat_hash_map<std::string, std::vector<size_t>> by_subject_;
};

}  // namespace tandem
