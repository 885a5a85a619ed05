// Follows a command line to the programs that it runs. This guards against accidents only: what a
// variable, an alias or a script file holds is not seen.
#include "shell/policy/policy.h"

#include <algorithm>

#include "protocol/base/find.h"
#include "protocol/base/path.h"
#include "protocol/base/strings.h"
#include "shell/policy/destructive.h"
#include "shell/policy/script.h"

namespace tandem::shell {
namespace {

using Reason = std::optional<std::string>;
using Order = Options::Order;

constexpr int kMaxDepth = 32;
// Of all the scripts and arguments looked at, some more than once.
constexpr size_t kMaxWork = 16 << 20;
constexpr auto kParsingTime = std::chrono::milliseconds(250);
constexpr const char* kTooMuch = "it is too long or too deeply nested to be checked";

// A program that runs the command in its arguments.
struct Wrapper {
  std::string_view names;
  // Its options that take a value.
  std::string_view valued;
  // Those with which it runs nothing.
  std::string_view inert;
  // How many operands come before the command.
  size_t operands = 0;
  // The option whose value is a script.
  std::string_view script;
  // It joins the command's words and hands them to a shell.
  bool joins = false;
};

constexpr Wrapper kWrappers[] = {
    {.names = "sudo doas",
     .valued = "u g h p C D R r t T U user group host prompt close-from chdir chroot role type "
               "command-timeout other-user",
     .inert = "l list e edit V"},
    {.names = "env",
     .valued = "u C S a unset chdir split-string argv0",
     .script = "S split-string"},
    {.names = "nice", .valued = "n adjustment"},
    {.names = "ionice", .valued = "c n class classdata"},
    {.names = "time", .valued = "f o format output"},
    {.names = "timeout", .valued = "s k signal kill-after", .operands = 1},
    {.names = "command", .inert = "v V"},
    {.names = "exec", .valued = "a"},
    {.names = "xargs",
     .valued = "a d E I L n P s arg-file delimiter max-args max-procs max-chars process-slot-var"},
    {.names = "stdbuf", .valued = "i o e input output error"},
    {.names = "strace ltrace", .valued = "e o p s u E P"},
    {.names = "chroot taskset chrt repeat", .valued = "userspec groups", .operands = 1},
    {.names = "flock",
     .valued = "w E c timeout conflict-exit-code command",
     .operands = 1,
     .script = "c command"},
    {.names = "su runuser", .valued = "c s g G u command shell group user", .script = "c command"},
    {.names = "script", .valued = "c command", .operands = 1, .script = "c command"},
    {.names = "nohup setsid builtin busybox fakeroot unbuffer chronic pkexec noglob nocorrect"},
    // Reserved words come here when the grammar has not taken them as such.
    {.names = "coproc ! { if then elif else while until do"},
    {.names = "eval", .joins = true},
    {.names = "watch", .valued = "n interval", .joins = true},
    {.names = "parallel", .valued = "j n N I a S P jobs", .joins = true},
    {.names = "ssh",
     .valued = "B b c D E e F I i J L l m O o p Q R S W w",
     .operands = 1,
     .joins = true},
};

bool IsAssignment(std::string_view word) {
  const std::string_view name = word.substr(0, word.find_first_of("+="));
  return !name.empty() && name.size() < word.size() && std::ranges::all_of(name, IsWordByte);
}

// What `command` passes down a pipe, as far as the script itself says.
std::string PrintedBy(const SimpleCommand& command) {
  if (command.words.empty()) return command.input;
  const std::string_view program = NameOfFile(command.words[0]);
  if (!IsAmong(program, "echo printf")) return command.input;
  const Words words = Options(Words(command.words).subspan(1), "", Order::kFirst).rest();
  if (program == "echo" || words.empty()) return Unescape(Join(words, " "));
  std::string text = Unescape(words[0]) + '\n';
  // With a format of one field, each argument is a line.
  return text + Join(words.subspan(1), std::ranges::count(words[0], '%') > 1 ? " " : "\n");
}

class Judge {
 public:
  Reason Script(std::string_view script, int depth) {
    if (!Afford(script.size(), depth)) return kTooMuch;
    if (script.empty()) return {};
    const std::vector<SimpleCommand> commands = CommandsIn(script, deadline_);
    for (const SimpleCommand& command : commands) {
      for (const std::string& path : command.outputs) {
        if (Reason reason = WhatWritingDestroys(path)) return reason;
      }
      if (Reason reason = Run(command.words, {commands, command}, depth)) return reason;
    }
    return {};
  }

 private:
  struct Place {
    std::span<const SimpleCommand> script;
    const SimpleCommand& command;
  };

  bool Afford(size_t work, int depth) {
    work_ += work + 1;
    return work_ <= kMaxWork && depth <= kMaxDepth;
  }

  Reason Run(Words words, const Place& place, int depth) {
    // A leading expansion may be empty or a wrapper, as in `$SUDO rm`.
    while (!words.empty() && (IsAssignment(words[0]) || NameOfFile(words[0]).starts_with('$'))) {
      words = words.subspan(1);
    }
    if (words.empty()) return {};
    if (!Afford(words.size(), depth)) return kTooMuch;
    std::string_view program = NameOfFile(words[0]);
    // zsh's way to name a program by its path.
    if (program.starts_with('=')) program.remove_prefix(1);
    const Words arguments = words.subspan(1);
    ++depth;

    for (const Wrapper& wrapper : kWrappers) {
      if (IsAmong(program, wrapper.names))
        return Wrapped(program, wrapper, arguments, place, depth);
    }
    if (IsAmong(program, "sh bash zsh dash ksh mksh ash fish"))
      return Shell(arguments, place, depth);
    if (IsAmong(program, "source .") && !arguments.empty() && arguments[0] == "/dev/stdin") {
      return Input(place, depth);
    }
    if (program == "find") return Find(arguments, place, depth);
    if (program == "trap") {
      const Words rest = Options(arguments, "", Order::kFirst).rest();
      return rest.empty() ? Reason() : Script(rest[0], depth);
    }
    if (const Words git = program == "git" ? AfterGitOptions(arguments) : Words();
        !git.empty() && git[0] == "submodule") {
      const Words action = Options(git.subspan(1), "", Order::kFirst).rest();
      if (action.empty() || action[0] != "foreach") return {};
      return Script(Join(Options(action.subspan(1), "", Order::kFirst).rest(), " "), depth);
    }
    return WhatItDestroys(program, arguments);
  }

  Reason Wrapped(std::string_view program, const Wrapper& wrapper, Words arguments,
                 const Place& place, int depth) {
    const Options options(arguments, wrapper.valued, Order::kFirst);
    if (options.Has("help version") || options.Has(wrapper.inert)) return {};
    if (!wrapper.script.empty()) {
      const Options all(arguments, wrapper.valued);
      const Options& own = program == "env" ? options : all;
      if (Reason reason = Script(own.ValueOf(wrapper.script), depth)) return reason;
    }
    const Words after = options.rest().subspan(std::min(wrapper.operands, options.rest().size()));
    const Words command = Options(after, wrapper.valued, Order::kFirst).rest();
    // Given no command, these start a shell.
    if (program == "su" || (command.empty() && IsAmong(program, "sudo doas ssh chroot"))) {
      return Input(place, depth);
    }
    if (wrapper.joins) {
      if (Reason reason = Script(Join(command, " "), depth)) return reason;
      if (program != "ssh") return {};
    }
    return Run(command, place, depth);
  }

  Reason Shell(Words arguments, const Place& place, int depth) {
    while (arguments.size() > 1 && arguments[0].starts_with('+')) {
      arguments = arguments.subspan(IsAmong(arguments[0], "+o +O") ? 2 : 1);
    }
    const Options options(arguments, "o O rcfile init-file", Order::kFirst);
    const Words rest = options.rest();
    if (options.Has("n help version")) return {};
    if (options.Has("c")) return rest.empty() ? Reason() : Script(rest[0], depth);
    if (rest.empty() || options.Has("s") || rest[0] == "/dev/stdin") return Input(place, depth);
    return {};
  }

  // For a command that runs what it reads.
  Reason Input(const Place& place, int depth) {
    for (size_t at = place.command.upstream_begin; at < place.command.upstream_end; ++at) {
      if (Reason reason = Script(PrintedBy(place.script[at]), depth)) return reason;
    }
    return Script(place.command.input, depth);
  }

  Reason Find(Words arguments, const Place& place, int depth) {
    for (size_t at = 0; at < arguments.size(); ++at) {
      const std::string_view word = arguments[at];
      if (word == "-delete") return "find -delete removes all that it finds";
      if (IsAmong(word, "-name -iname -path -ipath -regex -iregex -wholename -lname -printf")) ++at;
      if (!IsAmong(word, "-exec -execdir -ok -okdir")) continue;
      const size_t begin = ++at;
      while (at < arguments.size() && arguments[at] != ";" &&
             (arguments[at] != "+" || arguments[at - 1] != "{}")) {
        ++at;
      }
      const Words command = arguments.subspan(begin, at - begin);
      if (Reason reason = Run(command, place, depth)) return reason;
      if (word.starts_with("-exec") && !command.empty() && NameOfFile(command[0]) == "rm") {
        return "find -exec rm removes all that it finds";
      }
    }
    return {};
  }

  const std::chrono::steady_clock::time_point deadline_ =
      std::chrono::steady_clock::now() + kParsingTime;
  size_t work_ = 0;
};

}  // namespace

Reason WhyDestructive(std::string_view command) { return Judge().Script(command, 0); }

}  // namespace tandem::shell
