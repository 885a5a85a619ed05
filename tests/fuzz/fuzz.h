// What the fuzzers share. Each defines Fuzz(), and states its properties with REQUIRE.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string_view>

#define REQUIRE(condition) ((condition) ? void() : ::tandem::Refute(#condition, __FILE__, __LINE__))

namespace tandem {

[[noreturn]] inline void Refute(const char* condition, const char* file, int line) {
  std::fprintf(stderr, "%s:%d: this does not hold: %s\n", file, line, condition);
  std::abort();
}

// Removes and returns what comes before the first `separator`, so that seeds can be plain text.
inline std::string_view TakeUntil(std::string_view& input, std::string_view separator) {
  const std::string_view taken = input.substr(0, input.find(separator));
  input.remove_prefix(std::min(taken.size() + separator.size(), input.size()));
  return taken;
}

inline std::string_view TakeLine(std::string_view& input) { return TakeUntil(input, "\n"); }

void Fuzz(std::string_view input);

}  // namespace tandem

// NOLINTNEXTLINE(misc-definitions-in-headers): each program has one source file.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  tandem::Fuzz({reinterpret_cast<const char*>(data), size});
  return 0;
}
