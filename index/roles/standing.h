#pragma once

#include <cstdint>
#include <string_view>

namespace tandem {

// What a file is to its project, as far as its path tells. The most telling first.
enum class Standing : uint8_t {
  kProduct,
  kTooling,   // Build scripts, documentation and the like.
  kTrial,     // Tests, examples and benchmarks.
  kBorrowed,  // Vendored or generated.
};

// Only the part of `path` below `scope` counts, so that a folder of tests can be mapped too.
Standing StandingOf(std::string_view scope, std::string_view path);

// Whether the text says that a program wrote it, or is minified.
bool LooksGenerated(std::string_view text);

}  // namespace tandem
