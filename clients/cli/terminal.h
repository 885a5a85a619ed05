// What commands write. Text that comes from files is never obeyed by a terminal.
#pragma once

#include <optional>
#include <string_view>

#include "protocol/base/status.h"

namespace tandem {

// Exit statuses.
inline constexpr int kDone = 0;
inline constexpr int kFailed = 1;
inline constexpr int kWrongUsage = 2;

// To standard output, with a line break after it.
void Print(std::string_view text);
// The same, with a unified diff in it coloured, if that goes to a terminal and NO_COLOR is not set.
void PrintWithDiff(std::string_view text);
// To standard error.
void Complain(std::string_view message);

// To standard output, without a line break.
void Prompt(std::string_view question);
// Asks for a yes on standard input. Anything else is a no.
bool Confirm(std::string_view question);

// Reports `failure`, as an envelope on standard output if `json`, and returns `exit_status`.
int Fail(const Status& failure, bool json, int exit_status = kFailed);

// On standard error, if that is a terminal. Erased when it goes.
class ProgressBar {
 public:
  ProgressBar() = default;
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  // Without a percentage, it shows only the message.
  void Show(std::optional<int64_t> percent, std::string_view message);

 private:
  bool shown_ = false;
};

}  // namespace tandem
