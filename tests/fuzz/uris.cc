// Any bytes, as a URI and as a file's name.
#include "protocol/lsp.h"
#include "tests/fuzz/fuzz.h"

namespace tandem {
namespace {

void CheckRoundTrip(const std::string& path) {
  const std::string uri = lsp::UriOfPath(path);
  REQUIRE(std::ranges::all_of(uri, [](char c) { return c > ' ' && c <= '~'; }));
  REQUIRE(uri.find_first_of("?#\"\\") == std::string::npos);
  REQUIRE(lsp::PathOfUri(uri) == path);
}

}  // namespace

void Fuzz(std::string_view input) {
  if (input.find('\0') == std::string_view::npos) CheckRoundTrip("/a" + std::string(input));
  const std::optional<std::string> path = lsp::PathOfUri(input);
  if (!path) return;
  REQUIRE(path->starts_with('/'));
  // The system would take the part before a NUL for the whole.
  REQUIRE(path->find('\0') == std::string::npos);
  CheckRoundTrip(*path);
}

}  // namespace tandem
