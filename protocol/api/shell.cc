#include "protocol/api/shell.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "protocol/api/diagnostics.h"
#include "protocol/api/symbol_info.h"
#include "protocol/base/file.h"
#include "protocol/base/strings.h"
#include "protocol/base/utf8.h"

namespace tandem::api {
namespace {

constexpr std::string_view kStatusNames[] = {"exited", "running", "waiting-for-input"};
constexpr size_t kLongestId = 64;
constexpr size_t kProblemsShownAsText = 8;
constexpr size_t kLongestProblemAsText = 120;

// The output has their messages, unless it was cut.
std::string ListProblems(const std::vector<Problem>& problems, bool with_messages) {
  std::string text;
  for (const Problem& problem :
       std::span(problems).first(std::min(problems.size(), kProblemsShownAsText))) {
    text += fmt::format(
        "{}: {}:{}{}{}\n", NameOf(problem.severity), ShownPath(problem.file), problem.line,
        problem.enclosing.empty() ? "" : " in " + EscapeControls(problem.enclosing),
        with_messages ? ": " + EscapeControls(Abbreviate(problem.message, kLongestProblemAsText))
                      : "");
  }
  if (problems.size() <= kProblemsShownAsText) return text;
  return text +
         fmt::format("and {}\n", Count(problems.size() - kProblemsShownAsText, "more problem"));
}

}  // namespace

std::string ShellInfo::ToText() const {
  return fmt::format(
      "{} in {}: {}{}", id, ShownPath(cwd), status,
      command.empty() ? "" : fmt::format(" `{}`", EscapeControls(Abbreviate(command, 100))));
}

void ShellInfo::ToJson(Json& object) const {
  object = {{"shellId", id},
            {"status", status},
            {"cwd", cwd},
            {"logFile", log_file},
            {"program", program},
            {"ageSeconds", age_seconds},
            {"unusedSeconds", unused_seconds}};
  if (!command.empty()) object["command"] = command;
}

// Any id makes a plain name, and no two make the same.
std::string SavedOutputName(std::string_view shell_id) {
  std::string name;
  for (const char c : shell_id) {
    const bool is_plain = IsLetter(c) || IsDigit(c) || c == '_' || (c == '-' && !name.empty());
    name += is_plain ? std::string(1, c) : fmt::format("%{:02X}", static_cast<unsigned char>(c));
  }
  return name + "-output.txt";
}

void OutputOptions::Declare(Fields& fields) {
  fields
      .AddChoice("saveOutput", save, {"never", "if-cut", "always", "scrollback"},
                 "Write the output to `.vscode-mcp-output/`; `scrollback` writes all that the "
                 "shell has shown, and returns its end")
      .Unlisted();
  fields.Add("maxCharacters", max_characters, "Cut longer output in the middle")
      .AtLeast(1)
      .Unlisted();
}

std::string ShellResult::Output() const {
  if (omitted_bytes == 0 && omitted_lines == 0) return head + tail;
  return fmt::format("{}{}[... {}{} omitted ...]\n{}", head,
                     head.empty() || head.ends_with('\n') ? "" : "\n",
                     omitted_lines == 0 ? "" : Count(omitted_lines, "line") + ", ",
                     FormatSize(omitted_bytes), tail);
}

// The end, where errors are, gets two thirds. Each part is of whole lines, unless those are long.
void ShellResult::Cut(size_t keep) {
  if (keep >= size()) return;
  const std::string whole = head + tail;
  const bool has_gap = omitted_bytes > 0 || omitted_lines > 0;
  const size_t gap = has_gap ? head.size() : whole.size();
  size_t head_end = CharacterStart(whole, std::min(keep / 3, gap));
  if (const size_t line = std::string_view{whole}.substr(0, head_end).rfind('\n') + 1;
      line > head_end / 2)
    head_end = line;
  size_t tail_start = std::max(whole.size() - (keep - head_end), has_gap ? gap : 0);
  if (const size_t line = whole.find('\n', tail_start);
      line < tail_start + (whole.size() - tail_start) / 2)
    tail_start = line + 1;
  if (tail_start < whole.size()) tail_start = CharacterStart(whole, tail_start);
  const std::string_view gone = std::string_view{whole}.substr(head_end, tail_start - head_end);
  omitted_lines += std::ranges::count(gone, '\n');
  omitted_bytes += gone.size();
  head = whole.substr(0, head_end);
  tail = whole.substr(tail_start);
}

std::string ShellResult::Omitted() const {
  if (omitted_bytes == 0 && omitted_lines == 0) return "";
  return fmt::format("the output was cut; read or grep {} for the rest", ShownPath(log_file));
}

int ShellResult::exit_status() const { return exit_code.value_or(in_background ? 0 : 1); }

std::string ShellResult::ToText() const {
  std::string text = Output();
  if (!text.empty() && !text.ends_with('\n')) text += '\n';
  if (bare && status == Status::kExited && !silenced) return text;
  text += ListProblems(problems, omitted_bytes > 0);
  const std::string state = status == Status::kRunning           ? "running"
                            : status == Status::kWaitingForInput ? "waiting for input"
                            : exit_code ? fmt::format("exit {}", *exit_code)
                                        : "idle";
  const std::string next = status == Status::kExited ? ""
                           : bare                    ? "; `tandem attach` joins it"
                                                     : "; shell_input types or waits";
  return text + fmt::format("[{}{}: {}{}{}{}]\n", shell_id,
                            cwd == "." ? "" : " in " + ShownPath(cwd), state,
                            full_screen ? ", full screen" : "", next,
                            silenced ? "; output in " + ShownPath(log_file) : "");
}

void ShellResult::ToJson(Json& data) const {
  data = {{"shellId", shell_id},
          {"status", kStatusNames[static_cast<size_t>(status)]},
          {"exitCode", exit_code ? Json(*exit_code) : Json()},
          {"output", Output()},
          {"firstCwd", first_cwd},
          {"cwd", cwd},
          {"logFile", log_file},
          {"problems", Json::array()}};
  if (!output_file.empty()) data["outputFile"] = output_file;
  for (const Problem& problem : problems) {
    data["problems"].push_back(
        {{"file", problem.file},
         {"line", problem.line},
         {"column", problem.column ? Json(*problem.column) : Json()},
         {"severity", NameOf(problem.severity)},
         {"message", problem.message},
         {"source", problem.source},
         {"enclosing", problem.enclosing.empty() ? Json() : Json(problem.enclosing)}});
  }
}

void Shell::Params::Declare(Fields& fields) {
  fields.Add("command", command, "As in a bash script").Required().Positional();
  fields.Add("cwd", cwd, "Go to this folder first").Path();
  fields
      .Add("cwdFromShell", cwd_from_shell,
           "A relative `cwd` starts where the shell is, not at the root")
      .Unlisted();
  fields.Add("shellId", shell_id, "By default, your idle shell or a new one");
  fields.Add("timeoutMs", timeout_ms, "30000 by default").AtLeast(0);
  fields.Add("interactive", interactive, "Return within 3 s");
  fields.Add("background", background, "Return at once");
  fields.Add("silenceOutput", silence_output, "Return only the status and the log's path");
  fields.Add("save", save, "Have the editor save first");
  output.Declare(fields);
}

Status Shell::Params::Check() const {
  if (Trim(command).empty()) return Error(ErrorCode::kInvalidInput, "the command is empty");
  if (command.find('\0') != std::string::npos)
    return Error(ErrorCode::kInvalidInput, "the command holds a NUL, which no shell takes");
  if (shell_id.size() <= kLongestId && EscapeControls(shell_id) == shell_id) return OkStatus();
  return Error(ErrorCode::kInvalidInput, "shellId takes up to {} bytes and no control characters",
               kLongestId);
}

void ShellInput::Params::Declare(Fields& fields) {
  fields.Add("shellId", shell_id, "The shell").Required().Positional();
  fields.Add("input", input, "Text to type").Positional();
  fields.Add("keys", keys, "Keys to press after it: Down, Enter, Tab, Esc, C-c and the like");
  fields.Add("includeNewline", include_newline, "Press Enter after input, unless there are keys");
  fields.Add("waitFor", wait_for, "Return when the new output matches this RE2");
  fields.Add("timeoutMs", timeout_ms, "How long to wait").AtLeast(0);
  output.Declare(fields);
}

void ShellClose::Params::Declare(Fields& fields) {
  fields.Add("shellId", shell_id, "The shell").Required().Positional();
}

std::string ShellClose::Result::ToText() const {
  std::string text =
      fmt::format("Closed {}; its log is {}\n", closed.id, ShownPath(closed.log_file));
  for (const ShellInfo& shell : remaining) text += fmt::format("Still open: {}\n", shell.ToText());
  return text;
}

void ShellClose::Result::ToJson(Json& data) const {
  data = {{"shellId", closed.id}, {"logFile", closed.log_file}, {"remaining", Json::array()}};
  closed.ToJson(data["closed"]);
  for (const ShellInfo& shell : remaining) shell.ToJson(data["remaining"].emplace_back());
}

}  // namespace tandem::api
