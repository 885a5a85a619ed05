#include "clients/cli/terminal.h"

#include <unistd.h>

#include <algorithm>
#include <iostream>

#include "protocol/api/reply.h"
#include "protocol/base/environment.h"
#include "protocol/base/file.h"
#include "protocol/base/strings.h"

namespace tandem {
namespace {

constexpr int kBarWidth = 30;
constexpr std::string_view kEraseLine = "\r\x1b[K";

void Write(int stream, std::string_view text) {
  WriteAll(stream, text, "the terminal").IgnoreError();
}

// A pipe gets the bytes of a file or a diff as they are.
std::string Harmless(std::string_view text) {
  return isatty(STDOUT_FILENO) != 0 ? EscapeControls(text, /*keep_layout=*/true)
                                    : std::string(text);
}

bool TakesColour() { return isatty(STDOUT_FILENO) != 0 && Variable("NO_COLOR").empty(); }

std::string_view ColourOf(std::string_view diff_line) {
  if (diff_line.starts_with("diff ") || diff_line.starts_with("--- ") ||
      diff_line.starts_with("+++ "))
    return "1";
  if (diff_line.starts_with("@@")) return "36";
  return diff_line.starts_with('+') ? "32" : diff_line.starts_with('-') ? "31" : "";
}

}  // namespace

void Print(std::string_view text) { Write(STDOUT_FILENO, Harmless(text) + '\n'); }

void PrintWithDiff(std::string_view text) {
  if (!TakesColour()) return Print(text);
  const std::string plain = Harmless(text);
  std::string coloured;
  bool in_diff = false;
  for (const std::string_view line : Split(plain, '\n')) {
    in_diff = in_diff || line.starts_with("diff --git ");
    const std::string_view colour = in_diff ? ColourOf(line) : "";
    coloured += colour.empty() ? fmt::format("{}\n", line)
                               : fmt::format("\x1b[{}m{}\x1b[0m\n", colour, line);
  }
  Write(STDOUT_FILENO, coloured);
}

void Complain(std::string_view message) {
  Write(STDERR_FILENO, fmt::format("tandem: {}\n", EscapeControls(message, /*keep_layout=*/true)));
}

void Prompt(std::string_view question) { Write(STDOUT_FILENO, question); }

bool Confirm(std::string_view question) {
  Prompt(fmt::format("{} [y/N] ", question));
  std::string line;
  std::getline(std::cin, line);
  line = ToLower(Trim(line));
  return line == "y" || line == "yes";
}

int Fail(const Status& failure, bool json, int exit_status) {
  json ? Print(api::FailureReply(failure, api::Format::kJson).text) : Complain(MessageOf(failure));
  return exit_status;
}

ProgressBar::~ProgressBar() {
  if (shown_) Write(STDERR_FILENO, kEraseLine);
}

void ProgressBar::Show(std::optional<int64_t> percent, std::string_view message) {
  shown_ = isatty(STDERR_FILENO) != 0;
  if (!shown_) return;
  const std::string done(std::clamp<int64_t>(percent.value_or(0), 0, 100) * kBarWidth / 100, '#');
  const std::string bar =
      percent ? fmt::format("Indexing [{:<{}}] {:>3}% ", done, kBarWidth, *percent) : "";
  Write(STDERR_FILENO, fmt::format("{}{}{}", kEraseLine, bar, EscapeControls(message)));
}

}  // namespace tandem
