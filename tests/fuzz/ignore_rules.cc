// A path on the first line, then an ignore file.
#include <fnmatch.h>

#include "index/files/ignore_list.h"
#include "protocol/base/path.h"
#include "protocol/base/strings.h"
#include "tests/fuzz/fuzz.h"

namespace tandem {
namespace {

// gitignore(5), line by line, with none of IgnoreList's short cuts.
std::optional<bool> IgnoresPlainly(std::string_view file, std::string_view path, EntryKind kind,
                                   LetterCase letter_case) {
  std::optional<bool> verdict;
  for (std::string_view line : Split(file, '\n')) {
    const auto is_last_escaped = [&] {
      const std::string_view before = line.substr(0, line.size() - 1);
      return (before.size() - (before.find_last_not_of('\\') + 1)) % 2 == 1;
    };
    while (line.ends_with(' ') && !is_last_escaped()) line.remove_suffix(1);
    if (line.starts_with('#')) continue;
    const bool negated = line.starts_with('!');
    if (negated) line.remove_prefix(1);
    if (line.ends_with('/') && kind != EntryKind::kFolder) continue;
    if (line.ends_with('/')) line.remove_suffix(1);
    const std::string_view subject = line.find('/') == line.npos ? NameOfFile(path) : path;
    if (line.starts_with('/')) line.remove_prefix(1);
    if (!line.empty() && MatchesGlob(line, subject, letter_case)) verdict = !negated;
  }
  return verdict;
}

bool IsPlain(std::string_view text) {
  return std::ranges::all_of(text, [](char c) { return c == '\n' || (c >= ' ' && c <= '~'); });
}

// As Windows saves it.
std::string WithMarkAndCrlf(std::string_view file) {
  std::string saved = "\xef\xbb\xbf";
  for (const char c : file) saved += c == '\n' ? "\r\n" : std::string(1, c);
  return saved;
}

}  // namespace

void Fuzz(std::string_view input) {
  const std::string path(TakeLine(input));
  if (path.empty() || path.ends_with('/')) return;
  for (const LetterCase letter_case : {LetterCase::kExact, LetterCase::kIgnored}) {
    const IgnoreList list(input, letter_case);
    for (const EntryKind kind : {EntryKind::kFile, EntryKind::kFolder}) {
      const std::optional<bool> verdict = list.Ignores(path, kind);
      if (!IsPlain(input)) continue;
      REQUIRE(verdict == IgnoresPlainly(input, path, kind, letter_case));
      REQUIRE(verdict == IgnoreList(WithMarkAndCrlf(input), letter_case).Ignores(path, kind));
    }
  }

  // The C library agrees, but for `**`, sets and escaped slashes, where git has rules of its own.
  const std::string glob(TakeLine(input));
  const auto has = [&](std::string_view part) { return glob.find(part) != std::string::npos; };
  if (IsPlain(glob) && IsPlain(path) && !has("**") && !has("[") && !has("\\/"))
    REQUIRE(MatchesGlob(glob, path) == (fnmatch(glob.c_str(), path.c_str(), FNM_PATHNAME) == 0));
}

}  // namespace tandem
