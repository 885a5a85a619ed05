// Any bytes as git's config, and as its index, which may have a shared one after `=====`.
#include <sys/mman.h>
#include <unistd.h>

#include "index/files/git_config.h"
#include "index/files/git_index.h"
#include "protocol/base/strings.h"
#include "tests/fuzz/fuzz.h"

namespace tandem {
namespace {

void CheckIndex(std::string_view input, GitIndex::Format format) {
  const std::string_view bytes = TakeUntil(input, "=====");
  const StatusOr<GitIndex> index =
      GitIndex::Parse(bytes, format, [&](std::string_view) { return std::string(input); });
  if (!index.ok()) return;
  REQUIRE(index->Difference(*index).empty());
  for (const GitIndex::Entry& entry : index->Difference(GitIndex())) {
    REQUIRE(index->HasFile(entry.path) || index->HasSubmodule(entry.path));
    REQUIRE(index->StateOf(entry.path) != nullptr);
    const size_t slash = entry.path.rfind('/');
    if (slash != std::string_view::npos) REQUIRE(index->HasAnyUnder(entry.path.substr(0, slash)));
  }
}

// Nothing after a syntax error.
std::optional<std::string> SettingIn(const std::string& text) {
  const Descriptor file(memfd_create("config", 0));
  REQUIRE(write(file.get(), text.data(), text.size()) == std::ssize(text));
  Inputs inputs;
  GitConfig config("/missing/.git", "/missing", inputs);
  config.Load(fmt::format("/proc/self/fd/{}", file.get()));
  return inputs.problems().empty() ? config.Text("last.key") : std::nullopt;
}

void CheckConfig(std::string_view input) {
  // An include would read whichever file of this machine the fuzzer names.
  if (ToLower(input).find("include") != std::string::npos) return;
  // Nothing valid swallows the lines after it.
  REQUIRE(SettingIn(std::string(input) + "\n\n[last]\nkey = kept").value_or("kept") == "kept");

  std::string quoted;
  for (const char c : input) {
    if (c == '"' || c == '\\' || c == '\n') quoted += '\\';
    quoted += c == '\n' ? 'n' : c;
  }
  REQUIRE(SettingIn("[last]\nkey = \"" + quoted + "\" # comment") == input);
}

}  // namespace

void Fuzz(std::string_view input) {
  CheckIndex(input, {.with_states = true});
  CheckIndex(input, {.hash_size = 32, .letter_case = LetterCase::kIgnored, .with_states = true});
  CheckConfig(input);
}

}  // namespace tandem
