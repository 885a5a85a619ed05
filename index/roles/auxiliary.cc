#include "index/roles/auxiliary.h"

#include <algorithm>
#include <array>

#include "protocol/base/path.h"

namespace tandem {

bool IsAuxiliaryPath(std::string_view path) {
  constexpr auto kFolders = std::to_array<std::string_view>(
      {"test", "tests", "__tests__", "testdata", "testing", "spec", "fixtures", "example",
       "examples", "samples", "bench", "benches", "benchmarks", "vendor", "third_party"});
  // What lies below src/main is a package's name, such as com.example.
  for (std::string_view folder = ParentOf(path).substr(0, path.find("src/main/")); !folder.empty();
       folder = ParentOf(folder)) {
    if (std::find(kFolders.begin(), kFolders.end(), NameOfFile(folder)) != kFolders.end())
      return true;
  }
  const std::string_view stem = StemOf(path);
  return stem.starts_with("test_") || stem.ends_with("_test") || stem.ends_with(".test") ||
         stem.ends_with(".spec") || stem == "tests" || stem == "conftest";
}

bool PathPrecedes(std::string_view a, std::string_view b) {
  return std::pair(IsAuxiliaryPath(a), a) < std::pair(IsAuxiliaryPath(b), b);
}

}  // namespace tandem
