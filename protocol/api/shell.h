// The operations that run commands.
#pragma once

#include "protocol/api/operation.h"
#include "protocol/api/problem.h"

namespace tandem::api {

struct ShellInfo {
  std::string ToText() const;
  void ToJson(Json& object) const;

  std::string id;
  // "idle", "running" or "waiting-for-input".
  std::string status;
  std::string command;
  std::string cwd;
  std::string program;
  std::string log_file;
  int64_t age_seconds = 0;
  int64_t unused_seconds = 0;
};

// Where in the workspace a shell's output is saved, if that is asked for.
inline constexpr std::string_view kSavedOutputFolder = ".vscode-mcp-output";
std::string SavedOutputName(std::string_view shell_id);

struct OutputOptions {
  enum class Save { kNever, kIfCut, kAlways, kScrollback };

  void Declare(Fields& fields);

  Save save = Save::kNever;
  std::optional<int64_t> max_characters;
};

struct ShellResult {
  // As in shell::Activity.
  enum class Status { kExited, kRunning, kWaitingForInput };

  std::string ToText() const;
  void ToJson(Json& data) const;
  // In bytes of output, of which a cut keeps both ends.
  size_t size() const { return head.size() + tail.size(); }
  void Cut(size_t keep);
  std::string Omitted() const;
  std::string Output() const;
  // For the command line.
  int exit_status() const;

  std::string shell_id;
  Status status = Status::kExited;
  std::optional<int> exit_code;
  std::string head;
  std::string tail;
  uint64_t omitted_lines = 0;
  uint64_t omitted_bytes = 0;
  bool full_screen = false;
  // Relative to the root, which is ".", or else absolute.
  std::string first_cwd;
  std::string cwd;
  std::string log_file;
  // From the root; empty unless this call wrote it.
  std::string output_file;
  std::vector<Problem> problems;
  bool silenced = false;
  bool in_background = false;
  // For a person, who gets just the output of a command that has ended.
  bool bare = false;
};

inline constexpr std::string_view kShellData =
    "`shellId, status, exitCode, output, firstCwd, cwd, logFile, outputFile, problems[{file, line, "
    "column, severity, "
    "message, "
    "source, enclosing}]`. A status is `exited`, `running` or `waiting-for-input`";

struct Shell {
  static constexpr Spec kSpec{
      .name = "shell",
      .summary =
          "Run a command in a persistent terminal. Returns when it ends or waits for input; on a "
          "time-out it keeps running.",
      .data = kShellData,
      .permission = Permission::kRun,
      .budget_bounds_json = true,
      .open_world = true};

  struct Params {
    void Declare(Fields& fields);
    Status Check() const;

    std::string command;
    std::string cwd;
    bool cwd_from_shell = false;
    std::string shell_id;
    std::optional<int64_t> timeout_ms;
    bool interactive = false;
    bool background = false;
    bool silence_output = false;
    bool save = false;
    OutputOptions output;
  };

  using Result = ShellResult;
};

struct ShellInput {
  static constexpr Spec kSpec{
      .name = "shell_input",
      .summary = "Type into a shell, or with no input wait for it. Returns what is new.",
      .data = "as `shell`",
      .permission = Permission::kRun,
      .budget_bounds_json = true,
      .open_world = true};

  struct Params {
    void Declare(Fields& fields);

    std::string shell_id;
    std::optional<std::string> input;
    std::vector<std::string> keys;
    bool include_newline = true;
    std::string wait_for;
    int64_t timeout_ms = 10'000;
    OutputOptions output;
  };

  using Result = ShellResult;
};

struct ShellClose {
  static constexpr Spec kSpec{
      .name = "shell_close",
      .summary = "End a shell and all that it started.",
      .data = "`shellId, logFile, closed, remaining[]`, each as in `workspace`'s `shells`",
      .permission = Permission::kRun,
      .budget = 0};

  struct Params {
    void Declare(Fields& fields);

    std::string shell_id;
  };

  struct Result {
    std::string ToText() const;
    void ToJson(Json& data) const;

    // As it was.
    ShellInfo closed;
    std::vector<ShellInfo> remaining;
  };
};

}  // namespace tandem::api
