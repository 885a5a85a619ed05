#include "shell/hooks.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>

#include "protocol/base/path.h"
#include "protocol/base/shell_word.h"

namespace tandem::shell {
namespace {

constexpr size_t kLongestReport = 64 << 10;

// The hooks name their files, as a descriptor could be closed or inherited. They keep `$?`, and are
// hidden from `set -x`. `set -e` and its like are for one command: left on, they would surprise a
// later one. An answer names its moment, since one is left over when a hook is interrupted.
constexpr std::string_view kCommon = R"sh(
unset __t; __t={run}; readonly __t
__tandem_tell() {{
  {builtin} printf '%s %s %s\0' "$1" "$2" "${{PWD-}}" >{reports}
  while IFS=' ' {builtin} read -r __tandem_moment __tandem_person <{answers} &&
    [ "$__tandem_moment" != "$1" ]; do :; done
  return "$2"
}}
__tandem_reset() {{ set +euvx; {no_pipefail}; }}
__tandem_end() {{ __tandem_reset; __tandem_arm; __tandem_tell e "$1"; }}
__tandem_prompt() {{
  {{
    set -- "$?"
    __tandem_reset
    __tandem_tell p "$1"
    [ -z "${{__tandem_person-}}" ] || [ -n "${{PS1-}}" ] || PS1={prompt}
    return "$1"
  }} 2>/dev/null
}}
unset HISTFILE TMOUT
PS1=
)sh";

// From 5.1 on PROMPT_COMMAND is a list, and assigning to it changes only the first.
constexpr std::string_view kBash = R"sh(
set +H
HISTCONTROL=ignorespace
bind 'set enable-bracketed-paste off'
__tandem_arm() {
  if ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 501)); then
    PROMPT_COMMAND[99]=__tandem_prompt
  elif [[ ${PROMPT_COMMAND-} != __tandem_prompt* ]]; then
    PROMPT_COMMAND="__tandem_prompt;${PROMPT_COMMAND-}"
  fi
}
__tandem_arm
)sh";

constexpr std::string_view kZsh = R"sh(
setopt interactive_comments hist_ignore_space rm_star_silent
unsetopt nomatch bang_hist prompt_sp prompt_cr beep check_jobs
unset zle_bracketed_paste
bindkey -e
__tandem_arm() { precmd_functions=(__tandem_prompt ${precmd_functions:#__tandem_prompt}); }
__tandem_arm
)sh";

constexpr std::string_view kPosix = R"sh(
__tandem_arm() {
  case ${PS1-} in
    *__tandem_tell*) ;;
    *) PS1='$({ __tandem_tell p $? || :; [ -z "$__tandem_person" ] || printf "\$ "; } 2>/dev/null)'${PS1-} ;;
  esac
}
__tandem_arm
)sh";

constexpr std::string_view kRun = R"sh({{ __tandem_tell b $? && :; }} 2>/dev/null
. {command}
{{ __tandem_end $?; }} 2>/dev/null
)sh";

struct Dialect {
  std::vector<std::string> arguments;
  std::string_view setup;
  std::string_view builtin;
  std::string_view prompt;
};

Dialect DialectOf(std::string_view program) {
  const std::string_view name = NameOfFile(program);
  if (name.starts_with("bash"))
    return {{"--norc", "--noprofile", "-i"}, kBash, "builtin", R"('\w \$ ')"};
  if (name.starts_with("zsh")) return {{"-f", "-i"}, kZsh, "builtin", "'%~ %# '"};
  return {{"-i"}, kPosix, "command", "''"};
}

// Open at both ends, so that neither side ever waits to open it or sees its end.
StatusOr<Descriptor> MakeFifo(const std::string& path) {
  Descriptor fifo(
      mkfifo(path.c_str(), 0600) == 0 ? open(path.c_str(), O_RDWR | O_NONBLOCK | O_CLOEXEC) : -1);
  if (!fifo.valid()) return ErrnoError(errno, "create", path);
  return fifo;
}

}  // namespace

StatusOr<std::unique_ptr<Hooks>> Hooks::Create(const std::string& parent,
                                               const std::string& program) {
  RETURN_IF_ERROR(CreatePrivateFolder(parent));
  std::string folder = JoinPath(parent, "XXXXXX");
  if (mkdtemp(folder.data()) == nullptr) return ErrnoError(errno, "create", folder);
  std::unique_ptr<Hooks> hooks(new Hooks(folder, program));
  ASSIGN_OR_RETURN(hooks->reports_, MakeFifo(JoinPath(folder, "reports")));
  ASSIGN_OR_RETURN(hooks->answers_, MakeFifo(JoinPath(folder, "answers")));

  const std::string run = ShellWord(JoinPath(folder, "run"));
  const std::string reports = ShellWord(JoinPath(folder, "reports"));
  const std::string answers = ShellWord(JoinPath(folder, "answers"));
  const std::string command = ShellWord(JoinPath(folder, "command"));
  const Dialect dialect = DialectOf(program);
  const std::string setup =
      fmt::format(kCommon, fmt::arg("run", run), fmt::arg("reports", reports),
                  fmt::arg("answers", answers), fmt::arg("builtin", dialect.builtin),
                  fmt::arg("no_pipefail", dialect.setup == kPosix ? ":" : "set +o pipefail"),
                  fmt::arg("prompt", dialect.prompt));
  RETURN_IF_ERROR(WritePrivateFile(JoinPath(folder, "setup"), setup + std::string(dialect.setup)));
  RETURN_IF_ERROR(
      WritePrivateFile(JoinPath(folder, "run"), fmt::format(kRun, fmt::arg("command", command))));
  return hooks;
}

Hooks::~Hooks() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

Program Hooks::ProgramFor(Environment environment, const std::string& folder) const {
  for (const char* variable : {"COLUMNS", "LINES", "ENV", "PROMPT_COMMAND", "PS0", "PS1", "OLDPWD",
                               "SHELLOPTS", "TMUX", "TMUX_PANE"})
    environment.erase(variable);
  for (const char* pager :
       {"PAGER", "GIT_PAGER", "GH_PAGER", "MANPAGER", "SYSTEMD_PAGER", "AWS_PAGER"})
    environment[pager] = "cat";
  for (const char* editor : {"EDITOR", "VISUAL", "GIT_EDITOR", "GIT_SEQUENCE_EDITOR"})
    environment[editor] = "true";
  // Agents remove these, and the terminal is UTF-8.
  if (!environment.contains("LC_ALL")) environment.try_emplace("LANG", "C.UTF-8");
  environment["TERM"] = "xterm-256color";
  environment["PWD"] = folder;
  environment["__t"] = JoinPath(folder_, "setup");
  std::vector<std::string> command = DialectOf(program_).arguments;
  command.insert(command.begin(), program_);
  return {std::move(command), std::move(environment), folder};
}

Status Hooks::Prepare(std::string_view command, const std::string& folder) {
  const std::string go =
      folder.empty() ? "" : fmt::format("cd -- {} || return; ", ShellWord(folder));
  // A new file, since ext4 writes out at once one that is truncated and written again.
  const std::string path = JoinPath(folder_, "command");
  unlink(path.c_str());
  return WritePrivateFile(path, fmt::format("{}{}\n", go, command));
}

std::optional<HookReport> Hooks::NextReport() {
  char bytes[4096];
  for (ssize_t size = 0;
       unread_.size() < kLongestReport && (size = read(reports_.get(), bytes, sizeof bytes)) > 0;)
    unread_.append(bytes, size);
  const size_t end = unread_.find('\0');
  if (end == std::string::npos) {
    if (unread_.size() >= kLongestReport) unread_.clear();
    return std::nullopt;
  }
  const std::string text = unread_.substr(0, end);
  unread_.erase(0, end + 1);
  const size_t gap = std::min(text.find(' ', 2), text.size());
  using enum HookReport::Moment;
  return HookReport{
      text.starts_with('b')   ? kBegin
      : text.starts_with('e') ? kEnd
                              : kPrompt,
      static_cast<int>(
          ParseInteger(Trim(text.substr(std::min<size_t>(1, gap), gap - 1))).value_or(1)),
      text.substr(std::min(gap + 1, text.size()))};
}

void Hooks::Answer(HookReport::Moment moment, bool person_is_there) {
  const std::string answer =
      fmt::format("{} {}\n", "bep"[static_cast<int>(moment)], person_is_there ? "1" : "");
  WriteAll(answers_.get(), answer, "the shell").IgnoreError();
}

}  // namespace tandem::shell
