// Any bytes as a client's config, in JSON and in TOML. Set-up adds its entry once, and a revert
// gives the first bytes back.
#include <nlohmann/json.hpp>

#include "clients/setup/entry.h"
#include "tests/fuzz/fuzz.h"

namespace tandem {
namespace {

void CheckRoundTrip(const setup::Entry& entry, std::string_view original) {
  std::string text(original);
  setup::Written written;
  std::vector<std::string> notes;
  if (const Status added = Reconcile(entry, {}, text, written, notes); !added.ok()) {
    REQUIRE(CodeOf(added) != ErrorCode::kInternal);
    return;
  }
  const std::string with_entry = text;
  REQUIRE(Reconcile(entry, {}, text, written, notes).ok() && text == with_entry);
  REQUIRE(Reconcile(entry, {.revert = true}, text, written, notes).ok());
  // An entry that was there before goes too.
  if (original.find("tandem") == std::string_view::npos) REQUIRE(text == original);
}

}  // namespace

void Fuzz(std::string_view input) {
  const auto keys = [](std::string_view) { return std::vector<std::string>{"a", "b", "tandem"}; };
  const auto value = [](bool) { return Json{{"command", "tandem"}, {"args", {"mcp"}}}; };
  CheckRoundTrip(setup::JsonEntry{keys, value}, input);

  const auto table = [](const std::string&, bool) { return "[a.tandem]\nargs = [\"mcp\"]"; };
  CheckRoundTrip(setup::BlockEntry{{"#"}, table, "a.tandem"}, input);
}

}  // namespace tandem
