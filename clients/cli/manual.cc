#include "clients/cli/manual.h"

#include <functional>

#include "protocol/base/shell_word.h"
#include "protocol/base/status.h"
#include "protocol/version.h"

namespace tandem {
namespace {

constexpr std::string_view kManualEnd = R"(.SH EXIT STATUS
0 when done, 1 on failure and 2 on wrong usage.
.B tandem shell
exits with the status of its command.
.SH FILES
.TP
.I ~/.config/tandem/config.toml
Your settings.
.TP
.I .tandem.toml
A project's settings.
.TP
.I ~/.cache/tandem
Indexes, which may be deleted.
.TP
.I ~/.local/state/tandem
Journals, logs and sockets.
.SH ENVIRONMENT
.TP
.B TANDEM_HOME
One folder for the settings, the indexes and the state.
.TP
.B NO_COLOR
Turns colour off.
.SH SEE ALSO
The manual in share/doc/tandem, under the prefix where tandem is installed.)";

// `path` is "" for the program, and then such as " daemon" and " daemon stop".
using Visitor = std::function<void(const std::string& path, const CommandInfo& command)>;

void Visit(const CommandInfo& command, const std::string& path, const Visitor& visit) {
  visit(path, command);
  for (const CommandInfo& inner : command.commands) Visit(inner, path + ' ' + inner.name, visit);
}

std::string Roff(std::string_view text) {
  std::string escaped = "\\&";
  for (const char c : text)
    escaped += c == '\\' ? "\\e" : c == '-' ? "\\-" : c == '\n' ? " " : std::string(1, c);
  return escaped;
}

// What may follow a command, as names and summaries. The program's flags may follow any.
std::vector<std::pair<std::string, std::string>> WordsAfter(const CommandInfo& command,
                                                            const CommandInfo& program) {
  std::vector<std::pair<std::string, std::string>> words;
  words.reserve(command.commands.size());
  for (const CommandInfo& inner : command.commands) words.emplace_back(inner.name, inner.summary);
  for (const CommandInfo* owner : {&command, &command == &program ? nullptr : &program}) {
    for (size_t i = 0; owner != nullptr && i < owner->flags.size(); ++i) {
      if (owner->flags[i].name.starts_with("--"))
        words.emplace_back(owner->flags[i].name, owner->flags[i].summary);
    }
  }
  return words;
}

// The patterns of a `case` that matches the path of any command.
std::string AllPaths(const CommandInfo& program, std::string_view separator) {
  std::vector<std::string> paths;
  Visit(program, "", [&](const std::string& path, const CommandInfo& /*command*/) {
    if (!path.empty()) paths.push_back(ShellWord(path));
  });
  return Join(paths, separator);
}

std::string ForBash(const CommandInfo& program) {
  std::string cases;
  Visit(program, "", [&](const std::string& path, const CommandInfo& command) {
    std::string names;
    for (const auto& [name, summary] : WordsAfter(command, program)) names += name + ' ';
    cases += fmt::format("    {}) words={} ;;\n", ShellWord(path), ShellWord(names));
  });
  return fmt::format(R"sh(_tandem() {{
  local command= word words current=${{COMP_WORDS[COMP_CWORD]}}
  for word in "${{COMP_WORDS[@]:1:COMP_CWORD-1}}"; do
    case "$command $word" in {}) command="$command $word" ;; esac
  done
  case $command in
{}  esac
  # With nothing offered, file names are.
  [[ $current == -* || $words != -* && ${{COMP_WORDS[COMP_CWORD-1]}} != --root ]] || return 0
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}}
complete -o default -F _tandem tandem)sh",
                     AllPaths(program, "|"), cases);
}

std::string ForZsh(const CommandInfo& program) {
  std::string cases;
  Visit(program, "", [&](const std::string& path, const CommandInfo& command) {
    std::string offers;
    for (const auto& [name, summary] : WordsAfter(command, program))
      offers += ShellWord(fmt::format("{}:{}", name, summary)) + ' ';
    cases += fmt::format("    {}) offers=({}) ;;\n", ShellWord(path), offers);
  });
  return fmt::format(R"sh(#compdef tandem
_tandem() {{
  local command= word
  local -a offers
  for word in ${{words[2,CURRENT-1]}}; do
    case "$command $word" in {}) command="$command $word" ;; esac
  done
  case $command in
{}  esac
  if [[ $PREFIX == -* || $offers[1] != -* && $words[CURRENT-1] != --root ]]; then
    _describe tandem offers
  else
    _files
  fi
}}
if [[ $funcstack[1] == _tandem ]]; then _tandem "$@"; else compdef _tandem tandem; fi)sh",
                     AllPaths(program, "|"), cases);
}

std::string ForFish(const CommandInfo& program) {
  std::string text = fmt::format(R"sh(function __tandem_is_at
  set -l command ''
  for word in (commandline -opc)[2..-1]
    contains -- "$command $word" {}; and set command "$command $word"
  end
  test "$command" = "$argv[1]"
end)sh",
                                 AllPaths(program, " "));
  Visit(program, "", [&](const std::string& path, const CommandInfo& command) {
    for (const auto& [name, summary] : WordsAfter(command, program)) {
      text += fmt::format("\ncomplete -c tandem -n \"__tandem_is_at '{}'\" {} -d {}", path,
                          name.starts_with("--") ? "-l " + name.substr(2) : "-f -a " + name,
                          ShellWord(summary));
    }
  });
  return text;
}

}  // namespace

std::string ManualPage(const CommandInfo& program) {
  std::string page = fmt::format(
      ".TH TANDEM 1 \"\" \"tandem {}\"\n.SH NAME\ntandem \\- one live model of a workspace, for "
      "editors and agents\n"
      ".SH SYNOPSIS\n.B tandem\n[\\fB\\-\\-root\\fR \\fIDIR\\fR] \\fICOMMAND\\fR ...\n.SH "
      "DESCRIPTION\n{}\n"
      "The first client starts the workspace's daemon, and the rest share it.\n.SH OPTIONS\n",
      ProductVersion(), Roff(program.summary));
  Visit(program, "", [&](const std::string& path, const CommandInfo& command) {
    if (!path.empty())
      page += fmt::format(".SS {}\n{}\n", Roff("tandem" + path), Roff(command.summary));
    for (const CommandInfo::Flag& flag : command.flags)
      page += fmt::format(".TP\n\\fB{}\\fR{}\n{}\n", Roff(flag.name),
                          flag.takes_value ? " \\fIVALUE\\fR" : "", Roff(flag.summary));
    if (path.empty()) page += ".SH COMMANDS\n";
  });
  return page + std::string(kManualEnd);
}

std::string Completions(const CommandInfo& program, std::string_view shell) {
  return shell == "bash" ? ForBash(program) : shell == "zsh" ? ForZsh(program) : ForFish(program);
}

}  // namespace tandem
