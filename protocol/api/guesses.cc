#include "protocol/api/guesses.h"

#include <algorithm>
#include <array>
#include <string>

#include "protocol/base/strings.h"

namespace tandem::api {
namespace {

// Both are lists of words, folded as by Fold. The first of `meant` that is on offer wins.
struct Habit {
  std::string_view said;
  std::string_view meant;
};

constexpr auto kArgumentHabits = std::to_array<Habit>({
    {"path paths file files filepath filename targetfile relativepath uri", "path filepath"},
    {"dir directory folder workdir workingdirectory cwd path", "cwd path"},
    {"pattern include filepattern", "glob query"},
    {"query q search regex regexp term keyword keywords text", "pattern query goal"},
    {"task question prompt description", "goal"},
    {"name symbolname identifier function oldname query from", "query symbol"},
    {"to", "newname"},
    {"cmd script", "command"},
    {"text stdin chars data command", "input"},
    {"id shell session sessionid", "shellid symbolid transaction"},
    {"search old oldstr oldstring oldtext find", "search diffs"},
    {"replace new newstr newstring newtext replacement content", "replace diffs"},
    {"edits changes sections", "diffs"},
    {"diff", "patch"},
    {"preview simulate", "dryrun"},
    {"i caseinsensitive", "ignorecase"},
    {"max maxresults headlimit count", "limit"},
    {"limit start end range viewrange", "lines"},
    {"maxtokens tokens", "budget"},
    {"calls ops requests", "operations"},
});

constexpr auto kToolHabits = std::to_array<Habit>({
    {"edit editfile multiedit write writefile create replace strreplace applypatch", "applydiff"},
    {"search searchtext rg", "grep"},
    {"find glob ls list listfiles listdir tree", "files"},
    {"cat view show open readfile", "read"},
    {"bash sh run exec execute terminal runcommand", "shell"},
    {"outline", "skeleton"},
    {"def definition definitions refs references usages findsymbol", "symbols"},
    {"callers", "impact"},
    {"check lint errors problems", "diagnostics"},
    {"status info", "workspace status"},
    {"revert rollback", "undo"},
    {"init install", "setup"},
    {"serve server", "mcp"},
    {"start stop restart log logs", "daemon"},
});

// "dry-run", "--dry-run", "dry_run" and "dryRun" are all "dryrun".
std::string Fold(std::string_view name) {
  std::string folded = ToLower(name);
  std::erase_if(folded, [](char c) { return c == '-' || c == '_'; });
  return folded;
}

std::optional<std::string_view> Guess(std::string_view said, std::span<const Habit> habits,
                                      std::span<const std::string_view> names) {
  const auto offered = [&](std::string_view word) {
    return std::ranges::find_if(names, [&](std::string_view name) { return Fold(name) == word; });
  };
  const std::string folded = Fold(said);
  if (const auto name = offered(folded); name != names.end()) return *name;
  for (const Habit& habit : habits) {
    if (std::ranges::count(Split(habit.said, ' '), folded) == 0) continue;
    for (const std::string_view word : Split(habit.meant, ' ')) {
      if (const auto name = offered(word); name != names.end()) return *name;
    }
  }
  return Nearest(said, names);
}

}  // namespace

std::optional<std::string_view> GuessArgument(std::string_view said,
                                              std::span<const std::string_view> names) {
  return Guess(said, kArgumentHabits, names);
}

std::optional<std::string_view> GuessTool(std::string_view said,
                                          std::span<const std::string_view> names) {
  return Guess(said, kToolHabits, names);
}

}  // namespace tandem::api
