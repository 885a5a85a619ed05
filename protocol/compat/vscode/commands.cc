// Running a command, and typing to it.
#include "protocol/base/strings.h"
#include "protocol/compat/vscode/shell_text.h"
#include "protocol/markdown.h"

namespace tandem::compat::vscode {
namespace {

constexpr int64_t kCommandWaitMs = 15'000;
constexpr int64_t kInputWaitMs = 1000;
constexpr int64_t kOutputCharacters = 100'000;
constexpr size_t kLastLines = 20;

std::string_view YesNo(bool yes) { return yes ? "Yes" : "No"; }

std::string LastLines(const std::string& output) {
  const std::vector<std::string_view> lines = Split(WithoutLastBreak(output), '\n');
  const auto first = lines.end() - static_cast<ptrdiff_t>(std::min(lines.size(), kLastLines));
  return Join(std::vector<std::string>(first, lines.end()), "\n");
}

// The lines that say how a command stands.
std::string Outcome(const Json& data, std::string_view if_running) {
  if (data["status"] == "running") return fmt::format("**Status:** {}\n", if_running);
  if (data["status"] != "exited")
    return "**Status:** Waiting for input (interactive prompt detected)\n";
  const std::optional<int64_t> code = IntegerMember(data, "exitCode");
  if (!code) return "**Status:** Completed\n";
  return fmt::format("**Status:** {}\n**Exit Code:** {}\n", *code == 0 ? "Completed" : "Failed",
                     *code);
}

struct Execute {
  static constexpr api::Spec kSpec{
      .name = "execute_shell_command_code",
      .summary =
          "Run a command in a persistent terminal. Returns when it ends, when it waits for input "
          "or after 15 s; it then keeps running, and send_input_to_shell types or polls.",
      .permission = api::Permission::kRun,
      .open_world = true};

  struct Params {
    void Declare(api::Fields& fields) {
      fields.Add("command", command, "As in a bash script").Required();
      fields.Add("cwd", cwd, "Go to this folder first, from where the shell is").Path();
      fields.Add("shellId", shell_id, "By default, your idle shell or a new one");
      fields.Add("interactive", interactive, "Return within 3 s, with the last 20 lines");
      fields.Add("background", background, "Return at once");
      fields.Add("silenceOutput", silence_output, "Save the output to a file, and return its path");
    }

    std::string command;
    std::string cwd = ".";
    std::string shell_id;
    bool interactive = false;
    bool background = false;
    bool silence_output = false;
  };

  static std::string Output(const Json& ran, const Params& params) {
    const Json& data = ran["data"];
    const std::string output = StringMember(data, "output");
    const std::string saved = data.contains("outputFile")
                                  ? "<workspace_root>/" + StringMember(data, "outputFile")
                                  : EscapeControls(StringMember(data, "logFile"));
    if (params.silence_output) {
      return fmt::format("Command {} output saved to file {}",
                         data["status"] == "exited" ? "completed, full" : "still running,", saved);
    }
    std::string shown =
        params.interactive ? LastLines(output) : std::string(WithoutLastBreak(output));
    if (ran["truncated"] == false) return shown;
    return fmt::format("{}\n\n**[OUTPUT TRUNCATED]**\nFull output saved to file: {}", shown, saved);
  }

  static StatusOr<api::Reply> Run(Backend& backend, const Params& params) {
    ASSIGN_OR_RETURN(
        const Json ran,
        backend.Call("shell", {{"command", params.command},
                               {"cwd", params.cwd == "." || params.cwd == "./" ? "" : params.cwd},
                               {"cwdFromShell", true},
                               {"shellId", params.shell_id},
                               {"timeoutMs", kCommandWaitMs},
                               {"interactive", params.interactive},
                               {"background", params.background},
                               {"silenceOutput", params.silence_output},
                               {"saveOutput", params.background       ? "never"
                                              : params.silence_output ? "always"
                                                                      : "if-cut"},
                               {"maxCharacters", kOutputCharacters},
                               {"budget", kNoBudget}}));
    const Json& data = ran["data"];
    const std::string what =
        fmt::format("**Command:** {}\n**Shell:** {}\n",
                    EscapeControls(params.command, /*keep_layout=*/true), IdAndName(data));
    if (params.background) {
      return WithNotes(
          backend,
          fmt::format("**Background Command Started**\n\n{}**Working Directory:** {}\n{}", what,
                      FolderOf(backend, data), Outcome(data, "Running in background")),
          ran);
    }

    // The command has run, so its reply is owed even without this.
    const Json workspace = BriefWorkspace(backend).value_or(Json());
    const Json& shells = Member(workspace, "shells");
    std::string_view type = "Unknown";
    std::string footer =
        fmt::format("**Active Shells ({}/{}):**", shells.size(), NumberIn(workspace, "maxShells"));
    for (const Json& shell : shells) {
      const bool is_this = shell["shellId"] == data["shellId"];
      if (is_this) type = TypeOf(shell);
      footer += fmt::format("\n- {} ({}): {}{}", StringMember(shell, "shellId"), TypeOf(shell),
                            StatusOf(shell), is_this ? " ← current" : "");
    }
    if (data["status"] != "exited")
      footer += "\n\n*It is still running; send_input_to_shell types or polls.*";
    if (data.contains("outputFile"))
      footer += fmt::format("\n\n*Output file: {}*", StringMember(data, "outputFile"));
    return WithNotes(
        backend,
        fmt::format(
            "**Command Execution Results**\n\n{}**Shell Type:** {}\n{}**Working Directory "
            "Before:** {}\n**Working Directory After:** {}\n**Interactive Mode:** {}\n**Background "
            "Mode:** No\n**Silence Output:** {}\n\n**Output:**\n{}\n\n---\n{}",
            what, type, Outcome(data, "Timed out"), FolderOf(backend, data, "firstCwd"),
            FolderOf(backend, data), YesNo(params.interactive), YesNo(params.silence_output),
            Output(ran, params), footer),
        ran);
  }
};

struct Input {
  static constexpr api::Spec kSpec{.name = "send_input_to_shell",
                                   .summary =
                                       "Type into a shell, wait up to 1 s, and return its last 20 "
                                       "lines. To poll, send an empty input without a newline.",
                                   .permission = api::Permission::kRun,
                                   .open_world = true};

  struct Params {
    void Declare(api::Fields& fields) {
      fields.Add("shellId", shell_id, "The shell").Required();
      fields.Add("input", input, "Text to type").Required();
      fields.Add("includeNewline", include_newline, "Press Enter after it");
      fields.Add("captureOutput", capture_output, "Return the last lines, and save all to a file");
    }

    std::string shell_id;
    std::string input;
    bool include_newline = true;
    bool capture_output = true;
  };

  static StatusOr<api::Reply> Run(Backend& backend, const Params& params) {
    const bool polls = params.input.empty() && !params.include_newline;
    ASSIGN_OR_RETURN(
        const Json typed,
        backend.Call("shell_input", {{"shellId", params.shell_id},
                                     {"input", polls ? Json() : Json(params.input)},
                                     {"includeNewline", params.include_newline},
                                     {"timeoutMs", kInputWaitMs},
                                     {"saveOutput", params.capture_output ? "scrollback" : "never"},
                                     {"maxCharacters", kOutputCharacters},
                                     {"budget", kNoBudget}}));
    const Json& data = typed["data"];
    std::string text = fmt::format(
        "**Input Sent to Shell**\n\n**Shell:** {}\n**Input:** {}\n**Include Newline:** "
        "{}\n**Capture Output:** {}\n{}",
        IdAndName(data), EscapeControls(params.input), YesNo(params.include_newline),
        YesNo(params.capture_output), Outcome(data, "Running"));
    if (data.contains("outputFile"))
      text += fmt::format("\n**Full Output Saved To:** <workspace_root>/{}\n",
                          StringMember(data, "outputFile"));
    if (params.capture_output)
      text += "\n**Terminal Output (Last 20 Lines):**\n" +
              CodeBlock(LastLines(StringMember(data, "output")));
    return WithNotes(backend, std::move(text), typed);
  }
};

}  // namespace

Translation ExecuteCommand() { return Translate<Execute>(); }
Translation SendInput() { return Translate<Input>(); }

api::Reply CommandFailure(const Status& failure) {
  const std::string_view label =
      CodeOf(failure) == ErrorCode::kRejected ? "**SAFETY WARNING**: Command cancelled: " : "";
  return {.text = fmt::format("{}{}", label, MessageOf(failure)), .is_error = true};
}

}  // namespace tandem::compat::vscode
