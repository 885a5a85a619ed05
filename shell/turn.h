// One call's dealings with a shell: what it waits for, and what it is told. Any thread may use
// these.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "protocol/base/completion.h"
#include "shell/terminal/terminal.h"

namespace re2 {
class RE2;
}

namespace tandem::shell {

enum class Activity { kExited, kRunning, kWaitingForInput };

struct Report {
  Activity activity = Activity::kExited;
  std::optional<int> exit_code;
  // What is new since the last report.
  Shown output;
  // Absolute: where the command started, and where the shell is.
  std::string first_folder;
  std::string folder;
  // Such as that the shell has died.
  std::vector<std::string> notes;
};

// It is done when the command ends, and otherwise as its fields say. An abandoned one takes no
// output.
struct Turn : Completion {
  bool ends_at_prompt() const { return pattern == nullptr && !outlasts_prompts; }

  // These are typed first: text, and then named keys.
  std::string text;
  std::vector<std::string> keys;
  // As soon as the command has begun, and with its output left for the next.
  bool returns_at_once = false;
  Clock::time_point deadline = Clock::time_point::max();
  // When the new output matches this. Without one, when the command waits for input.
  std::shared_ptr<const re2::RE2> pattern;
  bool outlasts_prompts = false;

  StatusOr<Report> report;
};

// Someone who watches a terminal. Its functions are called on the shell's thread.
struct Viewer {
  std::function<void(std::string_view bytes)> on_output;
  std::function<void(const std::string& why)> on_end;
};

}  // namespace tandem::shell
